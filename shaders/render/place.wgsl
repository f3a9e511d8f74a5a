// Places an instance at its body's pose, read from the simulation's own buffers.
// A file in forms/ supplies `form_point` and `form_surface` for one kind of shape.

@group(0) @binding(1) var<storage, read> current_poses: array<Pose>;
@group(0) @binding(2) var<storage, read> previous_poses: array<Pose>;
// Speed, m/s, and contact load, N.
@group(0) @binding(3) var<storage, read> readings: array<vec2f>;
// By world, the offset of its cell in a grid. A lone world's is zero.
@group(0) @binding(5) var<storage, read> cell_offsets: array<vec4f>;

// A body, or one part of a compound. The twin of `Instance` in src/render/batch.rs.
struct Instance {
    @location(1) size: vec3f,
    @location(2) offset: vec3f,
    @location(3) rotation: vec4f,
    @location(4) mass: f32,
    @location(5) slot: u32,
    @location(6) style: u32,
    @location(7) hull_corners: vec2u, // first and count
    @location(8) colour: vec4f,       // sRGB, and 1 if the scene gives it one
}

struct FormPoint {
    position: vec3f, // in the part's frame
    local: vec3f,    // interpolated for `form_surface`
    face: vec3f,     // reaches `form_surface` from each triangle's first vertex
}

struct Surface {
    normal: vec3f, // in world axes
    edge: f32,     // coverage by an edge line
    tone: f32,     // a marking that shows how a round body turns
}

struct Placement {
    position: vec3f,
    rotation: vec4f,
    flags: u32,
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn compose(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// An unused instance names a slot past the end, and gets no flags.
fn place_body(slot: u32) -> Placement {
    if slot >= arrayLength(&current_poses) {
        return Placement(vec3f(), vec4f(0.0, 0.0, 0.0, 1.0), 0u);
    }
    let now = current_poses[slot];
    let before = previous_poses[slot];
    let blend = select(1.0, frame.blend, (before.flags & POSE_ALIVE) != 0u);
    let nearer = select(before.rotation, -before.rotation, dot(before.rotation, now.rotation) < 0.0);
    let rotation = normalize(mix(nearer, now.rotation, blend));
    let origin = frame.origin - cell_offsets[slot / frame.world_slots].xyz;
    let position = mix(before.position - origin, now.position - origin, blend);
    return Placement(position, rotation, now.flags);
}

fn place(instance: Instance) -> Placement {
    let body = place_body(instance.slot);
    let position = body.position + rotate(body.rotation, instance.offset);
    return Placement(position, compose(body.rotation, instance.rotation), body.flags);
}

// In the part's frame.
fn camera_target_in(placement: Placement) -> vec3f {
    return rotate(placement.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), -placement.position);
}

// Coverage by the line along an edge `pixels` away, on a face `across` pixels wide. On a face of a few pixels the
// line fades, or a distant pile would be all lines.
fn edge_line(pixels: f32, across: f32) -> f32 {
    let width = clamp(0.035 * across, 0.5, 1.3 * frame.line_scale);
    return saturate(width + 0.5 - pixels) * saturate(across / 9.0);
}

// The normal of the triangle being drawn, on the side that the eye sees.
fn facet_normal(position: vec3f) -> vec3f {
    let scale = 1.0 / frame.distance;
    return normalize(cross(dpdy(position) * scale, dpdx(position) * scale) + vec3f(0.0, 1e-18, 0.0));
}
