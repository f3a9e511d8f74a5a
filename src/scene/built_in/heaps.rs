//! Loose bodies that fall into a bin.

use glam::DVec3;

use super::{Random, Scene, bin, lattice_point, layer_side};
use crate::{Body, Shape};

pub fn pile(count: usize, random: &mut Random) -> Scene {
    let side = layer_side(count, 20.0);
    let mut bodies = bin(side as f64 + 0.5, 44.0, 2.0, 0.6);
    bodies.extend((0..count).map(|index| {
        let spot = 2.0 * (lattice_point(index, side) + DVec3::Y);
        Body::dynamic(Shape::cube(1.0)).at(spot).with_rotation(random.rotation()).with_friction(0.6)
    }));
    Scene::of(bodies).without_sleep()
}

pub fn rain(count: usize, random: &mut Random) -> Scene {
    // The largest box's diagonal, 2√3 m, fits the pitch.
    const PITCH: f64 = 3.5;
    const LAYERS: f64 = 30.0;
    let side = layer_side(count, LAYERS);
    let mut bodies = bin(side as f64 * PITCH / 2.0 + 0.5, 14.0, 2.0, 0.5);
    bodies.extend((0..count).map(|index| {
        // Many small and few large, over a ratio of five.
        let share = random.unit();
        let size = 0.4 + 1.6 * share * share * share;
        let shape = match random.index(3) {
            0 => Shape::sphere(size / 2.0),
            _ => Shape::cuboid(size * random.in_box(DVec3::splat(0.6), DVec3::ONE)),
        };
        let play = DVec3::splat((PITCH - 3.0_f64.sqrt() * size) / 2.0);
        let spot = PITCH * (lattice_point(index, side) + DVec3::Y) + random.in_box(-play, play);
        Body::dynamic(shape).at(spot).with_rotation(random.rotation()).with_rolling_resistance(0.02)
    }));
    Scene::of(bodies)
}
