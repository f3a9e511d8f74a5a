//! A column of cubes. At rest the forces on any part of it balance, so what holds a cube up equals the weight of that
//! cube and all those above it.

use egui::Align2;
use glam::DVec3;

use super::super::chart::{Chart, Sample};
use super::super::units::amount;
use super::drawing::{Drawing, INK, Lettering, Stage, TEXTBOOK};
use super::sheet::{Colour, Row, Sheet, Tag};
use super::trial::Trial;
use super::{Control, SIDE_ON, Topic};
use crate::scene::{Experiment, Scene};

/// Of the cubes that have no row, and of their bars.
const PALE: Colour = [232, 224, 206];
const PLAIN_BAR: Colour = [96, 108, 126];
/// The plane of the cubes' front faces, in which everything is drawn, m.
const FRONT: f64 = 0.5;
/// A cube that is this far from where it began has fallen, m.
const FALLEN: f64 = 0.5;

pub struct Stack;

/// The ids of the top, middle and bottom cubes, as far as they differ. A cube is a metre high, and cube n is the nth
/// from the ground.
fn singled_out(cubes: usize) -> Vec<(usize, &'static str)> {
    let mut chosen = vec![(cubes, "top cube"), (cubes / 2 + 1, "middle cube"), (1, "bottom cube")];
    chosen.dedup_by_key(|(id, _)| *id);
    chosen
}

/// Of a cube and all above it, N.
fn weight_from(trial: &Trial, id: usize) -> f64 {
    (id..trial.moving().end).map(|id| trial.mass(id) * trial.gravity()).sum()
}

/// That of the bar for the whole weight, m.
fn longest_bar(trial: &Trial) -> f64 {
    (0.4 * trial.moving().len() as f64).max(1.0)
}

