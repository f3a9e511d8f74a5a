//! Small parts, huge floors and far places.

use tumble::Tuning;

use crate::support::*;

crate::on_both_backends!(
    centimetre_cubes_stack,
    a_pebble_rests_on_a_boulder_on_a_huge_floor,
    small_parts_behave_10_km_from_the_origin,
);

fn centimetre_cubes_stack(backend: Backend) {
    let (mut world, _) = world(backend, awake(), column(8, 0.01));
    assert!(world.tuning().substeps > 2 && world.tuning().bounce_threshold < 0.5);
    let end = run(&mut world, 120);
    assert_near(end[8].position.y, 0.075, 0.001);
    assert_below(top_speed(&end), 0.001);
}

fn a_pebble_rests_on_a_boulder_on_a_huge_floor(backend: Backend) {
    let ground = Body::fixed(Shape::cuboid([8000.0, 2.0, 8000.0])).at([0.0, -1.0, 0.0]);
    let end = after(backend, awake(), [cube(0.05, [3001.0, 10.1, 2.0]), cube(10.0, [3000.0, 5.0, 0.0]), ground], 120);
    assert_near(end[0].position.y, 10.025, 0.002);
    assert_below(top_speed(&end), 0.001);
}

fn small_parts_behave_10_km_from_the_origin(backend: Backend) {
    let far = DVec3::new(1e4, -1e4, 1e4);
    let near = after(backend, awake(), column(4, 0.05), 120);
    let moved =
        after(backend, awake(), column(4, 0.05).into_iter().map(|body| body.clone().at(body.position + far)), 120);
    near.iter().zip(moved).for_each(|(near, moved)| assert_below(near.position.distance(moved.position - far), 2e-5));
    let drifter = after(backend, weightless(), [ball(0.5, far.into()).with_velocity([0.001, 0.0, 0.0])], 60);
    assert_near(drifter[0].position.x - far.x, 0.001, 1e-6);
}

#[test]
fn ordinary_scenes_get_two_substeps_and_hopeless_ones_a_warning() {
    for bodies in [column(50, 1.0), pile(8, 20), Vec::new()] {
        let tuning = Tuning::for_scene(&awake(), &bodies);
        assert_eq!((tuning.substeps, tuning.warning), (2, None));
    }
    let crushed = [cube(0.01, [0.0; 3]).with_mass(1e-3), cube(0.01, [0.0, 0.01, 0.0]).with_mass(1e3)];
    assert!(Tuning::for_scene(&awake(), &crushed).warning.unwrap().contains("substeps"));
}
