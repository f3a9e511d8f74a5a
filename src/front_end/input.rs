//! The arguments that name a scene and a device.

use std::path::Path;

use crate::front_end::failure::{Failure, Outcome};
use crate::gpu::IN_BROWSER;
use crate::render::Grid;
use crate::scene::{Loader, Source};
use crate::{Backend, Batch, Gpu, World, WorldBuilder, limits};

/// WebAssembly has 4 GiB of memory. The viewer takes up to 6 kB of it for a body, with its twin in compare mode.
const MOST_IN_BROWSER: usize = 1 << 19;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum BackendChoice {
    /// A hardware GPU if there is one, else the CPU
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
        Ok(match choice {
            BackendChoice::Cpu => Self { gpu: None },
            BackendChoice::Gpu => Self { gpu: Some(Gpu::new()?) },
            BackendChoice::Auto => match Gpu::new() {
                Ok(gpu) => Self::given(&gpu, choice),
                Err(error) => {
                    log::warn!("running on the CPU reference: {error}");
                    Self { gpu: None }
                }
            },
        })
    }

    /// For when a device is open already, as it is for drawing.
    pub fn given(gpu: &Gpu, choice: BackendChoice) -> Self {
        let prefers_cpu = choice == BackendChoice::Auto && gpu.is_software();
        if prefers_cpu {
            log::warn!(
                "running on the CPU reference, which is faster than a software adapter; {} uses the adapter",
                super::text::option("backend", "gpu")
            );
        }
        Self { gpu: (choice != BackendChoice::Cpu && !prefers_cpu).then(|| gpu.clone()) }
    }

    pub fn builder(&self) -> WorldBuilder {
        match &self.gpu {
            Some(gpu) => World::builder().gpu(gpu.clone()),
            None => World::builder().backend(Backend::Cpu),
        }
    }

    pub fn max_bodies(&self) -> usize {
        let on_device = self.gpu.as_ref().map_or(limits::MAX_BODIES, |gpu| Gpu::max_bodies(&gpu.device().limits()));
        if IN_BROWSER { on_device.min(MOST_IN_BROWSER) } else { on_device }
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
    /// Take this world alone from the snapshot of a batch
    #[arg(long, value_name = "K")]
    pub world: Option<usize>,
}

/// What makes a picture show several worlds.
#[derive(Clone, Default, clap::Args)]
pub struct GridOptions {
    /// Draw N copies of the scene or snapshot side by side, as a batch's snapshot is
    #[arg(long, value_name = "N")]
    pub worlds: Option<usize>,
    /// From each of those worlds to the next, m [default: chosen to keep them apart]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub spacing: Option<f64>,
}

impl GridOptions {
    /// The batch and its grid, unless the source is to be a lone world.
    pub async fn start(&self, source: &Source, builder: WorldBuilder) -> Outcome<Option<(Batch, Grid)>> {
        let Some(worlds) = self.worlds.or(source.world_count()) else {
            let refusal = || {
                Failure::BadInput(format!(
                    "a spacing is for several worlds: give {} too",
                    super::text::option("worlds", "N")
                ))
            };
            return self.spacing.map_or(Ok(None), |_| Err(refusal()));
        };
        let bodies = source.scene().map_or(1, |scene| scene.bodies.len()).saturating_mul(worlds);
        if IN_BROWSER && bodies > MOST_IN_BROWSER {
            let most = super::text::count(MOST_IN_BROWSER);
            return Err(Failure::BadInput(format!("a page holds at most {most} bodies in all: use fewer worlds")));
        }
        let batch = source.start_batch_async(builder, worlds).await?;
        let grid = self.spacing.into_iter().try_fold(Grid::new(&batch, ..)?, Grid::with_spacing)?;
        Ok(Some((batch, grid)))
    }
}

pub const SCENE_HELP: &str = "A .toml, .gltf or .glb scene, a .tumble snapshot, or a name from `tumble scenes`";

impl SceneOptions {
    /// It refuses a scene that the device cannot hold before it builds it.
    pub fn loader(&self, device: &Device) -> Loader {
        let loader = self.set.iter().fold(Loader::new().max_bodies(device.max_bodies()), Loader::set);
        self.world.into_iter().fold(loader, Loader::world)
    }

    pub fn open(&self, scene: &Path, device: &Device) -> Outcome<Source> {
        Ok(self.loader(device).open(scene, self.count, self.seed)?)
    }
}
