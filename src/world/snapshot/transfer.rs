//! Moves a world into a snapshot and back, and checks that a snapshot from a file makes sense.

use std::collections::BTreeMap;

use super::{Snapshot, v1};
use crate::model::constants::{CARRY_REACH, WORLD_RADIUS};
use crate::model::geometry::store::ShapeTable;
use crate::model::limits::{MAX_DT, MAX_SUBSTEPS, MIN_DT};
use crate::model::state::{Dynamics, Motion, flag};
use crate::model::tuning::Demand;
use crate::model::{BodyHandle, Error, Result};
use crate::world::World;
use crate::world::pool::{COOLING_STEPS, Pool};
use crate::world::registry::{Prepared, Slot};

impl World {
    /// The world's whole state. It waits for the device. Events that have not been taken are left out.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.weigh_newborn();
        let Dynamics { motions, manifolds } = self.dynamics()?;
        let (registry, mut table) = (&self.registry, ShapeTable::default());
        let slots = registry.slots.iter().enumerate().map(|(index, slot)| {
            let motion = motions.get(index).copied().unwrap_or_default();
            // Of a removed body only the place and velocity are kept, for the events that end its contacts.
            let motion = if slot.entry.is_some() {
                motion
            } else {
                Motion { place: motion.place, velocity: motion.velocity, ..Motion::default() }
            };
            let body = slot.entry.as_ref().map(|entry| {
                Box::new(v1::Body::new(&entry.body, table.add(&entry.body.shape), entry.colliders.clone()))
            });
            v1::Slot { id: slot.id, body, motion: (&motion).into() }
        });
        let data = v1::World {
            settings: (&self.settings).into(),
            clock: (&self.clock).into(),
            demand: (&self.demand).into(),
            uses: (&registry.uses).into(),
            next_id: registry.next_id,
            slots: slots.collect(),
            shapes: table,
            unused_bodies: registry.body_pool.unused(),
            unused_colliders: registry.collider_pool.unused(),
            manifolds: manifolds.iter().map(Into::into).collect(),
            attachments: BTreeMap::new(),
        };
        Ok(Snapshot { shapes: data.shapes.shapes()?, data })
    }

    /// Fills a world that is still empty.
    pub(in crate::world) fn load(&mut self, snapshot: &Snapshot) -> Result<()> {
        let (data, registry) = (&snapshot.data, &mut self.registry);
        registry.check_room(data.slots.len(), snapshot.collider_count())?;
        registry.uses = (&data.uses).into();
        registry.next_id = data.next_id;
        registry.body_pool = Pool::restored(data.slots.len() as u32, &data.unused_bodies);
        registry.collider_pool = Pool::restored(snapshot.collider_count() as u32, &data.unused_colliders);
        registry.slots.resize_with(data.slots.len(), Slot::default);
        for (slot, stored) in (0..).zip(&data.slots) {
            registry.slots[slot as usize].id = stored.id;
            if let Some(body) = &stored.body {
                registry.insert(BodyHandle { id: stored.id, slot }, snapshot.prepare(body)?, body.colliders.clone());
            } else {
                registry.edit(slot, 0);
            }
        }
        (self.clock, self.demand) = ((&data.clock).into(), (&data.demand).into());
        self.flush()?;
        self.wait()?;
        let dynamics = Dynamics {
            motions: data.slots.iter().map(|slot| (&slot.motion).into()).collect(),
            manifolds: data.manifolds.iter().map(Into::into).collect(),
        };
        self.events.resume(&dynamics.manifolds, &self.registry);
        let dynamic = self.registry.entries().filter(|(_, entry)| entry.props.is_dynamic());
        self.stats.awake =
            dynamic.filter(|(handle, _)| !dynamics.motions[handle.slot as usize].has(flag::ASLEEP)).count() as u32;
        (self.stats.step, self.stats.manifolds) = (self.clock.steps, dynamics.manifolds.len() as u32);
        let outcome = self.engine.load(dynamics, self.clock.substeps);
        self.check(outcome)
    }
}

fn require(holds: bool, what: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(what, "does not make sense")) }
}

/// Whether `slots` are 0 to `count − 1`, each once.
fn is_permutation(slots: impl Iterator<Item = u32>, count: usize) -> bool {
    let mut slots: Vec<u32> = slots.collect();
    slots.sort_unstable();
    slots.into_iter().eq(0..count as u32)
}

fn are_modest(groups: &[&[f64]]) -> bool {
    groups.iter().copied().flatten().all(|value| value.abs() < 1e30)
}

