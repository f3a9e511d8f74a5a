//! Reads a confirmed job's downloads, in the reverse of the order in which they were recorded.

use bytemuck::{Pod, Zeroable};
use glam::{UVec4, Vec4};

use super::constants::{NONE, POINT_COUNT, TOUCHING};
use super::queries::copies_singly;
use super::recorder::Downloads;
use super::records::{self, Control};
use super::work::Work;
use super::{GpuEngine, Job, convert};
use crate::model::Result;
use crate::model::command::{Hit, Query, Reply, StepParams, StepReport};
use crate::model::state::{Dynamics, Manifold};

/// What the GPU's collision detection finds in one step.
pub struct Probe {
    /// The lower collider first, in ascending order.
    pub pairs: Vec<[u32; 2]>,
    /// In key order, as the solver gets them.
    pub manifolds: Vec<Manifold>,
}

impl GpuEngine {
    pub(super) fn confirm(&mut self, mut job: Job, control: &Control) -> Result<()> {
        let reply = match &job.work {
            Work::Edit { released, replies, .. } => {
                released.iter().for_each(|&identity| self.geometry.release(identity));
                replies.then_some(Reply::Edited)
            }
            Work::Step(params) => {
                Some(Reply::Stepped(self.report(params, &job.stages, &mut job.downloads, control)?))
            }
            Work::Query(query) => {
                let stored = control.stored[job.frame.parity as usize];
                Some(self.answer(query, &mut job.downloads, job.frame.bodies, stored)?)
            }
            Work::Probe(_) => {
                let manifolds = self.manifolds(&mut job.downloads, control.manifolds)?;
                let bounds: Vec<records::Bounds> = job.downloads.pop()?;
                let mut pairs: Vec<[u32; 2]> = job.downloads.pop()?;
                pairs.truncate(control.pairs as usize);
                let reaches = |a: u32, b: u32| bounds[a as usize].low.cmple(bounds[b as usize].high).all();
                pairs.retain(|&[a, b]| reaches(a, b) && reaches(b, a));
                pairs.iter_mut().for_each(|pair| pair.sort_unstable());
                pairs.sort_unstable();
                self.probe = (control.stirring != 0).then_some(Probe { pairs, manifolds });
                None
            }
        };
        self.replies.extend(reply);
        Ok(())
    }

    fn report(
        &self,
        params: &StepParams,
        stages: &[(&'static str, Option<f64>)],
        downloads: &mut Downloads,
        control: &Control,
    ) -> Result<StepReport> {
        let events: Vec<records::Touch> = if params.uses.events { downloads.pop()? } else { Vec::new() };
        let events = events
            .iter()
            .take(control.events as usize)
            .map(|touch| (touch.flags & TOUCHING != 0, convert::touch(touch)));
        let ticks: Vec<[u64; 2]> =
            if stages.iter().any(|(_, ms)| ms.is_none()) { downloads.pop()? } else { Vec::new() };
        let tick_ms = f64::from(self.gpu.queue().get_timestamp_period()) / 1e6;
        let stamped = |index: usize| ticks[index][1].saturating_sub(ticks[index][0]) as f64 * tick_ms;
        let stage_ms =
            stages.iter().enumerate().map(|(index, &(name, ms))| (name, ms.unwrap_or_else(|| stamped(index))));
        Ok(StepReport {
            awake: control.awake,
            manifolds: control.contacts,
            events: events.collect(),
            stage_ms: stage_ms.collect(),
        })
    }

    fn answer(&self, query: &Query, downloads: &mut Downloads, bodies: u32, stored: u32) -> Result<Reply> {
        Ok(match query {
            Query::Motions(slots) => {
                Reply::Motions(of_slots(downloads, slots, |state| convert::motion(state, &records::Force::zeroed()))?)
            }
            Query::Impulses(slots) => Reply::Impulses(of_slots(downloads, slots, convert::net_impulse)?),
            Query::Contacts => {
                let mut touches = Vec::new();
                // What the kernel did not write is zero, and so has no points.
                for _ in 0..stored.div_ceil(self.most.page_size) {
                    let page: Vec<records::Touch> = downloads.pop()?;
                    touches.extend(page.iter().filter(|touch| touch.flags & POINT_COUNT != 0).map(convert::touch));
                }
                Reply::Contacts(touches)
            }
            Query::Rays(rays) => {
                let hits = downloads.pop::<records::Hit>()?.into_iter().take(rays.len());
                let found = |hit: records::Hit| Hit {
                    body: hit.body,
                    distance: hit.range.into(),
                    normal: hit.normal.as_dvec3(),
                };
                Reply::Hits(hits.map(|hit| (hit.body != NONE).then(|| found(hit))).collect())
            }
            Query::Dynamics => {
                let manifolds = self.manifolds(downloads, stored)?;
                let (forces, states) = (downloads.pop::<records::Force>()?, downloads.pop::<records::State>()?);
                let motions = states
                    .iter()
                    .zip(&forces)
                    .take(bodies as usize)
                    .map(|(state, force)| convert::motion(state, force));
                Reply::Dynamics(Dynamics { motions: motions.collect(), manifolds })
            }
        })
    }

    /// The first `count` of the downloaded manifolds, without the empty ones, in key order.
    fn manifolds(&self, downloads: &mut Downloads, count: u32) -> Result<Vec<Manifold>> {
        let keys: Vec<UVec4> = downloads.pop()?;
        let mut manifolds = Vec::new();
        for (index, room) in keys.chunks(self.most.page_size as usize).enumerate() {
            let page: Vec<Vec4> = downloads.pop()?;
            let used =
                room.iter().enumerate().take((count as usize).saturating_sub(index * self.most.page_size as usize));
            manifolds.extend(used.filter_map(|(place, &key)| convert::manifold(&page, place, key)));
        }
        manifolds.sort_unstable_by_key(|manifold| manifold.key);
        Ok(manifolds)
    }
}

fn of_slots<T: Pod, U>(downloads: &mut Downloads, slots: &[u32], convert: impl Fn(&T) -> U) -> Result<Vec<U>> {
    let records: Vec<T> = downloads.pop()?;
    let place = |(index, &slot): (usize, &u32)| if copies_singly(slots) { index } else { slot as usize };
    Ok(slots.iter().enumerate().map(|item| convert(&records[place(item)])).collect())
}
