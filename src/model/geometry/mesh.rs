//! Triangle meshes.

use std::sync::Arc;

use glam::DVec3;

use crate::model::{Error, Hull, MassProperties, Result};

/// Most triangles in a patch. It bounds the length of one walk through a hierarchy.
pub const PATCH_TRIANGLES: usize = 1024;
/// Most triangles in a leaf.
pub const LEAF_TRIANGLES: usize = 4;
/// The `bends` value of an edge with no neighbour, or with several.
pub const OPEN_EDGE: f64 = 1e4;

/// A triangle mesh with its bounding volume hierarchy. Clones share their data.
#[derive(Clone, Debug)]
pub struct Mesh(pub(crate) Arc<MeshData>);

#[derive(Debug)]
pub struct MeshData {
    /// Welded.
    pub vertices: Vec<DVec3>,
    /// In the order of the hierarchy's leaves, with none degenerate.
    pub triangles: Vec<[u32; 3]>,
    /// For the edge from corner k to corner k + 1: tan(θ/2), within ±`OPEN_EDGE`, where the neighbour leaves the
    /// edge along `outward·cos θ − normal·sin θ`. So it is 0 if flat, and positive if convex from the front.
    pub bends: Vec<[f64; 3]>,
    /// The hierarchy's lower part. The broadphase grid serves as its upper part.
    pub patches: Vec<Patch>,
    pub bounds: (DVec3, DVec3),
}

/// A subtree of at most `PATCH_TRIANGLES` triangles.
#[derive(Debug)]
pub struct Patch {
    /// In depth-first order, the root first.
    pub nodes: Vec<Node>,
}

#[derive(Debug)]
pub struct Node {
    pub min: DVec3,
    pub max: DVec3,
    /// The index, in the patch, of the first node after this one's subtree.
    pub skip: u32,
    /// A leaf's triangles, as indices into the mesh's. Empty for an inner node.
    pub triangles: std::ops::Range<u32>,
}

impl Mesh {
    pub(crate) fn bounds(&self) -> (DVec3, DVec3) {
        self.0.bounds
    }

    pub(crate) fn unit_mass(&self) -> Result<MassProperties> {
        Err(Error::invalid("mesh", "cannot be dynamic"))
    }

    pub(crate) fn convex_parts(&self) -> Result<&[Hull]> {
        Err(Error::invalid("mesh", "cannot be dynamic"))
    }
}
