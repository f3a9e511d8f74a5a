//! An experiment's own control, and its table of textbook and measured values.

use egui::Ui;
use tumble::scene::Experiment;

use super::super::app::App;
use super::super::keys::Action;
use super::heading;

pub fn show(ui: &mut Ui, app: &mut App) {
    let (Some(lab), Some(scene)) = (&app.session.probes.lab, app.session.scene()) else { return };
    heading(ui, "Experiment");
    ui.label(lab.what_to_look_for());
    let mut experiment = lab.experiment;
    let control = match &mut experiment {
        Experiment::Bounce { height } => egui::Slider::new(height, 0.5..=20.0).text("drop height, m"),
        Experiment::Stack { cubes } => egui::Slider::new(cubes, 1..=60).text("cubes"),
        Experiment::Plough { mass_ratio } => {
            egui::Slider::new(mass_ratio, 1.0..=10_000.0).logarithmic(true).text("mass ratio")
        }
        Experiment::Ice { friction } => egui::Slider::new(friction, 0.02..=1.0).logarithmic(true).text("friction μ"),
        _ => return,
    };
    if ui.add(control.clamping(egui::SliderClamping::Edits).update_while_editing(false)).changed() {
        app.actions.push(Action::Vary(experiment));
    }
    egui::Grid::new("readings").striped(true).min_col_width(84.0).show(ui, |ui| {
        for title in ["", "textbook", "measured"] {
            ui.weak(title);
        }
        ui.end_row();
        for reading in lab.readings(scene, &app.session.probes.states) {
            ui.label(reading.name);
            let decimals = if reading.textbook < 1000.0 { 3 } else { 0 };
            for value in [Some(reading.textbook), reading.measured] {
                ui.label(value.map_or("…".into(), |value| format!("{value:.decimals$} {}", reading.unit)));
            }
            ui.end_row();
        }
    });
}
