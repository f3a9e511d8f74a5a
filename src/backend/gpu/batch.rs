//! The commands that only a batch has.

use super::GpuEngine;
use super::work::Action;
use crate::model::Result;
use crate::model::batch::{BatchCommand, Copies, WorldState};
use crate::model::command::{Cohort, Edits, StepPlan};
use crate::model::course::{Course, Courses};
use crate::step::worlds;
use crate::step::worlds::gpu::{KeptWords, kept_words};

type Encoder<'a> = Option<&'a mut wgpu::CommandEncoder>;

/// What the backend keeps of one world, in a batch whose worlds may diverge.
#[derive(Clone, Default)]
pub struct Member {
    courses: Courses,
    /// The base steps and the substeps of its last step.
    last_cut: Option<[u32; 2]>,
}

/// The plan of each cohort, where the worlds differ only in their variants. A lone world has one plan.
pub fn by_variant(plan: StepPlan) -> impl Iterator<Item = StepPlan> {
    let count = plan.variants.iter().count();
    plan.variants.iter().enumerate().map(move |(place, variant)| {
        let cohort = Cohort { index: variant.bits().into(), is_first: place == 0, is_last: place + 1 == count };
        StepPlan { uses: variant.added_to(plan.uses), cohort: (count > 1).then_some(cohort), ..plan }
    })
}

impl GpuEngine {
    pub(super) fn send_to_batch(&mut self, command: BatchCommand, mut encoder: Encoder) -> Result<()> {
        let action = match (command, self.scene.copies) {
            (BatchCommand::Fill(copies, edits), _) => {
                self.lay_out(copies)?;
                self.members = vec![Member::default(); if copies.may_diverge { copies.worlds as usize } else { 0 }];
                let all = self.gather(copies, (0..copies.worlds).map(|world| (world, &edits)));
                let spawn = self.upload_edits(&Edits { pair_frictions: edits.pair_frictions, ..all })?;
                self.push(spawn, encoder.as_deref_mut())?;
                Action::KeepStart(copies)
            }
            (BatchCommand::Widen(copies, worlds), _) => {
                self.lay_out(copies)?;
                let all = self.gather(copies, (0..).zip(&worlds));
                self.upload_edits(&all)?
            }
            (BatchCommand::Edit(worlds), Some(copies)) => {
                let all = self.gather(copies, worlds.iter().map(|(world, edits)| (*world, edits)));
                self.upload_edits(&all)?
            }
            (BatchCommand::Reset(worlds), Some(copies)) => {
                for &world in worlds.iter().filter(|_| copies.may_diverge) {
                    self.members[world as usize] = Member::default();
                }
                Action::Reset(copies, worlds)
            }
            (BatchCommand::Load(states, plan), Some(copies)) => {
                let mut all = copies.join(&states);
                all.pacing.countdown = states.iter().map(|own| own.dynamics.pacing.countdown).max().unwrap_or(0);
                self.load(&all, 0.0)?;
                Action::LoadWorlds(
                    states.iter().enumerate().map(|(world, own)| self.resume(world, own, plan)).collect(),
                )
            }
            (BatchCommand::SetVariants(variants), Some(_)) => Action::Cohorts {
                indices: variants.iter().map(|variant| variant.bits().into()).collect(),
                has_reply: true,
            },
            (BatchCommand::Step(plans), Some(copies)) => return self.push_cohorts(copies, plans, encoder),
            (_, None) => unreachable!("a batch is filled first"),
        };
        self.push(action, encoder)
    }

    fn lay_out(&mut self, copies: Copies) -> Result<()> {
        self.scene.copies = Some(copies);
        worlds::gpu::demands(Some(copies)).into_iter().try_for_each(|(of, demand)| self.queue.require(of, demand))
    }

    /// As [`Copies::gather`], but it also keeps the worlds' trajectories.
    fn gather<'a>(&mut self, copies: Copies, worlds: impl Iterator<Item = (u32, &'a Edits)>) -> Edits {
        copies.gather(worlds.inspect(|&(world, edits)| {
            if let (Some(member), Some(courses)) = (self.members.get_mut(world as usize), &edits.courses) {
                member.courses = courses.clone();
            }
        }))
    }

    /// A state does not say how its last step was cut, but only the length of its substeps bears on the next. So a world
    /// with a plan of its own is taken to have had them all in one base step.
    fn resume(&mut self, world: usize, state: &WorldState, plan: StepPlan) -> KeptWords {
        let Some(member) = self.members.get_mut(world) else { return kept_words(state, plan) };
        let last_substep = state.dynamics.pacing.last_substep;
        member.last_cut = (last_substep > 0.0).then(|| [1, ((plan.dt / last_substep).round() as u32).max(1)]);
        let [base_steps, substeps] = member.last_cut.unwrap_or([1, 1]);
        kept_words(state, StepPlan { base_steps, substeps, ..plan })
    }

    /// Queues a step for each cohort of worlds whose plans differ only in their time.
    fn push_cohorts(&mut self, copies: Copies, plans: Vec<StepPlan>, mut encoder: Encoder) -> Result<()> {
        let (mut cohorts, mut indices) = (Vec::<(StepPlan, Vec<Course>)>::new(), Vec::with_capacity(plans.len()));
        for ((world, member), own) in (0..).zip(&mut self.members).zip(plans) {
            let cut = [own.base_steps, own.substeps];
            let plan =
                StepPlan { time: 0.0, last_cut: member.last_cut.replace(cut).filter(|last| *last != cut), ..own };
            let index = cohorts.iter().position(|(known, _)| *known == plan).unwrap_or_else(|| {
                cohorts.push((plan, Vec::new()));
                cohorts.len() - 1
            });
            cohorts[index].1.extend(member.courses.iter().map(|it| it.in_batch(world * copies.bodies, own.time)));
            indices.push(index as u32);
        }
        let count = cohorts.len() as u32;
        if count > 1 {
            self.push(Action::Cohorts { indices, has_reply: false }, encoder.as_deref_mut())?;
        }
        for (index, (plan, courses)) in (0..).zip(cohorts) {
            let cohort = (count > 1).then_some(Cohort { index, is_first: index == 0, is_last: index + 1 == count });
            self.courses = courses.into();
            self.push_step(StepPlan { cohort, ..plan }, encoder.as_deref_mut())?;
        }
        Ok(())
    }
}
