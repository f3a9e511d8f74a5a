//! Reads the triangles of OBJ, STL and glTF files.

pub(crate) mod gltf;
mod obj;
mod stl;
pub(crate) mod text;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use glam::DVec3;

use crate::input::{Files, Folder};
use crate::model::geometry::mesh::MeshData;
use crate::model::geometry::{area_normal, corners, hull_volume};
use crate::model::limits::MAX_TRIANGLES;
use crate::model::{Error, Mesh, Result, Shape, check};

/// Room for `MAX_TRIANGLES` in the most wordy format, text STL.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;
/// In the file's own units. Moments of inertia, which are fifth powers, stay finite.
const MAX_COORDINATE: f64 = 1e30;

/// The triangles of an OBJ, STL, glTF or GLB file: all its objects together, in its own units and axes.
///
/// ```
/// use tumble::{Body, MeshFile};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("wedge.obj");
/// # std::fs::write(&path, "v 0 0 0\nv 90 0 0\nv 0 20 0\nv 0 0 10\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n").unwrap();
/// let in_metres = MeshFile::read(&path)?.scaled(0.001);
/// assert!(in_metres.summary()?.volume.is_some());
/// let wedge = Body::dynamic(in_metres.to_mesh()?).with_density(7850.0);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MeshFile {
    path: PathBuf,
    soup: Soup,
    scale: f64,
}

/// What a [`MeshFile`] holds, in its own units times its scale.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshSummary {
    /// The number in the file, once its polygons are cut up.
    pub triangles: usize,
    /// How many of those are repeated or have no area. A mesh leaves them out.
    pub dropped_triangles: usize,
    /// The number left after welding.
    pub vertices: usize,
    /// Of the triangles that are left.
    pub area: f64,
    /// The least corner of the box around it.
    pub min: DVec3,
    /// The greatest.
    pub max: DVec3,
    /// What it encloses, if it is closed. Only then can it be dynamic.
    pub volume: Option<f64>,
    /// Of its convex hull, before that is simplified. A flat mesh has none.
    pub hull_volume: Option<f64>,
}

impl MeshFile {
    /// Reads the file in the format that its extension names, in any letter case.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_from(path.as_ref(), &Files::default())
    }

    pub(crate) fn read_from(path: &Path, files: &Files) -> Result<Self> {
        let read = || {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let parse: fn(Vec<u8>, Folder) -> Parsed<Soup> = match extension.to_str() {
                Some("obj") => |bytes, _| obj::parse(bytes),
                Some("stl") => |bytes, _| stl::parse(bytes),
                Some("gltf" | "glb") => gltf::parse,
                _ => return Err("is not a mesh file that Tumble reads: use .obj, .stl, .gltf or .glb".into()),
            };
            let bytes = read_bytes(path, files, MAX_FILE_BYTES)?;
            if bytes.is_empty() {
                return Err("is empty: export it again".into());
            }
            parse(bytes, files.beside(path))?.checked()
        };
        let soup = read().map_err(|Fault { line, problem }| Error::file(path, line, problem))?;
        Ok(Self { path: path.into(), soup, scale: 1.0 })
    }

    /// Multiplies every coordinate: by 0.001 for a model in millimetres.
    #[must_use]
    pub fn scaled(self, scale: f64) -> Self {
        Self { scale: self.scale * scale, ..self }
    }

    /// Turns a model that was made with z up, as CAD programs make them, so that y is up: x, y, z becomes x, z, −y.
    #[must_use]
    pub fn turned_from_z_up(mut self) -> Self {
        self.soup.vertices.iter_mut().for_each(|vertex| *vertex = from_z_up(*vertex));
        self
    }

    /// See [`Shape::mesh`]. Errors name the file, even those that arise when the shape is given to a dynamic body.
    pub fn to_mesh(&self) -> Result<Shape> {
        let data = MeshData::checked(&self.vertices()?, &self.soup.triangles).map_err(|error| self.blame(error))?;
        Ok(Shape::Mesh(Mesh(MeshData { source: Some(self.path.clone()), name: self.name(), ..data }.into())))
    }

    /// The convex hull of the vertices. See [`Shape::hull`].
    pub fn to_hull(&self) -> Result<Shape> {
        Ok(Shape::hull(self.vertices()?).map_err(|error| self.blame(error))?.with_source_name(&self.name()))
    }

    /// Measures the file. It need not be of a size that shapes allow.
    pub fn summary(&self) -> Result<MeshSummary> {
        let (vertices, triangles) = (self.vertices()?, &self.soup.triangles);
        let mesh = MeshData::new(&vertices, triangles).map_err(|error| self.blame(error))?;
        let volume = mesh.unit_mass().ok().map(|solid| solid.mass);
        Ok(MeshSummary {
            triangles: triangles.len(),
            dropped_triangles: triangles.len() - mesh.triangles.len(),
            vertices: mesh.vertices.len(),
            area: mesh.triangles.iter().map(|&at| area_normal(corners(&mesh.vertices, at)).length() / 2.0).sum(),
            min: mesh.bounds.0,
            max: mesh.bounds.1,
            volume,
            hull_volume: hull_volume(&mesh.vertices, 128.0),
        })
    }

    fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    fn vertices(&self) -> Result<Vec<DVec3>> {
        check::range("scale", self.scale, 1e-12, 1e12)?;
        Ok(self.soup.vertices.iter().map(|vertex| *vertex * self.scale).collect())
    }

    fn blame(&self, error: Error) -> Error {
        Error::file(&self.path, None, format!("its {error}"))
    }
}

