// A plane: a square about the point nearest the camera's target, wide enough to end in the haze.

const IS_MESH = false;

fn form_point(corner: vec3f, index: u32, instance: Instance, placement: Placement) -> FormPoint {
    let position = camera_target_in(placement) + corner * (HAZE_REACH * frame.distance);
    return FormPoint(vec3f(position.x, 0.0, position.z), corner, vec3f(0.0, 1.0, 0.0));
}

fn form_surface(in: Fragment) -> Surface {
    return Surface(rotate(in.rotation, in.face), 0.0, 1.0);
}
