// Casts each ray against every collider, a workgroup for each ray.
//#use queries/spans

var<uniform> params: Params;
var<storage, read> rays: array<Ray>;
var<storage, read> bounds: array<Bounds>;
var<storage, read> placed: array<Placed>;
var<storage, read> props: array<Props>;
var<storage, read_write> answers: array<Hit>;

var<workgroup> nearest: array<Hit, WIDE_GROUP>;

fn is_seen(ray: Ray, line: Line, collider: u32) -> bool {
    let own = bounds[collider];
    // The boxes are widened by the rounding of the ray's origin.
    let slack = 2.4e-7 * abs(line.origin);
    let span = in_box(line, own.low - slack, own.high + slack);
    return own.kind != KIND_NONE && span.enter <= min(span.exit, ray.reach) && span.exit >= 0.0;
}

@compute @workgroup_size(WIDE_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group.y * ROW + group.x;
    if index >= arrayLength(&rays) {
        return;
    }
    let ray = rays[index];
    let in_world = Line(vec3f(ray.cell) + ray.offset, ray.direction);
    var best = Hit(vec3f(0.0), HUGE, NONE, NONE, 0u, 0u);
    for (var collider = lane; collider < params.colliders; collider += WIDE_GROUP) {
        // Skipping ahead keeps the lanes together for the exact test.
        while collider < params.colliders && !is_seen(ray, in_world, collider) {
            collider += WIDE_GROUP;
        }
        if collider >= params.colliders {
            break;
        }
        let solid = placed[collider];
        if props[solid.body].sensor == 0u && (props[solid.body].member & ray.mask) != 0u {
            let inward = conjugate(solid.rotation);
            let origin = rotate(inward, between(solid.cell, solid.offset, ray.cell, ray.offset));
            let span = in_collider(Line(origin, rotate(inward, ray.direction)), solid);
            if span.enter >= 0.0 && span.enter <= min(span.exit, ray.reach) && span.enter < best.range {
                best = Hit(rotate(solid.rotation, span.normal), span.enter, solid.body, collider, 0u, 0u);
            }
        }
    }
    nearest[lane] = best;
    // The first lane needs every lane's hit.
    workgroupBarrier();
    if lane == 0u {
        for (var i = 1u; i < WIDE_GROUP; i++) {
            let other = nearest[i];
            if other.range < best.range || (other.range == best.range && other.collider < best.collider) {
                best = other;
            }
        }
        answers[index] = best;
    }
}
