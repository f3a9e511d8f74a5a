//! Writes the states of bodies and joints as CSV, NumPy arrays, binary glTF or a VTK series. `docs/exports.md` gives the formats.
//!
//! Each format takes a frame at a time, and keeps none in memory, but for the lengths of the joints in a `.glb`.
//! Start at [`Exports`].

mod csv;
mod glb;
mod joints;
mod npz;
mod pressure;
mod spool;
mod surface;
mod vtk;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use glam::DVec3;
#[cfg(all(feature = "run", feature = "pictures"))]
pub(crate) use npz::npy_header;

use crate::gpu::block_on;
use crate::output::{self, Draft, OutputFile, extension_of, write_failure};
use crate::{Batch, Body, BodyHandle, BodyKind, BodyState, Error, JointState, Result, World};
use joints::FrameJoint;

/// Every body of one world at one step, by id.
struct Frame<'a> {
    /// Its index, if it is of a batch.
    world: Option<u32>,
    step: u64,
    time: f64,
    gravity: DVec3,
    bodies: Vec<(Cow<'a, Body>, &'a BodyState)>,
    /// The index of the first body that no earlier frame held. Ids count births, so all after it are new too.
    first_new: usize,
    /// On each triangle of the static and kinematic meshes, if a format holds that.
    pressures: pressure::Pressures,
    /// By id, with those that are broken, if a format holds them.
    joints: Vec<FrameJoint<'a>>,
    /// As `first_new`, for the joints.
    first_new_joint: usize,
}

/// In one world, the ids from these on have been in no frame.
#[derive(Clone, Copy, Default)]
struct Unseen {
    body: u64,
    joint: u64,
    /// For a world of a batch, the generation that those ids are of.
    generation: u64,
}

impl<'a> Frame<'a> {
    /// `states` and `joints` are all of the world's, and `describe` gives a body's description.
    fn new(
        world: &'a World,
        (states, joints): (&'a [BodyState], &'a [JointState]),
        describe: impl Fn(BodyHandle) -> Result<Cow<'a, Body>>,
        unseen: &mut Unseen,
    ) -> Result<Self> {
        let frame = Self {
            world: None,
            step: world.step_count(),
            time: world.time(),
            gravity: world.settings().gravity,
            bodies: states.iter().map(|state| Ok((describe(state.handle)?, state))).collect::<Result<_>>()?,
            first_new: states.partition_point(|state| state.handle.id() < unseen.body),
            pressures: HashMap::new(),
            joints: joints.iter().map(|joint| FrameJoint::new(world, joint, states)).collect::<Result<_>>()?,
            first_new_joint: joints.partition_point(|joint| joint.handle.id() < unseen.joint),
        };
        unseen.body = unseen.body.max(states.last().map_or(0, |state| state.handle.id() + 1));
        unseen.joint = unseen.joint.max(joints.last().map_or(0, |joint| joint.handle.id() + 1));
        Ok(frame)
    }
}

/// An error of the kind `InvalidInput` is a limit of the format, and its message has the remedy.
trait Format: Send + Sync {
    /// Takes one step: of a lone world, or of every world of a batch in order.
    fn frame(&mut self, worlds: &[Frame]) -> io::Result<()>;

    fn holds_pressures(&self) -> bool {
        false
    }

    fn holds_joints(&self) -> bool {
        true
    }

    /// Whether it describes a body only once, and takes its id for the same body in every later frame.
    fn follows_ids(&self) -> bool {
        false
    }

    /// Everything that the export occupies if it is given this path.
    fn members(&self, path: &Path) -> Vec<PathBuf> {
        vec![path.into()]
    }

    /// Completes the drafts of those members.
    fn finish(self: Box<Self>, path: &Path) -> io::Result<Vec<Draft>>;
}

/// Files that take the same frames of one world or one batch, and appear together when they are finished.
///
/// Until then, and if this is dropped or fails, earlier files at those paths stay as they were.
///
/// ```
/// use tumble::export::Exports;
/// use tumble::{Backend, Body, Shape, World};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
/// let mut world = World::builder().backend(Backend::Cpu).build()?;
/// world.spawn(Body::dynamic(Shape::cube(1.0)))?;
/// let mut exports = Exports::create([folder.join("fall.csv"), folder.join("fall.glb")])?;
/// for _ in 0..3 {
///     world.step()?;
///     exports.add_frame(&mut world)?;
/// }
/// exports.finish()?;
/// assert_eq!(std::fs::read_to_string(folder.join("fall.csv")).unwrap().lines().count(), 1 + 3);
/// # Ok::<(), tumble::Error>(())
/// ```
pub struct Exports {
    files: Vec<(PathBuf, Box<dyn Format>)>,
    /// The identity of the latest frame's world, and its step.
    latest: Option<(u64, u64)>,
    /// By world.
    unseen: Vec<Unseen>,
    /// After a failed write the drafts may end in half a frame, so every later call returns this.
    failure: Option<Error>,
}

