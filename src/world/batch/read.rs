//! Reads whole arrays from a batch.

use glam::{DQuat, DVec3};

use super::{Batch, Selection};
use crate::gpu::block_on;
use crate::model::batch::Stoppage;
use crate::model::command::{ContactReport, Query, Reply};
use crate::model::state::Motion;
use crate::model::{
    BodyHandle, BodyState, Contact, ContactEvent, Error, JointBreak, JointHandle, JointState, Origin, Ray, RayHit,
    Result,
};
use crate::world::events::contact;
use crate::world::queries::state_of;

/// A world of a [`Batch`] that has been stopped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldFailure {
    /// Its index.
    pub world: usize,
    /// What would have ended it alone: [`Error::NonFinite`] or [`Error::Crowded`], with the batch's step.
    pub error: Error,
}

/// Each of these waits for the device, but for [`take_events`](Self::take_events). The handles of the scene's
/// bodies and joints are those of [`common`](Self::common). What is read from a world that has failed means nothing.
///
/// In a slot with no body every number is NaN, and the handle's id is `u64::MAX`.
impl Batch {
    /// The states of these bodies in each of these worlds.
    pub fn states(&mut self, worlds: impl Into<Selection>, bodies: impl Into<Selection>) -> Result<Vec<BodyState>> {
        block_on(self.states_async(worlds, bodies))
    }

    /// As [`states`](Self::states), without blocking the thread.
    pub async fn states_async(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
    ) -> Result<Vec<BodyState>> {
        let (places, slots) = self.places(worlds, bodies).await?;
        let mut motions = self.motions(slots).await?.into_iter();
        let state =
            |place: &Place| place.body.and_then(|(body, centre)| Some(state_of(body, centre, &motions.next()?)));
        Ok(places.iter().map(state).zip(&places).map(|(state, place)| state.unwrap_or(vacant(place.slot))).collect())
    }

    /// Every body's position and rotation in each of these worlds, as x, y, z and then x, y, z, w. It is the quickest read:
    /// on the GPU, a copy of those worlds' part of the pose buffer.
    pub fn poses(&mut self, worlds: impl Into<Selection>) -> Result<Vec<[f32; 7]>> {
        block_on(self.poses_async(worlds))
    }

    /// As [`poses`](Self::poses), without blocking the thread.
    pub async fn poses_async(&mut self, worlds: impl Into<Selection>) -> Result<Vec<[f32; 7]>> {
        let worlds = self.flushed(worlds).await?;
        let (each, used) = (self.copies.bodies, self.slot_count);
        let runs = worlds.chunk_by(|a, b| a + 1 == *b && used == each);
        let runs = runs.map(|run| run[0] * each..run[run.len() - 1] * each + used);
        self.read(Query::Poses(runs.collect()), |reply| if let Reply::Poses(all) = reply { Some(all) } else { None })
            .await
    }

    /// The states of these joints in each of these worlds. One that has gone with its body is broken, and its numbers are
    /// NaN.
    pub fn joint_states(
        &mut self,
        worlds: impl Into<Selection>,
        joints: impl Into<Selection>,
    ) -> Result<Vec<JointState>> {
        block_on(self.joint_states_async(worlds, joints))
    }

    /// As [`joint_states`](Self::joint_states), without blocking the thread.
    pub async fn joint_states_async(
        &mut self,
        worlds: impl Into<Selection>,
        joints: impl Into<Selection>,
    ) -> Result<Vec<JointState>> {
        let handles: Vec<_> = self.joints_in(joints)?.into_iter().map(|joint| self.joints[joint as usize]).collect();
        let (worlds, copies) = (self.flushed(worlds).await?, self.copies);
        let firsts = |world: u32| [world * copies.joints, world * copies.bodies];
        if !copies.may_diverge {
            let asked = handles.iter().map(|&joint| self.world.asked_joint(joint, [0, 0])).collect::<Result<_>>()?;
            let worlds = worlds.into_iter().map(firsts).collect();
            return self.world.read_joint_states_in(asked, worlds)?.wait_async(&mut self.world).await;
        }
        let chosen = || worlds.iter().flat_map(|&world| handles.iter().map(move |&joint| (world, joint)));
        let asked = chosen()
            .filter_map(|(world, joint)| self.record_of(world).asked_joint(joint, firsts(world)).ok())
            .collect();
        let mut states =
            self.world.read_joint_states_in(asked, vec![[0, 0]])?.wait_async(&mut self.world).await?.into_iter();
        let state = |(world, joint)| {
            let own = self.record_of(world).registry.joint_entry(joint).ok();
            // The device forgets at a reset which joints were broken at the outset.
            let state =
                own.and_then(|own| states.next().map(|it| JointState { broken: it.broken || !own.is_whole(), ..it }));
            state.unwrap_or(gone(joint))
        };
        Ok(chosen().map(state).collect())
    }

