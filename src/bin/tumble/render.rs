//! `tumble render`.

use std::fmt::Display;
use std::path::PathBuf;

use serde::Serialize;
use tumble::front_end::block_on;
use tumble::render::{Camera, Grid, Legend, Renderer, View};
use tumble::run::{Film, Footage};
use tumble::scene::Source;
use tumble::{Batch, Gpu, World};

use crate::basics::to_json;
use crate::failure::{Failure, Outcome};
use crate::input::{BackendChoice, Device, GridOptions, SCENE_HELP, SceneOptions};
use crate::look::{Look, parse_size};
use crate::teaching::Teaching;
use crate::{interrupt, terminal};

pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// How many steps to simulate; further ones, for a snapshot
    #[arg(long, value_name = "N", default_value_t = 0)]
    steps: u64,
    /// A .png of the last step, or an animated .gif of them all
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Draw the first step and every Kth, as well as the last; FILE.png becomes FILE-0000.png, FILE-0001.png, …
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Also write each frame's depths in metres, as float32: a .npy or a .pfm
    #[arg(long, value_name = "FILE")]
    depth: Option<PathBuf>,
    /// Also write each frame's body ids, plus 1: a .png with 24 bits in R, G and B, or a .npy
    #[arg(long, value_name = "FILE")]
    ids: Option<PathBuf>,
    /// In pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Where to simulate; drawing always needs an adapter
    #[arg(long, value_enum, default_value_t)]
    backend: BackendChoice,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    grid: GridOptions,
    #[command(flatten)]
    options: SceneOptions,
    #[command(flatten)]
    look: Look,
}

#[derive(Serialize)]
struct Report {
    scene: String,
    backend: &'static str,
    /// The one that drew.
    adapter: String,
    bodies: usize,
    /// Its number of worlds and their spacing, for a batch.
    #[serde(flatten)]
    grid: Option<GridReport>,
    steps: u64,
    size: [u32; 2],
    frames: u64,
    files: Vec<String>,
    /// As the flags take it, and as a pinhole camera.
    camera: serde_json::Value,
    legend: serde_json::Value,
    /// Its text and table.
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<serde_json::Value>,
}

#[derive(Serialize)]
struct GridReport {
    worlds: usize,
    spacing: f64,
}

pub fn run(args: &Args) -> Outcome {
    let (gpu, device) = open_devices(args.backend)?;
    let source = args.options.open(&args.scene, &device)?;
    let (report, camera) = match block_on(args.grid.start(&source, device.builder()))? {
        Some((batch, grid)) => draw_batch(args, &gpu, batch, grid)?,
        None => draw_alone(args, &gpu, source, &device)?,
    };
    terminal::say(if args.json { to_json(&report) } else { report.to_text(args, &camera) })?;
    interrupt::check()
}

fn draw_alone(args: &Args, gpu: &Gpu, mut source: Source, device: &Device) -> Outcome<(Report, Camera)> {
    let mut teaching = Teaching::of(&args.scene, &args.options, &args.look, &mut source);
    let mut simulation = source.start(device.builder())?;
    drop(source);
    let view = teaching.view(args.size()).unwrap_or_else(|| args.look.view_of(&mut simulation, args.size()))?;
    // A lesson aims the camera itself.
    let film = args.film(&view, teaching.report().is_none());

    let (mut renderer, bar) = (Renderer::new(gpu), args.begin(&film));
    let footage = film
        .execute_with(&mut renderer, &mut simulation, &mut *teaching.overlay(), |done| terminal::go_on(&bar, done))?;
    drop(bar);
    let report = Report::new(args, gpu, simulation.world(), &footage, &renderer.legend(simulation.world(), &view));
    Ok((Report { lesson: teaching.report(), ..report }, footage.camera))
}

fn draw_batch(args: &Args, gpu: &Gpu, mut batch: Batch, mut grid: Grid) -> Outcome<(Report, Camera)> {
    grid.fit(&mut batch)?;
    let camera = args.look.turn(Camera::default().upright_in(batch.common().settings().gravity));
    let view = args.look.view_through(grid.framing(camera, args.size()))?;
    let film = args.film(&view, true);

    let (mut renderer, bar) = (Renderer::new(gpu), args.begin(&film));
    let footage = film.execute_batch(&mut renderer, &mut batch, &mut grid, |done| terminal::go_on(&bar, done))?;
    drop(bar);
    let report = Report::new(args, gpu, batch.common(), &footage, &renderer.grid_legend(&batch, &grid, &view)?);
    let grid = Some(GridReport { worlds: batch.world_count(), spacing: grid.spacing() });
    Ok((Report { bodies: batch.body_count(), grid, ..report }, footage.camera))
}

