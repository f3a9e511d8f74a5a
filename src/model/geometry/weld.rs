//! Cleans triangles as files hold them: joins coincident vertices, and drops what is repeated or has no area.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use super::{area_normal, bounds_of, corners};

/// The width of the grid's cells, in tolerances. Wide cells seldom need a look at their neighbours.
const CELL: f64 = 16.0;
const NONE: u32 = u32::MAX;

pub struct Welded {
    /// Only those in use.
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, whether it was given in both windings.
    pub two_sided: Vec<bool>,
    /// Vertices nearer than this were joined.
    pub tolerance: f64,
}

impl Welded {
    pub fn new(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let tolerance = tolerance(vertices, triangles);
        let same_as = first_nearby(vertices, tolerance);
        let has_area = |triangle: &[u32; 3]| {
            let corners = corners(vertices, *triangle);
            area_normal(corners).length() > 0.25 * tolerance * longest_edge(corners)
        };
        let joined = triangles.iter().map(|triangle| triangle.map(|index| same_as[index as usize]));
        let (mut triangles, two_sided) = without_repeats(joined.filter(has_area).collect());

        let (mut used, mut new_index) = (Vec::new(), vec![NONE; vertices.len()]);
        for index in triangles.as_flattened_mut() {
            if new_index[*index as usize] == NONE {
                new_index[*index as usize] = used.len() as u32;
                used.push(vertices[*index as usize]);
            }
            *index = new_index[*index as usize];
        }
        Self { vertices: used, triangles, two_sided, tolerance }
    }
}

/// A few roundings of an f32 coordinate, but far less than a typical triangle. It scales with the mesh.
fn tolerance(vertices: &[DVec3], triangles: &[[u32; 3]]) -> f64 {
    let (min, max) = bounds_of(vertices.iter().copied());
    let reach = max.max(-min).max_element();
    let sample = triangles.iter().step_by(triangles.len() / 1000 + 1);
    let mut edges: Vec<f64> = sample.map(|&triangle| longest_edge(corners(vertices, triangle))).collect();
    edges.retain(|&edge| edge > 0.0);
    edges.sort_by(f64::total_cmp);
    let typical = edges.get(edges.len() / 2).copied().unwrap_or(reach);
    (5e-7 * reach).min(1e-4 * typical).max(1e-14 * reach).max(f64::MIN_POSITIVE)
}

fn longest_edge([a, b, c]: [DVec3; 3]) -> f64 {
    a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt()
}

/// For each vertex, an earlier one within `tolerance` along every axis, or else itself.
fn first_nearby(vertices: &[DVec3], tolerance: f64) -> Vec<u32> {
    // The half keeps zero, a common coordinate, off the cells' borders.
    let cell_of = |point: DVec3| (point / (CELL * tolerance) + 0.5).floor().as_i64vec3();
    let mut last_in_cell: HashMap<I64Vec3, u32> = HashMap::new();
    let mut previous_in_cell = vec![NONE; vertices.len()];
    let nearby = (0..).zip(vertices).map(|(index, &vertex)| {
        let (low, high) = (cell_of(vertex - tolerance), cell_of(vertex + tolerance));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let mut other = last_in_cell.get(&I64Vec3::new(x, y, z)).copied().unwrap_or(NONE);
                    while other != NONE {
                        if vertices[other as usize].abs_diff_eq(vertex, tolerance) {
                            return other;
                        }
                        other = previous_in_cell[other as usize];
                    }
                }
            }
        }
        previous_in_cell[index as usize] = last_in_cell.insert(cell_of(vertex), index).unwrap_or(NONE);
        index
    });
    nearby.collect()
}

/// The first of each set of triangles on the same corners, and whether the set held both windings.
fn without_repeats(triangles: Vec<[u32; 3]>) -> (Vec<[u32; 3]>, Vec<bool>) {
    let sorted = |mut triangle: [u32; 3]| {
        triangle.sort_unstable();
        triangle
    };
    let ascends = |index: u32| {
        let [a, b, c] = triangles[index as usize];
        (a < b) ^ (b < c) ^ (c < a)
    };
    let mut keyed: Vec<([u32; 3], u32)> = triangles.iter().copied().map(sorted).zip(0..).collect();
    keyed.sort_unstable();
    let mut kept = vec![None; triangles.len()];
    for set in keyed.chunk_by(|a, b| a.0 == b.0) {
        kept[set[0].1 as usize] = Some(set[1..].iter().any(|other| ascends(other.1) != ascends(set[0].1)));
    }
    triangles.iter().zip(kept).filter_map(|(triangle, two_sided)| Some((*triangle, two_sided?))).unzip()
}
