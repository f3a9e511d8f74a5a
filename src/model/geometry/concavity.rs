//! How far a piece of a solid is from convex, and the cut that mends that most.
//!
//! The *depth* of a point of the surface is how far its outward normal runs before it leaves the piece's hull. It
//! finds the hollows, and ranks the pieces. Cuts are ranked by the *overhang* of the hollows: how far they reach
//! in front of each of their own faces. The hull's spare volume would not fall with the first cut through a ring or
//! a cup, and depth would fall with every cut into thin slices.

use glam::{DMat3, DVec3};

use super::cloud::Cloud;
use super::polygon::{Plane, Polygon};
use super::solid::outer;
use super::{area_normal, corners};
use crate::model::MassProperties;

/// Most polygons that stand for a piece's surface.
const SAMPLES: usize = 300;
/// Most of the surface's own planes that are tried as cuts.
const FACE_CUTS: usize = 8;
/// A cut along a face makes that face exact, and leaves fewer parts in the end, so its gain counts for more.
const FACE_BONUS: f64 = 1.5;

/// A polygon that stands for `weight` times its own area.
struct Sample {
    polygon: Polygon,
    weight: f64,
}

/// A sample of the hollow parts of a piece's surface.
pub struct Concavity {
    samples: Vec<Sample>,
    /// Each sample's depth times the area that it stands for.
    costs: Vec<f64>,
    /// Their sum.
    pub cost: f64,
    pub greatest_depth: f64,
}

impl Concavity {
    pub fn new(surface: &[Polygon]) -> Self {
        let samples = sample(surface);
        let depths = depths(&samples).unwrap_or_default();
        let greatest_depth = depths.iter().copied().fold(0.0, f64::max);
        let hollow = samples.into_iter().zip(depths).filter(|(_, depth)| *depth > 0.01 * greatest_depth);
        let (costs, samples): (Vec<f64>, _) =
            hollow.map(|(sample, depth)| (sample.weight * sample.polygon.area() * depth, sample)).unzip();
        Self { samples, cost: costs.iter().sum(), costs, greatest_depth }
    }

    /// `None` if no cut that was tried leaves some of the `surface` on both sides.
    pub fn best_cut(&self, surface: &[Polygon], slack: f64) -> Option<Plane> {
        let faces = self.face_cuts(slack).into_iter().map(|plane| (plane, FACE_BONUS));
        let cuts = faces.chain(self.central_cuts().map(|plane| (plane, 1.0)));
        let whole = overhang(&self.samples);
        let overhang_under = |plane: Plane| {
            let kept = self.samples.iter().filter_map(|Sample { polygon, weight }| {
                Some(Sample { polygon: polygon.under(plane, slack)?, weight: *weight })
            });
            overhang(&kept.collect::<Vec<_>>())
        };
        let mut gains: Vec<(Plane, f64)> = cuts
            .map(|(cut, bonus)| (cut, bonus * (whole - overhang_under(cut) - overhang_under(cut.flipped()))))
            .collect();
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        let leaves_some = |plane: Plane| surface.iter().any(|polygon| polygon.under(plane, slack).is_some());
        gains.into_iter().map(|(cut, _)| cut).find(|cut| leaves_some(*cut) && leaves_some(cut.flipped()))
    }

    /// The planes of the surface that cost most.
    fn face_cuts(&self, slack: f64) -> Vec<Plane> {
        let mut by_area: Vec<_> = self.samples.iter().map(|sample| &sample.polygon).zip(&self.costs).collect();
        by_area.sort_by(|a, b| b.0.area().total_cmp(&a.0.area()));
        let mut planes: Vec<(Plane, f64)> = Vec::new();
        for (polygon, &cost) in by_area {
            let holds = |plane: Plane| polygon.corners.iter().all(|&corner| plane.height(corner).abs() <= slack);
            match planes.iter_mut().find(|(plane, _)| holds(*plane)) {
                Some((_, total)) => *total += cost,
                None => planes.push((Plane::through(polygon.middle(), polygon.normal), cost)),
            }
        }
        planes.sort_by(|a, b| b.1.total_cmp(&a.1));
        planes.into_iter().take(FACE_CUTS).map(|(plane, _)| plane).collect()
    }

