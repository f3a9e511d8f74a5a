//! Turns commands into jobs, and records them.

use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use glam::UVec4;
use wgpu::BufferUsages;

use super::buffers::{View, create};
use super::constants::*;
use super::geometry::Identity;
use super::recorder::{Downloads, Recorder, lost, upload};
use super::records::{Control, Params};
use super::stages::{Dispatch, Size, Stage, Step};
use super::{GpuEngine, Job, convert, growth};
use crate::model::command::{Command, Edits, Query, StepParams};
use crate::model::state::Dynamics;
use crate::model::{Error, Groups, Result};

/// Edits in one upload, which keeps it far below any device's limit.
const EDITS_PER_UPLOAD: usize = 1 << 16;

pub enum Work {
    /// Lists to apply, each with its kernel and its length, and the geometry that they stop using.
    Edit {
        lists: Vec<(&'static str, wgpu::Buffer, u32)>,
        released: Vec<Identity>,
        replies: bool,
    },
    Step(StepParams),
    /// A step that stops after the narrowphase, and commits nothing.
    Probe(StepParams),
    Query(Query),
}

/// What the world is like when a job runs.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub bodies: u32,
    pub colliders: u32,
    /// These three are of the latest step.
    pub parity: u32,
    pub own_scratch: bool,
    pub substeps: u32,
}

impl Frame {
    pub fn after(self, step: &StepParams) -> Self {
        Self { parity: 1 - self.parity, own_scratch: step.uses.events, substeps: step.substeps, ..self }
    }

    pub fn view(self) -> View {
        View { parity: self.parity, own_scratch: self.own_scratch, ..View::default() }
    }
}

impl GpuEngine {
    pub(super) fn enqueue(&mut self, command: Command, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let work = match command {
            Command::Edit(edits) => self.upload_edits(&edits)?,
            Command::Query(query) => Work::Query(query),
            Command::Step(params) => {
                if let Some(forces) = &self.caller_forces {
                    // The caller overwrites the buffer, so a replay needs a copy.
                    let copy = create(
                        self.gpu.device(),
                        "forces",
                        forces.size(),
                        BufferUsages::STORAGE | BufferUsages::COPY_DST,
                    );
                    encoder.copy_buffer_to_buffer(forces, 0, &copy, 0, forces.size());
                    encoder.clear_buffer(forces, 0, None);
                    let lists = vec![("edits/forces", copy, self.frame.bodies)];
                    self.push(Work::Edit { lists, released: Vec::new(), replies: false }, self.frame);
                }
                self.make_room_for_step(&params);
                self.frame = self.frame.after(&params);
                Work::Step(params)
            }
        };
        self.push(work, self.frame);
        Ok(())
    }

    fn upload_edits(&mut self, edits: &Edits) -> Result<Work> {
        let (mut released, mut colliders) = (Vec::new(), Vec::new());
        for (slot, collider) in &edits.colliders {
            released.extend(self.geometry.detach(*slot));
            let data = collider.as_ref().map_or(0, |collider| self.geometry.attach(*slot, &collider.piece.form));
            colliders.push(convert::collider(*slot, collider.as_ref(), data));
            self.frame.colliders = self.frame.colliders.max(slot + 1);
        }
        for edit in &edits.bodies {
            self.frame.bodies = self.frame.bodies.max(edit.slot + 1);
            self.groups |= edit.props.is_some_and(|props| props.groups != Groups::default());
            if edit.props.is_some_and(|props| props.sensor) {
                self.sensors.insert(edit.slot)
            } else {
                self.sensors.remove(&edit.slot)
            };
        }
        self.make_room_for_edits()?;
        let mut lists = Vec::new();
        for chunk in edits.bodies.chunks(EDITS_PER_UPLOAD) {
            let records: Vec<_> = chunk.iter().map(convert::body_edit).collect();
            lists.push(("edits/bodies", upload(&self.gpu, &records, BufferUsages::STORAGE)?, chunk.len() as u32));
        }
        for chunk in colliders.chunks(EDITS_PER_UPLOAD) {
            lists.push(("edits/colliders", upload(&self.gpu, chunk, BufferUsages::STORAGE)?, chunk.len() as u32));
        }
        Ok(Work::Edit { lists, released, replies: true })
    }

