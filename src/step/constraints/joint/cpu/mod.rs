//! The twin of `shaders/constraints/joint/`. This file has what happens before the solve and after it.

mod algebra;
mod build;
mod member;
mod rows;
mod solver;
mod swept;
mod tree;

use glam::DVec3;

pub use solver::constraints;

use super::{ARTICULATION_AWAKE, ARTICULATION_DRIVEN, ARTICULATION_RESTLESS, KIND};
use crate::gpu::NONE;
use crate::model::command::{Fault, JointEdit};
use crate::model::joint::state::{JointMotion, JointRole, PlannedJoint};
use crate::model::state::flag;
use crate::step::CONSTRAINT_KINDS;
use crate::step::common::cpu::{Bodies, CpuStep, is_moving};
use crate::step::graph::{Edge, MAX_CHAIN_DEPTH};

#[derive(Clone, Default)]
pub struct Joints {
    /// By slot. `None` where the slot is free, or its joint has long been broken.
    pub planned: Vec<Option<PlannedJoint>>,
    pub motions: Vec<JointMotion>,
    /// The slots of those that have broken in the world's step.
    pub broken: Vec<u32>,
    /// The rest is of the latest step. These are the slots of the awake articulations' joints, in ascending order.
    pub awake: Vec<u32>,
    /// The `ARTICULATION_` bits of each.
    articulations: Vec<u32>,
    solved: Vec<Solved>,
}

/// What the solver makes of a joint.
#[derive(Clone)]
struct Solved {
    slot: u32,
    motion: JointMotion,
    /// Linear and angular, over the step.
    impulse: [DVec3; 2],
}

impl Joints {
    pub fn edit(&mut self, edits: Vec<JointEdit>) {
        for JointEdit { slot, joint, born } in edits {
            let slot = slot as usize;
            if slot >= self.planned.len() {
                self.planned.resize(slot + 1, None);
                self.motions.resize(slot + 1, JointMotion::default());
            }
            self.planned[slot] = joint;
            if born {
                self.motions[slot] = JointMotion::default();
            }
        }
    }

    pub fn load(&mut self, motions: Vec<JointMotion>) {
        self.planned.resize(motions.len(), None);
        self.motions = motions;
        self.broken.clear();
    }

    /// The slot must be in a list.
    pub fn at(&self, slot: u32) -> &PlannedJoint {
        self.planned[slot as usize].as_ref().expect("lists hold planned joints")
    }

    /// Those that are solved when they are awake.
    pub fn acting(&self) -> impl Iterator<Item = (u32, &PlannedJoint)> {
        let joints = (0..).zip(&self.planned).filter_map(|(slot, joint)| Some((slot, joint.as_ref()?)));
        joints.filter(|(_, joint)| joint.role != JointRole::Idle)
    }

    /// Whether a joint keeps these bodies from colliding. Any such joint is in both their lists, so it walks the shorter.
    pub fn separate(&self, bodies: &Bodies, pair: [u32; 2]) -> bool {
        let ends = |body: u32| {
            std::iter::successors(bodies.get(body).0.first_joint_end, |&end| {
                self.at(end / 2).next_ends[end as usize % 2]
            })
        };
        let joins = |end: u32, other: u32| {
            let joint = &self.at(end / 2).properties;
            joint.bodies[1 - end as usize % 2] == Some(other)
                && !joint.collides
                && !self.motions[end as usize / 2].is_broken
        };
        ends(pair[0]).zip(ends(pair[1])).any(|(first, second)| joins(first, pair[1]) || joins(second, pair[0]))
    }
}

fn dynamic_bodies<'a>(bodies: &'a Bodies, joint: &PlannedJoint) -> impl Iterator<Item = u32> + use<'a> {
    joint.properties.bodies.into_iter().flatten().filter(|&body| bodies.get(body).0.is_dynamic())
}

