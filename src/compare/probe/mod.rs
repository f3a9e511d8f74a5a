//! Takes one step on the GPU, and runs any part of it again on the reference. No other part of the comparison touches
//! the engine's insides.

mod records;
mod rounding;

use super::observed::{Build, CELL, Contact, Key, Link, Outcome, PairScale, State, ULP};
use crate::backend::{Engine, Reference};
use crate::model::collider::ShapeType;
use crate::model::command::{Fault, StepParams};
use crate::model::joint::pose::JointPose;
use crate::model::state::Manifold;
use crate::model::{BodyKind, Error, Result};
use crate::step::bounds::cpu::{WorldCollider, place_colliders};
use crate::step::common::cpu::{CpuState, CpuStep, F32Error};
use crate::step::corrections::Corrections;
use crate::step::narrowphase::KEPT_MARGINS;
use crate::step::narrowphase::cpu::thicknesses_travelled;
use crate::step::pacing::level_for;
use crate::step::{bounds, broadphase, continuous, narrowphase, split_after, trajectories};
use crate::world::{Backend, World};

/// Principal moments that are closer than this ratio are those of a ball or a cube, to within their own rounding.
const EQUAL_MOMENTS: f64 = 1.0 + ULP;

/// Keeps a reference with the GPU world's bodies and colliders, which is dear to build for a large mesh.
#[derive(Default)]
pub struct Prober {
    /// With the world's revision when it was made.
    twin: Option<(u64, Reference)>,
}

/// A step's first internal step: its input, and what the GPU made of it.
pub struct Probe<'a> {
    world: &'a World,
    /// The GPU's state before the step.
    before: &'a CpuState,
    params: StepParams,
    corrections: Corrections,
    colliders: Vec<Option<WorldCollider<'a>>>,
    manifolds: Vec<Manifold>,
    /// The colliders whose boxes the GPU found to overlap: the lower first, in ascending order.
    pub pairs: Vec<[u32; 2]>,
    /// What the GPU's narrowphase made of them, in key order.
    pub contacts: Vec<Contact>,
    /// The level of refinement that it found them to need.
    pub needed_level: u32,
    /// What the GPU's step left, or the error that it ended in.
    pub outcome: Result<Outcome>,
}

impl Prober {
    /// Steps the GPU's world. `None` if the step takes no time.
    pub async fn step<'a>(&'a mut self, world: &'a mut World) -> Result<Option<Probe<'a>>> {
        let (before, plan) = (world.dynamics().await?, world.next_plan());
        if plan.dt == 0.0 {
            return world.step_async().await.map(|()| None);
        }
        let twin = match self.twin.take().filter(|(revision, _)| *revision == world.revision()) {
            Some((_, twin)) => twin,
            None => match World::builder().backend(Backend::Cpu).restore(&world.snapshot_async().await?)?.engine {
                Engine::Cpu(twin, _) => *twin,
                Engine::Gpu(_) | Engine::CpuBatch(..) | Engine::Absent => unreachable!("the CPU backend was asked for"),
            },
        };
        let (_, twin) = self.twin.insert((world.revision(), twin));
        twin.load(before, 0.0);

        let found = world.engine.as_gpu_mut().ok_or(Error::NeedsGpu("a comparison"))?.probe(plan).await;
        let stepped = async {
            world.step_async().await?;
            world.wait_async().await
        };
        let stepped = stepped.await;
        // A fault that stopped the probe has stopped the step too, which reports it with the body's name.
        let found = found.map_err(|fault| stepped.clone().err().unwrap_or_else(|| failure(fault)))?;
        // An error in a later internal step stays with the world, and its next call reports it.
        let after = world.engine.as_gpu_mut().and_then(|engine| engine.take_observation());
        let after = after.ok_or_else(|| stepped.expect_err("a step that ends has had its first internal step"));
        let outcome = after.map(|after| {
            let events = world.merge_events(&twin.state.contacts.manifolds, after.events);
            records::outcome(&after.dynamics.motions, &after.dynamics.manifolds, &after.dynamics.joints, events)
        });
        trajectories::cpu::drive(&mut twin.state.bodies, &found.params);
        let corrections = twin.begin_step(&found.params).corrections;
        Ok(Some(Probe {
            world,
            before: &twin.state,
            params: found.params,
            corrections,
            colliders: place_colliders(&twin.state.bodies, &twin.state.colliders, &found.params),
            pairs: found.pairs,
            contacts: found.manifolds.iter().map(records::contact).collect(),
            manifolds: found.manifolds,
            needed_level: found.needed_level,
            outcome,
        }))
    }
}

