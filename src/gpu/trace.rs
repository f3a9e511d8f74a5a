//! Counts the memory that dispatches really touch, by running them with every access to a storage buffer noted.

use std::collections::BTreeMap;

use wgpu::BufferUsages;

use super::buffer::Form;
use super::dispatch::Size;
use super::kernel::Kernel;
use super::paged::PAGE_BLOCK;
use super::planner::{COMMAND, COUNTERS, LAUNCHES, TABLE_STRIDE, TICKET};
use super::shader::Access;
use super::{Buffer, Dispatch, Download, Layout, Queue, Schema, Work, create_buffer};

/// The unit in which a GPU's caches fetch and write back memory, in bytes.
pub const SECTOR: u64 = 32;

/// Two bits for each word of the other buffers: whether it was read, and whether it was written.
static MARKS: Buffer = Buffer::per_command::<u32>("marks");
const READ: u32 = 1;
const WRITTEN: u32 = 2;

/// Marks `count` words from `first + index × stride` on, and returns the index, so that it can stand in its place.
const NOTE_ACCESS: &str = "
fn note_access(index: u32, stride: u32, first: u32, count: u32, mark: u32) -> u32 {
    for (var word = first + index * stride; word < first + index * stride + count; word++) {
        atomicOr(&marks[word / 16u], mark << (word % 16u * 2u));
    }
    return index;
}";

/// What one dispatch moves to and from one buffer, in bytes. Memory that it reads twice counts once, as with a cache that
/// holds all that the dispatch needs and nothing from the one before. Memory that it reads and writes counts twice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traffic {
    pub in_words: u64,
    pub in_sectors: u64,
}

impl<W: Work> Queue<W> {
    /// Runs a command's dispatches, and returns each one's traffic by buffer. The command must just have been
    /// [rehearsed](Self::rehearse), which sets its uniforms, and have one page. The queue is of no use afterwards.
    pub fn trace(&self, schema: &Schema, dispatches: &[Dispatch]) -> Vec<BTreeMap<&'static str, Traffic>> {
        let mut encoder = self.gpu.new_encoder();
        encoder.copy_buffer_to_buffer(
            self.buffer(&COUNTERS),
            schema.counter_offset(&TICKET) as u64,
            self.buffer(&COMMAND),
            0,
            4,
        );
        self.gpu.queue().submit([encoder.finish()]);
        dispatches.iter().map(|dispatch| self.trace_one(schema, dispatch)).collect()
    }

    /// It waits for the device.
    pub fn contents<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Vec<T> {
        let mut encoder = self.gpu.new_encoder();
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &_| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, buffer.size())
        };
        let mut download = Download::record(&self.gpu, &mut encoder, buffer.size(), copy);
        self.gpu.queue().submit([encoder.finish()]);
        super::block_on(download.arrival(&self.gpu)).unwrap();
        download.read().unwrap()
    }

    fn trace_one(&self, schema: &Schema, dispatch: &Dispatch) -> BTreeMap<&'static str, Traffic> {
        let mut shader = schema.compose(dispatch.files, &dispatch.flipped);
        let (mut spans, mut words) = (Vec::new(), 0);
        for &(buffer, _) in
            shader.bindings.iter().filter(|(buffer, _)| matches!(buffer.form, Form::Array | Form::Paged(_)))
        {
            shader.source = instrumented(&shader.source, schema, buffer, words);
            // Each buffer begins at a whole word of marks.
            let length = (self.buffer(buffer).size() as usize / 4).next_multiple_of(16);
            spans.push((buffer.name, words / 16..(words + length) / 16));
            words += length;
        }
        let binding = shader.bindings.len();
        shader.source +=
            &format!("@group(0) @binding({binding}) var<storage, read_write> marks: array<atomic<u32>>;{NOTE_ACCESS}");
        shader.bindings.push((&MARKS, Access::Atomic));
        let marks =
            create_buffer(&self.gpu, "marks", words as u64 / 4 + 4, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        self.run_alone(schema, dispatch, &Kernel::compile(self.gpu.device(), dispatch.files, shader), &marks);
        let marks: Vec<u32> = self.contents(&marks);
        spans.into_iter().map(|(name, span)| (name, traffic_in(&marks[span]))).collect()
    }

    fn run_alone(&self, schema: &Schema, dispatch: &Dispatch, kernel: &Kernel, marks: &wgpu::Buffer) {
        let (entry, pass_index) = dispatch.table_entries(schema);
        let entries = (0..).zip(&kernel.buffers).map(|(binding, &declared)| {
            let buffer = if declared.name == MARKS.name { marks } else { self.buffer(declared) };
            let size = (declared.form == Form::Table).then(|| schema.element_bytes(declared).try_into().unwrap());
            wgpu::BindGroupEntry {
                binding,
                resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
            }
        });
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &kernel.layout, entries: &entries.collect::<Vec<_>>() };
        let mut encoder = self.gpu.new_encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(
            0,
            &self.gpu.device().create_bind_group(&descriptor),
            &kernel.table_offsets(entry, pass_index),
        );
        match dispatch.size {
            Size::Planned(_) => {
                pass.dispatch_workgroups_indirect(self.buffer(&LAUNCHES), (entry * TABLE_STRIDE).into())
            }
            Size::Checkpoint(_) => pass.dispatch_workgroups(1, 1, 1),
            Size::Workgroups(_) => unreachable!("the planner sizes all of a step"),
        }
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
    }
}

