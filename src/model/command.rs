//! What a world asks of a backend, and what it gets back. Commands run in order, and each gets one reply.

use glam::{DQuat, DVec3};

use super::batch::{BatchCommand, Copies, Stoppage, WorldState};
use super::collider::Collider;
use super::course::Courses;
use super::gauge::{GaugeList, GaugeQuery, GaugeReply};
use super::joint::state::{JointMotion, PlannedJoint};
use super::state::{BodyProperties, Dynamics, Motion, Position};
use super::surface::{PairFrictions, Surface};
use super::variant::Variants;
use super::{Error, Groups, Ray};

pub enum Command {
    Edit(Edits),
    Step(StepPlan),
    Query(Query),
    /// Replaces all the gauges. Its reply is that of an edit.
    Gauges(GaugeList),
    /// Likewise.
    Batch(BatchCommand),
}

#[derive(Clone, Default)]
pub struct Edits {
    /// At most one for each slot.
    pub bodies: Vec<BodyEdit>,
    /// At most one for each collider slot; `None` frees it.
    pub colliders: Vec<(u32, Option<AttachedCollider>)>,
    /// At most one for each joint slot.
    pub joints: Vec<JointEdit>,
    /// Each of these two replaces all that went before.
    pub courses: Option<Courses>,
    pub pair_frictions: Option<PairFrictions>,
}

impl Edits {
    /// Frees each of the first so many slots of bodies, and of colliders, that it does not edit yet.
    pub fn free_others(&mut self, [bodies, colliders]: [u32; 2]) {
        let others = |count: u32, mut edited: Vec<u32>| {
            edited.sort_unstable();
            (0..count).filter(move |slot| edited.binary_search(slot).is_err())
        };
        let bodies = others(bodies, self.bodies.iter().map(|edit| edit.slot).collect());
        self.bodies.extend(bodies.map(|slot| BodyEdit { slot, ..BodyEdit::default() }));
        let colliders = others(colliders, self.colliders.iter().map(|&(slot, _)| slot).collect());
        self.colliders.extend(colliders.map(|slot| (slot, None)));
    }
}

#[derive(Clone, Copy, Debug)]
pub struct JointEdit {
    pub slot: u32,
    /// `None` takes it out of the simulation, and leaves its state as it is.
    pub joint: Option<PlannedJoint>,
    /// Forgets the state of the slot's earlier joint.
    pub born: bool,
}

#[derive(Clone, Debug)]
pub struct AttachedCollider {
    pub body: u32,
    pub collider: Collider,
    /// Its part's, or else its body's.
    pub groups: Groups,
    pub surface: Option<Box<Surface>>,
}

/// All that was done to one body since the last command, applied in the order of the fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyEdit {
    pub slot: u32,
    /// `None` removes the body.
    pub properties: Option<BodyProperties>,
    /// Forgets the slot's earlier body.
    pub born: bool,
    /// Bits of `state::flag` to set.
    pub flags: u32,
    /// Of the shape's origin.
    pub pose: Option<(Position, DQuat)>,
    pub velocity: Option<DVec3>,
    pub angular_velocity: Option<DVec3>,
    /// The point that the moments below are taken about.
    pub pivot: Position,
    pub impulse: Pushes,
    pub force: Pushes,
    /// A pose to reach, and the inverse of the time to reach it in.
    pub target: Option<(Position, DQuat, f64)>,
}

/// A sum of forces, or of impulses. Only a backend knows where the centre of mass is, and so their torque about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pushes {
    /// Of all of them.
    pub total: DVec3,
    /// Of those that act at the pivot. The others act at the centre of mass.
    pub at_pivot: DVec3,
    pub moment: DVec3,
}

impl Pushes {
    /// About the centre of mass, from which `lever` leads to the pivot.
    pub fn torque(&self, lever: DVec3) -> DVec3 {
        self.moment + lever.cross(self.at_pivot)
    }
}

