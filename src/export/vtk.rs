//! A series for ParaView: NAME.pvd lists two or three unstructured grids a frame, which lie in the folder NAME_frames.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use bytemuck::Pod;

use super::joints::FrameJoint;
use super::surface::Surfaces;
use super::{Format, Frame, kind_code, mass_of, size_of, xml_text};
use crate::output::{Draft, OutputFile};
use crate::{Body, BodyKind, BodyState, Result};

/// Past this, a frame's surfaces leave out the dynamic bodies.
const MOST_TRIANGLES: usize = 3_000_000;
/// The last is only in the frames from the first that has a joint.
const PARTS: [&str; 3] = ["bodies", "surfaces", "joints"];
const VTK_VERTEX: u8 = 1;
const VTK_POLY_LINE: u8 = 4;
const VTK_TRIANGLE: u8 = 5;

pub struct Series {
    index: OutputFile,
    folder: Draft,
    /// The step and time of each frame. The index names the folder, so it is written once that name is final.
    frames: Vec<(u64, f64)>,
    first_step_with_joints: Option<u64>,
    surfaces: Surfaces,
    has_warned: bool,
}

impl Series {
    pub fn new(index: OutputFile, path: &Path) -> Result<Self> {
        let folder = Draft::folder(&frames_folder(path), is_grid_name)?;
        Ok(Self {
            index,
            folder,
            frames: Vec::new(),
            first_step_with_joints: None,
            surfaces: Surfaces::default(),
            has_warned: false,
        })
    }

    fn surface_grid(&mut self, worlds: &[Frame]) -> Grid {
        let found: Vec<_> = all_bodies(worlds).map(|(_, body, _)| self.surfaces.find(&body.shape)).collect();
        let all_fit =
            found.iter().map(|&(index, _)| self.surfaces.list[index].triangles.len()).sum::<usize>() <= MOST_TRIANGLES;
        if !all_fit && !std::mem::replace(&mut self.has_warned, true) {
            log::warn!(
                "the VTK series holds dynamic bodies as points only, since their surfaces are too many triangles"
            );
        }
        let (mut points, mut corners, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        let (mut pressures, mut owning_worlds) = (Vec::new(), Vec::new());
        for ((frame, body, state), (index, scale)) in all_bodies(worlds).zip(found) {
            if all_fit || body.kind != BodyKind::Dynamic {
                let surface = &self.surfaces.list[index];
                corners.extend(surface.triangles.as_flattened().iter().map(|corner| points.len() as u32 + corner));
                points.extend(
                    surface
                        .vertices
                        .iter()
                        .map(|vertex| (state.position + state.rotation * (scale * vertex)).to_array()),
                );
                owners.extend(std::iter::repeat_n((body, state), surface.triangles.len()));
                let own = frame.pressures.get(&state.handle).into_iter().flatten();
                pressures.extend(own.map(|&pressure| [pressure as f32]));
                pressures.resize(owners.len(), [0.0]);
                frame.world.into_iter().for_each(|world| owning_worlds.resize(owners.len(), world));
            }
        }
        let mut data = vec![
            Array::of("id", "UInt64", &owners, |_, state| [state.handle.id()]),
            Array::of("kind", "UInt8", &owners, |body, _| [kind_code(body)]),
            Array::of("speed", "Float32", &owners, |_, state| [state.velocity.length() as f32]),
            Array::of("load", "Float32", &owners, |_, state| [state.load as f32]),
            Array::new("pressure", "Float32", pressures.into_iter()),
        ];
        data.extend(world_array(worlds, owning_worlds));
        Grid { points, corners, cell_type: VTK_TRIANGLE, data }
    }
}

fn frames_folder(index: &Path) -> PathBuf {
    index.with_file_name(format!("{}_frames", index.file_stem().unwrap_or_default().to_string_lossy()))
}

fn grid_name(part: &str, step: u64) -> String {
    format!("{part}_{step:08}.vtu")
}

fn is_grid_name(name: &str) -> bool {
    let (part, step) = name.strip_suffix(".vtu").and_then(|stem| stem.split_once('_')).unwrap_or_default();
    PARTS.contains(&part) && step.parse::<u64>().is_ok()
}

fn all_bodies<'a>(worlds: &'a [Frame]) -> impl Iterator<Item = (&'a Frame<'a>, &'a Body, &'a BodyState)> {
    worlds.iter().flat_map(|frame| frame.bodies.iter().map(move |(body, state)| (frame, &**body, *state)))
}

