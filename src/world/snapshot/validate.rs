//! Checks that a snapshot from a file makes sense, so that no file can make a backend panic, hang or run out of range.

use super::Snapshot;
use crate::model::limits::{MAX_DT, MIN_DT};
use crate::model::state::{Dynamics, Manifold, Motion, Position, flag};
use crate::model::tuning::MOST_SUBSTEPS;
use crate::model::{Error, Result};
use crate::step::common::WORLD_RADIUS;
use crate::step::graph::MAX_CHAIN_DEPTH;
use crate::step::pacing::MAX_LEVEL;
use crate::world::pool::COOLING_STEPS;

impl Snapshot {
    pub(super) fn validate(&self) -> Result<()> {
        let Self { clock, handles, bodies, unused_bodies, unused_colliders, next_id, .. } = self;
        self.settings.validate()?;
        let stepped = (MIN_DT..=MAX_DT).contains(&clock.dt) && (1..=MOST_SUBSTEPS).contains(&clock.substeps);
        require(
            (stepped || clock.dt == 0.0 && clock.substeps == 0) && clock.steps < 1 << 62 && clock.time.is_finite(),
            "the clock",
        )?;
        require(self.uses.surfaces || !self.uses.conveyors, "the list of what the world uses")?;
        require(self.demand.is_valid(), "the scene's load")?;

        let mut ids: Vec<u64> = handles.iter().map(|handle| handle.id).collect();
        ids.sort_unstable();
        require(*next_id < 1 << 62 && ids.iter().chain([next_id]).is_sorted_by(|a, b| a < b), "the list of ids")?;
        let unused = |list: &[(u64, u32)]| list.iter().map(|&(_, slot)| slot).collect::<Vec<_>>();
        let colliders = bodies.iter().flat_map(|body| body.colliders.iter().copied());
        require(
            bodies.is_sorted_by_key(|body| body.slot)
                && is_permutation(bodies.iter().map(|body| body.slot).chain(unused(unused_bodies)), handles.len())
                && is_permutation(colliders.chain(unused(unused_colliders)), self.collider_count())
                && unused_bodies.iter().chain(unused_colliders).all(|&(wait, _)| wait <= COOLING_STEPS),
            "the list of slots",
        )?;

        let mut owners = vec![None; self.collider_count()];
        for body in bodies {
            body.prepare()?;
            body.colliders.iter().for_each(|&collider| owners[collider as usize] = Some(body.slot));
        }
        self.validate_dynamics(&self.dynamics, &owners)?;
        self.worlds.iter().try_for_each(|world| match &world.own {
            Some(own) => own.validate(),
            None => self.validate_dynamics(&world.state.dynamics, &owners),
        })?;
        self.validate_batch()
    }

    /// `owners` has the body of each collider slot.
    fn validate_dynamics(&self, dynamics: &Dynamics, owners: &[Option<u32>]) -> Result<()> {
        let (Self { clock, handles, .. }, Dynamics { motions, manifolds, joints, pacing }) = (self, dynamics);
        let shortest = clock.dt / f64::from(MOST_SUBSTEPS << (MAX_LEVEL + 1));
        let is_paced = pacing.last_substep == 0.0 || (shortest..=clock.dt).contains(&pacing.last_substep);
        require(is_paced && pacing.level() <= MAX_LEVEL, "the pacing")?;
        self.validate_joints(joints)?;
        require(motions.iter().all(is_sound_motion), "a body's state")?;
        let owned = |manifold: &Manifold, side: usize| {
            let (owner, body) = (owners.get(manifold.key[side] as usize), manifold.bodies[side]);
            (body as usize) < handles.len() && owner.is_some_and(|owner| owner.is_none_or(|owner| owner == body))
        };
        let sound =
            manifolds.iter().all(|manifold| owned(manifold, 0) && owned(manifold, 1) && is_sound_manifold(manifold));
        require(sound && manifolds.is_sorted_by(|a, b| a.key < b.key), "a contact")
    }
}

pub(super) fn require(holds: bool, what: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(what, "does not make sense")) }
}

/// Whether `slots` are 0 to `count − 1`, each once.
pub(super) fn is_permutation(slots: impl Iterator<Item = u32>, count: usize) -> bool {
    let mut slots: Vec<u32> = slots.collect();
    slots.sort_unstable();
    slots.into_iter().eq(0..count as u32)
}

pub(super) fn are_modest(groups: &[&[f64]]) -> bool {
    groups.iter().copied().flatten().all(|value| value.abs() < 1e30)
}

fn is_sound_motion(motion: &Motion) -> bool {
    let Position { cell, offset } = motion.position;
    let vectors = [motion.velocity, motion.angular_velocity, motion.force, motion.torque, motion.seam_lift];
    are_modest(&[bytemuck::cast_slice(&vectors), &[motion.load, motion.sleep_timer, motion.midway_speed]])
        && [motion.shift_remainder, motion.turn_remainder].iter().all(|remainder| remainder.length() < WORLD_RADIUS)
        && offset.is_finite()
        && offset.abs().max_element() <= 1.0
        && cell.as_dvec3().abs().max_element() <= WORLD_RADIUS
        && motion.rotation.is_normalized()
        && motion.kinematic_depth.max(motion.load_depth) <= MAX_CHAIN_DEPTH
        && (0.0..1e30).contains(&motion.total_weight)
        && motion.flags <= flag::ALL
}

fn is_sound_manifold(manifold: &Manifold) -> bool {
    let vectors = [manifold.arms[0], manifold.arms[1], manifold.built_offset, manifold.friction_impulses];
    let lanes = [manifold.points_x, manifold.points_y, manifold.built_separations, manifold.normal_impulses];
    let scalars =
        [manifold.separation, manifold.birth_overlap, manifold.rolling_impulses.x, manifold.rolling_impulses.y];
    are_modest(&[bytemuck::cast_slice(&vectors), bytemuck::cast_slice(&lanes), &scalars])
        && (1..=4).contains(&manifold.point_count)
        && manifold.normal.is_normalized()
        && manifold.built_rotations.iter().all(|rotation| rotation.is_normalized())
        && manifold.normal_impulses.min_element() >= 0.0
}
