//! One run of one scene: its world, the CPU twin if there is one, and what is measured of them.

use std::time::Duration;

use glam::DVec3;
use web_time::Instant;

use super::edit::Edit;
use super::hand::Hand;
use super::lesson::{Lesson, Topic};
use super::probes::Probes;
use super::spread::Spread;
use crate::front_end::failure::Outcome;
use crate::front_end::input::{Device, GridOptions};
use crate::front_end::text::count;
use crate::render::{Camera, Grid, Legend, Renderer, Subject, View};
use crate::scene::{Scene, Simulation, Source};
use crate::{Backend, Batch, BodyHandle, BodyState, Contact, Error, Result, World};

pub struct Session {
    /// What a reset goes back to. A scene takes in the edits; a snapshot cannot.
    pub start: Source,
    grid_options: GridOptions,
    /// If there is a batch, this is empty and takes no steps.
    pub simulation: Simulation,
    /// It is only watched: nothing of it is read, picked or edited.
    pub batch: Option<(Batch, Grid)>,
    pub probes: Probes,
    pub lesson: Option<Lesson>,
    pub hand: Hand,
    /// The axis against the gravity that the scene began with. It stays when gravity is turned down to nothing.
    pub up: DVec3,
    /// That of the dynamic bodies, and when it is next to be worked out.
    spread: Option<(Spread, Instant)>,
    twin: Option<Twin>,
    /// The host's time for the last step, s.
    host_time: f64,
}

/// The CPU reference, run alongside from the same state and given the same edits.
struct Twin {
    simulation: Simulation,
    states: Vec<BodyState>,
}

impl Twin {
    fn change(&mut self, change: impl FnOnce(&mut Simulation) -> Result<()>) -> Result<()> {
        change(&mut self.simulation)?;
        self.states = self.simulation.world_mut().states()?;
        Ok(())
    }
}

impl Session {
    pub async fn new(
        mut start: Source,
        grid_options: GridOptions,
        topic: Option<&'static dyn Topic>,
        device: &Device,
    ) -> Outcome<Self> {
        let (simulation, batch, lesson) = begin(&mut start, &grid_options, topic, device).await?;
        let gravity = batch.as_ref().map_or(simulation.world(), |(batch, _)| batch.common()).settings().gravity;
        let up = Camera::default().upright_in(gravity).up;
        let (probes, hand) = (Probes::new(up), Hand::default());
        let mut session = Self {
            start,
            grid_options,
            simulation,
            batch,
            probes,
            lesson,
            hand,
            up,
            spread: None,
            twin: None,
            host_time: 0.0,
        };
        session.request()?;
        Ok(session)
    }

    pub async fn reset(&mut self, device: &Device) -> Outcome {
        let topic = self.lesson.as_ref().map(|lesson| lesson.topic);
        (self.simulation, self.batch, self.lesson) = begin(&mut self.start, &self.grid_options, topic, device).await?;
        (self.probes, self.hand, self.spread) = (Probes::new(self.up), Hand::default(), None);
        self.compare(self.is_comparing()).await?;
        Ok(self.request()?)
    }

    /// Asks for what is measured after each step.
    fn request(&mut self) -> Result<()> {
        if self.batch.is_some() {
            return Ok(());
        }
        let world = self.simulation.world_mut();
        self.probes.request(world, self.twin.as_ref().map(|twin| &twin.states[..]))?;
        self.lesson.as_mut().map_or(Ok(()), |lesson| lesson.request(world))
    }

    /// The range of the dynamic bodies' properties. Finding it takes a small share of the time in a world of any size.
    pub fn spread(&mut self) -> Spread {
        self.spread.take_if(|(_, due)| *due <= Instant::now());
        let world = self.simulation.world();
        let due = || Instant::now() + Duration::from_micros(20 * world.body_count() as u64);
        self.spread.get_or_insert_with(|| (Spread::of_dynamic(world), due())).0.clone()
    }

    /// For a batch, what its worlds have in common.
    pub fn world(&self) -> &World {
        self.batch.as_ref().map_or(self.simulation.world(), |(batch, _)| batch.common())
    }

    /// Its bodies, or a batch's worlds and those of each, in words.
    pub fn size(&self) -> String {
        let mean = self.batch.as_ref().map(|(batch, _)| batch.body_count() / batch.world_count());
        let bodies = count(mean.unwrap_or(self.world().body_count()));
        match &self.batch {
            Some((batch, _)) => format!("{} worlds of {bodies} bodies", count(batch.world_count())),
            None => format!("{bodies} bodies"),
        }
    }

    /// A camera that shows the bodies where they are now, or all of a batch's grid.
    pub async fn framing(&mut self, camera: Camera, size: [u32; 2]) -> Result<Camera> {
        match &self.batch {
            Some((_, grid)) => Ok(grid.framing(camera, size)),
            None => self.simulation.framing_async(camera, size).await,
        }
    }

    pub fn legend(&self, renderer: &mut Renderer, view: &View) -> Legend {
        let of_grid = self.batch.as_ref().and_then(|(batch, grid)| renderer.grid_legend(batch, grid, view).ok());
        of_grid.unwrap_or_else(|| renderer.legend(self.world(), view))
    }

