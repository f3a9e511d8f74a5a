//! What every report says of a run: where it ran, with which settings, and how it ended.

use serde::Serialize;
use tumble::{BodyState, Gpu, World};

use crate::terminal::{count, figure};

#[derive(Serialize)]
pub struct Basics {
    pub scene: String,
    pub version: &'static str,
    pub backend: &'static str,
    pub adapter: String,
    /// Whether the adapter is a processor that stands in for a GPU.
    pub software_adapter: bool,
    pub settings: SettingsInEffect,
    pub bodies: usize,
    pub awake: u32,
    pub manifolds: u32,
    /// Since the scene began, also across snapshots.
    pub steps: u64,
    pub time: f64,
    pub ms_per_step: f64,
    pub state_hash: String,
}

#[derive(Serialize)]
pub struct SettingsInEffect {
    gravity: [f64; 3],
    dt: f64,
    pub substeps: u32,
    bounce_threshold: f64,
    sleeping: bool,
    /// Which of these the engine chose from the scene.
    chosen: Vec<&'static str>,
}

impl Basics {
    /// `states` are those of the world's last step.
    pub fn of(scene: &str, world: &World, states: &[BodyState], ms_per_step: f64) -> Self {
        let (tuning, settings) = (world.tuning(), world.settings());
        let left_out =
            [("substeps", settings.substeps.is_none()), ("bounce_threshold", settings.bounce_threshold.is_none())];
        let is_awake = |state: &&BodyState| {
            !state.asleep && world.body(state.handle).is_ok_and(|body| body.kind == tumble::BodyKind::Dynamic)
        };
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
                bounce_threshold: tuning.bounce_threshold,
                sleeping: settings.sleeping,
                chosen: left_out.into_iter().filter_map(|(name, chosen)| chosen.then_some(name)).collect(),
            },
            bodies: states.len(),
            awake: states.iter().filter(is_awake).count() as u32,
            manifolds: world.stats().manifolds,
            steps: world.step_count(),
            time: world.time(),
            ms_per_step,
            state_hash: state_hash(states),
        }
    }

    pub fn device(&self) -> String {
        format!("{}{}", self.adapter, if self.software_adapter { ", a software device" } else { "" })
    }

    pub fn rows(&self) -> Vec<[String; 2]> {
        let SettingsInEffect { gravity, dt, substeps, bounce_threshold, sleeping, chosen } = &self.settings;
        let origin = |name| if chosen.contains(&name) { " (chosen)" } else { "" };
        let settings = format!(
            "gravity {gravity:?}, dt {} s, {substeps} substeps{}, bounce threshold {} m/s{}, sleeping {}",
            figure(*dt),
            origin("substeps"),
            figure(*bounce_threshold),
            origin("bounce_threshold"),
            if *sleeping { "on" } else { "off" },
        );
        vec![
            row("Scene", &self.scene),
            row("Engine", format!("Tumble {} on {}", self.version, self.device())),
            row("Settings", settings),
            row(
                "Steps",
                format!("{} ({} s), {} ms each", count(self.steps), figure(self.time), figure(self.ms_per_step)),
            ),
            row(
                "Bodies",
                format!(
                    "{}, with {} awake and {} manifolds",
                    count(self.bodies),
                    count(self.awake),
                    count(self.manifolds)
                ),
            ),
            row("State hash", &self.state_hash),
        ]
    }
}

pub fn row(title: impl Into<String>, value: impl Into<String>) -> [String; 2] {
    [title.into(), value.into()]
}

pub fn to_json(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("a report holds only text and numbers")
}

/// Passes on what the engine has to say of the scene, if it differs from what it `said` before.
pub fn warn_of_tuning(world: &World, said: &mut Option<String>) {
    if let Some(warning) = world.tuning().warning.filter(|warning| Some(warning) != said.as_ref()) {
        log::warn!("{warning}");
        *said = Some(warning);
    }
}

/// The value below which this `share` of the ascending values lie, by nearest rank. Zero if there are none.
pub fn percentile(ascending: &[f64], share: f64) -> f64 {
    let rank = (share * ascending.len() as f64).ceil() as usize;
    ascending.get(rank.max(1) - 1).copied().unwrap_or(0.0)
}

/// FNV-1a over the bits of every pose and velocity.
fn state_hash(states: &[BodyState]) -> String {
    let bytes = states.iter().flat_map(state_numbers).flat_map(f64::to_le_bytes);
    let hash =
        bytes.fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    format!("{hash:016x}")
}

/// Position, rotation, velocity and angular velocity.
pub fn state_numbers(state: &BodyState) -> impl Iterator<Item = f64> + use<> {
    let pose = state.position.to_array().into_iter().chain(state.rotation.to_array());
    pose.chain(state.velocity.to_array()).chain(state.angular_velocity.to_array())
}
