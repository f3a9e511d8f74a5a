//! Corrects positions after the solve, and leaves velocities alone.

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::bodies::Mover;
use super::row::Row;
use super::{GRAIN, Outcome, Solver};
use crate::model::BodyKind;
use crate::model::constants::{PUSH_SPEED, TANGLE, TANGLE_RATE};
use crate::reference::Reference;

/// How many of a body's manifolds have overlap from birth, and how many of those are deep.
#[derive(Clone, Copy, Default)]
struct Overlaps {
    all: u32,
    deep: u32,
}

impl Reference {
    pub(super) fn settle(&self, Solver { graph, movers, rows }: &Solver, dt: f64) -> Vec<Outcome> {
        let count = |body: usize| {
            let overlapping = graph.of(body).map(|(row, _)| &rows[row]).filter(|row| row.overlap > 0.0);
            overlapping.fold(Overlaps::default(), |sum, row| Overlaps {
                all: sum.all + 1,
                deep: sum.deep + u32::from(row.overlap > 0.1 * row.thickness),
            })
        };
        let overlaps: Vec<Overlaps> = (0..movers.len()).map(count).collect();
        let is_driver = |body: u32| self.body(body).0.kind == BodyKind::Kinematic;
        let outcome = |(body, mover): (usize, &Mover)| {
            let (mut kept, mut push, mut load) = (DVec2::ONE, DVec3::ZERO, 0.0);
            let (mut raise, mut lower) = (DVec3::ZERO, DVec3::ZERO);
            let drivers = graph.of(body).filter(|&(row, side)| is_driver(rows[row].bodies[1 - side])).count() as f64;
            for (index, side) in graph.of(body) {
                let (row, sign) = (&rows[index], if side == 0 { -1.0 } else { 1.0 });
                let pair = row.movers(movers);
                let (cuts, shove) = guard(row, pair);
                kept = kept.min(1.0 - cuts[side]);
                push += push_out(row, pair, &overlaps, dt) * sign;
                if is_driver(row.bodies[1 - side]) {
                    push += row.normal * (sign * shove / (drivers * mover.inverse_mass));
                }
                load += (row.total.normal + row.bounce).element_sum() / dt;
                if !self.body(row.bodies[1 - side]).0.is_dynamic() && row.impulses.normal.element_sum() > 0.0 {
                    let depth = (-(row.gaps + row.opened(pair)).min_element()).clamp(0.0, 0.25 * row.thickness);
                    let lift = row.normal * sign * (depth + (0.002 * row.thickness).min(0.001));
                    (raise, lower) = (raise.max(lift), lower.min(lift));
                }
            }
            // Nothing is pushed into the static and kinematic bodies that hold it.
            let faint = DVec3::splat(1e-3 * raise.max(-lower).max_element());
            push = DVec3::select(raise.cmpgt(faint), push.max(DVec3::ZERO), push);
            push = DVec3::select(lower.cmplt(-faint), push.min(DVec3::ZERO), push);
            Outcome {
                mover: mover.corrected(kept, push),
                lift: raise + lower,
                load,
                degree: graph.of(body).len() as u32,
                overlapped: overlaps[body].all > 0,
                tangled: overlaps[body].deep >= TANGLE,
            }
        };
        movers.par_iter().enumerate().with_min_len(GRAIN).map(outcome).collect()
    }
}

/// Mass times distance, for B.
fn push_out(row: &Row, movers: [&Mover; 2], overlaps: &[Overlaps], dt: f64) -> DVec3 {
    if row.overlap == 0.0 {
        return DVec3::ZERO;
    }
    let counts = row.bodies.map(|body| overlaps[body as usize]);
    let (mut direction, mut speed) = (row.normal, PUSH_SPEED);
    if counts.iter().all(|count| count.deep >= TANGLE) {
        // Normals would string a tangle out along one axis. It swells in all directions instead.
        let jitter = (scatter(row.bodies[1]) - scatter(row.bodies[0])) * 0.01 * row.thickness;
        direction = (row.built_offset + jitter).normalize_or(row.normal);
        speed = speed.max(TANGLE_RATE * row.overlap);
    }
    let yielding: f64 = (0..2).map(|side| f64::from(counts[side].all) * movers[side].inverse_mass).sum();
    direction * row.overlap.min(speed * dt).min(row.thickness / 4.0) / yielding
}

/// A direction that depends on the slot alone, from the additive recurrence on the root of x⁴ = x + 1.
fn scatter(body: u32) -> DVec3 {
    DVec3::from_array(
        [0xd1b5_4a32_u32, 0xabc9_8388, 0x8cb9_2ba7]
            .map(|step| f64::from(body.wrapping_mul(step) >> 8) / 8_388_608.0 - 1.0),
    )
}

/// The solver's points move in straight lines, so a fast body that it sets spinning can slip through a wall.
/// This keeps the centre of B's collider on its own side. It gives the shares of each body's shift and turn to take
/// back, and the distance that a kinematic body leaves over.
fn guard(row: &Row, [a, b]: [&Mover; 2]) -> ([DVec2; 2], f64) {
    let (gap, (arm, depth)) = (row.gaps.min_element() - row.overlap, row.part);
    let (clearance, least) = (depth + gap.min(0.0), row.thickness.min(depth) / 4.0);
    let allowed = gap.max(0.0) + if clearance > 0.0 { (clearance - least).max(0.0) / 2.0 } else { 0.05 * depth };
    let swept = if a.turn.length() < 0.5 { a.turn.cross(row.arms[0]) } else { DVec3::ZERO };
    let (dip, steepest) = dip(row.normal, arm, b);
    let excess = row.normal.dot(a.shift + swept - b.shift) + dip - allowed;
    if excess <= 0.0 {
        return ([DVec2::ZERO; 2], 0.0);
    }
    let advance = |mover: &Mover, distance: f64| if mover.awake { distance.max(0.0) } else { 0.0 };
    let advances = [advance(a, row.normal.dot(a.shift)), advance(b, steepest - row.normal.dot(b.shift))];
    let total = advances[0] + advances[1];
    // A body that has pierced the wall gets out by turning.
    let turns_freely = gap < -row.thickness / 4.0 && steepest < 0.01 * depth;
    let cut = DVec2::new(1.0, if turns_freely { 0.0 } else { 1.0 }) * ((excess + steepest - dip) / total).min(1.0);
    (advances.map(|own| if own > 0.0 { cut } else { DVec2::ZERO }), (excess - total).max(0.0))
}

/// How far a body's turn takes the end of `arm` against the normal; and how far it would at its steepest rate.
fn dip(normal: DVec3, arm: DVec3, mover: &Mover) -> (f64, f64) {
    let (axis, angle) = (mover.turn.normalize_or_zero(), mover.turn.length());
    // At an angle θ it has dipped by height·(1 − cos θ) + slope·sin θ.
    let (height, slope) = (normal.dot(arm - axis * axis.dot(arm)), -normal.dot(axis.cross(arm)));
    if angle < 0.5 {
        let dip = height * (1.0 - angle.cos()) + slope * angle.sin();
        return (dip, dip);
    }
    // Unless it is a principal axis, the axis itself wanders.
    let wobble = angle * axis.cross((mover.inverse_inertia * axis).normalize_or_zero()).length() * arm.length();
    let radius = height.hypot(slope);
    let steepest = angle * (radius + wobble).min(arm.length());
    (steepest.min(height + radius + angle * wobble).min(normal.dot(arm) + arm.length()), steepest)
}
