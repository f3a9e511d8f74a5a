//! Each world's counters on the device, and the dispatches that reset worlds.
//!
//! The kernels that need those counters have no binding to spare, so they lie in the [tail](TAIL_CAPACITY) of the shared
//! ones: first every world's scratch words, which each internal step begins at zero, then every world's kept words, and then
//! every world's cohort.

use wgpu::BufferUsages;

use crate::gpu::{
    Buffer, Capacity, Counter, Dispatch, Lifetime, Recorder, TAIL_CAPACITY, WORKGROUP, constants, declare, upload,
};
use crate::model::Result;
use crate::model::batch::{Copies, Stoppage, WorldState};
use crate::model::command::StepPlan;
use crate::model::state::{Dynamics, Pacing};
use crate::step::broadphase::gpu::GRID_LEVELS;
use crate::step::common::gpu::Motion;
use crate::step::pacing::{MAX_LEVEL, Progress};

constants! { CONSTANTS:
    /// The scratch words, which a lone world has too. The first is 1 if the world is due in this round.
    WORLD_IS_DUE: u32 = 0;
    /// The highest level that any of its pairs' travel asks for.
    WORLD_NEEDED_LEVEL: u32 = 1;
    /// The bits of its [reach](crate::step::continuous), which the survey finds.
    WORLD_REACH: u32 = 2;
    /// For each grid level, the bits of its widest AABB's width.
    WORLD_WIDEST: u32 = 3;
    WORLD_SCRATCH_WORDS: u32 = WORLD_WIDEST + GRID_LEVELS;

    /// The kept words, which are all zero at the start. The first is as in [`Pacing`](crate::model::state::Pacing).
    WORLD_COUNTDOWN: u32 = 0;
    /// How far it has got in the base step.
    WORLD_TICK: u32 = 1;
    /// Of its latest internal step: one more than the level, and the bits of `substeps_so_far`.
    WORLD_LAST_LEVEL: u32 = 2;
    WORLD_SUBSTEPS_SO_FAR: u32 = 3;
    /// For each kind of fault, the complement of the lowest slot at fault; and the number of the step.
    WORLD_CROWDED: u32 = 4;
    WORLD_NON_FINITE: u32 = 5;
    WORLD_FAILED_STEP: u32 = 6;
    WORLD_KEPT_WORDS: u32 = 7;
}

pub type KeptWords = [u32; WORLD_KEPT_WORDS as usize];

declare! { DECLARATIONS:
    static START_CAPACITY: Capacity = Capacity::new("start", "bodies in each world", |_| 0.0);

    /// What a reset gives a world's bodies.
    static START_MOTIONS: Buffer = Buffer::array::<Motion>("start_motions", |c| c.of(&START_CAPACITY), Lifetime::Kept);
    static LISTED_WORLDS: Buffer = Buffer::per_command::<u32>("listed_worlds");
    /// By world.
    static COHORTS: Buffer = Buffer::per_command::<u32>("cohorts");

    /// Of any world that has not failed, as this round leaves it.
    static LONGEST_COUNTDOWN: Counter = Counter::per_command("longest_countdown");
    /// 1 once any world has failed.
    pub static ANY_FAILED: Counter = Counter::kept("any_failed");
}

/// The bits that a world's index takes.
pub fn world_bits(worlds: u32) -> u32 {
    worlds.next_power_of_two().ilog2()
}

