//! A scene or a snapshot, and the calls that start from one.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use tumble::compare::Report;
use tumble::run::Benchmark;
use tumble::scene::{self, Loader, Scene};
use tumble::{Error, Gpu};

use crate::calls::{Failure, call, until_interrupted};
use crate::device;
use crate::subject::Subject;
use crate::worlds::Worlds;

#[pyclass(frozen, module = "tumble._native")]
pub struct Source(scene::Source);

#[pymethods]
impl Source {
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> PyResult<Self> {
        call(py, || match Scene::from_toml(text) {
            Ok(scene) => Ok(Self(scene.into())),
            // The user never saw this text, so its line would say nothing.
            Err(Error::File { problem, line: Some(_), .. }) => Err(Failure::bad_input(problem)),
            Err(error) => Err(error.into()),
        })
    }

    #[staticmethod]
    fn open(
        py: Python<'_>,
        scene: PathBuf,
        count: Option<usize>,
        seed: Option<u64>,
        overrides: Vec<String>,
        world: Option<usize>,
    ) -> PyResult<Self> {
        let loader = overrides.into_iter().fold(Loader::new(), Loader::set);
        let loader = world.into_iter().fold(loader, Loader::world);
        call(py, || Ok(Self(loader.open(scene, count, seed)?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let no_scene = || Failure::bad_input("a snapshot is no scene file: build it, and save the worlds");
        call(py, || Ok(self.0.scene().ok_or_else(no_scene)?.save(path)?))
    }

    /// The scene as a file that needs no other, and its numbers of bodies and of joints. A snapshot has none.
    fn to_toml(&self, py: Python<'_>) -> PyResult<Option<(String, usize, usize)>> {
        call(py, || Ok(self.0.scene().map(|scene| (scene.to_toml(), scene.bodies.len(), scene.joints.len()))))
    }

    fn build(&self, py: Python<'_>, worlds: Option<usize>, backend: &str) -> PyResult<Worlds> {
        call(py, || {
            let builder = device::builder(backend)?;
            Ok(Worlds::new(match worlds.or(self.0.world_count()) {
                Some(worlds) => Subject::batch(self.0.start_batch(builder, worlds)?),
                None => Subject::lone(self.0.start(builder)?),
            }))
        })
    }

    fn bench(&self, py: Python<'_>, name: &str, steps: u64, worlds: Option<usize>, backend: &str) -> PyResult<String> {
        let benchmark = worlds.into_iter().fold(Benchmark::new(name).steps(steps), Benchmark::worlds);
        call(py, || {
            let builder = device::builder(backend)?;
            until_interrupted(|go_on| Ok(json!(benchmark.execute(self.0.clone(), builder, go_on)?).to_string()))
        })
    }

    fn compare(&self, py: Python<'_>, steps: u64) -> PyResult<String> {
        call(py, || {
            let (device, snapshot) = (device::shared()?, self.0.start(device::on_cpu())?.snapshot()?);
            let report = until_interrupted(|go_on| Ok(tumble::compare::run(&device.gpu, &snapshot, steps, go_on)?))?;
            Ok(to_json(&report, &device.gpu))
        })
    }
}

/// Its keys are among those of `tumble compare --json`.
fn to_json(report: &Report, gpu: &Gpu) -> String {
    let stages = report.stages.iter().map(|stage| {
        json!({
            "name": stage.name, "agrees": stage.agrees(), "verdict": stage.verdict().to_string(), "unit": stage.unit,
            "samples": stage.samples, "largest": stage.largest, "p99": stage.p99, "tolerance": stage.tolerance,
            "worst_body": stage.worst_body, "worst_step": stage.worst_step, "reason": stage.reason,
        })
    });
    let report = json!({
        "adapter": gpu.name(), "steps": report.steps, "steps_compared": report.steps_compared,
        "agrees": report.agrees(), "verdict": report.verdict().to_string(), "conclusion": report.conclusion(),
        "stages": stages.collect::<Vec<_>>(),
    });
    report.to_string()
}
