// Applies the host's spawns, removals and changes. There is at most one edit for a body.
//#use control/items common/body

var<storage, read> edits: array<BodyEdit>;
var<storage, read_write> control: AtomicControl;
var<storage, read_write> states: array<State>;
var<storage, read_write> props: array<Props>;
var<storage, read_write> forces: array<Force>;
var<storage, read_write> poses: array<Pose>;
var<storage, read_write> previous_poses: array<Pose>;
var<storage, read_write> readings: array<vec2f>;

fn spin_towards(goal: vec4f, rotation: vec4f) -> vec3f {
    let change = multiply(goal, conjugate(rotation));
    let turn = change * sign_of(change.w);
    let sine = length(turn.xyz);
    // The series of asin(x)/x, where `atan2` is too coarse.
    let small = 1.0 + sine * sine * (1.0 / 6.0 + sine * sine * 0.075);
    return 2.0 * turn.xyz * select(atan2(sine, turn.w) / max(sine, 0.1), small, sine < 0.1);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = listed_item(id, arrayLength(&edits));
    if index == NONE {
        return;
    }
    let edit = edits[index];
    let slot = edit.slot;
    let body = edit.props;
    let old_centre = props[slot].centre;
    props[slot] = body;
    atomicStore(&control.quiet_steps, 0u);
    if body.kind == KIND_NONE {
        poses[slot].flags = 0u;
        previous_poses[slot].flags = 0u;
        return;
    }

    var state = states[slot];
    var force = forces[slot];
    if (edit.changes & BORN) != 0u {
        state = State();
        force = Force();
    }
    state.flags |= edit.flags;
    if (edit.changes & SETS_POSE) != 0u {
        state.cell = edit.cell;
        state.offset = edit.offset;
        state.rotation = edit.rotation;
        state.lift = vec3f(0.0);
        state = moved(state, rotate(state.rotation, body.centre));
    } else {
        state = moved(state, rotate(state.rotation, body.centre - old_centre));
    }
    if (edit.changes & SETS_VELOCITY) != 0u {
        state.velocity = edit.velocity;
        state.spin = edit.spin;
        state.flags &= ~ARRIVING;
    }
    // The pivot of a dynamic body's moments, or a kinematic body's target.
    let lever = between(state.cell, state.offset, edit.point_cell, edit.point_offset);
    state.velocity += edit.impulse * body.inverse_mass;
    state.spin += inverse_inertia(body, state.rotation) * (edit.impulse_moment + cross(lever, edit.impulse));
    force.linear += edit.force;
    force.torque += edit.force_moment + cross(lever, edit.force);
    if edit.target_rate > 0.0 {
        state.velocity = lever * edit.target_rate;
        state.spin = spin_towards(edit.target_rotation, state.rotation) * edit.target_rate;
        state.flags |= ARRIVING;
    }
    if body.kind == KIND_STATIC {
        state.velocity = vec3f(0.0);
        state.spin = vec3f(0.0);
    }
    if body.kind != KIND_DYNAMIC {
        state.lift = vec3f(0.0);
        state.load = 0.0;
        state.carried = 0u;
        state.burdened = 0u;
        state.flags &= ~(ASLEEP | TANGLED);
    }
    states[slot] = state;
    forces[slot] = force;
    poses[slot] = public_pose(state, body);
    readings[slot] = vec2f(length(state.velocity), state.load);
    if (edit.changes & SETS_POSE) != 0u {
        previous_poses[slot] = public_pose(state, body);
    }
}
