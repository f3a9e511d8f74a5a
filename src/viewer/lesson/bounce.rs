//! Balls are dropped from one height h. Each leaves the ground at e times the speed at which it arrived, and height
//! goes as the square of speed, so it rises to e²h.

use egui::Align2;
use glam::DVec3;

use super::super::chart::{Chart, Sample};
use super::super::units::{amount, plain};
use super::drawing::{Drawing, INK, Lettering, Stage, TEXTBOOK};
use super::sheet::{COLOURS, Row, Sheet, Tag};
use super::trial::{Rebound, Trial, half_size};
use super::{Control, SIDE_ON, Topic};
use crate::Body;
use crate::scene::Scene;

/// An arrow for the speed of impact is this share of the drop's height.
const ARROW_SHARE: f64 = 0.3;

pub struct Bounce;

/// Of the balls' undersides, m.
fn drop_height(scene: &Scene) -> f64 {
    scene.bodies[1].position.y - half_size(&scene.bodies[1])
}

/// The distance between two balls, m.
fn lane_width(scene: &Scene) -> f64 {
    scene.bodies[2].position.x - scene.bodies[1].position.x
}

impl Topic for Bounce {
    fn name(&self) -> &'static str {
        "bounce"
    }

    fn dress(&self, scene: &mut Scene) {
        for (ball, colour) in scene.bodies[1..].iter_mut().zip(COLOURS) {
            (ball.name, ball.colour) = (format!("e = {}", plain(ball.material.restitution)), Some(colour));
        }
    }

    fn control(&self, scene: &Scene) -> Control {
        Control { label: "drop height, m", range: 0.5..=20.0, is_count: false, values: [drop_height(scene); 2] }
    }

    fn vary(&self, scene: &mut Scene, height: f64) {
        // The camera stands back from a high drop, so the balls stand farther apart to leave room for their labels.
        let lane_width = (0.3 * height).max(1.5);
        let place = |ball: &Body, lane: i32| DVec3::new(lane_width * f64::from(lane), height + half_size(ball), 0.0);
        scene.bodies[1..].iter_mut().zip(-2..).for_each(|(ball, lane)| ball.position = place(ball, lane));
    }

    fn sheet(&self, trial: &Trial) -> Sheet {
        let row = |id: usize| {
            let (restitution, rebound) = (trial.on_ground(id).restitution, trial.seen[id].rebound);
            Row {
                tag: Tag::nth(id - 1),
                body: Some(id),
                name: format!("e = {}", plain(restitution)),
                quantity: "First rebound",
                unit: "m",
                textbook: Some(restitution.powi(2) * drop_height(&trial.scene)),
                measured: if let Rebound::Rising(peak) | Rebound::Peaked(peak) = rebound { Some(peak) } else { None },
                is_final: matches!(rebound, Rebound::Peaked(_)),
            }
        };
        let mut sheet = Sheet::new(
            "A ball of restitution e rebounds to e² of its drop height, whatever its mass.",
            "Heights are of the undersides. Bars show the first rebound, and arrows the velocity.",
            trial.moving().map(row).collect(),
        );
        sheet.rule_out_if(trial.gravity() <= 0.0, "Nothing pulls the balls down, so they never bounce.");
        sheet.rule_out_bodies(|id| trial.body(id).linear_damping > 0.0, "The formula leaves out damping.");
        if trial.moving().any(|id| trial.on_ground(id).restitution != trial.body(id).material.restitution) {
            sheet.caveats.push("Each e is the ball's or the ground's, whichever is larger.".into());
        }
        sheet
    }

    fn chart(&self) -> Chart {
        Chart::new("Height", "m")
    }

    fn samples(&self, trial: &Trial) -> Vec<Sample> {
        let sample = |id: usize| {
            let (tag, height) = (Tag::nth(id - 1), trial.seen[id].position.y - half_size(trial.body(id)));
            Sample::new(tag.letter, height.max(0.0)).coloured(tag.colour)
        };
        trial.moving().map(sample).collect()
    }

    fn pitch(&self) -> f64 {
        SIDE_ON
    }

    fn stage(&self, trial: &Trial) -> Stage {
        let (half_width, ball) = (2.5 * lane_width(&trial.scene), trial.body(1));
        let top = DVec3::new(half_width, ball.position.y + half_size(ball), 0.0);
        Stage { min: DVec3::NEG_X * half_width, max: top, margins: [60.0, 44.0, 20.0, 96.0] }
    }

    fn draw(&self, trial: &Trial, sheet: &Sheet, drawing: &mut Drawing) {
        let (height, lane) = (drop_height(&trial.scene), DVec3::X * lane_width(&trial.scene));
        let (foot, start) = (-2.5 * lane, DVec3::Y * height);
        drawing.ruler(foot, DVec3::Y, [0.0, height], 5.0 * lane);
        drawing.line(foot, -foot, INK, 2.0);
        drawing.starting_line(foot + start, -foot + start);
        let text = format!("start, {}", amount(height, "m"));
        drawing.label(foot + start, Align2::LEFT_TOP, text, Lettering::Note(INK));

        let impact_speed = (2.0 * trial.gravity().abs() * height).sqrt().max(1e-3);
        for (id, row) in trial.moving().zip(&sheet.rows) {
            let spot = trial.body(id).position.with_y(0.0);
            let point = drawing.point;
            let below = |points: f64| spot - DVec3::Y * points * point;
            drawing.label(below(8.0), Align2::CENTER_TOP, &row.name, Lettering::Tagged(row.tag));
            if let Some(peak) = row.textbook {
                let mark = spot.with_y(peak);
                drawing.textbook_mark(mark - 0.45 * lane, mark + 0.45 * lane);
                // Below the ground, since the ball passes through every place near its mark.
                let text = format!("e²h = {}", amount(peak, "m"));
                drawing.label(below(29.0), Align2::CENTER_TOP, text, Lettering::Note(TEXTBOOK));
            }
            if let Some(peak) = row.measured {
                let beside = spot + 0.36 * lane;
                drawing.bar(beside, beside.with_y(peak), row.tag.colour, 7.0);
            }
            let arrow = trial.seen[id].velocity * ARROW_SHARE * height / impact_speed;
            drawing.arrow(trial.shown(id), arrow, INK);
            drawing.badge(trial.shown(id), row.tag);
        }
    }
}
