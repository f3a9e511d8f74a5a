//! The joints of a scene, which name their bodies by index.

use std::f64::consts::TAU;

use glam::DVec3;

use super::Scene;
use crate::{BodyHandle, BodyState, Error, Joint, JointAxis, JointKind, JointState, Result, World};

/// A joint between two of a [`Scene`]'s bodies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneJoint {
    /// An index into [`Scene::bodies`], or `None` for the world.
    pub a: Option<usize>,
    /// An index into [`Scene::bodies`].
    pub b: usize,
    /// What joins them.
    pub joint: Joint,
}

impl Scene {
    /// Joins two of the scene's bodies, given by index, or joins `b` to the world if `a` is `None`. Returns the joint's
    /// id. After an error the scene is as it was.
    ///
    /// ```
    /// use tumble::scene::Scene;
    /// use tumble::{Body, Joint, Shape};
    ///
    /// let mut scene = Scene::default();
    /// scene.bodies.push(Body::dynamic(Shape::sphere(0.1)).at([1.0, 2.0, 0.0]));
    /// scene.add_joint(None, 0, Joint::hinge([0.0, 2.0, 0.0], [0.0, 0.0, 1.0]))?;
    /// assert_eq!(Scene::from_toml(&scene.to_toml())?.joints, scene.joints);
    /// # Ok::<(), tumble::Error>(())
    /// ```
    pub fn add_joint(&mut self, a: Option<usize>, b: usize, joint: Joint) -> Result<usize> {
        let joint = SceneJoint { a, b, joint };
        self.check_bodies_of(&joint)?;
        joint.joint.validate()?;
        self.joints.push(joint);
        Ok(self.joints.len() - 1)
    }

    fn check_bodies_of(&self, &SceneJoint { a, b, .. }: &SceneJoint) -> Result<()> {
        let count = self.bodies.len();
        for (field, index) in [("a", a), ("b", Some(b))] {
            if let Some(index) = index.filter(|&index| index >= count) {
                let problem = format!("is body {index}, and the scene has {count}: count its bodies from 0");
                return Err(Error::invalid(field, problem));
            }
        }
        if a != Some(b) {
            return Ok(());
        }
        let name = &self.bodies[b].name;
        let body = if name.is_empty() { format!("body {b}") } else { format!("{name:?}") };
        Err(Error::invalid("b", format!("is {body}, as a is: name two bodies, or leave a out to join it to the world")))
    }

    /// Adds the joints to a world in which `handles` are the scene's bodies.
    pub(super) fn join(&self, world: &mut World, handles: &[BodyHandle]) -> Result<()> {
        self.joints.iter().try_for_each(|joint| self.check_bodies_of(joint))?;
        let joints =
            self.joints.iter().map(|SceneJoint { a, b, joint }| (a.map(|a| handles[a]), handles[*b], joint.clone()));
        world.add_joints(joints).map(drop)
    }
}

/// A world's whole joints in order of id, for a scene whose bodies are those of `states`, which are in order of id.
pub(super) async fn of_world(world: &mut World, states: &[BodyState]) -> Result<Vec<SceneJoint>> {
    let joints = if world.joint_count() == 0 { Vec::new() } else { world.joint_states_async().await? };
    let index = |body: BodyHandle| states.partition_point(|state| state.handle < body);
    let entry = |state: &JointState| {
        let (a, b) = world.joint_bodies(state.handle)?;
        Ok(SceneJoint {
            a: a.map(index),
            b: index(b),
            joint: unwound(world.joint(state.handle)?.clone(), state.angles),
        })
    };
    joints.iter().filter(|state| !state.broken).map(entry).collect()
}

/// A new joint measures its angles between its frames, and so knows of no whole turns. This takes those in `angles` off
/// its limits and its motors' targets, so that they stay as far away as they were.
fn unwound(mut joint: Joint, angles: DVec3) -> Joint {
    let whole_turns = |axis: JointAxis| {
        let about = JointAxis::ANGULAR.iter().position(|&angular| angular == axis);
        about.map_or(0.0, |about| TAU * (angles[about] / TAU).round())
    };
    let own_axis =
        if matches!(joint.kind, JointKind::Ball | JointKind::Hinge) { JointAxis::AboutX } else { JointAxis::X };
    let axis_limits =
        joint.axis_limits.iter_mut().filter(|(axes, _)| axes.len() == 1).map(|(axes, limit)| (axes[0], limit));
    for (axis, limit) in axis_limits.chain(joint.limits.as_mut().map(|limit| (own_axis, limit))) {
        limit.min -= whole_turns(axis);
        limit.max -= whole_turns(axis);
    }
    let axis_motors = joint.axis_motors.iter_mut().map(|(axis, motor)| (*axis, motor));
    for (axis, motor) in axis_motors.chain(joint.motor.as_mut().map(|motor| (own_axis, motor))) {
        motor.position -= if motor.stiffness > 0.0 { whole_turns(axis) } else { 0.0 };
    }
    joint
}
