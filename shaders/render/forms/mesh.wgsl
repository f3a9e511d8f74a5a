// A triangle mesh, faceted as the contacts see it, and lit on both sides.

const IS_MESH = true;

fn form_point(corner: vec3f, index: u32, instance: Instance, placement: Placement) -> FormPoint {
    return FormPoint(corner, corner, vec3f());
}

fn form_surface(in: Fragment) -> Surface {
    return Surface(facet_normal(in.position), 0.0, 1.0);
}
