// Follows a manifold as its bodies move. Needs `states`.
//#use common/math

// Since the manifold was built.
struct Movement {
    // Of B relative to A, at the friction centre.
    slip: vec3f,
    turn_a: vec3f,
    turn_b: vec3f,
}

// Subtracting first makes it exactly zero for a body that has not turned.
fn small_turn(now: vec4f, then: vec4f) -> vec3f {
    return 2.0 * multiply(now * sign_of(dot(now, then)) - then, conjugate(then)).xyz;
}

fn offset_between(bodies: vec2u) -> vec3f {
    return between(states[bodies.x].cell, states[bodies.x].offset, states[bodies.y].cell, states[bodies.y].offset);
}

fn movement_of(bodies: vec2u, arm_a: vec3f, arm_b: vec3f, offset: vec3f, rotation_a: vec4f, rotation_b: vec4f) -> Movement {
    let turn_a = small_turn(states[bodies.x].rotation, rotation_a);
    let turn_b = small_turn(states[bodies.y].rotation, rotation_b);
    return Movement(offset_between(bodies) - offset + cross(turn_b, arm_b) - cross(turn_a, arm_a), turn_a, turn_b);
}

fn opened_by(movement: Movement, normal: vec3f, x: vec4f, y: vec4f) -> vec4f {
    let tilt = (movement.turn_b - movement.turn_a) * tangents(normal);
    return dot(movement.slip, normal) - x * tilt.y + y * tilt.x;
}
