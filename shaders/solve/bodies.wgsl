// Fills the small records that the solver reads. A sleeper has its mass, which keeps its contacts as soft as they
// were, but gathers nothing.
//#use common/launch common/body sleep/awake

var<storage, read> states: array<State>;
var<storage, read> props: array<Props>;
var<storage, read> forces: array<Force>;
var<storage, read> marks: array<Marks>;
var<storage, read_write> velocities: array<Velocity>;
var<storage, read_write> inertias: array<PackedInertia>;
var<storage, read_write> drives: array<Drive>;
var<storage, read_write> drifts: array<Drift>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = item(id);
    if slot == NONE {
        return;
    }
    let body = props[slot];
    let awake = is_awake(marks[slot].role, marks[slot].alarm);
    let tensor = inverse_inertia(body, states[slot].rotation);
    let degree = select(states[slot].degree, marks[slot].degree, awake);
    let crowding = min(CROWD_WEIGHT / f32(max(degree, 1u)), 1.0);
    var inertia = PackedInertia(
        vec4f(body.inverse_mass, crowding, tensor[0].xy), vec4f(tensor[1].y, tensor[2].z, tensor[1].z, tensor[2].x),
    );
    if max3(body.inverse_moments) == min3(body.inverse_moments) {
        inertia.first = vec4f(body.inverse_mass, -crowding, body.inverse_moments.x, 0.0);
    }
    var drive = Drive();
    var drift = Drift();
    drift.slack = HUGE;
    if awake {
        let acceleration = params.gravity + (body.force + forces[slot].linear) * body.inverse_mass;
        drive = Drive(acceleration, body.linear_damping, tensor * (body.torque + forces[slot].torque), body.angular_damping);
        drift.slack = body.thickness / 2.0 + SKIN + length(acceleration) * params.dt * params.dt;
    }
    velocities[slot] = Velocity(vec4f(states[slot].velocity, states[slot].weight), vec4f(states[slot].spin, 0.0));
    inertias[slot] = inertia;
    drives[slot] = drive;
    drifts[slot] = drift;
}
