//! A scene's events in order of time: checked before the run, acted on during it, and kept in its snapshots.

use std::borrow::Cow;

use super::{Event, Scene, Target, file};
use crate::{Body, Error, Result, Snapshot, World};

const ATTACHMENT: &str = "tumble.events";
const ATTACHMENT_VERSION: u8 = 1;
/// In steps. The clock is a sum of steps, and its rounding must not put off an event that falls on one.
const SLACK: f64 = 1e-4;

#[derive(Default)]
pub struct Schedule {
    /// The events as a scene file. A new run reads them from here as a resumed one does, so both build their shapes from
    /// the same numbers.
    text: String,
    /// In order of time, and then in the scene's.
    events: Vec<Event>,
    /// How many of them a lone world has behind it. A batch counts for each of its worlds.
    done: usize,
}

impl Schedule {
    pub fn new(scene: &Scene) -> Result<Self> {
        if scene.events.is_empty() {
            return Ok(Self::default());
        }
        rehearse(scene).map_err(|(index, error)| Error::invalid("event", format!("{index}: {error}")))?;
        Self::of_text(Scene { events: scene.events.clone(), ..Scene::default() }.to_toml(), 0)
    }

    pub fn resume(snapshot: &Snapshot) -> Result<Self> {
        let Some((text, done)) = Self::record_in(snapshot)? else { return Ok(Self::default()) };
        Self::of_text(text, done).map_err(|_| damaged())
    }

    /// How many events a snapshot's world has behind it.
    pub fn done_in(snapshot: &Snapshot) -> Result<usize> {
        Ok(Self::record_in(snapshot)?.map_or(0, |(_, done)| done))
    }

    fn record_in(snapshot: &Snapshot) -> Result<Option<(String, usize)>> {
        match snapshot.attachment(ATTACHMENT) {
            None => Ok(None),
            Some([ATTACHMENT_VERSION, bytes @ ..]) => postcard::from_bytes(bytes).map(Some).map_err(|_| damaged()),
            Some(_) => Err(Error::invalid("snapshot", "has events from a newer release: update Tumble")),
        }
    }

    fn of_text(text: String, done: usize) -> Result<Self> {
        let mut events = file::event::read_all(&text)?;
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(Self { text, events, done })
    }

    pub fn attach_to(&self, snapshot: &mut Snapshot) {
        if self.has_more() {
            self.attach_after(self.done, snapshot);
        }
    }

    /// For a world that has `done` events behind it.
    pub fn attach_after(&self, done: usize, snapshot: &mut Snapshot) {
        if !self.events.is_empty() {
            let bytes = postcard::to_extend(&(&self.text, done), vec![ATTACHMENT_VERSION]);
            snapshot.attach(ATTACHMENT, bytes.expect("plain data always encodes"));
        }
    }

    pub fn has_more(&self) -> bool {
        self.has_more_after(self.done)
    }

    /// Whether any lies ahead of a world that has `done` events behind it.
    pub fn has_more_after(&self, done: usize) -> bool {
        done < self.events.len()
    }

    /// The event after the first `done`, if it is due before the world's next step.
    pub fn due_after(&self, done: usize, world: &World) -> Option<&Event> {
        self.events.get(done).filter(|next| next.time <= world.time() + SLACK * world.settings().dt)
    }

    /// Lets the events act that are due before the world's next step.
    pub async fn act(&mut self, world: &mut World) -> Result<()> {
        while let Some(event) = self.due_after(self.done, world) {
            if !event.act(world).await.map_err(|error| event.blame(error))? {
                event.warn_of_missing_body();
            }
            self.done += 1;
        }
        Ok(())
    }
}

fn damaged() -> Error {
    Error::invalid("snapshot", "has damaged events: use another copy")
}

/// A body that is there from the start, or one that stands for all of an emitter's.
struct Member<'a> {
    id: Option<u64>,
    body: Cow<'a, Body>,
}

/// Plays the events through on the bodies' descriptions, so that a mistake shows before the run and not hours into it.
/// An error comes with its event's index.
pub fn rehearse(scene: &Scene) -> Result<(), (usize, Error)> {
    if scene.events.is_empty() {
        return Ok(());
    }
    let first = (0..).zip(&scene.bodies).map(|(id, body)| Member { id: Some(id), body: Cow::Borrowed(body) });
    let emitted = scene.flow.emitters.iter().filter_map(|emitter| emitter.variety.draw(0).ok());
    let mut cast: Vec<Member> =
        first.chain(emitted.map(|(body, _)| Member { id: None, body: Cow::Owned(body) })).collect();
    let mut events: Vec<(usize, &Event)> = scene.events.iter().enumerate().collect();
    events.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
    events.into_iter().try_for_each(|(index, event)| play(event, scene, &mut cast).map_err(|error| (index, error)))
}

fn play(event: &Event, scene: &Scene, cast: &mut Vec<Member>) -> Result<()> {
    event.validate()?;
    let is_covered = |member: &Member| match member.id {
        Some(id) => event.target.covers(id, &member.body.name),
        None => event.target.covers_name(&member.body.name),
    };
    let may_be_emitted =
        matches!(event.target, Target::Id(id) if id >= scene.bodies.len() as u64) && !scene.flow.emitters.is_empty();
    if !may_be_emitted && !cast.iter().any(is_covered) {
        return Err(event.target.missing(cast.iter().map(|member| member.body.name.as_str())));
    }
    let Some(change) = &event.change else {
        // An emitter goes on making bodies of that name.
        cast.retain(|member| member.id.is_none() || !is_covered(member));
        return Ok(());
    };
    let covered: Vec<&mut Member> = cast.iter_mut().filter(|member| is_covered(member)).collect();
    let changed = change.applied_to(covered.iter().map(|member| Body::clone(&member.body)))?;
    covered.into_iter().zip(changed).for_each(|(member, body)| member.body = Cow::Owned(body));
    Ok(())
}