pub(crate) fn from_z_up(point: DVec3) -> DVec3 {
    DVec3::new(point.x, point.z, -point.y)
}

/// Triangles as a file gives them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Soup {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    /// Adds another's triangles, with each vertex moved.
    #[cfg(feature = "scene")]
    pub fn append(&mut self, other: &Self, moved: impl Fn(DVec3) -> DVec3) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices.iter().copied().map(moved));
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
    }

    fn push(&mut self, corners: [DVec3; 3]) -> Parsed<()> {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles.push([first, first + 1, first + 2]);
        check_count(self.triangles.len())
    }

    fn checked(self) -> Parsed<Self> {
        if self.triangles.is_empty() {
            return Err("holds no triangles: export it again with its faces".into());
        }
        self.vertices.iter().try_for_each(|vertex| check_vertex(*vertex))?;
        Ok(self)
    }
}

pub(crate) fn check_count(triangles: usize) -> Parsed<()> {
    if triangles > MAX_TRIANGLES {
        return Err(format!("has more than {MAX_TRIANGLES} triangles: decimate it, or split it into several").into());
    }
    Ok(())
}

fn check_vertex(vertex: DVec3) -> Parsed<()> {
    if vertex.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
        return Ok(());
    }
    let DVec3 { x, y, z } = vertex;
    Err(format!("has a vertex at ({x:e}, {y:e}, {z:e}): coordinates must be finite, and below {MAX_COORDINATE:e}")
        .into())
}

/// What is wrong with a file, as words that follow its name.
pub(crate) struct Fault {
    pub line: Option<usize>,
    pub problem: String,
}

pub(crate) type Parsed<T> = Result<T, Fault>;

impl From<String> for Fault {
    fn from(problem: String) -> Self {
        Self { line: None, problem }
    }
}

impl From<&str> for Fault {
    fn from(problem: &str) -> Self {
        problem.to_owned().into()
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        error.to_string().into()
    }
}

impl Fault {
    fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

pub(crate) fn read_bytes(path: &Path, files: &Files, limit: u64) -> Parsed<Vec<u8>> {
    let too_large = |length| format!("is too large, at {length} bytes: keep a model under 1 GiB").into();
    if let Some(bytes) = files.held(path)? {
        return if bytes.len() as u64 > limit { Err(too_large(bytes.len() as u64)) } else { Ok(bytes.to_vec()) };
    }
    let unreadable = |error| format!("cannot be read ({error}): check the path");
    // Looked at before it is opened, since opening a pipe blocks.
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("is not a regular file: check the path".into());
    }
    if metadata.len() > limit {
        return Err(too_large(metadata.len()));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}
