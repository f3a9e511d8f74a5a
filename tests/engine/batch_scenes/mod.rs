//! Batches of scenes whose worlds come to differ in their clocks, their joints and their bodies.

mod parts;
mod twins;
mod writes;

use parts::*;
use tumble::scene::{Scene, Simulation};
use tumble::{Batch, Gauge, Material, Motor, Snapshot};
use twins::Twins;

use crate::support::*;

crate::on_both_backends!(
    each_world_follows_trajectories_by_its_own_clock,
    events_act_on_each_world_by_its_own_clock,
    joints_break_world_by_world_and_a_reset_mends_them,
    each_world_has_its_own_measurements,
    gauges_are_read_world_by_world,
    emitters_and_regions_give_each_world_its_own_bodies,
    worlds_may_begin_empty,
    a_sleeping_batch_is_woken_world_by_world,
    a_crowded_world_stops_emitting_until_it_is_reset,
    everything_at_once_under_any_kicks_resets_and_snapshots,
    writes_pass_over_free_slots_and_are_refused_whole,
    a_run_is_copied_at_any_step,
    a_reset_takes_a_copy_back_to_the_middle_of_the_run,
);

fn each_world_follows_trajectories_by_its_own_clock(backend: Backend) {
    let mut twins = Twins::new(backend, &[RANGE, MACHINE].concat(), 3);
    twins.step(9);
    twins.reset(1);
    twins.kick(2, 1, [400.0, 0.0, 0.0]);
    twins.run(6);
    let paddles: Vec<f64> = twins.batch.states(.., 6).unwrap().iter().map(|it| it.position.x).collect();
    assert!(paddles[0] > -1.0 && paddles[1] < -1.19, "{paddles:?}");
    twins.resume(1);
    twins.run(25);
    assert!(twins.batch.has_more_to_come());
    twins.run(7);
    assert!(!twins.batch.has_more_to_come());
}

fn events_act_on_each_world_by_its_own_clock(backend: Backend) {
    let mut twins = Twins::new(backend, &[RANGE, MACHINE, EVENTS].concat(), 4);
    twins.weigh(0, 7, 900.0);
    twins.step(5);
    twins.reset(1);
    twins.blow_up(3, 2);
    twins.run(10);
    twins.reset(0);
    twins.kick(2, 1, [300.0, 0.0, 0.0]);
    twins.run(5);
    twins.resume(2);
    twins.reset(3);
    twins.run(9);
    let paddles = twins.batch.bodies(.., 6).unwrap();
    assert_eq!(paddles.iter().map(Option::is_some).collect::<Vec<_>>(), [true, true, false, true]);
    twins.reset(2);
    twins.run(10);
}

fn joints_break_world_by_world_and_a_reset_mends_them(backend: Backend) {
    let mut twins = Twins::new(backend, &[RANGE, FRAIL].concat(), 4);
    let counts = |twins: &mut Twins| twins.batch.broken_joints(..).unwrap().iter().map(Vec::len).collect::<Vec<_>>();
    twins.weigh(1, 6, 400.0);
    twins.run(3);
    twins.kick(2, 12, [9.0, 3.0, 20.0]);
    twins.kick(3, 12, [-30.0, 0.0, 0.0]);
    twins.step(4);
    twins.reset(3);
    twins.run(2);
    let broken = counts(&mut twins);
    assert!(broken[..2] == [0, 1] && broken[2] > 1 && broken[3] == 0, "{broken:?}");

    // The joints that broke last have yet to leave their articulation.
    twins.resume(2);
    let hinge = twins.batch.common().joints().find(|(_, joint)| joint.kind == tumble::JointKind::Hinge).unwrap().0;
    twins.batch.set_motors(0, hinge.id() as usize, &[Motor::velocity(2.0)]).unwrap();
    let world = twins.lone[0].simulation.world_mut();
    let own = world.joints().find(|(joint, _)| *joint == hinge).unwrap().0;
    world.set_motor(own, Motor::velocity(2.0)).unwrap();
    twins.run(16);
    twins.reset(1);
    twins.reset(2);
    assert_eq!(counts(&mut twins)[1..], [0; 3]);
    twins.run(14);
    assert_eq!(counts(&mut twins)[1..], [1, 0, 0], "a written mass outlasts a reset");
}

