//! The records in GPU buffers. Each is declared once, here, and its WGSL is generated.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec4, Vec3, Vec4};

use super::constants::{FAMILIES, MAX_PAGES};

trait Wgsl {
    fn name() -> String;
}

macro_rules! wgsl_names {
    ($($type:ty => $name:literal),*) => {$(
        impl Wgsl for $type {
            fn name() -> String {
                $name.into()
            }
        }
    )*};
}

wgsl_names!(u32 => "u32", f32 => "f32", Vec3 => "vec3f", IVec3 => "vec3i", Vec4 => "vec4f", UVec4 => "vec4u");

impl<const N: usize> Wgsl for [u32; N] {
    fn name() -> String {
        format!("array<u32, {N}>")
    }
}

/// A record's name, its size, and its fields' names, types and offsets.
pub struct Layout {
    pub name: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "checked against naga's"))]
    pub size: usize,
    pub fields: Vec<(&'static str, String, usize)>,
}

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $type:ty),* $(,)? })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$note])* pub $field: $type),* }

            impl Wgsl for $name {
                fn name() -> String {
                    stringify!($name).into()
                }
            }
        )*

        pub fn layouts() -> Vec<Layout> {
            vec![$(Layout {
                name: stringify!($name),
                size: size_of::<$name>(),
                fields: vec![$((stringify!($field), <$type>::name(), std::mem::offset_of!($name, $field))),*],
            }),*]
        }
    };
}

/// The records that also get a twin, `Atomic` before the name, whose integers are all atomic.
const SHARED: [&str; 3] = ["Control", "Marks", "NetImpulse"];

/// What `PoseBuffers::WGSL` already declares.
const PUBLIC: [&str; 2] = ["Pose", "Force"];

pub fn wgsl() -> String {
    let mut text = String::new();
    for Layout { name, fields, .. } in layouts().into_iter().filter(|layout| !PUBLIC.contains(&layout.name)) {
        let body: String = fields.iter().map(|(field, kind, _)| format!("{field}: {kind}, ")).collect();
        text += &format!("struct {name} {{ {body}}}\n");
        if SHARED.contains(&name) {
            text += &format!("struct Atomic{name} {{ {}}}\n", body.replace("u32", "atomic<u32>"));
        }
    }
    text
}

