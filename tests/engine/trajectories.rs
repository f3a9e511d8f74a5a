//! Keyframes and shakes.

use std::f64::consts::{FRAC_PI_2, TAU};

use tumble::{BodyKind, Keyframe, Shake, Snapshot, Trajectory};

use crate::support::*;

crate::on_both_backends!(
    keyframes_and_a_shake_add_up,
    a_lift_wakes_a_dormant_world_and_lets_it_sleep_again,
    a_load_is_right_in_the_step_within_which_a_dormant_world_wakes,
    a_bead_leaves_a_shaker_only_above_one_g,
    a_shaken_heap_resumes_exactly,
    a_trajectory_can_be_changed_and_ended,
);

fn table() -> Body {
    Body::kinematic(Shape::cuboid([4.0, 0.2, 4.0])).at([0.0, -0.1, 0.0])
}

fn keyframes_and_a_shake_add_up(backend: Backend) {
    let (start, turn) = (DVec3::new(1e4, 0.0, 0.0), DQuat::from_rotation_y(FRAC_PI_2));
    // The last rotation has the other sign, and is the same.
    let keyframes = [Keyframe::new(0.205).at(start), Keyframe::new(0.705).at(start + DVec3::Z).with_rotation(-turn)];
    let shake = Shake::new([0.0, 0.1, 0.0], 3.0).with_start(0.1).with_stop(0.85);
    let spinning = table().with_angular_velocity(DVec3::Y).with_velocity(DVec3::X).with_shake(shake);
    let frames = trace(backend, awake(), [table().with_keyframes(keyframes).with_shake(shake), spinning], 60);
    for (step, frame) in (1..).zip(&frames) {
        let time = f64::from(step) / 60.0;
        let (share, lift) =
            (((time - 0.205) / 0.5).clamp(0.0, 1.0), 0.1 * (TAU * 3.0 * (time.clamp(0.1, 0.85) - 0.1)).sin());
        assert_below(frame[0].position.distance(start + DVec3::new(0.0, lift, share)), 1e-6);
        assert_below((frame[0].rotation - DQuat::from_rotation_y(share * FRAC_PI_2)).length(), 1e-5);
        assert_below(frame[1].position.distance(DVec3::new(time, lift - 0.1, 0.0)), 1e-6);
        assert_eq!(frame[1].angular_velocity, DVec3::Y);
    }
    assert_eq!((frames[59][0].velocity, frames[59][0].angular_velocity), (DVec3::ZERO, DVec3::ZERO));
}

fn a_lift_wakes_a_dormant_world_and_lets_it_sleep_again(backend: Backend) {
    let lift = table().with_keyframes([Keyframe::new(1.5), Keyframe::new(2.5).at([0.0, 0.4, 0.0])]);
    let (mut world, _) = world(backend, Settings::default(), [lift, cube(1.0, [0.0, 0.5, 0.0])]);
    assert!(run(&mut world, 85)[1].asleep);
    assert_near(run(&mut world, 35)[1].position.y, 0.75, 0.003);
    let end = run(&mut world, 120)[1];
    assert!(end.asleep && (end.position.y - 1.0).abs() < 0.003, "{end:?}");
}

/// The steps come twice in a period, where a sine is zero, so only internal steps can see the shake.
/// The small cube makes a step three internal ones, and the tray starts in the last.
fn a_load_is_right_in_the_step_within_which_a_dormant_world_wakes(backend: Backend) {
    let tray = Body::kinematic(Shape::cuboid([1.0, 0.2, 1.0]));
    let slid = tray.clone().with_keyframes([Keyframe::new(0.512), Keyframe::new(1.0).at([0.001, 0.0, 0.0])]);
    for tray in [slid, tray.with_shake(Shake::new([1e-4, 0.0, 0.0], 2.0).with_start(0.512))] {
        let (mut world, bodies) = world(backend, Settings::default(), [tray, cube(0.05, [0.0, 0.125, 0.0])]);
        assert!(run(&mut world, 30)[1].asleep && !run(&mut world, 1)[1].asleep);
        let force = world.read_contact_forces(&bodies).unwrap().wait(&mut world).unwrap()[1];
        assert_near(force.y, 0.125 * G, 0.001 * G);
    }
}

fn a_bead_leaves_a_shaker_only_above_one_g(backend: Backend) {
    for (share, hops) in [(0.8, false), (1.5, true)] {
        let amplitude = share * G / (TAU * 30.0).powi(2);
        let shaker = table().with_shake(Shake::new([0.0, amplitude, 0.0], 30.0));
        let frames = trace(backend, Settings::default(), [shaker, ball(0.05, [0.0, 0.05, 0.0])], 30);
        let gap =
            frames[15..].iter().map(|frame| frame[1].position.y - frame[0].position.y - 0.15).fold(-1.0, f64::max);
        assert_eq!(gap > 0.1 * amplitude, hops, "{} amplitudes at {share} g", gap / amplitude);
    }
}

/// The fast ball makes the device decline internal steps, and the small capacity makes it replay them.
fn a_shaken_heap_resumes_exactly(backend: Backend) {
    let keyframes = [Keyframe::new(0.0), Keyframe::new(1.0).with_rotation(DQuat::from_rotation_y(0.5))];
    let shaker = table().with_shake(Shake::new([0.01, 0.02, 0.0], 7.0)).with_keyframes(keyframes);
    let mut bodies =
        vec![shaker.with_surface_velocity(DVec3::X), ball(0.1, [1.5, 9.0, 0.0]).with_velocity([0.0, -60.0, 0.0])];
    bodies.extend((0..6).map(|i| cube(0.5, [0.6 * f64::from(i % 2), 0.25 + 0.5 * f64::from(i / 2), 0.0])));
    let whole = after(backend, Settings::default().with_contact_capacity(1), bodies.clone(), 30);
    let (mut first, _) = world(backend, Settings::default(), bodies);
    run(&mut first, 11);
    let snapshot = Snapshot::from_bytes(&first.snapshot().unwrap().to_bytes()).unwrap();
    assert_eq!(run(&mut builder(backend).restore(&snapshot).unwrap(), 19), whole);
}

fn a_trajectory_can_be_changed_and_ended(backend: Backend) {
    let (mut world, handles) = world(backend, weightless(), [table()]);
    let (table, slide) = (handles[0], [Keyframe::new(0.0).at([0.0; 3]), Keyframe::new(2.0).at([2.0, 0.0, 0.0])]);
    run(&mut world, 30);
    world.set_trajectory(table, Trajectory::default().with_keyframes(slide)).unwrap();
    assert_below(run(&mut world, 30)[0].position.distance(DVec3::X), 1e-6);
    let refused = [
        world.set_pose(table, DVec3::ZERO, DQuat::IDENTITY),
        world.set_target(table, DVec3::ZERO, DQuat::IDENTITY),
        world.set_linear_velocity(table, DVec3::Y),
    ];
    assert!(refused.iter().all(|outcome| matches!(outcome, Err(Error::Invalid { .. }))), "{refused:?}");
    world.set_trajectory(table, Trajectory::default()).unwrap();
    assert_below(run(&mut world, 15)[0].position.distance(DVec3::X), 1e-6);

    world.set_trajectory(table, Trajectory::default().with_keyframes(slide)).unwrap();
    run(&mut world, 15);
    world.set_kind(table, BodyKind::Dynamic).unwrap();
    assert_below(run(&mut world, 60)[0].position.distance(2.5 * DVec3::X), 1e-5);
}
