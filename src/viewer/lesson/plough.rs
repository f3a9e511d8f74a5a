//! A block slides into a wall of cubes. The forces between them cancel in pairs, so if nothing else pushes along x
//! their total momentum is kept, and their centre of mass goes on at a steady speed.

use std::ops::Range;

use egui::Align2;
use glam::DVec3;

use super::super::chart::{Chart, Sample};
use super::super::edit::{Property, ends_of};
use super::super::units::{plain, span};
use super::drawing::{Drawing, INK, Lettering, Stage, TEXTBOOK};
use super::sheet::{COLOURS, Row, Sheet, Tag};
use super::trial::{Trial, half_size};
use super::{Control, Topic};
use crate::Mass;
use crate::scene::Scene;

const BLOCK: usize = 1;
/// Half the width of the ruled ground, m.
const EDGE: f64 = 8.0;
/// The z of the trails of the block and of the centre of mass. They run beside the ruler, clear of the wall.
const TRAILS: [f64; 2] = [7.2, 6.0];
/// An arrow is as long as the way covered in this time, s.
const ARROW_TIME: f64 = 0.6;

pub struct Plough;

/// Several bodies taken as one.
struct System {
    mass: f64,
    centre: DVec3,
    velocity: DVec3,
}

impl System {
    fn of(trial: &Trial, ids: Range<usize>, motion: impl Fn(usize) -> (DVec3, DVec3)) -> Self {
        let mass: f64 = ids.clone().map(|id| trial.mass(id)).sum();
        let mean = |value: &dyn Fn(usize) -> DVec3| ids.clone().map(|id| trial.mass(id) / mass * value(id)).sum();
        Self { mass, centre: mean(&|id| motion(id).0), velocity: mean(&|id| motion(id).1) }
    }

    /// The block, the cubes, and both, with the positions that `position` gives.
    fn three(trial: &Trial, position: impl Fn(usize) -> DVec3) -> [Self; 3] {
        let parts = [BLOCK..BLOCK + 1, BLOCK + 1..trial.moving().end, trial.moving()];
        parts.map(|ids| Self::of(trial, ids, |id| (position(id), trial.seen[id].velocity)))
    }

    fn seen(trial: &Trial) -> [Self; 3] {
        Self::three(trial, |id| trial.seen[id].position)
    }

    fn shown(trial: &Trial) -> [Self; 3] {
        Self::three(trial, |id| trial.shown(id))
    }

    fn at_start(trial: &Trial) -> Self {
        Self::of(trial, trial.moving(), |id| (trial.body(id).position, trial.body(id).velocity))
    }

    /// Along x, N·s.
    fn momentum(&self) -> f64 {
        self.mass * self.velocity.x
    }
}

fn mean_cube_mass(scene: &Scene) -> f64 {
    let cubes = &scene.bodies[BLOCK + 1..];
    cubes.iter().map(|cube| Property::Mass.of(cube)).sum::<f64>() / cubes.len() as f64
}

/// The ends of the trails of the block's front and of the centre of mass.
fn trail_ends(trial: &Trial, [block, _, both]: &[System; 3]) -> [DVec3; 2] {
    let front = block.centre.x + half_size(trial.body(BLOCK));
    [DVec3::new(front, 0.0, TRAILS[0]), DVec3::new(both.centre.x, 0.0, TRAILS[1])]
}

