//! Where scenes, meshes and their buffers are read from: the disk, or files that the caller holds in memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Contents by path.
#[derive(Clone, Default)]
pub struct HeldFiles(BTreeMap<PathBuf, Arc<[u8]>>);

impl HeldFiles {
    #[cfg(feature = "scene")]
    pub fn insert(&mut self, path: &Path, contents: Arc<[u8]>) {
        self.0.insert(plain(path), contents);
    }
}

impl std::fmt::Debug for HeldFiles {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(self.0.keys()).finish()
    }
}

/// The files of one scene. If none are held, they are those on the disk.
#[derive(Default)]
pub struct Files {
    held: HeldFiles,
    /// For each file that was found by its name alone, the path that was asked for.
    stand_ins: RefCell<HashMap<PathBuf, PathBuf>>,
}

impl From<HeldFiles> for Files {
    fn from(held: HeldFiles) -> Self {
        Self { held, stand_ins: RefCell::default() }
    }
}

impl Files {
    /// The contents of the held file for this path, or `None` if the disk is to be read. An error is words that follow
    /// the path.
    ///
    /// A browser tells a file's name and not its folder. So a file that is held under a bare name also answers for that
    /// name in any one folder, and in any letter case.
    pub fn held(&self, path: &Path) -> Result<Option<&[u8]>, String> {
        let (files, path) = (&self.held.0, plain(path));
        if files.is_empty() {
            return Ok(None);
        }
        if let Some(contents) = files.get(&path) {
            return Ok(Some(contents));
        }
        let wanted = path.file_name().unwrap_or_default();
        let (name, contents) = (files.iter().find(|(name, _)| name.as_os_str().eq_ignore_ascii_case(wanted)))
            .ok_or("is not among the files that were given: give it together with the scene")?;
        match self.stand_ins.borrow_mut().entry(name.clone()).or_insert_with(|| path.clone()) {
            other if *other != path => Err(format!("has the same name as {}: rename one of them", other.display())),
            _ => Ok(Some(contents)),
        }
    }

    #[cfg(feature = "scene")]
    pub fn current_folder(&self) -> Folder<'_> {
        Folder { files: self, path: Path::new("") }
    }

    /// The folder that holds this file.
    pub fn beside<'a>(&'a self, file: &'a Path) -> Folder<'a> {
        Folder { files: self, path: file.parent().unwrap_or(Path::new("")) }
    }
}

/// Where the paths in a file start from.
#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub files: &'a Files,
    pub path: &'a Path,
}

/// Without any `./`.
fn plain(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
