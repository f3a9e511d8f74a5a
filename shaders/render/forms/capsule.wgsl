// A capsule of radius `size.x` and half length `size.y`: a unit ball with its halves moved apart. A sphere has no length.

const IS_MESH = false;

fn form_point(corner: vec3f, index: u32, instance: Instance, placement: Placement) -> FormPoint {
    let position = corner * instance.size.x + vec3f(0.0, sign(corner.y) * instance.size.y, 0.0);
    return FormPoint(position, corner, vec3f());
}

fn form_surface(in: Fragment) -> Surface {
    let side = clamp(in.local / max(fwidth(in.local), vec3f(1e-9)), vec3f(-1.0), vec3f(1.0));
    let quarter = side.x * side.z * select(1.0, side.y, in.size.y == 0.0);
    return Surface(rotate(in.rotation, normalize(in.local)), 0.0, 0.86 + 0.14 * quarter);
}
