//! Box against box: the separating axis test, swept over the step, and then clipping.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::pair::{Pair, Solid};
use super::patch::{Patch, reduce};

#[derive(Clone, Copy)]
enum Source {
    FaceOfA,
    FaceOfB,
    Edges(usize, usize),
}

#[derive(Clone, Copy)]
pub struct Axis {
    source: Source,
    normal: DVec3,
    pub gap: f64,
    /// The gap's change over the step.
    change: f64,
}

/// The up to 15 axes that can separate the solids' boxes, each pointing from A to B.
pub fn axes<'a>(pair: &'a Pair) -> impl Iterator<Item = Axis> + 'a {
    let (a, b) = (pair.a.axes, pair.b.axes);
    (0..15).filter_map(move |index| {
        let (source, direction) = match index {
            0..3 => (Source::FaceOfA, a.col(index)),
            3..6 => (Source::FaceOfB, b.col(index - 3)),
            _ => {
                let (i, j) = (index / 3 - 2, index % 3);
                let cross = Some(a.col(i).cross(b.col(j))).filter(|cross| cross.length_squared() >= 1e-4)?;
                (Source::Edges(i, j), cross.normalize())
            }
        };
        let normal = if direction.dot(pair.offset) < 0.0 { -direction } else { direction };
        let reach = |solid: &Solid| (solid.axes.transpose() * normal).abs().dot(solid.half);
        let gap = normal.dot(pair.offset) - reach(&pair.a) - reach(&pair.b);
        Some(Axis { source, normal, gap, change: normal.dot(pair.motion) })
    })
}

pub fn collide(pair: &Pair) -> Option<Patch> {
    let axes: Vec<Axis> = axes(pair).collect();
    let worst_gap = |axis: &Axis| axis.gap + axis.change.min(0.0);
    // Only a real hit is advanced to its time of impact. A near miss keeps the axis that stays open.
    let hit = axes.iter().all(|axis| worst_gap(axis) < -pair.slop);
    let closing = axes.iter().filter(|axis| hit && axis.gap > 0.0 && axis.change < 0.0);
    let time = closing.map(|axis| axis.gap / -axis.change).fold(0.0, f64::max).min(1.0);
    let score = |axis: &Axis| {
        // A sunken body tilts at a seam, and its own face would make a hill of it. So the floor's faces are preferred.
        let penalty = match axis.source {
            Source::FaceOfA => pair.lifts[0],
            Source::FaceOfB => 0.1 * pair.slop + pair.lifts[1],
            Source::Edges(..) => 0.4 * pair.slop + pair.lifts[0] + pair.lifts[1],
        };
        (if hit { axis.gap + time * axis.change } else { worst_gap(axis) }) - penalty
    };
    let axis = axes.iter().reduce(|best, next| if score(next) > score(best) { next } else { best })?;

    let (normal, offset, back) = (axis.normal, pair.offset + pair.motion * time, -axis.change * time);
    let [align_a, align_b] = [&pair.a, &pair.b].map(|solid| (solid.axes.transpose() * normal).abs().max_element());
    let onto_b = match axis.source {
        Source::Edges(i, j) if align_a.max(align_b) < 0.95 => {
            return Patch::new(normal, offset, [(crossing(pair, normal, offset, i, j), axis.gap)]);
        }
        Source::Edges(..) => align_b > align_a,
        Source::FaceOfA => false,
        Source::FaceOfB => true,
    };
    let (reach, slop) = (pair.margin - back, pair.slop);
    let (contacts, origin) = if onto_b {
        (clip(&pair.b, &pair.a, -normal, -offset, reach, slop), DVec3::ZERO)
    } else {
        (clip(&pair.a, &pair.b, normal, offset, reach, slop), -offset)
    };
    Patch::new(normal, offset, contacts.into_iter().map(|(point, gap)| (point + origin, gap + back)))
}

