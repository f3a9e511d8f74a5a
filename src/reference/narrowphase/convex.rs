//! Any convex solid against any other: finds the normal and the time of impact, then clips the facing features.
//!
//! GJK needs solids that are apart. Overlapping ones are moved clear along the best normal so far, and GJK then
//! gives one that is no worse. Repeating this ends at the direction of least overlap.

use glam::DVec3;

use super::features;
use super::gjk::{gap_along, nearest, support};
use super::pair::{Kind, Pair, Solid};
use super::patch::Patch;
use crate::model::constants::SEARCH_ROUNDS;

#[derive(PartialEq)]
enum Round {
    /// As they are, in case they are apart.
    Plain,
    /// Both shrunk, which parts a shallow overlap without favouring a direction.
    Shrunk,
    /// Moved clear along the normal.
    Parted,
}

struct Closest {
    normal: DVec3,
    gap: f64,
    time: f64,
    /// The nearest point of A's core, from A's centre.
    on_a: DVec3,
}

pub fn collide(pair: &Pair, old_normal: Option<DVec3>) -> Option<Patch> {
    let Closest { mut normal, gap, time, on_a } = search(pair, old_normal)?;
    let offset = pair.offset + pair.motion * time;
    let ghost = is_ghost(pair, normal, on_a);
    if ghost {
        normal = facing(&pair.a, pair.offset);
    }
    let back = -normal.dot(pair.motion) * time;
    let mut candidates = features::overlap(pair, normal, offset);
    let least = candidates.iter().map(|candidate| candidate.z).fold(f64::MAX, f64::min);
    let (over, depth) = (ghost && is_over_triangle(&pair.a, offset), gap_along(pair, normal, offset));
    let pierced = over && gap < -0.5 * pair.b.half.min_element();
    if pierced && candidates.is_empty() {
        let tip = support(&pair.b, -normal, 1.0) - normal * pair.b.rounding();
        candidates.push(features::candidate(normal, tip - normal * depth, depth));
    }
    // B hangs over this triangle's edge, and the neighbour holds it.
    let hanging = ghost && !pierced && least < gap.min(0.0) - 4.0 * pair.slop;
    let leeway = normal.dot(offset) / 2.0;
    if over && !pierced && depth < -4.0 * pair.slop && (hanging || least > leeway) {
        // If B has pierced that neighbour, nothing holds it. Its centre, at least, must not follow.
        return Patch::new(normal, offset, [(-1.5 * leeway * normal, leeway + back)]);
    }
    if hanging {
        return None;
    }
    if !ghost && least > gap + 0.1 * pair.slop {
        let on_surface = on_a + normal * pair.a.rounding() - offset;
        candidates.push(features::candidate(normal, on_surface, gap));
    }
    candidates.retain(|candidate| candidate.z + back <= pair.margin);
    let contacts = features::contacts(&candidates, normal, pair.slop);
    Patch::new(normal, offset, contacts.map(|(point, gap)| (point, gap + back)))
}

fn search(pair: &Pair, old_normal: Option<DVec3>) -> Option<Closest> {
    let (tolerance, clearance) = (2e-3 * pair.slop, 4.0 * pair.slop);
    let rounding = pair.a.rounding() + pair.b.rounding();
    let own_side = facing(&pair.a, pair.offset);
    // The old normal is only a seed, so it is marked down until anything as good replaces it.
    let seeds = [(own_side, 0.0), (-facing(&pair.b, -pair.offset), tolerance)];
    let seeds = seeds.into_iter().chain(old_normal.map(|normal| (normal, 0.1 * pair.slop)));
    let scored = seeds.map(|(normal, penalty)| (normal, gap_along(pair, normal, pair.offset) - penalty));
    let (mut normal, mut gap) = scored.reduce(|best, next| if next.1 > best.1 { next } else { best })?;

    let (mut round, mut time, mut on_a) = (Round::Plain, 0.0, DVec3::ZERO);
    for _ in 0..SEARCH_ROUNDS {
        let offset = pair.offset + pair.motion * time;
        let shift = if round == Round::Parted { (clearance - gap - rounding).max(0.0) } else { 0.0 };
        let found = nearest(pair, offset + normal * shift, if round == Round::Shrunk { 0.85 } else { 1.0 }, normal);
        let candidate = found.between.normalize_or(normal);
        let candidate_gap = gap_along(pair, candidate, offset);
        let improved = candidate_gap > gap + tolerance;
        if improved {
            (normal, gap) = (candidate, candidate_gap);
        }
        on_a = found.on_a;
        let settled = match round {
            Round::Plain => gap + rounding >= clearance,
            Round::Shrunk => false,
            Round::Parted => !improved || shift == 0.0,
        };
        round = if round == Round::Plain && gap + rounding <= 0.0 { Round::Shrunk } else { Round::Parted };
        if !settled {
            continue;
        }
        let closing = -normal.dot(pair.motion);
        if gap > pair.margin || time > 0.0 && closing <= 0.0 && gap > tolerance {
            return None;
        }
        if closing > 0.01 * pair.slop && only_grazes(pair, normal, on_a) {
            return None;
        }
        if gap <= 0.1 * pair.slop || gap - closing * (1.0 - time) >= -0.1 * pair.slop {
            break;
        }
        // Conservative advancement: nothing can touch before the separating plane is reached.
        (time, gap) = (time + gap / closing, 0.0);
    }
    let offset = pair.offset + pair.motion * time;
    // A lopsided hull that has pierced a thin wall may get out sooner on the far side. It goes back to its centre's.
    if gap < -clearance && normal.dot(own_side) < -0.999 {
        normal = -normal;
    }
    Some(Closest { normal, gap: gap_along(pair, normal, offset), time, on_a })
}

