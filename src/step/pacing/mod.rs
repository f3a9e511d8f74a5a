//! Cuts a step into *internal steps*. Each runs every stage, collision detection included.
//!
//! The host knows how many *base steps* a step has, from the bodies' size, the forces and `dt`. A base step is halved
//! `level` times more while bodies meet at speed. An internal step finds out for itself that it is too long, before it has
//! changed anything, and is then *declined* and taken again at a higher level. That happens if:
//!
//! - two near colliders travel more than [`MAX_TRAVEL`] thicknesses against each other, by moving or by turning; or
//! - the swept AABBs are so large that the broadphase is crowded.
//!
//! A level that has been needed is held for [`LEVEL_HOLD`] base steps, and then falls by one in each so many more. The
//! level thus follows from the simulation's state alone. On the GPU the host only predicts it, so that it need not wait;
//! the planner has the true one, and declines a step that was recorded with another.

pub mod gpu;
#[cfg(test)]
mod tests;

use super::Declarations;
use crate::gpu::constants;
use crate::model::command::{StepParams, StepPlan};
use crate::model::state::Pacing;

pub static DECLARATIONS: Declarations = &[CONSTANTS, gpu::DECLARATIONS];

constants! { CONSTANTS:
    /// In thicknesses of the thinner dynamic collider. At 1, a pile of mixed shapes costs 1.8 times as much.
    MAX_TRAVEL: f64 = 4.0;
    /// The highest level that travel asks for. Beyond it, speculative contacts and continuous collision do alone.
    MAX_TRAVEL_LEVEL: u32 = 3;
    /// The highest that a crowd asks for. One that is still too dense is an error.
    MAX_LEVEL: u32 = 6;
    /// Long enough that the level does not flicker, since each change that the host did not foresee costs a recording.
    LEVEL_HOLD: u32 = 8;
    /// Progress is counted in the shortest internal steps that there are.
    TICKS_PER_BASE_STEP: u32 = 1 << MAX_LEVEL;
}

/// A refined step keeps this many substeps if its base step has them, since a lone one cannot correct its own error.
const LEAST_REFINED_SUBSTEPS: u32 = 2;

/// The level at which a pair would travel no more than [`MAX_TRAVEL`], if it travels `thicknesses` in a step at `level`.
pub fn level_for(thicknesses: f64, level: u32) -> u32 {
    let in_base_step = thicknesses * f64::from(1 << level);
    (0..MAX_TRAVEL_LEVEL).filter(|&lower| in_base_step > MAX_TRAVEL * f64::from(1 << lower)).count() as u32
}

impl Pacing {
    pub fn level(self) -> u32 {
        self.countdown.div_ceil(LEVEL_HOLD)
    }

    pub fn raised_to(self, level: u32) -> Self {
        Self { countdown: self.countdown.max(level * LEVEL_HOLD), ..self }
    }

    /// Once an internal step has been taken, in which `needed_level` would have been enough.
    pub fn after(self, params: &StepParams, needed_level: u32) -> Self {
        let countdown = self.countdown.saturating_sub(params.ends_base_step.into());
        Self { countdown, last_substep: params.substep() }.raised_to(needed_level)
    }
}

/// A step, and how much of it has been taken.
#[derive(Clone, Copy)]
pub struct Progress {
    plan: StepPlan,
    ticks: u32,
    /// In a batch, the level of the next [round](super::worlds).
    round_level: u32,
}

impl Progress {
    pub fn new(plan: StepPlan) -> Self {
        Self { plan, ticks: 0, round_level: 0 }
    }

    pub fn has_begun(&self) -> bool {
        self.ticks > 0 || self.round_level > 0
    }

    /// The step's number, and the ticks of the present base step that lie behind.
    pub fn step_and_tick(&self) -> (u32, u32) {
        (self.plan.number, self.ticks % TICKS_PER_BASE_STEP)
    }

    /// The next round of a batch, none of whose worlds is above `top_level`.
    pub fn next_round(&self, top_level: u32) -> StepParams {
        StepParams { top_level: top_level.max(self.round_level), ..self.next_at(self.round_level, 0.0) }
    }

    /// That round's `impulse_scale`: for a world that has taken no internal step, and then by the level of its last.
    pub fn impulse_scales(&self) -> [f64; MAX_LEVEL as usize + 2] {
        // A world that takes a step's first round took its last internal step in the step before.
        let last = match self.plan.last_cut.filter(|_| self.ticks == 0) {
            Some([base_steps, substeps]) => Self::new(StepPlan { base_steps, substeps, ..self.plan }),
            None => *self,
        };
        std::array::from_fn(|index| {
            let last_substep = index.checked_sub(1).map_or(0.0, |level| last.substep_at(level as u32));
            self.next_at(self.round_level, last_substep).impulse_scale
        })
    }

    /// The length of a substep at this level, s.
    pub fn substep_at(&self, level: u32) -> f64 {
        self.next_at(level, 0.0).substep()
    }

    fn next_at(&self, level: u32, last_substep: f64) -> StepParams {
        self.next(Pacing { countdown: level * LEVEL_HOLD, last_substep })
    }

    /// The next internal step. The level falls only between base steps, so none reaches across two.
    pub fn next(&self, pacing: Pacing) -> StepParams {
        let (plan, level) = (&self.plan, pacing.level());
        let (base_step, base_substeps) =
            (plan.dt / f64::from(plan.base_steps), plan.substeps.div_ceil(plan.base_steps));
        let substeps = base_substeps.div_ceil(1 << level).max(base_substeps.min(LEAST_REFINED_SUBSTEPS));
        let (dt, ticks) = (base_step / f64::from(1 << level), TICKS_PER_BASE_STEP >> level);
        let (substep, end) = (dt / f64::from(substeps), self.ticks + ticks);
        StepParams {
            gravity: plan.gravity,
            dt,
            time: plan.time + base_step * f64::from(self.ticks) / f64::from(TICKS_PER_BASE_STEP),
            substeps,
            whole_dt: plan.dt,
            base_step,
            level,
            top_level: level,
            cohort: plan.cohort,
            nominal_substep: plan.dt / f64::from(plan.substeps),
            pull: plan.pull,
            thickness: plan.thickness,
            bounce_threshold: plan.bounce_threshold,
            event_threshold: plan.event_threshold,
            uses: plan.uses,
            impulse_scale: if pacing.last_substep > 0.0 { substep / pacing.last_substep } else { 1.0 },
            sleeping: plan.sleeping,
            wake_all: plan.wake_all && self.ticks == 0,
            is_first: self.ticks == 0,
            is_last: end >= plan.base_steps * TICKS_PER_BASE_STEP,
            ends_base_step: end.is_multiple_of(TICKS_PER_BASE_STEP),
            substeps_so_far: f64::from(end / ticks) * f64::from(substeps),
        }
    }

    /// What is left once that internal step has been taken.
    pub fn after(self, params: &StepParams) -> Option<Self> {
        let ticks = self.ticks + (TICKS_PER_BASE_STEP >> params.level);
        if params.ends_base_step && params.level < params.top_level {
            return Some(Self { ticks: ticks - TICKS_PER_BASE_STEP, round_level: params.level + 1, ..self });
        }
        let round_level = if params.ends_base_step { 0 } else { self.round_level };
        (!params.is_last).then_some(Self { ticks, round_level, ..self })
    }
}
