//! The JSON of a glTF file, and where everything lies in its binary chunk.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use super::normals::Shaded;
use super::{Subject, Track};
use crate::BodyKind;
use crate::export::surface::Surface;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

pub struct Layout {
    pub json: Vec<u8>,
    /// The start of the binary chunk: all but the keys of position and rotation.
    pub head: Vec<u8>,
    /// Of the whole chunk.
    pub length: u64,
    /// Where in the chunk each animated track's positions and rotations go.
    pub places: Vec<Option<[u64; 2]>>,
}

/// A JSON array, kept as text, since a tree of values would take ten times the memory.
#[derive(Default)]
struct List {
    text: String,
    length: usize,
}

impl List {
    fn push(&mut self, item: Value) -> usize {
        self.text.extend([if self.length == 0 { "" } else { "," }, &item.to_string()]);
        self.length += 1;
        self.length - 1
    }
}

/// Bodies that look alike share a material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Look {
    Coloured([u8; 3]),
    Dynamic,
    /// Translucent, so that a container shows what it holds.
    Static,
}

impl Look {
    fn of(track: &Track) -> Self {
        track.colour.map_or(if track.kind == BodyKind::Dynamic { Self::Dynamic } else { Self::Static }, Self::Coloured)
    }

    fn material(self) -> Value {
        // glTF's colour factors are linear, where ours are sRGB.
        let linear = |byte: u8| match f64::from(byte) / 255.0 {
            level if level <= 0.04045 => level / 12.92,
            level => ((level + 0.055) / 1.055).powf(2.4),
        };
        let (name, colour, blend) = match self {
            Self::Coloured([r, g, b]) => {
                (format!("#{r:02x}{g:02x}{b:02x}"), [linear(r), linear(g), linear(b), 1.0], "OPAQUE")
            }
            Self::Dynamic => ("dynamic".into(), [0.8, 0.4, 0.15, 1.0], "OPAQUE"),
            Self::Static => ("static".into(), [0.6, 0.65, 0.7, 0.3], "BLEND"),
        };
        let surface = json!({ "baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": 0.7 });
        json!({ "name": name, "pbrMetallicRoughness": surface, "alphaMode": blend, "doubleSided": true })
    }
}

#[derive(Default)]
struct Document {
    head: Vec<u8>,
    views: List,
    accessors: List,
    meshes: List,
    materials: List,
    nodes: List,
    samplers: List,
    channels: List,
}

impl Layout {
    /// `offsets` has the place of each world of a batch.
    pub fn of(tracks: &[Track], surfaces: &[Surface], times: &[f32], offsets: &[DVec3]) -> Self {
        let mut document = Document::default();
        let (mut materials, mut primitives, mut meshes) = (HashMap::new(), HashMap::new(), HashMap::new());
        for (node, track) in tracks.iter().enumerate() {
            let (look, surface) = (Look::of(track), &surfaces[track.surface]);
            let material = *materials.entry(look).or_insert_with(|| document.materials.push(look.material()));
            // A material belongs to a mesh, so each colour needs one. They share their triangles.
            let mesh = *meshes.entry((track.surface, material)).or_insert_with(|| {
                let mut primitive =
                    primitives.entry(track.surface).or_insert_with(|| document.primitive(surface)).clone();
                primitive["material"] = material.into();
                document.meshes.push(json!({ "name": surface.name, "primitives": [primitive] }))
            });
            // Without the animation, the file shows the last frame.
            let scale = if track.first_frame + track.frames == times.len() { track.scale } else { Vec3::ZERO };
            let (id, word, extras) = match track.subject {
                Subject::Body(id) => (id, "body", json!({ "id": id })),
                Subject::Strut { joint, .. } => (joint, "joint", json!({ "joint": joint })),
            };
            let name = format!("{} {id}", if track.name.is_empty() { word } else { &track.name });
            document.nodes.push(json!({
                "name": name, "mesh": mesh, "extras": extras,
                "translation": track.position, "rotation": track.rotation, "scale": scale,
            }));
            document.scaling(node, track, times);
        }
        let roots = if offsets.is_empty() { 0..tracks.len() } else { document.worlds(tracks, offsets) };
        let (places, length) = document.motion(tracks, times);
        Self { json: document.to_json(roots, length).into_bytes(), head: document.head, length, places }
    }
}

impl Document {
    /// Adds a node for each world, and returns their indices.
    fn worlds(&mut self, tracks: &[Track], offsets: &[DVec3]) -> Range<usize> {
        let mut children = vec![Vec::new(); offsets.len()];
        for (node, track) in tracks.iter().enumerate() {
            children[track.world.unwrap_or(0) as usize].push(node);
        }
        for (world, (offset, children)) in offsets.iter().zip(children).enumerate() {
            let mut node =
                json!({ "name": format!("world {world}"), "extras": { "world": world }, "translation": offset });
            if !children.is_empty() {
                node["children"] = children.into();
            }
            self.nodes.push(node);
        }
        tracks.len()..self.nodes.length
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.head.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.head.extend_from_slice(bytes);
        self.views.push(view)
    }

    fn floats(&mut self, view: usize, offset: u64, count: usize, kind: &str) -> usize {
        self.accessors.push(
            json!({ "bufferView": view, "byteOffset": offset, "componentType": FLOAT, "count": count, "type": kind }),
        )
    }

    /// An accessor for `times`, which start at the float with index `first` in the view.
    fn times(&mut self, view: usize, first: usize, times: &[f32]) -> usize {
        self.accessors.push(json!({
            "bufferView": view, "byteOffset": 4 * first, "componentType": FLOAT, "count": times.len(), "type": "SCALAR",
            "min": [times[0]], "max": [times[times.len() - 1]],
        }))
    }

