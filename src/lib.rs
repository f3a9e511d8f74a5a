//! A 3D rigid-body engine that runs on the GPU through wgpu, checked against a CPU reference.
//!
//! Start with [`World`], [`Body`] and [`Shape`]. [`render`] draws a world from its own buffers, [`compare`] checks
//! the GPU against the reference, and [`check`] tests a device. Units are SI, with y up.
//!
//! ```
//! use tumble::{Body, Settings, Shape, World};
//!
//! let mut world = World::new(Settings::default())?;
//! world.spawn(Body::fixed(Shape::Plane))?;
//! let cubes = world.spawn_batch((0..5).map(|i| Body::dynamic(Shape::cube(1.0)).at([0.0, 0.5 + f64::from(i), 0.0])))?;
//! for _ in 0..120 {
//!     world.step()?;
//! }
//! assert!(world.state(cubes[4])?.asleep);
//! # Ok::<(), tumble::Error>(())
//! ```

mod backend;
pub mod check;
pub mod compare;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "front-end")]
#[doc(hidden)]
pub mod front_end;
mod gpu;
#[cfg(feature = "mesh-files")]
mod input;
#[cfg(feature = "mesh-files")]
mod mesh_file;
mod model;
pub mod output;
#[cfg(feature = "pictures")]
pub mod picture;
pub mod render;
#[cfg(feature = "run")]
pub mod run;
#[cfg(feature = "scene")]
pub mod scene;
mod step;
#[cfg(feature = "panels")]
#[doc(hidden)]
pub mod viewer;
mod world;

pub use glam;
pub use wgpu;

pub use backend::{PoseBuffers, Requirements};
pub use gpu::Gpu;
#[cfg(feature = "mesh-files")]
pub use mesh_file::{MeshFile, MeshSummary};
pub use model::{
    Body, BodyHandle, BodyKind, BodyState, Compound, Contact, ContactEvent, Error, EventKind, Groups, Hull, Mass,
    MassProperties, Material, Mesh, Part, Ray, RayHit, Result, Settings, Shape, Stats, Tuning, Warning, WarningKind,
    limits,
};
pub use model::{Combine, Inertia, Keyframe, Locks, MaterialPair, Shake, Trajectory};
pub use model::{Contents, Gauge, Load, Readings};
pub use model::{
    Joint, JointAxis, JointBreak, JointFrame, JointHandle, JointKind, JointPlacement, JointState, Limit, Motor,
};
pub use world::{Backend, Batch, Energy, Readback, Selection, Snapshot, World, WorldBuilder, WorldFailure};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/measurements.md")]
struct MeasurementsPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/joints.md")]
struct JointsPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/batches.md")]
struct BatchesPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/web.md")]
struct WebPage;
