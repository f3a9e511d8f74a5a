//! Which body a pixel shows.

use super::download::TextureDownload;
use crate::gpu::block_on;
use crate::{BodyHandle, Ray, Result, World};
use glam::DVec3;

/// What a [`Pick`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picked {
    /// The body that the pixel shows.
    pub body: BodyHandle,
    /// The point of its surface there, m.
    pub point: DVec3,
}

/// The answer to [`Renderer::pick`](super::Renderer::pick), on its way from the device.
pub struct Pick {
    download: TextureDownload,
    ray: Ray,
    texel: Option<Vec<u8>>,
}

impl Pick {
    pub(super) fn new(download: TextureDownload, ray: Ray) -> Self {
        Self { download, ray, texel: None }
    }

    /// Whether [`wait`](Self::wait) would return at once. It does not wait for the device.
    pub fn is_ready(&mut self) -> Result<bool> {
        if self.texel.is_none() {
            self.texel = self.download.try_take()?;
        }
        Ok(self.texel.is_some())
    }

    /// The body, or `None` if the pixel shows none or the body has been removed since.
    pub fn wait(self, world: &World) -> Result<Option<Picked>> {
        block_on(self.wait_async(world))
    }

    /// As [`wait`](Self::wait), without blocking the thread.
    pub async fn wait_async(mut self, world: &World) -> Result<Option<Picked>> {
        let texel = match self.texel.take() {
            Some(texel) => texel,
            None => self.download.wait().await?,
        };
        let [id, distance]: [u32; 2] = bytemuck::pod_read_unaligned(&texel);
        let point = self.ray.origin + self.ray.direction * f64::from(f32::from_bits(distance));
        Ok(id.checked_sub(1).and_then(|slot| world.handle_at(slot)).map(|body| Picked { body, point }))
    }
}
