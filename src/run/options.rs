//! A run's options as plain data, for front ends that are handed them all at once.

use std::path::PathBuf;

use super::Run;

// With the feature `cli` it is also a set of clap arguments, whose help is the fields' text. A second paragraph here would
// become the command's long help.
/// The options of `tumble run` that make its [`Run`]. Start from the default, and assign to the fields.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[non_exhaustive]
pub struct RunOptions {
    /// How many steps; further ones, for a snapshot [default: 600, or at most 36000 with --until-settled]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub steps: Option<u64>,
    /// Stop once every body is at rest and the emitters have finished
    #[cfg_attr(feature = "cli", arg(long))]
    pub until_settled: bool,
    /// Write the bodies' states to a .csv, .npz, .glb or .pvd file, or the joints' to a .joints.csv; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub out: Vec<PathBuf>,
    /// Write the first step and every Kth, as well as the last
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", requires = "out", value_parser = positive()))]
    pub every: Option<u64>,
    /// Write the scene's measurements over time to a .csv table or an .svg plot; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub measure: Vec<PathBuf>,
    /// Make each row of those the mean of K steps [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", requires = "measure", value_parser = positive()))]
    pub measure_every: Option<u64>,
    /// Save a snapshot at the end, from which a run resumes exactly
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE.tumble"))]
    pub save: Option<PathBuf>,
    /// Also save that snapshot at every Kth step
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", requires = "save", value_parser = positive()))]
    pub checkpoint_every: Option<u64>,
}

#[cfg(feature = "cli")]
fn positive() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(1..)
}

impl RunOptions {
    /// The run that they describe. Its summary calls the scene `name`.
    pub fn to_run(&self, name: impl Into<String>) -> Run {
        let mut run = Run::new(name).until_settled(self.until_settled);
        run = self.steps.into_iter().fold(run, Run::steps);
        run = self.out.iter().fold(run, Run::export);
        run = self.every.into_iter().fold(run, Run::every);
        run = self.measure.iter().fold(run, Run::measure);
        run = self.measure_every.into_iter().fold(run, Run::measure_every);
        run = self.save.iter().fold(run, Run::save);
        self.checkpoint_every.into_iter().fold(run, Run::checkpoint_every)
    }
}
