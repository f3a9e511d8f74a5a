// The solver's points move in straight lines, so a fast body that it sets spinning can slip through a wall. The guard
// keeps the centre of B's collider on its own side. Needs `scratch` and `marks`.
//#use solve/row solve/inertia

// How far a body's turn takes the end of `arm` against the normal; and how far it would at its steepest rate.
fn dip_of(normal: vec3f, arm: vec3f, body: u32, turn: vec3f) -> vec2f {
    let axis = normalize_or(turn, vec3f(0.0));
    let angle = length(turn);
    // At an angle θ it has dipped by height·(1 − cos θ) + slope·sin θ.
    let height = dot(normal, arm - axis * dot(axis, arm));
    let slope = -dot(normal, cross(axis, arm));
    if angle < 0.5 {
        // By their series, which a device's own functions are too coarse to match.
        let square = angle * angle;
        return vec2f(height * square / 2.0 * (1.0 - square / 12.0) + slope * angle * (1.0 - square / 6.0));
    }
    // Unless it is a principal axis, the axis itself wanders.
    let inertia = inertia_of(body);
    let response = turned(inertia, axis) / max(max3(inertia.diagonal), 1e-30);
    let wobble = angle * length(cross(axis, normalize_or(response, vec3f(0.0)))) * length(arm);
    let radius = length(vec2f(height, slope));
    let steepest = angle * min(radius + wobble, length(arm));
    return vec2f(min3(vec3f(steepest, height + radius + angle * wobble, dot(normal, arm) + length(arm))), steepest);
}

fn cut_short(body: u32, shares: vec2f) {
    // Positive floats order as their bits do.
    atomicMax(&marks[body].shift_cut, bitcast<u32>(shares.x));
    atomicMax(&marks[body].turn_cut, bitcast<u32>(shares.y));
}

// Marks the shares of each body's shift and turn to take back, and returns the distance that a kinematic body leaves
// over.
fn guard(row: Row, a: Twist, b: Twist, inverse_masses: vec2f, gap: f32, thickness: f32) -> f32 {
    let part = scratch[at(row.index, PART)];
    let depth = part.w;
    let clearance = depth + min(gap, 0.0);
    let least = min(thickness, depth) / 4.0;
    let allowed = max(gap, 0.0) + select(0.05 * depth, max(clearance - least, 0.0) / 2.0, clearance > 0.0);
    let swept = select(vec3f(0.0), cross(a.angular, row.arm_a), length(a.angular) < 0.5);
    let dip = dip_of(row.normal, part.xyz, row.bodies.y, b.angular);
    let excess = dot(row.normal, a.linear + swept - b.linear) + dip.x - allowed;
    if excess <= 0.0 {
        return 0.0;
    }
    let towards = vec2f(dot(row.normal, a.linear), dip.y - dot(row.normal, b.linear));
    let advances = select(vec2f(0.0), max(towards, vec2f(0.0)), inverse_masses > vec2f(0.0));
    let total = advances.x + advances.y;
    // A body that has pierced the wall gets out by turning.
    let turns_freely = gap < -thickness / 4.0 && dip.y < 0.01 * depth;
    let cut = vec2f(1.0, f32(!turns_freely)) * min((excess + dip.y - dip.x) / max(total, 1e-30), 1.0);
    if advances.x > 0.0 {
        cut_short(row.bodies.x, cut);
    }
    if advances.y > 0.0 {
        cut_short(row.bodies.y, cut);
    }
    return max(excess - total, 0.0);
}