/// Whether B is nearest to a triangle's corner, and will only skim past it. Sliding along a crease, it would
/// otherwise trip on each vertex ahead.
fn only_grazes(pair: &Pair, normal: DVec3, on_a: DVec3) -> bool {
    let Kind::Triangle(corners, _) = pair.a.kind else { return false };
    let (point, heading) = (pair.a.axes.transpose() * on_a, pair.motion.normalize_or_zero());
    let side = (normal - heading * normal.dot(heading)).normalize_or_zero();
    corners.iter().any(|corner| corner.distance(point) < 0.2 * pair.slop)
        && side.dot(normal) > 0.9
        && gap_along(pair, side, pair.offset) > -0.5 * pair.slop
}

/// The normal of the part of the surface that `point` is most beyond.
fn facing(solid: &Solid, point: DVec3) -> DVec3 {
    let local = solid.axes.transpose() * point;
    let beyond = local.abs() - solid.half;
    let normal = match solid.kind {
        Kind::Triangle(..) => DVec3::Z * local.z.signum(),
        Kind::Box => DVec3::AXES[beyond.max_position()] * local.signum(),
        Kind::Hull(hull) => {
            let faces =
                hull.faces.iter().map(|face| (face.normal, face.normal.dot(local + hull.middle()) - face.offset));
            faces.fold((DVec3::Y, f64::MIN), |best, next| if next.1 > best.1 { next } else { best }).0
        }
        Kind::Cylinder if beyond.y >= local.with_y(0.0).length() - solid.half.x => DVec3::Y * local.y.signum(),
        Kind::Cylinder => local.with_y(0.0).normalize_or(DVec3::X),
        Kind::Capsule | Kind::Sphere => {
            let core = solid.half - solid.rounding();
            (local - local.clamp(-core, core)).normalize_or(DVec3::X)
        }
    };
    solid.axes * normal
}

/// Whether the contact is on a triangle's edge and the neighbour there rises towards B. The edge is then
/// inside the surface, and B must not catch on it.
fn is_ghost(pair: &Pair, normal: DVec3, on_a: DVec3) -> bool {
    let Kind::Triangle(corners, bends) = pair.a.kind else { return false };
    let (normal, point) = (pair.a.axes.transpose() * normal, pair.a.axes.transpose() * on_a);
    let near = 0.05 * pair.slop + 1e-5 * pair.a.half.max_element();
    let edges = (0..3).map(|k| (k, (corners[(k + 1) % 3] - corners[k]).cross(DVec3::Z).normalize()));
    // At a corner only the edge that faces B more squarely counts. The other's wing may point past the neighbour's
    // own corner, and then every triangle around a peak would disown it.
    let touched = edges.filter(|&(k, outward)| outward.dot(point - corners[k]) > -near);
    let squarest = touched.reduce(|best, next| if next.1.dot(normal) > best.1.dot(normal) { next } else { best });
    squarest.is_some_and(|(k, outward)| {
        let bend = bends[k];
        normal.dot(outward * (1.0 - bend * bend) - DVec3::Z * (2.0 * bend)) / (1.0 + bend * bend) > 1e-3
    })
}

/// A body whose centre is over the triangle does not hang over its edge, however deep it reaches: it has pierced it.
fn is_over_triangle(solid: &Solid, centre: DVec3) -> bool {
    let Kind::Triangle(corners, _) = solid.kind else { return false };
    let local = solid.axes.transpose() * centre;
    (0..3).all(|k| (corners[(k + 1) % 3] - corners[k]).cross(local - corners[k]).z >= 0.0)
}
