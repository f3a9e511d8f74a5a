// Where a contact is. Needs `states`.

// The side, 0 or 1, of the slower body, which has moved least from where they met.
fn anchor_side(bodies: vec2u) -> u32 {
    return u32(length(states[bodies.x].velocity) >= length(states[bodies.y].velocity));
}
