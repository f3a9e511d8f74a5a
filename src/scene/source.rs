//! What a simulation starts from: a scene, or a snapshot with overrides.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Event, Scene, Simulation, Target, file};
use crate::gpu::block_on;
use crate::input::Files;
use crate::{Batch, Error, Result, Settings, Snapshot, World, WorldBuilder};

/// A scene or a snapshot, as [`Loader::open`](super::Loader::open) found it. It starts any number of simulations.
///
/// ```
/// use tumble::scene::Loader;
/// use tumble::{Backend, World};
///
/// let source = Loader::new().set("world.substeps=4").open("stack", Some(3), None)?;
/// let simulation = source.start(World::builder().backend(Backend::Cpu))?;
/// assert_eq!(simulation.world().tuning().substeps, 4);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Scene(Scene),
    /// `settings` are the snapshot's own, with the overrides.
    Snapshot {
        path: PathBuf,
        snapshot: Arc<Snapshot>,
        settings: Settings,
        /// Each override of bodies, and the event that it amounts to.
        changes: Vec<(String, Event)>,
    },
}

impl From<Scene> for Source {
    fn from(scene: Scene) -> Self {
        Self(Kind::Scene(scene))
    }
}

impl Source {
    pub(super) fn of_snapshot(path: &Path, files: &Files, overrides: &[String], world: Option<usize>) -> Result<Self> {
        let whole = match files.held(path).map_err(|problem| Error::file(path, None, problem))? {
            Some(bytes) => Snapshot::decode(bytes).map_err(|problem| Error::file(path, None, problem))?,
            None => Snapshot::load(path)?,
        };
        let chosen = world.into_iter().try_fold(whole, Snapshot::into_world);
        let snapshot = Arc::new(chosen.map_err(|error| Error::file(path, None, error))?);
        let mut scene = Scene { settings: snapshot.settings(), ..Scene::default() };
        let mut changes = Vec::new();
        for assignment in overrides {
            match file::event_of_override(assignment)? {
                Some(event) => changes.push((assignment.clone(), event)),
                None => scene.set(assignment)?,
            }
        }
        Ok(Self(Kind::Snapshot { path: path.into(), snapshot, settings: scene.settings, changes }))
    }

    /// As [`Simulation::new`] for a scene, and [`Simulation::resume`] for a snapshot.
    pub fn start(&self, builder: WorldBuilder) -> Result<Simulation> {
        block_on(self.start_async(builder))
    }

    /// As [`start`](Self::start), without blocking the thread. Only a snapshot's overrides of poses wait.
    pub async fn start_async(&self, builder: WorldBuilder) -> Result<Simulation> {
        let (path, snapshot, settings, changes) = match &self.0 {
            Kind::Scene(scene) => return Simulation::new(scene, builder),
            Kind::Snapshot { path, snapshot, settings, changes } => (path, snapshot, settings, changes),
        };
        let mut simulation = Simulation::resume(snapshot, builder).map_err(|error| match error {
            Error::Invalid { .. } => Error::file(path, None, error),
            other => other,
        })?;
        simulation.world_mut().set_settings(settings.clone())?;
        for (assignment, event) in changes {
            override_bodies(event.clone(), simulation.world_mut()).await.map_err(|error| match error {
                Error::Invalid { .. } => Error::file(path, None, format!("in the override {assignment:?}: {error}")),
                other => other,
            })?;
        }
        Ok(simulation)
    }

    /// As [`Scene::batch`] for a scene. The snapshot of a lone world is [copied](WorldBuilder::restore_copies), with its
    /// overrides. That of a batch must be of so many worlds, and have no overrides.
    pub fn start_batch(&self, builder: WorldBuilder, worlds: usize) -> Result<Batch> {
        block_on(self.start_batch_async(builder, worlds))
    }

    /// As [`start_batch`](Self::start_batch), without blocking the thread.
    pub async fn start_batch_async(&self, builder: WorldBuilder, worlds: usize) -> Result<Batch> {
        let (path, snapshot, is_overridden) = match &self.0 {
            Kind::Scene(scene) => return scene.batch(builder, worlds),
            Kind::Snapshot { path, snapshot, settings, changes } => {
                (path, snapshot, *settings != snapshot.settings() || !changes.is_empty())
            }
        };
        let in_file = |error| match error {
            Error::Invalid { .. } => Error::file(path, None, error),
            other => other,
        };
        let problem = match snapshot.world_count() {
            None if is_overridden => {
                let overridden = self.start_async(builder.clone()).await?.snapshot_async().await?;
                return builder.restore_copies(&overridden, worlds).map_err(in_file);
            }
            None => return builder.restore_copies(snapshot, worlds).map_err(in_file),
            Some(own) if own != worlds => {
                format!("is a batch of {own} worlds, and not of {worlds}: leave out --worlds")
            }
            Some(_) if is_overridden => "is a batch, which takes no overrides: leave out --set, or give --world".into(),
            Some(_) => return builder.restore_batch(snapshot).map_err(in_file),
        };
        Err(Error::file(path, None, problem))
    }

    /// How many worlds it has, if it is the snapshot of a batch.
    pub fn world_count(&self) -> Option<usize> {
        if let Kind::Snapshot { snapshot, .. } = &self.0 { snapshot.world_count() } else { None }
    }

    /// The scene, unless this is a snapshot.
    pub fn scene(&self) -> Option<&Scene> {
        if let Kind::Scene(scene) = &self.0 { Some(scene) } else { None }
    }

    /// The scene, to edit before the next start.
    pub fn scene_mut(&mut self) -> Option<&mut Scene> {
        if let Kind::Scene(scene) = &mut self.0 { Some(scene) } else { None }
    }
}

/// A number is an id, unless it is some body's name.
async fn override_bodies(mut event: Event, world: &mut World) -> Result<()> {
    if let Target::Name(name) = &event.target
        && let Ok(id) = name.parse()
        && world.bodies().all(|(_, body)| body.name != *name)
    {
        event.target = Target::Id(id);
    }
    if event.act(world).await? {
        Ok(())
    } else {
        Err(event.target.missing(world.bodies().map(|(_, body)| body.name.as_str())))
    }
}
