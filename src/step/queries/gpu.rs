//! Records each query, and reads its answer out of the downloads, in the same order.

use std::iter::once;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3, Vec4};
use wgpu::BufferUsages;

use crate::gpu::{
    Buffer, Capacity, Counter, Dispatch, DispatchList, Downloads, Lifetime, Recorder, create_buffer, declare,
    from_page, records, upload,
};
use crate::model::Result;
use crate::model::command::{self, Query, Reply};
use crate::model::state::{self, Dynamics, Pacing};
use crate::step::common::gpu::{ALL_BODIES, FORCES, Force, MOTIONS, Motion, REMAINDERS, Remainder, position, widen};
use crate::step::constraints::joint::records::{JOINT_MOTIONS, JointMotion};
use crate::step::events::gpu::ContactReport;
use crate::step::integrate::gpu::{POSES, Pose};
use crate::step::narrowphase::gpu::{EACH_MANIFOLD, KEYS, MANIFOLD_CAPACITY, MANIFOLDS};
use crate::step::narrowphase::record::{MANIFOLD_POINT_COUNT, Manifold, ManifoldKey};
use crate::step::totals::gpu::{ENDED_IMPULSES, EndedImpulse, NET_IMPULSES, NetImpulse};
use crate::step::{gauges, rays, worlds};

/// Up to this many bodies are copied one by one. For more, copying all is cheaper.
const FEW_BODIES: usize = 256;
/// The sightings that there is room for at first.
pub const FEW_SIGHTINGS: u32 = 256;

records! { RECORDS:
    /// [`command::Zone`].
    Zone { low: Vec3, is_outside: u32, high: Vec3, only_dynamic: u32 }

    /// A body that may lie in a zone.
    Sighting { cell: IVec3, slot: u32, offset: Vec3, unused: u32, rotation: Vec4 }
}

declare! { DECLARATIONS:
    pub static SIGHTING_CAPACITY: Capacity = Capacity::new("sightings", "bodies near emitters and regions", |_| 0.5);

    static REPORTS: Buffer = Buffer::per_command::<ContactReport>("reports");
    static ZONES: Buffer = Buffer::per_command::<Zone>("zones");
    static SIGHTINGS: Buffer = Buffer::array::<Sighting>("sightings", |c| c.of(&SIGHTING_CAPACITY), Lifetime::BetweenSteps);

    pub static SIGHTING_COUNT: Counter = Counter::per_command("sightings").within(&SIGHTING_CAPACITY);
}

/// What the world is like when a query is recorded.
#[derive(Clone, Copy, Default)]
pub struct Asked {
    /// The slots in use.
    pub bodies: u32,
    pub colliders: u32,
    pub joints: u32,
    pub worlds: u32,
    /// As in [`Left`].
    pub was_split: bool,
    /// Whether rays have been cast since the world last changed.
    pub has_ray_tree: bool,
}

/// What the last step left, besides its buffers.
pub struct Left {
    /// The slots in use.
    pub bodies: u32,
    pub joints: u32,
    pub manifolds: u32,
    /// Of this query.
    pub sightings: u32,
    /// The manifolds in a full page.
    pub page_size: u32,
    /// Whether it had several internal steps, and so has ended impulses.
    pub was_split: bool,
    pub pacing: Pacing,
}

