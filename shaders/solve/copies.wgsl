// A manifold's private copies of its bodies, each with a part of the mass (Tonge, Benevolenski and Voroshilov, 2012).
//#use solve/output

var<storage, read> velocities: array<Velocity>;

var<private> copy_a: Twist;
var<private> copy_b: Twist;
// With the inverse mass and inertia scaled by the split.
var<private> mass_a: Inertia;
var<private> mass_b: Inertia;

// Bounds on the copies' response to each kind of impulse, safe for updating all four points at once.
struct Response {
    normal: vec4f,
    tangent: f32,
    twist: f32,
    rolling: f32,
}

// The larger eigenvalue of the inverse inertia within the plane of u and w.
fn largest_coupling(inertia: Inertia, u: vec3f, w: vec3f) -> f32 {
    let along_u = turned(inertia, u);
    let p = dot(u, along_u);
    let q = dot(w, turned(inertia, w));
    return (p + q) / 2.0 + length(vec2f((p - q) / 2.0, dot(w, along_u)));
}

// Working this out in every sweep is cheaper than reading it: sweeps are bound by memory.
fn response_of(row: Row, arm: vec3f, inertia: Inertia) -> Response {
    // Point i's lever is l₀ + xᵢ·l₁ + yᵢ·l₂, so K = PᵀNP for this 3×3 N. It is taken in units of the inverse mass,
    // whose square could leave the range of f32.
    let mass = 1.0 / max(inertia.inverse_mass, 1e-30);
    let levers = mat3x3f(cross(arm, row.normal), -row.across[1], row.across[0]);
    let n = transpose(levers) * mat3x3f(turned(inertia, levers[0]), turned(inertia, levers[1]), turned(inertia, levers[2])) * mass;
    let base = 1.0 + n[0].x + n[0].y * row.x + n[0].z * row.y;
    let by_x = n[1].x + n[1].y * row.x + n[1].z * row.y;
    let by_y = n[2].x + n[2].y * row.x + n[2].z * row.y;
    let used = vec4u(0u, 1u, 2u, 3u) < vec4u(row.flags & POINT_COUNT);
    let inverse_diagonal = select(vec4f(0.0), 1.0 / (base + by_x * row.x + by_y * row.y), used);
    let k0 = base + by_x * row.x.x + by_y * row.y.x;
    let k1 = base + by_x * row.x.y + by_y * row.y.y;
    let k2 = base + by_x * row.x.z + by_y * row.y.z;
    let k3 = base + by_x * row.x.w + by_y * row.y.w;
    return Response(
        mat4x4f(k0 * k0, k1 * k1, k2 * k2, k3 * k3) * inverse_diagonal * inertia.inverse_mass,
        inertia.inverse_mass + largest_coupling(inertia, cross(arm, row.across[0]), cross(arm, row.across[1])),
        dot(row.normal, turned(inertia, row.normal)),
        largest_coupling(inertia, row.across[0], row.across[1]),
    );
}

fn scaled(inertia: Inertia, factor: f32) -> Inertia {
    return Inertia(inertia.inverse_mass * factor, inertia.crowding, inertia.diagonal * factor, inertia.products * factor);
}

// Splits the bodies' masses by the manifold's share of their total weights, and returns the copies' joint response.
fn split(row: Row, a: Inertia, b: Inertia, totals: vec2f, weights: vec2f, relaxation: f32) -> Response {
    // A sleeper's total is old, and may leave this manifold out.
    let factors = max(totals / weights, vec2f(1.0)) / relaxation;
    mass_a = scaled(a, factors.x);
    mass_b = scaled(b, factors.y);
    let of_a = response_of(row, row.arm_a, mass_a);
    let of_b = response_of(row, row.arm_b, mass_b);
    return Response(of_a.normal + of_b.normal, of_a.tangent + of_b.tangent, of_a.twist + of_b.twist, of_a.rolling + of_b.rolling);
}

fn apply(row: Row, change: Twist) {
    copy_a.linear -= change.linear * mass_a.inverse_mass;
    copy_a.angular -= turned(mass_a, change.angular + cross(row.arm_a, change.linear));
    copy_b.linear += change.linear * mass_b.inverse_mass;
    copy_b.angular += turned(mass_b, change.angular + cross(row.arm_b, change.linear));
}

// Updates all four normal impulses at once.
fn press(row: Row, before: vec4f, bias: vec4f, response: vec4f, softness: vec4f) -> vec4f {
    let error = opening(row, copy_a, copy_b) + bias + softness * before;
    let after = max(before - error / (response + softness), vec4f(0.0));
    apply(row, resultant(row, after - before, vec3f(0.0), vec2f(0.0)));
    return after;
}
