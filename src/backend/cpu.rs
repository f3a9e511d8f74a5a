//! The CPU backend, which is also the reference: it runs each stage's twin, in f64.

use std::sync::Arc;

use rayon::prelude::*;

use web_time::Instant;

use crate::gpu::QueueOptions;
use crate::model::command::{Command, Fault, InternalReport, Reply, StepParams, StepPlan, StepReport};
use crate::model::state::{Dynamics, Pacing, flag};
use crate::step::broadphase::cpu::tree::Tree;
use crate::step::common::cpu::{Contacts, CpuState, CpuStep};
use crate::step::common::threads::GRAIN;
use crate::step::common::workspace::Workspace;
use crate::step::corrections::Corrections;
use crate::step::pacing::Progress;
use crate::step::{edits, gauges, queries, timed_groups, trajectories};

#[derive(Clone)]
pub struct Reference {
    pub state: CpuState,
    pacing: Pacing,
    corrections: Corrections,
    pub profile: bool,
    /// If rays have been cast since the world last changed.
    ray_tree: Option<Arc<Tree>>,
}

impl Reference {
    pub fn new(options: QueueOptions) -> Self {
        Self {
            state: CpuState::default(),
            pacing: Pacing::default(),
            corrections: Corrections(options.flipped),
            profile: options.profile,
            ray_tree: None,
        }
    }

    pub fn run(&mut self, command: Command) -> Result<Reply, Fault> {
        self.ray_tree.take_if(|_| !matches!(command, Command::Query(_)));
        Ok(match command {
            Command::Edit(list) => {
                self.state.workspace.note(&list);
                edits::cpu::apply(&mut self.state, list);
                Reply::Edited
            }
            // Handing a loop to the pool from outside it costs far more than from one of its own threads.
            Command::Step(plan) if self.state.colliders.len().max(self.state.contacts.manifolds.len()) > GRAIN => {
                Reply::Stepped(rayon::scope(|_| self.step(plan))?)
            }
            Command::Step(plan) => Reply::Stepped(self.step(plan)?),
            Command::Gauges(list) => {
                gauges::cpu::replace(&mut self.state, list);
                Reply::Edited
            }
            Command::Query(query) => queries::cpu::answer(&self.state, &mut self.ray_tree, self.pacing, query),
            Command::Batch(_) => unreachable!("a batch runs these itself"),
        })
    }

    pub fn load(&mut self, Dynamics { motions, manifolds, joints, pacing }: Dynamics, substeps_so_far: f64) {
        self.state.joints.load(joints);
        self.state.bodies.properties.resize(motions.len(), None);
        (self.state.bodies.motions, self.ray_tree) = (motions, None);
        self.state.contacts =
            Contacts { step_impulses: vec![None; manifolds.len()], manifolds, substeps_so_far, ..Contacts::default() };
        (self.pacing, self.state.workspace) = (pacing, Workspace::default());
    }

    /// An internal step of which no stage has run yet.
    pub fn begin_step<'a>(&'a mut self, params: &'a StepParams) -> CpuStep<'a> {
        CpuStep::new(&mut self.state, params, self.corrections)
    }

    /// As [`run`](Self::run) for a step, on a thread that is the pool's already.
    pub fn step_in_pool(&mut self, plan: StepPlan) -> Result<StepReport, Fault> {
        self.ray_tree = None;
        self.step(plan)
    }

    fn step(&mut self, plan: StepPlan) -> Result<StepReport, Fault> {
        let (mut report, mut left) = (StepReport::default(), Some(Progress::new(plan)));
        while let Some(progress) = left {
            let (params, profile, pacing) = (progress.next(self.pacing), self.profile, self.pacing);
            trajectories::cpu::drive(&mut self.state.bodies, &params);
            let mut step = CpuStep { may_decline: true, ..self.begin_step(&params) };
            for (name, stages) in timed_groups() {
                let start = profile.then(Instant::now);
                step.run(stages)?;
                report.add_times(start.map(|start| (name, start.elapsed().as_secs_f64() * 1e3)).as_slice());
            }
            let needed_level = step.needed_level;
            if step.is_declined() {
                step.end();
                self.pacing = pacing.raised_to(needed_level);
                continue;
            }
            report.internal_steps.push(InternalReport {
                length: params.dt / params.base_step,
                sunk: step.graph.awake.iter().copied().rfind(|&slot| step.tallies[slot as usize].is_sunk),
                squeezed: step.squeezed,
                events: std::mem::take(&mut step.events),
            });
            if params.is_last {
                let bodies = step.visited.par_iter().with_min_len(GRAIN).map(|&slot| step.bodies.get(slot));
                let awake = bodies.filter(|(body, motion)| body.is_dynamic() && !motion.has(flag::ASLEEP));
                (report.awake, report.manifolds) = (awake.count() as u32, step.contacts.manifolds.len() as u32);
            }
            step.end();
            (self.pacing, left) = (pacing.after(&params, needed_level), progress.after(&params));
        }
        report.broken_joints = std::mem::take(&mut self.state.joints.broken);
        Ok(report)
    }
}
