//! The library's one error type.

use std::path::PathBuf;

use super::{BodyHandle, JointHandle};

/// `Result` with Tumble's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The last sentence of every error after which a world is of no more use.
const WORLD_ENDS: &str = "The world cannot go on";

pub(crate) const HOW_TO_REACH_A_GPU: &str = "To use a GPU, install its maker's Vulkan driver. In a container, also install \
    the Vulkan loader (libvulkan1), and pass the GPU in: `--gpus all -e NVIDIA_DRIVER_CAPABILITIES=all` for NVIDIA, or \
    `--device /dev/dri` for AMD and Intel";

/// Everything that can go wrong. Each message names the cause and the remedy, and says so if the world cannot go on.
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
        /// The body that `problem` names, if it names one.
        handle: Option<BodyHandle>,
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
    /// Writing a file failed, as it does on a full disk. An earlier file at that path stays as it was.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What went wrong, and what to do.
        problem: String,
    },
    /// The handle's body has been removed, or belongs to another world.
    #[error(
        "body {} is not in this world: it was removed, or its handle is from another world. Nothing was changed, \
         so drop the handle and go on",
        .0.id()
    )]
    StaleHandle(BodyHandle),
    /// The handle's joint has been removed, by itself or with one of its bodies, or belongs to another world.
    #[error(
        "joint {} is not in this world: it or one of its bodies was removed, or its handle is from another world. \
         Nothing was changed, so drop the handle and go on",
        .0.id()
    )]
    StaleJoint(JointHandle),
    /// The scene is beyond the engine's or the device's limits. A spawn is refused whole, but a step that fails so ends
    /// the world: [`is_fatal`](Self::is_fatal) tells which it was.
    #[error("the scene is too large: {0}")]
    TooLarge(String),
    /// No graphics adapter can run the engine.
    #[error(
        "no usable GPU adapter ({0}). {HOW_TO_REACH_A_GPU}. Without a GPU, use the CPU backend, or install a software \
         driver (Debian and Ubuntu: `apt install mesa-vulkan-drivers libvulkan1`)"
    )]
    NoAdapter(String),
    /// The device was lost or refused a command. The world cannot go on.
    #[error("the GPU device failed: {0}. Make a new world, from a snapshot if there is one. {WORLD_ENDS}")]
    Device(String),
    /// The device's memory ran out. The world cannot go on.
    #[error("the GPU is out of memory: close other programs that use it, or use fewer bodies. {WORLD_ENDS}")]
    OutOfMemory,
    /// Too many recorded steps are unconfirmed. Nothing was recorded.
    #[error("the device is too many steps behind: submit the recorded encoders and try again next frame")]
    Busy,
    /// A call had to wait for a step that was recorded into an encoder and never submitted.
    #[error("a recorded step has not been submitted: submit its encoder before waiting on the world")]
    NotSubmitted,
    /// In a browser, a blocking call had to wait for the device. The world can go on.
    #[error("a browser cannot block until the device is ready: await this call's `_async` form")]
    WouldBlock,
    /// The call needs the GPU backend.
    #[error("{0} needs the GPU backend, and this world runs on the CPU")]
    NeedsGpu(&'static str),
    /// A body's state overflowed. The world cannot go on.
    #[error(
        "{body} is no longer finite, or left the world, at step {step}: reduce its forces and speed, or dt. \
         {WORLD_ENDS}"
    )]
    #[non_exhaustive]
    NonFinite {
        /// The body's id and name.
        body: String,
        /// The body.
        handle: BodyHandle,
        /// The step that failed.
        step: u64,
    },
    /// A body has more neighbours than one step can visit. The world cannot go on.
    #[error(
        "{body} is crowded by too many others at step {step}: spread the bodies out where they are spawned. \
         {WORLD_ENDS}"
    )]
    #[non_exhaustive]
    Crowded {
        /// The body's id and name.
        body: String,
        /// The body.
        handle: BodyHandle,
        /// The step that failed.
        step: u64,
    },
}

impl Error {
    /// Whether the caller's input is at fault, and not the run.
    pub fn is_bad_input(&self) -> bool {
        matches!(
            self,
            Self::Invalid { .. } | Self::File { .. } | Self::StaleHandle(_) | Self::StaleJoint(_) | Self::TooLarge(_)
        )
    }

    /// Whether the world that returned this has ended, so that every later call that needs its backend returns the same
    /// error. After any other error the world is as it was before the call, and can go on.
    pub fn is_fatal(&self) -> bool {
        match self {
            Self::Device(_) | Self::OutOfMemory | Self::NonFinite { .. } | Self::Crowded { .. } => true,
            // Programs match on this variant's one field, so its message is the only place for the mark.
            Self::TooLarge(problem) => problem.ends_with(WORLD_ENDS),
            Self::Invalid { .. }
            | Self::File { .. }
            | Self::Write { .. }
            | Self::StaleHandle(_)
            | Self::StaleJoint(_)
            | Self::NoAdapter(_)
            | Self::Busy
            | Self::NotSubmitted
            | Self::WouldBlock
            | Self::NeedsGpu(_) => false,
        }
    }

    /// The body that the message names, if it names one.
    pub fn handle(&self) -> Option<BodyHandle> {
        match *self {
            Self::StaleHandle(handle) | Self::NonFinite { handle, .. } | Self::Crowded { handle, .. } => Some(handle),
            Self::Invalid { handle, .. } => handle,
            _ => None,
        }
    }

    /// This error, as one that a world stops on.
    pub(crate) fn ending_the_world(self) -> Self {
        match self {
            Self::TooLarge(ref problem) if !self.is_fatal() => Self::TooLarge(format!("{problem}. {WORLD_ENDS}")),
            other => other,
        }
    }

    pub(crate) fn invalid(field: &'static str, problem: impl Into<String>) -> Self {
        Self::Invalid { field, problem: problem.into(), handle: None }
    }

    pub(crate) fn file(path: impl Into<PathBuf>, line: Option<usize>, problem: impl ToString) -> Self {
        Self::File { path: path.into(), line, problem: problem.to_string() }
    }
}
