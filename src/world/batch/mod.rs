//! The public [`Batch`]: many copies of one scene.
//!
//! It owns a [`World`], whose registry describes one copy and whose backend holds them all. So the host's work in a step
//! does not depend on how many there are, unless the worlds [may diverge](members).

mod checks;
mod gauges;
mod members;
mod outset;
mod own;
mod read;
mod replies;
mod saved;
mod selection;
mod shown;
mod substeps;
mod write;

use std::any::Any;
use std::collections::BTreeMap;
use std::pin::Pin;

pub(super) use outset::Outset;
pub use read::WorldFailure;
pub(super) use replies::BatchLog;
pub(super) use saved::Past;
pub use selection::Selection;
use selection::Slots;

use super::{Awaited, Snapshot, World, WorldBuilder};
use crate::gpu::block_on;
use crate::model::batch::{BatchCommand, Copies};
use crate::model::command::{Command, Edits};
use crate::model::limits::{MAX_JOINTS, MAX_WORLDS};
use crate::model::state::BodyProperties;
use crate::model::variant::Variant;
use crate::model::{Body, BodyHandle, Error, Joint, JointHandle, Result};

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
    /// If the worlds may diverge, the record that each begins with. They then keep what is written to them themselves.
    first_record: Option<Box<World>>,
    /// If they begin in the middle of a run.
    outset: Option<Outset>,
    /// See [`slot_count`](Self::slot_count).
    slot_count: u32,
    pub(crate) script: Option<Box<dyn Script>>,
}

/// It can be sent to another thread wherever a device can.
#[cfg(not(target_family = "wasm"))]
pub(crate) type Acting<'a> = Pin<Box<dyn Future<Output = Result<()>> + Send + 'a>>;
#[cfg(target_family = "wasm")]
pub(crate) type Acting<'a> = Pin<Box<dyn Future<Output = Result<()>> + 'a>>;

/// What a scene does to a batch's worlds as they run.
pub(crate) trait Script: Any + Send + Sync {
    fn before_step<'a>(&'a mut self, batch: &'a mut Batch) -> Acting<'a>;
    fn after_step(&mut self, batch: &mut Batch) -> Result<()>;
    fn reset(&mut self, worlds: &[u32]);
    /// Bodies that stand for the places where it will add others.
    fn markers(&self) -> Vec<Body>;
    /// The snapshot has just been taken of the batch.
    fn attach_to(&mut self, snapshot: &mut Snapshot, batch: &mut Batch) -> Result<()>;
}

/// A batch's script beside the batch, which gets it back even if a future that holds both is dropped.
struct Lent<'a> {
    script: Option<Box<dyn Script>>,
    batch: &'a mut Batch,
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        self.batch.script = self.script.take();
    }
}

impl Batch {
    /// `worlds` copies of these bodies and joints. A joint joins two bodies by index, or the second to the world.
    ///
    /// The [tuning](World::tuning) is chosen here, as for a lone world of these bodies, and holds for every world
    /// whatever is written later. A write that asks for more substeps logs a warning. But if there is a trajectory or a
    /// joint that can break, each world has a clock and a tuning of its own.
    pub fn new(
        builder: WorldBuilder,
        worlds: usize,
        bodies: impl IntoIterator<Item = Body>,
        joints: impl IntoIterator<Item = (Option<usize>, usize, Joint)>,
    ) -> Result<Self> {
        Self::start(builder, worlds, bodies, joints, None)
    }

    /// If a script is to act on the worlds, `forecast` stands for the bodies that it will add.
    pub(crate) fn start(
        builder: WorldBuilder,
        worlds: usize,
        bodies: impl IntoIterator<Item = Body>,
        joints: impl IntoIterator<Item = (Option<usize>, usize, Joint)>,
        forecast: Option<&[Body]>,
    ) -> Result<Self> {
        let mut world = builder.build()?;
        forecast.into_iter().for_each(|bodies| world.expect(bodies));
        let handles = world.spawn_batch(bodies)?;
        let handle = |index: usize| {
            let problem = || format!("is on body {index}, and there are {}: count them from 0", handles.len());
            handles.get(index).copied().ok_or_else(|| Error::invalid("joint", problem()))
        };
        let joints = joints.into_iter().map(|(a, b, joint)| Ok((a.map(handle).transpose()?, handle(b)?, joint)));
        let joints = world.add_joints(joints.collect::<Result<Vec<_>>>()?)?;
        Self::fill(world, worlds, joints, forecast.is_some(), None)
    }

    /// Sends the world's queued edits as those of every world. `joints` are its own, by slot.
    fn fill(
        mut world: World,
        worlds: usize,
        joints: Vec<JointHandle>,
        is_scripted: bool,
        outset: Option<Outset>,
    ) -> Result<Self> {
        if !(1..=MAX_WORLDS).contains(&worlds) {
            return Err(Error::invalid("worlds", format!("is {worlds}: use a number from 1 to {MAX_WORLDS}")));
        }
        let (mut spawned, room) = (world.registry.take_edits().unwrap_or_default(), world.registry.room);
        let slot_count = spawned.bodies.len() as u32;
        if slot_count == 0 && !is_scripted {
            return Err(Error::invalid("worlds", "have no body: give the scene at least one"));
        }
        // A world's first slot does what must be done once for that world, so even an empty one has it.
        spawned.free_others(world.registry.extents().map(|slots| slots.max(1)));
        check_room(room, worlds, &spawned)?;
        world.weigh_newborn();
        let can_break = world.registry.joints.entries().any(|(_, entry)| entry.properties.can_break());
        let may_diverge = is_scripted || can_break || !world.registry.courses.is_empty();
        let [bodies, colliders] = [spawned.bodies.len(), spawned.colliders.len()].map(|count| count as u32);
        let copies = Copies { worlds: worlds as u32, bodies, colliders, joints: joints.len() as u32, may_diverge };
        world.batch_log = Some(BatchLog::new(copies));
        world.send(Command::Batch(BatchCommand::Fill(copies, spawned.clone())), Awaited::Edit, None)?;
        let mut batch = Self {
            world,
            copies,
            spawned,
            joints,
            own_bodies: BTreeMap::new(),
            own_masses: BTreeMap::new(),
            own_joints: BTreeMap::new(),
            variants: vec![Variant::default(); worlds],
            has_warned_of_substeps: false,
            first_record: None,
            outset,
            slot_count,
            script: None,
        };
        if may_diverge {
            batch.enrol_members(room / worlds);
        }
        Ok(batch)
    }

