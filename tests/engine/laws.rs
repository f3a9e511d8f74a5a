//! Textbook mechanics, against closed-form answers.

use crate::support::*;

crate::on_both_backends!(
    bodies_fall_and_obey_forces,
    terminal_speed_is_the_same_at_any_dt,
    bodies_come_to_rest_on_a_plane,
    friction_stops_a_slider_in_any_direction,
    a_slope_holds_a_block_until_the_angle_of_friction,
    a_ball_rolls_at_five_sevenths,
    free_spin_keeps_angular_momentum,
    a_spin_on_a_corner_slows_and_one_on_a_ball_does_not,
    a_step_of_zero_time_changes_nothing,
    a_platform_carries_its_rider,
);

fn slope(degrees: f64) -> (Body, DQuat) {
    let tilt = DQuat::from_rotation_z(-degrees.to_radians());
    (floor().at(tilt * -DVec3::Y).with_rotation(tilt), tilt)
}

fn bodies_fall_and_obey_forces(backend: Backend) {
    let slab =
        Body::dynamic(Shape::cuboid([1.0, 2.0, 3.0])).at([9.0, 0.0, 0.0]).with_mass(6.0).with_torque([0.0, 0.0, 5.0]);
    let end = after(backend, awake(), [cube(1.0, [0.0; 3]).with_mass(2.0).with_force([0.0, 0.0, 10.0]), slab], 120);
    assert_near(end[0].position.y, -2.0 * G, 0.005 * 2.0 * G);
    assert_near(end[0].velocity.z, 10.0, 1e-3);
    assert_near(end[1].angular_velocity.z, 2.0 * 5.0 / 2.5, 1e-3);
}

fn terminal_speed_is_the_same_at_any_dt(backend: Backend) {
    for hz in [5, 30, 240] {
        let mut settings = awake();
        settings.dt = 1.0 / hz as f64;
        let body = ball(0.5, [0.0; 3])
            .with_linear_damping(8.0)
            .with_angular_damping(0.5)
            .with_angular_velocity([0.0, 4.0, 0.0]);
        let end = after(backend, settings, [body], 2 * hz)[0];
        assert_near(end.velocity.y, -G / 8.0, 1e-4);
        assert_near(end.angular_velocity.y, 4.0 / 1.0_f64.exp(), 1e-3);
    }
}

fn bodies_come_to_rest_on_a_plane(backend: Backend) {
    let end = after(
        backend,
        awake(),
        [Body::fixed(Shape::Plane), cube(1.0, [0.0, 1.5, 0.0]), ball(0.5, [3.0, 1.5, 0.0])],
        150,
    );
    end[1..].iter().for_each(|state| assert_near(state.position.y, 0.5, 0.001));
    assert_below(top_speed(&end), 1e-3);
    assert_near(end[1].load, 1000.0 * G, 10.0);
}

fn friction_stops_a_slider_in_any_direction(backend: Backend) {
    let headings = [0.0, 0.4, 0.8, 2.5].map(|angle| DQuat::from_rotation_y(angle) * DVec3::X);
    let start = |i: usize| DVec3::new(10.0 * i as f64, 0.1, 0.0);
    let slider = |i: usize| Body::dynamic(Shape::cuboid([1.0, 0.2, 1.0])).at(start(i)).with_velocity(headings[i] * 5.0);
    let ice = cube(1.0, [0.0, 0.5, 20.0]).with_friction(0.0).with_velocity([2.0, 0.0, 0.0]);
    let end = after(backend, awake(), (0..4).map(slider).chain([ice, floor()]), 120);
    for (i, heading) in headings.into_iter().enumerate() {
        assert_below(end[i].position.distance(start(i) + heading * 25.0 / G), 0.05);
    }
    assert_near(end[4].velocity.x, 2.0, 1e-3);
}

