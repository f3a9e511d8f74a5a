//! What the GPU backend queues, and how each kind of it is recorded.

use bytemuck::Zeroable;

use crate::gpu::{Buffer, CLOSE, Capacities, Dispatch, NONE, OPEN, Recorder, Work};
use crate::model::Result;
use crate::model::batch::Copies;
use crate::model::command::{Query, StepParams};
use crate::model::course::Courses;
use crate::model::gauge::GaugeList;
use crate::model::state::Pacing;
use crate::step::bounds::gpu::AABBS;
use crate::step::bounds::least_margin;
use crate::step::broadphase::gpu::{PAIRS, STALE_PAIRS};
use crate::step::common::gpu::{ALL_BODIES, PARAMS, Params};
use crate::step::constraints::contact::softness;
use crate::step::constraints::joint::gpu::BREAKS;
use crate::step::corrections::rotation_lead::mean_substep_time;
use crate::step::edits::gpu::EditList;
use crate::step::events::gpu::EVENTS;
use crate::step::graph::gpu::{constraint_capacity, first_constraint_ids};
use crate::step::integrate::gpu::publish;
use crate::step::narrowphase::gpu::{MANIFOLDS, STORED_COUNT};
use crate::step::order::gpu::CLOSE_ORDERING;
use crate::step::pacing::Progress;
use crate::step::pacing::gpu::COUNTDOWN;
use crate::step::queries::gpu::Asked;
use crate::step::shapes::geometry::Identity;
use crate::step::sleep::gpu::QUIET_STEPS;
use crate::step::{
    GpuStep, SceneTraits, gauges, narrowphase, order, queries, split_after, timed_groups, trajectories, worlds,
};

/// What the world is like when a task runs.
#[derive(Clone, Copy, Default)]
pub struct Scene {
    /// How many slots are in use, or have been.
    pub bodies: u32,
    pub colliders: u32,
    pub joints: u32,
    pub traits: SceneTraits,
    /// If it is a batch.
    pub copies: Option<Copies>,
}

impl Scene {
    pub fn worlds(&self) -> u32 {
        self.copies.map_or(1, |copies| copies.worlds)
    }
}

/// What the commands before a task leave behind, as far as the host can tell.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// Its countdown is a prediction.
    pub pacing: Pacing,
    /// These two are of the latest internal step.
    pub substeps_so_far: f64,
    pub was_split: bool,
    /// Whether rays have been cast since the world last changed.
    pub has_ray_tree: bool,
}

/// Data that waits in a buffer of its own, to be copied to this offset, in bytes.
pub struct Upload {
    pub source: wgpu::Buffer,
    pub buffer: &'static Buffer,
    pub page: u32,
    pub offset: u64,
}

pub enum Action {
    Edit {
        geometry: Vec<Upload>,
        lists: Vec<EditList>,
        /// The hulls and meshes that these edits stop using.
        released: Vec<Identity>,
    },
    AddForces(EditList),
    Gauges(GaugeList),
    /// Replaces all that steps change.
    Load {
        uploads: Vec<Upload>,
        manifolds: u32,
    },
    /// The internal step that comes after `progress`. If it is observed, the state that it leaves is downloaded.
    Step {
        progress: Progress,
        params: StepParams,
        is_observed: bool,
        courses: Courses,
    },
    /// An internal step that stops after the narrowphase. The same step must follow, and goes on from its manifolds.
    Probe(StepParams, Courses),
    /// Keeps a batch's first world as it is, for resets.
    KeepStart(Copies),
    Reset(Copies, Vec<u32>),
    /// By world, the index of its cohort from now on.
    Cohorts {
        indices: Vec<u32>,
        has_reply: bool,
    },
    /// Follows the `Load` of a batch.
    LoadWorlds(Vec<worlds::gpu::KeptWords>),
    /// Renews the spatial order.
    Order,
    /// A batch of rays may be cast in several parts, which share one reply.
    Query {
        query: Query,
        is_last_part: bool,
    },
}

pub struct Task {
    pub action: Action,
    pub scene: Scene,
    pub history: History,
}

impl Task {
    fn params(&self, capacities: &Capacities) -> Params {
        let (Scene { bodies, colliders, .. }, substeps_so_far) = (self.scene, self.history.substeps_so_far as f32);
        let copies = self.scene.copies;
        let mut general = Params {
            bodies,
            colliders,
            substeps_so_far,
            is_batch: copies.is_some().into(),
            worlds: self.scene.worlds(),
            world_bodies: copies.map_or(u32::MAX, |copies| copies.bodies),
            world_joints: copies.map_or(u32::MAX, |copies| copies.joints),
            world_bits: worlds::gpu::world_bits(self.scene.worlds()),
            world_sums: self.scene.traits.gauged.sums,
            ..Params::zeroed()
        };
        if let (Action::Step { progress, .. }, Some(_)) = (&self.action, copies) {
            (general.step, general.tick) = progress.step_and_tick();
            general.impulse_scales = bytemuck::cast(progress.impulse_scales().map(|scale| scale as f32));
        }
        let (Action::Step { params: step, .. } | Action::Probe(step, _)) = &self.action else { return general };
        Params {
            gravity: step.gravity.as_vec3(),
            dt: step.dt as f32,
            h: step.substep() as f32,
            bounce_threshold: step.bounce_threshold as f32,
            impulse_scale: step.impulse_scale as f32,
            event_threshold: step.event_threshold.map_or(f32::MAX, |threshold| threshold as f32),
            base_step: step.base_step as f32,
            pull: step.pull as f32,
            thickness: step.thickness as f32,
            substeps_so_far: step.substeps_so_far as f32,
            least_margin: least_margin(step) as f32,
            softness: softness(step) as f32,
            mean_substep_time: mean_substep_time(step) as f32,
            level: step.level,
            top_level: step.top_level,
            cohort: step.cohort.map_or(NONE, |cohort| cohort.index),
            is_first: step.is_first.into(),
            is_last: step.is_last.into(),
            ends_base_step: step.ends_base_step.into(),
            sleeping: step.sleeping.into(),
            wake_all: step.wake_all.into(),
            first_constraint_ids: first_constraint_ids(capacities),
            ..general
        }
    }
}

