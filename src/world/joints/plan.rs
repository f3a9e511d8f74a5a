//! Cuts each articulation into trees, and finds the substeps that its joints need.
//!
//! A tree is grown breadth first from the lowest body id, taking each body's joints in order of id. So the plan follows
//! from the joints alone, and not from the edits that led to them. A joint to a body that is not dynamic is a leaf, so a
//! bridge is a tree. Joints that are left over close loops or join two trees, and are swept.

use std::collections::{BTreeMap, HashSet};

use super::registry::JointEntry;
use crate::model::Settings;
use crate::model::joint::JointProperties;
use crate::model::joint::state::{JointRole, TreeLink};
use crate::model::state::BodyProperties;
use crate::world::Registry;

/// One invocation solves a tree, joint after joint, so these bound its time. They also keep its loops within the
/// 65,535 iterations that Mesa 22 allows.
const MAX_TREE_BODIES: usize = 128;
const MAX_TREE_JOINTS: usize = 192;
/// An articulation with fewer bodies than this for each loop is a *net*, and all of it is swept, in two cases. If it is too
/// large for one tree, trees barely help. If its joints can break, they must share the load: a tree's joints are far
/// stiffer than the swept ones beside them, so they would bear all of it, and a glued wall would crack under its weight.
const BODIES_PER_LOOP: usize = 4;
/// A motor turns by at most the inverse of this in a substep, rad.
const SUBSTEPS_PER_RADIAN: f64 = 2.0;

/// What joints have ever asked of the solver.
///
/// A swept joint of length ℓ, whose lighter body has the mass m, is a spring that a substep h resolves if
/// h ≤ √(mℓ/(Mg)). M is what it may have to bear: its articulation and the heaviest body that could land on that.
#[derive(Clone, Copy, Default)]
pub struct JointDemand {
    /// Of the fastest angular motor, rad/s.
    pub motor_speed: f64,
    /// The most of 1/(mℓ), and of that times the articulation's mass.
    pub frailty: f64,
    pub own_load: f64,
    /// kg.
    pub heaviest: f64,
}

impl JointDemand {
    pub fn note_body(&mut self, body: &BodyProperties) {
        self.heaviest = self.heaviest.max(finite_mass(body).unwrap_or(0.0));
    }

    pub fn note_motors(&mut self, joint: &JointProperties) {
        self.motor_speed = self.motor_speed.max(joint.axes[1].speed.length());
    }

    /// The substeps that a step should have.
    pub fn substeps(self, settings: &Settings) -> u32 {
        let Self { motor_speed, frailty, own_load, heaviest } = self;
        let frequency = ((own_load + heaviest * frailty) * settings.gravity.length()).sqrt();
        (settings.dt * frequency.max(SUBSTEPS_PER_RADIAN * motor_speed)).ceil() as u32
    }

    /// Takes in a swept joint, and the mass of its articulation.
    fn note_swept(&mut self, frailty: f64, mass: f64) {
        (self.frailty, self.own_load) = (self.frailty.max(frailty), self.own_load.max(frailty * mass));
    }
}

fn finite_mass(body: &BodyProperties) -> Option<f64> {
    (body.inverse_mass > 0.0).then(|| body.inverse_mass.recip())
}

/// 1/(mℓ). ℓ is the joint's length and both its arms, and no less than its lighter body's thickness.
fn frailty(entry: &JointEntry, properties: impl Fn(u32) -> BodyProperties) -> f64 {
    let (mut length, mut lighter) = (entry.joint.length, (0.0, 1.0));
    for (body, anchor) in entry.properties.bodies.into_iter().zip(entry.properties.anchors) {
        let Some(body) = body.map(&properties).filter(|body| body.is_dynamic()) else { continue };
        length += anchor.distance(body.centre);
        if body.inverse_mass > lighter.0 {
            lighter = (body.inverse_mass, body.thickness);
        }
    }
    lighter.0 / length.max(lighter.1)
}

/// By joint slot, each one's role and articulation.
type Plan = BTreeMap<u32, (JointRole, u32)>;

impl Registry {
    /// The substeps that a step should have.
    pub fn joint_substeps(&self, settings: &Settings) -> u32 {
        self.next_plan().1.substeps(settings)
    }

    /// What the joints, as they are planned, would ask for if the bodies had these properties. Motors are left out.
    pub fn joint_demand_with(&self, properties: impl Fn(u32) -> BodyProperties) -> JointDemand {
        let (mut demand, mut masses) = (JointDemand::default(), BTreeMap::<u32, f64>::new());
        for (handle, _) in self.entries() {
            let body = properties(handle.slot);
            demand.note_body(&body);
            if let Some((end, mass)) = self.joints.first_end(handle.slot).zip(finite_mass(&body)) {
                *masses.entry(self.joints.at(end / 2).1.articulation).or_default() += mass;
            }
        }
        for (_, entry) in self.joints.entries().filter(|(_, entry)| entry.role == JointRole::Swept) {
            demand.note_swept(frailty(entry, &properties), masses.get(&entry.articulation).copied().unwrap_or(0.0));
        }
        demand
    }

