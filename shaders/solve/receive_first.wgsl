// After the warm start: forces and damping act too.
//#use solve/accelerate

var<storage, read> drives: array<Drive>;

// The exact solution of v′ = a − damping·v over a substep.
fn driven(velocity: vec3f, acceleration: vec3f, damping: f32) -> vec3f {
    let x = damping * params.h;
    // (1 − e⁻ˣ)/x, by its series where the subtraction would lose digits.
    let series = 1.0 - x / 2.0 * (1.0 - x / 3.0 * (1.0 - x / 4.0 * (1.0 - x / 5.0)));
    let share = select((1.0 - exp(-x)) / max(x, 0.1), series, x < 0.1);
    return velocity + (acceleration - damping * velocity) * (share * params.h);
}

fn receive(body: u32, sum: Sum) {
    let drive = drives[body];
    let before = velocities[body];
    let linear = driven(before.linear.xyz, drive.acceleration, drive.linear_damping);
    let angular = driven(before.angular.xyz, drive.angular_acceleration, drive.angular_damping);
    velocities[body] = accelerated(body, Velocity(vec4f(linear, 0.0), vec4f(angular, 0.0)), sum);
}
