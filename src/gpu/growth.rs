//! Decides how much room the buffers get. No result depends on it.

use super::GpuEngine;
use super::buffers::Room;
use super::constants::NONE;
use super::records::Control;
use crate::model::command::{Fault, StepParams};
use crate::model::{Error, Result};

/// A first guess for each collider: what a loose pile has.
pub const PAIRS_PER_COLLIDER: u32 = 8;
const MANIFOLDS_PER_COLLIDER: u32 = 2;

/// Raises `room` to `demand` and a share more, as far as the device allows. `false` if the demand itself is too much.
pub fn raise(room: &mut u32, demand: u32, spare: f64, most: u32) -> bool {
    if demand > *room {
        *room = ((f64::from(demand) * (1.0 + spare)) as u32).min(most);
    }
    demand <= most
}

fn too_large(what: &str, demand: u32, most: u32) -> Error {
    Error::TooLarge(format!(
        "it has {demand} {what}, and this device can bind {most}: use fewer bodies, or spread them out"
    ))
}

impl GpuEngine {
    /// The first batch gets just what it needs.
    pub(super) fn make_room_for_edits(&mut self) -> Result<()> {
        let (wanted, most) = (&mut self.wanted, self.most);
        let spare = |room: u32| if room == 0 { 0.0 } else { 0.25 };
        let needs = [
            ("bodies", &mut wanted.bodies, self.frame.bodies, most.bodies),
            ("colliders", &mut wanted.colliders, self.frame.colliders, most.colliders),
            ("vectors of hull and mesh data", &mut wanted.geometry, self.geometry.words.len() as u32, most.geometry),
        ];
        for (what, room, demand, most) in needs {
            if !raise(room, demand, spare(*room), most) {
                return Err(too_large(what, demand, most));
            }
        }
        Ok(())
    }

    pub(super) fn make_room_for_step(&mut self, params: &StepParams) {
        let (wanted, most, colliders) = (&mut self.wanted, self.most, self.buffers.room.colliders);
        let guess = |each: u32| self.options.contact_capacity.unwrap_or(colliders * each + 64);
        raise(&mut wanted.pairs, guess(PAIRS_PER_COLLIDER), 0.0, most.pairs);
        raise(&mut wanted.manifolds, guess(MANIFOLDS_PER_COLLIDER), 0.0, most.manifolds);
        raise(
            &mut wanted.candidates,
            if params.uses.meshes { guess(PAIRS_PER_COLLIDER) } else { 0 },
            0.0,
            most.candidates,
        );
        raise(&mut wanted.events, if params.uses.events { guess(0) } else { 0 }, 0.0, most.events);
        wanted.scratch |= params.uses.events;
    }

    /// Takes in a command's counters. Buffers that are nearly full grow before they overflow, so a replay is rare.
    pub(super) fn meet_demand(&mut self, control: &Control, failed: bool) -> Result<(), Fault> {
        if control.non_finite != NONE {
            return Err(Fault::NonFinite(control.non_finite));
        }
        if control.crowded != NONE {
            return Err(Fault::Crowded(control.crowded));
        }
        self.crowds |= control.crowds > 0;
        let (Room { pairs, candidates, manifolds, events, .. }, most) = (&mut self.wanted, self.most);
        // Manifolds take most of the memory, so a large number of them gets little to spare.
        let needs = [
            ("pairs", pairs, control.pairs, 0.2, most.pairs),
            ("pairs with triangles", candidates, control.candidates, 0.5, most.candidates),
            (
                "contacts",
                manifolds,
                control.manifolds,
                if control.manifolds < 50_000 { 0.3 } else { 0.07 },
                most.manifolds,
            ),
            ("events in a step", events, control.events, 0.5, most.events),
        ];
        for (what, room, demand, spare, most) in needs {
            raise(room, demand.saturating_add(demand / 32), spare, most);
            if failed && demand > most {
                return Err(too_large(what, demand, most).into());
            }
        }
        Ok(())
    }

    /// Makes the room that is wanted, and uploads new geometry.
    pub(super) fn grow(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let before = self.buffers.room;
        if self.wanted != before {
            self.buffers.grow(self.wanted, self.gpu.device(), encoder);
            self.bind_groups.clear();
            self.pose_generation += u64::from(self.wanted.bodies != before.bodies);
        }
        let mut dirty = std::mem::take(&mut self.geometry.dirty);
        if self.wanted.geometry != before.geometry {
            dirty = std::iter::once(0..self.geometry.words.len()).collect();
        }
        // These writes come before the commands in flight, which use none of these ranges.
        for range in dirty {
            let (offset, words) = (16 * range.start as u64, &self.geometry.words[range]);
            self.gpu.queue().write_buffer(self.buffers.named("geometry"), offset, bytemuck::cast_slice(words));
        }
    }
}
