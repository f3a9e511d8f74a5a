//! Tumble.

#[cfg(feature = "mesh-files")]
mod mesh_file;
mod model;
#[cfg(feature = "scene")]
pub mod scene;

pub use glam;
pub use wgpu;

#[cfg(feature = "mesh-files")]
pub use mesh_file::{MeshFile, MeshSummary};
pub use model::{
    Body, BodyHandle, BodyKind, BodyState, Compound, Contact, ContactEvent, Error, EventKind, Groups, Hull, Mass,
    MassProperties, Material, Mesh, Part, Ray, RayHit, Result, Settings, Shape, Stats, Tuning, limits,
};
