//! Checks that Tumble works on one device: closed-form mechanics, [`compare`](crate::compare) on each family of shapes,
//! and runs that must repeat bit for bit. `docs/compare.md` describes each case.

mod laws;
mod repeats;
pub(crate) mod scenes;

use std::fmt;
use std::pin::Pin;

use crate::compare::{self, Verdict};
use crate::gpu::{IN_BROWSER, block_on};
use crate::{Backend, Gpu, Result, World};
use scenes::Scene;

/// The outcome of [`run`]. It displays as a short report that can be pasted into a bug report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The device that was checked, with its driver.
    pub adapter: wgpu::AdapterInfo,
    /// The cases that were run, in order.
    pub cases: Vec<CaseReport>,
    /// How many were not, because the check was stopped.
    pub skipped: usize,
}

/// The outcome of one case.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseReport {
    /// What was checked.
    pub name: &'static str,
    /// Whether it held.
    pub passed: bool,
    /// What was measured, or the error that ended the case.
    pub detail: String,
}

struct Finding {
    passed: bool,
    detail: String,
}

#[cfg(not(target_arch = "wasm32"))]
type Trial<'a> = Pin<Box<dyn Future<Output = Result<Finding>> + Send + 'a>>;
/// A browser's promises cannot leave their thread.
#[cfg(target_arch = "wasm32")]
type Trial<'a> = Pin<Box<dyn Future<Output = Result<Finding>> + 'a>>;

