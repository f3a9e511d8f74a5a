//! Runs a scene's events, emitters, regions and measures in every world of a batch, each by its own clock.
//!
//! It does to each world what a [`Simulation`](super::Simulation) does, with the same code. But where that would wait for
//! the device, this first finds all the worlds that would, and reads for them together.

use std::any::Any;
use std::collections::BTreeSet;

use super::flow::{Round, Running, Tally};
use super::framing::marker;
use super::measure::{BatchMeter, take_kept};
use super::schedule::Schedule;
use super::{Column, Sample, Scene};
use crate::gpu::block_on;
use crate::model::command::Zone;
use crate::world::{Acting, Script};
use crate::{Batch, Body, BodyHandle, BodyState, Result, Selection, Snapshot, World, WorldBuilder};

struct SceneScript {
    schedule: Schedule,
    running: Running,
    meter: BatchMeter,
    /// By world, how many events it has behind it.
    done: Vec<usize>,
    /// By world, what its emitters and regions have done.
    tallies: Vec<Tally>,
    /// How many events a world has behind it when it has just been reset.
    done_at_reset: usize,
    /// The tally of a world that has just been reset.
    tally_at_reset: Tally,
    /// The indices of the events that have found no body in some world.
    warned: BTreeSet<usize>,
}

impl SceneScript {
    fn new(schedule: Schedule, running: Running, meter: BatchMeter, worlds: usize) -> Self {
        let tally_at_reset = running.first_tally();
        let (done, tallies) = (vec![0; worlds], vec![tally_at_reset.clone(); worlds]);
        Self { schedule, running, meter, done, tallies, done_at_reset: 0, tally_at_reset, warned: BTreeSet::new() }
    }

    async fn act_on_events(&mut self, batch: &mut Batch) -> Result<()> {
        let mut worlds = batch.worlds_in(..)?;
        loop {
            let mut waiting = Vec::new();
            for &world in &worlds {
                let Some(own) = batch.running(world) else { continue };
                while let Some(event) = self.schedule.due_after(self.done[world as usize], own) {
                    let handles = event.covered(own);
                    if event.needs_poses() {
                        waiting.push((world, handles));
                        break;
                    }
                    self.act_on_next(world, &handles, &[], own)?;
                }
            }
            if waiting.is_empty() {
                return Ok(());
            }
            for world in worlds.into_iter().filter(|world| waiting.binary_search_by_key(world, |it| it.0).is_err()) {
                if self.round_in(world, batch).is_none() {
                    batch.finish_edits(world);
                }
            }
            batch.failures_async().await?;
            for ((world, handles), states) in waiting.iter().zip(batch.states_in(&waiting).await?) {
                batch.running(*world).map_or(Ok(()), |own| self.act_on_next(*world, handles, &states, own))?;
            }
            worlds = waiting.into_iter().map(|(world, _)| world).collect();
        }
    }

    /// As [`Event::act_on`](super::Event::act_on), for the event that is due in this world.
    fn act_on_next(&mut self, world: u32, handles: &[BodyHandle], states: &[BodyState], own: &mut World) -> Result<()> {
        let done = &mut self.done[world as usize];
        let Some(event) = self.schedule.due_after(*done, own) else { return Ok(()) };
        event.act_on(handles, states, own).map_err(|error| event.blame(error))?;
        if handles.is_empty() && self.warned.insert(*done) {
            event.warn_of_missing_body();
        }
        *done += 1;
        Ok(())
    }

    /// What the emitters and regions must do in this world before its next step, if anything.
    fn round_in(&self, world: u32, batch: &mut Batch) -> Option<Round> {
        self.running.round(&self.tallies[world as usize], batch.running(world)?)
    }

    async fn remove_and_emit(&mut self, batch: &mut Batch) -> Result<()> {
        // Worlds have other zones only while other emitters owe them bodies, so one query mostly serves them all.
        let mut queries: Vec<(Vec<Zone>, Vec<u32>, Vec<Round>)> = Vec::new();
        for world in 0..self.tallies.len() as u32 {
            let Some(round) = self.round_in(world, batch) else {
                batch.finish_edits(world);
                continue;
            };
            let index = queries.iter().position(|(zones, ..)| *zones == round.zones).unwrap_or_else(|| {
                queries.push((round.zones.clone(), Vec::new(), Vec::new()));
                queries.len() - 1
            });
            queries[index].1.push(world);
            queries[index].2.push(round);
        }
        if queries.is_empty() {
            return Ok(());
        }
        batch.failures_async().await?;
        let mut turns = Vec::new();
        for (zones, worlds, rounds) in queries {
            let found = batch.sightings_in(&worlds, zones).await?;
            turns.extend(worlds.into_iter().zip(rounds).zip(found));
        }
        turns.into_iter().try_for_each(|((world, round), found)| match batch.running(world) {
            Some(own) => self.running.act(&round, found, &mut self.tallies[world as usize], own),
            None => Ok(()),
        })
    }
}

