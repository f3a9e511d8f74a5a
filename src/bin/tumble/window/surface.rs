//! The window's surface.

use std::sync::Arc;

use tumble::Gpu;
use tumble::wgpu::{self, CurrentSurfaceTexture, TextureFormat};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::failure::{Failure, Outcome};
use crate::render::no_driver;

pub struct Surface {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    /// `None` after it was lost.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Surface {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Outcome<Self> {
        let instance = wgpu::Instance::new(Gpu::instance_descriptor().with_display_handle(Box::new(display)));
        let surface = instance.create_surface(window.clone()).map_err(no_driver)?;
        let (gpu, adapter) = Gpu::for_surface(&instance, &surface).map_err(|error| match error {
            tumble::Error::NoAdapter(cause) => no_driver(cause),
            other => other.into(),
        })?;
        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| no_driver("the adapter cannot draw to this window"))?;
        // The viewer wants a format that does not convert sRGB values.
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&adapter).formats;
        config.format = plain.into_iter().find(|format| offered.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { window, gpu, instance, surface: Some(surface), config, configured: false })
    }

    /// Drops the surface. The next frame makes another.
    pub fn lose_surface(&mut self) {
        (self.surface, self.configured) = (None, false);
    }

    /// The next image to draw into, or `None` if this frame should be skipped.
    pub fn acquire(&mut self) -> Outcome<Option<wgpu::SurfaceTexture>> {
        let most = self.gpu.device().limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(most));
        if size.contains(&0) || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.instance.create_surface(self.window.clone()).map_err(|error| {
                Failure::Failed(format!("the window's surface was lost for good ({error}): start the viewer again"))
            })?,
        };
        if !self.configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            // It fails if the window changes again meanwhile. That must not pass for a fault of the world's device.
            let scope = self.gpu.device().push_error_scope(wgpu::ErrorFilter::Validation);
            surface.configure(self.gpu.device(), &self.config);
            if let Some(error) = pollster::block_on(scope.pop()) {
                log::warn!("the window cannot be drawn to for now: {error}");
                self.lose_surface();
                return Ok(None);
            }
        }
        let scope = self.gpu.device().push_error_scope(wgpu::ErrorFilter::Validation);
        let current = self.surface.insert(surface).get_current_texture();
        if let Some(error) = pollster::block_on(scope.pop()) {
            log::warn!("the window's surface will be made again: {error}");
        }
        self.configured = !matches!(current, CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated);
        match current {
            CurrentSurfaceTexture::Success(image) | CurrentSurfaceTexture::Suboptimal(image) => return Ok(Some(image)),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => self.lose_surface(),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Outdated => {}
        }
        Ok(None)
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format
    }

    pub fn present(&self, image: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue().present(image);
    }
}
