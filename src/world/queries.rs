//! Asynchronous reads of a world, and their blocking forms.

use glam::DVec3;

use super::events::contact;
use super::{Awaited, Readback, Registry, World};
use crate::gpu::block_on;
use crate::model::command::{Command, Query, Reply};
use crate::model::limits::MAX_POSITION;
use crate::model::state::{Dynamics, Motion, flag};
use crate::model::{Body, BodyHandle, BodyKind, BodyState, Contact, Error, Ray, RayHit, Result, check};

/// Most rays, or bodies whose force is asked for, in one call.
const MAX_BATCH: usize = 1 << 20;

/// The energy of the dynamic bodies, J.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Energy {
    /// Of translation and rotation.
    pub kinetic: f64,
    /// In gravity, zero at the origin.
    pub potential: f64,
}

/// `centre` is the body's centre of mass, in its shape's frame.
pub(super) fn state_of(handle: BodyHandle, centre: DVec3, motion: &Motion) -> BodyState {
    BodyState {
        handle,
        position: motion.position.point() - motion.rotation * centre,
        rotation: motion.rotation,
        velocity: motion.velocity,
        angular_velocity: motion.angular_velocity,
        load: motion.load,
        asleep: motion.has(flag::ASLEEP),
    }
}

impl World {
    /// Every body's state, in order of id.
    pub fn read_states(&mut self) -> Result<Readback<Vec<BodyState>>> {
        let mut handles: Vec<BodyHandle> = self.registry.entries().map(|(handle, _)| handle).collect();
        handles.sort_unstable();
        self.read_states_of(&handles)
    }

    /// These bodies' states, in the order given.
    pub fn read_states_of(&mut self, handles: &[BodyHandle]) -> Result<Readback<Vec<BodyState>>> {
        let centres = handles.iter().map(|&handle| Ok((handle, self.registry.entry(handle)?.properties.centre)));
        let centres = centres.collect::<Result<Vec<_>>>()?;
        self.ask(Query::Motions(handles.iter().map(|handle| handle.slot).collect()), |_, reply| {
            let Reply::Motions(motions) = reply else { return None };
            let states =
                centres.into_iter().zip(motions).map(|((handle, centre), motion)| state_of(handle, centre, &motion));
            Some(states.collect())
        })
    }

    /// The last step's contacts, in a repeatable order: one for each pair of convex parts or triangles that touch or
    /// nearly do. Sensors are left out, and so are contacts that ended before the step's last internal step.
    pub fn read_contacts(&mut self) -> Result<Readback<Vec<Contact>>> {
        self.ask(Query::Contacts, |registry, reply| {
            let Reply::Contacts(mut reports) = reply else { return None };
            reports.sort_unstable_by_key(|report| report.key);
            Some(reports.iter().filter(|report| !report.sensor).map(|report| contact(report, registry)).collect())
        })
    }

    /// The net contact force on each of these bodies over the last step, N. They may be of any kind.
    pub fn read_contact_forces(&mut self, handles: &[BodyHandle]) -> Result<Readback<Vec<DVec3>>> {
        check::range("the number of bodies", handles.len() as f64, 0.0, MAX_BATCH as f64)?;
        let slots = handles.iter().map(|&handle| self.registry.entry(handle).map(|_| handle.slot));
        let rate = if self.clock.dt > 0.0 { self.clock.dt.recip() } else { 0.0 };
        self.ask(Query::Impulses(slots.collect::<Result<_>>()?), move |_, reply| {
            let Reply::Impulses(impulses) = reply else { return None };
            Some(impulses.into_iter().map(|impulse| impulse * rate).collect())
        })
    }

