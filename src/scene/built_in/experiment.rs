//! Small scenes with a textbook answer.

use glam::DVec3;

use super::{Random, Scene, ground};
use crate::{Body, Shape};

/// A scene with a textbook answer, and the parameter to vary. Body 0 is the ground, the plane y = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Experiment {
    /// Five balls of rising restitution e, each of which rebounds to e² × `height`.
    Bounce {
        /// From the ground to the balls' undersides, m.
        height: f64,
    },
    /// A column of metre cubes, listed from the bottom up. The ground carries their weight.
    Stack {
        /// How many.
        cubes: usize,
    },
    /// Body 1 slides along x into a wall of light cubes. The ground has no friction, so momentum along x is kept.
    Plough {
        /// Body 1's mass over one light cube's.
        mass_ratio: f64,
    },
    /// Three cubes and a ball set off along x at a speed v, without spin. Each cube stops after v² / 2μg whatever
    /// its mass, and the ball ends up rolling at 5v/7.
    Ice {
        /// μ, of the ground and of every body.
        friction: f64,
    },
}

impl Experiment {
    /// The built-in scene `bounce`.
    pub const BOUNCE: Self = Self::Bounce { height: 4.0 };
    /// The built-in scene `stack`.
    pub const STACK: Self = Self::Stack { cubes: 10 };
    /// The built-in scene `plough`.
    pub const PLOUGH: Self = Self::Plough { mass_ratio: 100.0 };
    /// The built-in scene `ice`.
    pub const ICE: Self = Self::Ice { friction: 0.1 };

    /// The scene. A parameter out of range is refused when its bodies are spawned.
    pub fn scene(self) -> Scene {
        match self {
            Self::Bounce { height } => bounce(height),
            Self::Stack { cubes } => stack(cubes.min(crate::limits::MAX_BODIES), &mut Random::new(1)),
            Self::Plough { mass_ratio } => plough(mass_ratio),
            Self::Ice { friction } => ice(friction),
        }
    }
}

fn bounce(height: f64) -> Scene {
    let mut bodies = vec![ground(0.5)];
    bodies.extend((-2..).zip([0.1, 0.3, 0.5, 0.7, 0.9]).map(|(place, restitution)| {
        Body::dynamic(Shape::sphere(0.4))
            .named(format!("e = {restitution}"))
            .at([1.5 * f64::from(place), height + 0.4, 0.0])
            .with_restitution(restitution)
    }));
    Scene::of(bodies)
}

pub fn stack(cubes: usize, random: &mut Random) -> Scene {
    let play = DVec3::new(0.01, 0.0, 0.01);
    let mut bodies = vec![ground(0.6)];
    bodies.extend((0..cubes).map(|level| {
        let spot = DVec3::Y * (level as f64 + 0.5) + random.in_box(-play, play);
        Body::dynamic(Shape::cube(1.0)).at(spot).with_friction(0.6)
    }));
    Scene::of(bodies)
}

fn plough(mass_ratio: f64) -> Scene {
    const LIGHT_MASS: f64 = 10.0;
    let block = Body::dynamic(Shape::cube(2.0)).named("plough").at([-8.0, 1.0, 0.0]).with_velocity([6.0, 0.0, 0.0]);
    let mut bodies = vec![ground(0.0), block.with_mass(mass_ratio * LIGHT_MASS)];
    for level in 0..4 {
        for across in -4..=4 {
            bodies.extend((0..3).map(|along| {
                let spot = [0.82 * f64::from(along), 0.4 + 0.8 * f64::from(level), 0.82 * f64::from(across)];
                Body::dynamic(Shape::cube(0.8)).at(spot).with_mass(LIGHT_MASS)
            }));
        }
    }
    Scene::of(bodies)
}

fn ice(friction: f64) -> Scene {
    let cubes =
        [1.0, 10.0, 100.0].map(|mass| Body::dynamic(Shape::cube(1.0)).named(format!("{mass} kg")).with_mass(mass));
    let ball = Body::dynamic(Shape::sphere(0.5)).named("ball").with_mass(10.0);
    let mut bodies = vec![ground(friction)];
    bodies.extend(
        cubes
            .into_iter()
            .chain([ball])
            .zip([3.0, 1.0, -1.0, -3.0])
            .map(|(body, lane)| body.at([-6.0, 0.5, lane]).with_velocity([5.0, 0.0, 0.0]).with_friction(friction)),
    );
    Scene::of(bodies)
}
