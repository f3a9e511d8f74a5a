//! Version 2 of the payload: which section holds which field of the in-memory form.
//!
//! A section's name, stored type and default are the file format, and never change. The field beside them may be
//! renamed freely. glam's vectors and quaternions are encoded as their components.

use glam::{DQuat, DVec2, DVec3, DVec4, IVec3};
use serde::{Deserialize, Serialize};

use super::sections::{Refusal, Sections};
use super::stored::{StoredInertia, StoredLocks, StoredPairs, StoredTrajectory};
use super::{SavedBody, SavedWorld, Snapshot};
use crate::model::command::Uses;
use crate::model::geometry::store::{ShapeTable, StoredRule};
use crate::model::state::{Dynamics, Manifold, Motion, Pacing, Position};
use crate::model::tuning::Demand;
use crate::model::{Body, BodyHandle, BodyKind, Groups, Mass, Material, Origin, Settings, Shape};
use crate::world::Clock;

/// A type whose values are stored as the rows of a table, with one section for each field.
pub(super) trait Table: Sized {
    fn write(rows: &[&Self], sections: &mut Sections);
    fn read(rows: usize, sections: &mut Sections) -> Result<Vec<Self>, Refusal>;
}

/// Implements [`Table`] from a list of `field: "section" as StoredType = default;`. A section with no default is
/// required. Fields under `nested` are tables themselves, and those under `apart` get a stand-in for the caller to
/// replace. Reading builds the whole struct, so a field that is not listed does not compile.
///
/// Each long table begins with a required section of many bytes a row. A file therefore cannot claim many more rows,
/// and so much more memory, than its own size.
macro_rules! table {
    (
        $type:ident { $($field:ident: $name:literal as $stored:ty $(= $default:expr)?;)* }
        $(nested { $($inner:ident),* })?
        $(apart { $($other:ident: $stand_in:expr),* })?
    ) => {
        impl Table for $type {
            fn write(rows: &[&Self], sections: &mut Sections) {
                $(
                    let values = rows.iter().map(|row| row.$field.to_owned().into());
                    sections.put::<$stored>($name, values, None $(.or(Some($default)))?);
                )*
                $($(Table::write(&rows.iter().map(|row| &row.$inner).collect::<Vec<_>>(), sections);)*)?
            }

            fn read(rows: usize, sections: &mut Sections) -> Result<Vec<Self>, Refusal> {
                $(let mut $field = sections.take_column::<$stored>($name, rows, None $(.or(Some($default)))?)?.into_iter();)*
                $($(let mut $inner = Table::read(rows, sections)?.into_iter();)*)?
                let next_row = || Some(Self {
                    $($field: $field.next()?.into(),)*
                    $($($inner: $inner.next()?,)*)?
                    $($($other: $stand_in,)*)?
                });
                Ok(std::iter::from_fn(next_row).collect())
            }
        }
    };
}
pub(super) use table;

table!(Settings {
    gravity: "settings.gravity" as DVec3;
    dt: "settings.dt" as f64;
    substeps: "settings.substeps" as Option<u32> = None;
    bounce_threshold: "settings.bounce_threshold" as Option<f64> = None;
    sleeping: "settings.sleeping" as bool = true;
    contact_capacity: "settings.contact_capacity" as Option<u32> = None;
    event_threshold: "settings.event_threshold" as Option<f64> = None;
    material_pairs: "settings.material_pairs" as StoredPairs = StoredPairs::default();
});

table!(Clock {
    steps: "clock.steps" as u64 = 0;
    time: "clock.time" as f64 = 0.0;
    dt: "clock.last_dt" as f64 = 0.0;
    substeps: "clock.last_substeps" as u32 = 0;
    unsettled: "clock.settings_changed" as bool = false;
});

table!(Pacing {
    countdown: "pacing.countdown" as u32 = 0;
    last_substep: "pacing.last_substep" as f64 = 0.0;
});

table!(Demand {
    load: "demand.load" as f64 = 0.0;
    thickness: "demand.thickness" as f64 = 1.0;
    thrust: "demand.thrust" as f64 = 0.0;
    frequency: "demand.shake_frequency" as f64 = 0.0;
});

table!(Uses {
    boxes: "uses.boxes" as bool = false;
    spheres: "uses.spheres" as bool = false;
    convex: "uses.convex" as bool = false;
    meshes: "uses.meshes" as bool = false;
    bounce: "uses.restitution" as bool = false;
    rolling: "uses.rolling_resistance" as bool = false;
    events: "uses.events" as bool = false;
    locks: "uses.locks" as bool = false;
    surfaces: "uses.surfaces" as bool = false;
    conveyors: "uses.conveyors" as bool = false;
});

