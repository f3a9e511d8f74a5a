//! Where the action of a run is, for a camera that shows all of it and holds still.

use glam::DVec3;

use super::Camera;
use super::camera::Bounds;
use super::upright::{stood_up, to_world};
use crate::{Body, BodyKind, BodyState, Result, Shape, World};

/// The *bulk* of the bodies leaves out this share of them at each end of each axis.
const TAIL: f64 = 0.05;
/// A body is a stray once it is this many times the bulk's size outside the bulk.
const STRAY_DISTANCE: f64 = 0.4;
/// The bulk counts as at least this many bodies across.
const LEAST_BULK: f64 = 12.0;
/// A body has fallen out of the scene once it is this share of the scene's size below all the scenery.
const FALLEN_DEPTH: f64 = 0.2;

/// The outermost bodies of each moment that it was shown, in the upright frame. Strays and bodies that have fallen out
/// of the scene are left out, since following them would shrink all the others to a dot.
pub(crate) struct Action {
    up: DVec3,
    outermost: Vec<Body>,
    /// The static bodies of the latest moment.
    scenery: Vec<Body>,
}

impl Action {
    pub fn new(camera: &Camera) -> Self {
        Self { up: camera.up, outermost: Vec::new(), scenery: Vec::new() }
    }

    /// Adds a body that stands for something else to show, such as an emitter.
    #[cfg(all(feature = "run", feature = "pictures"))]
    pub fn include(&mut self, body: &Body) {
        self.outermost.push(stood_up(body, self.up).into_owned());
    }

    /// Takes in the world with all its bodies in these states.
    pub fn take_in(&mut self, world: &World, states: &[BodyState]) -> Result<()> {
        let (mut dynamic, mut kinematic, mut births) = (Vec::new(), Vec::new(), Vec::new());
        self.scenery.clear();
        for state in states {
            let born = world.body(state.handle)?;
            let now = born.clone().at(state.position).with_rotation(state.rotation).with_velocity(state.velocity);
            let now = stood_up(&now, self.up).into_owned();
            match now.kind {
                BodyKind::Dynamic => {
                    births.push(Bounds::of(&stood_up(born, self.up)));
                    dynamic.push(now);
                }
                BodyKind::Kinematic => kinematic.push(now),
                BodyKind::Static => self.scenery.push(now),
            }
        }
        let supports = || self.scenery.iter().chain(&kinematic);
        let is_endless = supports().any(|body| matches!(body.shape, Shape::Plane));
        if let Some(setting) = supports().map(Bounds::of).reduce(Bounds::join).filter(|_| !is_endless) {
            let allowed = FALLEN_DEPTH * births.into_iter().fold(setting, Bounds::join).diagonal();
            let gravity = world.settings().gravity.length();
            dynamic.retain(|body| {
                // A fall of this depth gives v² = 2·g·depth. What hangs below the scenery is far slower.
                let depth = setting.min.y - body.position.y;
                depth < allowed || body.velocity.y.min(0.0).powi(2) <= 0.25 * gravity * depth
            });
        }
        drop_strays(&mut dynamic);
        self.outermost.extend(outermost(&dynamic).chain(outermost(&kinematic)));
        Ok(())
    }

    /// Keeps only the outermost of all the moments so far.
    pub fn condense(&mut self) {
        let (dynamic, kinematic): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.outermost).into_iter().partition(|body| body.kind == BodyKind::Dynamic);
        self.outermost.extend(outermost(&dynamic).chain(outermost(&kinematic)));
    }

    /// Everything taken in, in the world's frame.
    pub fn bodies(&self) -> Vec<Body> {
        let turn = to_world(self.up);
        let turned = |body: &Body| body.clone().at(turn * body.position).with_rotation(turn * body.rotation);
        self.scenery.iter().chain(&self.outermost).map(turned).collect()
    }

    /// As [`Camera::framing`], for everything taken in.
    #[cfg(all(feature = "run", feature = "pictures"))]
    pub fn framing(&self, camera: Camera, size: [u32; 2]) -> Camera {
        let to_world = to_world(self.up);
        let upright = Camera { up: DVec3::Y, target: to_world.inverse() * camera.target, ..camera };
        let framed = upright.framing(self.outermost.iter().chain(&self.scenery), size);
        Camera { up: self.up, target: to_world * framed.target, ..framed }
    }
}

/// Fewer than 20 bodies have no strays, since their bulk is all of them.
fn drop_strays(bodies: &mut Vec<Body>) {
    let Some(last) = bodies.len().checked_sub(1) else { return };
    let tail = (TAIL * bodies.len() as f64) as usize;
    let ranked = |value: &dyn Fn(&Body) -> f64, rank: usize| {
        *bodies.iter().map(value).collect::<Vec<_>>().select_nth_unstable_by(rank, f64::total_cmp).1
    };
    let [low, high] =
        [tail, last - tail].map(|rank| DVec3::from([0, 1, 2].map(|axis| ranked(&|body| body.position[axis], rank))));
    let typical_size = ranked(&|body| Bounds::of(body).diagonal(), last / 2);
    let margin = STRAY_DISTANCE * low.distance(high).max(LEAST_BULK * typical_size);
    bodies.retain(|body| body.position.cmpge(low - margin).all() && body.position.cmple(high + margin).all());
}

/// The body that reaches farthest each way along each axis. They are given at rest, since where they go next is seen
/// and need not be guessed.
fn outermost(bodies: &[Body]) -> impl Iterator<Item = Body> {
    let bounds: Vec<_> = bodies.iter().map(Bounds::of).collect();
    (0..6).filter_map(move |side| {
        let reach = |index: &usize| if side < 3 { -bounds[*index].min[side] } else { bounds[*index].max[side - 3] };
        let farthest = (0..bodies.len()).max_by(|a, b| reach(a).total_cmp(&reach(b)))?;
        Some(bodies[farthest].clone().with_velocity(DVec3::ZERO))
    })
}
