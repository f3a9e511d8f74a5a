// Zeroes the gauges' sums. Unlike clearing the buffer, it does nothing behind a step that has to be replayed.
//#use runtime/launch gauges/world
//#write gauge_sums

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    // The buffer may have room for more sums than there are.
    let world = index / params.world_sums;
    if world < params.worlds && !keeps_sums(world * params.world_bodies) {
        gauge_sums[index] = ExactSum();
    }
}
