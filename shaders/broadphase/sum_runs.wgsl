// The scan's first part: adds up each run of buckets.
//#use common/launch

var<storage, read> buckets: array<u32>;
var<storage, read_write> runs: array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let run = item(id);
    if run == NONE {
        return;
    }
    var total = 0u;
    for (var i = 0u; i < RUN; i++) {
        total += buckets[run * RUN + i];
    }
    runs[run] = total;
}
