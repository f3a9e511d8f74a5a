//! The host's record of every joint, and the edits that the backend has yet to hear of.
//!
//! The device breaks a joint by itself, and the host hears of it some steps later. So a broken joint keeps its place in
//! the plan, without acting, until a fixed number of steps have passed. It is then *retired*. By then its break has been
//! confirmed however the steps were queued, so the plan never depends on timing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;

use super::JointDemand;
use crate::model::command::JointEdit;
use crate::model::joint::JointProperties;
use crate::model::joint::state::{JointRole, PlannedJoint, end_of};
use crate::model::state::{BodyProperties, flag};
use crate::model::{BodyHandle, Error, Joint, JointBreak, JointHandle, Result};
use crate::world::Registry;
use crate::world::pool::{COOLING_STEPS, Pool};

#[derive(Clone, Copy, PartialEq)]
pub enum Condition {
    Whole,
    Broken,
    Retired,
}

#[derive(Clone)]
pub struct JointEntry {
    pub a: Option<BodyHandle>,
    pub joint: Joint,
    pub properties: JointProperties,
    pub condition: Condition,
    pub role: JointRole,
    pub articulation: u32,
}

#[derive(Clone, Default)]
pub struct JointSlot {
    /// Those of its present or latest joint, since a break may be reported after a removal.
    pub last: Option<(JointHandle, String)>,
    pub entry: Option<Box<JointEntry>>,
}

/// A body's slot, a joint's id and that joint's end on the body.
type Attachment = (u32, u64, u32);

#[derive(Clone, Default)]
pub struct JointRegistry {
    pub slots: Vec<JointSlot>,
    pub pool: Pool,
    pub next_id: u64,
    pub whole_count: usize,
    pub breaks: Vec<JointBreak>,
    pub breaks_taken: usize,
    pub demand: JointDemand,
    /// Of the joints that are not retired, and of those that are.
    attachments: BTreeSet<Attachment>,
    retired_attachments: BTreeSet<Attachment>,
    /// The steps that have been sent and confirmed, not counting those that took no time.
    pub sent_steps: u64,
    confirmed_steps: u64,
    /// Broken joints' slots, each after the count of sent steps at which it retires.
    pub retiring: VecDeque<(u64, u32)>,
    /// The slots of joints whose articulations must be planned again.
    pub unplanned: BTreeSet<u32>,
    /// The slots that the backend must be told of, and whether each has a new joint.
    pub changed: BTreeMap<u32, bool>,
}

fn on(body: u32) -> RangeInclusive<Attachment> {
    (body, 0, 0)..=(body, u64::MAX, u32::MAX)
}

impl JointEntry {
    pub fn new(a: Option<BodyHandle>, b: BodyHandle, joint: Joint) -> Self {
        let properties =
            JointProperties::of(&joint, joint.local_frames(Default::default()), [a.map(|a| a.slot), Some(b.slot)]);
        Self { a, joint, properties, condition: Condition::Whole, role: JointRole::Idle, articulation: 0 }
    }

    pub fn is_whole(&self) -> bool {
        self.condition == Condition::Whole
    }
}

impl JointRegistry {
    pub fn entries(&self) -> impl Iterator<Item = (JointHandle, &JointEntry)> {
        self.slots.iter().filter_map(|slot| Some((slot.last.as_ref()?.0, slot.entry.as_deref()?)))
    }

    /// The slot must have a joint.
    pub fn at(&self, slot: u32) -> (JointHandle, &JointEntry) {
        let JointSlot { last, entry } = &self.slots[slot as usize];
        last.as_ref().map(|last| last.0).zip(entry.as_deref()).expect("lists hold live joints")
    }

    /// The ends of a body's joints that are not retired, in order of id.
    pub fn ends_on(&self, body: u32) -> impl Iterator<Item = u32> {
        self.attachments.range(on(body)).map(|&(_, _, end)| end)
    }

    pub fn first_end(&self, body: u32) -> Option<u32> {
        self.ends_on(body).next()
    }

    pub fn count_on(&self, body: u32) -> usize {
        self.ends_on(body).count() + self.retired_attachments.range(on(body)).count()
    }

    pub fn tick(&mut self) {
        self.sent_steps += 1;
        self.pool.tick();
    }

