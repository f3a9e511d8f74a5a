//! Bodies to throw and drop into a scene, sized to suit it.

use glam::{DQuat, DVec3};

use crate::render::Camera;
use crate::{Body, BodyKind, Shape, World};

/// From where the usual field of view would show the scene at the size that this camera does, m.
fn apparent_distance(camera: &Camera) -> f64 {
    camera.distance * (camera.field_of_view / 2.0).tan() / (Camera::default().field_of_view / 2.0).tan()
}

/// The median size, m, and mass, kg, of the first dynamic bodies.
fn typical_body(world: &World, camera: &Camera) -> (f64, f64) {
    let dynamic = world.bodies().map(|(_, body)| body).filter(|body| body.kind == BodyKind::Dynamic);
    let measure = |body: &Body| {
        let (min, max) = body.shape.bounds();
        Some(((max - min).element_sum() / 3.0, body.mass_properties().ok()?.mass))
    };
    let mut sample: Vec<_> = dynamic.take(101).filter_map(measure).collect();
    sample.sort_by(|a, b| a.1.total_cmp(&b.1));
    let size = apparent_distance(camera) / 40.0;
    sample.get(sample.len() / 2).copied().unwrap_or((size, 1000.0 * size.powi(3)))
}

/// A ball five times as dense as the scene's bodies, on its way from the camera to `aim`.
pub fn heavy_ball(world: &World, camera: &Camera, aim: DVec3) -> Body {
    let (size, mass) = typical_body(world, camera);
    let distance = apparent_distance(camera);
    let radius = (0.02 * distance).clamp(0.6 * size, 5.0 * size);
    let (direction, reach) = (aim - camera.eye()).normalize_and_length();
    // It sets off inside the last wall on the way, which is glass to the eye but not to the ball.
    let walls = world.bodies().map(|(_, body)| body).filter(|body| body.kind == BodyKind::Static);
    let exits = walls.filter_map(|wall| exit_distance(wall, radius, camera.eye(), direction));
    let start = exits
        .filter(|exit| *exit < reach - radius)
        .fold(reach * (1.0 - 0.6 * (distance / camera.distance).min(1.0)), f64::max);
    let gravity = world.settings().gravity;
    let speed = (2.0 * gravity.length() * distance).sqrt().max(distance / 2.0).min(250.0);
    let flight = (reach - start) / speed;
    Body::dynamic(Shape::sphere(radius))
        .named("thrown ball")
        .at(camera.eye() + direction * start)
        .with_velocity(direction * speed - gravity * flight / 2.0)
        .with_density((5.0 * mass / size.powi(3)).clamp(1e-3, 1e8))
}

/// How far along a ray a ball has come clear of a box that it passes through.
fn exit_distance(body: &Body, radius: f64, origin: DVec3, direction: DVec3) -> Option<f64> {
    let Shape::Box { size, .. } = body.shape else { return None };
    let to_local = body.rotation.normalize().inverse();
    let (origin, direction) = (to_local * (origin - body.position), to_local * direction);
    let [low, high] = [-1.0, 1.0].map(|side| (side * (size / 2.0 + radius) - origin) / direction);
    let (enter, exit) = (low.min(high).max_element(), low.max(high).min_element());
    (enter < exit).then_some(exit)
}

/// A block of tilted boxes above `aim`: more of them in a larger scene.
pub fn boxes(world: &World, camera: &Camera, aim: DVec3) -> Vec<Body> {
    let (size, mass) = typical_body(world, camera);
    let side = ((world.body_count() as f64 / 30.0).cbrt() as usize).clamp(3, 10);
    // Wider than a box's diagonal, so that no two overlap however they are turned.
    let pitch = 1.8 * size;
    let middle = (side - 1) as f64 / 2.0;
    let to_world = DQuat::from_rotation_arc(DVec3::Y, camera.up);
    let corner = DVec3::new(-middle * pitch, 0.2 * apparent_distance(camera) + pitch, -middle * pitch);
    let one = |index: usize| {
        let cell = DVec3::from([index % side, index / (side * side), index / side % side].map(|at| at as f64));
        let turn = DVec3::new(1.3, 2.1, 3.4).map(|rate| (rate * (index + 1) as f64).sin());
        Body::dynamic(Shape::cube(size))
            .at(aim + to_world * (corner + cell * pitch))
            .with_rotation(DQuat::from_scaled_axis(turn))
            .with_mass(mass)
    };
    (0..side.pow(3)).map(one).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;
    use crate::scene::Scene;

    #[test]
    fn a_ball_thrown_through_the_glass_of_a_bin_starts_inside_it() {
        let scene = Scene::built_in("pile", Some(500), 1).unwrap();
        let mut world = World::builder().backend(Backend::Cpu).build().unwrap();
        world.spawn_batch(scene.bodies.clone()).unwrap();
        let ball = heavy_ball(&world, &Camera::default().framing(&scene.bodies, [800, 600]), DVec3::Y);
        let farthest = ball.position.with_y(0.0).abs().max_element() + ball.shape.bounds().1.x;
        assert!(farthest <= 5.5 + 1e-9, "the bin's inner faces are at 5.5 m, and the ball reaches {farthest} m");
    }
}
