//! Each world of a batch gives the very bits of a lone world that is told the same.

use tumble::{Batch, ContactEvent, Joint, JointHandle, Material, Motor, Part, Ray, Snapshot};

use crate::seeded::*;
use crate::support::*;

crate::on_both_backends!(
    worlds_that_differ_are_as_if_alone,
    worlds_at_different_levels_are_as_if_alone,
    jointed_worlds_follow_their_own_motors,
    any_scene_under_any_kicks_and_resets_is_as_if_alone,
    a_reset_world_is_a_new_one,
    sleeping_worlds_wake_one_by_one,
    a_runaway_world_is_stopped_and_can_be_reset,
    a_crowded_world_is_refined_or_stopped_alone,
    bad_writes_are_refused_whole,
    a_saved_batch_resumes_exactly_whole_or_world_by_world,
);

pub type Joints = Vec<(Option<usize>, usize, Joint)>;

/// A batch, and beside it a lone world for each of its worlds. Every write goes to both.
pub struct Twins {
    backend: Backend,
    settings: Settings,
    bodies: Vec<Body>,
    joints: Joints,
    pub batch: Batch,
    pub lone: Vec<Lone>,
}

pub struct Lone {
    pub world: World,
    pub bodies: Vec<BodyHandle>,
    joints: Vec<JointHandle>,
    /// The batch's step count when it began.
    first_step: u64,
}

impl Twins {
    pub fn new(backend: Backend, settings: Settings, worlds: usize, bodies: Vec<Body>, joints: Joints) -> Self {
        let batch = Batch::new(builder(backend).settings(settings.clone()), worlds, bodies.clone(), joints.clone());
        let mut twins = Self { backend, settings, bodies, joints, batch: batch.unwrap(), lone: Vec::new() };
        twins.lone = (0..worlds).map(|_| twins.new_lone()).collect();
        twins
    }

    fn new_lone(&self) -> Lone {
        let (mut world, bodies) = world(self.backend, self.settings.clone(), self.bodies.clone());
        let joints = self.joints.iter().map(|(a, b, joint)| (a.map(|a| bodies[a]), bodies[*b], joint.clone()));
        let joints = world.add_joints(joints).unwrap();
        // This settles the tuning before anything is written, as a batch does.
        world.warm_up().unwrap();
        Lone { world, bodies, joints, first_step: self.batch.common().step_count() }
    }

    pub fn set_velocity(&mut self, world: usize, body: usize, linear: DVec3, angular: DVec3) {
        self.batch.set_velocities(world, body, &[(linear, angular)]).unwrap();
        let lone = &mut self.lone[world];
        lone.world.set_velocity(lone.bodies[body], linear, angular).unwrap();
    }

    pub fn reset(&mut self, world: usize) {
        self.batch.reset(world).unwrap();
        self.lone[world] = self.new_lone();
    }

    /// Takes the steps with several in flight, and compares all that can be read. Returns the number of events.
    #[track_caller]
    pub fn run(&mut self, steps: usize) -> usize {
        (0..steps).for_each(|_| self.batch.step().unwrap());
        let mut rng = fastrand::Rng::with_seed(5);
        let rays: Vec<Ray> = (0..20).map(|_| Ray::new([0.3, 2.5, 0.2], random_vector(&mut rng))).collect();
        let hits = self.batch.cast_rays(.., &rays.repeat(self.lone.len())).unwrap();
        let (events, step) = (self.batch.take_events(), self.batch.common().step_count());
        for (index, Lone { world, bodies, first_step, .. }) in self.lone.iter_mut().enumerate() {
            let at = format!("world {index} at step {step}");
            let states = run(world, steps);
            assert_eq!(self.batch.states(index, ..).unwrap(), states, "{at}");
            assert_eq!(self.batch.joint_states(index, ..).unwrap(), world.joint_states().unwrap(), "{at}");
            assert_eq!(
                self.batch.contacts(index).unwrap()[0],
                world.read_contacts().unwrap().wait(world).unwrap(),
                "{at}"
            );
            let forces = world.read_contact_forces(bodies).unwrap().wait(world).unwrap();
            assert_eq!(self.batch.contact_forces(index, ..).unwrap(), forces, "{at}");
            let own_hits = world.cast_rays(&rays).unwrap().wait(world).unwrap();
            assert_eq!(hits[index * rays.len()..][..rays.len()], own_hits, "{at}");
            let gist = |event: &ContactEvent, first: u64| (first + event.step, event.kind, event.sensor, event.contact);
            let own = events.iter().filter(|(world, _)| *world == index).map(|(_, event)| gist(event, 0));
            let alone: Vec<_> = world.take_events().iter().map(|event| gist(event, *first_step)).collect();
            assert_eq!(own.collect::<Vec<_>>(), alone, "{at}");
            for (pose, state) in self.batch.poses(index).unwrap().iter().zip(&states) {
                let position = DVec3::new(pose[0].into(), pose[1].into(), pose[2].into());
                assert_below(position.distance(state.position), 1e-6 * (1.0 + position.length()));
                assert_eq!(pose[3..], state.rotation.as_quat().to_array(), "{at}");
            }
        }
        events.len()
    }
}

