//! The formats of `--out`. Each takes a frame at a time, and keeps none in memory.

mod csv;
mod glb;
mod npz;
mod spool;
mod surface;
mod vtk;

use std::io;
use std::path::{Path, PathBuf};

use tumble::{Body, BodyKind, BodyState, World};

use crate::failure::{Failure, Outcome};
use crate::output_file::{OutputFile, extension_of, write_failure};

/// Every body at one step, by id.
struct Frame<'a> {
    step: u64,
    time: f64,
    bodies: Vec<(&'a Body, &'a BodyState)>,
    /// The index of the first body that no earlier frame held. Ids count births, so all after it are new too.
    first_new: usize,
}

trait Format {
    fn frame(&mut self, frame: &Frame) -> io::Result<()>;
    /// Returns the file, complete but for its commit.
    fn finish(self: Box<Self>) -> io::Result<OutputFile>;
}

/// All the files that a run writes.
pub struct Exports {
    files: Vec<(PathBuf, Box<dyn Format>)>,
    next_id: u64,
}

impl Exports {
    pub fn create(paths: &[PathBuf]) -> Outcome<Self> {
        let files = paths.iter().map(|path| Ok((path.clone(), open(path)?)));
        Ok(Self { files: files.collect::<Outcome<_>>()?, next_id: 0 })
    }

    pub fn frame(&mut self, world: &World, states: &[BodyState]) -> Outcome {
        if self.files.is_empty() {
            return Ok(());
        }
        let frame = Frame {
            step: world.step_count(),
            time: world.time(),
            bodies: states.iter().map(|state| Ok((world.body(state.handle)?, state))).collect::<Outcome<_>>()?,
            first_new: states.partition_point(|state| state.handle.id() < self.next_id),
        };
        self.next_id = self.next_id.max(states.last().map_or(0, |state| state.handle.id() + 1));
        self.files.iter_mut().try_for_each(|(path, format)| format.frame(&frame).map_err(|error| failure(path, error)))
    }

    pub fn finish(self) -> Outcome {
        let finished =
            self.files.into_iter().map(|(path, format)| format.finish().map_err(|error| failure(&path, error)));
        finished.collect::<Outcome<Vec<_>>>()?.into_iter().try_for_each(OutputFile::commit)
    }
}

fn open(path: &Path) -> Outcome<Box<dyn Format>> {
    let file = || OutputFile::create(path);
    let refused = |error: io::Error| Failure::BadInput(format!("{}: {error}", path.display()));
    Ok(match extension_of(path).as_str() {
        "csv" => Box::new(csv::Csv::new(file()?).map_err(refused)?),
        "npz" => Box::new(npz::Npz::new(file()?, path).map_err(refused)?),
        "glb" => Box::new(glb::Glb::new(file()?, path).map_err(refused)?),
        "pvd" => Box::new(vtk::Series::new(file()?, path).map_err(refused)?),
        _ => {
            let formats = ".csv, .npz (NumPy), .glb (Blender) or .pvd (a VTK series for ParaView)";
            return Err(Failure::BadInput(format!("--out {}: end the name with {formats}", path.display())));
        }
    })
}

/// A format's own complaint comes with its own remedy.
fn failure(path: &Path, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::InvalidInput => Failure::Failed(format!("{}: {error}", path.display())),
        _ => write_failure(path, error),
    }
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

/// The extents of the shape's bounds, in its own frame.
fn size_of(body: &Body) -> [f64; 3] {
    let (min, max) = body.shape.bounds();
    (max - min).to_array()
}

pub fn xml_text(text: &str) -> String {
    let escaped = |c: char| if "<>&'\"".contains(c) { format!("&#{};", u32::from(c)) } else { c.into() };
    text.chars().filter(|c| !c.is_control()).map(escaped).collect()
}
