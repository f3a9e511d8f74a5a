//! The public [`Batch`]: many copies of one scene.
//!
//! It owns a [`World`], whose registry describes one copy and whose backend holds them all. So the host's work in a step
//! does not depend on how many there are.

mod own;
mod read;
mod replies;
mod saved;
mod selection;
mod shown;
mod substeps;
mod write;

use std::collections::BTreeMap;

pub use read::WorldFailure;
pub(super) use replies::BatchLog;
pub(super) use saved::Past;
pub use selection::Selection;

use super::{Awaited, World, WorldBuilder};
use crate::gpu::{Gpu, block_on};
use crate::model::batch::{BatchCommand, Copies};
use crate::model::command::{Command, Edits};
use crate::model::limits::{MAX_BODIES, MAX_JOINTS, MAX_WORLDS};
use crate::model::state::BodyProperties;
use crate::model::variant::Variant;
use crate::model::{Body, Error, Joint, JointHandle, Result};

/// Copies of one scene that are stepped together, and never meet. Each world gives the very bits that it would give
/// alone, whatever the others do. `docs/batches.md` is its manual.
///
/// Worlds, bodies and joints are named by their indices, and chosen by a [`Selection`]. Arrays are flat, with the world as
/// the leading axis. Steps, writes and resets are queued in order, and reads wait for the device.
///
/// ```
/// use tumble::{Batch, Body, Shape, World, glam::DVec3};
///
/// let bodies = [Body::fixed(Shape::Plane), Body::dynamic(Shape::cube(1.0)).at([0.0, 0.5, 0.0])];
/// let mut batch = Batch::new(World::builder(), 3, bodies, [])?;
/// batch.set_velocities(.., 1, &[1.0, 2.0, 3.0].map(|speed| (speed * DVec3::X, DVec3::ZERO)))?;
/// for _ in 0..60 {
///     batch.step()?;
/// }
/// batch.reset(1)?;
/// let slid: Vec<f64> = batch.states(.., 1)?.iter().map(|cube| cube.position.x).collect();
/// assert!(slid[1] == 0.0 && slid[2] > 8.0 * slid[0]);
/// # Ok::<(), tumble::Error>(())
/// ```
pub struct Batch {
    world: World,
    copies: Copies,
    /// What spawned each world. Its three lists are by slot, which is also the index.
    spawned: Edits,
    joints: Vec<JointHandle>,
    /// By world and index, those that have been given values of their own.
    own_bodies: BTreeMap<[u32; 2], BodyProperties>,
    own_masses: BTreeMap<[u32; 2], f64>,
    own_joints: BTreeMap<[u32; 2], Joint>,
    /// By world.
    variants: Vec<Variant>,
    has_warned_of_substeps: bool,
}

impl Batch {
    /// `worlds` copies of these bodies and joints. A joint joins two bodies by index, or the second to the world.
    ///
    /// The [tuning](World::tuning) is chosen here, as for a lone world of these bodies, and holds for every world
    /// whatever is written later. A write that asks for more substeps logs a warning.
    /// Trajectories and joints that can break are refused.
    pub fn new(
        builder: WorldBuilder,
        worlds: usize,
        bodies: impl IntoIterator<Item = Body>,
        joints: impl IntoIterator<Item = (Option<usize>, usize, Joint)>,
    ) -> Result<Self> {
        if !(1..=MAX_WORLDS).contains(&worlds) {
            return Err(Error::invalid("worlds", format!("is {worlds}: use a number from 1 to {MAX_WORLDS}")));
        }
        let mut world = builder.build()?;
        let handles = world.spawn_batch(bodies)?;
        let handle = |index: usize| {
            let problem = || format!("is on body {index}, and there are {}: count them from 0", handles.len());
            handles.get(index).copied().ok_or_else(|| Error::invalid("joint", problem()))
        };
        let joints = joints.into_iter().map(|(a, b, joint)| Ok((a.map(handle).transpose()?, handle(b)?, joint)));
        let joints = world.add_joints(joints.collect::<Result<Vec<_>>>()?)?;

        let spawned = world.registry.take_edits().unwrap_or_default();
        check_supported(&world, &spawned)?;
        check_room(&world, worlds, &spawned)?;
        world.weigh_newborn();
        let [bodies, colliders] = [spawned.bodies.len(), spawned.colliders.len()].map(|count| count as u32);
        let copies = Copies { worlds: worlds as u32, bodies, colliders, joints: joints.len() as u32 };
        world.batch_log = Some(BatchLog::new(copies));
        world.send(Command::Batch(BatchCommand::Fill(copies, spawned.clone())), Awaited::Edit, None)?;
        Ok(Self {
            world,
            copies,
            spawned,
            joints,
            own_bodies: BTreeMap::new(),
            own_masses: BTreeMap::new(),
            own_joints: BTreeMap::new(),
            variants: vec![Variant::default(); worlds],
            has_warned_of_substeps: false,
        })
    }

