// Functions of one body's state.
//#use common/math

fn moved(state: State, by: vec3f) -> State {
    var result = state;
    let offset = state.offset + by;
    result.cell += vec3i(round(offset));
    result.offset = offset - round(offset);
    return result;
}

fn inverse_inertia(body: Props, rotation: vec4f) -> mat3x3f {
    let axes = axes_of(multiply(rotation, body.principal));
    let j = body.inverse_moments;
    return mat3x3f(axes[0] * j.x, axes[1] * j.y, axes[2] * j.z) * transpose(axes);
}

// The speed of the body's fastest point, at most.
fn top_speed(state: State, radius: f32) -> f32 {
    return length(state.velocity) + radius * length(state.spin);
}

fn is_moving(state: State) -> bool {
    return any(state.velocity != vec3f(0.0)) || any(state.spin != vec3f(0.0));
}

fn public_pose(state: State, body: Props) -> Pose {
    let position = vec3f(state.cell) + (state.offset - rotate(state.rotation, body.centre));
    let flags = POSE_ALIVE | select(0u, POSE_ASLEEP, (state.flags & ASLEEP) != 0u);
    return Pose(position, select(0u, flags, body.kind != KIND_NONE), state.rotation);
}
