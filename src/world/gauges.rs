//! Adds and removes gauges, and turns the backend's sums into readings.

use std::collections::BTreeSet;
use std::f64::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::{Awaited, Readback, World};
use crate::model::command::{Command, Query, Reply};
use crate::model::gauge::{GaugeList, GaugeQuery, GaugeReply, GaugedBody};
use crate::model::limits::{MAX_GAUGED, MAX_GAUGED_REGIONS};
use crate::model::{BodyHandle, BodyKind, Contents, Error, Gauge, Load, Mesh, Readings, Result, Shape};
use crate::step::gauges::{CONTENT_SUMS, FLOW_SUMS, REGION_STRIPES};

/// An impulse and an angular impulse.
const LOAD_SUMS: u32 = 6;

/// The gauges that a world has been given.
#[derive(Clone, Default)]
struct Chosen {
    loads: BTreeSet<BodyHandle>,
    pressures: BTreeSet<BodyHandle>,
    regions: Vec<[DVec3; 2]>,
}

#[derive(Default)]
pub struct Gauges {
    chosen: Chosen,
    /// As the backend has them.
    list: GaugeList,
    /// See [`GaugeQuery::radii`]. They are those of the world at `revision`.
    radii: Arc<Vec<f64>>,
    revision: u64,
}

/// Where a gauge's reading lies among the sums that come back.
pub(super) enum Place {
    Load(usize),
    Pressure(usize, Mesh),
    Region(usize, DVec3),
}

impl Gauge {
    pub(crate) fn check_region(min: DVec3, max: DVec3) -> Result<()> {
        if min.cmplt(max).all() {
            return Ok(());
        }
        Err(Error::invalid("min", "is not below max along every axis: give the region a thickness, however small"))
    }
}

impl World {
    /// Has every later step measure these. A gauge that the world has already is not added twice, and one on a body goes
    /// with that body. Gauges change no result, and a snapshot does not hold them.
    ///
    /// From a change of the gauges until the next step, readings show no flow, and leave out the contacts that ended
    /// within the last step.
    ///
    /// ```
    /// use tumble::{Body, Gauge, Settings, Shape, World};
    ///
    /// let mut world = World::new(Settings::default())?;
    /// let shelf = world.spawn(Body::fixed(Shape::cuboid([8.0, 1.0, 2.0])))?;
    /// world.spawn(Body::dynamic(Shape::cube(1.0)).at([3.0, 1.0, 0.0]).with_mass(10.0))?;
    /// world.add_gauges(&[Gauge::Load(shelf)])?;
    /// for _ in 0..20 {
    ///     world.step()?;
    /// }
    /// let load = world.read_gauges(&[Gauge::Load(shelf)])?.wait(&mut world)?.loads[0];
    /// assert!((load.force.y + 98.1).abs() < 1.0 && (load.torque.z + 3.0 * 98.1).abs() < 3.0);
    /// # Ok::<(), tumble::Error>(())
    /// ```
    pub fn add_gauges(&mut self, gauges: &[Gauge]) -> Result<()> {
        let mut chosen = self.gauges.chosen.clone();
        for &gauge in gauges {
            match gauge {
                Gauge::Load(body) => drop(self.body(body).map(|_| chosen.loads.insert(body))?),
                Gauge::Pressure(body) => drop(self.fixed_mesh(body).map(|_| chosen.pressures.insert(body))?),
                Gauge::Region { min, max } => {
                    Gauge::check_region(min, max)?;
                    if !chosen.regions.contains(&[min, max]) {
                        chosen.regions.push([min, max]);
                    }
                }
            }
            if chosen.regions.len() > MAX_GAUGED_REGIONS {
                return Err(Error::invalid("gauges", format!("have over {MAX_GAUGED_REGIONS} regions: use fewer")));
            }
        }
        self.choose_gauges(chosen)
    }

    /// Stops measuring these, if the world has them.
    pub fn remove_gauges(&mut self, gauges: &[Gauge]) -> Result<()> {
        let mut chosen = self.gauges.chosen.clone();
        for &gauge in gauges {
            match gauge {
                Gauge::Load(body) => drop(chosen.loads.remove(&body)),
                Gauge::Pressure(body) => drop(chosen.pressures.remove(&body)),
                Gauge::Region { min, max } => chosen.regions.retain(|&region| region != [min, max]),
            }
        }
        self.choose_gauges(chosen)
    }