impl Snapshot {
    fn bodies(&self) -> impl Iterator<Item = (u32, &v1::Body)> {
        (0..).zip(&self.data.slots).filter_map(|(slot, stored)| Some((slot, stored.body.as_deref()?)))
    }

    fn collider_count(&self) -> usize {
        self.bodies().map(|(_, body)| body.colliders.len()).sum::<usize>() + self.data.unused_colliders.len()
    }

    fn prepare(&self, stored: &v1::Body) -> Result<Prepared> {
        let prepared = stored.restored(&self.shapes).map(Prepared::new).transpose()?;
        let fits = prepared.filter(|prepared| prepared.pieces.len() == stored.colliders.len());
        fits.ok_or_else(|| Error::invalid("a body's kind or shape", "does not exist"))
    }

    pub(super) fn validate(&self) -> Result<()> {
        let v1::World { clock, slots, unused_bodies, unused_colliders, manifolds, next_id, .. } = &self.data;
        self.settings().validate()?;
        let stepped = (MIN_DT..=MAX_DT).contains(&clock.dt) && (1..=MAX_SUBSTEPS).contains(&clock.substeps);
        require(
            (stepped || clock.dt == 0.0 && clock.substeps == 0) && clock.steps < 1 << 62 && clock.time.is_finite(),
            "the clock",
        )?;
        require(Demand::from(&self.data.demand).is_valid(), "the scene's load")?;

        let mut ids: Vec<u64> = slots.iter().map(|slot| slot.id).collect();
        ids.sort_unstable();
        require(*next_id < 1 << 62 && ids.iter().chain([next_id]).is_sorted_by(|a, b| a < b), "the list of ids")?;
        let unused = |list: &[(u64, u32)]| list.iter().map(|&(_, slot)| slot).collect::<Vec<_>>();
        let colliders = self.bodies().flat_map(|(_, body)| body.colliders.iter().copied());
        require(
            is_permutation(self.bodies().map(|(slot, _)| slot).chain(unused(unused_bodies)), slots.len())
                && is_permutation(colliders.chain(unused(unused_colliders)), self.collider_count())
                && unused_bodies.iter().chain(unused_colliders).all(|&(wait, _)| wait <= COOLING_STEPS),
            "the list of slots",
        )?;

        let mut owners = vec![None; self.collider_count()];
        for (slot, body) in self.bodies() {
            self.prepare(body)?;
            body.colliders.iter().for_each(|&collider| owners[collider as usize] = Some(slot));
        }
        require(slots.iter().all(|slot| is_sound_motion(&slot.motion)), "a body's state")?;
        let owned = |manifold: &v1::Manifold, side: usize| {
            let (owner, body) = (owners.get(manifold.key[side] as usize), manifold.bodies[side]);
            (body as usize) < slots.len() && owner.is_some_and(|owner| owner.is_none_or(|owner| owner == body))
        };
        let sound =
            manifolds.iter().all(|manifold| owned(manifold, 0) && owned(manifold, 1) && is_sound_manifold(manifold));
        require(sound && manifolds.is_sorted_by(|a, b| a.key < b.key), "a contact")
    }
}

fn is_sound_motion(motion: &v1::Motion) -> bool {
    let (cell, offset) = motion.place;
    let vectors = [motion.velocity, motion.spin, motion.force, motion.torque, motion.lift];
    are_modest(&[bytemuck::cast_slice(&vectors), &[motion.load, motion.calm, motion.calm_speed]])
        && offset.is_finite()
        && offset.abs().max_element() <= 1.0
        && cell.as_dvec3().abs().max_element() <= WORLD_RADIUS
        && motion.rotation.is_normalized()
        && motion.carried.max(motion.burdened) <= CARRY_REACH
        && (0.0..1e30).contains(&motion.weight)
        && motion.flags <= flag::ALL
}

fn is_sound_manifold(manifold: &v1::Manifold) -> bool {
    let vectors = [manifold.arms[0], manifold.arms[1], manifold.built_offset, manifold.friction];
    let lanes = [manifold.x, manifold.y, manifold.built_gaps, manifold.impulses];
    let scalars = [manifold.least_gap, manifold.overlap, manifold.sag, manifold.rolling.x, manifold.rolling.y];
    are_modest(&[bytemuck::cast_slice(&vectors), bytemuck::cast_slice(&lanes), &scalars])
        && (1..=4).contains(&manifold.count)
        && manifold.normal.is_normalized()
        && manifold.built_rotations.iter().all(|rotation| rotation.is_normalized())
        && manifold.impulses.min_element() >= 0.0
}
