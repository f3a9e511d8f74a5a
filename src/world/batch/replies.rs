//! Sorts what a batch's steps report by world.

use std::collections::{BTreeMap, VecDeque};

use super::members::Member;
use crate::model::ContactEvent;
use crate::model::batch::{BatchCommand, Copies, WorldState};
use crate::model::command::{Command, ContactReport, InternalReport, StepPlan};
use crate::model::variant::Variants;
use crate::world::{EventLog, Registry};

pub struct BatchLog {
    pub copies: Copies,
    /// By world. One that has had no event since it was made or reset needs none.
    logs: BTreeMap<u32, EventLog>,
    /// Each with its world.
    pub events: Vec<(usize, ContactEvent)>,
    /// Whether any world has ever failed. Until one has, there is no need to ask which.
    pub has_had_failure: bool,
    /// Those that its worlds have.
    pub variants: Variants,
    /// By world, if the worlds may diverge.
    pub(super) members: Vec<Member>,
    /// By world, the registries that resets have replaced while replies that name their bodies are still to come.
    pub(super) former: BTreeMap<u32, VecDeque<Registry>>,
}

impl BatchLog {
    pub fn new(copies: Copies) -> Self {
        Self {
            copies,
            logs: BTreeMap::new(),
            events: Vec::new(),
            has_had_failure: false,
            variants: Variants::default(),
            members: Vec::new(),
            former: BTreeMap::new(),
        }
    }

    /// The command for the step that the common world has this plan for. Members count it as sent.
    pub fn step_command(&mut self, common: StepPlan) -> Command {
        if self.members.is_empty() {
            return Command::Step(common);
        }
        Command::Batch(BatchCommand::Step(self.members.iter_mut().map(|it| it.take_step(common.number)).collect()))
    }

    /// Takes in the slots of the joints that broke in the next step to be confirmed.
    pub fn confirm_breaks(&mut self, step: u64, mut broken: Vec<u32>) {
        broken.sort_unstable();
        let (mut later, each) = (&broken[..], self.copies.joints);
        for (world, member) in (0..).zip(&mut self.members) {
            let own = later.split_off(..later.partition_point(|&slot| slot < (world + 1) * each)).unwrap_or_default();
            if !self.former.contains_key(&world) {
                let own = own.iter().map(|slot| slot % each).collect();
                member.world.registry.joints.confirm_step(step - member.first_step, own);
            }
        }
    }

    /// For a body that the next reply names, the registry that has it and its slot there.
    pub fn locate<'a>(&'a self, body: u32, common: &'a Registry) -> (&'a Registry, u32) {
        let (world, slot) = self.copies.locate(body);
        (self.registry_of(world, common), slot)
    }

    fn registry_of<'a>(&'a self, world: u32, common: &'a Registry) -> &'a Registry {
        let present = self.members.get(world as usize).map_or(common, |member| &member.world.registry);
        self.former.get(&world).and_then(VecDeque::front).unwrap_or(present)
    }

    /// Returns the bodies to warn of. `registry` is the common world's.
    pub fn take_in(
        &mut self,
        step: u64,
        reports: Vec<InternalReport>,
        has_had_failure: bool,
        registry: &Registry,
    ) -> InternalReport {
        if has_had_failure && !std::mem::replace(&mut self.has_had_failure, true) {
            log::warn!("a world of the batch has failed at step {step}, and stands still until it is reset");
        }
        let (copies, mut whole) = (self.copies, InternalReport::default());
        let own_slot = |body: u32| copies.locate(body).1;
        // For each world, a list of changes for each internal step in which it had any.
        let mut by_world: BTreeMap<u32, BTreeMap<usize, Vec<_>>> = BTreeMap::new();
        for (index, report) in reports.into_iter().enumerate() {
            whole.sunk = report.sunk.or(whole.sunk);
            whole.squeezed = report.squeezed.or(whole.squeezed);
            for (begins, contact) in report.events {
                let changes = by_world.entry(copies.locate(contact.bodies[0]).0).or_default().entry(index).or_default();
                changes.push((begins, ContactReport { bodies: contact.bodies.map(own_slot), ..contact }));
            }
        }
        for (world, lists) in by_world {
            let mut log = self.logs.remove(&world).unwrap_or_default();
            log.add(step, lists.into_values(), self.registry_of(world, registry));
            self.events.extend(log.events.drain(..).map(|event| (world as usize, event)));
            self.logs.insert(world, log);
        }
        whole
    }

    /// Picks up a world as it was when a snapshot was taken.
    pub fn resume(&mut self, world: u32, state: &WorldState, registry: &Registry) {
        self.has_had_failure |= state.stoppage.is_some();
        let registry = self.members.get(world as usize).map_or(registry, |member| &member.world.registry);
        self.logs.entry(world).or_default().resume(&state.dynamics.manifolds, registry);
    }

    pub fn reset(&mut self, worlds: &[u32]) {
        for world in worlds {
            self.logs.remove(world);
            self.former.get_mut(world).into_iter().for_each(|registries| drop(registries.pop_front()));
        }
        self.former.retain(|_, registries| !registries.is_empty());
    }
}
