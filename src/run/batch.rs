//! The run loop for a batch of worlds.

use super::rest::RestWatch;
use super::simulate::Clock;
use super::{Overview, Run, RunError, Summary, warn_of_tuning};
use crate::export::Exports;
use crate::output::{self, Draft};
use crate::{Batch, Error, Result};

/// Asking which worlds have failed waits for the device, so it is done only at every so many steps.
const STEPS_BETWEEN_CHECKS: u64 = 256;

impl Run {
    /// As [`execute`](Self::execute), for every world of a batch. A world that fails ends the run. Measurements are
    /// refused.
    pub fn execute_batch(&self, batch: &mut Batch, go_on: impl FnMut(u64) -> bool) -> Result<Summary, RunError> {
        let (first_step, mut exports) = (batch.common().step_count(), self.open_batch_exports()?);
        let mut checkpoint = None;
        let ended = self.step_batch(batch, &mut exports, &mut checkpoint, go_on);
        let failed = |cause| {
            let mut error = RunError::during(cause, batch.common(), first_step);
            error.checkpoint = self.snapshot.clone().zip(checkpoint);
            error
        };
        match ended {
            Ok((summary, snapshot)) => {
                let drafts = exports.into_drafts().map_err(failed)?.into_iter().chain(snapshot);
                output::commit(drafts.collect()).map(|()| summary).map_err(failed)
            }
            Err(cause) => {
                let last_frame = exports.last_step().filter(|_| !self.exports.is_empty());
                Err(failed(cause).saving(last_frame, || exports.finish_partial()))
            }
        }
    }

    fn open_batch_exports(&self) -> Result<Exports> {
        if let Some(path) = self.measurements.first() {
            return Err(Error::file(path, None, "cannot yet be written for several worlds: export them as .csv"));
        }
        self.open_exports()
    }

    /// Returns the summary and the draft of the last snapshot. `checkpoint` gets the step of the latest checkpoint.
    fn step_batch(
        &self,
        batch: &mut Batch,
        exports: &mut Exports,
        checkpoint: &mut Option<u64>,
        mut go_on: impl FnMut(u64) -> bool,
    ) -> Result<(Summary, Option<Draft>)> {
        warn_of_tuning(batch.common(), &mut None);
        batch.warm_up()?;
        let mut watch = self.until_settled.then(|| RestWatch::new(batch.common()));
        let (mut clock, mut done, mut settled) = (Clock::default(), 0, false);
        while done < self.step_limit() && !settled && go_on(done) {
            let step = batch.common().step_count();
            let has_frame = self.every.is_some_and(|every| done == 0 || step.is_multiple_of(every));
            let has_checkpoint = self.checkpoint_every.is_some_and(|every| done > 0 && step.is_multiple_of(every));
            if has_frame || has_checkpoint || done.is_multiple_of(STEPS_BETWEEN_CHECKS) {
                check_failures(batch)?;
                clock.pause();
            }
            if has_frame {
                exports.add_batch_frame(batch)?;
            }
            if let Some(path) = self.snapshot.as_ref().filter(|_| has_checkpoint) {
                batch.snapshot()?.save(path)?;
                *checkpoint = Some(step);
            }
            clock.resume();
            batch.step()?;
            done += 1;
            if let Some(watch) = &mut watch {
                settled = watch.has_batch_settled(batch)?;
            }
        }
        check_failures(batch)?;
        clock.pause();

        exports.add_batch_frame(batch)?;
        let states = batch.states(.., ..)?;
        let overview = Overview::of(&self.name, batch.common(), &states, clock.ms_per_step(done));
        let overview = Overview { worlds: Some(batch.world_count()), ..overview };
        let path = self.snapshot.as_ref();
        let snapshot = path.map(|path| output::draft_of(path, &batch.snapshot()?.to_bytes())).transpose()?;
        Ok((Summary::of_batch(batch, &states, overview, watch.map(|_| settled))?, snapshot))
    }
}

/// Waits for the device, and returns the error of the first world that has failed.
pub(super) fn check_failures(batch: &mut Batch) -> Result<()> {
    batch.failures()?.into_iter().next().map_or(Ok(()), |failure| Err(failure.error))
}
