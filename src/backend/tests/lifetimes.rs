//! Checks the buffers' declared lifetimes against what a step really binds, and against the memory that they share.

use std::ops::RangeInclusive;

use crate::gpu::shader::join;
use crate::gpu::{Buffer, COMMIT, Dispatch, Lifetime, Size, Stops, View};
use crate::model::command::{StepParams, Uses};
use crate::step::gauges::gpu::Gauged;
use crate::step::{GpuStep, SCHEMA, STAGES, SceneTraits, order};

pub const EVERYTHING: Uses = Uses {
    boxes: true,
    spheres: true,
    convex: true,
    meshes: true,
    bounce: true,
    rolling: true,
    events: true,
    locks: true,
    surfaces: true,
    conveyors: true,
};

/// Each stage's place in the step, and its dispatches.
pub fn dispatches_by_stage(uses: Uses) -> Vec<(usize, Vec<Dispatch>)> {
    let params = StepParams { dt: 0.01, substeps: 2, sleeping: true, is_last: true, uses, ..StepParams::default() };
    let mut capacities = SCHEMA.empty_capacities(&wgpu::Limits::default(), None);
    for counter in &SCHEMA.counters {
        if let Stops::Past(capacity) = counter.stops {
            capacities.raise(capacity, 1);
        }
    }
    let step = GpuStep {
        params: &params,
        capacities: &capacities,
        traits: SceneTraits {
            joints: true,
            swept_joints: true,
            breakable_joints: true,
            groups: true,
            kinematic: true,
            offset_parts: true,
            surfaces: true,
            gauged: Gauged { bodies: true, regions: true, sums: 1 },
        },
    };
    STAGES.iter().map(|stage| step.dispatches(&[stage])).enumerate().collect()
}

fn place_of(name: &str) -> usize {
    STAGES.iter().position(|stage| stage.name == name).unwrap_or_else(|| panic!("there is no stage {name:?}"))
}

/// The stages in which its contents matter.
fn life_of(buffer: &Buffer) -> RangeInclusive<usize> {
    match buffer.lifetime {
        Lifetime::Kept => 0..=STAGES.len(),
        Lifetime::Stages(first, last) => place_of(first)..=place_of(last),
        Lifetime::ZeroedThrough(last) => 0..=place_of(last),
        Lifetime::BetweenSteps => STAGES.len()..=STAGES.len(),
    }
}

#[test]
fn no_dispatch_binds_a_buffer_outside_its_lifetime() {
    for (place, dispatches) in dispatches_by_stage(EVERYTHING) {
        for dispatch in dispatches {
            for (buffer, _) in SCHEMA.compose(dispatch.files, &[]).bindings {
                assert!(
                    life_of(buffer).contains(&place),
                    "{} binds {} in {}",
                    dispatch.files,
                    buffer.name,
                    STAGES[place].name
                );
            }
        }
    }
}

fn binds(dispatch: &Dispatch, name: &str) -> bool {
    join(dispatch.files).buffers.iter().any(|(bound, _)| *bound == name)
}

/// The first and the last of these dispatches for which the buffer's contents matter.
fn use_of(buffer: &Buffer, dispatches: &[Dispatch]) -> Option<[usize; 2]> {
    let last = dispatches.iter().rposition(|dispatch| binds(dispatch, buffer.name))?;
    let is_inherited = matches!(buffer.lifetime, Lifetime::ZeroedThrough(_));
    Some([dispatches.iter().position(|dispatch| is_inherited || binds(dispatch, buffer.name))?, last])
}

#[test]
fn buffers_that_share_memory_are_never_alive_together() {
    let step: Vec<_> = dispatches_by_stage(EVERYTHING).into_iter().flat_map(|(_, dispatches)| dispatches).collect();
    let ordering = order::gpu::dispatches(1).concat();
    let mut sharing = 0;
    // These two are other buffers, seen in another form.
    let buffers: Vec<_> =
        SCHEMA.buffers.iter().filter(|buffer| !["launch", "manifold_rows"].contains(&buffer.name)).collect();
    for (index, a) in buffers.iter().enumerate() {
        for b in buffers[..index].iter().filter(|b| a.allocation(View::default()) == b.allocation(View::default())) {
            assert!(a.lifetime != Lifetime::Kept && b.lifetime != Lifetime::Kept, "{} and {} overlap", a.name, b.name);
            for command in [&step, &ordering] {
                if let (Some(first), Some(second)) = (use_of(a, command), use_of(b, command)) {
                    assert!(first[1] < second[0] || second[1] < first[0], "{} and {} overlap", a.name, b.name);
                    sharing += 1;
                }
            }
        }
    }
    assert!(sharing > 0);
}

/// A replay goes on from the manifolds as the narrowphase left them. So without events, which save those, nothing may stop
/// a step once the solver has changed them.
#[test]
fn a_step_cannot_overflow_once_the_solver_has_begun() {
    let dispatches =
        dispatches_by_stage(Uses { events: false, ..EVERYTHING }).into_iter().flat_map(|(_, dispatches)| dispatches);
    let later: Vec<Dispatch> = dispatches.skip_while(|dispatch| !binds(dispatch, "contact_states")).collect();
    assert!(later.len() > 10);
    for dispatch in later {
        let source = join(dispatch.files).text;
        let mut growing = SCHEMA.counters.iter().filter(|counter| matches!(counter.stops, Stops::Past(_)));
        assert!(!growing.any(|counter| source.contains(&format!("&counters.{}", counter.name))), "{}", dispatch.files);
        assert!(!matches!(dispatch.size, Size::Checkpoint(checkpoint) if !std::ptr::eq(checkpoint, &COMMIT)));
    }
}
