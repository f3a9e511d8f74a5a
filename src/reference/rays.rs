//! Casts rays against every collider.

use glam::DVec3;
use rayon::prelude::*;

use super::Reference;
use super::bounds::Placed;
use super::narrowphase::{corners, walk};
use crate::model::Ray;
use crate::model::command::Hit;
use crate::model::piece::{Form, Piece};

/// The stretch of a line that lies inside a convex solid, with the normal where it enters.
#[derive(Clone, Copy)]
struct Span {
    enter: f64,
    exit: f64,
    normal: DVec3,
}

/// A line in a piece's own frame, with a unit direction.
#[derive(Clone, Copy)]
struct Line {
    origin: DVec3,
    direction: DVec3,
}

impl Span {
    const ALL: Self = Self { enter: f64::MIN, exit: f64::MAX, normal: DVec3::ZERO };
    const NONE: Self = Self { enter: f64::MAX, exit: f64::MIN, normal: DVec3::ZERO };

    fn within(self, other: Self) -> Self {
        Self { exit: self.exit.min(other.exit), ..if other.enter > self.enter { other } else { self } }
    }

    fn is_empty(self) -> bool {
        self.enter > self.exit
    }
}

impl Line {
    /// Where `normal · x ≤ offset`.
    fn behind(self, normal: DVec3, offset: f64) -> Span {
        let (height, rate) = (normal.dot(self.origin) - offset, normal.dot(self.direction));
        if rate.abs() < 1e-20 {
            return if height > 0.0 { Span::NONE } else { Span::ALL };
        }
        if rate < 0.0 {
            Span { enter: -height / rate, normal, ..Span::ALL }
        } else {
            Span { exit: -height / rate, ..Span::ALL }
        }
    }

    fn between(self, axis: usize, low: f64, high: f64) -> Span {
        self.behind(DVec3::AXES[axis], high).within(self.behind(-DVec3::AXES[axis], -low))
    }

    fn in_box(self, min: DVec3, max: DVec3) -> Span {
        (0..3).map(|axis| self.between(axis, min[axis], max[axis])).fold(Span::ALL, Span::within)
    }

    /// Within `radius` of `centre`, measured along the axes that `mask` keeps: a ball or an endless cylinder.
    fn in_round(self, centre: DVec3, radius: f64, mask: DVec3) -> Span {
        let (origin, direction) = ((self.origin - centre) * mask, self.direction * mask);
        let speed = direction.length_squared();
        if speed < 1e-12 {
            return if origin.length() > radius { Span::NONE } else { Span::ALL };
        }
        let middle = -origin.dot(direction) / speed;
        let room = radius * radius - (origin + direction * middle).length_squared();
        if room < 0.0 {
            return Span::NONE;
        }
        let (enter, exit) = (middle - (room / speed).sqrt(), middle + (room / speed).sqrt());
        Span { enter, exit, normal: (origin + direction * enter) / radius }
    }

    fn through_triangle(self, [p, q, r]: [DVec3; 3]) -> Span {
        let normal = (q - p).cross(r - p).normalize();
        let rate = normal.dot(self.direction);
        let distance = normal.dot(p - self.origin) / rate;
        let point = self.origin + self.direction * distance;
        // The edges are widened a little, so that no ray slips between neighbours.
        let inside = |(from, to): (DVec3, DVec3)| {
            (to - from).cross(point - from).dot(normal) >= -1e-5 * from.distance_squared(to)
        };
        if rate.abs() > 1e-12 && distance >= 0.0 && [(p, q), (q, r), (r, p)].into_iter().all(inside) {
            Span { enter: distance, exit: distance, normal: normal * -rate.signum() }
        } else {
            Span::NONE
        }
    }

    fn in_piece(self, piece: &Piece) -> Span {
        let earliest = |best: Span, next: Span| if !next.is_empty() && next.enter < best.enter { next } else { best };
        let rod = |half: f64| {
            self.in_round(DVec3::ZERO, piece.half.x, DVec3::ONE.with_y(0.0)).within(self.between(1, -half, half))
        };
        match &piece.form {
            Form::Plane => self.behind(DVec3::Y, 0.0),
            Form::Box => self.in_box(-piece.half, piece.half),
            Form::Cylinder => rod(piece.half.y),
            Form::Capsule | Form::Sphere => {
                let end = DVec3::Y * (piece.half.y - piece.half.x);
                let [top, bottom] = [end, -end].map(|centre| self.in_round(centre, piece.half.x, DVec3::ONE));
                [top, bottom, rod(end.y)].into_iter().fold(Span::NONE, earliest)
            }
            Form::Hull(hull) => {
                let line = Self { origin: self.origin + hull.0.middle(), ..self };
                hull.0.faces.iter().map(|face| line.behind(face.normal, face.offset)).fold(Span::ALL, Span::within)
            }
            Form::Patch(mesh, patch) => {
                let line = Self { origin: self.origin + piece.centre, ..self };
                let near = walk(mesh, *patch, |min, max| !line.in_box(min - 1e-4, max + 1e-4).is_empty());
                near.into_iter()
                    .map(|triangle| line.through_triangle(corners(mesh, triangle)))
                    .fold(Span::NONE, earliest)
            }
        }
    }
}

impl Reference {
    pub(super) fn cast_rays(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        let placed = self.place_colliders(0.0);
        let nearest = |ray: &Ray| {
            let hits = placed.iter().flatten().filter_map(|collider| self.cast(ray, collider));
            hits.reduce(|best, next| if next.distance < best.distance { next } else { best })
        };
        rays.par_iter().map(nearest).collect()
    }

    fn cast(&self, ray: &Ray, collider: &Placed) -> Option<Hit> {
        let (props, motion) = self.body(collider.body);
        let world = Line { origin: ray.origin, direction: ray.direction };
        if props.sensor || props.groups.member & ray.mask == 0 || world.in_box(collider.min, collider.max).is_empty() {
            return None;
        }
        let to_piece = collider.axes.transpose();
        let origin = to_piece * (ray.origin - motion.place.point() - collider.arm);
        let span = Line { origin, direction: to_piece * ray.direction }.in_piece(collider.piece);
        let hit = !span.is_empty() && (0.0..=ray.reach).contains(&span.enter);
        hit.then(|| Hit { body: collider.body, distance: span.enter, normal: collider.axes * span.normal })
    }
}
