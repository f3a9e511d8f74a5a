//! Records the commands that read a world.

use std::iter::once;

use wgpu::BufferUsages;

use super::buffers::{View, create};
use super::constants::*;
use super::recorder::{Recorder, upload};
use super::stages::{DETECTION_STAGES, Dispatch, Size, Stage};
use super::work::Frame;
use super::{convert, records};
use crate::model::Result;
use crate::model::command::Query;

/// Up to this many bodies are copied one by one.
const FEW_BODIES: usize = 256;

/// Whether a query's download holds just these slots, in this order, and not all.
pub fn copies_singly(slots: &[u32]) -> bool {
    slots.len() <= FEW_BODIES
}

impl Recorder<'_> {
    pub(super) fn probe(&mut self, stages: &[Stage]) {
        self.clear_tables();
        stages[..DETECTION_STAGES].iter().for_each(|stage| self.pass(&stage.dispatches, &[]));
        self.pass(&[Dispatch::plan(CLOSED)], &[]);
        self.download_all(self.buffers.named("pairs"));
        self.download_all(self.buffers.named("bounds"));
        self.download_manifolds();
    }

    /// Each page, in reverse, and then the keys.
    fn download_manifolds(&mut self) {
        for page in (0..self.buffers.room.pages()).rev() {
            self.download_all(self.buffers.get("page", View { page, ..self.view }));
        }
        self.download_all(self.buffers.get("keys", self.view));
    }

    fn download_slots<T>(&mut self, source: &wgpu::Buffer, slots: &[u32], frame: Frame) {
        if copies_singly(slots) {
            self.download::<T>(source, slots.iter().map(|&slot| slot..slot + 1));
        } else {
            self.download::<T>(source, once(0..frame.bodies));
        }
    }

    fn answers<T>(&self, count: u32) -> wgpu::Buffer {
        let size = u64::from(count.max(1)) * size_of::<T>() as u64;
        create(self.gpu.device(), "answers", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    pub(super) fn query(&mut self, query: &Query, frame: Frame) -> Result<()> {
        let room = self.buffers.room;
        self.pass(&[Dispatch::plan(OPENED)], &[]);
        match query {
            Query::Motions(slots) => self.download_slots::<records::State>(self.buffers.named("states"), slots, frame),
            Query::Contacts => {
                for page in (0..room.pages()).rev() {
                    let answers = self.answers::<records::Touch>(room.in_page(page));
                    self.pass(&[Dispatch::on_page("queries/contacts", STORED, page)], &[("answers", &answers)]);
                    self.download_all(&answers);
                }
            }
            Query::Impulses(slots) => {
                let answers = self.answers::<records::NetImpulse>(frame.bodies);
                let lap = |lap| {
                    (0..room.pages())
                        .map(move |page| Dispatch { lap, ..Dispatch::on_page("queries/impulses", STORED, page) })
                };
                self.pass(&lap(0).chain(lap(1)).collect::<Vec<_>>(), &[("answers", &answers)]);
                self.download_slots::<records::NetImpulse>(&answers, slots, frame);
            }
            Query::Rays(rays) => {
                let answers = self.answers::<records::Hit>(rays.len() as u32);
                if !rays.is_empty() {
                    let list =
                        upload(self.gpu, &rays.iter().map(convert::ray).collect::<Vec<_>>(), BufferUsages::STORAGE)?;
                    self.pass(&[Dispatch::new("bounds/place", Size::Planned(ALL_COLLIDERS))], &[]);
                    let cast = Dispatch::new("queries/rays", Size::Groups(rays.len() as u32));
                    self.pass(&[cast], &[("rays", &list), ("answers", &answers)]);
                }
                self.download_all(&answers);
            }
            Query::Dynamics => {
                self.download::<records::State>(self.buffers.named("states"), once(0..frame.bodies));
                self.download::<records::Force>(self.buffers.named("forces"), once(0..frame.bodies));
                self.download_manifolds();
            }
        }
        self.pass(&[Dispatch::plan(CLOSED)], &[]);
        Ok(())
    }
}
