//! Why a command ended early, and the exit status that says so.

use std::process::ExitCode;

use crate::terminal;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The run failed. The message names the cause and the remedy.
    Failed(String),
    /// The input or the usage is at fault. Likewise.
    BadInput(String),
    /// Ctrl-C. Output up to that step has been written.
    Interrupted,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Failed(message) => (1, format!("error: {message}")),
            Self::BadInput(message) => (2, format!("error: {message}")),
            Self::Interrupted => (130, "interrupted".into()),
        };
        terminal::note(&message);
        ExitCode::from(status)
    }
}

impl From<tumble::Error> for Failure {
    fn from(error: tumble::Error) -> Self {
        if error.is_bad_input() { Self::BadInput(error.to_string()) } else { Self::Failed(error.to_string()) }
    }
}
