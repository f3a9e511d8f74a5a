//! Shows a comparison what the GPU makes of a step's first internal step.

use super::GpuEngine;
use super::work::{Action, Task};
use crate::gpu::{Counters, Downloads};
use crate::model::Result;
use crate::model::command::{ContactReport, Fault, StepParams, StepPlan};
use crate::model::state::{Dynamics, Manifold};
use crate::step::bounds::gpu::Aabb;
use crate::step::broadphase::gpu::{EARLIER_PAIRS, PAIR_COUNT};
use crate::step::narrowphase::gpu::STORED_COUNT;
use crate::step::pacing::Progress;
use crate::step::pacing::gpu::NEEDED_LEVEL;
use crate::step::queries;
use crate::step::sleep::gpu::ANY_ACTIVE;

/// What its collision detection finds. That is nothing if the GPU believes that nothing moves.
#[derive(Default)]
pub struct Probe {
    pub params: StepParams,
    /// The lower collider first, in ascending order.
    pub pairs: Vec<[u32; 2]>,
    /// How much of the list of pairs was kept from earlier steps.
    #[cfg_attr(not(test), expect(dead_code))]
    pub kept_pairs: u32,
    /// In key order, as the solver gets them.
    pub manifolds: Vec<Manifold>,
    pub needed_level: u32,
}

/// What it leaves.
pub struct Observation {
    pub dynamics: Dynamics,
    pub events: Vec<(bool, ContactReport)>,
}

impl GpuEngine {
    /// Runs the first internal step of this step as far as the narrowphase, and waits. The same step must be sent next,
    /// and leaves an [`Observation`]. No command may be unconfirmed.
    pub async fn probe(&mut self, plan: StepPlan) -> Result<Probe, Fault> {
        self.observes_next_step = true;
        // A probe that is declined leaves the level that the next one must have.
        loop {
            let params = Progress::new(plan).next(self.history.pacing);
            self.prepare_step(&params);
            self.queue.send(
                Task { action: Action::Probe(params, self.courses.clone()), scene: self.scene, history: self.history },
                None,
            )?;
            while !self.queue.is_empty() {
                self.queue.wait_for_oldest().await?;
                self.poll(None)?;
            }
            if let Some(probe) = self.probe.take() {
                return Ok(probe);
            }
        }
    }

    pub fn take_observation(&mut self) -> Option<Observation> {
        self.observation.take()
    }
}

pub fn take_probe(params: StepParams, downloads: &mut Downloads, counters: &Counters, page_size: u32) -> Result<Probe> {
    if counters.get(&ANY_ACTIVE) == 0 {
        return Ok(Probe { params, ..Probe::default() });
    }
    let (mut pairs, aabbs) = (downloads.take::<[u32; 2]>()?, downloads.take::<Aabb>()?);
    pairs.truncate(counters.get(&PAIR_COUNT) as usize);
    // The list is of the padded AABBs, and holds pairs that have lapsed.
    let reaches = |a: u32, b: u32| aabbs[a as usize].low.cmple(aabbs[b as usize].high).all();
    let is_current = |&(index, pair @ [a, b]): &(u32, [u32; 2])| {
        pair.iter().all(|&collider| index >= aabbs[collider as usize].first_pair) && reaches(a, b) && reaches(b, a)
    };
    let mut pairs: Vec<_> = (0..).zip(pairs).filter(is_current).map(|(_, pair)| pair).collect();
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    let manifolds = queries::gpu::take_manifolds(downloads, counters.get(&STORED_COUNT), page_size)?;
    Ok(Probe {
        params,
        pairs,
        kept_pairs: counters.get(&EARLIER_PAIRS),
        manifolds,
        needed_level: counters.get(&NEEDED_LEVEL),
    })
}
