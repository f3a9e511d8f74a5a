//! Decides when a scene has settled.

use glam::DVec3;

use crate::gpu::block_on;
use crate::scene::Simulation;
use crate::{Batch, BodyKind, BodyState, Result, World};

/// A check waits for the device, so it is not made at every step.
const SECONDS_BETWEEN_CHECKS: f64 = 0.25;
/// Without sleeping, a body is at rest below this speed, in diagonals of its AABB a second.
const RESTING_SPEED: f64 = 0.02;

/// Checks for rest at fixed step numbers, so that a run always stops at the same step.
pub struct RestWatch {
    period: u64,
    was_at_rest: bool,
}

impl RestWatch {
    pub fn new(world: &World) -> Self {
        let dt = world.settings().dt;
        Self {
            period: if dt > 0.0 { (SECONDS_BETWEEN_CHECKS / dt).round().max(1.0) as u64 } else { 1 },
            was_at_rest: false,
        }
    }

    /// Two checks in a row must find rest, since a body is also still at the top of a bounce.
    pub fn has_settled(&mut self, simulation: &mut Simulation) -> Result<bool> {
        if simulation.has_more_to_come() || !simulation.world().step_count().is_multiple_of(self.period) {
            return Ok(false);
        }
        let world = simulation.world_mut();
        world.wait()?;
        if has_awake(world) {
            return Ok(self.confirms(false));
        }
        let states = world.states()?;
        Ok(self.confirms(are_at_rest(world, &states)?))
    }

    /// Likewise, for all the worlds at once.
    pub fn has_batch_settled(&mut self, batch: &mut Batch) -> Result<bool> {
        if !batch.common().step_count().is_multiple_of(self.period) || batch.has_more_to_come() {
            return Ok(false);
        }
        batch.wait()?;
        if has_awake(batch.common()) {
            return Ok(self.confirms(false));
        }
        let mut at_rest = true;
        for (world, states) in (0..).zip(block_on(batch.states_by_world(&batch.worlds_in(..)?))?) {
            at_rest &= are_at_rest(batch.record_of(world), &states)?;
        }
        Ok(self.confirms(at_rest))
    }

    fn confirms(&mut self, at_rest: bool) -> bool {
        std::mem::replace(&mut self.was_at_rest, at_rest) && at_rest
    }
}

/// Whether it is known, without reading any state, that the world is not at rest.
fn has_awake(world: &World) -> bool {
    world.settings().sleeping && world.stats().awake > 0
}

fn are_at_rest(world: &World, states: &[BodyState]) -> Result<bool> {
    for state in states {
        let body = world.body(state.handle)?;
        let (min, max) = body.shape.bounds();
        let size = min.distance(max);
        let still = match body.kind {
            BodyKind::Dynamic => {
                state.velocity.length() + state.angular_velocity.length() * size / 2.0 < RESTING_SPEED * size
            }
            BodyKind::Kinematic => state.velocity == DVec3::ZERO && state.angular_velocity == DVec3::ZERO,
            _ => true,
        };
        if !(still || state.asleep) {
            return Ok(false);
        }
    }
    Ok(true)
}
