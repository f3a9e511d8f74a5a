//! Commits the step's poses and velocities.

use glam::{DQuat, DVec3};

use super::Reference;
use super::sleep::{Wakefulness, doze, weigh};
use super::solve::{Mover, Outcome};
use crate::model::BodyKind;
use crate::model::command::{Fault, StepParams};
use crate::model::constants::WORLD_RADIUS;
use crate::model::state::{Props, flag};

impl Reference {
    pub(super) fn integrate(
        &mut self,
        outcomes: &[Outcome],
        marks: &[Wakefulness],
        params: &StepParams,
    ) -> Result<(), Fault> {
        for (slot, (props, motion)) in self.props.iter().zip(&mut self.motions).enumerate() {
            let (Some(props), outcome, mark) = (props, &outcomes[slot], marks[slot]) else { continue };
            let mover = &outcome.mover;
            if mark.awake || props.kind == BodyKind::Kinematic {
                motion.place = motion.place.moved(mover.shift);
                (motion.rotation, motion.spin) = rotate(props, motion.rotation, mover, params.dt);
                motion.velocity = mover.velocity;
                let reach = (motion.place.point().abs() + motion.velocity.abs() + motion.spin.abs()).element_sum();
                if !(reach < WORLD_RADIUS && motion.rotation.is_finite()) {
                    return Err(Fault::NonFinite(slot as u32));
                }
            }
            if motion.has(flag::ARRIVING) && !props.is_dynamic() {
                (motion.velocity, motion.spin) = (DVec3::ZERO, DVec3::ZERO);
            }
            motion.flags &= flag::ASLEEP | flag::TANGLED;
            (motion.force, motion.torque) = (DVec3::ZERO, DVec3::ZERO);
            if mark.awake {
                (motion.lift, motion.load) = (outcome.lift, outcome.load);
                (motion.carried, motion.burdened) = (mark.carried, mark.burdened);
                (motion.weight, motion.degree) = (mover.settled_weight, outcome.degree);
                motion.flags = if outcome.tangled { flag::TANGLED } else { 0 };
                let restless = !params.sleeping || mark.alarm > 0 || outcome.overlapped;
                doze(
                    motion,
                    props,
                    restless,
                    mover.acceleration != DVec3::ZERO || props.torque != DVec3::ZERO,
                    params.dt,
                );
            } else if props.is_dynamic() {
                weigh(motion, mark.borne);
            }
        }
        Ok(())
    }
}

/// The new rotation and spin. Free motion is split into turns about principal axes, each solved exactly, so
/// angular momentum is kept; the solver's own turn is added to the part that a ball would make.
fn rotate(props: &Props, rotation: DQuat, mover: &Mover, dt: f64) -> (DQuat, DVec3) {
    let moments = props.inverse_moments;
    let (least, most) = (moments.min_position(), moments.max_position());
    if moments[most] <= moments[least] * 1.0001 {
        return ((DQuat::from_scaled_axis(mover.turn) * rotation).normalize(), mover.spin);
    }
    // Spin from a bounce, or that the guard has cut short, has not acted for the whole step.
    let dt = (mover.turn.dot(mover.spin) / mover.spin.length_squared().max(1e-30)).clamp(0.0, dt);
    let middle = moments[3 - least - most];
    let mut frame = rotation * props.principal;
    let mut momentum = frame.conjugate() * mover.spin / moments;
    let as_ball = frame * momentum * (middle * dt);
    // The splitting's error grows with the angle, so a fast spin takes several slices.
    let slices = (mover.spin.length() * dt * 8.0).ceil().clamp(1.0, 128.0);
    for (axis, share) in [(least, 0.5), (most, 1.0), (least, 0.5)].into_iter().cycle().take(3 * slices as usize) {
        let angle = (moments[axis] - middle) * momentum[axis] * dt * share / slices;
        let turn = DQuat::from_axis_angle(DVec3::AXES[axis], angle);
        (frame, momentum) = (frame * turn, turn.conjugate() * momentum);
    }
    frame = (DQuat::from_scaled_axis(as_ball + mover.turn - mover.spin * dt) * frame).normalize();
    (frame * props.principal.conjugate(), frame * (momentum * moments))
}
