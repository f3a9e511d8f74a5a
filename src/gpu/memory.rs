//! The allocations behind the declared buffers, and how they grow.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::buffer::Allocation;
use super::device::lost;
use super::kernel::{Kernel, KernelId};
use super::planner::LAUNCHES;
use super::{Buffer, Capacities, Gpu, IN_BROWSER, Schema, View};
use crate::model::Result;

pub struct DeviceMemory {
    pub capacities: Capacities,
    /// Of all allocations together. They never shrink.
    pub bytes: u64,
    allocations: HashMap<Allocation, wgpu::Buffer>,
    /// Emptied whenever the allocations grow.
    pub bind_groups: HashMap<(KernelId, View), (Arc<Kernel>, wgpu::BindGroup)>,
}

impl DeviceMemory {
    /// With nothing allocated yet.
    pub fn new(capacities: Capacities) -> Self {
        Self { capacities, bytes: 0, allocations: HashMap::new(), bind_groups: HashMap::new() }
    }

    pub fn get(&self, buffer: &Buffer, view: View) -> &wgpu::Buffer {
        &self.allocations[&buffer.allocation(view)]
    }

    /// Replaces the allocations that are too small. The copies are recorded, so they come after every earlier command.
    pub fn grow(&mut self, schema: &Schema, wanted: &Capacities, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if *wanted == self.capacities && !self.allocations.is_empty() {
            return;
        }
        self.capacities = wanted.clone();
        // Bind groups keep their buffers alive, so they go before anything new is allocated.
        self.bind_groups.clear();
        for (allocation, size) in schema.allocations(wanted) {
            if self.allocations.get(&allocation).is_some_and(|buffer| buffer.size() >= size.bytes) {
                continue;
            }
            let old = self.allocations.remove(&allocation).filter(|_| size.is_kept);
            let mut usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
            usage.set(BufferUsages::UNIFORM, size.is_uniform);
            usage.set(BufferUsages::INDIRECT, allocation.0 == LAUNCHES.name);
            let new = create_buffer(gpu, allocation.0, size.bytes, usage);
            if let Some(old) = old {
                encoder.copy_buffer_to_buffer(&old, 0, &new, 0, old.size());
            }
            self.allocations.insert(allocation, new);
        }
        self.bytes = self.allocations.values().map(wgpu::Buffer::size).sum();
    }
}

impl Drop for DeviceMemory {
    fn drop(&mut self) {
        if IN_BROWSER {
            self.allocations.values().for_each(wgpu::Buffer::destroy);
        }
    }
}

pub fn create_buffer(gpu: &Gpu, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    gpu.device().create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}

/// A new buffer that holds `data`, which must not be empty. A copy from it takes effect in the order in which commands
/// were recorded, which `write_buffer` does not.
pub fn upload<T: Pod>(gpu: &Gpu, data: &[T], usage: BufferUsages) -> Result<wgpu::Buffer> {
    let descriptor = wgpu::BufferDescriptor {
        label: Some("upload"),
        size: size_of_val(data) as u64,
        usage,
        mapped_at_creation: true,
    };
    let buffer = gpu.device().create_buffer(&descriptor);
    buffer.get_mapped_range_mut(..).map_err(lost)?.copy_from_slice(bytemuck::cast_slice(data));
    buffer.unmap();
    Ok(buffer)
}
