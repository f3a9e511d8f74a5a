// Sums the count, mass, volume and momentum of the dynamic bodies in each of some regions.
//#use runtime/launch gauges/region gauges/sum
//#read listed_regions ball_radii properties motions

// The share of a ball at the origin that lies below the corner along each axis, less a half.
fn share_below(corner: vec3f, radius: f32) -> vec3f {
    let height = clamp(corner / radius, vec3f(-1.0), vec3f(1.0));
    return height * (3.0 - height * height) / 4.0;
}

// The share of that ball that lies between the corners. It is exact unless faces of two axes cut the ball.
fn share_of_ball(corners: mat2x3f, radius: f32) -> f32 {
    let shares = share_below(corners[1], radius) - share_below(corners[0], radius);
    return shares.x * shares.y * shares.z;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = item(id);
    if slot == NONE || properties[slot].kind != KIND_DYNAMIC {
        return;
    }
    let motion = motions[slot];
    let mass = 1.0 / properties[slot].inverse_mass;
    let radius = ball_radii[slot % (arrayLength(&ball_radii) - 1u)];
    let regions = arrayLength(&listed_regions) - 1u;
    for (var region = 0u; region < regions; region++) {
        let corners = corners_from(listed_regions[region], motion.cell, motion.offset);
        let first = stripe_of(world_of(slot) * regions + region, slot) * CONTENT_SUMS;
        add_exactly(first + 2u, radius * radius * radius * share_of_ball(corners, radius));
        if max3(corners[0]) <= 0.0 && min3(corners[1]) > 0.0 {
            add_exactly(first, 1.0);
            add_exactly(first + 1u, mass);
            add_vector(first + 3u, motion.velocity * mass);
        }
    }
}
