// Tells which world of a batch a body is in. A lone world is world 0.
//#read params

fn is_batch() -> bool {
    return params.is_batch != 0u;
}

fn world_of(body: u32) -> u32 {
    return body / params.world_bodies;
}

fn slot_in_world(body: u32) -> u32 {
    return body % params.world_bodies;
}

// A world's first body does what must be done once for the world.
fn leads_its_world(body: u32) -> bool {
    return slot_in_world(body) == 0u;
}
