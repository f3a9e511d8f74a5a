// Where a manifold's fields lie in a page. src/gpu/manifolds.rs lists the fields.

// Blocks of manifolds are stored field by field, so that neighbouring invocations read neighbouring words.
fn at(index: u32, field: u32) -> u32 {
    return index / BLOCK * (BLOCK * FIELDS) + field * BLOCK + index % BLOCK;
}

// Integers are stored as exact floats: their bits would be denormals, which a device may flush.
fn bodies_in(head: vec4f) -> vec2u {
    return vec2u(head.xy);
}

fn flags_in(head: vec4f) -> u32 {
    return u32(head.w);
}

// A manifold has no points if its boxes were near and its solids were not.
fn is_empty(head: vec4f) -> bool {
    return (flags_in(head) & POINT_COUNT) == 0u;
}

fn is_solid(head: vec4f) -> bool {
    return !is_empty(head) && (flags_in(head) & SENSING) == 0u;
}
