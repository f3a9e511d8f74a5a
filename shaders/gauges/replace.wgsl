// Replaces the lists of gauged bodies and regions.
//#use runtime/host_list worlds/index
//#read listed_bodies listed_regions
//#write gauged_bodies gauged_regions

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let bodies = arrayLength(&listed_bodies) - 1u;
    let regions = arrayLength(&listed_regions) - 1u;
    let index = listed_item(id, max(bodies, regions) + 1u);
    if index == 0u {
        atomicStore(&counters.gauged_bodies, bodies);
        atomicStore(&counters.gauged_regions, regions);
        // A dormant batch's steps sum nothing.
        if is_batch() {
            atomicStore(&counters.quiet_steps, 0u);
        }
    }
    if index < bodies {
        gauged_bodies[index] = listed_bodies[index];
    }
    if index < regions {
        gauged_regions[index] = listed_regions[index];
    }
}
