//! The selected body's properties, or every body's.

use egui::Ui;
use tumble::BodyKind;

use super::super::app::App;
use super::super::edit::{Edit, Property};
use super::{heading, slider};

pub fn show(ui: &mut Ui, app: &mut App) {
    let world = app.session.world();
    let selected = app.viewport.view.selected.and_then(|handle| Some((handle, world.body(handle).ok()?)));
    let first_dynamic = || world.bodies().find(|(_, body)| body.kind == BodyKind::Dynamic);
    let Some((handle, body)) = selected.or_else(first_dynamic) else {
        heading(ui, "No dynamic bodies");
        return;
    };
    heading(ui, &app.selected_name().unwrap_or("All bodies".into()));
    if selected.is_some() {
        ui.checkbox(&mut app.edit_all, "Give changes to all bodies");
    } else {
        ui.weak("Click a body to change it alone.");
    }
    let target = (selected.is_some() && !app.edit_all).then_some(handle);

    // Three decades either side of the mass that its size suggests. They must not move with the slider.
    let (min, max) = body.shape.bounds();
    let usual_mass = 10f64.powf((1000.0 * (max - min).element_product()).max(1e-6).log10().round());
    let rows = [
        (Property::Mass, "mass, kg", 1e-3 * usual_mass..=1e3 * usual_mass),
        (Property::Friction, "friction", 0.0..=1.5),
        (Property::Restitution, "restitution", 0.0..=1.0),
        (Property::RollingResistance, "rolling resistance", 0.0..=0.3),
        (Property::LinearDamping, "damping, 1/s", 0.0..=5.0),
        (Property::AngularDamping, "spin damping, 1/s", 0.0..=5.0),
    ];
    for (property, label, range) in rows {
        let mut value = property.of(body);
        let widget = slider(&mut value, range, label).logarithmic(property == Property::Mass);
        if ui.add_enabled(property.applies_to(body), widget).changed() {
            app.edits.push(Edit::Property(target, property, value));
        }
    }
}
