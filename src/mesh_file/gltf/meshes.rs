//! The triangles of a glTF file's meshes, in the pose that the file gives them: morphed, skinned and placed.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DMat4, DVec3};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node};

use super::data::{Array, Buffers};
use super::{Document, children, damaged, find, local_matrix};
use crate::input::Folder;
use crate::mesh_file::{Parsed, Soup, check_count};

/// Most nodes, primitives and morph targets visited. A loop among the nodes runs into it.
const MAX_VISITS: usize = 2_000_000;
/// Most triangles read from one file, each counted again for every morph target and set of joints that moves it.
const MAX_TRIANGLE_READS: usize = 16_000_000;

pub struct Meshes<'a> {
    document: &'a Document,
    pub buffers: Buffers<'a>,
    /// Each node's placement in the world, once a skin has needed it.
    placements: Option<Vec<DMat4>>,
    /// By skin: for each of its joints, the matrix from a mesh's coordinates to the world's.
    joint_matrices: HashMap<usize, Rc<[DMat4]>>,
    visits: usize,
    triangle_reads: usize,
}

/// What moves a mesh's vertices, in the order in which it acts.
struct Pose<'a> {
    morph_weights: &'a [f32],
    joint_matrices: Option<Rc<[DMat4]>>,
    placement: DMat4,
}

impl<'a> Meshes<'a> {
    /// Buffers come from a GLB file's binary `chunk`, or from files in the `folder`.
    pub fn new(document: &'a Document, chunk: Option<Vec<u8>>, folder: Folder<'a>) -> Self {
        let buffers = Buffers::new(document, chunk, folder);
        Self { document, buffers, placements: None, joint_matrices: HashMap::new(), visits: 0, triangle_reads: 0 }
    }

    /// Adds the meshes of a node and of all below it. The arguments are those of [`add_node`](Self::add_node).
    pub fn add_tree(&mut self, soup: &mut Soup, root: usize, placement: DMat4, from_world: DMat4) -> Parsed<()> {
        let mut pending = vec![(root, placement)];
        while let Some((index, placement)) = pending.pop() {
            let node = self.document.node(index)?;
            self.add_node(soup, node, placement, from_world)?;
            for child in children(node).rev() {
                self.visit(1)?;
                pending.push((child, placement * local_matrix(self.document.node(child)?)));
            }
        }
        Ok(())
    }

    /// Adds a node's mesh, which `placement` takes to the soup's coordinates. A skinned mesh ignores its node: its
    /// joints take it to the world's coordinates, and `from_world` to the soup's.
    pub fn add_node(&mut self, soup: &mut Soup, node: &Node, placement: DMat4, from_world: DMat4) -> Parsed<()> {
        let Some(mesh) = node.mesh else { return Ok(()) };
        let mesh = find(&self.document.meshes, mesh)?;
        let pose = Pose {
            morph_weights: node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default(),
            joint_matrices: node.skin.map(|skin| self.joint_matrices(skin.value())).transpose()?,
            placement: if node.skin.is_some() { from_world } else { placement },
        };
        mesh.primitives.iter().try_for_each(|primitive| self.add_primitive(soup, primitive, &pose))
    }

    /// Adds a mesh that no node holds.
    pub fn add_mesh(&mut self, soup: &mut Soup, mesh: usize, placement: DMat4) -> Parsed<()> {
        let node = Node { mesh: Some(Index::new(mesh.try_into().unwrap_or(u32::MAX))), ..Node::default() };
        self.add_node(soup, &node, placement, placement)
    }

    fn visit(&mut self, count: usize) -> Parsed<()> {
        self.visits += count;
        if self.visits > MAX_VISITS { Err(damaged("its nodes form a loop, or are too many")) } else { Ok(()) }
    }

    fn joint_matrices(&mut self, index: usize) -> Parsed<Rc<[DMat4]>> {
        if let Some(known) = self.joint_matrices.get(&index) {
            return Ok(known.clone());
        }
        let skin = self.document.skins.get(index).ok_or_else(|| damaged("a skin is missing"))?;
        let to_joints = skin.inverse_bind_matrices.map(|array| self.buffers.array(array, Type::Mat4)).transpose()?;
        let placements = match &mut self.placements {
            Some(known) => known,
            unknown => unknown.insert(self.document.hierarchy()?.placements),
        };
        let matrices = skin.joints.iter().enumerate().map(|(at, &node)| {
            let to_joint = to_joints.as_ref().map(|array| array.get(at)).transpose()?;
            let placement = placements.get(node).ok_or_else(|| damaged("a skin's joint is missing"))?;
            Ok(*placement * to_joint.as_ref().map_or(DMat4::IDENTITY, DMat4::from_cols_array))
        });
        let matrices: Rc<[DMat4]> = matrices.collect::<Parsed<_>>()?;
        self.joint_matrices.insert(index, matrices.clone());
        Ok(matrices)
    }

