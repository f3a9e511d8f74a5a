//! The figures by which to judge a run.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::Serialize;

use super::escapes::escaped;
use super::overview::{Overview, percentile};
use crate::scene::{Column, Simulation};
use crate::{Batch, BodyHandle, BodyKind, BodyState, Contact, Energy, JointBreak, Result, World};

/// How a [`Run`](super::Run) ended. It serialises to the JSON of `tumble run --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Where it ran, with which settings, and the state hash.
    #[serde(flatten)]
    pub overview: Overview,
    /// Whether the scene came to rest. `None` unless the run was to wait for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled: Option<bool>,
    /// Bodies made by emitters.
    pub emitted: u64,
    /// Bodies removed by regions.
    pub removed: u64,
    /// Dynamic bodies behind a plane or, if there is no plane, beside or below the AABB of all the other bodies and
    /// neither held by joints nor on their way to a region.
    pub escaped: usize,
    /// The number of joints that are still whole.
    pub joints: usize,
    /// The joints that have broken, those before a snapshot too, by step and then by id. In a batch, the world
    /// comes between those.
    pub broken: Vec<BrokenJoint>,
    /// How deeply bodies penetrate each other.
    pub overlap: Overlap,
    /// Of the dynamic bodies.
    #[serde(serialize_with = "energy_as_object")]
    pub energy: Energy,
    /// Of the dynamic bodies, kg.
    pub mass: f64,
    /// For each static and kinematic body that is no sensor, in order of id. For a batch, the mean over its worlds.
    pub static_forces: Vec<StaticForce>,
    /// What the scene's measures read in the last step. In JSON it is an object, with the headings as keys. For a batch, the
    /// mean over its worlds.
    #[serde(serialize_with = "measured_as_object", skip_serializing_if = "Vec::is_empty")]
    pub measured: Vec<(Column, f64)>,
}

/// Penetration depths, over the contacts that penetrate at all. All are zero if none does.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Overlap {
    /// The median, m.
    pub p50: f64,
    /// The 99th percentile, m.
    pub p99: f64,
    /// The deepest, m.
    pub max: f64,
}

/// A joint that broke.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// The joint's id.
    pub id: u64,
    /// Its name, which may be empty.
    pub name: String,
    /// The number of steps done when it broke.
    pub step: u64,
    /// Its world, if it was in a batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world: Option<usize>,
}

impl BrokenJoint {
    fn of(broken: &JointBreak, world: Option<usize>) -> Self {
        Self { id: broken.joint.id(), name: broken.name.clone(), step: broken.step, world }
    }
}

/// The load on a static or kinematic body.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StaticForce {
    /// The body's id.
    pub id: u64,
    /// Its name, which may be empty.
    pub name: String,
    /// The net contact force on it, N.
    pub force: DVec3,
}

fn measured_as_object<S: serde::Serializer>(measured: &[(Column, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(measured.iter().map(|(column, value)| (column.heading(), value)))
}

fn energy_as_object<S: serde::Serializer>(energy: &Energy, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("kinetic", energy.kinetic), ("potential", energy.potential)])
}

impl Summary {
    /// `states` are those of the world's latest step.
    pub(super) fn of(
        simulation: &mut Simulation,
        states: &[BodyState],
        overview: Overview,
        settled: Option<bool>,
    ) -> Result<Self> {
        let (emitted, removed) = (simulation.emitted(), simulation.removed());
        let values = simulation.latest_sample()?.map(|sample| sample.values).unwrap_or_default();
        let measured = simulation.columns().iter().cloned().zip(values).collect();
        let world = simulation.world_mut();
        let overlap = Overlap::of(world.read_contacts()?.wait(world)?);
        let supports = supports(world);
        let forces = world.read_contact_forces(&supports)?.wait(world)?;

        let world = simulation.world();
        Ok(Self {
            overview,
            settled,
            emitted,
            removed,
            escaped: escaped(world, states, |point, velocity| simulation.is_bound_for_a_region(point, velocity)),
            joints: world.joint_count(),
            broken: world.broken_joints().iter().map(|it| BrokenJoint::of(it, None)).collect(),
            overlap,
            energy: world.energy(states),
            mass: dynamic_mass(world, states),
            static_forces: static_forces(world, supports, forces)?,
            measured,
        })
    }