impl Work for Task {
    fn record(&self, recorder: &mut Recorder) -> Result<()> {
        let capacities = recorder.capacities().clone();
        recorder.set_uniforms(&PARAMS, bytemuck::cast_slice(&[self.params(&capacities)]))?;
        let step = |params| GpuStep { params, capacities: &capacities, traits: self.scene.traits };
        let (Scene { bodies, colliders, .. }, History { was_split, has_ray_tree, .. }) = (self.scene, self.history);
        let worlds = self.scene.worlds();
        let asked = Asked { bodies, colliders, joints: self.scene.joints, worlds, was_split, has_ray_tree };
        let copy = |recorder: &mut Recorder, uploads: &[Upload]| {
            uploads.iter().for_each(|upload| recorder.copy(&upload.source, upload.buffer, upload.page, upload.offset));
        };
        // A step's first and last stages open and end it themselves.
        if !matches!(self.action, Action::Step { .. } | Action::Probe(..)) {
            recorder.run(&[Dispatch::checkpoint(&OPEN)], &[]);
        }
        match &self.action {
            Action::Step { params, is_observed, courses, .. } => {
                trajectories::gpu::record(recorder, courses, params)?;
                let parts: Vec<_> =
                    timed_groups().map(|(name, stages)| (name, step(params).dispatches(stages))).collect();
                recorder.zero_step_buffers();
                worlds::gpu::zero_scratch(recorder, worlds);
                recorder.run_timed(
                    &parts,
                    self.scene.colliders.max(constraint_capacity(&capacities) as u32 / capacities.pages()),
                )?;
                if params.uses.events {
                    recorder.download(&recorder.buffer(&EVENTS, 0));
                }
                if self.scene.traits.breakable_joints && params.is_last {
                    recorder.download(&recorder.buffer(&BREAKS, 0));
                }
                if *is_observed {
                    queries::gpu::record(recorder, &Query::Dynamics, asked)?;
                }
                return Ok(());
            }
            Action::Probe(params, courses) => {
                trajectories::gpu::record(recorder, courses, params)?;
                recorder.zero_step_buffers();
                worlds::gpu::zero_scratch(recorder, worlds);
                recorder.run(&step(params).dispatches(split_after(&narrowphase::STAGE).0), &[]);
                recorder.download(&recorder.buffer(&PAIRS, 0));
                recorder.download(&recorder.buffer(&AABBS, 0));
                queries::gpu::download_manifolds(recorder);
            }
            Action::Order => {
                order::gpu::record(recorder);
                recorder.run(&[Dispatch::checkpoint(&CLOSE_ORDERING)], &[]);
                return Ok(());
            }
            Action::Edit { geometry, lists, .. } => {
                copy(recorder, geometry);
                lists.iter().for_each(|list| list.record(recorder));
            }
            Action::Gauges(list) => gauges::gpu::record_replacement(recorder, list)?,
            Action::KeepStart(copies) => worlds::gpu::keep_start(recorder, *copies),
            Action::Reset(copies, listed) => {
                worlds::gpu::reset(recorder, *copies, self.scene.traits.gauged.sums, listed)?
            }
            Action::Cohorts { indices, .. } => worlds::gpu::set_cohorts(recorder, indices)?,
            Action::LoadWorlds(kept) => worlds::gpu::upload_kept(recorder, kept)?,
            Action::AddForces(list) => list.record(recorder),
            Action::Load { uploads, manifolds } => {
                recorder.zero(&MANIFOLDS);
                copy(recorder, uploads);
                recorder.set_counter(&STORED_COUNT, 0, *manifolds)?;
                recorder.set_counter(&STALE_PAIRS, 0, 1)?;
                recorder.set_counter(&COUNTDOWN, 0, self.history.pacing.countdown)?;
                recorder.set_counter(&QUIET_STEPS, 0, 0)?;
                // The second time makes the previous poses the same as the present ones.
                recorder.run(&[publish(&ALL_BODIES), publish(&ALL_BODIES)], &[]);
            }
            Action::Query { query, .. } => queries::gpu::record(recorder, query, asked)?,
        }
        recorder.run(&[Dispatch::checkpoint(&CLOSE)], &[]);
        Ok(())
    }
}