/// Starts with room for one contact, so that buffers overflow; and reports events, so that they overflow late too.
pub fn cramped() -> Settings {
    Settings::default().with_contact_capacity(1).with_event_threshold(1.0)
}

/// Over a mesh: several kinds of shape, a sensor, a kinematic paddle and a compound. The last two make a reach.
pub fn medley() -> Vec<Body> {
    let corners = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [9.0, 0.0, 9.0], [-9.0, 0.0, 9.0]].map(DVec3::from);
    let ground = Shape::mesh(&corners, &[[0, 2, 1], [0, 3, 2]]).unwrap();
    let dumbbell = Shape::compound([-0.5, 0.5].map(|x| Part::new(Shape::sphere(0.3)).at([x, 0.0, 0.0]))).unwrap();
    let mut rng = fastrand::Rng::with_seed(2);
    let falling = (0..8).map(|i| {
        let place = [1.2 * f64::from(i % 2), 0.8 + 1.2 * f64::from(i / 4), 1.2 * f64::from(i / 2 % 2)];
        let body = if i % 3 == 0 { ball(0.4, place) } else { cube(0.7, place) };
        body.with_rotation(random_turn(&mut rng)).with_restitution(0.2)
    });
    let others = [
        Body::fixed(ground),
        Body::fixed(Shape::cuboid([3.0, 0.4, 3.0])).at([0.5, 0.6, 0.5]).with_sensor(true),
        Body::kinematic(Shape::cuboid([0.3, 1.0, 4.0])).at([-1.0, 0.5, 0.5]).with_velocity([0.5, 0.0, 0.0]),
        Body::dynamic(dumbbell).at([0.5, 3.2, 0.5]),
    ];
    others.into_iter().chain(falling).collect()
}

fn worlds_that_differ_are_as_if_alone(backend: Backend) {
    let mut twins = Twins::new(backend, cramped(), 5, medley(), Vec::new());
    let masses = [40.0, 9000.0, 700.0, 3.0];
    twins.batch.set_masses([1, 2], [5, 4], &masses).unwrap();
    for (mass, (world, body)) in masses.into_iter().zip([(1, 5), (1, 4), (2, 5), (2, 4)]) {
        let lone = &mut twins.lone[world];
        lone.world.set_mass(lone.bodies[body], tumble::Mass::Total(mass)).unwrap();
    }
    twins.set_velocity(3, 3, DVec3::new(0.0, -30.0, 0.0), DVec3::new(0.0, 5.0, 20.0));
    let events = twins.run(25);

    let mut slippery = Material::default();
    (slippery.friction, slippery.restitution) = (0.02, 0.7);
    let (pose, push) = ((DVec3::new(0.4, 2.0, 0.4), DQuat::from_rotation_z(0.3)), DVec3::new(9e4, 0.0, 1e3));
    twins.batch.set_materials(2, [0, 5], &[slippery; 2]).unwrap();
    twins.batch.set_poses(4, 6, &[pose]).unwrap();
    twins.batch.apply_forces(1, 7, &[(push, push / 9.0)]).unwrap();
    let [_, pushed, icy, _, moved] = &mut twins.lone[..] else { unreachable!() };
    [0, 5].into_iter().for_each(|body| icy.world.set_material(icy.bodies[body], slippery).unwrap());
    moved.world.set_pose(moved.bodies[6], pose.0, pose.1).unwrap();
    pushed.world.apply_central_force(pushed.bodies[7], push).unwrap();
    pushed.world.apply_torque(pushed.bodies[7], push / 9.0).unwrap();
    assert!(events + twins.run(35) > 50);

    let ends = twins.batch.states(.., 3..12).unwrap();
    assert!(ends.chunks(9).skip(1).all(|own| *own != ends[..9]), "the worlds must really differ");
    assert!(backend == Backend::Cpu || twins.batch.common().stats().replays > 0);
}

