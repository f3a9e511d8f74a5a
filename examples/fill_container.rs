//! Fills a container with parts, lets them settle, weighs them and saves the result.
//!
//! ```text
//! cargo run --release --example fill_container -- 100000 filled.tumble
//! tumble run filled.tumble --steps 0 --out filled.npz --out filled.pvd
//! ```

use std::error::Error;

use tumble::glam::DVec3;
use tumble::scene::{Scene, Simulation};
use tumble::{BodyKind, World};

const MOST_SECONDS: f64 = 120.0;

/// A container that suits `count` parts, and an emitter above it that pours them as fast as there is room.
fn scene(count: u32) -> tumble::Result<Scene> {
    let half = 0.32 * f64::from(count).cbrt() + 0.5;
    let (width, height, side, spout) = (2.0 * half + 1.0, half + 2.0, half + 0.25, half - 0.5);
    let (wall_y, spout_top, rate) = (height / 2.0, height + 0.2 * half, f64::from(count) / 4.0);
    let spout_bottom = spout_top - 0.5 * half;
    Scene::from_toml(&format!(
        r#"
        [material.plastic]
        density = 1200
        friction = 0.4
        rolling_resistance = 0.05

        [[body]]
        name = "container"
        kind = "static"
        shape.type = "compound"
        shape.parts = [
            {{ shape = {{ type = "box", size = [{width}, 1, {width}] }}, position = [0, -0.5, 0] }},
            {{ shape = {{ type = "box", size = [0.5, {height}, {width}] }}, position = [{side}, {wall_y}, 0] }},
            {{ shape = {{ type = "box", size = [0.5, {height}, {width}] }}, position = [-{side}, {wall_y}, 0] }},
            {{ shape = {{ type = "box", size = [{width}, {height}, 0.5] }}, position = [0, {wall_y}, {side}] }},
            {{ shape = {{ type = "box", size = [{width}, {height}, 0.5] }}, position = [0, {wall_y}, -{side}] }},
        ]

        [[emitter]]
        name = "part"
        shape = [{{ type = "box", size = [0.5, 0.4, 0.3] }}, {{ type = "sphere", radius = 0.22 }}]
        material = "plastic"
        count = {count}
        rate = {rate}
        min = [-{spout}, {spout_bottom}, -{spout}]
        max = [{spout}, {spout_top}, {spout}]
        velocity = [0, -3, 0]
        scale = [0.85, 1.15]
        turn = 180

        [[region]]
        name = "spilt"
        max = [inf, -5, inf]
        "#
    ))
}

/// Runs until every part is in and asleep, or the time is up.
pub fn fill(count: u32) -> tumble::Result<Simulation> {
    let mut simulation = Simulation::new(&scene(count)?, World::builder())?;
    while simulation.world().time() < MOST_SECONDS {
        // Steps are only queued; the host waits for the device once a simulated second.
        (0..60).try_for_each(|_| simulation.step())?;
        simulation.world_mut().wait()?;
        let (world, parts) = (simulation.world(), simulation.emitted());
        eprintln!("{:5.0} s: {parts} parts, {} awake", world.time(), world.stats().awake);
        if !simulation.is_emitting() && world.stats().awake == 0 {
            break;
        }
    }
    Ok(simulation)
}

/// The contact force on the container, and the weight of the parts, N.
pub fn weigh(world: &mut World) -> tumble::Result<(DVec3, DVec3)> {
    let (mut container, mut mass) = (Vec::new(), 0.0);
    for (handle, body) in world.bodies() {
        match body.kind {
            BodyKind::Dynamic => mass += body.mass_properties()?.mass,
            _ => container.push(handle),
        }
    }
    let forces = world.read_contact_forces(&container)?.wait(world)?;
    Ok((forces.into_iter().sum(), mass * world.settings().gravity))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let count = arguments.next().map_or(Ok(100_000), |text| text.parse()).map_err(|_| "give a number of parts")?;
    let path = arguments.next().unwrap_or("filled.tumble".into());

    let mut simulation = fill(count)?;
    simulation.snapshot()?.save(&path)?;
    let (force, weight) = weigh(simulation.world_mut())?;
    println!("{} parts went in and {} were spilt.", simulation.emitted(), simulation.removed());
    println!("The container carries {:.0} N, and the parts weigh {:.0} N.", -force.y, -weight.y);
    println!("Take them elsewhere with: tumble run {path} --steps 0 --out filled.npz --out filled.pvd");
    Ok(())
}
