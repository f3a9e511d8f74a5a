//! Reads a scene's gauges after every step, without waiting for them, and turns the readings into samples.

use std::collections::{HashMap, VecDeque};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Column, Measure, Quantity, Sample, Subject};
use crate::{Body, BodyHandle, Contents, Error, Gauge, Load, Readback, Readings, Result, Snapshot, World};

const ATTACHMENT: &str = "tumble.measures";
const ATTACHMENT_VERSION: u8 = 1;

#[derive(Default)]
pub struct Meter {
    pub(super) record: Record,
    /// For each measure, those of its bodies that are still there.
    pub(super) bodies: Vec<Vec<BodyHandle>>,
    pub columns: Vec<Column>,
    pending: VecDeque<Pending>,
    /// `None` unless samples are being kept.
    pub kept: Option<Vec<Sample>>,
}

/// What a snapshot keeps. Its fields are version 1 of the attachment.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Record {
    measures: Vec<Tracked>,
    pub latest: Option<Sample>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Tracked {
    measure: Measure,
    ids: Vec<u64>,
    /// See [`Quantity::Passed`].
    passed: DVec3,
}

struct Pending {
    readback: Readback<Readings>,
    moment: Moment,
}

/// The step that some readings are of.
pub(super) struct Moment {
    step: u64,
    time: f64,
    dt: f64,
    /// How many of the loads are each measure's.
    body_counts: Vec<usize>,
}

impl Meter {
    /// `world` has just been given these bodies.
    pub fn new(measures: &[Measure], bodies: &[Body], world: &mut World) -> Result<Self> {
        let meter = Self::of(Record::new(measures, bodies)?, world)?;
        world.add_gauges(&meter.gauges()).map(|()| meter)
    }

    /// `world` has just been restored from the snapshot.
    pub fn resume(snapshot: &Snapshot, world: &mut World) -> Result<Self> {
        let meter = Self::of(Record::in_snapshot(snapshot)?, world).map_err(|_| damaged())?;
        world.add_gauges(&meter.gauges()).map_err(|error| if error.is_fatal() { error } else { damaged() })?;
        Ok(meter)
    }

    /// The world has yet to be given its gauges.
    pub(super) fn of(record: Record, world: &World) -> Result<Self> {
        if record.measures.is_empty() {
            return Ok(Self::default());
        }
        let handles: HashMap<u64, BodyHandle> = world.bodies().map(|(handle, _)| (handle.id(), handle)).collect();
        let (mut meter, mut earlier) = (Self::default(), Vec::new());
        for Tracked { measure, ids, .. } in &record.measures {
            measure.validate(&earlier)?;
            earlier.push(measure.clone());
            meter.bodies.push(ids.iter().filter_map(|id| handles.get(id).copied()).collect());
            for &quantity in &measure.quantities {
                let column = |&axis| Column { measure: measure.name.clone(), quantity, axis };
                meter.columns.extend(quantity.axes().iter().map(column));
            }
        }
        meter.record = record;
        Ok(meter)
    }

    pub(super) fn gauges(&self) -> Vec<Gauge> {
        let regions = self.record.measures.iter().filter_map(|tracked| match tracked.measure.subject {
            Subject::Region { min, max } => Some(Gauge::Region { min, max }),
            _ => None,
        });
        regions.chain(self.bodies.iter().flatten().map(|&body| Gauge::Load(body))).collect()
    }

    /// Asks for the readings of the step that has just been queued.
    pub fn read(&mut self, world: &mut World) -> Result<()> {
        if self.columns.is_empty() {
            return Ok(());
        }
        self.bodies.iter_mut().for_each(|bodies| bodies.retain(|&body| world.contains(body)));
        let readback = world.read_gauges(&self.gauges())?;
        self.pending.push_back(Pending { readback, moment: Moment::of(world, &self.bodies) });
        self.take_in(world)
    }

    /// Takes in the readings that have arrived.
    pub fn take_in(&mut self, world: &mut World) -> Result<()> {
        while let Some(oldest) = self.pending.front_mut()
            && let Some(readings) = oldest.readback.try_take(world)?
        {
            let sample = self.record.sample(&oldest.moment, readings);
            self.kept.iter_mut().for_each(|kept| kept.push(sample.clone()));
            self.pending.pop_front();
        }
        Ok(())
    }

    pub fn latest(&self) -> Option<&Sample> {
        self.record.latest.as_ref()
    }

