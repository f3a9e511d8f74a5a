//! A batch of a scene, and beside it a lone simulation for each of its worlds.

use tumble::scene::{Scene, Simulation};
use tumble::{Batch, Contact, EventKind, JointBreak, Mass, Ray, Snapshot};

use crate::support::*;

/// Whatever is done to a world of the batch is done to its lone twin too.
pub struct Twins {
    backend: Backend,
    scene: Scene,
    pub batch: Batch,
    pub lone: Vec<Lone>,
    /// What the batch has reported since the last comparison.
    reported: Vec<Reports>,
}

pub struct Lone {
    pub simulation: Simulation,
    /// The batch's step count when it began.
    first_step: u64,
    has_failed: bool,
    /// By id, those that a reset keeps.
    masses: Vec<(u32, f64)>,
    reported: Reports,
}

/// Each with the batch's step.
#[derive(Clone, Debug, Default, PartialEq)]
struct Reports {
    events: Vec<(u64, EventKind, Contact)>,
    samples: Vec<(u64, Vec<f64>)>,
}

impl Lone {
    fn new(scene: &Scene, backend: Backend, first_step: u64) -> Self {
        let mut simulation = Simulation::new(scene, builder(backend)).unwrap();
        simulation.world_mut().warm_up().unwrap();
        simulation.keep_samples();
        Self { simulation, first_step, has_failed: false, masses: Vec::new(), reported: Reports::default() }
    }

    fn take_reports(&mut self) {
        if self.has_failed {
            return;
        }
        self.simulation.world_mut().wait().unwrap();
        let events = self.simulation.world_mut().take_events().into_iter();
        self.reported.events.extend(events.map(|it| (self.first_step + it.step, it.kind, it.contact)));
        let samples = self.simulation.take_samples().unwrap().into_iter();
        self.reported.samples.extend(samples.map(|it| (self.first_step + it.step, it.values)));
    }
}

impl Twins {
    /// Buffers start with room for one contact, so that they overflow; and events are on, so that they overflow late too.
    pub fn new(backend: Backend, text: &str, worlds: usize) -> Self {
        let mut scene = Scene::from_toml(text).unwrap();
        scene.settings = scene.settings.with_contact_capacity(1).with_event_threshold(1.0);
        let mut batch = scene.batch(builder(backend), worlds).unwrap();
        batch.keep_samples();
        let lone = (0..worlds).map(|_| Lone::new(&scene, backend, 0)).collect();
        Self { backend, scene, batch, lone, reported: vec![Reports::default(); worlds] }
    }

    /// The lone world, and the body in this slot of it.
    pub fn alone(&mut self, world: usize, slot: usize) -> (&mut World, BodyHandle) {
        let world = self.lone[world].simulation.world_mut();
        let body = world.handle_at(slot as u32).unwrap();
        (world, body)
    }

    pub fn kick(&mut self, world: usize, slot: usize, velocity: [f64; 3]) {
        self.batch.set_velocities(world, slot, &[(velocity.into(), DVec3::Y)]).unwrap();
        let (world, body) = self.alone(world, slot);
        world.set_velocity(body, velocity, DVec3::Y).unwrap();
    }

    /// For a body of the scene.
    pub fn weigh(&mut self, world: usize, slot: usize, mass: f64) {
        self.batch.set_masses(world, slot, &[mass]).unwrap();
        self.lone[world].masses.push((slot as u32, mass));
        let (world, body) = self.alone(world, slot);
        world.set_mass(body, Mass::Total(mass)).unwrap();
    }

    /// Makes the world fail in its next step. It is not compared again until it is reset.
    pub fn blow_up(&mut self, world: usize, slot: usize) {
        self.batch.apply_forces(world, slot, &[(1e18 * DVec3::Y, DVec3::ZERO)]).unwrap();
        self.lone[world].has_failed = true;
    }

    pub fn reset(&mut self, world: usize) {
        if self.lone[world].has_failed {
            self.take_reports();
            (self.reported[world], self.lone[world].reported) = Default::default();
        }
        self.batch.reset(world).unwrap();
        self.lone[world].take_reports();
        let new = Lone::new(&self.scene, self.backend, self.batch.common().step_count());
        let old = std::mem::replace(&mut self.lone[world], new);
        for &(slot, mass) in &old.masses {
            let (world, body) = self.alone(world, slot as usize);
            world.set_mass(body, Mass::Total(mass)).unwrap();
        }
        (self.lone[world].masses, self.lone[world].reported) = (old.masses, old.reported);
    }

    /// Puts the batch through a file. Its world `chosen` also replaces its lone twin.
    pub fn resume(&mut self, chosen: usize) {
        self.compare();
        let bytes = self.batch.snapshot().unwrap().to_bytes();
        let load = || Snapshot::from_bytes(&bytes).unwrap();
        self.batch = builder(self.backend).restore_batch(&load()).unwrap();
        self.batch.keep_samples();
        let alone = Snapshot::from_bytes(&load().into_world(chosen).unwrap().to_bytes()).unwrap();
        self.lone[chosen].simulation = Simulation::resume(&alone, builder(self.backend)).unwrap();
        self.lone[chosen].simulation.keep_samples();
    }

