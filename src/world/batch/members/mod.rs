//! Worlds that may diverge in more than their states: those of a scene with trajectories, joints that can break, or a
//! [script](super::Script).
//!
//! Each such world is a *member*. It has the whole record of a lone [`World`], with its own registry, clock and tuning,
//! and no backend. Whatever is done to it is done by the lone world's own code, so it makes the edits and the plans that a
//! lone world would. The batch takes those from all its members, and sends them as one command.
//!
//! Every world has as many slots on the device, and those that it has no body for are free. When one needs more, the batch
//! *widens*: it reads all the states, lays the worlds out with more slots, and loads the states again, as resuming a
//! snapshot would.

mod saved;
#[cfg(feature = "scene")]
mod script;
mod write;

use std::collections::{BTreeMap, VecDeque};

use super::Batch;
use crate::backend::Engine;
use crate::model::batch::{BatchCommand, Copies, WorldState};
use crate::model::command::{Command, Edits, StepPlan};
use crate::model::state::Dynamics;
use crate::model::{Joint, Material, Result};
use crate::world::{Awaited, Clock, Registry, Watch, World};

/// Widening at least doubles the slots, and gives no fewer than these, so that it is rare.
const LEAST_WIDENED_SLOTS: u32 = 16;

pub struct Member {
    pub world: World,
    /// The batch's step count less its own.
    pub first_step: u64,
    written: Written,
    /// Whether the host has heard that it has failed.
    #[cfg_attr(not(feature = "scene"), allow(dead_code))]
    pub is_stopped: bool,
    /// How many of its resets have come after it gained or lost a body.
    pub generation: u64,
}

/// By index, what has been written to the scene's own bodies and joints. It outlasts a reset, and has nothing that
/// an event has changed.
#[derive(Default)]
struct Written {
    masses: BTreeMap<u32, f64>,
    materials: BTreeMap<u32, Material>,
    /// Only their motors count.
    joints: BTreeMap<u32, Joint>,
}

impl Member {
    /// Grows with every change of description, and every break.
    pub fn revision(&self) -> u64 {
        self.world.revision() + self.world.broken_joints().len() as u64
    }

    /// Its plan for the batch's step of this number, which it counts as sent.
    pub fn take_step(&mut self, number: u32) -> StepPlan {
        let plan = self.world.next_plan();
        // In a first step every body has just been woken. Saying so again would put the world in a cohort of its own.
        let wake_all = plan.wake_all && self.world.clock.dt > 0.0;
        self.world.count_step(&plan);
        StepPlan { number, wake_all, ..plan }
    }
}

impl World {
    /// The record of a member that has taken no step, with this registry. It accepts this world's handles.
    fn member_record(&self, registry: Registry) -> Self {
        Self {
            engine: Engine::Absent,
            fallback_reason: None,
            identity: self.identity,
            settings: self.settings.clone(),
            registry,
            clock: Clock::default(),
            demand: self.demand,
            awaited: VecDeque::new(),
            events: Default::default(),
            gauges: Default::default(),
            stats: Default::default(),
            watch: Watch::without_velocity_warning(),
            batch_log: None,
            failure: None,
        }
    }
}

impl Batch {
    /// For a batch that has just been filled. `room` is for the bodies of each world.
    pub(super) fn enrol_members(&mut self, room: usize) {
        let mut first = self.world.member_record(self.world.registry.clone());
        first.registry.room = room;
        self.first_record = Some(Box::new(first));
        let members: Vec<Member> = (0..self.copies.worlds).map(|world| self.new_member(world)).collect();
        self.log_mut().members = members;
    }

    fn first_record(&self) -> &World {
        self.first_record.as_deref().expect("a batch with members keeps their first record")
    }

    fn new_member(&self, index: u32) -> Member {
        let mut world = self.first_record().member_record(self.first_record().registry.clone());
        world.watch = if index == 0 { Watch::default() } else { world.watch };
        if let Some(outset) = &self.outset {
            (world.clock.steps, world.clock.time) = (outset.steps, outset.time);
        }
        Member {
            first_step: self.world.clock.steps - world.clock.steps,
            world,
            written: Written::default(),
            is_stopped: false,
            generation: 0,
        }
    }

    fn log_mut(&mut self) -> &mut super::BatchLog {
        self.world.batch_log.as_mut().expect("a batch's world has its log")
    }

    /// There are none unless the worlds may diverge.
    pub(super) fn members(&self) -> &[Member] {
        self.world.batch_log.as_ref().map_or(&[], |log| &log.members)
    }

    pub(super) fn members_mut(&mut self) -> &mut [Member] {
        &mut self.log_mut().members
    }

    /// The most slots of bodies, and of colliders, that any member has used.
    fn extents(&self) -> [u32; 2] {
        let each = self.members().iter().map(|member| member.world.registry.extents());
        each.fold([0; 2], |most, own| [most[0].max(own[0]), most[1].max(own[1])])
    }

