// The inverse inertia tensor, applied to an angular impulse.

fn turned(inertia: Inertia, torque: vec3f) -> vec3f {
    return inertia.diagonal * torque + inertia.products.zxy * torque.yzx + inertia.products.yzx * torque.zxy;
}
