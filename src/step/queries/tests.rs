//! Zones against a reading of every body.

use glam::{DQuat, DVec3};

use super::gpu::FEW_SIGHTINGS;
use crate::backend::tests::builder;
use crate::model::command::Zone;
use crate::{Backend, Body, BodyKind, Shape, World};

#[test]
fn a_zone_brings_back_the_bodies_in_it_and_few_others() {
    let body = |index: u32| {
        let body =
            if index.is_multiple_of(3) { Body::fixed(Shape::cube(0.2)) } else { Body::dynamic(Shape::cube(0.2)) };
        body.at([f64::from(index % 50), 0.0, f64::from(index / 50)]).with_rotation(DQuat::from_rotation_y(index.into()))
    };
    for builder in [builder(), World::builder().backend(Backend::Cpu)] {
        let mut world = builder.build().unwrap();
        let handles = world.spawn_batch((0..1500).map(body)).unwrap();
        world.remove(handles[51]).unwrap();
        let (min, max) = (DVec3::new(0.5, -1.0, 0.5), DVec3::new(30.5, 1.0, 20.5));
        for (is_outside, only_dynamic) in [(false, false), (false, true), (true, true)] {
            let mut states = world.states().unwrap();
            states.retain(|state| {
                let is_inside = state.position.clamp(min, max) == state.position;
                is_inside != is_outside
                    && (!only_dynamic || world.body(state.handle).unwrap().kind == BodyKind::Dynamic)
            });
            let expected: Vec<_> = states.iter().map(|state| (state.handle, state.position, state.rotation)).collect();
            assert!(expected.len() > FEW_SIGHTINGS as usize, "the list must overflow");
            assert_eq!(
                crate::gpu::block_on(world.bodies_in(vec![Zone { min, max, is_outside, only_dynamic }])).unwrap(),
                expected
            );
        }
    }
}