type Case = (&'static str, fn(&Gpu) -> Trial);

/// The stages that a scene with contacts must give samples in.
const CONTACTS: &[&str] = &["pairs", "contact gaps", "contact frames", "velocities", "poses", "stored impulses"];

const CASES: &[Case] = &[
    ("free fall", |gpu| Box::pin(laws::free_fall(gpu))),
    ("weight", |gpu| Box::pin(laws::weight(gpu))),
    ("friction", |gpu| Box::pin(laws::friction(gpu))),
    ("rolling", |gpu| Box::pin(laws::rolling(gpu))),
    ("bounce", |gpu| Box::pin(laws::bounce(gpu))),
    ("elastic impact", |gpu| Box::pin(laws::impact(gpu))),
    ("free spin", |gpu| Box::pin(laws::spin(gpu))),
    ("ray", |gpu| Box::pin(laws::ray(gpu))),
    ("chain", |gpu| Box::pin(laws::chain(gpu))),
    ("compare boxes", |gpu| Box::pin(compare(gpu, scenes::boxes, CONTACTS))),
    ("compare spheres", |gpu| Box::pin(compare(gpu, scenes::spheres, CONTACTS))),
    ("compare convex shapes", |gpu| Box::pin(compare(gpu, scenes::convex, CONTACTS))),
    ("compare meshes", |gpu| Box::pin(compare(gpu, scenes::meshes, CONTACTS))),
    ("compare fast bodies", |gpu| Box::pin(compare(gpu, scenes::fast, CONTACTS))),
    ("compare locks and machines", |gpu| Box::pin(compare(gpu, scenes::machines, CONTACTS))),
    ("compare sleep and events", |gpu| {
        Box::pin(compare(gpu, scenes::sleep_and_events, &["waking", "sleep", "events"]))
    }),
    ("compare joints", |gpu| Box::pin(compare(gpu, scenes::joints, &["joints", "stored impulses", "sleep"]))),
    ("repeat", |gpu| Box::pin(repeats::repeat(gpu))),
    ("overflow", |gpu| Box::pin(repeats::overflow(gpu))),
    ("resume", |gpu| Box::pin(repeats::resume(gpu))),
];

/// Runs every case on the device. An error, such as a lost device, fails the case that it ends, and the rest still run.
///
/// Before each case `progress` gets the number done, the number in all and the case's name. It returns `false` to stop.
///
/// ```no_run
/// let report = tumble::check::run(&tumble::Gpu::new()?, |_, _, _| true);
/// println!("{report}");
/// assert!(report.passed());
/// # Ok::<(), tumble::Error>(())
/// ```
pub fn run(gpu: &Gpu, progress: impl FnMut(usize, usize, &str) -> bool) -> Report {
    block_on(run_async(gpu, progress))
}

/// As [`run`], without blocking the thread.
pub async fn run_async(gpu: &Gpu, progress: impl FnMut(usize, usize, &str) -> bool) -> Report {
    run_cases(gpu, CASES, progress).await
}

async fn run_cases(gpu: &Gpu, all: &[Case], mut progress: impl FnMut(usize, usize, &str) -> bool) -> Report {
    let mut cases = Vec::new();
    for &(name, case) in all {
        if !progress(cases.len(), all.len(), name) {
            break;
        }
        let Finding { passed, detail } =
            case(gpu).await.unwrap_or_else(|error| Finding { passed: false, detail: error.to_string() });
        cases.push(CaseReport { name, passed, detail });
    }
    Report { adapter: gpu.adapter_info(), skipped: all.len() - cases.len(), cases }
}

/// Passes if the backends agree, and each of the stages named had something to compare.
async fn compare(gpu: &Gpu, scene: fn() -> Result<Scene>, needed: &[&str]) -> Result<Finding> {
    let scene = scene()?;
    // The scenes are hard on purpose, so their warnings say nothing of the device.
    let mut builder = World::builder().gpu(gpu.clone());
    builder.is_quiet = true;
    scene.start(builder.clone())?.warm_up_async(|_, _| ()).await?;
    let snapshot = scene.start(World::builder().backend(Backend::Cpu))?.snapshot()?;
    let report = compare::run_with(builder, &snapshot, scene.steps, |_| true).await?;
    if !report.agrees() {
        return Ok(Finding { passed: false, detail: report.conclusion() });
    }
    let ran = |name: &str| report.stages.iter().any(|stage| stage.name == name && stage.verdict() == Verdict::Passed);
    if let Some(name) = needed.iter().find(|name| !ran(name)) {
        return Ok(Finding { passed: false, detail: format!("there were no {name} to compare") });
    }
    let samples: usize = report.stages.iter().map(|stage| stage.samples).sum();
    let excused: usize = report.stages.iter().map(|stage| stage.allowed_outliers).sum();
    let steps = report.steps_compared;
    Ok(Finding { passed: true, detail: format!("{samples} samples in {steps} steps agree, {excused} of them excused") })
}

impl Report {
    /// Whether every case was run, and held.
    pub fn passed(&self) -> bool {
        self.skipped == 0 && self.cases.iter().all(|case| case.passed)
    }

    /// The verdict, as one plain line.
    pub fn conclusion(&self) -> String {
        let failed: Vec<&str> = self.cases.iter().filter(|case| !case.passed).map(|case| case.name).collect();
        let (done, all) = (self.cases.len(), self.cases.len() + self.skipped);
        match failed.len() {
            0 if self.passed() => format!("Passed: all {all} checks hold on this device."),
            0 => format!("Stopped: only {done} of {all} checks were run."),
            count => format!("Failed: {count} of {all} checks ({}).", failed.join(", ")),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let wgpu::AdapterInfo { name, device_type, backend, driver, driver_info, vendor, device, .. } = &self.adapter;
        let kind = match device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete GPU",
            wgpu::DeviceType::IntegratedGpu => "integrated GPU",
            wgpu::DeviceType::VirtualGpu => "virtual GPU",
            wgpu::DeviceType::Cpu => "software, not a GPU",
            wgpu::DeviceType::Other => "of unknown kind",
        };
        let driver = format!("{driver} {driver_info}");
        let driver = if driver.trim().is_empty() { "not reported" } else { driver.trim() };
        let version = env!("CARGO_PKG_VERSION");
        if IN_BROWSER {
            // A browser tells neither the system, nor the device's ids, nor its driver.
            writeln!(formatter, "Tumble   {version} in a browser\nAdapter  {name} ({kind})\n")?;
        } else {
            writeln!(formatter, "Tumble   {version} on {} {}", std::env::consts::OS, std::env::consts::ARCH)?;
            writeln!(formatter, "Adapter  {name} ({kind}; {vendor:04x}:{device:04x})")?;
            writeln!(formatter, "Driver   {driver}, through {backend:?}\n")?;
        }
        let width = self.cases.iter().map(|case| case.name.len()).max().unwrap_or(0);
        for CaseReport { name, passed, detail } in &self.cases {
            writeln!(formatter, "{:6}  {name:width$}  {detail}", if *passed { "ok" } else { "FAILED" })?;
        }
        write!(formatter, "\n{}", self.conclusion())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;
    use crate::backend::tests::GPU;

    const HOLDS: Case = ("holds", |_| Box::pin(async { Ok(Finding { passed: true, detail: String::new() }) }));

    #[test]
    fn an_error_fails_its_case_and_the_rest_still_run() {
        let lost: Case = ("lost", |_| Box::pin(async { Err(Error::Device("it was lost".into())) }));
        let report = block_on(run_cases(&GPU, &[lost, HOLDS], |_, _, _| true));
        assert!(!report.passed() && report.cases[1].passed);
        let text = report.to_string();
        assert!(text.contains(&GPU.name()) && text.contains("it was lost"), "{text}");
        assert!(text.ends_with("Failed: 1 of 2 checks (lost)."), "{text}");
    }

    #[test]
    fn a_check_that_is_stopped_has_not_passed() {
        let report = block_on(run_cases(&GPU, &[HOLDS, HOLDS], |done, _, _| done == 0));
        assert!(!report.passed() && report.conclusion().starts_with("Stopped"));
    }

    #[test]
    fn a_comparison_fails_if_its_scene_misses_what_it_is_there_for() {
        let falling = || Ok(Scene::new([crate::Body::dynamic(crate::Shape::cube(1.0))], 2));
        assert!(block_on(compare(&GPU, falling, &["velocities"])).unwrap().passed);
        assert!(!block_on(compare(&GPU, falling, CONTACTS)).unwrap().passed);
    }
}
