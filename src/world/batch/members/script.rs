//! What a script needs of a batch's members. It edits their records as it would a lone world, and reads for many at once.

use glam::{DQuat, DVec3};

use crate::model::command::{Query, Reply, Zone};
use crate::model::{BodyHandle, BodyState, Result};
use crate::world::queries::state_of;
use crate::world::{Batch, Readback, World};

impl Batch {
    /// The record of a world that is not known to have failed. It takes edits, and nothing that needs a backend.
    pub(crate) fn running(&mut self, world: u32) -> Option<&mut World> {
        let member = &mut self.members_mut()[world as usize];
        (!member.is_stopped).then_some(&mut member.world)
    }

    /// Whether the world is known to have failed.
    pub(crate) fn is_stopped(&self, world: u32) -> bool {
        self.members().get(world as usize).is_some_and(|member| member.is_stopped)
    }

    /// The data, if it has arrived. It does not wait for the device.
    pub(crate) fn try_take<T>(&mut self, readback: &mut Readback<T>) -> Result<Option<T>> {
        readback.try_take(&mut self.world)
    }

    /// As [`World::read_states_of`], for these bodies of each of these worlds. It waits for the device.
    pub(crate) async fn states_in(&mut self, asked: &[(u32, Vec<BodyHandle>)]) -> Result<Vec<Vec<BodyState>>> {
        self.flush_only(&asked.iter().map(|&(world, _)| world).collect::<Vec<_>>()).await?;
        let each = self.copies.bodies;
        let slots = asked.iter().flat_map(|(world, bodies)| bodies.iter().map(move |body| world * each + body.slot));
        let mut motions = self.motions(slots.collect()).await?.into_iter();
        let states = asked.iter().map(|(world, bodies)| {
            let registry = &self.record_of(*world).registry;
            let own = bodies.iter().zip(&mut motions);
            own.map(|(&body, motion)| Ok(state_of(body, registry.entry(body)?.properties.centre, &motion))).collect()
        });
        states.collect()
    }

    /// As [`World::bodies_in`], for each of these worlds, which are in order. It waits for the device.
    pub(crate) async fn sightings_in(
        &mut self,
        worlds: &[u32],
        zones: Vec<Zone>,
    ) -> Result<Vec<Vec<(BodyHandle, DVec3, DQuat)>>> {
        self.flush_only(worlds).await?;
        let sightings = self
            .read(Query::Zones(zones), |reply| if let Reply::Sightings(all) = reply { Some(all) } else { None })
            .await?;
        let mut found = vec![Vec::new(); worlds.len()];
        for (body, centre, rotation) in sightings {
            let (world, slot) = self.copies.locate(body);
            if let Ok(place) = worlds.binary_search(&world) {
                found[place].push((slot, centre, rotation));
            }
        }
        worlds.iter().zip(found).map(|(&world, own)| self.record_of(world).sighted_bodies(own)).collect()
    }

    /// For a world that the script will neither read nor edit again before this step. A read of others may widen the batch,
    /// which sends every world's edits. This queues the last of this world's, so that they still go together, as alone.
    pub(crate) fn finish_edits(&mut self, world: u32) {
        self.members_mut()[world as usize].world.registry.retire_broken_joints();
    }
}