/// Bullets that bounce between two walls, and a cube that rests on a jointed one.
pub fn range() -> (Vec<Body>, Joints) {
    let wall = |x: f64| Body::fixed(Shape::cuboid([0.2, 9.0, 9.0])).at([x, 0.0, 0.0]);
    let bullet = |z: f64| ball(0.1, [0.0, 0.5, z]).with_restitution(0.6);
    let stack = [cube(0.2, [0.0, 0.1, 2.0]), cube(0.2, [0.03, 0.3, 2.0]), ball(0.1, [0.5, 2.0, -2.0])];
    let bodies = [Body::fixed(Shape::Plane), wall(-2.0), wall(2.0), bullet(0.0), bullet(0.5)].into_iter().chain(stack);
    let ropes = [-0.5, 0.4].map(|z| (None, 7, Joint::rod([0.0, 2.5, z - 2.0], [0.5, 2.0, -2.0])));
    (bodies.collect(), ropes.into())
}

fn worlds_at_different_levels_are_as_if_alone(backend: Backend) {
    let (bodies, joints) = range();
    let mut twins = Twins::new(backend, cramped().with_substeps(12), 5, bodies, joints);
    twins.run(2);
    for (world, speed) in [(0, 900.0), (2, 130.0), (3, 300.0)] {
        twins.set_velocity(world, 3, DVec3::new(speed, 0.0, 0.0), DVec3::ZERO);
    }
    [1, 1, 5].into_iter().for_each(|steps| _ = twins.run(steps));
    twins.set_velocity(2, 4, DVec3::new(-500.0, 0.0, 0.0), DVec3::ZERO);
    twins.reset(3);
    [3, 14, 2].into_iter().for_each(|steps| _ = twins.run(steps));
    let mut taken: Vec<u64> = twins.lone.iter().map(|lone| lone.world.stats().internal_steps).collect();
    taken.sort_unstable();
    taken.dedup();
    assert!(taken.len() >= 4, "the worlds must really be refined differently: {taken:?}");
}

fn jointed_worlds_follow_their_own_motors(backend: Backend) {
    let link = |x: f64| Body::dynamic(Shape::cuboid([0.9, 0.3, 0.3])).at([x, 1.0, 0.0]);
    let bodies = vec![Body::fixed(Shape::Plane), link(0.5), link(1.5), link(2.5), cube(0.5, [1.5, 1.6, 0.0])];
    let hinge = |x: f64| Joint::hinge([x, 1.0, 0.0], DVec3::Z);
    // The rope closes a loop, and so is solved with the contacts.
    let rope = Joint::rope([0.5, 1.0, 0.0], [2.5, 1.0, 0.0]);
    let joints = vec![(None, 1, hinge(0.0)), (Some(1), 2, hinge(1.0)), (Some(2), 3, hinge(2.0)), (Some(1), 3, rope)];
    let mut twins = Twins::new(backend, Settings::default(), 3, bodies, joints);
    for round in 0..4 {
        let motors = [0.2, -0.3, 0.5, 0.1].map(|angle| Motor::position(angle * f64::from(round / 2 + 1), 1e5, 1e4));
        twins.batch.set_motors(1..3, [0, 1], &motors).unwrap();
        for (lone, motors) in twins.lone[1..].iter_mut().zip(motors.chunks(2)) {
            (0..2).for_each(|joint| lone.world.set_motor(lone.joints[joint], motors[joint]).unwrap());
        }
        twins.run(10);
    }
    let angles: Vec<f64> = twins.batch.joint_states(.., 0).unwrap().iter().map(|joint| joint.coordinate).collect();
    assert!(angles[0] < 0.0 && 0.1 < angles[1] && angles[1] < angles[2], "{angles:?}");
    twins.reset(0);
    twins.run(10);
}

