//! Tests of what the engine reads from shapes, and the solids that they share.

mod hulls;
mod meshes;
mod parts;
mod stored;

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DQuat, DVec3, dvec3};

use super::{area_normal, corners, fan};
use crate::model::{Hull, MassProperties, Mesh, Shape};

#[derive(Clone, Default)]
struct Model {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl Model {
    fn of(shape: &Shape) -> Self {
        let (vertices, triangles) = shape.tessellate();
        Self { vertices, triangles }
    }

    /// A profile of (radius, height), anticlockwise, turned about y.
    fn lathe(profile: &[(f64, f64)], sides: u32) -> Self {
        let mut model = Self::default();
        let at = |(radius, y): (f64, f64), side: u32| {
            DQuat::from_rotation_y(TAU * (f64::from(side) + 0.5) / f64::from(sides)) * dvec3(radius, y, 0.0)
        };
        for (&low, &high) in profile.iter().zip(profile.iter().cycle().skip(1)) {
            for side in 0..sides {
                let first = model.vertices.len() as u32;
                model.vertices.extend([at(low, side), at(low, side + 1), at(high, side + 1), at(high, side)]);
                model.triangles.extend(fan(&[0, 1, 2, 3].map(|corner| first + corner)));
            }
        }
        model
    }

    /// Of outer radius 1.5 and height 2, with walls and floor 0.5 thick.
    fn cup(sides: u32) -> Self {
        Self::lathe(&[(0.0, 0.0), (1.5, 0.0), (1.5, 2.0), (1.0, 2.0), (1.0, 0.5), (0.0, 0.5)], sides)
    }

    fn moved(mut self, change: impl Fn(DVec3) -> DVec3) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = change(*vertex));
        self
    }

    fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        self
    }

    fn miswound(mut self, rng: &mut Rng) -> Self {
        self.triangles.iter_mut().filter(|_| rng.bool()).for_each(|triangle| triangle.reverse());
        self
    }

    fn and(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        self
    }

    fn mesh(&self) -> Mesh {
        let Shape::Mesh(mesh) = Shape::mesh(&self.vertices, &self.triangles).unwrap() else { unreachable!() };
        mesh
    }
}

fn hull(points: impl IntoIterator<Item = DVec3>) -> Hull {
    let Shape::Hull(hull) = Shape::hull(points).unwrap() else { unreachable!() };
    hull
}

/// Negative inside.
fn height_over(hull: &Hull, point: DVec3) -> f64 {
    hull.0.faces.iter().map(|face| face.normal.dot(point) - face.offset).fold(f64::MIN, f64::max)
}

fn random_point(rng: &mut Rng) -> DVec3 {
    dvec3(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

fn random_turn(rng: &mut Rng) -> DQuat {
    DQuat::from_scaled_axis(random_point(rng) * 3.0)
}

#[track_caller]
fn assert_same_mass(found: MassProperties, wanted: MassProperties, tolerance: f64) {
    let agrees = (found.mass / wanted.mass - 1.0).abs() < tolerance
        && found.centre.abs_diff_eq(wanted.centre, tolerance)
        && found.inertia.abs_diff_eq(wanted.inertia, tolerance * wanted.inertia.x_axis.x);
    assert!(agrees, "{found:?} is not {wanted:?}");
}

#[test]
fn every_tessellation_is_closed_and_faces_outward() {
    let cone = Shape::hull([DVec3::X, DVec3::Y, DVec3::Z, -DVec3::ONE]).unwrap();
    let pair =
        [2.0, -2.0].map(|x| crate::Part::new(cone.clone()).at([x, 0.0, 1.0]).with_rotation(DQuat::from_rotation_x(x)));
    let round = [Shape::sphere(0.5), Shape::capsule(0.5, 0.0), Shape::capsule(0.2, 1.0), Shape::cylinder(0.3, 2.0)];
    for shape in round.into_iter().chain([Shape::cuboid([1.0, 2.0, 3.0]), cone.clone(), Shape::compound(pair).unwrap()])
    {
        let model = Model::of(&shape);
        let outward = model.triangles.iter().map(|&triangle| corners(&model.vertices, triangle));
        assert_same_mass(super::solid::enclosed_mass(outward, DVec3::ONE), shape.unit_mass().unwrap(), 0.04);
        assert_eq!(model.mesh().triangles().len(), model.triangles.len());
    }
    let floor = Model::of(&Shape::Plane);
    assert!(floor.triangles.iter().all(|&at| area_normal(corners(&floor.vertices, at)).normalize() == DVec3::Y));
}
