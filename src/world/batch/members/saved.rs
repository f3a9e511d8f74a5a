//! Moves a batch's members into a snapshot and back. Each is kept as the snapshot of a lone world.

use super::{Member, Written};
use crate::model::Result;
use crate::model::batch::WorldState;
use crate::model::geometry::store::ShapeTable;
use crate::model::state::{Dynamics, flag};
use crate::world::batch::Past;
use crate::world::snapshot::SavedWorld;
use crate::world::{Batch, Registry, Snapshot, World};

impl Batch {
    /// Their shapes are added to `shapes`. It waits for the device.
    pub(in crate::world::batch) async fn save_members(&mut self, shapes: &mut ShapeTable) -> Result<Vec<SavedWorld>> {
        self.flush_async().await?;
        self.members_mut().iter_mut().for_each(|member| member.world.weigh_newborn());
        let states = self.member_states().await?;
        let saved = self.members().iter().zip(states).map(|(member, WorldState { mut dynamics, stoppage })| {
            let (world, Written { masses, materials, joints }) = (&member.world, &member.written);
            // The device knows nothing of a failed world, nor of the joints that were broken at the outset.
            dynamics.joints.resize(self.joints.len(), Default::default());
            for (handle, entry) in world.registry.joints.entries() {
                dynamics.joints[handle.slot as usize].is_broken = !entry.is_whole();
            }
            Ok(SavedWorld {
                state: WorldState { stoppage, ..WorldState::default() },
                masses: masses.clone().into_iter().collect(),
                materials: materials.clone().into_iter().collect(),
                joints: joints.iter().map(|(&slot, joint)| self.saved_joint(slot, joint)).collect::<Result<_>>()?,
                own: Some(Box::new(world.snapshot_sharing(dynamics, shapes))),
                ..SavedWorld::default()
            })
        });
        saved.collect()
    }

    /// For a batch that is new. Each of the worlds comes with its own snapshot.
    pub(in crate::world) fn load_members(&mut self, worlds: &[(&SavedWorld, &Snapshot)], past: Past) -> Result<()> {
        // It may have allowed for an emitter's bodies.
        (self.world.clock, self.world.demand, self.world.stats.step) = (past.clock, past.demand, past.clock.steps);
        self.first_record.iter_mut().for_each(|first| first.demand = past.demand);
        let mut states = Vec::new();
        for (index, &(saved, own)) in (0..).zip(worlds) {
            let mut world = self.first_record().member_record(Registry::new(self.first_record().registry.room));
            world.load_record(own)?;
            let mut state = WorldState { dynamics: own.paced_dynamics(), stoppage: saved.state.stoppage };
            follow_dt(&mut world, &mut state.dynamics);
            let dynamic = world.registry.entries().filter(|(_, entry)| entry.properties.is_dynamic());
            let awake = dynamic.filter(|(body, _)| !state.dynamics.motions[body.slot as usize].has(flag::ASLEEP));
            self.world.stats.awake += awake.filter(|_| state.stoppage.is_none()).count() as u32;
            self.world.stats.manifolds += state.dynamics.manifolds.len() as u32;
            let written = Written {
                masses: saved.masses.iter().copied().collect(),
                materials: saved.materials.iter().copied().collect(),
                joints: saved.joints.iter().map(|joint| (joint.slot, joint.description.clone())).collect(),
            };
            let (first_step, is_stopped) = (past.clock.steps - own.step(), state.stoppage.is_some());
            self.members_mut()[index as usize] = Member { world, first_step, written, is_stopped, generation: 0 };
            self.world.batch_log.iter_mut().for_each(|log| log.resume(index, &state, &self.world.registry));
            states.push(state);
        }
        self.widen(states)
    }
}

/// A member knows its last substep only as a share of `dt`. So if that has changed since a lone world's last step, the step
/// is made to look as if it had had the new one.
fn follow_dt(world: &mut World, dynamics: &mut Dynamics) {
    let (clock, dt) = (&mut world.clock, world.settings.dt);
    if clock.dt > 0.0 && dt > 0.0 && clock.dt != dt {
        dynamics.scale_impulses(dt / clock.dt);
        dynamics.pacing.last_substep = dt / (clock.dt / dynamics.pacing.last_substep).round();
        (clock.dt, clock.unsettled) = (dt, true);
    }
}