    pub(super) fn plan_joints(&mut self) {
        let plan;
        (plan, self.joints.demand) = self.next_plan();
        self.joints.unplanned.clear();
        for (slot, planned) in plan {
            let entry = self.joints.slots[slot as usize].entry.as_mut().expect("only live joints are planned");
            if (entry.role, entry.articulation) != planned {
                (entry.role, entry.articulation) = planned;
                self.joints.changed.entry(slot).or_default();
            }
        }
    }

    fn next_plan(&self) -> (Plan, JointDemand) {
        let (mut plan, mut demand) = (Plan::new(), self.joints.demand);
        for &slot in &self.joints.unplanned {
            let bodies = self.joints.at(slot).1.properties.bodies;
            match bodies.into_iter().flatten().find(|&body| self.is_dynamic(body)) {
                _ if plan.contains_key(&slot) => {}
                Some(body) => self.plan_articulation(body, &mut plan, &mut demand),
                None => _ = plan.insert(slot, (JointRole::Idle, slot)),
            }
        }
        (plan, demand)
    }

    /// Each of the body's joints' ends on it, with the other body if that is dynamic.
    fn neighbours(&self, body: u32) -> impl Iterator<Item = (u32, Option<u32>)> {
        self.joints.ends_on(body).map(|end| {
            let other = self.joints.at(end / 2).1.properties.bodies[1 - end as usize % 2];
            (end, other.filter(|&other| self.is_dynamic(other)))
        })
    }

    fn plan_articulation(&self, start: u32, plan: &mut Plan, demand: &mut JointDemand) {
        let (mut bodies, mut seen, mut inner_ends, mut next) = (vec![start], HashSet::from([start]), 0, 0);
        while let Some(&body) = bodies.get(next) {
            next += 1;
            for other in self.neighbours(body).filter_map(|(_, other)| other) {
                inner_ends += 1;
                bodies.extend(seen.insert(other).then_some(other));
            }
        }
        bodies.sort_unstable_by_key(|&body| self.slots[body as usize].id);
        let articulation = self.joints.first_end(bodies[0]).expect("it was reached by a joint") / 2;
        let joints: Vec<u32> = bodies.iter().flat_map(|&body| self.joints.ends_on(body)).map(|end| end / 2).collect();
        plan.extend(joints.iter().map(|&slot| (slot, (JointRole::Swept, articulation))));

        let loops = inner_ends / 2 + 1 - bodies.len();
        let can_break = joints.iter().any(|&slot| self.joints.at(slot).1.properties.can_break());
        let is_net = loops * BODIES_PER_LOOP > bodies.len() && (bodies.len() > MAX_TREE_BODIES || can_break);
        if !is_net {
            let mut taken = HashSet::new();
            for &root in &bodies {
                let tree = if taken.insert(root) { self.grow_tree(root, &mut taken) } else { Vec::new() };
                plan.extend(tree.into_iter().map(|(slot, link)| (slot, (JointRole::InTree(link), articulation))));
            }
        }

        let mass: f64 = bodies.iter().filter_map(|&body| finite_mass(self.properties_in(body))).sum();
        for slot in joints.into_iter().filter(|slot| plan[slot].0 == JointRole::Swept) {
            demand.note_swept(frailty(self.joints.at(slot).1, |body| *self.properties_in(body)), mass);
        }
    }

    /// Takes bodies that no other tree has.
    fn grow_tree(&self, root: u32, taken: &mut HashSet<u32>) -> Vec<(u32, TreeLink)> {
        let (mut bodies, mut links, mut is_tied, mut next) = (vec![root], Vec::<(u32, TreeLink)>::new(), false, 0);
        while let Some(&body) = bodies.get(next) {
            next += 1;
            for (end, other) in self.neighbours(body) {
                let has_room = links.len() < MAX_TREE_JOINTS && (other.is_none() || bodies.len() < MAX_TREE_BODIES);
                if !has_room || other.is_some_and(|other| !taken.insert(other)) {
                    continue;
                }
                bodies.extend(other);
                let is_spare_tie = other.is_none() && std::mem::replace(&mut is_tied, true);
                // The solve goes from the leaves, so the joint that was found last comes first.
                let later = links.last_mut().map(|(slot, link)| {
                    link.earlier = Some(end / 2);
                    *slot
                });
                links.push((end / 2, TreeLink { upper: end as usize % 2, earlier: None, later, is_spare_tie }));
            }
        }
        links
    }

    pub(super) fn properties_in(&self, body: u32) -> &BodyProperties {
        &self.slots[body as usize].entry.as_ref().expect("joints die with their bodies").properties
    }
}
