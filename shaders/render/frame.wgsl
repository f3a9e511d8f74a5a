// What every render shader knows of the picture being drawn. The twin of `Frame` in src/render/frame.rs.
// Positions are relative to `origin`, the camera's target, so that a scene far from the world's origin stays sharp.

struct Frame {
    to_clip: mat4x4f,
    to_shadow: mat4x4f,
    origin: vec3f,
    blend: f32,          // 0 draws the last step's poses, 1 this step's
    eye: vec3f,
    distance: f32,       // from the eye to the origin, m
    sun: vec3f,          // towards it
    shadow_texel: f32,   // m
    ray_centre: vec3f,   // the ray through clip (x, y) is ray_centre + x·ray_right + y·ray_up
    ground: f32,         // height of the backdrop's floor
    ray_right: vec3f,
    body_size: f32,      // of a typical dynamic body, m
    ray_up: vec3f,
    grid_spacing: f32,   // of the finest lines, m
    grid_offset: vec2f,  // the origin's upright x and z, less a whole number of the coarsest cells
    pixel: vec2f,        // in clip units
    range: vec2f,        // the values at the two ends of the colour ramp
    colouring: u32,
    selected: u32,       // a slot
    see_through: u32,
    encode_srgb: u32,    // set where the target's format does not do it
    grid_fade: f32,      // strength of the finest lines
    line_scale: f32,     // 1 in a picture 900 pixels high
    east: vec3f,         // the upright frame's x, in the world
    grid_strength: f32,  // 0 leaves the grid out
    up: vec3f,           // the upright frame's y
    ice_cell: f32,       // the distance between cracks in ice, m
    palette: array<vec4f, PALETTE_SIZE>,
    world_slots: u32,    // in each world of a grid; a lone world has them all
}

@group(0) @binding(0) var<uniform> frame: Frame;

const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

// A vector in the upright frame, where y is the picture's up.
fn upright(v: vec3f) -> vec3f {
    return vec3f(dot(v, frame.east), dot(v, frame.up), dot(v, cross(frame.east, frame.up)));
}

fn from_srgb(colour: vec3f) -> vec3f {
    return select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
}

fn to_target(linear: vec3f) -> vec3f {
    let colour = saturate(linear);
    if frame.encode_srgb == 0u {
        return colour;
    }
    return select(1.055 * pow(colour, vec3f(1.0 / 2.4)) - 0.055, 12.92 * colour, colour <= vec3f(0.0031308));
}
