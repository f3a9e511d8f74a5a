//! A batch's worlds, side by side.

use glam::DVec3;

use super::Camera;
use super::action::Action;
use crate::gpu::block_on;
use crate::model::check;
use crate::model::footprint::{Footprint, columns, is_plane};
use crate::model::limits::MAX_POSITION;
use crate::{Batch, Body, Error, Result, Selection};

/// Which worlds of a [`Batch`] are drawn, and where: row by row in a square of square cells.
///
/// The grid lies along the first plane of its first world, which they all share, or else across gravity. Other planes are
/// left out. Only the picture moves the worlds: in the batch they stay where they are.
///
/// ```
/// use tumble::render::{Camera, Grid, Renderer, View};
/// use tumble::{Batch, Body, Gpu, Shape, World};
///
/// let (gpu, size) = (Gpu::new()?, [64, 48]);
/// let mut batch = Batch::new(World::builder().gpu(gpu.clone()), 9, [Body::dynamic(Shape::cube(1.0))], [])?;
/// let grid = Grid::new(&batch, ..)?.with_spacing(2.0)?;
/// assert_eq!(grid.offset(5), [4.0, 0.0, 2.0].into());
/// let view = View::new(grid.framing(Camera::default(), size));
/// batch.step()?;
/// assert_eq!(Renderer::new(&gpu).grid_picture(&mut batch, &grid, &view, size)?.len(), 64 * 48 * 4);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    /// By cell.
    pub(crate) worlds: Vec<u32>,
    /// The bodies that one cell must have room for.
    contents: Vec<Body>,
    footprint: Footprint,
    spacing: f64,
    is_spacing_given: bool,
}

impl Grid {
    /// These worlds, in cells that have room for the scene as it was given. It does not wait for the device.
    pub fn new(batch: &Batch, worlds: impl Into<Selection>) -> Result<Self> {
        let worlds = batch.worlds_in(worlds)?;
        let mut sorted = worlds.clone();
        sorted.sort_unstable();
        if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::invalid("worlds", format!("include {} twice: name each once in a picture", twice[0])));
        }
        let first = worlds.first().ok_or_else(|| Error::invalid("worlds", "are none: choose at least one to draw"))?;
        let contents: Vec<Body> =
            batch.record_of(*first).bodies().map(|(_, body)| body.clone()).chain(batch.markers()).collect();
        let footprint = footprint_of(&contents, batch);
        Ok(Self { worlds, contents, spacing: footprint.spacing(), footprint, is_spacing_given: false })
    }

    /// Sets the distance from one cell to the next, m, which nothing changes from then on.
    pub fn with_spacing(self, spacing: f64) -> Result<Self> {
        check::range("spacing", spacing, 0.0, MAX_POSITION)?;
        Ok(Self { spacing, is_spacing_given: true, ..self })
    }

    /// Fits the cells to the worlds as they are now. Bodies that stray far from the others are left out of that, as are
    /// worlds that have failed. It waits for the device.
    pub fn fit(&mut self, batch: &mut Batch) -> Result<()> {
        block_on(self.fit_async(batch))
    }

    /// As [`fit`](Self::fit), without blocking the thread.
    pub async fn fit_async(&mut self, batch: &mut Batch) -> Result<()> {
        let mut action = self.new_action(batch);
        self.observe(&mut action, batch).await?;
        self.fit_to(&action, batch);
        Ok(())
    }

    /// The distance from one cell to the next, m.
    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// What is added to the positions in this cell, m.
    pub fn offset(&self, cell: usize) -> DVec3 {
        self.footprint.offset(cell, self.worlds.len(), self.spacing)
    }

    /// As [`Camera::framing`], for all the cells.
    pub fn framing(&self, camera: Camera, size: [u32; 2]) -> Camera {
        let (last, columns) = (self.worlds.len() - 1, columns(self.worlds.len()));
        let corners = [0, columns - 1, last - last % columns, last].map(|cell| self.offset(cell));
        camera.framing_copies(&self.contents, &corners, size)
    }

    pub(crate) fn new_action(&self, batch: &Batch) -> Action {
        Action::new(&Camera::default().upright_in(batch.common().settings().gravity))
    }

    /// Shows `action` each world that has not failed, all in the same place. It waits for the device.
    pub(crate) async fn observe(&self, action: &mut Action, batch: &mut Batch) -> Result<()> {
        self.check_fits(batch)?;
        let (states, failures) = (batch.states_by_world(&self.worlds).await?, batch.failures_async().await?);
        // The first world comes last, since it is the latest one's scenery that counts.
        for (&world, states) in self.worlds.iter().zip(states).rev() {
            if failures.binary_search_by_key(&(world as usize), |failure| failure.world).is_err() {
                action.take_in(batch.record_of(world), &states)?;
                action.condense();
            }
        }
        Ok(())
    }

    pub(crate) fn fit_to(&mut self, action: &Action, batch: &Batch) {
        let contents = action.bodies();
        if !contents.is_empty() {
            (self.footprint, self.contents) = (footprint_of(&contents, batch), contents);
            self.spacing = if self.is_spacing_given { self.spacing } else { self.footprint.spacing() };
        }
    }

    /// It may have been made for another batch.
    pub(super) fn check_fits(&self, batch: &Batch) -> Result<()> {
        batch.worlds_in(self.worlds.iter().max().map_or(0, |&world| world as usize)).map(drop)
    }
}

fn footprint_of(bodies: &[Body], batch: &Batch) -> Footprint {
    let plane = bodies.iter().find(|body| is_plane(body)).map(|plane| plane.rotation);
    let mut footprint = Footprint::along(plane, batch.common().settings().gravity);
    bodies.iter().for_each(|body| footprint.include(body, body.position, body.rotation));
    footprint
}
