//! `tumble run`.

mod rest;
mod summary;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::value_parser;
use tumble::World;
use tumble::scene::Simulation;

use crate::basics::{to_json, warn_of_tuning};
use crate::export::Exports;
use crate::failure::{Failure, Outcome};
use crate::input::{BackendChoice, Device, SCENE_HELP, SceneOptions};
use crate::output_file::{OutputFile, extension_of};
use crate::{interrupt, terminal};
use rest::RestWatch;
use summary::Summary;

const DEFAULT_STEPS: u64 = 600;
const DEFAULT_STEPS_TO_SETTLE: u64 = 36_000;

#[derive(Default, clap::Args)]
pub struct Args {
    #[arg(help = SCENE_HELP)]
    pub scene: PathBuf,
    /// How many steps; further ones, for a snapshot [default: 600, or at most 36000 with --until-settled]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Stop once every body is at rest and the emitters have finished
    #[arg(long)]
    pub until_settled: bool,
    /// Write the bodies' states to a .csv, .npz, .glb or .pvd file; may be repeated
    #[arg(long, value_name = "FILE")]
    pub out: Vec<PathBuf>,
    /// Write the first step and every Kth, as well as the last
    #[arg(long, value_name = "K", requires = "out", value_parser = value_parser!(u64).range(1..))]
    pub every: Option<u64>,
    /// Save a snapshot at the end, from which a run resumes exactly
    #[arg(long, value_name = "FILE.tumble")]
    pub save: Option<PathBuf>,
    /// Also save that snapshot at every Kth step
    #[arg(long, value_name = "K", requires = "save", value_parser = value_parser!(u64).range(1..))]
    pub checkpoint_every: Option<u64>,
    /// Where to simulate
    #[arg(long, value_enum, default_value_t)]
    pub backend: BackendChoice,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: SceneOptions,
}

pub fn run(args: &Args) -> Outcome {
    simulate(args, &Device::open(args.backend)?).map(drop)
}

/// Runs the scene, writes the files and prints the summary.
pub fn simulate(args: &Args, device: &Device) -> Outcome<Simulation> {
    let source = args.options.open(&args.scene, device)?;
    args.save.as_deref().map(check_snapshot_path).transpose()?;
    interrupt::catch();
    let mut exports = Exports::create(&args.out)?;
    let mut simulation = source.start(device.builder())?;
    drop(source);
    let mut warning = None;
    warn_of_tuning(simulation.world(), &mut warning);

    let stepped = step_through(args, &mut simulation, &mut exports)?;
    let states = simulation.world_mut().states()?;
    exports.frame(simulation.world(), &states)?;
    if let Some(path) = &args.save {
        save(&mut simulation, path)?;
    }
    exports.finish()?;
    let summary = Summary::of(&args.scene.to_string_lossy(), &mut simulation, &states, &stepped)?;

    warn_of_tuning(simulation.world(), &mut warning);
    if simulation.waiting() > 0 {
        let late = terminal::count(simulation.waiting());
        log::warn!("{late} bodies are late for want of room: widen the emitter, or give its bodies a velocity");
    }
    if stepped.settled == Some(false) && !interrupt::requested() {
        log::warn!("the scene has not settled: allow more --steps, or give round bodies rolling_resistance");
    }
    terminal::say(if args.json { to_json(&summary) } else { terminal::table(summary.rows()) })?;
    interrupt::check().map(|()| simulation)
}

struct Stepped {
    ms_per_step: f64,
    /// `None` unless it was asked for.
    settled: Option<bool>,
}

/// Steps stay in flight, except where a file or the watch for rest needs the device to catch up.
fn step_through(args: &Args, simulation: &mut Simulation, exports: &mut Exports) -> Outcome<Stepped> {
    let limit = args.steps.unwrap_or(if args.until_settled { DEFAULT_STEPS_TO_SETTLE } else { DEFAULT_STEPS });
    let bar = terminal::progress(&args.scene.to_string_lossy(), limit);
    bar.set_message("(compiling shaders)");
    simulation.world_mut().warm_up()?;
    bar.set_message("");

    let mut watch = args.until_settled.then(|| RestWatch::new(simulation.world()));
    let mut clock = Clock::default();
    let (mut done, mut settled) = (0, false);
    while done < limit && !settled && !interrupt::requested() {
        let step = simulation.world().step_count();
        if args.every.is_some_and(|every| done == 0 || step.is_multiple_of(every)) {
            clock.stop(simulation.world_mut())?;
            let states = simulation.world_mut().states()?;
            exports.frame(simulation.world(), &states)?;
        }
        if let (Some(path), Some(every)) = (&args.save, args.checkpoint_every)
            && done > 0
            && step.is_multiple_of(every)
        {
            clock.stop(simulation.world_mut())?;
            save(simulation, path)?;
        }
        clock.resume();
        simulation.step()?;
        done += 1;
        bar.inc(1);
        if let Some(watch) = &mut watch {
            settled = watch.has_settled(simulation)?;
        }
    }
    clock.stop(simulation.world_mut())?;
    let ms_per_step = if done == 0 { 0.0 } else { 1e3 * clock.total.as_secs_f64() / done as f64 };
    Ok(Stepped { ms_per_step, settled: watch.map(|_| settled) })
}

/// Times the steps alone, up to when the device has finished them.
#[derive(Default)]
struct Clock {
    total: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    fn resume(&mut self) {
        self.running_since.get_or_insert_with(Instant::now);
    }

    fn stop(&mut self, world: &mut World) -> Outcome {
        world.wait()?;
        self.total += self.running_since.take().map_or(Duration::ZERO, |since| since.elapsed());
        Ok(())
    }
}

fn check_snapshot_path(path: &Path) -> Outcome {
    if extension_of(path) != "tumble" {
        return Err(Failure::BadInput(format!("--save {}: end a snapshot's name with .tumble", path.display())));
    }
    OutputFile::create(path).map(drop)
}

fn save(simulation: &mut Simulation, path: &Path) -> Outcome {
    let bytes = simulation.snapshot()?.to_bytes();
    OutputFile::create(path)?.finish_with(&bytes)
}
