//! A run that times each step.

use std::time::Duration;

use serde::Serialize;
use web_time::Instant;

use super::canvas::Canvas;
use super::overview::percentile;
use super::subject::Subject;
use super::{DEFAULT_STEPS, Overview, check_positive, warn_of_tuning};
use crate::gpu::block_on;
use crate::scene::Source;
use crate::{Error, Gpu, Result, WorldBuilder};

/// Starts a simulation with profiling on, and times it.
///
/// It waits for each step, as a game's frame would, so that each has a time of its own. On a GPU it then takes the same
/// steps again, without profiling and with several in flight, as a [`Run`](super::Run) does.
///
/// ```
/// use tumble::run::Benchmark;
/// use tumble::scene::Loader;
/// use tumble::{Backend, World};
///
/// let source = Loader::new().open("pile", Some(20), None)?;
/// let timing = Benchmark::new("pile").steps(10).execute(source, World::builder().backend(Backend::Cpu), |_| true)?;
/// assert!(timing.ms_p50 <= timing.ms_p99 && !timing.stages_ms.is_empty());
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Benchmark {
    name: String,
    steps: u64,
    drawing: Option<(Gpu, [u32; 2])>,
    time_spent: Duration,
    worlds: Option<usize>,
}

/// What a [`Benchmark`] measured. It serialises to the JSON of `tumble bench --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// Where it ran, the mean time of a step, and the state hash.
    #[serde(flatten)]
    pub overview: Overview,
    /// The median time of a step, ms.
    pub ms_p50: f64,
    /// Its 99th percentile, ms.
    pub ms_p99: f64,
    /// The mean time of a step when the host does not wait for each, ms. No picture is drawn in it. On the CPU, or if
    /// the benchmark was stopped, it is that of the steps which were waited for.
    pub ms_in_flight: f64,
    /// Simulated time over wall time, at that rate.
    pub times_real_time: f64,
    /// Bodies of all kinds times steps, a second of wall time.
    pub body_steps_per_second: f64,
    /// The median time to record and submit a step, ms. `None` on the CPU.
    pub host_ms_per_step: Option<f64>,
    /// The time to the end of the first step, with building the world and compiling shaders, ms.
    pub startup_ms: f64,
    /// Each stage's mean time, ms. The last is `other`, which makes them add up to the mean time of a step: the host's
    /// work and waiting, emitters, and the renewing of the spatial order.
    #[serde(serialize_with = "as_object")]
    pub stages_ms: Vec<(&'static str, f64)>,
    /// The most in any one step.
    pub dispatches_per_step: u32,
    /// The peak size of all the world's buffers.
    pub device_bytes: u64,
    /// How often a step outgrew a buffer and was run again.
    pub replays: u32,
}

