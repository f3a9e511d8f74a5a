//! Compares all that follows collision detection, with both backends given the GPU's contacts: waking, the solve,
//! integration, sleep and events.

use super::detection::geometry_difference;
use super::joints::{self, Articulations};
use super::observed::{Build, CELL, Contact, Link, Named, Outcome, State, ULP, Value, angle_between, pair_of, share};
use super::probe::Probe;
use super::stages::{SOLVER_TOLERANCE, Stage, WRONG};
use super::tally::{Difference, Sample, Tally};
use crate::model::{ContactEvent, Error, EventKind, Result};

/// The effort to spend on a step's outliers, in trials times outliers. Each trial solves the whole world again.
const EFFORT: usize = 512;

/// A plane has no radius of its own, and its turn is judged at this distance, m.
const LARGEST_RADIUS: f64 = 1e3;

#[derive(Clone, Copy)]
enum Item {
    /// A slot.
    Body(usize),
    /// An index into the contacts.
    Contact(usize),
    /// The slots of an event's bodies.
    Event([usize; 2]),
    /// An index into the ruler's links.
    Joint(usize),
}

/// What the errors of one body, or of one pair, are measured against.
#[derive(Clone, Copy)]
struct Scale {
    speed: f64,
    mass: f64,
    radius: f64,
}

struct Ruler {
    /// By slot, with the state before the step.
    bodies: Vec<Option<(Build, State)>>,
    /// By slot.
    speeds: Vec<f64>,
    links: Vec<Link>,
    articulations: Articulations,
    dt: f64,
    substep: f64,
}

/// Returns whether there was a body to compare.
pub fn compare(probe: &Probe, tally: &mut Tally) -> Result<bool> {
    let (gpu, cpu) = match (&probe.outcome, probe.reference_outcome()) {
        (Ok(gpu), cpu) => (gpu, cpu?),
        (Err(Error::NonFinite { handle, .. }), Ok(_)) => {
            let difference = Difference::largest([("a state that is not finite", f64::INFINITY)]);
            tally.add(Stage::Velocities, Some(handle.id()), difference);
            return Ok(true);
        }
        (Err(error), _) => return Err(error.clone()),
    };
    let layout = |contact: &Contact| (contact.key, contact.bodies, contact.points.len());
    if !gpu.contacts.iter().map(layout).eq(cpu.contacts.iter().map(layout)) {
        tally.add(Stage::Impulses, None, Difference::largest([("which contacts are stored", f64::INFINITY)]));
        return Ok(true);
    }

    let ruler = Ruler::new(probe, &cpu);
    let samples = samples(probe, &ruler, gpu, &cpu);
    let compared = samples.iter().any(|sample| sample.stage == Stage::Velocities);
    let measure = |sample: Sample<Item>, a: &Outcome, b: &Outcome| ruler.measure(sample, a, b);
    tally.add_all(samples, [gpu, &cpu], measure, EFFORT, |seed, _| probe.rounded_outcome(seed))?;
    Ok(compared)
}

fn samples(probe: &Probe, ruler: &Ruler, gpu: &Outcome, cpu: &Outcome) -> Vec<Sample<Item>> {
    let mut samples = Vec::new();
    let mut add = |stage, item, slot: usize| {
        let body = ruler.bodies.get(slot).and_then(|body| Some(body.as_ref()?.0.id));
        samples.push(Sample { stage, item, body });
    };
    for (slot, body) in ruler.bodies.iter().enumerate() {
        let Some((build, before)) = body else { continue };
        // A sleeper or a static body adds no sample while it stays as it was, so that no count is padded with them.
        let stays = |after: &State| {
            (after.position, after.rotation, after.velocity, after.angular_velocity, after.asleep)
                == (before.position, before.rotation, before.velocity, before.angular_velocity, before.asleep)
        };
        if before.asleep {
            add(Stage::Waking, Item::Body(slot), slot);
        }
        if build.moves && !before.asleep || !stays(&gpu.states[slot]) || !stays(&cpu.states[slot]) {
            [Stage::Velocities, Stage::Poses, Stage::Carried]
                .into_iter()
                .for_each(|stage| add(stage, Item::Body(slot), slot));
            if build.inverse_mass > 0.0 && (probe.sleeping_is_on() || gpu.states[slot].asleep) {
                add(Stage::Sleep, Item::Body(slot), slot);
            }
        }
    }
    for (index, (before, (a, b))) in probe.contacts.iter().zip(gpu.contacts.iter().zip(&cpu.contacts)).enumerate() {
        add(Stage::Impulses, Item::Contact(index), before.bodies[1]);
        add(Stage::Carried, Item::Contact(index), before.bodies[1]);
        if a.touching != before.touching || b.touching != before.touching {
            add(Stage::Events, Item::Contact(index), before.bodies[1]);
        }
    }
    for (index, link) in ruler.links.iter().enumerate() {
        link.bodies[1].into_iter().for_each(|slot| add(Stage::Joints, Item::Joint(index), slot));
    }
    let only_cpu = cpu.events.iter().filter(|event| event_of(gpu, pair_of(event)).is_none());
    for pair in gpu.events.iter().chain(only_cpu).map(pair_of) {
        add(Stage::Events, Item::Event(pair), pair[1]);
    }
    samples
}

