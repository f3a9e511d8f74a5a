//! A manifold during the solve: its Jacobian, its masses, and what it keeps between sweeps.

use glam::{DVec2, DVec3, DVec4};

use super::bodies::{Mover, Wrench};
use crate::model::constants::{BLUNTNESS, IDLE_WEIGHT, MAX_LOAD_WEIGHT, MAX_SAG_LIFT, OVERLAP_LEAK};
use crate::model::piece::{Form, Piece};
use crate::model::state::{Manifold, Motion, Props, flag, tangents};
use crate::reference::narrowphase::current_gaps;

/// Impulses at the points; along the tangents and about the normal; and about the tangents.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Impulses {
    pub normal: DVec4,
    pub friction: DVec3,
    pub rolling: DVec2,
}

impl Impulses {
    #[inline(always)]
    pub fn plus(self, other: Self, scale: f64) -> Self {
        Self {
            normal: self.normal + other.normal * scale,
            friction: self.friction + other.friction * scale,
            rolling: self.rolling + other.rolling * scale,
        }
    }
}

/// Bounds on one body's response to each kind of impulse, safe for updating all four points at once.
#[derive(Clone, Copy, Default)]
pub struct Response {
    pub normal: DVec4,
    pub tangent: f64,
    pub twist: f64,
    pub rolling: f64,
}

#[derive(Default)]
pub struct Row {
    pub bodies: [u32; 2],
    pub normal: DVec3,
    pub tangents: [DVec3; 2],
    pub arms: [DVec3; 2],
    pub built_offset: DVec3,
    /// From B's centre of mass to the centre of its collider, and how deep that centre lies under the contact.
    pub part: (DVec3, f64),
    pub x: DVec4,
    pub y: DVec4,
    /// From the friction centre to each point.
    pub levers: DVec4,
    pub responses: [Response; 2],
    /// The share of the manifold's weight that counts on each side.
    pub shares: [f64; 2],
    pub friction: f64,
    pub restitution: f64,
    /// Rolling resistance times radius, m.
    pub rolling: f64,
    pub thickness: f64,
    pub overlap: f64,
    sag: f64,
    /// As the step began, with the offsets added.
    pub gaps: DVec4,
    pub approach: DVec4,
    pub bias: DVec4,
    pub impulses: Impulses,
    /// The impulse that this substep spends on stopping a fast approach.
    pub shock: f64,
    /// In the last sweep.
    pub change: Impulses,
    /// The sum over the substeps.
    pub total: Impulses,
    /// Never warm-started.
    pub bounce: DVec4,
    pub wrenches: [Wrench; 2],
}

impl Row {
    pub fn new(manifold: &Manifold, bodies: [(&Props, &Motion); 2], piece: &Piece, movers: &[Mover], dt: f64) -> Self {
        let [(a, state_a), (b, state_b)] = bodies;
        let blunt = if matches!(piece.form, Form::Box | Form::Hull(_)) { BLUNTNESS * piece.radius() } else { 0.0 };
        let mut row = Self {
            bodies: manifold.bodies,
            normal: manifold.normal,
            tangents: tangents(manifold.normal),
            arms: manifold.arms,
            built_offset: manifold.built_offset,
            x: manifold.x,
            y: manifold.y,
            levers: (manifold.x * manifold.x + manifold.y * manifold.y).map(|square| square.sqrt().max(blunt)),
            friction: (a.material.friction * b.material.friction).sqrt(),
            restitution: a.material.restitution.max(b.material.restitution),
            rolling: a.material.rolling_resistance.max(b.material.rolling_resistance) * a.radius.min(b.radius),
            thickness: a.thickness.min(b.thickness),
            impulses: Impulses { normal: manifold.impulses, friction: manifold.friction, rolling: manifold.rolling },
            ..Self::default()
        };
        let movers = row.movers(movers);
        row.responses = [0, 1].map(|side| row.response(movers[side], side, manifold.count as usize));
        row.shares = [0, 1].map(|side| share(movers[side], movers[1 - side]));
        row.approach = row.speeds(movers);
        let tangled = (state_a.has(flag::TANGLED) || state_b.has(flag::TANGLED)) && a.is_dynamic() && b.is_dynamic();
        let gaps = current_gaps(manifold, [state_a, state_b]);
        row.offset(manifold, gaps, tangled, dt);
        // The contact lies midway between the surfaces, in whatever pose was collided. So the centre's heights over
        // it, by way of each body's arm, sum to twice the depth and the gap.
        let arm = state_b.rotation * (piece.centre - b.centre);
        let heights = row.normal.dot(state_b.place.minus(state_a.place) + 2.0 * arm - row.arms[0] - row.arms[1]);
        row.part = (arm, ((heights - gaps.min_element()) / 2.0).max(row.thickness / 8.0));
        row
    }

