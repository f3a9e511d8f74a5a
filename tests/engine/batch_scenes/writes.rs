//! What is written to a world: when it is sent, which body it reaches, and what of it a reset keeps.

use tumble::scene::Scene;
use tumble::{Batch, Gauge, Material, Motor, Ray, Selection, Snapshot};

use super::parts::*;
use super::twins::Twins;
use crate::support::*;

crate::on_both_backends!(
    nothing_that_is_done_to_one_world_changes_anothers_bits,
    widening_for_one_world_leaves_the_others_as_if_alone,
    a_reset_keeps_what_was_written_and_undoes_what_events_changed,
    what_is_written_to_a_body_that_has_gone_waits_for_the_reset,
    a_pinned_slot_stands_only_for_the_body_that_it_began_with,
);

const CUBE: &str = "
[[body]]
name = 'cube'
shape = { type = 'box', size = [1, 1, 1] }
mass = 1
";

const BOUNCE: &str = "[[event]]\ntime = 0.03\nbody = 'cube'\nrestitution = 0.9\n";

/// The cube goes with its hinge, and later a grain takes its slot.
const REMOVAL: &str = "
[[joint]]
type = 'hinge'
b = 'cube'
anchor = [0, 0, 0]
axis = [0, 0, 1]
[[event]]
time = 0.03
body = 'cube'
remove = true
[[emitter]]
name = 'grain'
shape = { type = 'sphere', radius = 0.1 }
mass = 2
start = 0.4
rate = 60
count = 1
min = [3, 0, 0]
max = [4, 1, 1]
";

fn batch_of(backend: Backend, parts: &[&str]) -> Batch {
    Scene::from_toml(&parts.concat()).unwrap().batch(builder(backend), 2).unwrap()
}

fn step(batch: &mut Batch, steps: usize) {
    (0..steps).for_each(|_| batch.step().unwrap());
}

fn through_a_file(backend: Backend, batch: &mut Batch) -> Batch {
    builder(backend).restore_batch(&Snapshot::from_bytes(&batch.snapshot().unwrap().to_bytes()).unwrap()).unwrap()
}

fn nothing_that_is_done_to_one_world_changes_anothers_bits(backend: Backend) {
    let calls: [fn(&mut Batch); 11] = [
        |_| (),
        |batch| _ = batch.states(0, ..).unwrap(),
        |batch| _ = batch.poses(0).unwrap(),
        |batch| _ = batch.joint_states(0, ..).unwrap(),
        |batch| _ = batch.contact_forces(0, ..).unwrap(),
        |batch| _ = batch.contacts(0).unwrap(),
        |batch| _ = batch.cast_rays(0, &[Ray::new([0.0, 5.0, 0.0], -DVec3::Y)]).unwrap(),
        |batch| _ = batch.read_gauges(0, &[Gauge::Load(batch.common().handle_at(0).unwrap())]).unwrap(),
        |batch| _ = (batch.failures().unwrap(), batch.broken_joints(0).unwrap(), batch.latest_samples(0).unwrap()),
        |batch| batch.set_masses(0, 0, &[3.0]).unwrap(),
        |batch| batch.reset(0).unwrap(),
    ];
    for parts in [&[CUBE][..], &[CUBE, BOUNCE]] {
        let ends = calls.map(|call| {
            let (mut batch, mut rng) = (batch_of(backend, parts), fastrand::Rng::with_seed(1));
            batch.add_gauges(&[Gauge::Load(batch.common().handle_at(0).unwrap())]).unwrap();
            let mut push = || [(100.0 * random_vector(&mut rng), random_vector(&mut rng))];
            for _ in 0..10 {
                batch.apply_forces(1, 0, &push()).unwrap();
                call(&mut batch);
                batch.apply_forces(1, 0, &push()).unwrap();
                batch.step().unwrap();
            }
            batch.states(1, 0).unwrap()[0]
        });
        (0..).zip(ends).for_each(|(call, end)| assert_eq!(end, ends[0], "call {call} in {parts:?}"));
    }
}