    /// The net contact force over the last step on these bodies in each of these worlds, N.
    pub fn contact_forces(&mut self, worlds: impl Into<Selection>, bodies: impl Into<Selection>) -> Result<Vec<DVec3>> {
        block_on(self.contact_forces_async(worlds, bodies))
    }

    /// As [`contact_forces`](Self::contact_forces), without blocking the thread.
    pub async fn contact_forces_async(
        &mut self,
        worlds: impl Into<Selection>,
        bodies: impl Into<Selection>,
    ) -> Result<Vec<DVec3>> {
        let (places, slots) = self.places(worlds, bodies).await?;
        let query = Query::Impulses(slots);
        let impulses =
            self.read(query, |reply| if let Reply::Impulses(all) = reply { Some(all) } else { None }).await?;
        let rate = if self.world.clock.dt > 0.0 { self.world.clock.dt.recip() } else { 0.0 };
        let mut forces = impulses.into_iter().map(|impulse| impulse * rate);
        Ok(places.iter().map(|place| place.body.and_then(|_| forces.next()).unwrap_or(DVec3::NAN)).collect())
    }

    /// For each of these worlds, what [`World::read_contacts`](crate::World::read_contacts) would give.
    pub fn contacts(&mut self, worlds: impl Into<Selection>) -> Result<Vec<Vec<Contact>>> {
        block_on(self.contacts_async(worlds))
    }

    /// As [`contacts`](Self::contacts), without blocking the thread.
    pub async fn contacts_async(&mut self, worlds: impl Into<Selection>) -> Result<Vec<Vec<Contact>>> {
        let (worlds, copies) = (self.flushed(worlds).await?, self.copies);
        let mut reports =
            self.read(Query::Contacts, |reply| if let Reply::Contacts(all) = reply { Some(all) } else { None }).await?;
        let world_of = |report: &ContactReport| copies.locate(report.bodies[0]).0;
        reports.retain(|report| !report.sensor);
        reports.sort_unstable_by_key(|report| (world_of(report), report.key));
        let own = |report: &ContactReport| {
            let bodies = report.bodies.map(|body| copies.locate(body).1);
            contact(&ContactReport { bodies, ..*report }, &self.record_of(world_of(report)).registry)
        };
        let first_of = |world: u32| reports.partition_point(|report| world_of(report) < world);
        Ok(worlds
            .into_iter()
            .map(|world| reports[first_of(world)..first_of(world + 1)].iter().map(own).collect())
            .collect())
    }

    /// What each ray hits first. `rays` has the same number for each of these worlds, and each sees only its own world. In
    /// one that has failed they hit nothing.
    pub fn cast_rays(&mut self, worlds: impl Into<Selection>, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        block_on(self.cast_rays_async(worlds, rays))
    }

    /// As [`cast_rays`](Self::cast_rays), without blocking the thread.
    pub async fn cast_rays_async(&mut self, worlds: impl Into<Selection>, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        let worlds = self.worlds_in(worlds)?;
        if !rays.len().is_multiple_of(worlds.len()) {
            let problem = format!("are {} for {} worlds: give each world as many", rays.len(), worlds.len());
            return Err(Error::invalid("rays", problem));
        }
        let each = rays.len() / worlds.len().max(1);
        let rays: Vec<Ray> = (0..).zip(rays).map(|(index, ray)| Ray { world: worlds[index / each], ..*ray }).collect();
        self.flush_only(&worlds).await?;
        let mut hits = self.world.cast_rays(&rays)?.wait_async(&mut self.world).await?;
        let failed: Vec<usize> = self.failures_async().await?.iter().map(|failure| failure.world).collect();
        for (hit, ray) in hits.iter_mut().zip(&rays) {
            hit.take_if(|_| failed.binary_search(&(ray.world as usize)).is_ok());
            hit.iter_mut().for_each(|hit| hit.body = self.record_of(ray.world).registry.last_in(hit.body.slot));
        }
        Ok(hits)
    }

    /// The events of the steps confirmed since the last call, each with its world: by step, then by world, and then as
    /// [`World::take_events`](crate::World::take_events) orders them. A reset ends its worlds' contacts without any.
    pub fn take_events(&mut self) -> Vec<(usize, ContactEvent)> {
        self.world.batch_log.as_mut().map(|log| std::mem::take(&mut log.events)).unwrap_or_default()
    }

    /// For each of these worlds, the joints that have broken since it began, by step and then by id. The steps are the
    /// batch's.
    pub fn broken_joints(&mut self, worlds: impl Into<Selection>) -> Result<Vec<Vec<JointBreak>>> {
        block_on(self.broken_joints_async(worlds))
    }

