//! Reads state as flat tables. `tumble/_native.pyi` lists their columns.

use tumble::glam::DVec3;
use tumble::scene::{Column, Sample};
use tumble::{BodyKind, BodyState, Contact, ContactEvent, EventKind, Joint, JointAxis, JointState, Motor, Ray, RayHit};

use crate::calls::Outcome;
use crate::subject::{Chosen, Subject};

fn table<T, const N: usize>(items: impl IntoIterator<Item = T>, row: impl Fn(T) -> [f64; N]) -> Vec<f64> {
    items.into_iter().map(row).collect::<Vec<_>>().into_flattened()
}

fn join<const N: usize>(parts: &[&[f64]]) -> [f64; N] {
    let (mut row, mut start) = ([0.0; N], 0);
    for part in parts {
        row[start..][..part.len()].copy_from_slice(part);
        start += part.len();
    }
    row
}

fn state_row(state: BodyState) -> [f64; 15] {
    let [position, velocity, spin] = [state.position, state.velocity, state.angular_velocity].map(|it| it.to_array());
    join(&[&position, &state.rotation.to_array(), &velocity, &spin, &[state.load, state.asleep.into()]])
}

fn joint_row(state: JointState) -> [f64; 15] {
    let vectors = [state.offset, state.angles, state.force, state.torque].map(|vector| vector.to_array());
    join(&[&[state.coordinate, state.speed], vectors.as_flattened(), &[state.broken.into()]])
}

fn contact_row(world: usize, contact: Contact) -> [f64; 13] {
    let vectors = [contact.point, contact.normal, contact.impulse].map(|vector| vector.to_array());
    join(&[&[world as f64], &contact.bodies.map(|body| body.id() as f64), vectors.as_flattened(), &[contact.gap]])
}

fn event_row((world, event): (usize, ContactEvent)) -> [f64; 16] {
    let begins = event.kind == EventKind::Begin;
    join(&[&contact_row(world, event.contact), &[event.step as f64, begins.into(), event.sensor.into()]])
}

fn hit_row(hit: Option<RayHit>) -> [f64; 8] {
    let Some(hit) = hit else { return join(&[&[-1.0, f64::INFINITY], &[f64::NAN; 6]]) };
    join(&[&[hit.body.id() as f64, hit.distance], &hit.point.to_array(), &hit.normal.to_array()])
}

fn motor_row(joint: &Joint, axis: Option<JointAxis>) -> [f64; 6] {
    let of_axis = |axis| joint.axis_motors.iter().find(|(driven, _)| *driven == axis).map(|&(_, motor)| motor);
    let row =
        |it: Motor| [it.position, it.velocity, it.stiffness, it.damping, it.max_force, it.scales_with_mass.into()];
    axis.map_or(joint.motor, of_axis).map_or([f64::NAN; 6], row)
}

impl Subject {
    pub fn states(&mut self, worlds: &[usize], bodies: &Chosen) -> Outcome<Vec<f64>> {
        let states = match self {
            Self::Batch(batch) => batch.states(worlds, bodies)?,
            Self::Lone(lone) => {
                let handles = lone.bodies(worlds, bodies)?;
                lone.world().read_states_of(&handles)?.wait(lone.world())?
            }
        };
        Ok(table(states, state_row))
    }

    pub fn poses(&mut self, worlds: &[usize]) -> Outcome<Vec<f32>> {
        let pose = |state: &BodyState| {
            let ([x, y, z], [i, j, k, w]) = (state.position.to_array(), state.rotation.to_array());
            [x, y, z, i, j, k, w].map(|number| number as f32)
        };
        let poses = match self {
            Self::Batch(batch) => batch.poses(worlds)?,
            Self::Lone(lone) => lone.world().states()?.iter().map(pose).collect::<Vec<_>>().repeat(worlds.len()),
        };
        Ok(poses.into_flattened())
    }

    pub fn joint_states(&mut self, worlds: &[usize], joints: &[usize]) -> Outcome<Vec<f64>> {
        let states = match self {
            Self::Batch(batch) => batch.joint_states(worlds, joints)?,
            Self::Lone(lone) => {
                let handles = lone.joints(worlds, joints)?;
                lone.world().read_joint_states_of(&handles)?.wait(lone.world())?
            }
        };
        Ok(table(states, joint_row))
    }

    pub fn contact_forces(&mut self, worlds: &[usize], bodies: &Chosen) -> Outcome<Vec<f64>> {
        let forces = match self {
            Self::Batch(batch) => batch.contact_forces(worlds, bodies)?,
            Self::Lone(lone) => {
                let handles = lone.bodies(worlds, bodies)?;
                lone.world().read_contact_forces(&handles)?.wait(lone.world())?
            }
        };
        Ok(table(forces, |force: DVec3| force.to_array()))
    }

    pub fn masses(&self, worlds: &[usize], bodies: &Chosen) -> Outcome<Vec<f64>> {
        match self {
            Self::Batch(batch) => Ok(batch.masses(worlds, bodies)?),
            Self::Lone(lone) => {
                let mass = |handle| {
                    let body = self.common().body(handle)?;
                    Ok(if body.kind == BodyKind::Dynamic { body.mass_properties()?.mass } else { 0.0 })
                };
                lone.bodies(worlds, bodies)?.into_iter().map(mass).collect()
            }
        }
    }

