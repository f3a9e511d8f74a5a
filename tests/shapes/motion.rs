//! Convex shapes and compounds, against closed-form answers.

use std::f64::consts::FRAC_PI_2;

use tumble::glam::{DQuat, DVec3, dvec3};
use tumble::{Backend, Body, Shape};

use crate::support::{G, as_mesh, assert_near, box_hull, cubes, fall, metre_tall, run};

on_both_backends!(
    every_shape_rests_on_every_other,
    one_solid_described_four_ways_turns_alike,
    a_cylinder_rolls_straight_down_a_slope,
    a_ball_falls_through_a_ring_of_cubes,
    rolling_resistance_stops_balls_and_wheels,
);

fn every_shape_rests_on_every_other(backend: Backend) {
    let shapes = metre_tall();
    let bodies = (0..36).flat_map(|pair| {
        let place = dvec3(3.0 * pair as f64, 0.0, 0.0);
        [
            Body::fixed(shapes[pair / 6].clone()).at(place),
            Body::dynamic(shapes[pair % 6].clone()).at(place.with_y(1.08)),
        ]
    });
    for (pair, states) in fall(backend, bodies, 30).chunks(2).enumerate() {
        assert_near(
            &format!("the height of shape {} on shape {}", pair % 6, pair / 6),
            states[1].position.y,
            1.0,
            0.005,
        );
    }
}

fn one_solid_described_four_ways_turns_alike(backend: Backend) {
    let (size, off_centre) = ([4.0, 2.0, 2.0], dvec3(0.0, 7.0, -3.0));
    let hull = box_hull(size, off_centre);
    let solids = [Shape::cuboid(size), cubes(2.0, [[1.0, 5.0, 0.0], [3.0, 5.0, 0.0]]), as_mesh(&hull), hull];
    // I = m (4² + 2²) / 12, so one second of this torque gives 1 rad/s.
    let pushed = |(index, shape)| {
        Body::dynamic(shape).at([40.0 * index as f64, 0.0, 0.0]).with_density(3.0).with_torque([0.0, 0.0, 80.0])
    };
    for state in run(backend, DVec3::ZERO, solids.into_iter().enumerate().map(pushed), 60) {
        assert_near("the error of spin", state.angular_velocity.distance(DVec3::Z), 0.0, 1e-3);
        assert_near("the speed", state.velocity.length(), 0.0, 1e-4);
    }
}

fn wheel(radius: f64) -> Body {
    Body::dynamic(Shape::cylinder(radius, 0.8)).at([0.0, radius, 0.0]).with_rotation(DQuat::from_rotation_x(FRAC_PI_2))
}

fn a_cylinder_rolls_straight_down_a_slope(backend: Backend) {
    let (sin, cos) = 12.0_f64.to_radians().sin_cos();
    let end = run(backend, dvec3(sin, -cos, 0.0) * G, [Body::fixed(Shape::Plane), wheel(0.25)], 150)[1];
    let speed = 2.0 / 3.0 * G * sin * 2.5;
    assert_near("the speed", end.velocity.x, speed, 0.02 * speed);
    assert_near("the rim's speed", -0.25 * end.angular_velocity.z, speed, 0.02 * speed);
    assert_near("the drift", end.position.z, 0.0, 0.02);
}

fn a_ball_falls_through_a_ring_of_cubes(backend: Backend) {
    let places = (0..9).filter(|&cell| cell != 4).map(|cell| [f64::from(cell / 3 - 1), 0.0, f64::from(cell % 3 - 1)]);
    let ring = Body::dynamic(cubes(1.0, places)).at([0.0, 0.7, 0.0]);
    let end =
        fall(backend, [Body::fixed(Shape::Plane), ring, Body::dynamic(Shape::sphere(0.4)).at([0.0, 2.5, 0.0])], 90);
    assert_near("the ring's height", end[1].position.y, 0.5, 0.003);
    assert_near("the ball's height", end[2].position.y, 0.4, 0.003);
}

/// A torque of μ·m·g·r slows a rolling ball by μ·g / (1 + 2/5).
fn rolling_resistance_stops_balls_and_wheels(backend: Backend) {
    let (radius, speed, resistance) = (0.2, 1.5, 0.1);
    let ball = Body::dynamic(Shape::sphere(radius));
    let rollers = [(ball.clone(), 0.0), (ball, resistance), (wheel(radius), resistance)].into_iter().enumerate();
    let rollers = rollers.map(|(lane, (body, resistance))| {
        let body = body.at([0.0, radius, 3.0 * lane as f64]).with_rolling_resistance(resistance);
        body.with_velocity([speed, 0.0, 0.0]).with_angular_velocity([0.0, 0.0, -speed / radius])
    });
    let end = fall(backend, rollers.chain([Body::fixed(Shape::Plane)]), 200);
    assert_near("the free ball's speed", end[0].velocity.x, speed, 0.01 * speed);
    let distance = speed * speed * 1.4 / (2.0 * resistance * G);
    assert_near("the ball's run", end[1].position.x, distance, 0.03 * distance);
    assert_near("the ball's speed", end[1].velocity.length(), 0.0, 1e-3);
    assert_near("the wheel's speed", end[2].velocity.length(), 0.0, 1e-3);
}
