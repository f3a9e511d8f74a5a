//! A run that draws pictures.

mod cast;

use std::path::PathBuf;

use super::layer_files::{Layer, LayerFiles};
use super::{Overlay, RunError, check_positive, warn_of_tuning};
use crate::gpu::block_on;
use crate::output::{self, Draft, extension_of};
use crate::picture::{Animation, digits_for, encode_png, put_in_place};
use crate::render::{Camera, Grid, Legend, Renderer, Subject, View};
use crate::scene::Simulation;
use crate::{Batch, Error, Result};
use cast::{Cast, InGrid};

/// A GIF's frames are about this far apart unless [`Film::every`] is given, s.
const GIF_INTERVAL: f64 = 1.0 / 30.0;
/// A minute at the default `dt`. A film that is meant to run until it is stopped must still begin.
const MOST_REHEARSED: u64 = 3600;

type LegendPainter = fn(Vec<u8>, [u32; 2], &Legend) -> Vec<u8>;

/// Steps a simulation and draws it: the last step as a `.png`, or many steps as an [`Animation`].
///
/// ```
/// use tumble::render::{Camera, Renderer, View};
/// use tumble::run::Film;
/// use tumble::scene::Loader;
/// use tumble::{Gpu, World};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
/// let (gpu, size) = (Gpu::new()?, [96, 64]);
/// let mut simulation = Loader::new().open("bounce", None, None)?.start(World::builder().gpu(gpu.clone()))?;
/// let view = View::new(simulation.framing(Camera::default(), size)?);
/// let film = Film::new(folder.join("bounce.gif"), view, size).steps(10);
/// assert_eq!(film.execute(&mut Renderer::new(&gpu), &mut simulation, |_| true)?.frames, 6);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Film {
    path: PathBuf,
    view: View,
    size: [u32; 2],
    steps: u64,
    every: Option<u64>,
    contacts: bool,
    paint_legend: Option<LegendPainter>,
    /// Whether the camera's target, and its distance, are chosen to show the action.
    chooses: [bool; 2],
    layers: Vec<(Layer, PathBuf)>,
}

/// What a [`Film`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Footage {
    /// How many pictures were drawn.
    pub frames: u64,
    /// The pictures in order, and then the depth and id images.
    pub files: Vec<PathBuf>,
    /// The one that the last was drawn with.
    pub camera: Camera,
}

impl Film {
    /// A picture of the simulation as it is, `size` pixels wide and high. The path ends with `.png` or `.gif`.
    pub fn new(path: impl Into<PathBuf>, view: View, size: [u32; 2]) -> Self {
        Self {
            path: path.into(),
            view,
            size,
            steps: 0,
            every: None,
            contacts: false,
            paint_legend: None,
            chooses: [false; 2],
            layers: Vec::new(),
        }
    }

    /// How many further steps to take.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Draws the first step and every so many after it, as well as the last. Without this, a `.gif` gets about 30
    /// frames a simulated second, and a `.png` the last step alone.
    pub fn every(self, steps: u64) -> Self {
        Self { every: Some(steps), ..self }
    }

    /// Marks contact points and normals.
    pub fn contacts(self, contacts: bool) -> Self {
        Self { contacts, ..self }
    }

    /// Passes each picture's RGBA pixels, size and legend through `paint`. The library has no font to letter it with.
    pub fn paint_legend(self, paint: fn(Vec<u8>, [u32; 2], &Legend) -> Vec<u8>) -> Self {
        Self { paint_legend: Some(paint), ..self }
    }

    /// Chooses the camera's `target`, its `distance` or both to show the action, in place of the view's own.
    ///
    /// A still frames its one step. A film holds one camera that shows all its steps, so it first *rehearses* up to
    /// 3,600 of them on a copy of the simulation. With no steps to take, the view is left as it is.
    pub fn frame_action(self, target: bool, distance: bool) -> Self {
        Self { chooses: [target, distance], ..self }
    }

