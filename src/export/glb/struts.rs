//! Joints in a glTF file: a cylinder along each of their struts.

use std::io;

use glam::{DQuat, DVec3};

use super::{Glb, Subject, Track};
use crate::export::joints::FrameJoint;
use crate::{BodyKind, Shape};

/// A strut's radius over the joint's size.
const THICKNESS: f64 = 0.1;
/// sRGB.
const COLOUR: [u8; 3] = [60, 66, 76];

impl Glb {
    /// Adds the keys of a whole joint to the latest frame.
    pub(super) fn add_struts(&mut self, world: Option<u32>, joint: &FrameJoint) -> io::Result<()> {
        let (frame, radius) = (self.times.len() - 1, THICKNESS * joint.outline.size());
        for (part, ends) in joint.outline.struts().enumerate() {
            let [start, end] = ends.map(|end| joint.in_world(end));
            let subject = (world, Subject::Strut { joint: joint.id(), part });
            let index = *self.indices.entry(subject).or_insert_with(|| {
                let (surface, scale) = self.surfaces.find(&Shape::cylinder(radius, 1.0));
                let name = joint.outline.joint.name.clone();
                self.tracks.push(Track {
                    colour: Some(COLOUR),
                    ..Track::new(subject, name, BodyKind::Dynamic, (surface, scale), frame)
                });
                self.tracks.len() - 1
            });
            let track = &mut self.tracks[index];
            // A strut goes if its body is given a shape that holds the anchor, and a track cannot have a gap.
            if track.first_frame + track.frames < frame {
                continue;
            }
            // The least turn from its last direction, so that it never spins about its length.
            let last = track.rotation.as_dquat().normalize();
            let turn = DQuat::from_rotation_arc(last * DVec3::Y, (end - start).normalize_or(last * DVec3::Y));
            track.scale.y = start.distance(end) as f32;
            track.lengths.push(track.scale.y);
            self.add_key(index, start.midpoint(end), turn * last)?;
        }
        Ok(())
    }
}
