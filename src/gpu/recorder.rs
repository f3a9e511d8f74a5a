//! Records one command's dispatches, uploads and downloads into an encoder.

use std::iter::once;
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::Arc;

use wgpu::BufferUsages;

use super::buffer::Form;
use super::dispatch::Size;
use super::kernel::{Kernel, KernelId};
use super::memory::DeviceMemory;
use super::planner::{CAPACITY, COMMAND, COUNTERS, Command, LAUNCHES, ROLL_CALL, TABLE_STRIDE, WORKGROUPS_PER_ROW};
use super::timer::Timing;
use super::{
    Buffer, Capacities, Counter, Dispatch, Download, Downloads, Gpu, Lifetime, QueueOptions, Schema, View, upload,
};
use crate::model::Result;

/// The items that the dispatches of one submission may visit between them. Operating systems reset a device that
/// spends about two seconds on one submission, and this takes an estimated tenth of a second on a laptop's GPU.
const ITEMS_PER_SUBMISSION: u64 = 1 << 26;

/// The allocations of a command's own buffers.
pub type OwnBuffers<'a> = &'a [(&'static Buffer, &'a wgpu::Buffer)];

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub(super) schema: &'static Schema,
    pub(super) options: &'a QueueOptions,
    pub(super) memory: &'a mut DeviceMemory,
    pub(super) encoder: &'a mut wgpu::CommandEncoder,
    /// Whether the encoder is not a caller's, and so may be submitted in parts.
    pub(super) owns_encoder: bool,
    /// Whether dispatches are left out, and only their kernels noted.
    pub(super) only_lists_kernels: bool,
    pub(super) command: Command,
    pub(super) trusts_timestamps: bool,
    pub(super) recorded: Recorded,
}

/// What a recording leaves for the queue to wait for and check.
#[derive(Default)]
pub(super) struct Recorded {
    pub downloads: Downloads,
    pub checkpoints: u32,
    pub dispatches: u32,
    pub timing: Timing,
    /// Each once. They are noted only by a recording that does nothing else.
    pub missing_kernels: Vec<KernelId>,
    /// An upper bound on the items visited since the last submission.
    unsubmitted_items: u64,
}

