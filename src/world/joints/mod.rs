//! Adding, changing and removing joints.

mod outline;
mod plan;
mod read;
mod registry;
mod saved;

use std::collections::HashMap;

use glam::{DQuat, DVec3};

pub(crate) use outline::{JointOutline, JointPoint};
pub(super) use plan::JointDemand;
pub(super) use registry::JointRegistry;
pub(super) use saved::{SavedJoint, SavedJoints};

use super::World;
use crate::gpu::block_on;
use crate::model::limits::{MAX_JOINTS, MAX_JOINTS_PER_BODY};
use crate::model::{
    BodyHandle, Error, Joint, JointAxis, JointBreak, JointHandle, JointPlacement, Limit, Motor, Result,
};

/// Edits of joints are queued as those of bodies are, and wake the bodies that are joined together. Adding or removing
/// a joint costs in proportion to those bodies, once for all the edits before a step. Changing one costs the same in any
/// world.
impl World {
    /// Joins body `b` to body `a`, or to the world if that is `None`.
    ///
    /// A joint that is placed in the world's coordinates needs its bodies' poses, so this waits for the device if either
    /// has been stepped. One with [`JointPlacement::Local`] never waits.
    ///
    /// ```
    /// use tumble::{Body, Joint, Settings, Shape, World};
    ///
    /// let mut world = World::new(Settings::default())?;
    /// let bob = world.spawn(Body::dynamic(Shape::sphere(0.1)).at([1.0, 0.0, 0.0]))?;
    /// let pivot = world.add_joint(None, bob, Joint::hinge([0.0; 3], [0.0, 0.0, 1.0]))?;
    /// for _ in 0..30 {
    ///     world.step()?;
    /// }
    /// assert!((world.state(bob)?.position.length() - 1.0).abs() < 1e-4);
    /// assert!(world.joint_state(pivot)?.coordinate < -1.0);
    /// # Ok::<(), tumble::Error>(())
    /// ```
    pub fn add_joint(&mut self, a: Option<BodyHandle>, b: BodyHandle, joint: Joint) -> Result<JointHandle> {
        Ok(self.add_joints([(a, b, joint)])?[0])
    }

    /// Adds all of these joints, or none if one is invalid or they do not fit.
    pub fn add_joints(
        &mut self,
        joints: impl IntoIterator<Item = (Option<BodyHandle>, BodyHandle, Joint)>,
    ) -> Result<Vec<JointHandle>> {
        block_on(self.add_joints_async(joints))
    }

    /// As [`add_joints`](Self::add_joints), without blocking the thread.
    pub async fn add_joints_async(
        &mut self,
        joints: impl IntoIterator<Item = (Option<BodyHandle>, BodyHandle, Joint)>,
    ) -> Result<Vec<JointHandle>> {
        let (mut batch, mut counts, mut stepped) = (Vec::new(), HashMap::new(), Vec::new());
        for (a, b, joint) in joints {
            joint.validate()?;
            for body in a.into_iter().chain([b]) {
                self.body(body)?;
                let count = counts.entry(body.slot).or_insert_with(|| self.registry.joints.count_on(body.slot));
                *count += 1;
                if *count > MAX_JOINTS_PER_BODY {
                    let problem = format!("has over {MAX_JOINTS_PER_BODY} joints: share them among several bodies");
                    return Err(self.refusal(body, &problem));
                }
                let needs_pose = matches!(joint.placement, JointPlacement::World { .. });
                stepped.extend((needs_pose && body.id < self.registry.first_unstepped_id).then_some(body));
            }
            if a == Some(b) {
                return Err(
                    self.refusal(b, "cannot be joined to itself: give another body as `a`, or none for the world")
                );
            }
            batch.push((a, b, joint));
            if self.registry.joints.pool.len_after(batch.len()) > MAX_JOINTS {
                return Err(Error::TooLarge(format!("it has over {MAX_JOINTS} joints: use fewer. Nothing was added")));
            }
        }
        let live =
            if stepped.is_empty() { Vec::new() } else { self.read_states_of(&stepped)?.wait_async(self).await? };
        let live: HashMap<_, _> = live.iter().map(|state| (state.handle, (state.position, state.rotation))).collect();
        for (a, b, joint) in &mut batch {
            let pose = |handle: Option<BodyHandle>| {
                let described =
                    handle.and_then(|handle| self.body(handle).ok()).map(|body| (body.position, body.rotation));
                handle
                    .and_then(|handle| live.get(&handle).copied())
                    .or(described)
                    .unwrap_or((DVec3::ZERO, DQuat::IDENTITY))
            };
            joint.placement = JointPlacement::Local(joint.local_frames([pose(*a), pose(Some(*b))]));
            joint.validate()?;
        }
        Ok(batch.into_iter().map(|(a, b, joint)| self.registry.add_joint(a, b, joint)).collect())
    }

