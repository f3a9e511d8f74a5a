// The scan's second part, in one workgroup: turns the runs' sums into where each run starts.
//#use common/launch

var<storage, read_write> runs: array<u32>;

var<workgroup> totals: array<u32, WIDE_GROUP>;

@compute @workgroup_size(WIDE_GROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    let count = params.buckets / RUN;
    let share = (count + WIDE_GROUP - 1u) / WIDE_GROUP;
    let end = min((lane + 1u) * share, count);
    var total = 0u;
    for (var run = lane * share; run < end; run++) {
        total += runs[run];
    }
    totals[lane] = total;
    // Each lane needs the totals of those before it.
    workgroupBarrier();
    var start = 0u;
    for (var before = 0u; before < lane; before++) {
        start += totals[before];
    }
    for (var run = lane * share; run < end; run++) {
        let size = runs[run];
        runs[run] = start;
        start += size;
    }
}
