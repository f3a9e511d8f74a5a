// Any convex solid against any other: finds the normal and the time of impact, then clips the facing features.
//
// GJK needs solids that are apart. Overlapping ones are moved clear along the best normal so far, and GJK then gives
// one that is no worse. Repeating this ends at the direction of least overlap.
//#use narrowphase/build narrowphase/gjk narrowphase/features

const FAMILY: u32 = CONVEX;

// As they are, in case they are apart.
const PLAIN: u32 = 0u;
// Both shrunk, which parts a shallow overlap without favouring a direction.
const SHRUNK: u32 = 1u;
// Moved clear along the normal.
const PARTED: u32 = 2u;

// The normal of the part of the surface that `point` is most beyond.
fn facing(solid: Solid, point: vec3f) -> vec3f {
    let local = point * solid.axes;
    let beyond = abs(local) - solid.half_size;
    var normal = largest_axis(beyond) * signs(local);
    if is_round(solid.form) {
        let core = solid.half_size - rounding(solid);
        normal = normalize_or(local - clamp(local, -core, core), vec3f(1.0, 0.0, 0.0));
    } else if solid.form == FORM_CYLINDER {
        let side = normalize_or(vec3f(local.x, 0.0, local.z), vec3f(1.0, 0.0, 0.0));
        normal = select(side, vec3f(0.0, sign_of(local.y), 0.0), beyond.y >= length(local.xz) - solid.half_size.x);
    } else if solid.form == FORM_PATCH {
        normal = vec3f(0.0, 0.0, sign_of(local.z));
    } else if solid.form == FORM_HULL {
        var top = -HUGE;
        for (var face = 0u; face < hull_face_count(solid.data); face++) {
            let plane = geometry[hull_face(solid.data, face)];
            let height = dot(plane.xyz, local) - plane.w;
            normal = select(normal, plane.xyz, height > top);
            top = max(top, height);
        }
    }
    return solid.axes * normal;
}

// Whether B is nearest to a triangle's corner, and will only skim past it. Sliding along a crease, it would otherwise
// trip on each vertex ahead.
fn only_grazes(pair: Pair, normal: vec3f, on_a: vec3f) -> bool {
    let c = pair.a.corners;
    let point = (on_a * pair.a.axes).xy;
    let heading = normalize_or(pair.motion, vec3f(0.0));
    let side = normalize_or(normal - heading * dot(normal, heading), vec3f(0.0));
    return pair.a.form == FORM_PATCH
        && min(distance(c[0], point), min(distance(c[1], point), distance(c[2], point))) < 0.2 * pair.slop
        && dot(side, normal) > 0.9
        && gap_along(pair, side, pair.offset) > -0.5 * pair.slop;
}

struct Closest {
    found: bool,
    normal: vec3f,
    time: f32,
    // The nearest point of A's core, from A's centre.
    on_a: vec3f,
}

fn search(pair: Pair, old_normal: vec3f) -> Closest {
    let tolerance = 2e-3 * pair.slop;
    let clearance = 4.0 * pair.slop;
    let radii = rounding(pair.a) + rounding(pair.b);
    let own_side = facing(pair.a, pair.offset);
    // The old normal is only a seed, so it is marked down until anything as good replaces it.
    var seeds = mat3x3f(own_side, -facing(pair.b, -pair.offset), old_normal);
    var penalties = vec3f(0.0, tolerance, select(HUGE, 0.1 * pair.slop, any(old_normal != vec3f(0.0))));
    var normal = seeds[0];
    var gap = -HUGE;
    for (var seed = 0u; seed < 3u; seed++) {
        let score = gap_along(pair, seeds[0], pair.offset) - penalties.x;
        normal = select(normal, seeds[0], score > gap);
        gap = max(gap, score);
        seeds = mat3x3f(seeds[1], seeds[2], seeds[0]);
        penalties = penalties.yzx;
    }

    var mode = PLAIN;
    var time = 0.0;
    var on_a = vec3f(0.0);
    for (var i = 0u; i < SEARCH_ROUNDS; i++) {
        let offset = pair.offset + pair.motion * time;
        let shift = select(0.0, max(clearance - gap - radii, 0.0), mode == PARTED);
        let found = nearest(pair, offset + normal * shift, select(1.0, 0.85, mode == SHRUNK), normal);
        let candidate = normalize_or(found.apart, normal);
        let candidate_gap = gap_along(pair, candidate, offset);
        let improved = candidate_gap > gap + tolerance;
        if improved {
            normal = candidate;
            gap = candidate_gap;
        }
        on_a = found.on_a;
        let settled = (mode == PLAIN && gap + radii >= clearance) || (mode == PARTED && (!improved || shift == 0.0));
        mode = select(PARTED, SHRUNK, mode == PLAIN && gap + radii <= 0.0);
        if !settled {
            continue;
        }
        let closing = -dot(normal, pair.motion);
        if gap > pair.margin || (time > 0.0 && closing <= 0.0 && gap > tolerance) {
            return Closest();
        }
        if MESHES && closing > 0.01 * pair.slop && only_grazes(pair, normal, on_a) {
            return Closest();
        }
        if gap <= 0.1 * pair.slop || gap - closing * (1.0 - time) >= -0.1 * pair.slop {
            break;
        }
        // Conservative advancement: nothing can touch before the separating plane is reached.
        time += gap / closing;
        gap = 0.0;
    }
    // A lopsided hull that has pierced a thin wall may get out sooner on the far side. It goes back to its centre's.
    if gap < -clearance && dot(normal, own_side) < -0.999 {
        normal = -normal;
    }
    return Closest(true, normal, time, on_a);
}

