// Builds each queued manifold afresh. The family's file gives `FAMILY` and `collide`.
//#use common/launch common/page narrowphase/pair narrowphase/movement

var<storage, read> queues: array<u32>;
var<storage, read> keys: array<vec4u>;
var<storage, read> placed: array<Placed>;
var<storage, read> states: array<State>;
var<storage, read_write> page: array<vec4f>;

// The points where two solids touch. A count of zero means that they do not.
struct Points {
    count: u32,
    normal: vec3f,
    // From A's centre to B's, in the pose that was collided.
    offset: vec3f,
    // From B's centre.
    places: mat4x3f,
    gaps: vec4f,
}

fn one_point(normal: vec3f, offset: vec3f, place: vec3f, gap: f32) -> Points {
    return Points(1u, normal, offset, mat4x3f(place, place, place, place), vec4f(gap));
}

// What a rebuilt manifold keeps.
struct Heritage {
    impulses: vec4f,
    friction: vec3f,
    rolling: vec2f,
    sag: f32,
}

// Hands each old impulse to the nearest new point.
fn inherit(index: u32, old_normal: vec3f, normal: vec3f, arm_b: vec3f, x: vec4f, y: vec4f, used: vec4<bool>) -> Heritage {
    let across = tangents(normal);
    let rebase = transpose(across) * tangents(old_normal);
    let old_arm = page[at(index, ARM_B)];
    let origin = (old_arm.xyz - arm_b) * across;
    var old_x = page[at(index, POINTS_X)];
    var old_y = page[at(index, POINTS_Y)];
    var old_impulses = page[at(index, IMPULSES)];
    var impulses = vec4f(0.0);
    for (var point = 0u; point < 4u; point++) {
        let place = origin + rebase * vec2f(old_x.x, old_y.x);
        let squares = (x - place.x) * (x - place.x) + (y - place.y) * (y - place.y);
        impulses += first_largest(select(vec4f(-HUGE), -squares, used)) * old_impulses.x;
        old_x = old_x.yzwx;
        old_y = old_y.yzwx;
        old_impulses = old_impulses.yzwx;
    }
    let friction = page[at(index, FRICTION)];
    let rolling = rebase * vec2f(old_arm.w, page[at(index, BUILT_OFFSET)].w);
    return Heritage(impulses, vec3f(rebase * friction.xy, friction.z), rolling, page[at(index, ARM_A)].w);
}

// One in the first largest lane, and zero in the others.
fn first_largest(v: vec4f) -> vec4f {
    let top = v == vec4f(max4(v));
    return vec4f(vec4(top.x, top.y && !top.x, top.z && !any(top.xy), !any(top.xyz)));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let index = queues[FAMILY * params.manifold_capacity + launch.first + place];
    let key = keys[launch.first + index];
    let head = page[at(index, HEAD)];
    let bodies = bodies_in(head);
    let is_new = is_empty(head);
    let old_normal = select(page[at(index, NORMAL)], vec4f(0.0), is_new);

    // A body sinks into what it stands on, and would meet the side of the next flush floor. So it is collided as
    // if raised clear, and the gaps are put back afterwards.
    let lifts = mat2x3f(states[bodies.x].lift, states[bodies.y].lift) * f32((flags_in(head) & ANCHORED) != 0u);
    let lift = lifts[1] - lifts[0];
    var pair = pair_of(placed[key.x], placed[key.y], key.z);
    pair.offset += lift;
    pair.lifts = vec2f(length(lifts[0]), length(lifts[1]));
    let points = collide(pair, old_normal.xyz);
    page[at(index, HEAD)] = vec4f(head.xyz, f32((flags_in(head) & ~POINT_COUNT) | points.count));
    if points.count == 0u {
        return;
    }
    // Over a face that is level with its support, a round body takes that face's normal exactly. Over the face's edge
    // it is given as much lift again, or it would trip.
    let level = is_round(pair.b.form) && max3(abs(lift * pair.a.axes)) > 0.999 * length(lift);
    let local = points.normal * pair.a.axes;
    let passing = level && max3(abs(local)) < 0.999999;
    let normal = select(points.normal, pair.a.axes * (largest_axis(abs(local)) * signs(local)), level && !passing);
    let used = vec4u(0u, 1u, 2u, 3u) < vec4u(points.count);
    let gaps = select(vec4f(FAR), points.gaps + dot(normal, lift) * select(-1.0, 1.0, passing), used);
    let least_gap = min4(gaps);

    // Friction acts amid the points that touch, and fades out of those that are lifting off.
    let weights = max(1.0 - max(gaps - max(least_gap, 0.0), vec4f(0.0)) / (0.01 * pair.radius), vec4f(0.0));
    let centre = points.places * weights / sum4(weights);
    let across = tangents(normal);
    let x = select(vec4f(0.0), across[0] * points.places - dot(across[0], centre), used);
    let y = select(vec4f(0.0), across[1] * points.places - dot(across[1], centre), used);
    let arm_b = centre + pair.b.arm;

    var old = Heritage();
    if dot(old_normal.xyz, normal) > 0.9 {
        old = inherit(index, old_normal.xyz, normal, arm_b, x, y, used);
    }
    // The solver takes one step's leak off again.
    let born_deep = is_new && least_gap < -pair.slop - length(lift);
    let overlap = select(old_normal.w, OVERLAP_LEAK * params.dt - least_gap, born_deep);
    page[at(index, NORMAL)] = vec4f(normal, overlap);
    page[at(index, ARM_A)] = vec4f(centre + points.offset - lift + pair.a.arm, old.sag);
    page[at(index, ARM_B)] = vec4f(arm_b, old.rolling.x);
    page[at(index, POINTS_X)] = x;
    page[at(index, POINTS_Y)] = y;
    page[at(index, IMPULSES)] = old.impulses;
    page[at(index, FRICTION)] = vec4f(old.friction, least_gap);
    page[at(index, BUILT_GAPS)] = gaps;
    page[at(index, BUILT_OFFSET)] = vec4f(offset_between(bodies), old.rolling.y);
    page[at(index, BUILT_ROTATION_A)] = states[bodies.x].rotation;
    page[at(index, BUILT_ROTATION_B)] = states[bodies.y].rotation;
}
