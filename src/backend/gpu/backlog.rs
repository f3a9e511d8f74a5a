//! Cuts steps into internal steps as it feeds the queue, and cuts them afresh when the device declines one.

use super::GpuEngine;
use super::work::{Action, History, Scene, Task};
use crate::gpu::Counters;
use crate::model::command::{Query, StepParams, StepPlan};
use crate::model::course::Courses;
use crate::model::{Error, Result};
use crate::step::SceneSize;
use crate::step::common::gpu::COLLIDER_CAPACITY;
use crate::step::order::LEAST_STEPS_BETWEEN;
use crate::step::order::gpu::WANTS_ORDER;
use crate::step::pacing::gpu::{COUNTDOWN, NEEDED_LEVEL};
use crate::step::pacing::{MAX_LEVEL, Progress};

/// The internal steps that may be unconfirmed before more wait in the backlog. All of them are recorded in vain if the
/// oldest is declined, and one step can have thousands.
const MAX_INTERNAL_STEPS_IN_FLIGHT: usize = 16;
/// A sound device declines an internal step once to correct the host's prediction, once to search all pairs afresh, and
/// then once for each level.
const MAX_DECLINES: u32 = MAX_LEVEL + 2;

/// A command that the queue has yet to get.
pub enum Pending {
    Step { progress: Progress, is_observed: bool, courses: Courses },
    Other(Action),
}

/// How the host's prediction of the level stands.
#[derive(Default)]
pub struct Forecast {
    in_flight: usize,
    /// By the latest confirmed internal step. Those to come are taken to need the same.
    needed_level: u32,
    /// In a row.
    declines: u32,
}

/// When the spatial order is next renewed.
#[derive(Default)]
pub struct Ordering {
    pub is_wanted: bool,
    /// Until it may be.
    pub steps_to_wait: u32,
}

impl GpuEngine {
    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Records the command and all before it, so that the buffers have room for what it adds.
    pub(super) fn push(&mut self, action: Action, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<()> {
        self.backlog.push_back((Pending::Other(action), self.scene));
        self.record_backlog(usize::MAX, encoder)
    }

    pub(super) fn push_step(&mut self, plan: StepPlan, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<()> {
        let is_observed = std::mem::take(&mut self.observes_next_step);
        // A step that has been probed is under way, and so is one that another cohort has taken.
        let is_under_way = is_observed || plan.cohort.is_some_and(|cohort| !cohort.is_first);
        if self.ordering.is_wanted && self.ordering.steps_to_wait == 0 && !is_under_way {
            // An ordering sorts with the step's buffers, which a world that was just restored has yet to size.
            self.prepare_step(&Progress::new(plan).next(self.history.pacing));
            self.ordering = Ordering { is_wanted: false, steps_to_wait: LEAST_STEPS_BETWEEN };
            self.backlog.push_back((Pending::Other(Action::Order), self.scene));
        }
        self.ordering.steps_to_wait = self.ordering.steps_to_wait.saturating_sub(1);
        self.backlog.push_back((
            Pending::Step { progress: Progress::new(plan), is_observed, courses: self.courses.clone() },
            self.scene,
        ));
        self.feed(encoder)
    }

    /// A caller's encoder gets the whole backlog, since the caller draws the result from it.
    pub(super) fn feed(&mut self, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<()> {
        self.record_backlog(if encoder.is_some() { usize::MAX } else { MAX_INTERNAL_STEPS_IN_FLIGHT }, encoder)
    }

    fn record_backlog(&mut self, most_in_flight: usize, mut encoder: Option<&mut wgpu::CommandEncoder>) -> Result<()> {
        while let Some((pending, scene)) = self.backlog.pop_front_if(|(pending, _)| {
            matches!(pending, Pending::Other(_)) || self.forecast.in_flight < most_in_flight
        }) {
            let history = self.history;
            let action = match pending {
                Pending::Other(action) => action,
                Pending::Step { progress, is_observed, courses } => {
                    self.cut_internal_step(progress, is_observed, courses, scene)
                }
            };
            self.history.has_ray_tree = match action {
                Action::Query { query: Query::Rays(_), .. } => true,
                Action::Query { .. } | Action::AddForces(_) => history.has_ray_tree,
                _ => false,
            };
            self.queue.send(Task { action, scene, history }, encoder.as_deref_mut())?;
        }
        Ok(())
    }

    /// Leaves the rest of the step at the front of the backlog.
    fn cut_internal_step(&mut self, progress: Progress, is_observed: bool, courses: Courses, scene: Scene) -> Action {
        let pacing = self.history.pacing;
        let (params, pacing) = match scene.copies {
            Some(_) => (progress.next_round(pacing.level()), pacing),
            None => {
                let params = progress.next(pacing);
                (params, pacing.after(&params, self.forecast.needed_level))
            }
        };
        self.prepare_step(&params);
        self.history =
            History { pacing, substeps_so_far: params.substeps_so_far, was_split: params.is_split(), ..self.history };
        if let Some(progress) = progress.after(&params) {
            self.backlog.push_front((Pending::Step { progress, is_observed: false, courses: courses.clone() }, scene));
        }
        self.forecast.in_flight += 1;
        Action::Step { progress, params, is_observed, courses }
    }

    /// Makes room for the next internal step.
    pub(super) fn prepare_step(&mut self, params: &StepParams) {
        let colliders = self.queue.capacities().get(&COLLIDER_CAPACITY);
        let size = SceneSize {
            colliders,
            uses: params.uses,
            is_split: params.is_split(),
            traits: self.scene.traits,
            contact_capacity: self.contact_capacity,
        };
        size.first_guesses().for_each(|(capacity, count)| self.queue.reserve(capacity, count));
    }

    /// Takes in the counters of an internal step that has run to its end.
    pub(super) fn confirm(&mut self, counters: &Counters) {
        self.forecast =
            Forecast { in_flight: self.forecast.in_flight - 1, needed_level: counters.get(&NEEDED_LEVEL), declines: 0 };
        self.ordering.is_wanted = counters.get(&WANTS_ORDER) != 0;
        // A batch's highest level is taken to stay as it was last seen, since a round too many changes nothing.
        if self.forecast.in_flight == 0 || self.scene.copies.is_some() {
            self.history.pacing.countdown = counters.get(&COUNTDOWN);
        }
    }

    /// Puts a declined internal step, and the tasks that were behind it, back at the front of the backlog.
    pub(super) fn take_back(&mut self, counters: &Counters, tasks: Vec<Task>) -> Result<()> {
        self.forecast =
            Forecast { in_flight: 0, needed_level: counters.get(&NEEDED_LEVEL), declines: self.forecast.declines + 1 };
        if self.forecast.declines > MAX_DECLINES {
            return Err(Error::Device("it keeps declining a step, whatever its length".into()));
        }
        // What is left of a step follows from its earliest internal step among the tasks, so its later ones are dropped.
        self.backlog
            .pop_front_if(|(pending, _)| matches!(pending, Pending::Step { progress, .. } if progress.has_begun()));
        for (index, Task { action, scene, history }) in tasks.into_iter().enumerate().rev() {
            self.history = history;
            match action {
                Action::Step { progress, .. } if index > 0 && progress.has_begun() => {}
                Action::Step { progress, is_observed, courses, .. } => {
                    self.backlog.push_front((Pending::Step { progress, is_observed, courses }, scene))
                }
                Action::Probe(..) => {}
                other => self.backlog.push_front((Pending::Other(other), scene)),
            }
        }
        self.history.pacing.countdown = counters.get(&COUNTDOWN);
        Ok(())
    }
}
