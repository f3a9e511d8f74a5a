//! The selected body's properties, or those of all that move.

use egui::Ui;

use super::super::app::App;
use super::super::edit::{Edit, Property};
use super::super::spread::Spread;
use super::super::units::span;
use super::{heading, shared_slider};
use crate::BodyKind;

pub fn show(ui: &mut Ui, app: &mut App) {
    if app.session.batch.is_some() {
        return;
    }
    let name = app.selected_name();
    let everyone = app.session.spread();
    let world = app.session.world();
    let selected = app.viewport.view.selected.and_then(|handle| Some((handle, world.body(handle).ok()?)));
    let first_dynamic = || world.bodies().find(|(_, body)| body.kind == BodyKind::Dynamic);
    let Some((handle, body)) = selected.or_else(first_dynamic) else {
        heading(ui, "No moving bodies");
        return;
    };
    let can_share = body.kind == BodyKind::Dynamic;
    let target = (selected.is_some() && !(app.edit_all && can_share)).then_some(handle);
    heading(ui, &name.filter(|_| target.is_some()).unwrap_or("All moving bodies".into()));
    if selected.is_some() {
        ui.add_enabled(can_share, egui::Checkbox::new(&mut app.edit_all, "Edit all moving bodies instead"));
    } else {
        ui.weak("Click a body or the ground to edit it alone.");
    }
    let spread = if target.is_some() { Spread::of(world, [body]) } else { everyone.clone() };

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
    for (property, label, range) in rows.into_iter().filter(|(property, ..)| property.applies_to(body)) {
        let logarithmic = property == Property::Mass;
        let set = shared_slider(ui, spread.ends(property), range, label, |slider| slider.logarithmic(logarithmic));
        app.edits.extend(set.map(|value| Edit::Property(target, property, value)));
    }
    // The ground's own pairs are those of all the moving bodies.
    let is_ground = everyone.ground.as_ref().is_some_and(|ground| ground.handle == handle);
    if let Some(ground) = if is_ground { everyone.ground } else { spread.ground.filter(|_| can_share) } {
        let (friction, restitution) = (span(ground.friction), span(ground.restitution));
        let other = if is_ground { "the moving bodies" } else { &ground.name };
        ui.label(format!("As a pair with {other}:\nfriction {friction}, restitution {restitution}")).on_hover_text(
            "What acts where two bodies touch comes from both. Unless the scene says otherwise, friction is the \
             geometric mean, so 0 on either side is ice, and restitution is the larger.",
        );
    }
}