pub fn record(recorder: &mut Recorder, query: &Query, asked: Asked) -> Result<()> {
    let Asked { bodies, colliders, joints, worlds, was_split, has_ray_tree } = asked;
    let capacities = recorder.capacities().clone();
    match query {
        Query::Motions(slots) => download_slots::<Motion>(recorder, &recorder.buffer(&MOTIONS, 0), slots, bodies),
        Query::Joints { joints: slots, bodies: body_slots } => {
            download_slots::<JointMotion>(recorder, &recorder.buffer(&JOINT_MOTIONS, 0), slots, joints);
            download_slots::<Motion>(recorder, &recorder.buffer(&MOTIONS, 0), body_slots, bodies);
        }
        Query::Contacts => {
            for page in 0..capacities.pages() {
                let reports = new_answers::<ContactReport>(recorder, capacities.in_page(page));
                let dispatch = Dispatch { page, ..Dispatch::new("queries/contacts", &EACH_MANIFOLD) };
                recorder.run(&[dispatch], &[(&REPORTS, &reports)]);
                recorder.download(&reports);
            }
        }
        Query::Impulses(slots) => {
            let (sums, mut list) = (new_answers::<NetImpulse>(recorder, bodies), DispatchList::new(capacities.pages()));
            (0..2).for_each(|pass| list.push(Dispatch::new("queries/impulses", &EACH_MANIFOLD).pass_index(pass)));
            recorder.run(&list.dispatches, &[(&NET_IMPULSES, &sums)]);
            download_slots::<NetImpulse>(recorder, &sums, slots, bodies);
            if was_split {
                download_slots::<EndedImpulse>(recorder, &recorder.buffer(&ENDED_IMPULSES, 0), slots, bodies);
            }
        }
        Query::Rays(batch) => rays::gpu::record(recorder, batch, colliders, worlds, has_ray_tree)?,
        Query::Gauges(query) => gauges::gpu::record_query(recorder, query, bodies, worlds)?,
        Query::Zones(zones) => {
            let list = upload(recorder.gpu, &zones.iter().map(Zone::from).collect::<Vec<_>>(), BufferUsages::STORAGE)?;
            recorder.run(&[Dispatch::new("queries/zones", &ALL_BODIES)], &[(&ZONES, &list)]);
            recorder.download_ranges::<Sighting>(
                &recorder.buffer(&SIGHTINGS, 0),
                once(0..capacities.get(&SIGHTING_CAPACITY)),
            );
        }
        Query::Poses(slots) => recorder.download_ranges::<Pose>(&recorder.buffer(&POSES, 0), slots.iter().cloned()),
        Query::Stoppages => worlds::gpu::download_kept(recorder, worlds),
        Query::WorldStates(..) => {
            worlds::gpu::download_kept(recorder, worlds);
            record(recorder, &Query::Dynamics, asked)?;
        }
        Query::Dynamics => {
            recorder.download_ranges::<Motion>(&recorder.buffer(&MOTIONS, 0), once(0..bodies));
            recorder.download_ranges::<Force>(&recorder.buffer(&FORCES, 0), once(0..bodies));
            recorder.download_ranges::<Remainder>(&recorder.buffer(&REMAINDERS, 0), once(0..bodies));
            recorder.download_ranges::<JointMotion>(&recorder.buffer(&JOINT_MOTIONS, 0), once(0..joints));
            download_manifolds(recorder);
        }
    }
    Ok(())
}

pub fn answer(query: &Query, downloads: &mut Downloads, left: &Left) -> Result<Reply> {
    let Left { manifolds, page_size, .. } = *left;
    let widen_motion = |motion: &Motion| motion.widened(&Force::zeroed(), &Remainder::zeroed());
    Ok(match query {
        Query::Motions(slots) => Reply::Motions(take_slots(downloads, slots, widen_motion)?),
        Query::Joints { joints, bodies } => Reply::Joints(
            take_slots(downloads, joints, JointMotion::widened)?,
            take_slots(downloads, bodies, widen_motion)?,
        ),
        Query::Contacts => {
            let mut reports = Vec::new();
            for _ in 0..manifolds.div_ceil(page_size) {
                // What the kernel did not write is zero, and so has no points.
                let page: Vec<ContactReport> = downloads.take()?;
                reports.extend(
                    page.iter().filter(|report| report.flags & MANIFOLD_POINT_COUNT != 0).map(ContactReport::widened),
                );
            }
            Reply::Contacts(reports)
        }
        Query::Impulses(slots) => {
            let mut net = take_slots(downloads, slots, NetImpulse::widened)?;
            if left.was_split {
                let ended = take_slots(downloads, slots, |ended: &EndedImpulse| ended.impulse.as_dvec3())?;
                net.iter_mut().zip(ended).for_each(|(net, ended)| *net += ended);
            }
            Reply::Impulses(net)
        }
        Query::Rays(batch) => Reply::Hits(rays::gpu::take_hits(downloads, batch.len())?),
        Query::Gauges(query) => Reply::Gauges(gauges::gpu::take_reply(query, downloads)?),
        Query::Zones(_) => {
            let found = downloads.take::<Sighting>()?.into_iter().take(left.sightings as usize);
            Reply::Sightings(
                found.map(|body| (body.slot, position(body.cell, body.offset), widen(body.rotation))).collect(),
            )
        }
        Query::Poses(slots) => {
            // A body's flags always say that it is alive.
            let numbers = |&Pose { position: at, rotation: turn, flags }: &Pose| match flags {
                0 => [f32::NAN; 7],
                _ => [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w],
            };
            let count = slots.iter().map(ExactSizeIterator::len).sum();
            Reply::Poses(downloads.take_converted(count, numbers)?)
        }
        Query::Stoppages => Reply::Stoppages(downloads.take()?.iter().filter_map(worlds::gpu::stoppage_in).collect()),
        Query::WorldStates(copies, plan) => {
            let (kept, all) = (downloads.take()?, take_dynamics(downloads, left)?);
            let states =
                (0..).zip(&kept).map(|(world, kept)| worlds::gpu::state_of(kept, copies.part_of(&all, world), *plan));
            Reply::WorldStates(states.collect())
        }
        Query::Dynamics => Reply::Dynamics(take_dynamics(downloads, left)?),
    })
}

