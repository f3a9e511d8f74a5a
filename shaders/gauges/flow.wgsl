// Adds each awake body's mass, times the part of its shift that lies in a region, to that region's sums.
//#use runtime/launch graph/awake gauges/region gauges/sum gauges/world
//#read gauged_regions properties motions tallies solver_bodies

// The share of the line from the origin to `shift` that lies between the corners.
fn share_of_path(corners: mat2x3f, shift: vec3f) -> f32 {
    let least = min(shift, vec3f(0.0));
    let most = max(shift, vec3f(0.0));
    if any(most < corners[0]) || any(least >= corners[1]) {
        return 0.0;
    }
    let moves = most - least > vec3f(TINY);
    let divisor = select(vec3f(1.0), shift, moves);
    let a = clamp(corners[0], least, most) / divisor;
    let b = select(vec3f(1.0), clamp(corners[1], least, most) / divisor, moves);
    return max(min3(max(a, b)) - max3(min(a, b)), 0.0);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = item(id);
    if slot == NONE || properties[slot].kind != KIND_DYNAMIC || !is_awake(tallies[slot].role, tallies[slot].wake_depth) || keeps_sums(slot) {
        return;
    }
    let shift = solver_bodies[tallies[slot].place].shift;
    let carried = shift / properties[slot].inverse_mass;
    let cell = motions[slot].cell;
    let offset = motions[slot].offset;
    let regions = atomicLoad(&counters.gauged_regions);
    for (var region = 0u; region < regions; region++) {
        let share = share_of_path(corners_from(gauged_regions[region], cell, offset), shift);
        if share > 0.0 {
            add_vector(first_sum_of(slot) + stripe_of(region, slot) * FLOW_SUMS, carried * share);
        }
    }
}
