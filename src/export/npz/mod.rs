//! NumPy arrays in a zip file. Bodies come and go, so frames lie end to end and `offset` says where each begins. A batch
//! has the same arrays, each with a leading world axis.

mod table;

use std::io;
use std::path::Path;

use zip::write::ZipWriter;

use super::{Format, Frame, kind_code, mass_of, size_of};
use crate::output::{Draft, OutputFile};
use table::{Array, Names, TEXT, Table};

const FRAMES: [Array; 2] = [("step", "<i8", 1), ("time", "<f8", 1)];
const OFFSETS: [Array; 1] = [("offset", "<i8", 1)];
const ROWS: [Array; 7] = [
    ("id", "<i8", 1),
    ("position", "<f8", 3),
    ("rotation", "<f8", 4),
    ("velocity", "<f8", 3),
    ("angular_velocity", "<f8", 3),
    ("load", "<f8", 1),
    ("asleep", "|b1", 1),
];
const BODIES: [Array; 5] = [
    ("body_id", "<i8", 1),
    ("body_kind", "|u1", 1),
    ("body_mass", "<f8", 1),
    ("body_size", "<f8", 3),
    ("body_name", TEXT, 1),
];

/// These three are only written for a run with joints.
const JOINT_OFFSETS: [Array; 1] = [("joint_offset", "<i8", 1)];
const JOINT_ROWS: [Array; 8] = [
    ("joint_id", "<i8", 1),
    ("joint_coordinate", "<f8", 1),
    ("joint_speed", "<f8", 1),
    ("joint_force", "<f8", 3),
    ("joint_torque", "<f8", 3),
    ("joint_anchor_a", "<f8", 3),
    ("joint_anchor_b", "<f8", 3),
    ("joint_broken", "|b1", 1),
];
const JOINTS: [Array; 4] = [
    ("joint_list_id", "<i8", 1),
    ("joint_list_bodies", "<i8", 2),
    ("joint_list_name", TEXT, 1),
    ("joint_list_type", TEXT, 1),
];

pub struct Npz {
    file: OutputFile,
    frames: Table<2>,
    offsets: Table<1>,
    rows: Table<7>,
    bodies: Table<5>,
    joint_offsets: Table<1>,
    joint_rows: Table<8>,
    joints: Table<4>,
    names: Names,
    /// By world, the rows so far of bodies and of joints.
    totals: Vec<[u64; 2]>,
    is_batch: bool,
}

impl Npz {
    pub fn new(file: OutputFile, path: &Path) -> io::Result<Self> {
        Ok(Self {
            file,
            frames: Table::beside(path, FRAMES)?,
            offsets: Table::beside(path, OFFSETS)?,
            rows: Table::beside(path, ROWS)?,
            bodies: Table::beside(path, BODIES)?,
            joint_offsets: Table::beside(path, JOINT_OFFSETS)?,
            joint_rows: Table::beside(path, JOINT_ROWS)?,
            joints: Table::beside(path, JOINTS)?,
            names: Names::default(),
            totals: Vec::new(),
            is_batch: false,
        })
    }

    fn add_bodies(&mut self, frame: &Frame) -> io::Result<()> {
        let [id, position, rotation, velocity, spin, load, asleep] = self.rows.add(frame.bodies.len());
        for (_, state) in &frame.bodies {
            id.push(&[state.handle.id()])?;
            position.push(&state.position.to_array())?;
            rotation.push(&state.rotation.to_array())?;
            velocity.push(&state.velocity.to_array())?;
            spin.push(&state.angular_velocity.to_array())?;
            load.push(&[state.load])?;
            asleep.push(&[u8::from(state.asleep)])?;
        }
        let new = &frame.bodies[frame.first_new..];
        let [id, kind, mass, size, name] = self.bodies.add(new.len());
        for (body, state) in new {
            id.push(&[state.handle.id()])?;
            kind.push(&[kind_code(body)])?;
            mass.push(&[mass_of(body)])?;
            size.push(&size_of(body))?;
            name.push(&[self.names.index_of(&body.name)])?;
        }
        Ok(())
    }

    fn add_joints(&mut self, frame: &Frame) -> io::Result<()> {
        let [id, coordinate, speed, force, torque, anchor_a, anchor_b, broken] =
            self.joint_rows.add(frame.joints.len());
        for joint in &frame.joints {
            let (state, anchors) = (joint.state, joint.anchors());
            id.push(&[joint.id()])?;
            coordinate.push(&[state.coordinate])?;
            speed.push(&[state.speed])?;
            force.push(&state.force.to_array())?;
            torque.push(&state.torque.to_array())?;
            anchor_a.push(&anchors[0].to_array())?;
            anchor_b.push(&anchors[1].to_array())?;
            broken.push(&[u8::from(state.broken)])?;
        }
        let new = &frame.joints[frame.first_new_joint..];
        let [id, bodies, name, kind] = self.joints.add(new.len());
        for joint in new {
            id.push(&[joint.id()])?;
            bodies.push(&joint.body_ids())?;
            name.push(&[self.names.index_of(&joint.outline.joint.name)])?;
            kind.push(&[self.names.index_of(joint.outline.joint.kind.name())])?;
        }
        Ok(())
    }
}

impl Format for Npz {
    fn frame(&mut self, worlds: &[Frame]) -> io::Result<()> {
        let is_first = self.totals.is_empty();
        self.totals.resize(worlds.len(), [0; 2]);
        self.is_batch = worlds[0].world.is_some();
        for (index, frame) in worlds.iter().enumerate() {
            let [step, time] = self.frames.add(1);
            step.push(&[frame.step])?;
            time.push(&[frame.time])?;
            let counts = [(&mut self.offsets, frame.bodies.len()), (&mut self.joint_offsets, frame.joints.len())];
            for (total, (offsets, count)) in self.totals[index].iter_mut().zip(counts) {
                *total += count as u64;
                let ends = &[0, *total][usize::from(!is_first)..];
                offsets.add(ends.len())[0].push(ends)?;
            }
            self.add_bodies(frame)?;
            self.add_joints(frame)?;
        }
        Ok(())
    }

    fn follows_ids(&self) -> bool {
        true
    }

    fn finish(self: Box<Self>, path: &Path) -> io::Result<Vec<Draft>> {
        let (mut zip, names) = (ZipWriter::new(self.file), self.names.into_list());
        let worlds = self.is_batch.then_some(self.totals.len());
        self.frames.write(&mut zip, worlds, &names)?;
        self.offsets.write(&mut zip, worlds, &names)?;
        self.rows.write(&mut zip, worlds, &names)?;
        self.bodies.write(&mut zip, worlds, &names)?;
        if self.totals.iter().any(|&[_, joint_rows]| joint_rows > 0) {
            self.joint_offsets.write(&mut zip, worlds, &names)?;
            self.joint_rows.write(&mut zip, worlds, &names)?;
            self.joints.write(&mut zip, worlds, &names)?;
        }
        Ok(vec![zip.finish()?.close()?.bound_for(path)])
    }
}

/// The header of the NPY format, version 1.0. `shape` is a Python tuple.
pub(crate) fn npy_header(dtype: &str, shape: &str) -> Vec<u8> {
    const HEADER_BYTES: usize = 118;
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}}}");
    let padded = format!("{header:width$}\n", width = HEADER_BYTES - 1);
    [&b"\x93NUMPY\x01\x00"[..], &(HEADER_BYTES as u16).to_le_bytes(), padded.as_bytes()].concat()
}
