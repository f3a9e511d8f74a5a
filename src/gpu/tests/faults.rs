//! Each stage against its twin, and the comparison against planted faults.

use glam::{DQuat, DVec3};

use super::{builder, heap};
use crate::compare::{self, Report};
use crate::gpu::kernels::Tamper;
use crate::model::state::Dynamics;
use crate::reference::Reference;
use crate::world::Engine;
use crate::{Backend, Body, Groups, Shape, World};

fn compare_with(tamper: Tamper) -> Report {
    let mut world = World::builder().backend(Backend::Cpu).build().unwrap();
    world.spawn_batch(heap(8, 2)).unwrap();
    let mut tampered = builder();
    tampered.options.tamper = tamper;
    compare::run_with(tampered, &world.snapshot().unwrap(), 72, |_| true).unwrap()
}

#[test]
fn every_stage_agrees_with_its_twin() {
    let report = compare_with(None);
    assert!(report.agrees() && report.stages.iter().all(|stage| stage.samples > 1000), "{:#?}", report.stages);
}

#[test]
fn a_fault_in_any_stage_is_found_and_blamed_on_that_stage() {
    let faults = [
        ("reach += SKIN + swing", "reach += swing", "pairs"),
        ("row.z <= last.z", "row.z < last.z", "pairs"),
        ("clipped.gaps + back", "clipped.gaps + back + 0.003", "contact gaps"),
        ("first_largest(select(vec4f(-HUGE), -squares, used)) * old_impulses.x", "vec4f(0.0)", "contact frames"),
        ("adjacency[sorted] = entry.w", "adjacency[sorted] = unsorted[start].w", "velocities"),
        ("row.friction * sum4(normal)", "0.9 * row.friction * sum4(normal)", "velocities"),
        ("moved(state, drift.shift)", "moved(state, 0.98 * drift.shift)", "poses"),
    ];
    for (from, to, stage) in faults {
        let report = compare_with(Some((from, to)));
        assert_eq!(report.stages.iter().find(|stage| !stage.agrees()).map(|stage| stage.name), Some(stage), "{to}");
    }
}

/// Boxes of sizes from 1 cm to 100 m, some fast, some static, some in groups, around `centre`.
fn scattered(seed: u64, centre: DVec3) -> Vec<Body> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let body = |i: u32| {
        let mut vector = || DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0;
        let size =
            if i.is_multiple_of(50) { 100.0 } else { 3.0 } * (vector() * 0.5 - 0.5).map(|power| 300.0_f64.powf(power));
        let body =
            if i.is_multiple_of(4) { Body::fixed(Shape::cuboid(size)) } else { Body::dynamic(Shape::cuboid(size)) };
        let body = body.at(centre + vector() * 6.0).with_rotation(DQuat::from_scaled_axis(vector() * 3.0));
        body.with_velocity(vector().powf(5.0) * 100.0).with_groups(if i.is_multiple_of(9) {
            Groups::new(2, 2)
        } else {
            Groups::default()
        })
    };
    (0..600).map(body).chain([Body::fixed(Shape::Plane).at(centre)]).collect()
}

#[test]
fn the_grid_and_the_sweep_find_what_brute_force_does() {
    for (seed, centre) in [DVec3::ZERO, DVec3::splat(-64.0), DVec3::new(3000.0, 0.0, -500.0)].into_iter().enumerate() {
        let bodies = scattered(seed as u64, centre);
        let [mut gpu, mut cpu] =
            [builder(), World::builder().backend(Backend::Cpu)].map(|builder| builder.build().unwrap());
        let _: [Dynamics; 2] =
            [&mut gpu, &mut cpu].map(|world| world.spawn_batch(bodies.clone()).and_then(|_| world.dynamics()).unwrap());
        let params = gpu.next_params();
        let found = gpu.engine.as_gpu_mut().unwrap().probe(&params).unwrap().unwrap().pairs;
        let Engine::Cpu(reference, _) = &cpu.engine else { unreachable!() };
        let placed = Reference::place_colliders(reference, params.dt);

        let within = |slack: f64| {
            let every = (0..bodies.len()).flat_map(|a| (a + 1..bodies.len()).map(move |b| (a, b)));
            let meet = |&(a, b): &(usize, usize)| {
                let dynamic = [a, b].iter().any(|&body| bodies[body].kind == crate::BodyKind::Dynamic);
                dynamic
                    && bodies[a].groups.meets(bodies[b].groups)
                    && placed[a].as_ref().unwrap().overlap(placed[b].as_ref().unwrap()) >= -slack
            };
            every.filter(meet).map(|(a, b)| [a as u32, b as u32]).collect::<Vec<_>>()
        };
        let (exact, loose) = (within(0.0), within(1e-5 + 1e-6 * centre.length()));
        assert!(exact.len() > 1000);
        assert_eq!(reference.find_pairs(&placed).unwrap(), exact);
        assert!(found.is_sorted_by(|a, b| a < b), "a pair was found twice");
        assert!(exact.iter().all(|pair| found.binary_search(pair).is_ok()), "a pair was lost");
        assert!(found.iter().all(|pair| loose.binary_search(pair).is_ok()), "a pair was invented");
    }
}
