//! Makes a batch of worlds from a scene.

use super::{Scene, SceneJoint};
use crate::{Batch, Error, Result, WorldBuilder};

impl Scene {
    /// `worlds` copies of the scene, with its settings. One that has emitters, regions, events or measures is refused, as
    /// is whatever [`Batch::new`] refuses.
    ///
    /// ```
    /// use tumble::scene::Scene;
    /// use tumble::{Backend, World};
    ///
    /// let mut batch = Scene::built_in("stack", Some(3), 1)?.batch(World::builder().backend(Backend::Cpu), 10)?;
    /// batch.step()?;
    /// assert_eq!(batch.poses(..)?.len(), 10 * batch.common().body_count());
    /// # Ok::<(), tumble::Error>(())
    /// ```
    pub fn batch(&self, builder: WorldBuilder, worlds: usize) -> Result<Batch> {
        let tables = [
            ("emitter", self.flow.emitters.len()),
            ("region", self.flow.regions.len()),
            ("event", self.events.len()),
            ("measure", self.measures.len()),
        ];
        if let Some((table, _)) = tables.into_iter().find(|&(_, count)| count > 0) {
            let problem = format!("cannot yet be made of a scene with [[{table}]]: leave that out, or run it alone");
            return Err(Error::invalid("worlds", problem));
        }
        let joints = self.joints.iter().map(|SceneJoint { a, b, joint }| (*a, *b, joint.clone()));
        Batch::new(builder.settings(self.settings.clone()), worlds, self.bodies.iter().cloned(), joints)
    }
}
