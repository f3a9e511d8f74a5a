//! Samples a running world for the plots. Every read is asynchronous, so the device never waits for them.

use std::collections::VecDeque;
use std::time::Duration;

use glam::DVec3;
use web_time::Instant;

use super::agreement::Agreement;
use super::chart::{Chart, Sample};
use crate::{BodyHandle, BodyState, Contact, Readback, Result, World};

/// A world of up to this many bodies is read after every step. A larger one is read a few times a second.
const SMALL_WORLD: usize = 500;

struct Request {
    time: f64,
    states: Readback<Vec<BodyState>>,
    /// The CPU twin's, after the same step.
    twin_states: Option<Vec<BodyState>>,
}

pub struct Probes {
    pub energy: Chart,
    pub height: Chart,
    pub speed: Chart,
    pub stages: Chart,
    pub divergence: Chart,
    pub agreement: Agreement,
    /// The direction in which height is measured.
    up: DVec3,
    /// The followed body's latest state, and the step that it is of.
    pub followed_state: Option<(BodyState, u64)>,
    followed: Option<BodyHandle>,
    everyone: VecDeque<Request>,
    one: VecDeque<Request>,
    everyone_due: Instant,
    contacts: Option<Readback<Vec<Contact>>>,
    /// The step whose contacts were last asked for.
    contacts_step: Option<u64>,
    contacts_due: Instant,
}

impl Probes {
    pub fn new(up: DVec3) -> Self {
        Self {
            energy: Chart::new("Energy", "J"),
            height: Chart::new("Height of the selected body", "m"),
            speed: Chart::new("Speed of the selected body", "m/s"),
            stages: Chart::new("Time per stage", "ms"),
            divergence: Chart::new("Distance from the CPU reference", "m"),
            agreement: Agreement::default(),
            up,
            followed_state: None,
            followed: None,
            everyone: VecDeque::new(),
            one: VecDeque::new(),
            everyone_due: Instant::now(),
            contacts: None,
            contacts_step: None,
            contacts_due: Instant::now(),
        }
    }

    /// Starts the plots of motion afresh if this is another body.
    pub fn follow(&mut self, world: &mut World, body: Option<BodyHandle>) -> Result<()> {
        if self.followed != body {
            (self.followed, self.followed_state) = (body, None);
            self.one.clear();
            self.height.clear();
            self.speed.clear();
            self.request_followed(world)?;
        }
        Ok(())
    }

    pub fn request_followed(&mut self, world: &mut World) -> Result<()> {
        if let Some(body) = self.followed.filter(|body| world.contains(*body)) {
            self.one.push_back(Request {
                time: world.time(),
                states: world.read_states_of(&[body])?,
                twin_states: None,
            });
        }
        Ok(())
    }

    /// Asks for whatever is due after a step.
    pub fn request(&mut self, world: &mut World, twin_states: Option<&[BodyState]>) -> Result<()> {
        if world.body_count() <= SMALL_WORLD || (self.everyone.is_empty() && Instant::now() >= self.everyone_due) {
            let twin_states = twin_states.map(<[_]>::to_vec);
            self.everyone.push_back(Request { time: world.time(), states: world.read_states()?, twin_states });
            self.everyone_due = Instant::now() + pause_between_reads(world);
        }
        self.request_followed(world)
    }

    /// Takes in what has arrived.
    pub fn collect(&mut self, world: &mut World) -> Result<()> {
        while let Some((request, states)) = take_arrived(&mut self.everyone, world)? {
            let energy = world.energy(&states);
            let (kinetic, potential) = (energy.kinetic, energy.potential);
            let shares = [("total", kinetic + potential), ("kinetic", kinetic), ("potential", potential)];
            self.energy.push(request.time, samples(&shares));
            if let Some(twin) = request.twin_states {
                self.agreement.update(world, request.time, &states, &twin);
                if let Some([largest, median]) = self.agreement.distances() {
                    self.divergence.push(request.time, samples(&[("largest", largest), ("median", median)]));
                }
            }
        }
        while let Some((request, states)) = take_arrived(&mut self.one, world)? {
            for state in states {
                self.height.push(request.time, samples(&[("height, m", state.position.dot(self.up))]));
                self.speed.push(request.time, samples(&[("speed, m/s", state.velocity.length())]));
                self.followed_state = Some((state, request.states.step()));
            }
        }
        let stats = world.stats();
        self.stages.push(stats.step as f64 * world.settings().dt, samples(&stats.stage_ms));
        Ok(())
    }

    /// Forgets the last twin, and what was still to be compared with it.
    pub fn forget_twin(&mut self) {
        self.divergence.clear();
        self.agreement = Agreement::default();
        self.everyone.iter_mut().for_each(|request| request.twin_states = None);
    }

    /// The world's contacts, whenever newer ones have arrived. None are read unless they are `wanted`.
    pub fn fresh_contacts(&mut self, world: &mut World, wanted: bool) -> Result<Option<Vec<Contact>>> {
        if !wanted {
            self.contacts = None;
            return Ok(self.contacts_step.take().map(|_| Vec::new()));
        }
        let due = world.body_count() <= SMALL_WORLD || Instant::now() >= self.contacts_due;
        if self.contacts.is_none() && self.contacts_step != Some(world.step_count()) && due {
            (self.contacts, self.contacts_step) = (Some(world.read_contacts()?), Some(world.step_count()));
            self.contacts_due = Instant::now() + pause_between_reads(world);
        }
        let arrived = self.contacts.as_mut().map(|contacts| contacts.try_take(world)).transpose()?.flatten();
        self.contacts.take_if(|_| arrived.is_some());
        Ok(arrived)
    }

    pub fn is_waiting(&self, world: &World) -> bool {
        let stale_contacts = self.contacts_step.is_some_and(|step| step != world.step_count());
        !self.everyone.is_empty() || !self.one.is_empty() || self.contacts.is_some() || stale_contacts
    }
}

/// Long enough that unpacking the answer takes a small share of the host's time, whatever the world's size.
fn pause_between_reads(world: &World) -> Duration {
    Duration::from_micros(100_000 + 4 * world.body_count() as u64)
}

fn take_arrived(queue: &mut VecDeque<Request>, world: &mut World) -> Result<Option<(Request, Vec<BodyState>)>> {
    let arrived = queue.front_mut().map(|request| request.states.try_take(world)).transpose()?.flatten();
    Ok(arrived.and_then(|states| Some((queue.pop_front()?, states))))
}

fn samples(values: &[(&str, f64)]) -> Vec<Sample> {
    values.iter().map(|(name, value)| Sample::new(*name, *value)).collect()
}
