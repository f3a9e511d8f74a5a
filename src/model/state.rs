//! The state of a simulation, in a form that depends on neither backend.

use glam::{DQuat, DVec2, DVec3, DVec4, IVec3};

use super::piece::{Form, Piece};
use super::{Body, BodyKind, Groups, Material, Result};

/// What the engines need of a body's description.
#[derive(Clone, Copy, Debug)]
pub struct Props {
    pub kind: BodyKind,
    pub sensor: bool,
    pub groups: Groups,
    /// Zero unless dynamic, as are `inverse_moments` and `centre`.
    pub inverse_mass: f64,
    pub inverse_moments: DVec3,
    /// From the principal axes to the shape's.
    pub principal: DQuat,
    /// The centre of mass, in the shape's frame.
    pub centre: DVec3,
    /// Of a sphere about `centre` that holds the shape.
    pub radius: f64,
    /// The least extent of any convex piece.
    pub thickness: f64,
    pub material: Material,
    pub linear_damping: f64,
    pub angular_damping: f64,
    pub force: DVec3,
    pub torque: DVec3,
}

/// The radius and thickness given to planes and the thickness given to meshes, so that the other body's decide.
const BOUNDLESS: f64 = 1e6;

impl Props {
    pub fn of(body: &Body, pieces: &[Piece]) -> Result<Self> {
        let (mut inverse_mass, mut inverse_moments) = (0.0, DVec3::ZERO);
        let (mut principal, mut centre) = (DQuat::IDENTITY, DVec3::ZERO);
        if body.kind == BodyKind::Dynamic {
            let mass = body.mass_properties()?;
            let (moments, frame) = mass.principal();
            (inverse_mass, inverse_moments, principal, centre) =
                (mass.mass.recip(), moments.recip(), frame, mass.centre);
        }
        let reach = |piece: &Piece| match piece.form {
            Form::Plane => BOUNDLESS,
            _ => piece.centre.distance(centre) + piece.radius(),
        };
        let extent = |piece: &Piece| match &piece.form {
            Form::Plane | Form::Patch(..) => BOUNDLESS,
            Form::Hull(hull) => (hull.bounds().1 - hull.bounds().0).min_element(),
            _ => 2.0 * piece.half.min_element(),
        };
        Ok(Self {
            kind: body.kind,
            sensor: body.sensor,
            groups: body.groups,
            inverse_mass,
            inverse_moments,
            principal,
            centre,
            radius: pieces.iter().map(reach).fold(0.0, f64::max),
            thickness: pieces.iter().map(extent).fold(BOUNDLESS, f64::min),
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
pub struct Place {
    pub cell: IVec3,
    pub offset: DVec3,
}

impl Place {
    pub fn new(point: DVec3) -> Self {
        Self::default().moved(point)
    }

    pub fn point(self) -> DVec3 {
        self.cell.as_dvec3() + self.offset
    }

    pub fn moved(self, by: DVec3) -> Self {
        let offset = self.offset + by;
        let whole = offset.map(f64::round_ties_even);
        Self { cell: self.cell.saturating_add(whole.as_ivec3()), offset: offset - whole }
    }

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
    pub place: Place,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
    /// Applied in the next step only.
    pub force: DVec3,
    pub torque: DVec3,
    /// The shift that would raise it clear of the static and kinematic bodies that it has sunk into.
    pub lift: DVec3,
    /// The sum of normal forces, N.
    pub load: f64,
    /// How long it has been calm, s.
    pub calm: f64,
    /// Its speed halfway through that time.
    pub calm_speed: f64,
    /// Above zero while a moving kinematic body is within `CARRY_REACH` contacts.
    pub carried: u32,
    /// Likewise while a stirring body is above it, so that a change of load reaches the ground.
    pub burdened: u32,
    /// The sum of its manifolds' weights, and their number, when it was last awake. A sleeper's contacts stay as
    /// soft as they were, or they would draw load from its neighbours.
    pub weight: f64,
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
    pub count: u32,
    /// Whether its beginning has been reported.
    pub touching: bool,
    /// From A to B.
    pub normal: DVec3,
    /// From each centre of mass to the friction centre.
    pub arms: [DVec3; 2],
    /// The points' offsets from the friction centre, along the two `tangents`.
    pub x: DVec4,
    pub y: DVec4,
    /// The gaps, B's offset from A and both rotations when it was built.
    pub built_gaps: DVec4,
    pub built_offset: DVec3,
    pub built_rotations: [DQuat; 2],
    /// The least gap as the latest step began.
    pub least_gap: f64,
    /// Normal impulses of one substep.
    pub impulses: DVec4,
    /// Along the two tangents, then the twist about the normal.
    pub friction: DVec3,
    /// Angular impulses about the two tangents.
    pub rolling: DVec2,
    /// Overlap from birth, which is undone without speed.
    pub overlap: f64,
    /// What the sag limiter takes off the gaps.
    pub sag: f64,
}

impl Manifold {
    /// What B receives in one substep.
    pub fn stored_impulse(&self) -> DVec3 {
        let [first, second] = tangents(self.normal);
        self.normal * self.impulses.element_sum() + first * self.friction.x + second * self.friction.y
    }
}

/// Two unit vectors that complete a right-handed frame, after Duff et al. (2017). The seam lies at y = −0.6,
/// away from the normals of floors and walls. Snapshots depend on this choice.
pub fn tangents(normal: DVec3) -> [DVec3; 2] {
    let sign = if normal.y < -0.6 { -1.0 } else { 1.0 };
    let scale = -1.0 / (sign + normal.y);
    let first =
        DVec3::new(sign * normal.z * normal.x * scale, -sign * normal.z, 1.0 + sign * normal.z * normal.z * scale);
    [first, normal.cross(first)]
}

/// Everything that steps change. Motions are in slot order, and manifolds in key order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dynamics {
    pub motions: Vec<Motion>,
    pub manifolds: Vec<Manifold>,
}
