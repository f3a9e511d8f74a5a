//! A trajectory as steps follow it, with all that its keyframes leave out filled in.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::{Body, Shake};

/// Those of all bodies that have one, in slot order.
pub type Courses = Arc<[Course]>;

#[derive(Clone, Debug)]
pub struct Course {
    pub slot: u32,
    /// In order of time. Without keyframes it has only the body's own pose.
    waypoints: Arc<[Waypoint]>,
    shake: Option<Shake>,
    /// The body's own, which are zero if it has keyframes.
    velocities: (DVec3, DVec3),
    /// What [`velocities`](Self::velocities) adds to its time, s.
    head_start: f64,
}

#[derive(Clone, Copy, Debug)]
struct Waypoint {
    time: f64,
    position: DVec3,
    rotation: DQuat,
}

impl Course {
    /// `None` if the body has no trajectory.
    pub fn of(slot: u32, body: &Body) -> Option<Self> {
        let trajectory = body.trajectory.as_deref().filter(|trajectory| !trajectory.is_empty())?;
        let own = Waypoint { time: 0.0, position: body.position, rotation: body.rotation };
        let filled = trajectory.keyframes.iter().scan(own, |last, keyframe| {
            last.time = keyframe.time;
            last.position = keyframe.position.unwrap_or(last.position);
            last.rotation = keyframe.rotation.map_or(last.rotation, DQuat::normalize);
            Some(*last)
        });
        Some(Self {
            slot,
            waypoints: if trajectory.keyframes.is_empty() { [own].into() } else { filled.collect() },
            shake: trajectory.shake,
            velocities: (body.velocity, body.angular_velocity),
            head_start: 0.0,
        })
    }

    /// For a step of a batch, whose times count from its own start. The body's world begins at `first_slot`, and its
    /// clock shows `time`.
    pub fn in_batch(&self, first_slot: u32, time: f64) -> Self {
        Self { slot: first_slot + self.slot, head_start: time, ..self.clone() }
    }

    /// By the keyframes and the shake.
    pub fn pose(&self, time: f64) -> (DVec3, DQuat) {
        let next = self.waypoints.partition_point(|waypoint| waypoint.time <= time);
        let from = self.waypoints[next.saturating_sub(1)];
        let shaken = from.position + self.shake.map_or(DVec3::ZERO, |shake| shake.displacement(time));
        let Some(to) = self.waypoints.get(next).filter(|_| next > 0) else { return (shaken, from.rotation) };
        let share = (time - from.time) / (to.time - from.time);
        let turn = DQuat::from_scaled_axis(shortest_turn(from.rotation, to.rotation) * share);
        (shaken + (to.position - from.position) * share, turn * from.rotation)
    }

    /// The constant linear and angular velocities that keep the body on course from `time` until `dt` later.
    pub fn velocities(&self, time: f64, dt: f64) -> (DVec3, DVec3) {
        let time = self.head_start + time;
        let (start, end) = (self.pose(time), self.pose(time + dt));
        (self.velocities.0 + (end.0 - start.0) / dt, self.velocities.1 + shortest_turn(start.1, end.1) / dt)
    }

    /// Whether its keyframes or its shake may move the body at any moment from `time` until `span` later.
    pub fn may_move(&self, time: f64, span: f64) -> bool {
        let (start, end) = (self.head_start + time, self.head_start + time + span);
        let first = self.waypoints.partition_point(|waypoint| waypoint.time <= start).saturating_sub(1);
        let mut legs = self.waypoints[first..].windows(2).take_while(|leg| leg[0].time < end);
        legs.any(|leg| (leg[0].position, leg[0].rotation) != (leg[1].position, leg[1].rotation))
            || self.shake.is_some_and(|shake| shake.start < end && start < shake.stop)
    }

    /// When the last keyframe is reached and the shake stops, s. It may be infinite.
    #[cfg(feature = "scene")]
    pub fn end(&self) -> f64 {
        self.waypoints.last().map_or(0.0, |last| last.time).max(self.shake.map_or(0.0, |shake| shake.stop))
    }
}

/// As a rotation vector. It is exactly zero between equal rotations, so that a body at a standstill lets others sleep.
fn shortest_turn(from: DQuat, to: DQuat) -> DVec3 {
    let turn = to * from.conjugate();
    let sine = turn.xyz().length();
    if from == to || sine == 0.0 {
        return DVec3::ZERO;
    }
    turn.xyz() * (2.0 * sine.atan2(turn.w.abs()) / sine).copysign(turn.w)
}