impl Args {
    fn size(&self) -> [u32; 2] {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    fn film(&self, view: &View, frames_action: bool) -> Film {
        let film = Film::new(&self.out, view.clone(), self.size()).steps(self.steps).contacts(self.look.contacts);
        let film = self.every.into_iter().fold(film, Film::every);
        let film = self.ids.iter().fold(self.depth.iter().fold(film, Film::depth), Film::ids);
        // The legend's font comes with the viewer, so a build without it leaves the legend to `--json`.
        #[cfg(feature = "viewer")]
        let film = if self.look.no_legend { film } else { film.paint_legend(tumble::viewer::legend::stamp) };
        let [target, distance] = self.look.leaves_open().map(|is_open| is_open && frames_action);
        film.frame_action(target, distance)
    }

    /// Catches Ctrl-C, and shows the progress.
    fn begin(&self, film: &Film) -> indicatif::ProgressBar {
        interrupt::catch();
        terminal::progress(&self.scene.to_string_lossy(), film.total_steps())
    }
}

impl Report {
    fn new(args: &Args, gpu: &Gpu, world: &World, footage: &Footage, legend: &Legend) -> Self {
        let (camera, size) = (footage.camera, args.size());
        let [yaw, pitch, fov] =
            [camera.yaw, camera.pitch, camera.field_of_view].map(|angle| (angle.to_degrees() * 1e6).round() / 1e6);
        Self {
            scene: args.scene.to_string_lossy().into(),
            backend: if world.gpu().is_some() { "gpu" } else { "cpu" },
            adapter: gpu.name(),
            bodies: world.body_count(),
            grid: None,
            steps: world.step_count(),
            size,
            frames: footage.frames,
            files: footage.files.iter().map(|path| path.display().to_string()).collect(),
            camera: serde_json::json!({
                "target": camera.target, "distance": camera.distance, "yaw": yaw, "pitch": pitch, "fov": fov,
                "up": camera.up, "eye": camera.eye(), "axes": camera.axes(),
                "focal_length": f64::from(size[1]) / 2.0 / (camera.field_of_view / 2.0).tan(),
            }),
            legend: serde_json::json!({ "title": legend.title, "entries": legend.entries }),
            lesson: None,
        }
    }

    fn to_text(&self, args: &Args, camera: &Camera) -> String {
        let span = |files: &[String]| match files {
            [first, .., last] => format!("{first} to {last}"),
            only => only.concat(),
        };
        // Each kind of depth or id image has a file for each frame, and they come after the pictures.
        let (frames, kinds) = (self.frames as usize, args.depth.iter().chain(&args.ids).count());
        let (pictures, layers) = self.files.split_at(self.files.len() - kinds * frames);
        let files = [pictures].into_iter().chain(layers.chunks(frames)).map(span).collect::<Vec<_>>().join(", ");
        let ([width, height], step) = (self.size, terminal::count(self.steps));
        let drawn = if frames == 1 { format!("step {step}") } else { format!("{frames} frames up to step {step}") };
        let target = camera.target.to_array().map(|coordinate| (coordinate * 1e3).round() / 1e3 + 0.0);
        let spacing =
            self.grid.as_ref().map_or(String::new(), |grid| format!(" --spacing {}", terminal::figure(grid.spacing)));
        let camera = format!(
            "--target {},{},{} --distance {}{spacing}",
            target[0],
            target[1],
            target[2],
            terminal::figure(camera.distance)
        );
        terminal::table([["Wrote".into(), format!("{files}: {drawn}, at {width}x{height}")], ["Camera".into(), camera]])
    }
}

/// The device that draws, and where to simulate: the same one, or the CPU.
pub fn open_devices(backend: BackendChoice) -> Outcome<(Gpu, Device)> {
    let gpu = Gpu::new().map_err(|error| match error {
        tumble::Error::NoAdapter(cause) => no_driver(cause),
        other => other.into(),
    })?;
    let device = Device::given(&gpu, backend);
    Ok((gpu, device))
}

/// The library's advice, but without the CPU backend as a way out, since that cannot draw.
pub fn driver_advice() -> String {
    format!(
        "{}. Without a GPU, install a software driver (Debian and Ubuntu: `apt install mesa-vulkan-drivers libvulkan1`)",
        Gpu::DRIVER_ADVICE
    )
}

pub fn no_driver(cause: impl Display) -> Failure {
    Failure::Failed(format!(
        "pictures need a graphics driver, and none was found ({cause}). {}. `tumble run` needs none",
        driver_advice()
    ))
}
