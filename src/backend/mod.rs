//! The two backends behind one interface: each takes commands in order, and gives one reply to each.

mod cpu;
mod cpu_batch;
mod gpu;
#[cfg(test)]
pub mod tests;

use std::collections::VecDeque;

pub use cpu::Reference;
use cpu_batch::CpuBatch;
pub use gpu::{GpuEngine, PoseBuffers, Requirements};

use crate::model::Stats;
use crate::model::batch::BatchCommand;
use crate::model::command::{Command, Fault, Reply};
use crate::model::state::Dynamics;

pub enum Engine {
    Gpu(Box<GpuEngine>),
    /// It runs each command at once, and its replies wait here.
    Cpu(Box<Reference>, VecDeque<Reply>),
    /// What the CPU backend becomes when it is filled as a batch.
    CpuBatch(Box<CpuBatch>, VecDeque<Reply>),
    /// That of one world of a batch, which takes its edits and plans from it and sends them itself.
    Absent,
}

impl Engine {
    pub fn as_gpu(&self) -> Option<&GpuEngine> {
        if let Self::Gpu(engine) = self { Some(engine) } else { None }
    }

    pub fn as_gpu_mut(&mut self) -> Option<&mut GpuEngine> {
        if let Self::Gpu(engine) = self { Some(engine) } else { None }
    }

    /// Without an encoder, the command is submitted.
    pub fn send(&mut self, command: Command, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<(), Fault> {
        match (&mut *self, command) {
            (Self::Gpu(engine), command) => Ok(engine.send(command, encoder)?),
            (Self::Cpu(empty, _), Command::Batch(BatchCommand::Fill(copies, edits))) => {
                *self = Self::CpuBatch(Box::new(CpuBatch::new(empty, copies, edits)?), [Reply::Edited].into());
                Ok(())
            }
            (Self::Cpu(reference, replies), command) => reference.run(command).map(|reply| replies.push_back(reply)),
            (Self::CpuBatch(batch, replies), command) => batch.run(command).map(|reply| replies.push_back(reply)),
            (Self::Absent, _) => unreachable!("a batch sends its worlds' commands"),
        }
    }

    /// Collects what the device has finished, without waiting. Commands that must run again go into `encoder`, if there
    /// is one.
    pub fn poll(&mut self, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<(), Fault> {
        self.as_gpu_mut().map_or(Ok(()), |engine| engine.poll(encoder))
    }

    /// Whether some of a step has yet to be submitted. Each poll submits more.
    pub fn has_backlog(&self) -> bool {
        self.as_gpu().is_some_and(GpuEngine::has_backlog)
    }

    pub fn next_reply(&mut self) -> Option<Reply> {
        match self {
            Self::Gpu(engine) => engine.next_reply(),
            Self::Cpu(_, replies) | Self::CpuBatch(_, replies) => replies.pop_front(),
            Self::Absent => None,
        }
    }

    /// Replaces all that steps change. The bodies and colliders must have been sent, and no step be unconfirmed.
    /// `substeps_so_far` is that of the last internal step's [`StepParams`](crate::model::command::StepParams).
    pub fn load(&mut self, dynamics: Dynamics, substeps_so_far: f64) -> Result<(), Fault> {
        match self {
            Self::Gpu(engine) => engine.load(&dynamics, substeps_so_far)?,
            Self::Cpu(reference, _) => reference.load(dynamics, substeps_so_far),
            Self::CpuBatch(..) | Self::Absent => unreachable!("only an empty world is loaded"),
        }
        Ok(())
    }

    pub fn count_into(&self, stats: &mut Stats) {
        if let Self::Gpu(engine) = self {
            engine.count_into(stats);
        }
    }
}
