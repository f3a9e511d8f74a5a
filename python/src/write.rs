//! Writes flat tables of state. If any value is refused, nothing is changed.

use tumble::glam::{DQuat, DVec3};
use tumble::{Body, BodyHandle, BodyKind, JointAxis, Mass, Material, Motor, Result, World};

use crate::calls::{Failure, Outcome};
use crate::subject::{Chosen, Lone, Subject};

fn vector_pairs(table: &[f64]) -> Vec<(DVec3, DVec3)> {
    table.as_chunks::<6>().0.iter().map(|row| (DVec3::from_slice(row), DVec3::from_slice(&row[3..]))).collect()
}

/// What a lone world's write refuses, as a batch's does, beyond what [`Body::validate`] does.
type Refusal = Option<&'static str>;

impl Subject {
    pub fn set_poses(&mut self, worlds: &[usize], bodies: &Chosen, table: &[f64]) -> Outcome {
        let pose = |row: &[f64; 7]| (DVec3::from_slice(row), DQuat::from_slice(&row[3..]));
        let poses: Vec<_> = table.as_chunks().0.iter().map(pose).collect();
        match self {
            Self::Batch(batch) => Ok(batch.set_poses(worlds, bodies, &poses)?),
            Self::Lone(lone) => lone.write(
                lone.bodies(worlds, bodies)?,
                &poses,
                |body, pose| {
                    (body.position, body.rotation) = pose;
                    None
                },
                |world, handle, (position, rotation)| world.set_pose(handle, position, rotation),
            ),
        }
    }

    pub fn set_velocities(&mut self, worlds: &[usize], bodies: &Chosen, table: &[f64]) -> Outcome {
        let velocities = vector_pairs(table);
        match self {
            Self::Batch(batch) => Ok(batch.set_velocities(worlds, bodies, &velocities)?),
            Self::Lone(lone) => lone.write(
                lone.bodies(worlds, bodies)?,
                &velocities,
                |body, both| {
                    (body.velocity, body.angular_velocity) = both;
                    (body.kind == BodyKind::Static && both != Default::default())
                        .then_some("velocity is for a static body: make it zero, or the body kinematic")
                },
                |world, handle, (linear, angular)| world.set_velocity(handle, linear, angular),
            ),
        }
    }

    pub fn apply_forces(&mut self, worlds: &[usize], bodies: &Chosen, table: &[f64]) -> Outcome {
        let forces = vector_pairs(table);
        match self {
            Self::Batch(batch) => Ok(batch.apply_forces(worlds, bodies, &forces)?),
            Self::Lone(lone) => lone.write(
                lone.bodies(worlds, bodies)?,
                &forces,
                |body, both| {
                    (body.force, body.torque) = both;
                    (body.kind != BodyKind::Dynamic && both != Default::default())
                        .then_some("force is for a body that is not dynamic: leave that body out")
                },
                |world, handle, (force, torque)| {
                    if [force, torque] == [DVec3::ZERO; 2] {
                        return Ok(());
                    }
                    world.apply_central_force(handle, force).and_then(|()| world.apply_torque(handle, torque))
                },
            ),
        }
    }

    pub fn set_masses(&mut self, worlds: &[usize], bodies: &Chosen, masses: &[f64]) -> Outcome {
        match self {
            Self::Batch(batch) => Ok(batch.set_masses(worlds, bodies, masses)?),
            Self::Lone(lone) => lone.write(
                lone.bodies(worlds, bodies)?,
                masses,
                |body, mass| {
                    body.mass = Mass::Total(mass);
                    (body.kind != BodyKind::Dynamic)
                        .then_some("mass is for a body that is not dynamic: leave that body out")
                },
                |world, handle, mass| world.set_mass(handle, Mass::Total(mass)),
            ),
        }
    }

    /// The materials keep their rules, ids and colours, and the coefficients that are not given.
    pub fn set_coefficients(&mut self, worlds: &[usize], bodies: &Chosen, table: &[f64]) -> Outcome {
        let changed = |mut material: Material, row: &[f64; 6]| {
            let fields = [&mut material.friction, &mut material.restitution, &mut material.rolling_resistance];
            for (column, field) in fields.into_iter().enumerate().filter(|(column, _)| row[3 + column] != 0.0) {
                *field = row[column];
            }
            material
        };
        let rows = table.as_chunks::<6>().0;
        match self {
            Self::Batch(batch) => Ok(batch.change_materials(worlds, bodies, rows, changed)?),
            Self::Lone(lone) => lone.write(
                lone.bodies(worlds, bodies)?,
                rows,
                |body, row| {
                    body.material = changed(body.material, &row);
                    None
                },
                |world, handle, row| world.set_material(handle, changed(world.body(handle)?.material, &row)),
            ),
        }
    }

    pub fn set_motors(
        &mut self,
        worlds: &[usize],
        joints: &[usize],
        axis: Option<JointAxis>,
        table: &[f64],
    ) -> Outcome {
        let motor = |&[position, velocity, stiffness, damping, max_force, scales]: &[f64; 6]| {
            let motor = Motor::position(position, stiffness, damping).with_velocity(velocity).with_max_force(max_force);
            if scales == 0.0 { motor } else { motor.scaled_with_mass() }
        };
        let motors: Vec<_> = table.as_chunks().0.iter().map(motor).collect();
        match (self, axis) {
            (Self::Batch(batch), None) => Ok(batch.set_motors(worlds, joints, &motors)?),
            (Self::Batch(batch), Some(axis)) => Ok(batch.set_axis_motors(worlds, joints, axis, &motors)?),
            (Self::Lone(lone), _) => {
                let (handles, world) = (lone.joints(worlds, joints)?, lone.world());
                for (&handle, &motor) in handles.iter().zip(&motors) {
                    let mut joint = world.joint(handle)?.clone();
                    match axis {
                        Some(axis) => joint = joint.driving(axis, motor),
                        None => joint.motor = Some(motor),
                    }
                    joint.validate().map_err(|error| Failure::bad_input(format!("joint {}: {error}", handle.id())))?;
                }
                Ok(handles.into_iter().zip(motors).try_for_each(|(handle, motor)| match axis {
                    Some(axis) => world.set_axis_motor(handle, axis, motor),
                    None => world.set_motor(handle, motor),
                })?)
            }
        }
    }
}

impl Lone {
    /// A `World` edits one body at a time. So each value is first tried on a copy of its body's description, and they are
    /// applied only if all of those are valid.
    fn write<T: Copy>(
        &mut self,
        handles: Vec<BodyHandle>,
        values: &[T],
        try_on: impl Fn(&mut Body, T) -> Refusal,
        apply: impl Fn(&mut World, BodyHandle, T) -> Result<()>,
    ) -> Outcome {
        let world = self.world();
        for (&handle, &value) in handles.iter().zip(values) {
            let mut body = world.body(handle)?.clone();
            let refusal = try_on(&mut body, value).map(String::from);
            if let Some(problem) = refusal.or_else(|| body.validate().err().map(|error| error.to_string())) {
                return Err(Failure::bad_input(format!("body {}: {problem}", handle.id())));
            }
        }
        Ok(handles.into_iter().zip(values).try_for_each(|(handle, &value)| apply(world, handle, value))?)
    }
}
