//! The textures that a picture is drawn through, and the passes that draw into them.

use wgpu::{TextureFormat, TextureUsages};

use super::pipelines::{DEPTH_FORMAT, SAMPLES};

pub(super) fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("render target"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

/// Multisampled colour and depth.
pub(super) struct Canvas {
    pub key: ([u32; 2], TextureFormat),
    pub colour: wgpu::TextureView,
    pub depth: wgpu::TextureView,
}

impl Canvas {
    pub fn new(device: &wgpu::Device, size: [u32; 2], format: TextureFormat) -> Self {
        let [colour, depth] =
            [format, DEPTH_FORMAT].map(|format| texture(device, size, format, SAMPLES, TextureUsages::empty()));
        Self { key: (size, format), colour, depth }
    }
}

pub(super) struct ShadowMap {
    pub size: u32,
    pub depth: wgpu::TextureView,
    pub group: wgpu::BindGroup,
}

impl ShadowMap {
    /// About two texels a pixel.
    pub fn size_for(picture: [u32; 2]) -> u32 {
        (picture[0].max(picture[1]).min(4096) * 3 / 2).next_power_of_two().clamp(1024, 4096)
    }

    pub fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, size: u32) -> Self {
        let depth = texture(device, [size; 2], DEPTH_FORMAT, 1, TextureUsages::TEXTURE_BINDING);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let resources = [wgpu::BindingResource::TextureView(&depth), wgpu::BindingResource::Sampler(&sampler)];
        let group = bind_group(device, layout, resources);
        Self { size, depth, group }
    }
}

pub(super) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("render"), layout, entries: &entries })
}

/// Begins a pass that clears its targets. `colour` is a target, and where to resolve it to.
pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colour: Option<(&wgpu::TextureView, Option<&wgpu::TextureView>)>,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let store_if = |kept| if kept { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
    // Only the shadow pass has no colour. Its depth is what it is for, and runs forwards.
    let is_shadow = colour.is_none();
    let depth_ops = wgpu::Operations { load: wgpu::LoadOp::Clear(f32::from(is_shadow)), store: store_if(is_shadow) };
    let colour = colour.map(|(view, resolve_target)| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target,
        ops: wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
            store: store_if(resolve_target.is_none()),
        },
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("render"),
        color_attachments: &[colour][..usize::from(!is_shadow)],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(depth_ops),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