fn a_slope_holds_a_block_until_the_angle_of_friction(backend: Backend) {
    let speed_gained = |degrees| {
        let (slope, tilt) = slope(degrees);
        let block = Body::dynamic(Shape::cuboid([1.0, 0.2, 1.0])).at(tilt * DVec3::Y * 0.1).with_rotation(tilt);
        let (mut world, _) = world(backend, awake(), [block, slope]);
        let before = run(&mut world, 60)[0].velocity.length();
        run(&mut world, 60)[0].velocity.length() - before
    };
    assert_near(speed_gained(26.0), 0.0, 1e-4);
    let (sine, cosine) = 30.0_f64.to_radians().sin_cos();
    assert_near(speed_gained(30.0), G * (sine - 0.5 * cosine), 0.01);
}

fn a_ball_rolls_at_five_sevenths(backend: Backend) {
    let (slope, tilt) = slope(10.0);
    let end = after(backend, awake(), [ball(0.25, (tilt * DVec3::Y * 0.25).into()), slope], 120);
    assert_near(end[0].velocity.length(), 5.0 / 7.0 * G * 10.0_f64.to_radians().sin() * 2.0, 0.02);
}

fn free_spin_keeps_angular_momentum(backend: Backend) {
    for spin in [DVec3::new(2.0, 12.0, 2.0), DVec3::new(40.0, 150.0, -30.0)] {
        let slab = Body::dynamic(Shape::cuboid([0.1, 0.4, 1.0])).with_angular_velocity(spin);
        let inertia = slab.mass_properties().unwrap().inertia;
        let frames = trace(backend, weightless(), [slab], 300);
        let own_spin = |state: &BodyState| state.rotation.inverse() * state.angular_velocity;
        let end = &frames[299][0];
        assert_below(
            (end.rotation * (inertia * own_spin(end))).distance(inertia * spin),
            0.002 * (inertia * spin).length(),
        );
        assert_near(own_spin(end).dot(inertia * own_spin(end)) / spin.dot(inertia * spin), 1.0, 0.01);
        assert!(frames.iter().any(|frame| own_spin(&frame[0]).y < 0.0), "it must flip about its middle axis");
    }
}

fn a_spin_on_a_corner_slows_and_one_on_a_ball_does_not(backend: Backend) {
    let radius = 0.75_f64.sqrt();
    let top = cube(1.0, [0.0, radius, 0.0]).with_rotation(DQuat::from_rotation_arc(DVec3::ONE.normalize(), DVec3::Y));
    let spinning = [top, ball(0.5, [3.0, 0.5, 0.0])].map(|body| body.with_angular_velocity([0.0, 5.0, 0.0]));
    let end = after(backend, awake(), spinning.into_iter().chain([floor()]), 60);
    // The torque is μmg times the lever, and the moment of inertia m/6.
    assert_near(end[0].angular_velocity.y, 5.0 - 0.5 * 9.81 * 0.02 * radius * 6.0, 0.02);
    assert_near(end[1].angular_velocity.y, 5.0, 0.001);
}

fn a_step_of_zero_time_changes_nothing(backend: Backend) {
    let (mut world, _) = world(backend, awake(), pile(2, 3));
    let before = run(&mut world, 40);
    let mut paused = awake();
    paused.dt = 0.0;
    world.set_settings(paused).unwrap();
    assert_eq!(run(&mut world, 3), before);
    world.set_settings(awake()).unwrap();
    assert_eq!(run(&mut world, 20), after(backend, awake(), pile(2, 3), 60));
}

fn a_platform_carries_its_rider(backend: Backend) {
    let deck = Body::kinematic(Shape::cuboid([20.0, 1.0, 4.0])).at([0.0, -0.5, 0.0]).with_velocity([1.0, 0.0, 0.0]);
    let end = after(backend, awake(), [deck, Body::dynamic(Shape::cuboid([0.5, 0.1, 0.5])).at([0.0, 0.05, 0.0])], 120);
    assert_near(end[0].position.x, 2.0, 1e-4);
    assert_near(end[0].position.x - end[1].position.x, 1.0 / G, 0.015);
}