    fn channel(&mut self, node: usize, path: &str, [input, output]: [usize; 2], interpolation: &str) {
        let sampler = self.samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        self.channels.push(json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }

    fn primitive(&mut self, surface: &Surface) -> Value {
        let Shaded { positions: points, normals, triangles } = Shaded::of(surface);
        let [min, max] = [Vec3::min, Vec3::max].map(|extreme| points.iter().copied().reduce(extreme));
        let view = self.view(bytemuck::cast_slice(&points), Some(VERTEX_BUFFER));
        let positions = self.accessors.push(json!({
            "bufferView": view, "componentType": FLOAT, "count": points.len(), "type": "VEC3", "min": min, "max": max,
        }));
        let view = self.view(bytemuck::cast_slice(&normals), Some(VERTEX_BUFFER));
        let normals = self.floats(view, 0, normals.len(), "VEC3");
        let view = self.view(bytemuck::cast_slice(&triangles), Some(INDEX_BUFFER));
        let count = 3 * triangles.len();
        let indices = self
            .accessors
            .push(json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" }));
        json!({ "attributes": { "POSITION": positions, "NORMAL": normals }, "indices": indices })
    }

    /// glTF cannot hide a node, so one has no size before its birth and after its removal. A strut may also stretch.
    fn scaling(&mut self, node: usize, track: &Track, times: &[f32]) {
        let stretches = track.lengths.iter().any(|length| (length - track.scale.y).abs() > 1e-4 * track.scale.y);
        if track.frames == times.len() && !stretches {
            return;
        }
        let sizes = if stretches { &track.lengths[..] } else { &[track.scale.y] };
        let alive = times[track.first_frame..].iter().zip(sizes).map(|(&time, &y)| (time, track.scale.with_y(y)));
        let unborn = (track.first_frame > 0).then_some((0.0, Vec3::ZERO));
        let removed = times.get(track.first_frame + track.frames).map(|&time| (time, Vec3::ZERO));
        // Keys that are blended need one more of no size just before the birth.
        let until_birth = (stretches && track.first_frame > 1).then(|| (times[track.first_frame - 1], Vec3::ZERO));
        let (moments, scales): (Vec<f32>, Vec<Vec3>) =
            unborn.into_iter().chain(until_birth).chain(alive).chain(removed).unzip();
        let view = self.view(&[bytemuck::cast_slice(&moments), bytemuck::cast_slice(&scales)].concat(), None);
        let accessors =
            [self.times(view, 0, &moments), self.floats(view, 4 * moments.len() as u64, scales.len(), "VEC3")];
        self.channel(node, "scale", accessors, if stretches { "LINEAR" } else { "STEP" });
    }

    /// Lays out the keys after the head, which must be complete. Returns their places and the chunk's length.
    fn motion(&mut self, tracks: &[Track], times: &[f32]) -> (Vec<Option<[u64; 2]>>, u64) {
        let moves = |track: &Track| track.kind != BodyKind::Static && track.frames > 1;
        let key_bytes: u64 = tracks.iter().filter(|track| moves(track)).map(|track| 28 * track.frames as u64).sum();
        if key_bytes == 0 {
            return (vec![None; tracks.len()], self.head.len() as u64);
        }
        let time_view = self.view(bytemuck::cast_slice(times), None);
        let start = self.head.len() as u64;
        let key_view = self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": key_bytes }));
        let (mut inputs, mut offset) = (HashMap::new(), 0);
        let mut place = |node: usize, track: &Track| {
            let life = track.first_frame..track.first_frame + track.frames;
            let input = *inputs.entry(life.clone()).or_insert_with(|| self.times(time_view, life.start, &times[life]));
            [("translation", "VEC3", 12), ("rotation", "VEC4", 16)].map(|(path, kind, bytes)| {
                let output = self.floats(key_view, offset, track.frames, kind);
                self.channel(node, path, [input, output], "LINEAR");
                let place = start + offset;
                offset += bytes * track.frames as u64;
                place
            })
        };
        let places = tracks.iter().enumerate().map(|(node, track)| moves(track).then(|| place(node, track)));
        (places.collect(), start + key_bytes)
    }

    fn to_json(&self, roots: Range<usize>, binary_length: u64) -> String {
        let mut fixed = json!({
            "asset": { "version": "2.0", "generator": concat!("Tumble ", env!("CARGO_PKG_VERSION")) },
        });
        // glTF allows no empty list.
        if self.nodes.length > 0 {
            fixed["scene"] = 0.into();
            fixed["scenes"] = json!([{ "nodes": roots.collect::<Value>() }]);
        }
        if binary_length > 0 {
            fixed["buffers"] = json!([{ "byteLength": binary_length }]);
        }
        let mut text = fixed.to_string();
        text.pop();
        let lists = [
            ("nodes", &self.nodes),
            ("meshes", &self.meshes),
            ("materials", &self.materials),
            ("accessors", &self.accessors),
            ("bufferViews", &self.views),
        ];
        for (key, list) in lists.into_iter().filter(|(_, list)| list.length > 0) {
            text.extend([",\"", key, "\":[", &list.text, "]"]);
        }
        if self.channels.length > 0 {
            text.extend([
                r#","animations":[{"name":"run","samplers":["#,
                &self.samplers.text,
                r#"],"channels":["#,
                &self.channels.text,
                "]}]",
            ]);
        }
        text + "}"
    }
}
