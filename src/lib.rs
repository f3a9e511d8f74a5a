//! Tumble.

pub mod compare;
mod gpu;
#[cfg(feature = "mesh-files")]
mod mesh_file;
mod model;
mod reference;
pub mod render;
#[cfg(feature = "scene")]
pub mod scene;
mod world;

pub use glam;
pub use wgpu;

pub use gpu::{Gpu, PoseBuffers, Requirements};
#[cfg(feature = "mesh-files")]
pub use mesh_file::{MeshFile, MeshSummary};
pub use model::{
    Body, BodyHandle, BodyKind, BodyState, Compound, Contact, ContactEvent, Error, EventKind, Groups, Hull, Mass,
    MassProperties, Material, Mesh, Part, Ray, RayHit, Result, Settings, Shape, Stats, Tuning, limits,
};
pub use world::{Backend, Energy, Readback, Snapshot, World, WorldBuilder};
