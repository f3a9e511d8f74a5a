//! The buffers that a world keeps on the device: their sizes, and how they grow.

use std::collections::HashMap;

use glam::{UVec2, UVec4, Vec2, Vec4};
use wgpu::BufferUsages;

use super::constants::*;
use super::records::*;
use crate::model::limits::MAX_BODIES;

/// The distance between the entries of the `launches` and `laps` tables.
pub const TABLE_STRIDE: u32 = LAUNCH_STRIDE * 16;
pub const LAPS: u32 = 65;
const MANIFOLD_BYTES: u64 = FIELDS as u64 * 16;

/// How many of each thing the buffers have room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Room {
    pub bodies: u32,
    pub colliders: u32,
    pub pairs: u32,
    pub candidates: u32,
    pub manifolds: u32,
    pub events: u32,
    /// In vec4s.
    pub geometry: u32,
    /// Manifolds in a full page.
    pub page_size: u32,
    /// Whether the solver has pages of its own. Else it works in the last step's, once they have been copied; but
    /// events can overflow after the solve, and a replay needs those intact.
    pub scratch: bool,
}

/// A buffer's name, and its page or parity if there are several.
pub type Name = (&'static str, u32);

const PAGE_SETS: [&str; 3] = ["even pages", "odd pages", "scratch pages"];

/// What happens to a buffer's contents when it grows.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Kept,
    Dropped,
}

impl Room {
    /// The most that a device with these limits can bind.
    pub fn most(limits: &wgpu::Limits, page_size: Option<u32>) -> Self {
        // Shaders index with 32 bits.
        let binding = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31);
        let fit = |bytes: usize| (binding / bytes as u64) as u32;
        let page_size = page_size.unwrap_or(fit(MANIFOLD_BYTES as usize)).max(BLOCK) / BLOCK * BLOCK;
        let bodies = fit(size_of::<Props>()).min(MAX_BODIES as u32);
        Self {
            bodies,
            colliders: bodies,
            pairs: fit(size_of::<UVec2>()),
            candidates: fit(size_of::<UVec4>()),
            manifolds: fit(2 * size_of::<Vec4>()).min(page_size.saturating_mul(MAX_PAGES)),
            events: fit(size_of::<Touch>()),
            geometry: fit(size_of::<Vec4>()),
            page_size,
            scratch: true,
        }
    }

    pub fn pages(&self) -> u32 {
        self.manifolds.div_ceil(self.page_size).max(1)
    }

    /// The manifolds that this page has room for.
    pub fn in_page(&self, page: u32) -> u32 {
        (self.manifolds - page * self.page_size).clamp(1, self.page_size).next_multiple_of(BLOCK)
    }

    pub fn buckets(&self) -> u32 {
        self.colliders.max(RUN * GROUP).next_power_of_two()
    }

    pub fn bytes(&self) -> u64 {
        self.sizes().iter().map(|&(_, bytes, _)| bytes).sum()
    }

    pub fn largest_buffer(&self) -> u64 {
        self.sizes().iter().map(|&(_, bytes, _)| bytes).max().unwrap_or(0)
    }

    fn sizes(&self) -> Vec<(Name, u64, Contents)> {
        use Contents::{Dropped, Kept};
        fn of<T>(name: &'static str, count: u32, contents: Contents) -> (Name, u64, Contents) {
            ((name, 0), u64::from(count.max(1)) * size_of::<T>() as u64, contents)
        }
        let Self { bodies, colliders, manifolds, .. } = *self;
        let mut sizes = vec![
            of::<Params>("params", 1, Dropped),
            of::<Control>("control", 1, Kept),
            of::<[Vec4; LAUNCH_STRIDE as usize]>("launches", PAGE_LAUNCHES + MAX_PAGES * LAUNCHES_PER_PAGE, Dropped),
            of::<[Vec4; LAUNCH_STRIDE as usize]>("laps", LAPS, Kept),
            of::<Props>("props", bodies, Kept),
            of::<State>("states", bodies, Kept),
            of::<Force>("forces", bodies, Kept),
            of::<Pose>("poses", bodies, Kept),
            of::<Pose>("previous_poses", bodies, Kept),
            of::<Vec2>("readings", bodies, Kept),
            of::<Marks>("marks", bodies, Dropped),
            of::<UVec4>("workers", bodies, Dropped),
            of::<Velocity>("velocities", bodies, Dropped),
            of::<PackedInertia>("inertias", bodies, Dropped),
            of::<Drift>("drifts", bodies, Dropped),
            of::<Drive>("drives", bodies.max(colliders), Dropped),
            of::<Collider>("colliders", colliders, Kept),
            of::<Placed>("placed", colliders, Dropped),
            of::<Bounds>("bounds", colliders, Dropped),
            of::<Padded>("padded", colliders, Kept),
            of::<u32>("buckets", self.buckets() + 1, Dropped),
            of::<u32>("runs", self.buckets() / RUN, Dropped),
            of::<UVec2>("pairs", self.pairs, Kept),
            of::<UVec4>("candidates", self.candidates, Dropped),
            of::<Vec4>("geometry", self.geometry, Dropped),
            of::<Touch>("events", self.events, Dropped),
            of::<UVec4>("even keys", manifolds, Kept),
            of::<UVec4>("odd keys", manifolds, Kept),
            of::<u32>("solving", manifolds, Dropped),
            of::<[u32; 2]>("adjacency", manifolds, Dropped),
            of::<Vec4>("impulses", manifolds, Dropped),
            of::<[Vec4; 2]>("sides", manifolds, Dropped),
        ];
        for set in &PAGE_SETS[..if self.scratch { 3 } else { 2 }] {
            sizes.extend(
                (0..self.pages()).map(|page| ((*set, page), u64::from(self.in_page(page)) * MANIFOLD_BYTES, Kept)),
            );
        }
        sizes
    }
}

