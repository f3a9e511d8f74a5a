//! Splits a closed mesh into convex parts, by cutting it with planes until each piece is nearly convex.
//!
//! Cutting the mesh itself is the idea of CoACD. V-HACD, which parry3d offers, works on voxels, and so moves faces by
//! up to a voxel. Here a flat face stays where it is, and the parts of a shell never overlap.

use std::collections::BTreeMap;

use glam::DVec3;

use super::concavity::Concavity;
use super::polygon::{Plane, Polygon, cell_corners};
use super::solid::{Solid, outward_corners};
use super::{Hull, area_normal, hull_volume};

/// Most convex parts of a dynamic mesh.
pub const MAX_CONVEX_PARTS: usize = 64;
/// A hollow may be filled if it is shallower than this share of the mesh's size, the cube root of its hull's volume.
const SHALLOW: f64 = 0.01;
/// A vertex this near to a cut, as a share of that size, lies in it.
const SLACK: f64 = 2e-5;

/// What of a solid lies under some planes.
struct Piece {
    /// The one shell that it comes from, unless all are cut together.
    shell: Option<u32>,
    cuts: Vec<Plane>,
    /// Without the faces that the cuts made.
    surface: Vec<Polygon>,
    concavity: Concavity,
}

/// The same mesh always gives the same parts, in the same order. There are none if it is flat.
pub fn convex_parts(solid: &Solid) -> Vec<Hull> {
    let Some(size) = hull_volume(&solid.mesh.vertices, 32.0).map(f64::cbrt) else { return Vec::new() };
    let slack = (SLACK * size).max(solid.mesh.tolerance);
    let (mut pieces, mut finished) = (shells(solid), Vec::new());
    while pieces.len() + finished.len() < MAX_CONVEX_PARTS {
        let hollow = (0..pieces.len()).filter(|&at| pieces[at].concavity.greatest_depth > SHALLOW * size);
        let Some(worst) = hollow.max_by(|&a, &b| pieces[a].concavity.cost.total_cmp(&pieces[b].concavity.cost)) else {
            break;
        };
        let piece = pieces.remove(worst);
        match piece.concavity.best_cut(&piece.surface, slack) {
            Some(cut) => pieces.extend([cut, cut.flipped()].map(|cut| piece.under(cut, slack))),
            None => finished.push(piece),
        }
    }
    pieces.extend(finished);
    let parts: Vec<Hull> = pieces.iter().filter_map(|piece| piece.hull(solid)).collect();
    let share = parts.iter().map(|part| part.0.unit_mass.mass).sum::<f64>() / solid.unit_mass.mass;
    if (share - 1.0).abs() > 0.05 {
        let name = solid.mesh.source.as_ref().map_or("a dynamic mesh".into(), |path| path.display().to_string());
        let fit = format!("hulls that have {:.0}% of its volume", 100.0 * share);
        log::warn!("{name} collides as {fit}, though its mass is exact: for a closer fit, use a compound");
    }
    parts
}

/// A piece for each shell, if there are few and none is a hollow in another.
fn shells(solid: &Solid) -> Vec<Piece> {
    let mut surfaces: BTreeMap<Option<u32>, Vec<Polygon>> = BTreeMap::new();
    for (index, &shell) in solid.shell.iter().enumerate() {
        if let Some(corners) = outward_corners(solid.mesh, &solid.facing, index) {
            let polygon = Polygon { corners: corners.into(), normal: area_normal(corners).normalize() };
            surfaces.entry(Some(shell)).or_default().push(polygon);
        }
    }
    if solid.has_cavity || surfaces.len() > MAX_CONVEX_PARTS {
        surfaces = [(None, surfaces.into_values().flatten().collect())].into();
    }
    surfaces.into_iter().map(|(shell, surface)| Piece::new(shell, Vec::new(), surface)).collect()
}

impl Piece {
    fn new(shell: Option<u32>, cuts: Vec<Plane>, surface: Vec<Polygon>) -> Self {
        Self { shell, cuts, concavity: Concavity::new(&surface), surface }
    }

    fn under(&self, cut: Plane, slack: f64) -> Self {
        let surface = self.surface.iter().filter_map(|polygon| polygon.under(cut, slack)).collect();
        Self::new(self.shell, [&self.cuts[..], &[cut]].concat(), surface)
    }

    /// The hull of its surface, and of the points within the solid where three cuts meet.
    fn hull(&self, solid: &Solid) -> Option<Hull> {
        let (min, max) = solid.mesh.bounds;
        let mut points: Vec<DVec3> = self.surface.iter().flat_map(|polygon| &polygon.corners).copied().collect();
        let middle = points.iter().sum::<DVec3>() / points.len() as f64;
        let is_own = |index: usize| self.shell.is_none_or(|shell| solid.shell[index] == shell);
        let facing = |index| if is_own(index) { solid.facing[index] } else { 0 };
        let mut meetings = cell_corners(&self.cuts, min.midpoint(max), min.distance(max));
        // A cut may lie along a face, so the test is made a little way into the piece.
        meetings.retain(|corner| {
            [1e-3, 2e-2].iter().all(|&share| solid.mesh.winding_number(corner.lerp(middle, share), facing) > 0)
                && corner.cmpge(min).all()
                && corner.cmple(max).all()
        });
        points.extend(meetings);
        Hull::around(&points, 0.0)
    }
}
