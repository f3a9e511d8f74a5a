// Reads and applies a body's inverse mass and inertia.

var<storage, read> inertias: array<PackedInertia>;

struct Inertia {
    inverse_mass: f32,
    crowding: f32,
    diagonal: vec3f,
    // yz, zx and xy.
    products: vec3f,
}

fn inertia_of(body: u32) -> Inertia {
    let first = inertias[body].first;
    var second = vec4f(first.zz, 0.0, 0.0);
    if first.y > 0.0 {
        second = inertias[body].second;
    }
    return Inertia(first.x, abs(first.y), vec3f(first.z, second.xy), vec3f(second.zw, first.w));
}

fn turned(inertia: Inertia, torque: vec3f) -> vec3f {
    return inertia.diagonal * torque + inertia.products.zxy * torque.yzx + inertia.products.yzx * torque.zxy;
}
