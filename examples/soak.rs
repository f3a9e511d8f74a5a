//! Spawns and removes bodies at every step, and prints memory as it goes:
//! `cargo run --release --example soak [STEPS]`.

use std::collections::VecDeque;
use std::error::Error;

use tumble::glam::DVec3;
use tumble::{Body, Settings, Shape, World};

const POPULATION: usize = 200;

/// The process's resident memory, where Linux tells it. With a software device, that includes the device's.
fn host_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().to_owned())
}

/// Every tenth has a hull of its own, so that geometry comes and goes too.
fn newcomer(step: u32) -> tumble::Result<Body> {
    let wave = |rate: f64| (f64::from(step) * rate).sin();
    // A cube's corners, each moved along its diagonal: never flat.
    let corner = |k: u32| {
        let signs = DVec3::from_array([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 }));
        signs * (0.25 + 0.05 * wave(f64::from(k + 1)))
    };
    let shape = if step.is_multiple_of(10) { Shape::hull((0..8).map(corner))? } else { Shape::cube(0.5) };
    Ok(Body::dynamic(shape).at([3.0 * wave(0.9), 3.0, 3.0 * wave(1.7)]).with_velocity([0.0, -4.0, 0.0]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let steps: u32 =
        std::env::args().nth(1).map_or(Ok(20_000), |text| text.parse()).map_err(|_| "give a number of steps")?;
    let mut settings = Settings::default();
    settings.event_threshold = Some(10.0);
    let mut world = World::new(settings)?;
    world.spawn(Body::fixed(Shape::Plane))?;
    let (mut alive, mut events) = (VecDeque::new(), 0);
    for step in 1..=steps {
        alive.push_back(world.spawn(newcomer(step)?)?);
        if alive.len() > POPULATION {
            alive.pop_front().into_iter().try_for_each(|oldest| world.remove(oldest))?;
        }
        world.step()?;
        events += world.take_events().len();
        if step.is_multiple_of(steps.div_ceil(10)) {
            let (device, host) = (world.stats().device_bytes / 1000, host_memory().unwrap_or("unknown".into()));
            println!("step {step:6}: device {device} kB, host {host}, {events} events so far");
        }
    }
    Ok(())
}