    /// Replaces every world, and every twin, by a copy of this twin. No reset may follow.
    pub fn copy(&mut self, chosen: usize) {
        let snapshot = Snapshot::from_bytes(&self.lone[chosen].simulation.snapshot().unwrap().to_bytes()).unwrap();
        self.batch = builder(self.backend).restore_copies(&snapshot, self.lone.len()).unwrap();
        self.batch.keep_samples();
        for (lone, reported) in self.lone.iter_mut().zip(&mut self.reported) {
            lone.simulation = Simulation::resume(&snapshot, builder(self.backend)).unwrap();
            lone.simulation.keep_samples();
            (lone.first_step, lone.reported, *reported) = Default::default();
        }
    }

    /// It leaves the steps in flight.
    pub fn step(&mut self, steps: usize) {
        for _ in 0..steps {
            // It must yield, and suit an executor that moves it between threads.
            let step: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = Box::pin(self.batch.step_async());
            pollster::block_on(step).unwrap();
        }
        for lone in self.lone.iter_mut().filter(|lone| !lone.has_failed) {
            (0..steps).for_each(|_| lone.simulation.step().unwrap());
        }
    }

    #[track_caller]
    pub fn run(&mut self, steps: usize) {
        self.step(steps);
        self.compare();
    }

    fn take_reports(&mut self) {
        let batch = &mut self.batch;
        batch.wait().unwrap();
        for (world, event) in batch.take_events() {
            self.reported[world].events.push((event.step, event.kind, event.contact));
        }
        for step in batch.take_samples().unwrap() {
            self.reported.iter_mut().zip(step).for_each(|(own, sample)| own.samples.push((sample.step, sample.values)));
        }
    }

    /// Compares all that can be read.
    #[track_caller]
    pub fn compare(&mut self) {
        self.take_reports();
        let batch = &mut self.batch;
        let failed: Vec<usize> = batch.failures().unwrap().iter().map(|failure| failure.world).collect();
        for (index, lone) in self.lone.iter_mut().enumerate() {
            let at = format!("world {index} at step {}", batch.common().step_count());
            assert_eq!(failed.contains(&index), lone.has_failed, "{at}");
            lone.take_reports();
            let reports = [&mut self.reported[index], &mut lone.reported].map(std::mem::take);
            if !lone.has_failed {
                assert_alike(batch, index, lone, &at);
                assert_eq!(reports[0].events, reports[1].events, "{at}");
                assert_eq!(reports[0].samples, reports[1].samples, "{at}");
            }
        }
    }
}

#[track_caller]
fn assert_alike(batch: &mut Batch, index: usize, lone: &mut Lone, at: &str) {
    let Lone { simulation, first_step, .. } = lone;
    let counts = [batch.emitted(index), batch.removed(index), batch.waiting(index)].map(|count| count.unwrap()[0]);
    assert_eq!(counts, [simulation.emitted(), simulation.removed(), simulation.waiting()], "{at}");
    let latest = batch.latest_samples(index).unwrap().remove(0);
    assert_eq!(latest.map(|it| it.values), simulation.latest_sample().unwrap().map(|it| it.values), "{at}");

    let world = simulation.world_mut();
    let (states, poses) = (batch.states(index, ..).unwrap(), batch.poses(index).unwrap());
    let (forces, mut alone) = (batch.contact_forces(index, ..).unwrap(), world.states().unwrap());
    alone.sort_by_key(|state| state.handle.slot());
    let handles: Vec<BodyHandle> = alone.iter().map(|state| state.handle).collect();
    let mut alone = alone.into_iter().zip(world.read_contact_forces(&handles).unwrap().wait(world).unwrap()).peekable();
    assert_eq!([states.len(), poses.len(), forces.len()], [batch.slot_count(); 3]);
    for (slot, described) in batch.bodies(index, ..).unwrap().into_iter().enumerate() {
        let (state, pose, force) = (states[slot], poses[slot], forces[slot]);
        match alone.next_if(|(state, _)| state.handle.slot() as usize == slot) {
            Some(alone) => {
                assert_eq!((state, force), alone, "{at}");
                assert_eq!(pose[3..], state.rotation.as_quat().to_array(), "{at}");
                assert_eq!(described.unwrap().1.name, world.body(alone.0.handle).unwrap().name, "{at}");
            }
            None => {
                assert!(described.is_none() && state.handle.id() == u64::MAX, "{at}");
                assert!(state.position.is_nan() && force.is_nan() && pose.iter().all(|it| it.is_nan()), "{at}");
            }
        }
    }
    assert!(alone.next().is_none(), "{at}");

    let mut joints = batch.joint_states(index, ..).unwrap();
    joints.retain(|joint| !(joint.broken && joint.coordinate.is_nan()));
    assert_eq!(joints, world.joint_states().unwrap(), "{at}");
    let gist = |broken: &JointBreak, first_step: u64| (first_step + broken.step, broken.joint);
    let breaks: Vec<_> = batch.broken_joints(index).unwrap()[0].iter().map(|it| gist(it, 0)).collect();
    assert_eq!(breaks, world.broken_joints().iter().map(|it| gist(it, *first_step)).collect::<Vec<_>>(), "{at}");
    assert_eq!(batch.contacts(index).unwrap()[0], world.read_contacts().unwrap().wait(world).unwrap(), "{at}");
    let mut rng = fastrand::Rng::with_seed(5);
    let rays: Vec<Ray> = (0..30).map(|_| Ray::new([0.3, 2.5, 0.2], random_vector(&mut rng) - DVec3::Y)).collect();
    assert_eq!(batch.cast_rays(index, &rays).unwrap(), world.cast_rays(&rays).unwrap().wait(world).unwrap(), "{at}");
}
