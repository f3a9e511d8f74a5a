//! Timed events: a body is removed, or some of its keys are set.

use std::collections::{BTreeMap, BTreeSet};

use super::{file, suggest};
use crate::limits::MAX_TIME;
use crate::model::check;
use crate::world::Amended;
use crate::{Body, BodyHandle, BodyState, Error, Result, Shape, World};

/// What happens to some bodies at a time, as `[[event]]` says it in a scene file. It acts before the first step that begins
/// at or after that time.
///
/// ```
/// use tumble::scene::{Event, Scene, Simulation};
/// use tumble::{Backend, Body, Shape, World};
///
/// let mut scene = Scene::default();
/// scene.bodies.push(Body::fixed(Shape::cube(1.0)).named("stone"));
/// scene.events.push(Event::set(0.1, "stone", "kind = 'dynamic'\nvelocity = [0, 3, 0]")?);
/// scene.events.push(Event::remove(0.2, "stone"));
/// let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu))?;
/// while simulation.has_more_to_come() {
///     simulation.step()?;
/// }
/// assert_eq!(simulation.world().body_count(), 0);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// By the [world's clock](World::time), s.
    pub time: f64,
    /// Whom it acts on.
    pub target: Target,
    /// `None` removes them.
    pub(super) change: Option<Change>,
}

/// The bodies that an [`Event`] acts on. A name or an id converts into one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// All that have this name at the time. `*` is every body.
    Name(String),
    /// The one with this [id](BodyHandle::id).
    Id(u64),
}

/// Keys of a body, in a form that needs none of the definitions of the file that they came from.
#[derive(Clone, Debug, Default)]
pub(super) struct Change {
    /// Each with its value as TOML. A named material's keys stand in its place.
    pub keys: BTreeMap<String, String>,
    /// That of the named material, which is 0 if it has none.
    pub material_id: Option<u8>,
    pub shape: Option<Shape>,
}

impl From<&str> for Target {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<u64> for Target {
    fn from(id: u64) -> Self {
        Self::Id(id)
    }
}

impl Target {
    pub(super) fn covers_name(&self, name: &str) -> bool {
        matches!(self, Self::Name(own) if own == name || own == "*")
    }

    pub(super) fn covers(&self, id: u64, name: &str) -> bool {
        *self == Self::Id(id) || self.covers_name(name)
    }

    /// The error for a target that covers none of the bodies, which have these names.
    pub(super) fn missing<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Error {
        let names: BTreeSet<&str> = names.into_iter().filter(|name| !name.is_empty()).collect();
        let remedy = match self {
            Self::Name(name) if !names.is_empty() => suggest::remedy(name, names),
            Self::Name(_) => "give a body that `name`".into(),
            Self::Id(_) => "count ids from 0".into(),
        };
        Error::invalid("body", format!("{self} is not there at that time: {remedy}"))
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Name(name) => write!(formatter, "{name:?}"),
            Self::Id(id) => write!(formatter, "{id}"),
        }
    }
}

impl Change {
    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    /// These bodies as it leaves them.
    pub fn applied_to(&self, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<Body>> {
        let changed = file::event::apply(self, bodies)?;
        let placed = ["position", "rotation"].into_iter().find(|key| self.has(key) && !self.has("keyframes"));
        match placed {
            Some(key) if changed.iter().any(Body::has_keyframes) => {
                Err(Error::invalid(key, "follows the body's keyframes: set those, or add `keyframes = []`"))
            }
            _ => Ok(changed),
        }
    }
}

impl Event {
    /// Removes the bodies.
    pub fn remove(time: f64, target: impl Into<Target>) -> Self {
        Self { time, target: target.into(), change: None }
    }

    /// Sets keys of the bodies, which are given as they would stand in a scene file's `[[body]]`. The others stay as they
    /// are at that time.
    pub fn set(time: f64, target: impl Into<Target>, keys: &str) -> Result<Self> {
        Ok(Self { time, target: target.into(), change: Some(file::event::read_keys(keys)?) })
    }

    pub(super) fn validate(&self) -> Result<()> {
        check::range("time", self.time, 0.0, MAX_TIME)
    }

    /// Acts now, and returns whether it found a body. It waits for the device if it needs the bodies' poses.
    pub(super) async fn act(&self, world: &mut World) -> Result<bool> {
        let handles = self.covered(world);
        let states =
            if self.needs_poses() { world.read_states_of(&handles)?.wait_async(world).await? } else { Vec::new() };
        self.act_on(&handles, &states, world).map(|()| !handles.is_empty())
    }

    pub(super) fn covered(&self, world: &World) -> Vec<BodyHandle> {
        let covered = world.bodies().filter(|(handle, body)| self.target.covers(handle.id(), &body.name));
        covered.map(|(handle, _)| handle).collect()
    }

    /// What it leaves out of a pose, or of the first keyframe, is as the body is now and not as it was born.
    pub(super) fn needs_poses(&self) -> bool {
        self.change
            .as_ref()
            .is_some_and(|change| ["position", "rotation", "keyframes"].iter().any(|key| change.has(key)))
    }

    /// Acts on the bodies that it covers. `states` are theirs if it needs their poses, and otherwise empty.
    pub(super) fn act_on(&self, handles: &[BodyHandle], states: &[BodyState], world: &mut World) -> Result<()> {
        let Some(change) = &self.change else { return world.remove_batch(handles) };
        let mut bodies = handles.iter().map(|&handle| world.body(handle).cloned()).collect::<Result<Vec<Body>>>()?;
        let amended = Amended {
            pose: ["position", "rotation"].iter().any(|key| change.has(key)),
            velocity: change.has("velocity"),
            angular_velocity: change.has("angular_velocity"),
            shape: change.shape.is_some(),
        };
        for (body, state) in bodies.iter_mut().zip(states) {
            (body.position, body.rotation) = (state.position, state.rotation);
        }
        world.amend(handles.iter().copied().zip(change.applied_to(bodies)?), amended)
    }

    /// The error of acting, with the event named in it.
    pub(super) fn blame(&self, error: Error) -> Error {
        match error {
            Error::Invalid { .. } => {
                Error::invalid("event", format!("at {} s, on body {}: {error}", self.time, self.target))
            }
            other => other,
        }
    }

    pub(super) fn warn_of_missing_body(&self) {
        let Self { time, target, .. } = self;
        log::warn!("the event at {time} s did nothing: body {target} had been removed, or was not yet born");
    }
}
