//! The pressure on the triangles of a world's static and kinematic meshes.

use std::collections::HashMap;

use crate::{Batch, BodyHandle, Gauge, Result, World};

/// In the last step, Pa.
pub type Pressures = HashMap<BodyHandle, Vec<f64>>;

/// Gives each such mesh a gauge, and returns their bodies.
pub fn gauge_meshes(world: &mut World) -> Result<Vec<BodyHandle>> {
    let bodies = meshes_of(world);
    unless_refused(world.add_gauges(&gauges(&bodies)), bodies)
}

/// Likewise, for the meshes that a batch's worlds began with.
pub fn gauge_batch_meshes(batch: &mut Batch) -> Result<Vec<BodyHandle>> {
    let bodies = meshes_of(batch.common());
    unless_refused(batch.add_gauges(&gauges(&bodies)), bodies)
}

pub fn read(world: &mut World) -> Result<Pressures> {
    let bodies = gauge_meshes(world)?;
    if bodies.is_empty() {
        return Ok(HashMap::new());
    }
    let pressures = world.read_gauges(&gauges(&bodies))?.wait(world)?.pressures;
    Ok(bodies.into_iter().zip(pressures).collect())
}

/// By world. It is empty if there is no such mesh.
pub fn read_batch(batch: &mut Batch) -> Result<Vec<Pressures>> {
    let bodies = gauge_batch_meshes(batch)?;
    let readings = if bodies.is_empty() { Vec::new() } else { batch.read_gauges(.., &gauges(&bodies))? };
    Ok(readings.into_iter().map(|own| bodies.iter().copied().zip(own.pressures).collect()).collect())
}

fn meshes_of(world: &World) -> Vec<BodyHandle> {
    world.bodies().map(|(body, _)| body).filter(|&body| world.fixed_mesh(body).is_ok()).collect()
}

/// Only the number of triangles can be refused, and no body then has a gauge.
fn unless_refused(added: Result<()>, bodies: Vec<BodyHandle>) -> Result<Vec<BodyHandle>> {
    match added {
        Err(error) if !error.is_fatal() => {
            log::warn!("the VTK series shows no pressure, since the {error}");
            Ok(Vec::new())
        }
        added => added.map(|()| bodies),
    }
}

fn gauges(bodies: &[BodyHandle]) -> Vec<Gauge> {
    bodies.iter().map(|&body| Gauge::Pressure(body)).collect()
}
