//! Options for making a scene.

use std::path::Path;
use std::sync::Arc;

use super::{BUILT_INS, Scene, Source, built_in, file, gltf};
use crate::input::{Files, HeldFiles};
use crate::output::extension_of;
use crate::{Error, Result, limits};

const DEFAULT_SEED: u64 = 1;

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
    world: Option<usize>,
    held: HeldFiles,
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl Loader {
    /// No overrides, and the engine's own limit.
    pub fn new() -> Self {
        Self { overrides: Vec::new(), max_bodies: limits::MAX_BODIES, world: None, held: HeldFiles::default() }
    }

    /// Adds an override such as `material.steel.friction=0.3`. A scene file takes any key, and other scenes those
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

    /// Has [`open`](Self::open) take [this world alone](crate::Snapshot::into_world) from the snapshot of a batch, and
    /// refuse anything else.
    pub fn world(self, index: usize) -> Self {
        Self { world: Some(index), ..self }
    }

    /// Gives the contents of a file: a scene, a snapshot, or a mesh or buffer that one of those names. A loader that has
    /// any looks for none of those on the disk. A file that is given by a bare name is found in whichever folder a scene says.
    ///
    /// ```
    /// let scene = "[[body]]\nshape = { type = 'hull', file = 'models/wedge.obj' }";
    /// let wedge = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4";
    /// let loader = tumble::scene::Loader::new().file("drop.toml", scene.as_bytes()).file("wedge.obj", wedge.as_bytes());
    /// assert_eq!(loader.load("drop.toml")?.bodies.len(), 1);
    /// # Ok::<(), tumble::Error>(())
    /// ```
    #[must_use]
    pub fn file(mut self, path: impl AsRef<Path>, contents: impl Into<Arc<[u8]>>) -> Self {
        self.held.insert(path.as_ref(), contents.into());
        self
    }

    pub(crate) fn files(&self) -> Files {
        self.held.clone().into()
    }

    /// Opens whatever a user may name: one of [`BUILT_INS`], a scene file, a glTF scene or a `.tumble` snapshot.
    ///
    /// `count` and `seed` vary a built-in scene, and are refused for a file. The seed is 1 unless given. A snapshot
    /// takes only overrides of `world` and `body` keys. A file with a built-in scene's name is opened as `./NAME`.
    pub fn open(&self, scene: impl AsRef<Path>, count: Option<usize>, seed: Option<u64>) -> Result<Source> {
        let path = scene.as_ref();
        let name = path.to_string_lossy();
        if self.world.is_some() && extension_of(path) != "tumble" {
            return Err(Error::file(
                path,
                None,
                "has no worlds to choose from: --world is for the snapshot of a batch",
            ));
        }
        let built_in = BUILT_INS.iter().find(|built_in| built_in.name.eq_ignore_ascii_case(&name));
        // A bare word that is no file is taken for a misspelt built-in scene, so that the error suggests one.
        if built_in.is_some() || !(name.contains(['.', '/', '\\']) || path.exists()) {
            if built_in.is_some_and(|built_in| built_in.default_count.is_none()) && count.is_some() {
                log::warn!("`{name}` has a fixed size, so the count changes nothing");
            }
            return self.built_in(&name, count, seed.unwrap_or(DEFAULT_SEED)).map(Source::from);
        }
        let refuse = |problem: &str| Err(Error::file(path, None, problem));
        if count.is_some() || seed.is_some() {
            return refuse(
                "--count and --seed are for built-in scenes; for a scene file use --set, \
                 as in --set emitter.count=500 or --set lattice.seed=2",
            );
        }
        match extension_of(path).as_str() {
            "tumble" => Source::of_snapshot(path, &self.files(), &self.overrides, self.world),
            "obj" | "stl" => {
                refuse("a mesh is not a scene: name it in a scene file, as shape = { type = \"mesh\", file = \"…\" }")
            }
            _ => self.load(path).map(Source::from),
        }
    }

    /// As [`Scene::load`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scene> {
        let (path, files) = (path.as_ref(), self.files());
        if matches!(extension_of(path).as_str(), "gltf" | "glb") {
            return self.overridden(gltf::read(path, &files, self.max_bodies)?);
        }
        let text = file::read_text(path, &files)?;
        file::read(&file::Source { path, text: &text, overrides: &self.overrides }, &files, self.max_bodies)
    }

    /// As [`Scene::from_toml`].
    pub fn parse(&self, text: &str) -> Result<Scene> {
        file::read(
            &file::Source { path: Path::new("scene"), text, overrides: &self.overrides },
            &self.files(),
            self.max_bodies,
        )
    }

    /// As [`Scene::built_in`].
    pub fn built_in(&self, name: &str, count: Option<usize>, seed: u64) -> Result<Scene> {
        self.overridden(built_in::make(name, count, seed, self.max_bodies)?)
    }

    pub(crate) fn overridden(&self, mut scene: Scene) -> Result<Scene> {
        self.overrides.iter().try_for_each(|assignment| scene.set(assignment))?;
        Ok(scene)
    }
}