    /// Replaces all that steps change. The bodies and colliders must be there, and no job unconfirmed.
    pub fn load(&mut self, dynamics: &Dynamics, substeps: u32) -> Result<()> {
        let count = dynamics.manifolds.len() as u32;
        if !growth::raise(&mut self.wanted.manifolds, count, 0.05, self.most.manifolds) {
            return Err(Error::TooLarge(format!("its {count} contacts are more than this device can bind")));
        }
        self.frame.substeps = substeps;
        self.record_from(None, 0, |engine, encoder, _| {
            engine.grow(encoder);
            let view = engine.frame.view();
            let mut write = |name, page, bytes: &[u8]| -> Result<()> {
                if !bytes.is_empty() {
                    let source = upload(&engine.gpu, bytes, BufferUsages::COPY_SRC)?;
                    encoder.copy_buffer_to_buffer(
                        &source,
                        0,
                        engine.buffers.get(name, View { page, ..view }),
                        0,
                        source.size(),
                    );
                }
                Ok(())
            };
            write("states", 0, &bytes_of(dynamics.motions.iter().map(convert::state)))?;
            write("forces", 0, &bytes_of(dynamics.motions.iter().map(convert::force)))?;
            write("keys", 0, &bytes_of(dynamics.manifolds.iter().map(|m| UVec4::from((m.key.into(), 0)))))?;
            for (page, manifolds) in (0..).zip(dynamics.manifolds.chunks(engine.most.page_size as usize)) {
                write(
                    "page",
                    page,
                    bytemuck::cast_slice(&convert::page(manifolds, |body| engine.sensors.contains(&body))),
                )?;
            }
            let mut control = Control {
                ticket: engine.next_ticket,
                non_finite: NONE,
                crowded: NONE,
                stale_pairs: 1,
                ..Control::zeroed()
            };
            control.stored[view.parity as usize] = count;
            write("control", 0, bytemuck::bytes_of(&control))?;
            engine.push(Work::Edit { lists: Vec::new(), released: Vec::new(), replies: false }, engine.frame);
            Ok(())
        })
    }

    fn params(&self, job: &Job) -> Params {
        let (room, frame) = (&self.buffers.room, job.frame);
        let general = Params {
            ticket: job.ticket,
            bodies: frame.bodies,
            colliders: frame.colliders,
            pair_capacity: room.pairs,
            candidate_capacity: room.candidates,
            manifold_capacity: room.manifolds,
            event_capacity: room.events,
            page_size: room.page_size,
            pages: room.pages(),
            buckets: room.buckets(),
            parity: frame.parity,
            substeps: frame.substeps,
            ..Params::zeroed()
        };
        let (Work::Step(step) | Work::Probe(step)) = &job.work else { return general };
        Params {
            gravity: step.gravity.as_vec3(),
            dt: step.dt as f32,
            h: (step.dt / f64::from(step.substeps)) as f32,
            bounce_threshold: step.bounce_threshold as f32,
            impulse_scale: step.impulse_scale as f32,
            event_threshold: step.event_threshold.map_or(f32::MAX, |threshold| threshold as f32),
            switches: convert::bits([(SLEEPS, step.sleeping), (WAKES_ALL, step.wake_all), (HAS_CROWDS, self.crowds)]),
            ..general
        }
    }

