//! Bodies with very many neighbours.

use crate::support::*;

crate::on_both_backends!(
    a_tray_carries_a_thousand_cubes_without_sagging,
    two_bodies_born_overlapping_part_without_speed,
    a_hundred_born_at_one_point_part_gently,
    a_tangle_is_not_pushed_through_the_floor,
    thousands_born_at_one_point_are_refused_by_name,
);

fn a_tray_carries_a_thousand_cubes_without_sagging(backend: Backend) {
    let tray = Body::dynamic(Shape::cuboid([50.0, 1.0, 50.0])).at([0.0, 0.5, 0.0]).with_mass(100.0);
    let load = (0..1024)
        .map(|i| cube(1.0, [1.5 * f64::from(i % 32) - 23.25, 1.5, 1.5 * f64::from(i / 32) - 23.25]).with_mass(1.0));
    let (mut world, handles) = world(backend, awake(), [floor(), tray].into_iter().chain(load));
    let end = run(&mut world, 90);
    end[2..].iter().for_each(|state| assert_near(state.position.y, 1.5, 0.005));
    assert_below(top_speed(&end), 0.002);
    let forces = world.read_contact_forces(&handles[..2]).unwrap().wait(&mut world).unwrap();
    assert_near(forces[0].y, -1124.0 * G, 0.002 * 1124.0 * G);
    assert_near(forces[1].y, 100.0 * G, 0.02 * 100.0 * G);
}

fn two_bodies_born_overlapping_part_without_speed(backend: Backend) {
    let end = after(
        backend,
        weightless(),
        [cube(1.0, [0.0; 3]), cube(1.0, [0.0; 3]), ball(0.5, [9.0; 3]), ball(0.5, [9.0; 3])],
        120,
    );
    end.chunks(2).for_each(|pair| assert!(pair[0].position.distance(pair[1].position) > 0.995));
    assert_below(top_speed(&end), 0.01);
}

fn a_hundred_born_at_one_point_part_gently(backend: Backend) {
    let (mut world, _) = world(
        backend,
        weightless(),
        (0..100).map(|i| if i % 2 == 0 { cube(0.2, [0.0; 3]) } else { ball(0.1, [0.0; 3]) }),
    );
    for _ in 0..30 {
        assert_below(top_speed(&run(&mut world, 10)), 1.0);
    }
    let contacts = world.read_contacts().unwrap().wait(&mut world).unwrap();
    assert_below(contacts.iter().map(|contact| -contact.gap).fold(0.0, f64::max), 0.005);
}

fn a_tangle_is_not_pushed_through_the_floor(backend: Backend) {
    let thin_floor = Body::fixed(Shape::cuboid([50.0, 0.01, 50.0]));
    let (mut world, _) = world(backend, awake(), vec![cube(1.0, [0.0, 0.6, 0.0]); 40].into_iter().chain([thin_floor]));
    for _ in 0..20 {
        assert!(run(&mut world, 10)[..40].iter().all(|state| state.position.y > 0.4));
    }
}

fn thousands_born_at_one_point_are_refused_by_name(backend: Backend) {
    let (mut world, _) = world(backend, awake(), vec![cube(1.0, [0.0; 3]).named("clone"); 3000]);
    let error = world.step().and_then(|()| world.wait()).unwrap_err();
    assert!(matches!(error, Error::Crowded { step: 1, .. }) && error.to_string().contains("clone"), "{error}");
}
