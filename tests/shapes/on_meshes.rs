//! Bodies on triangle meshes, and meshes as bodies.

use fastrand::Rng;
use tumble::glam::{DQuat, DVec3, dvec3};
use tumble::{Backend, Body, Groups, Shape};

use crate::support::{G, assert_near, box_hull, fall, metre_tall, random_point, random_turn, run, terrain, world};

on_both_backends!(
    nothing_catches_on_inner_edges,
    nothing_catches_along_a_crease,
    a_peak_is_felt_from_every_side,
    thin_slabs_do_not_sink,
    bullets_stop_on_either_side,
    a_bowl_holds_what_is_poured_in,
    a_big_box_rests_on_thousands_of_triangles,
    a_kinematic_mesh_lifts_its_load,
    a_dynamic_cup_catches_a_ball,
);

fn flat(cells: u32, width: f64) -> Body {
    Body::fixed(terrain(cells, width, |_, _| 0.0))
}

fn nothing_catches_on_inner_edges(backend: Backend) {
    let (sin, cos) = 12.0_f64.to_radians().sin_cos();
    let sledges = metre_tall().into_iter().enumerate().filter(|(lane, _)| *lane != 2);
    let sledges =
        sledges.map(|(lane, shape)| Body::dynamic(shape).at([-5.0, 0.5, 2.1 * lane as f64 - 5.0]).with_friction(0.0));
    let ball = Body::dynamic(Shape::sphere(0.2)).at([-5.0, 0.2, 8.2]);
    let end = run(backend, dvec3(sin, -cos, 0.0) * G, [flat(30, 24.0), ball].into_iter().chain(sledges), 150);
    let free = G * sin * 2.5;
    assert_near("the ball's speed", end[1].velocity.x, 5.0 / 7.0 * free, 0.01 * free);
    assert_near("the ball's lane", end[1].position.z, 8.2, 0.002);
    for state in &end[2..] {
        assert_near("a sledge's speed", state.velocity.x, free, 0.01 * free);
        assert_near("a sledge's spin", state.angular_velocity.length(), 0.0, 0.05);
    }
}

fn nothing_catches_along_a_crease(backend: Backend) {
    // Ridges 0.5 m high run along x at every whole z.
    let ridges = Body::fixed(terrain(32, 16.0, |_, z| if z.fract() == 0.0 { 0.0 } else { -0.5 }));
    let across = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2);
    let sledges = [
        Body::dynamic(Shape::cuboid([0.7, 0.4, 1.6])).at([-6.0, 0.2, -4.5]),
        Body::dynamic(Shape::capsule(0.2, 1.6)).at([-6.0, 0.2, -1.5]).with_rotation(across),
        Body::dynamic(Shape::cylinder(0.2, 1.6)).at([-6.0, 0.2, 1.5]).with_rotation(across),
        Body::dynamic(Shape::sphere(1.3)).at([-6.0, 1.2, 4.5]),
    ];
    let sledges = sledges.map(|body| body.with_friction(0.0));
    for state in &run(backend, dvec3(1.0, -G, 0.0), [ridges].into_iter().chain(sledges), 180)[1..] {
        assert_near("the error of a sledge's velocity", state.velocity.distance(DVec3::X * 3.0), 0.0, 0.06);
    }
}

fn a_peak_is_felt_from_every_side(backend: Backend) {
    let (mut rng, mut world) = (Rng::with_seed(1), world(backend, DVec3::ZERO));
    world.spawn(Body::fixed(terrain(2, 1.0, |x, z| if (x, z) == (0.0, 0.0) { 0.0 } else { -1.0 - 0.8 * x }))).unwrap();
    let sides = (0..200).map(|_| (random_point(&mut rng) * 0.55).with_y(1.0).normalize());
    let balls = sides.map(|side| Body::dynamic(Shape::sphere(0.2)).at(side * 0.198).with_groups(Groups::new(2, 1)));
    let balls = world.spawn_batch(balls).unwrap();
    world.step().unwrap();
    let contacts = world.read_contacts().unwrap().wait(&mut world).unwrap();
    for ball in balls {
        let gaps = contacts.iter().filter(|contact| contact.bodies.contains(&ball)).map(|contact| contact.gap);
        assert_near("a ball's gap", gaps.fold(1.0, f64::min), -0.002, 1e-5);
    }
}

