// Applies gathered impulses with the body's true mass.
//#use solve/inertia

var<storage, read_write> velocities: array<Velocity>;

fn accelerated(body: u32, before: Velocity, sum: Sum) -> Velocity {
    let inertia = inertias[body];
    let linear = before.linear + sum.impulse * inertia.inverse_mass;
    return Velocity(linear, sum.side.w, before.angular + turned(inertia, sum.side.xyz), before.settled_weight);
}
