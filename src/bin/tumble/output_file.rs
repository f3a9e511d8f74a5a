//! Files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Outcome};

/// Takes the place of its path at [`commit`](Self::commit), and leaves nothing behind if dropped before.
pub struct OutputFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl OutputFile {
    /// Call it before the work, so that a bad path costs the user no time.
    pub fn create(path: &Path) -> Outcome<Self> {
        let open = || {
            // Writing through a link keeps the link.
            let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
            let existing = fs::metadata(&path).ok();
            if existing.as_ref().is_some_and(|found| !found.is_file() || found.permissions().readonly()) {
                return Err(io::Error::other("it is read-only, or not an ordinary file"));
            }
            let draft =
                tempfile::Builder::new().prefix(".tumble-").make_in(folder_of(&path), |at| File::create_new(at))?;
            if let Some(existing) = existing {
                draft.as_file().set_permissions(existing.permissions())?;
            }
            Ok(Self { path, draft: BufWriter::with_capacity(1 << 16, draft) })
        };
        open().map_err(|error: io::Error| {
            Failure::BadInput(format!(
                "{}: cannot be written ({error}): choose another path, in a folder that exists",
                path.display()
            ))
        })
    }

    pub fn commit(self) -> Outcome {
        let Self { path, draft } = self;
        let finish = || {
            let draft = draft.into_inner()?;
            draft.as_file().sync_all()?;
            draft.persist(&path).map(drop).map_err(io::Error::from)
        };
        finish().map_err(|error: io::Error| write_failure(&path, error))
    }

    /// Writes all of the file and commits it.
    pub fn finish_with(mut self, bytes: &[u8]) -> Outcome {
        self.write_all(bytes).map_err(|error| write_failure(&self.path, error))?;
        self.commit()
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

impl Seek for OutputFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.draft.seek(to)
    }
}

pub fn write_failure(path: &Path, error: impl Display) -> Failure {
    Failure::Failed(format!("{}: writing failed ({error}): free some space or choose another path", path.display()))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// In lower case, and empty if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
