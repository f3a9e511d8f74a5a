//! Scene files, the built-in scenes, and the simulation that runs a scene's emitters and regions.

mod built_in;
mod file;
mod flow;
mod loader;
mod random;
mod simulation;
mod suggest;
mod variety;

use std::io::Write;
use std::path::Path;

pub use built_in::{BUILT_INS, BuiltIn, Experiment};
pub use loader::Loader;
pub use simulation::Simulation;

use crate::{Body, Error, Result, Settings};

/// A world's settings, its first bodies, and the emitters and regions that add and remove others.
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
    flow: flow::Flow,
}

impl Scene {
    /// Reads a scene file. A [`Loader`] also takes overrides and a limit.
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

    /// Changes a setting (`world.substeps=4`) or bodies (`body.ball.mass=50`, by name, id or `*`).
    /// After an error the scene is as it was.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        file::set_in_scene(self, assignment)
    }

    /// The scene as a file that needs no other: lattices are written body by body, and meshes in line.
    pub fn to_toml(&self) -> String {
        file::write(self)
    }

    /// Writes [`to_toml`](Self::to_toml) to a file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = || {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            // A file made the ordinary way gets the ordinary permissions, which a temporary file's are not.
            let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
            file.write_all(self.to_toml().as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| Error::file(path, None, format!("cannot be written ({error}): choose another path")))
    }

    fn of(bodies: Vec<Body>) -> Self {
        Self { bodies, ..Self::default() }
    }

    fn without_sleep(mut self) -> Self {
        self.settings.sleeping = false;
        self
    }
}
