// The contact overlay: a dot at each contact and a line along its normal, two quads an instance.

const DOT = vec3f(1.0, 0.02, 0.10);
const LINE = vec3f(0.01, 0.01, 0.02);

struct Marker {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec3f,
}

// Contacts lie between bodies, out of sight. Drawn a body's size nearer, those at the surface of a pile show.
fn project_nearer(position: vec3f) -> vec4f {
    let to_eye = frame.eye - position;
    return frame.to_clip * vec4f(position + to_eye * min(1.5 * frame.body_size / length(to_eye), 0.5), 1.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) point: vec3f, @location(1) normal: vec3f) -> Marker {
    // Bit k of each mask is a coordinate of the quad's k-th vertex.
    let corner = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u));
    let pixel = frame.pixel * frame.line_scale;
    let foot = project_nearer(point - frame.origin);
    if index >= 6u {
        let offset = (corner - 0.5) * 5.0 * pixel * foot.w;
        return Marker(vec4f(foot.xy + offset, foot.z * 1.001, foot.w), DOT);
    }
    let tip = project_nearer(point - frame.origin + normal * (0.4 * frame.body_size));
    if min(foot.w, tip.w) <= 0.0 {
        return Marker(NOWHERE, LINE);
    }
    let along = normalize((tip.xy / tip.w - foot.xy / foot.w) / pixel + vec2f(1e-6, 0.0));
    let end = mix(foot, tip, corner.x);
    let offset = vec2f(-along.y, along.x) * (corner.y - 0.5) * 1.8 * pixel * end.w;
    return Marker(vec4f(end.xy + offset, end.zw), LINE);
}

@fragment
fn fragment(in: Marker) -> @location(0) vec4f {
    return vec4f(to_target(in.colour), 1.0);
}