    pub fn subject(&mut self) -> Subject<'_> {
        match &mut self.batch {
            Some((batch, grid)) => Subject::Grid(batch, grid),
            None => Subject::World(self.simulation.world_mut()),
        }
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.simulation.world_mut()
    }

    /// The scene as edited, unless this began from a snapshot.
    pub fn scene(&self) -> Option<&Scene> {
        self.start.scene()
    }

    pub async fn step(&mut self) -> Result<()> {
        let began = Instant::now();
        if let Some(edit) = self.probes.followed_state.and_then(|known| self.hand.steer(self.simulation.world(), known))
        {
            self.edit(&edit)?;
        }
        match &mut self.batch {
            Some((batch, _)) => batch.step_async().await?,
            None => self.simulation.step_async().await?,
        }
        if let Some(twin) = &mut self.twin {
            twin.change(Simulation::step)?;
        }
        self.request()?;
        self.host_time = began.elapsed().as_secs_f64();
        Ok(())
    }

    /// What a step costs the device or the host, whichever is slower, s. `None` if the device cannot tell.
    pub fn step_cost(&self) -> Option<f64> {
        let stages = &self.world().stats().stage_ms;
        (!stages.is_empty()).then(|| self.host_time.max(stages.iter().map(|(_, ms)| ms / 1e3).sum()))
    }

    pub fn edit(&mut self, edit: &Edit) -> Result<()> {
        edit.apply(self.world_mut())?;
        if edit.outlasts_reset() {
            self.spread = None;
        } else if let Some(lesson) = &mut self.lesson {
            lesson.disturb();
        }
        if let Some(scene) = self.start.scene_mut() {
            edit.keep_in(scene);
        }
        if let Some(twin) = &mut self.twin {
            // A region may have removed the twin's body a little sooner.
            twin.change(|simulation| match edit.apply(simulation.world_mut()) {
                Err(Error::StaleHandle(_)) => Ok(()),
                applied => applied,
            })?;
        }
        if matches!(edit, Edit::Pose(..)) {
            self.probes.request_followed(self.simulation.world_mut())?;
        }
        Ok(())
    }

    /// Takes in whatever the device has finished. It does not wait for the rest.
    pub fn collect(&mut self) -> Result<()> {
        // Nobody here listens for events, and they would pile up.
        if let Some((batch, _)) = &mut self.batch {
            return batch.poll().map(|()| drop(batch.take_events()));
        }
        self.world_mut().poll()?;
        self.world_mut().take_events();
        self.twin.as_mut().map(|twin| twin.simulation.world_mut().take_events());
        self.probes.collect(self.simulation.world_mut())?;
        self.lesson.as_mut().map_or(Ok(()), |lesson| lesson.collect(self.simulation.world_mut()))
    }

    pub fn is_waiting(&self) -> bool {
        let lesson_waits = self.lesson.as_ref().is_some_and(Lesson::is_waiting);
        lesson_waits || self.probes.is_waiting(self.world()) || self.world().steps_in_flight() > 0
    }

    pub fn follow(&mut self, body: Option<BodyHandle>) -> Result<()> {
        self.probes.follow(self.simulation.world_mut(), body)
    }

    pub fn fresh_contacts(&mut self, wanted: bool) -> Result<Option<Vec<Contact>>> {
        self.probes.fresh_contacts(self.simulation.world_mut(), wanted)
    }

    pub fn is_comparing(&self) -> bool {
        self.twin.is_some()
    }

    /// Starts the twin from the present state, or stops it. A world on the CPU has nothing to be compared with.
    pub async fn compare(&mut self, wanted: bool) -> Result<()> {
        self.twin = None;
        self.probes.forget_twin();
        if wanted && self.simulation.world().gpu().is_some() {
            let snapshot = self.simulation.snapshot_async().await?;
            let mut simulation = Simulation::resume(&snapshot, World::builder().backend(Backend::Cpu))?;
            self.twin = Some(Twin { states: simulation.world_mut().states()?, simulation });
        }
        Ok(())
    }

    /// The twin's bodies that have visibly parted from the world's.
    pub fn ghosts(&self) -> Vec<BodyState> {
        self.twin.as_ref().map_or(Vec::new(), |twin| self.probes.agreement.ghosts(&twin.states))
    }
}

async fn begin(
    start: &mut Source,
    grid: &GridOptions,
    topic: Option<&'static dyn Topic>,
    device: &Device,
) -> Outcome<(Simulation, Option<(Batch, Grid)>, Option<Lesson>)> {
    let lesson = topic.zip(start.scene_mut()).map(|(topic, scene)| Lesson::new(topic, scene));
    // Without timestamps, stages could be timed only by waiting for each.
    let timed = device.gpu.as_ref().is_none_or(|gpu| gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY));
    let builder = device.builder().profile(timed);
    let batch = grid.start(start, builder.clone()).await?;
    let simulation = match batch {
        Some(_) => Simulation::new(&Scene::default(), World::builder().backend(Backend::Cpu))?,
        None => start.start_async(builder).await?,
    };
    Ok((simulation, batch, lesson))
}
