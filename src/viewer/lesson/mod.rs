//! The four experiments as lessons: what each measures, what the textbook says that it should, and what is drawn to
//! show it.
//!
//! Every word and figure is worked out from the scene as it was started, and a change to the scene starts it again.
//! Where a formula's assumptions do not hold, its value is left out and a caveat says why.

mod bounce;
mod drawing;
mod ice;
pub mod paint;
mod plough;
mod sheet;
mod slide;
mod stack;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::Path;

use glam::DVec3;

use crate::render::{Camera, View};
use crate::scene::{Scene, Source};
use crate::{BodyState, Contact, Readback, Result, World};

use super::chart::{Chart, Sample};
use super::edit::Property;
use crate::front_end::failure::Outcome;
use crate::front_end::input::SceneOptions;
use crate::front_end::look::Look;
pub use drawing::{Drawing, Stage};
pub use sheet::Sheet;
pub use slide::Slide;
use trial::Trial;

/// A lesson reads every body after every step, so a larger scene is shown as any other.
const MOST_BODIES: usize = 500;
/// Narrow, so that a metre is nearly as long at the back of the scene as at the front. In degrees.
const FIELD_OF_VIEW: f64 = 16.0;
/// The pitch of a camera that compares heights, in degrees.
const SIDE_ON: f64 = 3.0;

pub const TOPICS: [&dyn Topic; 4] = [&bounce::Bounce, &stack::Stack, &plough::Plough, &ice::Ice];

/// One experiment. In each, body 0 is the ground, the plane y = 0.
pub trait Topic: Sync {
    /// That of its built-in scene.
    fn name(&self) -> &'static str;

    /// Colours the bodies, renames those whose names tell their properties, and makes room for their labels.
    fn dress(&self, scene: &mut Scene);

    fn control(&self, scene: &Scene) -> Control;

    /// Gives the control this value, and keeps every other edit.
    fn vary(&self, scene: &mut Scene, value: f64);

    fn sheet(&self, trial: &Trial) -> Sheet;

    /// An empty plot.
    fn chart(&self) -> Chart;

    fn samples(&self, trial: &Trial) -> Vec<Sample>;

    /// The points that leave trails.
    fn tracked(&self, _: &Trial) -> Vec<DVec3> {
        Vec::new()
    }

    /// Whether it measures contact forces.
    fn needs_contacts(&self) -> bool {
        false
    }

    /// How many it needs, if the engine's own choice would show in the table's figures.
    fn substeps(&self) -> Option<u32> {
        None
    }

    /// The camera's angle above the ground, in degrees.
    fn pitch(&self) -> f64;

    fn stage(&self, trial: &Trial) -> Stage;

    fn draw(&self, trial: &Trial, sheet: &Sheet, drawing: &mut Drawing);
}

/// The slider of an experiment's own parameter.
pub struct Control {
    pub label: &'static str,
    pub range: RangeInclusive<f64>,
    pub is_count: bool,
    /// The least and the greatest, which differ once edits have left the scene with no single value.
    pub values: [f64; 2],
}

/// The lesson of a scene that has just been opened, if it has one. The scene is set up for it.
pub fn topic_of(name: &Path, options: &SceneOptions, source: &mut Source) -> Option<&'static dyn Topic> {
    let topic = TOPICS.into_iter().find(|topic| name.as_os_str().eq_ignore_ascii_case(topic.name()))?;
    let scene = source.scene_mut().filter(|scene| scene.bodies.len() <= MOST_BODIES)?;
    let original = Scene::built_in(topic.name(), options.count, options.seed.unwrap_or(1)).ok()?;
    if !differs_only_in_sliders(scene, original) {
        log::warn!(
            "`{}` is shown without its lesson, which allows overrides only of masses, materials, damping, \
             vertical gravity, dt, substeps and sleeping",
            topic.name()
        );
        return None;
    }
    // A sleeper keeps the forces that it had as it fell asleep, while it was still settling.
    let mut keys = options.set.iter().filter_map(|text| text.split('=').next());
    if topic.needs_contacts() && !keys.any(|key| key.trim().ends_with("sleeping")) {
        scene.settings.sleeping = false;
    }
    scene.settings.substeps = scene.settings.substeps.or(topic.substeps());
    Some(topic)
}

