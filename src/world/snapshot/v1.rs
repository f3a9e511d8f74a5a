//! Version 1 of the snapshot's payload, encoded by postcard. These records are frozen: a change needs a new version
//! and a migration from this one. glam's vectors and quaternions are encoded as their components.

use std::collections::BTreeMap;

use glam::{DQuat, DVec2, DVec3, DVec4, IVec3};
use serde::{Deserialize, Serialize};

use crate::model::geometry::store::ShapeTable;
use crate::model::{self, command, state, tuning};
use crate::world;

/// Declares a stored record that has the same fields as a type in memory, with conversions both ways. If that type
/// changes, these stop compiling, and the stored record stays as it is.
macro_rules! mirror {
    ($name:ident = $live:path { $($field:ident: $type:ty),* $(,)? }) => {
        #[derive(Serialize, Deserialize)]
        pub struct $name { $(pub $field: $type),* }

        impl From<&$live> for $name {
            fn from(live: &$live) -> Self {
                Self { $($field: live.$field.into()),* }
            }
        }

        impl From<&$name> for $live {
            fn from(stored: &$name) -> Self {
                Self { $($field: stored.$field.into()),* }
            }
        }
    };
}

#[derive(Serialize, Deserialize)]
pub struct World {
    pub settings: Settings,
    pub clock: Clock,
    pub demand: Demand,
    pub uses: Uses,
    pub next_id: u64,
    pub shapes: ShapeTable,
    pub slots: Vec<Slot>,
    /// Each unused slot, after the number of steps until it can be used.
    pub unused_bodies: Vec<(u64, u32)>,
    pub unused_colliders: Vec<(u64, u32)>,
    /// In key order.
    pub manifolds: Vec<Manifold>,
    pub attachments: BTreeMap<String, Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
pub struct Slot {
    /// Of its present or latest body.
    pub id: u64,
    pub body: Option<Box<Body>>,
    pub motion: Motion,
}

#[derive(Serialize, Deserialize)]
pub struct Body {
    pub name: String,
    /// An index into `KINDS`.
    pub kind: u8,
    /// An index into the shape table.
    pub shape: u32,
    pub colliders: Vec<u32>,
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub angular_velocity: DVec3,
    /// Whether `mass` is a density.
    pub by_density: bool,
    pub mass: f64,
    pub material: Material,
    pub damping: [f64; 2],
    pub force: DVec3,
    pub torque: DVec3,
    pub groups: Groups,
    pub sensor: bool,
}

pub const KINDS: [model::BodyKind; 3] = [model::BodyKind::Dynamic, model::BodyKind::Static, model::BodyKind::Kinematic];

mirror!(Settings = model::Settings {
    gravity: DVec3,
    dt: f64,
    substeps: Option<u32>,
    bounce_threshold: Option<f64>,
    sleeping: bool,
    contact_capacity: Option<u32>,
    event_threshold: Option<f64>,
});
mirror!(Clock = world::Clock { steps: u64, time: f64, dt: f64, substeps: u32, unsettled: bool });
mirror!(Demand = tuning::Demand { load: f64, thickness: f64, thrust: f64 });
mirror!(
    Uses = command::Uses {
        boxes: bool,
        spheres: bool,
        convex: bool,
        meshes: bool,
        bounce: bool,
        rolling: bool,
        events: bool,
    }
);
mirror!(Material = model::Material { friction: f64, restitution: f64, rolling_resistance: f64 });
mirror!(Groups = model::Groups { member: u32, mask: u32 });
mirror!(
    Motion = state::Motion {
        place: (IVec3, DVec3),
        rotation: DQuat,
        velocity: DVec3,
        spin: DVec3,
        force: DVec3,
        torque: DVec3,
        lift: DVec3,
        load: f64,
        calm: f64,
        calm_speed: f64,
        carried: u32,
        burdened: u32,
        weight: f64,
        degree: u32,
        flags: u32,
    }
);
mirror!(
    Manifold = state::Manifold {
        key: [u32; 3],
        bodies: [u32; 2],
        count: u32,
        touching: bool,
        normal: DVec3,
        arms: [DVec3; 2],
        x: DVec4,
        y: DVec4,
        built_gaps: DVec4,
        built_offset: DVec3,
        built_rotations: [DQuat; 2],
        least_gap: f64,
        impulses: DVec4,
        friction: DVec3,
        rolling: DVec2,
        overlap: f64,
        sag: f64,
    }
);

impl From<state::Place> for (IVec3, DVec3) {
    fn from(place: state::Place) -> Self {
        (place.cell, place.offset)
    }
}

impl From<(IVec3, DVec3)> for state::Place {
    fn from((cell, offset): (IVec3, DVec3)) -> Self {
        Self { cell, offset }
    }
}

impl Body {
    pub fn new(body: &model::Body, shape: u32, colliders: Vec<u32>) -> Self {
        let (model::Mass::Density(mass) | model::Mass::Total(mass)) = body.mass;
        Self {
            name: body.name.clone(),
            kind: KINDS.iter().take_while(|&&kind| kind != body.kind).count() as u8,
            shape,
            colliders,
            position: body.position,
            rotation: body.rotation,
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            by_density: matches!(body.mass, model::Mass::Density(_)),
            mass,
            material: (&body.material).into(),
            damping: [body.linear_damping, body.angular_damping],
            force: body.force,
            torque: body.torque,
            groups: (&body.groups).into(),
            sensor: body.sensor,
        }
    }

    /// `None` if its kind or shape does not exist.
    pub fn restored(&self, shapes: &[model::Shape]) -> Option<model::Body> {
        Some(model::Body {
            name: self.name.clone(),
            kind: *KINDS.get(self.kind as usize)?,
            shape: shapes.get(self.shape as usize)?.clone(),
            position: self.position,
            rotation: self.rotation,
            velocity: self.velocity,
            angular_velocity: self.angular_velocity,
            mass: if self.by_density { model::Mass::Density(self.mass) } else { model::Mass::Total(self.mass) },
            material: (&self.material).into(),
            linear_damping: self.damping[0],
            angular_damping: self.damping[1],
            force: self.force,
            torque: self.torque,
            groups: (&self.groups).into(),
            sensor: self.sensor,
        })
    }
}
