//! Records dispatches, uploads and downloads into an encoder.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::buffers::{Buffers, TABLE_STRIDE, View, create};
use super::constants::ROW;
use super::kernels::{Kernel, KernelId, is_dynamic};
use super::records::Launch;
use super::shaders::option;
use super::stages::{Dispatch, Size};
use super::{Gpu, Options};
use crate::model::{Error, Result};

/// Emptied whenever a buffer is replaced.
pub type BindGroups = HashMap<(KernelId, View), (Arc<Kernel>, wgpu::BindGroup)>;

/// Buffers that only one command binds, by their names in the shader.
pub type Extras<'a> = &'a [(&'static str, &'a wgpu::Buffer)];

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub options: &'a Options,
    pub buffers: &'a Buffers,
    pub bind_groups: &'a mut BindGroups,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub view: View,
    pub downloads: Downloads,
}

impl Recorder<'_> {
    pub fn pass(&mut self, dispatches: &[Dispatch], extras: Extras) {
        self.timed_pass("tumble", dispatches, extras, None);
    }

    pub fn timed_pass(
        &mut self,
        label: &str,
        dispatches: &[Dispatch],
        extras: Extras,
        clock: Option<wgpu::ComputePassTimestampWrites>,
    ) {
        let mut pass = self
            .encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: clock });
        for dispatch in dispatches {
            let options = dispatch.options | if self.options.shuffle { option::SHUFFLE } else { 0 };
            let id = KernelId { files: dispatch.files, options, tamper: self.options.tamper };
            let view = View { page: dispatch.page, old_page: dispatch.old_page, ..self.view };
            let bind = || bind(self.gpu, self.buffers, id, view, extras);
            let (kernel, group) =
                if extras.is_empty() { self.bind_groups.entry((id, view)).or_insert_with(bind) } else { &mut bind() };
            let launch = if let Size::Planned(launch) = dispatch.size { launch * TABLE_STRIDE } else { 0 };
            let dynamic = kernel.bindings.iter().filter(|name| is_dynamic(name));
            let offsets: Vec<u32> =
                dynamic.map(|&name| if name == "lap" { dispatch.lap * TABLE_STRIDE } else { launch }).collect();
            pass.set_pipeline(&kernel.pipeline);
            pass.set_bind_group(0, &*group, &offsets);
            match dispatch.size {
                Size::Planned(_) => pass.dispatch_workgroups_indirect(self.buffers.named("launches"), launch.into()),
                Size::Groups(groups) => pass.dispatch_workgroups(groups.min(ROW), groups.div_ceil(ROW), 1),
            }
        }
    }

    /// Brings these elements of a buffer to the host, one after another.
    pub fn download<T>(&mut self, source: &wgpu::Buffer, ranges: impl IntoIterator<Item = std::ops::Range<u32>>) {
        let bytes = |elements: u32| u64::from(elements) * size_of::<T>() as u64;
        let ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        let size: u64 = ranges.iter().map(|range| bytes(range.end - range.start)).sum();
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging = create(self.gpu.device(), "download", size.max(size_of::<T>() as u64), usage);
        let mut written = 0;
        for range in ranges {
            self.encoder.copy_buffer_to_buffer(
                source,
                bytes(range.start),
                &staging,
                written,
                bytes(range.end - range.start),
            );
            written += bytes(range.end - range.start);
        }
        let mapped = self.downloads.mapped.clone();
        self.encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| {
            mapped.fetch_add(outcome.is_ok().into(), Ordering::Release);
        });
        self.downloads.buffers.push(staging);
    }

    pub fn download_all(&mut self, source: &wgpu::Buffer) {
        self.download::<u32>(source, std::iter::once(0..(source.size() / 4) as u32));
    }
}

fn bind(gpu: &Gpu, buffers: &Buffers, id: KernelId, view: View, extras: Extras) -> (Arc<Kernel>, wgpu::BindGroup) {
    let kernel = gpu.kernel(id);
    let entries = (0..).zip(&kernel.bindings).map(|(binding, &name)| {
        let buffer =
            extras.iter().find(|extra| extra.0 == name).map_or_else(|| buffers.get(name, view), |extra| extra.1);
        let size = NonZeroU64::new(size_of::<Launch>() as u64).filter(|_| is_dynamic(name));
        wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
        }
    });
    let entries: Vec<_> = entries.collect();
    let group = gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(id.files),
        layout: &kernel.layout,
        entries: &entries,
    });
    (kernel, group)
}

/// A new buffer that holds `data`, which must not be empty. Unlike `write_buffer`, it takes effect in the order in
/// which commands were recorded.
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

pub fn lost(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!("it was lost ({cause})"))
}

/// One recording's downloads, in the order in which they were asked for.
#[derive(Default)]
pub struct Downloads {
    buffers: Vec<wgpu::Buffer>,
    /// Each unfinished callback holds a clone.
    mapped: Arc<AtomicUsize>,
}

impl Downloads {
    pub fn have_arrived(&mut self) -> Result<bool> {
        let abandoned = Arc::get_mut(&mut self.mapped).is_some();
        match self.mapped.load(Ordering::Acquire) == self.buffers.len() {
            false if abandoned => {
                Err(Error::Device("it was lost, or an encoder that held a step was dropped unsubmitted".into()))
            }
            arrived => Ok(arrived),
        }
    }

    /// Takes the last one that is left.
    pub fn pop<T: Pod>(&mut self) -> Result<Vec<T>> {
        let buffer = self.buffers.pop().ok_or_else(|| lost("a download is missing"))?;
        let view = buffer.get_mapped_range(..).map_err(lost)?;
        let mut data = vec![T::zeroed(); view.len() / size_of::<T>()];
        bytemuck::cast_slice_mut(&mut data).copy_from_slice(&view);
        Ok(data)
    }
}