fn thin_slabs_do_not_sink(backend: Backend) {
    let slabs = (0..8).map(|index| {
        let (tilt, size) = (0.18 * f64::from(index), [1.6, 0.025, 1.6]);
        let slab = Body::dynamic(if index % 2 == 0 { box_hull(size, DVec3::ZERO) } else { Shape::cuboid(size) });
        slab.at([0.0, 0.3 + 0.8 * tilt.sin(), 3.0 * f64::from(index) - 12.0])
            .with_rotation(DQuat::from_rotation_z(tilt))
    });
    for state in &fall(backend, [flat(1, 80.0)].into_iter().chain(slabs), 200)[1..] {
        assert_near("a slab's height", state.position.y, 0.0125, 0.002);
    }
}

fn bullets_stop_on_either_side(backend: Backend) {
    for up in [1.0, -1.0] {
        let shapes =
            [Shape::sphere(0.04), Shape::cube(0.08), Shape::cylinder(0.05, 0.08), box_hull([0.08; 3], DVec3::ZERO)];
        let bullets = shapes.into_iter().enumerate().map(|(lane, shape)| {
            Body::dynamic(shape).at([0.7 * lane as f64, 5.0 * up, 0.1]).with_velocity([0.0, -120.0 * up, 0.0])
        });
        for state in &run(backend, DVec3::NEG_Y * G * up, [flat(8, 8.0)].into_iter().chain(bullets), 240)[1..] {
            assert_near("a bullet's height", state.position.y, 0.04 * up, 0.005);
        }
    }
}

fn a_bowl_holds_what_is_poured_in(backend: Backend) {
    let surface = |x: f64, z: f64| 0.15 * (x * x + z * z);
    let (mut rng, shapes) = (Rng::with_seed(1), metre_tall());
    let poured = (0..48).map(|index| {
        let place = dvec3((index % 4) as f64 - 1.5, (index / 16) as f64 + 2.0, (index / 4 % 4) as f64 - 1.5) * 1.8;
        Body::dynamic(shapes[index % 6].clone())
            .at(place)
            .with_rotation(random_turn(&mut rng))
            .with_rolling_resistance(0.02)
    });
    let end = fall(backend, poured.chain([Body::fixed(terrain(40, 14.0, surface))]), 480);
    for state in &end[..48] {
        assert!(state.position.y > surface(state.position.x, state.position.z) + 0.24, "{state:?} sank");
    }
    assert_near("the mean speed", end.iter().map(|state| state.velocity.length()).sum::<f64>() / 48.0, 0.0, 0.05);
}

fn a_big_box_rests_on_thousands_of_triangles(backend: Backend) {
    let slab =
        Body::dynamic(Shape::cuboid([4.0, 1.0, 4.0])).at([0.03, 0.55, 0.02]).with_rotation(DQuat::from_rotation_y(0.3));
    let end = fall(backend, [flat(60, 6.0), slab], 60)[1];
    assert_near("the error of position", end.position.distance(dvec3(0.03, 0.5, 0.02)), 0.0, 0.003);
    assert_near("the speed", end.velocity.length(), 0.0, 0.005);
}

fn a_kinematic_mesh_lifts_its_load(backend: Backend) {
    let lift = Body::kinematic(terrain(6, 16.0, |_, _| 0.0)).with_velocity([0.0, 1.0, 0.0]);
    let load = metre_tall()
        .into_iter()
        .enumerate()
        .map(|(lane, shape)| Body::dynamic(shape).at([2.0 * lane as f64 - 5.0, 0.5, 0.4]));
    for state in &fall(backend, [lift].into_iter().chain(load), 60)[1..] {
        assert_near("a load's height", state.position.y, 1.5, 0.005);
    }
}

fn a_dynamic_cup_catches_a_ball(backend: Backend) {
    const SIDES: u32 = 24;
    let profile = [(0.0, 0.0), (1.0, 0.0), (1.2, 1.5), (1.0, 1.5), (0.8, 0.25), (0.0, 0.25)];
    let turn = |side: u32| DQuat::from_rotation_y(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES));
    let vertices: Vec<_> =
        (0..=SIDES).flat_map(|side| profile.map(|(radius, y)| turn(side) * dvec3(radius, y, 0.0))).collect();
    let firsts = (0..SIDES * 6).filter(|at| at % 6 != 5);
    let triangles: Vec<_> = firsts.flat_map(|at| [[at, at + 6, at + 7], [at, at + 7, at + 1]]).collect();
    let cup = Body::dynamic(Shape::mesh(&vertices, &triangles).unwrap()).at([0.0, 0.1, 0.0]);
    let end =
        fall(backend, [Body::fixed(Shape::Plane), cup, Body::dynamic(Shape::sphere(0.2)).at([0.3, 2.5, 0.1])], 120);
    assert_near("the cup's height", end[1].position.y, 0.0, 0.003);
    assert_near("the ball's height", end[2].position.y, 0.45, 0.005);
}
