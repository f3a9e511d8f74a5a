// Two solids about to be collided, in world axes.
//#use common/math narrowphase/reach narrowphase/geometry

// A convex solid inside the box of `half_size` about its centre.
struct Solid {
    form: u32,
    axes: mat3x3f,
    half_size: vec3f,
    // From the body's centre of mass to the solid's centre.
    arm: vec3f,
    data: u32,
    // A triangle's corners in the solid's frame, where z is its normal, and its edges' bends.
    corners: mat3x2f,
    bends: vec3f,
}

struct Pair {
    a: Solid,
    b: Solid,
    // From A's centre to B's.
    offset: vec3f,
    // B's movement in the step, relative to A.
    motion: vec3f,
    margin: f32,
    radius: f32,
    slop: f32,
    // How far A and B have been lifted.
    lifts: vec2f,
}

fn solid_of(collider: Placed) -> Solid {
    let axes = axes_of(collider.rotation);
    return Solid(collider.form, axes, collider.half_size, collider.arm, collider.data, mat3x2f(), vec3f(0.0));
}

fn rounding(solid: Solid) -> f32 {
    return select(0.0, solid.half_size.x, is_round(solid.form));
}

fn triangle_of(mesh: Solid, triangle: u32) -> Solid {
    let address = triangle_address(mesh.data, triangle);
    let p = geometry[address];
    let q = geometry[address + 1u];
    let r = geometry[address + 2u];
    let along = normalize_or(q.xyz - p.xyz, vec3f(1.0, 0.0, 0.0));
    let normal = normalize_or(cross(along, r.xyz - p.xyz), tangents(along)[0]);
    let frame = mat3x3f(along, cross(normal, along), normal);
    let second = ((q.xyz - p.xyz) * frame).xy;
    let third = ((r.xyz - p.xyz) * frame).xy;
    let low = min(min(second, third), vec2f(0.0));
    let high = max(max(second, third), vec2f(0.0));
    let middle = (low + high) / 2.0;
    let arm = mesh.axes * (p.xyz + frame * vec3f(middle, 0.0));
    let corners = mat3x2f(-middle, second - middle, third - middle);
    return Solid(FORM_PATCH, mesh.axes * frame, vec3f(high - middle, 0.0), arm, 0u, corners, vec3f(p.w, q.w, r.w));
}

fn pair_of(first: Placed, second: Placed, triangle: u32) -> Pair {
    var a = solid_of(first);
    let b = solid_of(second);
    var offset = between(first.cell, first.offset, second.cell, second.offset);
    let margin = 2.0 * SKIN + travel(first, second);
    let radius = smaller_radius(first, second);
    let half_thickness = min(min3(b.half_size), select(min3(a.half_size), HUGE, rank(first.form) == 0u));
    if MESHES && first.form == FORM_PATCH {
        a = triangle_of(a, triangle);
        offset -= a.arm;
    }
    if first.form == FORM_PLANE {
        // A box under B, too large for B to notice its edges, stands in for the plane.
        let height = dot(a.axes[1], offset);
        a.form = FORM_BOX;
        a.half_size = vec3f(4.0 * (radius + margin + abs(height)));
        a.arm += offset;
        offset = a.axes[1] * (height + a.half_size.y);
        a.arm -= offset;
    }
    let slop = min(min(0.01 * radius, 0.2 * half_thickness), 0.005);
    return Pair(a, b, offset, second.motion - first.motion, margin, radius, slop, vec2f(0.0));
}
