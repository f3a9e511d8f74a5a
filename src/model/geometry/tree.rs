//! A mesh's bounding volume hierarchy: median splits along the longest axis, cut into patches.

use glam::DVec3;

use super::mesh::{LEAF_TRIANGLES, MeshData, Node, PATCH_TRIANGLES, Patch};
use super::{bounds_of, corners};

/// A triangle's index, after the sum of its corners.
type Entry = (DVec3, u32);

/// The triangles' indices in leaf order, and the patches over that order. Their boxes are left to [`Patch::fit`].
pub fn build(vertices: &[DVec3], triangles: &[[u32; 3]]) -> (Vec<u32>, Vec<Patch>) {
    let sums = triangles.iter().map(|&triangle| corners(vertices, triangle).iter().sum());
    let mut entries: Vec<Entry> = sums.zip(0..).collect();
    let mut patches = Vec::new();
    add_patches(&mut entries, 0, &mut patches);
    (entries.into_iter().map(|entry| entry.1).collect(), patches)
}

fn add_patches(entries: &mut [Entry], first: u32, patches: &mut Vec<Patch>) {
    if entries.len() <= PATCH_TRIANGLES {
        let mut nodes = Vec::new();
        add_nodes(entries, first, &mut nodes);
        nodes.shrink_to_fit();
        patches.push(Patch { nodes });
    } else {
        let (low, high) = halve(entries);
        add_patches(low, first, patches);
        add_patches(high, first + low.len() as u32, patches);
    }
}

fn add_nodes(entries: &mut [Entry], first: u32, nodes: &mut Vec<Node>) {
    let index = nodes.len();
    nodes.push(Node { min: DVec3::ZERO, max: DVec3::ZERO, skip: 0, triangles: first..first });
    if entries.len() <= LEAF_TRIANGLES {
        entries.sort_unstable_by_key(|entry| entry.1);
        nodes[index].triangles.end += entries.len() as u32;
    } else {
        let (low, high) = halve(entries);
        add_nodes(low, first, nodes);
        add_nodes(high, first + low.len() as u32, nodes);
    }
    nodes[index].skip = nodes.len() as u32;
}

/// Ties go by index, so the halves do not depend on how the standard library selects.
fn halve(entries: &mut [Entry]) -> (&mut [Entry], &mut [Entry]) {
    let (min, max) = bounds_of(entries.iter().map(|entry| entry.0));
    let axis = (max - min).max_position();
    // A whole number of leaves on one side keeps the leaves full.
    let middle = (entries.len() / 2).next_multiple_of(LEAF_TRIANGLES);
    entries.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    entries.split_at_mut(middle)
}

impl Patch {
    /// Sets every node's box from the triangles under it.
    pub fn fit(&mut self, vertices: &[DVec3], triangles: &[[u32; 3]]) {
        for index in (0..self.nodes.len()).rev() {
            let range = self.nodes[index].triangles.clone();
            (self.nodes[index].min, self.nodes[index].max) = if range.is_empty() {
                let low = &self.nodes[index + 1];
                let high = &self.nodes[low.skip as usize];
                (low.min.min(high.min), low.max.max(high.max))
            } else {
                bounds_of(range.flat_map(|triangle| corners(vertices, triangles[triangle as usize])))
            };
        }
    }
}

impl MeshData {
    /// The winding number about a point: how often a ray from it leaves the surface, less how often it enters.
    /// `facing` is 1 for a triangle that faces outward, −1 for one that faces inward and 0 for one to ignore.
    pub fn winding_number(&self, point: DVec3, facing: impl Fn(usize) -> i32) -> i32 {
        // No modeller lines edges up with this.
        const RAY: DVec3 = DVec3::new(0.538_516_480_713, 0.331_662_479_035, 0.774_596_669_241);
        let mut number = 0;
        for Patch { nodes } in &self.patches {
            let mut index = 0;
            while let Some(node) = nodes.get(index) {
                let (enter, leave) = ((node.min - point) / RAY, (node.max - point) / RAY);
                if enter.max_element().max(0.0) > leave.min_element() {
                    index = node.skip as usize;
                    continue;
                }
                for triangle in node.triangles.clone().map(|triangle| triangle as usize) {
                    let [a, b, c] = corners(&self.vertices, self.triangles[triangle]).map(|corner| corner - point);
                    let turns = [RAY.dot(a.cross(b)), RAY.dot(b.cross(c)), RAY.dot(c.cross(a)), a.dot(b.cross(c))];
                    let (leaves, enters) = (turns.iter().all(|&turn| turn > 0.0), turns.iter().all(|&turn| turn < 0.0));
                    number += facing(triangle) * (i32::from(leaves) - i32::from(enters));
                }
                index += 1;
            }
        }
        number
    }
}
