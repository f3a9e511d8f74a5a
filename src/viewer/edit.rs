//! Changes to a running world. They are values, so that the CPU twin and the saved scene can get the same ones.

use glam::{DQuat, DVec3};

use crate::scene::Scene;
use crate::{Body, BodyHandle, BodyKind, Mass, Material, Result, Settings, World};

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Mass,
    Friction,
    Restitution,
    RollingResistance,
    LinearDamping,
    AngularDamping,
}

impl Property {
    pub const ALL: [Self; 6] = [
        Self::Mass,
        Self::Friction,
        Self::Restitution,
        Self::RollingResistance,
        Self::LinearDamping,
        Self::AngularDamping,
    ];

    pub fn of(self, body: &Body) -> f64 {
        match self {
            Self::Mass => body.mass_properties().map_or(1.0, |properties| properties.mass),
            Self::Friction => body.material.friction,
            Self::Restitution => body.material.restitution,
            Self::RollingResistance => body.material.rolling_resistance,
            Self::LinearDamping => body.linear_damping,
            Self::AngularDamping => body.angular_damping,
        }
    }

    /// Every body has a surface, but only a dynamic one has mass and damping.
    pub fn applies_to(self, body: &Body) -> bool {
        body.kind == BodyKind::Dynamic || matches!(self, Self::Friction | Self::Restitution | Self::RollingResistance)
    }

    pub fn set(self, body: &mut Body, value: f64) {
        match self {
            _ if !self.applies_to(body) => {}
            Self::Mass => body.mass = Mass::Total(value),
            Self::Friction => body.material.friction = value,
            Self::Restitution => body.material.restitution = value,
            Self::RollingResistance => body.material.rolling_resistance = value,
            Self::LinearDamping => body.linear_damping = value,
            Self::AngularDamping => body.angular_damping = value,
        }
    }

    fn set_in(self, world: &mut World, handle: BodyHandle, value: f64) -> Result<()> {
        let mut body = world.body(handle)?.clone();
        self.set(&mut body, value);
        match self {
            _ if !self.applies_to(&body) => Ok(()),
            Self::Mass => world.set_mass(handle, body.mass),
            Self::Friction | Self::Restitution | Self::RollingResistance => world.set_material(handle, body.material),
            Self::LinearDamping | Self::AngularDamping => {
                world.set_damping(handle, body.linear_damping, body.angular_damping)
            }
        }
    }
}

/// What acts where a body touches the ground.
pub fn with_ground(body: &Body, ground: &Body, settings: &Settings) -> Material {
    let (own, other) = (&body.material, &ground.material);
    Material::default()
        .with_friction(settings.friction_between(own, other))
        .with_restitution(own.restitution_with(other))
        .with_rolling_resistance(own.rolling_resistance.max(other.rolling_resistance))
}

/// The least and the greatest.
pub fn ends_of(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

pub enum Edit {
    /// Of one body, or of all the dynamic ones.
    Property(Option<BodyHandle>, Property, f64),
    Settings(Settings),
    Spawn(Vec<Body>),
    Velocity(BodyHandle, DVec3, DVec3),
    Pose(BodyHandle, DVec3, DQuat),
}

/// The same body in another run of the scene, which has handles of its own.
pub fn counterpart(world: &World, handle: BodyHandle) -> Option<BodyHandle> {
    world.handle_at(handle.slot()).filter(|own| own.id() == handle.id())
}

impl Edit {
    pub fn apply(&self, world: &mut World) -> Result<()> {
        let own = |handle| counterpart(world, handle).unwrap_or(handle);
        match *self {
            Self::Property(Some(handle), property, value) => {
                let handle = own(handle);
                property.set_in(world, handle, value)
            }
            Self::Property(None, property, value) => {
                let dynamic = world.bodies().filter(|(_, body)| body.kind == BodyKind::Dynamic);
                let handles: Vec<_> = dynamic.map(|(handle, _)| handle).collect();
                handles.into_iter().try_for_each(|handle| property.set_in(world, handle, value))
            }
            Self::Settings(ref settings) => world.set_settings(settings.clone()),
            Self::Spawn(ref bodies) => world.spawn_batch(bodies.iter().cloned()).map(drop),
            Self::Velocity(handle, linear, angular) => world.set_velocity(own(handle), linear, angular),
            Self::Pose(handle, position, rotation) => world.set_pose(own(handle), position, rotation),
        }
    }

    /// Whether it changes the scene, and not just this run of it.
    pub fn outlasts_reset(&self) -> bool {
        matches!(self, Self::Property(..) | Self::Settings(_))
    }

    /// Properties and settings go into the scene too, so that they outlast a reset. Motion and new bodies do not.
    pub fn keep_in(&self, scene: &mut Scene) {
        match *self {
            Self::Property(Some(handle), property, value) => {
                if let Some(body) = scene.bodies.get_mut(handle.id() as usize) {
                    property.set(body, value);
                }
            }
            Self::Property(None, property, value) => {
                let dynamic = scene.bodies.iter_mut().filter(|body| body.kind == BodyKind::Dynamic);
                dynamic.for_each(|body| property.set(body, value));
            }
            Self::Settings(ref settings) => scene.settings = settings.clone(),
            Self::Spawn(_) | Self::Velocity(..) | Self::Pose(..) => {}
        }
    }
}
