// Keeps each world of a batch at its own level of refinement. src/step/worlds/mod.rs explains the rounds.
//#use worlds/record

fn world_level(world: u32) -> u32 {
    return (world_kept(world, WORLD_COUNTDOWN) + LEVEL_HOLD - 1u) / LEVEL_HOLD;
}

fn is_due_in_round(world: u32) -> bool {
    let is_in_cohort = params.cohort == NONE || params.cohort == atomicLoad(&counters.tail[cohort_word(world)]);
    return is_in_cohort && !has_failed(world) && world_level(world) == params.level && world_kept(world, WORLD_TICK) == params.tick;
}

// Returns whether the body's world is due in this round.
fn open_round(body: u32) -> bool {
    let world = world_of(body);
    let is_due = is_due_in_round(world);
    if leads_its_world(body) {
        atomicStore(&counters.tail[scratch_word(world, WORLD_IS_DUE)], u32(is_due));
        // A dormant batch's countdowns would stand still, so it must not become dormant while any world is refined. Nor
        // may it while there are cohorts, since this one's rest says nothing of the others.
        let stays_active = world_level(world) + params.level > 0u || params.cohort != NONE;
        if stays_active && !has_failed(world) && atomicLoad(&counters.any_active) == 0u {
            atomicStore(&counters.any_active, 1u);
        }
    }
    return is_due;
}

// For a body that a search of all pairs has found crowded. The planner then declines the round, and it is taken again
// without this world.
fn leave_crowded_round(body: u32) {
    if params.level < MAX_LEVEL {
        set_world_kept(world_of(body), WORLD_COUNTDOWN, (params.level + 1u) * LEVEL_HOLD);
    } else {
        fail_world(body, WORLD_CROWDED);
    }
}

// Moves the world on if it has taken this round, and raises its level if the round was too long for it.
fn close_round(world: u32) {
    let is_due = world_scratch(world, WORLD_IS_DUE) != 0u;
    if !is_due && has_failed(world) {
        return;
    }
    let needed = world_scratch(world, WORLD_NEEDED_LEVEL);
    var countdown = world_kept(world, WORLD_COUNTDOWN);
    if is_due && needed <= params.level {
        countdown = max(countdown, params.ends_base_step) - params.ends_base_step;
        set_world_kept(world, WORLD_TICK, (params.tick + (TICKS_PER_BASE_STEP >> params.level)) % TICKS_PER_BASE_STEP);
        set_world_kept(world, WORLD_LAST_LEVEL, params.level + 1u);
        set_world_kept(world, WORLD_SUBSTEPS_SO_FAR, bitcast<u32>(params.substeps_so_far));
    }
    countdown = max(countdown, needed * LEVEL_HOLD);
    set_world_kept(world, WORLD_COUNTDOWN, countdown);
    if countdown > atomicLoad(&counters.longest_countdown) {
        atomicMax(&counters.longest_countdown, countdown);
    }
}
