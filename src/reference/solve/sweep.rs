//! One manifold's work in the passes of the solve.

use glam::{DVec2, DVec3, DVec4};

use super::bodies::Mover;
use super::row::{Impulses, Response, Row};
use crate::model::command::StepParams;
use crate::model::constants::{BOUNCE_PASSES, MAX_RECOVERY_SPEED, RECOVERY, RELAXATION, SHOCK_SPEED, STIFFNESS};

/// A manifold's private copies of its bodies, each with a part of the mass.
struct Copies<'a> {
    movers: [&'a Mover; 2],
    velocities: [(DVec3, DVec3); 2],
    /// The factor on each copy's inverse mass.
    splits: [f64; 2],
}

impl<'a> Copies<'a> {
    fn new(row: &Row, movers: [&'a Mover; 2], relaxation: f64) -> Self {
        // A sleeper's total is old, and may leave this manifold out.
        let splits = [0, 1].map(|side| (movers[side].weight / row.wrenches[side].weight).max(1.0) / relaxation);
        Self { movers, velocities: movers.map(|mover| (mover.velocity, mover.spin)), splits }
    }

    fn apply(&mut self, row: &Row, change: Impulses) {
        let (impulse, torque) = row.resultant(change);
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let (mover, split) = (self.movers[side], sign * self.splits[side]);
            self.velocities[side].0 += impulse * (mover.inverse_mass * split);
            self.velocities[side].1 += mover.inverse_inertia * (torque + row.arms[side].cross(impulse)) * split;
        }
    }

    fn response(&self, row: &Row) -> Response {
        let ([a, b], [split_a, split_b]) = (row.responses, self.splits);
        Response {
            normal: a.normal * split_a + b.normal * split_b,
            tangent: a.tangent * split_a + b.tangent * split_b,
            twist: a.twist * split_a + b.twist * split_b,
            rolling: a.rolling * split_a + b.rolling * split_b,
        }
    }

    /// Updates all four normal impulses at once.
    fn press(&mut self, row: &Row, impulses: &mut DVec4, response: DVec4, softness: DVec4) {
        let error = row.opening(row.relative(self.velocities)) + row.bias + softness * *impulses;
        let pressed = (*impulses - error / (response + softness)).max(DVec4::ZERO);
        self.apply(row, Impulses { normal: pressed - *impulses, ..Impulses::default() });
        *impulses = pressed;
    }

    /// Friction, and then twist and rolling: together they would let a tower creep.
    fn rub(&mut self, row: &Row, impulses: &mut Impulses, response: &Response) {
        let across = |vector: DVec3| DVec2::new(vector.dot(row.tangents[0]), vector.dot(row.tangents[1]));
        let (before, load) = (*impulses, impulses.normal.element_sum());
        let slip = across(row.relative(self.velocities).0);
        let sliding = (before.friction.truncate() - slip / response.tangent).clamp_length_max(row.friction * load);
        self.apply(
            row,
            Impulses { friction: (sliding - before.friction.truncate()).extend(0.0), ..Impulses::default() },
        );

        let (spin, grip) =
            (row.relative(self.velocities).1, row.friction * before.normal.dot(row.levers) + row.rolling * load);
        let twist = (before.friction.z - spin.dot(row.normal) / response.twist).min(grip).max(-grip);
        let rolling = (before.rolling - across(spin) / response.rolling).clamp_length_max(row.rolling * load);
        let change = Impulses {
            friction: DVec3::Z * (twist - before.friction.z),
            rolling: rolling - before.rolling,
            normal: DVec4::ZERO,
        };
        self.apply(row, change);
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
        let response = copies.response(self);
        let compliance = response.normal * (relaxation * (RECOVERY * h).min(1.0) / STIFFNESS);
        let softness = DVec4::select(self.bias.cmpgt(DVec4::ZERO), DVec4::ZERO, compliance);

        let mut impulses = self.impulses.plus(self.change, momentum);
        copies.press(self, &mut impulses.normal, response.normal, softness);
        copies.rub(self, &mut impulses, &response);
        copies.press(self, &mut impulses.normal, response.normal, softness);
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
        let (response, mut impulses) = (copies.response(self).normal, self.bounce);
        for _ in 0..BOUNCE_PASSES {
            copies.press(self, &mut impulses, response, DVec4::ZERO);
        }
        self.output(Impulses { normal: impulses - self.bounce, ..Impulses::default() }, impulses, movers, h);
        self.bounce = impulses;
    }
}