/// Small bodies have several base steps, and the kicks put the worlds at every level.
fn any_scene_under_any_kicks_and_resets_is_as_if_alone(backend: Backend) {
    for_seeds(2, |rng| {
        let (size, worlds) = (pick(rng, &[0.06, 1.0]), rng.usize(1..5));
        let walls = [DVec3::Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::NEG_Y].map(|normal| {
            Body::fixed(Shape::Plane).with_rotation(DQuat::from_rotation_arc(DVec3::Y, normal)).at(-2.0 * size * normal)
        });
        let loose = (0..6).map(|_| any_body(rng, size, 0.3).at(1.3 * size * random_vector(rng)));
        let bodies: Vec<Body> = loose.chain(walls).collect();
        let joints = vec![(Some(0), 1, Joint::rope(bodies[0].position, bodies[1].position))];
        let mut twins = Twins::new(backend, cramped().with_event_threshold(0.0), worlds, bodies, joints);
        for _ in 0..8 {
            for world in 0..worlds {
                let velocity = random_vector(rng) * size * pick(rng, &[1.0, 100.0, 400.0, 1500.0]);
                match rng.u32(..6) {
                    0 => twins.reset(world),
                    1 | 2 => twins.set_velocity(world, rng.usize(2..6), velocity, 9.0 * random_vector(rng)),
                    _ => {}
                }
            }
            twins.run(rng.usize(..5));
        }
        None
    });
}

fn a_reset_world_is_a_new_one(backend: Backend) {
    // One cube rests on the ground from the start, so that a contact from before the reset could outlive it.
    let bodies = medley().into_iter().chain([cube(1.0, [5.0, 0.5, 5.0])]).collect();
    let mut twins = Twins::new(backend, cramped(), 4, bodies, Vec::new());
    twins.run(30);
    twins.batch.apply_forces(1, 5, &[(DVec3::splat(1e5), DVec3::ZERO)]).unwrap();
    twins.reset(1);
    twins.reset(3);
    twins.run(0);
    twins.run(20);

    twins.batch.set_masses(2, 12, &[7.0]).unwrap();
    twins.batch.reset([2, 0, 2]).unwrap();
    (0..10).for_each(|_| twins.batch.step().unwrap());
    let forces = twins.batch.contact_forces([2, 0], 12).unwrap();
    assert_near(forces[0].y, 7.0 * G, 0.1 * G);
    assert_near(forces[1].y, 1000.0 * G, 10.0 * G);
}

fn sleeping_worlds_wake_one_by_one(backend: Backend) {
    let mut twins = Twins::new(backend, Settings::default(), 3, column(3, 1.0), Vec::new());
    twins.set_velocity(1, 3, DVec3::new(0.0, 2.0, 0.0), DVec3::ZERO);
    twins.run(130);
    assert_eq!(twins.batch.common().stats().awake, 0);
    twins.set_velocity(2, 3, DVec3::X, DVec3::ZERO);
    twins.run(10);
    assert_eq!(twins.batch.common().stats().awake, 3);
    twins.run(100);
    twins.reset(0);
    twins.run(5);
}

fn a_runaway_world_is_stopped_and_can_be_reset(backend: Backend) {
    let (mut bodies, joints) = range();
    bodies.push(ball(0.1, [0.0, 30.0, 0.0]).named("rocket").with_mass(1e-6));
    let mut twins = Twins::new(backend, Settings::default(), 3, bodies, joints);
    twins.run(3);
    twins.batch.apply_forces(2, 8, &[(DVec3::new(0.0, 1e18, 0.0), DVec3::ZERO)]).unwrap();
    let mut failed = twins.lone.pop().unwrap();
    failed.world.apply_central_force(failed.bodies[8], [0.0, 1e18, 0.0]).unwrap();
    let error = failed.world.step().and_then(|()| failed.world.wait()).unwrap_err();
    let stop_after = |twins: &mut Twins, steps| {
        (0..steps).for_each(|_| twins.batch.step().unwrap());
        for (index, lone) in twins.lone.iter_mut().enumerate() {
            assert_eq!(twins.batch.states(index, ..).unwrap(), run(&mut lone.world, steps));
        }
        twins.batch.states(2, 7).unwrap()
    };
    assert_eq!(stop_after(&mut twins, 2), stop_after(&mut twins, 9));
    let failures = twins.batch.failures().unwrap();
    let [failure] = &failures[..] else { panic!("{failures:?}") };
    assert!(failure.world == 2 && matches!(failure.error, Error::NonFinite { step: 4, .. }), "{failure:?}");
    assert_eq!(failure.error.to_string(), error.to_string().replacen(" is no", " of world 2 is no", 1));
    let hits = twins.batch.cast_rays([1, 2], &[Ray::new([1.0, 1.0, 1.0], DVec3::NEG_Y); 2]).unwrap();
    assert!(hits[0].is_some() && hits[1].is_none());

    twins.lone.push(failed);
    twins.reset(2);
    assert!(twins.batch.failures().unwrap().is_empty());
    twins.run(8);
}

