// Counts a body's calm time, and puts it to sleep once that is long enough and it is still slowing down.
//#use common/body

// `restless` bodies are disturbed or being pushed apart; `pulled` ones would speed up if nothing held them.
fn doze(before: State, radius: f32, restless: bool, pulled: bool) -> State {
    var state = before;
    let speed = top_speed(state, radius);
    let limit = CALM_SPEED * radius;
    let adrift = state.load == 0.0 && (pulled || speed > 1e-4 * limit);
    if restless || adrift || speed > limit {
        state.calm = 0.0;
        return state;
    }
    if state.calm < CALM_TIME / 2.0 {
        state.calm_speed = speed;
    }
    state.calm += params.dt;
    if state.calm < CALM_TIME {
        return state;
    }
    if speed <= max(0.98 * state.calm_speed, 0.05 * limit) {
        state.flags |= ASLEEP;
        state.velocity = vec3f(0.0);
        state.spin = vec3f(0.0);
    } else {
        // It is starting to topple, or gliding on ice.
        state.calm = CALM_TIME / 2.0;
        state.calm_speed = speed;
    }
    return state;
}

// Wakes a sleeper whose support has crept away, or that has slowly been leant on.
fn weigh(before: State, borne: u32) -> State {
    var state = before;
    if abs(f32(borne) / LOAD_PARTS - f32(state.load > 0.0)) > LOAD_TOLERANCE {
        state.flags &= ~ASLEEP;
        state.calm = 0.0;
    }
    return state;
}
