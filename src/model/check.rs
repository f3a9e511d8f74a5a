//! Range checks whose errors name the field and what it allows.

use glam::{DQuat, DVec3};

use super::{Error, Result};

pub fn range(field: &'static str, value: f64, low: f64, high: f64) -> Result<()> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(field, format!("is {}: use a number from {} to {}", short(value), short(low), short(high))))
}

pub fn vector(field: &'static str, value: DVec3, limit: f64) -> Result<()> {
    value.to_array().into_iter().try_for_each(|component| range(field, component, -limit, limit))
}

/// The unit quaternion of `value`. One that is already of unit length keeps its bits.
pub fn rotation(value: DQuat) -> Result<DQuat> {
    let length = value.length();
    if !(length.is_finite() && length > 1e-12) {
        let problem = format!("is {value}: use a finite quaternion x, y, z, w other than zero, such as [0, 0, 0, 1]");
        return Err(Error::invalid("rotation", problem));
    }
    Ok(if (length - 1.0).abs() < 1e-14 { value } else { value / length })
}

fn short(value: f64) -> String {
    if value == 0.0 || (1e-4..1e6).contains(&value.abs()) { format!("{value}") } else { format!("{value:e}") }
}
