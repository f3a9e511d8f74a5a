//! How far the world and its CPU twin have parted, in figures and in words.

use super::units::{amount, plain};
use crate::front_end::text::count;
use crate::{BodyKind, BodyState, World};

/// A body has parted from its twin once a point of it is this share of its radius away, which can just be seen.
const VISIBLE_SHARE: f64 = 0.05;

#[derive(Default)]
pub struct Agreement {
    /// Between each dynamic body's origin and its twin's, in rising order, m.
    distances: Vec<f64>,
    /// Ids, in order.
    parted: Vec<u64>,
    /// The time at which a body first parted, s.
    first_parted: Option<f64>,
}

impl Agreement {
    /// Takes the states of both after one step, each ordered by id.
    pub fn update(&mut self, world: &World, time: f64, states: &[BodyState], twin: &[BodyState]) {
        self.distances.clear();
        self.parted.clear();
        for state in states {
            let id = state.handle.id();
            let Some(body) = world.body(state.handle).ok().filter(|body| body.kind == BodyKind::Dynamic) else {
                continue;
            };
            // A region may have removed the twin already.
            let Ok(index) = twin.binary_search_by_key(&id, |other| other.handle.id()) else {
                self.parted.push(id);
                continue;
            };
            let (min, max) = body.shape.bounds();
            let (distance, radius) = (state.position.distance(twin[index].position), min.distance(max) / 2.0);
            // Two unit quaternions that are a small angle apart differ by half that angle, once their signs match.
            let (ours, theirs) = (state.rotation, twin[index].rotation);
            let angle = 2.0 * (ours - theirs).length().min((ours + theirs).length());
            self.distances.push(distance);
            self.parted.extend((distance / radius + angle > VISIBLE_SHARE).then_some(id));
        }
        self.distances.sort_unstable_by(f64::total_cmp);
        self.first_parted = self.first_parted.or((!self.parted.is_empty()).then_some(time));
    }

    /// The largest and the median distance, m.
    pub fn distances(&self) -> Option<[f64; 2]> {
        Some([*self.distances.last()?, self.distances[self.distances.len() / 2]])
    }

    pub fn holds(&self) -> bool {
        self.parted.is_empty()
    }

    /// Those of the twin's bodies that have parted.
    pub fn ghosts(&self, twin: &[BodyState]) -> Vec<BodyState> {
        twin.iter().filter(|state| self.parted.binary_search(&state.handle.id()).is_ok()).copied().collect()
    }

    pub fn in_words(&self) -> String {
        let largest = self.distances().map(|[largest, _]| amount(largest, "m"));
        match (largest, self.first_parted.filter(|_| !self.holds())) {
            (_, Some(time)) => format!(
                "The GPU and the CPU agreed until {} s, and now differ on {} {}. Ghosts show the CPU's. \
                 Collisions magnify rounding, so both can be right.",
                plain((time * 100.0).round() / 100.0),
                count(self.parted.len()),
                if self.parted.len() == 1 { "body" } else { "bodies" },
            ),
            (Some(largest), None) => format!("The GPU and the CPU agree: no body is over {largest} from its twin."),
            (None, None) => "The CPU runs alongside the GPU. Nothing has been compared yet.".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;
    use crate::{Backend, Body, Shape};

    #[test]
    fn only_a_body_that_has_visibly_moved_or_turned_gets_a_ghost() {
        let mut world = World::builder().backend(Backend::Cpu).build().unwrap();
        world.spawn_batch([0.0, 2.0, 4.0].map(|x| Body::dynamic(Shape::cube(1.0)).at([x, 0.0, 0.0]))).unwrap();
        let (states, mut agreement) = (world.states().unwrap(), Agreement::default());
        let mut twin = states.clone();
        (twin[0].position.y, twin[0].rotation) = (0.002, -twin[0].rotation);
        agreement.update(&world, 1.0, &states, &twin);
        assert_eq!(agreement.in_words(), "The GPU and the CPU agree: no body is over 2 mm from its twin.");
        assert_eq!(agreement.ghosts(&twin), []);

        (twin[1].position.y, twin[2].rotation) = (0.1, DQuat::from_rotation_y(0.2));
        [2.5, 3.0].into_iter().for_each(|time| agreement.update(&world, time, &states, &twin));
        assert!(agreement.in_words().contains("agreed until 2.5 s, and now differ on 2 bodies"));
        assert_eq!(agreement.ghosts(&twin), twin[1..]);
    }
}
