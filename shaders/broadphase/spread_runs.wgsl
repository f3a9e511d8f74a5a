// The scan's last part: turns each bucket's count into where it starts. One more bucket holds the total.
//#use common/launch

var<storage, read> runs: array<u32>;
var<storage, read_write> buckets: array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let run = item(id);
    if run == NONE {
        return;
    }
    var start = runs[run];
    for (var bucket = run * RUN; bucket < (run + 1u) * RUN; bucket++) {
        let size = buckets[bucket];
        buckets[bucket] = start;
        start += size;
    }
    if run == launch.count - 1u {
        buckets[params.buckets] = start;
    }
}
