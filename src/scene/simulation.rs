//! A world together with its scene's emitters and regions.

use serde::{Deserialize, Serialize};

use super::flow::{self, Clearance, Flow, Placed, Region};
use super::measure::Meter;
use super::schedule::Schedule;
use super::{Column, Sample, Scene, file};
use crate::gpu::block_on;
use crate::{Batch, Body, BodyHandle, BodyKind, Error, Result, Snapshot, World, WorldBuilder};

/// Emitters and regions act before every step whose number is a multiple of this. They must wait for the device
/// to learn which bodies are near them, and fixed step numbers keep the result repeatable.
const ROUND_STEPS: u64 = 8;
const ATTACHMENT: &str = "tumble.simulation";
const ATTACHMENT_VERSION: u8 = 1;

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
    flow: Flow,
    record: Record,
    meter: Meter,
    schedule: Schedule,
}

/// What a snapshot keeps. Its fields are version 1 of the attachment.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// The emitters and regions as a scene file. A new run reads them from here as a resumed one does, so both
    /// build their hulls and meshes from the same numbers.
    flow: String,
    /// By each emitter.
    born: Vec<u64>,
    removed: u64,
    waiting: u64,
}

impl Simulation {
    /// Builds a world with the scene's settings, bodies and joints.
    pub fn new(scene: &Scene, builder: WorldBuilder) -> Result<Self> {
        let text = Scene { flow: scene.flow.clone(), ..Scene::default() }.to_toml();
        let flow = file::read_flow(&text)?;
        let schedule = Schedule::new(scene)?;
        let mut world = builder.settings(scene.settings.clone()).build()?;
        world.expect(&flow.forecast()?);
        let handles = world.spawn_batch(scene.bodies.iter().cloned())?;
        scene.join(&mut world, &handles)?;
        let meter = Meter::new(&scene.measures, &scene.bodies, &mut world)?;
        Ok(Self {
            world,
            meter,
            schedule,
            record: Record { flow: text, born: vec![0; flow.emitters.len()], ..Record::default() },
            flow,
        })
    }

    /// Goes on exactly where the snapshot was taken, and needs no other file.
    pub fn resume(snapshot: &Snapshot, builder: WorldBuilder) -> Result<Self> {
        let damaged = || Error::invalid("snapshot", "has damaged emitters: use another copy");
        let record: Record = match snapshot.attachment(ATTACHMENT) {
            None => Record::default(),
            Some([ATTACHMENT_VERSION, bytes @ ..]) => postcard::from_bytes(bytes).map_err(|_| damaged())?,
            Some(_) => return Err(Error::invalid("snapshot", "has emitters from a newer release: update Tumble")),
        };
        let flow = file::read_flow(&record.flow).map_err(|_| damaged())?;
        if flow.emitters.len() != record.born.len() {
            return Err(damaged());
        }
        let schedule = Schedule::resume(snapshot)?;
        let mut world = builder.restore(snapshot)?;
        Ok(Self { meter: Meter::resume(snapshot, &mut world)?, world, flow, record, schedule })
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
        let bytes = postcard::to_extend(&self.record, vec![ATTACHMENT_VERSION]).expect("plain data always encodes");
        snapshot.attach(ATTACHMENT, bytes);
        self.schedule.attach_to(&mut snapshot);
        self.meter.attach_to(&mut snapshot, &mut self.world)?;
        Ok(snapshot)
    }

    /// `worlds` [copies](WorldBuilder::restore_copies) of the simulation as it is now. It waits for the device. One whose
    /// emitters or events have not finished is refused, as is one with regions or measures.
    pub fn batch(&mut self, builder: WorldBuilder, worlds: usize) -> Result<Batch> {
        let tables = [
            ("emitter", self.is_emitting()),
            ("region", !self.flow.regions.is_empty()),
            ("event", self.schedule.has_more()),
            ("measure", !self.columns().is_empty()),
        ];
        if let Some((table, _)) = tables.into_iter().find(|&(_, acts)| acts) {
            let problem = format!("cannot yet be made of a run whose [[{table}]] still acts: run it alone");
            return Err(Error::invalid("worlds", problem));
        }
        builder.restore_copies(&self.snapshot()?, worlds)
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
        let samples = self.meter.kept.as_mut().map(std::mem::take).unwrap_or_default();
        // Samples from before a failure are still good, and the next call reports the failure.
        if samples.is_empty() { outcome.map(|()| samples) } else { Ok(samples) }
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
        self.flow
            .emitters
            .iter()
            .zip(&self.record.born)
            .any(|(emitter, &born)| born < emitter.count.unwrap_or(u64::MAX))
    }

