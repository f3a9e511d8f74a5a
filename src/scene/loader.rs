//! Options for making a scene.

use std::path::Path;

use super::{Scene, built_in, file};
use crate::{Result, limits};

/// Makes scenes with overrides, and refuses those that are too large before it builds them.
///
/// ```
/// let loader = tumble::scene::Loader::new().set("world.substeps=4").max_bodies(1000);
/// assert_eq!(loader.built_in("pile", Some(100), 1)?.settings.substeps, Some(4));
/// assert!(loader.built_in("pile", Some(5000), 1).is_err());
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loader {
    overrides: Vec<String>,
    max_bodies: usize,
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl Loader {
    /// No overrides, and the engine's own limit.
    pub fn new() -> Self {
        Self { overrides: Vec::new(), max_bodies: limits::MAX_BODIES }
    }

    /// Adds an override such as `material.steel.friction=0.3`. A file takes any key, and a built-in scene those
    /// of [`Scene::set`].
    #[must_use]
    pub fn set(mut self, assignment: impl Into<String>) -> Self {
        self.overrides.push(assignment.into());
        self
    }

    /// Lowers the limit on bodies, for example to [`Gpu::max_bodies`](crate::Gpu::max_bodies).
    #[must_use]
    pub fn max_bodies(self, count: usize) -> Self {
        Self { max_bodies: count.min(limits::MAX_BODIES), ..self }
    }

    /// As [`Scene::load`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scene> {
        let path = path.as_ref();
        file::read(&file::Source { path, text: &file::read_text(path)?, overrides: &self.overrides }, self.max_bodies)
    }

    /// As [`Scene::from_toml`].
    pub fn parse(&self, text: &str) -> Result<Scene> {
        file::read(&file::Source { path: Path::new("scene"), text, overrides: &self.overrides }, self.max_bodies)
    }

    /// As [`Scene::built_in`].
    pub fn built_in(&self, name: &str, count: Option<usize>, seed: u64) -> Result<Scene> {
        let mut scene = built_in::make(name, count, seed, self.max_bodies)?;
        self.overrides.iter().try_for_each(|assignment| scene.set(assignment))?;
        Ok(scene)
    }
}
