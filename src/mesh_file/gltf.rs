//! glTF 2 and GLB: the meshes of the default scene, placed by their nodes.

use std::path::Path;

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Node};
use serde::Deserialize;

use super::gltf_data::{Buffers, damaged, find};
use super::{Fault, Parsed, Soup, check_count, text};

/// Extensions that put geometry where plain glTF does not look for it.
const UNREADABLE: [&str; 3] = ["draco", "meshopt", "mesh_gpu_instancing"];
/// Most nodes and primitives visited. A loop among the nodes runs into it.
const MAX_VISITS: usize = 2_000_000;

/// The parts that hold geometry. The gltf crate's own reader would refuse a file for a fault in any other part,
/// and panics on some bad indices.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub accessors: Vec<json::Accessor>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    extensions_required: Vec<String>,
    extensions_used: Vec<String>,
    meshes: Vec<json::Mesh>,
    nodes: Vec<Node>,
    scene: Option<usize>,
    scenes: Vec<Scene>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<Index<Node>>,
}

pub fn parse(bytes: Vec<u8>, folder: &Path) -> Parsed<Soup> {
    let (json, chunk) = if bytes.starts_with(b"glTF") { split_glb(&bytes)? } else { (bytes, None) };
    let document: Document =
        json::deserialize::from_str(text::decode(json).trim_end_matches('\0')).map_err(|error| {
            let state = if error.is_eof() { "is cut off" } else { "is not glTF 2" };
            format!("{state} ({error}): export it again")
        })?;
    // Compression that is not required comes with a plain copy. Instances never do.
    let instancing = document.extensions_used.iter().filter(|name| name.contains(UNREADABLE[2]));
    let mut needed = document.extensions_required.iter().chain(instancing);
    if let Some(name) = needed.find(|name| UNREADABLE.iter().any(|part| name.contains(part))) {
        return Err(format!("needs the extension {}: export it without that", text::quote(name)).into());
    }

    let (mut soup, mut buffers) = (Soup::default(), Buffers::new(&document, chunk, folder));
    let mut pending: Vec<(usize, DMat4)> =
        document.roots()?.into_iter().rev().map(|at| (at, DMat4::IDENTITY)).collect();
    let mut visits = 0;
    while let Some((index, parent)) = pending.pop() {
        let node = document.nodes.get(index).ok_or_else(|| damaged("a node is missing"))?;
        let placement = parent * local_matrix(node);
        let children = node.children.as_deref().unwrap_or_default();
        let primitives =
            node.mesh.map(|mesh| find(&document.meshes, mesh)).transpose()?.map(|mesh| &mesh.primitives[..]);
        visits += children.len() + primitives.map_or(0, <[_]>::len);
        if visits > MAX_VISITS {
            return Err(damaged("its nodes form a loop, or are too many"));
        }
        // A skinned mesh ignores its node's transform.
        let own = if node.skin.is_some() { DMat4::IDENTITY } else { placement };
        for primitive in primitives.unwrap_or_default() {
            add_primitive(&mut soup, &mut buffers, primitive, own)?;
        }
        pending.extend(children.iter().rev().map(|child| (child.value(), placement)));
    }
    if document.nodes.is_empty() {
        for primitive in document.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            add_primitive(&mut soup, &mut buffers, primitive, DMat4::IDENTITY)?;
        }
    }
    Ok(soup)
}

/// The JSON and the binary chunk.
fn split_glb(bytes: &[u8]) -> Parsed<(Vec<u8>, Option<Vec<u8>>)> {
    // The crate subtracts the header's size from the stated length, unchecked.
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length) as usize);
    let Some(bytes) = length.filter(|&length| length >= 12).and_then(|length| bytes.get(..length)) else {
        return Err("is cut off, or its header is damaged: export it again".into());
    };
    let glb = gltf::Glb::from_slice(bytes)
        .map_err(|error| Fault::from(format!("is not GLB 2 ({error}): export it again")))?;
    Ok((glb.json.into_owned(), glb.bin.map(|chunk| chunk.into_owned())))
}

impl Document {
    /// The default scene's nodes or, without scenes, all that have no parent.
    fn roots(&self) -> Parsed<Vec<usize>> {
        if self.scenes.is_empty() {
            let children = self.nodes.iter().flat_map(|node| node.children.iter().flatten());
            let children: std::collections::HashSet<usize> = children.map(Index::value).collect();
            return Ok((0..self.nodes.len()).filter(|index| !children.contains(index)).collect());
        }
        let scene = self.scenes.get(self.scene.unwrap_or(0)).ok_or_else(|| damaged("its scene is missing"))?;
        Ok(scene.nodes.iter().map(Index::value).collect())
    }
}

fn local_matrix(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix).as_dmat4();
    }
    DMat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
        node.rotation.map_or(DQuat::IDENTITY, |rotation| Quat::from_array(rotation.0).as_dquat().normalize()),
        node.translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
    )
}

fn add_primitive(soup: &mut Soup, buffers: &mut Buffers, primitive: &Primitive, placement: DMat4) -> Parsed<()> {
    let Valid(mode) = primitive.mode else { return Err(damaged("a primitive has an unknown mode")) };
    let positions = primitive.attributes.get(&Valid(Semantic::Positions));
    let (Some(&positions), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) = (positions, mode) else {
        return Ok(());
    };
    let positions = buffers.array(positions, Type::Vec3)?;
    let indices = primitive.indices.map(|indices| buffers.array(indices, Type::Scalar)).transpose()?;
    let count = indices.as_ref().unwrap_or(&positions).count;
    let count = if mode == Mode::Triangles { count / 3 } else { count.saturating_sub(2) };
    check_count(soup.triangles.len().saturating_add(count))?;

    let is_mirrored = placement.determinant() < 0.0;
    for at in 0..count {
        let [a, b, c] = match mode {
            Mode::Triangles => [3 * at, 3 * at + 1, 3 * at + 2],
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            _ => [0, at + 1, at + 2],
        };
        let mut corners = [DVec3::ZERO; 3];
        for (corner, place) in corners.iter_mut().zip(if is_mirrored { [a, c, b] } else { [a, b, c] }) {
            let index = indices.as_ref().map_or(Ok(place), |indices| indices.get(place).map(|item| item.x as usize))?;
            *corner = placement.transform_point3(positions.get(index)?);
        }
        soup.push(corners)?;
    }
    Ok(())
}
