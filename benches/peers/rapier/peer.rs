//! Rapier behind `run SCENE --steps N --out FILE`: boxes only, last frame only, on every core.
//! Rapier's own defaults apply to everything that the scene does not set.

use std::error::Error;
use std::fs;
use std::time::Instant;

use rapier3d::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct Scene {
    body: Vec<Body>,
}

#[derive(Deserialize)]
struct Body {
    kind: String,
    shape: BoxShape,
    position: [f32; 3],
    rotation: [f32; 4],
    friction: f32,
}

#[derive(Deserialize)]
struct BoxShape {
    size: [f32; 3],
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().collect();
    let after = |word: &str| args.iter().skip_while(|arg| *arg != word).nth(1).ok_or(format!("{word} is missing"));
    let scene: Scene = toml::from_str(&fs::read_to_string(after("run")?)?)?;
    let steps: u32 = after("--steps")?.parse()?;

    let mut world = PhysicsWorld::new();
    world.gravity = [0.0, -9.81, 0.0].into();
    world.integration_parameters.dt = 1.0 / 60.0;
    world.configure_thread_pool(std::thread::available_parallelism()?.get())?;
    let mut handles = Vec::new();
    for Body { kind, shape: BoxShape { size: [x, y, z] }, position, rotation, friction } in scene.body {
        let builder = if kind == "static" { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let pose = Pose::from_parts(position.into(), Rotation::from_array(rotation).normalize());
        let collider = ColliderBuilder::cuboid(x / 2.0, y / 2.0, z / 2.0).friction(friction).density(1000.0);
        handles.push(world.insert(builder.pose(pose).gyroscopic_forces_enabled(true).can_sleep(false), collider).0);
    }

    let start = Instant::now();
    for _ in 0..steps {
        world.step();
    }
    let ms_per_step = 1e3 * start.elapsed().as_secs_f64() / f64::from(steps);

    let mut csv = String::from("px,py,pz,qx,qy,qz,qw,vx,vy,vz\n");
    for handle in handles {
        let body = &world.bodies[handle];
        let numbers = [&body.translation().to_array()[..], &body.rotation().to_array(), &body.linvel().to_array()];
        csv += &(numbers.concat().iter().map(f32::to_string).collect::<Vec<_>>().join(",") + "\n");
    }
    fs::write(after("--out")?, csv)?;
    println!(r#"{{"adapter": "CPU", "ms_per_step": {ms_per_step}}}"#);
    Ok(())
}