    /// Also writes each frame's [depths](crate::render::Layers::depths), as `.npy` or `.pfm`. The frames of a film are
    /// numbered as a sequence of pictures is.
    pub fn depth(mut self, path: impl Into<PathBuf>) -> Self {
        self.layers.push((Layer::Depth, path.into()));
        self
    }

    /// As [`depth`](Self::depth), for the [ids](crate::render::Layers::ids), as `.png` or `.npy`.
    pub fn ids(mut self, path: impl Into<PathBuf>) -> Self {
        self.layers.push((Layer::Ids, path.into()));
        self
    }

    /// How many steps [`execute`](Self::execute) takes and counts, those of a rehearsal included.
    pub fn total_steps(&self) -> u64 {
        self.steps.saturating_add(self.rehearsed_steps())
    }

    /// Runs, and writes the files. `go_on` is as the [module](super) describes it.
    pub fn execute(
        &self,
        renderer: &mut Renderer,
        simulation: &mut Simulation,
        go_on: impl FnMut(u64) -> bool,
    ) -> Result<Footage, RunError> {
        self.execute_with(renderer, simulation, &mut (), go_on)
    }

    /// As [`execute`](Self::execute), with marks of your own in the pictures.
    pub fn execute_with(
        &self,
        renderer: &mut Renderer,
        simulation: &mut Simulation,
        overlay: &mut dyn Overlay,
        go_on: impl FnMut(u64) -> bool,
    ) -> Result<Footage, RunError> {
        self.shoot(renderer, simulation, overlay, go_on)
    }

    /// As [`execute`](Self::execute), for a batch's worlds side by side. If the camera is to
    /// [frame the action](Self::frame_action), the grid is [fitted](Grid::fit) to that too. A world that fails stands
    /// still, and is warned of at the end.
    pub fn execute_batch(
        &self,
        renderer: &mut Renderer,
        batch: &mut Batch,
        grid: &mut Grid,
        go_on: impl FnMut(u64) -> bool,
    ) -> Result<Footage, RunError> {
        let footage = self.shoot(renderer, &mut InGrid { batch, grid }, &mut (), go_on)?;
        if let [first, others @ ..] = &batch.failures()?[..] {
            log::warn!("failed worlds stand still in the pictures, {} in all: {}", 1 + others.len(), first.error);
        }
        Ok(footage)
    }

    fn shoot(
        &self,
        renderer: &mut Renderer,
        cast: &mut impl Cast,
        overlay: &mut dyn Overlay,
        mut go_on: impl FnMut(u64) -> bool,
    ) -> Result<Footage, RunError> {
        check_positive("every", self.every)?;
        let (first_step, dt) = (cast.world().step_count(), cast.world().settings().dt);
        let every = self.every.unwrap_or(((GIF_INTERVAL / dt).round() as u64).max(1));
        let mut reel = self.new_reel(every, dt)?;
        warn_of_tuning(cast.world(), &mut None);

        let (mut view, mut last_frame) = (self.view.clone(), None);
        let mut step_and_draw = || {
            if self.rehearsed_steps() > 0 {
                self.aim(
                    &mut view.camera,
                    cast.framing(self.view.camera, self.size, self.rehearsed_steps(), &mut go_on)?,
                );
            }
            for done in 0.. {
                if let Subject::World(world) = cast.subject() {
                    overlay.observe(world)?;
                }
                let is_last = done == self.steps || !go_on(self.rehearsed_steps() + done);
                if is_last && self.is_still() && self.frames_action() {
                    let framed = cast.framing(view.camera, self.size, 0, &mut go_on)?;
                    self.aim(&mut view.camera, framed);
                }
                if is_last || (!self.is_still() && done.is_multiple_of(every)) {
                    overlay.prepare(renderer, &mut view, self.size);
                    self.draw(renderer, cast, &view, overlay, &mut reel)?;
                    last_frame = Some(first_step + done);
                }
                if is_last {
                    break;
                }
                cast.step()?;
            }
            Ok(())
        };
        let ended = step_and_draw();
        let (frames, failed) = (reel.frames, |cause| RunError::during(cause, cast.world(), first_step));
        match ended {
            Ok(()) => Ok(Footage { frames, files: reel.finish(false).map_err(failed)?, camera: view.camera }),
            Err(cause) => Err(failed(cause).saving(last_frame, || reel.finish(true))),
        }
    }

