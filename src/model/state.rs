//! The state of a simulation, in a form that depends on neither backend.

use glam::{DQuat, DVec2, DVec3, DVec4, IVec3};

use super::collider::{Collider, ShapeType};
use super::joint::state::JointMotion;
use super::{Body, BodyKind, Locks, Material, Result, check};

/// What the engines need of a body's description.
#[derive(Clone, Copy, Debug)]
pub struct BodyProperties {
    pub kind: BodyKind,
    pub sensor: bool,
    /// Zero unless dynamic, as are `inverse_moments` and `centre`.
    pub inverse_mass: f64,
    pub inverse_moments: DVec3,
    /// From the principal axes to the shape's.
    pub principal: DQuat,
    /// The centre of mass, in the shape's frame.
    pub centre: DVec3,
    /// Of a sphere about `centre` that holds the shape.
    pub radius: f64,
    /// The least extent of any convex collider.
    pub thickness: f64,
    /// Whether it is dynamic and has a collider whose centre is not its centre of mass, so that turning moves that centre.
    pub has_offset_parts: bool,
    /// The first [end](super::joint::state::end_of) in the list of its joints.
    pub first_joint_end: Option<u32>,
    /// The axes along and about which nothing changes its velocity. An infinite mass counts as three. Only a dynamic body
    /// has any.
    pub locks: Locks,
    /// Those of them along which its velocity is zero.
    pub held: Locks,
    /// Whether it is dynamic, and has a locked rotation or an infinite moment.
    pub turns_restrictedly: bool,
    /// Whether its surface moves.
    pub is_conveyor: bool,
    pub gravity_scale: f64,
    pub material: Material,
    pub linear_damping: f64,
    pub angular_damping: f64,
    pub force: DVec3,
    pub torque: DVec3,
}

/// The radius and thickness given to planes and the thickness given to meshes, so that the other body's decide.
const BOUNDLESS: f64 = 1e6;
/// A collider's centre is its body's centre of mass within this share of its thickness.
const SAME_CENTRE: f64 = 1e-6;

impl BodyProperties {
    pub fn of(body: &Body, colliders: &[Collider]) -> Result<Self> {
        let (mut inverse_mass, mut inverse_moments) = (0.0, DVec3::ZERO);
        let (mut principal, mut centre) = (DQuat::IDENTITY, DVec3::ZERO);
        if body.kind == BodyKind::Dynamic {
            let mass = body.mass_properties()?;
            let (moments, frame) = match &body.inertia {
                Some(given) => (given.moments, check::rotation(given.rotation)?),
                None if body.has_infinite_mass() => (DVec3::INFINITY, DQuat::IDENTITY),
                None => mass.principal(),
            };
            (inverse_mass, inverse_moments, principal, centre) =
                (mass.mass.recip(), moments.recip(), frame, mass.centre);
        }
        let reach = |collider: &Collider| match collider.shape {
            ShapeType::Plane => BOUNDLESS,
            _ => collider.centre.distance(centre) + collider.radius(),
        };
        let extent = |collider: &Collider| match &collider.shape {
            ShapeType::Plane | ShapeType::MeshPatch(..) => BOUNDLESS,
            ShapeType::Hull(hull) => (hull.bounds().1 - hull.bounds().0).min_element(),
            _ => 2.0 * collider.half_size.min_element(),
        };
        let is_offset = |collider: &Collider| collider.centre.distance(centre) > SAME_CENTRE * extent(collider);
        let is_dynamic = body.kind == BodyKind::Dynamic;
        let held = if is_dynamic { body.locks } else { Locks::NONE };
        Ok(Self {
            kind: body.kind,
            sensor: body.sensor,
            inverse_mass,
            inverse_moments,
            principal,
            centre,
            radius: colliders.iter().map(reach).fold(0.0, f64::max),
            thickness: colliders.iter().map(extent).fold(BOUNDLESS, f64::min),
            has_offset_parts: is_dynamic && colliders.iter().any(is_offset),
            first_joint_end: None,
            locks: if is_dynamic && body.has_infinite_mass() { held | Locks::TRANSLATION } else { held },
            held,
            turns_restrictedly: held.intersects(Locks::ROTATION) || is_dynamic && inverse_moments.min_element() == 0.0,
            is_conveyor: body.surface_velocity != DVec3::ZERO,
            gravity_scale: if is_dynamic { body.gravity_scale } else { 1.0 },
            material: body.material,
            linear_damping: body.linear_damping,
            angular_damping: body.angular_damping,
            force: body.force,
            torque: body.torque,
        })
    }

    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }
}

/// A point as whole metres and a remainder, so that f32 keeps its precision far from the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub cell: IVec3,
    pub offset: DVec3,
}

impl Position {
    pub fn new(point: DVec3) -> Self {
        Self::default().moved(point)
    }

    pub fn point(self) -> DVec3 {
        self.cell.as_dvec3() + self.offset
    }

    #[inline]
    pub fn moved(self, by: DVec3) -> Self {
        let offset = self.offset + by;
        let whole = offset.map(f64::round_ties_even);
        Self { cell: self.cell.saturating_add(whole.as_ivec3()), offset: offset - whole }
    }

    #[inline]
    pub fn minus(self, other: Self) -> DVec3 {
        (self.cell.as_dvec3() - other.cell.as_dvec3()) + (self.offset - other.offset)
    }
}

