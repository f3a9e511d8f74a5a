//! A list on the host with a copy on the device.

use std::ops::Range;

use bytemuck::Pod;

use crate::{Error, Gpu, Result};

pub(super) struct Mirrored<T> {
    items: Vec<T>,
    /// Covers every item changed since the last upload.
    changed: Option<Range<usize>>,
    usage: wgpu::BufferUsages,
    buffer: Option<wgpu::Buffer>,
}

impl<T: Pod> Mirrored<T> {
    pub fn new(usage: wgpu::BufferUsages) -> Self {
        Self { items: Vec::new(), changed: None, usage, buffer: None }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// `None` before the first upload.
    pub fn buffer(&self) -> Option<&wgpu::Buffer> {
        self.buffer.as_ref()
    }

    /// Replaces an item, or adds one if `index` is the length.
    pub fn set(&mut self, index: usize, item: T) {
        match self.items.get_mut(index) {
            Some(place) => *place = item,
            None => self.items.push(item),
        }
        let Range { start, end } = self.changed.take().unwrap_or(index..index);
        self.changed = Some(start.min(index)..end.max(index + 1));
    }

    pub fn replace(&mut self, items: Vec<T>) {
        self.changed = Some(0..items.len());
        self.items = items;
    }

    pub fn upload(&mut self, gpu: &Gpu) -> Result<()> {
        let needed = (self.items.len().max(1) * size_of::<T>()) as u64;
        if self.buffer.as_ref().is_none_or(|buffer| buffer.size() < needed) {
            let limits = gpu.device().limits();
            let bound = self.usage.contains(wgpu::BufferUsages::STORAGE);
            let most =
                limits.max_buffer_size.min(if bound { limits.max_storage_buffer_binding_size } else { u64::MAX });
            if needed > most {
                return Err(Error::TooLarge(format!(
                    "drawing it takes a buffer of {needed} bytes and the device allows {most}: draw fewer bodies"
                )));
            }
            let stride = size_of::<T>() as u64;
            self.buffer = Some(gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some(std::any::type_name::<T>()),
                size: (needed + needed / 2).min(most) / stride * stride,
                usage: self.usage | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }));
            self.changed = Some(0..self.items.len());
        }
        if let (Some(changed), Some(buffer)) = (self.changed.take(), &self.buffer) {
            let offset = (changed.start * size_of::<T>()) as u64;
            gpu.queue().write_buffer(buffer, offset, bytemuck::cast_slice(&self.items[changed]));
        }
        Ok(())
    }
}
