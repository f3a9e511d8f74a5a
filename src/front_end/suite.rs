//! The standard benchmarks: three scenes, each at growing sizes for as long as the device keeps up.

use std::collections::VecDeque;

use super::text::{count, figure};
use crate::run::Timing;

const SIZES: [(&str, [usize; 4]); 3] = [
    ("pile", [1_000, 10_000, 100_000, 1_000_000]),
    ("ring", [1_000, 10_000, 30_000, 110_000]),
    ("walls", [1_000, 10_000, 100_000, 505_920]),
];
/// A size is left out if, going by the one before, it would take longer than this.
const MOST_SECONDS_A_CASE: f64 = 150.0;

pub const HEADINGS: [&str; 14] = [
    "Scene",
    "Bodies",
    "Steps",
    "Substeps",
    "ms a step",
    "99th pct",
    "In flight",
    "Times real time",
    "Body-steps a second",
    "Host ms",
    "Dispatches",
    "Bytes a body",
    "Start-up s",
    "State hash",
];

/// Hands out the cases, and keeps what was measured of them.
pub struct Suite {
    pub timings: Vec<Timing>,
    /// A scene and a size.
    to_come: VecDeque<(&'static str, usize)>,
    /// The size of the case that was handed out last.
    last_size: usize,
    max_bodies: usize,
    left_out: Vec<String>,
}

impl Suite {
    /// Sizes are lowered to `most_wanted`, and left out if they are over the device's `max_bodies`.
    pub fn new(most_wanted: Option<usize>, max_bodies: usize) -> Self {
        let most = most_wanted.unwrap_or(usize::MAX);
        let mut cases: Vec<_> =
            SIZES.iter().flat_map(|(scene, sizes)| sizes.map(|size| (*scene, size.min(most)))).collect();
        cases.dedup();
        Self { timings: Vec::new(), to_come: cases.into(), last_size: 1, max_bodies, left_out: Vec::new() }
    }

    /// A built-in scene and its count. Add its timing before asking for the next.
    pub fn next_case(&mut self) -> Option<(&'static str, usize)> {
        while let Some((scene, size)) = self.to_come.pop_front() {
            if size <= self.max_bodies && self.expected_seconds(scene, size) <= MOST_SECONDS_A_CASE {
                self.last_size = size;
                return Some((scene, size));
            }
            self.left_out.push(format!("`{scene}` at {}", count(size)));
        }
        None
    }

    /// A small scene's time is mostly overhead, which makes this an overestimate, and so a safe one.
    fn expected_seconds(&self, scene: &str, size: usize) -> f64 {
        let Some(last) = self.timings.last().filter(|last| last.overview.scene == scene) else { return 0.0 };
        let ms = last.overview.ms_per_step + last.host_ms_per_step.map_or(0.0, |_| last.ms_in_flight);
        ms / 1e3 * last.overview.steps as f64 * size as f64 / self.last_size as f64
    }

    /// A cell under each of the [`HEADINGS`], for each timing.
    pub fn rows(&self) -> Vec<[String; HEADINGS.len()]> {
        let row = |timing: &Timing| {
            [
                timing.overview.scene.clone(),
                count(timing.overview.bodies),
                count(timing.overview.steps),
                count(timing.overview.settings.substeps),
                figure(timing.overview.ms_per_step),
                figure(timing.ms_p99),
                figure(timing.ms_in_flight),
                figure(timing.times_real_time),
                count(timing.body_steps_per_second as u64),
                timing.host_ms_per_step.map_or("-".into(), figure),
                count(timing.dispatches_per_step),
                count(timing.bytes_per_body()),
                figure(timing.startup_ms / 1e3),
                timing.overview.state_hash.clone(),
            ]
        };
        self.timings.iter().map(row).collect()
    }

    /// The cases that were left out, as a sentence.
    pub fn omissions(&self) -> Option<String> {
        (!self.left_out.is_empty())
            .then(|| format!("Too large or too slow for this device: {}.", self.left_out.join(", ")))
    }

    pub fn markdown(&self) -> String {
        let mut text = match self.timings.first() {
            Some(first) => format!("Tumble {} on {}\n\n", first.overview.version, first.overview.device()),
            None => String::new(),
        };
        text += &format!("| {} |\n|---|{}---|\n", HEADINGS.join(" | "), "--:|".repeat(HEADINGS.len() - 2));
        text.extend(self.rows().iter().map(|cells| format!("| {} |\n", cells.join(" | "))));
        text.extend(self.omissions().map(|sentence| format!("\n{sentence}\n")));
        text
    }
}
