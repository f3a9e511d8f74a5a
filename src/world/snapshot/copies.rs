//! Makes a batch from the snapshot of a lone world.

use super::{SavedBody, SavedWorld, Snapshot};
use crate::model::batch::WorldState;
use crate::model::{Body, BodyKind, Error, Result};
use crate::world::{Batch, WorldBuilder};

impl WorldBuilder {
    /// A batch of `worlds` copies of the lone world that the snapshot was taken of. Each goes on with that world's bits.
    ///
    /// A [reset](Batch::reset) goes back to the snapshot's poses and velocities, as if the bodies had been spawned so.
    ///
    /// ```
    /// use tumble::{Backend, Body, Shape, World};
    ///
    /// let builder = World::builder().backend(Backend::Cpu);
    /// let mut world = builder.clone().build()?;
    /// world.spawn(Body::dynamic(Shape::sphere(0.5)))?;
    /// world.step()?;
    /// let mut batch = builder.restore_copies(&world.snapshot()?, 3)?;
    /// world.step()?;
    /// batch.step()?;
    /// assert_eq!(batch.states(2, ..)?, world.states()?);
    /// # Ok::<(), tumble::Error>(())
    /// ```
    pub fn restore_copies(self, snapshot: &Snapshot, worlds: usize) -> Result<Batch> {
        if snapshot.world_count().is_some() {
            return Err(Error::invalid("snapshot", "is of a batch: choose the world to copy with `into_world`"));
        }
        if !snapshot.is_as_spawned() {
            let problem = "is of a world in which something was removed or reshaped, which a batch cannot hold: save one \
                           from before that";
            return Err(Error::invalid("snapshot", problem));
        }
        let bodies = snapshot.bodies.iter().map(|body| snapshot.as_it_is_now(body));
        let mut batch = snapshot.new_batch(self, worlds, bodies.collect::<Result<_>>()?)?;
        if batch.may_diverge() {
            let problem = "has a trajectory or a joint that can break, and so cannot yet be copied: batch its scene";
            return Err(Error::invalid("snapshot", problem));
        }
        let state = WorldState { dynamics: snapshot.paced_dynamics(), ..WorldState::default() };
        batch.load(&vec![&SavedWorld { state, ..SavedWorld::default() }; worlds], snapshot.past()).map(|()| batch)
    }
}

impl Snapshot {
    /// The body's description, with its live pose and velocity.
    fn as_it_is_now(&self, saved: &SavedBody) -> Result<Body> {
        let (body, motion) = (saved.description.clone(), &self.dynamics.motions[saved.slot as usize]);
        let origin = motion.position.point() - motion.rotation * saved.prepare()?.properties.centre;
        let body = body.at(origin).with_rotation(motion.rotation);
        Ok(match body.kind {
            BodyKind::Static => body,
            _ => body.with_velocity(motion.velocity).with_angular_velocity(motion.angular_velocity),
        })
    }
}
