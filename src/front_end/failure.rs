//! Why a command ended early.

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The run failed. The message names the cause and the remedy.
    Failed(String),
    /// The input or the usage is at fault. The message names the cause and the remedy.
    BadInput(String),
    /// The run failed, and its output has said so.
    Reported,
    /// A signal asked for a stop, with this exit status. Output up to that step has been written.
    Interrupted(u8),
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        if error.is_bad_input() { Self::BadInput(error.to_string()) } else { Self::Failed(error.to_string()) }
    }
}

impl From<crate::run::RunError> for Failure {
    fn from(error: crate::run::RunError) -> Self {
        if error.is_bad_input() { Self::BadInput(error.to_string()) } else { Self::Failed(error.to_string()) }
    }
}
