//! The drawing that a benchmark can add to each step.

use crate::render::{Camera, Renderer, View};
use crate::scene::Simulation;
use crate::{Error, Gpu, Result, World};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// A target that is drawn into as a window would be, and never read back.
pub struct Canvas {
    gpu: Gpu,
    renderer: Renderer,
    view: View,
    target: wgpu::TextureView,
}

impl Canvas {
    /// Draws once, so that no later picture pays for compiling its shaders.
    pub async fn new(gpu: &Gpu, simulation: &mut Simulation, [width, height]: [u32; 2]) -> Result<Self> {
        let most = gpu.device().limits().max_texture_dimension_2d.min(8192);
        if width.max(height) > most {
            return Err(Error::invalid("size", format!("is {width}x{height}: keep each side within {most} pixels")));
        }
        let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
            label: Some("bench"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let camera = Camera::default().upright_in(simulation.world().settings().gravity);
        let view = View::new(simulation.framing_async(camera, [width, height]).await?);
        let target = texture.create_view(&Default::default());
        let mut canvas = Self { gpu: gpu.clone(), renderer: Renderer::new(gpu), view, target };
        canvas.draw(simulation.world_mut()).await.map(|()| canvas)
    }

    /// Returns when the device has finished the picture.
    pub async fn draw(&mut self, world: &mut World) -> Result<()> {
        let mut encoder = self.gpu.new_encoder();
        self.renderer.draw(world, &self.view, &mut encoder, &self.target, FORMAT)?;
        self.gpu.queue().submit([encoder.finish()]);
        self.gpu.wait_async().await
    }
}
