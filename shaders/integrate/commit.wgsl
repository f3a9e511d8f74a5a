// Commits the step's poses and velocities. Nothing before this changes a body.
//#use common/launch common/body common/marks sleep/awake sleep/doze

var<storage, read> props: array<Props>;
var<storage, read> marks: array<Marks>;
var<storage, read> velocities: array<Velocity>;
var<storage, read> drifts: array<Drift>;
var<storage, read> drives: array<Drive>;
var<storage, read_write> states: array<State>;
var<storage, read_write> forces: array<Force>;
var<storage, read_write> control: AtomicControl;

// Free motion is split into turns about principal axes, each solved exactly, so angular momentum is kept; the
// solver's own turn is added to the part that a ball would make.
fn tumble(before: State, body: Props, turn: vec3f) -> State {
    var state = before;
    let moments = body.inverse_moments;
    if max3(moments) <= min3(moments) * 1.0001 {
        state.rotation = normalize(multiply(turn_by(turn), state.rotation));
        return state;
    }
    // Spin from a bounce, or that the guard has cut short, has not acted for the whole step.
    let dt = clamp(dot(turn, state.spin) / max(dot(state.spin, state.spin), 1e-30), 0.0, params.dt);
    let least = largest_axis(-moments);
    let most = largest_axis(moments);
    let middle = dot(moments, 1.0 - least - most);
    let start = multiply(state.rotation, body.principal);
    var momentum = rotate(conjugate(start), state.spin) / moments;
    let as_ball = rotate(start, momentum) * (middle * dt);
    // The splitting's error grows with the angle, so a fast spin takes several slices.
    let slices = clamp(ceil(length(state.spin) * dt * 8.0), 1.0, 128.0);
    var frame = start;
    for (var i = 0u; i < 3u * u32(slices); i++) {
        let axis = select(least * 0.5, most, i % 3u == 1u);
        let part = turn_by(axis * (moments - middle) * momentum * (dt / slices));
        frame = multiply(frame, part);
        momentum = rotate(conjugate(part), momentum);
    }
    frame = normalize(multiply(turn_by(as_ball + turn - state.spin * dt), frame));
    state.rotation = multiply(frame, conjugate(body.principal));
    state.spin = rotate(frame, momentum * moments);
    return state;
}

// By the bits, since a compiler may assume that no value is NaN. Those of NaN and infinity are the largest.
fn is_within(v: vec3f, limit: f32) -> bool {
    return all((bitcast<vec3u>(v) & vec3u(0x7fffffffu)) < vec3u(bitcast<u32>(limit)));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = item(id);
    if slot == NONE || props[slot].kind == KIND_NONE {
        return;
    }
    let body = props[slot];
    let own = marks[slot];
    let awake = is_awake(own.role, own.alarm);
    var state = states[slot];
    if awake || own.role == DRIVER {
        let drift = drifts[slot];
        state.velocity = velocities[slot].linear.xyz;
        state.spin = velocities[slot].angular.xyz;
        state = tumble(moved(state, drift.shift), body, drift.turn);
        let sound = is_within(vec3f(state.cell) + state.offset, WORLD_RADIUS) && is_within(state.velocity, WORLD_RADIUS)
            && is_within(state.spin, WORLD_RADIUS) && is_within(state.rotation.xyz, 2.0);
        if !sound {
            atomicMin(&control.non_finite, slot);
        }
    }
    if (state.flags & ARRIVING) != 0u && body.kind != KIND_DYNAMIC {
        state.velocity = vec3f(0.0);
        state.spin = vec3f(0.0);
    }
    state.flags &= ASLEEP | TANGLED;
    if awake {
        state.lift = lifts_in(own) * vec2f(1.0, -1.0);
        state.load = drifts[slot].load;
        state.carried = own.carried;
        state.burdened = own.burdened;
        state.weight = velocities[slot].angular.w;
        state.degree = own.degree;
        state.flags = select(0u, TANGLED, own.deep_overlaps >= TANGLE);
        let restless = (params.switches & SLEEPS) == 0u || own.alarm > 0u || own.overlaps > 0u;
        let pulled = any(drives[slot].acceleration != vec3f(0.0)) || any(body.torque != vec3f(0.0));
        state = doze(state, body.radius, restless, pulled);
    } else if own.role == SLEEPER {
        state = weigh(state, own.borne);
    }
    if body.kind == KIND_DYNAMIC && (state.flags & ASLEEP) == 0u {
        atomicAdd(&control.awake, 1u);
    }
    states[slot] = state;
    // A force raises the alarm.
    if own.alarm > 0u {
        forces[slot] = Force();
    }
}
