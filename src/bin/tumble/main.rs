//! The `tumble` program: one module a command, and the few that they share.

mod basics;
mod bench;
mod check;
mod compare;
mod info;
mod inspect;
mod interrupt;
mod render;
mod run;
mod scenes;
mod showcase;
mod teaching;
mod terminal;
#[cfg(feature = "viewer")]
mod view;
#[cfg(feature = "viewer")]
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tumble::front_end::{failure, input, look};

use failure::{Failure, Outcome};

/// A rigid-body engine that runs on the GPU. With no command, 20,000 boxes fall into a bin.
#[derive(Parser)]
#[command(
    name = "tumble",
    version,
    after_help = "Exit status: 0 success, 1 the run failed, 2 bad input, 130 interrupted (143 by SIGTERM, 129 by SIGHUP)."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Watch a scene in a window, and change it while it runs
    #[cfg(feature = "viewer")]
    View(view::Args),
    /// Draw a scene with no window: a PNG, a sequence of them or a GIF
    Render(render::Args),
    /// Simulate a scene with no window, and write the results
    Run(run::Args),
    /// Check the GPU against the CPU reference, stage by stage
    Compare(compare::Args),
    /// Test that Tumble works on this GPU, and print a report
    Check(check::Args),
    /// Time a scene, with each stage's share
    Bench(bench::Args),
    /// Describe an OBJ, STL or glTF file, in its own units
    Inspect(inspect::Args),
    /// List the built-in scenes
    Scenes,
    /// List the adapters, their limits and the largest scene that fits
    Info,
}

fn dispatch(command: Option<Command>) -> Outcome {
    match command {
        None => showcase::run(),
        #[cfg(feature = "viewer")]
        Some(Command::View(args)) => view::run(args),
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Inspect(args)) => inspect::run(args),
        Some(Command::Scenes) => scenes::run(),
        Some(Command::Info) => info::run(),
    }
}

fn report(failure: Failure) -> ExitCode {
    let (status, message) = match failure {
        Failure::Failed(message) => (1, format!("error: {message}")),
        Failure::BadInput(message) => (2, format!("error: {message}")),
        Failure::Reported => return ExitCode::FAILURE,
        Failure::Interrupted(status) => (status, "interrupted".into()),
    };
    terminal::note(&message);
    ExitCode::from(status)
}

fn main() -> ExitCode {
    terminal::show_warnings();
    dispatch(Cli::parse().command).map_or_else(report, |()| ExitCode::SUCCESS)
}
