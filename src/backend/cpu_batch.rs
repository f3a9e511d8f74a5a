//! A batch on the CPU. Each world is a lone one with a state of its own, which also fits a core's cache, and the threads
//! share out the worlds.

use rayon::prelude::*;

use web_time::Instant;

use super::Reference;
use crate::model::Ray;
use crate::model::batch::{BatchCommand, Copies, Stoppage, WorldState};
use crate::model::command::{
    Command, ContactReport, Edits, Fault, Hit, InternalReport, Query, Reply, StepPlan, StepReport,
};
use crate::model::gauge::{GaugeList, GaugeQuery, GaugeReply};
use crate::model::state::{Dynamics, Motion};
use crate::model::variant::Variant;
use crate::step::gauges;

pub struct CpuBatch {
    copies: Copies,
    worlds: Vec<Member>,
    /// What a reset goes back to.
    start: Dynamics,
    gauges: GaugeList,
    has_had_failure: bool,
}

#[derive(Clone)]
struct Member {
    reference: Reference,
    stoppage: Option<Stoppage>,
    variant: Variant,
}

impl Member {
    /// `None` if it has failed, since a step that was cut short leaves no contacts or tree that could be trusted.
    fn ask(&mut self, query: Query) -> Option<Reply> {
        self.stoppage.is_none().then(|| self.reference.run(Command::Query(query)).ok())?
    }

    fn replace_gauges(&mut self, list: &GaugeList) {
        if self.stoppage.is_some() {
            self.reference.state.contacts = Default::default();
        }
        gauges::cpu::replace(&mut self.reference.state, list.clone());
    }
}

impl CpuBatch {
    pub fn new(empty: &Reference, copies: Copies, edits: Edits) -> Result<Self, Fault> {
        let mut reference = empty.clone();
        reference.run(Command::Edit(edits))?;
        let Reply::Dynamics(start) = reference.run(Command::Query(Query::Dynamics))? else {
            unreachable!("each query has its own kind of reply")
        };
        let worlds = vec![Member { reference, stoppage: None, variant: Variant::default() }; copies.worlds as usize];
        Ok(Self { copies, worlds, start, gauges: GaugeList::default(), has_had_failure: false })
    }

    pub fn run(&mut self, command: Command) -> Result<Reply, Fault> {
        match command {
            Command::Step(plan) => return self.step(|_| plan).map(Reply::Stepped),
            Command::Batch(BatchCommand::Step(plans)) => return self.step(|world| plans[world]).map(Reply::Stepped),
            Command::Gauges(list) => {
                self.worlds.iter_mut().for_each(|member| member.replace_gauges(&list));
                self.gauges = list;
            }
            Command::Batch(BatchCommand::Widen(copies, worlds)) => {
                self.copies = copies;
                for (member, edits) in self.worlds.iter_mut().zip(worlds) {
                    member.reference.run(Command::Edit(edits))?;
                }
            }
            Command::Query(query) => return Ok(self.answer(query)),
            Command::Batch(BatchCommand::Edit(worlds)) => {
                for (world, edits) in worlds {
                    self.worlds[world as usize].reference.run(Command::Edit(edits))?;
                }
            }
            Command::Batch(BatchCommand::Reset(worlds)) => {
                for world in worlds {
                    let member = &mut self.worlds[world as usize];
                    member.reference.load(self.start.clone(), 0.0);
                    member.stoppage = None;
                    member.replace_gauges(&self.gauges);
                }
            }
            Command::Batch(BatchCommand::SetVariants(variants)) => {
                self.worlds.iter_mut().zip(variants).for_each(|(member, variant)| member.variant = variant);
            }
            Command::Batch(BatchCommand::Load(states, plan)) => {
                for (member, WorldState { dynamics, stoppage }) in self.worlds.iter_mut().zip(states) {
                    let last_substep = dynamics.pacing.last_substep;
                    member.reference.load(dynamics, if last_substep > 0.0 { plan.dt / last_substep } else { 0.0 });
                    member.stoppage = stoppage;
                }
            }
            Command::Batch(BatchCommand::Fill(..)) | Command::Edit(_) => {
                unreachable!("a batch is filled once, and then edited by world")
            }
        }
        Ok(Reply::Edited)
    }

