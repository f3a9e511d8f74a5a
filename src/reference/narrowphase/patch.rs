//! The points where two solids touch, cut down to four.

use glam::{DVec3, DVec4, Vec3Swizzles};

use super::pair::Pair;
use crate::model::constants::FAR;

pub struct Patch {
    pub normal: DVec3,
    /// From A's centre to B's, in the pose that was collided.
    pub offset: DVec3,
    pub count: usize,
    /// From B's centre.
    pub points: [DVec3; 4],
    pub gaps: DVec4,
}

impl Patch {
    /// `contacts` are up to four points with their gaps. With none, there is no patch.
    pub fn new(normal: DVec3, offset: DVec3, contacts: impl IntoIterator<Item = (DVec3, f64)>) -> Option<Self> {
        let mut patch = Self { normal, offset, count: 0, points: [DVec3::ZERO; 4], gaps: DVec4::splat(FAR) };
        for (point, gap) in contacts {
            (patch.points[patch.count], patch.gaps[patch.count]) = (point, gap);
            patch.count += 1;
        }
        (patch.count > 0).then_some(patch)
    }

    /// Undoes a lift. Over a face that is level with its support, a round body takes that face's normal exactly. Over
    /// the face's edge it is given as much lift again, or it would trip.
    pub fn lower(&mut self, lift: DVec3, pair: &Pair) {
        let [local_lift, local] = [lift, self.normal].map(|vector| pair.a.axes.transpose() * vector);
        let level = pair.b.is_round() && local_lift.abs().max_element() > 0.999 * lift.length();
        let (axis, passing) = (local.abs().max_position(), level && local.abs().max_element() < 0.999999);
        if level && !passing {
            self.normal = pair.a.axes.col(axis) * local[axis].signum();
        }
        self.offset -= lift;
        self.gaps += self.normal.dot(lift) * if passing { 1.0 } else { -1.0 };
    }
}

/// Keeps the deepest candidate, the farthest from it, and the two that then add most area.
/// A candidate is x and y across the normal, and its gap. Those within 0.2 slop of one another count as one.
pub fn reduce(candidates: &[DVec3], slop: f64) -> Vec<DVec3> {
    let best = |score: &dyn Fn(DVec3) -> f64| {
        let scored = candidates.iter().map(|&candidate| (candidate, score(candidate)));
        scored.fold((DVec3::ZERO, f64::MIN), |best, next| if next.1 > best.1 { next } else { best })
    };
    let area = |a: DVec3, b: DVec3, c: DVec3| (b - a).xy().perp_dot((c - a).xy());
    let tiny = (0.2 * slop).powi(2);
    if candidates.is_empty() {
        return Vec::new();
    }
    // The slight slope settles ties between level points the same way every step.
    let (first, _) = best(&|p| 0.01 * (p.x + 0.8 * p.y) - p.z);
    let (second, spread) = best(&|p| p.xy().distance_squared(first.xy()));
    let (third, span) = best(&|p| area(first, second, p).abs());
    let side = area(first, second, third).signum();
    let edges = [(first, second), (second, third), (third, first)];
    let (fourth, gain) = best(&|p| edges.iter().map(|&(from, to)| -side * area(from, to, p)).fold(f64::MIN, f64::max));
    let count = 1 + [spread > tiny, span > 10.0 * tiny, gain > 10.0 * tiny].iter().take_while(|&&adds| adds).count();
    [first, second, third, fourth][..count].to_vec()
}
