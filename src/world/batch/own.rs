//! What each world of a batch has been given of its own.

use super::{Batch, Selection};
use crate::model::{Body, BodyHandle, BodyKind, Joint, Material, Result};

/// These give what was last written, or else what the scene has. They do not wait for the device.
impl Batch {
    /// The body in each of these slots of each of these worlds, or `None` where there is none. A description is as the
    /// scene, an emitter or an event has left it: for what was written since, use the other reads.
    pub fn bodies(
        &self,
        worlds: impl Into<Selection>,
        slots: impl Into<Selection>,
    ) -> Result<Vec<Option<(BodyHandle, &Body)>>> {
        let (worlds, slots) = (self.worlds_in(worlds)?, self.bodies_in(slots)?);
        let body = |world: u32, slot: u32| {
            let handle = self.describer(world).handle_at(slot)?;
            Some((handle, self.describer(world).body(handle).ok()?))
        };
        Ok(worlds.iter().flat_map(|&world| slots.iter().map(move |&slot| body(world, slot))).collect())
    }

    /// The masses of these bodies in each of these worlds, kg. It is 0 for one that is not dynamic, and NaN in a slot with
    /// no body.
    pub fn masses(&self, worlds: impl Into<Selection>, bodies: impl Into<Selection>) -> Result<Vec<f64>> {
        let (worlds, slots) = (self.worlds_in(worlds)?, self.bodies_in(bodies)?);
        let mass = |world: u32, slot: u32| {
            let Some(handle) = self.describer(world).handle_at(slot) else { return Ok(f64::NAN) };
            let body = self.own_body(world, handle)?;
            if body.kind == BodyKind::Dynamic { Ok(body.mass_properties()?.mass) } else { Ok(0.0) }
        };
        worlds.iter().flat_map(|&world| slots.iter().map(move |&slot| mass(world, slot))).collect()
    }

    /// The materials of these bodies in each of these worlds. A slot with no body has the default one.
    pub fn materials(&self, worlds: impl Into<Selection>, bodies: impl Into<Selection>) -> Result<Vec<Material>> {
        if self.copies.may_diverge {
            let bodies = self.bodies(worlds, bodies)?.into_iter();
            return Ok(bodies.map(|body| body.map(|(_, body)| body.material).unwrap_or_default()).collect());
        }
        let (worlds, bodies) = (self.worlds_in(worlds)?, self.bodies_in(bodies)?);
        let material = |at: [u32; 2]| self.own_bodies.get(&at).unwrap_or(self.spawned_properties(at[1])).material;
        Ok(worlds.iter().flat_map(|&world| bodies.iter().map(move |&body| material([world, body]))).collect())
    }

    /// The descriptions of these joints in each of these worlds, with their motors. One that has gone with its body has
    /// the scene's.
    pub fn joints(&self, worlds: impl Into<Selection>, joints: impl Into<Selection>) -> Result<Vec<&Joint>> {
        let (worlds, joints) = (self.worlds_in(worlds)?, self.joints_in(joints)?);
        let joint = |at: [u32; 2]| match (self.own_joints.get(&at), self.joints[at[1] as usize]) {
            (Some(own), _) => Ok(own),
            (None, handle) => self.describer(at[0]).joint(handle).or_else(|_| self.world.joint(handle)),
        };
        worlds.iter().flat_map(|&world| joints.iter().map(move |&slot| joint([world, slot]))).collect()
    }
}
