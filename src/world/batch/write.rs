//! Writes whole arrays into a batch. Each value becomes the edit that a lone world would be sent, and so has its bits.

use glam::{DQuat, DVec3};

use super::checks::Write;
use super::{Batch, Selection};
use crate::model::batch::BatchCommand;
use crate::model::command::{AttachedCollider, BodyEdit, Command, Edits, JointEdit, Pushes};
use crate::model::joint::JointProperties;
use crate::model::joint::state::PlannedJoint;
use crate::model::state::{BodyProperties, Position, flag};
use crate::model::surface::Surface;
use crate::model::variant::{Variant, Variants};
use crate::model::{Body, Error, Joint, JointAxis, Mass, Material, Motor, Result, Shape, check};
use crate::world::Awaited;
use crate::world::registry::{Entry, Prepared};

/// The edits of each world that is written to.
type EditsByWorld = Vec<(u32, Edits)>;

/// Each of these takes one value for each chosen body or joint of each chosen world, world after world. It does what the
/// like-named call of a lone [`World`](crate::World) does for each. If any value is refused, nothing is changed.
///
/// A mass, a material or a motor for a body or a joint of the scene that has gone is kept for the next reset. Any other
/// value for a slot with no body is passed over, and so is a mass of NaN. So what was read can be written back.
impl Batch {
    /// Teleports bodies to these positions and rotations, keeping their velocities.
    pub fn set_poses(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        poses: &[(DVec3, DQuat)],
    ) -> Result<()> {
        if self.copies.may_diverge {
            return self.write_to_members(worlds, bodies, poses, |&value, _| Write::Pose(value));
        }
        let edits = self.for_bodies(worlds, bodies, poses, |at, &(position, rotation), edits| {
            Write::Pose((position, rotation)).check(&self.entry(at[1]).body)?;
            let pose = Some((Position::new(position), check::rotation(rotation)?));
            edits.bodies.push(BodyEdit { pose, ..self.edit_of(at, flag::CHANGED | flag::PLACED) });
            Ok(())
        })?;
        self.send(edits)
    }

    /// Sets the velocities of the centres of mass, and the angular velocities. A static body's must be zero.
    pub fn set_velocities(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        velocities: &[(DVec3, DVec3)],
    ) -> Result<()> {
        if self.copies.may_diverge {
            return self.write_to_members(worlds, bodies, velocities, |&value, _| Write::Velocities(value));
        }
        let edits = self.for_bodies(worlds, bodies, velocities, |at, &(linear, angular), edits| {
            Write::Velocities((linear, angular)).check(&self.entry(at[1]).body)?;
            edits.bodies.push(BodyEdit {
                velocity: Some(linear),
                angular_velocity: Some(angular),
                ..self.edit_of(at, 0)
            });
            Ok(())
        })?;
        self.send(edits)
    }

    /// Applies forces at the centres of mass, N, and torques, N·m, throughout the next step. They add to those applied
    /// since the last. A body that is given zero is left alone, and any other must be dynamic.
    pub fn apply_forces(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        forces: &[(DVec3, DVec3)],
    ) -> Result<()> {
        if self.copies.may_diverge {
            return self.write_to_members(worlds, bodies, forces, |&value, _| Write::Forces(value));
        }
        let edits = self.for_bodies(worlds, bodies, forces, |at, &(total, moment), edits| {
            Write::Forces((total, moment)).check(&self.entry(at[1]).body)?;
            if [total, moment] != [DVec3::ZERO; 2] {
                edits
                    .bodies
                    .push(BodyEdit { force: Pushes { total, moment, ..Pushes::default() }, ..self.edit_of(at, 0) });
            }
            Ok(())
        })?;
        self.send(edits)
    }

    /// Sets dynamic bodies' masses, kg. Their inertia follows, unless the scene gives it.
    pub fn set_masses(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        masses: &[f64],
    ) -> Result<()> {
        if self.copies.may_diverge {
            return self.write_to_members(worlds, bodies, masses, |&value, _| Write::Mass(value));
        }
        let mut changed = Vec::new();
        let edits = self.for_bodies(worlds, bodies, masses, |at, &mass, edits| {
            Write::Mass(mass).check(&self.entry(at[1]).body)?;
            let BodyProperties { material, first_joint_end, .. } = self.properties(at);
            let weighed = Prepared::new(Body { mass: Mass::Total(mass), ..self.entry(at[1]).body.clone() })?;
            let own = BodyProperties { material, first_joint_end, ..weighed.properties };
            edits.bodies.push(BodyEdit { properties: Some(own), ..self.edit_of(at, flag::CHANGED | flag::REWEIGHED) });
            changed.push((at, own));
            Ok(())
        })?;
        self.own_masses.extend(changed.iter().map(|&(at, _)| at).zip(masses.iter().copied()));
        self.own_bodies.extend(changed.iter().copied());
        self.world.registry.revision += 1;
        self.check_substeps_for_masses(&changed);
        self.send(edits)
    }

