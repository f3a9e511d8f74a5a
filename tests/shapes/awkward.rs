//! Long, lopsided and compound bodies against thin walls.

use fastrand::Rng;
use tumble::glam::{DQuat, DVec3, dvec3};
use tumble::{Backend, Body, Part, Shape};

use crate::support::{G, assert_near, cubes, random_point, random_turn, run, terrain};

on_both_backends!(none_passes_a_thin_wall_at_300_m_s, a_lopsided_hull_slides_on_its_slanted_face);

/// The centre of its bounds lies outside it.
fn sliver() -> Shape {
    Shape::hull([DVec3::ZERO, DVec3::X * 0.3, DVec3::Y * 0.05, DVec3::Z * 0.1]).unwrap()
}

fn none_passes_a_thin_wall_at_300_m_s(backend: Backend) {
    let bar = |size: DVec3| Part::new(Shape::cuboid(size)).at(size / 2.0);
    let shapes = [
        Shape::cuboid([1.0, 0.02, 0.02]),
        Shape::capsule(0.01, 1.0),
        sliver(),
        cubes(0.05, [[0.0; 3], [0.1, 0.0, 0.0]]),
        Shape::compound([bar(dvec3(0.4, 0.03, 0.03)), bar(dvec3(0.03, 0.4, 0.03))]).unwrap(),
    ];
    let centres = shapes.clone().map(|shape| Body::dynamic(shape).mass_properties().unwrap().centre);
    for wall in [Shape::cuboid([600.0, 0.01, 600.0]), terrain(200, 600.0, |_, _| 0.0)] {
        let mut rng = Rng::with_seed(1);
        let shots = (0..210).map(|i: usize| {
            let lane = dvec3(20.0 * (i % 15) as f64 - 150.0, 5.0, 20.0 * (i / 15) as f64 - 150.0);
            Body::dynamic(shapes[i % 5].clone())
                .at(lane + 2.0 * random_point(&mut rng))
                .with_rotation(random_turn(&mut rng))
                .with_velocity((0.3 * random_point(&mut rng) - DVec3::Y).normalize() * (100.0 + 200.0 * rng.f64()))
                .with_angular_velocity(random_point(&mut rng) * [0.0, 30.0, 300.0][i % 3])
                .with_restitution([0.0, 0.8][i % 2])
        });
        let end = run(backend, DVec3::ZERO, shots.chain([Body::fixed(wall)]), 24);
        let through: Vec<usize> =
            (0..210).filter(|&i| (end[i].position + end[i].rotation * centres[i % 5]).y < 0.0).collect();
        assert!(through.is_empty(), "{through:?} went through");
    }
}

fn a_lopsided_hull_slides_on_its_slanted_face(backend: Backend) {
    // That face is the plane x/0.3 + y/0.05 + z/0.1 = 1.
    let outward = dvec3(0.3, 0.05, 0.1).recip();
    let (height, face_down) = (outward.length_recip(), DQuat::from_rotation_arc(outward.normalize(), DVec3::NEG_Y));
    let sledge = Body::dynamic(sliver()).at([-1.0, height, 0.1]).with_rotation(face_down).with_friction(0.0);
    let end = run(backend, dvec3(1.0, -G, 0.0), [Body::fixed(terrain(20, 4.0, |_, _| 0.0)), sledge], 120)[1];
    assert_near("its height", end.position.y, height, 0.001);
    assert_near("the error of its velocity", end.velocity.distance(DVec3::X * 2.0), 0.0, 0.02);
}