/// The world of each point or cell, if they are of a batch.
fn world_array(worlds: &[Frame], owners: impl IntoIterator<Item = u32>) -> Option<Array> {
    worlds[0].world.map(|_| Array::new("world", "UInt32", owners.into_iter().map(|world| [world])))
}

fn body_grid(worlds: &[Frame]) -> Grid {
    let bodies = &all_bodies(worlds).map(|(_, body, state)| (body, state)).collect::<Vec<_>>();
    let mut data = vec![
        Array::of("id", "UInt64", bodies, |_, state| [state.handle.id()]),
        Array::of("kind", "UInt8", bodies, |body, _| [kind_code(body)]),
        Array::of("mass", "Float64", bodies, |body, _| [mass_of(body)]),
        Array::of("size", "Float64", bodies, |body, _| size_of(body)),
        // The order in which ParaView's glyphs take a quaternion.
        Array::of("rotation_wxyz", "Float64", bodies, |_, BodyState { rotation: q, .. }| [q.w, q.x, q.y, q.z]),
        Array::of("velocity", "Float64", bodies, |_, state| state.velocity.to_array()),
        Array::of("angular_velocity", "Float64", bodies, |_, state| state.angular_velocity.to_array()),
        Array::of("load", "Float64", bodies, |_, state| [state.load]),
        Array::of("asleep", "UInt8", bodies, |_, state| [u8::from(state.asleep)]),
    ];
    data.extend(world_array(worlds, all_bodies(worlds).filter_map(|(frame, ..)| frame.world)));
    let points = bodies.iter().map(|(_, state)| state.position.to_array()).collect();
    Grid { points, corners: (0..bodies.len() as u32).collect(), cell_type: VTK_VERTEX, data }
}

/// A line for each whole joint: from the middle of A, through the two anchors, to the middle of B.
fn joint_grid(worlds: &[Frame]) -> Grid {
    let joints = worlds.iter().flat_map(|frame| frame.joints.iter().map(|joint| (frame.world, joint)));
    let joints: Vec<_> = joints.filter(|(_, joint)| !joint.state.broken).collect();
    let whole = || joints.iter().map(|&(_, joint)| joint);
    let path = |joint: &FrameJoint| {
        let outline = &joint.outline;
        [outline.middle(0), outline.anchor(0), outline.anchor(1), outline.middle(1)]
            .map(|point| joint.in_world(point).to_array())
    };
    let mut data = vec![
        Array::new("id", "UInt64", whole().map(|joint| [joint.id()])),
        Array::new("bodies", "Int64", whole().map(FrameJoint::body_ids)),
        Array::new("coordinate", "Float64", whole().map(|joint| [joint.state.coordinate])),
        Array::new("force", "Float64", whole().map(|joint| joint.state.force.to_array())),
        Array::new("torque", "Float64", whole().map(|joint| joint.state.torque.to_array())),
    ];
    data.extend(world_array(worlds, joints.iter().filter_map(|&(world, _)| world)));
    let points: Vec<[f64; 3]> = whole().flat_map(path).collect();
    Grid { corners: (0..points.len() as u32).collect(), points, cell_type: VTK_POLY_LINE, data }
}

impl Format for Series {
    fn frame(&mut self, worlds: &[Frame]) -> io::Result<()> {
        let (frame, has_joints) = (&worlds[0], worlds.iter().any(|frame| !frame.joints.is_empty()));
        self.first_step_with_joints = self.first_step_with_joints.or(has_joints.then_some(frame.step));
        let joints = self.first_step_with_joints.map(|_| joint_grid(worlds));
        for (part, grid) in
            PARTS.into_iter().zip([body_grid(worlds), self.surface_grid(worlds)].into_iter().chain(joints))
        {
            grid.write(self.folder.create_inside(&grid_name(part, frame.step))?)?;
        }
        self.frames.push((frame.step, frame.time));
        Ok(())
    }

