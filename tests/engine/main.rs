//! The engine's physics and its API, on both backends.

mod bounces;
mod crowds;
mod edits;
mod events;
mod fast;
mod laws;
mod properties;
mod scale;
mod sleep;
mod snapshots;
mod stacks;
mod support;
