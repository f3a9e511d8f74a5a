// Where a line lies inside each kind of solid.
//#use common/math narrowphase/geometry

// The stretch of a line inside a convex solid, with the normal where it enters.
struct Span {
    enter: f32,
    exit: f32,
    normal: vec3f,
}

// With a unit direction.
struct Line {
    origin: vec3f,
    direction: vec3f,
}

const EVERYWHERE: Span = Span(-HUGE, HUGE, vec3f(0.0));
const NOWHERE: Span = Span(HUGE, -HUGE, vec3f(0.0));

fn within(a: Span, b: Span) -> Span {
    return Span(max(a.enter, b.enter), min(a.exit, b.exit), select(a.normal, b.normal, b.enter > a.enter));
}

fn earliest(best: Span, next: Span) -> Span {
    if next.enter <= next.exit && next.enter < best.enter {
        return next;
    }
    return best;
}

fn all_or_nothing(inside: bool) -> Span {
    if inside {
        return EVERYWHERE;
    }
    return NOWHERE;
}

// Where normal · x ≤ offset.
fn behind(line: Line, normal: vec3f, offset: f32) -> Span {
    let height = dot(normal, line.origin) - offset;
    let rate = dot(normal, line.direction);
    if abs(rate) < 1e-20 {
        return all_or_nothing(height <= 0.0);
    }
    return Span(select(-HUGE, -height / rate, rate < 0.0), select(-height / rate, HUGE, rate < 0.0), normal);
}

fn in_slab(line: Line, axis: vec3f, low: f32, high: f32) -> Span {
    return within(behind(line, axis, high), behind(line, -axis, -low));
}

fn in_box(line: Line, low: vec3f, high: vec3f) -> Span {
    let x = in_slab(line, vec3f(1.0, 0.0, 0.0), low.x, high.x);
    let y = in_slab(line, vec3f(0.0, 1.0, 0.0), low.y, high.y);
    return within(within(x, y), in_slab(line, vec3f(0.0, 0.0, 1.0), low.z, high.z));
}

// Within `radius` of `centre`, measured along the axes that `mask` keeps: a ball or an endless cylinder.
fn in_round(line: Line, centre: vec3f, radius: f32, mask: vec3f) -> Span {
    let origin = (line.origin - centre) * mask;
    let direction = line.direction * mask;
    let speed = dot(direction, direction);
    if speed < 1e-12 {
        return all_or_nothing(length(origin) <= radius);
    }
    let middle = -dot(origin, direction) / speed;
    let closest = origin + direction * middle;
    let room = radius * radius - dot(closest, closest);
    if room < 0.0 {
        return NOWHERE;
    }
    let chord = sqrt(room / speed);
    return Span(middle - chord, middle + chord, (closest - direction * chord) / radius);
}

fn in_rod(line: Line, radius: f32, half_length: f32) -> Span {
    let side = in_round(line, vec3f(0.0), radius, vec3f(1.0, 0.0, 1.0));
    return within(side, in_slab(line, vec3f(0.0, 1.0, 0.0), -half_length, half_length));
}

// The edge is widened a little, so that no ray slips between neighbours.
fn is_left_of(start: vec3f, end: vec3f, point: vec3f, normal: vec3f) -> bool {
    return dot(cross(end - start, point - start), normal) >= -1e-5 * dot(end - start, end - start);
}

fn through_triangle(line: Line, address: u32) -> Span {
    // From the line's origin, so that neighbours round their shared corners alike.
    let p = geometry[address].xyz - line.origin;
    let q = geometry[address + 1u].xyz - line.origin;
    let r = geometry[address + 2u].xyz - line.origin;
    let normal = normalize_or(cross(q - p, r - p), vec3f(0.0));
    let rate = dot(normal, line.direction);
    if abs(rate) <= 1e-12 {
        return NOWHERE;
    }
    let far = dot(normal, p) / rate;
    let point = line.direction * far;
    if far >= 0.0 && is_left_of(p, q, point, normal) && is_left_of(q, r, point, normal) && is_left_of(r, p, point, normal) {
        return Span(far, far, normal * -sign_of(rate));
    }
    return NOWHERE;
}

fn through_patch(line: Line, tree: u32) -> Span {
    var best = NOWHERE;
    let node_count = u32(geometry[tree].x);
    var walk = Walk(0u, 0u, 0u);
    while walk.node < node_count {
        let bottom = geometry[tree + 1u + 2u * walk.node];
        let top = geometry[tree + 2u + 2u * walk.node];
        let span = in_box(line, bottom.xyz - 1e-4, top.xyz + 1e-4);
        walk = past_node(walk, bottom, top, span.enter <= span.exit);
        for (; walk.triangle < walk.end; walk.triangle++) {
            best = earliest(best, through_triangle(line, triangle_address(tree, walk.triangle)));
        }
    }
    return best;
}

// The line is in the collider's own frame.
fn in_collider(line: Line, collider: Placed) -> Span {
    let size = collider.half_size;
    if collider.form == FORM_PLANE {
        return behind(line, vec3f(0.0, 1.0, 0.0), 0.0);
    } else if collider.form == FORM_BOX {
        return in_box(line, -size, size);
    } else if collider.form == FORM_CYLINDER {
        return in_rod(line, size.x, size.y);
    } else if collider.form == FORM_PATCH {
        return through_patch(line, collider.data);
    } else if collider.form == FORM_HULL {
        var span = EVERYWHERE;
        for (var face = 0u; face < hull_face_count(collider.data); face++) {
            let plane = geometry[hull_face(collider.data, face)];
            span = within(span, behind(line, plane.xyz, plane.w));
        }
        return span;
    }
    let end = vec3f(0.0, size.y - size.x, 0.0);
    let caps = earliest(in_round(line, end, size.x, vec3f(1.0)), in_round(line, -end, size.x, vec3f(1.0)));
    return earliest(caps, in_rod(line, size.x, end.y));
}