impl Script for SceneScript {
    fn before_step<'a>(&'a mut self, batch: &'a mut Batch) -> Acting<'a> {
        Box::pin(async move {
            self.act_on_events(batch).await?;
            self.remove_and_emit(batch).await
        })
    }

    fn after_step(&mut self, batch: &mut Batch) -> Result<()> {
        self.meter.read(batch)
    }

    fn reset(&mut self, worlds: &[u32]) {
        for &world in worlds {
            self.done[world as usize] = self.done_at_reset;
            self.tallies[world as usize] = self.tally_at_reset.clone();
        }
        self.meter.reset(worlds);
    }

    fn markers(&self) -> Vec<Body> {
        self.running.flow.emitters.iter().map(|emitter| marker((emitter.volume.min, emitter.volume.max))).collect()
    }

    /// The batch's own attachments are those of a world that has just been reset.
    fn attach_to(&mut self, snapshot: &mut Snapshot, batch: &mut Batch) -> Result<()> {
        self.schedule.attach_after(self.done_at_reset, snapshot);
        self.running.attach(&self.tally_at_reset, snapshot);
        for ((own, &done), tally) in snapshot.own_worlds_mut().zip(&self.done).zip(&self.tallies) {
            self.schedule.attach_after(done, own);
            self.running.attach(tally, own);
        }
        self.meter.attach_to(snapshot, batch)
    }
}

impl Scene {
    /// `worlds` copies of the scene, with its settings. Its events, emitters, regions and measures act in each of them as
    /// they would in a [`Simulation`](super::Simulation).
    ///
    /// ```
    /// use tumble::scene::Scene;
    /// use tumble::{Backend, World};
    ///
    /// let mut batch = Scene::built_in("stack", Some(3), 1)?.batch(World::builder().backend(Backend::Cpu), 10)?;
    /// batch.step()?;
    /// assert_eq!(batch.poses(..)?.len(), 10 * batch.slot_count());
    /// # Ok::<(), tumble::Error>(())
    /// ```
    pub fn batch(&self, builder: WorldBuilder, worlds: usize) -> Result<Batch> {
        let (builder, bodies) = (builder.settings(self.settings.clone()), self.bodies.iter().cloned());
        let joints = self.joints.iter().map(|it| (it.a, it.b, it.joint.clone()));
        if self.flow.emitters.len() + self.flow.regions.len() + self.events.len() + self.measures.len() == 0 {
            return Batch::new(builder, worlds, bodies, joints);
        }
        let (running, schedule) = (Running::new(self)?, Schedule::new(self)?);
        let mut batch = Batch::start(builder, worlds, bodies, joints, Some(&running.flow.forecast()?))?;
        let meter = BatchMeter::new(&self.measures, &self.bodies, &mut batch)?;
        batch.script = Some(Box::new(SceneScript::new(schedule, running, meter, worlds)));
        Ok(batch)
    }
}

/// These are the like-named methods of a [`Simulation`](super::Simulation), for a batch that was made of a [`Scene`]. A
/// sample has the batch's step count and time, and counts start again when a world is reset.
impl Batch {
    /// What each of a [`Sample`]'s values is. It is empty if the scene measures nothing.
    pub fn columns(&self) -> &[Column] {
        self.scene_script().map_or(&[], |script| script.meter.columns())
    }

    /// Keeps the samples of every step from now on, for [`take_samples`](Self::take_samples).
    pub fn keep_samples(&mut self) {
        self.with_meter(|meter, _| _ = meter.kept.get_or_insert_default());
    }

    /// For each kept step that the device has finished, a sample of every world. It does not wait. They pile up until you
    /// take them.
    pub fn take_samples(&mut self) -> Result<Vec<Vec<Sample>>> {
        let taken = self.with_meter(|meter, batch| {
            let outcome = meter.take_in(batch);
            take_kept(&mut meter.kept, outcome)
        });
        taken.unwrap_or(Ok(Vec::new()))
    }

    /// The last step's sample of each of these worlds, if it has taken one. It waits for the device.
    pub fn latest_samples(&mut self, worlds: impl Into<Selection>) -> Result<Vec<Option<Sample>>> {
        block_on(self.latest_samples_async(worlds))
    }

