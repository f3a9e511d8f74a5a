//! Whole runs of a [`Simulation`](crate::scene::Simulation), as the `tumble` program makes them.
//!
//! | To | Use | As in |
//! |---|---|---|
//! | Write exports and snapshots, and get a [`Summary`] | [`Run`] | `tumble run` |
//! | Time each step and stage | [`Benchmark`] | `tumble bench` |
//! | Draw pictures, with the feature `pictures` | `Film` | `tumble render` |
//!
//! Each is a builder whose `execute` blocks until the run is over. It takes a closure `go_on`, which is called before
//! each step with the number of steps done. Return `false` from it to end the run early, with whole output.

mod batch;
mod benchmark;
mod canvas;
mod error;
mod escapes;
#[cfg(feature = "pictures")]
mod film;
#[cfg(feature = "pictures")]
mod layer_files;
mod options;
#[cfg(feature = "pictures")]
mod overlay;
mod overview;
mod plot;
mod rest;
mod series;
mod simulate;
mod subject;
mod summary;

pub use benchmark::{Benchmark, Timing};
pub use error::RunError;
#[cfg(feature = "pictures")]
pub use film::{Film, Footage};
pub use options::RunOptions;
#[cfg(feature = "pictures")]
pub use overlay::Overlay;
pub use overview::{Overview, SettingsInEffect, state_hash};
pub use plot::plot_svg;
pub use simulate::Run;
pub use summary::{BrokenJoint, Overlap, StaticForce, Summary};

use crate::{Error, Result, World};

/// Ten seconds at the default `dt`.
const DEFAULT_STEPS: u64 = 600;

/// Logs what the engine has to say of the scene, unless it is what was `said` before.
fn warn_of_tuning(world: &World, said: &mut Option<String>) {
    if let Some(warning) = world.tuning().warning.filter(|warning| Some(warning) != said.as_ref()) {
        log::warn!("{warning}");
        *said = Some(warning);
    }
}

fn check_positive(field: &'static str, steps: Option<u64>) -> Result<()> {
    if steps == Some(0) { Err(Error::invalid(field, "is 0, and must be at least 1")) } else { Ok(()) }
}
