//! A world inside someone else's frame loop.

use tumble::wgpu;

use crate::support::*;

fn encoder() -> wgpu::CommandEncoder {
    GPU.device().create_command_encoder(&Default::default())
}

/// Copies a buffer to the host, as floats.
fn floats(buffer: &wgpu::Buffer) -> Vec<f32> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let staging = GPU.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: buffer.size(),
        usage,
        mapped_at_creation: false,
    });
    let (mut encoder, (sender, mapped)) = (encoder(), std::sync::mpsc::channel());
    encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
    encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
    GPU.queue().submit([encoder.finish()]);
    GPU.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    bytemuck::cast_slice(&staging.get_mapped_range(..).unwrap()).to_vec()
}

#[test]
fn the_debris_example_plays() {
    let tally = crate::debris::play(800, 90).unwrap();
    assert!(tally.thuds > 300 && tally.swallowed > 20 && tally.sightings > 3 && tally.blown > 0.5, "{tally:?}");
}

#[test]
fn recorded_steps_with_the_callers_forces_survive_replays() {
    let states = |capacity, steps_a_frame| {
        let mut settings = awake();
        settings.contact_capacity = capacity;
        let (mut world, _) = world(Backend::Gpu, settings, pile(3, 4));
        while world.step_count() < 60 {
            // A push on the first cube, in the frame's first step.
            let pushes = world.step_count() % 6 == 0;
            GPU.queue().write_buffer(
                &world.force_buffer().unwrap(),
                5 * 32,
                bytemuck::bytes_of(&if pushes { 4e4_f32 } else { 0.0 }),
            );
            let mut encoder = encoder();
            for _ in 0..(6 - world.step_count() % 6).min(steps_a_frame) {
                assert!(matches!(world.record_step(&mut encoder), Ok(()) | Err(Error::Busy)));
            }
            GPU.queue().submit([encoder.finish()]);
        }
        (world.states().unwrap(), world.stats().replays)
    };
    let (roomy, cramped) = (states(Some(1000), 1), states(Some(1), 3));
    assert!(roomy.1 == 0 && cramped.1 > 0);
    assert_eq!(roomy.0, cramped.0);
    assert!(roomy.0[5].position.x > after(Backend::Gpu, awake(), pile(3, 4), 60)[5].position.x + 0.5);
}

#[test]
fn an_unsubmitted_encoder_is_busy_and_never_hangs() {
    let (mut world, _) = world(Backend::Gpu, awake(), [ball(0.5, [0.0; 3])]);
    let mut held = encoder();
    (0..World::MAX_STEPS_IN_FLIGHT).for_each(|_| world.record_step(&mut held).unwrap());
    assert!(matches!(world.record_step(&mut held), Err(Error::Busy)));
    assert!(matches!(world.wait(), Err(Error::NotSubmitted)));
    GPU.queue().submit([held.finish()]);
    assert_near(world.states().unwrap()[0].velocity.y, -8.0 * G / 60.0, 1e-5);

    world.record_step(&mut encoder()).unwrap();
    assert!(world.wait().unwrap_err().to_string().contains("dropped"));
}

#[test]
fn the_pose_buffers_hold_this_step_and_the_last() {
    let (mut world, handles) = world(
        Backend::Gpu,
        weightless(),
        [ball(0.5, [9.0; 3]), ball(0.5, [1.0, 2.0, 3.0]).with_velocity([60.0, 0.0, 0.0])],
    );
    world.remove(handles[0]).unwrap();
    run(&mut world, 3);
    let poses = world.pose_buffers().unwrap();
    let (current, previous) = (floats(&poses.current), floats(&poses.previous));
    assert_eq!((poses.slots, current[3].to_bits(), current[11].to_bits()), (2, 0, 1));
    assert_near(current[8].into(), 4.0, 1e-5);
    assert_near(previous[8].into(), 3.0, 1e-5);
}
