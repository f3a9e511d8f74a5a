// After a substep's last sweep: the body moves.
//#use solve/accelerate

var<storage, read> states: array<State>;
var<storage, read_write> drifts: array<Drift>;

fn receive(body: u32, sum: Sum) {
    var velocity = accelerated(body, velocities[body], sum);
    velocity.angular.w = velocity.linear.w;
    velocities[body] = velocity;
    var drift = drifts[body];
    // A body that is struck hard keeps its new speed, but waits a step to go where nothing was looked for.
    let path = states[body].velocity * params.dt;
    let low = min(path, vec3f(0.0)) - drift.slack;
    let high = max(path, vec3f(0.0)) + drift.slack;
    drift.shift = clamp(drift.shift + velocity.linear.xyz * params.h, low, high);
    drift.turn += velocity.angular.xyz * params.h;
    drifts[body] = drift;
}
