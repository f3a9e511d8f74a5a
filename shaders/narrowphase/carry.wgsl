// Copies each manifold from the last step, and queues it for its family's kernel unless it can be recycled.
// It runs once for each page that the old manifolds may be in; `lap` is that page.
//#use common/launch common/page common/body narrowphase/reach narrowphase/movement

var<uniform> lap: Lap;
var<storage, read> keys: array<vec4u>;
var<storage, read> placed: array<Placed>;
var<storage, read> states: array<State>;
var<storage, read> props: array<Props>;
var<storage, read> old_page: array<vec4f>;
var<storage, read_write> page: array<vec4f>;
var<storage, read_write> queues: array<u32>;
var<storage, read_write> control: AtomicControl;

fn rests(body: u32) -> bool {
    return (states[body].flags & ASLEEP) != 0u || (props[body].kind != KIND_DYNAMIC && !is_moving(states[body]));
}

// Contact recycling, an idea from Erin Catto's Box2D: points that stay put keep tall stacks still.
fn can_recycle(movement: Movement, a: Placed, b: Placed) -> bool {
    let radius = smaller_radius(a, b);
    let change = length(movement.slip) + radius * distance(movement.turn_a, movement.turn_b) + travel(a, b);
    return !is_round(b.form)
        && change < min(RECYCLE_SHIFT * radius, 2.0 * SKIN)
        && max(length(movement.turn_a), length(movement.turn_b)) < RECYCLE_ANGLE;
}

fn family_of(a: u32, b: u32) -> u32 {
    let boxy = a == FORM_BOX || a == FORM_PLANE;
    if b == FORM_SPHERE && (boxy || a == FORM_SPHERE) {
        return SPHERES;
    }
    return select(CONVEX, BOXES, boxy && b == FORM_BOX);
}

fn pair_flags(bodies: vec2u) -> u32 {
    let kinds = vec2u(props[bodies.x].kind, props[bodies.y].kind);
    return select(0u, SENSING, (props[bodies.x].sensor | props[bodies.y].sensor) != 0u)
        | select(0u, ANCHORED, any(kinds != vec2u(KIND_DYNAMIC)))
        | select(0u, DRIVEN, any(kinds == vec2u(KIND_KINEMATIC)));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let key = keys[launch.first + index];
    let old_index = max(key.w, 1u) - 1u;
    if old_index / params.page_size != lap.number {
        return;
    }
    let old = old_index % params.page_size;
    let a = placed[key.x];
    let b = placed[key.y];
    let bodies = vec2u(a.body, b.body);
    let edited = states[a.body].flags | states[b.body].flags;
    let old_head = old_page[at(old, HEAD)];
    let exists = key.w != 0u && !is_empty(old_head);
    var flags = pair_flags(bodies) | select(0u, flags_in(old_head) & TOUCHING, exists);

    var recycled = false;
    if exists && (edited & PLACED) == 0u {
        flags |= flags_in(old_head) & POINT_COUNT;
        let scale = select(params.impulse_scale, 0.0, (edited & REWEIGHED) != 0u);
        let normal = old_page[at(old, NORMAL)];
        let arm_a = old_page[at(old, ARM_A)];
        let arm_b = old_page[at(old, ARM_B)];
        let x = old_page[at(old, POINTS_X)];
        let y = old_page[at(old, POINTS_Y)];
        let gaps = old_page[at(old, BUILT_GAPS)];
        let offset = old_page[at(old, BUILT_OFFSET)];
        let rotation_a = old_page[at(old, BUILT_ROTATION_A)];
        let rotation_b = old_page[at(old, BUILT_ROTATION_B)];
        let movement = movement_of(bodies, arm_a.xyz, arm_b.xyz, offset.xyz, rotation_a, rotation_b);
        recycled = (edited & CHANGED) == 0u && ((rests(a.body) && rests(b.body)) || can_recycle(movement, a, b));

        page[at(index, NORMAL)] = normal;
        page[at(index, ARM_A)] = arm_a;
        page[at(index, ARM_B)] = vec4f(arm_b.xyz, arm_b.w * scale);
        page[at(index, POINTS_X)] = x;
        page[at(index, POINTS_Y)] = y;
        page[at(index, IMPULSES)] = old_page[at(old, IMPULSES)] * scale;
        let least_gap = min4(gaps + opened_by(movement, normal.xyz, x, y));
        page[at(index, FRICTION)] = vec4f(old_page[at(old, FRICTION)].xyz * scale, least_gap);
        page[at(index, BUILT_GAPS)] = gaps;
        page[at(index, BUILT_OFFSET)] = vec4f(offset.xyz, offset.w * scale);
        page[at(index, BUILT_ROTATION_A)] = rotation_a;
        page[at(index, BUILT_ROTATION_B)] = rotation_b;
    }
    page[at(index, HEAD)] = vec4f(vec2f(bodies), sqrt(props[a.body].friction * props[b.body].friction), f32(flags));

    if !recycled {
        let family = family_of(a.form, b.form);
        let place = atomicAdd(&control.queued[launch.first / params.page_size * FAMILIES + family], 1u);
        queues[family * params.manifold_capacity + launch.first + place] = index;
    }
}
