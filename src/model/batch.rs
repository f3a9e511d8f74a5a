//! How a batch's worlds share one range of slots, and what only a batch asks of a backend.

use super::command::{AttachedCollider, BodyEdit, Edits, JointEdit, StepPlan};
use super::joint::JointProperties;
use super::joint::state::{JointRole, PlannedJoint, TreeLink};
use super::state::{BodyProperties, Dynamics, Manifold};
use super::variant::Variant;

/// How many worlds a batch has, and how many slots of each kind every one of them. The worlds' slots follow one another,
/// so slots keep their order within a world, and with it every sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copies {
    pub worlds: u32,
    pub bodies: u32,
    pub colliders: u32,
    pub joints: u32,
    /// Whether each world has bodies, trajectories and a plan of its own. Some of its slots may then be free.
    pub may_diverge: bool,
}

/// Edits name the slots of their own world. Queries and replies name those of the whole batch.
pub enum BatchCommand {
    /// Spawns the same in every world. It comes first, and a reset goes back to what it leaves.
    Fill(Copies, Edits),
    /// At most one for each world.
    Edit(Vec<(u32, Edits)>),
    /// Of these worlds, each named once. There must be one.
    Reset(Vec<u32>),
    /// One for each world. They outlast resets and loads.
    SetVariants(Vec<Variant>),
    /// Replaces all that steps change, in every world. The plan is that of any step. No step may be unconfirmed.
    Load(Vec<WorldState>, StepPlan),
    /// A plan for each of the worlds, which may diverge. The plans share their `dt` and `number`.
    Step(Vec<StepPlan>),
    /// Gives worlds that may diverge more slots. Each world's edits cover all its slots, and a `Load` must follow.
    Widen(Copies, Vec<Edits>),
}

/// All that steps change in one world.
#[derive(Clone, Default)]
pub struct WorldState {
    /// In its own slots.
    pub dynamics: Dynamics,
    pub stoppage: Option<Stoppage>,
}

/// Why and when a world of a batch was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stoppage {
    /// The slot of the body at fault, in the whole batch.
    pub body: u32,
    /// If not, the body is no longer finite.
    pub is_crowded: bool,
    /// As in [`StepPlan`](super::command::StepPlan).
    pub step: u32,
}

impl Copies {
    /// The world that a body of the whole batch is in, and its slot there.
    pub fn locate(self, body: u32) -> (u32, u32) {
        (body / self.bodies, body % self.bodies)
    }

    /// These worlds' edits of bodies, colliders and joints, as those of the whole batch.
    pub fn gather<'a>(self, worlds: impl IntoIterator<Item = (u32, &'a Edits)>) -> Edits {
        let mut all = Edits::default();
        for (world, edits) in worlds {
            all.bodies.extend(edits.bodies.iter().map(|edit| self.body_edit_in(world, edit)));
            all.colliders.extend(edits.colliders.iter().map(|(slot, attached)| {
                let moved = |own: AttachedCollider| AttachedCollider { body: own.body + world * self.bodies, ..own };
                (slot + world * self.colliders, attached.clone().map(moved))
            }));
            all.joints.extend(edits.joints.iter().map(|edit| JointEdit {
                slot: edit.slot + world * self.joints,
                joint: edit.joint.map(|joint| self.joint_in(world, joint)),
                ..*edit
            }));
        }
        all
    }

    /// Every world's motions, manifolds and joints, as those of the whole batch. Each must have all its slots.
    pub fn join(self, worlds: &[WorldState]) -> Dynamics {
        let mut all = Dynamics::default();
        for (world, WorldState { dynamics: own, .. }) in (0..).zip(worlds) {
            all.motions.extend(&own.motions);
            all.joints.extend(&own.joints);
            all.manifolds.extend(own.manifolds.iter().map(|manifold| self.manifold_moved(manifold, 0, world)));
        }
        all
    }

    /// One world's part of those.
    pub fn part_of(self, all: &Dynamics, world: u32) -> Dynamics {
        let slots = |each: u32| (world * each) as usize..((world + 1) * each) as usize;
        let first_of = |world: u32| all.manifolds.partition_point(|manifold| manifold.key[0] < world * self.colliders);
        let manifolds = all.manifolds[first_of(world)..first_of(world + 1)].iter();
        Dynamics {
            motions: all.motions[slots(self.bodies)].to_vec(),
            manifolds: manifolds.map(|manifold| self.manifold_moved(manifold, world, 0)).collect(),
            joints: all.joints[slots(self.joints)].to_vec(),
            pacing: Default::default(),
        }
    }

    fn manifold_moved(self, manifold: &Manifold, from: u32, to: u32) -> Manifold {
        let (moved, [a, b, triangle]) = (|slot: u32, each: u32| slot - from * each + to * each, manifold.key);
        Manifold {
            key: [moved(a, self.colliders), moved(b, self.colliders), triangle],
            bodies: manifold.bodies.map(|body| moved(body, self.bodies)),
            ..*manifold
        }
    }

    fn end_in(self, world: u32, end: Option<u32>) -> Option<u32> {
        end.map(|end| end + 2 * world * self.joints)
    }

    fn body_edit_in(self, world: u32, edit: &BodyEdit) -> BodyEdit {
        let moved =
            |own: BodyProperties| BodyProperties { first_joint_end: self.end_in(world, own.first_joint_end), ..own };
        BodyEdit { slot: edit.slot + world * self.bodies, properties: edit.properties.map(moved), ..*edit }
    }

    fn joint_in(self, world: u32, joint: PlannedJoint) -> PlannedJoint {
        let PlannedJoint { properties, role, articulation, next_ends } = joint;
        let moved = |slot: u32| slot + world * self.joints;
        let bodies = properties.bodies.map(|body| body.map(|body| body + world * self.bodies));
        PlannedJoint {
            properties: JointProperties { bodies, ..properties },
            role: match role {
                JointRole::InTree(link) => JointRole::InTree(TreeLink {
                    earlier: link.earlier.map(moved),
                    later: link.later.map(moved),
                    ..link
                }),
                JointRole::Idle | JointRole::Swept => role,
            },
            articulation: moved(articulation),
            next_ends: next_ends.map(|end| self.end_in(world, end)),
        }
    }
}
