//! The grid and the tree against brute force.

use glam::{DQuat, DVec3};

use crate::backend::Engine;
use crate::backend::tests::builder;
use crate::model::state::Dynamics;
use crate::step::split_after;
use crate::{Backend, Body, Groups, Shape, World};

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
fn the_grid_and_the_tree_find_what_brute_force_does() {
    for (seed, centre) in [DVec3::ZERO, DVec3::splat(-64.0), DVec3::new(3000.0, 0.0, -500.0)].into_iter().enumerate() {
        let bodies = scattered(seed as u64, centre);
        let [mut gpu, mut cpu] =
            [builder(), World::builder().backend(Backend::Cpu)].map(|builder| builder.build().unwrap());
        let _: [Dynamics; 2] = [&mut gpu, &mut cpu].map(|world| {
            world.spawn_batch(bodies.clone()).and_then(|_| crate::gpu::block_on(world.dynamics())).unwrap()
        });
        let plan = gpu.next_plan();
        let probe = crate::gpu::block_on(gpu.engine.as_gpu_mut().unwrap().probe(plan)).unwrap();
        let (params, found) = (probe.params, probe.pairs);
        let Engine::Cpu(reference, _) = &mut cpu.engine else { unreachable!() };
        let mut step = reference.begin_step(&params);
        step.run(split_after(&super::STAGE).0).unwrap();
        let placed = &step.world_colliders;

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
        assert_eq!(step.pairs, exact);
        assert!(found.is_sorted_by(|a, b| a < b), "a pair was found twice");
        assert!(exact.iter().all(|pair| found.binary_search(pair).is_ok()), "a pair was lost");
        assert!(found.iter().all(|pair| loose.binary_search(pair).is_ok()), "a pair was invented");
    }
}

#[test]
fn a_patched_list_has_the_pairs_that_a_new_one_would() {
    let mut rng = fastrand::Rng::with_seed(5);
    // Nothing is solid, so a few bodies of all sizes fly through a crowd of others that hang still.
    let mut bodies = scattered(4, DVec3::ZERO);
    for (index, body) in bodies.iter_mut().enumerate() {
        let is_flying = index % 25 == 1 || index == 50;
        (body.sensor, body.velocity) =
            (true, DVec3::new(rng.f64(), rng.f64(), rng.f64()) * f64::from(u8::from(is_flying)));
    }
    let settings = crate::Settings { gravity: DVec3::ZERO, sleeping: false, ..Default::default() };
    let mut world = builder().settings(settings).build().unwrap();
    let handles = world.spawn_batch(bodies).unwrap();
    let pairs_of = |world: &mut World| {
        let plan = world.next_plan();
        let probe = crate::gpu::block_on(world.engine.as_gpu_mut().unwrap().probe(plan)).unwrap();
        world.step().and_then(|()| world.wait()).unwrap();
        (probe.pairs, probe.kept_pairs)
    };
    let mut patched = 0;
    for step in 0..24 {
        world.remove(handles[3 + 25 * step]).unwrap();
        world
            .spawn(Body { sensor: true, ..Body::dynamic(Shape::cube(0.7)).at([step as f64 / 4.0, 1.0, 0.0]) })
            .unwrap();
        let mut fresh = builder().restore(&world.snapshot().unwrap()).unwrap();
        let [(found, kept), (expected, none)] = [&mut world, &mut fresh].map(pairs_of);
        assert!(found == expected && found.len() > 1000 && none == 0, "step {step}");
        patched += u32::from(kept > 0);
    }
    assert!(patched >= 12, "only {patched} searches kept the earlier pairs");
}
