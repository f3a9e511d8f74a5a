//! The CPU backend gives the same bits with any lanes, any threads, and whatever it remembers of earlier steps.

use fearless_simd::Level;
use glam::{DQuat, DVec3};

use crate::backend::Engine;
use crate::step::common::workspace::Workspace;
use crate::{Backend, Body, BodyKind, Locks, Settings, Shape, World};

/// Every instruction set that this processor has.
fn levels() -> Vec<Level> {
    let (best, baseline) = (Level::new(), Level::baseline());
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let between = [None];
    [baseline].into_iter().chain(between.into_iter().flatten()).chain([best]).collect()
}

/// Enough bodies to be spread over threads, thrown at a turntable. Some bounce, some resist rolling, some are locked or
/// are conveyors, and some are born inside others, so that neighbouring lanes take different paths.
fn heap() -> Vec<Body> {
    let mut rng = fastrand::Rng::with_seed(5);
    let thrown = (0..1200).map(|i| {
        let place = DVec3::new((i % 20).into(), (i / 400).into(), (i / 20 % 20).into()) * 1.15;
        let shape = match i % 7 {
            0 => Shape::sphere(0.5),
            1 => Shape::cuboid([0.9, 0.4, 0.7]),
            _ => Shape::cube(0.9),
        };
        let turn = DQuat::from_scaled_axis(DVec3::new(rng.f64(), rng.f64(), rng.f64()) * f64::from(i % 3));
        let body = Body::dynamic(shape).at(place + 0.6 * DVec3::Y).with_rotation(turn).with_velocity([0.0, -3.0, 0.0]);
        let body = body.with_restitution(if i % 5 == 0 { 0.5 } else { 0.0 });
        let locks =
            [(31, Locks::Z | Locks::RX), (97, Locks::Y | Locks::ROTATION)].into_iter().find(|(n, _)| i % n == 0);
        let body = body.with_locks(locks.map_or(Locks::NONE, |(_, locks)| locks));
        let body = body.with_surface_velocity(if i % 61 == 0 { DVec3::X } else { DVec3::ZERO });
        body.with_rolling_resistance(if i % 49 == 0 { 0.05 } else { 0.0 })
    });
    let table = Body::kinematic(Shape::cuboid([8.0, 0.1, 8.0])).at([8.0, 0.0, 8.0]);
    [Body::fixed(Shape::Plane), table.with_angular_velocity([0.0, 1.0, 0.0])].into_iter().chain(thrown).collect()
}

/// All that the steps leave behind, as text that tells any two numbers apart, and −0 from 0 too.
fn outcome(level: Level, threads: usize, forgets: bool) -> String {
    let run = || {
        let settings = Settings { event_threshold: Some(1.0), ..Settings::default() };
        let mut world = World::builder().backend(Backend::Cpu).settings(settings).build().unwrap();
        let handles = world.spawn_batch(heap()).unwrap();
        for step in 0..24 {
            let Engine::Cpu(reference, _) = &mut world.engine else { unreachable!() };
            if forgets {
                reference.state.workspace = Workspace::default();
            }
            reference.state.workspace.level = Some(level);
            match step {
                6 => world.remove(handles[30]).unwrap(),
                9 => world.set_kind(handles[40], BodyKind::Static).unwrap(),
                12 => world.set_pose(handles[40], [10.0, 1.0, 10.0], DQuat::IDENTITY).unwrap(),
                15 => world.set_kind(handles[40], BodyKind::Dynamic).unwrap(),
                18 => _ = world.spawn(Body::fixed(Shape::cube(2.0)).at([5.0, 1.0, 15.0])).unwrap(),
                _ => {}
            }
            world.step().unwrap();
        }
        let dynamics = crate::gpu::block_on(world.dynamics()).unwrap();
        for count in 1..=4 {
            assert!(dynamics.manifolds.iter().filter(|manifold| manifold.point_count == count).count() > 20);
        }
        assert!(dynamics.manifolds.len() > 1500, "{} manifolds are too few to share", dynamics.manifolds.len());
        format!("{dynamics:?} {:?}", world.take_events())
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
}

#[test]
fn lanes_threads_and_memory_change_no_bit() {
    let expected = outcome(Level::baseline(), 1, true);
    for level in levels() {
        for threads in [1, 2, 5] {
            assert!(outcome(level, threads, false) == expected, "{level:?} on {threads} threads differs");
        }
    }
}