    /// How many worlds it has.
    pub fn world_count(&self) -> usize {
        self.copies.worlds as usize
    }

    /// How many bodies all the worlds have between them.
    pub fn body_count(&self) -> usize {
        match self.members() {
            [] => self.world_count() * self.world.body_count(),
            members => members.iter().map(|member| member.world.body_count()).sum(),
        }
    }

    /// The length of the body axis: the most slots that any world has used since it began. It is the number of the scene's
    /// bodies, unless there are emitters.
    pub fn slot_count(&self) -> usize {
        self.slot_count as usize
    }

    /// What the worlds have in common: the settings, tuning, device and step count, and the bodies and joints as they were
    /// given. A body's id is its index, and so is a joint's.
    ///
    /// Its statistics and warnings cover all the worlds. So do its [pose buffers](World::pose_buffers), which have one
    /// world's slots after another's. Each world has as many there, and emitters make that number grow.
    pub fn common(&self) -> &World {
        &self.world
    }

    /// As [`World::step`], for every world that has not failed. A world's failure is no error: see
    /// [`failures`](Self::failures). A scene's events, emitters and regions wait for the device when they would alone.
    pub fn step(&mut self) -> Result<()> {
        block_on(self.step_async())
    }

    /// As [`step`](Self::step), without blocking the thread.
    pub async fn step_async(&mut self) -> Result<()> {
        if let Lent { script: Some(script), batch } = &mut self.lend_script() {
            script.before_step(batch).await?;
        }
        self.members_mut().iter_mut().for_each(|member| member.world.registry.retire_broken_joints());
        self.flush_async().await?;
        self.world.step_async().await?;
        self.with_script(|script, batch| script.after_step(batch)).unwrap_or(Ok(()))
    }

    /// As [`World::poll`].
    pub fn poll(&mut self) -> Result<()> {
        self.world.poll()
    }

    /// As [`World::flush`]. Only what is written to worlds with clocks of their own waits for this, a step or a
    /// read of that world.
    pub fn flush(&mut self) -> Result<()> {
        block_on(self.flush_async())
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
        self.flush_async().await?;
        self.world.warm_up_async(progress).await
    }

    /// Puts these worlds back to their first poses and velocities, with no contact, force or failure. They keep their
    /// masses, materials and motors. Their clocks start again, their joints are mended, and all that the scene's events,
    /// emitters and regions have done is undone.
    pub fn reset(&mut self, worlds: impl Into<Selection>) -> Result<()> {
        let mut worlds = self.worlds_in(worlds)?;
        worlds.sort_unstable();
        worlds.dedup();
        if worlds.is_empty() {
            return Ok(());
        }
        self.world.poll()?;
        self.script.iter_mut().for_each(|script| script.reset(&worlds));
        if self.copies.may_diverge { self.reset_members(&worlds) } else { self.send_reset(&worlds) }
    }

    fn send_reset(&mut self, worlds: &[u32]) -> Result<()> {
        self.world.send(Command::Batch(BatchCommand::Reset(worlds.into())), Awaited::Reset(worlds.into()), None)
    }

    /// `None` if there is no script.
    pub(crate) fn with_script<T>(&mut self, act: impl FnOnce(&mut dyn Script, &mut Self) -> T) -> Option<T> {
        let Lent { script, batch } = &mut self.lend_script();
        Some(act(script.as_deref_mut()?, batch))
    }

    fn lend_script(&mut self) -> Lent<'_> {
        Lent { script: self.script.take(), batch: self }
    }

    pub(crate) fn worlds_in(&self, selection: impl Into<Selection>) -> Result<Vec<u32>> {
        selection.into().among("worlds", self.copies.worlds)
    }

    fn bodies_in(&self, selection: impl Into<Selection>) -> Result<Slots> {
        selection.into().slots_among(self.slot_count)
    }

    /// The body that one of the chosen slots stands for in this world, if it is there.
    fn occupant(&self, world: u32, slot: u32, chosen: &Slots) -> Option<BodyHandle> {
        let body = self.record_of(world).handle_at(slot)?;
        (self.is_of_scene(body) || !chosen.pinned.contains(&(slot as usize))).then_some(body)
    }

    /// Whether the worlds began with this body, so that a reset brings it back.
    fn is_of_scene(&self, body: BodyHandle) -> bool {
        body.id < self.world.registry.next_id
    }

    fn joints_in(&self, selection: impl Into<Selection>) -> Result<Vec<u32>> {
        selection.into().among("joints", self.copies.joints)
    }
}

/// `room` is for the bodies of all the worlds.
fn check_room(room: usize, worlds: usize, spawned: &Edits) -> Result<()> {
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
