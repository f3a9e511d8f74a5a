// The face, edge or point that each convex solid turns to the other, and where the two overlap.
//
// Everything here is in the contact's frame: x and y along the normal's tangents, z along the normal, from B's centre.
//#use narrowphase/gjk

// Two convex polygons overlap in at most as many corners as they have. One more is for GJK's point.
const MAX_CANDIDATES: u32 = 2u * FEATURE_CORNERS + 1u;

// A's corners, then B's.
var<private> corners: array<vec3f, 2u * FEATURE_CORNERS>;
// x, y, the gap, and the height midway between the surfaces.
var<private> candidates: array<vec4f, MAX_CANDIDATES>;
var<private> candidate_count: u32;
// Candidates with a gap beyond `reach` are dropped, but still count towards `least_gap`.
var<private> reach: f32;
var<private> least_gap: f32 = HUGE;
var<private> kept: array<vec4f, 4>;

struct Feature {
    first: u32,
    count: u32,
    // Of a face. Zero for an edge or a point.
    normal: vec3f,
}

fn corner(feature: Feature, k: u32) -> vec3f {
    return corners[feature.first + k % feature.count];
}

fn add_candidate(candidate: vec4f) {
    least_gap = min(least_gap, candidate.z);
    if candidate.z <= reach && candidate_count < MAX_CANDIDATES {
        candidates[candidate_count] = candidate;
        candidate_count++;
    }
}

// Of the faces around the vertex `tip`, the address of the one that looks most along `local`.
fn face_at(hull: u32, tip: u32, local: vec3f) -> u32 {
    var best = hull_face(hull, 0u);
    var top = -HUGE;
    for (var face = 0u; face < hull_face_count(hull); face++) {
        let address = hull_face(hull, face);
        let members = u32(dot(geometry[address + 1u].yzw, vec3f(vec3u(tip / 22u) == vec3u(0u, 1u, 2u))));
        let height = select(-HUGE, dot(geometry[address].xyz, local), ((members >> (tip % 22u)) & 1u) != 0u);
        best = select(best, address, height > top);
        top = max(top, height);
    }
    return best;
}

fn ring_vertex(hull: u32, place: u32) -> u32 {
    return u32(dot(geometry[hull + place / 4u], vec4f(vec4u(place % 4u) == vec4u(0u, 1u, 2u, 3u))));
}

// Stores, from `first` on, the feature that looks along `direction`. `other` points to the other solid, and turns
// the polygon that stands in for a level disc.
fn feature_of(solid: Solid, direction: vec3f, other: vec3f, centre: vec3f, frame: mat3x3f, first: u32) -> Feature {
    let local = direction * solid.axes;
    let size = solid.half_size;
    // All but hulls and triangles are `middle` + cos·u + sin·w, at equal angles.
    var middle = local * size.x;
    var u = vec3f(0.0, size.x - size.y, 0.0);
    var w = vec3f(0.0);
    var normal = vec3f(0.0);
    var count = select(2u, 1u, solid.form == FORM_SPHERE);
    var ring = vec3u(0u, 1u, 0u);
    if solid.form == FORM_BOX {
        let axis = largest_axis(abs(local));
        normal = axis * signs(local);
        middle = normal * size;
        u = (axis.zxy + axis.yzx) * size;
        w = (axis.yzx - axis.zxy) * size;
        count = 4u;
    } else if solid.form == FORM_CYLINDER && abs(local.y) > 0.7 {
        let lean = local + 1e-3 * normalize_or(other * solid.axes, vec3f(0.0)) + vec3f(1e-5, 0.0, 0.0);
        normal = vec3f(0.0, 1.0, 0.0);
        middle = normal * size.y * sign_of(local.y);
        u = normalize_or(vec3f(lean.x, 0.0, lean.z), vec3f(1.0, 0.0, 0.0)) * size.x;
        w = vec3f(-u.z, 0.0, u.x);
        count = FEATURE_CORNERS;
    } else if solid.form == FORM_CYLINDER {
        middle = normalize(vec3f(local.x, 0.0, local.z)) * size.x;
        u = vec3f(0.0, -size.y, 0.0);
    } else if solid.form == FORM_PATCH {
        normal = vec3f(0.0, 0.0, 1.0);
        count = 3u;
    } else if solid.form == FORM_HULL {
        let tip = hull_tip(solid.data, local);
        let face = face_at(solid.data, tip, local);
        let packed = u32(geometry[face + 1u].x);
        normal = geometry[face].xyz;
        // Where the ring begins, its length, and the tip's place in it.
        ring = vec3u(packed / 128u, packed % 128u, 0u);
        while ring.z + 1u < ring.y && ring_vertex(solid.data, ring.x + ring.z) != tip {
            ring.z++;
        }
        count = min(ring.y, FEATURE_CORNERS);
    }

    // One turn's cosine and sine, exactly: a half, a quarter or a twelfth.
    let turn = select(select(vec2f(0.8660254, 0.5), vec2f(0.0, 1.0), count == 4u), vec2f(-1.0, 0.0), count == 2u);
    var angle = vec2f(1.0, 0.0);
    for (var k = 0u; k < count; k++) {
        var point = middle + u * angle.x + w * angle.y;
        angle = vec2f(angle.x * turn.x - angle.y * turn.y, angle.x * turn.y + angle.y * turn.x);
        if solid.form == FORM_HULL {
            point = hull_vertex(solid.data, ring_vertex(solid.data, ring.x + (ring.z + k * ring.y / count) % ring.y));
        } else if solid.form == FORM_PATCH {
            point = vec3f(solid.corners * vec3f(vec3u(k) == vec3u(0u, 1u, 2u)), 0.0);
        }
        corners[first + k] = (solid.axes * point + centre) * frame;
    }
    return Feature(first, count, (solid.axes * normal) * frame);
}

