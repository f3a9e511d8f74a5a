//! The public [`World`]: handles, edits, stepping, queries and snapshots, over either backend.

#[cfg(feature = "scene")]
mod amend;
mod batch;
mod builder;
mod edits;
mod events;
mod gauges;
mod joints;
mod pool;
mod pushes;
mod queries;
mod readback;
mod registry;
mod snapshot;
mod stepping;
mod warnings;

use std::collections::VecDeque;

#[cfg(feature = "scene")]
pub(crate) use amend::Amended;
#[cfg(feature = "scene")]
pub(crate) use batch::{Acting, Script};
pub use batch::{Batch, Selection, WorldFailure};
pub use builder::{Backend, WorldBuilder};
pub(crate) use joints::{JointOutline, JointPoint};
pub use queries::Energy;
pub use readback::Readback;
pub use snapshot::Snapshot;

use crate::backend::{Engine, PoseBuffers};
use crate::gpu::Gpu;
use crate::model::command::Reply;
use crate::model::tuning::Demand;
use crate::model::{Body, BodyHandle, Error, Result, Settings, Stats};
use events::EventLog;
use registry::Registry;
use warnings::Watch;

/// A simulation: bodies, and the backend that steps them.
///
/// Edits and steps are queued in order. A call waits for the device only if it says so.
///
/// ```
/// use tumble::{Body, Settings, Shape, World};
///
/// let mut world = World::new(Settings::default())?;
/// world.spawn(Body::fixed(Shape::Plane))?;
/// let cube = world.spawn(Body::dynamic(Shape::cube(1.0)).at([0.0, 3.0, 0.0]))?;
/// for _ in 0..120 {
///     world.step()?;
/// }
/// assert!((world.state(cube)?.position.y - 0.5).abs() < 0.002);
/// # Ok::<(), tumble::Error>(())
/// ```
pub struct World {
    pub(crate) engine: Engine,
    fallback_reason: Option<Error>,
    identity: u64,
    settings: Settings,
    registry: Registry,
    clock: Clock,
    demand: Demand,
    /// What to do with the reply to each unconfirmed command.
    awaited: VecDeque<Awaited>,
    events: EventLog,
    gauges: gauges::Gauges,
    stats: Stats,
    watch: Watch,
    /// If it stands for all the worlds of a [`Batch`], which then owns it.
    batch_log: Option<batch::BatchLog>,
    /// Once set, every call that needs the backend returns it.
    failure: Option<Error>,
}

#[derive(Clone, Copy, Default)]
struct Clock {
    steps: u64,
    time: f64,
    /// Of the last step that took any time; zero before the first.
    dt: f64,
    substeps: u32,
    /// The settings changed since then, so every sleeper wakes.
    unsettled: bool,
}

type Delivery = Box<dyn FnOnce(&Registry, Result<Reply>) + Send + Sync>;

enum Awaited {
    Edit,
    /// With the step count that it leads to.
    Step(u64),
    Query(Delivery),
    /// Of these worlds of a batch.
    Reset(Vec<u32>),
}

impl World {
    /// How many steps may be unconfirmed before [`step`](Self::step) waits and
    /// [`record_step`](Self::record_step) reports [`Error::Busy`].
    pub const MAX_STEPS_IN_FLIGHT: usize = 8;

    /// An empty world on the best GPU adapter, or on the CPU, with a logged warning, if there is none.
    pub fn new(settings: Settings) -> Result<Self> {
        Self::builder().settings(settings).build()
    }

    /// For choosing the backend or the device, or restoring a snapshot.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::default()
    }

    /// The device, unless the world runs on the CPU.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.engine.as_gpu().map(|engine| engine.gpu())
    }

    /// Why [`Backend::Auto`] chose the CPU, if it did.
    pub fn fallback_reason(&self) -> Option<&Error> {
        self.fallback_reason.as_ref()
    }

    /// The settings as given. [`tuning`](Self::tuning) has those that were chosen from the scene.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Takes effect from the next step. A change wakes every sleeper.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.validate()?;
        self.clock.unsettled |= settings != self.settings;
        if settings.material_pairs != self.settings.material_pairs {
            self.registry.set_material_pairs(&settings.material_pairs);
        }
        self.settings = settings;
        Ok(())
    }

    /// The body's description as it was last set. Its pose and velocity are not live: see [`body_now`](Self::body_now)
    /// and [`state`](Self::state).
    pub fn body(&self, handle: BodyHandle) -> Result<&Body> {
        Ok(&self.registry.entry(handle)?.body)
    }

    /// Every body's handle and description, in slot order.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyHandle, &Body)> {
        self.registry.entries().map(|(handle, entry)| (handle, &entry.body))
    }

    /// The number of bodies of all kinds.
    pub fn body_count(&self) -> usize {
        self.registry.body_count
    }

    /// Whether the handle's body is still there.
    pub fn contains(&self, handle: BodyHandle) -> bool {
        self.registry.entry(handle).is_ok()
    }

    /// The body at this index of the pose buffers.
    pub fn handle_at(&self, slot: u32) -> Option<BodyHandle> {
        self.registry.slots.get(slot as usize)?.entry.as_ref().map(|_| self.registry.last_in(slot))
    }

    /// Counters of the latest confirmed step.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The buffers that hold every body's pose, for your own shaders. Ask again after recording each step.
    pub fn pose_buffers(&self) -> Result<PoseBuffers> {
        Ok(self.engine.as_gpu().ok_or(Error::NeedsGpu("a pose buffer"))?.pose_buffers())
    }

    /// A buffer that your own compute pass fills with forces: an `array<Force>` by slot, as
    /// [`PoseBuffers::WGSL`] declares it. The next step applies what it holds, and zeroes it.
    ///
    /// It is replaced when the world outgrows it, so ask for it each frame, after spawning.
    pub fn force_buffer(&mut self) -> Result<wgpu::Buffer> {
        let slots = self.registry.slots.len() as u32;
        let buffer = self.engine.as_gpu_mut().ok_or(Error::NeedsGpu("a force buffer"))?.force_buffer(slots);
        self.check(buffer.as_ref().map(drop).map_err(|error| error.clone().into()))?;
        buffer
    }

    /// Differs between any two worlds of a process.
    pub(crate) fn identity(&self) -> u64 {
        self.identity
    }

    /// Grows with every spawn, removal and change of description.
    pub(crate) fn revision(&self) -> u64 {
        self.registry.revision
    }

    pub(crate) fn changed_since(&self, revision: u64) -> impl Iterator<Item = u32> {
        (0..).zip(&self.registry.slots).filter(move |(_, slot)| slot.revision > revision).map(|(index, _)| index)
    }

    /// The id of the slot's present or latest body.
    pub(crate) fn id_in(&self, slot: u32) -> u64 {
        self.registry.last_in(slot).id
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("bodies", &self.body_count()).field("step", &self.clock.steps).finish_non_exhaustive()
    }
}