impl Recorder<'_> {
    pub fn capacities(&self) -> &Capacities {
        &self.memory.capacities
    }

    /// The allocation behind a declared buffer, or one page of it.
    pub fn buffer(&self, buffer: &Buffer, page: u32) -> wgpu::Buffer {
        self.memory.get(buffer, View { page, source_page: page }).clone()
    }

    /// Sets the runtime's uniforms and the client's own, through one upload. It comes before any dispatch.
    pub fn set_uniforms(&mut self, uniform: &Buffer, words: &[u32]) -> Result<()> {
        let capacities = self.capacities();
        let counts = self.schema.capacities.iter().map(|capacity| capacities.get(capacity));
        let counts: Vec<u32> = [capacities.page_size, capacities.pages()].into_iter().chain(counts).collect();
        let command: [u32; 4] = bytemuck::cast(self.command);
        let parts = [(&COMMAND, &command[..]), (&CAPACITY, &counts), (uniform, words)];
        let source =
            upload(self.gpu, &parts.map(|part| part.1).concat(), BufferUsages::COPY_SRC | BufferUsages::MAP_WRITE)?;
        let mut offset = 0;
        for (buffer, words) in parts {
            let bytes = size_of_val(words) as u64;
            self.encoder.copy_buffer_to_buffer(&source, offset, self.memory.get(buffer, View::default()), 0, bytes);
            offset += bytes;
        }
        Ok(())
    }

    /// Copies all of `source` to this offset, in bytes. It happens whether or not the command holds the ticket.
    pub fn copy(&mut self, source: &wgpu::Buffer, buffer: &Buffer, page: u32, offset: u64) {
        self.encoder.copy_buffer_to_buffer(source, 0, &self.buffer(buffer, page), offset, source.size());
    }

    /// As [`copy`](Self::copy), for one word of a counter.
    pub fn set_counter(&mut self, counter: &Counter, index: u32, value: u32) -> Result<()> {
        let offset = self.schema.counter_offset(counter) as u64 + 4 * u64::from(index);
        self.copy(&upload(self.gpu, &[value], BufferUsages::COPY_SRC)?, &COUNTERS, 0, offset);
        Ok(())
    }

    /// The words that come before the counters' [tail](super::TAIL_CAPACITY).
    fn declared_words(&self) -> u32 {
        (self.schema.element_bytes(&COUNTERS) / 4) as u32
    }

    /// Zeroes the tail's first words, whether or not the command holds the ticket.
    pub fn zero_tail(&mut self, words: u32) {
        let (counters, offset) = (self.buffer(&COUNTERS, 0), 4 * u64::from(self.declared_words()));
        self.encoder.clear_buffer(&counters, offset, Some(4 * u64::from(words)));
    }

    /// As [`copy`](Self::copy), for the tail's words from `first` on.
    pub fn set_tail(&mut self, first: u32, words: &[u32]) -> Result<()> {
        let offset = 4 * u64::from(self.declared_words() + first);
        self.copy(&upload(self.gpu, words, BufferUsages::COPY_SRC)?, &COUNTERS, 0, offset);
        Ok(())
    }

    pub fn download_tail(&mut self, words: Range<u32>) {
        let first = self.declared_words();
        self.download_ranges::<u32>(&self.buffer(&COUNTERS, 0), once(first + words.start..first + words.end));
    }

    pub(super) fn download_counters(&mut self) {
        self.download_ranges::<u32>(&self.buffer(&COUNTERS, 0), once(0..self.declared_words()));
    }

    /// Zeroes the buffers that are declared to start a step so.
    pub fn zero_step_buffers(&mut self) {
        let buffers = self.schema.buffers.iter();
        buffers
            .filter(|buffer| matches!(buffer.lifetime, Lifetime::ZeroedThrough(_)))
            .for_each(|buffer| self.zero(buffer));
    }

    /// As [`copy`](Self::copy), it happens whether or not the command holds the ticket.
    pub fn zero(&mut self, buffer: &Buffer) {
        if buffer.is_paged() {
            (0..self.capacities().pages())
                .for_each(|page| self.encoder.clear_buffer(&self.buffer(buffer, page), 0, None));
        } else {
            // Its memory may be that of a larger buffer.
            let bytes = (buffer.length)(self.capacities()) * self.schema.element_bytes(buffer);
            self.encoder.clear_buffer(&self.buffer(buffer, 0), 0, Some(bytes));
        }
    }

    pub fn run(&mut self, dispatches: &[Dispatch], own: OwnBuffers) {
        self.pass("tumble", dispatches, own, None);
    }

    /// Runs dispatches that each visit up to `items` items, in as many submissions as keep each one short.
    /// `stamps` is a query set with the index of the first of the two timestamps to write.
    pub(super) fn run_in_parts(
        &mut self,
        label: &str,
        mut rest: &[Dispatch],
        items: u32,
        stamps: Option<(&wgpu::QuerySet, u32)>,
    ) {
        let (items, mut is_first) = (u64::from(items.max(1)), true);
        loop {
            let budget = self.options.items_per_submission.unwrap_or(ITEMS_PER_SUBMISSION);
            let room = budget.saturating_sub(self.recorded.unsubmitted_items) / items;
            let count = if self.owns_encoder { rest.len().min(room.max(1) as usize) } else { rest.len() };
            let (part, is_last) = (rest.split_off(..count).unwrap_or_default(), rest.is_empty());
            let writes =
                stamps.filter(|_| is_first || is_last).map(|(query_set, index)| wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: is_first.then_some(index),
                    end_of_pass_write_index: is_last.then_some(index + 1),
                });
            self.pass(label, part, &[], writes);
            self.recorded.unsubmitted_items += items * count as u64;
            if is_last {
                return;
            }
            self.submit_part();
            is_first = false;
        }
    }

    /// Submits what has been recorded so far, and goes on in a new encoder.
    pub(super) fn submit_part(&mut self) {
        if self.recorded.checkpoints > 0 {
            self.run(&[Dispatch::checkpoint(&ROLL_CALL)], &[]);
        }
        let part = std::mem::replace(self.encoder, self.gpu.new_encoder());
        self.gpu.queue().submit([part.finish()]);
        self.recorded.unsubmitted_items = 0;
    }

    fn pass(
        &mut self,
        label: &str,
        dispatches: &[Dispatch],
        own: OwnBuffers,
        stamps: Option<wgpu::ComputePassTimestampWrites>,
    ) {
        if self.only_lists_kernels {
            for dispatch in dispatches {
                let id = self.kernel_of(dispatch);
                if !self.gpu.has_kernel(id) && !self.recorded.missing_kernels.contains(&id) {
                    self.recorded.missing_kernels.push(id);
                }
            }
            return;
        }
        let launches = self.buffer(&LAUNCHES, 0);
        let bound: Vec<_> = dispatches.iter().map(|dispatch| self.bind(dispatch, own)).collect();
        let mut pass = self
            .encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: stamps });
        for (dispatch, (kernel, group)) in dispatches.iter().zip(&bound) {
            let (entry, pass_index) = dispatch.table_entries(self.schema);
            pass.set_pipeline(&kernel.pipeline);
            pass.set_bind_group(0, group, &kernel.table_offsets(entry, pass_index));
            match dispatch.size {
                Size::Planned(_) => pass.dispatch_workgroups_indirect(&launches, (entry * TABLE_STRIDE).into()),
                Size::Workgroups(count) => {
                    pass.dispatch_workgroups(count.min(WORKGROUPS_PER_ROW), count.div_ceil(WORKGROUPS_PER_ROW), 1);
                }
                Size::Checkpoint(_) => pass.dispatch_workgroups(1, 1, 1),
            }
            self.recorded.checkpoints += u32::from(dispatch.is_checkpoint());
        }
    }

    fn kernel_of(&self, dispatch: &Dispatch) -> KernelId {
        let flipped = dispatch.flipped.iter().chain(self.options.flipped);
        KernelId::new(self.schema, dispatch.files, flipped, self.options.tamper)
    }

    fn bind(&mut self, dispatch: &Dispatch, own: OwnBuffers) -> (Arc<Kernel>, wgpu::BindGroup) {
        let id = self.kernel_of(dispatch);
        let view = View { page: dispatch.page, source_page: dispatch.source_page.unwrap_or(dispatch.page) };
        if let Some(cached) = self.memory.bind_groups.get(&(id, view)) {
            return cached.clone();
        }
        let kernel = self.gpu.kernel(self.schema, id);
        let entries = (0..).zip(&kernel.buffers).map(|(binding, &declared)| {
            let brought = own.iter().find(|(buffer, _)| buffer.name == declared.name);
            let buffer = brought.map_or_else(|| self.memory.get(declared, view), |(_, allocation)| allocation);
            let size = NonZeroU64::new(self.schema.element_bytes(declared)).filter(|_| declared.form == Form::Table);
            wgpu::BindGroupEntry {
                binding,
                resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
            }
        });
        let entries: Vec<_> = entries.collect();
        let descriptor = wgpu::BindGroupDescriptor { label: Some(id.files), layout: &kernel.layout, entries: &entries };
        let bound = (kernel.clone(), self.gpu.device().create_bind_group(&descriptor));
        if own.is_empty() {
            self.memory.bind_groups.insert((id, view), bound.clone());
        }
        bound
    }

    /// Brings these ranges of an array of `T` to the host, one after another, as one download.
    pub fn download_ranges<T>(&mut self, source: &wgpu::Buffer, ranges: impl IntoIterator<Item = Range<u32>>) {
        let bytes = |elements: u32| u64::from(elements) * size_of::<T>() as u64;
        let ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        let total: u64 = ranges.iter().map(|range| bytes(range.end - range.start)).sum();
        let download = Download::record(self.gpu, self.encoder, total.max(bytes(1)), |encoder, staging| {
            let mut written = 0;
            for range in ranges {
                let length = bytes(range.end - range.start);
                encoder.copy_buffer_to_buffer(source, bytes(range.start), staging, written, length);
                written += length;
            }
        });
        self.recorded.downloads.0.push_back(download);
    }

    pub fn download(&mut self, source: &wgpu::Buffer) {
        self.download_ranges::<u32>(source, once(0..(source.size() / 4) as u32));
    }
}
