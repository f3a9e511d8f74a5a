//! Spawning, removing and changing bodies while the world runs.

use tumble::{BodyKind, Groups, Mass, Material, Part, Ray};

use crate::support::*;

crate::on_both_backends!(
    a_resting_body_stays_put_when_its_mass_changes,
    less_friction_lets_a_resting_block_slide,
    stale_handles_and_bad_values_are_refused_whole,
    a_freed_slot_returns_after_a_fixed_delay,
    impulses_and_forces_act_at_their_point,
    a_kinematic_body_reaches_its_target_and_stops,
    groups_choose_who_meets,
    kind_and_shape_can_change,
    a_readback_shows_the_step_that_it_was_asked_at,
    a_runaway_body_is_named,
);

fn a_resting_body_stays_put_when_its_mass_changes(backend: Backend) {
    for (changed, mass) in [(1, 1.0), (3, 1.0), (2, 20_000.0)] {
        let (mut world, handles) = world(backend, awake(), column(3, 1.0).into_iter().take(changed + 1));
        run(&mut world, 60);
        world.set_mass(handles[changed], Mass::Total(mass)).unwrap();
        (0..30).for_each(|_| assert_below(top_speed(&run(&mut world, 1)), 0.1));
    }
}

fn less_friction_lets_a_resting_block_slide(backend: Backend) {
    let (mut world, handles) =
        world(backend, Settings::default(), [cube(1.0, [0.0, 0.5, 0.0]).with_force([2000.0, 0.0, 0.0]), floor()]);
    assert!(run(&mut world, 90)[0].asleep);
    let mut ice = Material::default();
    ice.friction = 0.0;
    world.set_material(handles[0], ice).unwrap();
    assert_near(run(&mut world, 60)[0].velocity.x, 2.0, 0.01);
}

fn stale_handles_and_bad_values_are_refused_whole(backend: Backend) {
    let (mut world, handles) = world(backend, awake(), column(2, 1.0));
    world.remove(handles[2]).unwrap();
    assert!(matches!(world.remove_batch(&handles[1..]), Err(Error::StaleHandle(_))));
    assert!(matches!(world.state(handles[2]), Err(Error::StaleHandle(_))));
    let refusals = [
        world.spawn_batch([ball(1.0, [9.0; 3]), ball(-1.0, [0.0; 3])]).map(drop),
        world.spawn(Body::dynamic(Shape::Plane)).map(drop),
        world.set_pose(handles[1], [f64::NAN, 0.0, 0.0], DQuat::IDENTITY),
        world.set_mass(handles[1], Mass::Total(0.0)),
        world.set_target(handles[1], DVec3::ZERO, DQuat::IDENTITY),
        world.apply_impulse(handles[0], DVec3::X, DVec3::ZERO),
        world.cast_rays(&[Ray::new(DVec3::ZERO, DVec3::ZERO)]).map(drop),
    ];
    for (refusal, field) in
        refusals.into_iter().zip(["radius", "kind", "position", "mass", "kind", "kind", "direction"])
    {
        assert!(refusal.unwrap_err().to_string().starts_with(field));
    }
    assert!(matches!(world.spawn_batch(std::iter::repeat_n(floor(), 1 << 40)), Err(Error::TooLarge(_))));
    assert_eq!(run(&mut world, 10).len(), 2);
}

fn a_freed_slot_returns_after_a_fixed_delay(backend: Backend) {
    let (mut world, handles) = world(backend, awake(), column(2, 1.0));
    run(&mut world, 30);
    world.remove(handles[1]).unwrap();
    let spawn_later = |i| {
        world.step().unwrap();
        world.spawn(ball(0.5, [5.0 + 2.0 * f64::from(i), 0.5, 0.0])).unwrap()
    };
    let born: Vec<BodyHandle> = (0..11).map(spawn_later).collect();
    assert_eq!(born.iter().position(|handle| handle.slot() == 1), Some(9));
    assert!(!world.contains(handles[1]) && born[9].id() == 12);
    assert_near(run(&mut world, 30).last().unwrap().position.y, 0.5, 0.001);
}

