//! The gauges and their sums on the device, the command that replaces them, and the query that reads them.

use bytemuck::Zeroable;
use glam::{DVec3, IVec3, Vec3};
use wgpu::BufferUsages;

use super::{CONTENT_SUMS, REGION_STRIPES};
use crate::gpu::{
    Buffer, Capacity, Counter, Dispatch, DispatchList, Downloads, Launch, Lifetime, Recorder, WORKGROUP, constants,
    declare, records, upload,
};
use crate::model::Result;
use crate::model::gauge::{GaugeList, GaugeQuery, GaugeReply};
use crate::model::state::Position;
use crate::step::GpuStep;
use crate::step::common::WORLD_RADIUS;
use crate::step::common::gpu::{ALL_BODIES, BODIES_UNLESS_DORMANT, MOTIONS, Motion, position};
use crate::step::narrowphase::gpu::MANIFOLD_CAPACITY;
use crate::step::queries::gpu::{download_slots, new_answers, take_slots};

constants! { CONSTANTS:
    /// The bits of an [`ExactSum`] below its binary point. It counts from 5·10⁻²⁰ to 9·10¹⁸.
    SUM_FRACTION_BITS: u32 = 64;
    /// The pass index with which a kernel takes the impulses of the whole step, as in its first internal step.
    GAUGE_AFRESH: u32 = 1;
}

records! { RECORDS:
    /// A signed fixed-point number of 128 bits, the lowest word first. Adding to it never rounds, so order cannot matter.
    ExactSum { words: [u32; 4] }

    /// [`gauge::GaugedBody`](crate::model::gauge::GaugedBody).
    GaugedBody { slot: u32, first_sum: u32, first_triangle_sum: u32, triangles: u32 }

    /// Its least and its greatest corner.
    GaugedRegion {
        low_cell: IVec3, unused_1: u32,
        low_offset: Vec3, unused_2: u32,
        high_cell: IVec3, unused_3: u32,
        high_offset: Vec3, unused_4: u32,
    }

    /// A manifold's running total, as the gauges last saw it.
    GaugedImpulse { impulse: Vec3, unused: u32 }
}

declare! { DECLARATIONS:
    static GAUGED_BODY_CAPACITY: Capacity = Capacity::new("gauged_bodies", "bodies with gauges", |_| 0.25);
    static GAUGED_REGION_CAPACITY: Capacity = Capacity::new("gauged_regions", "measured regions", |_| 0.25);
    static SUM_CAPACITY: Capacity = Capacity::new("gauge_sums", "measured triangles and bodies", |_| 0.0);

    static GAUGED_BODIES: Buffer = Buffer::array::<GaugedBody>("gauged_bodies", |c| c.of(&GAUGED_BODY_CAPACITY), Lifetime::Kept);
    static GAUGED_REGIONS: Buffer =
        Buffer::array::<GaugedRegion>("gauged_regions", |c| c.of(&GAUGED_REGION_CAPACITY), Lifetime::Kept);
    /// The query of contents brings its own.
    static GAUGE_SUMS: Buffer = Buffer::array::<ExactSum>("gauge_sums", |c| c.of(&SUM_CAPACITY), Lifetime::Kept);
    static GAUGED_IMPULSES: Buffer = Buffer::array::<GaugedImpulse>(
        "gauged_impulses",
        |c| c.of(&GAUGED_BODY_CAPACITY).min(1) * c.of(&MANIFOLD_CAPACITY),
        Lifetime::Kept,
    );
    /// A binding cannot be empty, so each of these two lists ends with an entry that does not count.
    static LISTED_BODIES: Buffer = Buffer::per_command::<GaugedBody>("listed_bodies");
    static LISTED_REGIONS: Buffer = Buffer::per_command::<GaugedRegion>("listed_regions");
    static BALL_RADII: Buffer = Buffer::per_command::<f32>("ball_radii");

    static GAUGED_BODY_COUNT: Counter = Counter::kept("gauged_bodies");
    static GAUGED_REGION_COUNT: Counter = Counter::kept("gauged_regions");

    static EACH_SUM: Launch = Launch::invocations("capacity.gauge_sums");
    /// Sleepers go on bearing their loads, so this also runs in a dormant world.
    static EVERY_MANIFOLD: Launch = Launch::paged("in_page(counters.stored_manifolds, page)");
}

/// Which kinds of gauge a world has.
#[derive(Clone, Copy, Default)]
pub struct Gauged {
    pub bodies: bool,
    pub regions: bool,
    /// In each world.
    pub sums: u32,
}

impl Gauged {
    pub fn of(list: &GaugeList) -> Self {
        Self { bodies: !list.bodies.is_empty(), regions: !list.regions.is_empty(), sums: list.sum_count }
    }
}

