//! Scenes around a triangle mesh.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{Random, Scene, bin, lattice_point, layer_side};
use crate::{Body, Part, Result, Shape};

pub fn funnel(count: usize, random: &mut Random) -> Result<Scene> {
    const PITCH: f64 = 1.4;
    const SEGMENTS: u32 = 48;
    let side = layer_side(count, 1.5 * (count as f64).cbrt());
    let rim = (0.75 * PITCH * side as f64).max(5.0);
    // Parts arch over an outlet that is less than about five of them wide.
    let throat = (0.2 * rim).max(2.6);
    let outlet = 0.6 * rim + 2.0;
    let shoulder = outlet + 1.0 + (rim - throat);
    let profile = [(throat, outlet), (throat, outlet + 1.0), (rim, shoulder), (rim, shoulder + 0.3 * rim)];
    let hopper = sheet(profile.len() as u32 - 1, SEGMENTS, |ring, segment| {
        let (radius, y) = profile[ring as usize];
        let (sin, cos) = (TAU * f64::from(segment % SEGMENTS) / f64::from(SEGMENTS)).sin_cos();
        DVec3::new(radius * cos, y, radius * sin)
    })?;

    let mut bodies = bin(1.2 * rim, 0.4 * rim, 1.0, 0.5);
    bodies.push(Body::fixed(hopper).named("hopper").with_friction(0.1));
    let shapes = mixed_shapes(random)?;
    bodies.extend((0..count).map(|index| {
        Body::dynamic(shapes[random.index(shapes.len())].clone())
            .at(PITCH * lattice_point(index, side) + DVec3::Y * (shoulder + 1.0))
            .with_rotation(random.rotation())
            .with_friction(0.4)
            .with_rolling_resistance(0.03)
    }));
    Ok(Scene::of(bodies))
}

/// One shape of each convex kind and a compound, all within 0.7 m of their origin.
fn mixed_shapes(random: &mut Random) -> Result<[Shape; 6]> {
    let stone = Shape::hull((0..14).map(|_| random.direction() * DVec3::new(0.6, 0.45, 0.5)))?;
    let bar = Part::new(Shape::cuboid([1.0, 0.35, 0.4])).at([0.0, 0.3, 0.0]);
    let stem = Part::new(Shape::cuboid([0.35, 0.6, 0.4])).at([0.0, -0.175, 0.0]);
    Ok([
        Shape::cuboid([0.9, 0.6, 0.5]),
        Shape::sphere(0.4),
        Shape::capsule(0.25, 0.6),
        Shape::cylinder(0.35, 0.7),
        stone,
        Shape::compound([bar, stem])?,
    ])
}

pub fn terrain(count: usize, random: &mut Random) -> Result<Scene> {
    const CELLS: u32 = 500;
    const CELL: f64 = 0.4;
    const PITCH: f64 = 2.5;
    // A rough bowl, so that what slides down stays on the mesh.
    let height = |x: f64, z: f64| {
        let hills = 2.0 * (0.09 * x).sin() * (0.11 * z + 1.0).cos();
        let bumps = 0.3 * (0.5 * x + 0.2 * z).sin() * (0.45 * z - 0.15 * x).sin();
        0.005 * x * x + 0.002 * z * z + hills + bumps + 2.5
    };
    let land = sheet(CELLS, CELLS, |row, column| {
        let [x, z] = [row, column].map(|index| (f64::from(index) - f64::from(CELLS) / 2.0) * CELL);
        DVec3::new(x, height(x, z), z)
    })?;

    let side = layer_side(count, 5.0).min(24);
    let mut bodies = vec![Body::fixed(land).named("terrain").with_friction(0.3)];
    bodies.extend((0..count).map(|index| {
        let spot = PITCH * lattice_point(index, side) - DVec3::X * 60.0;
        Body::dynamic(Shape::cuboid(random.in_box(DVec3::splat(0.8), DVec3::splat(1.4))))
            .at(spot + DVec3::Y * (height(spot.x, spot.z) + 3.0))
            .with_rotation(random.rotation())
            .with_friction(0.3)
    }));
    Ok(Scene::of(bodies))
}

/// A mesh of `rows` × `columns` quadrilaterals.
fn sheet(rows: u32, columns: u32, point: impl Fn(u32, u32) -> DVec3) -> Result<Shape> {
    let stride = columns + 1;
    let vertices: Vec<DVec3> = (0..(rows + 1) * stride).map(|index| point(index / stride, index % stride)).collect();
    let triangles: Vec<[u32; 3]> = (0..rows * columns)
        .map(|cell| cell / columns * stride + cell % columns)
        .flat_map(|corner| [[corner, corner + 1, corner + stride], [corner + 1, corner + stride + 1, corner + stride]])
        .collect();
    Shape::mesh(&vertices, &triangles)
}