table!(Body {
    position: "body.position" as DVec3;
    rotation: "body.rotation" as DQuat = DQuat::IDENTITY;
    name: "body.name" as String = String::new();
    kind: "body.kind" as StoredKind = StoredKind::Dynamic;
    velocity: "body.velocity" as DVec3 = DVec3::ZERO;
    angular_velocity: "body.angular_velocity" as DVec3 = DVec3::ZERO;
    mass: "body.mass" as StoredMass = StoredMass::Density(1000.0);
    linear_damping: "body.linear_damping" as f64 = 0.0;
    angular_damping: "body.angular_damping" as f64 = 0.0;
    force: "body.force" as DVec3 = DVec3::ZERO;
    torque: "body.torque" as DVec3 = DVec3::ZERO;
    sensor: "body.sensor" as bool = false;
    centre_of_mass: "body.centre_of_mass" as Option<DVec3> = None;
    inertia: "body.inertia" as StoredInertia = StoredInertia::default();
    locks: "body.locks" as StoredLocks = StoredLocks::default();
    gravity_scale: "body.gravity_scale" as f64 = 1.0;
    surface_velocity: "body.surface_velocity" as DVec3 = DVec3::ZERO;
    trajectory: "body.trajectory" as StoredTrajectory = StoredTrajectory::default();
    colour: "body.colour" as Option<[u8; 3]> = None;
} nested { material, groups } apart { shape: Shape::Plane });

table!(Material {
    friction: "body.friction" as f64 = 0.5;
    restitution: "body.restitution" as f64 = 0.0;
    rolling_resistance: "body.rolling_resistance" as f64 = 0.0;
    friction_combine: "body.friction_combine" as StoredRule = StoredRule::Unset;
    restitution_combine: "body.restitution_combine" as StoredRule = StoredRule::Unset;
    id: "body.material_id" as u8 = 0;
    colour: "body.material_colour" as Option<[u8; 3]> = None;
});

table!(Groups {
    member: "body.group_member" as u32 = 1;
    mask: "body.group_mask" as u32 = u32::MAX;
});

table!(SavedBody {
    slot: "body.slot" as u32;
    shape: "body.shape" as u32;
    colliders: "body.colliders" as Vec<u32>;
} nested { description });

table!(Motion {
    rotation: "state.rotation" as DQuat;
    velocity: "state.velocity" as DVec3 = DVec3::ZERO;
    angular_velocity: "state.angular_velocity" as DVec3 = DVec3::ZERO;
    shift_remainder: "state.shift_remainder" as DVec3 = DVec3::ZERO;
    turn_remainder: "state.turn_remainder" as DVec3 = DVec3::ZERO;
    force: "state.force" as DVec3 = DVec3::ZERO;
    torque: "state.torque" as DVec3 = DVec3::ZERO;
    seam_lift: "state.lift" as DVec3 = DVec3::ZERO;
    load: "state.load" as f64 = 0.0;
    sleep_timer: "state.sleep_timer" as f64 = 0.0;
    midway_speed: "state.calm_speed" as f64 = 0.0;
    kinematic_depth: "state.kinematic_wake_depth" as u32 = 0;
    load_depth: "state.load_wake_depth" as u32 = 0;
    total_weight: "state.split_weight" as f64 = 0.0;
    degree: "state.degree" as u32 = 0;
    flags: "state.flags" as u32 = 0;
} nested { position });

table!(Position {
    cell: "state.cell" as IVec3 = IVec3::ZERO;
    offset: "state.offset" as DVec3 = DVec3::ZERO;
});

table!(Manifold {
    normal: "manifold.normal" as DVec3;
    key: "manifold.key" as [u32; 3];
    bodies: "manifold.bodies" as [u32; 2];
    point_count: "manifold.point_count" as u32;
    arms: "manifold.arms" as [DVec3; 2];
    points_x: "manifold.points_x" as DVec4 = DVec4::ZERO;
    points_y: "manifold.points_y" as DVec4 = DVec4::ZERO;
    built_separations: "manifold.built_separations" as DVec4;
    built_offset: "manifold.built_offset" as DVec3;
    built_rotations: "manifold.built_rotations" as [DQuat; 2];
    separation: "manifold.least_separation" as f64;
    touching: "manifold.touching" as bool = false;
    normal_impulses: "manifold.normal_impulses" as DVec4 = DVec4::ZERO;
    friction_impulses: "manifold.friction_impulses" as DVec3 = DVec3::ZERO;
    rolling_impulses: "manifold.rolling_impulses" as DVec2 = DVec2::ZERO;
    birth_overlap: "manifold.birth_overlap" as f64 = 0.0;
});

/// Stored as the variant's index, so add variants only at the end.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum StoredKind {
    Dynamic,
    Static,
    Kinematic,
}

/// Stored as the variant's index and its value, so add variants only at the end.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum StoredMass {
    Total(f64),
    Density(f64),
}

/// Converts both ways between an enum in memory and its stored form.
macro_rules! same_variants {
    ($live:ident, $stored:ident: $($variant:ident $(($value:ident))?),*) => {
        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                match live { $($live::$variant $(($value))? => Self::$variant $(($value))?),* }
            }
        }

        impl From<$stored> for $live {
            fn from(stored: $stored) -> Self {
                match stored { $($stored::$variant $(($value))? => Self::$variant $(($value))?),* }
            }
        }
    };
}

