// Zeroes what the listed worlds' gauges have summed.
//#use worlds/listed
//#read params
//#write gauge_sums

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = listed_slot(id, params.world_sums);
    if index != NONE {
        gauge_sums[index] = ExactSum();
    }
}
