//! The run loop for a batch of worlds.

use super::rest::RestWatch;
use super::simulate::{Clock, Running, warn_of_late_bodies};
use super::{Overview, Run, RunError, Summary, warn_of_tuning};
use crate::gpu::block_on;
use crate::output::{self, Draft};
use crate::{Batch, Result};

/// Asking which worlds have failed waits for the device, so it is done only at every so many steps.
const STEPS_BETWEEN_CHECKS: u64 = 256;

impl Run {
    /// As [`execute`](Self::execute), for every world of a batch. A world that fails ends the run. Plots of
    /// measurements are refused.
    pub fn execute_batch(&self, batch: &mut Batch, go_on: impl FnMut(u64) -> bool) -> Result<Summary, RunError> {
        let (first_step, mut running) = (batch.common().step_count(), self.open()?);
        // The caller's own samples of earlier steps do not belong in this run's files.
        let kept = if self.measurements.is_empty() { None } else { Some(batch.swap_kept_samples(None)?) };
        let ended = running.series.begin_batch(batch).and_then(|()| self.step_batch(batch, &mut running, go_on));
        // An error here can only be the run's own failure again.
        let _ = kept.map(|kept| batch.swap_kept_samples(kept));
        running.finish(ended, batch.common(), first_step)
    }

    /// Returns the summary and the draft of the last snapshot.
    fn step_batch(
        &self,
        batch: &mut Batch,
        Running { exports, series, checkpoint, .. }: &mut Running,
        mut go_on: impl FnMut(u64) -> bool,
    ) -> Result<(Summary, Option<Draft>)> {
        let mut warning = None;
        warn_of_tuning(batch.record_of(0), &mut warning);
        exports.prepare_batch(batch)?;
        batch.warm_up()?;
        let mut watch = self.until_settled.then(|| RestWatch::new(batch.common()));
        let (mut clock, mut done, mut settled) = (Clock::default(), 0, false);
        while done < self.step_limit() && !settled && go_on(done) {
            let step = batch.common().step_count();
            let has_frame = self.every.is_some_and(|every| done == 0 || step.is_multiple_of(every));
            let has_checkpoint = self.checkpoint_every.is_some_and(|every| done > 0 && step.is_multiple_of(every));
            if has_frame || has_checkpoint || done.is_multiple_of(STEPS_BETWEEN_CHECKS) {
                block_on(check_failures(batch))?;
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
            series.take_from_batch(batch)?;
            done += 1;
            if let Some(watch) = &mut watch {
                settled = watch.has_batch_settled(batch)?;
            }
        }
        block_on(check_failures(batch))?;
        clock.pause();

        exports.add_batch_frame(batch)?;
        series.take_from_batch(batch)?;
        let states = block_on(batch.states_by_world(&batch.worlds_in(..)?))?;
        let overview = Overview::of_batch(&self.name, batch, &states, clock.ms_per_step(done));
        warn_of_tuning(batch.record_of(0), &mut warning);
        warn_of_late_bodies(batch.waiting(..)?.into_iter().fold(0, u64::saturating_add));
        let path = self.snapshot.as_ref();
        let snapshot = path.map(|path| output::draft_of(path, &batch.snapshot()?.to_bytes())).transpose()?;
        Ok((Summary::of_batch(batch, &states, overview, watch.map(|_| settled))?, snapshot))
    }
}

/// Waits for the device, and returns the error of the first world that has failed.
pub(super) async fn check_failures(batch: &mut Batch) -> Result<()> {
    batch.failures_async().await?.into_iter().next().map_or(Ok(()), |failure| Err(failure.error))
}
