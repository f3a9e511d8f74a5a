//! The uniforms of one picture.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DQuat, DVec2, DVec3, DVec4, Vec2, Vec3};

use super::View;
use super::catalogue::Catalogue;
use super::colour::{PALETTE_SIZE, palette, ramp_range};
use super::upright::to_world;
use super::view::Tile;

/// Towards the sun in the upright frame: high, and from the left of the default camera, so that shadows fall where they
/// can be seen.
const SUN: DVec3 = DVec3::new(-0.4, 0.7, 0.6);
/// The near plane's distance, as a share of the target's.
const NEAR: f64 = 0.01;
/// Half the shadow map's depth, in its half widths.
const SHADOW_DEPTH: f64 = 4.0;

/// The twin of `Frame` in frame.wgsl, which says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    to_clip: [f32; 16],
    to_shadow: [f32; 16],
    origin: Vec3,
    blend: f32,
    eye: Vec3,
    distance: f32,
    sun: Vec3,
    shadow_texel: f32,
    ray_centre: Vec3,
    ground: f32,
    ray_right: Vec3,
    body_size: f32,
    ray_up: Vec3,
    grid_spacing: f32,
    grid_offset: Vec2,
    pixel: Vec2,
    range: Vec2,
    colouring: u32,
    selected: u32,
    see_through: u32,
    encode_srgb: u32,
    grid_fade: f32,
    line_scale: f32,
    east: Vec3,
    grid_strength: f32,
    up: Vec3,
    ice_cell: f32,
    palette: [[f32; 4]; PALETTE_SIZE],
    world_slots: u32,
    padding: [u32; 3],
}

impl Frame {
    pub fn new(view: &View, tile: Tile, catalogue: &Catalogue, shadow_size: u32, encode_srgb: bool) -> Self {
        let (camera, survey) = (&view.camera, &catalogue.survey);
        // Rounded to f32, so that the shaders subtract exactly this from the poses.
        let origin = camera.target.as_vec3().as_dvec3();
        let eye = camera.eye() - origin;
        let [right, up, forward] = camera.axes();
        let to_world = to_world(camera.up);
        let upright_origin = to_world.inverse() * origin;

        let [picture, corner, size] =
            [tile.picture, tile.corner, tile.size].map(|pair| DVec2::from(pair.map(f64::from)));
        let slopes = camera.slopes(tile.picture);
        let lean = ((2.0 * corner + size) / picture - 1.0) * slopes * DVec2::new(1.0, -1.0);
        let spread = slopes * size / picture;
        // Depth is near / distance: reversed and without a far plane, which floats resolve at every scale.
        let from_eye = |axis: DVec3| axis.extend(-axis.dot(eye));
        let to_clip = from_rows([
            from_eye((right - forward * lean.x) / spread.x),
            from_eye((up - forward * lean.y) / spread.y),
            DVec4::W * NEAR * camera.distance,
            from_eye(forward),
        ]);

        // In steps, so that shadows do not crawl while the camera zooms.
        let reach = ((camera.distance * (1.25 * slopes.length()).max(0.6)).log2() * 4.0).ceil() / 4.0;
        let (to_shadow, shadow_texel) = sun_projection(origin, to_world, reach.exp2(), shadow_size);

        let decades = (camera.distance * slopes.y / 4.0).log10();
        let spacing = 10f64.powf(decades.floor());
        Self {
            to_clip,
            to_shadow,
            origin: origin.as_vec3(),
            blend: view.blend as f32,
            eye: eye.as_vec3(),
            distance: camera.distance as f32,
            sun: (to_world * SUN.normalize()).as_vec3(),
            shadow_texel: shadow_texel as f32,
            ray_centre: (forward + right * lean.x + up * lean.y).as_vec3(),
            ground: (survey.ground() - upright_origin.y) as f32,
            ray_right: (right * spread.x).as_vec3(),
            body_size: survey.body_size() as f32,
            ray_up: (up * spread.y).as_vec3(),
            grid_spacing: spacing as f32,
            grid_offset: (DVec2::new(upright_origin.x, upright_origin.z) % (10.0 * spacing)).as_vec2(),
            pixel: (2.0 / size).as_vec2(),
            range: DVec2::from(ramp_range(view, survey)).as_vec2(),
            colouring: view.colouring as u32,
            selected: view.selected.map_or(u32::MAX, |handle| handle.slot()),
            see_through: view.see_through_walls.into(),
            encode_srgb: encode_srgb.into(),
            grid_fade: (2.0 * (1.0 - decades.rem_euclid(1.0))).min(1.0) as f32,
            line_scale: (picture.y / 900.0).max(0.8) as f32,
            east: (to_world * DVec3::X).as_vec3(),
            grid_strength: view.grid.into(),
            up: (to_world * DVec3::Y).as_vec3(),
            // A power of two, so that the pattern holds still while bodies come and go.
            ice_cell: (3.0 * survey.body_size()).log2().round().exp2() as f32,
            palette: palette(view.colouring, survey),
            world_slots: catalogue.cells.as_ref().map_or(u32::MAX, |cells| cells.slots_each),
            padding: [0; 3],
        }
    }
}

/// The sun's view of everything within `reach` of the origin, and the size of a texel of it.
fn sun_projection(origin: DVec3, to_world: DQuat, reach: f64, texels: u32) -> ([f32; 16], f64) {
    let [sun, right] = [SUN, DVec3::Y.cross(SUN)].map(|axis| to_world * axis.normalize());
    let texel = 2.0 * reach / f64::from(texels);
    // The texels keep their places in the world, so that shadows do not crawl while the camera pans.
    let across = |axis: DVec3| axis.extend(axis.dot(origin) % texel) / reach;
    let depth = (-sun / (2.0 * SHADOW_DEPTH * reach)).extend(0.5);
    (from_rows([across(right), across(sun.cross(right)), depth, DVec4::W]), texel)
}

fn from_rows([x, y, z, w]: [DVec4; 4]) -> [f32; 16] {
    DMat4::from_cols(x, y, z, w).transpose().as_mat4().to_cols_array()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_lay_the_frame_out_as_rust_does() {
        macro_rules! offsets {
            ($($field:ident)*) => { vec![$((stringify!($field), std::mem::offset_of!(Frame, $field))),*] };
        }
        let expected = offsets!(to_clip to_shadow origin blend eye distance sun shadow_texel ray_centre ground ray_right
            body_size ray_up grid_spacing grid_offset pixel range colouring selected see_through encode_srgb grid_fade
            line_scale east grid_strength up ice_cell palette world_slots);
        let module = naga::front::wgsl::parse_str(&super::super::composed_shaders()[0].1).unwrap();
        let (_, frame) = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some("Frame")).unwrap();
        let naga::TypeInner::Struct { members, span } = &frame.inner else { panic!("Frame is not a struct") };
        let found: Vec<_> =
            members.iter().map(|field| (field.name.as_deref().unwrap(), field.offset as usize)).collect();
        assert_eq!((found, *span as usize), (expected, size_of::<Frame>()));
    }
}
