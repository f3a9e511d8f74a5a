//! Seeded random scenes.

use tumble::Part;

use crate::support::*;

crate::on_both_backends!(random_collisions_keep_momentum_and_gain_no_energy, random_heaps_gain_no_energy);

pub fn random_shape(rng: &mut fastrand::Rng) -> Shape {
    let size = (random_vector(rng) + 1.5) * 0.4;
    match rng.u32(0..7) {
        0 => Shape::sphere(size.x / 2.0),
        1 => Shape::capsule(size.x / 3.0, size.y / 2.0),
        2 => Shape::cylinder(size.x / 2.0, size.y),
        3 => Shape::hull((0..20).map(|_| random_vector(rng) * size / 2.0 + 0.1)).unwrap(),
        4 => Shape::compound([Part::new(Shape::cuboid(size / 2.0)), Part::new(Shape::sphere(0.2)).at([0.3, 0.0, 0.0])])
            .unwrap(),
        _ => Shape::cuboid(size),
    }
}

/// Bodies of every shape, apart from one another, heading for the middle of their lattice.
pub fn random_bodies(seed: u64) -> Vec<Body> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let body = |i: u32| {
        let place = DVec3::new(f64::from(i % 3), f64::from(i / 3 % 3), f64::from(i / 9)) * 2.0 - 2.0;
        Body::dynamic(random_shape(&mut rng))
            .at(place + 3.0 * DVec3::Y)
            .with_rotation(random_turn(&mut rng))
            .with_velocity(random_vector(&mut rng) - place * 2.0 * rng.f64())
            .with_angular_velocity(random_vector(&mut rng) * 5.0)
            .with_density(100.0 * 30.0_f64.powf(rng.f64()))
            .with_friction(rng.f64())
            .with_restitution(if seed.is_multiple_of(2) { 0.0 } else { 0.9 * rng.f64() })
    };
    (0..27).map(body).collect()
}

/// Runs for a second, and checks that the energy never rises by more than 1% of `scale` above its least so far.
fn assert_no_gain(world: &mut World, seed: u64) -> Vec<BodyState> {
    let total = |world: &World, states: &[BodyState]| world.energy(states).kinetic + world.energy(states).potential;
    let mut states = world.states().unwrap();
    let (scale, mut least) = (total(world, &states), f64::MAX);
    for _ in 0..30 {
        least = least.min(total(world, &states));
        states = run(world, 3);
        assert!(total(world, &states) <= least + 0.01 * scale, "seed {seed}: {} after {least}", total(world, &states));
    }
    states
}

fn random_collisions_keep_momentum_and_gain_no_energy(backend: Backend) {
    for seed in 0..8 {
        let bodies = random_bodies(seed);
        let masses: Vec<f64> = bodies.iter().map(|body| body.mass_properties().unwrap().mass).collect();
        let before: Vec<DVec3> = bodies.iter().zip(&masses).map(|(body, mass)| body.velocity * *mass).collect();
        let end = assert_no_gain(&mut world(backend, weightless(), bodies).0, seed);
        let momentum: DVec3 = end.iter().zip(&masses).map(|(state, mass)| state.velocity * *mass).sum();
        assert_below(
            momentum.distance(before.iter().sum()),
            1e-5 * before.iter().map(|part| part.length()).sum::<f64>(),
        );
    }
}

fn random_heaps_gain_no_energy(backend: Backend) {
    for seed in 8..12 {
        let bodies = random_bodies(seed).into_iter().chain([Body::fixed(Shape::Plane)]);
        let end = assert_no_gain(&mut world(backend, Settings::default(), bodies).0, seed);
        assert!(end.iter().all(|state| state.position.y > -0.3), "seed {seed}");
    }
}

#[test]
fn the_backends_agree_stage_by_stage_on_every_shape() {
    let points =
        [[-9.0, 0.3, -9.0], [9.0, 0.0, -9.0], [9.0, 0.4, 9.0], [-9.0, 0.0, 9.0], [0.0, -0.5, 0.0]].map(DVec3::from);
    let dish = Shape::mesh(&points, &[[0, 4, 1], [1, 4, 2], [2, 4, 3], [3, 4, 0]]).unwrap();
    for (seed, ground) in [(20, Shape::Plane), (21, dish)] {
        let bodies =
            random_bodies(seed).into_iter().map(|body| body.with_rolling_resistance(0.02)).chain([Body::fixed(ground)]);
        let snapshot = world(Backend::Cpu, Settings::default(), bodies).0.snapshot().unwrap();
        let report = tumble::compare::run(&GPU, &snapshot, 144, |_| true).unwrap();
        assert!(report.agrees() && report.stages.iter().all(|stage| stage.samples > 300), "{:#?}", report.stages);
    }
}
