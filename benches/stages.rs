//! Each stage's time in a pile of boxes, on both backends: `cargo bench --bench stages`.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use tumble::scene::Scene;
use tumble::{Backend, Gpu, Snapshot, World, WorldBuilder};

const BOXES: usize = 2000;
const STAGES: [&str; 6] = ["bounds", "broadphase", "narrowphase", "adjacency", "solve", "integrate"];
/// Steps taken from the snapshot before starting again, so that every sample sees the same moment.
const STRETCH: u64 = 16;

/// The pile while its upper layers are still landing, when every stage has work.
fn landing_pile() -> tumble::Result<Snapshot> {
    let scene = Scene::built_in("pile", Some(BOXES), 1)?;
    let mut world = World::builder().backend(Backend::Cpu).settings(scene.settings).build()?;
    world.spawn_batch(scene.bodies)?;
    (0..150).try_for_each(|_| world.step())?;
    world.snapshot()
}

fn time_stage(builder: &WorldBuilder, snapshot: &Snapshot, stage: &str, steps: u64) -> tumble::Result<Duration> {
    let mut ms = 0.0;
    for done in (0..steps).step_by(STRETCH as usize) {
        let mut world = builder.clone().profile(true).restore(snapshot)?;
        world.warm_up()?;
        for _ in 0..STRETCH.min(steps - done) {
            world.step()?;
            world.wait()?;
            ms += world.stats().stage_ms.iter().filter(|(name, _)| *name == stage).map(|(_, ms)| ms).sum::<f64>();
        }
    }
    Ok(Duration::from_secs_f64(ms / 1e3))
}

fn stages(criterion: &mut Criterion) {
    let snapshot = landing_pile().expect("the built-in pile runs");
    let gpu = Gpu::new().unwrap_or_else(|error| panic!("{error}"));
    eprintln!("gpu is {}", gpu.name());
    for (name, builder) in [("gpu", World::builder().gpu(gpu)), ("cpu", World::builder().backend(Backend::Cpu))] {
        let mut group = criterion.benchmark_group(name);
        // Criterion sizes its samples by the wall clock, of which a stage is only a part.
        group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(500));
        group.measurement_time(Duration::from_secs(2));
        for stage in STAGES {
            group.bench_function(stage, |bencher| {
                bencher.iter_custom(|steps| time_stage(&builder, &snapshot, stage, steps).expect("the pile steps"));
            });
        }
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
