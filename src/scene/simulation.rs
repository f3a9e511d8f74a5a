//! A world together with its scene's emitters and regions.

use super::flow::{Running, Tally};
use super::measure::{Meter, take_kept};
use super::schedule::Schedule;
use super::{Column, Sample, Scene};
use crate::gpu::block_on;
use crate::{Result, Snapshot, World, WorldBuilder};

/// A [`World`] that runs its scene's events, emitters and removal regions.
///
/// ```
/// use tumble::scene::{Scene, Simulation};
/// use tumble::{Backend, World};
///
/// let spout = "[[emitter]]\nshape = { type = 'sphere', radius = 0.1 }\nrate = 100\ncount = 30\n\
///              min = [-1, 5, -1]\nmax = [1, 5, 1]";
/// let mut simulation = Simulation::new(&Scene::from_toml(spout)?, World::builder().backend(Backend::Cpu))?;
/// while simulation.is_emitting() {
///     simulation.step()?;
/// }
/// assert_eq!(simulation.world().body_count(), 30);
/// # Ok::<(), tumble::Error>(())
/// ```
pub struct Simulation {
    world: World,
    running: Running,
    tally: Tally,
    meter: Meter,
    schedule: Schedule,
}

impl Simulation {
    /// Builds a world with the scene's settings, bodies and joints.
    pub fn new(scene: &Scene, builder: WorldBuilder) -> Result<Self> {
        let running = Running::new(scene)?;
        let schedule = Schedule::new(scene)?;
        let mut world = builder.settings(scene.settings.clone()).build()?;
        world.expect(&running.flow.forecast()?);
        let handles = world.spawn_batch(scene.bodies.iter().cloned())?;
        scene.join(&mut world, &handles)?;
        let meter = Meter::new(&scene.measures, &scene.bodies, &mut world)?;
        Ok(Self { world, meter, schedule, tally: running.first_tally(), running })
    }

    /// Goes on exactly where the snapshot was taken, and needs no other file.
    pub fn resume(snapshot: &Snapshot, builder: WorldBuilder) -> Result<Self> {
        let running = Running::resume(snapshot)?;
        let tally = running.tally_in(snapshot)?;
        let schedule = Schedule::resume(snapshot)?;
        let mut world = builder.restore(snapshot)?;
        Ok(Self { meter: Meter::resume(snapshot, &mut world)?, world, running, tally, schedule })
    }

    /// As [`World::step`]. Every eighth step also waits for the device, if a body is due or there is a region.
    pub fn step(&mut self) -> Result<()> {
        block_on(self.step_async())
    }

    /// As [`step`](Self::step), without blocking the thread.
    pub async fn step_async(&mut self) -> Result<()> {
        self.remove_and_emit().await?;
        self.world.step_async().await?;
        self.meter.read(&mut self.world)
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to edit or read. Steps taken through it pass the events, emitters, regions and measures by.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// As [`World::snapshot`], with the events, emitters and regions attached.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        block_on(self.snapshot_async())
    }

    /// As [`snapshot`](Self::snapshot), without blocking the thread.
    pub async fn snapshot_async(&mut self) -> Result<Snapshot> {
        let mut snapshot = self.world.snapshot_async().await?;
        self.running.attach(&self.tally, &mut snapshot);
        self.schedule.attach_to(&mut snapshot);
        self.meter.attach_to(&mut snapshot, &mut self.world)?;
        Ok(snapshot)
    }

    /// What each of a [`Sample`]'s values is. It is empty if the scene measures nothing.
    pub fn columns(&self) -> &[Column] {
        &self.meter.columns
    }

    /// Keeps a sample of every step from now on, for [`take_samples`](Self::take_samples).
    pub fn keep_samples(&mut self) {
        self.meter.kept.get_or_insert_default();
    }

    /// The kept samples of the steps that the device has finished, in order. It does not wait. They pile up until you
    /// take them.
    pub fn take_samples(&mut self) -> Result<Vec<Sample>> {
        let outcome = self.meter.take_in(&mut self.world);
        take_kept(&mut self.meter.kept, outcome)
    }

    /// The last step's sample, if there is one. It waits for the device.
    pub fn latest_sample(&mut self) -> Result<Option<Sample>> {
        block_on(self.latest_sample_async())
    }

    /// As [`latest_sample`](Self::latest_sample), without blocking the thread.
    pub async fn latest_sample_async(&mut self) -> Result<Option<Sample>> {
        self.world.wait_async().await?;
        self.meter.take_in(&mut self.world)?;
        Ok(self.meter.latest().cloned())
    }

    /// Whether an emitter has bodies still to come.
    pub fn is_emitting(&self) -> bool {
        self.running.is_emitting(&self.tally)
    }

    /// Whether anything lies ahead that would disturb a world at rest: an emitter's body, an event, a keyframe or a shake.
    pub fn has_more_to_come(&self) -> bool {
        self.is_emitting() || self.schedule.has_more() || self.world.has_trajectory_ahead()
    }

    /// The least and greatest corner of each box in which an emitter makes bodies.
    pub fn emitter_bounds(&self) -> impl Iterator<Item = (glam::DVec3, glam::DVec3)> {
        self.running.flow.emitters.iter().map(|emitter| (emitter.volume.min, emitter.volume.max))
    }

    /// How many bodies the emitters have made.
    pub fn emitted(&self) -> u64 {
        self.tally.emitted()
    }

    /// How many bodies were due when the emitters last acted, and found no room. They are born later.
    pub fn waiting(&self) -> u64 {
        self.tally.waiting
    }

    /// How many bodies the regions have removed.
    pub fn removed(&self) -> u64 {
        self.tally.removed
    }

    /// Whether a region will remove a body whose middle is at `point`, if nothing stops it on the way.
    #[cfg(feature = "run")]
    pub(crate) fn is_bound_for_a_region(&self, point: glam::DVec3, velocity: glam::DVec3) -> bool {
        self.running.will_remove(point, velocity, self.world.settings().gravity)
    }

    /// Lets the events, regions and emitters act, if they do so before the next step.
    pub(crate) async fn remove_and_emit(&mut self) -> Result<()> {
        let Self { world, running, tally, schedule, .. } = self;
        schedule.act(world).await?;
        let Some(round) = running.round(tally, world) else { return Ok(()) };
        let found = world.bodies_in(round.zones.clone()).await?;
        running.act(&round, found, tally, world)
    }
}