impl Topic for Stack {
    fn name(&self) -> &'static str {
        "stack"
    }

    fn dress(&self, scene: &mut Scene) {
        scene.bodies[1..].iter_mut().for_each(|cube| cube.colour = Some(PALE));
        for (index, (id, _)) in singled_out(scene.bodies.len() - 1).into_iter().enumerate() {
            scene.bodies[id].colour = Some(Tag::nth(index).colour);
        }
    }

    fn control(&self, scene: &Scene) -> Control {
        Control { label: "cubes", range: 1.0..=60.0, is_count: true, values: [(scene.bodies.len() - 1) as f64; 2] }
    }

    /// New cubes are like the bottom one.
    fn vary(&self, scene: &mut Scene, cubes: f64) {
        let places = Experiment::Stack { cubes: cubes as usize }.scene().bodies;
        scene.bodies.resize(places.len(), scene.bodies[1].clone());
        scene.bodies.iter_mut().zip(places).for_each(|(body, place)| body.position = place.position);
    }

    fn sheet(&self, trial: &Trial) -> Sheet {
        let cubes = trial.moving().len();
        let is_final = trial.time > 0.0 && trial.seen.iter().all(|seen| seen.velocity.y.abs() < 1e-4);
        let row = |(index, (id, name)): (usize, (usize, &str))| Row {
            tag: Tag::nth(index),
            body: Some(id),
            name: name.into(),
            quantity: "Force beneath",
            unit: "N",
            textbook: Some(weight_from(trial, id)),
            measured: (trial.time > 0.0).then_some(trial.seen[id].support),
            is_final,
        };
        let mut rows: Vec<_> = singled_out(cubes).into_iter().enumerate().map(row).collect();
        let (textbook, measured) = (Some(cubes as f64), Some(trial.seen[cubes].position.y + 0.5));
        rows.push(Row { quantity: "Height of top face", unit: "m", textbook, measured, ..rows[0].clone() });
        let mut sheet = Sheet::new(
            "In a column at rest, the force beneath a cube is its own weight plus that of all above it.",
            "Each bar is the force beneath a cube. The lowest is what the ground bears.",
            rows,
        );
        sheet.rule_out_if(trial.gravity() < 0.0, "Gravity pulls upwards, so nothing rests on the ground.");
        let has_fallen = trial.moving().any(|id| trial.seen[id].position.distance(trial.body(id).position) > FALLEN);
        sheet.rule_out_if(has_fallen, "The column has fallen. More substeps make a tall or top-heavy one stiffer.");
        if trial.seen.iter().any(|seen| seen.asleep) {
            sheet
                .caveats
                .push("Sleep has frozen the forces before they settled. Turn it off for the true ones.".into());
        }
        sheet
    }

    fn chart(&self) -> Chart {
        Chart::new("Force beneath", "N")
    }

    fn samples(&self, trial: &Trial) -> Vec<Sample> {
        let sample = |(index, (id, _)): (usize, (usize, _))| {
            Sample::new(Tag::nth(index).letter, trial.seen[id].support).coloured(Tag::nth(index).colour)
        };
        singled_out(trial.moving().len()).into_iter().enumerate().map(sample).collect()
    }

    fn needs_contacts(&self) -> bool {
        true
    }

    fn pitch(&self) -> f64 {
        SIDE_ON
    }

    fn stage(&self, trial: &Trial) -> Stage {
        let max = DVec3::new(0.7 + longest_bar(trial), trial.moving().len() as f64, FRONT);
        Stage { min: DVec3::new(-0.5, 0.0, -FRONT), max, margins: [190.0, 66.0, 90.0, 50.0] }
    }

    fn draw(&self, trial: &Trial, sheet: &Sheet, drawing: &mut Drawing) {
        let at = |x: f64, y: f64| DVec3::new(x, y, FRONT);
        let (height, left, right) = (trial.moving().len() as f64, -0.5 - 125.0 * drawing.point, 0.7);
        drawing.ruler(at(left, 0.0), DVec3::Y, [0.0, height], DVec3::X * (-0.5 - left));
        let (has_textbook, top) = (sheet.rows[0].textbook.is_some(), amount(height, "m"));
        if has_textbook {
            drawing.textbook_mark(at(left, height), at(right, height));
            let text = format!("start and textbook, {top}");
            drawing.label(at(right, height), Align2::LEFT_BOTTOM, text, Lettering::Note(TEXTBOOK));
        } else {
            drawing.starting_line(at(left, height), at(right, height));
            drawing.label(at(right, height), Align2::LEFT_BOTTOM, format!("start, {top}"), Lettering::Note(INK));
        }

        let metres_per_newton = longest_bar(trial) / weight_from(trial, 1).abs().max(1e-9);
        // A blow can be a thousand times the weight.
        let tip = |id: usize, force: f64| {
            at(right + (force * metres_per_newton).clamp(0.0, 3.0 * longest_bar(trial)), (id - 1) as f64)
        };
        for id in trial.moving() {
            let row = sheet.rows.iter().find(|row| row.body == Some(id));
            let (force, lift) = (trial.seen[id].support, DVec3::Y * if id == 1 { 3.0 * drawing.point } else { 0.0 });
            let (colour, width) = row.map_or((PLAIN_BAR, 4.0), |row| (row.tag.colour, 8.0));
            drawing.bar(tip(id, 0.0) + lift, tip(id, force) + lift, colour, width);
            if has_textbook && id > 1 {
                drawing.textbook_mark(tip(id - 1, weight_from(trial, id - 1)), tip(id, weight_from(trial, id)));
            }
            // Between the middle cube and the bottom one, whose bars have figures.
            if has_textbook && row.is_none() && id == trial.moving().len() / 4 + 1 {
                let beyond = tip(id, weight_from(trial, id)) + DVec3::X * 10.0 * drawing.point;
                drawing.label(beyond, Align2::LEFT_CENTER, "weight above", Lettering::Note(TEXTBOOK));
            }
            let Some(row) = row else { continue };
            drawing.label(trial.shown(id) + at(-0.5, 0.0), Align2::RIGHT_CENTER, &row.name, Lettering::Tagged(row.tag));
            if row.measured.is_some() {
                let [_, measured] = row.cells();
                let beyond = tip(id, force.max(weight_from(trial, id))) + DVec3::X * 8.0 * drawing.point;
                drawing.label(beyond + lift, Align2::LEFT_CENTER, measured, Lettering::Note(INK));
            }
        }
    }
}