fn as_object<S: serde::Serializer>(entries: &[(&'static str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().copied())
}

impl Timing {
    /// Device memory for each body, in bytes.
    pub fn bytes_per_body(&self) -> u64 {
        self.device_bytes / self.overview.bodies.max(1) as u64
    }
}

impl Benchmark {
    /// Times 600 steps. The result calls the scene `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), steps: DEFAULT_STEPS, drawing: None, time_spent: Duration::ZERO, worlds: None }
    }

    /// How many steps to time; at least one.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Times a [batch](crate::Batch) of this many copies of the scene. It cannot be drawn.
    pub fn worlds(self, worlds: usize) -> Self {
        Self { worlds: Some(worlds), ..self }
    }

    /// Draws a picture of `size` pixels on `gpu` after each step, and times that as the stage `draw`.
    pub fn drawing(self, gpu: &Gpu, size: [u32; 2]) -> Self {
        Self { drawing: Some((gpu.clone(), size)), ..self }
    }

    /// Adds the time that opening the device and the scene took to [`Timing::startup_ms`].
    pub fn time_spent(self, time_spent: Duration) -> Self {
        Self { time_spent, ..self }
    }

    /// Builds the world and times it. `go_on` is as the [module](super) describes it, except that the first step is
    /// always taken, and that on a GPU a step counts as done only by half in each of the two runs.
    pub fn execute(&self, source: Source, builder: WorldBuilder, go_on: impl FnMut(u64) -> bool) -> Result<Timing> {
        block_on(self.execute_async(source, builder, go_on))
    }

    /// As [`execute`](Self::execute), without blocking the thread.
    pub async fn execute_async(
        &self,
        source: Source,
        builder: WorldBuilder,
        mut go_on: impl FnMut(u64) -> bool,
    ) -> Result<Timing> {
        check_positive("steps", Some(self.steps))?;
        let (began, worlds) = (Instant::now(), self.worlds.or(source.world_count()));
        let mut simulation = Subject::start(&source, builder.clone().profile(true), worlds).await?;
        let runs = if simulation.world().gpu().is_some() { 2 } else { 1 };
        warn_of_tuning(simulation.world(), &mut None);
        let mut canvas = match (&self.drawing, &mut simulation) {
            (None, _) => None,
            (Some((gpu, size)), Subject::Lone(simulation)) => Some(Canvas::new(gpu, simulation, *size).await?),
            (Some(_), Subject::Batch(_)) => {
                return Err(Error::invalid("worlds", "cannot be drawn in a benchmark: time the drawing of one alone"));
            }
        };

        let (mut frames, mut recordings, mut stages_ms) = (Vec::new(), Vec::new(), Vec::new());
        let (mut startup, mut body_steps) = (None, 0.0);
        for _ in (0..self.steps).take_while(|&done| go_on(done / runs) || done == 0) {
            let start = Instant::now();
            simulation.step().await?;
            recordings.push(milliseconds(start.elapsed()));
            simulation.wait().await?;
            add_stages(&mut stages_ms, &simulation.world().stats().stage_ms);
            if let (Some(canvas), Subject::Lone(simulation)) = (&mut canvas, &mut simulation) {
                let drawing = Instant::now();
                canvas.draw(simulation.world_mut()).await?;
                add_stages(&mut stages_ms, &[("draw", milliseconds(drawing.elapsed()))]);
            }
            frames.push(milliseconds(start.elapsed()));
            startup.get_or_insert_with(|| self.time_spent + began.elapsed());
            body_steps += simulation.body_count() as f64;
        }

        let (total, steps) = (frames.iter().sum::<f64>(), frames.len() as f64);
        frames.sort_unstable_by(f64::total_cmp);
        recordings.sort_unstable_by(f64::total_cmp);
        // Taken before the readback, whose buffers would count towards the peak memory.
        let stats = simulation.world().stats().clone();
        let (overview, world) = (simulation.overview(&self.name, total / steps).await?, simulation.world());
        let (dt, is_on_gpu) = (world.settings().dt, world.gpu().is_some());
        let staged: f64 = stages_ms.iter().map(|&(_, ms)| ms).sum();
        let drawn = stages_ms.iter().find(|(stage, _)| *stage == "draw").map_or(0.0, |&(_, ms)| ms);
        stages_ms.push(("other", (total - staged).max(0.0)));
        drop((canvas, simulation));

        let count = frames.len() as u64;
        let in_flight = match is_on_gpu {
            true => time_in_flight(&source, builder, worlds, count, |done| go_on((count + done) / runs)).await?,
            false => None,
        };
        let ms_in_flight = in_flight.unwrap_or((total - drawn) / steps);
        Ok(Timing {
            overview,
            ms_in_flight,
            times_real_time: 1e3 * dt / ms_in_flight,
            ms_p50: percentile(&frames, 0.5),
            ms_p99: percentile(&frames, 0.99),
            body_steps_per_second: 1e3 * body_steps / total,
            host_ms_per_step: is_on_gpu.then(|| percentile(&recordings, 0.5)),
            startup_ms: startup.map_or(0.0, milliseconds),
            stages_ms: stages_ms.into_iter().map(|(stage, sum)| (stage, sum / steps)).collect(),
            dispatches_per_step: stats.dispatches,
            device_bytes: stats.device_bytes,
            replays: stats.replays,
        })
    }
}

/// The mean time of a step, ms. `None` if it was stopped, since fewer steps would not be the same work.
async fn time_in_flight(
    source: &Source,
    builder: WorldBuilder,
    worlds: Option<usize>,
    steps: u64,
    mut go_on: impl FnMut(u64) -> bool,
) -> Result<Option<f64>> {
    if !go_on(0) {
        return Ok(None);
    }
    let mut simulation = Subject::start(source, builder, worlds).await?;
    let start = Instant::now();
    for done in 0..steps {
        if !go_on(done) {
            return Ok(None);
        }
        simulation.step().await?;
    }
    simulation.wait().await?;
    Ok(Some(milliseconds(start.elapsed()) / steps as f64))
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
