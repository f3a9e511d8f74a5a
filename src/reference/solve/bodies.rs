//! The bodies' side of the solve: forces, gathered impulses and movement.

use glam::{DMat3, DQuat, DVec2, DVec3};

use crate::model::command::StepParams;
use crate::model::constants::{CROWD_WEIGHT, SKIN};
use crate::model::state::{Motion, Props};

pub fn inverse_inertia(props: &Props, rotation: DQuat) -> DMat3 {
    let axes = DMat3::from_quat(rotation * props.principal);
    axes * DMat3::from_diagonal(props.inverse_moments) * axes.transpose()
}

/// What one manifold hands one of its bodies in a pass.
#[derive(Clone, Copy, Default)]
pub struct Wrench {
    pub impulse: DVec3,
    pub torque: DVec3,
    pub weight: f64,
}

/// v ← decay·v + gain: the exact solution of v′ = a − damping·v over a substep.
#[derive(Clone, Copy)]
struct Drive {
    decay: f64,
    gain: DVec3,
}

impl Default for Drive {
    fn default() -> Self {
        Self { decay: 1.0, gain: DVec3::ZERO }
    }
}

impl Drive {
    fn new(acceleration: DVec3, damping: f64, h: f64) -> Self {
        let time = if damping > 0.0 { -(-damping * h).exp_m1() / damping } else { h };
        Self { decay: (-damping * h).exp(), gain: acceleration * time }
    }
}

/// A body during the solve. Unless it is awake and dynamic, nothing changes its velocity.
#[derive(Clone, Copy, Default)]
pub struct Mover {
    pub velocity: DVec3,
    pub spin: DVec3,
    /// The sum of its manifolds' weights.
    pub weight: f64,
    /// That sum before any bounce.
    pub settled_weight: f64,
    pub awake: bool,
    /// A sleeper has its mass, which keeps its contacts as soft as they were, but gathers nothing.
    pub inverse_mass: f64,
    pub inverse_inertia: DMat3,
    /// The least share of its weight that a manifold with a lighter body keeps.
    pub crowding: f64,
    /// Movement since the step began.
    pub shift: DVec3,
    pub turn: DVec3,
    pub acceleration: DVec3,
    drives: [Drive; 2],
    /// The least and greatest shift that stays where pairs were sought.
    range: Option<[DVec3; 2]>,
}

impl Mover {
    pub fn new(props: &Props, motion: &Motion, awake: bool, degree: usize, params: &StepParams) -> Self {
        let inverse_inertia = inverse_inertia(props, motion.rotation);
        let degree = if awake { degree as u32 } else { motion.degree };
        let unmoved = Self {
            velocity: motion.velocity,
            spin: motion.spin,
            weight: motion.weight,
            awake,
            inverse_mass: props.inverse_mass,
            inverse_inertia,
            crowding: (CROWD_WEIGHT / f64::from(degree.max(1))).min(1.0),
            ..Self::default()
        };
        if !awake {
            return unmoved;
        }
        let (dt, h) = (params.dt, params.dt / f64::from(params.substeps));
        let acceleration = params.gravity + (props.force + motion.force) * props.inverse_mass;
        let (path, slack) = (motion.velocity * dt, props.thickness / 2.0 + SKIN + acceleration.length() * dt * dt);
        Self {
            acceleration,
            drives: [
                Drive::new(acceleration, props.linear_damping, h),
                Drive::new(inverse_inertia * (props.torque + motion.torque), props.angular_damping, h),
            ],
            range: Some([path.min(DVec3::ZERO) - slack, path.max(DVec3::ZERO) + slack]),
            ..unmoved
        }
    }

    /// With the shares `kept` of its shift and its turn, and then moved by `push`, a mass times a distance.
    pub fn corrected(self, kept: DVec2, push: DVec3) -> Self {
        Self { shift: self.shift * kept.x + push * self.inverse_mass, turn: self.turn * kept.y, ..self }
    }

    pub fn kick(&mut self) {
        self.velocity = self.velocity * self.drives[0].decay + self.drives[0].gain;
        self.spin = self.spin * self.drives[1].decay + self.drives[1].gain;
    }

    pub fn gather<'a>(&mut self, wrenches: impl Iterator<Item = &'a Wrench>) {
        if !self.awake {
            return;
        }
        let mut sum = Wrench::default();
        for wrench in wrenches {
            sum.impulse += wrench.impulse;
            sum.torque += wrench.torque;
            sum.weight += wrench.weight;
        }
        self.velocity += sum.impulse * self.inverse_mass;
        self.spin += self.inverse_inertia * sum.torque;
        self.weight = sum.weight;
    }

    /// A body that is struck hard keeps its new speed, but waits a step to go where nothing was looked for.
    pub fn drift(&mut self, h: f64) {
        self.shift += self.velocity * h;
        self.turn += self.spin * h;
        self.settled_weight = self.weight;
        if let Some([low, high]) = self.range {
            self.shift = self.shift.max(low).min(high);
        }
    }
}
