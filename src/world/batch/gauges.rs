//! Gauges, which every world of a batch has alike and reads for itself.

use std::sync::Arc;

use super::{Batch, Selection};
use crate::gpu::block_on;
use crate::model::command::{Query, Reply};
use crate::model::gauge::{GaugeQuery, GaugeReply};
use crate::model::{BodyHandle, Gauge, Load, Readings, Result};
use crate::world::Readback;
use crate::world::gauges::readings;

/// A gauge names a body of the scene by its handle in [`common`](Self::common).
impl Batch {
    /// As [`World::add_gauges`](crate::World::add_gauges), for every world.
    ///
    /// ```
    /// use tumble::{Batch, Body, Gauge, Shape, World};
    ///
    /// let bodies = [Body::fixed(Shape::Plane), Body::dynamic(Shape::cube(1.0)).at([0.0, 0.5, 0.0])];
    /// let mut batch = Batch::new(World::builder(), 2, bodies, [])?;
    /// let floor = [Gauge::Load(batch.common().handle_at(0).unwrap())];
    /// batch.add_gauges(&floor)?;
    /// batch.set_masses(.., 1, &[10.0, 20.0])?;
    /// for _ in 0..20 {
    ///     batch.step()?;
    /// }
    /// let readings = batch.read_gauges(.., &floor)?;
    /// assert!((readings[1].loads[0].force.y + 196.2).abs() < 2.0);
    /// # Ok::<(), tumble::Error>(())
    /// ```
    pub fn add_gauges(&mut self, gauges: &[Gauge]) -> Result<()> {
        self.world.add_gauges(gauges)
    }

    /// As [`World::remove_gauges`](crate::World::remove_gauges), for every world.
    pub fn remove_gauges(&mut self, gauges: &[Gauge]) -> Result<()> {
        self.world.remove_gauges(gauges)
    }

    /// What these gauges measured in the last step, in each of these worlds. It waits for the device.
    ///
    /// Where a world has removed the body its load is zero. Its list of pressures is then empty, as it is once the body
    /// has another shape or is dynamic.
    pub fn read_gauges(&mut self, worlds: impl Into<Selection>, gauges: &[Gauge]) -> Result<Vec<Readings>> {
        block_on(self.read_gauges_async(worlds, gauges))
    }

    /// As [`read_gauges`](Self::read_gauges), without blocking the thread.
    pub async fn read_gauges_async(&mut self, worlds: impl Into<Selection>, gauges: &[Gauge]) -> Result<Vec<Readings>> {
        let worlds = self.flushed(worlds).await?;
        self.ask_gauges(&worlds, gauges)?.wait_async(&mut self.world).await
    }

    /// As [`read_gauges`](Self::read_gauges), without waiting. It must follow a step or a flush of these worlds.
    pub(crate) fn ask_gauges(&mut self, worlds: &[u32], gauges: &[Gauge]) -> Result<Readback<Vec<Readings>>> {
        self.send_queued(worlds)?;
        let (own, places) = self.world.gauge_query(gauges)?;
        let (sums_each, centres_each) = (own.sums.iter().map(ExactSizeIterator::len).sum::<usize>(), own.centres.len());
        let radii = if own.regions.is_empty() { Arc::default() } else { self.ball_radii() };
        let (centres, regions) = (self.slots_of(worlds, &own.centres), own.regions);
        let mut query = GaugeQuery { sums: Vec::new(), centres, regions, radii };
        for first in worlds.iter().map(|world| world * self.world.gauge_sum_count()) {
            own.sums.iter().for_each(|sums| query.add_sums(first + sums.start..first + sums.end));
        }

        let asked: Vec<_> = worlds.iter().map(|&world| (world as usize, self.lost_gauges(world, gauges))).collect();
        let (count, dt) = (self.world_count(), self.world.clock.dt);
        let rate = if dt > 0.0 { dt.recip() } else { 0.0 };
        self.world.ask(Query::Gauges(query), move |_, reply| {
            let Reply::Gauges(GaugeReply { sums, centres, contents }) = reply else { return None };
            let all = asked.into_iter().enumerate().map(|(place, (world, [loads, pressures]))| {
                let (sums, centres) = (&sums[place * sums_each..], &centres[place * centres_each..]);
                let mut own = readings(&places, sums, centres, &contents[world * (contents.len() / count)..], rate);
                loads.into_iter().for_each(|index| own.loads[index] = Load::default());
                pressures.into_iter().for_each(|index| own.pressures[index].clear());
                own
            });
            Some(all.collect())
        })
    }

    /// The indices among the loads, and among the pressures, of those that have nothing left to measure in this world.
    fn lost_gauges(&self, world: u32, gauges: &[Gauge]) -> [Vec<usize>; 2] {
        let own = self.record_of(world);
        let has_mesh = |body: BodyHandle| match (own.fixed_mesh(body), self.world.fixed_mesh(body)) {
            (Ok(now), Ok(first)) => Arc::ptr_eq(&now.0, &first.0),
            _ => false,
        };
        let (mut lost, mut counts) = ([Vec::new(), Vec::new()], [0; 2]);
        for gauge in gauges.iter().filter(|_| self.copies.may_diverge) {
            let (kind, is_there) = match *gauge {
                Gauge::Load(body) => (0, own.contains(body)),
                Gauge::Pressure(body) => (1, has_mesh(body)),
                Gauge::Region { .. } => continue,
            };
            lost[kind].extend((!is_there).then_some(counts[kind]));
            counts[kind] += 1;
        }
        lost
    }

    fn ball_radii(&mut self) -> Arc<Vec<f64>> {
        if !self.copies.may_diverge {
            return self.world.ball_radii();
        }
        let (mut all, each) = (Vec::new(), self.copies.bodies as usize);
        for member in self.members_mut() {
            let end = all.len() + each;
            all.extend_from_slice(&member.world.ball_radii());
            all.resize(end, 0.0);
        }
        Arc::new(all)
    }
}