    /// `states` are those of every world, at the latest step.
    pub(super) fn of_batch(
        batch: &mut Batch,
        states: &[Vec<BodyState>],
        overview: Overview,
        settled: Option<bool>,
    ) -> Result<Self> {
        let overlap = Overlap::of(batch.contacts(..)?.into_iter().flatten());
        let (static_forces, measured) = (mean_static_forces(batch)?, mean_measurements(batch)?);
        let breaks = batch.broken_joints(..)?.into_iter().enumerate();
        let broken = breaks.flat_map(|(world, own)| own.into_iter().map(move |it| BrokenJoint::of(&it, Some(world))));
        let mut broken: Vec<BrokenJoint> = broken.collect();
        broken.sort_by_key(|joint| joint.step);
        let worlds = || (0..).map(|world| batch.record_of(world)).zip(states).take(states.len());
        let is_leaving = |point, velocity| batch.is_bound_for_a_region(point, velocity);
        let energy = worlds().map(|(world, own)| world.energy(own)).fold(Energy::default(), |sum, own| Energy {
            kinetic: sum.kinetic + own.kinetic,
            potential: sum.potential + own.potential,
        });
        Ok(Self {
            overview,
            settled,
            emitted: batch.emitted(..)?.into_iter().fold(0, u64::saturating_add),
            removed: batch.removed(..)?.into_iter().fold(0, u64::saturating_add),
            escaped: worlds().map(|(world, own)| escaped(world, own, is_leaving)).sum(),
            joints: worlds().map(|(world, _)| world.joint_count()).sum(),
            broken,
            overlap,
            energy,
            mass: worlds().fold(0.0, |sum, (world, own)| sum + dynamic_mass(world, own)),
            static_forces,
            measured,
        })
    }
}

/// A world in which that body is gone, or is dynamic, counts as zero.
fn mean_static_forces(batch: &mut Batch) -> Result<Vec<StaticForce>> {
    let (forces, mut sums) = (batch.contact_forces(.., ..)?, BTreeMap::new());
    for (world, forces) in (0..).zip(forces.chunks(batch.slot_count().max(1))) {
        let (own, handles) = (batch.record_of(world), supports(batch.record_of(world)));
        let forces = handles.iter().map(|handle| forces[handle.slot() as usize]).collect();
        for entry in static_forces(own, handles, forces)? {
            sums.entry(entry.id).and_modify(|sum: &mut StaticForce| sum.force += entry.force).or_insert(entry);
        }
    }
    Ok(sums.into_values().map(|sum| StaticForce { force: sum.force / batch.world_count() as f64, ..sum }).collect())
}

/// Over the worlds that have taken a step.
fn mean_measurements(batch: &mut Batch) -> Result<Vec<(Column, f64)>> {
    let samples: Vec<_> = batch.latest_samples(..)?.into_iter().flatten().collect();
    let mean = |index: usize| samples.iter().map(|sample| sample.values[index]).sum::<f64>() / samples.len() as f64;
    let columns = batch.columns().iter().cloned().enumerate().filter(|_| !samples.is_empty());
    Ok(columns.map(|(index, column)| (column, mean(index))).collect())
}

impl Overlap {
    fn of(contacts: impl IntoIterator<Item = Contact>) -> Self {
        let mut depths: Vec<f64> =
            contacts.into_iter().map(|contact| -contact.gap).filter(|&depth| depth > 0.0).collect();
        depths.sort_unstable_by(f64::total_cmp);
        Self { p50: percentile(&depths, 0.5), p99: percentile(&depths, 0.99), max: percentile(&depths, 1.0) }
    }
}

fn dynamic_mass(world: &World, states: &[BodyState]) -> f64 {
    let bodies = states.iter().filter_map(|state| world.body(state.handle).ok());
    let masses = bodies.filter(|body| body.kind == BodyKind::Dynamic).filter_map(|body| body.mass_properties().ok());
    masses.fold(0.0, |sum, properties| sum + properties.mass)
}

/// The static and kinematic bodies that are no sensors, in order of id.
fn supports(world: &World) -> Vec<BodyHandle> {
    let supports = world.bodies().filter(|(_, body)| body.kind != BodyKind::Dynamic && !body.sensor);
    let mut handles: Vec<BodyHandle> = supports.map(|(handle, _)| handle).collect();
    handles.sort();
    handles
}

fn static_forces(world: &World, supports: Vec<BodyHandle>, forces: Vec<DVec3>) -> Result<Vec<StaticForce>> {
    let named = |(handle, force): (BodyHandle, DVec3)| {
        Ok(StaticForce { id: handle.id(), name: world.body(handle)?.name.clone(), force })
    };
    supports.into_iter().zip(forces).map(named).collect()
}
