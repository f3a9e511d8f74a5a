//! Begins a batch's members in the middle of a run, which is where a reset then takes them.
//!
//! The common world has the lone world's record as it was then, with its free slots and its ids, and with each body
//! described in the pose and with the velocity that it had.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::Batch;
use crate::model::state::Position;
use crate::model::{JointHandle, Result};
use crate::world::World;
use crate::world::pool::COOLING_STEPS;

/// What the descriptions do not tell of that moment. Its fields are a section of a snapshot.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outset {
    /// A world's own step count after a reset.
    pub steps: u64,
    /// A world's own time after a reset, s.
    pub time: f64,
    /// The slot and the pose of each body with a trajectory. Its description must keep the pose that the trajectory is
    /// reckoned from.
    pub poses: Vec<(u32, DVec3, DQuat)>,
}

impl Batch {
    /// `world` has just been given that record, and its edits are still queued.
    pub(in crate::world) fn from_outset(mut world: World, worlds: usize, outset: Outset) -> Result<Self> {
        let registry = &mut world.registry;
        for &(slot, position, rotation) in &outset.poses {
            registry.edit(slot, 0).pose = Some((Position::new(position), rotation));
        }
        // A world that is reset has no past. So no slot need wait, and no broken joint need keep its place in the plan.
        for _ in 0..COOLING_STEPS {
            registry.body_pool.tick();
            registry.collider_pool.tick();
        }
        registry.joints.retiring.iter_mut().for_each(|(due, _)| *due = 0);
        registry.retire_broken_joints();

        let nothing = |slot| JointHandle { id: u64::MAX, slot, body: registry.last_in(u32::MAX) };
        let joints =
            (0..).zip(&registry.joints.slots).map(|(slot, own)| own.last.as_ref().map_or(nothing(slot), |last| last.0));
        let joints = joints.collect();
        Self::fill(world, worlds, joints, true, Some(outset))
    }
}