    /// Planes through the middle of the hollow: across the mesh's axes, and across the principal axes of the hollow's
    /// points and of its normals. The last halve a curved wall however it is turned.
    fn central_cuts(&self) -> impl Iterator<Item = Plane> {
        let shares = || self.samples.iter().zip(&self.costs).map(|(sample, cost)| (&sample.polygon, cost / self.cost));
        let centre: DVec3 = shares().map(|(polygon, share)| polygon.middle() * share).sum();
        let axes_of = |vector: &dyn Fn(&Polygon) -> DVec3| {
            let inertia = shares().map(|(polygon, share)| outer(vector(polygon)) * share).sum();
            DMat3::from_quat(MassProperties { mass: 1.0, centre, inertia }.principal().1)
        };
        let frames =
            [DMat3::IDENTITY, axes_of(&|polygon| polygon.middle() - centre), axes_of(&|polygon| polygon.normal)];
        let mut normals: Vec<DVec3> = Vec::new();
        for normal in frames.iter().flat_map(|frame| [frame.x_axis, frame.y_axis, frame.z_axis]) {
            if normal.is_finite() && normals.iter().all(|other| other.dot(normal).abs() < 0.999) {
                normals.push(normal);
            }
        }
        normals.into_iter().map(move |normal| Plane::through(centre, normal))
    }
}

/// Evenly by area. A polygon that is larger than the spacing is always taken.
fn sample(surface: &[Polygon]) -> Vec<Sample> {
    let areas: Vec<f64> = surface.iter().map(Polygon::area).collect();
    let spacing = if surface.len() <= SAMPLES { 0.0 } else { areas.iter().sum::<f64>() / SAMPLES as f64 };
    let (mut samples, mut owed) = (Vec::new(), spacing / 2.0);
    for (polygon, &area) in surface.iter().zip(&areas).filter(|(_, area)| **area > 0.0) {
        owed += area.min(spacing);
        if owed >= spacing {
            owed -= spacing;
            samples.push(Sample { polygon: polygon.clone(), weight: (spacing / area).max(1.0) });
        }
    }
    samples
}

/// The integral, over the samples, of how far any of them reaches in front of each.
fn overhang(samples: &[Sample]) -> f64 {
    let points: Vec<DVec3> = samples.iter().flat_map(|sample| &sample.polygon.corners).copied().collect();
    let terms = samples.iter().map(|Sample { polygon, weight }| {
        let plane = Plane::through(polygon.middle(), polygon.normal);
        weight * polygon.area() * points.iter().map(|&point| plane.height(point)).fold(0.0, f64::max)
    });
    terms.sum()
}

/// The depth at the middle of each sample, or `None` if they are flat.
fn depths(samples: &[Sample]) -> Option<Vec<f64>> {
    let points: Vec<DVec3> = samples.iter().flat_map(|sample| &sample.polygon.corners).copied().collect();
    let cloud = Cloud::new(&points)?;
    let hull = cloud.wrap_all(1e4)?.into_iter().map(|triangle| corners(&cloud.points, triangle));
    let hull: Vec<Plane> = hull.map(|at| Plane::through(at[0], area_normal(at).normalize_or_zero())).collect();
    // Stretching a ray's origin and direction alike keeps its parameter.
    let depths = samples.iter().map(|Sample { polygon, .. }| {
        let (origin, direction) = (cloud.stretch * (polygon.middle() - cloud.centre), cloud.stretch * polygon.normal);
        let facing = hull.iter().filter(|plane| plane.normal.dot(direction) > 0.0);
        let exits = facing.map(|plane| -plane.height(origin) / plane.normal.dot(direction));
        exits.reduce(f64::min).unwrap_or(0.0).max(0.0)
    });
    Some(depths.collect())
}
