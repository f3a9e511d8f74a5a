// A manifold as users see it. Needs `page`, `scratch`, `keys` and `states`.
//#use common/math common/page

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
    return Touch(
        states[bodies.y].cell,
        flags_in(head),
        states[bodies.y].offset + page[at(index, ARM_B)].xyz,
        page[at(index, FRICTION)].w,
        page[at(index, NORMAL)].xyz,
        bodies.x,
        step_impulse(index),
        bodies.y,
        keys[launch.first + index],
    );
}