    /// `snapshot` has just been taken of `world`, so every reading has arrived.
    pub fn attach_to(&mut self, snapshot: &mut Snapshot, world: &mut World) -> Result<()> {
        if !self.columns.is_empty() {
            self.take_in(world)?;
            self.record.attach_to(snapshot);
        }
        Ok(())
    }
}

impl Moment {
    /// That of the step which the world has just been sent. `bodies` are each measure's, some of which it may have lost.
    pub fn of(world: &World, bodies: &[Vec<BodyHandle>]) -> Self {
        let count = |bodies: &Vec<BodyHandle>| bodies.iter().filter(|&&body| world.contains(body)).count();
        let (step, time, dt) = (world.step_count(), world.time(), world.settings().dt);
        Self { step, time, dt, body_counts: bodies.iter().map(count).collect() }
    }
}

pub(super) fn damaged() -> Error {
    Error::invalid("snapshot", "has damaged measurements: use another copy")
}

impl Record {
    /// For a world that is given these bodies.
    pub fn new(measures: &[Measure], bodies: &[Body]) -> Result<Self> {
        let track = |measure: &Measure| {
            Ok(Tracked { measure: measure.clone(), ids: measure.ids_among(bodies)?, passed: DVec3::ZERO })
        };
        Ok(Self { measures: measures.iter().map(track).collect::<Result<_>>()?, latest: None })
    }

    pub fn in_snapshot(snapshot: &Snapshot) -> Result<Self> {
        let record: Self = match snapshot.attachment(ATTACHMENT) {
            None => Self::default(),
            Some([ATTACHMENT_VERSION, bytes @ ..]) => postcard::from_bytes(bytes).map_err(|_| damaged())?,
            Some(_) => return Err(Error::invalid("snapshot", "has measurements from a newer release: update Tumble")),
        };
        let quantities = record.measures.iter().flat_map(|tracked| &tracked.measure.quantities);
        let columns: usize = quantities.map(|quantity| quantity.axes().len()).sum();
        let fits = |sample: &Sample| [&sample.values, &sample.weights].iter().all(|row| row.len() == columns);
        if record.latest.as_ref().is_none_or(fits) { Ok(record) } else { Err(damaged()) }
    }

    pub fn attach_to(&self, snapshot: &mut Snapshot) {
        let bytes = postcard::to_extend(self, vec![ATTACHMENT_VERSION]);
        snapshot.attach(ATTACHMENT, bytes.expect("plain data always encodes"));
    }

    pub fn measures_as(&self, other: &Self) -> bool {
        self.measures.iter().map(|it| &it.measure).eq(other.measures.iter().map(|it| &it.measure))
    }

    /// Makes these readings its latest sample.
    pub fn sample(&mut self, moment: &Moment, readings: Readings) -> &Sample {
        let mut sample = Sample { step: moment.step, time: moment.time, values: Vec::new(), weights: Vec::new() };
        let (mut later_loads, mut regions) = (&readings.loads[..], readings.regions.into_iter());
        for (Tracked { measure, passed, .. }, &count) in self.measures.iter_mut().zip(&moment.body_counts) {
            let loads: &[Load] = later_loads.split_off(..count).unwrap_or_default();
            let pivot = measure.about.or(loads.first().map(|load| load.centre)).unwrap_or_default();
            let is_region = matches!(measure.subject, Subject::Region { .. });
            let contents: Contents = is_region.then(|| regions.next()).flatten().unwrap_or_default();
            *passed += contents.flow * moment.dt;
            for &quantity in &measure.quantities {
                let value = match quantity {
                    Quantity::Force => loads.iter().map(|load| load.force).sum(),
                    Quantity::Torque => loads.iter().map(|load| load.torque_about(pivot)).sum(),
                    Quantity::Count => DVec3::splat(contents.count as f64),
                    Quantity::Mass => DVec3::splat(contents.mass),
                    Quantity::Packing => DVec3::splat(contents.packing),
                    Quantity::Velocity => contents.velocity,
                    Quantity::Flow => contents.flow,
                    Quantity::Passed => *passed,
                };
                // Adding zero clears the sign of a zero.
                sample.values.extend(&(value + 0.0).to_array()[..quantity.axes().len()]);
                sample
                    .weights
                    .resize(sample.values.len(), if quantity == Quantity::Velocity { contents.mass } else { 1.0 });
            }
        }
        self.latest.insert(sample)
    }
}
