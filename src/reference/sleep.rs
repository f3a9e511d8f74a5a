//! Decides which sleepers wake before the solve, and which bodies fall asleep after it.

use glam::DVec3;

use super::Reference;
use crate::model::BodyKind;
use crate::model::command::StepParams;
use crate::model::constants::{CALM_SPEED, CALM_TIME, CARRY_REACH, LOAD_TOLERANCE, MAX_ALARM, WAKE_RATIO};
use crate::model::state::{Manifold, Motion, Props, flag};

#[derive(Clone, Copy, Default)]
pub struct Wakefulness {
    /// Above zero it is disturbed; each sleeping neighbour gets one less.
    pub alarm: u32,
    pub carried: u32,
    pub burdened: u32,
    /// A sleeper's present load, over that which it fell asleep with.
    pub borne: f64,
    /// Dynamic, and simulated in this step.
    pub awake: bool,
}

/// The speed of a body's fastest point, at most.
fn speed(props: &Props, motion: &Motion) -> f64 {
    motion.velocity.length() + props.radius * motion.spin.length()
}

impl Reference {
    /// By body slot. `ended` are the last step's manifolds that have no successor.
    pub(super) fn wake(&self, ended: &[Manifold], params: &StepParams) -> Vec<Wakefulness> {
        let mut marks = vec![Wakefulness::default(); self.motions.len()];
        for (slot, _, motion) in self.bodies() {
            let forced = motion.force != DVec3::ZERO || motion.torque != DVec3::ZERO;
            if params.wake_all || forced || motion.has(flag::WOKEN) {
                marks[slot].alarm = MAX_ALARM;
            }
        }
        if params.sleeping {
            for supported in ended.iter().filter(|old| old.impulses.element_sum() > 0.0).flat_map(|old| old.bodies) {
                if self.motions[supported as usize].has(flag::ASLEEP) {
                    marks[supported as usize].alarm = MAX_ALARM;
                }
            }
            self.spread_alarms(&mut marks, params);
        }
        for (slot, props, motion) in self.bodies() {
            marks[slot].awake = props.is_dynamic() && (!motion.has(flag::ASLEEP) || marks[slot].alarm > 0);
        }
        marks
    }

    fn spread_alarms(&self, marks: &mut [Wakefulness], params: &StepParams) {
        let solid = self.manifolds.iter().filter(|manifold| !self.senses(manifold));
        let directed: Vec<(&Manifold, usize)> = solid.flat_map(|manifold| [(manifold, 0), (manifold, 1)]).collect();
        for &(manifold, side) in &directed {
            let (own, h) = (manifold.bodies[side] as usize, params.dt / f64::from(params.substeps));
            marks[own].borne += (manifold.impulses.element_sum() / h / self.motions[own].load.max(1e-20)).min(2.0);
            let given = self.disturbance(manifold, side, params);
            let target = &mut marks[manifold.bodies[1 - side] as usize];
            target.alarm = target.alarm.max(given.alarm);
            target.carried = target.carried.max(given.carried);
            target.burdened = target.burdened.max(given.burdened);
        }
        // A hit must not find the bodies behind its target fixed in place.
        for level in (2..=MAX_ALARM).rev() {
            for &(manifold, side) in &directed {
                let (from, to) = (manifold.bodies[side], manifold.bodies[1 - side] as usize);
                if marks[from as usize].alarm == level
                    && self.body(from).0.is_dynamic()
                    && self.motions[to].has(flag::ASLEEP)
                {
                    marks[to].alarm = marks[to].alarm.max(level - 1);
                }
            }
        }
    }

    /// What the body on `side` gives the other.
    fn disturbance(&self, manifold: &Manifold, side: usize, params: &StepParams) -> Wakefulness {
        let ((props, motion), (other_props, other)) =
            (self.body(manifold.bodies[side]), self.body(manifold.bodies[1 - side]));
        let (speed, calm) = (speed(props, motion), CALM_SPEED * props.radius.min(other_props.radius));
        let driven = props.kind == BodyKind::Kinematic && speed > 0.0;
        let carried = if driven { CARRY_REACH } else { motion.carried.saturating_sub(1) };
        let by_speed = ((speed / (WAKE_RATIO * calm)).log2().floor() + 1.0).clamp(0.0, f64::from(MAX_ALARM)) as u32;
        let towards = if side == 0 { manifold.normal } else { -manifold.normal };
        let (loaded, woken) = (manifold.impulses.element_sum() > 0.0, motion.has(flag::WOKEN));
        let arrives = motion.velocity.dot(towards) > (0.1 * calm).max(manifold.least_gap / params.dt);
        let nudged = arrives && other.has(flag::ASLEEP) && !loaded;
        let burden = if woken || by_speed > 0 { CARRY_REACH } else { motion.burdened.saturating_sub(1) };
        let burdened = if loaded && towards.dot(params.gravity) > 0.1 * params.gravity.length() { burden } else { 0 };
        let alarm = if woken { MAX_ALARM } else { by_speed.max(u32::from(nudged || carried + burdened > 0)) };
        Wakefulness { alarm, carried, burdened, ..Wakefulness::default() }
    }
}

/// Counts a body's calm time, and puts it to sleep once that is long enough and it is still slowing down.
/// `restless` bodies are disturbed or being pushed apart; `pulled` ones would speed up if nothing held them.
pub fn doze(motion: &mut Motion, props: &Props, restless: bool, pulled: bool, dt: f64) {
    let (speed, limit) = (speed(props, motion), CALM_SPEED * props.radius);
    let adrift = motion.load == 0.0 && (pulled || speed > 1e-4 * limit);
    if restless || adrift || speed > limit {
        motion.calm = 0.0;
        return;
    }
    if motion.calm < CALM_TIME / 2.0 {
        motion.calm_speed = speed;
    }
    motion.calm += dt;
    if motion.calm < CALM_TIME {
        return;
    }
    if speed <= (0.98 * motion.calm_speed).max(0.05 * limit) {
        motion.flags |= flag::ASLEEP;
        (motion.velocity, motion.spin) = (DVec3::ZERO, DVec3::ZERO);
    } else {
        // It is starting to topple, or gliding on ice.
        (motion.calm, motion.calm_speed) = (CALM_TIME / 2.0, speed);
    }
}

/// Wakes a sleeper whose support has crept away, or that has slowly been leant on.
pub fn weigh(motion: &mut Motion, borne: f64) {
    if (borne - f64::from(motion.load > 0.0)).abs() > LOAD_TOLERANCE {
        motion.flags &= !flag::ASLEEP;
        motion.calm = 0.0;
    }
}