    fn holds_pressures(&self) -> bool {
        true
    }

    fn members(&self, path: &Path) -> Vec<PathBuf> {
        vec![frames_folder(path), path.into()]
    }

    fn finish(self: Box<Self>, path: &Path) -> io::Result<Vec<Draft>> {
        let (mut index, folder_path) = (self.index, frames_folder(path));
        let folder = xml_text(&folder_path.file_name().unwrap_or_default().to_string_lossy());
        writeln!(index, "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>")?;
        for (step, time) in self.frames {
            let has_joints = self.first_step_with_joints.is_some_and(|first| first <= step);
            for (part, name) in PARTS.into_iter().enumerate().take(2 + usize::from(has_joints)) {
                let file = grid_name(name, step);
                writeln!(index, r#"<DataSet timestep="{time}" part="{part}" name="{name}" file="{folder}/{file}"/>"#)?;
            }
        }
        writeln!(index, "</Collection>\n</VTKFile>")?;
        Ok(vec![self.folder.bound_for(&folder_path), index.close()?.bound_for(path)])
    }
}

struct Array {
    name: &'static str,
    number_type: &'static str,
    components: usize,
    bytes: Vec<u8>,
}

impl Array {
    fn new<T: Pod, const N: usize>(
        name: &'static str,
        number_type: &'static str,
        rows: impl Iterator<Item = [T; N]>,
    ) -> Self {
        let mut bytes = Vec::new();
        rows.for_each(|row| bytes.extend_from_slice(bytemuck::cast_slice(&row)));
        Self { name, number_type, components: N, bytes }
    }

    fn of<T: Pod, const N: usize>(
        name: &'static str,
        number_type: &'static str,
        bodies: &[(&Body, &BodyState)],
        row: impl Fn(&Body, &BodyState) -> [T; N],
    ) -> Self {
        Self::new(name, number_type, bodies.iter().map(|(body, state)| row(body, state)))
    }
}

/// Cells of one type. `data` is point data if they are vertices, and cell data otherwise.
struct Grid {
    points: Vec<[f64; 3]>,
    corners: Vec<u32>,
    cell_type: u8,
    data: Vec<Array>,
}

impl Grid {
    fn write(self, file: File) -> io::Result<()> {
        let (per_cell, data_tag) = match self.cell_type {
            VTK_VERTEX => (1, "PointData"),
            VTK_POLY_LINE => (4, "CellData"),
            _ => (3, "CellData"),
        };
        let (point_count, cell_count) = (self.points.len(), self.corners.len() / per_cell);
        let cells = vec![
            Array::new("connectivity", "Int32", self.corners.into_iter().map(|corner| [corner])),
            Array::new("offsets", "Int32", (1..=cell_count).map(|cell| [(cell * per_cell) as u32])),
            Array::new("types", "UInt8", std::iter::repeat_n([self.cell_type], cell_count)),
        ];
        let points = vec![Array::new("position", "Float64", self.points.into_iter())];
        let sections = [("Points", points), ("Cells", cells), (data_tag, self.data)];

        let mut file = BufWriter::new(file);
        writeln!(
            file,
            r#"<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">"#
        )?;
        writeln!(file, "<UnstructuredGrid>\n<Piece NumberOfPoints=\"{point_count}\" NumberOfCells=\"{cell_count}\">")?;
        let mut offset = 0;
        for (tag, arrays) in &sections {
            writeln!(file, "<{tag}>")?;
            for Array { name, number_type, components, bytes } in arrays {
                let width =
                    if *components > 1 { format!(r#" NumberOfComponents="{components}""#) } else { String::new() };
                writeln!(
                    file,
                    r#"<DataArray Name="{name}" type="{number_type}"{width} format="appended" offset="{offset}"/>"#
                )?;
                offset += 8 + bytes.len();
            }
            writeln!(file, "</{tag}>")?;
        }
        write!(file, "</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_")?;
        for array in sections.iter().flat_map(|(_, arrays)| arrays) {
            file.write_all(&(array.bytes.len() as u64).to_le_bytes())?;
            file.write_all(&array.bytes)?;
        }
        writeln!(file, "\n</AppendedData>\n</VTKFile>")?;
        file.into_inner()?.sync_all()
    }
}
