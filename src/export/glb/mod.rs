//! Binary glTF: a node for each body and each strut of a joint, and one animation. A batch also has a node for each
//! world, which holds that world's and gives it its place in a grid.
//!
//! Frames arrive with all their bodies together, and glTF wants each body's keys together. So the keys wait on
//! disk, and at the end are read in batches, sorted by body, and written to their places.

mod document;
mod normals;
mod struts;

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use glam::{DQuat, DVec3, Quat, Vec3};

use super::spool::{Spool, take};
use super::surface::Surfaces;
use super::{Format, Frame};
use crate::BodyKind;
use crate::model::footprint::{Footprint, is_plane};
use crate::output::{Draft, OutputFile};
use document::Layout;

/// Programs that make an object of each node grow slow beyond this.
const SUITABLE_BODIES: usize = 10_000;
const KEYS_A_BATCH: usize = 1 << 20;

/// What a node stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Body(u64),
    /// One of the lines that show a joint.
    Strut {
        joint: u64,
        part: usize,
    },
}

/// One node, for all its life.
struct Track {
    /// Its index, in a batch.
    world: Option<u32>,
    subject: Subject,
    name: String,
    kind: BodyKind,
    surface: usize,
    /// sRGB.
    colour: Option<[u8; 3]>,
    scale: Vec3,
    first_frame: usize,
    frames: usize,
    /// In the latest of those frames.
    position: Vec3,
    rotation: Quat,
    /// A strut's scale along y in each of its frames. Empty for a body.
    lengths: Vec<f32>,
}

