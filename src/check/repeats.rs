//! The promise that a run's bits depend on nothing but the scene and the device.

use super::Finding;
use super::scenes::{self, Scene};
use crate::{ContactEvent, Gpu, Result, Snapshot, World, WorldBuilder};

fn on(gpu: &Gpu) -> WorldBuilder {
    World::builder().gpu(gpu.clone())
}

/// A heap with room for this many contacts at first. Its events show an order that depends on the threads.
fn heap(contact_capacity: u32) -> Result<Scene> {
    let mut scene = scenes::boxes()?;
    (scene.settings.contact_capacity, scene.settings.event_threshold) = (Some(contact_capacity), Some(0.0));
    Ok(scene)
}

/// More than the heap ever has.
const AMPLE: u32 = 10_000;

/// The bits of every pose and velocity after these steps, and the steps' events.
async fn advance(world: &mut World, steps: u64) -> Result<(Vec<u64>, Vec<ContactEvent>)> {
    for _ in 0..steps {
        world.step_async().await?;
    }
    let numbers = world.states_async().await?.into_iter().flat_map(|state| {
        let vectors = [state.position, state.velocity, state.angular_velocity];
        vectors.into_iter().flat_map(|vector| vector.to_array()).chain(state.rotation.to_array())
    });
    Ok((numbers.map(f64::to_bits).collect(), world.take_events()))
}

fn finding(what: String, same: bool) -> Result<Finding> {
    Ok(Finding { passed: same, detail: format!("{what} gave {} bits", if same { "the same" } else { "OTHER" }) })
}

pub async fn repeat(gpu: &Gpu) -> Result<Finding> {
    let scene = heap(AMPLE)?;
    let (mut first, mut second) = (scene.start(on(gpu))?, scene.start(on(gpu))?);
    let same = advance(&mut first, scene.steps).await? == advance(&mut second, scene.steps).await?;
    finding(format!("a second run of {} steps", scene.steps), same)
}

pub async fn overflow(gpu: &Gpu) -> Result<Finding> {
    let scene = heap(1)?;
    let (mut cramped, mut roomy) = (scene.start(on(gpu))?, heap(AMPLE)?.start(on(gpu))?);
    let same = advance(&mut cramped, scene.steps).await? == advance(&mut roomy, scene.steps).await?;
    match cramped.stats().replays.saturating_sub(roomy.stats().replays) {
        0 => Ok(Finding { passed: false, detail: "no step outgrew a buffer that had room for one contact".into() }),
        replays => finding(format!("a run with {replays} forced overflows"), same),
    }
}

pub async fn resume(gpu: &Gpu) -> Result<Finding> {
    let scene = heap(AMPLE)?;
    let (mut unbroken, half) = (scene.start(on(gpu))?, scene.steps / 2);
    advance(&mut unbroken, half).await?;
    let mut resumed = on(gpu).restore(&Snapshot::from_bytes(&unbroken.snapshot_async().await?.to_bytes())?)?;
    let same = advance(&mut resumed, half).await? == advance(&mut unbroken, half).await?;
    finding(format!("a run resumed at step {half}"), same)
}
