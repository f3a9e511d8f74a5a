//! The bodies' buffers, and the conversions between their records and the model's f64 data. What came from the GPU goes
//! back to it with the same bits.

use bytemuck::Zeroable;
use glam::{DQuat, IVec3, UVec4, Vec3, Vec3A, Vec4};

use crate::gpu::{Buffer, Capacity, Launch, Lifetime, Switch, constants, declare, records};
use crate::model::BodyKind;
use crate::model::state::{self, Position};

constants! { CONSTANTS:
    /// A free slot.
    KIND_NONE: u32 = 0;
    KIND_DYNAMIC: u32 = 1;
    KIND_STATIC: u32 = 2;
    KIND_KINEMATIC: u32 = 3;

    /// Bits of a body's `traits`.
    TRAIT_SENSOR: u32 = 1;
    TRAIT_OFFSET_PARTS: u32 = 2;
    TRAIT_TURNS_RESTRICTEDLY: u32 = 4;
    TRAIT_CONVEYOR: u32 = 8;
    /// Where the six bits of its `locks` begin, and those of `held`.
    TRAIT_LOCKS_SHIFT: u32 = 16;
    TRAIT_HELD_SHIFT: u32 = 24;
}

records! { RECORDS:
    /// One command's parameters. Only a step sets those of `StepParams`.
    Params {
        gravity: Vec3, dt: f32,
        /// The length of a substep.
        h: f32, bounce_threshold: f32, impulse_scale: f32, event_threshold: f32,
        base_step: f32, pull: f32, thickness: f32, substeps_so_far: f32,
        /// [`least_margin`](crate::step::bounds::least_margin), and a contact's
        /// [`softness`](crate::step::constraints::contact::softness).
        least_margin: f32, softness: f32,
        /// How many slots are in use, or have been.
        bodies: u32, colliders: u32,
        level: u32, is_first: u32, is_last: u32, ends_base_step: u32,
        sleeping: u32, wake_all: u32,
        /// Zero, which a compiler cannot know.
        zero: u32,
        /// [`mean_substep_time`](crate::step::corrections::rotation_lead::mean_substep_time).
        mean_substep_time: f32,
        /// The id of the first constraint of each kind.
        first_constraint_ids: UVec4,
        /// [`Copies`](crate::model::batch::Copies), and the bits that a world's index takes. A lone world has every slot.
        is_batch: u32, worlds: u32, world_bodies: u32, world_joints: u32, world_bits: u32,
        /// The step's number; and how far into its base step this internal step begins, in ticks.
        step: u32, tick: u32, top_level: u32,
        /// The index of the [cohort](crate::model::command::Cohort) that takes this round, or `NONE` for all worlds.
        cohort: u32,
        /// The gauges' sums that each world has.
        world_sums: u32, unused_1: u32, unused_2: u32,
        /// In a batch, a world's `impulse_scale`, by its `WORLD_LAST_LEVEL`.
        impulse_scales: [Vec4; 2],
    }

    /// A velocity, a small movement, or an impulse with its torque.
    Spatial { linear: Vec3A, angular: Vec3A }

    /// [`state::BodyProperties`].
    BodyProperties {
        inverse_moments: Vec3, inverse_mass: f32,
        principal: Vec4,
        centre: Vec3, radius: f32,
        force: Vec3, linear_damping: f32,
        torque: Vec3, angular_damping: f32,
        friction: f32, restitution: f32, rolling_resistance: f32, thickness: f32,
        kind: u32, traits: u32, gravity_scale: f32,
        /// One more than its `first_joint_end`, or 0 if it has no joints.
        first_joint_link: u32,
    }

    /// [`state::Motion`], without the forces and the remainders.
    Motion {
        cell: IVec3, flags: u32,
        offset: Vec3, sleep_timer: f32,
        rotation: Vec4,
        velocity: Vec3, midway_speed: f32,
        angular_velocity: Vec3, kinematic_depth: u32,
        seam_lift: Vec3, load: f32,
        load_depth: u32, total_weight: f32, degree: u32,
        /// The size of the acceleration by its own forces, m/s². The survey sets it if it has a force for this step only,
        /// which spares the bounds a binding. It is zero between steps.
        thrust: f32,
    }

    /// What was too small to add to a pose.
    Remainder { shift: Vec3, unused_1: u32, turn: Vec3, unused_2: u32 }

    /// What acts in the next step only. `shaders/public.wgsl` declares it alike.
    Force { linear: Vec3, unused_1: u32, torque: Vec3, unused_2: u32 }

    /// [`crate::model::collider::Collider`], with its body.
    Collider {
        centre: Vec3, body: u32,
        rotation: Vec4,
        half_size: Vec3, radius: f32,
        shape: u32,
        /// The address of its hull or mesh patch in the geometry buffer.
        geometry: u32,
        member: u32, mask: u32,
    }
}