    /// Whether anything lies ahead that would disturb a world at rest: an emitter's body, an event, a keyframe or a shake.
    pub fn has_more_to_come(&self) -> bool {
        self.is_emitting() || self.schedule.has_more() || self.world.has_trajectory_ahead()
    }

    /// The least and greatest corner of each box in which an emitter makes bodies.
    pub fn emitter_bounds(&self) -> impl Iterator<Item = (glam::DVec3, glam::DVec3)> {
        self.flow.emitters.iter().map(|emitter| (emitter.volume.min, emitter.volume.max))
    }

    /// How many bodies the emitters have made.
    pub fn emitted(&self) -> u64 {
        self.record.born.iter().fold(0, |sum, &born| sum.saturating_add(born))
    }

    /// How many bodies were due when the emitters last acted, and found no room. They are born later.
    pub fn waiting(&self) -> u64 {
        self.record.waiting
    }

    /// How many bodies the regions have removed.
    pub fn removed(&self) -> u64 {
        self.record.removed
    }

    /// Whether a region will remove a body whose middle is at `point`, if nothing stops it on the way.
    #[cfg(feature = "run")]
    pub(crate) fn is_bound_for_a_region(&self, point: glam::DVec3, velocity: glam::DVec3) -> bool {
        self.flow.regions.iter().any(|region| region.lies_ahead_of(point, velocity, self.world.settings().gravity))
    }

    /// Lets the events, regions and emitters act, if they do so before the next step.
    pub(crate) async fn remove_and_emit(&mut self) -> Result<()> {
        let Self { world, flow, record, schedule, .. } = self;
        schedule.act(world).await?;
        if !world.step_count().is_multiple_of(ROUND_STEPS) {
            return Ok(());
        }
        let due: Vec<u64> = flow.emitters.iter().map(|emitter| emitter.due(world.time())).collect();
        let emitting = flow.emitters.iter().zip(due.iter().zip(&record.born)).filter(|(_, (due, born))| born < due);
        let mut reaches: Vec<_> = emitting.map(|(emitter, _)| emitter.reach()).collect();
        let zones: Vec<_> = flow.regions.iter().map(Region::zone).chain(flow::covering(&mut reaches)).collect();
        if zones.is_empty() {
            return Ok(());
        }
        let mut leaving: Vec<BodyHandle> = Vec::new();
        let mut clearance = Clearance::new(&reaches);
        for (handle, position, rotation) in world.bodies_in(zones).await? {
            let placed = Placed { body: world.body(handle)?, position, rotation };
            if placed.body.kind == BodyKind::Dynamic
                && flow.regions.iter().any(|region| region.removes(placed.middle()))
            {
                leaving.push(handle);
            } else {
                clearance.add(placed)?;
            }
        }
        let mut newborn: Vec<Body> = Vec::new();
        let mut born = record.born.clone();
        for ((emitter, born), &due) in
            flow.emitters.iter().zip(&mut born).zip(&due).filter(|((_, born), due)| **born < **due)
        {
            let batch = emitter.births(*born..due, world.step_count(), &mut clearance)?;
            *born += batch.len() as u64;
            newborn.extend(batch);
        }

        world.remove_batch(&leaving)?;
        record.removed = record.removed.saturating_add(leaving.len() as u64);
        world.spawn_batch(newborn)?;
        record.waiting =
            due.iter().zip(&born).fold(0, |sum, (due, &born)| sum.saturating_add(due.saturating_sub(born)));
        record.born = born;
        Ok(())
    }
}
