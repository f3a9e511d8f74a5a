//! The seeded family of bodies that a lattice or an emitter draws from.

use glam::{DQuat, DVec3};

use super::random::Random;
use crate::{Body, Part, Result, Shape};

/// How many sizes a hull, mesh or compound comes in. Each is built once and shared.
pub const SIZE_STEPS: usize = 8;

#[derive(Clone, Debug)]
pub struct Variety {
    /// Everything but the shape and the position.
    pub template: Body,
    /// Equally likely.
    pub choices: Vec<Choice>,
    pub scale: [f64; 2],
    /// The least and greatest angle of the random turn that follows the template's rotation, in degrees.
    pub turn: [f64; 2],
    /// Of unit length. `None` turns about any axis.
    pub turn_axis: Option<DVec3>,
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub shape: Shape,
    /// Empty for a primitive, which is cheap to make in any size.
    sizes: Vec<Shape>,
}

impl Choice {
    pub fn new(shape: Shape, [low, high]: [f64; 2]) -> Result<Self> {
        let steps = match shape {
            Shape::Hull(_) | Shape::Mesh(_) | Shape::Compound(_) if low < high => SIZE_STEPS,
            Shape::Hull(_) | Shape::Mesh(_) | Shape::Compound(_) => 1,
            _ => 0,
        };
        let factors = (0..steps).map(|step| low + (high - low) * step as f64 / (SIZE_STEPS - 1) as f64);
        Ok(Self { sizes: factors.map(|factor| scaled(&shape, factor)).collect::<Result<_>>()?, shape })
    }
}

impl Variety {
    /// The shape at this `share`, from 0 to 1, of the range of sizes.
    pub fn sized(&self, choice: &Choice, share: f64) -> Result<Shape> {
        match choice.sizes.len() {
            0 => scaled(&choice.shape, self.scale[0] + (self.scale[1] - self.scale[0]) * share),
            steps => Ok(choice.sizes[((share * steps as f64) as usize).min(steps - 1)].clone()),
        }
    }

    /// Member `index`, with the middle of its bounds at the origin, and the generator for its further draws.
    pub fn draw(&self, index: u64) -> Result<(Body, Random)> {
        let mut random = Random::keyed(self.seed, index);
        let choice = &self.choices[random.index(self.choices.len())];
        let shape = self.sized(choice, random.unit())?;
        let rotation = self.random_turn(&mut random) * self.template.rotation;
        let (min, max) = shape.bounds();
        let position = rotation * (min + max) / -2.0;
        Ok((Body { shape, position, rotation, ..self.template.clone() }, random))
    }

    fn random_turn(&self, random: &mut Random) -> DQuat {
        let [low, high] = self.turn.map(f64::to_radians);
        if let Some(axis) = self.turn_axis {
            let sense = if random.unit() < 0.5 { -1.0 } else { 1.0 };
            return DQuat::from_axis_angle(axis, sense * random.between(low, high));
        }
        if self.turn == [0.0, 180.0] {
            return random.rotation();
        }
        // Among all orientations, those at an angle θ are as common as sin²(θ/2).
        let weight = |angle: f64| (angle / 2.0).sin().powi(2);
        loop {
            let angle = random.between(low, high);
            if random.unit() * weight(high) <= weight(angle) {
                return DQuat::from_axis_angle(random.direction(), angle);
            }
        }
    }

    /// The radius of a ball around the largest member.
    pub fn largest_radius(&self) -> f64 {
        self.choices.iter().map(|choice| radius(&choice.shape) * self.scale[1]).fold(0.0, f64::max)
    }
}

/// The radius of a ball that holds the shape, about the middle of its bounds.
pub fn radius(shape: &Shape) -> f64 {
    let (min, max) = shape.bounds();
    let half = (max - min) / 2.0;
    match shape {
        Shape::Sphere { .. } | Shape::Capsule { .. } => half.y,
        Shape::Cylinder { .. } => half.truncate().length(),
        _ => half.length(),
    }
}

fn scaled(shape: &Shape, factor: f64) -> Result<Shape> {
    if factor == 1.0 {
        return Ok(shape.clone());
    }
    match shape {
        Shape::Box { size } => Ok(Shape::cuboid(size * factor)),
        Shape::Sphere { radius } => Ok(Shape::sphere(radius * factor)),
        Shape::Plane => Ok(Shape::Plane),
        Shape::Capsule { radius, length } => Ok(Shape::capsule(radius * factor, length * factor)),
        Shape::Cylinder { radius, length } => Ok(Shape::cylinder(radius * factor, length * factor)),
        Shape::Hull(hull) => Shape::hull(hull.vertices().iter().map(|vertex| vertex * factor)),
        Shape::Mesh(mesh) => {
            Shape::mesh(&mesh.vertices().iter().map(|vertex| vertex * factor).collect::<Vec<_>>(), mesh.triangles())
        }
        Shape::Compound(compound) => {
            let parts = compound.parts().iter().map(|part| {
                Ok(Part { shape: scaled(&part.shape, factor)?, position: part.position * factor, ..*part })
            });
            Shape::compound(parts.collect::<Result<Vec<_>>>()?)
        }
    }
}