records! {
    /// One command's constants.
    Params {
        gravity: Vec3, dt: f32,
        /// The substep.
        h: f32, bounce_threshold: f32, impulse_scale: f32, event_threshold: f32,
        ticket: u32, bodies: u32, colliders: u32, switches: u32,
        pair_capacity: u32, candidate_capacity: u32, manifold_capacity: u32, event_capacity: u32,
        page_size: u32, pages: u32, buckets: u32,
        /// Which of the two sets of manifolds is the command's own.
        parity: u32,
        substeps: u32, unused_1: u32, unused_2: u32, unused_3: u32,
    }

    /// An indirect dispatch, which also reads its own record.
    Launch {
        x: u32, y: u32, z: u32,
        /// Of items.
        count: u32,
        /// The index of its page's first manifold.
        first: u32, unused_1: u32, unused_2: u32, unused_3: u32,
    }

    /// A small number that differs between dispatches of one kernel.
    Lap { number: u32, unused_1: u32, unused_2: u32, unused_3: u32 }

    /// Counters and failures. Every counter keeps counting past its buffer's end.
    Control {
        /// Of the next command to run.
        ticket: u32,
        running: u32,
        /// The lowest slot of a body that has failed, or `NONE`.
        non_finite: u32, crowded: u32,
        pairs: u32, candidates: u32, manifolds: u32, crowds: u32, events: u32,
        /// Manifolds without points, and those with.
        empty: u32, contacts: u32,
        awake: u32, workers: u32, entries: u32, stirring: u32, sleepers: u32,
        /// Steps in a row in which nothing stirred.
        quiet_steps: u32,
        /// Whether the list of pairs must be made again.
        stale_pairs: u32,
        /// Committed manifolds, by parity.
        stored: [u32; 2],
        /// A bit for each level of the grid that is in use, and the bits of its widest box's width.
        levels: u32, widest: [u32; 32],
        solving: [u32; MAX_PAGES as usize],
        queued: [u32; (MAX_PAGES * FAMILIES) as usize],
    }

    /// `model::state::Props`.
    Props {
        inverse_moments: Vec3, inverse_mass: f32,
        principal: Vec4,
        centre: Vec3, radius: f32,
        force: Vec3, linear_damping: f32,
        torque: Vec3, angular_damping: f32,
        friction: f32, restitution: f32, rolling_resistance: f32, thickness: f32,
        kind: u32, sensor: u32, member: u32, mask: u32,
    }

    /// `model::state::Motion`, without the forces.
    State {
        cell: IVec3, flags: u32,
        offset: Vec3, calm: f32,
        rotation: Vec4,
        velocity: Vec3, calm_speed: f32,
        spin: Vec3, carried: u32,
        lift: Vec3, load: f32,
        burdened: u32, weight: f32, degree: u32, unused: u32,
    }

    Force { linear: Vec3, unused_1: u32, torque: Vec3, unused_2: u32 }

    Pose { position: Vec3, flags: u32, rotation: Vec4 }

    BodyEdit {
        props: Props,
        cell: IVec3, slot: u32,
        offset: Vec3, changes: u32,
        rotation: Vec4,
        velocity: Vec3, flags: u32,
        spin: Vec3, target_rate: f32,
        point_cell: IVec3, unused_1: u32,
        point_offset: Vec3, unused_2: u32,
        impulse: Vec3, unused_3: u32,
        impulse_moment: Vec3, unused_4: u32,
        force: Vec3, unused_5: u32,
        force_moment: Vec3, unused_6: u32,
        target_rotation: Vec4,
    }

    /// `model::piece::Piece`.
    Collider {
        centre: Vec3, body: u32,
        rotation: Vec4,
        half_size: Vec3, radius: f32,
        form: u32,
        /// The address of its hull or patch in the geometry buffer.
        data: u32,
        slot: u32, unused: u32,
    }

    /// A collider in the world, for one step.
    Placed {
        cell: IVec3, form: u32,
        offset: Vec3,
        /// The farthest that spin moves the surface in the step.
        swing: f32,
        rotation: Vec4,
        half_size: Vec3, data: u32,
        motion: Vec3, radius: f32,
        /// From the body's centre of mass to the collider's centre.
        arm: Vec3, body: u32,
    }

    Bounds { low: Vec3, body: u32, high: Vec3, kind: u32 }

    /// The box that the list of pairs was made from, and where in the grid it was filed.
    Padded { low: Vec3, bucket: u32, high: Vec3, rank: u32 }

    GridEntry { low: Vec3, collider: u32, high: Vec3, body: u32 }

    /// What manifolds note about a body during a step. Each is a count or a maximum, so order cannot matter.
    Marks {
        role: u32, alarm: u32, carried: u32, burdened: u32,
        /// A sleeper's present load, in `LOAD_PARTS`.
        borne: u32,
        degree: u32, cursor: u32,
        overlaps: u32, deep_overlaps: u32, drivers: u32,
        /// The bits of the shares of its movement to take back.
        shift_cut: u32, turn_cut: u32,
        /// The bits of its lift along +x, +y, +z, −x, −y and −z.
        lifts: [u32; 6],
    }

    // The solver's hot records are whole vectors, so that each is read in as few accesses as can be.

    /// w: the sum of the body's manifolds' weights, and that sum before any bounce.
    Velocity { linear: Vec4, angular: Vec4 }

    /// Inverses, in world axes: the mass, the body's crowding, xx and xy; then yy, zz, yz and zx. A negative
    /// crowding marks a body that is alike about all axes, whose second vector need not be read.
    PackedInertia { first: Vec4, second: Vec4 }

    Drive { acceleration: Vec3, linear_damping: f32, angular_acceleration: Vec3, angular_damping: f32 }

    /// Movement since the step began. `slack` is how far the shift may leave the swept box.
    Drift { shift: Vec3, slack: f32, turn: Vec3, load: f32 }

    /// `model::command::Touch`.
    Touch {
        cell: IVec3, flags: u32,
        offset: Vec3, gap: f32,
        normal: Vec3, body_a: u32,
        impulse: Vec3, body_b: u32,
        key: UVec4,
    }

    /// The bits of the largest term, then three whole parts and three fractions, signed, in 2⁻¹² of it and 2⁻²⁴.
    NetImpulse { largest: u32, parts: [u32; 6] }

    Ray { cell: IVec3, mask: u32, offset: Vec3, reach: f32, direction: Vec3, unused: u32 }

    Hit { normal: Vec3, range: f32, body: u32, collider: u32, unused_1: u32, unused_2: u32 }
}
