//! Points made safe for a hull algorithm, and the choice of a hull's corners among them.
//!
//! Quickhull in floating point fails on thin clouds and on points that share a plane, and CAD parts have both.
//! So parry3d sees the points stretched to fill a unit cube and slightly moved, and gives only the connectivity.

use std::collections::HashMap;

use glam::{DMat3, DVec3};

use super::solid::enclosed_mass;
use super::{area_normal, bounds_of, corners};

/// A point this near to a plane, as a share of the cloud's extent across it, lies in the plane. Text files hold
/// about six digits.
pub const FLAT: f64 = 2e-5;
/// A point at radius r moves out by `BULGE`·r³. Every face and edge then sags, so that only true corners stay outermost.
const BULGE: f64 = 4e-6;
/// The noise that breaks the ties left by symmetry, as in Qhull's option QJ.
const JOGGLE: f64 = 1e-9;
/// A cloud whose thickness is less than this share of its length is flat.
const THINNEST: f64 = 1e-6;

/// Points that span a volume.
pub struct Cloud {
    /// In a frame where the cloud measures 1 along each axis.
    pub points: Vec<DVec3>,
    /// The extent along the thinnest of those axes, in the original units.
    pub thickness: f64,
    /// Takes an offset from `centre` into that frame.
    pub stretch: DMat3,
    pub centre: DVec3,
    /// The corners of a large tetrahedron.
    seed: [u32; 4],
}

impl Cloud {
    /// `None` if the points are flat.
    pub fn new(points: &[DVec3]) -> Option<Self> {
        let first = *points.first()?;
        let a = points[highest(points, |point| point.distance_squared(first)).0 as usize];
        let mut seed = [highest(points, |point| -point.distance_squared(a)).0; 4];
        let mut axes = [DVec3::ZERO; 3];
        for axis in 0..3 {
            let rest = |point: DVec3| axes.iter().fold(point - a, |rest, axis| rest - *axis * axis.dot(rest));
            seed[axis + 1] = highest(points, |point| rest(point).length_squared()).0;
            axes[axis] = rest(points[seed[axis + 1] as usize]).try_normalize()?;
        }
        let turn = DMat3::from_cols(axes[0], axes[1], axes[0].cross(axes[1])).transpose();
        let (min, max) = bounds_of(points.iter().map(|point| turn * (*point - a)));
        let extent = max - min;
        if !extent.is_finite() || extent.min_element() <= THINNEST * extent.x {
            return None;
        }
        let stretch = DMat3::from_diagonal(extent.recip()) * turn;
        let centre = seed.iter().map(|&index| points[index as usize]).sum::<DVec3>() / 4.0;
        let moved = (0..).zip(points).map(|(index, point)| {
            let point = stretch * (*point - centre);
            point * (1.0 + BULGE * point.length_squared()) + JOGGLE * noise(index)
        });
        Some(Self { points: moved.collect(), thickness: extent.min_element(), stretch, centre, seed })
    }

    /// The outward triangles of the hull of the `chosen` points, as indices into the cloud.
    pub fn wrap(&self, chosen: &[u32]) -> Option<Vec<[u32; 3]>> {
        use parry3d_f64::math::Vector;

        let points: Vec<_> = chosen.iter().map(|&at| Vector::from_array(self.points[at as usize].into())).collect();
        // It asserts where rounding defeats it.
        let hull = std::panic::catch_unwind(|| parry3d_f64::transformation::try_convex_hull(&points));
        let (kept, triangles) = hull.ok()?.ok()?;
        let bits = |point: &Vector| point.to_array().map(f64::to_bits);
        let index_of: HashMap<_, _> = points.iter().map(bits).zip(chosen.iter().copied()).collect();
        let kept: Vec<u32> = kept.iter().map(|point| index_of.get(&bits(point)).copied()).collect::<Option<_>>()?;
        let is_closed = kept.len() >= 4 && triangles.len() == 2 * kept.len() - 4;
        is_closed.then(|| triangles.iter().map(|triangle| lowest_first(triangle.map(|at| kept[at as usize]))).collect())
    }

    /// The hull of all the points, keeping only the outermost in each cell of a grid `cells` wide.
    pub fn wrap_all(&self, cells: f64) -> Option<Vec<[u32; 3]>> {
        let radius = |index: u32| self.points[index as usize].length_squared();
        let cell = |point: &DVec3| (*point * cells + 0.37).floor().as_ivec3().to_array();
        let mut order: Vec<([i32; 3], u32)> = self.points.iter().map(cell).zip(0..).collect();
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| radius(b.1).total_cmp(&radius(a.1))));
        order.dedup_by_key(|entry| entry.0);
        self.wrap(&order.iter().map(|entry| entry.1).collect::<Vec<_>>())
    }

    /// At most `limit` corners of the hull, in ascending order, and whether they are all of them. Each is the point
    /// that stood furthest outside the hull of those before it.
    pub fn choose_corners(&self, limit: usize) -> Option<(Vec<u32>, bool)> {
        let mut chosen = self.seed.to_vec();
        let mut peaks = HashMap::new();
        loop {
            let outside = (self.wrap(&chosen)?.into_iter())
                .filter_map(|triangle| *peaks.entry(triangle).or_insert_with(|| self.peak_over(triangle)))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            match outside {
                Some((index, _)) if chosen.len() < limit => chosen.push(index),
                _ => {
                    chosen.sort_unstable();
                    chosen.dedup();
                    return Some((chosen, outside.is_none()));
                }
            }
        }
    }

    /// The point highest above a triangle's plane, and its height in the original units.
    fn peak_over(&self, triangle: [u32; 3]) -> Option<(u32, f64)> {
        let corners = corners(&self.points, triangle);
        let normal = area_normal(corners).try_normalize()?;
        let (index, along) = highest(&self.points, |point| normal.dot(point));
        let height = along - normal.dot(corners[0]);
        (height > FLAT).then(|| (index, height / (self.stretch.transpose() * normal).length()))
    }
}

/// The volume of the points' hull, or `None` if they are flat. Many points are first thinned out on a grid `cells`
/// wide, since the time grows with the square of their number.
pub fn hull_volume(points: &[DVec3], cells: f64) -> Option<f64> {
    let cloud = Cloud::new(points)?;
    let triangles = cloud.wrap_all(if points.len() > 10_000 { cells } else { 1e5 })?;
    Some(enclosed_mass(triangles.into_iter().map(|triangle| corners(points, triangle)), cloud.centre).mass)
}

/// The first point with the highest score, and that score.
fn highest(points: &[DVec3], score: impl Fn(DVec3) -> f64) -> (u32, f64) {
    let scored = (0..).zip(points).map(|(index, point)| (index, score(*point)));
    scored.fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

fn lowest_first([a, b, c]: [u32; 3]) -> [u32; 3] {
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().min().unwrap_or_default()
}

/// A fixed point of the unit cube for each index.
fn noise(index: u32) -> DVec3 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut state = u64::from(index) + 1;
    DVec3::from_array([(); 3].map(|()| {
        for _ in 0..2 {
            state = (state ^ (state >> 29)).wrapping_mul(ODD);
        }
        (state >> 11) as f64 / (1u64 << 53) as f64
    }))
}
