//! Merges a hull's coplanar triangles into polygons.

use std::collections::HashMap;

use glam::DVec3;

use super::cloud::FLAT;
use super::{area_normal, corners};

/// The faces of a closed, convex surface of about unit size, as anticlockwise rings of vertex indices.
pub fn merge_coplanar(points: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Vec<u32>> {
    let mut beyond = HashMap::new();
    for (index, &[a, b, c]) in triangles.iter().enumerate() {
        beyond.extend([((b, a), (index, c)), ((c, b), (index, a)), ((a, c), (index, b))]);
    }
    let normals: Vec<DVec3> = triangles.iter().map(|&triangle| area_normal(corners(points, triangle))).collect();
    // Large triangles have the most certain planes, so faces grow from them.
    let mut seeds: Vec<usize> = (0..triangles.len()).collect();
    seeds.sort_by(|&a, &b| normals[b].length_squared().total_cmp(&normals[a].length_squared()));

    let mut taken = vec![false; triangles.len()];
    let mut rings = Vec::new();
    for seed in seeds {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let (normal, origin) = (normals[seed].normalize_or_zero(), points[triangles[seed][0] as usize]);
        let (mut ring, mut joined) = (triangles[seed].to_vec(), Vec::new());
        let mut edge = 0;
        while edge < ring.len() {
            let (next, after) = ((edge + 1) % ring.len(), (edge + 2) % ring.len());
            let in_plane = |apex: u32| normal.dot(points[apex as usize] - origin).abs() <= 2.0 * FLAT;
            match beyond.get(&(ring[edge], ring[next])).filter(|(index, apex)| !taken[*index] && in_plane(*apex)) {
                Some(&(index, apex)) if !ring.contains(&apex) || (apex == ring[after] && ring.len() > 3) => {
                    if apex == ring[after] {
                        ring.remove(next);
                    } else {
                        ring.insert(edge + 1, apex);
                    }
                    taken[index] = true;
                    joined.push(index);
                    edge = 0;
                }
                _ => edge += 1,
            }
        }
        if is_convex(points, &ring, normal) {
            rings.push(ring);
        } else {
            joined.into_iter().for_each(|index| taken[index] = false);
            rings.push(triangles[seed].to_vec());
        }
    }
    rings
}

/// A gently curved surface can be flat over a region that is not convex.
fn is_convex(points: &[DVec3], ring: &[u32], normal: DVec3) -> bool {
    (0..ring.len()).all(|at| {
        let [a, b, c] = corners(points, [0, 1, 2].map(|step| ring[(at + step) % ring.len()]));
        area_normal([a, b, c]).dot(normal) >= -FLAT * a.distance(c)
    })
}

/// The triangles of a convex ring.
pub fn fan<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> + '_ {
    ring.windows(2).skip(1).map(|pair| [ring[0], pair[0], pair[1]])
}
