// A manifold as users see it. Needs `page`, `scratch`, `keys` and `states`.
//#use common/math common/page common/anchor

// A sleeper's manifold goes on bearing what it bore in its last substep.
fn step_impulse(index: u32) -> vec3f {
    if (flags_in(page[at(index, HEAD)]) & SOLVED) != 0u {
        return scratch[at(index, STEP_IMPULSE)].xyz;
    }
    let normal = page[at(index, NORMAL)].xyz;
    let substep = normal * sum4(page[at(index, IMPULSES)]) + tangents(normal) * page[at(index, FRICTION)].xy;
    return substep * f32(params.substeps);
}

fn touch_of(index: u32) -> Touch {
    let head = page[at(index, HEAD)];
    let bodies = bodies_in(head);
    let side = anchor_side(bodies);
    let anchor = select(bodies.x, bodies.y, side == 1u);
    return Touch(
        states[anchor].cell,
        flags_in(head),
        states[anchor].offset + page[at(index, ARM_A + side)].xyz,
        page[at(index, FRICTION)].w,
        page[at(index, NORMAL)].xyz,
        bodies.x,
        step_impulse(index),
        bodies.y,
        keys[launch.first + index],
    );
}