    /// As [`broken_joints`](Self::broken_joints), without blocking the thread.
    pub async fn broken_joints_async(&mut self, worlds: impl Into<Selection>) -> Result<Vec<Vec<JointBreak>>> {
        let worlds = self.worlds_in(worlds)?;
        self.world.wait_async().await?;
        let outset = self.outset.as_ref().map_or(0, |outset| outset.steps);
        let breaks = worlds.into_iter().map(|world| {
            let first_step = self.members().get(world as usize).map_or(0, |member| member.first_step);
            let own = self.record_of(world).broken_joints().iter();
            let dated = |step: u64| if step <= outset { step } else { step.saturating_add(first_step) };
            own.map(|it| JointBreak { step: dated(it.step), ..it.clone() }).collect()
        });
        Ok(breaks.collect())
    }

    /// The worlds that have failed and have not been [reset](Self::reset) since, in order.
    pub fn failures(&mut self) -> Result<Vec<WorldFailure>> {
        block_on(self.failures_async())
    }

    /// As [`failures`](Self::failures), without blocking the thread.
    pub async fn failures_async(&mut self) -> Result<Vec<WorldFailure>> {
        self.world.wait_async().await?;
        if !self.world.batch_log.as_ref().is_some_and(|log| log.has_had_failure) {
            return Ok(Vec::new());
        }
        let stoppages = self
            .read(Query::Stoppages, |reply| if let Reply::Stoppages(all) = reply { Some(all) } else { None })
            .await?;
        for world in stoppages.iter().map(|stoppage| stoppage.body / self.copies.bodies).collect::<Vec<_>>() {
            self.members_mut().get_mut(world as usize).into_iter().for_each(|member| member.is_stopped = true);
        }
        let now = self.world.clock.steps;
        let failure = |Stoppage { body, is_crowded, step }| {
            let (world, slot) = self.copies.locate(body);
            let registry = &self.record_of(world).registry;
            let (body, handle) = (format!("{} of world {world}", registry.describe(slot)), registry.last_in(slot));
            let step = now - u64::from((now as u32).wrapping_sub(step));
            let error = if is_crowded {
                Error::Crowded { body, handle, step }
            } else {
                Error::NonFinite { body, handle, step }
            };
            WorldFailure { world: world as usize, error }
        };
        Ok(stoppages.into_iter().map(failure).collect())
    }

    /// The chosen worlds, once their edits have been sent.
    pub(super) async fn flushed(&mut self, worlds: impl Into<Selection>) -> Result<Vec<u32>> {
        let worlds = self.worlds_in(worlds)?;
        self.flush_only(&worlds).await.map(|()| worlds)
    }

    /// What is in each of these slots of each of these worlds, once the backend has heard of it; and the slots in the whole
    /// batch of those that have a body.
    async fn places(
        &mut self,
        worlds: impl Into<Selection>,
        slots: impl Into<Selection>,
    ) -> Result<(Vec<Place>, Vec<u32>)> {
        let (worlds, slots) = (self.flushed(worlds).await?, self.bodies_in(slots)?);
        let (mut places, mut filled) = (Vec::new(), Vec::new());
        for world in worlds {
            let registry = &self.record_of(world).registry;
            for &slot in &slots.indices {
                let handle = self.occupant(world, slot, &slots);
                let body = handle.and_then(|body| Some((body, registry.entry(body).ok()?.properties.centre)));
                filled.extend(body.map(|_| world * self.copies.bodies + slot));
                places.push(Place { slot, body });
            }
        }
        Ok((places, filled))
    }

    pub(super) async fn motions(&mut self, slots: Vec<u32>) -> Result<Vec<Motion>> {
        self.read(Query::Motions(slots), |reply| if let Reply::Motions(all) = reply { Some(all) } else { None }).await
    }

    /// In the whole batch.
    pub(super) fn slots_of(&self, worlds: &[u32], bodies: &[u32]) -> Vec<u32> {
        worlds.iter().flat_map(|world| bodies.iter().map(move |body| world * self.copies.bodies + body)).collect()
    }

    pub(super) async fn read<T: Send + 'static>(&mut self, query: Query, convert: fn(Reply) -> Option<T>) -> Result<T> {
        self.world.ask(query, move |_, reply| convert(reply))?.wait_async(&mut self.world).await
    }
}

/// A slot of one world.
struct Place {
    slot: u32,
    /// With its centre of mass, in its shape's frame.
    body: Option<(BodyHandle, DVec3)>,
}

fn vacant(slot: u32) -> BodyState {
    BodyState {
        handle: BodyHandle { id: u64::MAX, slot, origin: Origin::default() },
        position: DVec3::NAN,
        rotation: DQuat::NAN,
        velocity: DVec3::NAN,
        angular_velocity: DVec3::NAN,
        load: f64::NAN,
        asleep: false,
    }
}

fn gone(handle: JointHandle) -> JointState {
    let (number, vector) = (f64::NAN, DVec3::NAN);
    let [offset, angles, force, torque] = [vector; 4];
    JointState { handle, coordinate: number, speed: number, offset, angles, force, torque, broken: true }
}
