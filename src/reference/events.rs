//! Reports the manifolds that begin or cease to touch.

use glam::DVec3;

use super::Reference;
use crate::model::command::{StepParams, Touch};
use crate::model::constants::PARTING_GAP;
use crate::model::state::Manifold;

impl Reference {
    pub(super) fn events(&mut self, ended: &[Manifold], params: &StepParams) -> Vec<(bool, Touch)> {
        let parted = ended.iter().filter(|old| old.touching);
        let mut events: Vec<_> = parted.map(|old| (false, self.touch(old, DVec3::ZERO))).collect();
        for index in 0..self.manifolds.len() {
            let (manifold, impulse) = (&self.manifolds[index], self.step_impulse(index));
            let pressure = impulse.dot(manifold.normal);
            let touching = if self.senses(manifold) {
                // Looking a step ahead catches a body that would cross the sensor between steps.
                let [a, b] = manifold.bodies.map(|body| self.body(body).1.velocity);
                manifold.least_gap + (manifold.normal.dot(b - a) * params.dt).min(0.0) < 0.0
            } else if manifold.touching {
                pressure > 0.0 || manifold.least_gap <= PARTING_GAP
            } else {
                params.event_threshold.is_some_and(|threshold| pressure > threshold)
            };
            if touching != manifold.touching {
                events.push((touching, self.touch(manifold, impulse)));
                self.manifolds[index].touching = touching;
            }
        }
        events
    }
}