/// Which of the paged and paired buffers a dispatch means.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct View {
    pub parity: u32,
    pub own_scratch: bool,
    pub page: u32,
    pub old_page: u32,
}

impl View {
    /// The buffer behind a name in a shader. Lists whose lives in a step do not overlap share one.
    pub fn resolve(self, name: &'static str) -> Name {
        let (own, other) = (self.parity as usize, 1 - self.parity as usize);
        let keys = ["even keys", "odd keys"];
        match name {
            "page" => (PAGE_SETS[own], self.page),
            "old_page" => (PAGE_SETS[other], self.old_page),
            "scratch" => (PAGE_SETS[if self.own_scratch { 2 } else { other }], self.page),
            "keys" => (keys[own], 0),
            "old_keys" => (keys[other], 0),
            "launch" => ("launches", 0),
            "lap" => ("laps", 0),
            "grid_entries" => ("drives", 0),
            "heads" => ("solving", 0),
            "survivors" => ("adjacency", 0),
            "queues" => ("impulses", 0),
            "unsorted" => ("sides", 0),
            name => (name, 0),
        }
    }
}

#[derive(Default)]
pub struct Buffers {
    pub room: Room,
    /// Of all together. They never shrink.
    pub bytes: u64,
    by_name: HashMap<Name, wgpu::Buffer>,
}

impl Buffers {
    pub fn get(&self, name: &'static str, view: View) -> &wgpu::Buffer {
        &self.by_name[&view.resolve(name)]
    }

    pub fn named(&self, name: &'static str) -> &wgpu::Buffer {
        self.get(name, View::default())
    }

    /// Replaces the buffers that are too small. The copies are recorded, so they come after every earlier command.
    pub fn grow(&mut self, room: Room, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        self.room = room;
        for (name, size, contents) in room.sizes() {
            if self.by_name.get(&name).is_some_and(|buffer| buffer.size() >= size) {
                continue;
            }
            let usage = match name.0 {
                "params" | "laps" => BufferUsages::UNIFORM,
                "launches" => BufferUsages::UNIFORM | BufferUsages::INDIRECT | BufferUsages::STORAGE,
                _ => BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            };
            let buffer = create(device, name.0, size, usage | BufferUsages::COPY_DST);
            if let Some(old) = self.by_name.get(&name).filter(|_| contents == Contents::Kept) {
                encoder.copy_buffer_to_buffer(old, 0, &buffer, 0, old.size());
            }
            self.by_name.insert(name, buffer);
        }
        self.bytes = self.by_name.values().map(wgpu::Buffer::size).sum();
    }
}

pub fn create(device: &wgpu::Device, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}
