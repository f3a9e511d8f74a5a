//! Textbook mechanics on the device, against closed-form answers. These need no reference, so they would show an error
//! that both backends share. They also run the kernels that edit and query a world.

use glam::{DQuat, DVec3};

use super::Finding;
use super::scenes::{Scene, ground};
use crate::{Body, BodyState, Gpu, Joint, Ray, Result, Shape, World};

/// The default gravity, m/s².
const G: f64 = 9.81;
/// The default coefficient of friction.
const FRICTION: f64 = 0.5;

/// Sleeping is off, so that it cannot hide jitter or creep.
fn start(gpu: &Gpu, gravity: f64, bodies: impl IntoIterator<Item = Body>) -> Result<World> {
    let mut scene = Scene::new(bodies, 0);
    (scene.settings.sleeping, scene.settings.gravity.y) = (false, -gravity);
    scene.start(World::builder().gpu(gpu.clone()))
}

async fn run(world: &mut World, seconds: f64) -> Result<Vec<BodyState>> {
    world.warm_up_async(|_, _| ()).await?;
    for _ in 0..(seconds / world.settings().dt).round() as u32 {
        world.step_async().await?;
    }
    world.states_async().await
}

/// Passes if `measured` is within the share `tolerance` of `expected`, which a NaN is not.
fn near(what: &str, measured: f64, expected: f64, unit: &str, tolerance: f64) -> Result<Finding> {
    let percent = 100.0 * tolerance;
    Ok(Finding {
        passed: (measured - expected).abs() <= tolerance * expected.abs(),
        detail: format!("{what} {measured:.4} {unit}, expected {expected:.4} ± {percent}%"),
    })
}

/// ½gt². Semi-implicit Euler overshoots by one part in the number of substeps, which is 240 here.
pub async fn free_fall(gpu: &Gpu) -> Result<Finding> {
    let end = run(&mut start(gpu, G, [Body::dynamic(Shape::cube(1.0))])?, 2.0).await?;
    near("fell", -end[0].position.y, 2.0 * G, "m", 0.005)
}

/// The ground bears the weight of a column.
pub async fn weight(gpu: &Gpu) -> Result<Finding> {
    let cubes =
        (0..5).map(|level| Body::dynamic(Shape::cube(1.0)).at([0.0, 0.5 + f64::from(level), 0.0]).with_mass(2.0));
    let mut world = start(gpu, G, [ground()].into_iter().chain(cubes))?;
    let ground = run(&mut world, 2.0).await?[0].handle;
    let force = world.read_contact_forces(&[ground])?.wait_async(&mut world).await?[0];
    near("the ground bears", -force.y, 10.0 * G, "N", 0.005)
}

/// A block slides v² / 2μg.
pub async fn friction(gpu: &Gpu) -> Result<Finding> {
    let block = Body::dynamic(Shape::cuboid([1.0, 0.2, 1.0])).at([0.0, 0.1, 0.0]).with_velocity([4.0, 0.0, 3.0]);
    let end = run(&mut start(gpu, G, [block, ground()])?, 1.5).await?;
    near("slid", end[0].position.with_y(0.0).length(), 25.0 / (2.0 * FRICTION * G), "m", 0.02)
}

/// A solid ball rolls down a slope at 5/7 of a slider's acceleration.
pub async fn rolling(gpu: &Gpu) -> Result<Finding> {
    let angle = 10.0_f64.to_radians();
    let tilt = DQuat::from_rotation_z(angle);
    let ball = Body::dynamic(Shape::sphere(0.25)).at(tilt * DVec3::Y * 0.25);
    let end = run(&mut start(gpu, G, [ball, ground().with_rotation(tilt)])?, 2.0).await?;
    near("reached", end[0].velocity.length(), 5.0 / 7.0 * G * angle.sin() * 2.0, "m/s", 0.01)
}

/// A ball rebounds to e² of its drop.
pub async fn bounce(gpu: &Gpu) -> Result<Finding> {
    let ball = Body::dynamic(Shape::sphere(0.5)).at([0.0, 2.5, 0.0]).with_restitution(0.8);
    let end = run(&mut start(gpu, G, [ball, ground()])?, 1.0).await?[0];
    near("rebounds to", end.position.y - 0.5 + end.velocity.y.powi(2) / (2.0 * G), 0.8 * 0.8 * 2.0, "m", 0.03)
}

/// A ball of 1 kg is struck to 2 m/s, and meets one of 3 kg elastically. That leaves at 2m₁v / (m₁ + m₂).
pub async fn impact(gpu: &Gpu) -> Result<Finding> {
    let ball = |x, mass| Body::dynamic(Shape::sphere(0.5)).at([x, 0.0, 0.0]).with_mass(mass).with_restitution(1.0);
    let mut world = start(gpu, 0.0, [ball(0.0, 1.0), ball(1.42, 3.0)])?;
    let striker = world.states_async().await?[0].handle;
    world.apply_impulse(striker, [2.0, 0.0, 0.0], DVec3::ZERO)?;
    near("the struck ball leaves at", run(&mut world, 0.5).await?[1].velocity.x, 1.0, "m/s", 0.01)
}

/// A slab that tumbles about its middle axis keeps its angular momentum, in size and direction.
pub async fn spin(gpu: &Gpu) -> Result<Finding> {
    let slab = Body::dynamic(Shape::cuboid([0.1, 0.4, 1.0])).with_angular_velocity([2.0, 12.0, 2.0]);
    let inertia = slab.mass_properties()?.inertia;
    let before = inertia * slab.angular_velocity;
    let end = run(&mut start(gpu, 0.0, [slab])?, 2.0).await?[0];
    let after = end.rotation * (inertia * (end.rotation.inverse() * end.angular_velocity));
    near("angular momentum", before.length() - after.distance(before), before.length(), "kg·m²/s", 0.002)
}

/// A ray that passes 0.6 m from the centre of a ball of radius 1 m enters it 0.8 m short of that centre.
pub async fn ray(gpu: &Gpu) -> Result<Finding> {
    let mut world = start(gpu, G, [ground(), Body::fixed(Shape::sphere(1.0)).at([5.0, 2.0, 0.0])])?;
    let hit = world.cast_rays(&[Ray::new([0.0, 2.6, 0.0], DVec3::X)])?.wait_async(&mut world).await?[0];
    near("hit at", hit.map_or(f64::INFINITY, |hit| hit.distance), 4.2, "m", 1e-4)
}

/// The longest chain that one invocation solves hangs from its hook with its whole weight.
pub async fn chain(gpu: &Gpu) -> Result<Finding> {
    const LINKS: usize = 128;
    let link = |index| {
        Body::dynamic(Shape::cuboid([0.05, 0.25, 0.05])).at([0.0, -0.25 * (index as f64 + 0.5), 0.0]).with_mass(1.0)
    };
    let mut world = start(gpu, G, [])?;
    let links = world.spawn_batch((0..LINKS).map(link))?;
    let pin = |index: usize| Joint::ball([0.0, -0.25 * index as f64, 0.0], DVec3::Y);
    let joints =
        world.add_joints((0..LINKS).map(|index| (links[..index].last().copied(), links[index], pin(index))))?;
    run(&mut world, 0.5).await?;
    near("the hook bears", world.joint_state_async(joints[0]).await?.force.y, LINKS as f64 * G, "N", 0.005)
}
