//! Writes whole arrays into a batch's members, by the lone world's like-named calls.

use glam::{DQuat, DVec3};

use super::{Member, Written};
use crate::model::limits::{MAX_FORCE, MAX_MASS, MAX_POSITION, MIN_MASS};
use crate::model::{Body, BodyHandle, BodyKind, Error, Joint, JointHandle, Mass, Material, Result, check};
use crate::world::batch::write::for_each;
use crate::world::batch::{Batch, Selection};
use crate::world::snapshot::with_motors_of;

/// What is written to one body.
#[derive(Clone, Copy)]
pub enum Write {
    Pose((DVec3, DQuat)),
    Velocities((DVec3, DVec3)),
    Forces((DVec3, DVec3)),
    Mass(f64),
    Material(Material),
}

impl Write {
    fn check(self, body: &Body) -> Result<()> {
        let require_dynamic = |field| match body.kind {
            BodyKind::Dynamic => Ok(()),
            _ => Err(Error::invalid(field, "is for a body that is not dynamic: leave that body out")),
        };
        match self {
            Self::Pose(_) if body.has_keyframes() => {
                Err(Error::invalid("position", "is for a body that follows its keyframes: leave that body out"))
            }
            Self::Pose((position, rotation)) => {
                check::vector("position", position, MAX_POSITION).and(check::rotation(rotation).map(drop))
            }
            Self::Velocities((linear, angular)) => {
                body.clone().with_velocity(linear).with_angular_velocity(angular).validate()?;
                if body.kind == BodyKind::Static && [linear, angular] != [DVec3::ZERO; 2] {
                    return Err(Error::invalid(
                        "velocity",
                        "is for a static body: make it zero, or the body kinematic",
                    ));
                }
                Ok(())
            }
            Self::Forces((force, torque)) => {
                check::vector("force", force, MAX_FORCE)?;
                check::vector("torque", torque, MAX_FORCE)?;
                if [force, torque] == [DVec3::ZERO; 2] { Ok(()) } else { require_dynamic("force") }
            }
            Self::Mass(mass) => {
                check::range("mass", mass, MIN_MASS, MAX_MASS)?;
                require_dynamic("mass")?;
                Body { mass: Mass::Total(mass), ..body.clone() }.validate()
            }
            Self::Material(material) => material.validate(),
        }
    }
}

impl Member {
    /// `lasts` says that the body is one of the scene's own, which a reset brings back.
    fn write(&mut self, body: BodyHandle, write: Write, lasts: bool) -> Result<()> {
        let Self { world, written, .. } = self;
        match write {
            Write::Pose((position, rotation)) => world.set_pose(body, position, rotation),
            Write::Velocities((linear, angular)) => world.set_velocity(body, linear, angular),
            Write::Forces(pair) if pair == (DVec3::ZERO, DVec3::ZERO) => Ok(()),
            Write::Forces((force, torque)) => {
                world.apply_central_force(body, force).and(world.apply_torque(body, torque))
            }
            Write::Mass(mass) => {
                written.masses.extend(lasts.then_some((body.slot, mass)));
                world.set_mass(body, Mass::Total(mass))
            }
            Write::Material(material) => {
                written.materials.extend(lasts.then_some((body.slot, material)));
                world.set_material(body, material)
            }
        }
    }

    fn set_motors_of(&mut self, handle: JointHandle, own: Joint) -> Result<()> {
        self.world.registry.redefine_joint(handle, |joint| with_motors_of(joint, &own))?;
        self.written.joints.insert(handle.slot, own);
        Ok(())
    }

    /// For a member that is new.
    pub(super) fn write_again(&mut self, Written { masses, materials, joints }: Written) -> Result<()> {
        let masses = masses.into_iter().map(|(slot, mass)| (slot, Write::Mass(mass)));
        for (slot, write) in masses.chain(materials.into_iter().map(|(slot, it)| (slot, Write::Material(it)))) {
            self.write(self.world.registry.last_in(slot), write, true)?;
        }
        joints.into_iter().try_for_each(|(slot, own)| self.set_motors_of(self.world.registry.joints.at(slot).0, own))
    }
}

/// A value for a slot that is free, or for a joint that has gone with its body, is passed over.
impl Batch {
    pub(in crate::world::batch) fn write_to_members<T: Copy>(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        values: &[T],
        write_of: fn(T) -> Write,
    ) -> Result<()> {
        let (worlds, bodies, mut checked) = (self.worlds_in(worlds)?, self.bodies_in(bodies)?, Vec::new());
        for_each(&worlds, &bodies, ["bodies", "body"], values, |[world, slot], &value, _| {
            let Some(handle) = self.describer(world).handle_at(slot) else { return Ok(()) };
            checked.push((world, handle, value));
            write_of(value).check(self.describer(world).body(handle)?)
        })?;
        self.world.poll()?;
        let (first_emitted, members) = (self.world.registry.next_id, self.members_mut());
        checked.into_iter().try_for_each(|(world, body, value)| {
            members[world as usize].write(body, write_of(value), body.id < first_emitted)
        })
    }

    pub(in crate::world::batch) fn drive_members<T>(
        &mut self,
        worlds: &[u32],
        joints: &[u32],
        motors: &[T],
        change: impl Fn(Joint, &T) -> Joint,
    ) -> Result<()> {
        let mut checked = Vec::new();
        for_each(worlds, joints, ["joints", "joint"], motors, |[world, slot], motor, _| {
            let handle = self.joints[slot as usize];
            let Ok(before) = self.describer(world).joint(handle) else { return Ok(()) };
            let joint = change(before.clone(), motor);
            joint.validate().map(|()| checked.push((world, handle, joint)))
        })?;
        self.world.poll()?;
        let members = self.members_mut();
        checked.into_iter().try_for_each(|(world, handle, joint)| members[world as usize].set_motors_of(handle, joint))
    }
}
