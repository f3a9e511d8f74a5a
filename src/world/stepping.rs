//! Sends steps to the backend, and takes in its replies.

use super::{Awaited, World};
use crate::gpu::block_on;
use crate::model::command::{Command, Fault, InternalReport, Reply, StepPlan, StepReport};
use crate::model::tuning::Demand;
use crate::model::{Error, Result, Tuning};

type Encoder<'a> = Option<&'a mut wgpu::CommandEncoder>;

impl World {
    /// Queues one step and submits it. It waits for the device while [`MAX_STEPS_IN_FLIGHT`](Self::MAX_STEPS_IN_FLIGHT)
    /// steps, or twice as many [internal steps](Tuning::internal_steps), are unconfirmed. Otherwise it returns before the
    /// step has run, so an error may come from an earlier step. A world on the CPU steps at once.
    pub fn step(&mut self) -> Result<()> {
        block_on(self.step_async())
    }

    /// As [`step`](Self::step), without blocking the thread.
    pub async fn step_async(&mut self) -> Result<()> {
        self.poll()?;
        while self.steps_in_flight() >= Self::MAX_STEPS_IN_FLIGHT {
            self.wait_for_oldest().await?;
        }
        self.send_step(None)?;
        while self.engine.has_backlog() {
            match self.wait_for_oldest().await {
                // The step has been taken, and each later poll sends more of it.
                Err(Error::WouldBlock) => break,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Records the queued edits and one step into your encoder. It does not wait for the device: if that is too far
    /// behind, it returns [`Error::Busy`] and the step is not taken. It does compile any shader that the step is the first
    /// to need, unless [`warm_up`](Self::warm_up) has.
    ///
    /// Always submit the encoder, even after `Busy`, and before you call anything else that uses the device: `step`,
    /// `poll`, `wait`, `flush` or a read. Several steps may share an encoder. A world on the CPU steps at once.
    ///
    /// If a step outgrows a buffer, or needs more internal steps than were foreseen, the pose buffers hold still. A later
    /// call records it and those behind it again, with the same results as if that had been known.
    pub fn record_step(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.collect(Some(encoder))?;
        if self.steps_in_flight() >= Self::MAX_STEPS_IN_FLIGHT {
            return Err(Error::Busy);
        }
        self.send_step(Some(encoder))
    }

    /// Submits the queued edits without a step, so that the pose buffers show them.
    pub fn flush(&mut self) -> Result<()> {
        self.send_edits(None)
    }

    /// Compiles the shaders that the present scene needs, and waits. Otherwise the first step does so.
    pub fn warm_up(&mut self) -> Result<()> {
        block_on(self.warm_up_async(|_, _| ()))
    }

    /// As [`warm_up`](Self::warm_up). Before each shader, `progress` gets the number done and the number in all. A
    /// browser compiles them in the background. Elsewhere the driver compiles them on this thread.
    pub async fn warm_up_async(&mut self, progress: impl FnMut(usize, usize)) -> Result<()> {
        self.flush()?;
        let plan = self.next_plan();
        if let Some(engine) = self.engine.as_gpu_mut() {
            let outcome = async {
                engine.warm_up(plan, progress).await?;
                engine.gpu().wait_async().await
            };
            let outcome = outcome.await;
            self.check(outcome.map_err(Fault::from))?;
        }
        self.wait_async().await
    }

    /// Takes in what the device has finished, without waiting: statistics, events and readbacks.
    pub fn poll(&mut self) -> Result<()> {
        self.collect(None)
    }

    /// Waits until every step is confirmed.
    pub fn wait(&mut self) -> Result<()> {
        block_on(self.wait_async())
    }

    /// As [`wait`](Self::wait), without blocking the thread. It works with any executor.
    pub async fn wait_async(&mut self) -> Result<()> {
        self.poll()?;
        while !self.awaited.is_empty() {
            self.wait_for_oldest().await?;
        }
        Ok(())
    }

    /// Steps that have been queued and not yet confirmed.
    pub fn steps_in_flight(&self) -> usize {
        self.awaited.iter().filter(|awaited| matches!(awaited, Awaited::Step(_))).count()
    }

    /// Steps queued since the world began.
    pub fn step_count(&self) -> u64 {
        self.clock.steps
    }

    /// The simulated time after those steps, s.
    pub fn time(&self) -> f64 {
        self.clock.time
    }

    /// The substeps, internal steps and bounce threshold that the next step will use while nothing is fast.
    ///
    /// They are chosen from the bodies present at the first step, and again when one step's spawns make up a quarter
    /// of the dynamic bodies. The chosen substeps never fall.
    pub fn tuning(&self) -> Tuning {
        self.next_demand()
            .tuning(&self.settings)
            .for_joints(&self.settings, self.registry.joint_substeps(&self.settings))
    }

    fn next_demand(&self) -> Demand {
        let newborn = &self.registry.newborn;
        let demand = Demand { frequency: self.demand.frequency.max(self.registry.shake_frequency), ..self.demand };
        if newborn.is_empty() || 4 * newborn.len() < self.registry.dynamic_count {
            return demand;
        }
        demand.max(Demand::of(newborn.iter().filter_map(|&handle| self.body(handle).ok()), self.settings.gravity))
    }

    /// Chooses as if these bodies, which are yet to come, were here.
    pub(crate) fn expect(&mut self, bodies: &[crate::Body]) {
        self.demand = self.demand.max(Demand::of(bodies, self.settings.gravity));
    }

    /// Whether a keyframe or the end of a shake lies ahead.
    #[cfg(feature = "scene")]
    pub(crate) fn has_trajectory_ahead(&self) -> bool {
        self.registry.courses.values().any(|course| course.end() > self.clock.time)
    }

    /// Settles the choice for the bodies spawned so far.
    pub(super) fn weigh_newborn(&mut self) {
        self.demand = self.next_demand();
        self.registry.newborn = Vec::new();
    }

    pub(crate) fn next_plan(&mut self) -> StepPlan {
        self.weigh_newborn();
        let Tuning { substeps, internal_steps: base_steps, bounce_threshold, .. } = self.tuning();
        let (settings, clock) = (&self.settings, &self.clock);
        self.registry.uses.events |= settings.event_threshold.is_some();
        StepPlan {
            gravity: settings.gravity,
            dt: settings.dt,
            time: clock.time,
            number: (clock.steps + 1) as u32,
            base_steps,
            substeps,
            pull: self.demand.pull(settings, settings.dt / f64::from(base_steps)),
            thickness: self.demand.thickness,
            bounce_threshold,
            sleeping: settings.sleeping,
            // Another substep gives contacts another stiffness, and so moves every equilibrium.
            wake_all: clock.unsettled || (clock.dt, clock.substeps) != (settings.dt, substeps),
            event_threshold: settings.event_threshold,
            uses: self.registry.uses,
            variants: self.batch_log.as_ref().map(|log| log.variants).unwrap_or_default(),
            last_cut: None,
            cohort: None,
        }
    }

    fn send_step(&mut self, mut encoder: Encoder) -> Result<()> {
        self.registry.retire_broken_joints();
        self.send_edits(encoder.as_deref_mut())?;
        let plan = self.next_plan();
        let command = match &mut self.batch_log {
            Some(log) => log.step_command(plan),
            None => Command::Step(plan),
        };
        if plan.dt > 0.0 {
            self.send(command, Awaited::Step(self.clock.steps + 1), encoder)?;
        }
        self.count_step(&plan);
        Ok(())
    }

    /// Moves the clock and the pools of slots on, once a step has been sent.
    pub(super) fn count_step(&mut self, plan: &StepPlan) {
        if plan.dt > 0.0 {
            (self.clock.dt, self.clock.substeps, self.clock.unsettled) = (plan.dt, plan.substeps, false);
            self.clock.time += plan.dt;
            self.registry.body_pool.tick();
            self.registry.collider_pool.tick();
            self.registry.joints.tick();
            self.registry.first_unstepped_id = self.registry.next_id;
        } else if self.steps_in_flight() == 0 {
            self.stats.step += 1;
        }
        self.clock.steps += 1;
    }

    fn send_edits(&mut self, encoder: Encoder) -> Result<()> {
        match self.registry.take_edits() {
            Some(edits) => self.send(Command::Edit(edits), Awaited::Edit, encoder),
            None => self.check(Ok(())),
        }
    }

    pub(super) fn send(&mut self, command: Command, awaited: Awaited, encoder: Encoder) -> Result<()> {
        self.check(Ok(()))?;
        self.awaited.push_back(awaited);
        let outcome = self.engine.send(command, encoder);
        self.check(outcome)
    }

    fn collect(&mut self, encoder: Encoder) -> Result<()> {
        self.check(Ok(()))?;
        let outcome = self.engine.poll(encoder);
        self.check(outcome)
    }

    /// Waits until the device has finished the oldest command, and takes it in. Every call that waits comes here.
    pub(super) async fn wait_for_oldest(&mut self) -> Result<()> {
        if let Some(engine) = self.engine.as_gpu_mut() {
            let outcome = engine.queue.wait_for_oldest().await;
            self.check(outcome.map_err(Fault::from))?;
        }
        self.poll()
    }

    fn take_in(&mut self, step: u64, report: StepReport) {
        let StepReport { awake, manifolds, has_had_failure, broken_joints, internal_steps, stage_ms } = report;
        self.stats.internal_steps += internal_steps.len() as u64;
        (self.stats.step, self.stats.awake, self.stats.manifolds, self.stats.stage_ms) =
            (step, awake, manifolds, stage_ms);
        if let Some(log) = &mut self.batch_log {
            let base_steps = self.demand.tuning(&self.settings).internal_steps;
            log.confirm_breaks(step, broken_joints);
            let whole_step = log.take_in(step, internal_steps, has_had_failure, &self.registry);
            let whole_step = InternalReport { length: base_steps.into(), ..whole_step };
            return self.watch.observe(step, &whole_step, |body| log.locate(body, &self.registry));
        }
        self.registry.joints.confirm_step(step, broken_joints);
        internal_steps.iter().for_each(|report| self.watch.observe(step, report, |slot| (&self.registry, slot)));
        self.events.add(step, internal_steps.into_iter().map(|report| report.events), &self.registry);
    }

    /// Delivers the replies that have arrived, and then turns a fault into the error that ends the world.
    pub(super) fn check(&mut self, outcome: Result<(), Fault>) -> Result<()> {
        while let Some(reply) = self.engine.next_reply() {
            match (self.awaited.pop_front(), reply) {
                (Some(Awaited::Step(step)), Reply::Stepped(report)) => self.take_in(step, report),
                (Some(Awaited::Query(deliver)), reply) => deliver(&self.registry, Ok(reply)),
                (Some(Awaited::Reset(worlds)), _) => self.batch_log.iter_mut().for_each(|log| log.reset(&worlds)),
                _ => {}
            }
        }
        self.engine.count_into(&mut self.stats);
        let step = self.stats.step + 1;
        match outcome {
            Ok(()) => {}
            Err(Fault::Other(error @ (Error::NotSubmitted | Error::WouldBlock))) => return Err(error),
            Err(Fault::Other(error)) => self.failure = Some(error.ending_the_world()),
            Err(Fault::NonFinite(slot)) => {
                let (body, handle) = (self.registry.describe(slot), self.registry.last_in(slot));
                self.failure = Some(Error::NonFinite { body, handle, step })
            }
            Err(Fault::Crowded(slot)) => {
                let (body, handle) = (self.registry.describe(slot), self.registry.last_in(slot));
                self.failure = Some(Error::Crowded { body, handle, step })
            }
        }
        let Some(failure) = &self.failure else { return Ok(()) };
        for awaited in std::mem::take(&mut self.awaited) {
            match awaited {
                Awaited::Query(deliver) => deliver(&self.registry, Err(failure.clone())),
                other => self.awaited.push_back(other),
            }
        }
        Err(failure.clone())
    }
}
