//! The `tumble` program: one module a command, and the few that they share.

mod failure;
mod inspect;
mod interrupt;
mod output_file;
mod scenes;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Outcome;

/// A rigid-body engine that runs on the GPU. With no command, 20,000 boxes fall into a bin.
#[derive(Parser)]
#[command(
    name = "tumble",
    version,
    after_help = "Exit status: 0 success, 1 the run failed, 2 bad input, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Describe an OBJ, STL or glTF file, in its own units
    Inspect(inspect::Args),
    /// List the built-in scenes
    Scenes,
}

fn dispatch(command: Option<Command>) -> Outcome {
    match command {
        Some(Command::Inspect(args)) => inspect::run(args),
        None | Some(Command::Scenes) => scenes::run(),
    }
}

fn main() -> ExitCode {
    terminal::show_warnings();
    dispatch(Cli::parse().command).map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
