//! The dispatches of one step, stage by stage.

use super::constants::*;
use super::convert::bits;
use super::shaders::option;
use crate::model::command::StepParams;
use crate::model::constants::{BOUNCE_SWEEPS, MAX_ALARM, SWEEPS};

#[derive(Clone, Copy)]
pub enum Size {
    /// The index of a launch that the planner writes.
    Planned(u32),
    Groups(u32),
}

#[derive(Clone, Copy)]
pub struct Dispatch {
    pub files: &'static str,
    pub options: u32,
    pub size: Size,
    pub lap: u32,
    pub page: u32,
    pub old_page: u32,
}

impl Dispatch {
    pub fn new(files: &'static str, size: Size) -> Self {
        Self { files, options: 0, size, lap: 0, page: 0, old_page: 0 }
    }

    pub fn plan(phase: u32) -> Self {
        Self { lap: phase, ..Self::new("control/plan", Size::Groups(1)) }
    }

    pub fn on_page(files: &'static str, launch: u32, page: u32) -> Self {
        let size = Size::Planned(PAGE_LAUNCHES + page * LAUNCHES_PER_PAGE + launch);
        Self { page, old_page: page, ..Self::new(files, size) }
    }
}

pub struct Stage {
    pub name: &'static str,
    pub dispatches: Vec<Dispatch>,
}

/// What a step's dispatches depend on. None of it grows with the scene but the number of pages.
pub struct Step<'a> {
    pub params: &'a StepParams,
    pub pages: u32,
    /// Whether any body has had more than `CROWD_DEGREE` manifolds.
    pub crowds: bool,
    /// Whether any body has had other groups than the default.
    pub groups: bool,
}

/// The stages up to and including the narrowphase.
pub const DETECTION_STAGES: usize = 3;

/// For each kind of pass, the gather with an invocation for each body, and that with a workgroup for each.
macro_rules! gathers {
    ($receiver:literal) => {
        [concat!("solve/gather ", $receiver), concat!("solve/gather_crowd ", $receiver)]
    };
}

struct List<'a> {
    step: &'a Step<'a>,
    dispatches: Vec<Dispatch>,
}

impl Step<'_> {
    pub fn stages(&self) -> Vec<Stage> {
        let stage = |name, fill: fn(&mut List)| {
            let mut list = List { step: self, dispatches: Vec::new() };
            fill(&mut list);
            Stage { name, dispatches: list.dispatches }
        };
        vec![
            stage("bounds", bounds),
            stage("broadphase", broadphase),
            stage("narrowphase", narrowphase),
            stage("adjacency", adjacency),
            stage("solve", solve),
            stage("integrate", integrate),
        ]
    }
}

impl List<'_> {
    fn plan(&mut self, phase: u32) {
        self.dispatches.push(Dispatch::plan(phase));
    }

    fn run(&mut self, files: &'static str, launch: u32, options: u32) {
        self.dispatches.push(Dispatch { options, ..Dispatch::new(files, Size::Planned(launch)) });
    }

    fn paged(&mut self, files: &'static str, launch: u32, options: u32, lap: u32) {
        self.dispatches.extend((0..self.step.pages).map(|page| Dispatch {
            options,
            lap,
            ..Dispatch::on_page(files, launch, page)
        }));
    }

    fn gather(&mut self, [few, many]: [&'static str; 2]) {
        self.run(few, WORKERS, 0);
        if self.step.crowds {
            self.run(many, CROWDS, 0);
        }
    }
}

fn bounds(list: &mut List) {
    list.plan(OPENED);
    list.run("sleep/stir", ALL_BODIES, 0);
    list.run("bounds/place", ALL_COLLIDERS, 0);
}