impl Track {
    fn new(
        (world, subject): (Option<u32>, Subject),
        name: String,
        kind: BodyKind,
        (surface, scale): (usize, DVec3),
        first_frame: usize,
    ) -> Self {
        Self {
            world,
            subject,
            name,
            kind,
            surface,
            colour: None,
            scale: scale.as_vec3(),
            first_frame,
            frames: 0,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            lengths: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Key {
    track: u32,
    position: [f32; 3],
    rotation: [f32; 4],
}

pub struct Glb {
    file: OutputFile,
    surfaces: Surfaces,
    tracks: Vec<Track>,
    indices: HashMap<(Option<u32>, Subject), usize>,
    keys: Spool,
    /// Of each frame, in seconds since the first.
    times: Vec<f32>,
    start_time: Option<f64>,
    /// For a batch, its number of worlds and the room that they have taken so far.
    grid: Option<(usize, Footprint)>,
}

impl Glb {
    pub fn new(file: OutputFile, path: &Path) -> io::Result<Self> {
        let keys = Spool::beside(path)?;
        Ok(Self {
            file,
            surfaces: Surfaces::default(),
            tracks: Vec::new(),
            indices: HashMap::new(),
            keys,
            times: Vec::new(),
            start_time: None,
            grid: None,
        })
    }

    /// Adds one world to the latest frame.
    fn add_world(&mut self, frame: &Frame) -> io::Result<()> {
        // In a grid the worlds share the first plane of the first, and have no others.
        let shared = frame.bodies.iter().position(|(body, _)| is_plane(body)).filter(|_| frame.world == Some(0));
        for (place, (body, state)) in frame.bodies.iter().enumerate() {
            let (key, is_new) = ((frame.world, Subject::Body(state.handle.id())), place >= frame.first_new);
            if is_new && (frame.world.is_none() || !is_plane(body) || Some(place) == shared) {
                self.indices.insert(key, self.tracks.len());
                let surface = self.surfaces.find(&body.shape);
                let track = Track::new(key, body.name.clone(), body.kind, surface, self.times.len() - 1);
                self.tracks.push(Track { colour: body.shown_colour(), ..track });
            }
            if let Some((_, footprint)) = self.grid.as_mut().filter(|_| is_new || body.kind != BodyKind::Static) {
                footprint.include(body, state.position, state.rotation);
            }
            if let Some(&index) = self.indices.get(&key) {
                self.add_key(index, state.position, state.rotation)?;
            }
        }
        let mut whole = frame.joints.iter().filter(|joint| !joint.state.broken);
        whole.try_for_each(|joint| self.add_struts(frame.world, joint))
    }

    /// Gives a track its pose in the latest frame.
    fn add_key(&mut self, index: usize, position: DVec3, rotation: DQuat) -> io::Result<()> {
        let track = &mut self.tracks[index];
        let rotation = rotation.as_quat().normalize();
        // Players that blend component by component would turn the long way between q and about -q.
        track.rotation = if track.frames > 0 && rotation.dot(track.rotation) < 0.0 { -rotation } else { rotation };
        track.position = position.as_vec3();
        track.frames += 1;
        if track.kind == BodyKind::Static {
            return Ok(());
        }
        let (position, rotation) = (track.position.to_array(), track.rotation.to_array());
        self.keys.push(&[Key { track: index as u32, position, rotation }])
    }
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "a .glb holds at most 4 GiB: raise --every, or write .npz or .pvd")
}

impl Format for Glb {
    fn frame(&mut self, worlds: &[Frame]) -> io::Result<()> {
        let (first, known) = (&worlds[0], self.tracks.len());
        if first.world.is_some() && self.grid.is_none() {
            let plane = first.bodies.iter().find(|(body, _)| is_plane(body));
            self.grid = Some((worlds.len(), Footprint::along(plane.map(|(_, state)| state.rotation), first.gravity)));
        }
        // Keys must rise strictly, even where steps are too short for an f32 to tell apart.
        let time = (first.time - *self.start_time.get_or_insert(first.time)) as f32;
        self.times.push(self.times.last().map_or(0.0, |last| time.max(last + 1e-6).max(last.next_up())));

        worlds.iter().try_for_each(|frame| self.add_world(frame))?;
        if known <= SUITABLE_BODIES && self.tracks.len() > SUITABLE_BODIES {
            log::warn!("a .glb of over {SUITABLE_BODIES} bodies is slow to open: .pvd and .npz suit more");
        }
        if self.keys.length() / size_of::<Key>() as u64 * 28 > u32::MAX.into() { Err(too_large()) } else { Ok(()) }
    }

    fn follows_ids(&self) -> bool {
        true
    }

    fn finish(self: Box<Self>, path: &Path) -> io::Result<Vec<Draft>> {
        let Self { mut file, surfaces, tracks, keys, times, grid, .. } = *self;
        let offsets = grid.map_or(Vec::new(), |(worlds, footprint)| {
            let spacing = footprint.spacing();
            (0..worlds).map(|world| footprint.offset(world, worlds, spacing)).collect()
        });
        let Layout { mut json, head, length, places } = Layout::of(&tracks, &surfaces.list, &times, &offsets);
        json.resize(json.len().next_multiple_of(4), b' ');
        let binary_start = 28 + json.len() as u64;
        let total = if length == 0 { binary_start - 8 } else { binary_start + length };
        let total = u32::try_from(total).map_err(|_| too_large())?;
        file.write_all(
            &[*b"glTF", 2_u32.to_le_bytes(), total.to_le_bytes(), (json.len() as u32).to_le_bytes(), *b"JSON"].concat(),
        )?;
        file.write_all(&json)?;
        if length > 0 {
            file.write_all(&[(length as u32).to_le_bytes(), *b"BIN\0"].concat())?;
            file.write_all(&head)?;
            let places =
                places.into_iter().map(|place| place.map(|offsets| offsets.map(|offset| binary_start + offset)));
            let count = keys.length() / size_of::<Key>() as u64;
            scatter(keys.into_reader()?, count, places.collect(), &mut file, KEYS_A_BATCH)?;
        }
        Ok(vec![file.close()?.bound_for(path)])
    }
}

/// Writes each track's positions and rotations from its two `places` on.
fn scatter(
    mut keys: impl Read,
    count: u64,
    mut places: Vec<Option<[u64; 2]>>,
    file: &mut (impl Write + Seek),
    batch_size: usize,
) -> io::Result<()> {
    for start in (0..count).step_by(batch_size) {
        let mut batch = (start..count).take(batch_size).map(|_| take(&mut keys)).collect::<io::Result<Vec<Key>>>()?;
        batch.sort_by_key(|key| key.track);
        for run in batch.chunk_by(|a, b| a.track == b.track) {
            let Some(places) = &mut places[run[0].track as usize] else { continue };
            let positions: Vec<f32> = run.iter().flat_map(|key| key.position).collect();
            let rotations: Vec<f32> = run.iter().flat_map(|key| key.rotation).collect();
            for (place, numbers) in places.iter_mut().zip([positions, rotations]) {
                file.seek(SeekFrom::Start(*place))?;
                file.write_all(bytemuck::cast_slice(&numbers))?;
                *place += 4 * numbers.len() as u64;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_gathered_by_track_across_batches() {
        let key = |index: u32| Key { track: index % 2, position: [index as f32; 3], rotation: [-(index as f32); 4] };
        let keys: Vec<Key> = (0..4).map(key).collect();
        let mut file = io::Cursor::new(Vec::new());
        scatter(bytemuck::cast_slice(&keys), 4, vec![Some([0, 24]), Some([56, 80])], &mut file, 3).unwrap();
        let track = |a: f32, b: f32| [&[a; 3][..], &[b; 3], &[-a; 4], &[-b; 4]].concat();
        assert_eq!(file.into_inner(), bytemuck::cast_slice::<f32, u8>(&[track(0.0, 2.0), track(1.0, 3.0)].concat()));
    }
}
