//! Data on its way from the device to the host. Counters, query results, timestamps and pictures all come this way.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::device::lost;
use super::{Gpu, IN_BROWSER, create_buffer};
use crate::model::{Error, Result};

pub struct Download {
    staging: wgpu::Buffer,
    /// The callback holds a clone until it has run or been dropped.
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

impl Download {
    /// `copy` records the copies into a staging buffer of this size, which is mapped once the encoder has run.
    pub fn record(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let staging = create_buffer(gpu, "download", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        copy(encoder, &staging);
        let mapped = Arc::new(OnceLock::new());
        let (in_callback, news) = (mapped.clone(), gpu.news.clone());
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| {
            in_callback.get_or_init(|| outcome);
            news.raise();
        });
        Self { staging, mapped }
    }

    /// It neither waits nor polls the device.
    pub fn has_arrived(&mut self) -> Result<bool> {
        let is_abandoned = Arc::get_mut(&mut self.mapped).is_some();
        match self.mapped.get() {
            Some(Ok(())) => Ok(true),
            None if !is_abandoned => Ok(false),
            _ => Err(Error::Device("it was lost, or an encoder that held a step was dropped unsubmitted".into())),
        }
    }

    /// It must have arrived.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let view = self.staging.get_mapped_range(..).map_err(lost)?;
        let mut data = vec![T::zeroed(); view.len() / size_of::<T>()];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut data);
        bytes.copy_from_slice(&view[..bytes.len()]);
        Ok(data)
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        // One that has not arrived may be in an encoder that is yet to be submitted.
        if IN_BROWSER && self.mapped.get().is_some() {
            self.staging.destroy();
        }
    }
}

/// One command's downloads, in the order in which they were recorded.
#[derive(Default)]
pub struct Downloads(pub(super) VecDeque<Download>);

impl Downloads {
    pub(super) fn have_arrived(&mut self) -> Result<bool> {
        self.0.iter_mut().try_fold(true, |all, download| Ok(download.has_arrived()? && all))
    }

    /// Takes the first one that is left.
    pub fn take<T: Pod>(&mut self) -> Result<Vec<T>> {
        self.0.pop_front().expect("a command takes only what it has recorded").read()
    }

    /// Likewise, but converts its first `count` records straight from the mapped memory, which spares a copy of them all.
    pub fn take_converted<T: Pod, U>(&mut self, count: usize, convert: impl Fn(&T) -> U) -> Result<Vec<U>> {
        let download = self.0.pop_front().expect("a command takes only what it has recorded");
        let view = download.staging.get_mapped_range(..).map_err(lost)?;
        let records = view.chunks_exact(size_of::<T>()).take(count);
        Ok(records.map(|bytes| convert(&bytemuck::pod_read_unaligned(bytes))).collect())
    }
}