    /// Sets bodies' materials. Parts that have their own keep those.
    ///
    /// Restitution, rolling resistance, and rules or ids each need other kernels. On the GPU, the worlds that are given
    /// one which the scene lacks are stepped apart from then on, so that the others keep their bits. That takes longer than
    /// if the scene has it.
    pub fn set_materials(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        materials: &[Material],
    ) -> Result<()> {
        self.change_materials(worlds, bodies, materials, |_, &material| material)
    }

    /// As [`set_materials`](Self::set_materials), with the material that `change` makes of each body's own and its value.
    ///
    /// Use it to set only some fields. `change` is also applied to the material that a reset will bring back, so what an
    /// event has done to the other fields does not outlast that reset.
    pub fn change_materials<T>(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        values: &[T],
        change: impl Fn(Material, &T) -> Material,
    ) -> Result<()> {
        if self.copies.may_diverge {
            return self.write_to_members(worlds, bodies, values, |value, own| Write::Material(change(own, value)));
        }
        let (mut changed, mut needed) = (Vec::new(), Vec::new());
        let edits = self.for_bodies(worlds, bodies, values, |at, value, edits| {
            let before = self.properties(at);
            let material = change(before.material, value);
            material.validate()?;
            let own = BodyProperties { material, ..before };
            let surface = self.surface_with(at[1], material);
            needed.push((at[0], Variant::needed_by(&material, surface.is_some(), self.world.registry.uses)));
            if surface != self.surface_with(at[1], before.material) {
                edits.colliders.extend(self.recoated(at[1], surface));
            }
            edits.bodies.push(BodyEdit { properties: Some(own), ..self.edit_of(at, flag::CHANGED) });
            changed.push((at, own));
            Ok(())
        })?;
        self.own_bodies.extend(changed);
        self.world.registry.revision += 1;
        self.add_variants(needed)?;
        self.send(edits)
    }

    /// Gives each of these worlds what it lacks of that variant. As in a lone world, nothing is ever taken away.
    pub(super) fn add_variants(&mut self, needed: impl IntoIterator<Item = (u32, Variant)>) -> Result<()> {
        let mut has_changed = false;
        for (world, variant) in needed {
            let own = &mut self.variants[world as usize];
            has_changed |= own.union(variant) != *own;
            *own = own.union(variant);
        }
        if !has_changed {
            return Ok(());
        }
        self.world.batch_log.iter_mut().for_each(|log| log.variants = Variants::of(&self.variants));
        self.world.poll()?;
        self.world.send(Command::Batch(BatchCommand::SetVariants(self.variants.clone())), Awaited::Edit, None)
    }

    /// Sets the motors of balls, hinges, sliders or springs.
    pub fn set_motors(
        &mut self,
        worlds: impl Into<Selection>,
        joints: impl Into<Selection>,
        motors: &[Motor],
    ) -> Result<()> {
        self.drive(worlds, joints, motors, |joint, &motor| Joint { motor: Some(motor), ..joint })
    }

    /// Sets the motors of one axis of general joints.
    pub fn set_axis_motors(
        &mut self,
        worlds: impl Into<Selection>,
        joints: impl Into<Selection>,
        axis: JointAxis,
        motors: &[Motor],
    ) -> Result<()> {
        self.drive(worlds, joints, motors, |joint, &motor| joint.driving(axis, motor))
    }

    pub(super) fn drive<T>(
        &mut self,
        worlds: impl Into<Selection>,
        joints: impl Into<Selection>,
        motors: &[T],
        change: impl Fn(Joint, &T) -> Joint,
    ) -> Result<()> {
        let (worlds, joints, mut changed) = (self.worlds_in(worlds)?, self.joints_in(joints)?, Vec::new());
        if self.copies.may_diverge {
            return self.drive_members(&worlds, &joints, motors, change);
        }
        let mut edits = for_each(&worlds, &joints, ["joints", "joint"], motors, |at @ [world, slot], motor, edits| {
            let before = self.own_joint(world, slot)?;
            let joint = change(before.clone(), motor);
            joint.validate()?;
            // A motor that is as it was wakes nothing.
            if let Some(planned) = self.spawned.joints[slot as usize].joint.filter(|_| joint != *before) {
                let bodies = planned.properties.bodies;
                let properties = JointProperties::of(&joint, joint.local_frames(Default::default()), bodies);
                edits.joints.push(JointEdit { slot, joint: Some(PlannedJoint { properties, ..planned }), born: false });
                let woken = bodies.into_iter().flatten().filter(|&body| self.spawned_properties(body).is_dynamic());
                edits.bodies.extend(woken.map(|body| self.edit_of([world, body], 0)));
                changed.push((at, joint));
            }
            Ok(())
        })?;
        for (_, edits) in &mut edits {
            edits.bodies.sort_by_cached_key(|edit| edit.slot);
            edits.bodies.dedup_by_key(|edit| edit.slot);
        }
        self.own_joints.extend(changed);
        self.check_substeps_for_motors(&edits);
        self.send(edits)
    }