// A point of the feature's plane and its slope, as (x, y, z) and (dz/dx, dz/dy), and which way its corners wind.
struct Surface {
    point: vec3f,
    slope: vec2f,
    winding: f32,
}

fn surface_of(feature: Feature) -> Surface {
    let point = corner(feature, 0u);
    let run = corner(feature, 1u) - point;
    let along_edge = run.xy * run.z / max(dot(run.xy, run.xy), 1e-30);
    let on_face = -feature.normal.xy / select(feature.normal.z, 1.0, abs(feature.normal.z) < 1e-3);
    let winding = sign_of(perp_dot(run.xy, corner(feature, 2u).xy - point.xy));
    return Surface(point, select(on_face, along_edge, feature.count == 2u), winding);
}

fn height_at(surface: Surface, place: vec2f) -> f32 {
    return surface.point.z + dot(surface.slope, place - surface.point.xy);
}

// A point on border k, and the direction out of it. An edge's borders are its ends.
fn border(feature: Feature, surface: Surface, k: u32) -> vec4f {
    let point = corner(feature, k).xy;
    let run = normalize_or(vec3f(corner(feature, k + 1u).xy - point, 0.0), vec3f(0.0)).xy;
    return vec4f(point, select(vec2f(run.y, -run.x) * surface.winding, -run, feature.count == 2u));
}

fn are_parallel_edges(a: Feature, b: Feature, slop: f32) -> bool {
    let run_a = corner(a, 1u) - corner(a, 0u);
    let run_b = corner(b, 1u) - corner(b, 0u);
    let spans = vec2f(length(run_a.xy), length(run_b.xy));
    let level = all(spans > max(vec2f(slop), 3.0 * abs(vec2f(run_a.z, run_b.z))));
    return a.count == 2u && b.count == 2u && level && abs(perp_dot(run_a.xy, run_b.xy)) < 0.05 * spans.x * spans.y;
}

fn add_between(place: vec2f, on_base: f32, on_incident: f32, side: f32) {
    add_candidate(vec4f(place, side * (on_incident - on_base), (on_incident + on_base) / 2.0));
}

// Adds the corners of the features' overlap. There are none if they meet at one point only.
fn overlap_features(pair: Pair, frame: mat3x3f, offset: vec3f) {
    var base = feature_of(pair.a, frame[2], offset, -offset, frame, 0u);
    var incident = feature_of(pair.b, -frame[2], -offset, vec3f(0.0), frame, FEATURE_CORNERS);
    var side = 1.0;
    if abs(incident.normal.z) > abs(base.normal.z) + 1e-3 {
        let swapped = base;
        base = incident;
        incident = swapped;
        side = -1.0;
    }
    if abs(base.normal.z) < 0.7 && !are_parallel_edges(base, incident, pair.slop) {
        return;
    }
    let under = surface_of(base);
    let over = surface_of(incident);
    for (var k = 0u; k < incident.count; k++) {
        let start = corner(incident, k);
        let edge = corner(incident, k + 1u) - start;
        var enter = 0.0;
        var exit = 1.0;
        for (var j = 0u; j < base.count; j++) {
            let limit = border(base, under, j);
            let outside = dot(limit.zw, start.xy - limit.xy) - 0.01 * pair.slop;
            let rate = dot(limit.zw, edge.xy);
            if rate > 1e-20 {
                exit = min(exit, -outside / rate);
            } else if rate < -1e-20 {
                enter = max(enter, -outside / rate);
            } else if outside > 0.0 {
                exit = -1.0;
            }
        }
        for (var end = 0u; end < select(0u, 1u + u32(exit < 1.0), enter <= exit); end++) {
            let point = start + edge * select(exit, enter, end == 0u);
            add_between(point.xy, height_at(under, point.xy), point.z, side);
        }
    }
    for (var k = 0u; k < select(0u, base.count, abs(incident.normal.z) > 0.1); k++) {
        let point = corner(base, k);
        var inside = true;
        for (var j = 0u; j < incident.count && inside; j++) {
            let limit = border(incident, over, j);
            inside = dot(limit.zw, point.xy - limit.xy) < 0.0;
        }
        if inside {
            add_between(point.xy, point.z, height_at(over, point.xy), side);
        }
    }
}

fn area_of(p: vec4f, q: vec4f, r: vec4f) -> f32 {
    return perp_dot(q.xy - p.xy, r.xy - p.xy);
}

// Keeps the deepest candidate, the farthest from it, and the two that then add most area. Returns how many count.
fn reduce(slop: f32) -> u32 {
    let tiny = 0.04 * slop * slop;
    for (var count = 0u; count < 4u; count++) {
        let p = kept[0];
        let q = kept[1];
        let r = kept[2];
        let side = -sign_of(area_of(p, q, r));
        var top = select(select(10.0 * tiny, tiny, count == 1u), -HUGE, count == 0u);
        var best = NONE;
        for (var i = 0u; i < candidate_count; i++) {
            let c = candidates[i];
            // The slight slope settles ties between level points the same way every step.
            let early = select(dot(c.xy - p.xy, c.xy - p.xy), 0.01 * (c.x + 0.8 * c.y) - c.z, count == 0u);
            let gain = max3(side * vec3f(area_of(p, q, c), area_of(q, r, c), area_of(r, p, c)));
            let score = select(select(gain, abs(area_of(p, q, c)), count == 2u), early, count < 2u);
            best = select(best, i, score > top);
            top = max(top, score);
        }
        if best == NONE {
            return count;
        }
        kept[count] = candidates[best];
    }
    return 4u;
}
