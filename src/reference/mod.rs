//! The CPU reference: the same stages as the shaders, in f64 and plain loops.

mod adjacency;
pub mod bounds;
pub mod broadphase;
mod edits;
mod events;
mod integrate;
mod narrowphase;
mod rays;
mod sleep;
mod solve;

use std::time::Instant;

use glam::DVec3;

use crate::model::command::{Collider, Command, Fault, Query, Reply, StepParams, StepReport, Touch};
use crate::model::state::{Dynamics, Manifold, Motion, Props, flag};

#[derive(Clone, Default)]
pub struct Reference {
    /// By body slot; `None` where the slot is free.
    props: Vec<Option<Props>>,
    motions: Vec<Motion>,
    colliders: Vec<Option<Collider>>,
    /// In key order.
    manifolds: Vec<Manifold>,
    /// Each manifold's impulse over the last step, if it was solved in it.
    step_impulses: Vec<Option<DVec3>>,
    /// Of the last step.
    substeps: u32,
    profile: bool,
}

/// Times stages by the clock.
struct Laps {
    since: Instant,
    laps: Vec<(&'static str, f64)>,
}

impl Laps {
    fn start() -> Self {
        Self { since: Instant::now(), laps: Vec::new() }
    }

    fn lap(&mut self, stage: &'static str) {
        let since = std::mem::replace(&mut self.since, Instant::now());
        self.laps.push((stage, (self.since - since).as_secs_f64() * 1e3));
    }
}

impl Reference {
    pub fn new(profile: bool) -> Self {
        Self { profile, ..Self::default() }
    }

    pub fn run(&mut self, command: Command) -> Result<Reply, Fault> {
        Ok(match command {
            Command::Edit(edits) => {
                self.apply(edits);
                Reply::Edited
            }
            Command::Step(params) => Reply::Stepped(self.step(&params)?),
            Command::Query(query) => self.answer(query),
        })
    }

    /// Replaces all that steps change. The bodies and colliders must already be there.
    pub fn load(&mut self, dynamics: Dynamics, substeps: u32) {
        self.step_impulses = vec![None; dynamics.manifolds.len()];
        (self.motions, self.manifolds, self.substeps) = (dynamics.motions, dynamics.manifolds, substeps);
        self.props.resize(self.motions.len(), None);
    }

    fn step(&mut self, params: &StepParams) -> Result<StepReport, Fault> {
        let mut laps = Laps::start();
        let placed = self.place_colliders(params.dt);
        laps.lap("bounds");
        let pairs = self.find_pairs(&placed)?;
        laps.lap("broadphase");
        let manifolds = self.collide(&placed, &pairs, params);
        laps.lap("narrowphase");
        self.finish_timed(manifolds, params, laps)
    }

    /// The rest of a step, given its manifolds in key order.
    pub fn finish_step(&mut self, manifolds: Vec<Manifold>, params: &StepParams) -> Result<StepReport, Fault> {
        self.finish_timed(manifolds, params, Laps::start())
    }

    fn finish_timed(&mut self, fresh: Vec<Manifold>, params: &StepParams, mut laps: Laps) -> Result<StepReport, Fault> {
        let mut ended = std::mem::replace(&mut self.manifolds, fresh);
        if params.sleeping || params.uses.events {
            ended.retain(|old| self.manifolds.binary_search_by_key(&old.key, |new| new.key).is_err());
        } else {
            ended.clear();
        }
        let wakefulness = self.wake(&ended, params);
        let graph = self.connect(&wakefulness);
        laps.lap("adjacency");
        let outcomes = self.solve(&graph, &wakefulness, params);
        laps.lap("solve");
        let events = if params.uses.events { self.events(&ended, params) } else { Vec::new() };
        self.integrate(&outcomes, &wakefulness, params)?;
        laps.lap("integrate");
        self.substeps = params.substeps;
        let awake = self.bodies().filter(|(_, props, motion)| props.is_dynamic() && !motion.has(flag::ASLEEP));
        Ok(StepReport {
            awake: awake.count() as u32,
            manifolds: self.manifolds.len() as u32,
            events,
            stage_ms: if self.profile { laps.laps } else { Vec::new() },
        })
    }

    fn answer(&self, query: Query) -> Reply {
        match query {
            Query::Motions(slots) => Reply::Motions(slots.iter().map(|&slot| self.motions[slot as usize]).collect()),
            Query::Contacts => Reply::Contacts(self.touches().collect()),
            Query::Impulses(slots) => {
                let mut net = vec![DVec3::ZERO; self.motions.len()];
                for touch in self.touches() {
                    net[touch.bodies[0] as usize] -= touch.impulse;
                    net[touch.bodies[1] as usize] += touch.impulse;
                }
                Reply::Impulses(slots.iter().map(|&slot| net[slot as usize]).collect())
            }
            Query::Rays(rays) => Reply::Hits(self.cast_rays(&rays)),
            Query::Dynamics => {
                Reply::Dynamics(Dynamics { motions: self.motions.clone(), manifolds: self.manifolds.clone() })
            }
        }
    }

    fn touches(&self) -> impl Iterator<Item = Touch> {
        (0..self.manifolds.len()).map(|index| self.touch(&self.manifolds[index], self.step_impulse(index)))
    }

    /// A sleeper's manifold goes on bearing what it bore in its last substep.
    fn step_impulse(&self, index: usize) -> DVec3 {
        self.step_impulses[index].unwrap_or_else(|| self.manifolds[index].stored_impulse() * f64::from(self.substeps))
    }

    fn touch(&self, manifold: &Manifold, impulse: DVec3) -> Touch {
        // The slower body has moved least from where they met.
        let [a, b] = manifold.bodies.map(|body| &self.motions[body as usize]);
        let (anchor, arm) =
            if a.velocity.length() < b.velocity.length() { (a, manifold.arms[0]) } else { (b, manifold.arms[1]) };
        Touch {
            key: manifold.key,
            bodies: manifold.bodies,
            sensor: self.senses(manifold),
            point: anchor.place.point() + arm,
            normal: manifold.normal,
            gap: manifold.least_gap,
            impulse,
        }
    }

    fn senses(&self, manifold: &Manifold) -> bool {
        manifold.bodies.iter().any(|&slot| self.props[slot as usize].is_some_and(|props| props.sensor))
    }

    pub fn bodies(&self) -> impl Iterator<Item = (usize, &Props, &Motion)> {
        let slots = self.props.iter().zip(&self.motions).enumerate();
        slots.filter_map(|(slot, (props, motion))| Some((slot, props.as_ref()?, motion)))
    }

    /// The body of a live collider, or of a manifold made in this step.
    fn body(&self, slot: u32) -> (&Props, &Motion) {
        (self.props[slot as usize].as_ref().expect("colliders die with their body"), &self.motions[slot as usize])
    }
}
