//! What a world can measure as it steps, and what it reports.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::BodyHandle;

/// Something that the backend sums during each step, once [`World::add_gauges`](crate::World::add_gauges) has it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gauge {
    /// The force and torque that contacts put on a body of any kind. It reads as a [`Load`].
    Load(BodyHandle),
    /// The pressure on each triangle of a static or kinematic mesh.
    Pressure(BodyHandle),
    /// The dynamic bodies in a box along the world's axes, and their flow through it. It reads as [`Contents`].
    Region {
        /// The least corner, m. It may be infinite.
        min: DVec3,
        /// The greatest corner, which must be greater along every axis.
        max: DVec3,
    },
}

/// What [`World::read_gauges`](crate::World::read_gauges) gives. Each list is in the order of the gauges asked for.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Readings {
    /// One for each [`Gauge::Load`].
    pub loads: Vec<Load>,
    /// For each [`Gauge::Pressure`], the normal contact force on each of [`Mesh::triangles`](crate::Mesh::triangles)
    /// over its area, Pa. Both of a triangle's sides count.
    pub pressures: Vec<Vec<f64>>,
    /// One for each [`Gauge::Region`].
    pub regions: Vec<Contents>,
}

/// The mean of what contacts put on a body during a step, in world axes. Joints do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// N.
    pub force: DVec3,
    /// About `centre`, N·m.
    pub torque: DVec3,
    /// A dynamic body's centre of mass, or another's origin, as the step ended.
    pub centre: DVec3,
}

impl Load {
    /// The torque about another point, N·m.
    pub fn torque_about(&self, point: DVec3) -> DVec3 {
        self.torque + (self.centre - point).cross(self.force)
    }
}

/// The dynamic bodies in a region. A body is in it if its centre of mass is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Contents {
    /// As the step ended, as are the next three.
    pub count: u64,
    /// kg.
    pub mass: f64,
    /// The mean by mass, m/s. It is zero in an empty region.
    pub velocity: DVec3,
    /// The share of the region's volume that is solid. A body that a face cuts counts in part, as a ball of its
    /// volume would. It is zero in a region without bounds.
    pub packing: f64,
    /// The mass flow along each axis during the step, kg/s: the mean over all the region's cross-sections. A body that
    /// goes in at one face and out at the opposite one adds its mass to the integral of this, however fast it is.
    pub flow: DVec3,
}

/// All of a world's gauges, as a backend gets them. Each has its place in one list of sums.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GaugeList {
    /// In order of slot.
    pub bodies: Vec<GaugedBody>,
    /// The least and the greatest corner. Their sums come first.
    pub regions: Vec<[DVec3; 2]>,
    pub sum_count: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GaugedBody {
    pub slot: u32,
    /// The first of six: its impulse, and its angular impulse.
    pub first_sum: u32,
    /// The normal impulse on each triangle. It is empty unless pressure is measured.
    pub triangle_sums: Range<u32>,
}

#[derive(Clone, Default)]
pub struct GaugeQuery {
    /// Of the last step's sums. In a batch, one world's follow another's.
    pub sums: Vec<Range<u32>>,
    /// The slots whose centres of mass are wanted.
    pub centres: Vec<u32>,
    /// Those whose contents are wanted.
    pub regions: Vec<[DVec3; 2]>,
    /// By slot, the radius of a ball with the body's volume. It is empty if there is no region. If a batch's worlds have
    /// the same, it holds those of one.
    pub radii: Arc<Vec<f64>>,
}

impl GaugeQuery {
    /// Joins them to the last range if they follow it, since each range is a copy on the device.
    pub fn add_sums(&mut self, sums: Range<u32>) {
        match self.sums.last_mut() {
            Some(last) if last.end == sums.start => last.end = sums.end,
            _ => self.sums.push(sums),
        }
    }
}

pub struct GaugeReply {
    /// Those of the query's ranges, end to end.
    pub sums: Vec<f64>,
    pub centres: Vec<DVec3>,
    /// See [`CONTENT_SUMS`](crate::step::gauges::CONTENT_SUMS). In a batch, those of every world.
    pub contents: Vec<f64>,
}
