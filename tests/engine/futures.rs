//! Waiting for a world without blocking a thread.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use crate::on_both_backends;
use crate::support::*;

on_both_backends!(
    awaiting_gives_what_waiting_does,
    every_call_that_waits_has_a_form_that_yields,
    a_batch_can_be_awaited_too,
    a_readback_wakes_its_task_when_the_world_takes_it_in,
    a_readback_ends_with_its_world
);

fn awaiting_gives_what_waiting_does(backend: Backend) {
    let mut cramped = awake();
    cramped.contact_capacity = Some(1);
    let (mut world, _) = world(backend, cramped, column(5, 1.0));
    let states = pollster::block_on(async {
        (0..6).try_for_each(|_| world.step())?;
        world.wait_async().await?;
        assert_eq!((world.steps_in_flight(), world.stats().step), (0, 6));
        world.read_states()?.wait_async(&mut world).await
    });
    assert_eq!(states.unwrap(), after(backend, awake(), column(5, 1.0), 6));
}

/// As a task on an executor that moves it between threads must be.
fn sendable<T: Send>(task: T) -> T {
    task
}

fn every_call_that_waits_has_a_form_that_yields(backend: Backend) {
    // More steps than may be in flight, so that stepping has to wait.
    const STEPS: usize = 3 * World::MAX_STEPS_IN_FLIGHT;
    let start = || world(backend, awake(), column(3, 1.0));
    let pin = |bodies: &[BodyHandle]| [(None, bodies[3], tumble::Joint::ball([0.0, 3.0, 0.0], DVec3::Y))];

    let (mut blocking, bodies) = start();
    (0..STEPS).for_each(|_| blocking.step().unwrap());
    let joint = blocking.add_joints(pin(&bodies)).unwrap()[0];
    blocking.step().unwrap();
    let expected = (blocking.body_now(bodies[2]).unwrap().position, blocking.joint_state(joint).unwrap().force);

    let (mut yielding, bodies) = start();
    let found = pollster::block_on(sendable(async {
        yielding.warm_up_async(|done, all| assert!(done < all)).await?;
        for _ in 0..STEPS {
            yielding.step_async().await?;
        }
        let joint = yielding.add_joints_async(pin(&bodies)).await?[0];
        yielding.step_async().await?;
        assert_eq!(yielding.snapshot_async().await?.step(), STEPS as u64 + 1);
        Ok::<_, tumble::Error>((
            yielding.body_now_async(bodies[2]).await?.position,
            yielding.joint_state_async(joint).await?.force,
        ))
    }));
    assert_eq!(found.unwrap(), expected);
}

fn a_batch_can_be_awaited_too(backend: Backend) {
    let start = || tumble::Batch::new(builder(backend).settings(awake()), 3, column(3, 1.0), []).unwrap();
    let (mut blocking, mut yielding) = (start(), start());
    let rays = [tumble::Ray::new([0.0, 9.0, 0.0], DVec3::NEG_Y); 3];
    (0..20).for_each(|_| blocking.step().unwrap());
    pollster::block_on(sendable(async {
        for _ in 0..20 {
            yielding.step_async().await?;
        }
        assert_eq!(yielding.poses_async(..).await?, blocking.poses(..)?);
        assert_eq!(yielding.contact_forces_async(.., 0).await?, blocking.contact_forces(.., 0)?);
        assert_eq!(yielding.states_async(2, 3).await?[0].velocity, blocking.states(2, 3)?[0].velocity);
        assert_eq!(yielding.contacts_async(1).await?[0].len(), 3);
        assert!(yielding.cast_rays_async(.., &rays).await?.iter().all(Option::is_some));
        assert_eq!(yielding.snapshot_async().await?.world_count(), Some(3));
        Ok::<_, tumble::Error>(())
    }))
    .unwrap();
}

#[test]
fn warming_up_counts_the_shaders_that_a_new_device_lacks() {
    let gpu = pollster::block_on(sendable(tumble::Gpu::new_async())).unwrap();
    let mut counts = [Vec::new(), Vec::new()];
    for counts in &mut counts {
        let mut world = World::builder().gpu(gpu.clone()).build().unwrap();
        world.spawn(ball(0.5, [0.0; 3])).unwrap();
        pollster::block_on(world.warm_up_async(|done, all| counts.push((done, all)))).unwrap();
    }
    let all = counts[0].len();
    assert!(all > 10 && counts[0].iter().copied().eq((0..all).map(|done| (done, all))), "{counts:?}");
    assert_eq!(counts[1], []);
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn a_readback_wakes_its_task_when_the_world_takes_it_in(backend: Backend) {
    let (mut world, _) = world(backend, awake(), [ball(0.5, [0.0, 3.0, 0.0])]);
    let (woken, mut readback) = (Arc::new(Woken::default()), pin!(world.read_states().unwrap()));
    let waker = Waker::from(woken.clone());
    let mut poll = || readback.as_mut().poll(&mut Context::from_waker(&waker));
    let mut outcome = poll();
    // The CPU answers at once.
    assert_eq!(outcome.is_pending(), backend == Backend::Gpu);
    if outcome.is_pending() {
        world.wait().unwrap();
        assert!(woken.0.load(Ordering::Relaxed));
        outcome = poll();
    }
    assert!(matches!(outcome, Poll::Ready(Ok(states)) if states[0].position.y == 3.0));
    assert!(matches!(poll(), Poll::Ready(Err(error)) if error.to_string().contains("already taken")));
}

fn a_readback_ends_with_its_world(backend: Backend) {
    let readback = world(backend, awake(), [ball(0.5, [0.0; 3])]).0.read_states().unwrap();
    assert_eq!(pollster::block_on(readback).is_err(), backend == Backend::Gpu);
}

#[test]
fn a_world_and_its_readbacks_can_move_between_threads() {
    let (mut world, _) = world(Backend::Gpu, awake(), [ball(0.5, [0.0, 3.0, 0.0])]);
    let readback = world.read_states().unwrap();
    std::thread::scope(|scope| assert_eq!(scope.spawn(|| world.body_count()).join().unwrap(), 1));
    let task = std::thread::spawn(move || pollster::block_on(readback));
    std::thread::spawn(move || world.wait()).join().unwrap().unwrap();
    assert_eq!(task.join().unwrap().unwrap()[0].position.y, 3.0);
}
