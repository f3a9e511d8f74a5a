//! What pictures and exports need to know of each world of a batch.

use std::borrow::Cow;

use super::Batch;
use crate::model::{Body, BodyHandle, BodyState, Mass, Result};
use crate::world::World;

impl Batch {
    /// The world that has this one's clock, handles and joints.
    pub(crate) fn describer(&self, _world: u32) -> &World {
        &self.world
    }

    /// With the mass and the material that it has in this world.
    pub(crate) fn own_body(&self, world: u32, handle: BodyHandle) -> Result<Cow<'_, Body>> {
        let (body, at) = (self.describer(world).body(handle)?, [world, handle.slot]);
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
        self.world.revision()
    }

    /// For each of these worlds, the states of all its bodies in order of id. It waits for the device.
    pub(crate) fn states_by_world(&mut self, worlds: &[u32]) -> Result<Vec<Vec<BodyState>>> {
        let states = self.states(indices(worlds), ..)?;
        Ok(states.chunks(self.copies.bodies as usize).map(<[_]>::to_vec).collect())
    }

    /// Likewise for the joints.
    #[cfg(feature = "export")]
    pub(crate) fn joint_states_by_world(&mut self, worlds: &[u32]) -> Result<Vec<Vec<crate::JointState>>> {
        if self.copies.joints == 0 {
            return Ok(vec![Vec::new(); worlds.len()]);
        }
        let states = self.joint_states(indices(worlds), ..)?;
        Ok(states.chunks(self.copies.joints as usize).map(<[_]>::to_vec).collect())
    }
}

fn indices(worlds: &[u32]) -> Vec<usize> {
    worlds.iter().map(|&world| world as usize).collect()
}
