//! Counts the bodies that have got out of a scene.

use std::collections::{HashMap, HashSet};

use glam::{DMat3, DVec3};

use crate::{Body, BodyHandle, BodyKind, BodyState, Shape, World};

type Placed<'a> = (&'a Body, &'a BodyState);

/// Counts the dynamic bodies that are behind a plane or, if there is no plane, beside or below the AABB of all
/// the other bodies. Those above it may yet fall in, those that hang from joints are held, and those that fly towards a
/// region leave as the scene means them to, so none of these are counted.
///
/// `is_bound_for_a_region` is given a body's middle and velocity.
pub fn escaped(world: &World, states: &[BodyState], is_bound_for_a_region: impl Fn(DVec3, DVec3) -> bool) -> usize {
    let bodies = states.iter().filter_map(|state| Some((world.body(state.handle).ok()?, state)));
    let (dynamic, others): (Vec<Placed>, Vec<Placed>) = bodies.partition(|(body, _)| body.kind == BodyKind::Dynamic);
    let middles = dynamic.iter().map(|placed| (world_bounds(placed).0, placed.1));
    let (planes, solids): (Vec<_>, Vec<_>) =
        others.iter().filter(|(body, _)| !body.sensor).partition(|(body, _)| matches!(body.shape, Shape::Plane));
    if !planes.is_empty() || solids.is_empty() {
        let behind = |point: DVec3, plane: &BodyState| (point - plane.position).dot(plane.rotation * DVec3::Y) < 0.0;
        return middles.filter(|&(point, _)| planes.iter().any(|(_, plane)| behind(point, plane))).count();
    }
    let (min, max) =
        solids.iter().map(world_bounds).fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(min, max), (middle, half)| {
            (min.min(middle - half), max.max(middle + half))
        });
    let gravity = world.settings().gravity;
    let min = DVec3::select(gravity.cmpgt(DVec3::ZERO), DVec3::NEG_INFINITY, min);
    let max = DVec3::select(gravity.cmplt(DVec3::ZERO), DVec3::INFINITY, max);
    let held = held_by_joints(world);
    let outside = middles
        .filter(|(_, state)| !held.contains(&state.handle))
        .filter(|(point, _)| point.cmplt(min).any() || point.cmpgt(max).any());
    outside.filter(|&(point, state)| !is_bound_for_a_region(point, state.velocity)).count()
}

/// The bodies that whole joints tie, however indirectly, to the world or to a body that is not dynamic.
fn held_by_joints(world: &World) -> HashSet<BodyHandle> {
    let moves = |body: &BodyHandle| world.body(*body).is_ok_and(|body| body.kind == BodyKind::Dynamic);
    // `None` stands for all that does not move.
    let mut neighbours: HashMap<Option<BodyHandle>, Vec<BodyHandle>> = HashMap::new();
    for (a, b) in world.joints().filter_map(|(joint, _)| world.joint_bodies(joint).ok()) {
        let [a, b] = [a, Some(b)].map(|body| body.filter(moves));
        neighbours.entry(a).or_default().extend(b);
        neighbours.entry(b).or_default().extend(a);
    }
    let (mut held, mut pending) = (HashSet::new(), neighbours.remove(&None).unwrap_or_default());
    while let Some(body) = pending.pop() {
        held.insert(body);
        pending.extend(neighbours.remove(&Some(body)).unwrap_or_default());
    }
    held
}

/// The middle and the half extents of a body's AABB.
fn world_bounds(&(body, state): &Placed) -> (DVec3, DVec3) {
    let (min, max) = body.shape.bounds();
    (state.position + state.rotation * (min + max) / 2.0, DMat3::from_quat(state.rotation).abs() * (max - min) / 2.0)
}
