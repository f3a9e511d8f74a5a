//! A world of a batch may be given materials that need other kernels than its scene does.

use tumble::{Batch, Combine, Joint, Material, Motor, Snapshot};

use crate::batches::{Twins, cramped, range};
use crate::support::*;

crate::on_both_backends!(
    materials_that_the_scene_lacks_are_as_if_alone,
    sleeping_worlds_do_not_hold_up_a_bouncing_one,
    a_saved_world_keeps_its_kernels,
);

fn coat(twins: &mut Twins, world: usize, body: usize, material: Material) {
    twins.batch.set_materials(world, body, &[material]).unwrap();
    let lone = &mut twins.lone[world];
    lone.world.set_material(lone.bodies[body], material).unwrap();
}

/// One for each kind of kernel, and one that needs them all.
fn unusual() -> [Material; 4] {
    let mut ruled = Material::default().with_friction(0.05);
    ruled.friction_combine = Some(Combine::Minimum);
    let plain = Material::default();
    let all = ruled.with_restitution(0.3).with_rolling_resistance(0.1);
    [plain.with_restitution(0.8), plain.with_rolling_resistance(0.3), ruled, all]
}

/// The bodies of [`range`], with no restitution, and with a bullet that falls and rolls.
fn plain_range(backend: Backend, worlds: usize) -> Twins {
    let (bodies, joints) = range();
    let mut bodies: Vec<Body> = bodies.into_iter().map(|body| body.with_restitution(0.0)).collect();
    bodies[3].velocity = DVec3::new(1.0, -3.0, 0.0);
    Twins::new(backend, cramped().with_substeps(12), worlds, bodies, joints)
}

fn materials_that_the_scene_lacks_are_as_if_alone(backend: Backend) {
    let mut twins = plain_range(backend, 6);
    twins.run(2);
    (1..).zip(unusual()).for_each(|(world, material)| coat(&mut twins, world, 3, material));
    twins.run(14);
    let ends = twins.batch.states(.., 3).unwrap();
    assert!(ends[5] == ends[0] && (1..5).all(|world| !ends[..world].contains(&ends[world])), "{ends:?}");

    // Worlds of several variants are at several levels, and one has lost the material that gave it its variant.
    for (world, speed) in [(0, 130.0), (1, 900.0), (4, 300.0)] {
        twins.set_velocity(world, 4, DVec3::new(speed, 0.0, 0.0), DVec3::ZERO);
    }
    coat(&mut twins, 2, 3, Material::default());
    [1, 4].into_iter().for_each(|steps| _ = twins.run(steps));
    twins.reset(1);
    coat(&mut twins, 1, 3, unusual()[0]);
    twins.run(10);
}

fn sleeping_worlds_do_not_hold_up_a_bouncing_one(backend: Backend) {
    let mut twins = Twins::new(backend, Settings::default(), 4, column(1, 1.0), Vec::new());
    (1..).zip(&unusual()[..3]).for_each(|(world, &material)| coat(&mut twins, world, 1, material));
    twins.run(70);
    assert_eq!(twins.batch.common().stats().awake, 0);
    // The last variant's rounds come after those of three that are quiet.
    twins.set_velocity(3, 1, DVec3::new(0.0, 4.0, 0.0), DVec3::ZERO);
    twins.run(10);
    assert_eq!(twins.batch.common().stats().awake, 1);
}

fn a_saved_world_keeps_its_kernels(backend: Backend) {
    let mut twins = plain_range(backend, 3);
    coat(&mut twins, 1, 3, unusual()[3]);
    coat(&mut twins, 2, 3, unusual()[1]);
    twins.run(10);
    coat(&mut twins, 2, 3, Material::default());
    let bytes = twins.batch.snapshot().unwrap().to_bytes();
    let load = || Snapshot::from_bytes(&bytes).unwrap();
    twins.batch = builder(backend).restore_batch(&load()).unwrap();
    twins.run(6);
    for world in 0..3 {
        let mut alone = builder(backend).restore(&load().into_world(world).unwrap()).unwrap();
        assert_eq!(run(&mut alone, 6), twins.batch.states(world, ..).unwrap(), "world {world}");
    }
}

#[test]
fn materials_and_joints_are_read_back_as_last_written() {
    let (given, written) = (Material::default().with_friction(0.9), unusual()[3]);
    let bodies = [floor(), cube(1.0, [0.0, 3.0, 0.0]).with_friction(0.9), cube(1.0, [2.0, 3.0, 0.0])];
    let joints = [1, 2].map(|body| (None, body, Joint::hinge([0.0, 3.0, 0.0], DVec3::Z)));
    let mut batch = Batch::new(builder(Backend::Cpu), 3, bodies, joints).unwrap();
    batch.set_materials(2, 2, &[written]).unwrap();
    batch.set_masses(2, [1, 2], &[5.0, 6.0]).unwrap();
    batch.set_motors(1, 0, &[Motor::velocity(2.0)]).unwrap();
    batch.reset(..).unwrap();

    assert_eq!(batch.materials([2, 0], [2, 1]).unwrap(), [written, given, Material::default(), given]);
    assert_eq!(batch.masses([2, 0], [0, 2]).unwrap(), [0.0, 6.0, 0.0, 1000.0]);
    let motors: Vec<_> = batch.joints([1, 0], ..).unwrap().iter().map(|joint| joint.motor).collect();
    assert_eq!(motors, [Some(Motor::velocity(2.0)), None, None, None]);
    assert!(batch.materials(3, 0).is_err() && batch.joints(0, 2).is_err());
}
