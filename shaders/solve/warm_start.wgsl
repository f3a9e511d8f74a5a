// Sets the targets of substep `lap`, and hands the bodies the stored impulses.
//#use solve/output

var<uniform> lap: Lap;
var<storage, read> page: array<vec4f>;
var<storage, read> drifts: array<Drift>;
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
    scratch[at(index, BIAS)] = select(recovery, gaps / params.h, gaps > vec4f(0.0));

    let normal = page[at(index, IMPULSES)];
    let friction = page[at(index, FRICTION)].xyz;
    var rolling = vec2f(0.0);
    if ROLLING {
        rolling = scratch[at(index, ROLL)].xy;
        scratch[at(index, ROLL)] = vec4f(rolling, 0.0, 0.0);
    }
    // The sums over the substeps that have ended.
    let first = lap.number == 0u;
    scratch[at(index, EARLIER_IMPULSES)] = select(scratch[at(index, EARLIER_IMPULSES)] + normal, vec4f(0.0), first);
    let earlier_friction = select(scratch[at(index, EARLIER_FRICTION)].xy + friction.xy, vec2f(0.0), first);
    scratch[at(index, EARLIER_FRICTION)] = vec4f(earlier_friction, 0.0, 0.0);
    scratch[at(index, CHANGE)] = vec4f(0.0);
    scratch[at(index, FRICTION_CHANGE)] = vec4f(0.0);
    output(row, resultant(row, normal, friction, rolling), weights_for(normal, inertias[row.bodies.x], inertias[row.bodies.y]));
}
