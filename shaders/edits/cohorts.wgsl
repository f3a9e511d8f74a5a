// Tells each world of a batch which cohort it is in. Unlike a plain copy, it does not reach the earlier steps that have
// to be replayed.
//#use runtime/host_list worlds/record
//#read cohorts

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let world = listed_item(id, arrayLength(&cohorts));
    if world != NONE {
        atomicStore(&counters.tail[cohort_word(world)], cohorts[world]);
    }
    if world == 0u {
        atomicStore(&counters.quiet_steps, 0u);
    }
}
