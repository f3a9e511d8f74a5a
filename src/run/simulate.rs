//! The run loop: steps, exported frames, checkpoints, and the files at the end.

use std::path::{PathBuf, absolute};
use std::time::{Duration, Instant};

use super::rest::RestWatch;
use super::series::Series;
use super::{DEFAULT_STEPS, Overview, RunError, Summary, check_positive, warn_of_tuning};
use crate::export::Exports;
use crate::output::{self, Draft, extension_of};
use crate::scene::Simulation;
use crate::{Error, Result, World};

/// Ten minutes at the default `dt`.
const DEFAULT_STEPS_TO_SETTLE: u64 = 36_000;

/// Steps a simulation, and writes its exports and snapshot. These appear together at the end, or not at all.
///
/// ```
/// use tumble::run::Run;
/// use tumble::scene::Loader;
/// use tumble::{Backend, World};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
/// let mut simulation = Loader::new().open("stack", Some(3), None)?.start(World::builder().backend(Backend::Cpu))?;
/// let run = Run::new("stack").steps(60).export(folder.join("stack.csv")).every(10).save(folder.join("end.tumble"));
/// let summary = run.execute(&mut simulation, |_| true)?;
/// assert_eq!((summary.overview.steps, summary.escaped), (60, 0));
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Run {
    pub(super) name: String,
    steps: Option<u64>,
    pub(super) until_settled: bool,
    exports: Vec<PathBuf>,
    pub(super) every: Option<u64>,
    pub(super) measurements: Vec<PathBuf>,
    measure_every: Option<u64>,
    pub(super) snapshot: Option<PathBuf>,
    pub(super) checkpoint_every: Option<u64>,
}

impl Run {
    /// A run of 600 steps that writes nothing. Its summary calls the scene `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// How many further steps to take.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Stops once [nothing more is to come](Simulation::has_more_to_come) and every body is at rest.
    /// [`steps`](Self::steps) is then the limit,
    /// 36,000 unless given.
    pub fn until_settled(self, until_settled: bool) -> Self {
        Self { until_settled, ..self }
    }

    /// Adds one of the [`Exports`]. It holds the last step, and those of [`every`](Self::every).
    pub fn export(mut self, path: impl Into<PathBuf>) -> Self {
        self.exports.push(path.into());
        self
    }

    /// Also exports the first step, and those whose number is a multiple of `steps`.
    pub fn every(self, steps: u64) -> Self {
        Self { every: Some(steps), ..self }
    }

    /// Adds a file of the scene's [measurements](crate::scene::Measure) over time: a `.csv` table, or an `.svg` plot.
    pub fn measure(mut self, path: impl Into<PathBuf>) -> Self {
        self.measurements.push(path.into());
        self
    }

    /// Makes each row of those files the mean of this many steps, and not of one.
    pub fn measure_every(self, steps: u64) -> Self {
        Self { measure_every: Some(steps), ..self }
    }

    /// Saves a snapshot at the end. The name must end with `.tumble`.
    pub fn save(self, path: impl Into<PathBuf>) -> Self {
        Self { snapshot: Some(path.into()), ..self }
    }

    /// Also replaces that snapshot at each step whose number is a multiple of `steps`. Such a checkpoint stays if
    /// the run fails later.
    pub fn checkpoint_every(self, steps: u64) -> Self {
        Self { checkpoint_every: Some(steps), ..self }
    }

    /// The most steps that the run will take.
    pub fn step_limit(&self) -> u64 {
        self.steps.unwrap_or(if self.until_settled { DEFAULT_STEPS_TO_SETTLE } else { DEFAULT_STEPS })
    }

    /// Refuses a bad option or path. [`execute`](Self::execute) does so too; call this to know before you build a
    /// large world.
    pub fn check(&self) -> Result<()> {
        self.open_exports().and_then(|_| self.open_series()).map(drop)
    }

    /// Runs, writes the files and returns the summary. `go_on` is as the [module](super) describes it.
    pub fn execute(&self, simulation: &mut Simulation, go_on: impl FnMut(u64) -> bool) -> Result<Summary, RunError> {
        let first_step = simulation.world().step_count();
        let mut running = self.open()?;
        running.series.begin(simulation)?;
        let ended = running.step_to_end(simulation, go_on);
        // Readings from before a failure are still good. An error here can only be that failure again.
        let _ = running.series.take_from(simulation);
        running.finish(ended, simulation.world(), first_step)
    }

    pub(super) fn open(&self) -> Result<Running<'_>> {
        Ok(Running { run: self, exports: self.open_exports()?, series: self.open_series()?, checkpoint: None })
    }

    fn open_series(&self) -> Result<Series> {
        check_positive("measure_every", self.measure_every)?;
        if self.measure_every.is_some() && self.measurements.is_empty() {
            return Err(Error::invalid("measure_every", "has no file to write to: give `measure` a path"));
        }
        let is_export = |path: &&PathBuf| self.exports.iter().any(|other| absolute(other).ok() == absolute(path).ok());
        if let Some(path) = self.measurements.iter().find(is_export) {
            return Err(Error::file(path, None, "cannot hold both an export and measurements: give them two names"));
        }
        Series::create(&self.measurements, self.measure_every.unwrap_or(1))
    }

    fn open_exports(&self) -> Result<Exports> {
        check_positive("every", self.every)?;
        check_positive("checkpoint_every", self.checkpoint_every)?;
        if self.every.is_some() && self.exports.is_empty() {
            return Err(Error::invalid("every", "has no file to write to: add an export"));
        }
        match &self.snapshot {
            Some(path) if extension_of(path) == "tumble" => output::check(path)?,
            Some(path) => return Err(Error::file(path, None, "end a snapshot's name with .tumble")),
            None if self.checkpoint_every.is_some() => {
                return Err(Error::invalid("checkpoint_every", "has no file to write to: give `save` a path"));
            }
            None => {}
        }
        Exports::create(&self.exports)
    }
}