/// The answer to [`Query::Dynamics`].
pub fn take_dynamics(downloads: &mut Downloads, left: &Left) -> Result<Dynamics> {
    let (motions, forces, remainders) =
        (downloads.take::<Motion>()?, downloads.take::<Force>()?, downloads.take::<Remainder>()?);
    Ok(Dynamics {
        motions: (0..left.bodies as usize)
            .map(|slot| motions[slot].widened(&forces[slot], &remainders[slot]))
            .collect(),
        joints: downloads.take()?.iter().take(left.joints as usize).map(JointMotion::widened).collect(),
        manifolds: take_manifolds(downloads, left.manifolds, left.page_size)?,
        pacing: left.pacing,
    })
}

/// A zeroed buffer for a kernel to answer in.
pub fn new_answers<T>(recorder: &Recorder, count: u32) -> wgpu::Buffer {
    let size = u64::from(count.max(1)) * size_of::<T>() as u64;
    create_buffer(recorder.gpu, "answers", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
}

pub fn download_slots<T>(recorder: &mut Recorder, source: &wgpu::Buffer, slots: &[u32], bodies: u32) {
    if slots.len() <= FEW_BODIES {
        recorder.download_ranges::<T>(source, slots.iter().map(|&slot| slot..slot + 1));
    } else {
        recorder.download_ranges::<T>(source, once(0..bodies));
    }
}

pub fn take_slots<T: Pod, U>(downloads: &mut Downloads, slots: &[u32], widen: impl Fn(&T) -> U) -> Result<Vec<U>> {
    let records: Vec<T> = downloads.take()?;
    let place = |(index, &slot): (usize, &u32)| if slots.len() <= FEW_BODIES { index } else { slot as usize };
    Ok(slots.iter().enumerate().map(|item| widen(&records[place(item)])).collect())
}

/// The keys, and then each page. Nothing may be downloaded after them, as pages that hold nothing are never taken.
pub fn download_manifolds(recorder: &mut Recorder) {
    let slots = recorder.capacities().get(&MANIFOLD_CAPACITY);
    recorder.download_ranges::<ManifoldKey>(&recorder.buffer(&KEYS, 0), once(0..slots));
    for page in 0..recorder.capacities().pages() {
        recorder.download(&recorder.buffer(&MANIFOLDS, page));
    }
}

/// The first `count` of them, without the empty ones, in key order.
pub fn take_manifolds(downloads: &mut Downloads, count: u32, page_size: u32) -> Result<Vec<state::Manifold>> {
    let keys: Vec<ManifoldKey> = downloads.take()?;
    let mut manifolds = Vec::new();
    for keys in keys[..count as usize].chunks(page_size as usize) {
        let page = downloads.take()?;
        manifolds.extend(
            keys.iter().enumerate().filter_map(|(index, key)| from_page::<Manifold>(&page, index).widened(key)),
        );
    }
    manifolds.sort_unstable_by_key(|manifold| manifold.key);
    Ok(manifolds)
}

impl From<&command::Zone> for Zone {
    fn from(zone: &command::Zone) -> Self {
        let (low, high) = (zone.min.as_vec3(), zone.max.as_vec3());
        Self { low, is_outside: zone.is_outside.into(), high, only_dynamic: zone.only_dynamic.into() }
    }
}
