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
            let handle = self.occupant(world, slot, &slots)?;
            Some((handle, self.record_of(world).body(handle).ok()?))
        };
        Ok(worlds.iter().flat_map(|&world| slots.indices.iter().map(move |&slot| body(world, slot))).collect())
    }

    /// The masses of these bodies in each of these worlds, kg. It is 0 for one that is not dynamic, and NaN in a slot with
    /// no body.
    pub fn masses(&self, worlds: impl Into<Selection>, bodies: impl Into<Selection>) -> Result<Vec<f64>> {
        let (worlds, slots) = (self.worlds_in(worlds)?, self.bodies_in(bodies)?);
        let mass = |world: u32, slot: u32| {
            let Some(handle) = self.occupant(world, slot, &slots) else { return Ok(f64::NAN) };
            let body = self.own_body(world, handle)?;
            if body.kind == BodyKind::Dynamic { Ok(body.mass_properties()?.mass) } else { Ok(0.0) }
        };
        worlds.iter().flat_map(|&world| slots.indices.iter().map(move |&slot| mass(world, slot))).collect()
    }

    /// The materials of these bodies in each of these worlds. A slot with no body has the one that a reset would give
    /// it, or else the default.
    pub fn materials(&self, worlds: impl Into<Selection>, bodies: impl Into<Selection>) -> Result<Vec<Material>> {
        let (worlds, slots) = (self.worlds_in(worlds)?, self.bodies_in(bodies)?);
        let material = |world: u32, slot: u32| {
            if !self.copies.may_diverge {
                return Ok(self.properties([world, slot]).material);
            }
            match self.occupant(world, slot, &slots) {
                Some(handle) => Ok(self.record_of(world).body(handle)?.material),
                None => Ok(self.material_at_reset(world, slot).unwrap_or_default()),
            }
        };
        worlds.iter().flat_map(|&world| slots.indices.iter().map(move |&slot| material(world, slot))).collect()
    }

    /// The descriptions of these joints in each of these worlds, with their motors. One that has gone with its body has
    /// the description that a reset would give it.
    pub fn joints(&self, worlds: impl Into<Selection>, joints: impl Into<Selection>) -> Result<Vec<&Joint>> {
        let (worlds, joints) = (self.worlds_in(worlds)?, self.joints_in(joints)?);
        worlds.iter().flat_map(|&world| joints.iter().map(move |&slot| self.own_joint(world, slot))).collect()
    }

    pub(super) fn own_joint(&self, world: u32, slot: u32) -> Result<&Joint> {
        let handle = self.joints[slot as usize];
        let written = self.own_joints.get(&[world, slot]).or_else(|| self.joint_written_to_member(world, slot));
        written.map_or_else(|| self.record_of(world).joint(handle).or_else(|_| self.world.joint(handle)), Ok)
    }
}
