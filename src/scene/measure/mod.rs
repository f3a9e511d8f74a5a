//! What a scene measures at every step, and the table that results.

mod batch;
mod meter;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub(super) use batch::BatchMeter;
pub(super) use meter::Meter;

use super::suggest;
use crate::limits::{MAX_GAUGED_REGIONS, MAX_POSITION};
use crate::model::check;
use crate::{Body, Error, Gauge, Result};

/// Every column's heading holds a copy of the name.
const LONGEST_NAME: usize = 200;

/// One `[[measure]]` of a scene.
///
/// ```
/// use tumble::scene::{Measure, Quantity, Scene, Simulation};
/// use tumble::{Backend, Body, Shape, World};
///
/// let mut scene = Scene::default();
/// scene.bodies.push(Body::fixed(Shape::Plane).named("floor"));
/// scene.bodies.push(Body::dynamic(Shape::cube(1.0)).at([0.0, 0.5, 0.0]));
/// scene.measures.push(Measure::load("floor").only([Quantity::Force]));
/// let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu))?;
/// simulation.keep_samples();
/// (0..20).try_for_each(|_| simulation.step())?;
/// simulation.world_mut().wait()?;
/// let samples = simulation.take_samples()?;
/// assert_eq!((simulation.columns()[1].heading().as_str(), samples.len()), ("floor.force_y", 20));
/// assert!((samples[19].values[1] + 9810.0).abs() < 10.0);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub(super) name: String,
    pub(super) subject: Subject,
    pub(super) about: Option<DVec3>,
    pub(super) quantities: Vec<Quantity>,
}

/// Snapshots hold a variant by its number, so new ones go at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Subject {
    Named(String),
    Id(u64),
    Region { min: DVec3, max: DVec3 },
}

/// What a [`Measure`] can report: the first two of bodies, as a [`Load`](crate::Load) has them, and the others of a region's
/// [`Contents`](crate::Contents).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Quantity {
    /// N.
    Force,
    /// N·m.
    Torque,
    /// Of bodies.
    Count,
    /// kg.
    Mass,
    /// The share of the volume that is solid.
    Packing,
    /// The mean by mass, m/s.
    Velocity,
    /// kg/s.
    Flow,
    /// The flow, integrated since the scene began, kg.
    Passed,
}

impl Quantity {
    pub(super) const OF_BODIES: &[Self] = &[Self::Force, Self::Torque];
    pub(super) const OF_REGIONS: &[Self] =
        &[Self::Count, Self::Mass, Self::Packing, Self::Velocity, Self::Flow, Self::Passed];

    /// As scene files and headings spell it.
    pub fn name(self) -> &'static str {
        self.traits().0
    }

    /// It is empty for a pure number.
    pub fn unit(self) -> &'static str {
        self.traits().1
    }

    /// Its name, its unit, and whether it is a vector.
    fn traits(self) -> (&'static str, &'static str, bool) {
        match self {
            Self::Force => ("force", "N", true),
            Self::Torque => ("torque", "N·m", true),
            Self::Count => ("count", "", false),
            Self::Mass => ("mass", "kg", false),
            Self::Packing => ("packing", "", false),
            Self::Velocity => ("velocity", "m/s", true),
            Self::Flow => ("flow", "kg/s", true),
            Self::Passed => ("passed", "kg", true),
        }
    }

    fn axes(self) -> &'static [Option<char>] {
        if self.traits().2 { &[Some('x'), Some('y'), Some('z')] } else { &[None] }
    }
}

impl Measure {
    /// The contact force and torque on all of the scene's bodies that have this name, together. It takes that name too.
    pub fn load(body: impl Into<String>) -> Self {
        let name = body.into();
        Self::of(name.clone(), Subject::Named(name))
    }

    /// The dynamic bodies in a box along the world's axes, and their flow through it.
    pub fn region(name: impl Into<String>, min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        Self::of(name.into(), Subject::Region { min: min.into(), max: max.into() })
    }

    /// Sets the name with which its columns' headings begin.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Takes the torque about this fixed point, and not about the first body's [`centre`](crate::Load::centre).
    #[must_use]
    pub fn about(self, point: impl Into<DVec3>) -> Self {
        Self { about: Some(point.into()), ..self }
    }

    /// Reports only these, in this order.
    #[must_use]
    pub fn only(self, quantities: impl IntoIterator<Item = Quantity>) -> Self {
        Self { quantities: quantities.into_iter().collect(), ..self }
    }

