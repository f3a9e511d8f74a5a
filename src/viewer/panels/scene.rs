//! Choosing a scene, running it and saving it.

use std::sync::LazyLock;

use egui::Ui;

use super::super::app::App;
use super::super::clock::SPEEDS;
use super::super::files::Saved;
use super::super::keys::Action;
use super::super::lesson::TOPICS;
use super::heading;
use crate::BodyKind;
use crate::front_end::text::count;
use crate::gpu::IN_BROWSER;
use crate::scene::{BUILT_INS, BuiltIn, Scene};

/// Picking a scene by name never loads more than this, so that a slip of the mouse does not freeze a slow device.
const MOST_UNASKED: usize = 20_000;

/// How many dynamic bodies each built-in scene has when it is picked.
static SIZES: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let counted = |scene: Scene| scene.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic).count();
    let fixed = |scene: &BuiltIn| Scene::built_in(scene.name, None, 1).map_or(0, counted);
    BUILT_INS.iter().map(|scene| count_when_picked(scene).unwrap_or_else(|| fixed(scene))).collect()
});

fn count_when_picked(scene: &BuiltIn) -> Option<usize> {
    scene.default_count.map(|count| count.min(MOST_UNASKED))
}

pub fn picker(ui: &mut Ui, app: &mut App) {
    heading(ui, "Scene");
    let name = app.source.name();
    ui.horizontal(|ui| {
        let list = egui::ComboBox::from_id_salt("scene").selected_text(&name).width(150.0).height(560.0).truncate();
        list.show_ui(ui, |ui| scene_list(ui, app));
        // A page has its own button, since a browser opens its dialogue only in direct answer to a click.
        if !IN_BROWSER && ui.button("Open a file…").clicked() {
            app.actions.push(Action::Choose(None));
        }
    });
    if let Some(count) = app.count_wanted.as_mut().filter(|_| app.session.lesson.is_none()) {
        ui.horizontal(|ui| {
            let speed = *count as f64 / 100.0;
            let field = egui::DragValue::new(count).range(1..=crate::limits::MAX_BODIES).speed(speed).suffix(" bodies");
            let response = ui.add(field);
            if ui.button("Load").clicked()
                || (response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)))
            {
                app.actions.push(Action::Open(app.source.other_built_in(&name, Some(*count))));
            }
        });
    }
}

fn scene_list(ui: &mut Ui, app: &mut App) {
    ui.set_min_width(210.0);
    let is_lesson = |scene: &BuiltIn| TOPICS.iter().any(|topic| topic.name() == scene.name);
    for (title, lessons) in [("Lessons", true), ("Benchmarks and demonstrations", false)] {
        if !lessons {
            ui.separator();
        }
        ui.strong(title);
        for (scene, size) in BUILT_INS.iter().zip(&*SIZES).filter(|(scene, _)| is_lesson(scene) == lessons) {
            let entry = egui::Button::selectable(scene.name == app.source.name(), scene.name);
            let entry = entry.right_text(format!("{} bodies", count(*size))).min_size(egui::vec2(210.0, 0.0));
            if ui.add(entry).on_hover_text(scene.description).clicked() {
                app.actions.push(Action::Open(app.source.other_built_in(scene.name, count_when_picked(scene))));
            }
        }
    }
}

pub fn transport(ui: &mut Ui, app: &mut App) {
    let pause = if app.clock.paused { "Play" } else { "Pause" };
    buttons(
        ui,
        app,
        [(pause, Action::Pause), ("Step", Action::Step), ("Reset", Action::Reset), ("Frame", Action::Frame)],
    );
    ui.add(egui::Slider::new(&mut app.clock.speed, SPEEDS).logarithmic(true).max_decimals(2).text("× speed"));
    buttons(ui, app, [("Throw a ball", Action::Throw), ("Drop boxes", Action::Drop)]);
}

pub fn files(ui: &mut Ui, app: &mut App) {
    buttons(
        ui,
        app,
        [
            ("Scene, as edited", Action::Save(Saved::EditedScene)),
            ("Scene, as it is now", Action::Save(Saved::SceneNow)),
        ],
    );
    buttons(
        ui,
        app,
        [
            ("Screenshot", Action::Save(Saved::Screenshot)),
            ("Plots", Action::Save(Saved::Plots)),
            ("Snapshot", Action::Save(Saved::Snapshot)),
        ],
    );
}

fn buttons<const COUNT: usize>(ui: &mut Ui, app: &mut App, row: [(&str, Action); COUNT]) {
    ui.horizontal(|ui| {
        for (label, action) in row {
            let is_enabled = app.session.batch.is_none() || !action.needs_a_lone_world();
            if ui.add_enabled(is_enabled, egui::Button::new(label).min_size(egui::vec2(56.0, 22.0))).clicked() {
                app.actions.push(action);
            }
        }
    });
}
