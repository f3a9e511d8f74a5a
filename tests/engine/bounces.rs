//! Restitution.

use crate::support::*;

crate::on_both_backends!(
    apexes_follow_e_squared_whenever_the_impact_comes,
    a_flat_landing_adds_no_spin,
    weightless_impacts_are_elastic_at_any_speed,
    an_elastic_ball_neither_gains_nor_loses,
    bounces_die_out,
    a_cradle_with_gaps_passes_the_blow_on,
);

/// The height that the body would reach from its present state.
fn apex(state: &BodyState, rest: f64) -> f64 {
    state.position.y - rest + state.velocity.y.powi(2) / (2.0 * G)
}

fn apexes_follow_e_squared_whenever_the_impact_comes(backend: Backend) {
    let trials: Vec<(f64, f64)> =
        [0.5, 0.9].into_iter().flat_map(|e| (0..8).map(move |i| (e, 2.0 + 0.013 * f64::from(i)))).collect();
    let balls = trials
        .iter()
        .enumerate()
        .map(|(i, &(e, drop))| ball(0.5, [2.0 * i as f64, 0.5 + drop, 0.0]).with_restitution(e));
    let end = after(backend, awake(), balls.chain([floor()]), 57);
    for (state, (e, drop)) in end.iter().zip(trials) {
        assert_near(apex(state, 0.5), e * e * drop, 0.02 * drop);
    }
}

fn a_flat_landing_adds_no_spin(backend: Backend) {
    let slab = Body::dynamic(Shape::cuboid([1.0, 0.1, 1.0])).at([5.0, 2.05, 0.0]);
    let end = after(backend, awake(), [cube(1.0, [0.0, 2.5, 0.0]), slab, floor().with_restitution(0.9)], 70);
    for (state, rest) in end.iter().zip([0.5, 0.05]) {
        assert_near(apex(state, rest), 0.81 * 2.0, 0.04);
        assert_below(state.angular_velocity.length(), 0.02);
    }
}

fn weightless_impacts_are_elastic_at_any_speed(backend: Backend) {
    for speed in [0.003, 0.1, 2.0, 300.0] {
        let striker = ball(0.5, [0.0; 3]).with_mass(1.0).with_velocity([speed, 0.0, 0.0]).with_restitution(1.0);
        let end = after(backend, weightless(), [striker, ball(0.5, [1.0 + 0.21 * speed, 0.0, 0.0]).with_mass(3.0)], 30);
        assert_near(end[0].velocity.x, -speed / 2.0, 0.01 * speed);
        assert_near(end[1].velocity.x, speed / 2.0, 0.01 * speed);
    }
}

fn an_elastic_ball_neither_gains_nor_loses(backend: Backend) {
    let frames = trace(backend, awake(), [ball(0.5, [0.0, 1.0, 0.0]).with_restitution(1.0), floor()], 400);
    let near_tops = frames.iter().map(|frame| &frame[0]).filter(|state| state.velocity.y.abs() < 0.1);
    assert!(near_tops.inspect(|state| assert_near(apex(state, 0.5), 0.5, 0.015)).count() >= 10);
}

fn bounces_die_out(backend: Backend) {
    let bodies = [ball(0.5, [3.0, 2.0, 0.0]), cube(1.0, [0.0, 1.0, 0.0]), cube(1.0, [0.0, 2.5, 0.0]), floor()];
    assert_below(top_speed(&after(backend, awake(), bodies.map(|body| body.with_restitution(0.6)), 420)), 0.01);
}

fn a_cradle_with_gaps_passes_the_blow_on(backend: Backend) {
    let speed = |i| if i == 0 { 2.0 } else { 0.0 };
    let row = (0..5)
        .map(|i| ball(0.5, [1.05 * f64::from(i), 0.0, 0.0]).with_restitution(1.0).with_velocity([speed(i), 0.0, 0.0]));
    let end = after(backend, weightless(), row, 40);
    assert_near(end[4].velocity.x, 2.0, 0.04);
    assert_below(top_speed(&end[..4]), 0.04);
}