    /// Hides overlap from birth, which the push-out undoes, and lets thin parts float up out of their sag.
    fn offset(&mut self, manifold: &Manifold, gaps: DVec4, tangled: bool, dt: f64) {
        let depth = -gaps.min_element();
        self.overlap = if tangled { depth } else { (manifold.overlap - OVERLAP_LEAK * dt).min(depth) }.max(0.0);
        let (load, rate) = (manifold.impulses.element_sum(), (2.0 * dt).min(1.0));
        self.sag = if load > 0.0 {
            let mean_gap = gaps.dot(manifold.impulses) / load + self.overlap;
            let error = (-mean_gap - 0.015 * self.thickness).max(0.0) - (mean_gap - manifold.sag / 3.0).max(0.0);
            (manifold.sag + rate * error).clamp(0.0, MAX_SAG_LIFT)
        } else {
            manifold.sag * (1.0 - rate)
        };
        self.gaps = gaps + self.overlap - self.sag;
    }

    fn response(&self, mover: &Mover, side: usize, count: usize) -> Response {
        if mover.inverse_mass == 0.0 {
            return Response::default();
        }
        let [first, second] = self.tangents;
        let couple = |u: DVec3, w: DVec3| u.dot(mover.inverse_inertia * w);
        let largest = |u: DVec3, w: DVec3| {
            let (p, q) = (couple(u, u), couple(w, w));
            (p + q) / 2.0 + (((p - q) / 2.0).powi(2) + couple(u, w).powi(2)).sqrt()
        };
        let lever = |i: usize| self.arms[side].cross(self.normal) - second * self.x[i] + first * self.y[i];
        let levers = [lever(0), lever(1), lever(2), lever(3)];
        let mut normal = DVec4::ZERO;
        for j in 0..count {
            let spin = mover.inverse_inertia * levers[j];
            let column = mover.inverse_mass + DVec4::from_array(levers.map(|lever| lever.dot(spin)));
            normal += column * column / column[j];
        }
        Response {
            normal,
            tangent: mover.inverse_mass + largest(self.arms[side].cross(first), self.arms[side].cross(second)),
            twist: couple(self.normal, self.normal),
            rolling: largest(first, second),
        }
    }

