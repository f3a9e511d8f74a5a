//! Snapshots of batches. The usual sections describe one world as it was given, and the section `worlds` has each world's
//! own state and values, as a list of sections itself. A world that may diverge has the whole snapshot of a lone world
//! among those.

use glam::{DQuat, DVec3};

use super::Snapshot;
use super::joints::{read_list, write_list};
use super::sections::{Refusal, Sections};
use super::v2::{self, Table, read_one, write_rows};
use super::validate::require;
use crate::model::batch::{Stoppage, WorldState};
use crate::model::geometry::store::ShapeTable;
use crate::model::joint::state::JointMotion;
use crate::model::limits::{MAX_MASS, MAX_POSITION, MAX_SUBSTEPS, MAX_WORLDS, MIN_MASS};
use crate::model::state::Dynamics;
use crate::model::variant::Variant;
use crate::model::{Body, BodyHandle, Error, Joint, Mass, Material, Result, Shape};
use crate::world::batch::{Outset, Past};
use crate::world::joints::SavedJoint;
use crate::world::{Batch, World, WorldBuilder};

/// The three lists are of what has been written to it, in order of index.
#[derive(Default)]
pub struct SavedWorld {
    pub state: WorldState,
    pub masses: Vec<(u32, f64)>,
    pub materials: Vec<(u32, Material)>,
    /// Only their slots and motors count.
    pub joints: Vec<SavedJoint>,
    /// If the worlds may diverge. Its shapes are in the batch's table. `state` then has no dynamics, and a stoppage names
    /// its body's slot in this world.
    pub own: Option<Box<Snapshot>>,
    pub variant: Variant,
}

impl SavedWorld {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (Dynamics { motions, manifolds, joints, pacing }, mut sections) =
            (&self.state.dynamics, Sections::default());
        write_rows(motions, &mut sections);
        sections.put("manifolds", [manifolds.len() as u32], Some(0));
        write_rows(manifolds, &mut sections);
        write_rows(joints, &mut sections);
        Table::write(&[pacing], &mut sections);
        sections.put("failure", self.state.stoppage.map(|it| (it.body, it.is_crowded, it.step)), None);
        sections.put("masses", &self.masses, None);
        sections.put("material_bodies", self.materials.iter().map(|(body, _)| body), None);
        Table::write(&self.materials.iter().map(|(_, material)| material).collect::<Vec<_>>(), &mut sections);
        write_list(&self.joints, &mut sections);
        sections.put("variant", [self.variant.bits()], Some(0));
        sections.put("own", self.own.iter().map(|own| v2::write(own).to_bytes()), None);
        sections.to_bytes()
    }

    pub(super) fn from_bytes(bytes: &[u8], bodies: usize, joints: usize, shapes: &[Shape]) -> Result<Self, Refusal> {
        let mut sections = Sections::from_bytes(bytes)?;
        let from = &mut sections;
        let own = from.take::<Vec<u8>>("own")?.pop();
        let own = own.map(|bytes| v2::read(Sections::from_bytes(&bytes)?, Some(shapes)).map(Box::new)).transpose()?;
        let [bodies, joints] = if own.is_some() { [0, 0] } else { [bodies, joints] };
        let manifolds = from.take_column("manifolds", 1, Some(0_u32))?[0] as usize;
        let dynamics = Dynamics {
            motions: Table::read(bodies, from)?,
            manifolds: Table::read(manifolds, from)?,
            joints: Table::read(joints, from)?,
            pacing: read_one(from)?,
        };
        let stoppage = from.take("failure")?.pop().map(|(body, is_crowded, step)| Stoppage { body, is_crowded, step });
        let material_bodies: Vec<u32> = from.take("material_bodies")?;
        let materials = Material::read(material_bodies.len(), from)?;
        let variant = Variant::from_bits(from.take_column("variant", 1, Some(0_u8))?[0]);
        let world = Self {
            variant: variant.ok_or_else(|| Refusal::damaged("a world's kernels do not exist"))?,
            state: WorldState { dynamics, stoppage },
            masses: from.take("masses")?,
            materials: material_bodies.into_iter().zip(materials).collect(),
            joints: read_list(from)?,
            own,
        };
        sections.finish().map(|()| world)
    }
}

/// `joint` with the motors of `own`.
pub(in crate::world) fn with_motors_of(joint: Joint, own: &Joint) -> Joint {
    Joint { motor: own.motor, axis_motors: own.axis_motors.clone(), ..joint }
}

impl Snapshot {
    /// How many worlds it has, if it is of a [`Batch`]. Its [`body_count`](Self::body_count) is then that of its scene.
    pub fn world_count(&self) -> Option<usize> {
        (!self.worlds.is_empty()).then_some(self.worlds.len())
    }

