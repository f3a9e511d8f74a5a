//! What the `tumble` program and the web page share: their arguments, their failures and the wording of their reports.
//! It is public only so that they can reach it. It is no part of the library's API, and may change in any release.

pub mod failure;
pub mod input;
pub mod look;
pub mod suite;
pub mod text;

pub use crate::gpu::block_on;
