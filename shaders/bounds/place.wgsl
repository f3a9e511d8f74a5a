// Places each collider in the world, and boxes the space that it sweeps in the step.
//#use common/launch common/math

var<storage, read> colliders: array<Collider>;
var<storage, read> states: array<State>;
var<storage, read> props: array<Props>;
var<storage, read> padded: array<Padded>;
var<storage, read_write> placed: array<Placed>;
var<storage, read_write> bounds: array<Bounds>;
var<storage, read_write> control: AtomicControl;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let collider = colliders[index];
    if collider.form == FORM_NONE {
        bounds[index] = Bounds(vec3f(HUGE), NONE, vec3f(-HUGE), KIND_NONE);
        return;
    }
    let state = states[collider.body];
    let rotation = multiply(state.rotation, collider.rotation);
    let arm = rotate(state.rotation, collider.centre - props[collider.body].centre);
    let motion = state.velocity * params.dt;
    let turning_radius = select(collider.radius, 0.0, collider.form == FORM_SPHERE || collider.form == FORM_PLANE);
    // A point on a circle gets no farther than the diameter, however fast it turns.
    let swing = min(params.dt * length(state.spin), 2.0) * (length(arm) + turning_radius);
    // A patch's triangles are given from its mesh's origin.
    let own_arm = select(arm, vec3f(0.0), collider.form == FORM_PATCH);
    placed[index] = Placed(
        state.cell, collider.form,
        state.offset + own_arm, swing,
        rotation,
        collider.half_size, collider.data,
        motion, collider.radius,
        own_arm, collider.body,
    );

    let centre = vec3f(state.cell) + (state.offset + arm);
    var reach = select(extents(axes_of(rotation), collider.half_size), collider.half_size, collider.form == FORM_SPHERE);
    reach = select(reach, vec3f(4.0 * WORLD_RADIUS), collider.form == FORM_PLANE);
    // The last term rounds outwards, so that no pair is lost far from the origin.
    reach += SKIN + swing + 2.4e-7 * abs(centre);
    let low = centre - reach + min(motion, vec3f(0.0));
    let high = centre + reach + max(motion, vec3f(0.0));
    bounds[index] = Bounds(low, collider.body, high, props[collider.body].kind);

    let escaped = any(low < padded[index].low) || any(high > padded[index].high);
    if escaped || (state.flags & CHANGED) != 0u {
        atomicStore(&control.stale_pairs, 1u);
    }
}