fn differs_only_in_sliders(scene: &Scene, mut original: Scene) -> bool {
    for (own, edited) in original.bodies.iter_mut().zip(&scene.bodies) {
        Property::ALL.into_iter().for_each(|property| property.set(own, property.of(edited)));
        // An override of every body gives these to the ground too, where they do nothing.
        (own.mass, own.linear_damping, own.angular_damping) =
            (edited.mass, edited.linear_damping, edited.angular_damping);
    }
    let (own, edited) = (&mut original.settings, &scene.settings);
    (own.gravity.y, own.dt, own.substeps, own.sleeping) =
        (edited.gravity.y, edited.dt, edited.substeps, edited.sleeping);
    original.to_toml() == scene.to_toml()
}

struct Request {
    time: f64,
    states: Readback<Vec<BodyState>>,
    contacts: Option<Readback<Vec<Contact>>>,
}

/// One run of an experiment.
pub struct Lesson {
    pub topic: &'static dyn Topic,
    pub chart: Chart,
    trial: Trial,
    requests: VecDeque<Request>,
    disturbed: bool,
}

impl Lesson {
    /// Dresses the scene, from which the world is then to be started.
    pub fn new(topic: &'static dyn Topic, scene: &mut Scene) -> Self {
        topic.dress(scene);
        let trial = Trial::new(scene.clone());
        Self { topic, chart: topic.chart(), trial, requests: VecDeque::new(), disturbed: false }
    }

    /// Asks for the world's state. Call it at the start and after every step.
    pub fn request(&mut self, world: &mut World) -> Result<()> {
        let contacts = self.topic.needs_contacts().then(|| world.read_contacts()).transpose()?;
        self.requests.push_back(Request { time: world.time(), states: world.read_states()?, contacts });
        Ok(())
    }

    /// Takes in what has arrived.
    pub fn collect(&mut self, world: &mut World) -> Result<()> {
        while let Some(request) = self.requests.front_mut() {
            let Some(states) = request.states.try_take(world)? else { break };
            // Answers come in order, and the contacts were asked for first.
            let contacts = request.contacts.as_mut().map(|contacts| contacts.try_take(world)).transpose()?.flatten();
            self.trial.observe(request.time, &states, &contacts.unwrap_or_default());
            self.trial.extend_trails(self.topic.tracked(&self.trial));
            self.chart.push(request.time, self.topic.samples(&self.trial));
            self.requests.pop_front();
        }
        Ok(())
    }

    pub fn is_waiting(&self) -> bool {
        !self.requests.is_empty()
    }

    /// Notes that a body has been thrown, dropped or dragged.
    pub fn disturb(&mut self) {
        self.disturbed = true;
    }

    /// Sets the simulated time that the picture shows, which a readback may lag.
    pub fn show_at(&mut self, time: f64) {
        self.trial.shown_time = time;
    }

    pub fn control(&self) -> Control {
        self.topic.control(&self.trial.scene)
    }

    pub fn sheet(&self) -> Sheet {
        let mut sheet = self.topic.sheet(&self.trial);
        sheet.rule_out_if(self.disturbed, "You have joined in, so the textbook no longer applies. R starts again.");
        sheet
    }

    /// Square on to the experiment, so that heights and distances can be compared. It has yet to be aimed.
    pub fn camera(&self) -> Camera {
        let mut camera = Camera::default();
        [camera.yaw, camera.pitch, camera.field_of_view] =
            [0.0, self.topic.pitch(), FIELD_OF_VIEW].map(f64::to_radians);
        camera
    }

    /// The camera, aimed to show the experiment in a picture of `size` points.
    pub fn framed(&self, camera: Camera, size: [u32; 2]) -> Camera {
        let size = egui::vec2(size[0] as f32, size[1] as f32);
        self.stage().framed_by(camera, egui::Rect::from_min_size(egui::Pos2::ZERO, size), size)
    }

    /// The view that was asked for, with whatever was left out chosen for the lesson. Its ruler takes the grid's place.
    pub fn view(&self, look: &Look, size: [u32; 2]) -> Outcome<View> {
        let mut view = look.view_through(self.framed(look.turn(self.camera()), size))?;
        (view.grid, view.shadows) = (false, self.has_shadows());
        Ok(view)
    }

    /// Seen from the side, a shadow on the ground behind the ruler looks like something that has a height on it.
    pub fn has_shadows(&self) -> bool {
        self.topic.pitch() > SIDE_ON
    }

    /// What the camera should show now.
    pub fn stage(&self) -> Stage {
        self.topic.stage(&self.trial)
    }

    /// For a picture that is `height` points high.
    pub fn drawing(&self, camera: &Camera, height: f32) -> Drawing {
        let mut drawing = Drawing::new(camera, height);
        self.topic.draw(&self.trial, &self.sheet(), &mut drawing);
        drawing
    }
}