fn a_crowded_world_is_refined_or_stopped_alone(backend: Backend) {
    let place = |i: u32| (DVec3::new((i % 13).into(), (i / 13 % 13).into(), (i / 169).into()) - 6.0) * 0.022;
    let places: Vec<DVec3> = (0..13 * 13 * 13).map(place).collect();
    let bodies: Vec<Body> = places.iter().map(|&place| ball(0.01, place.into())).collect();
    let mut batch = Batch::new(builder(backend).settings(weightless()), 3, bodies.clone(), []).unwrap();
    let burst: Vec<_> = places.iter().map(|&place| ((place + 0.14) * 300.0, DVec3::ZERO)).collect();
    batch.set_velocities(0, .., &burst).unwrap();
    batch.set_poses(1, .., &vec![(DVec3::ZERO, DQuat::IDENTITY); places.len()]).unwrap();
    batch.step().unwrap();

    let failures = batch.failures().unwrap();
    let [failure] = &failures[..] else { panic!("{failures:?}") };
    assert!(failure.world == 1 && matches!(failure.error, Error::Crowded { step: 1, .. }), "{failure:?}");
    let bursting = bodies.iter().zip(&burst).map(|(body, (velocity, _))| body.clone().with_velocity(*velocity));
    let (mut alone, _) = world(backend, weightless(), bursting);
    assert!(batch.states(0, ..).unwrap() == run(&mut alone, 1) && alone.stats().internal_steps > 1);
    assert!(batch.states(2, ..).unwrap() == after(backend, weightless(), bodies, 1));
}

fn a_saved_batch_resumes_exactly_whole_or_world_by_world(backend: Backend) {
    let (mut bodies, mut joints) = range();
    bodies.extend([ball(0.1, [0.0, 30.0, 0.0]).with_mass(1e-6), cube(0.2, [1.0, 1.0, 1.0])]);
    joints.push((None, 9, Joint::hinge([1.0; 3], DVec3::Y)));
    let mut batch = Batch::new(builder(backend).settings(cramped().with_substeps(12)), 5, bodies, joints).unwrap();
    let mut icy = Material::default();
    icy.friction = 0.01;
    batch.set_masses(1, [6, 7], &[90.0, 0.2]).unwrap();
    batch.set_materials(1, 5, &[icy]).unwrap();
    batch.set_motors(1, 2, &[Motor::velocity(3.0)]).unwrap();
    batch.set_velocities([0, 1], [3, 5], &[400.0, 0.0, 0.0, 1.0].map(|x| (x * DVec3::X, DVec3::ZERO))).unwrap();
    batch.apply_forces(2, 8, &[(1e18 * DVec3::Y, DVec3::ZERO)]).unwrap();
    (0..4).for_each(|_| batch.step().unwrap());
    batch.reset(3).unwrap();
    batch.apply_forces(4, 6, &[(900.0 * DVec3::Z, DVec3::ZERO)]).unwrap();

    let bytes = batch.snapshot().unwrap().to_bytes();
    let load = || Snapshot::from_bytes(&bytes).unwrap();
    let mut resumed = builder(backend).restore_batch(&load()).unwrap();
    batch.take_events();
    let [whole, again] = [&mut batch, &mut resumed].map(|batch| {
        (0..6).for_each(|_| batch.step().unwrap());
        let failures: Vec<String> = batch.failures().unwrap().iter().map(|it| it.error.to_string()).collect();
        (batch.states([0, 1, 3, 4], ..).unwrap(), batch.take_events(), failures, batch.common().step_count())
    });
    assert!(whole == again && whole.2.len() == 1 && !whole.1.is_empty());
    for (world, states) in [0, 1, 3, 4].into_iter().zip(whole.0.chunks(10)) {
        let mut alone = builder(backend).restore(&load().into_world(world).unwrap()).unwrap();
        assert_eq!(run(&mut alone, 6), states, "world {world}");
    }
    let [whole, again] = [&mut batch, &mut resumed].map(|batch| {
        batch.reset(1..3).unwrap();
        (0..3).for_each(|_| batch.step().unwrap());
        batch.states(.., ..).unwrap()
    });
    assert_eq!(whole, again);

    let refusals = [
        (builder(backend).restore(&load()).map(drop), "a batch of 5 worlds"),
        (load().into_world(2).map(drop), "has failed"),
        (load().into_world(5).map(drop), "the batch has 5"),
        (builder(backend).restore_batch(&load().into_world(0).unwrap()).map(drop), "lone world"),
    ];
    refusals
        .into_iter()
        .for_each(|(outcome, words)| assert!(outcome.unwrap_err().to_string().contains(words), "{words}"));
}

