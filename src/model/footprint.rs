//! The room that a world takes on its floor, by which pictures and exports lay a batch's worlds out in a grid.

use glam::{DMat3, DQuat, DVec3};

use super::{Body, BodyKind, Shape};

/// The width of a cell over that of the widest world.
const MARGIN: f64 = 1.3;
/// A cell is at least this share as wide as all that moves is high, so that one row does not hide the next.
const LEAST_WIDTH: f64 = 0.5;
/// A level slab that is this many times as wide as all that moves is only a floor. Its copies may overlap.
const FLOOR_RATIO: f64 = 5.0;

/// The least and the greatest corner.
type Aabb = (DVec3, DVec3);

#[derive(Clone, Debug, PartialEq)]
pub struct Footprint {
    /// From the grid's frame, in which y is up and the AABBs are, to the world's.
    to_world: DQuat,
    moving: Option<Aabb>,
    /// Each with whether it is of a level slab.
    scenery: Vec<(Aabb, bool)>,
}

pub fn is_plane(body: &Body) -> bool {
    matches!(body.shape, Shape::Plane)
}

impl Footprint {
    /// An empty one that lies along a plane of this rotation, or else across gravity.
    pub fn along(plane: Option<DQuat>, gravity: DVec3) -> Self {
        let up = plane.map_or((-gravity).normalize_or(DVec3::Y), |plane| plane.normalize() * DVec3::Y);
        Self { to_world: DQuat::from_rotation_arc(DVec3::Y, up), moving: None, scenery: Vec::new() }
    }

    /// Makes room for the body in this pose. A plane takes none.
    pub fn include(&mut self, body: &Body, position: DVec3, rotation: DQuat) {
        let (turn, (min, max)) = (self.to_world.conjugate(), body.shape.bounds());
        let (middle, axes) =
            (turn * (position + rotation * (min + max) / 2.0), DMat3::from_quat(turn * rotation).abs());
        let aabb = (middle - axes * (max - min) / 2.0, middle + axes * (max - min) / 2.0);
        if is_plane(body) || !(aabb.0.is_finite() && aabb.1.is_finite()) {
            return;
        }
        if body.kind != BodyKind::Static {
            self.moving = Some(self.moving.map_or(aabb, |moving| join(moving, aabb)));
        } else {
            self.scenery.push((aabb, matches!(body.shape, Shape::Box { .. }) && axes.row(1).max_element() > 0.9999));
        }
    }

    /// From one cell to the next, m.
    pub fn spacing(&self) -> f64 {
        let width = self.moving.map_or(f64::INFINITY, |(min, max)| (max - min).with_y(0.0).max_element());
        let is_floor = |(min, max): Aabb| (max.x - min.x).min(max.z - min.z) > FLOOR_RATIO * width;
        let scenery = self.scenery.iter().filter(|&&(aabb, is_slab)| !(is_slab && is_floor(aabb)));
        let Some((min, max)) = scenery.map(|&(aabb, _)| aabb).chain(self.moving).reduce(join) else { return 1.0 };
        let height = self.moving.map_or(0.0, |(min, max)| max.y - min.y);
        MARGIN * (max - min).with_y(LEAST_WIDTH * height).max_element()
    }

    /// From the first of so many cells to this one. They fill a square, row by row.
    pub fn offset(&self, cell: usize, cells: usize, spacing: f64) -> DVec3 {
        self.to_world * DVec3::new((cell % columns(cells)) as f64, 0.0, (cell / columns(cells)) as f64) * spacing
    }
}

pub fn columns(cells: usize) -> usize {
    (cells as f64).sqrt().ceil() as usize
}

fn join(a: Aabb, b: Aabb) -> Aabb {
    (a.0.min(b.0), a.1.max(b.1))
}
