//! What a benchmark steps: a simulation, or a batch of worlds.

use super::Overview;
use super::batch::check_failures;
use crate::scene::{Simulation, Source};
use crate::{Batch, Result, World, WorldBuilder};

pub enum Subject {
    Lone(Box<Simulation>),
    Batch(Box<Batch>),
}

impl Subject {
    /// With its shaders compiled.
    pub async fn start(source: &Source, builder: WorldBuilder, worlds: Option<usize>) -> Result<Self> {
        Ok(match worlds {
            None => {
                let mut simulation = source.start_async(builder).await?;
                simulation.world_mut().warm_up_async(|_, _| ()).await?;
                Self::Lone(Box::new(simulation))
            }
            Some(worlds) => {
                let mut batch = source.start_batch_async(builder, worlds).await?;
                batch.warm_up_async(|_, _| ()).await?;
                Self::Batch(Box::new(batch))
            }
        })
    }

    pub fn world(&self) -> &World {
        match self {
            Self::Lone(simulation) => simulation.world(),
            Self::Batch(batch) => batch.common(),
        }
    }

    pub fn body_count(&self) -> usize {
        match self {
            Self::Lone(simulation) => simulation.world().body_count(),
            Self::Batch(batch) => batch.body_count(),
        }
    }

    pub async fn step(&mut self) -> Result<()> {
        match self {
            Self::Lone(simulation) => simulation.step_async().await,
            Self::Batch(batch) => batch.step_async().await,
        }
    }

    /// A world that has failed takes no time, so that is an error in a batch too.
    pub async fn wait(&mut self) -> Result<()> {
        match self {
            Self::Lone(simulation) => simulation.world_mut().wait_async().await,
            Self::Batch(batch) => check_failures(batch).await,
        }
    }

    /// It waits for the device.
    pub async fn overview(&mut self, name: &str, ms_per_step: f64) -> Result<Overview> {
        Ok(match self {
            Self::Lone(simulation) => {
                let states = simulation.world_mut().states_async().await?;
                Overview::of(name, simulation.world(), &states, ms_per_step)
            }
            Self::Batch(batch) => {
                let states = batch.states_by_world(&batch.worlds_in(..)?).await?;
                Overview::of_batch(name, batch, &states, ms_per_step)
            }
        })
    }
}
