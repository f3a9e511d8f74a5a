//! Decides when a scene has settled.

use tumble::glam::DVec3;
use tumble::scene::Simulation;
use tumble::{BodyKind, World};

use crate::failure::Outcome;

const SECONDS_BETWEEN_LOOKS: f64 = 0.25;
/// Without sleeping, a body is at rest below this speed, in its own diagonals a second.
const RESTING_SPEED: f64 = 0.02;

/// Looks at fixed step numbers, so that a run always stops at the same step.
pub struct RestWatch {
    period: u64,
    was_at_rest: bool,
}

impl RestWatch {
    pub fn new(world: &World) -> Self {
        let dt = world.settings().dt;
        Self {
            period: if dt > 0.0 { (SECONDS_BETWEEN_LOOKS / dt).round().max(1.0) as u64 } else { 1 },
            was_at_rest: false,
        }
    }

    /// It takes two looks in a row, since a body is also still at the top of a bounce.
    pub fn has_settled(&mut self, simulation: &mut Simulation) -> Outcome<bool> {
        if simulation.is_emitting() || !simulation.world().step_count().is_multiple_of(self.period) {
            return Ok(false);
        }
        let at_rest = is_at_rest(simulation.world_mut())?;
        Ok(std::mem::replace(&mut self.was_at_rest, at_rest) && at_rest)
    }
}

fn is_at_rest(world: &mut World) -> Outcome<bool> {
    world.wait()?;
    if world.settings().sleeping && world.stats().awake > 0 {
        return Ok(false);
    }
    for state in world.states()? {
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
