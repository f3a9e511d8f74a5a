//! Draws a [`World`](crate::World) from its own pose buffers, on the caller's device and into the caller's target.
//!
//! Start at [`Renderer`]. A picture is one shadow pass and one multisampled pass, each with a draw call for every kind
//! of shape and every distinct mesh, however many bodies there are.

mod batch;
mod buffer;
mod camera;
mod catalogue;
mod colour;
mod download;
mod finish;
mod frame;
mod geometry;
mod pick;
mod pipelines;
mod poses;
mod renderer;
mod shaders;
mod survey;
mod targets;
mod view;

pub use camera::Camera;
pub use colour::{Colouring, Legend};
pub use pick::{Pick, Picked};
pub use renderer::Renderer;
#[cfg(test)]
pub(crate) use shaders::composed_shaders;
pub use view::View;