    /// One world of a batch, with its own masses, materials and motors, as the snapshot of a lone [`World`]. That goes on
    /// as it would have in the batch.
    pub fn into_world(mut self, index: usize) -> Result<Self> {
        let count = self.world_count().ok_or_else(|| Error::invalid("world", "cannot be chosen: this is no batch"))?;
        let chosen = std::mem::take(&mut self.worlds).into_iter().nth(index);
        let problem = || format!("is {index}, and the batch has {count}: count them from 0");
        let SavedWorld { state, masses, materials, joints, variant, own } =
            chosen.ok_or_else(|| Error::invalid("world", problem()))?;
        if state.stoppage.is_some() {
            return Err(Error::invalid("world", format!("{index} has failed, and has no state: choose another")));
        }
        if let Some(mut own) = own {
            let Self { bodies, shapes, attachments, .. } = &mut *own;
            bodies.iter_mut().for_each(|body| body.shape = shapes.add(&body.description.shape));
            self.attachments.append(attachments);
            return Ok(Self { attachments: self.attachments, ..*own });
        }
        // A lone world would choose its substeps again for the joints' new masses and motors.
        let differs = !self.joints.joints.is_empty() && masses.len() + joints.len() > 0;
        if differs && (1..=MAX_SUBSTEPS).contains(&self.clock.substeps) {
            self.settings.substeps.get_or_insert(self.clock.substeps);
        }
        masses.into_iter().for_each(|(body, mass)| self.bodies[body as usize].description.mass = Mass::Total(mass));
        materials.into_iter().for_each(|(body, material)| self.bodies[body as usize].description.material = material);
        for own in joints {
            let joint = &mut self.joints.joints[own.slot as usize].description;
            *joint = with_motors_of(joint.clone(), &own.description);
        }
        (self.dynamics, self.uses) = (state.dynamics, variant.added_to(self.uses));
        self.validate().map(|()| self)
    }

    /// The snapshots of a batch's worlds, if they may diverge.
    fn own_worlds(&self) -> impl Iterator<Item = &Self> {
        self.worlds.iter().filter_map(|world| world.own.as_deref())
    }