fn event_of(outcome: &Outcome, pair: [usize; 2]) -> Option<&ContactEvent> {
    outcome.events.binary_search_by_key(&pair, pair_of).ok().map(|index| &outcome.events[index])
}

fn unless_equal<T: PartialEq>(a: T, b: T) -> f64 {
    if a == b { 0.0 } else { WRONG }
}

impl Ruler {
    /// A body's speed scale is the most that it, or a body that presses on it, moves before or after the step. To that
    /// come gravity's gain in a step, and a term that makes one f32 rounding of a separation, closed in one substep,
    /// just fill the tolerance. Bodies that are joined together share the highest of their scales. Only the reference's
    /// results go in, so a faulty GPU cannot widen its own tolerance.
    fn new(probe: &Probe, cpu: &Outcome) -> Self {
        let bodies = probe.bodies();
        let own = bodies.iter().zip(&cpu.states).map(|(body, after)| {
            let Some((build, before)) = body else { return 0.0 };
            let radius = build.radius.min(LARGEST_RADIUS);
            let speed = |state: &State| state.velocity.length() + radius * state.angular_velocity.length();
            // Pushing overlapping bodies apart moves them without giving them speed.
            speed(before).max(speed(after)).max(after.position.distance(before.position) / probe.dt())
        });
        let mut speeds: Vec<f64> = own.collect();
        let mut extents: Vec<f64> = bodies.iter().map(|_| CELL).collect();
        for (before, after) in probe.contacts.iter().zip(&cpu.contacts) {
            let speed_at_contact = |side: usize| {
                let at = |state: &State| (state.velocity + state.angular_velocity.cross(before.arms[side])).length();
                let slot = before.bodies[side];
                bodies[slot].as_ref().map_or(0.0, |(_, state)| at(state)).max(at(&cpu.states[slot]))
            };
            let speed = speed_at_contact(0).max(speed_at_contact(1));
            for slot in after.bodies {
                (speeds[slot], extents[slot]) = (speeds[slot].max(speed), extents[slot].max(before.extent()));
            }
        }
        let links = probe.links();
        let mut articulations = Articulations::new(&links, &bodies, &mut speeds, &mut extents);
        let gain = probe.gravity().length() * probe.dt();
        for (speed, extent) in speeds.iter_mut().zip(extents) {
            *speed += gain + ULP * extent / probe.substep() / SOLVER_TOLERANCE;
        }
        articulations.take_speeds(&speeds);
        Self { bodies, speeds, links, articulations, dt: probe.dt(), substep: probe.substep() }
    }

    /// Of the dynamic bodies among these: the highest speed, the reduced mass and the least radius.
    fn scale(&self, slots: &[usize]) -> Scale {
        let (mut speed, mut inverse_mass, mut radius) = (0.0_f64, 0.0, LARGEST_RADIUS);
        for &slot in slots {
            let Some(Some((build, _))) = self.bodies.get(slot) else { continue };
            (inverse_mass, radius) = (inverse_mass + build.inverse_mass, radius.min(build.radius));
            if build.inverse_mass > 0.0 || slots.len() == 1 {
                speed = speed.max(self.speeds[slot]);
            }
        }
        Scale { speed, mass: if inverse_mass > 0.0 { inverse_mass.recip() } else { 0.0 }, radius }
    }

    fn measure(&self, sample: Sample<Item>, a: &Outcome, b: &Outcome) -> Difference {
        match sample.item {
            Item::Body(slot) if sample.stage == Stage::Sleep => self.sleep(slot, &a.states, &b.states),
            Item::Body(slot) => self.body(sample.stage, slot, &a.states[slot], &b.states[slot]),
            Item::Contact(index) => self.contact(sample.stage, &a.contacts[index], &b.contacts[index]),
            Item::Joint(index) => {
                let link = &self.links[index];
                let radius = self.scale(&link.bodies.into_iter().flatten().collect::<Vec<_>>()).radius;
                let outcomes = [a, b].map(|outcome| &outcome.joints[link.slot]);
                joints::difference(outcomes, link, self.articulations.of(link), radius, self.substep)
            }
            Item::Event(pair) => match (event_of(a, pair), event_of(b, pair)) {
                (Some(a), Some(b)) => self.event(a, b),
                (Some(_), None) => Difference::largest([("an event that only the GPU has", WRONG)]),
                (None, Some(_)) => Difference::largest([("an event that the GPU lacks", WRONG)]),
                (None, None) => Difference::largest([]),
            },
        }
    }

    /// An articulation sleeps once all its bodies' timers have run out. If the two sides disagree on one of those, that
    /// timer is the error, and is judged as such. Only with equal timers must they agree on the articulation.
    fn sleep(&self, slot: usize, a: &[State], b: &[State]) -> Difference {
        let timer_differs = |&fellow: &usize| (a[fellow].sleep_timer - b[fellow].sleep_timer).abs() > self.dt / 2.0;
        let (a, b) = (&a[slot], &b[slot]);
        let agrees = a.asleep == b.asleep || self.articulations.members_with(slot).iter().any(timer_differs);
        let falling = ("whether it falls asleep", unless_equal(agrees, true));
        Difference::largest(self.values(&a.sleep, &b.sleep, self.scale(&[slot])).chain([falling]))
    }

