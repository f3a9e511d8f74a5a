//! What pictures and exports need to know of each world of a batch.

use std::borrow::Cow;

use super::Batch;
use super::members::Member;
use crate::model::{Body, BodyHandle, BodyState, Mass, Result};
use crate::world::World;

impl Batch {
    /// The host's record of this world: its clock, bodies and joints. Worlds that cannot diverge share one.
    pub(crate) fn record_of(&self, world: u32) -> &World {
        self.members().get(world as usize).map_or(&self.world, |member| &member.world)
    }

    /// With the mass and the material that it has in this world.
    pub(crate) fn own_body(&self, world: u32, handle: BodyHandle) -> Result<Cow<'_, Body>> {
        let (body, at) = (self.record_of(world).body(handle)?, [world, handle.slot]);
        let mass = self.own_masses.get(&at).map_or(body.mass, |&mass| Mass::Total(mass));
        Ok(match self.own_bodies.get(&at) {
            Some(own) => Cow::Owned(Body { mass, material: own.material, ..body.clone() }),
            None => Cow::Borrowed(body),
        })
    }

    /// How many slots each world has in the pose buffers.
    pub(crate) fn slots_each(&self) -> u32 {
        self.copies.bodies
    }

    /// Changes whenever any world's bodies or joints would be drawn otherwise, but for their poses.
    pub(crate) fn revision(&self) -> u64 {
        self.world.revision() + self.members().iter().map(Member::revision).sum::<u64>()
    }

    /// Bodies that stand for the places where emitters will add others.
    pub(crate) fn markers(&self) -> Vec<Body> {
        self.script.as_ref().map(|script| script.markers()).unwrap_or_default()
    }

    /// Changes whenever a reset has brought back a body that this world had lost, or has freed an id for another body.
    #[cfg(feature = "export")]
    pub(crate) fn generation(&self, world: u32) -> u64 {
        self.members().get(world as usize).map_or(0, |member| member.generation)
    }

    /// For each of these worlds, the states of all its bodies in order of id. It waits for the device.
    pub(crate) async fn states_by_world(&mut self, worlds: &[u32]) -> Result<Vec<Vec<BodyState>>> {
        let mut states = self.states_async(indices(worlds), ..).await?.into_iter();
        let present = worlds.iter().map(|_| {
            let own = states.by_ref().take(self.slot_count());
            let mut own: Vec<BodyState> = own.filter(|state| state.handle.id != u64::MAX).collect();
            own.sort_unstable_by_key(|state| state.handle);
            own
        });
        Ok(present.collect())
    }

    /// Likewise for the joints.
    #[cfg(feature = "export")]
    pub(crate) fn joint_states_by_world(&mut self, worlds: &[u32]) -> Result<Vec<Vec<crate::JointState>>> {
        if self.copies.joints == 0 {
            return Ok(vec![Vec::new(); worlds.len()]);
        }
        let states = self.joint_states(indices(worlds), ..)?;
        let present = worlds.iter().zip(states.chunks(self.copies.joints as usize)).map(|(&world, own)| {
            own.iter().filter(|state| self.record_of(world).joint(state.handle).is_ok()).copied().collect()
        });
        Ok(present.collect())
    }
}

fn indices(worlds: &[u32]) -> Vec<usize> {
    worlds.iter().map(|&world| world as usize).collect()
}
