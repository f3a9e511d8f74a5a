//! The face, edge or point that each convex solid turns to the other, and where the two overlap.
//!
//! Everything here is in the contact's frame: x and y along the normal's tangents, z along the normal, from
//! B's centre.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3, DVec4, Vec3Swizzles, Vec4Swizzles};

use super::boxes::face;
use super::gjk::farthest;
use super::pair::{Kind, Pair, Solid};
use super::patch::reduce;
use crate::model::constants::FEATURE_CORNERS;
use crate::model::state::tangents;

/// x, y, the gap, and the height midway between the surfaces.
pub type Candidate = DVec4;

struct Feature {
    corners: Vec<DVec3>,
    /// Of a face. Zero for an edge or a point.
    normal: DVec3,
}

impl Feature {
    fn height(&self, at: DVec2) -> f64 {
        let first = self.corners[0];
        if let [_, second] = self.corners[..] {
            let run = (second - first).xy();
            return first.z + (second.z - first.z) * (at - first.xy()).dot(run) / run.length_squared();
        }
        first.z - self.normal.xy().dot(at - first.xy()) / self.normal.z
    }

    /// Points on its borders, with the direction out of each. An edge's borders are its ends.
    fn borders(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let corner = |k: usize| self.corners[k % self.corners.len()].xy();
        let winding = (corner(1) - corner(0)).perp_dot(corner(2) - corner(0)).signum();
        (0..self.corners.len()).map(move |k| {
            let run = (corner(k + 1) - corner(k)).normalize_or_zero();
            (corner(k), if self.corners.len() == 2 { -run } else { -run.perp() * winding })
        })
    }
}

fn frame(normal: DVec3) -> DMat3 {
    let [first, second] = tangents(normal);
    DMat3::from_cols(first, second, normal)
}

/// The feature that looks along `direction`, in world axes from the solid's centre. `other` points to the
/// other solid, and turns the polygon that stands in for a level disc.
fn feature(solid: &Solid, direction: DVec3, other: DVec3) -> (Vec<DVec3>, DVec3) {
    let local = solid.axes.transpose() * direction;
    let most = FEATURE_CORNERS as usize;
    let (corners, normal) = match solid.kind {
        Kind::Box => {
            let ([middle, u, w], normal) = face(solid, direction);
            return (vec![middle + u + w, middle - u + w, middle - u - w, middle + u - w], normal);
        }
        Kind::Triangle(corners, _) => (corners.to_vec(), DVec3::Z),
        Kind::Hull(hull) => {
            let tip = farthest(&hull.vertices, local) as u32;
            let around = hull.faces.iter().filter(|face| face.ring.contains(&tip));
            let face =
                around.reduce(|best, next| if next.normal.dot(local) > best.normal.dot(local) { next } else { best });
            let face = face.unwrap_or(&hull.faces[0]);
            let (start, size) = (face.ring.iter().position(|&vertex| vertex == tip).unwrap_or(0), face.ring.len());
            let picks = (0..size.min(most)).map(|k| face.ring[(start + k * size / size.min(most)) % size]);
            (picks.map(|vertex| hull.vertices[vertex as usize] - hull.middle()).collect(), face.normal)
        }
        Kind::Cylinder if local.y.abs() > 0.7 => {
            let lean = local + 1e-3 * (solid.axes.transpose() * other).normalize_or_zero() + 1e-5 * DVec3::X;
            let (rim, cap) = (lean.xz().normalize_or(DVec2::X) * solid.half.x, solid.half.y.copysign(local.y));
            let ring = (0..most).map(|k| DVec2::from_angle(TAU * k as f64 / most as f64).rotate(rim));
            (ring.map(|point| DVec3::new(point.x, cap, point.y)).collect(), DVec3::Y)
        }
        Kind::Cylinder => {
            let side = local.with_y(0.0).normalize() * solid.half.x;
            (vec![side.with_y(-solid.half.y), side.with_y(solid.half.y)], DVec3::ZERO)
        }
        Kind::Capsule => {
            let (side, end) = (local * solid.half.x, DVec3::Y * (solid.half.y - solid.half.x));
            (vec![side - end, side + end], DVec3::ZERO)
        }
        Kind::Sphere => (vec![local * solid.half.x], DVec3::ZERO),
    };
    (corners.into_iter().map(|corner| solid.axes * corner).collect(), solid.axes * normal)
}

