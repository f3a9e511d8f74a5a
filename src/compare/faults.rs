//! The comparison passes the real shaders, and catches a fault planted in any of them and blames the right stage.

use super::{Report, Verdict, run_with};
use crate::backend::tests::builder;
use crate::backend::tests::shaders::sources;
use crate::check::scenes::{self, Scene};
use crate::gpu::Tamper;
use crate::{Backend, Body, Joint, Result, Shape, World};

type MakeScene = fn() -> Result<Scene>;

fn compare(scene: &Scene, fault: Tamper) -> Report {
    if let Some((text, _)) = fault {
        assert!(sources().values().any(|source| source.contains(text)), "no shader has the text `{text}`");
    }
    let snapshot = scene.start(World::builder().backend(Backend::Cpu)).unwrap().snapshot().unwrap();
    let mut tampered = builder();
    tampered.options.tamper = fault;
    crate::gpu::block_on(run_with(tampered, &snapshot, scene.steps, |_| true))
        .unwrap_or_else(|error| panic!("{fault:?}: {error}"))
}

/// Each fault is a text, its replacement, and the stage to blame.
fn assert_caught(scene: MakeScene, faults: &[(&'static str, &'static str, &str)]) {
    let scene = scene().unwrap();
    let honest = compare(&scene, None);
    assert!(honest.agrees(), "{}", honest.conclusion());
    let missed = faults.iter().filter_map(|&(from, to, stage)| {
        let report = compare(&scene, Some((from, to)));
        let caught = report.verdict() == Verdict::Failed && report.blamed().is_some_and(|blamed| blamed.name == stage);
        (!caught).then(|| format!("`{to}` is a fault in {stage}. {}", report.conclusion()))
    });
    let missed: Vec<String> = missed.collect();
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn every_stage_agrees_with_its_twin() {
    let mut scene = scenes::sleep_and_events().unwrap();
    scene.joints.push((Some(1), 2, Joint::ball([0.0, 1.0, 0.0], [0.0, 1.0, 0.0]).with_collide(true)));
    let report = compare(&scene, None);
    assert!(report.stages.iter().all(|stage| stage.verdict() == Verdict::Passed), "{:#?}", report.stages);
    assert!(report.agrees() && report.steps_compared == report.steps && report.blamed().is_none());
}

#[test]
fn faults_in_the_broadphase_boxes_and_solver_are_blamed_on_their_stage() {
    assert_caught(
        scenes::boxes,
        &[
            ("+= growth + swing", "+= swing", "pairs"),
            ("row.z <= last.z", "row.z < last.z", "pairs"),
            ("clipped.separations + rewind", "clipped.separations + rewind + 0.003", "contact gaps"),
            ("used)) * old_impulses.x", "used)) * 0.0", "contact frames"),
            ("adjacency[sorted] = link - 1u", "adjacency[sorted] = first_link - 1u", "velocities"),
            ("parts.x * sum4(normal)", "parts.x * 0.98 * sum4(normal)", "velocities"),
            ("rounded3(shift + remainder.shift)", "rounded3(0.99 * shift + remainder.shift)", "poses"),
            ("(contact, scaled_impulses(last, lasting))", "(contact, last)", "stored impulses"),
            ("motion.load = solver_bodies", "motion.load = 0.9 * solver_bodies", "carried state"),
        ],
    );
}

#[test]
fn faults_in_spheres_bounces_and_rolling_are_blamed_on_their_stage() {
    assert_caught(
        scenes::spheres,
        &[
            ("apart - radii)", "apart - 0.99 * radii)", "contact gaps"),
            (
                "-normal * rounding(pair.b), separation)",
                "-0.9 * normal * rounding(pair.b), separation)",
                "contact frames",
            ),
            ("lead - restitution * arrival", "lead - 0.98 * restitution * arrival", "velocities"),
            ("impulse_change(old, bounce)", "scaled_impulses(impulse_change(old, bounce), 0.8)", "velocities"),
            (
                "return add_to_totals(",
                "set_manifold_rolling_impulse_x(contact.index, 0.0); return add_to_totals(",
                "stored impulses",
            ),
        ],
    );
}

#[test]
fn faults_in_the_convex_kernel_are_blamed_on_the_contacts() {
    assert_caught(
        scenes::convex,
        &[
            ("vec3f(0.0)) * solid.half_size.x;", "vec3f(0.0)) * 0.98 * solid.half_size.x;", "contact gaps"),
            ("let points = frame * mat4x3f(", "let points = 0.95 * frame * mat4x3f(", "contact frames"),
        ],
    );
}

#[test]
fn faults_in_the_triangle_kernels_are_blamed_on_the_contacts() {
    assert_caught(
        scenes::meshes,
        &[
            ("centre - grown + min(displacement, vec3f(0.0))", "centre - grown", "contact gaps"),
            ("cull(key, a, b, with_triangle(", "key.z % 7u != 0u && cull(key, a, b, with_triangle(", "contact gaps"),
        ],
    );
}

#[test]
fn faults_in_continuous_collision_and_refinement_are_blamed_on_their_stage() {
    assert_caught(
        scenes::fast,
        &[
            ("body == NONE || !CORE_SWEEP", "true", "velocities"),
            ("first.chord.run * first.stop.time", "0.9 * first.chord.run * first.stop.time", "poses"),
            ("if level > 0u && (a.sensor", "if level > 9u && (a.sensor", "carried state"),
        ],
    );
}

#[test]
fn faults_in_locks_surfaces_and_trajectories_are_blamed_on_their_stage() {
    assert_caught(
        scenes::machines,
        &[
            ("wrench.impulse * mobility_b * inertia_b", "wrench.impulse * inertia_b", "velocities"),
            ("dot(row, row) > negligible", "false", "velocities"),
            ("if given != 0u {", "if false {", "velocities"),
            ("a * b, has(rules, RULE_MULTIPLY)", "a * b, false", "velocities"),
            ("(of_a - of_b) *", "0.98 * (of_a - of_b) *", "velocities"),
            // A trajectory acts before the AABBs are swept.
            ("= driven.angular;", "= 0.5 * driven.angular;", "pairs"),
        ],
    );
}

#[test]
fn faults_in_sleep_and_events_are_blamed_on_their_stage() {
    assert_caught(
        scenes::sleep_and_events,
        &[
            ("if motion.sleep_timer < time {", "if motion.sleep_timer < 0.8 * time {", "sleep"),
            ("sleep_timer += params.dt", "sleep_timer += 1.1 * params.dt", "sleep"),
            ("[other].wake_depth, wake_depth)", "[other].wake_depth, min(wake_depth, 1u))", "waking"),
            ("pressure > params.event_threshold", "pressure > 100.0 * params.event_threshold", "events"),
            (
                "report.flags ^= MANIFOLD_TOUCHING;",
                "report.flags ^= MANIFOLD_TOUCHING; report.impulse *= 0.9;",
                "events",
            ),
            ("index != NONE && has_ended(in_this_round(manifold_flags(index))) && has(", "false && has(", "events"),
        ],
    );
}

#[test]
fn faults_in_joints_are_blamed_on_their_stage() {
    assert_caught(
        scenes::joints,
        &[
            ("allowed = !are_separate(own.body, other.body);", "", "pairs"),
            ("works[slot].curvature = times(gain, 1.0 /", "works[slot].curvature = times(gain, -1.0 /", "velocities"),
            ("axes.friction * params.h", "0.2 * axes.friction * params.h", "velocities"),
            ("return plus(changes, change);", "return times(plus(changes, change), 0.8);", "velocities"),
            (
                "works[slot].total_impulse, share / params.dt",
                "works[slot].total_impulse, 0.9 * share / params.dt",
                "joints",
            ),
            ("> joints[slot].break_force", "> 100.0 * joints[slot].break_force", "joints"),
        ],
    );
}

#[test]
fn one_nan_fails_the_stage_that_made_it() {
    // WGSL refuses a constant NaN, so each is made from a value that is known only when the shader runs.
    assert_caught(
        scenes::sleep_and_events,
        &[
            ("midway_speed = speed;", "midway_speed = bitcast<f32>(motion.degree | 0x7fc00000u);", "sleep"),
            ("= turned.angular_velocity;", "= vec3f(bitcast<f32>(slot | 0x7fc00000u));", "velocities"),
            (
                "push: vec3f, force: f32) {",
                "_push: vec3f, force: f32) { let push = vec3f(bitcast<f32>(id | 0x7fc00000u));",
                "poses",
            ),
            ("= solver_bodies[own.place].substep_weight;", "= bitcast<f32>(slot | 0x7fc00000u);", "carried state"),
            (
                "select(vec2f(0.0), rolling, inherits)",
                "select(vec2f(0.0), vec2f(rolling.x, bitcast<f32>(index | 0x7fc00000u)), inherits)",
                "contact frames",
            ),
        ],
    );
}

#[test]
fn a_fast_body_elsewhere_does_not_hide_a_fault_among_slow_ones() {
    let with_bullet = || {
        let mut scene = scenes::boxes()?;
        scene.bodies.push(Body::dynamic(Shape::cube(1.0)).at([100.0, 100.0, 0.0]).with_velocity([5000.0, 0.0, 0.0]));
        Ok(scene)
    };
    assert_caught(with_bullet, &[("parts.x * sum4(normal)", "parts.x * 0.98 * sum4(normal)", "velocities")]);
}

#[test]
#[should_panic(expected = "no shader has the text")]
fn a_fault_whose_text_is_in_no_shader_fails_its_test() {
    compare(&Scene::new([Body::dynamic(Shape::cube(1.0))], 1), Some(("no shader says this", "")));
}
