//! Convex polygons and convex cells, and how planes cut them.

use glam::DVec3;

use super::{area_normal, fan};

/// The points x with `normal · x = offset`.
#[derive(Clone, Copy)]
pub struct Plane {
    /// Of unit length.
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    pub fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}

/// A convex piece of a solid's surface.
#[derive(Clone)]
pub struct Polygon {
    pub corners: Vec<DVec3>,
    /// Out of the solid, of unit length.
    pub normal: DVec3,
}

impl Polygon {
    pub fn area(&self) -> f64 {
        fan(&self.corners).map(|corners| area_normal(corners).length()).sum::<f64>() / 2.0
    }

    pub fn middle(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    /// The part under the plane. Corners within `slack` of the plane lie in it, and a polygon that lies in it
    /// belongs to the side that its solid is on.
    pub fn under(&self, plane: Plane, slack: f64) -> Option<Self> {
        let height = |corner: DVec3| Some(plane.height(corner)).filter(|height| height.abs() > slack).unwrap_or(0.0);
        if self.corners.iter().all(|&corner| height(corner) >= 0.0) {
            let lies_in_plane = self.corners.iter().all(|&corner| height(corner) == 0.0);
            return (lies_in_plane && self.normal.dot(plane.normal) > 0.0).then(|| self.clone());
        }
        let mut corners = Vec::with_capacity(self.corners.len() + 1);
        for (&from, &to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let (start, end) = (height(from), height(to));
            if start <= 0.0 {
                corners.push(from);
            }
            if start * end < 0.0 {
                corners.push(from.lerp(to, start / (start - end)));
            }
        }
        Some(Self { corners, normal: self.normal })
    }
}

/// The corners of the cell under all the planes, as far as they lie within `reach` of `centre`. Each comes once for
/// every plane that it is on.
pub fn cell_corners(planes: &[Plane], centre: DVec3, reach: f64) -> Vec<DVec3> {
    let faces = planes.iter().enumerate().filter_map(|(index, plane)| {
        let (u, v) = plane.normal.any_orthonormal_pair();
        let foot = centre - plane.normal * plane.height(centre);
        let corners = [u + v, v - u, -u - v, u - v].map(|offset| foot + offset * reach).into();
        let mut others = planes[..index].iter().chain(&planes[index + 1..]);
        others.try_fold(Polygon { corners, normal: plane.normal }, |face, other| face.under(*other, 1e-12 * reach))
    });
    faces.flat_map(|face| face.corners).collect()
}
