//! The GPU backend: a queue of commands that the device confirms in order, and that are replayed after an overflow.

mod buffers;
mod constants;
mod convert;
mod device;
mod geometry;
mod growth;
mod kernels;
mod public;
mod queries;
mod recorder;
mod records;
mod replies;
mod shaders;
mod stages;
#[cfg(test)]
mod tests;
mod work;

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use bytemuck::Zeroable;

pub use device::Gpu;
pub use public::{PoseBuffers, Requirements};
pub use replies::Probe;

use crate::model::command::{Command, Fault, Reply, StepParams};
use crate::model::{Error, Result, Stats};
use buffers::{Buffers, LAPS, Room, TABLE_STRIDE};
use constants::NONE;
use geometry::Geometry;
use recorder::{BindGroups, Downloads, lost};
use records::Control;
use work::{Frame, Work};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub profile: bool,
    pub contact_capacity: Option<u32>,
    /// For tests: manifolds in a page, in place of as many as can be bound.
    pub page_size: Option<u32>,
    /// For tests: hands out every dispatch's items in another order.
    pub shuffle: bool,
    pub tamper: kernels::Tamper,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    No,
    /// Until the oldest command has been confirmed or recorded again.
    Oldest,
}

/// A command that the device has yet to confirm, with all that is needed to record it again.
struct Job {
    ticket: u32,
    work: Work,
    frame: Frame,
    downloads: Downloads,
    /// Unknown if the caller submits it.
    submission: Option<wgpu::SubmissionIndex>,
    /// Each stage's name, and its time if that was taken by the clock.
    stages: Vec<(&'static str, Option<f64>)>,
}

pub struct GpuEngine {
    gpu: Gpu,
    options: Options,
    buffers: Buffers,
    /// The room that the next recording makes, and the most that the device allows.
    wanted: Room,
    most: Room,
    bind_groups: BindGroups,
    geometry: Geometry,
    /// As the last command leaves the world.
    frame: Frame,
    /// Set for good once a body has had many manifolds, or groups of its own.
    crowds: bool,
    groups: bool,
    sensors: HashSet<u32>,
    /// The buffer that the caller's own passes write forces into.
    caller_forces: Option<wgpu::Buffer>,
    jobs: VecDeque<Job>,
    next_ticket: u32,
    replies: VecDeque<Reply>,
    probe: Option<Probe>,
    pose_generation: u64,
    most_dispatches: u32,
    replays: u32,
}

impl GpuEngine {
    pub fn new(gpu: Gpu, options: Options) -> Result<Self> {
        let most = Room::most(&gpu.device().limits(), options.page_size);
        let wanted = Room { page_size: most.page_size, manifolds: 1, ..Room::default() };
        let mut buffers = Buffers::default();
        gpu.guarded(|| {
            buffers.grow(wanted, gpu.device(), &mut gpu.device().create_command_encoder(&Default::default()));
            let control = Control { non_finite: NONE, crowded: NONE, ..Control::zeroed() };
            gpu.queue().write_buffer(buffers.named("control"), 0, bytemuck::bytes_of(&control));
            let laps: Vec<u32> = (0..LAPS).flat_map(|lap| [lap; TABLE_STRIDE as usize / 4]).collect();
            gpu.queue().write_buffer(buffers.named("laps"), 0, bytemuck::cast_slice(&laps));
            Ok(())
        })?;
        Ok(Self {
            gpu,
            options,
            buffers,
            wanted,
            most,
            bind_groups: BindGroups::new(),
            geometry: Geometry::default(),
            frame: Frame::default(),
            crowds: false,
            groups: false,
            sensors: HashSet::new(),
            caller_forces: None,
            jobs: VecDeque::new(),
            next_ticket: 0,
            replies: VecDeque::new(),
            probe: None,
            pose_generation: 0,
            most_dispatches: 0,
            replays: 0,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn next_reply(&mut self) -> Option<Reply> {
        self.replies.pop_front()
    }

    pub fn count_into(&self, stats: &mut Stats) {
        (stats.dispatches, stats.replays) = (self.most_dispatches, self.replays);
        stats.device_bytes = self.buffers.bytes + self.caller_forces.as_ref().map_or(0, wgpu::Buffer::size);
    }

    /// Without an encoder, the command is submitted.
    pub fn send(&mut self, command: Command, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<(), Fault> {
        Ok(self.record_from(encoder, self.jobs.len(), |engine, encoder, _| engine.enqueue(command, encoder))?)
    }

    /// Drivers compile a kernel at its first dispatch, so this submits a step whose ticket is not the next.
    pub fn warm_up(&mut self, params: &StepParams) -> Result<(), Fault> {
        self.make_room_for_step(params);
        let frame = self.frame.after(params);
        let mut job = Job { ticket: self.next_ticket.wrapping_add(1 << 30), ..self.job(Work::Step(*params), frame) };
        self.record_from(None, self.jobs.len(), |engine, encoder, own| engine.record(&mut job, encoder, own))?;
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).map_err(lost)?;
        Ok(())
    }

    /// The pairs and manifolds that the next step would find; `None` if it would be skipped. It waits.
    pub fn probe(&mut self, params: &StepParams) -> Result<Option<Probe>, Fault> {
        self.make_room_for_step(params);
        self.push(Work::Probe(*params), self.frame.after(params));
        self.record_from(None, self.jobs.len() - 1, |_, _, _| Ok(()))?;
        while !self.jobs.is_empty() {
            self.poll(Wait::Oldest, None)?;
        }
        Ok(self.probe.take())
    }

    pub fn poll(&mut self, wait: Wait, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<(), Fault> {
        match wait {
            Wait::No => self.gpu.device().poll(wgpu::PollType::Poll).map(|_| ()).map_err(lost)?,
            Wait::Oldest => self.await_oldest()?,
        }
        self.gpu.health()?;
        while let Some(job) = self.jobs.front_mut() {
            if !job.downloads.have_arrived()? {
                break;
            }
            let control = job.downloads.pop::<Control>()?[0];
            // The device is behind the job if it was submitted before an earlier one, and level with it if it failed.
            let lead = control.ticket.wrapping_sub(job.ticket) as i32;
            if lead >= 0 {
                self.meet_demand(&control, lead == 0)?;
            }
            if lead <= 0 {
                self.replays += 1;
                return Ok(self.record_from(encoder, 0, |_, _, _| Ok(()))?);
            }
            if let Some(job) = self.jobs.pop_front() {
                self.confirm(job, &control)?;
            }
        }
        Ok(())
    }

    fn await_oldest(&mut self) -> Result<()> {
        let Some(job) = self.jobs.front_mut() else { return Ok(()) };
        let mut idle_since = None;
        while !job.downloads.have_arrived()? {
            let wait = wgpu::PollType::Wait { submission_index: job.submission.clone(), timeout: None };
            self.gpu.device().poll(wait).map_err(lost)?;
            self.gpu.health()?;
            // Another thread that polls the device may still be running the callbacks.
            if job.submission.is_none()
                && idle_since.get_or_insert_with(Instant::now).elapsed() > Duration::from_secs(1)
            {
                return job.downloads.have_arrived()?.then_some(()).ok_or(Error::NotSubmitted);
            }
            std::thread::yield_now();
        }
        Ok(())
    }

    fn job(&self, work: Work, frame: Frame) -> Job {
        Job {
            ticket: self.next_ticket,
            work,
            frame,
            downloads: Downloads::default(),
            submission: None,
            stages: Vec::new(),
        }
    }

    fn push(&mut self, work: Work, frame: Frame) {
        self.jobs.push_back(self.job(work, frame));
        self.next_ticket = self.next_ticket.wrapping_add(1);
    }

    /// Runs `before`, and then records the jobs from `first` on: into the caller's encoder, or else into one of its
    /// own, which it submits. `before` is told which.
    fn record_from(
        &mut self,
        encoder: Option<&mut wgpu::CommandEncoder>,
        first: usize,
        before: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder, bool) -> Result<()>,
    ) -> Result<()> {
        let gpu = self.gpu.clone();
        gpu.guarded(|| {
            let mut own = encoder.is_none().then(|| gpu.device().create_command_encoder(&Default::default()));
            let is_own = own.is_some();
            if let Some(encoder) = encoder.or(own.as_mut()) {
                before(self, encoder, is_own)?;
                for mut job in self.jobs.split_off(first) {
                    self.record(&mut job, encoder, is_own)?;
                    self.jobs.push_back(job);
                }
            }
            let submission = own.map(|encoder| gpu.queue().submit([encoder.finish()]));
            self.jobs.iter_mut().skip(first).for_each(|job| job.submission = submission.clone());
            Ok(())
        })
    }
}
