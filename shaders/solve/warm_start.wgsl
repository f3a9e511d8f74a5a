// Sets the targets of substep `lap`, and hands the bodies the stored impulses.
//#use solve/output

var<uniform> lap: Lap;
var<storage, read> velocities: array<Velocity>;
var<storage, read> drifts: array<Drift>;
var<storage, read_write> page: array<vec4f>;
var<storage, read_write> scratch: array<vec4f>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let row = load_row(place);
    let index = row.index;
    let gaps = scratch[at(index, GAPS)] + opening(row, movement_in(drifts[row.bodies.x]), movement_in(drifts[row.bodies.y]));
    let recovery = max(gaps * min(RECOVERY, 1.0 / params.h), vec4f(-MAX_RECOVERY_SPEED));
    let bias = select(recovery, gaps / params.h, gaps > vec4f(0.0));
    scratch[at(index, BIAS)] = bias;
    let a = inertia_of(row.bodies.x);
    let b = inertia_of(row.bodies.y);
    let speeds = opening(row, twist_of(velocities[row.bodies.x]), twist_of(velocities[row.bodies.y]));
    let shock = max(-min4(speeds + max(bias, vec4f(0.0))) - SHOCK_SPEED, 0.0) / (a.inverse_mass + b.inverse_mass);

    // The sums over the substeps that have ended.
    let first = lap.number == 0u;
    let last_normal = page[at(index, IMPULSES)];
    let last_friction = page[at(index, FRICTION)];
    let earlier = scratch[at(index, EARLIER_FRICTION)];
    scratch[at(index, EARLIER_IMPULSES)] = select(scratch[at(index, EARLIER_IMPULSES)] + last_normal, vec4f(0.0), first);
    scratch[at(index, EARLIER_FRICTION)] = vec4f(select(earlier.xy + last_friction.xy, vec2f(0.0), first), shock, 0.0);

    let lasting = lasting_share(last_normal, select(earlier.z, 0.0, first));
    let normal = last_normal * lasting;
    let friction = last_friction.xyz * lasting;
    if lasting < 1.0 {
        page[at(index, IMPULSES)] = normal;
        page[at(index, FRICTION)] = vec4f(friction, last_friction.w);
    }
    var rolling = vec2f(0.0);
    if ROLLING {
        rolling = scratch[at(index, ROLL)].xy * lasting;
        scratch[at(index, ROLL)] = vec4f(rolling, 0.0, 0.0);
    }
    scratch[at(index, CHANGE)] = vec4f(0.0);
    scratch[at(index, FRICTION_CHANGE)] = vec4f(vec3f(0.0), scratch[at(index, SURFACE)].w);
    output(row, resultant(row, normal, friction, rolling), weights_for(normal, a, b));
}
