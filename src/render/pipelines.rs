//! Render pipelines, each compiled when a picture first needs it.

use std::collections::HashMap;

use wgpu::{BindingType, BufferBindingType, CompareFunction, ShaderStages, TextureFormat};

use super::batch::{Form, Instance};
use super::line::LineInstance;
use super::shaders::Shader;

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const ID_FORMAT: TextureFormat = TextureFormat::Rg32Uint;
pub(super) const SAMPLES: u32 = 4;

/// A way of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Coat {
    Solid,
    Glass,
    Ghost,
    /// Mirrored in an icy floor.
    Reflection,
    Shadow,
    Id,
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    /// Group 0: the frame, three pose buffers, the hulls' corners and the offsets of a grid's cells.
    pub scene_layout: wgpu::BindGroupLayout,
    /// Group 1: the shadow map.
    pub shadow_layout: wgpu::BindGroupLayout,
    modules: HashMap<Shader, wgpu::ShaderModule>,
    compiled: HashMap<(Shader, Coat, TextureFormat), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = |entries: &[(ShaderStages, BindingType)]| {
            let entry =
                |(&(visibility, ty), binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = entries.iter().zip(0..).map(entry).collect();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("render"), entries: &entries })
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let frame = (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform));
        let storage = (ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true }));
        let map = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        Self {
            device: device.clone(),
            scene_layout: layout(&[frame, storage, storage, storage, storage, storage]),
            shadow_layout: layout(&[(ShaderStages::FRAGMENT, map), (ShaderStages::FRAGMENT, sampler)]),
            modules: HashMap::new(),
            compiled: HashMap::new(),
        }
    }

    /// `format` is that of the pass's target.
    pub fn get(&mut self, shader: Shader, coat: Coat, format: TextureFormat) -> &wgpu::RenderPipeline {
        let key = (shader, coat, format);
        if !self.compiled.contains_key(&key) {
            let pipeline = self.compile(shader, coat, format);
            self.compiled.insert(key, pipeline);
        }
        &self.compiled[&key]
    }

    fn compile(&mut self, shader: Shader, coat: Coat, format: TextureFormat) -> wgpu::RenderPipeline {
        let label = format!("{shader:?} {coat:?}");
        let module = self.modules.entry(shader).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(shader.source().into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source })
        });
        let (vertex_entry, fragment_entry) = match (shader, coat) {
            (Shader::Sky | Shader::Contacts | Shader::Lines, _) => ("vertex", Some("fragment")),
            (_, Coat::Solid) => ("vertex", Some("solid")),
            (_, Coat::Glass) => ("vertex", Some("glass")),
            (_, Coat::Ghost) => ("ghost_vertex", Some("ghost")),
            (_, Coat::Reflection) => ("reflection_vertex", Some("reflection")),
            (_, Coat::Shadow) => ("shadow_vertex", None),
            (_, Coat::Id) => ("vertex", Some("id")),
        };
        let in_picture = !matches!(coat, Coat::Shadow | Coat::Id);
        let translucent = matches!(coat, Coat::Glass | Coat::Ghost | Coat::Reflection);
        let groups = [Some(&self.scene_layout), Some(&self.shadow_layout)];
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(&label),
            bind_group_layouts: &groups[..if in_picture { 2 } else { 1 }],
            immediate_size: 0,
        });
        let two_sided = matches!(shader, Shader::Sky | Shader::Contacts | Shader::Lines | Shader::Bodies(Form::Mesh));
        // A mirror reverses the order of each triangle's corners.
        let hidden_face = if coat == Coat::Reflection { wgpu::Face::Front } else { wgpu::Face::Back };
        let targets = [Some(wgpu::ColorTargetState {
            format,
            blend: translucent.then_some(wgpu::BlendState::ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let (compare, bias) = match coat {
            Coat::Shadow => (CompareFunction::Less, wgpu::DepthBiasState { constant: 2, slope_scale: 1.0, clamp: 0.0 }),
            _ => (CompareFunction::GreaterEqual, Default::default()),
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex_entry),
                compilation_options: Default::default(),
                buffers: &vertex_layouts(shader),
            },
            primitive: wgpu::PrimitiveState { cull_mode: (!two_sided).then_some(hidden_face), ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!translucent),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias,
            }),
            multisample: wgpu::MultisampleState { count: if in_picture { SAMPLES } else { 1 }, ..Default::default() },
            fragment: fragment_entry.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn vertex_layouts(shader: Shader) -> Vec<Option<wgpu::VertexBufferLayout<'static>>> {
    use wgpu::VertexStepMode::{Instance as PerInstance, Vertex as PerVertex};
    const VECTORS: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3];
    let layout =
        |array_stride, step_mode, attributes| Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes });
    match shader {
        Shader::Sky => Vec::new(),
        Shader::Contacts => vec![layout(24, PerInstance, VECTORS)],
        Shader::Lines => vec![layout(size_of::<LineInstance>() as u64, PerInstance, &LineInstance::ATTRIBUTES)],
        Shader::Bodies(_) => vec![
            layout(12, PerVertex, &VECTORS[..1]),
            layout(size_of::<Instance>() as u64, PerInstance, &Instance::ATTRIBUTES),
        ],
    }
}