    fn is_still(&self) -> bool {
        self.every.is_none() && extension_of(&self.path) == "png"
    }

    fn frames_action(&self) -> bool {
        self.chooses.contains(&true) && self.steps > 0
    }

    fn rehearsed_steps(&self) -> u64 {
        if self.frames_action() && !self.is_still() { self.steps.min(MOST_REHEARSED) } else { 0 }
    }

    /// Refuses a bad path.
    fn new_reel(&self, every: u64, dt: f64) -> Result<Reel> {
        let frames = self.steps.div_ceil(every).saturating_add(1);
        let (animation, digits) = if self.is_still() {
            output::check(&self.path).map(|()| (None, None))?
        } else {
            let animation = Animation::create(&self.path, self.size, every as f64 * dt)?.expecting(frames);
            (Some(animation), Some(digits_for(frames)))
        };
        let mut taken = vec![std::path::absolute(&self.path).ok()];
        let layers = self.layers.iter().map(|(layer, path)| {
            let whole_path = std::path::absolute(path).ok();
            if taken.contains(&whole_path) {
                return Err(Error::file(path, None, "is named for two images: give each a name of its own"));
            }
            taken.push(whole_path);
            LayerFiles::create(*layer, path, digits)
        });
        Ok(Reel { animation, still: None, layers: layers.collect::<Result<_>>()?, frames: 0 })
    }

    fn aim(&self, camera: &mut Camera, framed: Camera) {
        let [target, distance] = self.chooses;
        let mut aimed = View::new(*camera);
        aimed.camera.target = if target { framed.target } else { camera.target };
        aimed.camera.distance = if distance { framed.distance } else { camera.distance };
        // A body that has flown beyond any camera's reach is not followed.
        if aimed.validate().is_ok() {
            *camera = aimed.camera;
        }
    }

    fn draw(
        &self,
        renderer: &mut Renderer,
        cast: &mut impl Cast,
        view: &View,
        overlay: &mut dyn Overlay,
        reel: &mut Reel,
    ) -> Result<()> {
        if self.contacts {
            renderer.set_contacts(&cast.contacts()?);
        }
        let mut pixels =
            overlay.paint(block_on(renderer.picture_of(&mut cast.subject(), view, self.size))?, view, self.size);
        if let Some(paint) = self.paint_legend {
            let legend = match cast.subject() {
                Subject::World(world) => renderer.legend(world, view),
                Subject::Grid(batch, grid) => renderer.grid_legend(batch, grid, view)?,
            };
            pixels = paint(pixels, self.size, &legend);
        }
        if !reel.layers.is_empty() {
            let layers = block_on(renderer.layers_of(&mut cast.subject(), view, self.size))?;
            reel.layers.iter_mut().try_for_each(|files| files.add_frame(&layers))?;
        }
        match &mut reel.animation {
            Some(animation) => animation.add_frame(pixels)?,
            None => {
                reel.still = Some((output::draft_of(&self.path, &encode_png(self.size, &pixels)?)?, self.path.clone()))
            }
        }
        reel.frames += 1;
        Ok(())
    }
}

/// The frames so far, whose files all appear together.
struct Reel {
    animation: Option<Animation>,
    still: Option<(Draft, PathBuf)>,
    layers: Vec<LayerFiles>,
    frames: u64,
}

impl Reel {
    /// The files of a run that failed are `partial`, and replace nothing.
    fn finish(self, partial: bool) -> Result<Vec<PathBuf>> {
        let mut drafts = self.animation.map_or(Ok(Vec::new()), |animation| animation.into_drafts(partial))?;
        drafts.extend(self.still);
        drafts.extend(self.layers.into_iter().flat_map(|files| files.finish(self.frames, partial)));
        put_in_place(drafts)
    }
}
