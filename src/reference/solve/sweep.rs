//! One manifold's work in the passes of the solve.

use glam::{DMat3, DVec2, DVec3, DVec4};

use super::bodies::Mover;
use super::row::{Impulses, Response, Row};
use crate::model::command::StepParams;
use crate::model::constants::{BOUNCE_PASSES, MAX_RECOVERY_SPEED, RECOVERY, RELAXATION, SHOCK_SPEED, STIFFNESS};

/// A manifold's private copies of its bodies, each with a part of the mass. Only their relative motion matters.
struct Copies<'a> {
    row: &'a Row,
    /// Of B relative to A, at the friction centre: linear, then angular.
    motion: (DVec3, DVec3),
    /// Scaled by the split.
    inverse_mass: f64,
    inverse_inertias: [DMat3; 2],
    response: Response,
}

impl<'a> Copies<'a> {
    #[inline(always)]
    fn new(row: &'a Row, [a, b]: [&Mover; 2], relaxation: f64) -> Self {
        // A sleeper's total is old, and may leave this manifold out.
        let split = |mover: &Mover, side: usize| (mover.weight / row.wrenches[side].weight).max(1.0) / relaxation;
        let (split_a, split_b, [of_a, of_b]) = (split(a, 0), split(b, 1), &row.responses);
        Self {
            row,
            motion: row.relative([(a.velocity, a.spin), (b.velocity, b.spin)]),
            inverse_mass: a.inverse_mass * split_a + b.inverse_mass * split_b,
            inverse_inertias: [a.inverse_inertia * split_a, b.inverse_inertia * split_b],
            response: Response {
                normal: of_a.normal * split_a + of_b.normal * split_b,
                tangent: of_a.tangent * split_a + of_b.tangent * split_b,
                twist: of_a.twist * split_a + of_b.twist * split_b,
                rolling: of_a.rolling * split_a + of_b.rolling * split_b,
            },
        }
    }

    /// Gives B an impulse at the friction centre and a torque, and A their opposites.
    #[inline(always)]
    fn apply(&mut self, (impulse, torque): (DVec3, DVec3)) {
        self.motion.0 += impulse * self.inverse_mass;
        for (inverse_inertia, arm) in self.inverse_inertias.iter().zip(self.row.arms) {
            let spin = *inverse_inertia * (torque + arm.cross(impulse));
            self.motion = (self.motion.0 + spin.cross(arm), self.motion.1 + spin);
        }
    }

    /// All four normal impulses, updated at once.
    #[inline(always)]
    fn pressed(&self, impulses: DVec4, softness: DVec4) -> DVec4 {
        let error = self.row.opening(self.motion) + self.row.bias + softness * impulses;
        (impulses - error / (self.response.normal + softness)).max(DVec4::ZERO)
    }

    #[inline(always)]
    fn press(&mut self, impulses: &mut DVec4, softness: DVec4) {
        let pressed = self.pressed(*impulses, softness);
        self.apply(self.row.pressure(pressed - *impulses));
        *impulses = pressed;
    }

    /// Friction, and then twist and rolling: together they would let a tower creep.
    #[inline(always)]
    fn rub(&mut self, impulses: &mut Impulses) {
        let (row, before, load) = (self.row, *impulses, impulses.normal.element_sum());
        let slip = row.across(self.motion.0);
        let sliding = (before.friction.truncate() - slip / self.response.tangent).clamp_length_max(row.friction * load);
        self.apply((row.along(sliding - before.friction.truncate()), DVec3::ZERO));

        let (spin, resistance) = (self.motion.1, row.rolling * load);
        let grip = row.friction * before.normal.dot(row.levers) + resistance;
        let twist = (before.friction.z - spin.dot(row.normal) / self.response.twist).min(grip).max(-grip);
        let mut rolling = DVec2::ZERO;
        if resistance > 0.0 {
            rolling = (before.rolling - row.across(spin) / self.response.rolling).clamp_length_max(resistance);
        }
        self.apply((DVec3::ZERO, row.normal * (twist - before.friction.z) + row.along(rolling - before.rolling)));
        (impulses.friction, impulses.rolling) = (sliding.extend(twist), rolling);
    }
}

impl Row {
    /// Sets the substep's targets, and hands the bodies the stored impulses.
    pub fn warm_start(&mut self, movers: [&Mover; 2], h: f64) {
        let recovery = RECOVERY.min(1.0 / h);
        let target = |gap: f64| if gap > 0.0 { gap / h } else { (recovery * gap).max(-MAX_RECOVERY_SPEED) };
        self.bias = (self.gaps + self.opened(movers)).map(target);
        (self.impulses, self.change) = (self.lasting(), Impulses::default());
        let approach = -(self.speeds(movers) + self.bias.max(DVec4::ZERO)).min_element();
        self.shock = (approach - SHOCK_SPEED).max(0.0) / (movers[0].inverse_mass + movers[1].inverse_mass);
        self.output(self.impulses, self.impulses.normal, movers, h);
    }

    /// Sweep `number`, from 1, of Chebyshev's iteration of the fourth kind.
    pub fn sweep(&mut self, movers: [&Mover; 2], number: u32, h: f64) {
        let idle = self.impulses == Impulses::default() && self.change == Impulses::default();
        if idle && (self.speeds(movers) + self.bias).min_element() >= 0.0 {
            return;
        }
        let k = f64::from(number);
        let relaxation = RELAXATION * (8.0 * k - 4.0) / (2.0 * k + 1.0);
        let momentum = ((2.0 * k - 3.0) / (2.0 * k + 1.0)).max(0.0);
        let mut copies = Copies::new(self, movers, relaxation);
        let compliance = copies.response.normal * (relaxation * (RECOVERY * h).min(1.0) / STIFFNESS);
        let softness = DVec4::select(self.bias.cmpgt(DVec4::ZERO), DVec4::ZERO, compliance);

        let mut impulses = self.impulses.plus(self.change, momentum);
        copies.press(&mut impulses.normal, softness);
        copies.rub(&mut impulses);
        impulses.normal = copies.pressed(impulses.normal, softness);
        (self.change, self.impulses) = (impulses.plus(self.impulses, -1.0), impulses);
        self.output(self.change, impulses.normal, movers, h);
    }

    /// Aims each point that was hit at its rebound speed, and lets the others feel only what the bounce adds.
    pub fn aim_bounce(&mut self, movers: [&Mover; 2], params: &StepParams, h: f64) {
        let (opened, speeds) = (self.opened(movers), self.speeds(movers));
        let pull = self.normal.dot(movers[1].acceleration - movers[0].acceleration);
        self.bias = ((self.gaps + opened).max(DVec4::ZERO) / params.dt).max(-speeds);
        for i in 0..4 {
            if self.restitution > 0.0 && self.approach[i] < -params.bounce_threshold && self.total.normal[i] > 0.0 {
                // The speed that the point would have had on reaching where it now is.
                let arrival = ((self.approach[i] + pull * h / 2.0).powi(2) + 2.0 * pull * opened[i]).max(0.0).sqrt();
                self.bias[i] = pull * h / 2.0 - self.restitution * arrival;
            }
        }
    }

    pub fn bounce(&mut self, movers: [&Mover; 2], h: f64) {
        let mut copies = Copies::new(self, movers, 1.0);
        let mut impulses = self.bounce;
        for _ in 0..BOUNCE_PASSES {
            copies.press(&mut impulses, DVec4::ZERO);
        }
        self.output(Impulses { normal: impulses - self.bounce, ..Impulses::default() }, impulses, movers, h);
        self.bounce = impulses;
    }
}
