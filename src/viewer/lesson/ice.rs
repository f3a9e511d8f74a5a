//! Three cubes and a ball set off at a speed v without spin. Friction μmg slows each by μg, whatever its mass, so a
//! cube stops after v² / 2μg. It also spins the ball up, and ends once that rolls. The ball's angular momentum about
//! the ground is kept, mvr = mur + ⅖mr²·u/r, so it rolls on at u = 5v/7, after (v² − u²) / 2μg.

use egui::Align2;
use glam::DVec3;

use super::super::chart::{Chart, Sample};
use super::super::edit::{Property, ends_of, with_ground};
use super::super::units::{amount, plain};
use super::drawing::{Drawing, INK, Lettering, Stage, TEXTBOOK};
use super::sheet::{COLOURS, Row, Sheet, Tag};
use super::trial::{Trial, half_size};
use super::{Control, Topic};
use crate::scene::Scene;

const CUBES: std::ops::Range<usize> = 1..BALL;
const BALL: usize = 4;
const ROLLING_SHARE: f64 = 5.0 / 7.0;
/// When the cubes stop, the ball has gone 74/49 times as far as they have.
const BALL_LEAD: f64 = 74.0 / 49.0;
/// The camera shows no more of the ice than this, m.
const WIDEST: f64 = 110.0;
/// The arrow for the first speed is this long, in points.
const ARROW_LENGTH: f64 = 70.0;

pub struct Ice;

/// The distance in which sliding would stop a body, m. It is not finite and positive if nothing slows it.
fn stopping_distance(scene: &Scene, id: usize) -> f64 {
    let friction = with_ground(&scene.bodies[id], &scene.bodies[0], &scene.settings).friction;
    scene.bodies[id].velocity.x.powi(2) / (2.0 * friction * -scene.settings.gravity.y)
}

/// The length of ice that holds all four bodies until the cubes have stopped, m.
fn course_length(scene: &Scene) -> f64 {
    let slides = CUBES.map(|id| stopping_distance(scene, id)).filter(|slide| (0.0..WIDEST).contains(slide));
    (BALL_LEAD * slides.fold(5.0, f64::max)).min(WIDEST - 2.0)
}

/// From one lane to the next, m.
fn lane(trial: &Trial) -> DVec3 {
    trial.body(2).position - trial.body(1).position
}

/// The point of the ground below a body's front, by which it is measured as in a race.
fn front(trial: &Trial, id: usize, position: DVec3) -> DVec3 {
    DVec3::new(position.x + half_size(trial.body(id)), 0.0, position.z)
}

