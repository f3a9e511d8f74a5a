// A manifold's Jacobian during the solve. Needs `page`.
//#use common/launch common/page common/math

var<storage, read> solving: array<u32>;

struct Row {
    // Within the page.
    index: u32,
    bodies: vec2u,
    flags: u32,
    friction: f32,
    normal: vec3f,
    across: mat2x3f,
    arm_a: vec3f,
    arm_b: vec3f,
    x: vec4f,
    y: vec4f,
}

// A velocity or a movement; or an impulse and its torque.
struct Twist {
    linear: vec3f,
    angular: vec3f,
}

fn load_row(place: u32) -> Row {
    let index = solving[launch.first + place];
    let head = page[at(index, HEAD)];
    let normal = page[at(index, NORMAL)].xyz;
    var row = Row(
        index, bodies_in(head), flags_in(head), head.z, normal, tangents(normal),
        page[at(index, ARM_A)].xyz, page[at(index, ARM_B)].xyz, vec4f(0.0), vec4f(0.0),
    );
    // A lone point lies at the friction centre, which spares two reads.
    if (row.flags & POINT_COUNT) > 1u {
        row.x = page[at(index, POINTS_X)];
        row.y = page[at(index, POINTS_Y)];
    }
    return row;
}

// B's motion relative to A at the friction centre.
fn relative(row: Row, a: Twist, b: Twist) -> Twist {
    return Twist(b.linear + cross(b.angular, row.arm_b) - a.linear - cross(a.angular, row.arm_a), b.angular - a.angular);
}

// Each point's part of the relative motion along the normal.
fn opening(row: Row, a: Twist, b: Twist) -> vec4f {
    let motion = relative(row, a, b);
    let tilt = motion.angular * row.across;
    return dot(motion.linear, row.normal) - row.x * tilt.y + row.y * tilt.x;
}

// What B receives, with the torque about the friction centre.
fn resultant(row: Row, normal: vec4f, friction: vec3f, rolling: vec2f) -> Twist {
    let tilt = vec2f(dot(normal, row.y), -dot(normal, row.x)) + rolling;
    return Twist(row.normal * sum4(normal) + row.across * friction.xy, row.across * tilt + row.normal * friction.z);
}

// The share of a substep's impulses to warm-start the next with. What stopped a fast approach would throw the
// bodies apart again, and the sweeps would leave a few percent of that as a bounce.
fn lasting_share(normal: vec4f, shock: f32) -> f32 {
    return select(1.0, max(1.0 - shock / max(sum4(normal), 1e-30), 0.0), shock > 0.0);
}

fn twist_of(velocity: Velocity) -> Twist {
    return Twist(velocity.linear.xyz, velocity.angular.xyz);
}

fn movement_in(drift: Drift) -> Twist {
    return Twist(drift.shift, drift.turn);
}