/// A run in progress, with what outlives a failure of its world.
pub(super) struct Running<'a> {
    run: &'a Run,
    pub exports: Exports,
    pub series: Series,
    /// The step of the latest checkpoint.
    pub checkpoint: Option<u64>,
}

impl Running<'_> {
    /// Puts the files in place, or after a failure saves what there is. `ended` has the draft of the last snapshot.
    pub fn finish(
        self,
        ended: Result<(Summary, Option<Draft>)>,
        world: &World,
        first_step: u64,
    ) -> Result<Summary, RunError> {
        let Self { run, exports, series, checkpoint } = self;
        let failed = |cause| {
            let mut error = RunError::during(cause, world, first_step);
            error.checkpoint = run.snapshot.clone().zip(checkpoint);
            error
        };
        match ended {
            Ok((summary, snapshot)) => {
                let drafts = exports.into_drafts().map_err(failed)?.into_iter();
                let drafts = drafts.chain(series.into_drafts(&run.name).map_err(failed)?).chain(snapshot);
                output::commit(drafts.collect()).map(|()| summary).map_err(failed)
            }
            Err(cause) => {
                let last_frame = exports.last_step().filter(|_| !run.exports.is_empty());
                let last_sample = series.last_step();
                Err(failed(cause).saving(last_frame.or(last_sample), || {
                    let frames = if last_frame.is_some() { exports.finish_partial()? } else { Vec::new() };
                    let rows = if last_sample.is_some() { series.finish_partial(&run.name)? } else { Vec::new() };
                    Ok([frames, rows].concat())
                }))
            }
        }
    }

    /// Does all that needs the world, and returns the summary and the draft of the last snapshot.
    fn step_to_end(
        &mut self,
        simulation: &mut Simulation,
        mut go_on: impl FnMut(u64) -> bool,
    ) -> Result<(Summary, Option<Draft>)> {
        let mut warning = None;
        warn_of_tuning(simulation.world(), &mut warning);
        self.exports.prepare(simulation.world_mut())?;
        simulation.world_mut().warm_up()?;

        let mut watch = self.run.until_settled.then(|| RestWatch::new(simulation.world()));
        let mut clock = Clock::default();
        let (mut done, mut settled) = (0, false);
        while done < self.run.step_limit() && !settled && go_on(done) {
            self.write_what_is_due(simulation, done, &mut clock)?;
            clock.resume();
            simulation.step()?;
            self.series.take_from(simulation)?;
            done += 1;
            if let Some(watch) = &mut watch {
                settled = watch.has_settled(simulation)?;
            }
        }
        clock.stop(simulation.world_mut())?;
        let ms_per_step = clock.ms_per_step(done);

        let states = simulation.world_mut().states()?;
        self.series.take_from(simulation)?;
        self.exports.add_states(simulation.world_mut(), &states)?;
        let path = self.run.snapshot.as_ref();
        let snapshot = path.map(|path| output::draft_of(path, &simulation.snapshot()?.to_bytes())).transpose()?;
        let overview = Overview::of(&self.run.name, simulation.world(), &states, ms_per_step);
        let summary = Summary::of(simulation, &states, overview, watch.map(|_| settled))?;

        warn_of_tuning(simulation.world(), &mut warning);
        warn_of_late_bodies(simulation.waiting());
        Ok((summary, snapshot))
    }

    /// A frame or a checkpoint waits for the device. Between them, steps stay in flight.
    fn write_what_is_due(&mut self, simulation: &mut Simulation, done: u64, clock: &mut Clock) -> Result<()> {
        let step = simulation.world().step_count();
        if self.run.every.is_some_and(|every| done == 0 || step.is_multiple_of(every)) {
            clock.stop(simulation.world_mut())?;
            self.exports.add_frame(simulation.world_mut())?;
        }
        if let (Some(path), Some(every)) = (&self.run.snapshot, self.run.checkpoint_every)
            && done > 0
            && step.is_multiple_of(every)
        {
            clock.stop(simulation.world_mut())?;
            simulation.snapshot()?.save(path)?;
            self.checkpoint = Some(step);
        }
        Ok(())
    }
}

pub(super) fn warn_of_late_bodies(late: u64) {
    if late > 0 {
        log::warn!("{late} bodies are late for want of room: widen the emitter, or give its bodies a velocity");
    }
}

/// Times the steps alone, up to when the device has finished them.
#[derive(Default)]
pub(super) struct Clock {
    total: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    pub fn resume(&mut self) {
        self.running_since.get_or_insert_with(Instant::now);
    }

    fn stop(&mut self, world: &mut World) -> Result<()> {
        world.wait().map(|()| self.pause())
    }

    /// The device must have finished.
    pub fn pause(&mut self) {
        self.total += self.running_since.take().map_or(Duration::ZERO, |since| since.elapsed());
    }

    pub fn ms_per_step(&self, steps: u64) -> f64 {
        if steps == 0 { 0.0 } else { 1e3 * self.total.as_secs_f64() / steps as f64 }
    }
}
