//! The scene's picture, and painting it and the panels into a window's texture.

use wgpu::TextureFormat;

use crate::{Gpu, Result};

pub struct Screen {
    gpu: Gpu,
    painter: egui_wgpu::Renderer,
    /// The scene is drawn into this, and the panels show it as an image.
    picture: wgpu::Texture,
    pub picture_id: egui::TextureId,
}

/// The triangles of one frame.
pub struct Panels {
    triangles: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    /// This frame is the last to use these.
    old_textures: Vec<egui::TextureId>,
}

impl Screen {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut painter = egui_wgpu::Renderer::new(gpu.device(), format, options);
        let (picture, shown) = new_picture(gpu, [1, 1]);
        let picture_id = painter.register_native_texture(gpu.device(), &shown, wgpu::FilterMode::Nearest);
        Self { gpu: gpu.clone(), painter, picture, picture_id }
    }

    /// Takes what egui has laid out, and uploads its new lettering.
    pub fn take_panels(&mut self, context: &egui::Context, output: &mut egui::FullOutput) -> Panels {
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.painter.update_texture(self.gpu.device(), self.gpu.queue(), id, change));
        }
        Panels {
            triangles: context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            old_textures: output.textures_delta.free.drain().collect(),
        }
    }

    /// Has `draw` fill the scene's picture, at this size.
    pub fn draw_picture(
        &mut self,
        size: [u32; 2],
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView) -> Result<()>,
    ) -> Result<()> {
        let device = self.gpu.device();
        if size != [self.picture.width(), self.picture.height()] {
            let (picture, shown) = new_picture(&self.gpu, size);
            self.painter.update_egui_texture_from_wgpu_texture(
                device,
                &shown,
                wgpu::FilterMode::Nearest,
                self.picture_id,
            );
            // A browser would keep its memory until its garbage collector ran.
            std::mem::replace(&mut self.picture, picture).destroy();
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        draw(&mut encoder, &self.picture.create_view(&Default::default()))?;
        self.gpu.queue().submit([encoder.finish()]);
        Ok(())
    }

    pub fn paint(&mut self, Panels { triangles, pixels_per_point, old_textures }: Panels, target: &wgpu::Texture) {
        let (device, queue) = (self.gpu.device(), self.gpu.queue());
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &triangles, &screen);
        let target = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        self.painter.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &triangles, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in old_textures {
            self.painter.free_texture(&id);
        }
    }
}

/// An sRGB texture, so that samples are averaged as light, and a view of its encoded values for egui.
fn new_picture(gpu: &Gpu, [width, height]: [u32; 2]) -> (wgpu::Texture, wgpu::TextureView) {
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some("viewport"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[TextureFormat::Rgba8Unorm],
    });
    let shown = texture
        .create_view(&wgpu::TextureViewDescriptor { format: Some(TextureFormat::Rgba8Unorm), ..Default::default() });
    (texture, shown)
}
