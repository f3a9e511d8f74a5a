//! glTF 2 and GLB: the meshes of the default scene, placed by their nodes.

mod data;
mod integers;
mod meshes;

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::{self, Index, Node};
use serde::Deserialize;

pub use data::{damaged, find};
pub use meshes::Meshes;

use super::{Parsed, Soup, text};
use crate::input::Folder;

/// Extensions that put geometry where plain glTF does not look for it.
const UNREADABLE: [&str; 3] = ["draco", "meshopt", "mesh_gpu_instancing"];

/// The parts that hold geometry. The gltf crate's own reader would refuse a file for a fault in any other part,
/// and panics on some bad indices.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    accessors: Vec<json::Accessor>,
    buffers: Vec<json::Buffer>,
    buffer_views: Vec<json::buffer::View>,
    pub extensions_required: Vec<String>,
    pub extensions_used: Vec<String>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<Node>,
    scene: Option<usize>,
    scenes: Vec<Scene>,
    skins: Vec<Skin>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<Index<Node>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Skin {
    joints: Vec<usize>,
    inverse_bind_matrices: Option<Index<json::Accessor>>,
}

/// The nodes as trees.
#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only scenes need more than the placements"))]
pub struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    /// Every node, after its parent.
    pub top_down: Vec<usize>,
    /// From each node's coordinates to the world's.
    pub placements: Vec<DMat4>,
}

pub fn parse(bytes: Vec<u8>, folder: Folder) -> Parsed<Soup> {
    let (json, chunk) = split(bytes)?;
    let document = Document::parse(&json)?;
    let (mut soup, mut meshes) = (Soup::default(), Meshes::new(&document, chunk, folder));
    for root in document.roots()? {
        meshes.add_tree(&mut soup, root, local_matrix(document.node(root)?), DMat4::IDENTITY)?;
    }
    if document.nodes.is_empty() {
        (0..document.meshes.len()).try_for_each(|mesh| meshes.add_mesh(&mut soup, mesh, DMat4::IDENTITY))?;
    }
    Ok(soup)
}

/// The JSON and, of a GLB file, the binary chunk. Chunks of other types are skipped, as the format asks.
pub fn split(bytes: Vec<u8>) -> Parsed<(String, Option<Vec<u8>>)> {
    let decode = |json| integers::with_plain_integers(text::decode(json).trim_end_matches('\0'));
    if !bytes.starts_with(b"glTF") {
        return Ok((decode(bytes), None));
    }
    let number = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let Some(mut rest) = number(&bytes, 8).and_then(|length| bytes.get(12..length)) else {
        return Err("is cut off, or its header is damaged: export it again".into());
    };
    if number(&bytes, 4) != Some(2) {
        return Err("is not GLB 2: export it again as glTF 2.0".into());
    }
    let (mut json, mut binary) = (None, None);
    while let (Some(length), Some(kind), true) = (number(rest, 0), rest.get(4..8), binary.is_none()) {
        let (data, after) = rest[8..].split_at_checked(length).ok_or("is cut off within a chunk: export it again")?;
        match kind {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = Some(data.to_vec()),
            _ => {}
        }
        rest = after;
    }
    Ok((decode(json.ok_or_else(|| damaged("it has no JSON chunk"))?.to_vec()), binary))
}

impl Document {
    pub fn parse(json: &str) -> Parsed<Self> {
        let document: Self = json::deserialize::from_str(json).map_err(|error| {
            let state = if error.is_eof() { "is cut off" } else { "is damaged, or is not glTF 2" };
            format!("{state} ({error}): export it again")
        })?;
        // Compression that is not required comes with a plain copy. Instances never do.
        let instancing = document.extensions_used.iter().filter(|name| name.contains(UNREADABLE[2]));
        let mut needed = document.extensions_required.iter().chain(instancing);
        if let Some(name) = needed.find(|name| UNREADABLE.iter().any(|part| name.contains(part))) {
            return Err(format!("needs the extension {}: export it without that", text::quote(name)).into());
        }
        Ok(document)
    }

    pub fn node(&self, index: usize) -> Parsed<&Node> {
        self.nodes.get(index).ok_or_else(|| damaged(&format!("node {index} is missing")))
    }

    /// The default scene's nodes or, without scenes, all that have no parent.
    pub fn roots(&self) -> Parsed<Vec<usize>> {
        if self.scenes.is_empty() {
            let children: std::collections::HashSet<usize> = self.nodes.iter().flat_map(children).collect();
            return Ok((0..self.nodes.len()).filter(|index| !children.contains(index)).collect());
        }
        let scene = self.scenes.get(self.scene.unwrap_or(0)).ok_or_else(|| damaged("its scene is missing"))?;
        Ok(scene.nodes.iter().map(Index::value).collect())
    }

    pub fn hierarchy(&self) -> Parsed<Hierarchy> {
        let mut parents = vec![None; self.nodes.len()];
        for (parent, node) in self.nodes.iter().enumerate() {
            for child in children(node) {
                self.node(child)?;
                if parents[child].replace(parent).is_some() {
                    return Err(damaged(&format!("node {child} has two parents")));
                }
            }
        }
        let mut pending: Vec<usize> = (0..parents.len()).filter(|&node| parents[node].is_none()).collect();
        let (mut top_down, mut placements) = (Vec::new(), vec![DMat4::IDENTITY; parents.len()]);
        while let Some(index) = pending.pop() {
            let above = parents[index].map_or(DMat4::IDENTITY, |parent| placements[parent]);
            placements[index] = above * local_matrix(&self.nodes[index]);
            top_down.push(index);
            pending.extend(children(&self.nodes[index]));
        }
        if top_down.len() < parents.len() {
            return Err(damaged("its nodes form a loop"));
        }
        Ok(Hierarchy { parents, top_down, placements })
    }
}

pub fn children(node: &Node) -> impl DoubleEndedIterator<Item = usize> {
    node.children.iter().flatten().map(Index::value)
}

/// From the node's coordinates to its parent's.
pub fn local_matrix(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix).as_dmat4();
    }
    let (scale, rotation, translation) = local_parts(node);
    DMat4::from_scale_rotation_translation(scale, rotation, translation)
}

/// The scale, rotation and translation of a node that has no matrix.
pub fn local_parts(node: &Node) -> (DVec3, DQuat, DVec3) {
    (
        node.scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
        node.rotation.map_or(DQuat::IDENTITY, |rotation| Quat::from_array(rotation.0).as_dquat().normalize()),
        node.translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
    )
}