    fn step(&mut self, plan_of: impl Fn(usize) -> StepPlan + Sync) -> Result<StepReport, Fault> {
        let (bodies, began) = (self.copies.bodies, self.worlds[0].reference.profile.then(Instant::now));
        let step = |(world, member): (usize, &mut Member)| {
            if member.stoppage.is_some() {
                return Ok(StepReport::default());
            }
            let plan = plan_of(world);
            let plan = StepPlan { uses: member.variant.added_to(plan.uses), ..plan };
            let (slot, is_crowded) = match member.reference.step_in_pool(plan) {
                Err(Fault::Crowded(slot)) => (slot, true),
                Err(Fault::NonFinite(slot)) => (slot, false),
                other => return other,
            };
            member.stoppage = Some(Stoppage { body: world as u32 * bodies + slot, is_crowded, step: plan.number });
            Ok(StepReport { has_had_failure: true, ..StepReport::default() })
        };
        let reports: Vec<StepReport> = self.worlds.par_iter_mut().enumerate().map(step).collect::<Result<_, _>>()?;

        let mut all = StepReport::default();
        for (world, report) in (0..).zip(reports) {
            self.has_had_failure |= report.has_had_failure;
            all.broken_joints.extend(report.broken_joints.iter().map(|slot| world * self.copies.joints + slot));
            add_report(&mut all, report, world * bodies);
        }
        all.has_had_failure = self.has_had_failure;
        if let Some(began) = began {
            // The threads' times overlap, so the stages share out the time that has really passed.
            let summed: f64 = all.stage_ms.iter().map(|&(_, ms)| ms).sum();
            let scale = (began.elapsed().as_secs_f64() * 1e3 / summed).min(1.0);
            all.stage_ms.iter_mut().for_each(|(_, ms)| *ms *= scale);
        }
        Ok(all)
    }

    fn motion(&self, body: u32) -> Motion {
        let (world, slot) = self.copies.locate(body);
        self.worlds[world as usize].reference.state.bodies.motions[slot as usize]
    }

    fn answer(&mut self, query: Query) -> Reply {
        let copies = self.copies;
        match query {
            Query::Motions(slots) => Reply::Motions(slots.into_iter().map(|slot| self.motion(slot)).collect()),
            Query::Poses(slots) => Reply::Poses(slots.into_iter().flatten().map(|slot| self.pose(slot)).collect()),
            Query::Joints { joints, bodies } => {
                let joint = |slot: u32| {
                    let state = &self.worlds[(slot / copies.joints) as usize].reference.state;
                    state.joints.motions[(slot % copies.joints) as usize]
                };
                Reply::Joints(
                    joints.into_iter().map(joint).collect(),
                    bodies.into_iter().map(|slot| self.motion(slot)).collect(),
                )
            }
            Query::Contacts => {
                let mut all = Vec::new();
                for (world, member) in (0..).zip(&mut self.worlds) {
                    if let Some(Reply::Contacts(reports)) = member.ask(Query::Contacts) {
                        all.extend(reports.into_iter().map(|report| in_batch(report, world * copies.bodies)));
                    }
                }
                Reply::Contacts(all)
            }
            Query::Impulses(slots) => {
                let mut all = Vec::new();
                for run in slots.chunk_by(|&a, &b| copies.locate(a).0 == copies.locate(b).0) {
                    let own = run.iter().map(|&slot| copies.locate(slot).1).collect();
                    match self.worlds[copies.locate(run[0]).0 as usize].ask(Query::Impulses(own)) {
                        Some(Reply::Impulses(impulses)) => all.extend(impulses),
                        _ => all.resize(all.len() + run.len(), Default::default()),
                    }
                }
                Reply::Impulses(all)
            }
            Query::Rays(rays) => Reply::Hits(self.cast(&rays)),
            Query::Stoppages => Reply::Stoppages(self.worlds.iter().filter_map(|member| member.stoppage).collect()),
            Query::WorldStates(..) => {
                let state = |member: &mut Member| match member.ask(Query::Dynamics) {
                    Some(Reply::Dynamics(dynamics)) => WorldState { dynamics, stoppage: None },
                    _ => WorldState { stoppage: member.stoppage, ..WorldState::default() },
                };
                Reply::WorldStates(self.worlds.iter_mut().map(state).collect())
            }
            Query::Gauges(query) => Reply::Gauges(self.measure(&query)),
            Query::Zones(zones) => {
                let mut all = Vec::new();
                for (world, member) in (0..).zip(&mut self.worlds) {
                    if let Some(Reply::Sightings(own)) = member.ask(Query::Zones(zones.clone())) {
                        all.extend(own.into_iter().map(|(slot, at, turn)| (world * copies.bodies + slot, at, turn)));
                    }
                }
                Reply::Sightings(all)
            }
            Query::Dynamics => unreachable!("a batch asks for its worlds' states instead"),
        }
    }

