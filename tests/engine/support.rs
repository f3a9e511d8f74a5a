//! Scenes and checks that the tests share.

use std::sync::LazyLock;

pub use tumble::glam::{DQuat, DVec3};
pub use tumble::{Backend, Body, BodyHandle, BodyState, Error, Gpu, Settings, Shape, World};

pub const G: f64 = 9.81;

/// One device for all tests, so that each shader compiles once. With no adapter they fail, and say how to get one.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|error| panic!("{error}")));

/// Makes two tests, `name::gpu` and `name::cpu`, of each function of a backend.
#[macro_export]
macro_rules! on_both_backends {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn gpu() {
                super::$name(tumble::Backend::Gpu);
            }

            #[test]
            fn cpu() {
                super::$name(tumble::Backend::Cpu);
            }
        }
    )*};
}

pub fn builder(backend: Backend) -> tumble::WorldBuilder {
    if backend == Backend::Gpu { World::builder().gpu(GPU.clone()) } else { World::builder().backend(backend) }
}

/// Sleeping is off, so that it cannot hide jitter or creep.
pub fn awake() -> Settings {
    let mut settings = Settings::default();
    settings.sleeping = false;
    settings
}

pub fn weightless() -> Settings {
    let mut settings = awake();
    settings.gravity = DVec3::ZERO;
    settings
}

pub fn world(backend: Backend, settings: Settings, bodies: impl IntoIterator<Item = Body>) -> (World, Vec<BodyHandle>) {
    let mut world = builder(backend).settings(settings).build().unwrap();
    let handles = world.spawn_batch(bodies).unwrap();
    (world, handles)
}

pub fn run(world: &mut World, steps: usize) -> Vec<BodyState> {
    (0..steps).for_each(|_| world.step().unwrap());
    world.states().unwrap()
}

pub fn after(
    backend: Backend,
    settings: Settings,
    bodies: impl IntoIterator<Item = Body>,
    steps: usize,
) -> Vec<BodyState> {
    run(&mut world(backend, settings, bodies).0, steps)
}

/// The states after each step.
pub fn trace(
    backend: Backend,
    settings: Settings,
    bodies: impl IntoIterator<Item = Body>,
    steps: usize,
) -> Vec<Vec<BodyState>> {
    let (mut world, _) = world(backend, settings, bodies);
    (0..steps).map(|_| run(&mut world, 1)).collect()
}

/// A slab whose top is y = 0.
pub fn floor() -> Body {
    Body::fixed(Shape::cuboid([200.0, 2.0, 200.0])).at([0.0, -1.0, 0.0])
}

pub fn cube(edge: f64, position: [f64; 3]) -> Body {
    Body::dynamic(Shape::cube(edge)).at(position)
}

pub fn ball(radius: f64, position: [f64; 3]) -> Body {
    Body::dynamic(Shape::sphere(radius)).at(position)
}

/// A floor, and cubes on it that are out of line by up to a hundredth of their edge.
pub fn column(count: usize, edge: f64) -> Vec<Body> {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut off = move || (rng.f64() - 0.5) * 0.02 * edge;
    [floor()].into_iter().chain((0..count).map(|i| cube(edge, [off(), (i as f64 + 0.5) * edge, off()]))).collect()
}

pub fn random_vector(rng: &mut fastrand::Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

pub fn random_turn(rng: &mut fastrand::Rng) -> DQuat {
    DQuat::from_scaled_axis(random_vector(rng) * 3.0)
}

/// A bin of five static slabs with an inner half width of `side + 0.5`, and turned cubes above it.
pub fn pile(side: usize, layers: usize) -> Vec<Body> {
    let (mut rng, wall) = (fastrand::Rng::with_seed(3), side as f64 + 1.5);
    let mut bodies = vec![floor()];
    for (size, out) in [([2.0, 80.0, 40.0], DVec3::X), ([40.0, 80.0, 2.0], DVec3::Z)] {
        bodies.extend([-wall, wall].map(|offset| Body::fixed(Shape::cuboid(size)).at(out * offset)));
    }
    for i in 0..side * side * layers {
        let across = |k: usize| (2 * k) as f64 - (side - 1) as f64;
        let place = [across(i % side), 1.0 + (2 * (i / (side * side))) as f64, across(i / side % side)];
        bodies.push(cube(1.0, place).with_rotation(random_turn(&mut rng)));
    }
    bodies
}

pub fn top_speed(states: &[BodyState]) -> f64 {
    states.iter().map(|state| state.velocity.length()).fold(0.0, f64::max)
}

#[track_caller]
pub fn assert_near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}

#[track_caller]
pub fn assert_below(value: f64, limit: f64) {
    assert!(value <= limit, "{value} exceeds {limit}");
}
