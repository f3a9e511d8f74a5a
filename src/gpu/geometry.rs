//! Keeps one copy of each hull and mesh on the device, for as long as colliders use it.
//!
//! All is in vec4s, with integers as exact floats. shaders/narrowphase/geometry.wgsl reads it.
//!
//! - A hull, centred on its bounds: (vertex count, face count), a point inside, the vertices, two vec4s a face, and
//!   the faces' rings. A face is its plane, then (128 × its ring's start + its length, and a bit for each of its
//!   vertices, 22 to a float). A ring's start counts floats from the hull's address.
//! - A mesh: three vec4s a triangle, each a corner and the next edge's bend, and then its patches. A patch is (node
//!   count, distance back to the triangles), then for each node (min, skip) and (max, 8 × first triangle + count).

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec4};

use crate::model::geometry::hull::HullData;
use crate::model::geometry::mesh::MeshData;
use crate::model::piece::Form;

/// The address of a hull's or mesh's data on the host.
pub type Identity = usize;

struct Resident {
    /// Keeps the identity from being reused.
    _form: Form,
    place: Range<usize>,
    /// Each patch's address, from the start of `place`.
    patches: Vec<usize>,
    users: usize,
}

#[derive(Default)]
pub struct Geometry {
    pub words: Vec<Vec4>,
    /// What has changed since it was last uploaded.
    pub dirty: Vec<Range<usize>>,
    residents: HashMap<Identity, Resident>,
    by_collider: HashMap<u32, Identity>,
    /// Lengths of the unused ranges, by their starts.
    holes: BTreeMap<usize, usize>,
}

pub fn identity(form: &Form) -> Option<Identity> {
    match form {
        Form::Hull(hull) => Some(Arc::as_ptr(&hull.0).addr()),
        Form::Patch(mesh, _) => Some(Arc::as_ptr(&mesh.0).addr()),
        _ => None,
    }
}

/// The data, and each patch's address in it.
pub fn encode(form: &Form) -> (Vec<Vec4>, Vec<usize>) {
    match form {
        Form::Hull(hull) => (encode_hull(&hull.0), Vec::new()),
        Form::Patch(mesh, _) => encode_mesh(&mesh.0),
        _ => Default::default(),
    }
}

impl Geometry {
    /// The address for a collider of this form.
    pub fn attach(&mut self, collider: u32, form: &Form) -> u32 {
        let Some(identity) = identity(form) else { return 0 };
        if !self.residents.contains_key(&identity) {
            let (words, patches) = encode(form);
            let place = self.allocate(words.len());
            self.words[place.clone()].copy_from_slice(&words);
            self.dirty.push(place.clone());
            self.residents.insert(identity, Resident { _form: form.clone(), place, patches, users: 0 });
        }
        self.by_collider.insert(collider, identity);
        self.residents.get_mut(&identity).map_or(0, |resident| {
            resident.users += 1;
            let within = if let Form::Patch(_, patch) = form { resident.patches[*patch as usize] } else { 0 };
            (resident.place.start + within) as u32
        })
    }

    /// What to `release` once the device has run the edit that removes this collider.
    pub fn detach(&mut self, collider: u32) -> Option<Identity> {
        self.by_collider.remove(&collider)
    }

    pub fn release(&mut self, identity: Identity) {
        let Some(resident) = self.residents.get_mut(&identity) else { return };
        resident.users -= 1;
        if resident.users > 0 {
            return;
        }
        let Range { mut start, mut end } = resident.place;
        self.residents.remove(&identity);
        end += self.holes.remove(&end).unwrap_or(0);
        if let Some((&before, _)) =
            self.holes.range(..start).next_back().filter(|(before, length)| *before + *length == start)
        {
            start = before;
        }
        self.holes.insert(start, end - start);
    }

    fn allocate(&mut self, length: usize) -> Range<usize> {
        let Some((&start, &size)) = self.holes.iter().find(|(_, size)| **size >= length) else {
            self.words.resize(self.words.len() + length, Vec4::ZERO);
            return self.words.len() - length..self.words.len();
        };
        self.holes.remove(&start);
        if size > length {
            self.holes.insert(start + length, size - length);
        }
        start..start + length
    }
}

fn word(vector: DVec3, last: f64) -> Vec4 {
    vector.extend(last).as_vec4()
}

fn encode_hull(hull: &HullData) -> Vec<Vec4> {
    let middle = hull.middle();
    let mut words = vec![Vec4::new(hull.vertices.len() as f32, hull.faces.len() as f32, 0.0, 0.0)];
    words.extend([hull.unit_mass.centre].iter().chain(&hull.vertices).map(|&point| word(point - middle, 0.0)));
    let rings_start = 4 * (words.len() + 2 * hull.faces.len());
    let mut rings = Vec::new();
    for face in &hull.faces {
        let members = face.ring.iter().fold(0_u128, |set, vertex| set | 1 << vertex);
        let [low, mid, high] = [0, 22, 44].map(|shift| ((members >> shift) % (1 << 22)) as f32);
        words.push(word(face.normal, face.offset - face.normal.dot(middle)));
        words.push(Vec4::new((128 * (rings_start + rings.len()) + face.ring.len()) as f32, low, mid, high));
        rings.extend(face.ring.iter().map(|&vertex| vertex as f32));
    }
    rings.resize(rings.len().next_multiple_of(4), 0.0);
    words.extend(rings.chunks(4).map(Vec4::from_slice));
    words
}

fn encode_mesh(mesh: &MeshData) -> (Vec<Vec4>, Vec<usize>) {
    let corners = mesh.triangles.iter().flatten().zip(mesh.bends.iter().flatten());
    let mut words: Vec<Vec4> = corners.map(|(&vertex, &bend)| word(mesh.vertices[vertex as usize], bend)).collect();
    let mut addresses = Vec::new();
    for patch in &mesh.patches {
        addresses.push(words.len());
        words.push(Vec4::new(patch.nodes.len() as f32, words.len() as f32, 0.0, 0.0));
        for node in &patch.nodes {
            let leaf = 8 * node.triangles.start + node.triangles.len() as u32;
            words.extend([word(node.min, node.skip.into()), word(node.max, leaf.into())]);
        }
    }
    (words, addresses)
}