/// One step, as the world asks for it. A backend cuts it into [internal steps](crate::step::pacing).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StepPlan {
    pub gravity: DVec3,
    pub dt: f64,
    /// As it begins, s.
    pub time: f64,
    /// The low bits of the step count that it leads to.
    pub number: u32,
    /// The internal steps that it takes while nothing is fast.
    pub base_steps: u32,
    /// Over the whole step. They set how stiff contacts are, and at least so many are run.
    pub substeps: u32,
    /// The acceleration that presses the scene's bodies together, m/s². It is never zero.
    pub pull: f64,
    /// Of a typical dynamic body, m.
    pub thickness: f64,
    pub bounce_threshold: f64,
    pub sleeping: bool,
    pub wake_all: bool,
    pub event_threshold: Option<f64>,
    pub uses: Uses,
    /// Those of a batch's worlds.
    pub variants: Variants,
    /// Only the GPU backend sets these two, for a batch. The first is the `base_steps` and `substeps` of the step before,
    /// if they were others.
    pub last_cut: Option<[u32; 2]>,
    pub cohort: Option<Cohort>,
}

/// Those of a batch's worlds that have the same plan for a step, when others have another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cohort {
    pub index: u32,
    /// Whether it begins, and whether it ends, the batch's step.
    pub is_first: bool,
    pub is_last: bool,
}

/// One internal step, which is what the stages call a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepParams {
    pub gravity: DVec3,
    pub dt: f64,
    /// As it begins, s.
    pub time: f64,
    pub substeps: u32,
    /// The length of the world's whole step, s.
    pub whole_dt: f64,
    /// The length of an internal step while nothing is fast, s. The contacts' rates are given in it.
    pub base_step: f64,
    /// How many times that has been halved to give `dt`.
    pub level: u32,
    /// The highest level that is planned for its base step. It is `level`, unless this is a
    /// [round](crate::step::worlds) of a batch.
    pub top_level: u32,
    /// The only worlds of a batch that take it.
    pub cohort: Option<Cohort>,
    /// The length of substep that sets the contacts' stiffness, s. It does not depend on the level.
    pub nominal_substep: f64,
    /// As in [`StepPlan`], as are the four fields below.
    pub pull: f64,
    pub thickness: f64,
    pub bounce_threshold: f64,
    pub event_threshold: Option<f64>,
    pub uses: Uses,
    /// This substep's length over the last internal step's, by which stored impulses are scaled.
    pub impulse_scale: f64,
    pub sleeping: bool,
    pub wake_all: bool,
    /// Whether it begins, and whether it ends, the world's step.
    pub is_first: bool,
    pub is_last: bool,
    pub ends_base_step: bool,
    /// The time from the start of the world's step to the end of this one, in this one's substeps.
    pub substeps_so_far: f64,
}

impl StepParams {
    /// The length of a substep, s.
    pub fn substep(&self) -> f64 {
        self.dt / f64::from(self.substeps)
    }

    /// Whether the world's step has other internal steps than this.
    pub fn is_split(&self) -> bool {
        !(self.is_first && self.is_last) || self.top_level > 0 || self.cohort.is_some()
    }

    /// Whether no internal step follows in this step, in any world.
    pub fn ends_step(&self) -> bool {
        self.is_last && self.level >= self.top_level && self.cohort.is_none_or(|cohort| cohort.is_last)
    }
}

/// What the world's bodies have ever needed, so that a scene runs and compiles no stage that it has no use for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses {
    pub boxes: bool,
    pub spheres: bool,
    /// Hulls, cylinders, capsules or meshes.
    pub convex: bool,
    pub meshes: bool,
    pub bounce: bool,
    pub rolling: bool,
    pub events: bool,
    /// Locked axes, or an infinite mass or moment.
    pub locks: bool,
    /// Colliders with a [`Surface`] of their own; and among those, surfaces that move.
    pub surfaces: bool,
    pub conveyors: bool,
}

