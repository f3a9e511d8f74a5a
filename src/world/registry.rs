//! The host's record of every body, and the edits that the backend has yet to hear of.

use std::collections::BTreeMap;

use super::joints::JointRegistry;
use super::pool::Pool;
use crate::model::collider::{Collider, ShapeType};
use crate::model::command::{AttachedCollider, BodyEdit, Edits, Uses};
use crate::model::course::Course;
use crate::model::state::{BodyProperties, Position, flag};
use crate::model::surface::{PairFrictions, Surface};
use crate::model::{Body, BodyHandle, BodyKind, Error, Locks, MaterialPair, Origin, Result, Shape, check};

#[derive(Clone)]
pub struct Entry {
    pub body: Body,
    pub properties: BodyProperties,
    pub colliders: Vec<u32>,
}

#[derive(Clone, Default)]
pub struct Slot {
    /// Of its present or latest body, as is `origin`.
    pub id: u64,
    pub origin: Origin,
    pub revision: u64,
    pub entry: Option<Box<Entry>>,
    /// Its place among the queued edits.
    edit: Option<u32>,
}

/// A checked description, with what follows from it.
pub struct Prepared {
    pub body: Body,
    pub properties: BodyProperties,
    pub colliders: Vec<Collider>,
}

impl Prepared {
    pub fn new(mut body: Body) -> Result<Self> {
        body.validate()?;
        body.rotation = check::rotation(body.rotation)?;
        let colliders = body.shape.colliders(body.kind == BodyKind::Dynamic)?;
        Ok(Self { properties: BodyProperties::of(&body, &colliders)?, colliders, body })
    }
}

impl Slot {
    fn handle(&self, slot: u32) -> BodyHandle {
        BodyHandle { id: self.id, slot, origin: self.origin }
    }
}

#[derive(Clone, Default)]
pub struct Registry {
    pub slots: Vec<Slot>,
    pub body_pool: Pool,
    pub collider_pool: Pool,
    pub body_count: usize,
    pub dynamic_count: usize,
    pub next_id: u64,
    pub revision: u64,
    pub uses: Uses,
    /// Spawned since the last step.
    pub newborn: Vec<BodyHandle>,
    /// No step has moved a body with this id or a higher one.
    pub first_unstepped_id: u64,
    pub joints: JointRegistry,
    /// By slot.
    pub courses: BTreeMap<u32, Course>,
    courses_changed: bool,
    /// Of the fastest shake that any body has had, Hz.
    pub shake_frequency: f64,
    /// If the backend has yet to hear of them.
    pub new_pair_frictions: Option<PairFrictions>,
    /// Most body slots, and most collider slots, that the backend has room for.
    pub room: usize,
    body_edits: Vec<BodyEdit>,
    collider_edits: BTreeMap<u32, Option<AttachedCollider>>,
}