    /// What each ray hits first. The rays go through a tree over the colliders, which takes about a tenth of a step to
    /// build, so cast a frame's rays together. A large batch is submitted in parts.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Readback<Vec<Option<RayHit>>>> {
        check::range("the number of rays", rays.len() as f64, 0.0, MAX_BATCH as f64)?;
        let checked = rays.iter().map(|ray| {
            check::vector("origin", ray.origin, MAX_POSITION)?;
            check::range("reach", ray.reach, 0.0, f64::INFINITY)?;
            let direction = ray.direction.try_normalize();
            Ok(Ray {
                direction: direction.ok_or_else(|| Error::invalid("direction", "must be finite and not zero"))?,
                ..*ray
            })
        });
        let rays = checked.collect::<Result<Vec<Ray>>>()?;
        // The worlds of a batch share their handles.
        let world_bodies = self.batch_log.as_ref().map_or(u32::MAX, |log| log.copies.bodies);
        self.ask(Query::Rays(rays.clone()), move |registry, reply| {
            let Reply::Hits(hits) = reply else { return None };
            let hits = hits.into_iter().zip(rays).map(|(hit, ray)| {
                hit.map(|hit| RayHit {
                    body: registry.last_in(hit.body % world_bodies),
                    distance: hit.distance,
                    point: ray.origin + ray.direction * hit.distance,
                    normal: hit.normal,
                })
            });
            Some(hits.collect())
        })
    }

    /// Every body's state now, in order of id. It waits for the device.
    pub fn states(&mut self) -> Result<Vec<BodyState>> {
        block_on(self.states_async())
    }

    /// As [`states`](Self::states), without blocking the thread.
    pub async fn states_async(&mut self) -> Result<Vec<BodyState>> {
        self.read_states()?.wait_async(self).await
    }

    /// One body's state now. It waits for the device.
    pub fn state(&mut self, handle: BodyHandle) -> Result<BodyState> {
        block_on(self.state_async(handle))
    }

    /// As [`state`](Self::state), without blocking the thread.
    pub async fn state_async(&mut self, handle: BodyHandle) -> Result<BodyState> {
        Ok(self.read_states_of(&[handle])?.wait_async(self).await?[0])
    }

    /// The body as it is now: its description, with its present pose and velocities. It waits for the device.
    ///
    /// A body with a trajectory keeps the velocities of its description, to which the trajectory adds.
    pub fn body_now(&mut self, handle: BodyHandle) -> Result<Body> {
        block_on(self.body_now_async(handle))
    }

    /// As [`body_now`](Self::body_now), without blocking the thread.
    pub async fn body_now_async(&mut self, handle: BodyHandle) -> Result<Body> {
        let state = self.state_async(handle).await?;
        let body = self.body(handle)?.clone().at(state.position).with_rotation(state.rotation);
        if self.registry.courses.contains_key(&handle.slot) {
            return Ok(body);
        }
        Ok(body.with_velocity(state.velocity).with_angular_velocity(state.angular_velocity))
    }

    /// The energy of the dynamic bodies in `states` that are still in the world.
    pub fn energy(&self, states: &[BodyState]) -> Energy {
        let mut energy = Energy::default();
        for state in states {
            let Ok(entry) = self.registry.entry(state.handle) else { continue };
            let properties = &entry.properties;
            if properties.kind == BodyKind::Dynamic {
                let spin = (state.rotation * properties.principal).conjugate() * state.angular_velocity;
                let turning =
                    spin.dot(spin / properties.inverse_moments.map(|own| if own > 0.0 { own } else { f64::INFINITY }));
                energy.kinetic += (state.velocity.length_squared() / properties.inverse_mass + turning) / 2.0;
                let gravity = self.settings.gravity * properties.gravity_scale;
                energy.potential -=
                    gravity.dot(state.position + state.rotation * properties.centre) / properties.inverse_mass;
            }
        }
        energy
    }

    /// The handle, position and rotation of each body that lies in one of the zones, and of some that lie near, in order of
    /// id. It waits for the device, which sends only those.
    #[cfg(feature = "scene")]
    pub(crate) async fn bodies_in(
        &mut self,
        zones: Vec<crate::model::command::Zone>,
    ) -> Result<Vec<(BodyHandle, DVec3, glam::DQuat)>> {
        let ask =
            self.ask(Query::Zones(zones), |_, reply| if let Reply::Sightings(all) = reply { Some(all) } else { None });
        let sightings = ask?.wait_async(self).await?;
        self.sighted_bodies(sightings)
    }

    /// What [`bodies_in`](Self::bodies_in) makes of the backend's reply.
    #[cfg(feature = "scene")]
    pub(super) fn sighted_bodies(
        &self,
        sightings: Vec<(u32, crate::model::state::Position, glam::DQuat)>,
    ) -> Result<Vec<(BodyHandle, DVec3, glam::DQuat)>> {
        let mut found = Vec::new();
        for (slot, centre, rotation) in sightings {
            let handle = self.registry.last_in(slot);
            found.push((handle, centre.point() - rotation * self.registry.entry(handle)?.properties.centre, rotation));
        }
        found.sort_unstable_by_key(|&(handle, ..)| handle);
        Ok(found)
    }

    /// All that steps change. It waits for the device.
    pub(crate) async fn dynamics(&mut self) -> Result<Dynamics> {
        self.ask(Query::Dynamics, |_, reply| if let Reply::Dynamics(all) = reply { Some(all) } else { None })?
            .wait_async(self)
            .await
    }

    pub(super) fn ask<T: Send + 'static>(
        &mut self,
        query: Query,
        convert: impl FnOnce(&Registry, Reply) -> Option<T> + Send + Sync + 'static,
    ) -> Result<Readback<T>> {
        self.poll()?;
        self.flush()?;
        let (readback, sender) = Readback::channel(self.clock.steps, self.identity);
        let deliver = move |registry: &Registry, reply: Result<Reply>| {
            sender.send(|| reply.map(|reply| convert(registry, reply).expect("each query has its own kind of reply")));
        };
        self.send(Command::Query(query), Awaited::Query(Box::new(deliver)), None)?;
        Ok(readback)
    }
}
