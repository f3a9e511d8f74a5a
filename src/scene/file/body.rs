//! Bodies and materials.

use super::material::{Materials, apply_density, apply_groups, apply_surface, colour};
use super::motion;
use super::shape::Shapes;
use super::value::{Read, Table, Value};
use crate::input::Folder;
use crate::{Body, BodyKind, Mass, Shape};

pub const KINDS: &[(&str, BodyKind)] =
    &[("dynamic", BodyKind::Dynamic), ("static", BodyKind::Static), ("kinematic", BodyKind::Kinematic)];
pub const MATERIAL_KEYS: &[&str] = &[
    "density",
    "friction",
    "restitution",
    "rolling_resistance",
    "friction_combine",
    "restitution_combine",
    "colour",
    "color",
];
/// What a body shares with lattices and emitters, beside the material's keys.
pub const COMMON_KEYS: &[&str] = &[
    "name",
    "kind",
    "shape",
    "material",
    "rotation",
    "velocity",
    "angular_velocity",
    "mass",
    "linear_damping",
    "angular_damping",
    "force",
    "torque",
    "groups",
    "mask",
    "sensor",
    "centre_of_mass",
    "center_of_mass",
    "inertia",
    "inertia_rotation",
    "lock",
    "gravity_scale",
    "surface_velocity",
    "keyframes",
    "shake",
];

/// A file's named materials and shapes.
pub struct Library<'a> {
    pub materials: Materials<'a>,
    pub shapes: Shapes<'a>,
}

impl<'a> Library<'a> {
    /// Checks every definition, used or not. With no `folder`, shapes may name no file.
    pub fn read(top: Table<'a>, folder: Option<Folder<'a>>) -> Read<Self> {
        let named = |key: &str| {
            let remedy = |value: Value| value.fault(format!("is out of place: head each named one with [{key}.NAME]"));
            top.read(key, |value| {
                let table = value.table().ok().filter(|table| table.entries().all(|entry| entry.table().is_ok()));
                table.ok_or_else(|| remedy(value))
            })
        };
        let materials = Materials::read(named("material")?, &top.tables("pair")?)?;
        Ok(Self { shapes: Shapes::read(named("shape")?, folder, materials.clone())?, materials })
    }

    pub fn single_body(&mut self, table: Table) -> Read<Body> {
        table.allow(&[COMMON_KEYS, MATERIAL_KEYS, &["position"]])?;
        table.require("shape", "{ type = \"box\", size = [1, 1, 1] }")?;
        let body = self.changed_body(table, Body::dynamic(Shape::Plane))?;
        motion::warn_of_unused_pose(table, &body);
        Ok(body)
    }

    pub fn changed_body(&mut self, table: Table, mut body: Body) -> Read<Body> {
        table.update("shape", &mut body.shape, |value| self.shapes.get(value))?;
        self.apply(table, &mut body)?;
        table.check(body.validate())?;
        Ok(body)
    }

    /// Applies every key but `shape`.
    pub fn apply(&self, table: Table, body: &mut Body) -> Read<()> {
        if let Some(definition) = self.materials.apply_named(table, &mut body.material)? {
            apply_density(definition, body)?;
        }
        if let (Some(_), Some(density)) = (table.get("mass"), table.get("density")) {
            return Err(density.fault("and mass are both given: remove one of them"));
        }
        apply_density(table, body)?;
        // The table's own colour is the body's.
        let material_colour = body.material.colour;
        apply_surface(table, &mut body.material)?;
        (body.colour, body.material.colour) = (colour(table)?.or(body.colour), material_colour);
        if let Some(kind) = table.read("kind", |value| value.word(KINDS))? {
            body.become_kind(kind);
        }
        motion::apply(table, body)?;
        table.update("mass", &mut body.mass, |value| value.number().map(Mass::Total))?;
        table.update("name", &mut body.name, |value| value.text().map(String::from))?;
        table.update("position", &mut body.position, Value::vector)?;
        table.update("rotation", &mut body.rotation, Value::rotation)?;
        table.update("velocity", &mut body.velocity, Value::vector)?;
        table.update("angular_velocity", &mut body.angular_velocity, Value::vector)?;
        table.update("linear_damping", &mut body.linear_damping, Value::number)?;
        table.update("angular_damping", &mut body.angular_damping, Value::number)?;
        table.update("force", &mut body.force, Value::vector)?;
        table.update("torque", &mut body.torque, Value::vector)?;
        apply_groups(table, &mut body.groups)?;
        table.update("sensor", &mut body.sensor, Value::flag)
    }
}