impl Uses {
    pub fn union(self, other: Self) -> Self {
        macro_rules! either {
            ($($field:ident)*) => { Self { $($field: self.$field || other.$field),* } };
        }
        either!(boxes spheres convex meshes bounce rolling events locks surfaces conveyors)
    }
}

#[derive(Clone)]
pub enum Query {
    /// Of these slots. The one-step force and torque are left out.
    Motions(Vec<u32>),
    Contacts,
    /// The states of the joints in these slots, and the motions of the bodies in those.
    Joints {
        joints: Vec<u32>,
        bodies: Vec<u32>,
    },
    /// The net impulse of the last step on each of these slots.
    Impulses(Vec<u32>),
    /// With unit directions.
    Rays(Vec<Ray>),
    Gauges(GaugeQuery),
    /// The bodies that lie in any of these, of which there must be one, and perhaps some that lie near.
    #[cfg_attr(not(feature = "scene"), expect(dead_code))]
    Zones(Vec<Zone>),
    Dynamics,
    /// These three are for a batch. The first gives ranges of slots, each of whole worlds.
    Poses(Vec<std::ops::Range<u32>>),
    Stoppages,
    /// The plan is that of any step.
    WorldStates(Copies, StepPlan),
}

/// A box along the world's axes, or all that is outside it.
#[derive(Clone, Copy, PartialEq)]
pub struct Zone {
    pub min: DVec3,
    pub max: DVec3,
    pub is_outside: bool,
    pub only_dynamic: bool,
}

pub enum Reply {
    Edited,
    Stepped(StepReport),
    Motions(Vec<Motion>),
    Contacts(Vec<ContactReport>),
    Joints(Vec<JointMotion>, Vec<Motion>),
    Impulses(Vec<DVec3>),
    Hits(Vec<Option<Hit>>),
    Gauges(GaugeReply),
    /// Each body's slot, centre of mass and rotation, in any order.
    Sightings(Vec<(u32, Position, DQuat)>),
    Dynamics(Dynamics),
    /// The position of each shape's origin, and its rotation. Those of a free slot are NaN.
    Poses(Vec<[f32; 7]>),
    /// In order of world.
    Stoppages(Vec<Stoppage>),
    WorldStates(Vec<WorldState>),
}

#[derive(Default)]
pub struct StepReport {
    pub awake: u32,
    pub manifolds: u32,
    /// Whether any world of a batch has failed, now or before.
    pub has_had_failure: bool,
    /// The slots of the joints that broke, in any order.
    pub broken_joints: Vec<u32>,
    pub internal_steps: Vec<InternalReport>,
    pub stage_ms: Vec<(&'static str, f64)>,
}

impl StepReport {
    /// Adds one internal step's times.
    pub fn add_times(&mut self, times: &[(&'static str, f64)]) {
        for &(name, ms) in times {
            match self.stage_ms.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += ms,
                None => self.stage_ms.push((name, ms)),
            }
        }
    }
}

/// What happened in one internal step.
#[derive(Default)]
pub struct InternalReport {
    /// Its length, in base steps.
    pub length: f64,
    /// Manifolds that began (true) or ceased to touch, in any order.
    pub events: Vec<(bool, ContactReport)>,
    /// The last slot whose body has sunk deep into another.
    pub sunk: Option<u32>,
    /// The last slot whose body a kinematic one has squeezed through its own surface.
    pub squeezed: Option<u32>,
}

/// A manifold as users see it.
#[derive(Clone, Copy, Debug)]
pub struct ContactReport {
    pub key: super::state::Key,
    pub bodies: [u32; 2],
    pub sensor: bool,
    pub point: DVec3,
    pub normal: DVec3,
    pub separation: f64,
    pub impulse: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub body: u32,
    pub distance: f64,
    pub normal: DVec3,
}

/// Why a backend stopped. Only the world knows a slot's name.
#[derive(Debug)]
pub enum Fault {
    NonFinite(u32),
    Crowded(u32),
    Other(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}
