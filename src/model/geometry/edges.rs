//! Which triangles meet at each edge, and at what angle.

use glam::DVec3;

use super::mesh::OPEN_EDGE;
use super::{area_normal, corners};

/// Most edges tried at a vertex, and most vertices along one edge, when closing a T-junction.
const JUNCTION_BUDGET: usize = 64;

/// One triangle's use of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side {
    /// The lower vertex index first.
    pub ends: [u32; 2],
    pub triangle: u32,
    /// The triangle's corner at which the edge starts.
    pub corner: u8,
    /// Whether the triangle runs from the lower index to the higher.
    pub ascends: bool,
}

impl Side {
    fn new(from: u32, to: u32, triangle: u32, corner: u8) -> Self {
        Self { ends: [from.min(to), from.max(to)], triangle, corner, ascends: from < to }
    }
}

/// The sides of some triangles, sorted by edge.
pub struct Edges(Vec<Side>);

impl Edges {
    /// A long edge that runs along several short ones (a T-junction) is cut to match them. CAD programs leave
    /// these, and so does dropping a triangle of no area.
    pub fn new(vertices: &[DVec3], triangles: impl Iterator<Item = (u32, [u32; 3])>, tolerance: f64) -> Self {
        let sides = triangles.flat_map(|(index, [a, b, c])| {
            [Side::new(a, b, index, 0), Side::new(b, c, index, 1), Side::new(c, a, index, 2)]
        });
        let mut edges = Self(sides.collect());
        edges.0.sort_unstable();

        let lone = || edges.iter().filter(|sides| sides.len() == 1).map(|sides| sides[0]);
        let mut links: Vec<[u32; 2]> = lone().flat_map(|Side { ends: [a, b], .. }| [[a, b], [b, a]]).collect();
        links.sort_unstable();
        let (mut long, mut short) = (Vec::new(), Vec::new());
        for side in lone() {
            if let Some(mut path) = path_along(vertices, &links, side.ends, tolerance) {
                if !side.ascends {
                    path.reverse();
                }
                long.push(side);
                short.extend(path.windows(2).map(|step| Side::new(step[0], step[1], side.triangle, side.corner)));
            }
        }
        if !long.is_empty() {
            edges.0.retain(|side| long.binary_search(side).is_err());
            edges.0.extend(short);
            edges.0.sort();
        }
        edges
    }

    /// The sides of each edge.
    pub fn iter(&self) -> impl Iterator<Item = &[Side]> {
        self.0.chunk_by(|a, b| a.ends == b.ends)
    }
}

/// A way from `start` to `end` through other vertices on the line between them, along the sorted `links`.
fn path_along(vertices: &[DVec3], links: &[[u32; 2]], [start, end]: [u32; 2], tolerance: f64) -> Option<Vec<u32>> {
    let origin = vertices[start as usize];
    let (direction, length) = (vertices[end as usize] - origin).normalize_and_length();
    let (mut path, mut at, mut travelled) = (Vec::new(), start, 0.0);
    while path.len() < JUNCTION_BUDGET {
        let leaving = links[links.partition_point(|link| link[0] < at)..].iter().take_while(|link| link[0] == at);
        let ahead = leaving.take(JUNCTION_BUDGET).filter(|link| **link != [start, end]).filter_map(|&[_, next]| {
            let offset = vertices[next as usize] - origin;
            let along = offset.dot(direction);
            let is_between = along > travelled && along < length && offset.distance(direction * along) <= tolerance;
            (is_between || next == end).then_some((next, along))
        });
        let step = ahead.min_by(|a, b| a.1.total_cmp(&b.1))?;
        path.push(at);
        (at, travelled) = step;
        if at == end {
            path.push(end);
            return Some(path);
        }
    }
    None
}

/// See `MeshData::bends`. Only the neighbour's far corner is used, so its winding does not matter.
pub fn bends(vertices: &[DVec3], triangles: &[[u32; 3]], tolerance: f64) -> Vec<[f64; 3]> {
    let from_edge = |side: &Side| {
        let mut corners = corners(vertices, triangles[side.triangle as usize]);
        corners.rotate_left(side.corner.into());
        corners
    };
    let mut bends = vec![[OPEN_EDGE; 3]; triangles.len()];
    for sides in Edges::new(vertices, (0..).zip(triangles.iter().copied()), tolerance).iter() {
        if let [first, second] = sides {
            for (side, neighbour) in [(first, second), (second, first)] {
                bends[side.triangle as usize][usize::from(side.corner)] =
                    bend(from_edge(side), from_edge(neighbour)[2]);
            }
        }
    }
    bends
}

/// At the edge from the first corner to the second, towards a neighbour whose far corner is `apex`.
fn bend(corners: [DVec3; 3], apex: DVec3) -> f64 {
    let normal = area_normal(corners).normalize();
    let outward = (corners[1] - corners[0]).cross(normal).normalize();
    let (cos, sin) = ((apex - corners[0]).dot(outward), -(apex - corners[0]).dot(normal));
    let radius = (cos * cos + sin * sin).sqrt();
    // Two forms of tan(θ/2), each free of cancellation on its own side.
    let tangent = if cos > 0.0 { sin / (radius + cos) } else { (radius - cos) / sin };
    if tangent.is_nan() { OPEN_EDGE } else { tangent.clamp(-OPEN_EDGE, OPEN_EDGE) }
}
