//! The library's one error type.

use std::path::PathBuf;

use super::BodyHandle;

/// `Result` with Tumble's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. Each message names the cause and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of range. Nothing was changed.
    #[error("{field} {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The value's name, as scene files spell it.
        field: &'static str,
        /// What is wrong, and what is allowed.
        problem: String,
    },
    /// A scene, mesh or snapshot file cannot be used.
    #[error("{}{}: {problem}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, where one applies.
        line: Option<usize>,
        /// What is wrong, and what to do.
        problem: String,
    },
    /// The handle's body has been removed, or belongs to another world.
    #[error("body {} is not in this world: it was removed, so drop its handle", .0.id())]
    StaleHandle(BodyHandle),
    /// The scene is beyond the engine's or the device's limits.
    #[error("the scene is too large: {0}")]
    TooLarge(String),
    /// No graphics adapter can run the engine.
    #[error(
        "no usable GPU adapter ({0}). Install your GPU's Vulkan driver, or a software one \
         (Debian and Ubuntu: `apt install mesa-vulkan-drivers libvulkan1`), or use the CPU backend"
    )]
    NoAdapter(String),
    /// The device was lost or refused a command. The world cannot go on.
    #[error("the GPU device failed: {0}. Make a new world, from a snapshot if there is one")]
    Device(String),
    /// Too many recorded steps are unconfirmed. Nothing was recorded.
    #[error("the device is too many steps behind: submit the recorded encoders and try again next frame")]
    Busy,
    /// A call had to wait for a step that was recorded into an encoder and never submitted.
    #[error("a recorded step has not been submitted: submit its encoder before waiting on the world")]
    NotSubmitted,
    /// The call needs the GPU backend.
    #[error("{0} needs the GPU backend, and this world runs on the CPU")]
    NeedsGpu(&'static str),
    /// A body's state overflowed. The world cannot go on.
    #[error("{body} is no longer finite, or left the world, at step {step}: reduce its forces and speed, or dt")]
    #[non_exhaustive]
    NonFinite {
        /// The body's id and name.
        body: String,
        /// The step that failed.
        step: u64,
    },
    /// A body has more neighbours than one step can visit. The world cannot go on.
    #[error("{body} is crowded by too many others at step {step}: spread the bodies out where they are spawned")]
    #[non_exhaustive]
    Crowded {
        /// The body's id and name.
        body: String,
        /// The step that failed.
        step: u64,
    },
}

impl Error {
    /// Whether the caller's input is at fault, and not the run.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Invalid { .. } | Self::File { .. } | Self::StaleHandle(_) | Self::TooLarge(_))
    }

    pub(crate) fn invalid(field: &'static str, problem: impl Into<String>) -> Self {
        Self::Invalid { field, problem: problem.into() }
    }

    pub(crate) fn file(path: impl Into<PathBuf>, line: Option<usize>, problem: impl ToString) -> Self {
        Self::File { path: path.into(), line, problem: problem.to_string() }
    }
}
