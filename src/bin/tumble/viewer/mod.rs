//! The interactive viewer: a window around the renderer, with panels that edit the running world.

mod app;
mod clock;
mod edit;
mod experiment;
mod files;
mod hand;
mod keys;
pub mod legend;
mod panels;
mod probes;
mod screen;
mod session;
mod source;
mod toys;
mod viewport;
mod window;

pub use window::{connect, run};