    /// As [`flush`](Self::flush), without blocking the thread. It waits for the device only if the worlds need more slots.
    pub async fn flush_async(&mut self) -> Result<()> {
        if !self.copies.may_diverge {
            return self.world.flush();
        }
        let (Copies { bodies, colliders, worlds, .. }, needed) = (self.copies, self.extents());
        self.slot_count = needed[0];
        let mut all = self.take_edits(0..worlds);
        if needed[0] <= bodies && needed[1] <= colliders {
            return self.send_edits(all);
        }
        // Widening sends every collider. A body beyond the last slot is newborn, so its edit alone gives it its state. That
        // stays queued until there is room for it.
        for (world, edits) in &mut all {
            let registry = &mut self.members_mut()[*world as usize].world.registry;
            edits
                .bodies
                .extract_if(.., |edit| edit.slot >= bodies)
                .for_each(|edit| *registry.edit(edit.slot, 0) = edit);
            edits.colliders.clear();
        }
        self.send_edits(all)?;
        let states = self.member_states().await?;
        let births = self.take_edits(0..worlds);
        self.widen(states)?;
        self.send_edits(births)
    }

    /// Sends the edits of these worlds, which are about to be read. Edits that are sent apart round otherwise than those
    /// that are merged, so the other worlds keep theirs queued. Only a script makes a world need more slots.
    pub(crate) async fn flush_only(&mut self, worlds: &[u32]) -> Result<()> {
        let [bodies, colliders] = self.extents();
        if bodies > self.slot_count.min(self.copies.bodies) || colliders > self.copies.colliders {
            return self.flush_async().await;
        }
        self.send_queued(worlds)
    }

    /// Likewise, for worlds that have all the slots that they need.
    pub(super) fn send_queued(&mut self, worlds: &[u32]) -> Result<()> {
        let edits = if self.copies.may_diverge { self.take_edits(worlds.iter().copied()) } else { Vec::new() };
        self.send_edits(edits)
    }

    fn take_edits(&mut self, worlds: impl Iterator<Item = u32>) -> Vec<(u32, Edits)> {
        let members = self.members_mut();
        worlds.filter_map(|world| Some((world, members[world as usize].world.registry.take_edits()?))).collect()
    }

    fn send_edits(&mut self, edits: Vec<(u32, Edits)>) -> Result<()> {
        if edits.is_empty() {
            return self.world.flush();
        }
        self.world.poll()?;
        self.world.send(Command::Batch(BatchCommand::Edit(edits)), Awaited::Edit, None)
    }

    /// Every member's state. A stoppage names its body's slot in its own world. It waits for the device.
    async fn member_states(&mut self) -> Result<Vec<WorldState>> {
        let mut states = self.world_states().await?;
        for WorldState { dynamics, stoppage } in &mut states {
            if let Some(stoppage) = stoppage {
                // What a failed world holds may not even be finite.
                (stoppage.body, *dynamics) = (self.copies.locate(stoppage.body).1, Dynamics::default());
            }
        }
        Ok(states)
    }

    /// Gives every member the slots that any needs, and its whole registry and this state in them. No step may be
    /// unconfirmed.
    fn widen(&mut self, mut states: Vec<WorldState>) -> Result<()> {
        let (needed, room) = (self.extents(), self.first_record().registry.room as u32);
        let wider = |now: u32, needed: u32| match needed > now {
            true => (2 * now).max(LEAST_WIDENED_SLOTS).min(room).max(needed),
            false => now,
        };
        let [bodies, colliders] = [wider(self.copies.bodies, needed[0]), wider(self.copies.colliders, needed[1])];
        let copies = Copies { bodies, colliders, ..self.copies };
        let mut all = Vec::new();
        for ((world, member), state) in (0..).zip(self.members_mut()).zip(&mut states) {
            member.world.registry.restate()?;
            let mut edits = member.world.registry.take_edits().unwrap_or_default();
            edits.free_others([bodies, colliders]);
            edits.courses.get_or_insert_default();
            all.push(edits);
            state.dynamics.motions.resize(bodies as usize, Default::default());
            state.dynamics.joints.resize(copies.joints as usize, Default::default());
            state.stoppage.iter_mut().for_each(|stoppage| stoppage.body += world * bodies);
        }
        (self.copies, self.slot_count) = (copies, needed[0]);
        self.log_mut().copies = copies;
        self.world.send(Command::Batch(BatchCommand::Widen(copies, all)), Awaited::Edit, None)?;
        let plan = self.world.next_plan();
        self.world.send(Command::Batch(BatchCommand::Load(states, plan)), Awaited::Edit, None)
    }

    /// Replaces these members by new ones, and spawns the scene in their worlds again.
    pub(super) fn reset_members(&mut self, worlds: &[u32]) -> Result<()> {
        let (mut all, mut written) = (Vec::new(), Vec::new());
        for &world in worlds {
            let new = self.new_member(world);
            let old = std::mem::replace(&mut self.members_mut()[world as usize], new);
            let census = |world: &World| (world.registry.next_id, world.body_count());
            let has_other_bodies = census(&old.world) != census(&self.world);
            self.members_mut()[world as usize].generation = old.generation + u64::from(has_other_bodies);
            // The batch's revision must not fall back with this member's.
            self.world.registry.revision += old.revision();
            let [bodies, colliders] = old.world.registry.extents();
            let mut edits = Edits { pair_frictions: None, ..self.spawned.clone() };
            edits.free_others([bodies.min(self.copies.bodies), colliders.min(self.copies.colliders)]);
            edits.courses.get_or_insert_default();
            all.push((world, edits));
            written.push(old.written);
            self.log_mut().former.entry(world).or_default().push_back(old.world.registry);
        }
        if self.slot_count as usize > self.world.body_count() {
            self.slot_count = self.extents()[0];
        }
        self.send_reset(worlds)?;
        self.send_edits(all)?;
        let members = self.members_mut();
        worlds.iter().zip(written).try_for_each(|(&world, written)| members[world as usize].write_again(written))
    }
}
