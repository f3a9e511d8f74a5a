// Fills the small records that the solver reads. Unless a body is awake and dynamic, it has no inverse mass.
//#use common/launch common/body sleep/awake

var<storage, read> states: array<State>;
var<storage, read> props: array<Props>;
var<storage, read> forces: array<Force>;
var<storage, read> marks: array<Marks>;
var<storage, read_write> velocities: array<Velocity>;
var<storage, read_write> inertias: array<Inertia>;
var<storage, read_write> drives: array<Drive>;
var<storage, read_write> drifts: array<Drift>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = item(id);
    if slot == NONE {
        return;
    }
    var inertia = Inertia();
    var drive = Drive();
    var drift = Drift();
    drift.slack = HUGE;
    if is_awake(marks[slot].role, marks[slot].alarm) {
        let body = props[slot];
        let tensor = inverse_inertia(body, states[slot].rotation);
        inertia.diagonal = vec3f(tensor[0].x, tensor[1].y, tensor[2].z);
        inertia.products = vec3f(tensor[1].z, tensor[2].x, tensor[0].y);
        inertia.inverse_mass = body.inverse_mass;
        inertia.crowding = min(CROWD_WEIGHT / f32(max(marks[slot].degree, 1u)), 1.0);
        let acceleration = params.gravity + (body.force + forces[slot].linear) * body.inverse_mass;
        drive = Drive(acceleration, body.linear_damping, tensor * (body.torque + forces[slot].torque), body.angular_damping);
        drift.slack = body.thickness / 2.0 + SKIN + length(acceleration) * params.dt * params.dt;
    }
    velocities[slot] = Velocity(states[slot].velocity, 0.0, states[slot].spin, 0u);
    inertias[slot] = inertia;
    drives[slot] = drive;
    drifts[slot] = drift;
}