    /// `own` says that the encoder is not the caller's, and so may be submitted in parts.
    pub(super) fn record(&mut self, job: &mut Job, encoder: &mut wgpu::CommandEncoder, own: bool) -> Result<()> {
        self.grow(encoder);
        let params = upload(&self.gpu, &[self.params(job)], BufferUsages::COPY_SRC | BufferUsages::MAP_WRITE)?;
        encoder.copy_buffer_to_buffer(&params, 0, self.buffers.named("params"), 0, params.size());
        let Self { gpu, options, buffers, bind_groups, .. } = self;
        let mut recorder = Recorder {
            gpu,
            options,
            buffers,
            bind_groups,
            encoder,
            view: job.frame.view(),
            downloads: Downloads::default(),
        };
        let stages =
            |params| Step { params, pages: buffers.room.pages(), crowds: self.crowds, groups: self.groups }.stages();
        match &job.work {
            Work::Edit { lists, .. } => recorder.edit(lists),
            Work::Query(query) => recorder.query(query, job.frame)?,
            Work::Probe(params) => recorder.probe(&stages(params)),
            Work::Step(params) => {
                let stages = stages(params);
                self.most_dispatches =
                    self.most_dispatches.max(stages.iter().map(|stage| stage.dispatches.len() as u32).sum());
                job.stages = recorder.step(&stages, own)?;
                if params.uses.events {
                    recorder.download_all(buffers.named("events"));
                }
            }
        }
        recorder.download_all(buffers.named("control"));
        job.downloads = recorder.downloads;
        Ok(())
    }
}

fn bytes_of<T: Pod>(items: impl Iterator<Item = T>) -> Vec<u8> {
    bytemuck::cast_slice(&items.collect::<Vec<T>>()).to_vec()
}

impl Recorder<'_> {
    /// With no lists, it publishes a state that has just been loaded.
    fn edit(&mut self, lists: &[(&'static str, wgpu::Buffer, u32)]) {
        self.pass(&[Dispatch::plan(OPENED)], &[]);
        for (files, list, length) in lists {
            self.pass(&[Dispatch::new(files, Size::Groups(length.div_ceil(GROUP)))], &[("edits", list)]);
        }
        if lists.is_empty() {
            self.pass(&[Dispatch::new("integrate/publish", Size::Planned(ALL_BODIES)); 2], &[]);
        }
        self.pass(&[Dispatch::plan(CLOSED)], &[]);
    }

    pub(super) fn clear_tables(&mut self) {
        self.encoder.clear_buffer(self.buffers.named("buckets"), 0, None);
        self.encoder.clear_buffer(self.buffers.named("heads"), 0, None);
    }

    /// Returns the stages that were timed.
    fn step(&mut self, stages: &[Stage], own: bool) -> Result<Vec<(&'static str, Option<f64>)>> {
        self.clear_tables();
        let device = self.gpu.device();
        if self.options.profile && device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let count = 2 * stages.len() as u32;
            let query_set = &device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count,
            });
            for (index, stage) in (0..).zip(stages) {
                let (beginning_of_pass_write_index, end_of_pass_write_index) = (Some(2 * index), Some(2 * index + 1));
                let clock = wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index,
                    end_of_pass_write_index,
                };
                self.timed_pass(stage.name, &stage.dispatches, &[], Some(clock));
            }
            let ticks =
                create(device, "ticks", 8 * u64::from(count), BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
            self.encoder.resolve_query_set(query_set, 0..count, &ticks, 0);
            self.download_all(&ticks);
            return Ok(stages.iter().map(|stage| (stage.name, None)).collect());
        }
        if self.options.profile && own {
            self.finish_now()?;
            let timed = stages.iter().map(|stage| {
                self.pass(&stage.dispatches, &[]);
                Ok((stage.name, Some(self.finish_now()?)))
            });
            return timed.collect();
        }
        self.pass(&stages.iter().flat_map(|stage| &stage.dispatches).copied().collect::<Vec<_>>(), &[]);
        Ok(Vec::new())
    }

    /// Submits what has been recorded, and returns the milliseconds until the device has finished.
    fn finish_now(&mut self) -> Result<f64> {
        let recorded =
            std::mem::replace(self.encoder, self.gpu.device().create_command_encoder(&Default::default())).finish();
        let start = Instant::now();
        self.gpu.queue().submit([recorded]);
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).map_err(lost)?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}
