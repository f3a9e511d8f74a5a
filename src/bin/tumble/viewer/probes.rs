//! Samples a running world for the plots. Every read is asynchronous, so the device never waits for them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tumble::{BodyHandle, BodyState, Contact, Readback, Result, World};

use super::experiment::Lab;

/// A world of up to this many bodies is read after every step. A larger one is read a few times a second.
const SMALL_WORLD: usize = 500;
/// A minute's worth at 60 steps a second.
const SAMPLES_KEPT: usize = 3600;

/// Values against simulated time.
#[derive(Default)]
pub struct Series(VecDeque<[f64; 2]>);

impl Series {
    pub fn points(&self) -> impl Iterator<Item = [f64; 2]> {
        self.0.iter().copied()
    }

    /// A second sample at one time replaces the first.
    fn push(&mut self, time: f64, value: f64) {
        self.0.pop_back_if(|[last, _]| *last >= time);
        if self.0.len() == SAMPLES_KEPT {
            self.0.pop_front();
        }
        self.0.push_back([time, value]);
    }
}

/// The lines of one plot.
pub struct Chart {
    pub title: &'static str,
    pub lines: Vec<(&'static str, Series)>,
}

impl Chart {
    fn new(title: &'static str) -> Self {
        Self { title, lines: Vec::new() }
    }

    fn push(&mut self, time: f64, values: &[(&'static str, f64)]) {
        for &(name, value) in values {
            let index = self.lines.iter().position(|(known, _)| *known == name).unwrap_or(self.lines.len());
            if index == self.lines.len() {
                self.lines.push((name, Series::default()));
            }
            self.lines[index].1.push(time, value);
        }
    }
}

struct Request {
    time: f64,
    states: Readback<Vec<BodyState>>,
    /// The CPU twin's, after the same step.
    twin_states: Option<Vec<BodyState>>,
}

pub struct Probes {
    pub energy: Chart,
    pub motion: Chart,
    pub stages: Chart,
    pub divergence: Chart,
    pub lab: Option<Lab>,
    /// Every body's latest state.
    pub states: Vec<BodyState>,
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
    pub fn new(lab: Option<Lab>) -> Self {
        Self {
            energy: Chart::new("Energy, J"),
            motion: Chart::new("Selected body"),
            stages: Chart::new("Time per stage, ms"),
            divergence: Chart::new("Distance from the CPU reference, m"),
            lab,
            states: Vec::new(),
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

    pub fn charts(&self) -> [&Chart; 4] {
        [&self.divergence, &self.motion, &self.energy, &self.stages]
    }

    /// Starts the motion plot afresh if this is another body.
    pub fn follow(&mut self, world: &mut World, body: Option<BodyHandle>) -> Result<()> {
        if self.followed != body {
            (self.followed, self.followed_state) = (body, None);
            self.one.clear();
            self.motion.lines.clear();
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
            if let Some(lab) = &mut self.lab {
                lab.request(world)?;
            }
        }
        self.request_followed(world)
    }

    /// Takes in what has arrived.
    pub fn collect(&mut self, world: &mut World) -> Result<()> {
        while let Some((request, states)) = take_arrived(&mut self.everyone, world)? {
            let energy = world.energy(&states);
            let (kinetic, potential) = (energy.kinetic, energy.potential);
            self.energy
                .push(request.time, &[("total", kinetic + potential), ("kinetic", kinetic), ("potential", potential)]);
            if let Some([largest, median]) = request.twin_states.and_then(|twin| distances(world, &states, &twin)) {
                self.divergence.push(request.time, &[("largest", largest), ("median", median)]);
            }
            if let Some(lab) = &mut self.lab {
                lab.observe(&states);
            }
            self.states = states;
        }
        while let Some((request, states)) = take_arrived(&mut self.one, world)? {
            for state in states {
                self.motion
                    .push(request.time, &[("height, m", state.position.y), ("speed, m/s", state.velocity.length())]);
                self.followed_state = Some((state, request.states.step()));
            }
        }
        let stats = world.stats();
        self.stages.push(stats.step as f64 * world.settings().dt, &stats.stage_ms);
        self.lab.as_mut().map_or(Ok(()), |lab| lab.collect(world))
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

/// The largest and the median distance between the dynamic bodies that two lists, ordered by id, share.
fn distances(world: &World, states: &[BodyState], twin: &[BodyState]) -> Option<[f64; 2]> {
    let is_dynamic =
        |state: &&BodyState| world.body(state.handle).is_ok_and(|body| body.kind == tumble::BodyKind::Dynamic);
    let distance = |state: &BodyState| {
        let index = twin.binary_search_by_key(&state.handle.id(), |other| other.handle.id()).ok()?;
        Some(state.position.distance(twin[index].position))
    };
    let mut all: Vec<f64> = states.iter().filter(is_dynamic).filter_map(distance).collect();
    all.sort_unstable_by(f64::total_cmp);
    Some([*all.last()?, all[all.len() / 2]])
}