fn each_world_has_its_own_measurements(backend: Backend) {
    let mut twins = Twins::new(backend, &[RANGE, MACHINE, EVENTS, MEASURES].concat(), 4);
    twins.weigh(1, 8, 30.0);
    twins.kick(2, 1, [350.0, 9.0, 0.0]);
    twins.step(12);
    twins.reset(0);
    twins.blow_up(3, 2);
    twins.run(8);
    twins.resume(1);
    twins.reset(3);
    twins.run(12);
    let samples: Vec<_> = twins.batch.latest_samples(..).unwrap().into_iter().map(|it| it.unwrap().values).collect();
    assert!(samples[1..].iter().all(|own| *own != samples[0] && own.len() == twins.batch.columns().len()));
}

/// The worlds here do not diverge, and go on until the whole batch sleeps.
fn gauges_are_read_world_by_world(backend: Backend) {
    let corners = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [9.0, 0.0, 9.0], [-9.0, 0.0, 9.0]].map(DVec3::from);
    let ground = Body::fixed(Shape::mesh(&corners, &[[0, 2, 1], [0, 3, 2]]).unwrap());
    let bodies = [ground, cube(0.2, [1.0, 0.1, 0.0]), cube(0.2, [1.02, 0.3, 0.0])];
    let gauges = |world: &World| {
        let body = |slot| world.handle_at(slot).unwrap();
        let region = Gauge::Region { min: DVec3::new(0.0, 0.15, -1.0), max: DVec3::new(2.0, 0.5, 1.0) };
        [Gauge::Load(body(1)), region, Gauge::Pressure(body(0)), Gauge::Load(body(0))]
    };
    let new = || world(backend, Settings::default(), bodies.clone()).0;
    let (mut batch, mut lone) = (Batch::new(builder(backend), 3, bodies.clone(), []).unwrap(), [new(), new(), new()]);
    let compare = |batch: &mut Batch, lone: &mut [World; 3], steps: usize| {
        let all = gauges(batch.common());
        lone.iter_mut().for_each(|world| world.add_gauges(&gauges(world)).unwrap());
        batch.add_gauges(&all).unwrap();
        (0..steps).for_each(|_| batch.step().unwrap());
        let alone = lone.each_mut().map(|world| {
            run(world, steps);
            world.read_gauges(&gauges(world)).unwrap().wait(world).unwrap()
        });
        assert_eq!(batch.read_gauges(.., &all).unwrap(), alone);
        assert_eq!(batch.read_gauges([2, 0], &all).unwrap(), [alone[2].clone(), alone[0].clone()]);
        alone
    };
    batch.set_velocities(1, 2, &[(-90.0 * DVec3::Y, DVec3::ZERO)]).unwrap();
    lone[1].set_linear_velocity(lone[1].handle_at(2).unwrap(), -90.0 * DVec3::Y).unwrap();
    batch.step().unwrap();
    lone.iter_mut().for_each(|world| _ = run(world, 1));
    compare(&mut batch, &mut lone, 0);
    let readings = compare(&mut batch, &mut lone, 2);
    assert_ne!(readings[0], readings[1]);
    batch.reset(1).unwrap();
    lone[1] = new();
    compare(&mut batch, &mut lone, 0);
    let readings = compare(&mut batch, &mut lone, 50);
    assert_eq!(batch.common().stats().awake, 0);
    assert_near(readings[1].loads[1].force.y, -16.0 * G, 0.3 * G);
}

fn emitters_and_regions_give_each_world_its_own_bodies(backend: Backend) {
    let mut twins = Twins::new(backend, &[RANGE, MACHINE, SPOUT].concat(), 4);
    twins.run(3);
    twins.kick(1, 7, [0.0, 3.0, 12.0]);
    twins.reset(2);
    twins.blow_up(3, 2);
    twins.run(22);
    twins.kick(0, 11, [0.0, 1.0, 15.0]);
    twins.step(9);
    twins.reset(1);
    twins.run(3);
    twins.resume(0);
    twins.reset(3);
    twins.run(22);
    let (emitted, removed) = (twins.batch.emitted(..).unwrap(), twins.batch.removed(..).unwrap());
    assert!(emitted[0] > emitted[1] && removed[0] > removed[1], "{emitted:?} {removed:?}");
    let reuses = |state: &BodyState| state.handle.id() != u64::MAX && state.handle.id() > state.handle.slot().into();
    assert!(twins.batch.states(0, ..).unwrap().iter().any(reuses) && twins.batch.slot_count() > 18);
    (0..4).for_each(|world| twins.reset(world));
    assert_eq!(twins.batch.slot_count(), 9);
    twins.run(9);
}

