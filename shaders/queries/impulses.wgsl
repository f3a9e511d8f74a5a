// Sums the last step's impulses on every body, in integers, so that order cannot matter. Lap 0 finds each body's
// largest term, which sets the scale; lap 1 adds the terms as a whole part and a fraction of 12 bits each.
//#use common/launch common/touch

var<uniform> lap: Lap;
var<storage, read> keys: array<vec4u>;
var<storage, read> page: array<vec4f>;
var<storage, read> scratch: array<vec4f>;
var<storage, read> states: array<State>;
var<storage, read_write> answers: array<AtomicNetImpulse>;

fn add(body: u32, impulse: vec3f) {
    if lap.number == 0u {
        atomicMax(&answers[body].largest, bitcast<u32>(max3(abs(impulse))));
        return;
    }
    let scaled = impulse / bitcast<f32>(atomicLoad(&answers[body].largest)) * 4096.0;
    let whole = bitcast<vec3u>(vec3i(round(scaled)));
    let fraction = bitcast<vec3u>(vec3i(round((scaled - round(scaled)) * 4096.0)));
    for (var axis = 0u; axis < 3u; axis++) {
        atomicAdd(&answers[body].parts[axis], whole[axis]);
        atomicAdd(&answers[body].parts[axis + 3u], fraction[axis]);
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE || !is_solid(page[at(index, HEAD)]) {
        return;
    }
    let bodies = bodies_in(page[at(index, HEAD)]);
    let impulse = step_impulse(index);
    if max3(abs(impulse)) > 1e-30 {
        add(bodies.x, -impulse);
        add(bodies.y, impulse);
    }
}