impl Topic for Ice {
    fn name(&self) -> &'static str {
        "ice"
    }

    fn dress(&self, scene: &mut Scene) {
        scene.bodies[CUBES].iter_mut().for_each(|cube| cube.name = format!("{} kg", plain(Property::Mass.of(cube))));
        scene.bodies[1..].iter_mut().zip(COLOURS).for_each(|(body, colour)| body.colour = Some(colour));
        // The camera stands back from a long slide, so the lanes lie farther apart to leave room for their labels.
        let width = (course_length(scene) / 6.0).max(2.0);
        scene.bodies[1..].iter_mut().zip([1.5, 0.5, -0.5, -1.5]).for_each(|(body, z)| body.position.z = width * z);
    }

    fn control(&self, scene: &Scene) -> Control {
        let frictions = scene.bodies[1..].iter().map(|body| with_ground(body, &scene.bodies[0], &scene.settings));
        let values = ends_of(frictions.map(|pair| pair.friction));
        Control { label: "friction μ", range: 0.02..=0.8, is_count: false, values }
    }

    fn vary(&self, scene: &mut Scene, friction: f64) {
        scene.bodies.iter_mut().for_each(|body| body.material.friction = friction);
    }

    fn sheet(&self, trial: &Trial) -> Sheet {
        let cube = |id: usize| Row {
            tag: Tag::nth(id - 1),
            body: Some(id),
            name: format!("{}, μ {}", trial.body(id).name, plain(trial.on_ground(id).friction)),
            quantity: "Slide",
            unit: "m",
            textbook: Some(stopping_distance(&trial.scene, id)),
            measured: Some(trial.seen[id].position.x - trial.body(id).position.x),
            is_final: trial.seen[id].velocity.length() < 1e-3,
        };
        let seen = trial.seen[BALL];
        let ball = Row {
            quantity: "Rolling speed",
            unit: "m/s",
            textbook: Some(ROLLING_SHARE * trial.body(BALL).velocity.x),
            measured: Some(seen.velocity.x),
            is_final: (seen.velocity.x + seen.spin.z * half_size(trial.body(BALL))).abs() < 0.01,
            ..cube(BALL)
        };
        let mut sheet = Sheet::new(
            "Friction stops a sliding cube after v² / 2μg, whatever its mass. A ball slides until it rolls, at \
             5/7 of its first speed.",
            "μ is that of the body and the ground together. Arrows show velocity, and dots are half a second apart.",
            CUBES.map(cube).chain([ball]).collect(),
        );
        let (friction, body) = (|id| trial.on_ground(id).friction, |id| trial.body(id));
        sheet.rule_out_if(trial.gravity() <= 0.0, "Nothing presses the bodies to the ground, so there is no friction.");
        sheet.rule_out_bodies(|id| friction(id) == 0.0, "With μ = 0 a cube never stops, and a ball never rolls.");
        sheet.rule_out_bodies(|id| id != BALL && friction(id) >= 1.0, "With μ of 1 or more a cube tips as it slides.");
        let is_damped = |id| body(id).linear_damping > 0.0 || (id == BALL && body(id).angular_damping > 0.0);
        sheet.rule_out_bodies(is_damped, "The formulas leave out damping.");
        let is_resisted = |id| id == BALL && trial.on_ground(id).rolling_resistance > 0.0;
        sheet.rule_out_bodies(is_resisted, "Rolling resistance goes on slowing the ball.");
        sheet
    }

    fn chart(&self) -> Chart {
        Chart::new("Speed", "m/s")
    }

    fn samples(&self, trial: &Trial) -> Vec<Sample> {
        let sample = |(id, width): (usize, f32)| {
            let tag = Tag::nth(id - 1);
            Sample { width, ..Sample::new(tag.letter, trial.seen[id].velocity.x).coloured(tag.colour) }
        };
        trial.moving().zip([7.0, 4.2, 1.5, 1.5]).map(sample).collect()
    }

    fn tracked(&self, trial: &Trial) -> Vec<DVec3> {
        trial.moving().map(|id| front(trial, id, trial.seen[id].position)).collect()
    }

    /// A body moves through each substep at the speed that it has at its end, so a slide falls short by half of what
    /// its first speed covers in one: 21 mm with 2 substeps, and 2.6 mm with 16.
    fn substeps(&self) -> Option<u32> {
        Some(16)
    }

    fn pitch(&self) -> f64 {
        55.0
    }

    /// All four stay in view until the cubes have stopped. The ball then rolls out of it, as it would of any.
    fn stage(&self, trial: &Trial) -> Stage {
        let start = trial.body(1).position;
        let expected = course_length(&trial.scene);
        let right = CUBES.map(|id| trial.shown(id).x + 1.0).fold(start.x + expected, f64::max) + 0.5;
        let edge = 2.0 * lane(trial).length();
        let (min, max) = (DVec3::new((start.x - 0.5).max(right - WIDEST), 0.0, -edge), DVec3::new(right, 1.0, edge));
        Stage { min, max, margins: [84.0, 40.0, 14.0, 50.0] }
    }

    fn draw(&self, trial: &Trial, sheet: &Sheet, drawing: &mut Drawing) {
        let (lane, stage) = (lane(trial), self.stage(trial));
        let near = front(trial, 1, trial.body(1).position) - lane / 2.0;
        let (far, width) = (near + 4.0 * lane, stage.max.x - stage.min.x);
        let ruled = [(stage.min.x - width - near.x).max(0.0), stage.max.x + width - near.x];
        drawing.ruler(near, DVec3::X, ruled, far - near);
        drawing.starting_line(near, far);
        let text = format!("start, {}", amount(trial.body(1).velocity.x, "m/s"));
        drawing.label(far, Align2::CENTER_BOTTOM, text, Lettering::Note(INK));

        let mut last_labelled = None;
        for (id, row) in trial.moving().zip(&sheet.rows) {
            let (body, shown) = (trial.body(id), trial.shown(id));
            let behind = body.position - DVec3::X * half_size(body);
            drawing.label(behind, Align2::RIGHT_CENTER, &body.name, Lettering::Tagged(row.tag));
            drawing.trail(trial.trail(id - 1), front(trial, id, shown), row.tag.colour);
            let arrow = trial.seen[id].velocity * ARROW_LENGTH * drawing.point / body.velocity.x;
            drawing.arrow(shown, arrow, row.tag.colour);
            drawing.badge(shown, row.tag);
            if row.textbook.is_none() {
                continue;
            }
            let distance =
                stopping_distance(&trial.scene, id) * if id == BALL { 1.0 - ROLLING_SHARE.powi(2) } else { 1.0 };
            let mark = front(trial, id, body.position) + DVec3::X * distance;
            drawing.textbook_mark(mark - 0.47 * lane, mark + 0.47 * lane);
            let (text, at, anchor) = match id {
                BALL => (format!("rolls from {}", amount(distance, "m")), mark + lane / 2.0, Align2::CENTER_BOTTOM),
                _ => (format!("v²/2μg = {}", amount(distance, "m")), mark - lane / 4.0, Align2::LEFT_CENTER),
            };
            // Cubes that share a mark share its label.
            if last_labelled.replace(text.clone()).as_ref() != Some(&text) {
                drawing.label(at, anchor, text, Lettering::Note(TEXTBOOK));
            }
        }
    }
}
