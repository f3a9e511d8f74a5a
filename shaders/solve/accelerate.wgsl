// Applies gathered impulses with the body's true mass.

var<storage, read_write> velocities: array<Velocity>;

fn accelerated(body: u32, before: Velocity, sum: Sum) -> Velocity {
    let inertia = inertia_of(body);
    let linear = before.linear.xyz + sum.impulse * inertia.inverse_mass;
    return Velocity(vec4f(linear, sum.side.w), before.angular + vec4f(turned(inertia, sum.side.xyz), 0.0));
}
