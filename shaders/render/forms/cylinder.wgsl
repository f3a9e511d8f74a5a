// A cylinder of radius `size.x` and half length `size.y`.

const IS_MESH = false;

fn form_point(corner: vec3f, index: u32, instance: Instance, placement: Placement) -> FormPoint {
    // A cap's triangles start at its centre.
    let face = vec3f(0.0, select(0.0, corner.y, dot(corner.xz, corner.xz) < 0.5), 0.0);
    return FormPoint(corner * instance.size.xyx, corner, face);
}

fn form_surface(in: Fragment) -> Surface {
    let on_cap = in.face.y != 0.0;
    let radius = length(in.local.xz);
    let outward = select(abs(in.local.y), radius, on_cap);
    let pixel = max(fwidth(vec4f(in.local, radius)), vec4f(1e-9));
    let outward_pixel = select(pixel.y, pixel.w, on_cap);
    let edge = edge_line((1.0 - outward) / outward_pixel, 2.0 / outward_pixel);
    let normal = select(vec3f(in.local.x, 0.0, in.local.z) / max(radius, 1e-6), in.face, on_cap);
    let side = clamp(in.local.xz / pixel.xz, vec2f(-1.0), vec2f(1.0));
    return Surface(rotate(in.rotation, normal), edge, 0.9 + 0.1 * side.x * side.y);
}
