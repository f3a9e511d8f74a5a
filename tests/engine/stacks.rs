//! Stacks and piles on default settings.

use crate::support::*;

crate::on_both_backends!(
    a_tall_column_stands_for_a_minute,
    a_light_cube_carries_a_heavy_one,
    a_cube_past_a_ledge_topples,
    a_pile_settles_in_its_bin,
);

fn a_tall_column_stands_for_a_minute(backend: Backend) {
    let bodies = column(20, 1.0);
    let end = after(backend, awake(), bodies.clone(), 3600);
    assert_below(end[20].position.distance(bodies[20].position), 0.04);
    assert_below(top_speed(&end), 0.01);
}

fn a_light_cube_carries_a_heavy_one(backend: Backend) {
    for ratio in [10.0, 100.0, 1000.0] {
        let bodies = [cube(1.0, [0.0, 1.5, 0.0]).with_mass(ratio), cube(1.0, [0.0, 0.5, 0.0]).with_mass(1.0), floor()];
        let end = after(backend, awake(), bodies, 150);
        assert_near(end[0].position.y, 1.5, 0.015);
        assert_below(top_speed(&end), 0.002);
    }
}

fn a_cube_past_a_ledge_topples(backend: Backend) {
    let ledge = Body::fixed(Shape::cuboid([2.0, 2.0, 20.0])).at([-1.0, 1.0, 0.0]);
    // With sleeping on, which must not glue the slow start of a fall.
    let end = after(
        backend,
        Settings::default(),
        [cube(1.0, [-0.002, 2.5, 0.0]), cube(1.0, [0.001, 2.5, 3.0]), ledge, floor()],
        300,
    );
    assert_near(end[0].position.y, 2.5, 0.005);
    assert_below(end[1].position.y, 1.0);
}

fn a_pile_settles_in_its_bin(backend: Backend) {
    let (mut world, _) = world(backend, awake(), pile(4, 12));
    // After 8 s, a box is still toppling in about one such pile of twenty.
    let end = run(&mut world, 720);
    assert!(
        end[5..].iter().all(|state| state.position.y > 0.45 && state.position.with_y(0.0).abs().max_element() < 4.05)
    );
    assert_below(end.iter().map(|state| state.velocity.length()).sum::<f64>() / 192.0, 0.0003);
    let contacts = world.read_contacts().unwrap().wait(&mut world).unwrap();
    assert_below(contacts.iter().map(|contact| -contact.gap).fold(0.0, f64::max), 0.02);
}
