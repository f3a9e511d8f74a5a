//! Draws worlds into pixels.

use std::path::PathBuf;

use pyo3::prelude::*;
use tumble::glam::DVec3;
use tumble::render::{Camera, Colouring, Grid, Renderer, View};
use tumble::run::Film;
use tumble::scene::Simulation;
use tumble::{Batch, World};

use crate::calls::{Failure, Outcome, call, until_interrupted};
use crate::device;
use crate::subject::Subject;

/// Angles are in degrees. What is `None` is chosen to frame the bodies.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Look {
    size: [u32; 2],
    target: Option<[f64; 3]>,
    distance: Option<f64>,
    yaw: f64,
    pitch: f64,
    fov: f64,
    colour: String,
    /// Of a batch's worlds.
    spacing: Option<f64>,
}

const COLOURINGS: [(&str, Colouring); 6] = [
    ("body", Colouring::Body),
    ("speed", Colouring::Speed),
    ("material", Colouring::Material),
    ("mass", Colouring::Mass),
    ("load", Colouring::Load),
    ("sleep", Colouring::Sleep),
];

impl Subject {
    /// RGBA, row by row from the top.
    pub fn picture(&mut self, worlds: &[usize], look: &Look) -> Outcome<Vec<u8>> {
        match self {
            Self::Lone(lone) => {
                let view = look.lone_view(&mut lone.simulation)?;
                with_renderer(|renderer| Ok(renderer.picture(lone.world(), &view, look.size)?))
            }
            Self::Batch(batch) => {
                let (grid, view) = look.grid_view(batch, worlds)?;
                with_renderer(|renderer| Ok(renderer.grid_picture(batch, &grid, &view, look.size)?))
            }
        }
    }

    /// Steps on, and returns the files that it wrote.
    pub fn film(
        &mut self,
        worlds: &[usize],
        look: &Look,
        path: PathBuf,
        steps: u64,
        every: Option<u64>,
    ) -> Outcome<Vec<PathBuf>> {
        let film = |view| {
            let film = Film::new(path, view, look.size).steps(steps);
            every.into_iter().fold(film, Film::every).frame_action(look.target.is_none(), look.distance.is_none())
        };
        let footage = until_interrupted(|go_on| match self {
            Self::Lone(lone) => {
                let film = film(look.lone_view(&mut lone.simulation)?);
                with_renderer(|renderer| Ok(film.execute(renderer, &mut lone.simulation, go_on)?))
            }
            Self::Batch(batch) => {
                let (mut grid, view) = look.grid_view(batch, worlds)?;
                with_renderer(|renderer| Ok(film(view).execute_batch(renderer, batch, &mut grid, go_on)?))
            }
        })?;
        Ok(footage.files)
    }
}

fn with_renderer<T>(draw: impl FnOnce(&mut Renderer) -> Outcome<T>) -> Outcome<T> {
    let device = device::shared()?;
    draw(device.renderer.lock().get_or_insert_with(|| Renderer::new(&device.gpu)))
}

impl Look {
    fn lone_view(&self, simulation: &mut Simulation) -> Outcome<View> {
        if self.spacing.is_some() {
            return Err(Failure::bad_input("spacing is for the worlds of a batch: leave it out"));
        }
        let camera = self.camera(simulation.world())?;
        self.view_through(simulation.framing(camera, self.size)?)
    }

    fn grid_view(&self, batch: &mut Batch, worlds: &[usize]) -> Outcome<(Grid, View)> {
        let mut grid = self.spacing.into_iter().try_fold(Grid::new(batch, worlds)?, Grid::with_spacing)?;
        grid.fit(batch)?;
        let view = self.view_through(grid.framing(self.camera(batch.common())?, self.size))?;
        Ok((grid, view))
    }

    /// It has yet to be aimed.
    fn camera(&self, world: &World) -> Outcome<Camera> {
        let mut camera = Camera::default().upright_in(world.settings().gravity);
        [camera.yaw, camera.pitch, camera.field_of_view] = [self.yaw, self.pitch, self.fov].map(f64::to_radians);
        Ok(View::new(camera).validate().map(|()| camera)?)
    }

    fn view_through(&self, framed: Camera) -> Outcome<View> {
        let Some(&(_, colouring)) = COLOURINGS.iter().find(|(name, _)| *name == self.colour) else {
            let names = COLOURINGS.map(|(name, _)| name);
            return Err(Failure::bad_input(format!("colour is {:?}: use one of {names:?}", self.colour)));
        };
        let mut view = View::new(framed);
        view.camera.target = self.target.map_or(framed.target, DVec3::from);
        view.camera.distance = self.distance.unwrap_or(framed.distance);
        view.colouring = colouring;
        Ok(view.validate().map(|()| view)?)
    }
}

#[pyfunction]
pub fn encode_png(py: Python<'_>, size: [u32; 2], pixels: &[u8]) -> PyResult<Vec<u8>> {
    call(py, || Ok(tumble::picture::encode_png(size, pixels)?))
}

/// Whole or not at all.
#[pyfunction]
pub fn write_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    call(py, || Ok(tumble::output::write(path, contents)?))
}