/// What each capacity must be for these gauges.
pub fn demands(list: &GaugeList, worlds: u32) -> [(&'static Capacity, u32); 3] {
    [
        (&GAUGED_BODY_CAPACITY, list.bodies.len() as u32),
        (&GAUGED_REGION_CAPACITY, list.regions.len() as u32),
        (&SUM_CAPACITY, worlds * list.sum_count),
    ]
}

pub fn dispatch(list: &mut DispatchList, step: &GpuStep) {
    add_loads(list, step.traits.gauged, step.params.is_first);
    if step.traits.gauged.regions {
        list.run("gauges/flow", &BODIES_UNLESS_DORMANT);
    }
}

fn add_loads(list: &mut DispatchList, gauged: Gauged, is_afresh: bool) {
    if is_afresh && (gauged.bodies || gauged.regions) {
        list.run("gauges/clear", &EACH_SUM);
    }
    if gauged.bodies {
        list.push(Dispatch::new("gauges/loads", &EVERY_MANIFOLD).pass_index(if is_afresh { GAUGE_AFRESH } else { 0 }));
    }
}

/// Replaces the gauges, and sums the contacts that the last step left. A kernel does the copying, since a plain copy
/// would also reach the earlier steps that have to be replayed.
pub fn record_replacement(recorder: &mut Recorder, gauges: &GaugeList) -> Result<()> {
    let bodies = gauges.bodies.iter().map(|body| GaugedBody {
        slot: body.slot,
        first_sum: body.first_sum,
        first_triangle_sum: body.triangle_sums.start,
        triangles: body.triangle_sums.len() as u32,
    });
    let bodies = upload(recorder.gpu, &bodies.chain([Zeroable::zeroed()]).collect::<Vec<_>>(), BufferUsages::STORAGE)?;
    let regions = upload_regions(recorder, &gauges.regions)?;
    let longest = gauges.bodies.len().max(gauges.regions.len()) as u32;
    let replace = Dispatch::workgroups("gauges/replace", longest / WORKGROUP + 1);
    recorder.run(&[replace], &[(&LISTED_BODIES, &bodies), (&LISTED_REGIONS, &regions)]);
    let mut list = DispatchList::new(recorder.capacities().pages());
    add_loads(&mut list, Gauged::of(gauges), true);
    recorder.run(&list.dispatches, &[]);
    Ok(())
}

fn upload_regions(recorder: &Recorder, regions: &[[DVec3; 2]]) -> Result<wgpu::Buffer> {
    let records = regions.iter().map(|corners| {
        let [low, high] = corners.map(|corner| Position::new(corner.map(|x| x.clamp(-WORLD_RADIUS, WORLD_RADIUS))));
        let (low_offset, high_offset) = (low.offset.as_vec3(), high.offset.as_vec3());
        GaugedRegion { low_cell: low.cell, low_offset, high_cell: high.cell, high_offset, ..Zeroable::zeroed() }
    });
    upload(recorder.gpu, &records.chain([Zeroable::zeroed()]).collect::<Vec<_>>(), BufferUsages::STORAGE)
}

pub fn record_query(recorder: &mut Recorder, query: &GaugeQuery, bodies: u32, worlds: u32) -> Result<()> {
    recorder.download_ranges::<ExactSum>(&recorder.buffer(&GAUGE_SUMS, 0), query.sums.iter().cloned());
    download_slots::<Motion>(recorder, &recorder.buffer(&MOTIONS, 0), &query.centres, bodies);
    if !query.regions.is_empty() {
        let sums =
            new_answers::<ExactSum>(recorder, worlds * query.regions.len() as u32 * REGION_STRIPES * CONTENT_SUMS);
        let radii: Vec<f32> = query.radii.iter().map(|&radius| radius as f32).chain([0.0]).collect();
        let radii = upload(recorder.gpu, &radii, BufferUsages::STORAGE)?;
        let regions = upload_regions(recorder, &query.regions)?;
        let own = [(&GAUGE_SUMS, &sums), (&BALL_RADII, &radii), (&LISTED_REGIONS, &regions)];
        recorder.run(&[Dispatch::new("gauges/contents", &ALL_BODIES)], &own);
        recorder.download(&sums);
    }
    Ok(())
}

pub fn take_reply(query: &GaugeQuery, downloads: &mut Downloads) -> Result<GaugeReply> {
    let widened = |sums: Vec<ExactSum>| sums.iter().map(ExactSum::widened).collect();
    Ok(GaugeReply {
        sums: widened(downloads.take()?),
        centres: take_slots(downloads, &query.centres, |motion: &Motion| position(motion.cell, motion.offset).point())?,
        contents: if query.regions.is_empty() { Vec::new() } else { widened(downloads.take()?) },
    })
}

impl ExactSum {
    fn widened(&self) -> f64 {
        let bits = self.words.iter().rev().fold(0, |high: u128, &word| high << 32 | u128::from(word));
        bits as i128 as f64 / (1_u128 << SUM_FRACTION_BITS) as f64
    }
}
