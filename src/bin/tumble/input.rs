//! The arguments that name a scene and a device.

use std::path::{Path, PathBuf};

use tumble::scene::{BUILT_INS, Loader, Scene, Simulation};
use tumble::{Backend, Error, Gpu, Snapshot, World, WorldBuilder, limits};

use crate::failure::{Failure, Outcome};
use crate::output_file::extension_of;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum BackendChoice {
    /// The GPU if there is one, else the CPU
    #[default]
    Auto,
    /// Any wgpu adapter, software ones included
    Gpu,
    /// The reference solver, in double precision
    Cpu,
}

/// Where simulations run.
#[derive(Clone)]
pub struct Device {
    pub gpu: Option<Gpu>,
}

impl Device {
    pub fn open(choice: BackendChoice) -> Outcome<Self> {
        let gpu = match choice {
            BackendChoice::Cpu => None,
            BackendChoice::Gpu => Some(Gpu::new()?),
            BackendChoice::Auto => {
                Gpu::new().inspect_err(|error| log::warn!("running on the CPU reference: {error}")).ok()
            }
        };
        Ok(Self { gpu })
    }

    pub fn builder(&self) -> WorldBuilder {
        match &self.gpu {
            Some(gpu) => World::builder().gpu(gpu.clone()),
            None => World::builder().backend(Backend::Cpu),
        }
    }

    pub fn max_bodies(&self) -> usize {
        self.gpu.as_ref().map_or(limits::MAX_BODIES, |gpu| Gpu::max_bodies(&gpu.device().limits()))
    }
}

/// What varies a scene.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneOptions {
    /// About how many bodies a built-in scene has
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// Varies a built-in scene's layout [default: 1]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Override a key, such as world.substeps=4 or body.ball.mass=50; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

pub const SCENE_HELP: &str = "A .toml file, a .tumble snapshot, or a name from `tumble scenes`";

/// What a `SCENE` argument stands for.
pub enum Source {
    Scene(Scene),
    Snapshot { path: PathBuf, snapshot: Box<Snapshot>, overrides: Vec<String> },
}

impl SceneOptions {
    /// Refuses a scene that the device cannot hold before it builds it.
    pub fn open(&self, scene: &Path, device: &Device) -> Outcome<Source> {
        let loader = self.set.iter().fold(Loader::new().max_bodies(device.max_bodies()), Loader::set);
        let name = scene.to_string_lossy();
        let built_in = BUILT_INS.iter().find(|built_in| built_in.name.eq_ignore_ascii_case(&name));
        if built_in.is_some() || !(name.contains(['.', '/', '\\']) || scene.exists()) {
            if built_in.is_some_and(|built_in| built_in.default_count.is_none()) && self.count.is_some() {
                log::warn!("`{name}` has a fixed size, so --count changes nothing");
            }
            return Ok(Source::Scene(loader.built_in(&name, self.count, self.seed.unwrap_or(1))?));
        }
        if self.count.is_some() || self.seed.is_some() {
            let remedy = "for a scene file use --set, as in --set emitter.count=500 or --set lattice.seed=2";
            return Err(Failure::BadInput(format!("{name}: --count and --seed are for built-in scenes; {remedy}")));
        }
        match extension_of(scene).as_str() {
            "tumble" => {
                let snapshot = Box::new(Snapshot::load(scene)?);
                Ok(Source::Snapshot { path: scene.into(), snapshot, overrides: self.set.clone() })
            }
            "obj" | "stl" | "glb" | "gltf" => Err(Failure::BadInput(format!(
                "{name}: a mesh is not a scene: name it in a scene file, as shape = {{ type = \"mesh\", file = \"…\" }}"
            ))),
            _ => Ok(Source::Scene(loader.load(scene)?)),
        }
    }
}

impl Source {
    pub fn start(&self, builder: WorldBuilder) -> Outcome<Simulation> {
        let (path, snapshot, overrides) = match self {
            Self::Scene(scene) => return Ok(Simulation::new(scene, builder)?),
            Self::Snapshot { path, snapshot, overrides } => (path, snapshot, overrides),
        };
        let mut simulation = Simulation::resume(snapshot, builder).map_err(|error| match error {
            Error::Invalid { .. } => Failure::BadInput(format!("{}: {error}", path.display())),
            other => other.into(),
        })?;
        if let Some(other) = overrides.iter().find(|assignment| assignment.trim_start().starts_with("body")) {
            return Err(Failure::BadInput(format!("--set {other}: a snapshot takes only world.KEY=VALUE")));
        }
        if !overrides.is_empty() {
            let mut scene = Scene::default();
            scene.settings = simulation.world().settings().clone();
            overrides.iter().try_for_each(|assignment| scene.set(assignment))?;
            simulation.world_mut().set_settings(scene.settings)?;
        }
        Ok(simulation)
    }
}
