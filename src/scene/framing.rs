//! Where a simulation's bodies are now, and a camera that shows them.

use glam::DVec3;

use super::{Scene, Simulation};
use crate::gpu::block_on;
use crate::render::Camera;
use crate::{Body, Result, Shape};

/// An emitter's box may be flat or a point, and a body's may not, m.
const THINNEST_MARKER: f64 = 0.01;

impl Simulation {
    /// The settings, the bodies with their present poses and velocities, and the joints that are whole, without emitters
    /// or regions. It waits for the device.
    pub fn scene_now(&mut self) -> Result<Scene> {
        block_on(self.scene_now_async())
    }

    /// As [`scene_now`](Self::scene_now), without blocking the thread.
    pub async fn scene_now_async(&mut self) -> Result<Scene> {
        let world = self.world_mut();
        let states = world.states_async().await?;
        let joints = super::joints::of_world(world, &states).await?;
        let bodies = states.iter().map(|state| {
            let body = world.body(state.handle)?.clone().at(state.position).with_rotation(state.rotation);
            Ok(body.with_velocity(state.velocity).with_angular_velocity(state.angular_velocity))
        });
        Ok(Scene { settings: world.settings().clone(), joints, ..Scene::of(bodies.collect::<Result<_>>()?) })
    }

    /// As [`Camera::framing`], for the bodies where they are now and the places where emitters will add others. It
    /// waits for the device.
    pub fn framing(&mut self, camera: Camera, size: [u32; 2]) -> Result<Camera> {
        block_on(self.framing_async(camera, size))
    }

    /// As [`framing`](Self::framing), without blocking the thread.
    pub async fn framing_async(&mut self, camera: Camera, size: [u32; 2]) -> Result<Camera> {
        let mut bodies = self.scene_now_async().await?.bodies;
        bodies.extend(self.emitter_markers());
        Ok(camera.framing(&bodies, size))
    }

    /// A body that fills each emitter's box.
    pub(crate) fn emitter_markers(&self) -> impl Iterator<Item = Body> {
        self.emitter_bounds().map(marker)
    }
}

/// A body that fills the box between these corners.
pub(super) fn marker((min, max): (DVec3, DVec3)) -> Body {
    Body::dynamic(Shape::cuboid((max - min).max(DVec3::splat(THINNEST_MARKER)))).at((min + max) / 2.0)
}
