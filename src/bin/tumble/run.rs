//! `tumble run`.

use std::path::PathBuf;

use tumble::run::{Run, RunError, RunOptions, Summary};
use tumble::scene::{Simulation, Source};

use crate::basics::{summary_rows, to_json};
use crate::failure::{Failure, Outcome};
use crate::input::{BackendChoice, Device, SCENE_HELP, SceneOptions};
use crate::{interrupt, terminal};

#[derive(Default, clap::Args)]
pub struct Args {
    #[arg(help = SCENE_HELP)]
    pub scene: PathBuf,
    #[command(flatten)]
    pub run: RunOptions,
    /// Run N copies of the scene or snapshot together, which never meet
    #[arg(long, value_name = "N")]
    pub worlds: Option<usize>,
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
    let device = Device::open(args.backend)?;
    let (source, run) = open(args, &device)?;
    let Some(worlds) = args.worlds.or(source.world_count()) else {
        return simulate_alone(args, &device, source, &run).map(drop);
    };
    let mut batch = source.start_batch(device.builder(), worlds)?;
    drop(source);
    report(args, &run, |go_on| run.execute_batch(&mut batch, go_on))
}

/// Runs the scene, writes the files and prints the summary.
pub fn simulate(args: &Args, device: &Device) -> Outcome<Simulation> {
    let (source, run) = open(args, device)?;
    simulate_alone(args, device, source, &run)
}

fn simulate_alone(args: &Args, device: &Device, source: Source, run: &Run) -> Outcome<Simulation> {
    let mut simulation = source.start(device.builder())?;
    drop(source);
    report(args, run, |go_on| run.execute(&mut simulation, go_on)).map(|()| simulation)
}

/// Refuses whatever can be refused before a world is built.
fn open(args: &Args, device: &Device) -> Outcome<(Source, Run)> {
    let source = args.options.open(&args.scene, device)?;
    args.check_scene_is_kept()?;
    let run = args.run.to_run(args.scene.to_string_lossy());
    interrupt::catch();
    run.check()?;
    Ok((source, run))
}

/// Shows the progress of `execute`, and then its summary.
fn report(
    args: &Args,
    run: &Run,
    execute: impl FnOnce(&mut dyn FnMut(u64) -> bool) -> Result<Summary, RunError>,
) -> Outcome {
    let bar = terminal::progress(&args.scene.to_string_lossy(), run.step_limit());
    bar.set_message("(compiling shaders)");
    let summary = execute(&mut |done| {
        if done == 0 {
            bar.set_message("");
        }
        terminal::go_on(&bar, done)
    })?;
    drop(bar);

    if summary.settled == Some(false) && !interrupt::requested() {
        log::warn!("the scene has not settled: allow more --steps, or give round bodies rolling_resistance");
    }
    terminal::say(if args.json { to_json(&summary) } else { terminal::table(summary_rows(&summary)) })?;
    interrupt::check()
}

impl Args {
    /// A `.glb` can be both a scene and an export, and an export holds no physics.
    fn check_scene_is_kept(&self) -> Outcome {
        let Ok(scene) = self.scene.canonicalize() else { return Ok(()) };
        match self.run.out.iter().find(|out| out.canonicalize().is_ok_and(|out| out == scene)) {
            Some(out) => {
                Err(Failure::BadInput(format!("{}: is the scene itself: give --out another name", out.display())))
            }
            None => Ok(()),
        }
    }
}
