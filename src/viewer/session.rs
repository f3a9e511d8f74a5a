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
use crate::front_end::input::Device;
use crate::render::Camera;
use crate::scene::{Scene, Simulation, Source};
use crate::{Backend, BodyHandle, BodyState, Contact, Error, Result, World};

pub struct Session {
    /// What a reset goes back to. A scene takes in the edits; a snapshot cannot.
    pub start: Source,
    pub simulation: Simulation,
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
    pub async fn new(mut start: Source, topic: Option<&'static dyn Topic>, device: &Device) -> Outcome<Self> {
        let (simulation, lesson) = begin(&mut start, topic, device).await?;
        let gravity = simulation.world().settings().gravity;
        let up = Camera::default().upright_in(gravity).up;
        let (probes, hand) = (Probes::new(up), Hand::default());
        let mut session =
            Self { start, simulation, probes, lesson, hand, up, spread: None, twin: None, host_time: 0.0 };
        session.request()?;
        Ok(session)
    }

    pub async fn reset(&mut self, device: &Device) -> Outcome {
        let topic = self.lesson.as_ref().map(|lesson| lesson.topic);
        (self.simulation, self.lesson) = begin(&mut self.start, topic, device).await?;
        (self.probes, self.hand, self.spread) = (Probes::new(self.up), Hand::default(), None);
        self.compare(self.is_comparing()).await?;
        Ok(self.request()?)
    }

    /// Asks for what is measured after each step.
    fn request(&mut self) -> Result<()> {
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

    pub fn world(&self) -> &World {
        self.simulation.world()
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
        self.simulation.step_async().await?;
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
        self.world_mut().poll()?;
        // Nobody here listens for events, and they would pile up.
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
        if wanted && self.world().gpu().is_some() {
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
    topic: Option<&'static dyn Topic>,
    device: &Device,
) -> Outcome<(Simulation, Option<Lesson>)> {
    let lesson = topic.zip(start.scene_mut()).map(|(topic, scene)| Lesson::new(topic, scene));
    // Without timestamps, stages could be timed only by waiting for each.
    let timed = device.gpu.as_ref().is_none_or(|gpu| gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY));
    Ok((start.start_async(device.builder().profile(timed)).await?, lesson))
}
