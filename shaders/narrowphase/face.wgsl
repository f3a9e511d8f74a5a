// The face of a box that looks most along a direction.
//#use narrowphase/pair

struct Face {
    normal: vec3f,
    centre: vec3f,
    // Its two half edges.
    u: vec3f,
    w: vec3f,
}

fn face_of(solid: Solid, direction: vec3f) -> Face {
    let local = direction * solid.axes;
    let axis = largest_axis(abs(local));
    let normal = solid.axes * (axis * signs(local));
    let u = solid.axes * (axis.zxy * solid.half_size);
    let w = solid.axes * (axis.yzx * solid.half_size);
    return Face(normal, normal * dot(axis, solid.half_size), u, w);
}
