//! Turns pairs into manifolds: recycles those that have barely moved, and builds the others afresh.

mod boxes;
mod convex;
mod features;
mod gjk;
mod manifold;
mod pair;
mod patch;
mod spheres;
mod triangles;

use glam::DVec3;
use rayon::prelude::*;

pub(super) use manifold::current_gaps;
pub(super) use triangles::{corners, walk};

use super::Reference;
use super::bounds::Placed;
use crate::model::command::StepParams;
use crate::model::constants::{NO_TRIANGLE, RECYCLE_ANGLE, RECYCLE_SHIFT, SKIN};
use crate::model::piece::Form;
use crate::model::state::{Key, Manifold, Motion, flag};
use pair::{Kind, Pair};

impl Reference {
    /// This step's manifolds, in key order.
    pub fn collide(&self, placed: &[Option<Placed>], pairs: &[[u32; 2]], params: &StepParams) -> Vec<Manifold> {
        let at = |collider: u32| placed[collider as usize].as_ref().expect("pairs hold live colliders");
        let keys = pairs.par_iter().flat_map_iter(|&[low, high]| {
            let order = |collider| (at(collider).piece.form.rank(), -(at(collider).piece.radius() as f32));
            let [a, b] = if order(high) < order(low) { [high, low] } else { [low, high] };
            let (whole, parts) = match &at(a).piece.form {
                Form::Patch(mesh, patch) => (None, self.near_triangles(mesh, *patch, at(a), at(b))),
                _ => (Some(NO_TRIANGLE), Vec::new()),
            };
            whole.into_iter().chain(parts).map(move |triangle| [a, b, triangle])
        });
        let mut keys: Vec<Key> = keys.collect();
        keys.par_sort_unstable();
        keys.into_par_iter().filter_map(|key| self.manifold(key, [at(key[0]), at(key[1])], params)).collect()
    }

    fn manifold(&self, key: Key, placed: [&Placed; 2], params: &StepParams) -> Option<Manifold> {
        let states = placed.map(|collider| self.body(collider.body).1);
        let mut pair = Pair::new(placed, key[2], states[1].place.minus(states[0].place));
        if boxes::axes(&pair).any(|axis| axis.gap > pair.margin) {
            return None;
        }
        let edited = |flags| states.iter().any(|state| state.has(flags));
        let found = self.manifolds.binary_search_by_key(&key, |old| old.key).ok();
        let mut old = found.map(|index| self.manifolds[index]);
        if let Some(old) = &mut old {
            let scale = if edited(flag::REWEIGHED) { 0.0 } else { params.impulse_scale };
            (old.impulses, old.friction, old.rolling) =
                (old.impulses * scale, old.friction * scale, old.rolling * scale);
            let resting = placed.iter().all(|collider| self.rests(collider.body));
            if !edited(flag::CHANGED) && (resting || can_recycle(old, &pair, states)) {
                return Some(Manifold { least_gap: current_gaps(old, states).min_element(), ..*old });
            }
        }
        let touching = old.is_some_and(|old| old.touching);
        let old = old.filter(|_| !edited(flag::PLACED));

        // A body sinks into what it stands on, and would meet the side of the next flush floor. So it is
        // collided as if raised clear, and the gaps are put back afterwards.
        let anchored = placed.iter().any(|collider| !self.body(collider.body).0.is_dynamic());
        let lifts = states.map(|state| if anchored { state.lift } else { DVec3::ZERO });
        let lift = lifts[1] - lifts[0];
        (pair.offset, pair.lifts) = (pair.offset + lift, lifts.map(DVec3::length));
        let mut patch = match (&pair.a.kind, &pair.b.kind) {
            (Kind::Box, Kind::Box) => boxes::collide(&pair),
            (Kind::Box | Kind::Sphere, Kind::Sphere) => spheres::collide(&pair),
            _ => convex::collide(&pair, old.map(|old| old.normal)),
        }?;
        patch.lower(lift, &pair);
        let bodies = placed.map(|collider| collider.body);
        Some(Manifold { key, bodies, touching, ..manifold::build(&patch, &pair, states, old.as_ref(), params.dt) })
    }

    /// Asleep, or not dynamic and still.
    fn rests(&self, body: u32) -> bool {
        let (props, state) = self.body(body);
        state.has(flag::ASLEEP) || !props.is_dynamic() && state.velocity == DVec3::ZERO && state.spin == DVec3::ZERO
    }
}

/// Contact recycling, an idea from Erin Catto's Box2D: points that stay put keep tall stacks still.
fn can_recycle(old: &Manifold, pair: &Pair, states: [&Motion; 2]) -> bool {
    let (shift, [turn_a, turn_b]) = manifold::movement(old, states);
    let slip = shift + turn_b.cross(old.arms[1]) - turn_a.cross(old.arms[0]);
    let change = slip.length() + pair.radius * turn_a.distance(turn_b) + pair.travel;
    !pair.b.is_round()
        && change < (RECYCLE_SHIFT * pair.radius).min(2.0 * SKIN)
        && turn_a.length().max(turn_b.length()) < RECYCLE_ANGLE
}
