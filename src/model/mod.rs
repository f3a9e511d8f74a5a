//! Plain data shared by every layer. Nothing here knows of wgpu.

pub(crate) mod batch;
mod body;
pub(crate) mod check;
pub(crate) mod collider;
pub(crate) mod command;
pub(crate) mod course;
mod error;
pub(crate) mod footprint;
pub(crate) mod gauge;
pub(crate) mod geometry;
mod handle;
pub(crate) mod joint;
pub mod limits;
mod locks;
mod mass;
mod material;
mod report;
mod settings;
mod shape;
pub(crate) mod state;
pub(crate) mod surface;
mod trajectory;
pub(crate) mod tuning;
pub(crate) mod variant;
mod warning;

pub use body::{Body, BodyKind, Groups, Mass};
pub(crate) use error::HOW_TO_REACH_A_GPU;
pub use error::{Error, Result};
pub use gauge::{Contents, Gauge, Load, Readings};
pub use geometry::{Hull, Mesh};
pub use handle::BodyHandle;
pub(crate) use handle::Origin;
pub use joint::{
    Joint, JointAxis, JointBreak, JointFrame, JointHandle, JointKind, JointPlacement, JointState, Limit, Motor,
};
pub use locks::Locks;
pub use mass::{Inertia, MassProperties};
pub use material::{Combine, Material, MaterialPair};
pub use report::{BodyState, Contact, ContactEvent, EventKind, Ray, RayHit, Stats};
pub use settings::Settings;
pub use shape::{Compound, Part, Shape};
pub use trajectory::{Keyframe, Shake, Trajectory};
pub use tuning::Tuning;
pub use warning::{Warning, WarningKind};
