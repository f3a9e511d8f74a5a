//! Sorts what a batch's steps report by world.

use std::collections::BTreeMap;

use crate::model::ContactEvent;
use crate::model::batch::{Copies, WorldState};
use crate::model::command::{ContactReport, InternalReport};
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
}

impl BatchLog {
    pub fn new(copies: Copies) -> Self {
        Self {
            copies,
            logs: BTreeMap::new(),
            events: Vec::new(),
            has_had_failure: false,
            variants: Variants::default(),
        }
    }

    /// Returns the bodies to warn of, by their slots in their own worlds.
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
            whole.sunk = report.sunk.map(own_slot).or(whole.sunk);
            whole.squeezed = report.squeezed.map(own_slot).or(whole.squeezed);
            for (begins, contact) in report.events {
                let changes = by_world.entry(copies.locate(contact.bodies[0]).0).or_default().entry(index).or_default();
                changes.push((begins, ContactReport { bodies: contact.bodies.map(own_slot), ..contact }));
            }
        }
        for (world, lists) in by_world {
            let log = self.logs.entry(world).or_default();
            log.add(step, lists.into_values(), registry);
            self.events.extend(log.events.drain(..).map(|event| (world as usize, event)));
        }
        whole
    }

    /// Picks up a world as it was when a snapshot was taken.
    pub fn resume(&mut self, world: u32, state: &WorldState, registry: &Registry) {
        self.has_had_failure |= state.stoppage.is_some();
        self.logs.entry(world).or_default().resume(&state.dynamics.manifolds, registry);
    }

    pub fn reset(&mut self, worlds: &[u32]) {
        worlds.iter().for_each(|world| drop(self.logs.remove(world)));
    }
}
