//! A batch that is made from a lone world's snapshot.

use tumble::{Batch, Joint, Mass, Motor, Snapshot};

use crate::batches::{cramped, medley, range};
use crate::support::*;

crate::on_both_backends!(
    copies_go_on_with_the_lone_worlds_bits,
    copies_keep_the_tuning_that_its_past_gave_the_world,
    copies_follow_a_change_of_settings,
    a_world_that_has_lost_bodies_is_copied_with_its_ids,
    a_reset_goes_back_to_the_snapshots_poses_and_velocities,
);

fn copies_of(world: &mut World, backend: Backend) -> Batch {
    let snapshot = Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap();
    builder(backend).restore_copies(&snapshot, 3).unwrap()
}

#[track_caller]
fn assert_alike(batch: &mut Batch, world: &mut World, steps: usize) {
    world.take_events();
    (0..steps).for_each(|_| batch.step().unwrap());
    let states = run(world, steps);
    assert_eq!(batch.states(.., ..).unwrap(), [&states[..]; 3].concat());
    assert_eq!(batch.joint_states(2, ..).unwrap(), world.joint_states().unwrap());
    assert_eq!(batch.take_events().len(), 3 * world.take_events().len());
    assert_eq!((batch.common().step_count(), batch.common().time()), (world.step_count(), world.time()));
}

fn copies_go_on_with_the_lone_worlds_bits(backend: Backend) {
    let (mut mixed, bodies) = world(backend, cramped(), medley());
    for steps in [0, 25] {
        run(&mut mixed, steps);
        mixed.apply_central_force(bodies[5], [9e4, 0.0, 0.0]).unwrap();
        assert_alike(&mut copies_of(&mut mixed, backend), &mut mixed, 12);
    }

    // It is saved while a bullet keeps it refined.
    let (bodies, joints) = range();
    let (mut fast, bodies) = world(backend, cramped().with_substeps(12), bodies);
    fast.add_joints(joints.into_iter().map(|(_, b, joint)| (None, bodies[b], joint))).unwrap();
    fast.set_velocity(bodies[3], [400.0, 0.0, 0.0], DVec3::ZERO).unwrap();
    run(&mut fast, 2);
    let mut batch = copies_of(&mut fast, backend);
    assert_alike(&mut batch, &mut fast, 5);
    let mut resumed = builder(backend).restore_batch(&batch.snapshot().unwrap()).unwrap();
    assert_alike(&mut resumed, &mut fast, 5);
}

/// The bodies and joints as they are now would choose fewer substeps.
fn copies_keep_the_tuning_that_its_past_gave_the_world(backend: Backend) {
    let mut bodies = column(3, 1.0);
    bodies[3].mass = Mass::Total(3e5);
    bodies.push(cube(1.0, [5.0, 3.0, 0.0]));
    let (mut stack, bodies) = world(backend, awake(), bodies);
    let hinge = stack.add_joint(None, bodies[4], Joint::hinge([5.0, 3.0, 0.0], DVec3::Y)).unwrap();
    run(&mut stack, 2);
    stack.set_mass(bodies[3], Mass::Total(1000.0)).unwrap();
    for speed in [0.0, 300.0] {
        let before = stack.tuning().substeps;
        stack.set_motor(hinge, Motor::velocity(speed)).unwrap();
        run(&mut stack, 2);
        stack.set_motor(hinge, Motor::velocity(1.0)).unwrap();
        assert!(stack.tuning().substeps > if speed > 0.0 { before } else { 2 });
        let mut resumed = builder(backend).restore_batch(&copies_of(&mut stack, backend).snapshot().unwrap()).unwrap();
        assert_eq!(resumed.common().tuning(), stack.tuning());
        assert_alike(&mut resumed, &mut stack, 5);
    }
}

/// The stored impulses are of a substep that the next step does not have.
fn copies_follow_a_change_of_settings(backend: Backend) {
    let (mut stack, _) = world(backend, Settings::default(), column(4, 1.0));
    run(&mut stack, 90);
    stack.set_settings(Settings::default().with_substeps(7)).unwrap();
    let mut batch = copies_of(&mut stack, backend);
    let mut resumed = builder(backend).restore_batch(&batch.snapshot().unwrap()).unwrap();
    assert_alike(&mut batch, &mut stack, 5);
    (0..5).for_each(|_| resumed.step().unwrap());
    assert_eq!(resumed.states(.., ..).unwrap(), batch.states(.., ..).unwrap());
}

fn a_world_that_has_lost_bodies_is_copied_with_its_ids(backend: Backend) {
    let (mut stack, bodies) = world(backend, awake(), column(5, 1.0));
    stack.remove(bodies[5]).unwrap();
    run(&mut stack, 20);
    stack.spawn(ball(0.4, [0.0, 4.6, 0.0])).unwrap();
    run(&mut stack, 20);
    stack.remove(bodies[1]).unwrap();
    for (dt, substeps, tolerance) in [(1.0 / 60.0, 2, 0.0), (1.0 / 60.0, 5, 0.0), (0.004, 3, 1e-5)] {
        stack.set_settings(awake().with_dt(dt).with_substeps(substeps)).unwrap();
        let mut batch = builder(backend).restore_batch(&copies_of(&mut stack, backend).snapshot().unwrap()).unwrap();
        (0..20).for_each(|_| batch.step().unwrap());
        let copies = batch.states(2, ..).unwrap();
        for alone in run(&mut stack, 20) {
            let copy = copies[alone.handle.slot() as usize];
            assert_eq!(copy.handle, alone.handle);
            assert_below(copy.position.distance(alone.position), tolerance);
        }
        assert!(copies[1].position.is_nan() && copies[5].handle.id() == 6);
    }
}

fn a_reset_goes_back_to_the_snapshots_poses_and_velocities(backend: Backend) {
    let mut bodies = medley();
    bodies[3].centre_of_mass = Some(DVec3::new(0.3, 0.1, 0.0));
    let (mut mixed, _) = world(backend, Settings::default(), bodies);
    let saved = run(&mut mixed, 20);
    let mut batch = copies_of(&mut mixed, backend);
    (0..10).for_each(|_| batch.step().unwrap());
    let mut resumed = builder(backend).restore_batch(&batch.snapshot().unwrap()).unwrap();
    for batch in [&mut batch, &mut resumed] {
        batch.reset(1).unwrap();
        for (now, saved) in batch.states(1, ..).unwrap().iter().zip(&saved) {
            assert_below(now.position.distance(saved.position) + (now.rotation - saved.rotation).length(), 1e-6);
            assert_eq!((now.velocity, now.angular_velocity), (saved.velocity, saved.angular_velocity));
        }
        assert!(batch.contacts(1).unwrap()[0].is_empty());
    }
    assert_eq!(batch.states(0, ..).unwrap(), run(&mut mixed, 10));
}
