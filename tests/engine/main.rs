//! The engine's physics and its API, on both backends.

mod batch_copies;
mod batch_materials;
mod batch_scenes;
mod batches;
mod bounces;
mod containers;
mod crowds;
#[path = "../../examples/debris.rs"]
#[expect(dead_code, reason = "its `main` is for the command line")]
mod debris;
mod edits;
mod embedding;
mod events;
mod fast;
mod futures;
mod gauges;
mod handles;
mod internal_steps;
mod joint_edits;
mod joints;
mod laws;
mod locks;
mod properties;
mod pushes;
mod scale;
mod seeded;
mod sleep;
mod snapshot_format;
mod snapshots;
mod stacks;
mod support;
mod surfaces;
mod trajectories;
mod turning;
mod warnings;