fn traffic_in(marks: &[u32]) -> Traffic {
    const READ_BITS: u16 = 0x5555;
    let sectors: &[u16] = bytemuck::cast_slice(marks);
    let touched = |bits: u16| sectors.iter().filter(|&&sector| sector & bits != 0).count() as u64;
    Traffic {
        in_words: 4 * marks.iter().map(|word| u64::from(word.count_ones())).sum::<u64>(),
        in_sectors: SECTOR * (touched(READ_BITS) + touched(!READ_BITS)),
    }
}

/// The text up to the bracket that closes an index, and that after it.
fn split_index(text: &str) -> (&str, &str) {
    let mut depth = 1;
    let end = text.find(|letter| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        depth == 0
    });
    let (index, rest) = text.split_at(end.expect("the shader compiles"));
    (index, &rest[1..])
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The offset and size, in words, of the field that `path` begins with; or of the whole record. Loading a whole record
/// counts in full, although a compiler would drop the fields that are never used.
fn words_of(path: &str, layout: Option<&Layout>, record_bytes: usize) -> (usize, usize) {
    let name = path.strip_prefix('.').and_then(|path| path.split(|letter| !is_in_name(letter)).next());
    let mut fields = layout.iter().flat_map(|layout| &layout.fields).skip_while(|field| Some(field.name) != name);
    let Some(field) = fields.next() else { return (0, record_bytes / 4) };
    (field.offset / 4, (fields.next().map_or(record_bytes, |next| next.offset) - field.offset) / 4)
}

/// Wraps the index of every access to the buffer, whose marks begin at word `base`, in a call of `note_access`.
fn instrumented(source: &str, schema: &Schema, buffer: &Buffer, base: usize) -> String {
    let opening = format!("{}[", buffer.name);
    let is_access = |&(at, _): &(usize, &str)| !source[..at].ends_with(|letter| is_in_name(letter) || letter == '.');
    let Some((at, _)) = source.match_indices(&opening).find(is_access) else { return source.into() };
    let (before, (index, rest)) = (&source[..at], split_index(&source[at + opening.len()..]));

    // A paged buffer is only reached as `NAME[index / BLOCK].rowN[index % BLOCK].FIELD`.
    let is_paged = buffer.is_paged();
    let path = if is_paged { rest.split_once(']').expect("a row is indexed").1 } else { rest };
    let bytes = schema.element_bytes(buffer) as usize;
    let (offset, count) = words_of(path, schema.layout_of(buffer), bytes);
    let operator = path.trim_start_matches(|letter| is_in_name(letter) || letter == '.').split_whitespace().next();
    let mark = match operator {
        _ if before.ends_with("atomicLoad(&") => READ,
        _ if before.ends_with("atomicStore(&") => WRITTEN,
        _ if before.ends_with('&') => READ | WRITTEN,
        Some("=") => WRITTEN,
        Some("+=" | "-=" | "*=" | "|=") => READ | WRITTEN,
        _ => READ,
    };
    let block = PAGE_BLOCK as usize;
    let (stride, first) = match is_paged {
        true => (bytes / 4 * block, format!("{}u + index % {block}u * 4u", base + offset / 4 * 4 * block + offset % 4)),
        false => (bytes / 4, format!("{}u", base + offset)),
    };
    let [index, rest] = [index, rest].map(|text| instrumented(text, schema, buffer, base));
    format!("{before}{opening}note_access(u32({index}), {stride}u, {first}, {count}u, {mark}u)]{rest}")
}
