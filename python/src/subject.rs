//! What Python's `Worlds` steps: a batch, or a lone world.

use tumble::scene::{Sample, Simulation};
use tumble::{Batch, BodyHandle, JointHandle, Result, Selection, Snapshot, World, WorldBuilder};

use crate::calls::{Failure, Outcome};

pub enum Subject {
    Lone(Box<Lone>),
    Batch(Box<Batch>),
}

pub struct Lone {
    pub simulation: Simulation,
    /// Those that Python has not taken yet.
    pub samples: Vec<Sample>,
}

/// Some bodies or joints of each world.
pub struct Chosen {
    pub ids: Vec<usize>,
    /// Those that were chosen by name. In a batch such a slot stands only for the body that it began with.
    pub named: Vec<usize>,
}

impl From<&Chosen> for Selection {
    fn from(chosen: &Chosen) -> Self {
        Self::from(&chosen.ids[..]).pinning(chosen.named.iter().copied())
    }
}

impl Subject {
    pub fn lone(mut simulation: Simulation) -> Self {
        if !simulation.columns().is_empty() {
            simulation.keep_samples();
        }
        Self::Lone(Box::new(Lone { simulation, samples: Vec::new() }))
    }

    pub fn batch(mut batch: Batch) -> Self {
        batch.keep_samples();
        Self::Batch(Box::new(batch))
    }

    /// With `copies`, the snapshot must be of a lone world.
    pub fn restore(snapshot: &Snapshot, copies: Option<usize>, builder: WorldBuilder) -> Outcome<Self> {
        Ok(match (snapshot.world_count(), copies) {
            (Some(_), None) => Self::batch(builder.restore_batch(snapshot)?),
            (Some(_), Some(_)) => return Err(Failure::bad_input("the snapshot is of a batch: give the world to copy")),
            (None, None) => Self::lone(Simulation::resume(snapshot, builder)?),
            (None, Some(worlds)) => Self::batch(builder.restore_copies(snapshot, worlds)?),
        })
    }

    pub fn common(&self) -> &World {
        match self {
            Self::Lone(lone) => lone.simulation.world(),
            Self::Batch(batch) => batch.common(),
        }
    }

    pub fn step(&mut self) -> Result<()> {
        match self {
            Self::Lone(lone) => lone.simulation.step(),
            Self::Batch(batch) => batch.step(),
        }
    }

    pub fn wait(&mut self) -> Result<()> {
        match self {
            Self::Lone(lone) => lone.world().wait(),
            Self::Batch(batch) => batch.wait(),
        }
    }

    pub fn snapshot(&mut self) -> Result<Snapshot> {
        match self {
            Self::Lone(lone) => lone.simulation.snapshot(),
            Self::Batch(batch) => batch.snapshot(),
        }
    }

    /// Each body's id and name, in order of id. For a batch, each slot and the name of the body that it began with.
    pub fn bodies(&self) -> Vec<(u64, String)> {
        let world = self.common();
        if let Self::Batch(batch) = self {
            let name = |slot| Some(world.body(world.handle_at(slot)?).ok()?.name.clone());
            return (0..batch.slot_count() as u32).map(|slot| (slot.into(), name(slot).unwrap_or_default())).collect();
        }
        let mut bodies: Vec<_> = world.bodies().map(|(handle, body)| (handle.id(), body.name.clone())).collect();
        bodies.sort_unstable();
        bodies
    }

    /// Likewise for the joints, with those that have broken. In a lone world only the device can list those.
    pub fn joints(&mut self) -> Result<Vec<(u64, String)>> {
        let mut joints: Vec<_> = match self {
            Self::Lone(lone) => {
                let handles = lone.joint_handles()?.into_iter();
                handles.map(|joint| Ok((joint.id(), lone.world().joint(joint)?.name.clone()))).collect::<Result<_>>()?
            }
            Self::Batch(batch) => {
                let world = batch.common();
                let handles =
                    world.joints().map(|(joint, _)| joint).chain(world.broken_joints().iter().map(|it| it.joint));
                handles.filter_map(|joint| Some((joint.id(), world.joint(joint).ok()?.name.clone()))).collect()
            }
        };
        joints.sort_unstable();
        Ok(joints)
    }
}

impl Lone {
    pub fn world(&mut self) -> &mut World {
        self.simulation.world_mut()
    }

    /// Waits for the device, and moves the samples out of the simulation.
    pub fn gather_samples(&mut self) -> Result<()> {
        // Samples from before a failure are still good. Without any, taking them reports it.
        let _ = self.world().wait();
        self.simulation.take_samples().map(|samples| self.samples.extend(samples))
    }

    /// The bodies with these ids, once for each time that the one world is among `worlds`.
    pub fn bodies(&self, worlds: &[usize], Chosen { ids, .. }: &Chosen) -> Outcome<Vec<BodyHandle>> {
        let handles = self.simulation.world().bodies().map(|(handle, _)| handle).collect();
        find(handles, BodyHandle::id, "body", &ids.repeat(worlds.len()))
    }

    /// Likewise for joints.
    pub fn joints(&mut self, worlds: &[usize], ids: &[usize]) -> Outcome<Vec<JointHandle>> {
        find(self.joint_handles()?, JointHandle::id, "joint", &ids.repeat(worlds.len()))
    }

    fn joint_handles(&mut self) -> Result<Vec<JointHandle>> {
        let world = self.world();
        if world.broken_joints().is_empty() {
            return Ok(world.joints().map(|(handle, _)| handle).collect());
        }
        Ok(world.joint_states()?.iter().map(|state| state.handle).collect())
    }
}

fn find<H: Copy + Ord>(mut handles: Vec<H>, id_of: fn(H) -> u64, thing: &str, ids: &[usize]) -> Outcome<Vec<H>> {
    handles.sort_unstable();
    let found = ids.iter().map(|&id| match handles.binary_search_by_key(&(id as u64), |&handle| id_of(handle)) {
        Ok(index) => Ok(handles[index]),
        Err(_) => Err(Failure::bad_input(format!("{thing} {id} has been removed: leave it out"))),
    });
    found.collect()
}
