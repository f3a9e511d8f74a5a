//! What the fuzz targets share.

use std::path::PathBuf;
use std::sync::LazyLock;

/// Writes the bytes to a file of this name, in a folder that the process has to itself.
pub fn scratch_file(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let path = FOLDER.path().join(name);
    // Writing over a file makes some file systems flush it.
    let _ = std::fs::remove_file(&path);
    std::fs::write(&path, bytes).unwrap();
    path
}
