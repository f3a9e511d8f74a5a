//! Wraps the input in a valid header, reads it as a snapshot, and resumes it on the CPU.
#![no_main]

use tumble::scene::{Scene, Simulation};
use tumble::{Backend, Snapshot, World, WorldBuilder};

/// The magic and the version. The payload's length and checksum follow.
const START: &[u8] = b"TUMBLE\r\n\x01\0\0\0";

fn on_cpu() -> WorldBuilder {
    World::builder().backend(Backend::Cpu)
}

/// Adds the payload of each seed scene, some steps in, to the corpus.
fn sow() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    for entry in folder.join("seeds/snapshot").read_dir().unwrap().map(Result::unwrap) {
        let mut simulation = Simulation::new(&Scene::load(entry.path()).unwrap(), on_cpu()).unwrap();
        (0..15).for_each(|_| simulation.step().unwrap());
        let bytes = simulation.snapshot().unwrap().to_bytes();
        std::fs::write(folder.join("corpus/snapshot").join(entry.file_name()), &bytes[START.len() + 12..]).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |payload: &[u8]| {
    let _ = Snapshot::from_bytes(payload);
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    let bytes = [START, &length.to_le_bytes(), &checksum.to_le_bytes(), payload].concat();
    let Ok(snapshot) = Snapshot::from_bytes(&bytes) else { return };
    let Ok(mut simulation) = Simulation::resume(&snapshot, on_cpu()) else { return };
    // An emitter may rightly make millions of bodies.
    let step = |simulation: &mut Simulation| simulation.world().body_count() < 1000 && simulation.step().is_ok();
    if step(&mut simulation) && step(&mut simulation) {
        let world = simulation.world_mut();
        let _ = (world.read_contacts().and_then(|contacts| contacts.wait(world)), world.take_events());
        let _ = simulation.snapshot();
    }
});
