//! Moves a world into a snapshot and back.

use std::collections::BTreeMap;

use super::{SavedBody, Snapshot};
use crate::gpu::block_on;
use crate::model::geometry::store::ShapeTable;
use crate::model::state::{Dynamics, Motion, flag};
use crate::model::{Error, Result};
use crate::world::World;
use crate::world::pool::Pool;
use crate::world::registry::{Prepared, Slot};

impl World {
    /// The world's whole state. It waits for the device. Events that have not been taken are left out.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        block_on(self.snapshot_async())
    }

    /// As [`snapshot`](Self::snapshot), without blocking the thread.
    pub async fn snapshot_async(&mut self) -> Result<Snapshot> {
        self.weigh_newborn();
        let dynamics = self.dynamics().await?;
        self.snapshot_with(dynamics, ShapeTable::default())
    }

    /// `shapes` may hold others already.
    pub(super) fn snapshot_with(&self, dynamics: Dynamics, mut shapes: ShapeTable) -> Result<Snapshot> {
        let snapshot = self.snapshot_sharing(dynamics, &mut shapes);
        // A shape that could not be read back is reported now, while the world still exists.
        shapes.shapes()?;
        Ok(Snapshot { shapes, ..snapshot })
    }

    /// A snapshot whose shapes are in this table, and not in its own.
    pub(in crate::world) fn snapshot_sharing(&self, mut dynamics: Dynamics, shapes: &mut ShapeTable) -> Snapshot {
        let registry = &self.registry;
        dynamics.motions.resize(registry.slots.len(), Motion::default());
        for (motion, _) in dynamics.motions.iter_mut().zip(&registry.slots).filter(|(_, slot)| slot.entry.is_none()) {
            // Of a removed body only the place and velocity are kept, for the events that end its contacts.
            *motion = Motion { position: motion.position, velocity: motion.velocity, ..Motion::default() };
        }
        let bodies = registry.entries().map(|(handle, entry)| SavedBody {
            slot: handle.slot,
            description: entry.body.clone(),
            shape: shapes.add(&entry.body.shape),
            colliders: entry.colliders.clone(),
        });
        Snapshot {
            settings: self.settings.clone(),
            clock: self.clock,
            demand: self.demand,
            uses: registry.uses,
            next_id: registry.next_id,
            handles: (0..registry.slots.len() as u32).map(|slot| registry.last_in(slot)).collect(),
            bodies: bodies.collect(),
            shapes: ShapeTable::default(),
            joints: registry.joints.save(&mut dynamics.joints),
            dynamics,
            unused_bodies: registry.body_pool.unused(),
            unused_colliders: registry.collider_pool.unused(),
            attachments: BTreeMap::new(),
            worlds: Vec::new(),
            outset: None,
        }
    }

    /// Fills a world that is still empty. It does not wait for the device.
    pub(in crate::world) fn load(&mut self, snapshot: &Snapshot) -> Result<()> {
        if let Some(worlds) = snapshot.world_count() {
            let problem =
                format!("is of a batch of {worlds} worlds: choose one, with --world or `Snapshot::into_world`");
            return Err(Error::invalid("snapshot", problem));
        }
        self.load_record(snapshot)?;
        self.flush()?;
        let dynamics = snapshot.paced_dynamics();
        let substeps_so_far = if self.clock.dt > 0.0 { self.clock.dt / dynamics.pacing.last_substep } else { 0.0 };
        self.events.resume(&dynamics.manifolds, &self.registry);
        let dynamic = self.registry.entries().filter(|(_, entry)| entry.properties.is_dynamic());
        self.stats.awake =
            dynamic.filter(|(handle, _)| !dynamics.motions[handle.slot as usize].has(flag::ASLEEP)).count() as u32;
        (self.stats.step, self.stats.manifolds) = (self.clock.steps, dynamics.manifolds.len() as u32);
        let outcome = self.engine.load(dynamics, substeps_so_far);
        self.check(outcome)
    }

    /// The part of that which needs no backend. It leaves the edits queued.
    pub(in crate::world) fn load_record(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.load_record_with(snapshot, SavedBody::prepare)
    }

    /// Likewise, with each body as `prepare` gives it.
    pub(super) fn load_record_with(
        &mut self,
        snapshot: &Snapshot,
        prepare: impl Fn(&SavedBody) -> Result<Prepared>,
    ) -> Result<()> {
        let (registry, slot_count) = (&mut self.registry, snapshot.handles.len());
        registry.check_room(slot_count, snapshot.collider_count())?;
        (registry.uses, registry.next_id) = (snapshot.uses, snapshot.next_id);
        registry.body_pool = Pool::restored(slot_count as u32, &snapshot.unused_bodies);
        registry.collider_pool = Pool::restored(snapshot.collider_count() as u32, &snapshot.unused_colliders);
        registry.slots.resize_with(slot_count, Slot::default);
        let mut bodies = snapshot.bodies.iter().peekable();
        for &handle in &snapshot.handles {
            if let Some(body) = bodies.next_if(|body| body.slot == handle.slot) {
                registry.insert(handle, prepare(body)?, body.colliders.clone());
            } else {
                let slot = &mut registry.slots[handle.slot as usize];
                (slot.id, slot.origin) = (handle.id, handle.origin);
                registry.edit(handle.slot, 0);
            }
        }
        registry.restore_joints(&snapshot.joints);
        registry.first_unstepped_id = if snapshot.clock.dt > 0.0 { snapshot.next_id } else { 0 };
        (self.clock, self.demand) = (snapshot.clock, snapshot.demand);
        Ok(())
    }
}

impl Snapshot {
    /// A file of version 1 has no pacing, and its steps were not refined.
    pub(in crate::world) fn paced_dynamics(&self) -> Dynamics {
        let mut dynamics = self.dynamics.clone();
        if dynamics.pacing.last_substep == 0.0 && self.clock.dt > 0.0 {
            dynamics.pacing.last_substep = self.clock.dt / f64::from(self.clock.substeps);
        }
        dynamics
    }

    /// The number of collider slots, used or not.
    pub(super) fn collider_count(&self) -> usize {
        self.bodies.iter().map(|body| body.colliders.len()).sum::<usize>() + self.unused_colliders.len()
    }
}

impl SavedBody {
    pub(super) fn prepare(&self) -> Result<Prepared> {
        let prepared = Prepared::new(self.description.clone())?;
        if prepared.colliders.len() != self.colliders.len() {
            return Err(Error::invalid("a body's list of colliders", "does not fit its shape"));
        }
        Ok(prepared)
    }
}