/// Midway between the nearest points of A's edge along axis `i` and B's along `j`, from B's centre.
fn crossing(pair: &Pair, normal: DVec3, offset: DVec3, i: usize, j: usize) -> DVec3 {
    let middle = |solid: &Solid, towards: DVec3, along: usize| {
        solid.axes * ((solid.axes.transpose() * towards).signum() * solid.half * (1.0 - DVec3::AXES[along]))
    };
    let (middle_a, middle_b) = (middle(&pair.a, normal, i) - offset, middle(&pair.b, -normal, j));
    let (along_a, along_b) = (pair.a.axes.col(i), pair.b.axes.col(j));
    let (between, cosine) = (middle_b - middle_a, along_a.dot(along_b));
    let slide = (cosine * between.dot(along_a) - between.dot(along_b)) / (1.0 - cosine * cosine);
    let on_b = middle_b + along_b * slide.clamp(-pair.b.half[j], pair.b.half[j]);
    let on_a = middle_a + along_a * (on_b - middle_a).dot(along_a).clamp(-pair.a.half[i], pair.a.half[i]);
    (on_a + on_b) / 2.0
}

/// The face that looks most along `direction`: its centre and its two half edges, and its normal.
pub fn face(solid: &Solid, direction: DVec3) -> ([DVec3; 3], DVec3) {
    let local = solid.axes.transpose() * direction;
    let k = local.abs().max_position();
    let (normal, edge) = (solid.axes.col(k) * local[k].signum(), |i: usize| solid.axes.col(i % 3) * solid.half[i % 3]);
    ([normal * solid.half[k], edge(k + 1), edge(k + 2)], normal)
}

/// Where the incident box's face, projected along `normal`, covers the reference box's. Points are from the
/// reference's centre and midway between the faces; those with a gap beyond `reach` are dropped.
fn clip(reference: &Solid, incident: &Solid, normal: DVec3, offset: DVec3, reach: f64, slop: f64) -> Vec<(DVec3, f64)> {
    let ([top, side_x, side_y], up) = face(reference, normal);
    let (unit_x, unit_y) = (side_x.normalize(), side_y.normalize());
    let half = DVec2::new(side_x.length(), side_y.length()) + 0.01 * slop;
    let project = |vector: DVec3| {
        let gap = vector.dot(up) / normal.dot(up);
        DVec3::new((vector - normal * gap).dot(unit_x), (vector - normal * gap).dot(unit_y), gap)
    };
    let ([middle, u, w], _) = face(incident, -normal);
    let (middle, u, w) = (project(offset + middle - top), project(u), project(w));
    let signs = [DVec2::new(1.0, 1.0), DVec2::new(-1.0, 1.0), DVec2::new(-1.0, -1.0), DVec2::new(1.0, -1.0)];
    let corners = signs.map(|sign| middle + u * sign.x + w * sign.y);

    let (mut entries, mut exits) = (Vec::with_capacity(12), Vec::new());
    for (i, &from) in corners.iter().enumerate() {
        let edge = corners[(i + 1) % 4] - from;
        let rate = edge.xy().map(|run| if run.abs() < 1e-20 { 1e20 } else { run.recip() });
        let (near, far) = ((-half - from.xy()) * rate, (half - from.xy()) * rate);
        let (enter, exit) = (near.min(far).max_element().max(0.0), near.max(far).min_element());
        if enter <= exit.min(1.0) {
            entries.push(from + edge * enter);
            exits.extend((exit < 1.0).then_some(from + edge * exit));
        }
    }
    let covered = signs.into_iter().filter_map(|sign| {
        let (corner, area) = (half * sign, u.xy().perp_dot(w.xy()));
        let from_middle = corner - middle.xy();
        let (along_u, along_w) = (from_middle.perp_dot(w.xy()) / area, u.xy().perp_dot(from_middle) / area);
        (along_u.abs().max(along_w.abs()) < 1.0).then(|| corner.extend(middle.z + along_u * u.z + along_w * w.z))
    });
    entries.extend(exits.into_iter().chain(covered));
    entries.retain(|candidate| candidate.z <= reach);
    let contact = |p: DVec3| (top + unit_x * p.x + unit_y * p.y + normal * (p.z / 2.0), p.z);
    reduce(&entries, slop).into_iter().map(contact).collect()
}
