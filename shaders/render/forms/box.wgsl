// A box of half extents `size`, from only eight vertices.

const IS_MESH = false;

fn form_point(corner: vec3f, index: u32, instance: Instance, placement: Placement) -> FormPoint {
    // Each face's triangles start at the corner whose odd sign out lies along the face's normal.
    let face = 0.5 * (corner - (corner.x + corner.y + corner.z));
    // A floor kilometres wide is cut off in the haze, since clipping it to the view would round badly.
    let farthest = camera_target_in(placement) + corner * (HAZE_REACH * frame.distance);
    let position = clamp(farthest, -instance.size, instance.size);
    return FormPoint(position, position / instance.size, face);
}

fn form_surface(in: Fragment) -> Surface {
    let pixel = max(fwidth(in.local), vec3f(1e-9));
    let ignored = 1e12 * abs(in.face);
    let away = (1.0 - abs(in.local)) / pixel + ignored;
    let across = 2.0 / pixel + ignored;
    let edge = edge_line(min(away.x, min(away.y, away.z)), min(across.x, min(across.y, across.z)));
    return Surface(rotate(in.rotation, in.face), edge, 1.0);
}
