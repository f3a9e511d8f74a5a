//! Reads a scene's gauges in all the worlds of a batch with one query, and turns each world's readings into samples.

use std::collections::VecDeque;

use super::meter::{Meter, Moment, Record, damaged};
use super::{Column, Measure, Sample};
use crate::{Batch, Body, Readback, Readings, Result, Snapshot};

pub struct BatchMeter {
    /// The meter of a world which has just been reset.
    at_reset: Meter,
    /// By world, as of the readings that have been taken in.
    records: Vec<Record>,
    pending: VecDeque<Pending>,
    /// For each step, a sample of each world. `None` unless samples are being kept.
    pub kept: Option<Vec<Vec<Sample>>>,
}

enum Pending {
    Step {
        readback: Readback<Vec<Readings>>,
        /// The batch's.
        time: f64,
        /// For each world, its moment and the indices of the loads whose bodies it has lost, in descending order.
        worlds: Vec<(Moment, Vec<usize>)>,
    },
    Reset(Vec<u32>),
}

impl BatchMeter {
    /// `batch` has just been made of these bodies.
    pub fn new(measures: &[Measure], bodies: &[Body], batch: &mut Batch) -> Result<Self> {
        Self::start(Record::new(measures, bodies)?, batch)
    }

    /// Whether the snapshot measures anything.
    pub fn is_in(snapshot: &Snapshot) -> Result<bool> {
        Ok(!Record::in_snapshot(snapshot)?.measures_as(&Record::default()))
    }

    /// `batch` has just been made of the snapshot, and its worlds of these.
    pub fn resume(snapshot: &Snapshot, worlds: &[&Snapshot], batch: &mut Batch) -> Result<Self> {
        let meter = Self::start(Record::in_snapshot(snapshot)?, batch);
        let mut meter = meter.map_err(|error| if error.is_fatal() { error } else { damaged() })?;
        for (record, own) in meter.records.iter_mut().zip(worlds) {
            *record = Some(Record::in_snapshot(own)?).filter(|own| own.measures_as(record)).ok_or_else(damaged)?;
        }
        Ok(meter)
    }

    fn start(record: Record, batch: &mut Batch) -> Result<Self> {
        let at_reset = Meter::of(record, batch.common())?;
        batch.add_gauges(&at_reset.gauges())?;
        let records = vec![at_reset.record.clone(); if at_reset.columns.is_empty() { 0 } else { batch.world_count() }];
        Ok(Self { at_reset, records, pending: VecDeque::new(), kept: None })
    }

    pub fn columns(&self) -> &[Column] {
        &self.at_reset.columns
    }

    /// Asks for the readings of the step that has just been queued.
    pub fn read(&mut self, batch: &mut Batch) -> Result<()> {
        if self.records.is_empty() {
            return Ok(());
        }
        let (all, bodies) = (batch.worlds_in(..)?, self.at_reset.bodies.concat());
        let worlds = all.iter().map(|&world| batch.record_of(world)).map(|own| {
            let lost = (0..bodies.len()).rev().filter(|&index| !own.contains(bodies[index]));
            (Moment::of(own, &self.at_reset.bodies), lost.collect())
        });
        let (worlds, time) = (worlds.collect(), batch.common().time());
        self.pending.push_back(Pending::Step {
            readback: batch.ask_gauges(&all, &self.at_reset.gauges())?,
            time,
            worlds,
        });
        self.take_in(batch)
    }

    pub fn reset(&mut self, worlds: &[u32]) {
        if !self.records.is_empty() {
            self.pending.push_back(Pending::Reset(worlds.into()));
        }
    }

    /// Takes in the readings that have arrived.
    pub fn take_in(&mut self, batch: &mut Batch) -> Result<()> {
        while let Some(oldest) = self.pending.front_mut() {
            match oldest {
                Pending::Reset(worlds) => {
                    worlds.iter().for_each(|&world| self.records[world as usize] = self.at_reset.record.clone());
                }
                Pending::Step { readback, time, worlds } => {
                    let Some(readings) = batch.try_take(readback)? else { break };
                    let mut samples = Vec::new();
                    for ((record, mut own), (moment, lost)) in self.records.iter_mut().zip(readings).zip(&*worlds) {
                        lost.iter().for_each(|&index| _ = own.loads.remove(index));
                        let sample = record.sample(moment, own);
                        let is_kept = self.kept.is_some();
                        samples.extend(is_kept.then(|| Sample {
                            step: readback.step(),
                            time: *time,
                            ..sample.clone()
                        }));
                    }
                    self.kept.iter_mut().zip([samples]).for_each(|(kept, samples)| kept.push(samples));
                }
            }
            self.pending.pop_front();
        }
        Ok(())
    }

    /// By the world's own clock.
    pub fn latest(&self, world: u32) -> Option<&Sample> {
        self.records.get(world as usize)?.latest.as_ref()
    }

    /// `snapshot` has just been taken of `batch`, so every reading has arrived.
    pub fn attach_to(&mut self, snapshot: &mut Snapshot, batch: &mut Batch) -> Result<()> {
        if !self.records.is_empty() {
            self.take_in(batch)?;
            self.at_reset.record.attach_to(snapshot);
            self.records.iter().zip(snapshot.own_worlds_mut()).for_each(|(record, own)| record.attach_to(own));
        }
        Ok(())
    }
}