impl Probe<'_> {
    pub fn dt(&self) -> f64 {
        self.params.dt
    }

    /// The length of a substep, s.
    pub fn substep(&self) -> f64 {
        self.params.substep()
    }

    pub fn gravity(&self) -> glam::DVec3 {
        self.params.gravity
    }

    pub fn sleeping_is_on(&self) -> bool {
        self.params.sleeping
    }

    /// Each body and its state before the step, by slot.
    pub fn bodies(&self) -> Vec<Option<(Build, State)>> {
        let mut bodies = vec![None; self.before.bodies.motions.len()];
        for (slot, body, motion) in self.before.bodies.iter() {
            let build = Build {
                id: self.world.id_in(slot as u32),
                moves: body.kind != BodyKind::Static,
                inverse_mass: body.inverse_mass,
                tumbles: body.inverse_moments.max_element() > EQUAL_MOMENTS * body.inverse_moments.min_element(),
                radius: body.radius,
            };
            bodies[slot] = Some((build, records::state(motion)));
        }
        bodies
    }

    /// The joints that have a dynamic body.
    pub fn links(&self) -> Vec<Link> {
        let links = self.before.joints.acting().map(|(slot, planned)| {
            let (joint, bodies) = (&planned.properties, planned.properties.bodies);
            let placed = bodies
                .map(|body| body.map(|body| self.before.bodies.get(body)).map(|(body, motion)| (body.centre, motion)));
            let JointPose { separation, arms, .. } = JointPose::of(joint, placed);
            Link {
                slot: slot as usize,
                bodies: bodies.map(|body| body.map(|body| body as usize)),
                articulation: planned.articulation as usize,
                lever: separation.length() + arms[0].length() + arms[1].length(),
            }
        });
        links.collect()
    }

    fn collider(&self, slot: u32) -> Option<&WorldCollider<'_>> {
        self.colliders.get(slot as usize)?.as_ref()
    }

    /// The slot and the id of a collider's body. `None` if there is no such collider.
    pub fn owner(&self, collider: u32) -> Option<(usize, u64)> {
        self.collider(collider).map(|collider| (collider.body as usize, self.world.id_in(collider.body)))
    }

    /// How far two colliders' boxes are from just touching, in f32 roundings of their corners.
    pub fn box_clearance(&self, [a, b]: [u32; 2]) -> Option<f64> {
        let (a, b) = (self.collider(a)?, self.collider(b)?);
        // A plane's box is all of space, and takes no part in the rounding.
        let farthest = |collider: &WorldCollider| match collider.local.shape {
            ShapeType::Plane => 0.0,
            _ => collider.min.abs().max(collider.max.abs()).max_element(),
        };
        Some(a.overlap(b).abs() / (ULP * (CELL + farthest(a).max(farthest(b)))))
    }

    pub fn scale_of(&self, key: Key) -> Option<PairScale> {
        let (a, b) = (self.collider(key[0])?, self.collider(key[1])?);
        let travel = a.displacement.distance(b.displacement) + a.swing + b.swing;
        let size = match a.local.shape {
            ShapeType::Plane | ShapeType::MeshPatch(..) => b.local.radius(),
            _ => a.local.radius().min(b.local.radius()),
        };
        let [first, second] = [a, b].map(|collider| self.before.bodies.get(collider.body).1.position);
        let reach = |collider: &WorldCollider| collider.arm.length() + collider.local.radius();
        let extent = CELL + second.minus(first).length() + reach(a) + reach(b) + travel;
        Some(PairScale { size, travel, margin: KEPT_MARGINS * a.margin.min(b.margin) + travel, extent })
    }

    /// The level of refinement that these pairs need, if their travel is off by this factor.
    pub fn level_needed_by(&self, pairs: impl Iterator<Item = [u32; 2]>, factor: f64) -> u32 {
        let colliders = pairs.filter_map(|[a, b]| Some([self.collider(a)?, self.collider(b)?]));
        let most = colliders.map(thicknesses_travelled).fold(0.0, f64::max);
        level_for(most * factor, self.params.level)
    }

    /// The reference's broadphase.
    pub fn reference_pairs(&self) -> Result<Vec<[u32; 2]>> {
        let mut state = self.before.clone();
        let mut step = CpuStep::new(&mut state, &self.params, self.corrections);
        step.run(&[&bounds::STAGE, &broadphase::STAGE]).map_err(failure)?;
        Ok(step.pairs)
    }

    /// The reference's narrowphase, on the GPU's pairs.
    pub fn reference_contacts(&self) -> Result<Vec<Contact>> {
        self.collide(self.before.clone(), self.pairs.clone(), None)
    }

    /// The rest of the step on the reference, from the GPU's contacts.
    pub fn reference_outcome(&self) -> Result<Outcome> {
        self.finish(self.before.clone(), self.manifolds.clone(), None)
    }

    fn collide(&self, mut state: CpuState, pairs: Vec<[u32; 2]>, f32_error: Option<F32Error>) -> Result<Vec<Contact>> {
        let mut step = CpuStep { pairs, f32_error, ..CpuStep::new(&mut state, &self.params, self.corrections) };
        step.run(&[&bounds::STAGE, &narrowphase::STAGE]).map_err(failure)?;
        Ok(step.contacts.manifolds.iter().map(records::contact).collect())
    }

    fn finish(&self, mut state: CpuState, manifolds: Vec<Manifold>, f32_error: Option<F32Error>) -> Result<Outcome> {
        let mut step = CpuStep {
            f32_error,
            pairs: self.pairs.clone(),
            ..CpuStep::new(&mut state, &self.params, self.corrections)
        };
        // The GPU's pairs and manifolds stand in for the broadphase and the narrowphase.
        step.run(&[split_after(&bounds::STAGE).0, &[&continuous::WALLS]].concat()).map_err(failure)?;
        step.old_manifolds = std::mem::replace(&mut step.contacts.manifolds, manifolds);
        step.run(split_after(&narrowphase::STAGE).1).map_err(failure)?;
        let events = self.world.merge_events(&step.old_manifolds, step.events);
        Ok(records::outcome(&step.bodies.motions, &step.contacts.manifolds, &step.joints.motions, events))
    }
}

fn failure(fault: Fault) -> Error {
    match fault {
        Fault::Other(error) => error,
        fault => Error::Device(format!("it went on from a state that the CPU reference stops on ({fault:?})")),
    }
}