fn broadphase(list: &mut List) {
    list.plan(BOUNDED);
    list.run("broadphase/count", GRID_COLLIDERS, 0);
    list.run("broadphase/sum_runs", GRID_RUNS, 0);
    list.run("broadphase/scan_runs", GRID_TOTAL, 0);
    list.run("broadphase/spread_runs", GRID_RUNS, 0);
    list.run("broadphase/scatter", GRID_COLLIDERS, 0);
    list.run("broadphase/search", GRID_COLLIDERS, bits([(option::GROUPS, list.step.groups)]));
    list.plan(SEARCHED);
}

fn narrowphase(list: &mut List) {
    let uses = list.step.params.uses;
    list.run("narrowphase/index_old", OLD_KEYS, 0);
    list.run("narrowphase/admit_pairs", PAIRS, 0);
    if uses.meshes {
        list.run("narrowphase/triangles", PAIRS, 0);
        list.plan(COUNTED);
        list.run("narrowphase/admit_triangles", CANDIDATES, option::MESHES);
    }
    list.plan(COUNTED);
    for old_page in 0..list.step.pages {
        let carry = |page| Dispatch { old_page, lap: old_page, ..Dispatch::on_page("narrowphase/carry", FRESH, page) };
        list.dispatches.extend((0..list.step.pages).map(carry));
    }
    list.plan(COUNTED);
    let families = [
        (uses.boxes, "narrowphase/boxes", BOXES, 0),
        (uses.spheres, "narrowphase/spheres", SPHERES, 0),
        (uses.convex, "narrowphase/convex", CONVEX, bits([(option::MESHES, uses.meshes)])),
    ];
    for (_, files, family, options) in families.into_iter().filter(|family| family.0) {
        list.paged(files, QUEUED + family, options, 0);
    }
}

fn adjacency(list: &mut List) {
    let params = list.step.params;
    if params.sleeping || params.uses.events {
        list.paged("sleep/disturb", FRESH, 0, 0);
        list.paged("events/ended", OLD, 0, 0);
    }
    for level in (2..=MAX_ALARM).rev().filter(|_| params.sleeping) {
        list.paged("sleep/spread", SPREAD, 0, level);
    }
    list.paged("adjacency/select", FRESH, 0, 0);
    list.run("adjacency/allot", BODIES, 0);
    // Unless events are on, this is the last chance to fail: the solve overwrites the last step's manifolds.
    list.plan(COUNTED);
    list.paged("adjacency/enlist", SOLVING, 0, 0);
    list.gather(["adjacency/order", "adjacency/order_crowd"]);
}

fn solve(list: &mut List) {
    let params = list.step.params;
    let rolling = bits([(option::ROLLING, params.uses.rolling)]);
    let extras = rolling | bits([(option::BOUNCE, params.uses.bounce)]);
    list.run("solve/bodies", BODIES, 0);
    list.paged("solve/offsets", SOLVING, extras, 0);
    for substep in 0..params.substeps {
        list.paged("solve/warm_start", SOLVING, rolling, substep);
        list.gather(gathers!("solve/receive_first"));
        for sweep in 1..=SWEEPS {
            list.paged("solve/sweep", SOLVING, rolling, sweep);
            list.gather(if sweep < SWEEPS { gathers!("solve/receive_sweep") } else { gathers!("solve/receive_last") });
        }
    }
    if params.uses.bounce {
        list.paged("solve/aim_bounce", SOLVING, 0, 0);
        for _ in 0..BOUNCE_SWEEPS {
            list.paged("solve/bounce", SOLVING, 0, 0);
            list.gather(gathers!("solve/receive_sweep"));
        }
    }
    list.paged("solve/settle", SOLVING, extras, 0);
    list.gather(gathers!("solve/receive_settle"));
}

fn integrate(list: &mut List) {
    if list.step.params.uses.events {
        list.paged("events/changed", FRESH, 0, 0);
        list.plan(COUNTED);
    }
    list.run("integrate/commit", BODIES, 0);
    list.run("integrate/publish", BODIES, 0);
    list.plan(STEPPED);
}
