//! Times the parts of a command when profiling is on. Nothing else in the runtime reads a clock.

use std::collections::VecDeque;

use web_time::Instant;
use wgpu::BufferUsages;

use super::{Dispatch, Download, Gpu, IN_BROWSER, Recorder, create_buffer};
use crate::model::Result;

/// Each part's name and its time in milliseconds.
pub type Times = Vec<(&'static str, f64)>;

/// How far a device's clock may run ahead of the host's before its timestamps are taken for invalid. It allows for a
/// timestamp period that the driver only estimates.
const CLOCK_TOLERANCE: f64 = 2.0;

#[derive(Default)]
pub(super) enum Timing {
    #[default]
    Untimed,
    Clocked(Times),
    Stamped(Stamps),
}

/// A beginning and an end for each part, written by the device.
pub(super) struct Stamps {
    query_set: wgpu::QuerySet,
    names: Vec<&'static str>,
    recorded_at: Instant,
}

impl Drop for Stamps {
    fn drop(&mut self) {
        if IN_BROWSER {
            self.query_set.destroy();
        }
    }
}

impl Recorder<'_> {
    /// Runs the named parts of a step, and times each if profiling is on. No dispatch visits more than `items` items.
    pub fn run_timed(&mut self, parts: &[(&'static str, Vec<Dispatch>)], items: u32) -> Result<()> {
        self.recorded.dispatches = parts.iter().map(|(_, dispatches)| dispatches.len() as u32).sum();
        let device = self.gpu.device();
        let is_timed = self.options.profile && !self.only_lists_kernels;
        if is_timed && self.trusts_timestamps && device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let (ty, count) = (wgpu::QueryType::Timestamp, 2 * parts.len() as u32);
            let query_set = device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
            let stamps =
                Stamps { query_set, names: parts.iter().map(|part| part.0).collect(), recorded_at: Instant::now() };
            for (index, (name, dispatches)) in (0..).zip(parts) {
                self.run_in_parts(name, dispatches, items, Some((&stamps.query_set, 2 * index)));
            }
            self.recorded.timing = Timing::Stamped(stamps);
        } else if is_timed && self.owns_encoder && !IN_BROWSER {
            // Without timestamps, the only way to time a part is to wait for it, which a browser cannot do here.
            self.submit_part();
            self.gpu.wait()?;
            let mut times = Times::new();
            for (name, dispatches) in parts {
                let start = Instant::now();
                self.run_in_parts(name, dispatches, items, None);
                self.submit_part();
                self.gpu.wait()?;
                times.push((name, start.elapsed().as_secs_f64() * 1e3));
            }
            self.recorded.timing = Timing::Clocked(times);
        } else {
            let all: Vec<Dispatch> = parts.iter().flat_map(|(_, dispatches)| dispatches).cloned().collect();
            self.run_in_parts("tumble", &all, items, None);
        }
        Ok(())
    }
}

/// Collects the times of finished commands.
#[derive(Default)]
pub(super) struct Timer {
    /// Set for good once the device has given timestamps that cannot be true.
    pub distrusts_timestamps: bool,
    pub latest: Times,
    pending: VecDeque<(Stamps, Download)>,
}

impl Timer {
    /// Takes a command's timing once the command has run. Only then are timestamps resolved, in a submission of their
    /// own, which this returns: on Metal, those resolved in the submission that wrote them are often invalid.
    pub fn accept(&mut self, gpu: &Gpu, timing: Timing) -> Option<wgpu::SubmissionIndex> {
        let stamps = match timing {
            Timing::Untimed => return None,
            Timing::Clocked(times) => {
                self.latest = times;
                return None;
            }
            Timing::Stamped(stamps) => stamps,
        };
        let (mut encoder, count) = (gpu.new_encoder(), 2 * stamps.names.len() as u32);
        let bytes = u64::from(count * wgpu::QUERY_SIZE);
        let ticks = create_buffer(gpu, "ticks", bytes, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        encoder.resolve_query_set(&stamps.query_set, 0..count, &ticks, 0);
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &_| {
            encoder.copy_buffer_to_buffer(&ticks, 0, staging, 0, bytes)
        };
        self.pending.push_back((stamps, Download::record(gpu, &mut encoder, bytes, copy)));
        Some(gpu.queue().submit([encoder.finish()]))
    }

    /// Takes in the timestamps that have arrived, and says whether all have.
    pub fn collect(&mut self, gpu: &Gpu) -> Result<bool> {
        while let Some((stamps, download)) = self.pending.front_mut() {
            if !download.has_arrived()? {
                return Ok(false);
            }
            let tick_ms = f64::from(gpu.queue().get_timestamp_period()) / 1e6;
            let times = believable(&download.read()?, tick_ms, stamps.recorded_at.elapsed().as_secs_f64() * 1e3);
            if times.is_none() && !std::mem::replace(&mut self.distrusts_timestamps, true) {
                let instead = if IN_BROWSER { "are not timed" } else { "are timed by waiting for each" };
                log::warn!("{} gives invalid timestamps, so stages {instead}", gpu.name());
            }
            self.latest = stamps.names.iter().copied().zip(times.unwrap_or_default()).collect();
            self.pending.pop_front();
        }
        Ok(true)
    }
}

/// The milliseconds from each beginning to its end, unless one was never written, runs backwards, or lasts longer than
/// the host has waited.
fn believable(ticks: &[[u64; 2]], tick_ms: f64, waited_ms: f64) -> Option<Vec<f64>> {
    let duration = |&[begin, end]: &[u64; 2]| {
        let ms = end.checked_sub(begin).filter(|_| begin != 0 && end != u64::MAX)? as f64 * tick_ms;
        (ms <= CLOCK_TOLERANCE * waited_ms).then_some(ms)
    };
    ticks.iter().map(duration).collect()
}

#[test]
fn only_timestamps_that_can_be_true_are_believed() {
    assert_eq!(believable(&[[10, 14], [14, 20]], 0.5, 6.0), Some(vec![2.0, 3.0]));
    for invalid in [[0, 0], [0, 14], [14, 10], [u64::MAX, u64::MAX], [10, 1 << 40]] {
        assert_eq!(believable(&[[10, 14], invalid], 0.5, 6.0), None, "{invalid:?}");
    }
}
