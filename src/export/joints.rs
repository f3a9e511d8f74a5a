//! A frame's joints, and the table of them.

use std::io;
use std::path::Path;

use glam::{DQuat, DVec3};

use super::{Format, Frame, spreadsheet_text};
use crate::output::{Draft, OutputFile};
use crate::world::{JointOutline, JointPoint};
use crate::{BodyHandle, BodyState, JointState, Result, World};

const HEADER: &str = "step,time,id,name,type,a,b,broken,coordinate,speed,fx,fy,fz,tx,ty,tz,ax,ay,az,bx,by,bz";

/// One joint at one step.
pub struct FrameJoint<'a> {
    pub outline: JointOutline<'a>,
    pub state: &'a JointState,
    /// Of A and B.
    poses: [(DVec3, DQuat); 2],
}

impl<'a> FrameJoint<'a> {
    /// `bodies` are in order of id.
    pub fn new(world: &'a World, state: &'a JointState, bodies: &[BodyState]) -> Result<Self> {
        let outline = world.joint_outline(state.handle)?;
        let pose = |handle: BodyHandle| {
            let body = &bodies[bodies.partition_point(|body| body.handle < handle)];
            (body.position, body.rotation)
        };
        Ok(Self { poses: outline.handles.map(|handle| handle.map(pose).unwrap_or_default()), outline, state })
    }

    pub fn id(&self) -> u64 {
        self.state.handle.id()
    }

    /// Those of A and B, with −1 for the world.
    pub fn body_ids(&self) -> [i64; 2] {
        self.outline.handles.map(|handle| handle.map_or(-1, |handle| handle.id() as i64))
    }

    pub fn in_world(&self, JointPoint { side, point }: JointPoint) -> DVec3 {
        self.poses[side].0 + self.poses[side].1 * point
    }

    pub fn anchors(&self) -> [DVec3; 2] {
        [0, 1].map(|side| self.in_world(self.outline.anchor(side)))
    }
}

/// One row for each joint in each frame.
pub struct JointCsv {
    rows: csv::Writer<OutputFile>,
    has_header: bool,
}

impl JointCsv {
    pub fn new(file: OutputFile) -> Self {
        Self { rows: csv::Writer::from_writer(file), has_header: false }
    }
}

impl Format for JointCsv {
    fn frame(&mut self, worlds: &[Frame]) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            self.rows.write_record(HEADER.split(',').chain(worlds[0].world.map(|_| "world")))?;
        }
        for (frame, joint) in worlds.iter().flat_map(|frame| frame.joints.iter().map(move |joint| (frame, joint))) {
            let (JointState { coordinate, speed, force, torque, broken, .. }, described) =
                (*joint.state, joint.outline.joint);
            let [a, b] =
                joint.outline.handles.map(|handle| handle.map(|handle| handle.id().to_string()).unwrap_or_default());
            let head = [
                frame.step.to_string(),
                format!("{:?}", frame.time),
                joint.id().to_string(),
                spreadsheet_text(&described.name).into(),
                described.kind.name().into(),
                a,
                b,
                u8::from(broken).to_string(),
            ];
            let vectors = [force, torque].into_iter().chain(joint.anchors()).flat_map(|vector| vector.to_array());
            let numbers = [coordinate, speed].into_iter().chain(vectors).map(|number| format!("{number:?}"));
            self.rows
                .write_record(head.into_iter().chain(numbers).chain(frame.world.map(|world| world.to_string())))?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, path: &Path) -> io::Result<Vec<Draft>> {
        let file = self.rows.into_inner().map_err(|failure| failure.into_error())?;
        Ok(vec![file.close()?.bound_for(path)])
    }
}