fn worlds_may_begin_empty(backend: Backend) {
    let mut twins = Twins::new(backend, &SPOUT.replace("rate", "start = 0.1\nrate"), 2);
    twins.run(2);
    twins.resume(0);
    twins.reset(1);
    assert_eq!(twins.batch.slot_count(), 0);
    twins.run(7);
    twins.run(20);
    assert!(twins.batch.slot_count() > 5);
}

/// The small cube makes a step three internal ones, and the tray starts in the last.
fn a_sleeping_batch_is_woken_world_by_world(backend: Backend) {
    let text = "
        [[body]]
        name = 'tray'
        kind = 'kinematic'
        shape = { type = 'box', size = [1, 0.2, 1] }
        keyframes = [{ time = 0.412 }, { time = 0.45, position = [0.001, 0, 0] }]
        [[body]]
        shape = { type = 'box', size = [0.05, 0.05, 0.05] }
        position = [0.1, 0.125, 0]
        [[event]]
        time = 0.9
        body = 1
        rolling_resistance = 0.01
        [[measure]]
        body = 'tray'";
    let mut twins = Twins::new(backend, text, 3);
    twins.step(2);
    twins.reset(1);
    twins.run(21);
    assert_eq!(twins.batch.common().stats().awake, 0);
    [2, 2, 26].into_iter().for_each(|steps| twins.run(steps));
    assert_eq!(twins.batch.common().stats().awake, 0);
    twins.reset(2);
    [3, 20, 4].into_iter().for_each(|steps| twins.run(steps));
}

fn a_crowded_world_stops_emitting_until_it_is_reset(backend: Backend) {
    let text = "[world]\ngravity = [0, 0, 0]\n[[lattice]]\nshape = { type = 'sphere', radius = 0.4 }\n\
                counts = [13, 13, 13]\nposition = [20, 0, 0]";
    let scene = tumble::scene::Scene::from_toml(&[text, SPOUT].concat()).unwrap();
    let mut batch = scene.batch(builder(backend), 2).unwrap();
    batch.set_poses(1, .., &vec![(9.0 * DVec3::X, DQuat::IDENTITY); batch.slot_count()]).unwrap();
    (0..9).for_each(|_| batch.step().unwrap());
    let failures = batch.failures().unwrap();
    assert!(matches!(failures[..], [tumble::WorldFailure { world: 1, error: Error::Crowded { step: 1, .. }, .. }]));
    assert_eq!(batch.emitted(..).unwrap(), [7, 1]);
    let present = |states: Vec<BodyState>| states.into_iter().filter(|it| !it.position.is_nan()).collect::<Vec<_>>();
    let sound = present(batch.states(0, ..).unwrap());
    batch.reset(1).unwrap();
    (0..9).for_each(|_| batch.step().unwrap());
    assert!(present(batch.states(1, ..).unwrap()) == sound);
}

fn everything_at_once_under_any_kicks_resets_and_snapshots(backend: Backend) {
    let text = [RANGE, MACHINE, FRAIL, EVENTS, SPOUT, MEASURES].concat();
    crate::seeded::for_seeds(1, |rng| {
        let mut twins = Twins::new(backend, &text, 3);
        for _ in 0..12 {
            for world in 0..3 {
                let slot = rng.usize(7..twins.batch.slot_count());
                let is_there = twins.batch.bodies(world, slot).unwrap()[0].is_some();
                let speed = crate::seeded::pick(rng, &[3.0, 20.0, 200.0]);
                match rng.u32(..7) {
                    0 => twins.reset(world),
                    1..4 if is_there => twins.kick(world, slot, (speed * random_vector(rng)).into()),
                    _ => {}
                }
            }
            twins.step(rng.usize(1..8));
            match rng.u32(..4) {
                0 => twins.resume(rng.usize(..3)),
                1 => twins.compare(),
                _ => {}
            }
        }
        twins.run(1);
        None
    });
}