/// The room that a batch needs, or else a lone world.
pub fn demands(copies: Option<Copies>) -> [(&'static Capacity, u32); 2] {
    let (worlds, bodies) = copies.map_or((1, 0), |copies| (copies.worlds, copies.bodies));
    [(&TAIL_CAPACITY, worlds * (WORLD_SCRATCH_WORDS + WORLD_KEPT_WORDS + 1)), (&START_CAPACITY, bodies)]
}

pub fn zero_scratch(recorder: &mut Recorder, worlds: u32) {
    recorder.zero_tail(worlds * WORLD_SCRATCH_WORDS);
}

pub fn keep_start(recorder: &mut Recorder, copies: Copies) {
    recorder.run(&[Dispatch::workgroups("edits/keep_start", copies.bodies.div_ceil(WORKGROUP))], &[]);
}

pub fn set_cohorts(recorder: &mut Recorder, cohorts: &[u32]) -> Result<()> {
    let list = upload(recorder.gpu, cohorts, BufferUsages::STORAGE)?;
    let dispatch = Dispatch::workgroups("edits/cohorts", (cohorts.len() as u32).div_ceil(WORKGROUP));
    recorder.run(&[dispatch], &[(&COHORTS, &list)]);
    Ok(())
}

/// `sums` are those of each world's gauges.
pub fn reset(recorder: &mut Recorder, copies: Copies, sums: u32, worlds: &[u32]) -> Result<()> {
    let list = upload(recorder.gpu, worlds, BufferUsages::STORAGE)?;
    let kernels = [
        ("edits/reset_bodies", copies.bodies),
        ("edits/reset_poses", copies.bodies),
        ("edits/reset_joints", copies.joints),
        ("edits/reset_gauges", sums),
    ];
    let dispatches = kernels
        .into_iter()
        .filter(|&(_, each)| each > 0)
        .map(|(files, each)| Dispatch::workgroups(files, (worlds.len() as u32 * each).div_ceil(WORKGROUP)));
    recorder.run(&dispatches.collect::<Vec<_>>(), &[(&LISTED_WORLDS, &list)]);
    Ok(())
}

pub fn download_kept(recorder: &mut Recorder, worlds: u32) {
    recorder.download_tail(worlds * WORLD_SCRATCH_WORDS..worlds * (WORLD_SCRATCH_WORDS + WORLD_KEPT_WORDS));
}

pub fn upload_kept(recorder: &mut Recorder, kept: &[KeptWords]) -> Result<()> {
    recorder.set_tail(kept.len() as u32 * WORLD_SCRATCH_WORDS, kept.as_flattened())
}

pub fn stoppage_in(kept: &KeptWords) -> Option<Stoppage> {
    let [crowded, non_finite, step] =
        [WORLD_CROWDED, WORLD_NON_FINITE, WORLD_FAILED_STEP].map(|field| kept[field as usize]);
    let fault = if crowded != 0 { crowded } else { non_finite };
    (fault != 0).then_some(Stoppage { body: !fault, is_crowded: crowded != 0, step })
}

/// For a world between two steps.
pub fn state_of(kept: &KeptWords, mut dynamics: Dynamics, plan: StepPlan) -> WorldState {
    if kept[WORLD_LAST_LEVEL as usize] == 0 {
        // They are from before a reset.
        dynamics.manifolds.clear();
    } else {
        // A world with a plan of its own may have cut its last step otherwise.
        let planned = Progress::new(plan).substep_at(kept[WORLD_LAST_LEVEL as usize] - 1);
        let substeps = f64::from(f32::from_bits(kept[WORLD_SUBSTEPS_SO_FAR as usize]));
        let last_substep = if (plan.dt / planned - substeps).abs() < 0.5 { planned } else { plan.dt / substeps };
        dynamics.pacing = Pacing { countdown: kept[WORLD_COUNTDOWN as usize], last_substep };
    }
    WorldState { dynamics, stoppage: stoppage_in(kept) }
}

/// The inverse of [`state_of`]. Levels that have the same substep are alike to the next step, so any of them will do.
pub fn kept_words(state: &WorldState, plan: StepPlan) -> KeptWords {
    let (mut kept, Pacing { countdown, last_substep }) = (KeptWords::default(), state.dynamics.pacing);
    kept[WORLD_COUNTDOWN as usize] = countdown;
    if last_substep > 0.0 {
        let miss = |level: &u32| (Progress::new(plan).substep_at(*level) - last_substep).abs();
        let level = (0..=MAX_LEVEL).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(0);
        kept[WORLD_LAST_LEVEL as usize] = level + 1;
        kept[WORLD_SUBSTEPS_SO_FAR as usize] = ((plan.dt / last_substep) as f32).to_bits();
    }
    if let Some(Stoppage { body, is_crowded, step }) = state.stoppage {
        kept[if is_crowded { WORLD_CROWDED } else { WORLD_NON_FINITE } as usize] = !body;
        kept[WORLD_FAILED_STEP as usize] = step;
    }
    kept
}