declare! { DECLARATIONS:
    /// [`Uses::locks`](crate::model::command::Uses::locks). Every kernel of a step gets it.
    pub static LOCKS: Switch = Switch::off("HAS_LOCKS");

    pub static BODY_CAPACITY: Capacity = Capacity::new("bodies", "bodies", |_| 0.25);
    pub static COLLIDER_CAPACITY: Capacity = Capacity::new("colliders", "colliders", |_| 0.25);

    pub static PARAMS: Buffer = Buffer::uniform::<Params>("params");
    static PROPERTIES: Buffer = Buffer::array::<BodyProperties>("properties", |c| c.of(&BODY_CAPACITY), Lifetime::Kept);
    pub static MOTIONS: Buffer = Buffer::array::<Motion>("motions", |c| c.of(&BODY_CAPACITY), Lifetime::Kept);
    pub static FORCES: Buffer = Buffer::array::<Force>("forces", |c| c.of(&BODY_CAPACITY), Lifetime::Kept);
    pub static REMAINDERS: Buffer = Buffer::array::<Remainder>("remainders", |c| c.of(&BODY_CAPACITY), Lifetime::Kept);
    static COLLIDERS: Buffer = Buffer::array::<Collider>("colliders", |c| c.of(&COLLIDER_CAPACITY), Lifetime::Kept);
    /// What the stages note about each body in a step. Each adds its own fields, and all but the body's place start at
    /// zero. Every one is a count, a maximum or the head of a list whose order has no effect, so the order in which
    /// invocations write cannot matter.
    static TALLIES: Buffer = Buffer::joint("tallies", "Tallies", |c| c.of(&BODY_CAPACITY), Lifetime::Kept);

    pub static ALL_BODIES: Launch = Launch::invocations("params.bodies");
    pub static ALL_COLLIDERS: Launch = Launch::invocations("params.colliders");
    pub static BODIES_UNLESS_DORMANT: Launch = Launch::invocations("unless_dormant(params.bodies)");
    pub static COLLIDERS_UNLESS_DORMANT: Launch = Launch::invocations("unless_dormant(params.colliders)");
}

pub fn narrow(rotation: DQuat) -> Vec4 {
    rotation.as_quat().into()
}

pub fn widen(rotation: Vec4) -> DQuat {
    DQuat::from_vec4(rotation.as_dvec4())
}

pub fn position(cell: IVec3, offset: Vec3) -> Position {
    Position { cell, offset: offset.as_dvec3() }
}

/// The union of the bits that are marked true.
pub fn bits(marked: impl IntoIterator<Item = (u32, bool)>) -> u32 {
    marked.into_iter().filter(|&(_, set)| set).fold(0, |all, (bit, _)| all | bit)
}

impl From<&state::BodyProperties> for BodyProperties {
    fn from(body: &state::BodyProperties) -> Self {
        Self {
            inverse_moments: body.inverse_moments.as_vec3(),
            inverse_mass: body.inverse_mass as f32,
            principal: narrow(body.principal),
            centre: body.centre.as_vec3(),
            radius: body.radius as f32,
            force: body.force.as_vec3(),
            linear_damping: body.linear_damping as f32,
            torque: body.torque.as_vec3(),
            angular_damping: body.angular_damping as f32,
            friction: body.material.friction as f32,
            restitution: body.material.restitution as f32,
            rolling_resistance: body.material.rolling_resistance as f32,
            thickness: body.thickness as f32,
            kind: match body.kind {
                BodyKind::Dynamic => KIND_DYNAMIC,
                BodyKind::Static => KIND_STATIC,
                BodyKind::Kinematic => KIND_KINEMATIC,
            },
            traits: bits([
                (TRAIT_SENSOR, body.sensor),
                (TRAIT_OFFSET_PARTS, body.has_offset_parts),
                (TRAIT_TURNS_RESTRICTEDLY, body.turns_restrictedly),
                (TRAIT_CONVEYOR, body.is_conveyor),
            ]) | u32::from(body.locks.0) << TRAIT_LOCKS_SHIFT
                | u32::from(body.held.0) << TRAIT_HELD_SHIFT,
            gravity_scale: body.gravity_scale as f32,
            first_joint_link: body.first_joint_end.map_or(0, |end| end + 1),
        }
    }
}

impl From<&state::Motion> for Motion {
    fn from(motion: &state::Motion) -> Self {
        Self {
            cell: motion.position.cell,
            flags: motion.flags,
            offset: motion.position.offset.as_vec3(),
            sleep_timer: motion.sleep_timer as f32,
            rotation: narrow(motion.rotation),
            velocity: motion.velocity.as_vec3(),
            midway_speed: motion.midway_speed as f32,
            angular_velocity: motion.angular_velocity.as_vec3(),
            kinematic_depth: motion.kinematic_depth,
            seam_lift: motion.seam_lift.as_vec3(),
            load: motion.load as f32,
            load_depth: motion.load_depth,
            total_weight: motion.total_weight as f32,
            degree: motion.degree,
            thrust: 0.0,
        }
    }
}

impl From<&state::Motion> for Force {
    fn from(motion: &state::Motion) -> Self {
        Self { linear: motion.force.as_vec3(), torque: motion.torque.as_vec3(), ..Self::zeroed() }
    }
}

impl From<&state::Motion> for Remainder {
    fn from(motion: &state::Motion) -> Self {
        Self { shift: motion.shift_remainder.as_vec3(), turn: motion.turn_remainder.as_vec3(), ..Self::zeroed() }
    }
}

impl Motion {
    pub fn widened(&self, force: &Force, remainder: &Remainder) -> state::Motion {
        state::Motion {
            position: position(self.cell, self.offset),
            rotation: widen(self.rotation),
            velocity: self.velocity.as_dvec3(),
            angular_velocity: self.angular_velocity.as_dvec3(),
            shift_remainder: remainder.shift.as_dvec3(),
            turn_remainder: remainder.turn.as_dvec3(),
            force: force.linear.as_dvec3(),
            torque: force.torque.as_dvec3(),
            seam_lift: self.seam_lift.as_dvec3(),
            load: self.load.into(),
            sleep_timer: self.sleep_timer.into(),
            midway_speed: self.midway_speed.into(),
            kinematic_depth: self.kinematic_depth,
            load_depth: self.load_depth,
            total_weight: self.total_weight.into(),
            degree: self.degree,
            flags: self.flags,
        }
    }
}