fn writes_pass_over_free_slots_and_are_refused_whole(backend: Backend) {
    let mut twins = Twins::new(backend, &[RANGE, MACHINE, SPOUT].concat(), 2);
    twins.run(9);
    twins.reset(1);
    let (batch, fast) = (&mut twins.batch, (DVec3::X, DVec3::ZERO));
    let refusals = [
        (batch.set_velocities(0, [7, 9], &[fast, (DVec3::NAN, DVec3::ZERO)]), "velocity of body 9 in world 0 is NaN"),
        (batch.set_velocities(0, [7, 0], &[fast; 2]), "static"),
        (batch.set_velocities(0, [7, 6], &[fast; 2]), "keyframes"),
        (batch.set_poses(0, [7, 6], &[(DVec3::Y, DQuat::IDENTITY); 2]), "follows its keyframes"),
        (batch.set_masses(1, [7, 5], &[5.0; 2]), "not dynamic"),
        (batch.apply_forces(1, [7, 0], &[fast; 2]), "not dynamic"),
        (batch.states(0, batch.slot_count()).map(drop), "bodies include"),
    ];
    for (outcome, words) in refusals {
        let error = outcome.unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(words), "{error}");
    }

    // Only world 0 has a body in this slot.
    let mut sticky = Material::default();
    sticky.rolling_resistance = 0.1;
    let poses: Vec<_> = batch.states(.., 9).unwrap().iter().map(|it| (it.position + DVec3::X, it.rotation)).collect();
    batch.set_poses(.., 9, &poses).unwrap();
    batch.set_materials(.., 9, &[sticky; 2]).unwrap();
    assert_eq!(batch.materials(.., 9).unwrap(), [sticky, Material::default()]);
    let (world, body) = twins.alone(0, 9);
    world.set_pose(body, poses[0].0, poses[0].1).unwrap();
    world.set_material(body, sticky).unwrap();
    twins.run(12);
    twins.reset(0);
    twins.run(12);
}

/// [`FRAIL`], with its wall out of the region of [`SPOUT`].
fn spared_wall() -> String {
    FRAIL.replace("[-4, 0.25, 2]", "[-4, 0.25, -1]")
}

fn a_run_is_copied_at_any_step(backend: Backend) {
    let mut twins = Twins::new(backend, &[RANGE, MACHINE, &spared_wall(), EVENTS, SPOUT, MEASURES].concat(), 2);
    for (round, steps) in [0, 4, 9, 16, 12].into_iter().enumerate() {
        twins.kick(1, 16 - round, [-9.0, 3.0, -20.0]);
        twins.run(steps);
        twins.copy(1);
    }
    twins.kick(0, 7, [0.0, 3.0, 12.0]);
    twins.run(3);
    twins.resume(0);
    twins.run(9);
    assert!(twins.batch.removed(1).unwrap()[0] > 0 && twins.batch.broken_joints(1).unwrap()[0].len() > 2);
}

