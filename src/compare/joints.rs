//! Compares what a step leaves of the joints.

use std::collections::HashMap;

use glam::DVec3;

use super::observed::{Build, CELL, JointOutcome, Link, State, share};
use super::stages::WRONG;
use super::tally::Difference;

/// What the errors of an articulation are measured against. Its trees are solved exactly, so the rounding in any of its
/// bodies reaches all the others within a substep.
#[derive(Default)]
pub struct Articulation {
    /// The most of any of its bodies or anchors, m/s.
    speed: f64,
    /// The sum over its dynamic bodies, kg.
    mass: f64,
    /// The longest length that working out one of its joints involves, m.
    extent: f64,
    /// The slots of its dynamic bodies.
    members: Vec<usize>,
}

#[derive(Default)]
pub struct Articulations {
    /// By the joint's slot that names each.
    all: HashMap<usize, Articulation>,
    /// By a jointed dynamic body's slot, the name of its articulation.
    owners: HashMap<usize, usize>,
}

impl Articulations {
    /// Raises the speed and extent of each member to the most in its articulation. The lists are by slot.
    pub fn new(links: &[Link], bodies: &[Option<(Build, State)>], speeds: &mut [f64], extents: &mut [f64]) -> Self {
        let Self { mut all, mut owners } = Self::default();
        for link in links {
            let whole = all.entry(link.articulation).or_default();
            whole.extent = whole.extent.max(CELL + link.lever);
            for (slot, (build, _)) in
                link.bodies.iter().flatten().filter_map(|&slot| Some((slot, bodies[slot].as_ref()?)))
            {
                (whole.speed, whole.extent) = (whole.speed.max(speeds[slot]), whole.extent.max(extents[slot]));
                if build.inverse_mass > 0.0 && owners.insert(slot, link.articulation).is_none() {
                    whole.mass += build.inverse_mass.recip();
                    whole.members.push(slot);
                }
            }
        }
        for (&slot, owner) in &owners {
            (speeds[slot], extents[slot]) = (all[owner].speed, all[owner].extent);
        }
        Self { all, owners }
    }

    /// Follows its members' speeds, once those have all been raised alike.
    pub fn take_speeds(&mut self, speeds: &[f64]) {
        for whole in self.all.values_mut() {
            whole.speed = whole.members.first().map_or(whole.speed, |&slot| speeds[slot]);
        }
    }

    pub fn of(&self, link: &Link) -> &Articulation {
        &self.all[&link.articulation]
    }

    /// Those of this body's articulation, itself included. There are none if it has no joint.
    pub fn members_with(&self, slot: usize) -> &[usize] {
        self.owners.get(&slot).map_or(&[], |owner| &self.all[owner].members)
    }
}

/// `radius` is the least of the joint's dynamic bodies'.
pub fn difference(
    [a, b]: [&JointOutcome; 2],
    link: &Link,
    whole: &Articulation,
    radius: f64,
    substep: f64,
) -> Difference {
    let load = |half: usize| b.forces.iter().map(|forces| forces[half].length()).sum::<f64>();
    let force = load(0) + load(1) / link.lever.max(radius) + whole.mass * whole.speed / substep;
    let scales = [force, force * link.lever.max(radius)];
    let wrench =
        |name, a: [DVec3; 2], b: [DVec3; 2]| [0, 1].map(|half| (name, share(a[half].distance(b[half]), scales[half])));
    let names = ["force of its locks and limits", "force of its motors", "force of its friction"];
    let forces = (0..3).flat_map(|term| wrench(names[term], a.forces[term], b.forces[term]));
    let spins =
        (0..2).map(|side| ("mean spin", radius * a.mean_spins[side].distance(b.mean_spins[side]) / whole.speed));
    // A twist matters only by how far it has gone round.
    Difference::largest(forces.chain(wrench("mean force", a.mean, b.mean)).chain(spins).chain([
        ("mean slip", a.mean_slip.distance(b.mean_slip) / whole.speed),
        ("twist", (a.twist - b.twist).abs() / (1.0 + b.twist.abs())),
        ("whether it breaks", if a.is_broken == b.is_broken { 0.0 } else { WRONG }),
    ]))
}