    /// What these gauges measured in the last step. Each must have been [added](Self::add_gauges).
    pub fn read_gauges(&mut self, gauges: &[Gauge]) -> Result<Readback<Readings>> {
        let (mut query, places) = self.gauge_query(gauges)?;
        if !query.regions.is_empty() {
            query.radii = self.ball_radii();
        }
        let rate = if self.clock.dt > 0.0 { self.clock.dt.recip() } else { 0.0 };
        self.ask(Query::Gauges(query), move |_, reply| {
            let Reply::Gauges(GaugeReply { sums, centres, contents }) = reply else { return None };
            Some(readings(&places, &sums, &centres, &contents, rate))
        })
    }

    /// The sums that the gauges have between them, in each world of a batch.
    pub(super) fn gauge_sum_count(&self) -> u32 {
        self.gauges.list.sum_count
    }

    /// The query for these gauges but for its radii, and where their readings lie in its reply.
    pub(super) fn gauge_query(&self, gauges: &[Gauge]) -> Result<(GaugeQuery, Vec<Place>)> {
        let (mut query, mut places, mut length) = (GaugeQuery::default(), Vec::new(), 0);
        let Gauges { chosen, list, .. } = &self.gauges;
        let gauged = |chosen: &BTreeSet<BodyHandle>, body: BodyHandle| {
            let found = list.bodies.binary_search_by_key(&body.slot, |gauged| gauged.slot);
            found.ok().filter(|_| chosen.contains(&body)).map(|index| &list.bodies[index])
        };
        for &gauge in gauges {
            let (sums, place) = match gauge {
                Gauge::Load(body) => {
                    self.body(body)?;
                    query.centres.push(body.slot);
                    let first = gauged(&chosen.loads, body).map(|gauged| gauged.first_sum);
                    (first.map(|first| first..first + LOAD_SUMS), Place::Load(length))
                }
                Gauge::Pressure(body) => {
                    let mesh = self.fixed_mesh(body)?;
                    let sums = gauged(&chosen.pressures, body).map(|gauged| gauged.triangle_sums.clone());
                    (sums.filter(|sums| sums.len() == mesh.triangles().len()), Place::Pressure(length, mesh.clone()))
                }
                Gauge::Region { min, max } => {
                    query.regions.push([min, max]);
                    let index = list.regions.iter().position(|&region| region == [min, max]);
                    (index.map(|index| flow_sums(index as u32)), Place::Region(length, max - min))
                }
            };
            let problem = "has not been added, or its mesh has been replaced since: pass it to `add_gauges` first";
            let sums = sums.ok_or_else(|| Error::invalid("gauge", problem))?;
            length += sums.len();
            places.push(place);
            query.add_sums(sums);
        }
        if query.regions.len() > MAX_GAUGED_REGIONS
            || length > MAX_GAUGED + flow_sums(MAX_GAUGED_REGIONS as u32).start as usize
        {
            return Err(Error::invalid("gauges", "are too many for one reading: name each only once"));
        }
        Ok((query, places))
    }

    /// The mesh whose triangles the body collides with.
    pub(crate) fn fixed_mesh(&self, handle: BodyHandle) -> Result<&Mesh> {
        let body = self.body(handle)?;
        match &body.shape {
            Shape::Mesh(mesh) if body.kind != BodyKind::Dynamic => Ok(mesh),
            _ => Err(Error::invalid("gauge", "of pressure needs a static or kinematic mesh: use `Gauge::Load`")),
        }
    }