/// World 0 gains a collider and then needs a pose. That is tried in each step around the one in which world 1, which is being
/// written to, retires a broken joint.
fn widening_for_one_world_leaves_the_others_as_if_alone(backend: Backend) {
    for delay in 0..3 {
        let mut twins = Twins::new(backend, &[RANGE, MACHINE, FRAIL, EVENTS].concat(), 2);
        twins.step(delay);
        twins.reset(1);
        for step in 0..14 - delay {
            twins.weigh(1, 8, 400.0 + step as f64);
            twins.kick(1, 7, [0.3, 0.0, 0.0]);
            twins.step(1);
        }
        twins.compare();
        assert_eq!(twins.batch.broken_joints(1).unwrap()[0].len(), 1);
    }
}

fn a_reset_keeps_what_was_written_and_undoes_what_events_changed(backend: Backend) {
    let (mut batch, plain) = (batch_of(backend, &[CUBE, BOUNCE]), Material::default());
    step(&mut batch, 4);
    batch.change_materials(.., 0, &[0.1, 0.2], |own, &friction| own.with_friction(friction)).unwrap();
    batch.change_materials(1, 0, &[0.9], |own, &restitution| own.with_restitution(restitution)).unwrap();
    let bouncy = [0.1, 0.2].map(|friction| plain.with_friction(friction).with_restitution(0.9));
    assert_eq!(batch.materials(.., 0).unwrap(), bouncy);
    for mut batch in [through_a_file(backend, &mut batch), batch] {
        batch.reset(..).unwrap();
        assert_eq!(batch.materials(.., 0).unwrap(), [plain.with_friction(0.1), bouncy[1]]);
    }
}

fn what_is_written_to_a_body_that_has_gone_waits_for_the_reset(backend: Backend) {
    let mut batch = batch_of(backend, &[CUBE, REMOVAL]);
    let (materials, motors) = ([0.1, 0.2].map(|it| Material::default().with_friction(it)), [Motor::velocity(2.0); 2]);
    step(&mut batch, 4);
    batch.set_masses(.., 0, &[5.0, 6.0]).unwrap();
    batch.set_materials(.., 0, &materials).unwrap();
    batch.set_motors(.., 0, &motors).unwrap();
    let refusal = batch.set_masses(.., 0, &[7.0, -1.0]).unwrap_err().to_string();
    assert!(refusal.contains("mass of body 0 in world 1"), "{refusal}");

    // Writing back what was read changes nothing.
    batch.set_masses(.., 0, &batch.masses(.., 0).unwrap()).unwrap();
    batch.set_materials(.., 0, &batch.materials(.., 0).unwrap()).unwrap();
    assert_eq!(batch.joints(1, 0).unwrap()[0].motor, Some(motors[1]));
    for mut batch in [through_a_file(backend, &mut batch), batch] {
        batch.reset(..).unwrap();
        assert_eq!(batch.masses(.., 0).unwrap(), [5.0, 6.0]);
        assert_eq!(batch.materials(.., 0).unwrap(), materials);
        step(&mut batch, 1);
        batch.joint_states(.., 0).unwrap().iter().for_each(|hinge| assert_near(hinge.speed, 2.0, 0.05));
    }
}

fn a_pinned_slot_stands_only_for_the_body_that_it_began_with(backend: Backend) {
    let (mut batch, cube) = (batch_of(backend, &[CUBE, REMOVAL]), || Selection::from(0).pinning([0]));
    step(&mut batch, 30);
    batch.reset(1).unwrap();
    let grain = batch.states(0, 0).unwrap()[0];
    assert_eq!(grain.handle.id(), 1);
    assert!(batch.states(0, cube()).unwrap()[0].position.is_nan() && batch.bodies(0, cube()).unwrap()[0].is_none());
    assert!(batch.contact_forces(0, cube()).unwrap()[0].is_nan() && batch.masses(0, cube()).unwrap()[0].is_nan());

    batch.set_velocities(.., cube(), &[(DVec3::X, DVec3::ZERO); 2]).unwrap();
    batch.set_masses(.., cube(), &[5.0, 6.0]).unwrap();
    assert_eq!(batch.states(0, 0).unwrap(), [grain]);
    assert_eq!(batch.states(1, cube()).unwrap()[0].velocity, DVec3::X);
    assert_eq!(batch.masses(.., 0).unwrap(), [2.0, 6.0]);
    batch.set_masses(0, 0, &[3.0]).unwrap();
    batch.reset(0).unwrap();
    assert_eq!(batch.masses(.., 0).unwrap(), [5.0, 6.0]);
}
