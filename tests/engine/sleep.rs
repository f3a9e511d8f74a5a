//! Sleeping and waking.

use crate::support::*;

crate::on_both_backends!(
    a_stack_sleeps_and_then_holds_perfectly_still,
    sleepers_fall_when_their_support_goes,
    a_hit_moves_sleepers_as_it_would_wakers,
    a_slow_nudge_wakes_a_sleeper,
    a_stack_on_a_creeping_platform_goes_along,
    nothing_sleeps_in_mid_air_or_while_gliding,
    edits_and_new_gravity_wake_sleepers,
);

fn asleep(backend: Backend, bodies: Vec<Body>) -> (World, Vec<BodyHandle>) {
    let (mut world, handles) = world(backend, Settings::default(), bodies);
    run(&mut world, 150);
    assert_eq!(world.stats().awake, 0);
    (world, handles)
}

fn a_stack_sleeps_and_then_holds_perfectly_still(backend: Backend) {
    let (mut world, handles) = asleep(backend, column(4, 1.0));
    let before = world.states().unwrap();
    assert!(before[1..].iter().all(|state| state.asleep));
    assert_eq!(run(&mut world, 31), before);
    assert_eq!(world.stats().manifolds, 4);
    assert_near(
        world.read_contact_forces(&handles[..1]).unwrap().wait(&mut world).unwrap()[0].y,
        -4000.0 * G,
        40.0 * G,
    );
}

fn sleepers_fall_when_their_support_goes(backend: Backend) {
    let (mut world, handles) = asleep(backend, column(10, 1.0));
    world.remove(handles[1]).unwrap();
    assert_near(run(&mut world, 120)[9].position.y, 8.5, 0.05);

    let (mut world, handles) = asleep(backend, column(3, 1.0));
    world.set_pose(handles[0], [0.0, -3.0, 0.0], DQuat::IDENTITY).unwrap();
    assert_near(run(&mut world, 120)[3].position.y, 0.5, 0.05);
}

fn a_hit_moves_sleepers_as_it_would_wakers(backend: Backend) {
    let row = (0..4).map(|i| cube(1.0, [f64::from(i), 0.5, 0.0]).with_mass(1.0));
    let (mut world, _) = asleep(backend, [floor().with_friction(0.0)].into_iter().chain(row).collect());
    world.spawn(ball(0.5, [-3.0, 0.5, 0.0]).with_mass(4.0).with_velocity([6.0, 0.0, 0.0])).unwrap();
    let end = run(&mut world, 60);
    assert_near(end[1..5].iter().map(|state| state.velocity.x).sum::<f64>() + 4.0 * end[5].velocity.x, 24.0, 0.24);
}

fn a_slow_nudge_wakes_a_sleeper(backend: Backend) {
    let (mut world, _) = asleep(backend, vec![floor().with_friction(0.0), cube(1.0, [0.0, 0.5, 0.0])]);
    world.spawn(cube(1.0, [-1.04, 0.5, 0.0]).with_velocity([0.03, 0.0, 0.0])).unwrap();
    assert_near(run(&mut world, 150)[1].velocity.x, 0.015, 0.002);
}

fn a_stack_on_a_creeping_platform_goes_along(backend: Backend) {
    let mut bodies = column(4, 1.0);
    bodies[0].kind = tumble::BodyKind::Kinematic;
    let (mut world, handles) = asleep(backend, bodies);
    let before = world.states().unwrap();
    world.set_velocity(handles[0], [0.001, 0.0, 0.0], DVec3::ZERO).unwrap();
    assert_near(run(&mut world, 300)[4].position.x - before[4].position.x, 0.005, 0.0005);
    world.set_velocity(handles[0], DVec3::ZERO, DVec3::ZERO).unwrap();
    assert!(run(&mut world, 200)[1..].iter().all(|state| state.asleep));
}

fn nothing_sleeps_in_mid_air_or_while_gliding(backend: Backend) {
    let sinking = ball(0.5, [0.0, 5.0, 0.0]).with_linear_damping(2000.0);
    let gliding = cube(1.0, [5.0, 0.5, 0.0]).with_friction(0.0).with_velocity([0.005, 0.0, 0.0]);
    let end = after(backend, Settings::default(), [sinking, gliding, floor()], 150);
    assert!(!end[0].asleep && !end[1].asleep);
}

fn edits_and_new_gravity_wake_sleepers(backend: Backend) {
    let (mut world, handles) = asleep(backend, column(2, 1.0));
    world.apply_impulse(handles[2], [0.0, 3000.0, 0.0], [0.0, 1.5, 0.0]).unwrap();
    assert!(run(&mut world, 15)[2].position.y > 1.8);

    let (mut world, _) = asleep(backend, column(2, 1.0));
    let mut upside_down = Settings::default();
    upside_down.gravity.y = G;
    world.set_settings(upside_down).unwrap();
    assert!(run(&mut world, 30)[1].position.y > 1.5);
}
