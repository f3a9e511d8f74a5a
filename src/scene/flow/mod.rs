//! What adds and removes bodies while a scene runs.

mod clearance;
mod round;
mod zones;

use glam::{DQuat, DVec3};

use super::random::Random;
use super::variety::{Variety, radius};
use crate::model::command::Zone;
use crate::{Body, Result};
use clearance::Clearance;
pub use round::{Round, Running, Tally};
use zones::covering;

/// Places tried for a newborn before its emitter counts as full.
const TRIES: usize = 64;
/// Most births from one emitter at one time. It bounds the work that an absurd rate can ask for.
const MOST_BIRTHS: u64 = 100_000;
/// How much of an endless emitter's output the choice of substeps allows for, s.
const FORECAST_SECONDS: f64 = 10.0;
/// The substeps needed grow with the sixth root of a heap's count, so a larger sample would change little.
const MOST_FORECAST: u64 = 250_000;

#[derive(Clone, Debug, Default)]
pub struct Flow {
    pub emitters: Vec<Emitter>,
    pub regions: Vec<Region>,
}

impl Flow {
    /// Stands for the heap that the emitters will make, so that the substeps suit it from the first step.
    pub fn forecast(&self) -> Result<Vec<Body>> {
        let mut heap = Vec::new();
        for Emitter { variety, volume, rate, count, .. } in &self.emitters {
            let expected = count.unwrap_or((rate * FORECAST_SECONDS).ceil() as u64);
            for index in 0..expected.min(MOST_FORECAST / self.emitters.len() as u64) {
                let (body, mut random) = variety.draw(index)?;
                // Poured bodies land anyhow, however they are born.
                heap.push(body.at(random.in_box(volume.min, volume.max)).with_rotation(random.rotation()));
            }
        }
        Ok(heap)
    }
}

/// A box along the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    pub min: DVec3,
    pub max: DVec3,
}

impl Volume {
    fn around(centre: DVec3, half: DVec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    fn distance(self, point: DVec3) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The box around both.
    fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// A body where it is now.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub body: &'a Body,
    pub position: DVec3,
    pub rotation: DQuat,
}

impl<'a> Placed<'a> {
    pub fn at_birth(body: &'a Body) -> Self {
        Self { body, position: body.position, rotation: body.rotation }
    }

    /// The middle of the shape's bounds, which unlike its origin is never far from the solid.
    pub fn middle(&self) -> DVec3 {
        let (min, max) = self.body.shape.bounds();
        self.position + self.rotation * (min + max) / 2.0
    }
}

#[derive(Clone, Debug)]
pub struct Region {
    pub volume: Volume,
    pub removes_outside: bool,
}

impl Region {
    /// Where the bodies are that it may remove.
    pub fn zone(&self) -> Zone {
        Zone { min: self.volume.min, max: self.volume.max, is_outside: self.removes_outside, only_dynamic: true }
    }

    pub fn removes(&self, point: DVec3) -> bool {
        (self.volume.distance(point) > 0.0) == self.removes_outside
    }

    /// Whether it will remove a point that flies on freely.
    #[cfg(feature = "run")]
    pub fn lies_ahead_of(&self, point: DVec3, velocity: DVec3, gravity: DVec3) -> bool {
        // The point enters or leaves only when it crosses the plane of a face, so one test between each two such
        // times, and one after the last, covers the whole flight.
        let mut times = vec![0.0];
        for (axis, face) in (0..3).flat_map(|axis| [(axis, self.volume.min[axis]), (axis, self.volume.max[axis])]) {
            let (way, speed, pull) = (face - point[axis], velocity[axis], gravity[axis]);
            let root = (speed * speed + 2.0 * pull * way).sqrt();
            let crossings = if pull == 0.0 { [way / speed; 2] } else { [root, -root].map(|end| (end - speed) / pull) };
            times.extend(crossings.into_iter().filter(|time| time.is_finite() && *time > 0.0));
        }
        times.sort_by(f64::total_cmp);
        times.push(2.0 * times[times.len() - 1] + 1.0);
        let mut between = times.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        between.any(|time| self.removes(point + time * (velocity + gravity * time / 2.0)))
    }
}

#[derive(Clone, Debug)]
pub struct Emitter {
    pub variety: Variety,
    /// Where the middles of newborns lie.
    pub volume: Volume,
    /// Bodies a second.
    pub rate: f64,
    /// `None` never stops.
    pub count: Option<u64>,
    /// When the first body is due, s.
    pub start: f64,
}

impl Emitter {
    /// Where the bodies are that may be in a newborn's way.
    pub fn reach(&self) -> Volume {
        self.volume.grown(self.variety.largest_radius())
    }

    /// How many bodies should have been born by this time.
    pub fn due(&self, time: f64) -> u64 {
        // The slack keeps a birth that falls on a step from being put off by rounding.
        let due = ((time - self.start) * self.rate + 1e-6).floor() + 1.0;
        (due as u64).min(self.count.unwrap_or(u64::MAX))
    }

    /// As many of the members `wanted` as fit among the bodies of the `clearance`, which they join, in order. One that
    /// does not fit is the same body next time, so that a crowded emitter favours no size.
    fn births(&self, wanted: std::ops::Range<u64>, step: u64, clearance: &mut Clearance) -> Result<Vec<Body>> {
        let turn = clearance.turn_of(self);
        let mut born = Vec::new();
        for index in wanted.take(MOST_BIRTHS as usize) {
            let (mut body, mut random) = self.variety.draw(index)?;
            let mut places = Random::keyed(random.next(), step);
            let reach = radius(&body.shape);
            let mut spots = (0..TRIES).map(|_| places.in_box(self.volume.min, self.volume.max));
            let Some(spot) = spots.find(|&spot| clearance.is_free(turn, spot, reach)) else { break };
            body.position += spot;
            clearance.add(Placed::at_birth(&body))?;
            born.push(body);
        }
        Ok(born)
    }
}
