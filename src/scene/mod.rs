//! Scene files, the built-in scenes, and the simulation that runs a scene's emitters and regions.

mod built_in;
mod chain;
mod event;
mod file;
mod flow;
mod framing;
mod gltf;
mod joints;
mod loader;
mod measure;
mod random;
mod schedule;
mod script;
mod simulation;
mod sizes;
mod source;
mod suggest;
mod variety;

use std::path::Path;

pub use built_in::{BUILT_INS, BuiltIn, Experiment};
pub use event::{Event, Target};
#[cfg(feature = "panels")]
pub(crate) use gltf::is_without_physics as is_gltf_without_physics;
pub use joints::SceneJoint;
pub use loader::Loader;
pub use measure::{Column, Measure, Quantity, Sample};
pub use simulation::Simulation;
pub use source::Source;

use crate::{Body, Result, Settings};

/// A world's settings, its first bodies and joints, and the emitters and regions that add and remove others.
///
/// ```
/// use tumble::scene::Scene;
///
/// let mut scene = Scene::from_toml("[[lattice]]\nshape = { type = 'sphere', radius = 0.4 }\ncounts = [10, 5, 10]")?;
/// scene.set("world.gravity=[0, -1.62, 0]")?;
/// assert_eq!(Scene::from_toml(&scene.to_toml())?.bodies.len(), 500);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// What applies to the whole world.
    pub settings: Settings,
    /// In order of birth, so that a body's index is its id.
    pub bodies: Vec<Body>,
    /// A joint's index is its id. See [`add_joint`](Self::add_joint).
    pub joints: Vec<SceneJoint>,
    /// What a [`Simulation`] measures at every step.
    pub measures: Vec<Measure>,
    /// What happens to bodies at given times. Those of one time act in this order.
    pub events: Vec<Event>,
    flow: flow::Flow,
}

impl Scene {
    /// Reads a scene file, or a `.gltf` or `.glb` file with `KHR_physics_rigid_bodies`. A [`Loader`] also takes overrides and a limit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load(path)
    }

    /// Reads the text of a scene file. Paths in it are relative to the working directory.
    pub fn from_toml(text: &str) -> Result<Self> {
        Loader::new().parse(text)
    }

    /// One of [`BUILT_INS`], with about `count` dynamic bodies. A scene of fixed size ignores the count.
    pub fn built_in(name: &str, count: Option<usize>, seed: u64) -> Result<Self> {
        Loader::new().built_in(name, count, seed)
    }

    /// Changes a setting (`world.substeps=4`), or bodies or joints by name, id or `*` (`body.ball.mass=50`,
    /// `joint.knee.friction=2`). After an error the scene is as it was.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        file::set_in_scene(self, assignment)
    }

    /// The scene as a file that needs no other: lattices and chains are written body by body and joint by joint, and
    /// meshes in line.
    pub fn to_toml(&self) -> String {
        file::write(self)
    }

    /// Writes [`to_toml`](Self::to_toml) to a file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::output::write(path, self.to_toml())
    }

    fn of(bodies: Vec<Body>) -> Self {
        Self { bodies, ..Self::default() }
    }

    fn without_sleep(mut self) -> Self {
        self.settings.sleeping = false;
        self
    }
}