// How squarely an edge faces the normal, and how steeply its neighbour rises along it. -HUGE if `point` is not on it.
fn edge_view(start: vec2f, end: vec2f, bend: f32, normal: vec3f, point: vec2f, near: f32) -> vec2f {
    let outward = normalize_or(vec3f(end.y - start.y, start.x - end.x, 0.0), vec3f(0.0)).xy;
    let wing = vec3f(outward * (1.0 - bend * bend), -2.0 * bend) / (1.0 + bend * bend);
    return select(vec2f(-HUGE), vec2f(dot(normal.xy, outward), dot(normal, wing)), dot(outward, point - start) > -near);
}

// Whether the contact is on a triangle's edge and the neighbour there rises towards B. The edge is then inside the
// surface, and B must not catch on it.
fn is_ghost(pair: Pair, closest: Closest) -> bool {
    let c = pair.a.corners;
    let normal = closest.normal * pair.a.axes;
    let point = (closest.on_a * pair.a.axes).xy;
    let near = 0.05 * pair.slop + 1e-5 * max3(pair.a.half_size);
    let first = edge_view(c[0], c[1], pair.a.bends.x, normal, point, near);
    let second = edge_view(c[1], c[2], pair.a.bends.y, normal, point, near);
    let third = edge_view(c[2], c[0], pair.a.bends.z, normal, point, near);
    // At a corner only the edge that faces B more squarely counts. The other's wing may point past the neighbour's
    // own corner, and then every triangle around a peak would disown it.
    let squarer = select(first, second, second.x > first.x);
    return select(squarer.y, third.y, third.x > squarer.x) > 1e-3;
}

// A body whose centre is over the triangle does not hang over its edge, however deep it reaches: it has pierced it.
fn is_over_triangle(solid: Solid, centre: vec3f) -> bool {
    let c = solid.corners;
    let p = (centre * solid.axes).xy;
    return min3(vec3f(perp_dot(c[1] - c[0], p - c[0]), perp_dot(c[2] - c[1], p - c[1]), perp_dot(c[0] - c[2], p - c[2]))) >= 0.0;
}

fn collide(pair: Pair, old_normal: vec3f) -> Points {
    let closest = search(pair, old_normal);
    if !closest.found {
        return Points();
    }
    let offset = pair.offset + pair.motion * closest.time;
    let gap = gap_along(pair, closest.normal, offset);
    let ghost = MESHES && pair.a.form == FORM_PATCH && is_ghost(pair, closest);
    let normal = select(closest.normal, pair.a.axes[2] * sign_of(dot(pair.a.axes[2], pair.offset)), ghost);
    let back = -dot(normal, pair.motion) * closest.time;
    let across = tangents(normal);
    let frame = mat3x3f(across[0], across[1], normal);

    reach = pair.margin - back;
    overlap_features(pair, frame, offset);
    let over = ghost && is_over_triangle(pair.a, offset);
    let pierced = over && gap < -0.5 * min3(pair.b.half_size);
    // B hangs over this triangle's edge, and the neighbour holds it.
    let hanging = ghost && !pierced && least_gap < min(gap, 0.0) - 4.0 * pair.slop;
    if over {
        let tip = (support(pair.b, -normal, 1.0) - normal * rounding(pair.b)) * frame;
        let depth = dot(normal, offset) + tip.z;
        let leeway = dot(normal, offset) / 2.0;
        if pierced && least_gap == HUGE {
            add_candidate(vec4f(tip.xy, depth, tip.z - depth / 2.0));
        }
        if !pierced && depth < -4.0 * pair.slop && (hanging || least_gap > leeway) {
            // If B has pierced that neighbour, nothing holds it. Its centre, at least, must not follow.
            return one_point(normal, offset, -1.5 * leeway * normal, leeway + back);
        }
    }
    if hanging {
        return Points();
    }
    if !ghost && least_gap > gap + 0.1 * pair.slop {
        let on_surface = (closest.on_a + normal * rounding(pair.a) - offset) * frame;
        add_candidate(vec4f(on_surface.xy, gap, on_surface.z + gap / 2.0));
    }
    let count = reduce(pair.slop);
    let places = frame * mat4x3f(kept[0].xyw, kept[1].xyw, kept[2].xyw, kept[3].xyw);
    return Points(count, normal, offset, places, vec4f(kept[0].z, kept[1].z, kept[2].z, kept[3].z) + back);
}