fn impulses_and_forces_act_at_their_point(backend: Backend) {
    let place = DVec3::new(5000.0, 0.0, 0.0);
    let (mut world, handles) =
        world(backend, weightless(), [place, -place].map(|at| ball(1.0, at.into()).with_mass(5.0)));
    world.apply_impulse(handles[0], [0.0, 4.0, 0.0], place + DVec3::X).unwrap();
    world.apply_impulse(handles[0], [0.0, 6.0, 0.0], place).unwrap();
    world.apply_force(handles[1], [0.0, 600.0, 0.0], -place + 0.4 * DVec3::X).unwrap();
    for state in run(&mut world, 5) {
        assert_below(state.velocity.distance(2.0 * DVec3::Y) + state.angular_velocity.distance(2.0 * DVec3::Z), 1e-4);
    }
}

fn a_kinematic_body_reaches_its_target_and_stops(backend: Backend) {
    let (mut world, handles) = world(backend, awake(), [Body::kinematic(Shape::cube(1.0))]);
    for turn in [0.01, 2.5].map(DQuat::from_rotation_y) {
        world.set_target(handles[0], [1.0, turn.y, 3.0], turn).unwrap();
        let end = run(&mut world, 3)[0];
        assert!(
            end.position.abs_diff_eq(DVec3::new(1.0, turn.y, 3.0), 1e-5) && end.rotation.abs_diff_eq(turn, 1e-3),
            "{end:?}"
        );
    }
}

fn groups_choose_who_meets(backend: Backend) {
    let ghost = cube(1.0, [0.0, 0.5, 0.0]).with_groups(Groups::new(2, 2));
    let (mut world, handles) = world(backend, awake(), [ghost, cube(1.0, [3.0, 0.5, 0.0]), floor()]);
    let end = run(&mut world, 60);
    assert!(end[0].position.y < -4.0 && end[1].position.y > 0.49);
    world.set_groups(handles[1], Groups::new(1, 0)).unwrap();
    assert!(run(&mut world, 60)[1].position.y < -4.0);
}

fn kind_and_shape_can_change(backend: Backend) {
    let (mut world, handles) = world(backend, awake(), [Body::fixed(Shape::cube(1.0)).at([0.0, 2.0, 0.0]), floor()]);
    assert_eq!(run(&mut world, 5)[0].position.y, 2.0);
    world.set_kind(handles[0], BodyKind::Dynamic).unwrap();
    assert_near(run(&mut world, 90)[0].position.y, 0.5, 0.001);
    world.set_shape(handles[0], Shape::compound([Part::new(Shape::cube(0.5)).at([2.0, 1.0, 0.0])]).unwrap()).unwrap();
    assert_near(world.state(handles[0]).unwrap().position.y, 0.5, 0.001);
    assert_near(run(&mut world, 90)[0].position.y, -0.75, 0.001);
}

fn a_readback_shows_the_step_that_it_was_asked_at(backend: Backend) {
    let mut cramped = awake();
    cramped.contact_capacity = Some(1);
    let (mut world, _) = world(backend, cramped, pile(3, 3));
    let ask = |_| {
        (0..10).for_each(|_| world.step().unwrap());
        world.read_states().unwrap()
    };
    let readbacks: Vec<_> = (0..6).map(ask).collect();
    let frames = trace(backend, awake(), pile(3, 3), 60);
    for readback in readbacks {
        let step = readback.step() as usize;
        assert_eq!(readback.wait(&mut world).unwrap(), frames[step - 1]);
    }
}

fn a_runaway_body_is_named(backend: Backend) {
    let rocket = ball(1.0, [0.0; 3]).named("rocket").with_mass(1e-6).with_force([1e15, 0.0, 0.0]);
    let (mut world, _) = world(backend, awake(), [ball(1.0, [0.0, 9.0, 0.0]), rocket]);
    let error = world.step().and_then(|()| world.wait()).unwrap_err();
    assert!(matches!(error, Error::NonFinite { .. }) && error.to_string().contains("body 1 (\"rocket\")"), "{error}");
    assert!(world.step().is_err() && world.states().is_err());
}
