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
        self.flush_only(asked.iter().map(|&(world, _)| world)).await?;
        let each = self.copies.bodies;
        let slots = asked.iter().flat_map(|(world, bodies)| bodies.iter().map(move |body| world * each + body.slot));
        let mut motions = self.motions(slots.collect()).await?.into_iter();
        let states = asked.iter().map(|(world, bodies)| {
            let registry = &self.describer(*world).registry;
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
        self.flush_only(worlds.iter().copied()).await?;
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
        worlds.iter().zip(found).map(|(&world, own)| self.describer(world).sighted_bodies(own)).collect()
    }

    /// A read sends a lone world's edits, and those that are queued afterwards are not merged with them. So only the worlds
    /// that are read send theirs.
    async fn flush_only(&mut self, worlds: impl Iterator<Item = u32>) -> Result<()> {
        let [bodies, colliders] = self.extents();
        if bodies > self.copies.bodies || colliders > self.copies.colliders {
            return self.flush_async().await;
        }
        let edits = self.take_edits(worlds);
        self.send_edits(edits)
    }
}
