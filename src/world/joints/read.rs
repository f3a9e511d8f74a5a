//! Reads joints' coordinates and forces back.

use glam::DVec3;

use crate::gpu::block_on;
use crate::model::command::{Query, Reply};
use crate::model::joint::JointProperties;
use crate::model::joint::pose::JointPose;
use crate::model::joint::state::JointMotion;
use crate::model::state::Motion;
use crate::model::{JointHandle, JointKind, JointState, Result};
use crate::world::{Readback, World};

/// What is needed of a joint's description, as it was when its state was asked for.
pub(in crate::world) struct Asked {
    handle: JointHandle,
    /// The slots that the backend has it and its bodies in.
    slot: u32,
    bodies: [Option<u32>; 2],
    kind: JointKind,
    length: f64,
    properties: JointProperties,
    /// The bodies' centres of mass, in their shapes' frames.
    centres: [DVec3; 2],
}

impl World {
    /// Every joint's state, those of broken ones included, in order of id.
    pub fn read_joint_states(&mut self) -> Result<Readback<Vec<JointState>>> {
        let mut handles: Vec<JointHandle> = self.registry.joints.entries().map(|(handle, _)| handle).collect();
        handles.sort_unstable();
        self.read_joint_states_of(&handles)
    }

    /// These joints' states, in the order given.
    pub fn read_joint_states_of(&mut self, handles: &[JointHandle]) -> Result<Readback<Vec<JointState>>> {
        let asked = handles.iter().map(|&handle| self.asked_joint(handle, [0, 0]));
        self.read_joint_states_in(asked.collect::<Result<_>>()?, vec![[0, 0]])
    }

    /// `firsts` are the slots at which the backend has this world's first joint and first body.
    pub(in crate::world) fn asked_joint(&self, handle: JointHandle, firsts: [u32; 2]) -> Result<Asked> {
        let entry = self.registry.joint_entry(handle)?;
        let centre = |body: Option<u32>| body.map_or(DVec3::ZERO, |body| self.registry.properties_in(body).centre);
        let (properties, centres) = (entry.properties, entry.properties.bodies.map(centre));
        let (slot, bodies) = (firsts[0] + handle.slot, properties.bodies.map(|body| Some(firsts[1] + body?)));
        Ok(Asked { handle, slot, bodies, kind: entry.joint.kind, length: entry.joint.length, properties, centres })
    }

    /// Reads these joints in each of some worlds of a batch, which are given by what they add to those slots.
    pub(in crate::world) fn read_joint_states_in(
        &mut self,
        asked: Vec<Asked>,
        worlds: Vec<[u32; 2]>,
    ) -> Result<Readback<Vec<JointState>>> {
        let bodies: Vec<u32> = asked.iter().flat_map(|joint| joint.bodies).flatten().collect();
        let query = Query::Joints {
            joints: worlds.iter().flat_map(|[first, _]| asked.iter().map(move |it| first + it.slot)).collect(),
            bodies: worlds.iter().flat_map(|[_, first]| bodies.iter().map(move |slot| first + slot)).collect(),
        };
        self.ask(query, move |_, reply| {
            let Reply::Joints(joints, bodies) = reply else { return None };
            let mut bodies = bodies.into_iter();
            let states = asked.iter().cycle().zip(joints).map(|(joint, motion)| {
                joint.state(&motion, joint.properties.bodies.map(|body| body.and_then(|_| bodies.next())))
            });
            Some(states.collect())
        })
    }

    /// Every joint's state now, in order of id. It waits for the device.
    pub fn joint_states(&mut self) -> Result<Vec<JointState>> {
        block_on(self.joint_states_async())
    }

    /// As [`joint_states`](Self::joint_states), without blocking the thread.
    pub async fn joint_states_async(&mut self) -> Result<Vec<JointState>> {
        self.read_joint_states()?.wait_async(self).await
    }

    /// One joint's state now. It waits for the device.
    pub fn joint_state(&mut self, handle: JointHandle) -> Result<JointState> {
        block_on(self.joint_state_async(handle))
    }

    /// As [`joint_state`](Self::joint_state), without blocking the thread.
    pub async fn joint_state_async(&mut self, handle: JointHandle) -> Result<JointState> {
        Ok(self.read_joint_states_of(&[handle])?.wait_async(self).await?[0])
    }
}

impl Asked {
    fn state(&self, motion: &JointMotion, bodies: [Option<Motion>; 2]) -> JointState {
        // A ball has a twist to report even if nothing acts on it.
        let joint =
            JointProperties { twists: self.properties.twists || self.kind == JointKind::Ball, ..self.properties };
        let pose = JointPose::of(&joint, [0, 1].map(|side| Some((self.centres[side], bodies[side].as_ref()?))));
        let ([a, b], levers) = (bodies.map(Option::unwrap_or_default), pose.levers(&joint));
        let slip = b.velocity + b.angular_velocity.cross(levers[1]) - a.velocity - a.angular_velocity.cross(levers[0]);
        let (offset, [_, angles]) =
            (pose.frames[0].conjugate() * pose.separation, pose.coordinates(&joint, motion.twist));
        let [along, about] = pose.directions(&joint);
        let (coordinate, speed) = match self.kind {
            JointKind::Ball | JointKind::Hinge => (angles.x, about.x_axis.dot(b.angular_velocity - a.angular_velocity)),
            JointKind::Slider => (offset.x, along.x_axis.dot(slip)),
            JointKind::Rod | JointKind::Rope | JointKind::Spring => {
                (offset.length() - self.length, pose.separation.normalize_or_zero().dot(slip))
            }
            JointKind::Fixed | JointKind::General => (0.0, 0.0),
        };
        let as_described = |values: DVec3| DVec3::from([0, 1, 2].map(|axis| values[(axis + 3 - joint.first_axis) % 3]));
        JointState {
            handle: self.handle,
            coordinate,
            speed,
            offset: as_described(offset),
            angles: as_described(angles),
            force: motion.mean_force,
            torque: motion.mean_torque,
            broken: motion.is_broken,
        }
    }
}
