//! What a picture shows: a world, or a grid of a batch's worlds.

use std::borrow::Cow;

use glam::DVec3;

use super::Grid;
use crate::model::footprint::is_plane;
use crate::{Batch, Body, Gpu, Result, World};

pub(crate) enum Subject<'a> {
    World(&'a mut World),
    Grid(&'a mut Batch, &'a Grid),
}

impl Subject<'_> {
    /// Has the device finish all that is queued for what it shows, so that the pose buffers show it.
    pub async fn wait(&mut self) -> Result<()> {
        match self {
            Self::World(world) => {
                world.flush()?;
                world.wait_async().await
            }
            Self::Grid(batch, grid) => {
                grid.check_fits(batch)?;
                batch.flush_only(&grid.worlds).await?;
                batch.wait_async().await
            }
        }
    }
}

pub(super) fn is_on(world: &World, gpu: &Gpu) -> bool {
    world.gpu().is_some_and(|own| own.device() == gpu.device())
}

/// One world of a grid.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cell {
    pub world: u32,
    /// In the pose buffers that are bound.
    pub first_slot: u32,
    pub offset: DVec3,
}

/// A grid as a renderer draws it. While it stays the same, only poses change.
#[derive(Clone, PartialEq)]
pub(super) struct Cells {
    /// The batch's identity and revision.
    source: (u64, u64),
    pub slots_each: u32,
    pub list: Vec<Cell>,
}

impl Cells {
    /// A batch on this device is drawn from its own pose buffers, which hold all its worlds. Of any other, only the grid's
    /// worlds are uploaded, one after another.
    pub fn of(batch: &Batch, grid: &Grid, gpu: &Gpu) -> Result<Self> {
        grid.check_fits(batch)?;
        let (slots_each, has_own_buffers) = (batch.slots_each(), is_on(batch.common(), gpu));
        let cell = |(cell, &world): (usize, &u32)| Cell {
            world,
            first_slot: slots_each * if has_own_buffers { world } else { cell as u32 },
            offset: grid.offset(cell),
        };
        let list = grid.worlds.iter().enumerate().map(cell).collect();
        Ok(Self { source: (batch.common().identity(), batch.revision()), slots_each, list })
    }

    /// For each run of `slots_each` slots, what is added to its positions.
    pub fn offsets(&self) -> Vec<[f32; 4]> {
        let index = |cell: &Cell| (cell.first_slot / self.slots_each) as usize;
        let mut offsets = vec![[0.0; 4]; self.list.iter().map(index).max().unwrap_or(0) + 1];
        self.list.iter().for_each(|cell| offsets[index(cell)] = cell.offset.as_vec3().extend(0.0).to_array());
        offsets
    }

    /// The slot, id and description of each body that is drawn.
    pub fn bodies<'a>(&self, batch: &'a Batch) -> Vec<(u32, u64, Cow<'a, Body>)> {
        let (mut bodies, mut has_plane) = (Vec::new(), false);
        for cell in &self.list {
            for (handle, body) in batch.record_of(cell.world).bodies() {
                if !is_plane(body) || !std::mem::replace(&mut has_plane, true) {
                    let own = batch.own_body(cell.world, handle).unwrap_or(Cow::Borrowed(body));
                    bodies.push((cell.first_slot + handle.slot(), handle.id(), own));
                }
            }
        }
        bodies
    }
}
