// Gives each body that has a trajectory its velocities for the internal step that is about to open.
//#use worlds/rounds
//#read command driven_velocities
//#write motions
//#atomic counters

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * (WORKGROUPS_PER_ROW * WORKGROUP) + id.x;
    // The planner has yet to look at this command's ticket.
    if index >= arrayLength(&driven_velocities) || atomicLoad(&counters.ticket) != command.ticket {
        return;
    }
    let driven = driven_velocities[index];
    if is_batch() && !is_due_in_round(world_of(driven.slot)) {
        return;
    }
    motions[driven.slot].velocity = driven.linear;
    motions[driven.slot].angular_velocity = driven.angular;
    // A world must not leave its dormancy within a step, whose first internal step starts the totals of its impulses.
    if driven.moves_soon != 0u || any(driven.linear != vec3f(0.0)) || any(driven.angular != vec3f(0.0)) {
        atomicStore(&counters.quiet_steps, 0u);
    }
}
