//! Draws a [`World`](crate::World), or a [`Grid`] of a batch's worlds, from its own pose buffers, on the caller's device
//! and into the caller's target.
//!
//! Start at [`Renderer`]. A picture is one shadow pass and one multisampled pass, each with a draw call for every kind
//! of shape and every distinct mesh, however many bodies there are.

mod action;
mod batch;
mod buffer;
mod camera;
mod catalogue;
mod colour;
mod download;
mod finish;
mod frame;
mod geometry;
mod grid;
mod joints;
mod layers;
mod line;
mod pick;
mod pipelines;
mod poses;
mod renderer;
mod shaders;
mod subject;
mod survey;
mod targets;
mod upright;
mod view;

#[cfg(all(feature = "run", feature = "pictures"))]
pub(crate) use action::Action;
pub use camera::Camera;
pub use colour::{Colouring, Legend};
pub use grid::Grid;
pub use joints::JointDisplay;
pub use layers::Layers;
pub use line::Line;
pub use pick::{Pick, Picked};
pub use renderer::Renderer;
#[cfg(test)]
pub(crate) use shaders::composed_shaders;
#[cfg(all(feature = "run", feature = "pictures"))]
pub(crate) use subject::Subject;
pub use view::View;
