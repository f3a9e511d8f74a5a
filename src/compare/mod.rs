//! Checks the GPU against the CPU reference, stage by stage. `docs/compare.md` explains the method and the report.
//!
//! Rigid-body piles are chaotic, so two free runs part ways however right both are. So at many steps of a run the
//! reference is given the GPU's own state, and each stage of that one step is compared on the same input. Of a step
//! that has several internal steps, the first is compared.
//!
//! Only `probe` knows the engine's insides. It turns what both backends compute into the plain records of `observed`,
//! which `detection`, `response` and `joints` measure against each other, and `tally` judges by the rules of `stages`.

mod detection;
#[cfg(test)]
mod faults;
mod joints;
mod observed;
mod probe;
mod report;
mod response;
mod stages;
mod tally;

pub use report::{Drift, Report, StageReport, Verdict};

use crate::gpu::{Gpu, block_on};
use crate::model::Result;
use crate::world::{Backend, Snapshot, World, WorldBuilder};
use probe::Prober;
use tally::{Tally, percentile};

/// The fewest steps that are compared, if the run has as many. Drift is measured this often.
const FEWEST_PROBES: u64 = 24;
/// Every step is compared while bodies × steps is below this, since a bounce or an event lasts only one step. Larger
/// runs are sampled, to about this many.
const BODY_STEPS: u64 = 150_000;

/// Runs `steps` steps from the snapshot on both backends, with its emitters and regions if it has any. `progress` gets
/// the steps done, and returns `false` to stop.
///
/// ```
/// use tumble::{Backend, Body, Gpu, Shape, World};
///
/// let mut world = World::builder().backend(Backend::Cpu).build()?;
/// world.spawn_batch([Body::fixed(Shape::Plane), Body::dynamic(Shape::sphere(0.5)).at([0.0, 0.6, 0.0])])?;
/// let report = tumble::compare::run(&Gpu::new()?, &world.snapshot()?, 20, |_| true)?;
/// assert!(report.agrees(), "{}", report.conclusion());
/// # Ok::<(), tumble::Error>(())
/// ```
pub fn run(gpu: &Gpu, snapshot: &Snapshot, steps: u64, progress: impl FnMut(u64) -> bool) -> Result<Report> {
    block_on(run_async(gpu, snapshot, steps, progress))
}

/// As [`run`], without blocking the thread.
pub async fn run_async(
    gpu: &Gpu,
    snapshot: &Snapshot,
    steps: u64,
    progress: impl FnMut(u64) -> bool,
) -> Result<Report> {
    run_with(World::builder().gpu(gpu.clone()), snapshot, steps, progress).await
}

pub(crate) async fn run_with(
    builder: WorldBuilder,
    snapshot: &Snapshot,
    steps: u64,
    mut progress: impl FnMut(u64) -> bool,
) -> Result<Report> {
    let mut on_cpu = World::builder().backend(Backend::Cpu);
    on_cpu.is_quiet = builder.is_quiet;
    let (mut gpu, mut cpu) = (Run::resume(snapshot, builder)?, Run::resume(snapshot, on_cpu)?);
    let (mut prober, mut tally, mut report) = (Prober::default(), Tally::default(), Report::empty());
    let (longest_wait, mut last_probe) = (steps.div_ceil(FEWEST_PROBES), 0);
    while report.steps < steps && progress(report.steps) {
        report.steps += 1;
        gpu.remove_and_emit().await?;
        cpu.remove_and_emit().await?;
        let (gpu, cpu) = (gpu.world_mut(), cpu.world_mut());
        let wait = steps.saturating_mul(gpu.body_count() as u64).div_ceil(BODY_STEPS).min(longest_wait);
        if report.steps - last_probe >= wait || report.steps == steps {
            last_probe = report.steps;
            if is_asleep(gpu).await? {
                gpu.wake_all();
                cpu.wake_all();
                report.wakings += 1;
            }
            if let Some(probe) = prober.step(gpu).await? {
                tally.begin_step(report.steps);
                let compared = detection::compare(&probe, &mut tally)? && response::compare(&probe, &mut tally)?;
                report.steps_compared += u64::from(compared);
                if tally.has_broken() {
                    break;
                }
            }
        } else {
            gpu.step_async().await?;
        }
        cpu.step()?;
        // Nothing reads these, and they would pile up.
        drop((gpu.take_events(), cpu.take_events()));
        if report.steps.is_multiple_of(longest_wait) || report.steps == steps {
            report.drift.push(drift(report.steps, gpu, cpu).await?);
        }
    }
    report.probes = report.steps_compared.try_into().unwrap_or(u32::MAX);
    report.stages = tally.reports();
    Ok(report)
}

/// Whether there are sleepers, and no dynamic body is awake.
async fn is_asleep(world: &mut World) -> Result<bool> {
    let states = world.states_async().await?;
    let mut dynamic =
        states.iter().filter(|state| world.body(state.handle).is_ok_and(|body| body.kind == crate::BodyKind::Dynamic));
    Ok(states.iter().any(|state| state.asleep) && dynamic.all(|state| state.asleep))
}

async fn drift(step: u64, gpu: &mut World, cpu: &mut World) -> Result<Drift> {
    let (gpu_states, cpu_states) = (gpu.states_async().await?, cpu.states()?);
    // A region may have removed a body from one run and not yet from the other.
    let distances = gpu_states.iter().filter_map(|state| {
        let index = cpu_states.binary_search_by_key(&state.handle.id(), |other| other.handle.id()).ok()?;
        Some(state.position.distance(cpu_states[index].position))
    });
    let mut distances: Vec<f64> = distances.collect();
    distances.sort_by(f64::total_cmp);
    let [gpu_energy, cpu_energy] =
        [gpu.energy(&gpu_states), cpu.energy(&cpu_states)].map(|energy| energy.kinetic + energy.potential);
    let [median, largest] = [0.5, 1.0].map(|share| percentile(&distances, share));
    Ok(Drift { step, median, largest, gpu_energy, cpu_energy })
}

#[cfg(feature = "scene")]
use crate::scene::Simulation as Run;

/// Without scenes there are no emitters or regions, and a run is its world alone.
#[cfg(not(feature = "scene"))]
struct Run(World);

#[cfg(not(feature = "scene"))]
impl Run {
    fn resume(snapshot: &Snapshot, builder: WorldBuilder) -> Result<Self> {
        builder.restore(snapshot).map(Self)
    }

    async fn remove_and_emit(&mut self) -> Result<()> {
        Ok(())
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.0
    }
}
