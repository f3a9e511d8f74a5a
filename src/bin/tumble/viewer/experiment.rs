//! What each experiment measures, and what the textbook says that it should.

use tumble::glam::DVec3;
use tumble::scene::{Experiment, Scene};
use tumble::{Body, BodyState, Readback, Result, Shape, World};

use super::edit::Property;

/// One line of an experiment's table.
pub struct Reading {
    pub name: String,
    pub unit: &'static str,
    pub textbook: f64,
    pub measured: Option<f64>,
}

/// A ball's first bounce.
#[derive(Clone, Copy, Default)]
enum Bounce {
    #[default]
    Held,
    Falling,
    /// With the highest that its centre has been since, m.
    Rising(f64),
    Peaked(f64),
}

pub struct Lab {
    pub experiment: Experiment,
    /// By id.
    bounces: Vec<Bounce>,
    ground_request: Option<Readback<Vec<DVec3>>>,
    /// N.
    ground_force: Option<DVec3>,
}

impl Lab {
    pub fn new(experiment: Experiment) -> Self {
        Self { experiment, bounces: Vec::new(), ground_request: None, ground_force: None }
    }

    pub fn what_to_look_for(&self) -> &'static str {
        match self.experiment {
            Experiment::Bounce { .. } => "A ball of restitution e rebounds to e² of its drop height.",
            Experiment::Stack { .. } => {
                "The column stands still and keeps its height, and the ground bears its weight."
            }
            Experiment::Plough { .. } => {
                "The heavier the block, the less it slows. The ground is frictionless, so momentum is kept."
            }
            _ => "Each cube slides v² / 2μg, whatever its mass. The ball starts to roll, at 5/7 of its speed.",
        }
    }

    pub fn request(&mut self, world: &mut World) -> Result<()> {
        if let (Experiment::Stack { .. }, None, Some(ground)) =
            (self.experiment, &self.ground_request, world.handle_at(0))
        {
            self.ground_request = Some(world.read_contact_forces(&[ground])?);
        }
        Ok(())
    }

    pub fn collect(&mut self, world: &mut World) -> Result<()> {
        if let Some(forces) = self.ground_request.as_mut().map(|request| request.try_take(world)).transpose()?.flatten()
        {
            (self.ground_request, self.ground_force) = (None, forces.first().copied());
        }
        Ok(())
    }

    /// Takes every body's state after a step.
    pub fn observe(&mut self, states: &[BodyState]) {
        self.bounces.resize(states.len(), Bounce::Held);
        for (bounce, state) in self.bounces.iter_mut().zip(states) {
            let (height, falling) = (state.position.y, state.velocity.y < 0.0);
            *bounce = match *bounce {
                Bounce::Held if falling => Bounce::Falling,
                Bounce::Falling if !falling => Bounce::Rising(height),
                Bounce::Rising(peak) if falling => Bounce::Peaked(peak.max(height)),
                Bounce::Rising(peak) => Bounce::Rising(peak.max(height)),
                unchanged => unchanged,
            };
        }
    }

    /// The textbook values come from the scene as edited. Body 0 is the ground, and `states` is ordered by id.
    pub fn readings(&self, scene: &Scene, states: &[BodyState]) -> Vec<Reading> {
        let (ground, gravity) = (&scene.bodies[0], -scene.settings.gravity.y);
        let bodies = || scene.bodies.iter().enumerate().skip(1);
        let reading = |name: &str, unit, textbook, measured| Reading { name: name.into(), unit, textbook, measured };
        let mass = |body: &Body| Property::Mass.of(body);
        let half_height = |body: &Body| body.shape.bounds().1.y;
        match self.experiment {
            Experiment::Bounce { height } => bodies()
                .map(|(id, ball)| {
                    let restitution = ball.material.restitution.max(ground.material.restitution);
                    let rebound = match self.bounces.get(id) {
                        Some(Bounce::Rising(peak) | Bounce::Peaked(peak)) => Some((peak - half_height(ball)).max(0.0)),
                        _ => None,
                    };
                    reading(&format!("e = {restitution:.2}"), "m", restitution.powi(2) * height, rebound)
                })
                .collect(),
            Experiment::Stack { cubes } => {
                let weight = bodies().map(|(_, cube)| mass(cube) * gravity).sum::<f64>();
                let top = states.get(cubes).map(|state| state.position.y + half_height(&scene.bodies[cubes]));
                let borne = self.ground_force.map(|force| -force.y / 1000.0);
                vec![reading("height", "m", cubes as f64, top), reading("ground load", "kN", weight / 1000.0, borne)]
            }
            Experiment::Plough { .. } => {
                let before = bodies().map(|(_, body)| mass(body) * body.velocity.x).sum::<f64>();
                let now: Option<f64> = bodies().map(|(id, body)| Some(mass(body) * states.get(id)?.velocity.x)).sum();
                let total = bodies().map(|(_, body)| mass(body)).sum::<f64>();
                vec![
                    reading("momentum", "N·s", before, now),
                    reading("mean speed", "m/s", before / total, now.map(|now| now / total)),
                ]
            }
            _ => bodies()
                .map(|(id, body)| {
                    let (state, speed) = (states.get(id), body.velocity.x);
                    if matches!(body.shape, Shape::Sphere { .. }) {
                        return reading("ball", "m/s", speed * 5.0 / 7.0, state.map(|state| state.velocity.x));
                    }
                    let friction = (body.material.friction * ground.material.friction).sqrt();
                    let slid = state.map(|state| state.position.x - body.position.x);
                    reading(&format!("{} cube", body.name), "m", speed * speed / (2.0 * friction * gravity), slid)
                })
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use tumble::Backend;

    use super::*;

    #[test]
    fn every_experiment_measures_what_its_textbook_says() {
        for experiment in [Experiment::BOUNCE, Experiment::STACK, Experiment::PLOUGH, Experiment::ICE] {
            let (scene, mut lab) = (experiment.scene(), Lab::new(experiment));
            let mut world = World::builder().settings(scene.settings.clone()).backend(Backend::Cpu).build().unwrap();
            world.spawn_batch(scene.bodies.clone()).unwrap();
            for _ in 0..330 {
                world.step().unwrap();
                lab.request(&mut world).unwrap();
                lab.collect(&mut world).unwrap();
                lab.observe(&world.states().unwrap());
            }
            for Reading { name, textbook, measured, .. } in lab.readings(&scene, &world.states().unwrap()) {
                let error = (measured.unwrap() - textbook).abs();
                assert!(error <= 0.02 * textbook + 0.02, "{experiment:?}, {name}: {measured:?} against {textbook}");
            }
        }
    }
}