    /// The id and the name of each of these bodies. A slot with no body has −1, and no name.
    pub fn occupants(&self, worlds: &[usize], bodies: &Chosen) -> Outcome<(Vec<i64>, Vec<String>)> {
        let found = match self {
            Self::Batch(batch) => batch.bodies(worlds, bodies)?,
            Self::Lone(lone) => {
                let described = |handle| Some((handle, self.common().body(handle).ok()?));
                lone.bodies(worlds, bodies)?.into_iter().map(described).collect()
            }
        };
        let named = found
            .into_iter()
            .map(|it| it.map_or((-1, String::new()), |(it, body)| (it.id() as i64, body.name.clone())));
        Ok(named.unzip())
    }

    pub fn flow(&mut self, worlds: &[usize]) -> Outcome<Vec<i64>> {
        let rows: Vec<[u64; 3]> = match self {
            Self::Batch(batch) => {
                let counts = [batch.emitted(worlds)?, batch.removed(worlds)?, batch.waiting(worlds)?];
                (0..worlds.len()).map(|index| counts.each_ref().map(|count| count[index])).collect()
            }
            Self::Lone(lone) => {
                let own = &lone.simulation;
                vec![[own.emitted(), own.removed(), own.waiting()]; worlds.len()]
            }
        };
        Ok(rows.into_iter().flatten().map(|count| count.try_into().unwrap_or(i64::MAX)).collect())
    }

    pub fn breaks(&mut self, worlds: &[usize]) -> Outcome<Vec<i64>> {
        self.wait()?;
        let lists = match self {
            Self::Batch(batch) => batch.broken_joints(worlds)?,
            Self::Lone(lone) => vec![lone.world().broken_joints().to_vec(); worlds.len()],
        };
        let all = worlds.iter().zip(lists).flat_map(|(&world, list)| list.into_iter().map(move |it| (world, it)));
        Ok(all.flat_map(|(world, it)| [world as i64, it.joint.id() as i64, it.step as i64]).collect())
    }

    fn materials(&self, worlds: &[usize], bodies: &Chosen) -> Outcome<Vec<tumble::Material>> {
        match self {
            Self::Batch(batch) => Ok(batch.materials(worlds, bodies)?),
            Self::Lone(lone) => {
                let material = |handle| Ok(self.common().body(handle)?.material);
                lone.bodies(worlds, bodies)?.into_iter().map(material).collect()
            }
        }
    }

    pub fn coefficients(&self, worlds: &[usize], bodies: &Chosen) -> Outcome<Vec<f64>> {
        Ok(table(self.materials(worlds, bodies)?, |it| [it.friction, it.restitution, it.rolling_resistance]))
    }

    pub fn motors(&mut self, worlds: &[usize], joints: &[usize], axis: Option<JointAxis>) -> Outcome<Vec<f64>> {
        let joints = match self {
            Self::Batch(batch) => batch.joints(worlds, joints)?,
            Self::Lone(lone) => {
                let (handles, world) = (lone.joints(worlds, joints)?, lone.simulation.world());
                handles.into_iter().map(|handle| world.joint(handle)).collect::<tumble::Result<_>>()?
            }
        };
        Ok(table(joints, |joint| motor_row(joint, axis)))
    }

    pub fn contacts(&mut self, worlds: &[usize]) -> Outcome<Vec<f64>> {
        let lists = match self {
            Self::Batch(batch) => batch.contacts(worlds)?,
            Self::Lone(lone) => vec![lone.world().read_contacts()?.wait(lone.world())?; worlds.len()],
        };
        let all = worlds.iter().zip(lists).flat_map(|(&world, list)| list.into_iter().map(move |it| (world, it)));
        Ok(table(all, |(world, contact)| contact_row(world, contact)))
    }

    pub fn take_events(&mut self) -> Outcome<Vec<f64>> {
        self.wait()?;
        let events = match self {
            Self::Batch(batch) => batch.take_events(),
            Self::Lone(lone) => lone.world().take_events().into_iter().map(|event| (0, event)).collect(),
        };
        Ok(table(events, event_row))
    }

    pub fn cast_rays(&mut self, worlds: &[usize], rays: &[f64], mask: u32) -> Outcome<Vec<f64>> {
        let ray = |row: &[f64; 7]| {
            let mut ray = Ray::new(DVec3::from_slice(row), DVec3::from_slice(&row[3..]));
            (ray.reach, ray.mask) = (row[6], mask);
            ray
        };
        let rays: Vec<Ray> = rays.as_chunks().0.iter().map(ray).collect();
        let hits = match self {
            Self::Batch(batch) => batch.cast_rays(worlds, &rays)?,
            Self::Lone(lone) => lone.world().cast_rays(&rays)?.wait(lone.world())?,
        };
        Ok(table(hits, hit_row))
    }

    /// The columns' headings, and for each step a row for each world.
    pub fn take_measurements(&mut self) -> Outcome<(Vec<String>, Vec<f64>)> {
        let row = |it: Sample| [it.step as f64, it.time].into_iter().chain(it.values);
        let headings = |columns: &[Column]| columns.iter().map(Column::heading).collect::<Vec<_>>();
        let lone = match self {
            Self::Lone(lone) => lone,
            Self::Batch(batch) => {
                batch.wait()?;
                let rows = batch.take_samples()?.into_iter().flatten().flat_map(row).collect();
                return Ok((headings(batch.columns()), rows));
            }
        };
        if let (Err(error), true) = (lone.gather_samples(), lone.samples.is_empty()) {
            return Err(error.into());
        }
        Ok((headings(lone.simulation.columns()), lone.samples.drain(..).flat_map(row).collect()))
    }

    pub fn failures(&mut self) -> Outcome<Vec<(usize, String)>> {
        Ok(match self {
            Self::Batch(batch) => batch.failures()?.iter().map(|it| (it.world, it.error.to_string())).collect(),
            Self::Lone(lone) => lone.world().wait().err().map(|error| (0, error.to_string())).into_iter().collect(),
        })
    }
}
