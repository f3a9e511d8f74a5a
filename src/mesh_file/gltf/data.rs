//! A glTF file's buffers, and the typed arrays in them. Every offset and count is checked.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Component, Path};
use std::rc::Rc;

use base64::Engine;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::Document;
use crate::input::Folder;
use crate::mesh_file::{Fault, MAX_FILE_BYTES, Parsed, read_bytes, text};

/// Most sparse items in a whole file.
const MAX_SPARSE: usize = 4_000_000;

/// Loads each buffer when an array first needs it, so that those of images and animations may be missing.
pub struct Buffers<'a> {
    document: &'a Document,
    folder: Folder<'a>,
    loaded: HashMap<usize, Rc<Vec<u8>>>,
    bytes_left: u64,
    sparse_left: usize,
}

/// Scalars, vectors or matrices.
pub struct Array {
    pub count: usize,
    /// Without any, the items are zero.
    items: Option<Items>,
    /// The items that replace some of those, and by the index of each that is replaced, which one does.
    sparse: Option<(Items, HashMap<usize, usize>)>,
}

struct Items {
    buffer: Rc<Vec<u8>>,
    range: Range<usize>,
    stride: usize,
    format: Format,
}

#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    width: usize,
    is_normalized: bool,
}

impl<'a> Buffers<'a> {
    /// A GLB file's binary `chunk` is the first buffer.
    pub fn new(document: &'a Document, chunk: Option<Vec<u8>>, folder: Folder<'a>) -> Self {
        let chunk = chunk.filter(|_| document.buffers.first().is_some_and(|buffer| buffer.uri.is_none()));
        let loaded = chunk.map(|chunk| (0, Rc::new(chunk))).into_iter().collect();
        Self { document, folder, loaded, bytes_left: MAX_FILE_BYTES, sparse_left: MAX_SPARSE }
    }

    pub fn array(&mut self, index: Index<Accessor>, wanted: Type) -> Parsed<Array> {
        let accessor = find(&self.document.accessors, index)?;
        let (Valid(component), true) = (accessor.component_type, accessor.type_ == Valid(wanted)) else {
            return Err(damaged("an accessor has the wrong type"));
        };
        let format =
            Format { component: component.0, width: wanted.multiplicity(), is_normalized: accessor.normalized };
        let (count, offset) = (size(accessor.count.0), accessor.byte_offset.unwrap_or_default().0);
        let items = accessor.buffer_view.map(|view| self.items(view, offset, count, format)).transpose()?;

        let mut replaced = None;
        if let Some(sparse) = &accessor.sparse {
            let count = size(sparse.count.0);
            self.sparse_left =
                self.sparse_left.checked_sub(count).ok_or_else(|| damaged("it has too much sparse data"))?;
            let Valid(component) = sparse.indices.component_type else {
                return Err(damaged("a sparse accessor has the wrong type"));
            };
            let as_indices = Format { component: component.0, width: 1, is_normalized: false };
            let places = self.items(sparse.indices.buffer_view, sparse.indices.byte_offset.0, count, as_indices)?;
            let values = self.items(sparse.values.buffer_view, sparse.values.byte_offset.0, count, format)?;
            replaced = Some((values, (0..count).map(|at| (places.get::<1>(at)[0] as usize, at)).collect()));
        }
        Ok(Array { count, items, sparse: replaced })
    }

    fn items(&mut self, view: Index<View>, offset: u64, count: usize, format: Format) -> Parsed<Items> {
        let view = find(&self.document.buffer_views, view)?;
        let buffer = self.buffer(view.buffer)?;
        let item = format.component.size() * format.width;
        let stride = view.byte_stride.map_or(item, |stride| stride.0.max(item));
        let view_start = size(view.byte_offset.unwrap_or_default().0);
        let view_end = view_start.saturating_add(size(view.byte_length.0));
        let start = view_start.saturating_add(size(offset));
        let end = start
            .saturating_add(count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(item)));
        if end > view_end.min(buffer.len()) {
            return Err(
                format!("is cut off or damaged: it claims {count} items that its data lacks. Export it again").into()
            );
        }
        Ok(Items { buffer, range: start..end, stride, format })
    }

    fn buffer(&mut self, index: Index<gltf::json::Buffer>) -> Parsed<Rc<Vec<u8>>> {
        if let Some(bytes) = self.loaded.get(&index.value()) {
            return Ok(bytes.clone());
        }
        let uri = find(&self.document.buffers, index)?.uri.as_deref().ok_or_else(|| damaged("a buffer has no data"))?;
        let bytes = Rc::new(match uri.strip_prefix("data:") {
            Some(data) => (data.split_once(";base64,"))
                .and_then(|(_, data)| base64::prelude::BASE64_STANDARD_NO_PAD.decode(data.trim_end_matches('=')).ok())
                .ok_or_else(|| damaged("an embedded buffer is not base64"))?,
            None => self.read_beside(uri)?,
        });
        self.loaded.insert(index.value(), bytes.clone());
        Ok(bytes)
    }

    /// Only from the model's folder or below, so that a downloaded model cannot reach other files or the network.
    fn read_beside(&mut self, uri: &str) -> Parsed<Vec<u8>> {
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let is_within =
            Path::new(&name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let its_buffer = |problem: &str| Fault::from(format!("its buffer {} {problem}", text::quote(uri)));
        if !is_within || name.contains(':') {
            return Err(its_buffer("is outside its folder: put it beside the model, or export as .glb"));
        }
        let bytes = read_bytes(&self.folder.path.join(name), self.folder.files, self.bytes_left)
            .map_err(|fault| its_buffer(&fault.problem))?;
        self.bytes_left -= bytes.len() as u64;
        Ok(bytes)
    }
}

impl Array {
    /// The first `N` components of an item.
    pub fn get<const N: usize>(&self, index: usize) -> Parsed<[f64; N]> {
        if index >= self.count {
            return Err(damaged("it refers to a vertex that it lacks, or to another item past an array's end"));
        }
        let replacement = self.sparse.as_ref().and_then(|(values, places)| Some(values.get(*places.get(&index)?)));
        Ok(replacement.or_else(|| Some(self.items.as_ref()?.get(index))).unwrap_or([0.0; N]))
    }
}

impl Items {
    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let Format { component, width, is_normalized } = self.format;
        let bytes = &self.buffer[self.range.clone()][index * self.stride..];
        let mut item = [0.0; N];
        for (axis, bytes) in bytes.chunks_exact(component.size()).take(width.min(N)).enumerate() {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
            let (value, full) = match component {
                ComponentType::I8 => (f64::from(bits as i8), 127.0),
                ComponentType::U8 => (f64::from(bits), 255.0),
                ComponentType::I16 => (f64::from(bits as i16), 32767.0),
                ComponentType::U16 => (f64::from(bits), 65535.0),
                ComponentType::U32 => (f64::from(bits), 1.0),
                ComponentType::F32 => (f64::from(f32::from_bits(bits)), 1.0),
            };
            item[axis] = if is_normalized && full > 1.0 { (value / full).max(-1.0) } else { value };
        }
        item
    }
}

fn size(value: u64) -> usize {
    value.try_into().unwrap_or(usize::MAX)
}

pub fn find<T>(list: &[T], index: Index<T>) -> Parsed<&T> {
    list.get(index.value()).ok_or_else(|| damaged(&format!("it refers to item {index} of a list of {}", list.len())))
}

pub fn damaged(cause: &str) -> Fault {
    format!("is damaged: {cause}. Export it again").into()
}
