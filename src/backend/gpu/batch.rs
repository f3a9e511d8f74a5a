//! The commands that only a batch has.

use super::GpuEngine;
use super::work::Action;
use crate::model::Result;
use crate::model::batch::BatchCommand;
use crate::model::command::Edits;
use crate::step::worlds;

impl GpuEngine {
    pub(super) fn send_to_batch(
        &mut self,
        command: BatchCommand,
        mut encoder: Option<&mut wgpu::CommandEncoder>,
    ) -> Result<()> {
        let action = match (command, self.scene.copies) {
            (BatchCommand::Fill(copies, edits), _) => {
                self.scene.copies = Some(copies);
                for (capacity, demand) in worlds::gpu::demands(Some(copies)) {
                    self.queue.require(capacity, demand)?;
                }
                let all = copies.gather((0..copies.worlds).map(|world| (world, &edits)));
                let spawn = self.upload_edits(&Edits { pair_frictions: edits.pair_frictions, ..all })?;
                self.push(spawn, encoder.as_deref_mut())?;
                Action::KeepStart(copies)
            }
            (BatchCommand::Edit(worlds), Some(copies)) => {
                self.upload_edits(&copies.gather(worlds.iter().map(|(world, edits)| (*world, edits))))?
            }
            (BatchCommand::Reset(worlds), Some(copies)) => Action::Reset(copies, worlds),
            (BatchCommand::SetVariants(variants), Some(_)) => Action::SetVariants(variants),
            (BatchCommand::Load(states, plan), Some(copies)) => {
                let mut all = copies.join(&states);
                all.pacing.countdown = states.iter().map(|own| own.dynamics.pacing.countdown).max().unwrap_or(0);
                self.load(&all, 0.0)?;
                Action::LoadWorlds(states.iter().map(|own| worlds::gpu::kept_words(own, plan)).collect())
            }
            (_, None) => unreachable!("a batch is filled first"),
        };
        self.push(action, encoder)
    }
}
