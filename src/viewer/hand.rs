//! Carries a body to a goal by setting its velocity, so that it still collides with what is in its way.

use std::collections::VecDeque;

use glam::DVec3;

use super::edit::Edit;
use crate::{BodyState, World};

/// How fast the body closes on the goal, 1/s.
const RATE: f64 = 14.0;
/// The fastest that the engine keeps from passing through walls, m/s.
const TOP_SPEED: f64 = 300.0;

#[derive(Default)]
pub struct Hand {
    /// Where the body's origin should be. `None` while nothing is held.
    pub goal: Option<DVec3>,
    /// How far the body was told to move in each recent step, by the number of steps before it.
    moves: VecDeque<(u64, DVec3)>,
}

impl Hand {
    /// The edit for the next step, given the body's latest known state and the step that it is of.
    pub fn steer(&mut self, world: &World, (state, known_step): (BodyState, u64)) -> Option<Edit> {
        let goal = self.goal.filter(|_| world.contains(state.handle))?;
        // The state is some steps old. Steering by it alone would overshoot, so the moves since then are added.
        self.moves.retain(|(step, _)| *step >= known_step);
        let position = state.position + self.moves.iter().map(|(_, moved)| moved).sum::<DVec3>();
        let settings = world.settings();
        let velocity = ((goal - position) * RATE.min(0.5 / settings.dt)).clamp_length_max(TOP_SPEED);
        self.moves.push_back((world.step_count(), velocity * settings.dt));
        Some(Edit::Velocity(
            state.handle,
            velocity - settings.gravity * settings.dt / 2.0,
            0.5 * state.angular_velocity,
        ))
    }
}