    /// Takes in the slots of the joints that broke in the next step to be confirmed.
    pub fn confirm_step(&mut self, step: u64, mut broken: Vec<u32>) {
        self.confirmed_steps += 1;
        broken.sort_unstable_by_key(|&slot| self.slots.get(slot as usize).and_then(|slot| Some(slot.last.as_ref()?.0)));
        for slot in broken {
            let Some(JointSlot { last: Some((joint, name)), entry }) = self.slots.get_mut(slot as usize) else {
                continue;
            };
            self.breaks.push(JointBreak { step, joint: *joint, name: name.clone() });
            if let Some(entry) = entry.as_mut().filter(|entry| entry.is_whole()) {
                entry.condition = Condition::Broken;
                self.whole_count -= 1;
                self.retiring.push_back((self.confirmed_steps + COOLING_STEPS, slot));
            }
        }
    }

    /// Hears of a body's properties before and after a change, since the plan follows its kind and mass.
    pub fn note_mass(&mut self, body: u32, [before, after]: [Option<&BodyProperties>; 2]) {
        let weight = |body: Option<&BodyProperties>| body.map(|body| (body.is_dynamic(), body.inverse_mass));
        if self.next_id > 0 && weight(before) != weight(after) {
            self.unplanned.extend(self.attachments.range(on(body)).map(|&(_, _, end)| end / 2));
            after.into_iter().for_each(|body| self.demand.note_body(body));
        }
    }

    fn attachments_of(&self, slot: u32) -> impl Iterator<Item = Attachment> + use<> {
        let (handle, entry) = self.at(slot);
        let bodies = entry.properties.bodies;
        (0..2).filter_map(move |side| Some((bodies[side]?, handle.id, end_of(slot, side))))
    }

    fn planned(&self, slot: u32) -> Option<PlannedJoint> {
        let entry = self.slots[slot as usize].entry.as_ref().filter(|entry| entry.condition != Condition::Retired)?;
        let mut next_ends = [None; 2];
        for (body, id, end) in self.attachments_of(slot) {
            let mut later = self.attachments.range((body, id + 1, 0)..=*on(body).end());
            next_ends[end as usize % 2] = later.next().map(|&(_, _, end)| end);
        }
        Some(PlannedJoint {
            properties: JointProperties {
                collides: entry.properties.collides || !entry.is_whole(),
                ..entry.properties
            },
            role: entry.role,
            articulation: entry.articulation,
            next_ends,
        })
    }
}

impl Registry {
    pub fn joint_entry(&self, handle: JointHandle) -> Result<&JointEntry> {
        let slot = self.joints.slots.get(handle.slot as usize);
        let slot = slot.filter(|slot| slot.last.as_ref().is_some_and(|last| last.0 == handle));
        let entry = slot.and_then(|slot| slot.entry.as_deref()).filter(|_| self.entry(handle.body).is_ok());
        entry.ok_or(Error::StaleJoint(handle))
    }

    /// The joint must be valid, and placed locally.
    pub fn add_joint(&mut self, a: Option<BodyHandle>, b: BodyHandle, joint: Joint) -> JointHandle {
        if self.joints.next_id == 0 {
            let bodies = self.slots.iter().filter_map(|slot| slot.entry.as_ref());
            bodies.for_each(|entry| self.joints.demand.note_body(&entry.properties));
        }
        let handle = JointHandle { id: self.joints.next_id, slot: self.joints.pool.take(), body: b };
        self.joints.next_id += 1;
        self.insert_joint(handle, JointEntry::new(a, b, joint));
        handle
    }

    /// Puts a joint into a slot that has already been taken from the pool.
    pub fn insert_joint(&mut self, handle: JointHandle, entry: JointEntry) {
        let (joints, slot, condition) = (&mut self.joints, handle.slot, entry.condition);
        if slot as usize >= joints.slots.len() {
            joints.slots.resize_with(slot as usize + 1, JointSlot::default);
        }
        joints.whole_count += usize::from(entry.is_whole());
        joints.demand.note_motors(&entry.properties);
        joints.slots[slot as usize] =
            JointSlot { last: Some((handle, entry.joint.name.clone())), entry: Some(Box::new(entry)) };
        joints.changed.insert(slot, true);
        if condition == Condition::Retired {
            joints.retired_attachments.extend(joints.attachments_of(slot));
            return;
        }
        joints.attachments.extend(joints.attachments_of(slot));
        joints.unplanned.insert(slot);
        self.relink(slot, flag::CHANGED);
    }

