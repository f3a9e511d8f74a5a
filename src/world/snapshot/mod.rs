//! Snapshots: a world's whole state, in a checked and versioned file.

mod transfer;
mod v1;

use std::io::{Read, Write};
use std::path::Path;

use crate::model::{Error, Result, Settings, Shape};

const MAGIC: &[u8; 8] = b"TUMBLE\r\n";
const VERSION: u32 = 1;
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
    data: v1::World,
    /// Decoded from `data.shapes`.
    shapes: Vec<Shape>,
}

impl Snapshot {
    /// Reads a file. A damaged, cut-off or newer one is refused with [`Error::File`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let refuse = |problem: String| Error::file(path, None, problem);
        let unreadable = |error: std::io::Error| refuse(format!("cannot be read: {error}"));
        let mut file = std::fs::File::open(path).map_err(unreadable)?;
        let mut bytes = Vec::new();
        (&mut file).take(HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        let (length, _) = read_header(&bytes).map_err(refuse)?;
        file.take(length.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
        Self::decode(&bytes).map_err(refuse)
    }

    /// Writes a file whole or not at all: if this fails or is killed, an earlier file stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let write = || -> std::io::Result<()> {
            // Made as any new file is, since the default for temporary files hides them from other users.
            let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
            file.write_all(&self.to_bytes())?;
            file.as_file().sync_all()?;
            file.persist(path)?;
            Ok(())
        };
        write().map_err(|error| Error::file(path, None, format!("cannot be written: {error}")))
    }

    /// The contents of a snapshot file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let payload = postcard::to_stdvec(&self.data).expect("plain data always serialises");
        let (length, checksum) = (payload.len() as u64, crc32fast::hash(&payload));
        [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), &payload].concat()
    }

    /// Reads the contents of a snapshot file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::decode(bytes).map_err(|problem| Error::invalid("snapshot", problem))
    }

    /// Stores data of your own with the snapshot, in place of any under that name.
    pub fn attach(&mut self, name: &str, bytes: Vec<u8>) {
        self.data.attachments.insert(name.to_owned(), bytes);
    }

    /// Data stored by [`attach`](Self::attach).
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.data.attachments.get(name).map(Vec::as_slice)
    }

    /// The number of steps that the world had taken.
    pub fn step(&self) -> u64 {
        self.data.clock.steps
    }

    /// The number of bodies of all kinds.
    pub fn body_count(&self) -> usize {
        self.data.slots.iter().filter(|slot| slot.body.is_some()).count()
    }

    /// The world's settings.
    pub fn settings(&self) -> Settings {
        (&self.data.settings).into()
    }

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let (length, checksum) = read_header(bytes)?;
        let payload = &bytes[HEADER_BYTES..];
        if (payload.len() as u64) < length {
            return Err(format!("is cut off after {} of {length} bytes: use an earlier snapshot", payload.len()));
        }
        let damaged = |cause: &dyn std::fmt::Display| format!("is damaged ({cause}): use an earlier snapshot");
        if payload.len() as u64 > length || crc32fast::hash(payload) != checksum {
            return Err(damaged(&"its checksum does not match"));
        }
        let data: v1::World = postcard::from_bytes(payload).map_err(|error| damaged(&error))?;
        let shapes = data.shapes.shapes().map_err(|error| damaged(&error))?;
        let snapshot = Self { data, shapes };
        snapshot.validate().map_err(|error| damaged(&error))?;
        Ok(snapshot)
    }
}

/// The payload's length and checksum.
fn read_header(bytes: &[u8]) -> Result<(u64, u32), String> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err("is not a Tumble snapshot: give a file that `--save` or `Snapshot::save` wrote".into());
    }
    let header = bytes.get(..HEADER_BYTES).ok_or("is cut off inside its header: use an earlier snapshot")?;
    let number =
        |range: std::ops::Range<usize>| header[range].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    match number(8..12) {
        1 => Ok((number(12..20), number(20..24) as u32)),
        version => {
            Err(format!("has format version {version}, and this release reads version {VERSION}: upgrade Tumble"))
        }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Snapshot");
        fields.field("bodies", &self.body_count()).field("step", &self.step()).finish_non_exhaustive()
    }
}
