//! Poses that the device does not have already: those of a world on the CPU, and of ghosts.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::buffer::Mirrored;
use crate::{BodyState, Gpu, Result};

// As in `PoseBuffers::WGSL`.
const POSE_ALIVE: u32 = 1;
const POSE_ASLEEP: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pose {
    position: Vec3,
    flags: u32,
    rotation: [f32; 4],
}

/// This step's poses, the last step's, and each body's speed and load.
pub(super) type PoseBindings = [wgpu::Buffer; 3];

pub(super) struct UploadedPoses {
    current: Mirrored<Pose>,
    previous: Mirrored<Pose>,
    readings: Mirrored<[f32; 2]>,
    step: Option<u64>,
}

impl UploadedPoses {
    pub fn new() -> Self {
        let usage = wgpu::BufferUsages::STORAGE;
        Self {
            current: Mirrored::new(usage),
            previous: Mirrored::new(usage),
            readings: Mirrored::new(usage),
            step: None,
        }
    }

    /// Takes the states after `step`. They blend with the last ones given only if those were of the step before.
    pub fn set(&mut self, states: &[BodyState], step: u64) {
        self.set_worlds(&[(0, states)], step);
    }

    /// Likewise for several worlds, each with the slot at which its own begin.
    pub fn set_worlds(&mut self, worlds: &[(u32, &[BodyState])], step: u64) {
        let states = || {
            worlds
                .iter()
                .flat_map(|&(first, states)| states.iter().map(move |it| ((first + it.handle.slot()) as usize, it)))
        };
        // The buffers never shrink, so the lists must not, or the poses past their end would live on.
        let slots = states().map(|(slot, _)| slot + 1).fold(self.current.items().len(), usize::max);
        let (mut poses, mut readings) = (vec![Pose::zeroed(); slots], vec![[0.0; 2]; slots]);
        for (slot, state) in states() {
            let flags = POSE_ALIVE | if state.asleep { POSE_ASLEEP } else { 0 };
            poses[slot] =
                Pose { position: state.position.as_vec3(), flags, rotation: state.rotation.as_quat().to_array() };
            readings[slot] = [state.velocity.length() as f32, state.load as f32];
        }
        let mut previous = match self.step.and_then(|last| step.checked_sub(last)) {
            Some(0) => self.previous.items().to_vec(),
            Some(1) => self.current.items().to_vec(),
            _ => Vec::new(),
        };
        previous.resize(slots, Pose::zeroed());
        self.previous.replace(previous);
        self.current.replace(poses);
        self.readings.replace(readings);
        self.step = Some(step);
    }

    pub fn upload(&mut self, gpu: &Gpu) -> Result<PoseBindings> {
        self.current.upload(gpu)?;
        self.previous.upload(gpu)?;
        self.readings.upload(gpu)?;
        let buffers = [self.current.buffer(), self.previous.buffer(), self.readings.buffer()];
        Ok(buffers.map(|buffer| buffer.expect("it was just uploaded").clone()))
    }
}
