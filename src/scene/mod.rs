//! Scene files and the built-in scenes.

mod built_in;
mod random;
mod suggest;

pub use built_in::{BUILT_INS, BuiltIn, Experiment};

use crate::{Body, Result, Settings, limits};

/// A world's settings and its first bodies.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// What applies to the whole world.
    pub settings: Settings,
    /// In order of birth, so that a body's index is its id.
    pub bodies: Vec<Body>,
}

impl Scene {
    /// One of [`BUILT_INS`], with about `count` dynamic bodies. A scene of fixed size ignores the count.
    pub fn built_in(name: &str, count: Option<usize>, seed: u64) -> Result<Self> {
        built_in::make(name, count, seed, limits::MAX_BODIES)
    }

    fn of(bodies: Vec<Body>) -> Self {
        Self { bodies, ..Self::default() }
    }

    fn without_sleep(mut self) -> Self {
        self.settings.sleeping = false;
        self
    }
}
