//! Applies the host's spawns, removals and changes.

use glam::DVec3;

use super::Reference;
use super::solve::inverse_inertia;
use crate::model::BodyKind;
use crate::model::command::{BodyEdit, Edits};
use crate::model::state::{Motion, Props, flag};

impl Reference {
    pub(super) fn apply(&mut self, edits: Edits) {
        for edit in edits.bodies {
            let slot = edit.slot as usize;
            if slot >= self.props.len() {
                self.props.resize(slot + 1, None);
                self.motions.resize(slot + 1, Motion::default());
            }
            let before = std::mem::replace(&mut self.props[slot], edit.props);
            if let Some(props) = &edit.props {
                edit_motion(&mut self.motions[slot], &edit, props, before.map_or(DVec3::ZERO, |old| old.centre));
            }
        }
        for (slot, collider) in edits.colliders {
            if slot as usize >= self.colliders.len() {
                self.colliders.resize(slot as usize + 1, None);
            }
            self.colliders[slot as usize] = collider;
        }
    }
}

fn edit_motion(motion: &mut Motion, edit: &BodyEdit, props: &Props, old_centre: DVec3) {
    if edit.born {
        *motion = Motion::default();
    }
    motion.flags |= edit.flags;
    if let Some((origin, rotation)) = edit.pose {
        (motion.place, motion.rotation) = (origin.moved(rotation * props.centre), rotation);
        motion.lift = DVec3::ZERO;
    } else {
        motion.place = motion.place.moved(motion.rotation * (props.centre - old_centre));
    }
    if let Some(velocities) = edit.velocity {
        (motion.velocity, motion.spin) = velocities;
        motion.flags &= !flag::ARRIVING;
    }
    let lever = edit.pivot.minus(motion.place);
    let ([impulse, impulse_moment], [force, force_moment]) = (edit.impulse, edit.force);
    motion.velocity += impulse * props.inverse_mass;
    motion.spin += inverse_inertia(props, motion.rotation) * (impulse_moment + lever.cross(impulse));
    motion.force += force;
    motion.torque += force_moment + lever.cross(force);
    if let Some((place, rotation, rate)) = edit.target.filter(|_| props.kind == BodyKind::Kinematic) {
        let turn = rotation * motion.rotation.conjugate();
        motion.velocity = place.minus(motion.place) * rate;
        motion.spin = (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis() * rate;
        motion.flags |= flag::ARRIVING;
    }
    if props.kind == BodyKind::Static {
        (motion.velocity, motion.spin) = (DVec3::ZERO, DVec3::ZERO);
    }
    if !props.is_dynamic() {
        (motion.lift, motion.load, motion.carried, motion.burdened) = (DVec3::ZERO, 0.0, 0, 0);
        motion.flags &= !(flag::ASLEEP | flag::TANGLED);
    }
}