    pub(super) fn of(name: String, subject: Subject) -> Self {
        Self { name, quantities: subject.quantities().into(), subject, about: None }
    }

    /// `earlier` are the scene's measures before this one.
    pub(super) fn validate(&self, earlier: &[Self]) -> Result<()> {
        let refuse = |field, problem: &str| Err(Error::invalid(field, problem));
        if self.name.is_empty() || self.name.len() > LONGEST_NAME {
            return refuse("name", &format!("must have from 1 to {LONGEST_NAME} bytes"));
        }
        if earlier.iter().any(|other| other.name == self.name) {
            return refuse("name", "is that of an earlier measure: give this one a `name` of its own");
        }
        if earlier.len() >= MAX_GAUGED_REGIONS {
            return refuse("measure", &format!("is one too many: a scene can have {MAX_GAUGED_REGIONS}"));
        }
        if let Subject::Region { min, max } = self.subject {
            Gauge::check_region(min, max)?;
            if self.about.is_some() {
                return refuse("about", "is for the torque on a body: remove it from a region");
            }
        }
        self.about.map_or(Ok(()), |point| check::vector("about", point, MAX_POSITION))?;
        let known = self.subject.quantities();
        let is_bad = |(index, quantity)| !known.contains(quantity) || self.quantities[..index].contains(quantity);
        if self.quantities.is_empty() || self.quantities.iter().enumerate().any(is_bad) {
            let names: Vec<&str> = known.iter().map(|quantity| quantity.name()).collect();
            return refuse("quantities", &format!("must list one or more of {}, each once", names.join(", ")));
        }
        Ok(())
    }

    /// The ids of its bodies, among a scene's. A region has none.
    pub(super) fn ids_among(&self, bodies: &[Body]) -> Result<Vec<u64>> {
        let problem = match &self.subject {
            Subject::Region { .. } => return Ok(Vec::new()),
            &Subject::Id(id) if id < bodies.len() as u64 => return Ok(vec![id]),
            Subject::Id(id) => format!("is {id}: use a name, or an id below {}", bodies.len()),
            Subject::Named(name) => {
                let ids: Vec<u64> =
                    (0..).zip(bodies).filter(|(_, body)| body.name == *name).map(|(id, _)| id).collect();
                if !ids.is_empty() && !name.is_empty() {
                    return Ok(ids);
                }
                let mut names: Vec<&str> = bodies.iter().map(|body| body.name.as_str()).collect();
                names.dedup();
                names.retain(|name| !name.is_empty());
                format!("{name:?} is the name of no [[body]] or [[lattice]]: {}", suggest::remedy(name, names))
            }
        };
        Err(Error::invalid("body", problem))
    }
}

impl Subject {
    pub fn quantities(&self) -> &'static [Quantity] {
        if matches!(self, Self::Region { .. }) { Quantity::OF_REGIONS } else { Quantity::OF_BODIES }
    }
}

/// One of the numbers in each [`Sample`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Column {
    /// The name of its [`Measure`].
    pub measure: String,
    /// What it holds.
    pub quantity: Quantity,
    /// For a vector, `x`, `y` or `z`. A vector's three columns lie together.
    pub axis: Option<char>,
}

impl Column {
    /// Such as `gate.force_y`.
    pub fn heading(&self) -> String {
        let axis = self.axis.map(|axis| format!("_{axis}")).unwrap_or_default();
        format!("{}.{}{axis}", self.measure, self.quantity.name())
    }
}

/// What a scene's measures read in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// The steps taken, this one included.
    pub step: u64,
    /// At the step's end, s.
    pub time: f64,
    /// One for each of [`Simulation::columns`](super::Simulation::columns).
    pub values: Vec<f64>,
    /// What each value counts for in a mean over steps: the region's mass for a velocity, and otherwise 1.
    pub weights: Vec<f64>,
}

/// Empties a meter's kept samples. `outcome` is that of taking in its readings. Samples from before a failure are still
/// good, so the failure is reported only once there are none.
pub(super) fn take_kept<T>(kept: &mut Option<Vec<T>>, outcome: Result<()>) -> Result<Vec<T>> {
    let samples = kept.as_mut().map(std::mem::take).unwrap_or_default();
    if samples.is_empty() { outcome.map(|()| samples) } else { Ok(samples) }
}
