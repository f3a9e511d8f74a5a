//! The world's settings, and the picture's.

use clap::ValueEnum;
use egui::Ui;

use super::super::app::App;
use super::super::edit::Edit;
use super::super::keys::Action;
use super::{heading, slider};
use crate::front_end::look::ColourBy;
use crate::front_end::text::option;
use crate::render::{Colouring, JointDisplay};

pub fn world(ui: &mut Ui, app: &mut App) {
    heading(ui, "World");
    let (mut settings, up) = (app.session.world().settings().clone(), app.session.up);
    let mut downward = 0.0 - settings.gravity.dot(up);
    if ui.add(slider(&mut downward, 0.0..=30.0, "gravity, m/s²")).changed() {
        settings.gravity = settings.gravity.reject_from(up) - downward * up;
        app.edits.push(Edit::Settings(settings));
    }
    let world = app.session.world();
    for warning in world.tuning().warning.into_iter().chain(world.warnings().iter().map(ToString::to_string)) {
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    }
}

pub fn solver(ui: &mut Ui, app: &mut App) {
    let (tuning, before) = (app.session.world().tuning(), app.session.world().settings());
    let mut settings = before.clone();
    let mut substeps = tuning.substeps.min(crate::limits::MAX_SUBSTEPS);
    if ui.add(slider(&mut substeps, 1..=crate::limits::MAX_SUBSTEPS, "substeps")).changed() {
        settings.substeps = Some(substeps);
    }
    ui.horizontal(|ui| {
        let mut chosen = settings.substeps.is_none();
        if ui.checkbox(&mut chosen, "Choose substeps").changed() {
            settings.substeps = (!chosen).then_some(substeps);
        }
        ui.checkbox(&mut settings.sleeping, "Sleeping");
    });
    if settings != *before {
        app.edits.push(Edit::Settings(settings));
    }
    let mut comparing = app.session.is_comparing();
    let checkbox = egui::Checkbox::new(&mut comparing, "Compare the GPU with the CPU");
    let why_not = format!("This world runs on the CPU. Start with {}.", option("backend", "gpu"));
    if ui.add_enabled(app.session.world().gpu().is_some(), checkbox).on_disabled_hover_text(why_not).changed() {
        app.actions.push(Action::Compare);
    }
}

pub fn picture(ui: &mut Ui, app: &mut App) {
    let view = &mut app.viewport.view;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for choice in ColourBy::value_variants() {
            let name = format!("{choice:?}").to_lowercase();
            if ui.selectable_value(&mut view.colouring, (*choice).into(), name).changed() {
                view.ramp_top = None;
            }
        }
    });
    if matches!(view.colouring, Colouring::Speed | Colouring::Mass | Colouring::Load) {
        ui.horizontal(|ui| {
            ui.label("Top of the scale");
            for (label, factor) in [("÷ 2", 0.5), ("× 2", 2.0)] {
                if ui.button(label).clicked() {
                    let top = app.session.legend(&mut app.viewport.renderer, view).range.map_or(1.0, |[_, top]| top);
                    view.ramp_top = Some((top * factor).clamp(1e-9, 1e18));
                }
            }
        });
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut app.viewport.show_contacts, "Contacts");
        ui.checkbox(&mut view.see_through_walls, "Glass walls");
        ui.checkbox(&mut view.grid, "Grid");
    });
    ui.horizontal(|ui| {
        ui.label("Joints");
        for (display, label) in
            [(JointDisplay::Hidden, "None"), (JointDisplay::Visible, "Visible"), (JointDisplay::All, "All")]
        {
            ui.selectable_value(&mut view.joints, display, label);
        }
    });
}
