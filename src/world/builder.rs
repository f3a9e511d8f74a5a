//! Makes a world on the chosen backend.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Clock, EventLog, Registry, Snapshot, Watch, World};
use crate::backend::{Engine, GpuEngine, Reference};
use crate::gpu::{Gpu, QueueOptions};
use crate::model::limits::MAX_BODIES;
use crate::model::tuning::Demand;
use crate::model::{Result, Settings, Stats};

/// Where a world is stepped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The GPU if there is an adapter, else the CPU with a logged warning.
    #[default]
    Auto,
    /// Any wgpu adapter, software ones included.
    Gpu,
    /// The reference, in f64.
    Cpu,
}

/// Makes a [`World`].
///
/// ```
/// use tumble::{Backend, World};
///
/// let world = World::builder().backend(Backend::Cpu).build()?;
/// assert!(world.gpu().is_none());
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WorldBuilder {
    settings: Settings,
    backend: Backend,
    gpu: Option<Gpu>,
    pub(crate) options: QueueOptions,
    /// Keeps the solver's warnings out of the log.
    pub(crate) is_quiet: bool,
}

impl WorldBuilder {
    /// The default is [`Settings::default`].
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// The default is [`Backend::Auto`].
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Runs on this device. Worlds that share a [`Gpu`] share its compiled shaders.
    pub fn gpu(self, gpu: Gpu) -> Self {
        Self { gpu: Some(gpu), backend: Backend::Gpu, ..self }
    }

    /// Fills [`Stats::stage_ms`]. On a device without timestamp queries, or whose timestamps are invalid, each
    /// stage is then waited for, or in a browser is not timed.
    pub fn profile(mut self, profile: bool) -> Self {
        self.options.profile = profile;
        self
    }

    /// An empty world. In a browser, first give it a device from [`Gpu::new_async`], or the CPU backend.
    pub fn build(self) -> Result<World> {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        self.settings.validate()?;
        let (gpu, fallback_reason) = match (self.backend, self.gpu) {
            (Backend::Cpu, _) => (None, None),
            (_, Some(gpu)) => (Some(gpu), None),
            (Backend::Gpu, None) => (Some(Gpu::new()?), None),
            (Backend::Auto, None) => match Gpu::new() {
                Ok(gpu) => (Some(gpu), None),
                Err(error @ crate::Error::WouldBlock) => return Err(error),
                Err(error) => {
                    log::warn!("running on the CPU reference: {error}");
                    (None, Some(error))
                }
            },
        };
        let room = gpu.as_ref().map_or(MAX_BODIES, |gpu| Gpu::max_bodies(&gpu.device().limits()));
        let engine = match gpu {
            Some(gpu) => Engine::Gpu(Box::new(GpuEngine::new(gpu, self.options, self.settings.contact_capacity)?)),
            None => Engine::Cpu(Box::new(Reference::new(self.options)), VecDeque::new()),
        };
        let mut registry = Registry::new(room);
        if !self.settings.material_pairs.is_empty() {
            registry.set_material_pairs(&self.settings.material_pairs);
        }
        Ok(World {
            engine,
            fallback_reason,
            identity: WORLDS.fetch_add(1, Ordering::Relaxed),
            settings: self.settings,
            registry,
            clock: Clock::default(),
            demand: Demand::default(),
            awaited: VecDeque::new(),
            events: EventLog::default(),
            gauges: Default::default(),
            stats: Stats::default(),
            watch: Watch::new(self.is_quiet),
            batch_log: None,
            failure: None,
        })
    }

    /// The world that the snapshot was taken of, with its settings. The handles of its bodies hold in both
    /// worlds, also if the snapshot has been through a file.
    pub fn restore(self, snapshot: &Snapshot) -> Result<World> {
        let mut world = self.settings(snapshot.settings()).build()?;
        world.load(snapshot)?;
        Ok(world)
    }
}
