//! Hands out slots repeatably. Slots fix the order of sums, so their reuse must not depend on timing.

use std::collections::{BTreeSet, VecDeque};

/// Steps before a freed slot is used again. By then, every reply that could name its old owner has been read.
pub const COOLING_STEPS: u64 = super::World::MAX_STEPS_IN_FLIGHT as u64 + 2;

#[derive(Clone, Default)]
pub struct Pool {
    len: u32,
    free: BTreeSet<u32>,
    /// Freed slots, each with the tick from which it can be used.
    cooling: VecDeque<(u64, u32)>,
    ticks: u64,
}

impl Pool {
    /// The lowest free slot, or a new one.
    pub fn take(&mut self) -> u32 {
        self.free.pop_first().unwrap_or_else(|| {
            self.len += 1;
            self.len - 1
        })
    }

    pub fn release(&mut self, slot: u32) {
        self.cooling.push_back((self.ticks + COOLING_STEPS, slot));
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
        while let Some((_, slot)) = self.cooling.pop_front_if(|(ready, _)| *ready <= self.ticks) {
            self.free.insert(slot);
        }
    }

    /// How many slots there would be after taking `count` more.
    pub fn len_after(&self, count: usize) -> usize {
        self.len as usize + count.saturating_sub(self.free.len())
    }

    /// Each unused slot, after the number of steps until it can be used.
    pub fn unused(&self) -> Vec<(u64, u32)> {
        let cooling = self.cooling.iter().map(|&(ready, slot)| (ready - self.ticks, slot));
        self.free.iter().map(|&slot| (0, slot)).chain(cooling).collect()
    }

    pub fn restored(len: u32, unused: &[(u64, u32)]) -> Self {
        let free = unused.iter().filter(|(wait, _)| *wait == 0).map(|&(_, slot)| slot).collect();
        Self { len, free, cooling: unused.iter().copied().filter(|(wait, _)| *wait > 0).collect(), ticks: 0 }
    }
}