    /// As [`latest_samples`](Self::latest_samples), without blocking the thread.
    pub async fn latest_samples_async(&mut self, worlds: impl Into<Selection>) -> Result<Vec<Option<Sample>>> {
        let worlds = self.worlds_in(worlds)?;
        self.wait_async().await?;
        self.with_meter(BatchMeter::take_in).transpose()?;
        let (step, time) = (self.common().step_count(), self.common().time());
        let latest = |world| Some(Sample { step, time, ..self.scene_script()?.meter.latest(world)?.clone() });
        Ok(worlds.into_iter().map(latest).collect())
    }

    /// Whether anything lies ahead in any world that would disturb it at rest: an emitter's body, an event, a keyframe or a
    /// shake.
    pub fn has_more_to_come(&self) -> bool {
        let is_scripted = |script: &SceneScript, world: usize| {
            script.schedule.has_more_after(script.done[world]) || script.running.is_emitting(&script.tallies[world])
        };
        (0..self.world_count() as u32).filter(|&world| !self.is_stopped(world)).any(|world| {
            self.record_of(world).has_trajectory_ahead()
                || self.scene_script().is_some_and(|it| is_scripted(it, world as usize))
        })
    }

    /// How many bodies the emitters have made in each of these worlds.
    pub fn emitted(&self, worlds: impl Into<Selection>) -> Result<Vec<u64>> {
        self.counts(worlds, Tally::emitted)
    }

    /// How many bodies found no room in each of these worlds when the emitters last acted. They are born later.
    pub fn waiting(&self, worlds: impl Into<Selection>) -> Result<Vec<u64>> {
        self.counts(worlds, |tally| tally.waiting)
    }

    /// How many bodies the regions have removed from each of these worlds.
    pub fn removed(&self, worlds: impl Into<Selection>) -> Result<Vec<u64>> {
        self.counts(worlds, |tally| tally.removed)
    }

    /// Replaces the samples that are kept, those on their way included, and whether any are. It waits for the device.
    #[cfg(feature = "run")]
    pub(crate) fn swap_kept_samples(&mut self, kept: Option<Vec<Vec<Sample>>>) -> Result<Option<Vec<Vec<Sample>>>> {
        let swapped = self.with_meter(|meter, batch| {
            let outcome = batch.wait().and_then(|()| meter.take_in(batch));
            let earlier = std::mem::replace(&mut meter.kept, kept);
            outcome.map(|()| earlier)
        });
        swapped.unwrap_or(Ok(None))
    }

    /// Whether a region will remove a body whose middle is at `point`, if nothing stops it on the way.
    #[cfg(feature = "run")]
    pub(crate) fn is_bound_for_a_region(&self, point: glam::DVec3, velocity: glam::DVec3) -> bool {
        self.scene_script().is_some_and(|it| it.running.will_remove(point, velocity, self.common().settings().gravity))
    }

    /// Whether the events, emitters, regions or measures of a lone world's snapshot still act.
    pub(crate) fn has_script_to_run(snapshot: &Snapshot) -> Result<bool> {
        let running = Running::resume(snapshot)?;
        Ok(running.is_emitting(&running.tally_in(snapshot)?)
            || !running.flow.regions.is_empty()
            || Schedule::resume(snapshot)?.has_more()
            || BatchMeter::is_in(snapshot)?)
    }

    /// For a batch that has just been made of the snapshot, and its worlds of these.
    pub(crate) fn resume_script(&mut self, snapshot: &Snapshot, worlds: &[&Snapshot]) -> Result<()> {
        let (running, schedule) = (Running::resume(snapshot)?, Schedule::resume(snapshot)?);
        let mut script = SceneScript::new(schedule, running, BatchMeter::resume(snapshot, worlds, self)?, 0);
        script.done_at_reset = Schedule::done_in(snapshot)?;
        script.tally_at_reset = script.running.tally_in(snapshot)?;
        for own in worlds {
            script.done.push(Schedule::done_in(own)?);
            script.tallies.push(script.running.tally_in(own)?);
        }
        self.script = Some(Box::new(script));
        Ok(())
    }

    fn counts(&self, worlds: impl Into<Selection>, count: fn(&Tally) -> u64) -> Result<Vec<u64>> {
        let of = |world: u32| self.scene_script().map_or(0, |script| count(&script.tallies[world as usize]));
        Ok(self.worlds_in(worlds)?.into_iter().map(of).collect())
    }

    fn scene_script(&self) -> Option<&SceneScript> {
        (self.script.as_deref()? as &dyn Any).downcast_ref()
    }

    fn with_meter<T>(&mut self, act: impl FnOnce(&mut BatchMeter, &mut Self) -> T) -> Option<T> {
        self.with_script(|script, batch| {
            Some(act(&mut (script as &mut dyn Any).downcast_mut::<SceneScript>()?.meter, batch))
        })?
    }
}
