// Adds each manifold's impulse in this internal step to the sums of its gauged bodies, and of its triangle.
//#use runtime/launch narrowphase/key events/step_impulse gauges/sum gauges/world
//#read pass_index gauged_bodies
//#write gauged_impulses

// The index among the gauged ones of the body in this slot of any world, or NONE.
fn find_gauged(slot: u32) -> u32 {
    var low = 0u;
    var high = atomicLoad(&counters.gauged_bodies);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if gauged_bodies[middle].slot <= slot {
            low = middle;
        } else {
            high = middle;
        }
    }
    return select(NONE, low, gauged_bodies[low].slot == slot);
}

// The angular impulse about the friction centre that comes with this normal impulse.
fn couple(index: u32, flags: u32, own: Footprint, normal_impulse: f32) -> vec3f {
    let impulses = manifold_normal_impulses(index, point_count(flags));
    let tilt = vec2f(dot(impulses, own.y), -dot(impulses, own.x)) + manifold_rolling_impulses(index);
    let stored = tangents(own.normal) * tilt + own.normal * manifold_friction_impulses(index).z;
    return stored / max(sum4(impulses), TINY) * normal_impulse;
}

fn add_contact(index: u32, flags: u32, gauged: vec2u, impulse: vec3f) {
    let own = manifold_footprint(index, flags);
    let world_first = first_sum_of(manifold_bodies(index).x);
    let normal_impulse = dot(impulse, own.normal);
    let turning = couple(index, flags, own, normal_impulse);
    if gauged.x != NONE {
        let body = gauged_bodies[gauged.x];
        add_vector(world_first + body.first_sum, -impulse);
        add_vector(world_first + body.first_sum + 3u, -cross(own.arm_a, impulse) - turning);
        let triangle = manifold_key(index).z;
        if triangle < body.triangles {
            add_exactly(world_first + body.first_triangle_sum + triangle, normal_impulse);
        }
    }
    if gauged.y != NONE {
        let first = world_first + gauged_bodies[gauged.y].first_sum;
        add_vector(first, impulse);
        add_vector(first + 3u, cross(own.arm_b, impulse) + turning);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    // A slot is empty for at least one internal step between two manifolds, so a new one starts from zero.
    var total = vec3f(0.0);
    let flags = manifold_flags(index);
    if is_solid(flags) {
        let slots = manifold_bodies(index);
        let gauged = vec2u(find_gauged(slot_in_world(slots.x)), find_gauged(slot_in_world(slots.y)));
        if all(gauged == vec2u(NONE)) || keeps_sums(slots.x) || (!is_in_step() && is_at_start(slots.x)) {
            return;
        }
        total = step_impulse(index, select(last_substeps_so_far(slots.x), params.substeps_so_far, is_in_step()));
        let earlier = gauged_impulses[launch.first + index].impulse;
        add_contact(index, flags, gauged, total - select(earlier, vec3f(0.0), pass_index.value == GAUGE_AFRESH));
    }
    gauged_impulses[launch.first + index].impulse = total;
}
