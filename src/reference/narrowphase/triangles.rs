//! Finds the triangles of a mesh patch that a collider may reach in the step.

use glam::DVec3;

use crate::model::Mesh;
use crate::model::constants::SKIN;
use crate::reference::Reference;
use crate::reference::bounds::Placed;

pub fn corners(mesh: &Mesh, triangle: u32) -> [DVec3; 3] {
    mesh.0.triangles[triangle as usize].map(|vertex| mesh.0.vertices[vertex as usize])
}

/// The triangles of the leaves that are reached through boxes that `enters` accepts.
pub fn walk(mesh: &Mesh, patch: u32, enters: impl Fn(DVec3, DVec3) -> bool) -> Vec<u32> {
    let nodes = &mesh.0.patches[patch as usize].nodes;
    let (mut found, mut index) = (Vec::new(), 0);
    while let Some(node) = nodes.get(index) {
        if enters(node.min, node.max) {
            found.extend(node.triangles.clone());
            index += 1;
        } else {
            index = node.skip as usize;
        }
    }
    found
}

impl Reference {
    pub(super) fn near_triangles(&self, mesh: &Mesh, patch: u32, a: &Placed, b: &Placed) -> Vec<u32> {
        let to_mesh = a.axes.transpose();
        let centre = to_mesh * (self.body(b.body).1.place.minus(self.body(a.body).1.place) + b.arm);
        let boxed = ((to_mesh * b.axes).abs() * b.piece.half).min(DVec3::splat(b.piece.radius()));
        let (reach, motion) = (boxed + 2.0 * SKIN + a.swing + b.swing, to_mesh * (b.motion - a.motion));
        let (low, high) = (centre - reach + motion.min(DVec3::ZERO), centre + reach + motion.max(DVec3::ZERO));
        let overlaps = |min: DVec3, max: DVec3| (min.cmple(high) & low.cmple(max)).all();
        let mut triangles = walk(mesh, patch, overlaps);
        triangles.retain(|&triangle| {
            let [p, q, r] = corners(mesh, triangle);
            overlaps(p.min(q).min(r), p.max(q).max(r))
        });
        triangles
    }
}
