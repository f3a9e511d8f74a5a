//! Compiles shaders into pipelines, each once for a device.

use std::collections::HashMap;
use std::sync::Arc;

use super::buffer::Form;
use super::planner::{LAUNCH, TABLE_STRIDE};
use super::schema::Shader;
use super::shader::Access;
use super::{Buffer, Schema, Switch};

/// Replaces the first text with the second in every shader, so that a test can plant a fault.
pub type Tamper = Option<(&'static str, &'static str)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelId {
    /// The shader files, separated by spaces.
    pub files: &'static str,
    /// A bit for each of the schema's switches that does not have its default value.
    pub flipped: u64,
    pub tamper: Tamper,
}

pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    /// In order of binding number.
    pub buffers: Vec<&'static Buffer>,
}

#[derive(Default)]
pub struct KernelCache {
    pub by_id: HashMap<KernelId, Arc<Kernel>>,
    /// A flipped switch or a planted fault leaves most kernels' source as it is.
    by_source: HashMap<String, Arc<Kernel>>,
}

impl KernelId {
    pub fn new<'a>(
        schema: &Schema,
        files: &'static str,
        flipped: impl Iterator<Item = &'a &'static Switch>,
        tamper: Tamper,
    ) -> Self {
        let bit = |switch| {
            schema.switches.iter().position(|other| other == switch).expect("its stage is in the list of stages")
        };
        Self { files, flipped: flipped.fold(0, |bits, switch| bits | 1 << bit(switch)), tamper }
    }

    pub(super) fn shader(&self, schema: &Schema) -> Shader {
        let switches = schema.switches.iter().enumerate();
        let flipped: Vec<_> =
            switches.filter(|(bit, _)| self.flipped >> bit & 1 == 1).map(|(_, switch)| *switch).collect();
        let mut shader = schema.compose(self.files, &flipped);
        if let Some((from, to)) = self.tamper {
            shader.source = shader.source.replace(from, to);
        }
        shader
    }
}

impl KernelCache {
    pub fn get(&mut self, device: &wgpu::Device, schema: &Schema, id: KernelId) -> Arc<Kernel> {
        let compile = || {
            let shader = id.shader(schema);
            let kernel = self.by_source.entry(shader.source.clone());
            kernel.or_insert_with(|| Arc::new(Kernel::compile(device, id.files, shader))).clone()
        };
        self.by_id.entry(id).or_insert_with(compile).clone()
    }
}

impl Kernel {
    /// The dynamic offsets that show it this entry of the table of launches, and this pass index.
    pub fn table_offsets(&self, entry: u32, pass_index: u32) -> Vec<u32> {
        let tables = self.buffers.iter().filter(|buffer| buffer.form == Form::Table);
        tables.map(|table| TABLE_STRIDE * if table.name == LAUNCH.name { entry } else { pass_index }).collect()
    }

    pub(super) fn compile(device: &wgpu::Device, name: &str, shader: Shader) -> Self {
        let label = Some(name);
        let entries = layout_entries(&shader);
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
        Self { pipeline, layout, buffers: shader.bindings.into_iter().map(|(buffer, _)| buffer).collect() }
    }
}

pub(super) fn layout_entries(shader: &Shader) -> Vec<wgpu::BindGroupLayoutEntry> {
    let entries = (0..).zip(&shader.bindings).map(|(binding, &(buffer, access))| {
        let ty = match buffer.form {
            Form::Uniform | Form::Table => wgpu::BufferBindingType::Uniform,
            _ => wgpu::BufferBindingType::Storage { read_only: access == Access::Read },
        };
        let ty =
            wgpu::BindingType::Buffer { ty, has_dynamic_offset: buffer.form == Form::Table, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
    });
    entries.collect()
}