impl Topic for Plough {
    fn name(&self) -> &'static str {
        "plough"
    }

    fn dress(&self, scene: &mut Scene) {
        scene.bodies[BLOCK..].iter_mut().for_each(|cube| cube.colour = Some(COLOURS[1]));
        scene.bodies[BLOCK].colour = Some(COLOURS[0]);
    }

    fn control(&self, scene: &Scene) -> Control {
        let ratio = Property::Mass.of(&scene.bodies[BLOCK]) / mean_cube_mass(scene);
        Control { label: "block ÷ one cube", range: 1.0..=10_000.0, is_count: false, values: [ratio; 2] }
    }

    fn vary(&self, scene: &mut Scene, mass_ratio: f64) {
        scene.bodies[BLOCK].mass = Mass::Total(mass_ratio * mean_cube_mass(scene));
    }

    fn sheet(&self, trial: &Trial) -> Sheet {
        let (now, start) = (System::seen(trial), System::at_start(trial));
        let names = [format!("block, {} kg", plain(now[0].mass)), format!("cubes, {} kg", plain(now[1].mass))];
        let row = |index: usize, name: &str, textbook| Row {
            tag: Tag::nth(index),
            body: (index == 0).then_some(BLOCK),
            name: name.into(),
            quantity: "Momentum",
            unit: "N·s",
            textbook,
            measured: Some(now[index].momentum()),
            is_final: true,
        };
        let speed = |index: usize, name: &str, textbook| {
            let measured = Some(now[index].velocity.x);
            Row { quantity: "Speed", unit: "m/s", measured, ..row(index, name, textbook) }
        };
        let mut sheet = Sheet::new(
            "On frictionless ground the cubes gain just the momentum that the block loses, so the centre of mass \
             keeps its speed.",
            "Momentum and speed are along the ruler. The textbook gives the total, not the shares. Arrows show velocity, \
             and dots are half a second apart.",
            vec![
                row(0, &names[0], None),
                row(1, &names[1], None),
                row(2, "both", Some(start.momentum())),
                speed(0, "block", None),
                speed(2, "centre of mass", Some(start.velocity.x)),
            ],
        );
        let friction = ends_of(trial.moving().map(|id| trial.on_ground(id).friction));
        let caveat = format!("Friction against the ground, μ = {}, takes momentum away.", span(friction));
        sheet.rule_out_if(friction[1] > 0.0, &caveat);
        let is_damped = trial.moving().any(|id| trial.body(id).linear_damping > 0.0);
        sheet.rule_out_if(is_damped, "Damping takes momentum away.");
        sheet
    }

    fn chart(&self) -> Chart {
        Chart::new("Momentum", "N·s")
    }

    fn samples(&self, trial: &Trial) -> Vec<Sample> {
        let sample = |(index, system): (usize, &System)| {
            Sample::new(Tag::nth(index).letter, system.momentum()).coloured(COLOURS[index])
        };
        System::seen(trial).iter().enumerate().map(sample).collect()
    }

    fn tracked(&self, trial: &Trial) -> Vec<DVec3> {
        trail_ends(trial, &System::seen(trial)).into()
    }

    fn pitch(&self) -> f64 {
        50.0
    }

    /// It holds still until the block nears its edge, and then goes along with the block and the centre of mass.
    fn stage(&self, trial: &Trial) -> Stage {
        let ([block, _, both], start) = (System::shown(trial), trial.body(BLOCK).position.x);
        let [rear, front] = ends_of([block.centre.x, both.centre.x]);
        let right = (front + 6.0).max(start + 22.0);
        let left = (rear - 2.0).min(right - 24.0);
        let (min, max) = (DVec3::new(left, 0.0, -EDGE), DVec3::new(right, 3.2, EDGE));
        Stage { min, max, margins: [20.0, 30.0, 20.0, 50.0] }
    }

    fn draw(&self, trial: &Trial, sheet: &Sheet, drawing: &mut Drawing) {
        let (shown, stage) = (System::shown(trial), self.stage(trial));
        let zero = trial.body(BLOCK).position.x + half_size(trial.body(BLOCK));
        let across = |x: f64| [EDGE, -EDGE].map(|z| DVec3::new(x, 0.0, z));
        let ([near, far], width) = (across(zero), stage.max.x - stage.min.x);
        let ruled = [(stage.min.x - width - zero).max(0.0), stage.max.x + width - zero];
        drawing.ruler(near, DVec3::X, ruled, far - near);
        drawing.starting_line(near, far);
        drawing.label(far, Align2::CENTER_BOTTOM, "start", Lettering::Note(INK));

        if let Some(speed) = sheet.rows.last().and_then(|row| row.textbook) {
            let [near, far] = across(System::at_start(trial).centre.x + speed * trial.shown_time);
            drawing.textbook_mark(near, far);
            drawing.label(far, Align2::LEFT_BOTTOM, "textbook centre of mass", Lettering::Note(TEXTBOOK));
        }
        for ((trail, end), index) in trail_ends(trial, &shown).into_iter().enumerate().zip([0, 2]) {
            drawing.trail(trial.trail(trail), end, COLOURS[index]);
        }
        // The centre of mass is marked on the ground too, where it can be compared with the textbook's line.
        let [block, cubes, both] = &shown;
        let foot = DVec3::new(both.centre.x, 0.0, TRAILS[1]);
        let wall = format!("centre of the {} cubes", trial.moving().len() - 1);
        let marked = [(block.centre, block, "block"), (cubes.centre, cubes, &wall), (foot, both, "centre of mass")];
        for (index, (at, system, name)) in marked.into_iter().enumerate() {
            drawing.arrow(at, DVec3::X * system.velocity.x * ARROW_TIME, INK);
            drawing.badge(at, Tag::nth(index));
            drawing.label(at + DVec3::Y * 10.0 * drawing.point, Align2::CENTER_BOTTOM, name, Lettering::Note(INK));
        }
    }
}
