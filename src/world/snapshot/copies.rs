//! Makes a batch from the snapshot of a lone world.

use super::{SavedBody, SavedWorld, Snapshot};
use crate::model::batch::WorldState;
use crate::model::course::Course;
use crate::model::joint::JointProperties;
use crate::model::{Body, BodyKind, Error, Result};
use crate::world::batch::Outset;
use crate::world::joints::SavedJoint;
use crate::world::registry::Prepared;
use crate::world::{Batch, WorldBuilder};

impl WorldBuilder {
    /// A batch of `worlds` copies of the lone world that the snapshot was taken of. Each goes on with that world's bits.
    ///
    /// A [reset](Batch::reset) goes back to the snapshot's poses and velocities, as if the bodies had been spawned so, and
    /// to its clock. The events, emitters, regions and measures of a simulation's snapshot go on in every world.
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
        if snapshot.joints.joints.iter().any(|joint| joint.id != u64::from(joint.slot)) {
            let problem = "has a joint that took the place of one that was removed, and a batch knows joints by their ids: \
                           add all the joints before removing any";
            return Err(Error::invalid("snapshot", problem));
        }
        if snapshot.copies_may_diverge()? {
            return self.restore_members(snapshot, worlds);
        }
        let bodies = snapshot.bodies.iter().map(|body| snapshot.as_it_is_now(body));
        let mut batch = snapshot.new_batch(self, worlds, bodies.collect::<Result<_>>()?)?;
        let state = WorldState { dynamics: snapshot.paced_dynamics(), ..WorldState::default() };
        batch.load(&vec![&SavedWorld { state, ..SavedWorld::default() }; worlds], snapshot.past()).map(|()| batch)
    }

    fn restore_members(self, snapshot: &Snapshot, worlds: usize) -> Result<Batch> {
        let mut outset = Outset { steps: snapshot.clock.steps, time: snapshot.clock.time, poses: Vec::new() };
        for saved in snapshot.bodies.iter().filter(|saved| saved.has_trajectory()) {
            let Body { position, rotation, .. } = snapshot.as_it_is_now(saved)?;
            outset.poses.push((saved.slot, position, rotation));
        }
        let mut world = self.settings(snapshot.settings()).build()?;
        world.load_record_with(snapshot, |saved| match saved.has_trajectory() {
            true => saved.prepare(),
            false => Prepared::new(snapshot.as_it_is_now(saved)?),
        })?;
        let batch = Batch::from_outset(world, worlds, outset)?;
        snapshot.resume_members(batch, &vec![(&SavedWorld::default(), snapshot); worlds])
    }
}

impl SavedBody {
    fn has_trajectory(&self) -> bool {
        Course::of(self.slot, &self.description).is_some()
    }
}

impl Snapshot {
    /// Whether each copy needs a record of its own on the host. Only such a record can have free slots.
    fn copies_may_diverge(&self) -> Result<bool> {
        #[cfg(feature = "scene")]
        if Batch::has_script_to_run(self)? {
            return Ok(true);
        }
        let can_break = |SavedJoint { description: joint, .. }: &SavedJoint| {
            JointProperties::of(joint, Default::default(), [None; 2]).can_break()
        };
        Ok(!self.is_as_spawned()
            || self.bodies.iter().any(SavedBody::has_trajectory)
            || self.joints.joints.iter().any(can_break))
    }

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
