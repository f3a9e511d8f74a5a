//! Hulls and triangle meshes, prepared once when they are made.

pub mod hull;
pub mod mesh;

pub use hull::Hull;
pub use mesh::Mesh;
