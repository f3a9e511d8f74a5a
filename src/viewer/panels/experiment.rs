//! An experiment's own control, and its table of textbook and measured values.

use egui::{Sense, SliderClamping, Ui};

use super::super::app::App;
use super::super::keys::Action;
use super::super::lesson::paint;
use super::{heading, shared_slider};

pub fn show(ui: &mut Ui, app: &mut App) {
    let Some(lesson) = &app.session.lesson else { return };
    heading(ui, "Experiment");
    let control = lesson.control();
    let set = shared_slider(ui, control.values, control.range, control.label, |slider| {
        let slider = slider.clamping(SliderClamping::Edits);
        if control.is_count { slider.integer() } else { slider.logarithmic(true) }
    });
    app.actions.extend(set.map(Action::Vary));

    let sheet = lesson.sheet();
    let (height, places) = paint::sheet(ui.painter(), ui.cursor().min, &sheet);
    let response = ui.allocate_response(egui::vec2(paint::SHEET_WIDTH, height), Sense::CLICK);
    let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
    if let Some(index) = clicked.and_then(|pointer| places.iter().position(|place| place.contains(pointer))) {
        app.viewport.view.selected = sheet.rows[index].body.and_then(|id| app.session.world().handle_at(id as u32));
    }
}
