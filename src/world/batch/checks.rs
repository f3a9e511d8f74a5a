//! The values that can be written to a batch's bodies, and which of them a body refuses.

use glam::{DQuat, DVec3};

use crate::model::limits::{MAX_FORCE, MAX_MASS, MAX_POSITION, MAX_SPEED, MIN_MASS};
use crate::model::{Body, BodyKind, Error, Mass, Material, Result, check};

/// What is written to one body.
#[derive(Clone, Copy)]
pub enum Write {
    Pose((DVec3, DQuat)),
    Velocities((DVec3, DVec3)),
    Forces((DVec3, DVec3)),
    Mass(f64),
    Material(Material),
}

impl Write {
    /// Checks the value's range, and that it suits this kind of body.
    pub fn check(self, body: &Body) -> Result<()> {
        let require_dynamic = |field| match body.kind {
            BodyKind::Dynamic => Ok(()),
            _ => Err(Error::invalid(field, "is for a body that is not dynamic: leave that body out")),
        };
        match self {
            Self::Pose(_) if body.has_keyframes() => {
                Err(Error::invalid("position", "is for a body that follows its keyframes: leave that body out"))
            }
            Self::Pose((position, rotation)) => {
                check::vector("position", position, MAX_POSITION).and(check::rotation(rotation).map(drop))
            }
            Self::Velocities((linear, angular)) => {
                check::vector("velocity", linear, MAX_SPEED)?;
                check::vector("angular_velocity", angular, MAX_SPEED)?;
                if body.kind == BodyKind::Static && [linear, angular] != [DVec3::ZERO; 2] {
                    let problem = "is for a static body: make it zero, or the body kinematic";
                    return Err(Error::invalid("velocity", problem));
                }
                Ok(())
            }
            Self::Forces((force, torque)) => {
                check::vector("force", force, MAX_FORCE)?;
                check::vector("torque", torque, MAX_FORCE)?;
                if [force, torque] == [DVec3::ZERO; 2] { Ok(()) } else { require_dynamic("force") }
            }
            Self::Mass(mass) => check::range("mass", mass, MIN_MASS, MAX_MASS).and_then(|()| require_dynamic("mass")),
            Self::Material(material) => material.validate(),
        }
    }

    /// Checks the description that the value would leave, as a lone world does when it takes the value.
    pub fn check_description(self, body: &Body) -> Result<()> {
        match self {
            Self::Velocities((linear, angular)) => {
                body.clone().with_velocity(linear).with_angular_velocity(angular).validate()
            }
            Self::Mass(mass) => Body { mass: Mass::Total(mass), ..body.clone() }.validate(),
            Self::Pose(_) | Self::Forces(_) | Self::Material(_) => Ok(()),
        }
    }
}