    fn add_primitive(&mut self, soup: &mut Soup, primitive: &Primitive, pose: &Pose) -> Parsed<()> {
        let targets = primitive.targets.as_deref().unwrap_or_default();
        self.visit(1 + targets.len() + primitive.attributes.len() / 8)?;
        let Valid(mode) = primitive.mode else { return Err(damaged("a primitive has an unknown mode")) };
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let (Some(positions), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) =
            (attribute(Semantic::Positions), mode)
        else {
            return Ok(());
        };
        let positions = self.buffers.array(positions, Type::Vec3)?;
        let mut vertices = Vertices { positions, morphs: Vec::new(), influences: Vec::new() };
        for (target, &weight) in targets.iter().zip(pose.morph_weights).filter(|(_, weight)| **weight != 0.0) {
            if let Some(shifts) = target.positions {
                vertices.morphs.push((weight.into(), self.buffers.array(shifts, Type::Vec3)?));
            }
        }
        let sets = (0..).map_while(|set| attribute(Semantic::Joints(set)).zip(attribute(Semantic::Weights(set))));
        for (joints, weights) in sets.take_while(|_| pose.joint_matrices.is_some()) {
            vertices
                .influences
                .push([self.buffers.array(joints, Type::Vec4)?, self.buffers.array(weights, Type::Vec4)?]);
        }

        let indices = primitive.indices.map(|indices| self.buffers.array(indices, Type::Scalar)).transpose()?;
        let count = indices.as_ref().unwrap_or(&vertices.positions).count;
        let count = if mode == Mode::Triangles { count / 3 } else { count.saturating_sub(2) };
        check_count(soup.triangles.len().saturating_add(count))?;
        let reads = count.saturating_mul(1 + vertices.morphs.len() + vertices.influences.len());
        self.triangle_reads = self.triangle_reads.saturating_add(reads);
        if self.triangle_reads > MAX_TRIANGLE_READS {
            return Err(format!("needs more than {MAX_TRIANGLE_READS} triangles: share or decimate its meshes").into());
        }

        let is_mirrored = pose.placement.determinant() < 0.0;
        for at in 0..count {
            let [a, b, c] = match mode {
                Mode::Triangles => [3 * at, 3 * at + 1, 3 * at + 2],
                Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
                _ => [0, at + 1, at + 2],
            };
            let mut corners = [DVec3::ZERO; 3];
            for (corner, place) in corners.iter_mut().zip(if is_mirrored { [a, c, b] } else { [a, b, c] }) {
                let index = indices.as_ref().map_or(Ok(place), |indices| indices.get(place).map(|[at]| at as usize))?;
                *corner = vertices.posed(index, pose)?;
            }
            soup.push(corners)?;
        }
        Ok(())
    }
}

struct Vertices {
    positions: Array,
    /// The weight and the shifts of each morph target that has any effect.
    morphs: Vec<(f64, Array)>,
    /// Sets of four joints for each vertex, and their weights.
    influences: Vec<[Array; 2]>,
}

impl Vertices {
    /// A skinned vertex lies at the weighted mean of the places to which its joints take it.
    fn posed(&self, index: usize, pose: &Pose) -> Parsed<DVec3> {
        let mut point = DVec3::from(self.positions.get::<3>(index)?);
        for (weight, shifts) in &self.morphs {
            point += *weight * DVec3::from(shifts.get::<3>(index)?);
        }
        let (mut sum, mut total_weight) = (DVec3::ZERO, 0.0);
        for [joints, weights] in &self.influences {
            let pairs = joints.get::<4>(index)?.into_iter().zip(weights.get::<4>(index)?);
            for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
                let matrix = pose.joint_matrices.as_ref().and_then(|matrices| matrices.get(joint as usize));
                sum += weight * matrix.ok_or_else(|| damaged("a vertex's joint is missing"))?.transform_point3(point);
                total_weight += weight;
            }
        }
        let skinned = match pose.joint_matrices.as_deref() {
            _ if total_weight > 0.0 => sum / total_weight,
            // A vertex that no joint holds follows the first, which keeps it at the size of the others.
            Some([first, ..]) => first.transform_point3(point),
            _ => point,
        };
        Ok(pose.placement.transform_point3(skinned))
    }
}