    /// Removes a joint, broken or whole. Its handle goes stale.
    pub fn remove_joint(&mut self, handle: JointHandle) -> Result<()> {
        self.remove_joints(&[handle])
    }

    /// Removes all of these joints, or none if a handle is stale. A handle may appear twice.
    pub fn remove_joints(&mut self, handles: &[JointHandle]) -> Result<()> {
        handles.iter().try_for_each(|&handle| self.joint(handle).map(drop))?;
        handles.iter().for_each(|handle| self.registry.remove_joint(handle.slot));
        Ok(())
    }

    /// Sets or removes the [`motor`](Joint::motor) of a ball, a hinge, a slider or a spring.
    pub fn set_motor(&mut self, handle: JointHandle, motor: impl Into<Option<Motor>>) -> Result<()> {
        self.registry.redefine_joint(handle, |joint| Joint { motor: motor.into(), ..joint })
    }

    /// Sets the motor of one axis of a general joint.
    pub fn set_axis_motor(&mut self, handle: JointHandle, axis: JointAxis, motor: Motor) -> Result<()> {
        self.registry.redefine_joint(handle, |joint| joint.driving(axis, motor))
    }

    /// Sets or removes a joint's [`limits`](Joint::limits).
    pub fn set_joint_limits(&mut self, handle: JointHandle, limits: impl Into<Option<Limit>>) -> Result<()> {
        self.registry.redefine_joint(handle, |joint| Joint { limits: limits.into(), ..joint })
    }

    /// Sets the [`length`](Joint::length) of a rod, a rope or a spring, as a winch does.
    pub fn set_joint_length(&mut self, handle: JointHandle, length: f64) -> Result<()> {
        self.registry.redefine_joint(handle, |joint| joint.with_length(length))
    }

    /// The joint's description as it was last set. Its placement is [`Local`](JointPlacement::Local).
    pub fn joint(&self, handle: JointHandle) -> Result<&Joint> {
        Ok(&self.registry.joint_entry(handle)?.joint)
    }

    /// The joint's bodies, A and B. A is `None` if it is the world.
    pub fn joint_bodies(&self, handle: JointHandle) -> Result<(Option<BodyHandle>, BodyHandle)> {
        Ok((self.registry.joint_entry(handle)?.a, handle.body))
    }

    /// Every joint that is still whole, as far as the confirmed steps tell, in no particular order.
    pub fn joints(&self) -> impl Iterator<Item = (JointHandle, &Joint)> {
        self.registry
            .joints
            .entries()
            .filter(|(_, entry)| entry.is_whole())
            .map(|(handle, entry)| (handle, &entry.joint))
    }

    /// The number of those joints.
    pub fn joint_count(&self) -> usize {
        self.registry.joints.whole_count
    }

    /// Every break in the confirmed steps since the world began, by step and then by id. Snapshots keep them.
    pub fn broken_joints(&self) -> &[JointBreak] {
        &self.registry.joints.breaks
    }

    /// The breaks in the steps confirmed since the last call, or since the world was restored.
    pub fn take_joint_breaks(&mut self) -> Vec<JointBreak> {
        let joints = &mut self.registry.joints;
        joints.breaks[std::mem::replace(&mut joints.breaks_taken, joints.breaks.len())..].to_vec()
    }

    fn refusal(&self, body: BodyHandle, problem: &str) -> Error {
        let problem = format!("is refused, as {} {problem}", self.registry.describe(body.slot));
        Error::Invalid { field: "joint", problem, handle: Some(body) }
    }
}
