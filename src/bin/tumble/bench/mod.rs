//! `tumble bench`.

mod plot;
mod suite;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::basics::{Basics, percentile, row, to_json, warn_of_tuning};
use crate::canvas::Canvas;
use crate::failure::Outcome;
use crate::input::{BackendChoice, Device, SceneOptions};
use crate::render::{DEFAULT_SIZE, open_devices};
use crate::terminal::{count, figure, say, table};
use crate::{interrupt, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Each a .toml file, a .tumble snapshot, or a name from `tumble scenes`
    #[arg(value_name = "SCENE", default_value = "pile", conflicts_with = "suite")]
    scenes: Vec<PathBuf>,
    /// How many steps to time
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u64).range(1..))]
    steps: u64,
    /// Time the standard scenes at sizes that suit the device, up to --count; write a table and a plot
    #[arg(long)]
    suite: bool,
    /// The suite's table; its plot goes beside it, as .svg [default: tumble-bench.md]
    #[arg(long, value_name = "FILE.md", requires = "suite")]
    out: Option<PathBuf>,
    /// Draw a picture after each step, and time the two together
    #[arg(long)]
    render: bool,
    /// That picture's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", requires = "render", value_parser = crate::look::parse_size)]
    size: Option<[u32; 2]>,
    /// Where to simulate
    #[arg(long, value_enum, default_value_t)]
    backend: BackendChoice,
    /// Print one JSON object for each scene
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    basics: Basics,
    ms_p50: f64,
    ms_p99: f64,
    body_steps_per_second: f64,
    /// The median time to record and submit a step. On the CPU there is no such thing.
    host_ms_per_step: Option<f64>,
    /// From opening the device to the end of the first step.
    startup_ms: f64,
    #[serde(serialize_with = "as_object")]
    stages_ms: Vec<(&'static str, f64)>,
    dispatches_per_step: u32,
    device_bytes: u64,
    replays: u32,
}

fn as_object<S: serde::Serializer>(entries: &[(&'static str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().copied())
}

/// An open device, and what all the measurements on it share.
struct Bench<'a> {
    args: &'a Args,
    device: Device,
    /// Set by `--render`.
    drawing_device: Option<tumble::Gpu>,
    time_to_open: Duration,
}

pub fn run(args: &Args) -> Outcome {
    let opening = Instant::now();
    let (drawing_device, device) = match args.render {
        true => open_devices(args.backend).map(|(gpu, device)| (Some(gpu), device))?,
        false => (None, Device::open(args.backend)?),
    };
    let bench = Bench { args, device, drawing_device, time_to_open: opening.elapsed() };
    interrupt::catch();
    if args.suite {
        return suite::run(&bench);
    }
    for (index, scene) in args.scenes.iter().enumerate() {
        let report = bench.measure(scene, &args.options)?;
        let gap = if index > 0 { "\n" } else { "" };
        say(if args.json { to_json(&report) } else { format!("{gap}{}", report.to_text()) })?;
        interrupt::check()?;
    }
    Ok(())
}

impl Bench<'_> {
    /// Waits for each step, as a frame would, so that each has a time of its own.
    fn measure(&self, scene: &Path, options: &SceneOptions) -> Outcome<Report> {
        let (began, name) = (Instant::now(), scene.to_string_lossy());
        let bar = terminal::progress(&name, self.args.steps);
        let mut simulation = options.open(scene, &self.device)?.start(self.device.builder().profile(true))?;
        warn_of_tuning(simulation.world(), &mut None);
        simulation.world_mut().warm_up()?;
        let size = self.args.size.unwrap_or(DEFAULT_SIZE);
        let mut canvas = self.drawing_device.as_ref().map(|gpu| Canvas::new(gpu, &mut simulation, size)).transpose()?;

        let (mut frames, mut recordings, mut stages_ms) = (Vec::new(), Vec::new(), Vec::new());
        let (mut startup, mut body_steps) = (None, 0.0);
        while frames.is_empty() || ((frames.len() as u64) < self.args.steps && !interrupt::requested()) {
            let start = Instant::now();
            simulation.step()?;
            recordings.push(milliseconds(start.elapsed()));
            simulation.world_mut().wait()?;
            add_stages(&mut stages_ms, &simulation.world().stats().stage_ms);
            if let Some(canvas) = &mut canvas {
                let drawing = Instant::now();
                canvas.draw(simulation.world_mut())?;
                add_stages(&mut stages_ms, &[("draw", milliseconds(drawing.elapsed()))]);
            }
            frames.push(milliseconds(start.elapsed()));
            startup.get_or_insert_with(|| self.time_to_open + began.elapsed());
            body_steps += simulation.world().body_count() as f64;
            bar.inc(1);
        }

        let (total, steps) = (frames.iter().sum::<f64>(), frames.len() as f64);
        frames.sort_unstable_by(f64::total_cmp);
        recordings.sort_unstable_by(f64::total_cmp);
        let world = simulation.world_mut();
        // Before the readback, whose buffers are no part of a step.
        let stats = world.stats().clone();
        let states = world.states()?;
        Ok(Report {
            basics: Basics::of(&name, world, &states, total / steps),
            ms_p50: percentile(&frames, 0.5),
            ms_p99: percentile(&frames, 0.99),
            body_steps_per_second: 1e3 * body_steps / total,
            host_ms_per_step: world.gpu().map(|_| percentile(&recordings, 0.5)),
            startup_ms: startup.map_or(0.0, milliseconds),
            stages_ms: stages_ms.into_iter().map(|(stage, sum)| (stage, sum / steps)).collect(),
            dispatches_per_step: stats.dispatches,
            device_bytes: stats.device_bytes,
            replays: stats.replays,
        })
    }
}

fn milliseconds(duration: Duration) -> f64 {
    1e3 * duration.as_secs_f64()
}

fn add_stages(sums: &mut Vec<(&'static str, f64)>, step: &[(&'static str, f64)]) {
    for &(stage, ms) in step {
        match sums.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, sum)) => *sum += ms,
            None => sums.push((stage, ms)),
        }
    }
}

impl Report {
    fn bytes_per_body(&self) -> u64 {
        self.device_bytes / self.basics.bodies.max(1) as u64
    }

    fn to_text(&self) -> String {
        let mut rows = self.basics.rows();
        rows.extend([
            row("Step time", format!("median {} ms, 99th percentile {} ms", figure(self.ms_p50), figure(self.ms_p99))),
            row("Throughput", format!("{} body-steps a second", count(self.body_steps_per_second as u64))),
            row("Start-up", format!("{} s to the end of the first step", figure(self.startup_ms / 1e3))),
        ]);
        if let Some(host_ms) = self.host_ms_per_step {
            let mebibytes = figure(self.device_bytes as f64 / f64::from(1 << 20));
            rows.extend([
                row("Host time", format!("{} ms to record and submit a step", figure(host_ms))),
                row(
                    "Dispatches",
                    format!("{} a step at most, with {} replays", self.dispatches_per_step, self.replays),
                ),
                row("Device memory", format!("{mebibytes} MiB, {} bytes a body", count(self.bytes_per_body()))),
            ]);
        }
        let stages = self.stages_ms.iter().map(|&(stage, ms)| {
            let share = ms / self.basics.ms_per_step;
            let bar = "█".repeat((40.0 * share.min(1.0)).round() as usize);
            [stage.into(), format!("{ms:8.3}"), format!("{:4.0}%", 100.0 * share), bar]
        });
        let heading = ["Stage", "      ms", "Share", ""].map(String::from);
        format!("{}\n\n{}", table(rows), table([heading].into_iter().chain(stages)))
    }
}
