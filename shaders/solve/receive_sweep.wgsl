// After a sweep.
//#use solve/accelerate

fn receive(body: u32, sum: Sum) {
    velocities[body] = accelerated(body, velocities[body], sum);
}
