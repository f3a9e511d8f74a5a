//! What has been seen of one run of an experiment.

use std::collections::VecDeque;

use glam::DVec3;

use super::super::edit::{Property, with_ground};
use crate::scene::Scene;
use crate::{Body, BodyState, Contact};

/// A trail has a dot at every multiple of this time, like a ticker tape, s.
const DOT_INTERVAL: f64 = 0.5;
const MOST_DOTS: usize = 240;

/// A body's first bounce.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Rebound {
    #[default]
    Held,
    Falling,
    /// With the highest that its underside has been since, m.
    Rising(f64),
    Peaked(f64),
}

#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub position: DVec3,
    pub velocity: DVec3,
    pub spin: DVec3,
    pub asleep: bool,
    /// The upward force of the bodies with lower ids, N.
    pub support: f64,
    pub rebound: Rebound,
}

pub struct Trial {
    /// As it was started.
    pub scene: Scene,
    /// By id.
    pub seen: Vec<Seen>,
    /// That of `seen`, s.
    pub time: f64,
    /// That of the picture, s.
    pub shown_time: f64,
    /// The tracked points at each dot's time.
    dots: VecDeque<Vec<DVec3>>,
    next_dot: f64,
}

impl Trial {
    pub fn new(scene: Scene) -> Self {
        let at_start = |body: &Body| Seen { position: body.position, velocity: body.velocity, ..Seen::default() };
        let seen = scene.bodies.iter().map(at_start).collect();
        Self { scene, seen, time: 0.0, shown_time: 0.0, dots: VecDeque::new(), next_dot: 0.0 }
    }

    /// `states` is ordered by id. Bodies that have been added since the start are left out.
    pub fn observe(&mut self, time: f64, states: &[BodyState], contacts: &[Contact]) {
        self.time = time;
        for ((seen, state), body) in self.seen.iter_mut().zip(states).zip(&self.scene.bodies) {
            let (height, falling) = ((state.position.y - half_size(body)).max(0.0), state.velocity.y < 0.0);
            let rebound = match seen.rebound {
                Rebound::Held if falling => Rebound::Falling,
                // A bounce so low that it is over within a step shows only as a loss of speed.
                Rebound::Falling if state.velocity.y > seen.velocity.y / 2.0 => Rebound::Rising(height),
                Rebound::Rising(peak) if state.velocity.y <= 1e-6 => Rebound::Peaked(peak.max(height)),
                Rebound::Rising(peak) => Rebound::Rising(peak.max(height)),
                unchanged => unchanged,
            };
            let BodyState { position, velocity, angular_velocity: spin, asleep, .. } = *state;
            *seen = Seen { position, velocity, spin, asleep, support: 0.0, rebound };
        }
        for contact in contacts {
            let [first, second] = contact.bodies.map(|body| body.id() as usize);
            let on_second = contact.impulse.y / self.scene.settings.dt.max(f64::MIN_POSITIVE);
            if let Some(upper) = self.seen.get_mut(first.max(second)) {
                upper.support += if second > first { on_second } else { -on_second };
            }
        }
    }

    pub fn extend_trails(&mut self, points: Vec<DVec3>) {
        if self.time + self.scene.settings.dt / 2.0 >= self.next_dot {
            self.next_dot += DOT_INTERVAL;
            if self.dots.len() == MOST_DOTS {
                self.dots.pop_front();
            }
            self.dots.push_back(points);
        }
    }

    /// Where one of the tracked points was at each dot's time.
    pub fn trail(&self, index: usize) -> impl Iterator<Item = DVec3> {
        self.dots.iter().map(move |points| points[index])
    }

    /// The ids of all but the ground.
    pub fn moving(&self) -> std::ops::Range<usize> {
        1..self.seen.len()
    }

    pub fn body(&self, id: usize) -> &Body {
        &self.scene.bodies[id]
    }

    /// kg.
    pub fn mass(&self, id: usize) -> f64 {
        Property::Mass.of(self.body(id))
    }

    /// Downwards, m/s².
    pub fn gravity(&self) -> f64 {
        -self.scene.settings.gravity.y
    }

    /// What acts between a body and the ground.
    pub fn on_ground(&self, id: usize) -> crate::Material {
        with_ground(self.body(id), self.body(0), &self.scene.settings)
    }

    /// Where a body is in the picture, which may be a little ahead of or behind what was last seen of it.
    pub fn shown(&self, id: usize) -> DVec3 {
        let Seen { position, velocity, .. } = self.seen[id];
        let ahead = position + velocity * (self.shown_time - self.time);
        ahead.with_y(ahead.y.max(position.y.min(half_size(self.body(id)))))
    }
}

/// A ball's radius, or half a cube's side, m.
pub fn half_size(body: &Body) -> f64 {
    body.shape.bounds().1.y
}
