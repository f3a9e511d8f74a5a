//! A compute runtime that knows no physics.
//!
//! Its client [`declare`]s buffers, counters and launches, from which a [`Schema`] generates the shaders' bindings and
//! the *planner*: a one-thread kernel that turns counters into dispatch sizes, so that the host need not read them. A
//! [`Queue`] records commands, and records them again with larger buffers when a counter has overflowed.

mod adapter;
#[cfg(target_arch = "wasm32")]
mod browser;
mod buffer;
mod capacity;
mod declaration;
mod device;
mod dispatch;
mod download;
mod kernel;
mod memory;
mod paged;
mod planner;
mod queue;
mod recorder;
mod schema;
pub mod shader;
mod timer;
#[cfg(test)]
pub mod trace;
mod wait;
mod wgsl;

pub use buffer::{Buffer, Lifetime, Memory, View};
pub use capacity::{Capacities, Capacity};
pub(crate) use declaration::declare;
pub use declaration::{Declaration, JointField, Switch};
pub use device::Gpu;
pub use dispatch::{Dispatch, DispatchList};
pub use download::{Download, Downloads};
#[cfg(test)]
pub use kernel::Tamper;
pub use memory::{create_buffer, upload};
pub use paged::{Row, from_page, to_page};
pub use planner::{
    CLOSE, COMMIT, Checkpoint, Counter, Counters, Launch, MAX_PAGES, NONE, OPEN, OnCommit, PASS_INDICES, PlannerFile,
    RESIZE, TAIL_CAPACITY, WORKGROUP,
};
#[cfg(test)]
pub use planner::{SHUFFLE, WIDE_WORKGROUP};
pub use queue::{Finished, Outcome, Queue, QueueOptions, Work};
pub use recorder::Recorder;
pub use schema::Schema;
pub use wait::block_on;
pub use wgsl::{Field, Layout, WgslType};
pub(crate) use wgsl::{constants, records};
#[cfg(test)]
pub use {buffer::Form, dispatch::Size, planner::Stops};

/// A browser cannot block a thread, and frees a device's memory only when its garbage collector happens to run.
pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");
