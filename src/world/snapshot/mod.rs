//! Snapshots: a world's whole state, in a checked and versioned file. `docs/snapshots.md` describes the format.
//!
//! A version-1 payload is migrated to the sections of version 2 (`v1`), sections are turned into the one in-memory form
//! (`v2`), and that is checked (`validate`) before a world is made of it (`transfer`).

mod batch;
mod copies;
mod joints;
mod sections;
mod stored;
mod transfer;
mod v1;
mod v2;
mod validate;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use super::Clock;
use super::batch::Outset;
use super::joints::SavedJoints;
use crate::model::command::Uses;
use crate::model::geometry::store::ShapeTable;
use crate::model::state::Dynamics;
use crate::model::tuning::Demand;
use crate::model::{Body, BodyHandle, Error, Result, Settings};
pub(super) use batch::{SavedWorld, with_motors_of};
use sections::{Refusal, Sections};

const MAGIC: &[u8; 8] = b"TUMBLE\r\n";
/// The version that is written. Every earlier one is read too.
const VERSION: u32 = 2;
/// The magic, the version, the payload's length and its CRC-32, all little-endian.
const HEADER_BYTES: usize = 24;

/// Everything needed to resume a world. On the same device the resumed run equals the unbroken one bit for bit, and
/// it opens on either backend.
///
/// ```
/// use tumble::{Backend, Body, Shape, Snapshot, World};
///
/// let mut world = World::builder().backend(Backend::Cpu).build()?;
/// let ball = world.spawn(Body::dynamic(Shape::sphere(0.5)))?;
/// world.step()?;
/// let bytes = world.snapshot()?.to_bytes();
///
/// let mut resumed = World::builder().backend(Backend::Cpu).restore(&Snapshot::from_bytes(&bytes)?)?;
/// assert_eq!(resumed.state(ball)?, world.state(ball)?);
/// # Ok::<(), tumble::Error>(())
/// ```
pub struct Snapshot {
    settings: Settings,
    clock: Clock,
    demand: Demand,
    uses: Uses,
    next_id: u64,
    /// The present or latest body of each slot.
    handles: Vec<BodyHandle>,
    /// In slot order.
    bodies: Vec<SavedBody>,
    /// The bodies' shapes, each once.
    shapes: ShapeTable,
    joints: SavedJoints,
    dynamics: Dynamics,
    /// Each unused slot, after the number of steps until it can be used.
    unused_bodies: Vec<(u64, u32)>,
    unused_colliders: Vec<(u64, u32)>,
    attachments: BTreeMap<String, Vec<u8>>,
    /// Empty unless it is of a batch. The fields above then hold what its worlds have in common, and `dynamics` is blank.
    worlds: Vec<SavedWorld>,
    /// For a batch whose worlds may diverge, and began in the middle of a run.
    outset: Option<Outset>,
}

struct SavedBody {
    slot: u32,
    /// As it was last set. The live pose and velocity are in [`Snapshot::dynamics`].
    description: Body,
    /// The index of the description's shape in [`Snapshot::shapes`].
    shape: u32,
    /// The slots of its colliders.
    colliders: Vec<u32>,
}

impl Snapshot {
    /// Reads a file. One that is damaged, cut off, or holds anything that this release does not know is refused with
    /// [`Error::File`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let refuse = |problem: String| Error::file(path, None, problem);
        let unreadable = |error: std::io::Error| refuse(format!("cannot be read: {error}"));
        let mut file = std::fs::File::open(path).map_err(unreadable)?;
        let mut bytes = Vec::new();
        (&mut file).take(HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        let length = Header::read(&bytes).map_err(refuse)?.length;
        file.take(length.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
        Self::decode(&bytes).map_err(refuse)
    }

    /// Writes a file whole or not at all: if this fails or is killed, an earlier file stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::output::write(path, self.to_bytes())
    }

    /// The contents of a snapshot file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let payload = v2::write(self).to_bytes();
        let (length, checksum) = (payload.len() as u64, crc32fast::hash(&payload));
        [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), &payload].concat()
    }

    /// Reads the contents of a snapshot file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::decode(bytes).map_err(|problem| Error::invalid("snapshot", problem))
    }

    /// Stores data of your own with the snapshot, in place of any under that name.
    pub fn attach(&mut self, name: &str, bytes: Vec<u8>) {
        self.attachments.insert(name.to_owned(), bytes);
    }

    /// Data stored by [`attach`](Self::attach).
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.attachments.get(name).map(Vec::as_slice)
    }

    /// The number of steps that the world had taken.
    pub fn step(&self) -> u64 {
        self.clock.steps
    }

    /// The number of bodies of all kinds.
    pub fn body_count(&self) -> usize {
        self.bodies.len()
    }

    /// The world's settings.
    pub fn settings(&self) -> Settings {
        self.settings.clone()
    }

    /// An error is words that follow the file's name.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let Header { version, length, checksum } = Header::read(bytes)?;
        let payload = &bytes[HEADER_BYTES..];
        if (payload.len() as u64) < length {
            return Err(format!("is cut off after {} of {length} bytes: use an earlier snapshot", payload.len()));
        }
        let read = || {
            if payload.len() as u64 > length || crc32fast::hash(payload) != checksum {
                return Err(Refusal::damaged("its checksum does not match"));
            }
            let sections = if version == 1 { v1::migrate(payload)? } else { Sections::from_bytes(payload)? };
            let snapshot = v2::read(sections, None)?;
            snapshot.validate().map_err(Refusal::damaged)?;
            Ok(snapshot)
        };
        read().map_err(|refusal| refusal.to_string())
    }
}

struct Header {
    version: u32,
    /// Of the payload, as is `checksum`.
    length: u64,
    checksum: u32,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self, String> {
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err("is not a Tumble snapshot: give a file that `--save` or `Snapshot::save` wrote".into());
        }
        let header = bytes.get(..HEADER_BYTES).ok_or("is cut off inside its header: use an earlier snapshot")?;
        let number =
            |range: std::ops::Range<usize>| header[range].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        match number(8..12) as u32 {
            version @ 1..=VERSION => Ok(Self { version, length: number(12..20), checksum: number(20..24) as u32 }),
            version => Err(format!(
                "has format version {version}, and this release reads 1 to {VERSION}: upgrade Tumble for version {} or \
                 later, or use an earlier snapshot",
                VERSION + 1
            )),
        }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Snapshot");
        fields.field("bodies", &self.body_count()).field("step", &self.step()).finish_non_exhaustive()
    }
}
