//! What every report says of a run: where it ran, with which settings, and how it ended.

use serde::Serialize;

use crate::export::state_numbers;
use crate::{Batch, BodyKind, BodyState, Gpu, Tuning, World};

/// The part that a [`Summary`](super::Summary) and a [`Timing`](super::Timing) share.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// The name that the run was given.
    pub scene: String,
    /// Tumble's version.
    pub version: &'static str,
    /// `"gpu"` or `"cpu"`.
    pub backend: &'static str,
    /// The device's name.
    pub adapter: String,
    /// Whether the adapter is a processor that stands in for a GPU.
    pub software_adapter: bool,
    /// With those that the engine chose.
    pub settings: SettingsInEffect,
    /// How many there are, if it was a [batch](crate::Batch). Every count then covers them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worlds: Option<usize>,
    /// Of all kinds, at the end.
    pub bodies: usize,
    /// Dynamic bodies that are awake at the end.
    pub awake: u32,
    /// Contact manifolds at the end, those of sleeping bodies included.
    pub manifolds: u32,
    /// Since the scene began, also across snapshots.
    pub steps: u64,
    /// Those that this run's world has taken. Unlike `steps`, they do not count across snapshots.
    pub internal_steps: u64,
    /// The [tuning's warning](crate::Tuning::warning), if there is one, and then the [world's](World::warnings).
    pub warnings: Vec<String>,
    /// The simulated time after those steps, s.
    pub time: f64,
    /// The mean wall time until the device has finished, without start-up, shader compilation or file output.
    pub ms_per_step: f64,
    /// The [`state_hash`] at the end.
    pub state_hash: String,
}

/// The [`Settings`](crate::Settings) that bear on the result, with nothing left open.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SettingsInEffect {
    /// m/s².
    pub gravity: [f64; 3],
    /// The length of a step, s.
    pub dt: f64,
    /// Of each step.
    pub substeps: u32,
    /// Of each step, while nothing is fast.
    pub internal_steps: u32,
    /// Slower impacts do not bounce, m/s.
    pub bounce_threshold: f64,
    /// Whether bodies at rest may sleep.
    pub sleeping: bool,
    /// The names of those that the engine chose from the scene.
    pub chosen: Vec<&'static str>,
}

impl Overview {
    /// `states` are those of the world's latest step.
    pub(super) fn of(scene: &str, world: &World, states: &[BodyState], ms_per_step: f64) -> Self {
        Self::with(scene, world, world.tuning(), states, awake_among(world, states), ms_per_step)
    }

    /// `states` are those of every world. The settings in effect are those of the first.
    pub(super) fn of_batch(scene: &str, batch: &Batch, states: &[Vec<BodyState>], ms_per_step: f64) -> Self {
        let awake = (0..).zip(states).map(|(world, own)| awake_among(batch.record_of(world), own)).sum();
        let overview =
            Self::with(scene, batch.common(), batch.record_of(0).tuning(), &states.concat(), awake, ms_per_step);
        Self { worlds: Some(batch.world_count()), ..overview }
    }

    fn with(scene: &str, world: &World, tuning: Tuning, states: &[BodyState], awake: u32, ms_per_step: f64) -> Self {
        let settings = world.settings();
        let left_out =
            [("substeps", settings.substeps.is_none()), ("bounce_threshold", settings.bounce_threshold.is_none())];
        Self {
            scene: scene.into(),
            version: env!("CARGO_PKG_VERSION"),
            backend: if world.gpu().is_some() { "gpu" } else { "cpu" },
            adapter: world.gpu().map_or_else(|| "CPU reference".into(), Gpu::name),
            software_adapter: world.gpu().is_some_and(Gpu::is_software),
            settings: SettingsInEffect {
                gravity: settings.gravity.to_array(),
                dt: settings.dt,
                substeps: tuning.substeps,
                internal_steps: tuning.internal_steps,
                bounce_threshold: tuning.bounce_threshold,
                sleeping: settings.sleeping,
                chosen: left_out.into_iter().filter_map(|(name, chosen)| chosen.then_some(name)).collect(),
            },
            worlds: None,
            bodies: states.len(),
            awake,
            manifolds: world.stats().manifolds,
            steps: world.step_count(),
            internal_steps: world.stats().internal_steps,
            warnings: tuning.warning.into_iter().chain(world.warnings().iter().map(ToString::to_string)).collect(),
            time: world.time(),
            ms_per_step,
            state_hash: state_hash(states),
        }
    }

    /// The adapter's name, with a remark if it is a software device.
    pub fn device(&self) -> String {
        format!("{}{}", self.adapter, if self.software_adapter { ", a software device" } else { "" })
    }
}

fn awake_among(world: &World, states: &[BodyState]) -> u32 {
    let is_dynamic = |state: &BodyState| world.body(state.handle).is_ok_and(|body| body.kind == BodyKind::Dynamic);
    states.iter().filter(|state| !state.asleep && is_dynamic(state)).count() as u32
}

/// A hash of the bits of every pose and velocity in [`World::states`], as 16 hexadecimal digits. Two runs that give
/// the same hash ended in the same state.
///
/// It is 64-bit FNV-1a over each body's position, rotation, velocity and angular velocity as little-endian `f64`.
pub fn state_hash(states: &[BodyState]) -> String {
    const FNV_OFFSET_BASIS: u64 = 0xCBF2_9CE4_8422_2325;
    const FNV_PRIME: u64 = 0x100_0000_01B3;
    let bytes = states.iter().flat_map(state_numbers).flat_map(f64::to_le_bytes);
    let hash = bytes.fold(FNV_OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME));
    format!("{hash:016x}")
}

/// The value below which this `share` of the ascending values lie, by nearest rank. Zero if there are none.
pub(super) fn percentile(ascending: &[f64], share: f64) -> f64 {
    let rank = (share * ascending.len() as f64).ceil() as usize;
    ascending.get(rank.max(1) - 1).copied().unwrap_or(0.0)
}
