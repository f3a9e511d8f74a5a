//! What a film steps and draws: a simulation, or a grid of a batch's worlds.

use crate::gpu::block_on;
use crate::render::{Action, Camera, Grid, Subject};
use crate::scene::Simulation;
use crate::{Backend, Batch, Contact, Result, World, WorldBuilder};

/// How often in a rehearsal the bodies are read.
const MOMENTS_OBSERVED: u64 = 40;

type GoOn<'a> = &'a mut dyn FnMut(u64) -> bool;

pub trait Cast {
    /// The one that has the settings and the clock.
    fn world(&self) -> &World;

    fn step(&mut self) -> Result<()>;

    fn subject(&mut self) -> Subject<'_>;

    /// Where they are in the picture.
    fn contacts(&mut self) -> Result<Vec<Contact>>;

    /// A camera that shows the action now and in the next so many steps. Those are rehearsed on a copy. Runs repeat
    /// exactly, so that goes where the film will.
    fn framing(&mut self, camera: Camera, size: [u32; 2], steps: u64, go_on: GoOn) -> Result<Camera>;
}

impl Cast for Simulation {
    fn world(&self) -> &World {
        self.world()
    }

    fn step(&mut self) -> Result<()> {
        self.step()
    }

    fn subject(&mut self) -> Subject<'_> {
        Subject::World(self.world_mut())
    }

    fn contacts(&mut self) -> Result<Vec<Contact>> {
        self.world_mut().read_contacts()?.wait(self.world_mut())
    }

    fn framing(&mut self, camera: Camera, size: [u32; 2], steps: u64, go_on: GoOn) -> Result<Camera> {
        let mut action = Action::new(&camera);
        let mut observe = |simulation: &mut Simulation| {
            if simulation.is_emitting() {
                simulation.emitter_markers().for_each(|marker| action.include(&marker));
            }
            let states = simulation.world_mut().states()?;
            action.take_in(simulation.world(), &states)
        };
        observe(self)?;
        if steps > 0 {
            let copy = Simulation::resume(&self.snapshot()?, beside(self.world()))?;
            rehearse(copy, Simulation::step, observe, steps, go_on);
        }
        Ok(action.framing(camera, size))
    }
}

pub struct InGrid<'a> {
    pub batch: &'a mut Batch,
    pub grid: &'a mut Grid,
}

impl Cast for InGrid<'_> {
    fn world(&self) -> &World {
        self.batch.common()
    }

    fn step(&mut self) -> Result<()> {
        self.batch.step()
    }

    fn subject(&mut self) -> Subject<'_> {
        Subject::Grid(self.batch, self.grid)
    }

    fn contacts(&mut self) -> Result<Vec<Contact>> {
        let worlds: Vec<usize> = self.grid.worlds.iter().map(|&world| world as usize).collect();
        let in_cell = |(cell, contacts): (usize, Vec<Contact>)| {
            let offset = self.grid.offset(cell);
            contacts.into_iter().map(move |contact| Contact { point: contact.point + offset, ..contact })
        };
        Ok(self.batch.contacts(worlds)?.into_iter().enumerate().flat_map(in_cell).collect())
    }

    fn framing(&mut self, camera: Camera, size: [u32; 2], steps: u64, go_on: GoOn) -> Result<Camera> {
        let Self { batch, grid } = self;
        let mut action = grid.new_action(batch);
        block_on(grid.observe(&mut action, batch))?;
        if steps > 0 {
            let copy = beside(batch.common()).restore_batch(&batch.snapshot()?)?;
            rehearse(copy, Batch::step, |copy| block_on(grid.observe(&mut action, copy)), steps, go_on);
        }
        grid.fit_to(&action, batch);
        Ok(grid.framing(camera, size))
    }
}

/// For another world on the same device.
fn beside(world: &World) -> WorldBuilder {
    match world.gpu() {
        Some(gpu) => World::builder().gpu(gpu.clone()),
        None => World::builder().backend(Backend::Cpu),
    }
}

fn rehearse<T>(
    mut copy: T,
    step: fn(&mut T) -> Result<()>,
    mut observe: impl FnMut(&mut T) -> Result<()>,
    steps: u64,
    go_on: GoOn,
) {
    for done in (0..steps).take_while(|done| go_on(*done)) {
        let is_due = (steps - 1 - done).is_multiple_of(steps.div_ceil(MOMENTS_OBSERVED));
        // The film will fail at the same step, and report it once its frames up to there are drawn.
        if step(&mut copy).is_err() || (is_due && observe(&mut copy).is_err()) {
            break;
        }
    }
}