impl Registry {
    pub fn new(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    pub fn entry(&self, handle: BodyHandle) -> Result<&Entry> {
        let slot = self.slots.get(handle.slot as usize);
        let slot = slot.filter(|slot| slot.id == handle.id && slot.origin.matches(handle.origin));
        slot.and_then(|slot| slot.entry.as_deref()).ok_or(Error::StaleHandle(handle))
    }

    pub fn entries(&self) -> impl Iterator<Item = (BodyHandle, &Entry)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| Some((slot.handle(index), slot.entry.as_deref()?)))
    }

    /// The slot's present or latest body.
    pub fn last_in(&self, slot: u32) -> BodyHandle {
        let nobody = BodyHandle { id: u64::MAX, slot, origin: Origin::default() };
        self.slots.get(slot as usize).map_or(nobody, |known| known.handle(slot))
    }

    /// The body's id and name, for an error.
    pub fn describe(&self, slot: u32) -> String {
        let handle = self.last_in(slot);
        match self.entry(handle).map(|entry| &entry.body.name) {
            Ok(name) if !name.is_empty() => format!("body {} ({name:?})", handle.id),
            _ => format!("body {}", handle.id),
        }
    }

    /// Takes in the settings' pairs of materials.
    pub fn set_material_pairs(&mut self, pairs: &[MaterialPair]) {
        self.new_pair_frictions = Some(PairFrictions::new(pairs));
        self.revision += 1;
    }

    pub fn check_room(&self, bodies: usize, colliders: usize) -> Result<()> {
        let needed = self.body_pool.len_after(bodies).max(self.collider_pool.len_after(colliders));
        if needed <= self.room {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "it needs {needed} bodies or parts, and there is room for {}: use fewer. Nothing was added",
            self.room
        )))
    }

    /// `world` is the identity of the world that this registry belongs to.
    pub fn spawn(&mut self, prepared: Prepared, world: u64) -> BodyHandle {
        let origin = Origin::new(world, &prepared.body);
        let handle = BodyHandle { id: self.next_id, slot: self.body_pool.take(), origin };
        self.next_id += 1;
        let colliders = prepared.colliders.iter().map(|_| self.collider_pool.take()).collect();
        self.insert(handle, prepared, colliders);
        self.newborn.push(handle);
        handle
    }

    /// Puts a body into slots that have already been taken from the pools.
    pub fn insert(&mut self, handle: BodyHandle, prepared: Prepared, colliders: Vec<u32>) {
        let Prepared { body, properties, colliders: shapes } = prepared;
        if handle.slot as usize >= self.slots.len() {
            self.slots.resize_with(handle.slot as usize + 1, Slot::default);
        }
        let slot = &mut self.slots[handle.slot as usize];
        (slot.id, slot.origin) = (handle.id, handle.origin);
        self.body_count += 1;
        let edit = self.edit(handle.slot, flag::CHANGED | flag::PLACED);
        edit.born = true;
        edit.pose = Some((Position::new(body.position), body.rotation));
        (edit.velocity, edit.angular_velocity) = (Some(body.velocity), Some(body.angular_velocity));
        self.attach(handle.slot, &body, &colliders, shapes);
        self.store(handle.slot, Some(Entry { body, properties, colliders }));
    }

    pub fn remove(&mut self, handle: BodyHandle) {
        self.remove_joints_of(handle.slot);
        self.detach(handle.slot);
        self.edit(handle.slot, 0);
        self.store(handle.slot, None);
        self.body_pool.release(handle.slot);
        self.body_count -= 1;
    }

    /// Changes a description, or nothing if the result is invalid. `reshape` also replaces its colliders.
    pub fn redefine(
        &mut self,
        handle: BodyHandle,
        flags: u32,
        reshape: bool,
        change: impl FnOnce(&mut Body),
    ) -> Result<&mut BodyEdit> {
        let entry = self.entry(handle)?;
        let (mut body, mut colliders) = (entry.body.clone(), entry.colliders.clone());
        change(&mut body);
        let Prepared { body, properties, colliders: shapes } = Prepared::new(body)?;
        let in_colliders = |body: &Body| (body.groups, Surface::of(body, None));
        let recoat = in_colliders(&body) != in_colliders(&entry.body);
        if reshape {
            self.check_room(0, shapes.len())?;
            self.detach(handle.slot);
            colliders = shapes.iter().map(|_| self.collider_pool.take()).collect();
        }
        if reshape || recoat {
            self.attach(handle.slot, &body, &colliders, shapes);
        }
        self.store(handle.slot, Some(Entry { body, properties, colliders }));
        Ok(self.edit(handle.slot, flags))
    }

    /// The slot's queued edit, with these flags added.
    pub fn edit(&mut self, slot: u32, flags: u32) -> &mut BodyEdit {
        let index = *self.slots[slot as usize].edit.get_or_insert_with(|| {
            self.body_edits.push(BodyEdit { slot, ..BodyEdit::default() });
            self.body_edits.len() as u32 - 1
        });
        let edit = &mut self.body_edits[index as usize];
        edit.flags |= flags | flag::WOKEN;
        edit
    }

    pub fn take_edits(&mut self) -> Option<Edits> {
        let joints = self.take_joint_edits();
        let mut bodies = std::mem::take(&mut self.body_edits);
        for edit in &mut bodies {
            let slot = &mut self.slots[edit.slot as usize];
            (slot.edit, edit.properties) = (None, slot.entry.as_ref().map(|entry| entry.properties));
            edit.properties.iter_mut().for_each(|body| body.first_joint_end = self.joints.first_end(edit.slot));
        }
        let colliders = std::mem::take(&mut self.collider_edits).into_iter().collect();
        let courses = std::mem::take(&mut self.courses_changed).then(|| self.courses.values().cloned().collect());
        let pair_frictions = self.new_pair_frictions.take();
        let has_any = !bodies.is_empty() || !joints.is_empty() || pair_frictions.is_some();
        has_any.then_some(Edits { bodies, colliders, joints, courses, pair_frictions })
    }

    /// Queues every body, collider, joint and trajectory again, for a backend that has lost track of its slots.
    pub fn restate(&mut self) -> Result<()> {
        for slot in 0..self.slots.len() as u32 {
            self.edit(slot, 0);
            if let Some(Entry { body, properties, colliders }) = self.slots[slot as usize].entry.as_deref().cloned() {
                self.attach(slot, &body, &colliders, body.shape.colliders(properties.is_dynamic())?);
            }
        }
        for slot in 0..self.joints.slots.len() as u32 {
            self.joints.changed.entry(slot).or_default();
        }
        self.courses_changed = true;
        Ok(())
    }

    /// How many slots of bodies, and of colliders, are in use or have been.
    pub fn extents(&self) -> [u32; 2] {
        [self.slots.len() as u32, self.collider_pool.len_after(0) as u32]
    }

    fn store(&mut self, slot: u32, entry: Option<Entry>) {
        if let Some(Entry { body, properties, .. }) = &entry {
            self.uses.bounce |= body.material.restitution > 0.0;
            self.uses.rolling |= body.material.rolling_resistance > 0.0;
            self.uses.events |= body.sensor;
            self.uses.locks |= properties.locks != Locks::NONE || properties.turns_restrictedly;
            self.uses.conveyors |= properties.is_conveyor;
            self.shake_frequency = self.shake_frequency.max(body.shake_frequency());
        }
        self.courses_changed |= self.courses.remove(&slot).is_some();
        if let Some(course) = entry.as_ref().and_then(|entry| Course::of(slot, &entry.body)) {
            self.courses.insert(slot, course);
            self.courses_changed = true;
        }
        self.revision += 1;
        let properties =
            [self.slots[slot as usize].entry.as_deref(), entry.as_ref()].map(|entry| Some(&entry?.properties));
        self.joints.note_mass(slot, properties);
        let slot = &mut self.slots[slot as usize];
        let count = |entry: Option<&Entry>| usize::from(entry.is_some_and(|entry| entry.properties.is_dynamic()));
        self.dynamic_count = self.dynamic_count + count(entry.as_ref()) - count(slot.entry.as_deref());
        (slot.entry, slot.revision) = (entry.map(Box::new), self.revision);
    }

    fn attach(&mut self, body: u32, description: &Body, slots: &[u32], colliders: Vec<Collider>) {
        for (&slot, collider) in slots.iter().zip(colliders) {
            match collider.shape {
                ShapeType::Plane => {}
                ShapeType::Box => self.uses.boxes = true,
                ShapeType::Sphere => self.uses.spheres = true,
                ShapeType::Hull(_) | ShapeType::Cylinder | ShapeType::Capsule => self.uses.convex = true,
                ShapeType::MeshPatch(..) => (self.uses.convex, self.uses.meshes) = (true, true),
            }
            let part = match &description.shape {
                Shape::Compound(compound) => compound.parts().get(collider.part as usize),
                _ => None,
            };
            let groups = part.and_then(|part| part.groups).unwrap_or(description.groups);
            let surface = Surface::of(description, part.and_then(|part| part.material)).map(Box::new);
            if let Some(Surface { material, .. }) = surface.as_deref() {
                self.uses.surfaces = true;
                self.uses.bounce |= material.restitution > 0.0;
                self.uses.rolling |= material.rolling_resistance > 0.0;
            }
            self.collider_edits.insert(slot, Some(AttachedCollider { body, collider, groups, surface }));
        }
    }

    fn detach(&mut self, body: u32) {
        for &collider in self.slots[body as usize].entry.iter().flat_map(|entry| &entry.colliders) {
            self.collider_edits.insert(collider, None);
            self.collider_pool.release(collider);
        }
    }
}
