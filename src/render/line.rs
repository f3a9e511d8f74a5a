//! Lines drawn among the bodies: rulers, trails and the like.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::subject::Cell;
use crate::BodyHandle;

/// A straight line of constant width in the picture, for [`Renderer::set_lines`](super::Renderer::set_lines).
///
/// ```
/// use tumble::render::Line;
///
/// let ruler = Line::new([0.0, 0.0, 0.0], [0.0, 2.0, 0.0]).with_colour([200, 30, 30]).with_width(3.0);
/// assert_eq!(ruler.bodies, [None, None]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Each in the frame of its body's shape, or of the world if it has no body, m.
    pub ends: [DVec3; 2],
    /// The body that carries each end. The device places such an end, so the line follows without a readback.
    pub bodies: [Option<BodyHandle>; 2],
    /// sRGB.
    pub colour: [u8; 3],
    /// In pixels of a picture 900 high. It is scaled with the picture.
    pub width: f64,
    /// Whether it shows through the bodies in front of it.
    pub in_front: bool,
}

impl Line {
    /// A thin, dark line between two points of the world.
    pub fn new(from: impl Into<DVec3>, to: impl Into<DVec3>) -> Self {
        Self { ends: [from.into(), to.into()], bodies: [None; 2], colour: [30, 36, 46], width: 2.0, in_front: false }
    }

    /// Sets [`bodies`](Self::bodies).
    #[must_use]
    pub fn carried_by(self, bodies: [Option<BodyHandle>; 2]) -> Self {
        Self { bodies, ..self }
    }

    /// Sets [`colour`](Self::colour).
    #[must_use]
    pub fn with_colour(self, colour: [u8; 3]) -> Self {
        Self { colour, ..self }
    }

    /// Sets [`width`](Self::width).
    #[must_use]
    pub fn with_width(self, width: f64) -> Self {
        Self { width, ..self }
    }

    /// Sets [`in_front`](Self::in_front).
    #[must_use]
    pub fn with_in_front(self, in_front: bool) -> Self {
        Self { in_front, ..self }
    }
}

/// The twin of `Line` in lines.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LineInstance {
    ends: [Vec3; 2],
    slots: [u32; 2],
    /// sRGB, and then 255 if it is in front.
    style: [u8; 4],
    width: f32,
}

impl LineInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint32x2, 3 => Unorm8x4, 4 => Float32];

    /// The same line in one world of a grid. An end that rides on a body is moved along with that.
    pub fn in_cell(mut self, cell: Cell) -> Self {
        for (end, slot) in self.ends.iter_mut().zip(&mut self.slots) {
            match *slot {
                u32::MAX => *end += cell.offset.as_vec3(),
                _ => *slot += cell.first_slot,
            }
        }
        self
    }
}

impl From<&Line> for LineInstance {
    fn from(line: &Line) -> Self {
        let [red, green, blue] = line.colour;
        Self {
            ends: line.ends.map(DVec3::as_vec3),
            slots: line.bodies.map(|body| body.map_or(u32::MAX, BodyHandle::slot)),
            style: [red, green, blue, if line.in_front { 255 } else { 0 }],
            width: line.width as f32,
        }
    }
}