    fn measure(&self, query: &GaugeQuery) -> GaugeReply {
        let (state, each) = (|world: u32| &self.worlds[world as usize].reference.state, self.gauges.sum_count);
        let sums = query.sums.iter().cloned().flatten();
        let contents = (0..self.copies.worlds).filter(|_| !query.regions.is_empty()).flat_map(|world| {
            let radii = &query.radii[(world * self.copies.bodies) as usize % query.radii.len()..];
            gauges::cpu::contents(state(world), &query.regions, radii)
        });
        GaugeReply {
            sums: sums.map(|index| state(index / each).gauges.sums[(index % each) as usize]).collect(),
            centres: query.centres.iter().map(|&slot| self.motion(slot).position.point()).collect(),
            contents: contents.collect(),
        }
    }

    fn pose(&self, body: u32) -> [f32; 7] {
        let (world, slot) = self.copies.locate(body);
        let bodies = &self.worlds[world as usize].reference.state.bodies;
        let Some(Some(properties)) = bodies.properties.get(slot as usize) else { return [f32::NAN; 7] };
        let motion = &bodies.motions[slot as usize];
        let (at, turn) = (motion.position.point() - motion.rotation * properties.centre, motion.rotation);
        [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w].map(|number| number as f32)
    }

    fn cast(&mut self, rays: &[Ray]) -> Vec<Option<Hit>> {
        let mut all = Vec::new();
        for run in rays.chunk_by(|a, b| a.world == b.world) {
            let first = run[0].world * self.copies.bodies;
            match self.worlds[run[0].world as usize].ask(Query::Rays(run.to_vec())) {
                Some(Reply::Hits(hits)) => {
                    all.extend(hits.into_iter().map(|hit| hit.map(|hit| Hit { body: first + hit.body, ..hit })))
                }
                _ => all.resize(all.len() + run.len(), None),
            }
        }
        all
    }
}

/// `first` is the slot of its world's first body. The key stays, since it only orders one world's reports.
fn in_batch(report: ContactReport, first: u32) -> ContactReport {
    ContactReport { bodies: report.bodies.map(|slot| first + slot), ..report }
}

/// The batch's nth internal step gets what happened in each world's nth.
fn add_report(all: &mut StepReport, own: StepReport, first: u32) {
    (all.awake, all.manifolds) = (all.awake + own.awake, all.manifolds + own.manifolds);
    all.add_times(&own.stage_ms);
    all.internal_steps.resize_with(all.internal_steps.len().max(own.internal_steps.len()), InternalReport::default);
    for (all, own) in all.internal_steps.iter_mut().zip(own.internal_steps) {
        all.events.extend(own.events.into_iter().map(|(begins, report)| (begins, in_batch(report, first))));
        all.sunk = own.sunk.map(|slot| first + slot).or(all.sunk);
        all.squeezed = own.squeezed.map(|slot| first + slot).or(all.squeezed);
    }
}
