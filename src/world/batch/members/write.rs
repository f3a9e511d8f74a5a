//! Writes whole arrays into a batch's members, by the lone world's like-named calls.
//!
//! A mass, a material or a motor goes to two places: to the body or joint as it is now, and to the one that a reset will
//! bring back. Either may be missing, and an event may have made them differ.

use glam::DVec3;

use super::{Member, Written};
use crate::model::{Body, BodyHandle, BodyKind, Joint, JointHandle, Mass, Material, Result};
use crate::world::batch::checks::Write;
use crate::world::batch::write::for_each;
use crate::world::batch::{Batch, Selection};
use crate::world::snapshot::with_motors_of;

impl Member {
    fn write(&mut self, body: BodyHandle, write: Write) -> Result<()> {
        let world = &mut self.world;
        match write {
            Write::Pose((position, rotation)) => world.set_pose(body, position, rotation),
            Write::Velocities((linear, angular)) => world.set_velocity(body, linear, angular),
            Write::Forces(pair) if pair == (DVec3::ZERO, DVec3::ZERO) => Ok(()),
            Write::Forces((force, torque)) => {
                world.apply_central_force(body, force).and(world.apply_torque(body, torque))
            }
            Write::Mass(mass) => world.set_mass(body, Mass::Total(mass)),
            Write::Material(material) => world.set_material(body, material),
        }
    }

    fn set_motors_of(&mut self, handle: JointHandle, own: Joint) -> Result<()> {
        if self.world.joint(handle).is_ok() {
            self.world.registry.redefine_joint(handle, |joint| with_motors_of(joint, &own))?;
        }
        self.written.joints.insert(handle.slot, own);
        Ok(())
    }

    /// For a member that is new.
    pub(super) fn write_again(&mut self, Written { masses, materials, joints }: Written) -> Result<()> {
        let writes = masses.iter().map(|(&slot, &mass)| (slot, Write::Mass(mass)));
        for (slot, write) in writes.chain(materials.iter().map(|(&slot, &it)| (slot, Write::Material(it)))) {
            self.write(self.world.registry.last_in(slot), write)?;
        }
        (self.written.masses, self.written.materials) = (masses, materials);
        joints.into_iter().try_for_each(|(slot, own)| self.set_motors_of(self.world.registry.joints.at(slot).0, own))
    }
}

impl Batch {
    /// `write_of` is given a value, and the material of the body that it is for.
    pub(in crate::world::batch) fn write_to_members<T>(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        values: &[T],
        write_of: impl Fn(&T, Material) -> Write,
    ) -> Result<()> {
        let (worlds, slots) = (self.worlds_in(worlds)?, self.bodies_in(bodies)?);
        let (mut writes, mut masses, mut materials) = (Vec::new(), Vec::new(), Vec::new());
        for_each(&worlds, &slots.indices, ["bodies", "body"], values, |[world, slot], value, _| {
            let occupant = self.occupant(world, slot, &slots);
            if let Some(handle) = occupant {
                let body = self.record_of(world).body(handle)?;
                let write = write_of(value, body.material);
                write.check(body).and_then(|()| write.check_description(body))?;
                writes.push((world, handle, write));
            }
            let lasts = occupant.is_none_or(|handle| self.is_of_scene(handle));
            let Some(body) = self.scene_body(slot).filter(|_| lasts) else { return Ok(()) };
            match write_of(value, self.material_at_reset(world, slot).unwrap_or_default()) {
                // NaN is what a slot with no body reads as.
                Write::Mass(mass) if occupant.is_none() && (mass.is_nan() || body.kind != BodyKind::Dynamic) => {}
                write @ Write::Mass(mass) => {
                    if occupant.is_none() {
                        write.check(body)?;
                    }
                    write.check_description(body)?;
                    masses.push((world, slot, mass));
                }
                Write::Material(material) => material.validate().map(|()| materials.push((world, slot, material)))?,
                Write::Pose(_) | Write::Velocities(_) | Write::Forces(_) => {}
            }
            Ok(())
        })?;
        self.world.poll()?;
        let members = self.members_mut();
        for (world, slot, mass) in masses {
            members[world as usize].written.masses.insert(slot, mass);
        }
        for (world, slot, material) in materials {
            members[world as usize].written.materials.insert(slot, material);
        }
        writes.into_iter().try_for_each(|(world, body, write)| members[world as usize].write(body, write))
    }

    /// A joint that had gone before the batch began is passed over.
    pub(in crate::world::batch) fn drive_members<T>(
        &mut self,
        worlds: &[u32],
        joints: &[u32],
        motors: &[T],
        change: impl Fn(Joint, &T) -> Joint,
    ) -> Result<()> {
        let mut checked = Vec::new();
        for_each(worlds, joints, ["joints", "joint"], motors, |[world, slot], motor, _| {
            let Ok(before) = self.own_joint(world, slot) else { return Ok(()) };
            let joint = change(before.clone(), motor);
            joint.validate().map(|()| checked.push((world, self.joints[slot as usize], joint)))
        })?;
        self.world.poll()?;
        let members = self.members_mut();
        checked.into_iter().try_for_each(|(world, handle, joint)| members[world as usize].set_motors_of(handle, joint))
    }

    /// The body that this slot began with.
    fn scene_body(&self, slot: u32) -> Option<&Body> {
        self.world.body(self.world.handle_at(slot)?).ok()
    }

    /// The material that a reset would give this slot of a member, if the slot began with a body.
    pub(in crate::world::batch) fn material_at_reset(&self, world: u32, slot: u32) -> Option<Material> {
        let written = self.members()[world as usize].written.materials.get(&slot).copied();
        written.or_else(|| Some(self.scene_body(slot)?.material))
    }

    /// The joint as it was last written, if the world is a member.
    pub(in crate::world::batch) fn joint_written_to_member(&self, world: u32, slot: u32) -> Option<&Joint> {
        self.members().get(world as usize)?.written.joints.get(&slot)
    }
}
