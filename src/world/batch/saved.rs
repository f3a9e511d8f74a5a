//! Moves a batch's worlds into a snapshot and back.

use std::collections::BTreeMap;

use super::Batch;
use crate::gpu::block_on;
use crate::model::batch::{BatchCommand, WorldState};
use crate::model::command::{Command, Query, Reply, StepPlan, Uses};
use crate::model::geometry::store::ShapeTable;
use crate::model::state::{Dynamics, flag};
use crate::model::tuning::Demand;
use crate::model::{Joint, Result};
use crate::step::pacing::{MAX_LEVEL, Progress};
use crate::world::joints::{JointDemand, SavedJoint};
use crate::world::snapshot::{SavedWorld, with_motors_of};
use crate::world::{Awaited, Clock, Snapshot};

/// What the steps and edits before a snapshot have left in a world besides its state, and its descriptions do not tell.
pub struct Past {
    pub clock: Clock,
    pub demand: Demand,
    pub joint_demand: JointDemand,
    pub uses: Uses,
}

impl Batch {
    /// Every world's whole state, for [`WorldBuilder::restore_batch`](crate::WorldBuilder::restore_batch) or
    /// [`Snapshot::into_world`]. It waits for the device. Events that have not been taken are left out.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        block_on(self.snapshot_async())
    }

    /// As [`snapshot`](Self::snapshot), without blocking the thread.
    pub async fn snapshot_async(&mut self) -> Result<Snapshot> {
        let mut shapes = ShapeTable::default();
        let worlds =
            if self.copies.may_diverge { self.save_members(&mut shapes).await? } else { self.save_worlds().await? };
        let mut snapshot = Snapshot::of_batch(&self.world, worlds, self.outset.clone(), shapes)?;
        self.with_script(|script, batch| script.attach_to(&mut snapshot, batch)).transpose()?;
        Ok(snapshot)
    }

    pub(super) async fn world_states(&mut self) -> Result<Vec<WorldState>> {
        let query = Query::WorldStates(self.copies, self.world.next_plan());
        self.read(query, |reply| if let Reply::WorldStates(all) = reply { Some(all) } else { None }).await
    }

    pub(super) fn saved_joint(&self, slot: u32, joint: &Joint) -> Result<SavedJoint> {
        let (a, b) = self.world.joint_bodies(self.joints[slot as usize])?;
        let (id, a, b, description) = (slot.into(), a.map(|a| a.slot), b.slot, joint.clone());
        Ok(SavedJoint { id, slot, a, b, description, retires_in: None, is_retired: false })
    }

    /// Whether each world has a registry, a clock and a tuning of its own.
    pub(in crate::world) fn may_diverge(&self) -> bool {
        self.copies.may_diverge
    }

    async fn save_worlds(&mut self) -> Result<Vec<SavedWorld>> {
        let states = self.world_states().await?;
        let saved = |(state, &variant)| SavedWorld { state, variant, ..SavedWorld::default() };
        let mut worlds: Vec<_> = states.into_iter().zip(&self.variants).map(saved).collect();
        for (&[world, body], &mass) in &self.own_masses {
            worlds[world as usize].masses.push((body, mass));
        }
        for (&[world, body], own) in &self.own_bodies {
            let differs = own.material != self.spawned_properties(body).material;
            worlds[world as usize].materials.extend(differs.then_some((body, own.material)));
        }
        for (&[world, slot], joint) in &self.own_joints {
            worlds[world as usize].joints.push(self.saved_joint(slot, joint)?);
        }
        Ok(worlds)
    }

    /// For a batch that is new. The values are written as they were at first, and the states then replace what that does
    /// to the bodies.
    pub(in crate::world) fn load(&mut self, worlds: &[&SavedWorld], past: Past) -> Result<()> {
        let Past { clock, demand, joint_demand, uses } = past;
        (self.world.demand, self.world.registry.joints.demand) = (demand, joint_demand);
        self.world.registry.uses = self.world.registry.uses.union(uses);
        self.add_variants((0..).zip(worlds.iter().map(|world| world.variant)))?;
        for (body, (worlds, masses)) in by_index(worlds, |world| world.masses.clone()) {
            self.set_masses(worlds, body, &masses)?;
        }
        for (body, (worlds, materials)) in by_index(worlds, |world| world.materials.clone()) {
            self.set_materials(worlds, body, &materials)?;
        }
        let own_joints =
            |world: &SavedWorld| world.joints.iter().map(|own| (own.slot, own.description.clone())).collect();
        for (joint, (worlds, descriptions)) in by_index(worlds, own_joints) {
            self.drive(worlds, joint, &descriptions, with_motors_of)?;
        }

        let mut states: Vec<_> = worlds.iter().map(|world| world.state.clone()).collect();
        self.world.stats.step = clock.steps;
        for (index, state) in (0..).zip(&states) {
            self.world.batch_log.iter_mut().for_each(|log| log.resume(index, state, &self.world.registry));
            let bodies = (0..).zip(&state.dynamics.motions).filter(|_| state.stoppage.is_none());
            let awake =
                bodies.filter(|(body, it)| self.spawned_properties(*body).is_dynamic() && !it.has(flag::ASLEEP));
            let awake = awake.count() as u32;
            self.world.stats.awake += awake;
            self.world.stats.manifolds += state.dynamics.manifolds.len() as u32;
        }
        self.world.clock = clock;
        let plan = self.world.next_plan();
        if self.world.gpu().is_some() && plan.dt > 0.0 && clock.dt > 0.0 {
            states.iter_mut().for_each(|state| fit_impulses(&mut state.dynamics, plan));
            self.world.clock = Clock { dt: plan.dt, substeps: plan.substeps, unsettled: plan.wake_all, ..clock };
        }
        self.world.send(Command::Batch(BatchCommand::Load(states, plan)), Awaited::Edit, None)
    }
}

/// On the GPU a world of a batch knows its last substep only by its level. So if `dt` or the substeps have changed since a
/// lone world's last step, its stored impulses are scaled here, in f32 as its own next step would scale them.
fn fit_impulses(dynamics: &mut Dynamics, plan: StepPlan) {
    let (progress, last_substep) = (Progress::new(plan), dynamics.pacing.last_substep);
    if last_substep == 0.0 || (0..=MAX_LEVEL).any(|level| progress.substep_at(level) == last_substep) {
        return;
    }
    dynamics.pacing.last_substep = progress.substep_at(dynamics.pacing.level());
    dynamics.scale_impulses(((dynamics.pacing.last_substep / last_substep) as f32).into());
}

/// For each body or joint, the worlds that have a value of their own for it, and those values. That makes one write for
/// each, however many worlds there are.
fn by_index<T>(
    worlds: &[&SavedWorld],
    values_of: impl Fn(&SavedWorld) -> Vec<(u32, T)>,
) -> BTreeMap<usize, (Vec<usize>, Vec<T>)> {
    let mut columns: BTreeMap<usize, (Vec<usize>, Vec<T>)> = BTreeMap::new();
    for (world, saved) in worlds.iter().enumerate() {
        for (index, value) in values_of(saved) {
            columns.entry(index as usize).or_default().extend([(world, value)]);
        }
    }
    columns
}