fn bad_writes_are_refused_whole(backend: Backend) {
    let mut twins = Twins::new(backend, Settings::default(), 2, column(2, 1.0), Vec::new());
    let (batch, fast) = (&mut twins.batch, (DVec3::X, DVec3::ZERO));
    let bouncy = Material::default().with_restitution(1.5);
    let refusals = [
        (batch.set_velocities(.., 1, &[fast, (DVec3::NAN, DVec3::ZERO)]), "velocity of body 1 in world 1 is NaN"),
        (batch.set_velocities(.., 1..3, &[fast; 3]), "values are 3 for 2 worlds of 2 bodies: give 4"),
        (batch.set_velocities([1, 1], 1, &[fast; 2]), "worlds include 1 twice"),
        (batch.set_velocities(0, 0, &[fast]), "static"),
        (batch.set_masses(0, [1, 2], &[5.0, -1.0]), "mass of body 2 in world 0 is -1"),
        (batch.set_masses(0, 0, &[5.0]), "not dynamic"),
        (batch.apply_forces(0, 0, &[fast]), "not dynamic"),
        (batch.set_poses(0, 1, &[(DVec3::ZERO, DQuat::from_array([0.0; 4]))]), "rotation"),
        (batch.set_materials(0, 1, &[bouncy]), "restitution of body 1 in world 0 is 1.5"),
        (batch.set_motors(0, 0, &[Motor::velocity(1.0)]), "joints include 0, and there are 0"),
        (batch.reset(0..usize::MAX), "worlds include 2, and there are 2"),
        (batch.states(0, 3).map(drop), "bodies include 3, and there are 3"),
        (batch.cast_rays(.., &[Ray::new(DVec3::ZERO, DVec3::X)]).map(drop), "rays are 1 for 2 worlds"),
    ];
    for (outcome, words) in refusals {
        let error = outcome.unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(words), "{error}");
    }
    batch.reset(0..0).unwrap();
    assert!(batch.poses(0..0).unwrap().is_empty() && batch.cast_rays(0..0, &[]).unwrap().is_empty());
    twins.run(5);
}

#[test]
fn what_a_batch_cannot_hold_is_refused() {
    let new = |worlds, bodies: Vec<Body>, joints: Joints| Batch::new(builder(Backend::Cpu), worlds, bodies, joints);
    let refusals = [
        (new(0, column(1, 1.0), vec![]), "worlds is 0"),
        (new(2, vec![], vec![]), "no body"),
        (new(400_000, column(99, 1.0), vec![]), "use at most 80000 worlds"),
        (new(2, column(1, 1.0), vec![(None, 2, Joint::fixed([0.0; 3]))]), "is on body 2"),
    ];
    for (outcome, words) in refusals {
        let error = outcome.unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(words), "{error}");
    }
}

/// There are enough manifolds for the spatial order to be renewed, and more worlds than a workgroup has lanes.
#[test]
fn many_worlds_take_the_dispatches_of_one() {
    let bodies = || (0..8).map(|i| cube(1.0, [f64::from(i % 2), 0.6 + f64::from(i / 2), 0.0])).chain([floor()]);
    let mut batch = Batch::new(builder(Backend::Gpu).settings(awake()), 300, bodies(), []).unwrap();
    let (mut alone, _) = world(Backend::Gpu, awake(), bodies());
    (0..20).for_each(|_| batch.step().unwrap());
    let end = run(&mut alone, 20);
    assert!(batch.states(.., ..).unwrap().chunks(9).all(|own| own == end));
    assert!(batch.common().stats().manifolds > 4096);
    assert_eq!(batch.common().stats().dispatches, alone.stats().dispatches);
}