impl Exports {
    /// The extension chooses each format: `.csv`, `.joints.csv`, `.npz`, `.glb` or `.pvd`. A bad path is refused at once.
    pub fn create(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let files = paths.into_iter().map(|path| Ok((path.as_ref().into(), open(path.as_ref())?)));
        Ok(Self { files: files.collect::<Result<_>>()?, latest: None, unseen: Vec::new(), failure: None })
    }

    /// Adds the [gauges](World::add_gauges) that a VTK series needs for its pressures. Without this call, those of the first
    /// frame leave out the contacts that ended within its step.
    pub fn prepare(&self, world: &mut World) -> Result<()> {
        if self.holds_pressures() { pressure::gauge_meshes(world).map(drop) } else { Ok(()) }
    }

    /// As [`prepare`](Self::prepare), for a batch.
    pub fn prepare_batch(&self, batch: &mut Batch) -> Result<()> {
        if self.holds_pressures() { pressure::gauge_batch_meshes(batch).map(drop) } else { Ok(()) }
    }

    fn holds_pressures(&self) -> bool {
        self.files.iter().any(|(_, format)| format.holds_pressures())
    }

    /// Waits for the world's steps, and adds every body as it then is. The world must have stepped since the last
    /// frame. In `.npz` and `.glb` files, a body keeps the shape, mass and name that it had in its first frame.
    pub fn add_frame(&mut self, world: &mut World) -> Result<()> {
        let states = world.states()?;
        self.add_states(world, &states)
    }

    /// As [`add_frame`](Self::add_frame), for every world of a batch.
    pub fn add_batch_frame(&mut self, batch: &mut Batch) -> Result<()> {
        self.check_follows(batch.common())?;
        let worlds = batch.worlds_in(..)?;
        let states = block_on(batch.states_by_world(&worlds))?;
        let joints =
            if self.holds_joints() { batch.joint_states_by_world(&worlds)? } else { vec![Vec::new(); worlds.len()] };
        self.check_ids_hold(batch)?;
        let mut pressures = if self.holds_pressures() { pressure::read_batch(batch)? } else { Vec::new() }.into_iter();
        self.unseen.resize(worlds.len(), Unseen::default());
        (0..).zip(&mut self.unseen).for_each(|(world, unseen)| unseen.generation = batch.generation(world));
        let (batch, step, time) = (&*batch, batch.common().step_count(), batch.common().time());
        let frames =
            (0..).zip(states.iter().zip(&joints)).zip(&mut self.unseen).map(|((world, (states, joints)), unseen)| {
                let frame =
                    Frame::new(batch.record_of(world), (states, joints), |body| batch.own_body(world, body), unseen)?;
                Ok(Frame { world: Some(world), step, time, pressures: pressures.next().unwrap_or_default(), ..frame })
            });
        let frames = frames.collect::<Result<Vec<_>>>()?;
        self.write(batch.common(), &frames)
    }

    fn check_ids_hold(&self, batch: &Batch) -> Result<()> {
        let reborn = (0..).zip(&self.unseen).find(|(world, unseen)| unseen.generation != batch.generation(*world));
        let follower = self.files.iter().find(|(_, format)| format.follows_ids());
        let Some(((world, _), (path, _))) = reborn.zip(follower) else { return Ok(()) };
        let problem = format!(
            "follows bodies by id, and world {world} has been reset since bodies came or went: write .csv or .pvd, or \
             start a new file"
        );
        Err(Error::file(path, None, problem))
    }

    fn holds_joints(&self) -> bool {
        self.files.iter().any(|(_, format)| format.holds_joints())
    }

