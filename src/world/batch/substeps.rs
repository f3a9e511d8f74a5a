//! Warns when what is written to a world asks for more substeps than the batch has.
//!
//! The worlds share their substeps, and raising them for one would change the bits of all the others.

use super::Batch;
use crate::model::command::Edits;
use crate::model::state::BodyProperties;
use crate::model::tuning::Demand;
use crate::model::{Body, Mass, Settings};
use crate::world::joints::JointDemand;

impl Batch {
    /// `written` has each body's new properties, world after world.
    pub(super) fn check_substeps_for_masses(&mut self, written: &[([u32; 2], BodyProperties)]) {
        if self.has_warned_of_substeps {
            return;
        }
        if self.world.registry.joints.demand.frailty > 0.0 {
            let worlds = written.chunk_by(|a, b| a.0[0] == b.0[0]).map(|own| own[0].0[0]);
            let demand_of = |world| self.world.registry.joint_demand_with(|body| self.properties([world, body]));
            self.check_joints(worlds.map(|world| (world, demand_of(world))).collect(), "masses");
        }
        // Weighing a world's stacks and heaps costs far more than a write. So only the worlds are weighed in which a body has
        // gained the most and lost the most, since it is the ratios of masses that load a contact.
        let gain =
            |(at, own): &&([u32; 2], BodyProperties)| self.spawned_properties(at[1]).inverse_mass / own.inverse_mass;
        let by_gain = |a: &_, b: &_| gain(a).total_cmp(&gain(b));
        let extremes = [written.iter().max_by(by_gain), written.iter().min_by(by_gain)];
        extremes.into_iter().flatten().for_each(|&([world, _], _)| self.check_contacts(world));
    }

    pub(super) fn check_substeps_for_motors(&mut self, edits: &[(u32, Edits)]) {
        if self.has_warned_of_substeps {
            return;
        }
        let demand_of = |edits: &Edits| {
            let mut demand = JointDemand::default();
            edits
                .joints
                .iter()
                .filter_map(|edit| edit.joint.as_ref())
                .for_each(|it| demand.note_motors(&it.properties));
            demand
        };
        self.check_joints(edits.iter().map(|(world, edits)| (*world, demand_of(edits))).collect(), "motors");
    }

    /// It warns wherever a lone world would raise its substeps, or would warn that those which were set are too few.
    fn check_joints(&mut self, demands: Vec<(u32, JointDemand)>, cause: &str) {
        let settings = &self.world.settings;
        let wants = demands.into_iter().map(|(world, demand)| (demand.substeps(settings), world));
        let Some((wanted, world)) = wants.max_by_key(|&(wanted, world)| (wanted, std::cmp::Reverse(world))) else {
            return;
        };
        let enough = self.world.tuning().substeps * if settings.substeps.is_some() { 2 } else { 1 };
        if wanted > enough.max(self.world.registry.joints.demand.substeps(settings)) {
            self.warn_of_substeps(world, cause, wanted, "its joints will stretch");
        }
    }

    /// It warns where a scene with this world's masses would, if it were given the batch's substeps.
    fn check_contacts(&mut self, world: u32) {
        let weighed = |index: u32| {
            let body = &self.entry(index).body;
            Body {
                mass: self.own_masses.get(&[world, index]).map_or(body.mass, |&mass| Mass::Total(mass)),
                ..body.clone()
            }
        };
        let bodies: Vec<Body> = (0..self.copies.bodies).map(weighed).collect();
        let (scene, unset) = (self.world.demand, Settings { substeps: None, ..self.world.settings.clone() });
        let own = Demand { load: Demand::of(&bodies, unset.gravity).load, ..scene };
        let [wanted, wanted_by_scene] = [own, scene].map(|demand| demand.tuning(&unset).substeps);
        if wanted > wanted_by_scene.max(2 * self.world.tuning().substeps) {
            self.warn_of_substeps(world, "masses", wanted, "its bodies will sink into one another");
        }
    }

    fn warn_of_substeps(&mut self, world: u32, cause: &str, wanted: u32, effect: &str) {
        if !std::mem::replace(&mut self.has_warned_of_substeps, true) {
            log::warn!(
                "the {cause} of world {world} need about {wanted} substeps, and a batch keeps the {} that it was made with, \
                 so {effect}: set `substeps` in the scene, or give the scene the most demanding {cause} that you will write",
                self.world.tuning().substeps
            );
        }
    }
}
