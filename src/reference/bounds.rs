//! Places each collider in the world, and boxes the space that it sweeps in the step.

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::Reference;
use crate::model::command::Collider;
use crate::model::constants::{SKIN, WORLD_RADIUS};
use crate::model::piece::{Form, Piece};

pub struct Placed<'a> {
    pub body: u32,
    pub piece: &'a Piece,
    pub axes: DMat3,
    /// From the body's centre of mass to the piece's centre.
    pub arm: DVec3,
    /// The centre of mass's movement in the step, if nothing acts on it.
    pub motion: DVec3,
    /// The farthest that spin moves the surface in the step.
    pub swing: f64,
    pub min: DVec3,
    pub max: DVec3,
}

impl Placed<'_> {
    /// How far the swept boxes overlap along the axis where they do least; negative if they are apart.
    pub fn overlap(&self, other: &Self) -> f64 {
        (self.max - other.min).min(other.max - self.min).min_element()
    }
}

impl Reference {
    /// By collider slot.
    pub fn place_colliders(&self, dt: f64) -> Vec<Option<Placed<'_>>> {
        self.colliders.par_iter().map(|collider| Some(self.place(collider.as_ref()?, dt))).collect()
    }

    fn place<'a>(&self, Collider { body, piece }: &'a Collider, dt: f64) -> Placed<'a> {
        let (props, state) = self.body(*body);
        let axes = DMat3::from_quat(state.rotation * piece.rotation);
        let arm = state.rotation * (piece.centre - props.centre);
        let (reach, turning_radius) = match piece.form {
            Form::Plane => (DVec3::splat(4.0 * WORLD_RADIUS), 0.0),
            Form::Sphere => (piece.half, 0.0),
            _ => (axes.abs() * piece.half, piece.radius()),
        };
        // A point on a circle gets no farther than the diameter, however fast it turns.
        let swing = (dt * state.spin.length()).min(2.0) * (arm.length() + turning_radius);
        let (centre, motion) = (state.place.point() + arm, state.velocity * dt);
        let reach = reach + SKIN + swing;
        let (min, max) = (centre - reach + motion.min(DVec3::ZERO), centre + reach + motion.max(DVec3::ZERO));
        Placed { body: *body, piece, axes, arm, motion, swing, min, max }
    }
}
