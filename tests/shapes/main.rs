//! Shapes through the public API: their files, their contacts, rays against them, and how they move.

#[cfg(feature = "mesh-files")]
mod gltf_files;
#[cfg(feature = "mesh-files")]
mod mesh_files;
