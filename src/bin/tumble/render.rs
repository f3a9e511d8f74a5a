//! `tumble render`.

use std::fmt::Display;
use std::path::PathBuf;

use serde::Serialize;
use tumble::Gpu;
use tumble::render::{Camera, Renderer};
use tumble::run::Film;
use tumble::scene::Source;

use crate::basics::to_json;
use crate::failure::{Failure, Outcome};
use crate::input::{BackendChoice, Device, SCENE_HELP, SceneOptions};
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

pub fn run(args: &Args) -> Outcome {
    let (gpu, device) = open_devices(args.backend)?;
    let (name, size) = (args.scene.to_string_lossy(), args.size.unwrap_or(DEFAULT_SIZE));
    let Opened { mut source, steps_before, steps_left } = open(args, &device)?;
    let mut teaching = Teaching::of(&args.scene, &args.options, &args.look, &mut source);
    let mut simulation = source.start(device.builder())?;
    drop(source);
    let view = teaching.view(size).unwrap_or_else(|| args.look.view_of(&mut simulation, size))?;
    let film = Film::new(&args.out, view.clone(), size).steps(steps_left).contacts(args.look.contacts);
    let film = args.every.into_iter().fold(film, Film::every);
    let film = args.ids.iter().fold(args.depth.iter().fold(film, Film::depth), Film::ids);
    let [target, distance] = args.look.leaves_open();
    // A lesson aims the camera itself.
    let film = if teaching.report().is_some() { film } else { film.frame_action(target, distance) };
    // The legend's font comes with the viewer, so a build without it leaves the legend to `--json`.
    #[cfg(feature = "viewer")]
    let film = if args.look.no_legend { film } else { film.paint_legend(tumble::viewer::legend::stamp) };

    interrupt::catch();
    let mut renderer = Renderer::new(&gpu);
    let bar = terminal::progress(&name, film.total_steps());
    let footage = film
        .execute_with(&mut renderer, &mut simulation, &mut *teaching.overlay(), |done| terminal::go_on(&bar, done))?;
    drop(bar);

    let (world, camera) = (simulation.world(), footage.camera);
    let legend = renderer.legend(world, &view);
    let [yaw, pitch, fov] =
        [camera.yaw, camera.pitch, camera.field_of_view].map(|angle| (angle.to_degrees() * 1e6).round() / 1e6);
    let report = Report {
        scene: name.into(),
        backend: if world.gpu().is_some() { "gpu" } else { "cpu" },
        adapter: gpu.name(),
        bodies: world.body_count(),
        steps: steps_before + world.step_count(),
        size,
        frames: footage.frames,
        files: footage.files.iter().map(|path| path.display().to_string()).collect(),
        camera: serde_json::json!({
            "target": camera.target, "distance": camera.distance, "yaw": yaw, "pitch": pitch, "fov": fov,
            "up": camera.up, "eye": camera.eye(), "axes": camera.axes(),
            "focal_length": f64::from(size[1]) / 2.0 / (camera.field_of_view / 2.0).tan(),
        }),
        legend: serde_json::json!({ "title": legend.title, "entries": legend.entries }),
        lesson: teaching.report(),
    };
    terminal::say(if args.json { to_json(&report) } else { report.to_text(args, &camera) })?;
    interrupt::check()
}

/// What is drawn, the steps that it stands for already, and those that the film is to take.
struct Opened {
    source: Source,
    steps_before: u64,
    steps_left: u64,
}

/// The snapshot of a batch takes its steps here, and its worlds are then drawn side by side.
fn open(args: &Args, device: &Device) -> Outcome<Opened> {
    let source = args.options.open(&args.scene, device)?;
    let Some(worlds) = source.world_count() else {
        return Ok(Opened { source, steps_before: 0, steps_left: args.steps });
    };
    let is_png = args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if !is_png || args.every.is_some() || args.look.contacts {
        let remedy = "give a .png without --every or --contacts, or choose one world with --world";
        return Err(Failure::BadInput(format!("a batch is drawn only as a still of its bodies: {remedy}")));
    }
    let mut batch = source.start_batch(device.builder(), worlds)?;
    interrupt::catch();
    let bar = terminal::progress(&args.scene.to_string_lossy(), args.steps);
    for _ in (0..args.steps).take_while(|&done| terminal::go_on(&bar, done)) {
        batch.step()?;
    }
    batch.failures()?.iter().for_each(|failure| log::warn!("world {} is left out: {}", failure.world, failure.error));
    Ok(Opened { source: batch.side_by_side(..)?.into(), steps_before: batch.common().step_count(), steps_left: 0 })
}

impl Report {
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
        let camera = format!(
            "--target {},{},{} --distance {}",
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