    fn for_bodies<T>(
        &self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
        values: &[T],
        edit: impl FnMut([u32; 2], &T, &mut Edits) -> Result<()>,
    ) -> Result<EditsByWorld> {
        for_each(&self.worlds_in(worlds)?, &self.bodies_in(bodies)?.indices, ["bodies", "body"], values, edit)
    }

    fn send(&mut self, mut edits: EditsByWorld) -> Result<()> {
        self.world.poll()?;
        edits.retain(|(_, edits)| !edits.bodies.is_empty() || !edits.joints.is_empty());
        if edits.is_empty() {
            return Ok(());
        }
        self.world.send(Command::Batch(BatchCommand::Edit(edits)), Awaited::Edit, None)
    }

    /// An edit that only wakes the body at this world and index, and sets these flags.
    fn edit_of(&self, at: [u32; 2], flags: u32) -> BodyEdit {
        let properties = Some(self.properties(at));
        BodyEdit { slot: at[1], properties, flags: flags | flag::WOKEN, ..BodyEdit::default() }
    }

    pub(super) fn entry(&self, body: u32) -> &Entry {
        self.world.registry.slots[body as usize].entry.as_deref().expect("a batch removes no body")
    }

    pub(super) fn spawned_properties(&self, body: u32) -> &BodyProperties {
        self.spawned.bodies[body as usize].properties.as_ref().expect("a batch removes no body")
    }

    pub(super) fn properties(&self, at: [u32; 2]) -> BodyProperties {
        *self.own_bodies.get(&at).unwrap_or_else(|| self.spawned_properties(at[1]))
    }

    /// That of the body's colliders which have no material of their own.
    fn surface_with(&self, body: u32, material: Material) -> Option<Surface> {
        Surface::of(&Body { material, ..self.entry(body).body.clone() }, None)
    }

    /// The edits that give those colliders this surface.
    fn recoated(&self, body: u32, surface: Option<Surface>) -> impl Iterator<Item = (u32, Option<AttachedCollider>)> {
        let entry = self.entry(body);
        let parts = if let Shape::Compound(compound) = &entry.body.shape { compound.parts() } else { &[] };
        entry.colliders.iter().filter_map(move |&slot| {
            let attached = self.spawned.colliders[slot as usize].1.clone()?;
            let has_own = parts.get(attached.collider.part as usize).is_some_and(|part| part.material.is_some());
            (!has_own).then(|| (slot, Some(AttachedCollider { surface: surface.map(Box::new), ..attached })))
        })
    }
}

/// Hands `edit` each value with its world and index, and that world's edits. `names` are those of the things, and of one.
pub(super) fn for_each<T>(
    worlds: &[u32],
    indices: &[u32],
    [many, one]: [&'static str; 2],
    values: &[T],
    mut edit: impl FnMut([u32; 2], &T, &mut Edits) -> Result<()>,
) -> Result<EditsByWorld> {
    check_distinct("worlds", worlds)?;
    check_distinct(many, indices)?;
    let wanted = worlds.len() * indices.len();
    if values.len() != wanted {
        let problem =
            format!("are {} for {} worlds of {} {many}: give {wanted}", values.len(), worlds.len(), indices.len());
        return Err(Error::invalid("values", problem));
    }
    let mut all = Vec::with_capacity(worlds.len());
    for (&world, values) in worlds.iter().zip(values.chunks(indices.len().max(1))) {
        let mut edits = Edits::default();
        for (&index, value) in indices.iter().zip(values) {
            edit([world, index], value, &mut edits).map_err(|error| match error {
                Error::Invalid { field, problem, handle } => {
                    Error::Invalid { field, problem: format!("of {one} {index} in world {world} {problem}"), handle }
                }
                other => other,
            })?;
        }
        all.push((world, edits));
    }
    Ok(all)
}

fn check_distinct(field: &'static str, indices: &[u32]) -> Result<()> {
    let mut sorted = indices.to_vec();
    sorted.sort_unstable();
    match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::invalid(field, format!("include {} twice: name each once in a write", pair[0]))),
        None => Ok(()),
    }
}
