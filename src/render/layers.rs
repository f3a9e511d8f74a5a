//! What each pixel of a picture shows, as numbers.

use super::Camera;
use crate::BodyHandle;

/// The body and the depth at the centre of each pixel, row by row from the top. Nothing is blended, so a pixel on an
/// outline has the values of one body. See [`Renderer::layers`](super::Renderer::layers).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layers {
    /// The width and height, in pixels.
    pub size: [u32; 2],
    /// The id of the body that the pixel shows, plus 1. It is 0 where there is none.
    pub ids: Vec<u64>,
    /// From the eye along the camera's forward axis, m. It is infinite where there is no body.
    pub depths: Vec<f32>,
}

impl Layers {
    /// Each texel is what `id` in bodies.wgsl writes: a slot counted from 1, and the distance along the pixel's ray.
    /// `body_in` gives a slot's body.
    pub(super) fn of(
        texels: &[u8],
        body_in: impl Fn(u32) -> Option<BodyHandle>,
        camera: &Camera,
        size: [u32; 2],
    ) -> Self {
        let (width, slopes) = (size[0] as usize, camera.slopes(size));
        let lean = |axis: usize, pixel: usize| ((2 * pixel + 1) as f64 / f64::from(size[axis]) - 1.0) * slopes[axis];
        let pixels = texels.as_chunks::<8>().0.iter().enumerate().map(|(index, texel)| {
            let [slot, distance]: [u32; 2] = bytemuck::pod_read_unaligned(texel);
            let Some(id) = slot.checked_sub(1).and_then(&body_in).map(BodyHandle::id) else {
                return (0, f32::INFINITY);
            };
            // The ray is (x, y, 1) in the camera's axes, so its length is the distance for each metre of depth.
            let ray = glam::DVec3::new(lean(0, index % width), lean(1, index / width), 1.0);
            (id + 1, (f64::from(f32::from_bits(distance)) / ray.length()) as f32)
        });
        let (ids, depths) = pixels.unzip();
        Self { size, ids, depths }
    }
}