same_variants!(BodyKind, StoredKind: Dynamic, Static, Kinematic);
same_variants!(Mass, StoredMass: Total(mass), Density(density));

pub(super) fn write_rows<T: Table>(rows: &[T], sections: &mut Sections) {
    T::write(&rows.iter().collect::<Vec<_>>(), sections);
}

pub(super) fn read_one<T: Table>(sections: &mut Sections) -> Result<T, Refusal> {
    Ok(T::read(1, sections)?.remove(0))
}

pub fn write(snapshot: &Snapshot) -> Sections {
    let Snapshot {
        settings,
        clock,
        demand,
        uses,
        next_id,
        handles,
        bodies,
        shapes,
        joints,
        dynamics: Dynamics { motions, manifolds, joints: joint_motions, pacing },
        unused_bodies,
        unused_colliders,
        attachments,
        worlds,
        outset,
    } = snapshot;
    let mut sections = Sections::default();
    Table::write(&[settings], &mut sections);
    Table::write(&[clock], &mut sections);
    Table::write(&[pacing], &mut sections);
    Table::write(&[demand], &mut sections);
    Table::write(&[uses], &mut sections);
    sections.put("next_id", [*next_id], Some(0));
    sections.put("slot.id", handles.iter().map(|handle| handle.id), None);
    sections.put("slot.fingerprint", handles.iter().map(|handle| handle.origin.fingerprint), Some(None));
    write_rows(motions, &mut sections);
    sections.put("bodies", [bodies.len() as u32], Some(0));
    write_rows(bodies, &mut sections);
    sections.put("shapes", [shapes], None);
    sections.put("manifolds", [manifolds.len() as u32], Some(0));
    write_rows(manifolds, &mut sections);
    super::joints::write(joints, joint_motions, &mut sections);
    sections.put("unused_body_slots", unused_bodies, None);
    sections.put("unused_collider_slots", unused_colliders, None);
    sections.put("attachments", attachments, None);
    sections.put("outset", outset, None);
    sections.put("worlds", worlds.iter().map(SavedWorld::to_bytes), None);
    sections
}

/// The snapshot of one world within a batch's is given the batch's shapes.
pub fn read(mut sections: Sections, batch_shapes: Option<&[Shape]>) -> Result<Snapshot, Refusal> {
    let from = &mut sections;
    let table = from.take_column::<ShapeTable>("shapes", 1, None)?.remove(0);
    let own_shapes = table.shapes().map_err(Refusal::damaged)?;
    let shapes = batch_shapes.unwrap_or(&own_shapes);
    let ids: Vec<u64> = from.take("slot.id")?;
    let motions = Motion::read(ids.len(), from)?;
    let fingerprints = from.take_column("slot.fingerprint", ids.len(), Some(None))?;
    let handles = (0..).zip(ids).zip(fingerprints);
    let handles =
        handles.map(|((slot, id), fingerprint)| BodyHandle { id, slot, origin: Origin { world: None, fingerprint } });
    let mut count = |name| Ok::<_, Refusal>(from.take_column(name, 1, Some(0_u32))?[0] as usize);
    let (body_count, manifold_count) = (count("bodies")?, count("manifolds")?);
    let attachments: Vec<(String, Vec<u8>)> = from.take("attachments")?;
    if !attachments.is_sorted_by(|a, b| a.0 < b.0) {
        return Err(Refusal::damaged("its attachments are out of order"));
    }

    let (joints, joint_motions) = super::joints::read(from)?;
    let worlds = if batch_shapes.is_none() { from.take::<Vec<u8>>("worlds")? } else { Vec::new() };
    let worlds =
        worlds.into_iter().map(|bytes| SavedWorld::from_bytes(&bytes, motions.len(), joint_motions.len(), shapes));
    let mut snapshot = Snapshot {
        worlds: worlds.collect::<Result<_, _>>()?,
        outset: from.take("outset")?.pop(),
        settings: read_one(from)?,
        clock: read_one(from)?,
        demand: read_one(from)?,
        uses: read_one(from)?,
        next_id: from.take_column("next_id", 1, Some(0))?[0],
        handles: handles.collect(),
        bodies: Table::read(body_count, from)?,
        shapes: table,
        joints,
        dynamics: Dynamics {
            motions,
            manifolds: Table::read(manifold_count, from)?,
            joints: joint_motions,
            pacing: read_one(from)?,
        },
        unused_bodies: from.take("unused_body_slots")?,
        unused_colliders: from.take("unused_collider_slots")?,
        attachments: attachments.into_iter().collect(),
    };
    // Version 1 stored the state of a correction that the solver no longer has.
    sections.take_column("manifold.sag", manifold_count, Some(0.0_f64))?;
    sections.finish()?;

    for body in &mut snapshot.bodies {
        let shape = shapes.get(body.shape as usize).ok_or_else(|| Refusal::damaged("a body's shape does not exist"))?;
        body.description.shape = shape.clone();
    }
    Ok(snapshot)
}