/// The corners of the features' overlap. Empty if they meet at one point only.
pub fn overlap(pair: &Pair, normal: DVec3, offset: DVec3) -> Vec<Candidate> {
    let to_contact = frame(normal).transpose();
    let seen = |(corners, normal): (Vec<DVec3>, DVec3), centre: DVec3| Feature {
        corners: corners.into_iter().map(|corner| to_contact * (corner + centre)).collect(),
        normal: to_contact * normal,
    };
    let a = seen(feature(&pair.a, normal, offset), -offset);
    let b = seen(feature(&pair.b, -normal, -offset), DVec3::ZERO);
    let onto_b = b.normal.z.abs() > a.normal.z.abs() + 1e-3;
    let (reference, incident, sign) = if onto_b { (&b, &a, -1.0) } else { (&a, &b, 1.0) };
    if reference.normal.z.abs() < 0.7 && !are_parallel_edges(&a, &b, pair.slop) {
        return Vec::new();
    }
    let between = |at: DVec2, on_reference: f64, on_incident: f64| {
        DVec4::new(at.x, at.y, sign * (on_incident - on_reference), (on_incident + on_reference) / 2.0)
    };
    let mut candidates = Vec::new();
    for (k, &from) in incident.corners.iter().enumerate() {
        let edge = incident.corners[(k + 1) % incident.corners.len()] - from;
        let (mut enter, mut exit) = (0.0_f64, 1.0_f64);
        for (point, outward) in reference.borders() {
            let (outside, rate) = (outward.dot(from.xy() - point) - 0.01 * pair.slop, outward.dot(edge.xy()));
            if rate > 1e-20 {
                exit = exit.min(-outside / rate);
            } else if rate < -1e-20 {
                enter = enter.max(-outside / rate);
            } else if outside > 0.0 {
                exit = -1.0;
            }
        }
        let ends = [(enter <= exit).then_some(enter), (enter <= exit && exit < 1.0).then_some(exit)];
        let points = ends.into_iter().flatten().map(|along| from + edge * along);
        candidates.extend(points.map(|point| between(point.xy(), reference.height(point.xy()), point.z)));
    }
    if incident.normal.z.abs() > 0.1 {
        let inside = |at: DVec2| incident.borders().all(|(point, outward)| outward.dot(at - point) < 0.0);
        let covered = reference.corners.iter().filter(|corner| inside(corner.xy()));
        candidates.extend(covered.map(|corner| between(corner.xy(), corner.z, incident.height(corner.xy()))));
    }
    candidates
}

fn are_parallel_edges(a: &Feature, b: &Feature, slop: f64) -> bool {
    let (&[a0, a1], &[b0, b1]) = (&a.corners[..], &b.corners[..]) else { return false };
    let (run_a, run_b) = (a1 - a0, b1 - b0);
    let level = |run: DVec3| run.xy().length() > slop.max(3.0 * run.z.abs());
    level(run_a) && level(run_b) && run_a.xy().normalize().perp_dot(run_b.xy().normalize()).abs() < 0.05
}

/// The candidate for one point of A's surface, given from B's centre.
pub fn candidate(normal: DVec3, on_a: DVec3, gap: f64) -> Candidate {
    let point = frame(normal).transpose() * on_a;
    DVec4::new(point.x, point.y, gap, point.z + gap / 2.0)
}

/// The best four candidates, as points from B's centre with their gaps.
pub fn contacts(candidates: &[Candidate], normal: DVec3, slop: f64) -> impl Iterator<Item = (DVec3, f64)> {
    let flat: Vec<DVec3> = candidates.iter().map(|candidate| candidate.xyz()).collect();
    let kept = reduce(&flat, slop).into_iter().filter_map(|point| candidates.iter().find(|full| full.xyz() == point));
    kept.map(move |candidate| (frame(normal) * candidate.xyw(), candidate.z))
}
