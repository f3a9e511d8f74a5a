//! The range of each property over several bodies, so that a panel never shows one body's value as everyone's.

use super::edit::{Property, ends_of, with_ground};
use crate::{Body, BodyHandle, BodyKind, World};

#[derive(Clone)]
pub struct Spread {
    /// In the order of [`Property::ALL`].
    properties: [[f64; 2]; 6],
    pub ground: Option<AgainstGround>,
}

/// What acts between the bodies and the scene's first solid static body, which is its floor as a rule.
#[derive(Clone)]
pub struct AgainstGround {
    pub handle: BodyHandle,
    pub name: String,
    pub friction: [f64; 2],
    pub restitution: [f64; 2],
}

impl Spread {
    pub fn of<'a>(world: &World, bodies: impl IntoIterator<Item = &'a Body>) -> Self {
        let bodies: Vec<_> = bodies.into_iter().collect();
        let ground = world.bodies().find(|(_, body)| body.kind == BodyKind::Static && !body.sensor);
        let ground = ground.map(|(handle, ground)| {
            let pairs = || bodies.iter().map(|body| with_ground(body, ground, world.settings()));
            let name = ground.name.replace(char::is_control, " ").chars().take(24).collect();
            AgainstGround {
                handle,
                name: if ground.name.is_empty() { format!("body {}", handle.id()) } else { name },
                friction: ends_of(pairs().map(|pair| pair.friction)),
                restitution: ends_of(pairs().map(|pair| pair.restitution)),
            }
        });
        Self { properties: Property::ALL.map(|property| ends_of(bodies.iter().map(|body| property.of(body)))), ground }
    }

    pub fn of_dynamic(world: &World) -> Self {
        Self::of(world, world.bodies().map(|(_, body)| body).filter(|body| body.kind == BodyKind::Dynamic))
    }

    /// The least and the greatest.
    pub fn ends(&self, property: Property) -> [f64; 2] {
        self.properties[property as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::super::edit::Edit;
    use super::*;
    use crate::Backend;
    use crate::scene::Experiment;

    #[test]
    fn all_bodies_are_those_that_move_and_have_a_range_of_values() {
        let mut world = World::builder().backend(Backend::Cpu).build().unwrap();
        world.spawn_batch(Experiment::Ice { friction: 0.25 }.scene().bodies).unwrap();
        Edit::Property(None, Property::Friction, 1.0).apply(&mut world).unwrap();
        let spread = Spread::of_dynamic(&world);
        assert_eq!(
            [Property::Mass, Property::Friction].map(|property| spread.ends(property)),
            [[1.0, 100.0], [1.0; 2]]
        );
        assert_eq!(spread.ground.unwrap().friction, [0.5; 2], "the ground was changed too");
    }
}
