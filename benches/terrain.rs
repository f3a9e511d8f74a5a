//! Whether triangles that lie away from the bodies cost anything: `cargo bench --bench terrain`.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use tumble::glam::{DQuat, DVec3};
use tumble::{Backend, Body, Settings, Shape, World};

/// Rolling ground of metre cells around the origin, two triangles each.
fn ground(cells: u32) -> tumble::Result<Shape> {
    let vertex = |i: u32| {
        let [x, z] = [i / (cells + 1), i % (cells + 1)].map(|k| f64::from(k) - f64::from(cells / 2));
        DVec3::new(x, 0.3 * (0.4 * x).sin() * (0.3 * z).cos(), z)
    };
    let corners = (0..cells * cells).map(|i| i / cells * (cells + 1) + i % cells);
    let triangles: Vec<[u32; 3]> =
        corners.flat_map(|a| [[a, a + 1, a + cells + 1], [a + 1, a + cells + 2, a + cells + 1]]).collect();
    Shape::mesh(&(0..(cells + 1).pow(2)).map(vertex).collect::<Vec<_>>(), &triangles)
}

/// 400 boxes that have landed within 20 m of the origin, and stay awake.
fn landed(cells: u32) -> tumble::Result<World> {
    let mut settings = Settings::default();
    settings.sleeping = false;
    let mut world = World::builder().backend(Backend::Gpu).settings(settings).build()?;
    world.spawn(Body::fixed(ground(cells)?))?;
    world.spawn_batch((0..400).map(|i| {
        let place = DVec3::new(f64::from(i % 20) * 2.0 - 19.0, 1.5, f64::from(i / 20) * 2.0 - 19.0);
        Body::dynamic(Shape::cube(1.0)).at(place).with_rotation(DQuat::from_scaled_axis(place))
    }))?;
    (0..90).try_for_each(|_| world.step())?;
    Ok(world)
}

fn terrain(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("step on terrain");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(500));
    for cells in [50, 500] {
        let mut world = landed(cells).unwrap_or_else(|error| panic!("{error}"));
        group.bench_function(format!("{} triangles", 2 * cells * cells), |bencher| {
            bencher.iter(|| world.step().and_then(|()| world.wait()).expect("the scene steps"));
        });
    }
}

criterion_group!(benches, terrain);
criterion_main!(benches);
