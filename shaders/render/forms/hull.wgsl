// Any hull. All share one list of triangles, so that one draw call serves however many different hulls there are.

const IS_MESH = false;

struct HullCorner {
    position: vec3f,
    // Bit k is set where the edge opposite the triangle's k-th corner only splits a face.
    inner_edges: u32,
}

@group(0) @binding(4) var<storage, read> hull_corners: array<HullCorner>;

fn form_point(corner: vec3f, index: u32, instance: Instance, placement: Placement) -> FormPoint {
    // A hull with fewer triangles than are drawn repeats its last corner, which covers nothing.
    let last = instance.hull_corners.y - 1u;
    let entry = hull_corners[min(instance.hull_corners.x + min(index, last), arrayLength(&hull_corners) - 1u)];
    let inner = vec3f((vec3u(entry.inner_edges) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    return FormPoint(entry.position, corner, inner);
}

// `local` holds barycentric coordinates.
fn form_surface(in: Fragment) -> Surface {
    let away = in.local / max(fwidth(in.local), vec3f(1e-9)) + 1e12 * in.face;
    let across = in.size.x / max(length(dpdx(in.position)), 1e-12);
    return Surface(facet_normal(in.position), 0.7 * edge_line(min(away.x, min(away.y, away.z)), across), 1.0);
}