    /// Lays out the sums, and tells the backend if that changes anything.
    fn choose_gauges(&mut self, mut chosen: Chosen) -> Result<()> {
        chosen.loads.retain(|&body| self.contains(body));
        chosen.pressures.retain(|&body| self.fixed_mesh(body).is_ok());
        let mut handles: Vec<BodyHandle> = chosen.loads.union(&chosen.pressures).copied().collect();
        handles.sort_unstable_by_key(|body| body.slot);
        let triangles = |body: BodyHandle| {
            self.fixed_mesh(body)
                .ok()
                .filter(|_| chosen.pressures.contains(&body))
                .map_or(0, |mesh| mesh.triangles().len())
        };
        if handles.iter().map(|&body| LOAD_SUMS as usize + triangles(body)).sum::<usize>() > MAX_GAUGED {
            let problem = format!("cover over {MAX_GAUGED} triangles, with a body counted as {LOAD_SUMS}: use fewer");
            return Err(Error::invalid("gauges", problem));
        }
        let mut list = GaugeList { regions: chosen.regions.clone(), ..GaugeList::default() };
        list.sum_count = flow_sums(list.regions.len() as u32).start;
        for body in handles {
            let (first_sum, after_load) = (list.sum_count, list.sum_count + LOAD_SUMS);
            list.sum_count = after_load + triangles(body) as u32;
            list.bodies.push(GaugedBody { slot: body.slot, first_sum, triangle_sums: after_load..list.sum_count });
        }
        // Reading the contents of regions takes a buffer of its own.
        let each = list.sum_count.max(list.regions.len() as u32 * REGION_STRIPES * CONTENT_SUMS) as usize;
        if let Some(log) = self.batch_log.as_ref().filter(|log| each > MAX_GAUGED / log.copies.worlds as usize) {
            let (worlds, most) = (log.copies.worlds, MAX_GAUGED / each);
            let problem = format!("are too many for {worlds} worlds: use fewer, or at most {most} worlds");
            return Err(Error::invalid("gauges", problem));
        }
        if list != self.gauges.list {
            self.poll()?;
            self.send(Command::Gauges(list.clone()), Awaited::Edit, None)?;
        }
        (self.gauges.chosen, self.gauges.list) = (chosen, list);
        Ok(())
    }

    pub(super) fn ball_radii(&mut self) -> Arc<Vec<f64>> {
        if self.gauges.revision != self.revision() {
            let mut radii = Arc::unwrap_or_clone(std::mem::take(&mut self.gauges.radii));
            radii.resize(self.registry.slots.len(), 0.0);
            for slot in self.changed_since(self.gauges.revision) {
                let entry = self.registry.slots[slot as usize].entry.as_ref();
                let solid =
                    entry.filter(|entry| entry.properties.is_dynamic()).map(|entry| entry.body.shape.unit_mass());
                radii[slot as usize] =
                    solid.and_then(Result::ok).map_or(f64::MIN_POSITIVE, |unit| (0.75 * unit.mass / PI).cbrt());
            }
            (self.gauges.radii, self.gauges.revision) = (Arc::new(radii), self.revision());
        }
        self.gauges.radii.clone()
    }
}

fn flow_sums(region: u32) -> Range<u32> {
    region * REGION_STRIPES * FLOW_SUMS..(region + 1) * REGION_STRIPES * FLOW_SUMS
}

/// Adds up the stripes that `sums` begins with.
fn over_stripes<const N: usize>(sums: &[f64]) -> [f64; N] {
    std::array::from_fn(|index| (0..REGION_STRIPES as usize).map(|stripe| sums[stripe * N + index]).sum())
}

/// The three lists are those of a [`GaugeReply`]. `rate` is the inverse of the step's length.
pub(super) fn readings(places: &[Place], sums: &[f64], centres: &[DVec3], contents: &[f64], rate: f64) -> Readings {
    let mut readings = Readings::default();
    for place in places {
        match *place {
            Place::Load(first) => {
                let [force, torque] = [first, first + 3].map(|first| DVec3::from_slice(&sums[first..]) * rate);
                readings.loads.push(Load { force, torque, centre: centres[readings.loads.len()] });
            }
            Place::Pressure(first, ref mesh) => {
                let pressures = mesh.triangles().iter().zip(&sums[first..]).map(|(corners, impulse)| {
                    let [a, b, c] = corners.map(|corner| mesh.vertices()[corner as usize]);
                    impulse * rate / ((b - a).cross(c - a).length() / 2.0)
                });
                readings.pressures.push(pressures.collect());
            }
            Place::Region(first, size) => {
                let own = &contents[readings.regions.len() * (REGION_STRIPES * CONTENT_SUMS) as usize..];
                let [count, mass, cubes, momentum @ ..] = over_stripes::<{ CONTENT_SUMS as usize }>(own);
                readings.regions.push(Contents {
                    count: count as u64,
                    mass,
                    velocity: if mass > 0.0 { DVec3::from(momentum) / mass } else { DVec3::ZERO },
                    packing: 4.0 / 3.0 * PI * cubes / size.element_product(),
                    flow: DVec3::from(over_stripes(&sums[first..])) / size * rate,
                });
            }
        }
    }
    readings
}
