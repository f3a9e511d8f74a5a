//! Saving and resuming.

use tumble::Snapshot;

use crate::properties::random_bodies;
use crate::support::*;

crate::on_both_backends!(
    a_resumed_run_equals_the_unbroken_one,
    a_snapshot_opens_on_the_other_backend,
    version_1_still_opens
);

fn busy_world(backend: Backend) -> (World, Vec<BodyHandle>) {
    let mut settings = Settings::default();
    settings.event_threshold = Some(5.0);
    let sleepers = column(3, 1.0).into_iter().map(|body| body.clone().at(body.position + DVec3::X * 40.0));
    world(
        backend,
        settings,
        sleepers.chain(random_bodies(5).into_iter().map(|body| body.with_rolling_resistance(0.05))),
    )
}

fn a_resumed_run_equals_the_unbroken_one(backend: Backend) {
    let first_half = || {
        let (mut world, handles) = busy_world(backend);
        run(&mut world, 90);
        world.remove(handles[10]).unwrap();
        assert!(run(&mut world, 4)[1].asleep);
        world.take_events();
        world.remove(handles[3]).unwrap();
        world.apply_force(handles[11], [500.0, 0.0, 0.0], DVec3::ZERO).unwrap();
        world
    };
    let second_half = |mut world: World| {
        for i in 0..12 {
            world.spawn(ball(0.3, [f64::from(i) + 35.0, 3.0, 0.1])).unwrap();
            world.step().unwrap();
        }
        (run(&mut world, 60), world.take_events(), world.step_count(), world.time())
    };
    let bytes = first_half().snapshot().unwrap().to_bytes();
    assert_eq!(
        second_half(builder(backend).restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap()),
        second_half(first_half())
    );
}

fn a_snapshot_opens_on_the_other_backend(backend: Backend) {
    let (mut world, _) = busy_world(backend);
    run(&mut world, 70);
    let other = if backend == Backend::Gpu { Backend::Cpu } else { Backend::Gpu };
    let mut moved = builder(other).restore(&world.snapshot().unwrap()).unwrap();
    for (here, there) in run(&mut world, 2).iter().zip(run(&mut moved, 2)) {
        assert_below(here.position.distance(there.position), 0.002);
    }
}

/// The fixture is `busy_world` on the CPU after 100 steps, with an attachment. It must never be regenerated.
fn version_1_still_opens(backend: Backend) {
    let snapshot = Snapshot::from_bytes(include_bytes!("fixtures/version-1.tumble")).unwrap();
    assert_eq!((snapshot.step(), snapshot.body_count(), snapshot.attachment("note")), (100, 31, Some(&b"kept"[..])));
    assert_eq!(snapshot.settings().event_threshold, Some(5.0));
    let mut world = builder(backend).restore(&snapshot).unwrap();
    assert!(world.stats().manifolds > 10);
    let end = run(&mut world, 30);
    assert!(
        end[3].asleep
            && (end[3].position.y - 2.5).abs() < 0.002
            && end[4..].iter().all(|state| state.position.y > -0.3)
    );
}

#[test]
fn damaged_cut_off_and_newer_files_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.tumble");
    world(Backend::Cpu, awake(), column(2, 1.0)).0.snapshot().unwrap().save(&path).unwrap();
    let good = std::fs::read(&path).unwrap();
    assert_eq!(Snapshot::load(&path).unwrap().body_count(), 3);
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    let cases = [
        (good[..90].to_vec(), "cut off"),
        (Vec::new(), "cut off"),
        (changed(90), "damaged"),
        (changed(8), "version 3"),
        (changed(0), "not a"),
    ];
    for (bytes, cause) in cases {
        std::fs::write(&path, bytes).unwrap();
        let message = Snapshot::load(&path).unwrap_err().to_string();
        assert!(message.contains("state.tumble") && message.contains(cause), "{message}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "no temporary file is left");
}