    /// It does nothing if the slot is free.
    pub fn remove_joint(&mut self, slot: u32) {
        let Some(condition) = self.joints.slots[slot as usize].entry.as_ref().map(|entry| entry.condition) else {
            return;
        };
        // Whether a break has been heard of yet must change nothing that the backend is told.
        if condition != Condition::Retired {
            self.detach_joint(slot, flag::CHANGED);
        }
        let joints = &mut self.joints;
        joints.attachments_of(slot).for_each(|attachment| _ = joints.retired_attachments.remove(&attachment));
        joints.whole_count -= usize::from(condition == Condition::Whole);
        joints.slots[slot as usize].entry = None;
        joints.pool.release(slot);
        self.revision += 1;
    }

    pub fn remove_joints_of(&mut self, body: u32) {
        let retired = self.joints.retired_attachments.range(on(body)).map(|&(_, _, end)| end);
        let ends: Vec<u32> = self.joints.ends_on(body).chain(retired).collect();
        ends.into_iter().for_each(|end| self.remove_joint(end / 2));
    }

    /// Changes a description but for its placement, or nothing if the result is invalid.
    pub fn redefine_joint(&mut self, handle: JointHandle, change: impl FnOnce(Joint) -> Joint) -> Result<()> {
        let &JointEntry { a, ref joint, condition, role, articulation, .. } = self.joint_entry(handle)?;
        let changed = change(joint.clone());
        changed.validate()?;
        if changed == *joint {
            return Ok(());
        }
        let entry = JointEntry { condition, role, articulation, ..JointEntry::new(a, handle.body, changed) };
        self.joints.demand.note_motors(&entry.properties);
        self.joints.slots[handle.slot as usize].entry = Some(Box::new(entry));
        self.touch_joint(handle.slot, 0);
        Ok(())
    }

    pub fn retire_broken_joints(&mut self) {
        let sent_steps = self.joints.sent_steps;
        while let Some((_, slot)) = self.joints.retiring.pop_front_if(|(due, _)| *due <= sent_steps) {
            let entry = self.joints.slots[slot as usize].entry.as_mut();
            if let Some(entry) = entry.filter(|entry| entry.condition == Condition::Broken) {
                entry.condition = Condition::Retired;
                self.detach_joint(slot, 0);
                self.joints.retired_attachments.extend(self.joints.attachments_of(slot));
            }
        }
    }

    pub fn take_joint_edits(&mut self) -> Vec<JointEdit> {
        self.plan_joints();
        let changed = std::mem::take(&mut self.joints.changed);
        changed.into_iter().map(|(slot, born)| JointEdit { slot, joint: self.joints.planned(slot), born }).collect()
    }

    /// Takes a joint out of its bodies' lists, and has what it joined planned again.
    fn detach_joint(&mut self, slot: u32, flags: u32) {
        self.joints.unplanned.remove(&slot);
        for attachment @ (body, ..) in self.joints.attachments_of(slot) {
            self.joints.attachments.remove(&attachment);
            let remaining = self.joints.first_end(body).filter(|_| self.is_dynamic(body));
            self.joints.unplanned.extend(remaining.map(|end| end / 2));
        }
        self.relink(slot, flags);
    }

    /// Has the backend told of a joint that has entered or left its bodies' lists, and of what comes before it in them.
    fn relink(&mut self, slot: u32, flags: u32) {
        for attachment @ (body, ..) in self.joints.attachments_of(slot) {
            match self.joints.attachments.range(*on(body).start()..attachment).next_back() {
                Some(&(_, _, end)) => _ = self.joints.changed.entry(end / 2).or_default(),
                None => _ = self.edit(body, 0),
            }
        }
        self.touch_joint(slot, flags);
    }

    /// Has the backend told of a joint, and wakes its dynamic bodies with these flags.
    fn touch_joint(&mut self, slot: u32, flags: u32) {
        self.revision += 1;
        self.joints.changed.entry(slot).or_default();
        for (body, ..) in self.joints.attachments_of(slot) {
            if self.is_dynamic(body) {
                self.edit(body, flags);
            }
        }
    }

    pub(super) fn is_dynamic(&self, body: u32) -> bool {
        self.slots[body as usize].entry.as_ref().is_some_and(|entry| entry.properties.is_dynamic())
    }
}
