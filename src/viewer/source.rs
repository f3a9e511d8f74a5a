//! Which scene is open, and whether its file has changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use web_time::Instant;

use super::lesson::topic_of;
use super::session::Session;
use super::{Host, models};
use crate::front_end::failure::{Failure, Outcome};
use crate::front_end::input::{Device, GridOptions, SceneOptions};
use crate::output::extension_of;
use crate::scene::{BUILT_INS, BuiltIn};

/// A changed file is left alone for this long, since an editor may still be writing it.
const SETTLING_TIME: Duration = Duration::from_millis(150);

#[derive(Clone)]
pub struct Source {
    /// A file, or the name of a built-in scene.
    scene: PathBuf,
    options: SceneOptions,
    grid: GridOptions,
    /// The contents of the file and of those that it names, unless they are on the disk.
    held: Vec<(PathBuf, Arc<[u8]>)>,
    /// The file's time and length when it was last looked at.
    stamp: Option<(SystemTime, u64)>,
    /// When that last changed, if it has not been read since.
    changed_at: Option<Instant>,
}

impl Source {
    pub fn new(scene: PathBuf, options: SceneOptions) -> Self {
        let mut source =
            Self { scene, options, grid: GridOptions::default(), held: Vec::new(), stamp: None, changed_at: None };
        source.stamp = source.read_stamp();
        source
    }

    /// The other scenes that are opened from this one are lone worlds again.
    pub fn in_grid(self, grid: GridOptions) -> Self {
        Self { grid, ..self }
    }

    /// The one scene among these files. Without one, the one glTF file, or else the one file.
    pub fn among(held: Vec<(PathBuf, Arc<[u8]>)>) -> Outcome<Self> {
        let rank = |path: &Path| match extension_of(path).as_str() {
            "toml" | "tumble" => 0,
            "gltf" | "glb" => 1,
            "obj" | "stl" => 2,
            _ => 3,
        };
        let paths = || held.iter().map(|(path, _)| path.as_path());
        let best = paths().map(rank).min();
        let scene = match paths().filter(|path| Some(rank(path)) == best).collect::<Vec<_>>()[..] {
            [] => return Err(Failure::BadInput("There was no file in that: give a scene or a model.".into())),
            // A bare word would be taken for the name of a built-in scene.
            [only] if only.extension().is_none() => Path::new(".").join(only),
            [only] => only.into(),
            [first, second, ..] => {
                let (first, second) = (first.display(), second.display());
                let remedy = "give one scene or model at a time, together with the files that it names";
                return Err(Failure::BadInput(format!("Both {first} and {second} could be opened: {remedy}.")));
            }
        };
        Ok(Self {
            scene,
            options: SceneOptions::default(),
            grid: GridOptions::default(),
            held,
            stamp: None,
            changed_at: None,
        })
    }

    /// With the same seed. Overrides are dropped, since they name the bodies of this scene.
    pub fn other_built_in(&self, name: &str, count: Option<usize>) -> Self {
        Self::new(name.into(), SceneOptions { count, seed: self.options.seed, ..SceneOptions::default() })
    }

    /// The file's folder, or the current one.
    pub fn folder(&self) -> &Path {
        self.scene.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
    }

    pub fn name(&self) -> String {
        self.built_in().map_or_else(
            || self.scene.file_stem().unwrap_or_default().to_string_lossy().into(),
            |scene| scene.name.into(),
        )
    }

    /// How many bodies were asked for, if the picker can change that.
    pub fn count(&self) -> Option<usize> {
        let default = self.built_in()?.default_count?;
        Some(self.options.count.unwrap_or(default))
    }

    /// With its shaders compiled.
    pub async fn start(&self, device: &Device, with_lesson: bool, host: &dyn Host) -> Outcome<Session> {
        host.show_progress(&format!("Loading {}", self.name()), None);
        let loader = self.options.loader(device);
        let loader = self.held.iter().fold(loader, |loader, (path, contents)| loader.file(path, contents.clone()));
        let mut start = match loader.open(&self.scene, self.options.count, self.options.seed) {
            Err(_) if models::is_model(&self.scene, &loader) => models::falling_copies(&self.scene, &loader)?.into(),
            opened => opened?,
        };
        let is_lone = self.grid.worlds.or(start.world_count()).is_none();
        let topic = (with_lesson && is_lone).then(|| topic_of(&self.scene, &self.options, &mut start)).flatten();
        let mut session = Session::new(start, self.grid.clone(), topic, device).await?;
        let progress = |done, all| host.show_progress("Compiling shaders", Some([done, all]));
        match &mut session.batch {
            Some((batch, _)) => batch.warm_up_async(progress).await?,
            None => session.world_mut().warm_up_async(progress).await?,
        }
        Ok(session)
    }

    /// True once for each change.
    pub fn has_changed(&mut self) -> bool {
        let stamp = self.read_stamp();
        if stamp != self.stamp {
            (self.stamp, self.changed_at) = (stamp, Some(Instant::now()));
        }
        self.changed_at.take_if(|since| since.elapsed() >= SETTLING_TIME).is_some()
    }

    pub fn built_in(&self) -> Option<&'static BuiltIn> {
        BUILT_INS.iter().find(|built_in| self.scene.as_os_str().eq_ignore_ascii_case(built_in.name))
    }

    fn read_stamp(&self) -> Option<(SystemTime, u64)> {
        let about = (self.built_in().is_none() && self.held.is_empty()).then(|| self.scene.metadata().ok())??;
        Some((about.modified().ok()?, about.len()))
    }
}