/// Bits of [`Motion::flags`]. The shaders and snapshots use the same values.
pub mod flag {
    pub const ASLEEP: u32 = 1;
    /// It has many deep overlaps from birth.
    pub const TANGLED: u32 = 2;
    /// Edited since the last step, so it and its neighbours wake.
    pub const WOKEN: u32 = 4;
    /// Its manifolds and pairs are rebuilt.
    pub const CHANGED: u32 = 8;
    /// Its mass changed, so its manifolds' impulses are zeroed.
    pub const REWEIGHED: u32 = 16;
    /// Spawned or teleported, so its manifolds start afresh.
    pub const PLACED: u32 = 32;
    /// A kinematic body that stops after this step, at its target.
    pub const ARRIVING: u32 = 64;
    pub const ALL: u32 = 127;
}

/// The part of a body that steps change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Of the centre of mass.
    pub position: Position,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub angular_velocity: DVec3,
    /// The shift, and the turn as a rotation vector, that were too small for the GPU to add to the pose. The next step
    /// adds them to its own.
    pub shift_remainder: DVec3,
    pub turn_remainder: DVec3,
    /// Applied in the next step only.
    pub force: DVec3,
    pub torque: DVec3,
    /// The shift that would raise it clear of the static and kinematic bodies that it has sunk into.
    pub seam_lift: DVec3,
    /// The sum of the normal forces on it, N.
    pub load: f64,
    /// How long it has been slow enough to sleep, s.
    pub sleep_timer: f64,
    /// Its speed halfway through the time to sleep, which shows whether it is still slowing down.
    pub midway_speed: f64,
    /// For how many more constraints a moving kinematic body keeps bodies awake, through this one.
    pub kinematic_depth: u32,
    /// Likewise for a body that moves above it, so that the change of load reaches the ground.
    pub load_depth: u32,
    /// The sum of its constraints' weights, and their number, when it was last awake. They set how soft its contacts
    /// are, which must not change when it falls asleep, or it would draw load from its neighbours.
    pub total_weight: f64,
    pub degree: u32,
    pub flags: u32,
}

impl Motion {
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}

/// Collider A, collider B and A's triangle. It names a manifold, and fixes the order of every sum.
pub type Key = [u32; 3];

/// Up to four contact points that share a normal. Vectors are in world axes, frozen when it was built.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold {
    pub key: Key,
    pub bodies: [u32; 2],
    pub point_count: u32,
    /// Whether its beginning has been reported.
    pub touching: bool,
    /// From A to B.
    pub normal: DVec3,
    /// From each centre of mass to the friction centre.
    pub arms: [DVec3; 2],
    /// The points' offsets from the friction centre, along the two `tangents`.
    pub points_x: DVec4,
    pub points_y: DVec4,
    /// The points' separations, B's offset from A and both rotations when it was built. A negative separation is a
    /// penetration.
    pub built_separations: DVec4,
    pub built_offset: DVec3,
    pub built_rotations: [DQuat; 2],
    /// The least separation as the latest step began.
    pub separation: f64,
    /// Of one substep, as are the other impulses.
    pub normal_impulses: DVec4,
    /// Along the two tangents, then the twist about the normal.
    pub friction_impulses: DVec3,
    /// Angular impulses about the two tangents.
    pub rolling_impulses: DVec2,
    /// The penetration that the pair was born with, which is undone without giving it speed.
    pub birth_overlap: f64,
}

impl Manifold {
    /// What B receives in one substep.
    pub fn stored_impulse(&self) -> DVec3 {
        let ([first, second], friction) = (tangents(self.normal), self.friction_impulses);
        self.normal * self.normal_impulses.element_sum() + first * friction.x + second * friction.y
    }
}

/// The y of the normals at which [`tangents`] changes its formula, and so jumps. It lies away from the normals of floors
/// and walls. Snapshots hold impulses along the tangents, so it must never change.
pub const TANGENT_SEAM: f64 = -0.6;

/// Two unit vectors that complete a right-handed frame, after Duff et al., "Building an Orthonormal Basis, Revisited"
/// (2017).
#[inline]
pub fn tangents(normal: DVec3) -> [DVec3; 2] {
    let sign = if normal.y < TANGENT_SEAM { -1.0 } else { 1.0 };
    let scale = -1.0 / (sign + normal.y);
    let first =
        DVec3::new(sign * normal.z * normal.x * scale, -sign * normal.z, 1.0 + sign * normal.z * normal.z * scale);
    [first, normal.cross(first)]
}

/// What one [internal step](crate::step::pacing) tells the next about its length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pacing {
    /// The base steps until the level of refinement is back at zero, unless something raises it again.
    pub countdown: u32,
    /// The length of the substep that the stored impulses are of, s. Zero before the first.
    pub last_substep: f64,
}

/// Everything that steps change. Motions are in slot order, and manifolds in key order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dynamics {
    pub motions: Vec<Motion>,
    pub manifolds: Vec<Manifold>,
    /// By slot.
    pub joints: Vec<JointMotion>,
    pub pacing: Pacing,
}

impl Dynamics {
    /// Multiplies the manifolds' stored impulses. Joints store forces, which hold for any length of substep.
    pub fn scale_impulses(&mut self, scale: f64) {
        for manifold in &mut self.manifolds {
            manifold.normal_impulses *= scale;
            manifold.friction_impulses *= scale;
            manifold.rolling_impulses *= scale;
        }
    }
}
