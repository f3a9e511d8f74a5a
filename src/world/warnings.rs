//! Watches each internal step for signs that the scene is beyond the solver.

use glam::DVec3;

use super::{Registry, World};
use crate::model::command::InternalReport;
use crate::model::{BodyHandle, BodyKind, Warning, WarningKind};

/// Some contact must have stayed sunk for this many base steps. One from an impact recovers in less than half of that.
const SUNK_PATIENCE: f64 = 30.0;

#[derive(Default)]
pub struct Watch {
    warnings: Vec<Warning>,
    /// In base steps.
    sunk_for: f64,
    has_warned_of_velocity: bool,
    /// Whether the solver's warnings are only kept, and not logged.
    is_quiet: bool,
}

impl Watch {
    pub fn new(is_quiet: bool) -> Self {
        Self { is_quiet, ..Self::default() }
    }

    /// For a world of a batch whose first world gives that warning for all.
    pub fn without_velocity_warning() -> Self {
        Self { has_warned_of_velocity: true, ..Self::default() }
    }

    /// `locate` gives the registry that has a reported body, and its slot there.
    pub fn observe<'a>(&mut self, step: u64, report: &InternalReport, locate: impl Fn(u32) -> (&'a Registry, u32)) {
        self.sunk_for = if report.sunk.is_some() { self.sunk_for + report.length } else { 0.0 };
        let sunk = report.sunk.filter(|_| self.sunk_for >= SUNK_PATIENCE);
        for (kind, slot) in [(WarningKind::DeepOverlap, sunk), (WarningKind::PassedWall, report.squeezed)] {
            if let Some(slot) = slot.filter(|_| self.warnings.iter().all(|known| known.kind != kind)) {
                let (registry, slot) = locate(slot);
                let warning =
                    Warning { kind, body: registry.last_in(slot), step, description: registry.describe(slot) };
                if !self.is_quiet {
                    log::warn!("{warning}");
                }
                self.warnings.push(warning);
            }
        }
    }
}

impl World {
    /// Logs a warning, once for a world, if one of these bodies is static and has been given a velocity.
    pub(super) fn warn_of_ignored_velocity(&mut self, handles: &[BodyHandle]) {
        let is_ignored = |handle: &&BodyHandle| {
            self.body(**handle).is_ok_and(|body| {
                body.kind == BodyKind::Static && [body.velocity, body.angular_velocity] != [DVec3::ZERO; 2]
            })
        };
        if let Some(handle) = handles.iter().find(is_ignored).filter(|_| !self.watch.has_warned_of_velocity) {
            log::warn!(
                "{} is static, so its velocity is ignored: give a conveyor `surface_velocity`, or set the kind to \
                 \"kinematic\" to move the body itself",
                self.registry.describe(handle.slot)
            );
            self.watch.has_warned_of_velocity = true;
        }
    }

    /// The first warning of each kind from the steps confirmed so far. Each was also logged. [`tuning`](Self::tuning) has
    /// the warning that can be given before a step is taken.
    pub fn warnings(&self) -> &[Warning] {
        &self.watch.warnings
    }
}
