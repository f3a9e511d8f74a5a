// Each world's own counters, which lie in the tail of the shared ones. src/step/worlds/gpu.rs lists them.
//#use worlds/index
//#atomic counters

fn scratch_word(world: u32, field: u32) -> u32 {
    return world * WORLD_SCRATCH_WORDS + field;
}

fn kept_word(world: u32, field: u32) -> u32 {
    return params.worlds * WORLD_SCRATCH_WORDS + world * WORLD_KEPT_WORDS + field;
}

fn world_scratch(world: u32, field: u32) -> u32 {
    return atomicLoad(&counters.tail[scratch_word(world, field)]);
}

fn world_kept(world: u32, field: u32) -> u32 {
    return atomicLoad(&counters.tail[kept_word(world, field)]);
}

fn set_world_kept(world: u32, field: u32, value: u32) {
    atomicStore(&counters.tail[kept_word(world, field)], value);
}

fn cohort_word(world: u32) -> u32 {
    return params.worlds * (WORLD_SCRATCH_WORDS + WORLD_KEPT_WORDS) + world;
}

// Returns whether the field was lower. Reading first spares most invocations a contended write.
fn raise_world_scratch(world: u32, field: u32, value: u32) -> bool {
    let is_lower = world_scratch(world, field) < value;
    if is_lower {
        atomicMax(&counters.tail[scratch_word(world, field)], value);
    }
    return is_lower;
}

// Whether the body's world takes no part in this round. The survey decides that, and the cull may add to it.
fn sits_out(body: u32) -> bool {
    return is_batch()
        && (world_scratch(world_of(body), WORLD_IS_DUE) == 0u || world_scratch(world_of(body), WORLD_NEEDED_LEVEL) > params.level);
}

// Whether the body's world has taken no internal step since it was made or reset. Any manifolds that it has are stale.
fn is_at_start(body: u32) -> bool {
    return is_batch() && world_kept(world_of(body), WORLD_LAST_LEVEL) == 0u;
}

// What the stored impulses of the body's world are multiplied by.
fn impulse_scale_of(body: u32) -> f32 {
    if !is_batch() {
        return params.impulse_scale;
    }
    let last = world_kept(world_of(body), WORLD_LAST_LEVEL);
    return params.impulse_scales[last / 4u][last % 4u];
}

// That of the latest internal step of the body's world.
fn last_substeps_so_far(body: u32) -> f32 {
    if !is_batch() {
        return params.substeps_so_far;
    }
    return bitcast<f32>(world_kept(world_of(body), WORLD_SUBSTEPS_SO_FAR));
}

fn has_failed(world: u32) -> bool {
    return (world_kept(world, WORLD_CROWDED) | world_kept(world, WORLD_NON_FINITE)) != 0u;
}

// Stops the body's world from the next round on. `fault` is the field that says why.
fn fail_world(body: u32, fault: u32) {
    atomicMax(&counters.tail[kept_word(world_of(body), fault)], ~body);
    set_world_kept(world_of(body), WORLD_FAILED_STEP, params.step);
    atomicStore(&counters.any_failed, 1u);
}