    fn check_follows(&self, world: &World) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        if self.latest.is_some_and(|latest| latest.0 != world.identity() || latest.1 >= world.step_count()) {
            return Err(Error::invalid("frame", "must be of a later step of the same world: step it, or start anew"));
        }
        Ok(())
    }

    /// `states` are those of all bodies at the world's latest step.
    pub(crate) fn add_states(&mut self, world: &mut World, states: &[BodyState]) -> Result<()> {
        self.check_follows(world)?;
        let pressures = if self.holds_pressures() { pressure::read(world)? } else { HashMap::new() };
        let wants_joints = world.joint_count() + world.broken_joints().len() > 0 && self.holds_joints();
        let joints = if wants_joints { world.joint_states()? } else { Vec::new() };
        self.unseen.resize(1, Unseen::default());
        let world = &*world;
        let frame =
            Frame::new(world, (states, &joints), |body| world.body(body).map(Cow::Borrowed), &mut self.unseen[0])?;
        self.write(world, &[Frame { pressures, ..frame }])
    }

    fn write(&mut self, world: &World, frames: &[Frame]) -> Result<()> {
        self.latest = Some((world.identity(), world.step_count()));
        let mut files = self.files.iter_mut();
        let written = files.try_for_each(|(path, format)| format.frame(frames).map_err(|error| failure(path, error)));
        written.inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// The step of the latest frame.
    pub fn last_step(&self) -> Option<u64> {
        self.latest.map(|(_, step)| step)
    }

    /// Puts all the files in place, or none. There must be at least one frame.
    pub fn finish(self) -> Result<()> {
        output::commit(self.into_drafts()?)
    }

    /// As [`finish`](Self::finish), for a run that failed: it replaces nothing, and returns the paths that it took. If
    /// `run.csv` exists, the frames go to `run-partial-1.csv`, or the next free number.
    pub fn finish_partial(mut self) -> Result<Vec<PathBuf>> {
        for (path, format) in &mut self.files {
            *path = output::partial_path(path, |path| format.members(path));
        }
        let paths = self.files.iter().map(|(path, _)| path.clone()).collect();
        self.finish().map(|()| paths)
    }

    pub(crate) fn into_drafts(self) -> Result<Vec<Draft>> {
        self.failure.map_or(Ok(()), Err)?;
        if self.latest.is_none() {
            return Err(Error::invalid("export", "has no frame: add one before finishing it"));
        }
        let mut drafts = Vec::new();
        for (path, format) in self.files {
            drafts.extend(format.finish(&path).map_err(|error| failure(&path, error))?);
        }
        Ok(drafts)
    }
}

impl std::fmt::Debug for Exports {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Exports").field("last_step", &self.last_step()).finish_non_exhaustive()
    }
}

fn open(path: &Path) -> Result<Box<dyn Format>> {
    let file = || OutputFile::create(path);
    let failed = |error| write_failure(path, error);
    Ok(match extension_of(path).as_str() {
        "csv" if extension_of(&path.with_extension("")) == "joints" => Box::new(joints::JointCsv::new(file()?)),
        "csv" => Box::new(csv::Csv::new(file()?)),
        "npz" => Box::new(npz::Npz::new(file()?, path).map_err(failed)?),
        "glb" => Box::new(glb::Glb::new(file()?, path).map_err(failed)?),
        "pvd" => Box::new(vtk::Series::new(file()?, path)?),
        _ => {
            let formats = ".csv, .npz (NumPy), .glb (Blender) or .pvd (a VTK series for ParaView)";
            return Err(Error::file(path, None, format!("end an export's name with {formats}")));
        }
    })
}

fn failure(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidInput => Error::Write { path: path.into(), problem: error.to_string() },
        _ => write_failure(path, error),
    }
}

/// Position, rotation, velocity and angular velocity.
pub(crate) fn state_numbers(state: &BodyState) -> impl Iterator<Item = f64> + use<> {
    let pose = state.position.to_array().into_iter().chain(state.rotation.to_array());
    pose.chain(state.velocity.to_array()).chain(state.angular_velocity.to_array())
}

/// 0 dynamic, 1 static, 2 kinematic.
fn kind_code(body: &Body) -> u8 {
    match body.kind {
        BodyKind::Dynamic => 0,
        BodyKind::Static => 1,
        _ => 2,
    }
}

/// Zero for a body that nothing can move.
fn mass_of(body: &Body) -> f64 {
    if body.kind == BodyKind::Dynamic { body.mass_properties().map_or(0.0, |properties| properties.mass) } else { 0.0 }
}

/// The extents of the shape's AABB, in its own frame.
fn size_of(body: &Body) -> [f64; 3] {
    let (min, max) = body.shape.bounds();
    (max - min).to_array()
}

/// Keeps a spreadsheet from taking the text for a formula.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}").into() } else { text.into() }
}

/// Escapes text for XML, which has no way to write control characters.
pub(crate) fn xml_text(text: &str) -> String {
    let escaped = |c: char| if "<>&'\"".contains(c) { format!("&#{};", u32::from(c)) } else { c.into() };
    text.chars().filter(|c| !c.is_control()).map(escaped).collect()
}
