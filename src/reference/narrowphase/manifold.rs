//! Builds a manifold from a patch, and follows one as its bodies move.

use glam::{DQuat, DVec2, DVec3, DVec4};

use super::pair::Pair;
use super::patch::Patch;
use crate::model::constants::OVERLAP_LEAK;
use crate::model::state::{Manifold, Motion, tangents};

/// Since the manifold was built: the change of B's offset from A, and each body's small rotation.
pub fn movement(manifold: &Manifold, states: [&Motion; 2]) -> (DVec3, [DVec3; 2]) {
    let turn = |now: DQuat, then: DQuat| {
        let change = now * then.conjugate();
        change.xyz() * 2.0_f64.copysign(change.w)
    };
    let turns = [0, 1].map(|side| turn(states[side].rotation, manifold.built_rotations[side]));
    (states[1].place.minus(states[0].place) - manifold.built_offset, turns)
}

pub fn current_gaps(manifold: &Manifold, states: [&Motion; 2]) -> DVec4 {
    let (shift, [turn_a, turn_b]) = movement(manifold, states);
    let [first, second] = tangents(manifold.normal);
    let slip = shift + turn_b.cross(manifold.arms[1]) - turn_a.cross(manifold.arms[0]);
    let tilt = turn_b - turn_a;
    manifold.built_gaps + slip.dot(manifold.normal) - manifold.x * tilt.dot(second) + manifold.y * tilt.dot(first)
}

/// Leaves the key, the bodies and `touching` for the caller.
pub fn build(patch: &Patch, pair: &Pair, states: [&Motion; 2], old: Option<&Manifold>, dt: f64) -> Manifold {
    let (points, least_gap) = (&patch.points[..patch.count], patch.gaps.min_element());
    // Friction acts amid the points that touch, and fades out of those that are lifting off.
    let weight = |i: usize| (1.0 - (patch.gaps[i] - least_gap.max(0.0)).max(0.0) / (0.01 * pair.radius)).max(0.0);
    let total: f64 = (0..patch.count).map(weight).sum();
    let centre = (0..patch.count).map(|i| points[i] * weight(i)).sum::<DVec3>() / total;
    let [first, second] = tangents(patch.normal);
    let along = |tangent: DVec3| {
        DVec4::from_array(std::array::from_fn(|i| points.get(i).map_or(0.0, |point| (*point - centre).dot(tangent))))
    };
    let mut new = Manifold {
        count: patch.count as u32,
        normal: patch.normal,
        arms: [centre + patch.offset + pair.a.arm, centre + pair.b.arm],
        x: along(first),
        y: along(second),
        built_gaps: patch.gaps,
        built_offset: states[1].place.minus(states[0].place),
        built_rotations: states.map(|state| state.rotation),
        least_gap,
        ..Manifold::default()
    };
    match old {
        Some(old) => inherit(&mut new, old),
        // The solver takes one step's leak off again.
        None if least_gap < -pair.slop - pair.lifts[0] - pair.lifts[1] => new.overlap = OVERLAP_LEAK * dt - least_gap,
        None => {}
    }
    new
}

/// Hands each old impulse to the nearest new point.
fn inherit(new: &mut Manifold, old: &Manifold) {
    new.overlap = old.overlap;
    if old.normal.dot(new.normal) <= 0.9 {
        return;
    }
    let ([old_first, old_second], [first, second]) = (tangents(old.normal), tangents(new.normal));
    let across = |vector: DVec3| DVec2::new(vector.dot(first), vector.dot(second));
    let rebase = |old: DVec2| across(old_first * old.x + old_second * old.y);
    for j in 0..old.count as usize {
        let place = across(old.arms[1] - new.arms[1]) + rebase(DVec2::new(old.x[j], old.y[j]));
        let distance = |i: &usize| place.distance_squared(DVec2::new(new.x[*i], new.y[*i]));
        let nearest = (0..new.count as usize).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        new.impulses[nearest] += old.impulses[j];
    }
    new.friction = rebase(old.friction.truncate()).extend(old.friction.z);
    new.rolling = rebase(old.rolling);
    new.sag = old.sag;
}
