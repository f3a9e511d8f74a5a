//! The figures by which to judge a run.

use serde::Serialize;
use tumble::glam::{DMat3, DVec3};
use tumble::scene::Simulation;
use tumble::{Body, BodyHandle, BodyKind, BodyState, Shape, World};

use super::Stepped;
use crate::basics::{Basics, percentile, row};
use crate::failure::Outcome;
use crate::terminal::{count, figure};

const MOST_FORCES_SHOWN: usize = 12;

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    basics: Basics,
    #[serde(skip_serializing_if = "Option::is_none")]
    settled: Option<bool>,
    emitted: u64,
    removed: u64,
    escaped: usize,
    overlap: Overlap,
    energy: Energy,
    /// Of the dynamic bodies, kg.
    mass: f64,
    static_forces: Vec<Force>,
}

/// Over the contacts that overlap, m.
#[derive(Serialize)]
struct Overlap {
    p50: f64,
    p99: f64,
    max: f64,
}

#[derive(Serialize)]
struct Energy {
    kinetic: f64,
    potential: f64,
}

#[derive(Serialize)]
struct Force {
    id: u64,
    name: String,
    force: DVec3,
}

impl Summary {
    pub fn of(scene: &str, simulation: &mut Simulation, states: &[BodyState], stepped: &Stepped) -> Outcome<Self> {
        let (emitted, removed) = (simulation.emitted(), simulation.removed());
        let world = simulation.world_mut();
        let contacts = world.read_contacts()?.wait(world)?;
        let mut depths: Vec<f64> =
            contacts.into_iter().map(|contact| -contact.gap).filter(|&depth| depth > 0.0).collect();
        depths.sort_unstable_by(f64::total_cmp);
        let basics = Basics::of(scene, world, states, stepped.ms_per_step);
        let static_forces = static_forces(world)?;

        let bodies = states.iter().map(|state| Ok((world.body(state.handle)?, state))).collect::<Outcome<Vec<_>>>()?;
        let (dynamic, others): (Vec<_>, Vec<_>) =
            bodies.into_iter().partition(|(body, _)| body.kind == BodyKind::Dynamic);
        let masses = dynamic.iter().filter_map(|(body, _)| body.mass_properties().ok());
        let energy = world.energy(states);
        Ok(Self {
            basics,
            settled: stepped.settled,
            emitted,
            removed,
            escaped: escaped(&dynamic, &others, world.settings().gravity),
            overlap: Overlap {
                p50: percentile(&depths, 0.5),
                p99: percentile(&depths, 0.99),
                max: percentile(&depths, 1.0),
            },
            energy: Energy { kinetic: energy.kinetic, potential: energy.potential },
            mass: masses.fold(0.0, |sum, properties| sum + properties.mass),
            static_forces,
        })
    }

    pub fn rows(&self) -> Vec<[String; 2]> {
        let mut rows = self.basics.rows();
        rows.extend(self.settled.map(|settled| row("Settled", if settled { "yes" } else { "no" })));
        let [median, p99, deepest] =
            [self.overlap.p50, self.overlap.p99, self.overlap.max].map(|depth| figure(1e3 * depth));
        let Energy { kinetic, potential } = self.energy;
        rows.extend([
            row(
                "Escaped",
                format!(
                    "{}, with {} emitted and {} removed",
                    count(self.escaped),
                    count(self.emitted),
                    count(self.removed)
                ),
            ),
            row("Overlap", format!("median {median} mm, 99th percentile {p99} mm, deepest {deepest} mm")),
            row("Energy", format!("kinetic {} J, potential {} J", figure(kinetic), figure(potential))),
            row("Dynamic mass", format!("{} kg", figure(self.mass))),
        ]);
        let newtons = |force: DVec3| format!("[{}] N", force.to_array().map(figure).join(", "));
        for Force { id, name, force } in self.static_forces.iter().take(MOST_FORCES_SHOWN) {
            let title = if name.is_empty() { format!("body {id}") } else { name.chars().take(30).collect() };
            rows.push(row(format!("Force on {title}"), newtons(*force)));
        }
        if self.static_forces.len() > 1 {
            let total = newtons(self.static_forces.iter().map(|entry| entry.force).sum());
            let hint = if self.static_forces.len() > MOST_FORCES_SHOWN { " (--json lists each)" } else { "" };
            rows.push(row(format!("Force on all {}", count(self.static_forces.len())), total + hint));
        }
        rows
    }
}

fn static_forces(world: &mut World) -> Outcome<Vec<Force>> {
    let supports = world.bodies().filter(|(_, body)| body.kind != BodyKind::Dynamic && !body.sensor);
    let mut handles: Vec<BodyHandle> = supports.map(|(handle, _)| handle).collect();
    handles.sort();
    let forces = world.read_contact_forces(&handles)?.wait(world)?;
    let named = |(handle, force): (BodyHandle, DVec3)| {
        Ok(Force { id: handle.id(), name: world.body(handle)?.name.clone(), force })
    };
    handles.into_iter().zip(forces).map(named).collect()
}

/// Counts the dynamic bodies that are behind a plane or, if there is no plane, beside or below the box around all
/// the other bodies. Those above it may yet fall in.
fn escaped(dynamic: &[(&Body, &BodyState)], others: &[(&Body, &BodyState)], gravity: DVec3) -> usize {
    let world_bounds = |&(body, state): &(&Body, &BodyState)| {
        let (min, max) = body.shape.bounds();
        (
            state.position + state.rotation * (min + max) / 2.0,
            DMat3::from_quat(state.rotation).abs() * (max - min) / 2.0,
        )
    };
    let middles = dynamic.iter().map(|placed| world_bounds(placed).0);
    let (planes, solids): (Vec<_>, Vec<_>) =
        others.iter().filter(|(body, _)| !body.sensor).partition(|(body, _)| matches!(body.shape, Shape::Plane));
    if !planes.is_empty() || solids.is_empty() {
        let behind = |point: DVec3, plane: &BodyState| (point - plane.position).dot(plane.rotation * DVec3::Y) < 0.0;
        return middles.filter(|&point| planes.iter().any(|(_, plane)| behind(point, plane))).count();
    }
    let (min, max) =
        solids.iter().map(world_bounds).fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(min, max), (middle, half)| {
            (min.min(middle - half), max.max(middle + half))
        });
    let min = DVec3::select(gravity.cmpgt(DVec3::ZERO), DVec3::NEG_INFINITY, min);
    let max = DVec3::select(gravity.cmplt(DVec3::ZERO), DVec3::INFINITY, max);
    middles.filter(|point| point.cmplt(min).any() || point.cmpgt(max).any()).count()
}
