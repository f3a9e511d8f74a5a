//! `tumble compare`.

use std::path::PathBuf;

use serde_json::json;
use tumble::compare::Report;
use tumble::{Backend, Gpu, World};

use crate::failure::{Failure, Outcome};
use crate::input::{Device, SCENE_HELP, SceneOptions};
use crate::terminal::{count, figure, say, table};
use crate::{interrupt, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// How many steps
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..))]
    steps: u64,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

pub fn run(args: &Args) -> Outcome {
    let (gpu, scene) = (Gpu::new()?, args.scene.to_string_lossy());
    let source = args.options.open(&args.scene, &Device { gpu: Some(gpu.clone()) })?;
    let mut start = source.start(World::builder().backend(Backend::Cpu))?;
    if start.is_emitting() {
        log::warn!("emitters do not run here: save a snapshot with `tumble run --save`, and compare that");
    }
    let snapshot = start.snapshot()?;
    drop((source, start));

    interrupt::catch();
    let bar = terminal::progress(&scene, args.steps);
    let report = tumble::compare::run(&gpu, &snapshot, args.steps, |done| {
        bar.set_position(done);
        !interrupt::requested()
    })?;
    drop(bar);
    say(if args.json { as_json(&scene, &gpu, &report).to_string() } else { as_text(&scene, &gpu, &report) })?;
    interrupt::check()?;

    let differing: Vec<&str> = report.stages.iter().filter(|stage| !stage.agrees()).map(|stage| stage.name).collect();
    if report.agrees() {
        return Ok(());
    }
    Err(Failure::Failed(format!(
        "the GPU and the reference disagree on {}: update the driver, and if that does not help report this output",
        differing.join(", ")
    )))
}

fn as_json(scene: &str, gpu: &Gpu, report: &Report) -> serde_json::Value {
    let stages = report.stages.iter().map(|stage| {
        json!({
            "name": stage.name, "agrees": stage.agrees(), "unit": stage.unit, "samples": stage.samples,
            "largest": stage.largest, "p99": stage.p99, "worst_body": stage.worst_body, "tolerance": stage.tolerance,
            "outliers": stage.outliers, "allowed_outliers": stage.allowed_outliers, "reason": stage.reason,
        })
    });
    let drift = report.drift.iter().map(|drift| {
        json!({
            "step": drift.step, "median": drift.median, "largest": drift.largest,
            "gpu_energy": drift.gpu_energy, "cpu_energy": drift.cpu_energy,
        })
    });
    json!({
        "scene": scene, "version": env!("CARGO_PKG_VERSION"), "adapter": gpu.name(), "steps": report.steps,
        "probes": report.probes, "agrees": report.agrees(),
        "stages": stages.collect::<Vec<_>>(), "drift": drift.collect::<Vec<_>>(),
    })
}

fn as_text(scene: &str, gpu: &Gpu, report: &Report) -> String {
    let heading = ["Stage", "Unit", "Samples", "99th pct", "Largest", "Worst body", "Tolerance", "Past it", ""];
    let stages = report.stages.iter().map(|stage| {
        [
            stage.name.into(),
            stage.unit.into(),
            count(stage.samples),
            figure(stage.p99),
            figure(stage.largest),
            stage.worst_body.map_or("-".into(), |id| id.to_string()),
            figure(stage.tolerance),
            format!("{} ({} allowed)", stage.outliers, stage.allowed_outliers),
            if stage.agrees() { "agrees" } else { "DIFFERS" }.into(),
        ]
    });
    let drift_heading = ["Step", "Median m", "Largest m", "GPU energy J", "CPU energy J"];
    let drift = report.drift.iter().map(|drift| {
        [
            count(drift.step),
            figure(drift.median),
            figure(drift.largest),
            figure(drift.gpu_energy),
            figure(drift.cpu_energy),
        ]
    });
    [
        format!(
            "{scene:?} on {}: both backends fed the same state at {} of {} steps",
            gpu.name(),
            report.probes,
            count(report.steps)
        ),
        table([heading.map(String::from)].into_iter().chain(stages)),
        "Why these tolerances:".into(),
        table(report.stages.iter().map(|stage| [stage.name, stage.reason].map(String::from))),
        "Two free runs. Collisions magnify rounding, so drift is no fault:".into(),
        table([drift_heading.map(String::from)].into_iter().chain(drift)),
    ]
    .join("\n\n")
}