fn a_reset_takes_a_copy_back_to_the_middle_of_the_run(backend: Backend) {
    let late =
        "[[event]]\ntime = 0.05\nbody = 'weight'\nremove = true\n[[event]]\ntime = 0.55\nbody = 2\nremove = true\n";
    let scene = Scene::from_toml(&[RANGE, MACHINE, &spared_wall(), SPOUT, MEASURES, late].concat()).unwrap();
    let mut alone = Simulation::new(&scene, builder(backend)).unwrap();
    for step in 0..30 {
        let world = alone.world_mut();
        if step == 25 {
            world.set_linear_velocity(world.handle_at(16).unwrap(), [9.0, 3.0, 20.0]).unwrap();
        }
        alone.step().unwrap();
    }
    let (saved, breaks) = (alone.world_mut().states().unwrap(), alone.world().broken_joints().to_vec());
    let (counts, joints) = ([alone.emitted(), alone.removed()], alone.world_mut().joint_states().unwrap());
    assert!(!breaks.is_empty() && joints.len() < scene.joints.len());
    let mut batch = builder(backend).restore_copies(&alone.snapshot().unwrap(), 2).unwrap();
    (0..14).for_each(|_| batch.step().unwrap());
    let paddle = batch.states(0, 6).unwrap()[0];
    batch.set_masses(1, 7, &[9.0]).unwrap();
    batch.set_motors(1, 0, &[Motor::velocity(2.0)]).unwrap();

    let through_a_file = |batch: &mut Batch| {
        builder(backend).restore_batch(&Snapshot::from_bytes(&batch.snapshot().unwrap().to_bytes()).unwrap()).unwrap()
    };
    let [whole, resumed] = [through_a_file(&mut batch), batch].map(|mut batch| {
        batch.reset(1).unwrap();
        let now = batch.states(1, ..).unwrap();
        assert_eq!(now.iter().filter(|state| !state.position.is_nan()).count(), saved.len());
        for saved in &saved {
            let now = now[saved.handle.slot() as usize];
            assert_below(now.position.distance(saved.position) + (now.rotation - saved.rotation).length(), 1e-6);
            // As after a spawn, a trajectory gives its body a velocity only in the next step.
            let has_trajectory = [5, 6].contains(&saved.handle.id());
            assert!(now.handle == saved.handle && (has_trajectory || now.velocity == saved.velocity), "{now:?}");
        }
        assert_eq!([batch.emitted(1).unwrap()[0], batch.removed(1).unwrap()[0]], counts);
        assert_eq!(batch.broken_joints(1).unwrap()[0], breaks);
        let own = batch.joint_states(1, ..).unwrap();
        assert!(joints.iter().all(|joint| own[joint.handle.id() as usize].broken == joint.broken));

        let mut batch = through_a_file(&mut batch);
        (0..14).for_each(|_| batch.step().unwrap());
        assert_below(batch.states(1, 6).unwrap()[0].position.distance(paddle.position), 1e-5);
        assert!(batch.bodies(1, 2).unwrap()[0].is_none_or(|(body, _)| body.id() != 2));
        assert_eq!(batch.masses(1, [0, 7]).unwrap(), [0.0, 9.0]);
        batch.snapshot().unwrap().to_bytes()
    });
    assert!(whole == resumed);
}

#[test]
fn worlds_with_one_plan_take_the_dispatches_of_one_whatever_their_clocks() {
    let mut twins = Twins::new(Backend::Gpu, &[RANGE, MACHINE, MEASURES].concat(), 3);
    for world in 0..3 {
        twins.step(3);
        twins.reset(world);
    }
    twins.run(3);
    assert_eq!(twins.batch.common().stats().dispatches, twins.lone[0].simulation.world().stats().dispatches);
}

/// There are enough manifolds for the spatial order to be renewed, while the batch widens and has several cohorts.
#[test]
fn many_worlds_that_began_at_different_times_are_as_if_alone() {
    const STEPS: [usize; 3] = [34, 25, 11];
    let heap = "[[lattice]]\nshape = { type = 'box', size = [0.5, 0.5, 0.5] }\ncounts = [3, 2, 3]\n\
                spacing = [0.5, 0.5, 0.5]\nposition = [5, 0.25, -2]";
    let scene = tumble::scene::Scene::from_toml(&[RANGE, MACHINE, heap, EVENTS, SPOUT, MEASURES].concat()).unwrap();
    let mut batch = scene.batch(builder(Backend::Gpu), 72).unwrap();
    for left in (1..=STEPS[0]).rev() {
        batch.reset((0..72).filter(|world| STEPS[world % 3] == left).collect::<Vec<_>>()).unwrap();
        batch.step().unwrap();
    }
    let samples = batch.latest_samples(..).unwrap();
    assert!(batch.common().stats().manifolds > 4096);
    for (first, steps) in STEPS.into_iter().enumerate() {
        let mut alone = tumble::scene::Simulation::new(&scene, builder(Backend::Gpu)).unwrap();
        alone.world_mut().warm_up().unwrap();
        (0..steps).for_each(|_| alone.step().unwrap());
        let (states, sample) = (alone.world_mut().states().unwrap(), alone.latest_sample().unwrap().unwrap());
        for world in (first..72).step_by(3) {
            let mut own = batch.states(world, ..).unwrap();
            own.sort_by_key(|state| state.handle);
            own.retain(|state| !state.position.is_nan());
            assert!(own == states && samples[world].as_ref().unwrap().values == sample.values, "world {world}");
        }
    }
}