    fn body(&self, stage: Stage, slot: usize, a: &State, b: &State) -> Difference {
        let scale @ Scale { speed, radius, .. } = self.scale(&[slot]);
        // Falling asleep zeroes the velocities. If only one side does, that is the error, and is counted as such.
        let counted = |error: f64| if a.asleep == b.asleep { error / speed } else { 0.0 };
        // A body that tumbles gets its last change of spin with its new pose, so a fault in the pose shows in both.
        let tumbles = self.bodies[slot].as_ref().is_some_and(|(build, _)| build.tumbles);
        let spin = counted(radius * a.angular_velocity.distance(b.angular_velocity));
        let spin_if = |belongs: bool| ("angular velocity", if belongs { spin } else { 0.0 });
        match stage {
            Stage::Velocities => {
                Difference::largest([("velocity", counted(a.velocity.distance(b.velocity))), spin_if(!tumbles)])
            }
            Stage::Poses => {
                // Turning and normalising an f32 quaternion rounds it several times, however little it turns.
                let arc = speed * self.dt + 8.0 * ULP * radius / SOLVER_TOLERANCE;
                Difference::largest([
                    ("position", a.position.distance(b.position) / (speed * self.dt)),
                    ("rotation", radius * angle_between(a.rotation, b.rotation) / arc),
                    spin_if(tumbles),
                ])
            }
            Stage::Waking => Difference::largest([("whether it wakes", unless_equal(a.asleep, b.asleep))]),
            _ => Difference::largest(self.values(&a.carried, &b.carried, scale)),
        }
    }

    fn contact(&self, stage: Stage, a: &Contact, b: &Contact) -> Difference {
        let scale = self.scale(&b.bodies);
        match stage {
            Stage::Impulses => {
                let impulse = b.load() + scale.mass * scale.speed;
                let points = a.points.iter().zip(&b.points);
                let normal =
                    points.map(|(a, b)| ("normal impulse", share(a.normal_impulse - b.normal_impulse, impulse)));
                Difference::largest(normal.chain([
                    ("friction impulse", share(a.friction_impulse.distance(b.friction_impulse), impulse)),
                    ("twist and rolling", share(a.angular_impulse.distance(b.angular_impulse), impulse * scale.radius)),
                ]))
            }
            Stage::Events => Difference::largest([("whether it is touching", unless_equal(a.touching, b.touching))]),
            _ => {
                // The solve only reads a contact's geometry, and the next step recycles it.
                let geometry = geometry_difference(a, b, scale.radius);
                Difference::largest(
                    self.values(&a.carried, &b.carried, scale).chain([(geometry.quantity, geometry.size)]),
                )
            }
        }
    }

    fn event(&self, a: &ContactEvent, b: &ContactEvent) -> Difference {
        // The end of a contact with a removed sensor is known as such only to the world that saw it begin.
        let identity =
            |event: &ContactEvent| (event.kind, event.contact.bodies, event.sensor && event.kind == EventKind::Begin);
        let (scale, same) = (self.scale(&pair_of(b)), unless_equal(identity(a), identity(b)));
        let (a, b, length) = (&a.contact, &b.contact, scale.radius + scale.speed * self.dt);
        Difference::largest([
            ("kind of event", same),
            ("event's point", a.point.distance(b.point) / length),
            ("event's normal", a.normal.distance(b.normal)),
            ("event's gap", (a.gap - b.gap).abs() / length),
            ("event's impulse", share(a.impulse.distance(b.impulse), b.impulse.length() + scale.mass * scale.speed)),
        ])
    }

    /// Each is measured against both its values plus the scale of its kind, so that the error is less than one.
    fn values(&self, a: &[Named], b: &[Named], scale: Scale) -> impl Iterator<Item = (&'static str, f64)> {
        let vector = |a: glam::DVec3, b: glam::DVec3, floor: f64| share(a.distance(b), a.length() + b.length() + floor);
        let number = |a: f64, b: f64, floor: f64| share(a - b, a.abs() + b.abs() + floor);
        a.iter().zip(b).map(move |(&(name, a), &(_, b))| {
            let error = match (a, b) {
                (Value::Length(a), Value::Length(b)) => vector(a, b, scale.speed * self.dt),
                (Value::Force(a), Value::Force(b)) => vector(a, b, scale.mass * scale.speed / self.dt),
                (Value::Speed(a), Value::Speed(b)) => number(a, b, scale.speed),
                (Value::Time(a), Value::Time(b)) => number(a, b, self.dt),
                (Value::Ratio(a), Value::Ratio(b)) => number(a, b, 1.0),
                (Value::Exact(a), Value::Exact(b)) => unless_equal(a, b),
                _ => unreachable!("both lists come from one function"),
            };
            (name, error)
        })
    }
}