    #[inline(always)]
    pub fn movers<'a>(&self, movers: &'a [Mover]) -> [&'a Mover; 2] {
        [&movers[self.bodies[0] as usize], &movers[self.bodies[1] as usize]]
    }

    /// B's motion relative to A at the friction centre: linear, then angular.
    #[inline(always)]
    pub fn relative(&self, [(linear_a, angular_a), (linear_b, angular_b)]: [(DVec3, DVec3); 2]) -> (DVec3, DVec3) {
        (linear_b + angular_b.cross(self.arms[1]) - linear_a - angular_a.cross(self.arms[0]), angular_b - angular_a)
    }

    /// Each point's part of a relative motion along the normal.
    #[inline(always)]
    pub fn opening(&self, (linear, angular): (DVec3, DVec3)) -> DVec4 {
        linear.dot(self.normal) - self.x * angular.dot(self.tangents[1]) + self.y * angular.dot(self.tangents[0])
    }

    pub fn speeds(&self, movers: [&Mover; 2]) -> DVec4 {
        self.opening(self.relative(movers.map(|mover| (mover.velocity, mover.spin))))
    }

    /// The change of each gap since the step began.
    pub fn opened(&self, movers: [&Mover; 2]) -> DVec4 {
        self.opening(self.relative(movers.map(|mover| (mover.shift, mover.turn))))
    }

    /// A vector's parts along the two tangents.
    #[inline(always)]
    pub fn across(&self, vector: DVec3) -> DVec2 {
        DVec2::new(vector.dot(self.tangents[0]), vector.dot(self.tangents[1]))
    }

    #[inline(always)]
    pub fn along(&self, parts: DVec2) -> DVec3 {
        self.tangents[0] * parts.x + self.tangents[1] * parts.y
    }

    /// The impulse, and the torque about the friction centre, that B receives from these normal impulses.
    #[inline(always)]
    pub fn pressure(&self, normal: DVec4) -> (DVec3, DVec3) {
        (self.normal * normal.element_sum(), self.along(DVec2::new(normal.dot(self.y), -normal.dot(self.x))))
    }

    /// Likewise, from all of them.
    #[inline(always)]
    pub fn resultant(&self, Impulses { normal, friction, rolling }: Impulses) -> (DVec3, DVec3) {
        let (impulse, torque) = self.pressure(normal);
        (impulse + self.along(friction.truncate()), torque + self.along(rolling) + self.normal * friction.z)
    }

    /// Hands both bodies a change of impulse, and the weight that `load` earns.
    #[inline(always)]
    pub fn output(&mut self, change: Impulses, load: DVec4, movers: [&Mover; 2], h: f64) {
        let (impulse, torque) = self.resultant(change);
        // The load, in weights of the pair under a gravity of 10 m/s².
        let burden = load.element_sum() * (movers[0].inverse_mass + movers[1].inverse_mass) / (10.0 * h);
        let weight = IDLE_WEIGHT + burden.sqrt().min(MAX_LOAD_WEIGHT);
        let wrench = |side: usize, sign: f64| Wrench {
            impulse: impulse * sign,
            torque: (torque + self.arms[side].cross(impulse)) * sign,
            weight: weight * self.shares[side],
        };
        self.wrenches = [wrench(0, -1.0), wrench(1, 1.0)];
    }

    pub fn tally(&mut self) {
        self.total = self.total.plus(self.impulses, 1.0);
    }

    /// What to warm-start the next substep with. What stopped a fast approach would throw the bodies apart again,
    /// and the sweeps would leave a few percent of that as a bounce.
    pub fn lasting(&self) -> Impulses {
        let share =
            if self.shock > 0.0 { (1.0 - self.shock / self.impulses.normal.element_sum()).max(0.0) } else { 1.0 };
        Impulses::default().plus(self.impulses, share)
    }

    pub fn step_impulse(&self) -> DVec3 {
        self.resultant(Impulses { normal: self.total.normal + self.bounce, ..self.total }).0
    }

    pub fn store(&self, manifold: &mut Manifold) {
        Impulses { normal: manifold.impulses, friction: manifold.friction, rolling: manifold.rolling } = self.lasting();
        (manifold.overlap, manifold.sag) = (self.overlap, self.sag);
    }
}

/// A crowd of light bodies needs little of the mass of the body that carries it; what holds that up needs the rest.
fn share(this: &Mover, other: &Mover) -> f64 {
    if this.inverse_mass == 0.0 || other.inverse_mass <= this.inverse_mass {
        return 1.0;
    }
    (this.inverse_mass / other.inverse_mass).powi(2).max(this.crowding)
}