    /// How many worlds it has.
    pub fn world_count(&self) -> usize {
        self.copies.worlds as usize
    }

    /// What the worlds have in common: the settings, tuning, device and step count, and the bodies and joints as they were
    /// given. A body's id is its index, and so is a joint's.
    ///
    /// Its statistics and warnings cover all the worlds. So do its [pose buffers](World::pose_buffers), which have one
    /// world's bodies after another's.
    pub fn common(&self) -> &World {
        &self.world
    }

    /// As [`World::step`], for every world that has not failed. A world's failure is no error: see
    /// [`failures`](Self::failures).
    pub fn step(&mut self) -> Result<()> {
        block_on(self.step_async())
    }

    /// As [`step`](Self::step), without blocking the thread.
    pub async fn step_async(&mut self) -> Result<()> {
        self.world.step_async().await
    }

    /// As [`World::poll`].
    pub fn poll(&mut self) -> Result<()> {
        self.world.poll()
    }

    /// As [`World::wait`].
    pub fn wait(&mut self) -> Result<()> {
        block_on(self.wait_async())
    }

    /// As [`World::wait_async`].
    pub async fn wait_async(&mut self) -> Result<()> {
        self.world.wait_async().await
    }

    /// As [`World::warm_up`].
    pub fn warm_up(&mut self) -> Result<()> {
        block_on(self.warm_up_async(|_, _| ()))
    }

    /// As [`World::warm_up_async`].
    pub async fn warm_up_async(&mut self, progress: impl FnMut(usize, usize)) -> Result<()> {
        self.world.warm_up_async(progress).await
    }

    /// Puts these worlds back to their first poses and velocities, with no contact, force or failure. They keep their
    /// masses, materials and motors. Only the list of worlds goes to the device.
    pub fn reset(&mut self, worlds: impl Into<Selection>) -> Result<()> {
        let mut worlds = self.worlds_in(worlds)?;
        worlds.sort_unstable();
        worlds.dedup();
        if worlds.is_empty() {
            return Ok(());
        }
        self.world.poll()?;
        self.world.send(Command::Batch(BatchCommand::Reset(worlds.clone())), Awaited::Reset(worlds), None)
    }

    pub(crate) fn worlds_in(&self, selection: impl Into<Selection>) -> Result<Vec<u32>> {
        selection.into().among("worlds", self.copies.worlds)
    }

    fn bodies_in(&self, selection: impl Into<Selection>) -> Result<Vec<u32>> {
        selection.into().among("bodies", self.copies.bodies)
    }

    fn joints_in(&self, selection: impl Into<Selection>) -> Result<Vec<u32>> {
        selection.into().among("joints", self.copies.joints)
    }
}

/// Refuses what the host would have to follow for each world.
fn check_supported(world: &World, spawned: &Edits) -> Result<()> {
    if spawned.bodies.is_empty() {
        return Err(Error::invalid("worlds", "have no body: give the scene at least one"));
    }
    if let Some(&slot) = world.registry.courses.keys().next() {
        let body = world.registry.describe(slot);
        let problem = format!("cannot yet have keyframes or a shake, as {body} does: give it a velocity instead");
        return Err(Error::invalid("worlds", problem));
    }
    if let Some(edit) = spawned.joints.iter().find(|edit| edit.joint.is_some_and(|it| it.properties.can_break())) {
        let problem = format!(
            "cannot yet have joints that break, as joint {} can: leave out its break_force and break_torque",
            edit.slot
        );
        return Err(Error::invalid("worlds", problem));
    }
    Ok(())
}

fn check_room(world: &World, worlds: usize, spawned: &Edits) -> Result<()> {
    let room = world.gpu().map_or(MAX_BODIES, |gpu| Gpu::max_bodies(&gpu.device().limits()));
    let parts = spawned.bodies.len().max(spawned.colliders.len());
    for (each, room, things) in [(parts, room, "bodies or parts"), (spawned.joints.len(), MAX_JOINTS, "joints")] {
        if each > room / worlds {
            return Err(Error::TooLarge(format!(
                "it has {worlds} worlds of {each} {things}, and there is room for {room} in all: use at most {} worlds",
                room / each
            )));
        }
    }
    Ok(())
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Batch");
        fields.field("worlds", &self.copies.worlds).field("common", &self.world).finish_non_exhaustive()
    }
}