pub fn wake(step: &mut CpuStep) -> Result<(), Fault> {
    let (mut marks, mut awake) =
        (std::mem::take(&mut step.joints.articulations), std::mem::take(&mut step.joints.awake));
    marks.clear();
    marks.resize(step.joints.planned.len(), 0);
    for (_, joint) in step.joints.acting() {
        let mark = &mut marks[joint.articulation as usize];
        for slot in joint.properties.bodies.into_iter().flatten() {
            let ((body, motion), wake) = (step.bodies.get(slot), &step.wake[slot as usize]);
            if joint.properties.is_driven() || !body.is_dynamic() && is_moving(motion) {
                *mark |= ARTICULATION_AWAKE | ARTICULATION_DRIVEN;
            } else if wake.awake
                || wake.wake_depth > 0 && (body.is_dynamic() || step.params.wake_all || motion.has(flag::WOKEN))
            {
                *mark |= ARTICULATION_AWAKE;
            }
        }
    }

    let kind = CONSTRAINT_KINDS.iter().position(|kind| kind.name == KIND.name).expect("joints are a kind");
    let awake_before = step.graph.awake.len();
    awake.clear();
    for (slot, joint) in step.joints.acting().filter(|(_, joint)| marks[joint.articulation as usize] != 0) {
        awake.push(slot);
        let is_driven = marks[joint.articulation as usize] & ARTICULATION_DRIVEN != 0;
        for body in dynamic_bodies(step.bodies, joint) {
            let wake = &mut step.wake[body as usize];
            wake.wake_depth = wake.wake_depth.max(u32::from(is_driven || !wake.awake));
            wake.kinematic_depth = if is_driven { MAX_CHAIN_DEPTH } else { wake.kinematic_depth };
            step.graph.awake.extend((!std::mem::replace(&mut wake.awake, true)).then_some(body));
        }
        if joint.role == JointRole::Swept && !step.joints.motions[slot as usize].is_broken {
            let bodies = joint.properties.bodies.map(|body| body.unwrap_or(NONE));
            step.graph.edges[kind].push(Edge {
                index: slot as usize,
                bodies,
                direction: DVec3::ZERO,
                impulse: 0.0,
                separation: 0.0,
            });
        }
    }
    if step.graph.awake.len() > awake_before {
        step.graph.awake.sort();
    }
    (step.joints.articulations, step.joints.awake) = (marks, awake);
    Ok(())
}

/// Follows the bodies' integration. It stores the joints' states, breaks those that are overloaded, and lets an
/// articulation fall asleep only if all its bodies are ready to.
pub fn commit(step: &mut CpuStep) {
    let (params, mut marks) = (step.params, std::mem::take(&mut step.joints.articulations));
    let (mut solved, broken_before) = (std::mem::take(&mut step.joints.solved), step.joints.broken.len());
    // This internal step's share of the world's step so far.
    let share = f64::from(params.substeps) / params.substeps_so_far;
    for Solved { slot, mut motion, impulse } in solved.drain(..) {
        let joint = step.joints.at(slot);
        if dynamic_bodies(step.bodies, joint).any(|body| !step.bodies.motions[body as usize].has(flag::ASLEEP)) {
            marks[joint.articulation as usize] |= ARTICULATION_RESTLESS;
        }
        if !motion.is_broken {
            motion.mean_force = motion.mean_force.lerp(impulse[0] / params.dt, share);
            motion.mean_torque = motion.mean_torque.lerp(impulse[1] / params.dt, share);
            let (strength, load) = (&joint.properties, [motion.mean_force.length(), motion.mean_torque.length()]);
            motion.is_broken = params.is_last && (load[0] > strength.break_force || load[1] > strength.break_torque);
            step.joints.broken.extend(motion.is_broken.then_some(slot));
        }
        step.joints.motions[slot as usize] = motion;
    }
    for &slot in &step.joints.awake {
        let joint = step.joints.at(slot);
        for body in joint.properties.bodies.into_iter().flatten() {
            let (is_dynamic, motion) = (step.bodies.get(body).0.is_dynamic(), &mut step.bodies.motions[body as usize]);
            if marks[joint.articulation as usize] & ARTICULATION_RESTLESS != 0 {
                motion.flags &= !flag::ASLEEP;
            } else if is_dynamic {
                (motion.velocity, motion.angular_velocity) = (DVec3::ZERO, DVec3::ZERO);
            }
        }
    }
    // The bodies of a broken joint can collide from now on.
    for &slot in &step.joints.broken[broken_before..] {
        for body in dynamic_bodies(step.bodies, step.joints.at(slot)).collect::<Vec<_>>() {
            step.bodies.motions[body as usize].flags |= flag::WOKEN | flag::CHANGED;
        }
    }
    (step.joints.articulations, step.joints.solved) = (marks, solved);
}
