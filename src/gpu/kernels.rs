//! Compiles shaders into pipelines.

use super::shaders::{Access, compose};

/// Replaces one text with another in a shader, so that a test can plant a fault.
pub type Tamper = Option<(&'static str, &'static str)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelId {
    /// File names, separated by spaces.
    pub files: &'static str,
    /// Bits of `shaders::option`.
    pub options: u32,
    pub tamper: Tamper,
}

pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    /// The buffers' names, in order of binding number.
    pub bindings: Vec<&'static str>,
}

/// The uniforms that each dispatch picks out of a table.
pub fn is_dynamic(name: &str) -> bool {
    name == "launch" || name == "lap"
}

impl Kernel {
    pub fn compile(device: &wgpu::Device, id: KernelId) -> Self {
        let (label, mut shader) = (Some(id.files), compose(id.files, id.options));
        if let Some((from, to)) = id.tamper {
            shader.source = shader.source.replace(from, to);
        }
        let entries = (0..).zip(&shader.bindings).map(|(binding, &(name, access))| {
            let ty = match access {
                Access::Uniform => wgpu::BufferBindingType::Uniform,
                _ => wgpu::BufferBindingType::Storage { read_only: access == Access::Read },
            };
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: is_dynamic(name), min_binding_size: None };
            wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
        });
        let entries: Vec<_> = entries.collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let source = wgpu::ShaderSource::Wgsl(shader.source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            })),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some("main"),
            // Every lane writes its own workgroup memory first. On DX12 and Metal one lane would zero it all.
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        Self { pipeline, layout, bindings: shader.bindings.into_iter().map(|(name, _)| name).collect() }
    }
}
