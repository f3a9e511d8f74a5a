// Aims each point that was hit at its rebound speed, and lets the others feel only what the bounce adds.
//#use solve/row

var<storage, read> page: array<vec4f>;
var<storage, read> velocities: array<Velocity>;
var<storage, read> drifts: array<Drift>;
var<storage, read> drives: array<Drive>;
var<storage, read_write> scratch: array<vec4f>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let row = load_row(place);
    let index = row.index;
    let opened = opening(row, movement_in(drifts[row.bodies.x]), movement_in(drifts[row.bodies.y]));
    let speeds = opening(row, twist_of(velocities[row.bodies.x]), twist_of(velocities[row.bodies.y]));
    let undisturbed = max(max(scratch[at(index, GAPS)] + opened, vec4f(0.0)) / params.dt, -speeds);

    let restitution = scratch[at(index, SURFACE)].z;
    let approach = scratch[at(index, APPROACH)];
    let pull = dot(row.normal, drives[row.bodies.y].acceleration - drives[row.bodies.x].acceleration);
    let lead = pull * params.h / 2.0;
    // The speed that the point would have had on reaching where it now is.
    let arrival = sqrt(max((approach + lead) * (approach + lead) + 2.0 * pull * opened, vec4f(0.0)));
    let pressed = scratch[at(index, EARLIER_IMPULSES)] + page[at(index, IMPULSES)] > vec4f(0.0);
    let bounces = pressed & (approach < vec4f(-params.bounce_threshold)) & vec4(restitution > 0.0);
    scratch[at(index, BIAS)] = select(undisturbed, lead - restitution * arrival, bounces);
    scratch[at(index, REBOUND)] = vec4f(0.0);
}