    #[cfg(feature = "scene")]
    pub(crate) fn own_worlds_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.worlds.iter_mut().filter_map(|world| world.own.as_deref_mut())
    }

    /// `common` is the world that a batch owns. `shapes` has those of its worlds' own snapshots.
    pub(in crate::world) fn of_batch(
        common: &World,
        mut worlds: Vec<SavedWorld>,
        outset: Option<Outset>,
        shapes: ShapeTable,
    ) -> Result<Self> {
        let are_broken =
            common.registry.joints.slots.iter().map(|slot| slot.entry.as_ref().is_some_and(|it| !it.is_whole()));
        let joints = are_broken.map(|is_broken| JointMotion { is_broken, ..JointMotion::default() }).collect();
        let snapshot = common.snapshot_with(Dynamics { joints, ..Dynamics::default() }, shapes)?;
        // What a failed world holds may not even be finite.
        for world in worlds.iter_mut().filter(|world| world.state.stoppage.is_some() && world.own.is_none()) {
            world.state.dynamics = snapshot.dynamics.clone();
        }
        Ok(Self { worlds, outset, ..snapshot })
    }

    /// Whether its slots are those that spawning its bodies and joints in order would give.
    pub(super) fn is_as_spawned(&self) -> bool {
        self.unused_bodies.is_empty()
            && self.unused_colliders.is_empty()
            && self.joints.unused.is_empty()
            && self.bodies.iter().flat_map(|body| &body.colliders).is_sorted()
            && self.handles.iter().all(|handle| handle.id == u64::from(handle.slot))
            && (0..).zip(&self.joints.joints).all(|(slot, joint)| (joint.slot, joint.id) == (slot, slot.into()))
    }

    /// A new batch of these bodies, which stand for its own, with its settings and joints.
    pub(super) fn new_batch(&self, builder: WorldBuilder, worlds: usize, bodies: Vec<Body>) -> Result<Batch> {
        let joints = self.joints.joints.iter();
        let joints = joints.map(|joint| (joint.a.map(|a| a as usize), joint.b as usize, joint.description.clone()));
        let forecast = self.own_worlds().next().map(|_| &[][..]);
        Batch::start(builder.settings(self.settings()), worlds, bodies, joints, forecast)
    }

    /// For a new batch of its scene. Each world comes with its own snapshot.
    pub(super) fn resume_members(&self, mut batch: Batch, members: &[(&SavedWorld, &Self)]) -> Result<Batch> {
        batch.load_members(members, self.past())?;
        #[cfg(feature = "scene")]
        batch.resume_script(self, &members.iter().map(|&(_, own)| own).collect::<Vec<_>>())?;
        Ok(batch)
    }

    pub(super) fn past(&self) -> Past {
        Past { clock: self.clock, demand: self.demand, joint_demand: self.joints.demand, uses: self.uses }
    }

    /// The worlds' dynamics have been checked.
    pub(super) fn validate_batch(&self) -> Result<()> {
        if self.worlds.is_empty() {
            return require(self.outset.is_none(), "the outset");
        }
        let bodies = self.bodies.len();
        let is_whole = match self.own_worlds().count() {
            0 => bodies > 0 && self.outset.is_none(),
            count => count == self.worlds.len(),
        };
        let can_begin = self.outset.as_ref().map_or_else(|| self.is_as_spawned(), |outset| self.can_begin_at(outset));
        require(can_begin && is_whole && self.worlds.len() <= MAX_WORLDS, "the batch")?;
        let are_slots = |slots: Vec<u32>, is_used: fn(&Self, u32) -> bool| {
            slots.is_sorted_by(|a, b| a < b) && slots.into_iter().all(|slot| is_used(self, slot))
        };
        for (index, SavedWorld { state, masses, materials, joints: own_joints, own, .. }) in
            self.worlds.iter().enumerate()
        {
            let slots = own.as_ref().map_or(index * bodies..(index + 1) * bodies, |own| 0..own.handles.len());
            let is_own_failure =
                |it: Stoppage| slots.contains(&(it.body as usize)) && u64::from(it.step) <= self.clock.steps;
            require(
                state.stoppage.is_none_or(is_own_failure)
                    && own.as_ref().is_none_or(|own| self.can_have_led_to(own))
                    && masses.iter().all(|(_, mass)| (MIN_MASS..=MAX_MASS).contains(mass))
                    && are_slots(masses.iter().map(|own| own.0).collect(), Self::has_body_in)
                    && are_slots(materials.iter().map(|own| own.0).collect(), Self::has_body_in)
                    && are_slots(own_joints.iter().map(|own| own.slot).collect(), |it, slot| {
                        it.joint_in(slot).is_some()
                    }),
                "a world of the batch",
            )?;
        }
        Ok(())
    }

    fn has_body_in(&self, slot: u32) -> bool {
        self.bodies.binary_search_by_key(&slot, |body| body.slot).is_ok()
    }

    fn joint_in(&self, slot: u32) -> Option<&SavedJoint> {
        let joints = &self.joints.joints;
        joints.binary_search_by_key(&slot, |joint| joint.slot).ok().map(|index| &joints[index])
    }

    fn can_begin_at(&self, Outset { steps, time, poses }: &Outset) -> bool {
        let is_sound = |&(slot, position, rotation): &(u32, DVec3, DQuat)| {
            self.has_body_in(slot) && position.abs().cmple(DVec3::splat(MAX_POSITION)).all() && rotation.is_normalized()
        };
        *steps <= self.clock.steps && time.is_finite() && poses.iter().all(is_sound)
    }

    /// Whether a world that began with this scene could now be `own`. Only bodies come and go, and joints with them.
    fn can_have_led_to(&self, own: &Self) -> bool {
        let is_first =
            |body: &BodyHandle| self.handles.get(body.slot as usize).is_some_and(|first| first.id == body.id);
        let is_in_scene = |joint: &SavedJoint| {
            self.joint_in(joint.slot).is_some_and(|first| (first.id, first.a, first.b) == (joint.id, joint.a, joint.b))
                && is_first(&own.handles[joint.b as usize])
        };
        let has_own_slot = |body: &BodyHandle| body.id >= self.next_id || is_first(body);
        own.settings == self.settings
            && own.clock.steps <= self.clock.steps
            && [0.0, self.settings.dt].contains(&own.clock.dt)
            && own.next_id >= self.next_id
            && own.handles.len() >= self.handles.len()
            && own.handles.iter().all(has_own_slot)
            && own.dynamics.joints.len() == self.dynamics.joints.len()
            && own.joints.joints.iter().all(is_in_scene)
    }
}

impl WorldBuilder {
    /// The batch that the snapshot was taken of, with its settings.
    pub fn restore_batch(self, snapshot: &Snapshot) -> Result<Batch> {
        let worlds = snapshot.world_count();
        let problem = "is of a lone world, and not of a batch: copy it into one with `restore_copies`";
        let worlds = worlds.ok_or_else(|| Error::invalid("snapshot", problem))?;
        let mut batch = if let Some(outset) = &snapshot.outset {
            let mut world = self.settings(snapshot.settings()).build()?;
            world.load_record(snapshot)?;
            Batch::from_outset(world, worlds, outset.clone())?
        } else {
            snapshot.new_batch(self, worlds, snapshot.bodies.iter().map(|body| body.description.clone()).collect())?
        };
        let members: Vec<_> = snapshot.worlds.iter().zip(snapshot.own_worlds()).collect();
        if members.is_empty() {
            require(!batch.may_diverge(), "the batch")?;
            return batch.load(&snapshot.worlds.iter().collect::<Vec<_>>(), snapshot.past()).map(|()| batch);
        }
        snapshot.resume_members(batch, &members)
    }
}
