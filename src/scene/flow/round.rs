//! The emitters' and regions' turn in one world, and what they have done in it so far.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::{Clearance, Flow, Placed, Region, Volume, covering};
use crate::model::command::Zone;
use crate::scene::{Scene, file};
use crate::{Body, BodyHandle, BodyKind, Error, Result, Snapshot, World};

/// Emitters and regions act before every step whose number is a multiple of this. They must wait for the device
/// to learn which bodies are near them, and fixed step numbers keep the result repeatable.
const ROUND_STEPS: u64 = 8;
const ATTACHMENT: &str = "tumble.simulation";
const ATTACHMENT_VERSION: u8 = 1;

/// A scene's emitters and regions, as a run has them.
#[derive(Default)]
pub struct Running {
    /// Them as a scene file. A new run reads them from here as a resumed one does, so both build their hulls and meshes
    /// from the same numbers.
    text: String,
    pub flow: Flow,
}

/// What they have done in one world. After their text, its fields are version 1 of the attachment.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    /// By each emitter.
    born: Vec<u64>,
    pub removed: u64,
    pub waiting: u64,
}

/// A turn that is due.
pub struct Round {
    /// By each emitter, the bodies that should have been born by now.
    due: Vec<u64>,
    /// Those of the emitters that owe any.
    reaches: Vec<Volume>,
    /// Where the bodies are that it must know of.
    pub zones: Vec<Zone>,
}

fn damaged() -> Error {
    Error::invalid("snapshot", "has damaged emitters: use another copy")
}

fn record_in(snapshot: &Snapshot) -> Result<(String, Tally)> {
    match snapshot.attachment(ATTACHMENT) {
        None => Ok(Default::default()),
        Some([ATTACHMENT_VERSION, bytes @ ..]) => postcard::from_bytes(bytes).map_err(|_| damaged()),
        Some(_) => Err(Error::invalid("snapshot", "has emitters from a newer release: update Tumble")),
    }
}

impl Tally {
    pub fn emitted(&self) -> u64 {
        self.born.iter().fold(0, |sum, &born| sum.saturating_add(born))
    }
}

impl Running {
    pub fn new(scene: &Scene) -> Result<Self> {
        let text = Scene { flow: scene.flow.clone(), ..Scene::default() }.to_toml();
        Ok(Self { flow: file::read_flow(&text)?, text })
    }

    pub fn resume(snapshot: &Snapshot) -> Result<Self> {
        let (text, _) = record_in(snapshot)?;
        Ok(Self { flow: file::read_flow(&text).map_err(|_| damaged())?, text })
    }

    /// That of a world which has taken no step.
    pub fn first_tally(&self) -> Tally {
        Tally { born: vec![0; self.flow.emitters.len()], ..Tally::default() }
    }

    pub fn tally_in(&self, snapshot: &Snapshot) -> Result<Tally> {
        Some(record_in(snapshot)?.1).filter(|tally| tally.born.len() == self.flow.emitters.len()).ok_or_else(damaged)
    }

    pub fn attach(&self, tally: &Tally, snapshot: &mut Snapshot) {
        let bytes = postcard::to_extend(&(&self.text, tally), vec![ATTACHMENT_VERSION]);
        snapshot.attach(ATTACHMENT, bytes.expect("plain data always encodes"));
    }

    pub fn is_emitting(&self, tally: &Tally) -> bool {
        self.flow.emitters.iter().zip(&tally.born).any(|(emitter, &born)| born < emitter.count.unwrap_or(u64::MAX))
    }

    /// Whether a region will remove a body whose middle is at `point`, if nothing stops it on the way.
    #[cfg(feature = "run")]
    pub fn will_remove(&self, point: DVec3, velocity: DVec3, gravity: DVec3) -> bool {
        self.flow.regions.iter().any(|region| region.lies_ahead_of(point, velocity, gravity))
    }

    /// The turn that comes before the world's next step, if one does.
    pub fn round(&self, tally: &Tally, world: &World) -> Option<Round> {
        if !world.step_count().is_multiple_of(ROUND_STEPS) {
            return None;
        }
        let Flow { emitters, regions } = &self.flow;
        let due: Vec<u64> = emitters.iter().map(|emitter| emitter.due(world.time())).collect();
        let emitting = emitters.iter().zip(due.iter().zip(&tally.born)).filter(|(_, (due, born))| born < due);
        let mut reaches: Vec<_> = emitting.map(|(emitter, _)| emitter.reach()).collect();
        let zones: Vec<_> = regions.iter().map(Region::zone).chain(covering(&mut reaches)).collect();
        (!zones.is_empty()).then_some(Round { due, reaches, zones })
    }

    /// Removes and spawns bodies. `found` is what [`World::bodies_in`] gives for the round's zones.
    pub fn act(
        &self,
        Round { due, reaches, .. }: &Round,
        found: Vec<(BodyHandle, DVec3, DQuat)>,
        tally: &mut Tally,
        world: &mut World,
    ) -> Result<()> {
        let Flow { emitters, regions } = &self.flow;
        let mut leaving: Vec<BodyHandle> = Vec::new();
        let mut clearance = Clearance::new(reaches);
        for (handle, position, rotation) in found {
            let placed = Placed { body: world.body(handle)?, position, rotation };
            if placed.body.kind == BodyKind::Dynamic && regions.iter().any(|region| region.removes(placed.middle())) {
                leaving.push(handle);
            } else {
                clearance.add(placed)?;
            }
        }
        let mut newborn: Vec<Body> = Vec::new();
        let mut born = tally.born.clone();
        for ((emitter, born), &due) in emitters.iter().zip(&mut born).zip(due).filter(|((_, born), due)| **born < **due)
        {
            let batch = emitter.births(*born..due, world.step_count(), &mut clearance)?;
            *born += batch.len() as u64;
            newborn.extend(batch);
        }

        world.remove_batch(&leaving)?;
        tally.removed = tally.removed.saturating_add(leaving.len() as u64);
        world.spawn_batch(newborn)?;
        tally.waiting = due.iter().zip(&born).fold(0, |sum, (due, &born)| sum.saturating_add(due.saturating_sub(born)));
        tally.born = born;
        Ok(())
    }
}
