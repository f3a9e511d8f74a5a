//! Worlds and solids that the tests share.

use std::sync::LazyLock;

use fastrand::Rng;
use tumble::glam::{DQuat, DVec3, dvec3};
use tumble::{Backend, Body, BodyState, Gpu, Part, Settings, Shape, World};

pub const G: f64 = 9.81;

pub fn world(backend: Backend, gravity: DVec3) -> World {
    // Kernels are compiled once for each `Gpu`.
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
    let mut settings = Settings::default();
    settings.gravity = gravity;
    let builder = World::builder().settings(settings);
    if matches!(backend, Backend::Gpu) { builder.gpu(GPU.clone()) } else { builder.backend(backend) }.build().unwrap()
}

/// The bodies' states after some steps of 1/60 s, in the order given.
pub fn run(backend: Backend, gravity: DVec3, bodies: impl IntoIterator<Item = Body>, steps: u32) -> Vec<BodyState> {
    let mut world = world(backend, gravity);
    world.spawn_batch(bodies).unwrap();
    (0..steps).for_each(|_| world.step().unwrap());
    world.states().unwrap()
}

pub fn fall(backend: Backend, bodies: impl IntoIterator<Item = Body>, steps: u32) -> Vec<BodyState> {
    run(backend, DVec3::NEG_Y * G, bodies, steps)
}

#[track_caller]
pub fn assert_near(what: &str, found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{what} is {found}, not {wanted} ± {tolerance}");
}

/// In the cube from −1 to 1.
pub fn random_point(rng: &mut Rng) -> DVec3 {
    dvec3(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

pub fn random_turn(rng: &mut Rng) -> DQuat {
    DQuat::from_scaled_axis(random_point(rng) * 3.0)
}

pub fn box_hull(size: impl Into<DVec3>, centre: DVec3) -> Shape {
    Shape::hull(Shape::cuboid(size).tessellate().0.into_iter().map(|corner| corner + centre)).unwrap()
}

pub fn cubes(edge: f64, places: impl IntoIterator<Item = [f64; 3]>) -> Shape {
    Shape::compound(places.into_iter().map(|place| Part::new(Shape::cube(edge)).at(place))).unwrap()
}

pub fn as_mesh(shape: &Shape) -> Shape {
    let (vertices, triangles) = shape.tessellate();
    Shape::mesh(&vertices, &triangles).unwrap()
}

/// A square of `cells` × `cells` quads about the origin. Every third triangle is wound the other way.
pub fn terrain(cells: u32, width: f64, mut height: impl FnMut(f64, f64) -> f64) -> Shape {
    let (row, along) = (cells + 1, |step: u32| width * (f64::from(step) / f64::from(cells) - 0.5));
    let places = (0..row * row).map(|index| (along(index / row), along(index % row)));
    let vertices: Vec<DVec3> = places.map(|(x, z)| dvec3(x, height(x, z), z)).collect();
    let firsts = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    let mut triangles: Vec<_> =
        firsts.flat_map(|at| [[at, at + 1, at + row + 1], [at, at + row + 1, at + row]]).collect();
    triangles.iter_mut().step_by(3).for_each(|triangle| triangle.reverse());
    Shape::mesh(&vertices, &triangles).unwrap()
}

/// One of each solid but a mesh. Each reaches from y = −0.5 to 0.5.
pub fn metre_tall() -> [Shape; 6] {
    let (hull, compound) = (box_hull([0.9, 1.0, 0.8], DVec3::ZERO), cubes(0.5, [[0.0, 0.25, 0.0], [0.0, -0.25, 0.0]]));
    [Shape::cube(1.0), Shape::sphere(0.5), Shape::capsule(0.3, 0.4), Shape::cylinder(0.4, 1.0), hull, compound]
}
