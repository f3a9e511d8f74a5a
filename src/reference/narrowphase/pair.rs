//! Two solids about to be collided, in world axes.

use glam::{DMat3, DVec3};

use crate::model::constants::SKIN;
use crate::model::geometry::hull::HullData;
use crate::model::piece::Form;
use crate::reference::bounds::Placed;

pub enum Kind<'a> {
    /// Its corners in the solid's frame, where z is its normal, and its edges' bends.
    Triangle([DVec3; 3], [f64; 3]),
    Box,
    Hull(&'a HullData),
    Cylinder,
    Capsule,
    Sphere,
}

/// A convex solid inside the box of `half` about its centre.
pub struct Solid<'a> {
    pub kind: Kind<'a>,
    pub axes: DMat3,
    pub half: DVec3,
    /// From the body's centre of mass to the solid's centre.
    pub arm: DVec3,
}

pub struct Pair<'a> {
    pub a: Solid<'a>,
    pub b: Solid<'a>,
    /// From A's centre to B's.
    pub offset: DVec3,
    /// B's movement in the step, relative to A.
    pub motion: DVec3,
    /// The most that any gap can close in the step.
    pub travel: f64,
    /// Contacts are kept up to this gap.
    pub margin: f64,
    /// The smaller bounding radius.
    pub radius: f64,
    /// The length that all tolerances are shares of.
    pub slop: f64,
    /// How far A and B have been lifted.
    pub lifts: [f64; 2],
}

impl<'a> Solid<'a> {
    fn new(placed: &Placed<'a>, triangle: u32) -> Self {
        let solid = |kind| Self { kind, axes: placed.axes, half: placed.piece.half, arm: placed.arm };
        match &placed.piece.form {
            Form::Plane | Form::Box => solid(Kind::Box),
            Form::Hull(hull) => solid(Kind::Hull(&hull.0)),
            Form::Cylinder => solid(Kind::Cylinder),
            Form::Capsule => solid(Kind::Capsule),
            Form::Sphere => solid(Kind::Sphere),
            Form::Patch(mesh, _) => {
                let [p, q, r] = super::corners(mesh, triangle);
                let (along, normal) = ((q - p).normalize(), (q - p).cross(r - p).normalize());
                let frame = DMat3::from_cols(along, normal.cross(along), normal);
                let flat = [p, q, r].map(|corner| (frame.transpose() * (corner - p)).with_z(0.0));
                let (min, max) = (flat[1].min(flat[2]).min(flat[0]), flat[1].max(flat[2]).max(flat[0]));
                let middle = (min + max) / 2.0;
                Self {
                    kind: Kind::Triangle(flat.map(|corner| corner - middle), mesh.0.bends[triangle as usize]),
                    axes: placed.axes * frame,
                    half: (max - min) / 2.0,
                    arm: placed.arm + placed.axes * (p + frame * middle - placed.piece.centre),
                }
            }
        }
    }

    /// Whether it is a point or a segment, rounded by `rounding`.
    pub fn is_round(&self) -> bool {
        matches!(self.kind, Kind::Capsule | Kind::Sphere)
    }

    pub fn rounding(&self) -> f64 {
        if self.is_round() { self.half.x } else { 0.0 }
    }
}

impl<'a> Pair<'a> {
    /// `between` runs from A's centre of mass to B's.
    pub fn new([first, second]: [&Placed<'a>; 2], triangle: u32, between: DVec3) -> Self {
        let (mut a, b) = (Solid::new(first, triangle), Solid::new(second, triangle));
        let motion = second.motion - first.motion;
        let travel = motion.length() + first.swing + second.swing;
        let margin = 2.0 * SKIN + travel;
        let (mut radius, mut half_thickness) = (second.piece.radius(), b.half.min_element());
        if first.piece.form.rank() > 0 {
            radius = radius.min(first.piece.radius());
            half_thickness = half_thickness.min(a.half.min_element());
        }
        if matches!(first.piece.form, Form::Plane) {
            // A box under B, too large for B to notice its edges, stands in for the plane.
            let height = a.axes.y_axis.dot(between + b.arm - a.arm);
            a.half = DVec3::splat(4.0 * (radius + margin + height.abs()));
            a.arm = between + b.arm - a.axes.y_axis * (height + a.half.y);
        }
        let slop = (0.01 * radius).min(0.2 * half_thickness).min(0.005);
        Self { offset: between + b.arm - a.arm, a, b, motion, travel, margin, radius, slop, lifts: [0.0; 2] }
    }
}
