//! Wraps the input in a valid header of each version, reads it as a snapshot, and resumes it on the CPU: as a lone
//! world, as copies of that, or as a batch.
#![no_main]

use tumble::scene::{Scene, Simulation};
use tumble::{Backend, Batch, Result, Snapshot, World, WorldBuilder};

const MAGIC: &[u8] = b"TUMBLE\r\n";
/// The magic, the version, and the payload's length and checksum.
const HEADER_BYTES: usize = 24;

fn on_cpu() -> WorldBuilder {
    World::builder().backend(Backend::Cpu)
}

/// Adds the payload of each seed scene, some steps in, to the corpus: alone, and as a batch of two. Version 1 is no longer
/// written, so its seeds are kept in `seeds/snapshot` as payloads, which libFuzzer reads by itself.
fn sow() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    for entry in folder.join("seeds/snapshot").read_dir().unwrap().map(std::io::Result::unwrap) {
        if entry.path().extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let scene = Scene::load(entry.path()).unwrap();
        let (mut simulation, mut batch) =
            (Simulation::new(&scene, on_cpu()).unwrap(), scene.batch(on_cpu(), 2).unwrap());
        for step in 0..15 {
            simulation.step().and_then(|()| batch.step()).unwrap();
            batch.reset(0..usize::from(step == 5)).unwrap();
        }
        let path = folder.join("corpus/snapshot").join(entry.file_name());
        for (extension, snapshot) in [("lone", simulation.snapshot()), ("batch", batch.snapshot())] {
            std::fs::write(path.with_extension(extension), &snapshot.unwrap().to_bytes()[HEADER_BYTES..]).unwrap();
        }
    }
}

/// An error may end it at any point.
fn exercise(mut batch: Batch) -> Result<()> {
    for round in 0..3 {
        // An emitter may rightly make millions of bodies.
        if batch.world_count() * batch.slot_count() >= 1000 {
            return Ok(());
        }
        batch.step()?;
        batch.reset(0..usize::from(round == 1))?;
    }
    let _ = (batch.states(.., ..)?, batch.joint_states(.., ..)?, batch.contacts(..)?, batch.take_events());
    let _ = (batch.failures()?, batch.broken_joints(..)?, batch.latest_samples(..)?, batch.poses(..)?);
    batch.snapshot().map(drop)
}

fn resume(version: u32, payload: &[u8]) {
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    let bytes = [MAGIC, &version.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), payload].concat();
    let Ok(snapshot) = Snapshot::from_bytes(&bytes) else { return };
    Snapshot::from_bytes(&snapshot.to_bytes()).expect("what was read can be written and read again");
    let is_batch = snapshot.world_count().is_some();
    let batch = if is_batch { on_cpu().restore_batch(&snapshot) } else { on_cpu().restore_copies(&snapshot, 2) };
    let _ = batch.and_then(exercise);
    let Ok(snapshot) = (if is_batch { snapshot.into_world(0) } else { Ok(snapshot) }) else { return };
    let Ok(mut simulation) = Simulation::resume(&snapshot, on_cpu()) else { return };
    // An emitter may rightly make millions of bodies.
    let step = |simulation: &mut Simulation| simulation.world().body_count() < 1000 && simulation.step().is_ok();
    if step(&mut simulation) && step(&mut simulation) {
        let world = simulation.world_mut();
        let _ = (world.read_contacts().and_then(|contacts| contacts.wait(world)), world.take_events());
        let _ = simulation.snapshot();
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |payload: &[u8]| {
    let _ = Snapshot::from_bytes(payload);
    resume(1, payload);
    resume(2, payload);
});
