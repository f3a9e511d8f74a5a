//! Choosing a scene, running it and saving it.

use egui::Ui;
use tumble::scene::BUILT_INS;

use super::super::app::App;
use super::super::clock::SPEEDS;
use super::super::files::Saved;
use super::super::keys::Action;
use super::heading;

/// Picking a scene by name never loads more than this, so that a slip of the mouse does not freeze a slow device.
const MOST_UNASKED: usize = 20_000;

pub fn picker(ui: &mut Ui, app: &mut App) {
    heading(ui, "Scene");
    let name = app.source.name();
    ui.horizontal(|ui| {
        egui::ComboBox::from_id_salt("scene").selected_text(&name).width(110.0).height(400.0).truncate().show_ui(
            ui,
            |ui| {
                for scene in BUILT_INS {
                    if ui.selectable_label(scene.name == name, scene.name).on_hover_text(scene.description).clicked() {
                        let count = scene.default_count.map(|count| count.min(MOST_UNASKED));
                        app.actions.push(Action::Open(app.source.other_built_in(scene.name, count)));
                    }
                }
            },
        );
        if let Some(count) = &mut app.count_wanted {
            let speed = *count as f64 / 100.0;
            let field =
                egui::DragValue::new(count).range(1..=tumble::limits::MAX_BODIES).speed(speed).suffix(" bodies");
            let response = ui.add(field);
            if ui.button("Load").clicked()
                || (response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)))
            {
                app.actions.push(Action::Open(app.source.other_built_in(&name, Some(*count))));
            }
        }
    });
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
    heading(ui, "Save");
    buttons(
        ui,
        app,
        [
            ("Scene, as edited", Action::Save(Saved::EditedScene)),
            ("Scene, as it is now", Action::Save(Saved::SceneNow)),
        ],
    );
    buttons(ui, app, [("Screenshot", Action::Save(Saved::Screenshot)), ("Plots", Action::Save(Saved::Plots))]);
}

fn buttons<const COUNT: usize>(ui: &mut Ui, app: &mut App, row: [(&str, Action); COUNT]) {
    ui.horizontal(|ui| {
        for (label, action) in row {
            if ui.add(egui::Button::new(label).min_size(egui::vec2(56.0, 22.0))).clicked() {
                app.actions.push(action);
            }
        }
    });
}
