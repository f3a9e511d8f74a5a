//! Convex polyhedra.

use std::sync::Arc;

use glam::DVec3;

use crate::model::MassProperties;

/// A convex polyhedron. Clones share their data.
#[derive(Clone, Debug)]
pub struct Hull(pub(crate) Arc<HullData>);

#[derive(Debug)]
pub struct HullData {
    /// At most `MAX_HULL_VERTICES`, in the shape's frame.
    pub vertices: Vec<DVec3>,
    /// Coplanar triangles are merged into one face.
    pub faces: Vec<Face>,
    pub bounds: (DVec3, DVec3),
    pub unit_mass: MassProperties,
}

#[derive(Debug)]
pub struct Face {
    /// Outward, of unit length.
    pub normal: DVec3,
    /// `normal · x` for every point x of the face.
    pub offset: f64,
    /// Indices of its vertices, anticlockwise from outside.
    pub ring: Vec<u32>,
}

impl Hull {
    pub(crate) fn bounds(&self) -> (DVec3, DVec3) {
        self.0.bounds
    }
}
