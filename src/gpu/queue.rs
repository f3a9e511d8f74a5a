//! A queue of commands that the device confirms in order, and that are replayed after an overflow. Nothing here waits.

use std::collections::VecDeque;

use super::device::PendingErrors;
use super::kernel::{KernelId, Tamper};
use super::memory::DeviceMemory;
use super::planner::{
    CHECKPOINTS, COUNTERS, Command, DECLINED_LEAD, NONE, PASS_INDEX, PASS_INDICES, RECORDING, Stops, TABLE_STRIDE,
    TICKET,
};
use super::recorder::Recorded;
use super::timer::{Timer, Times, Timing};
use super::{Buffer, Capacities, Capacity, Counters, Downloads, Gpu, Recorder, Schema, Switch, View};
use crate::model::command::Fault;
use crate::model::{Error, Result};

/// How often one command may fail before the device is taken to be at fault. Each failure grows a capacity to more
/// than its true demand, so a sound device fails at most about once for each capacity.
const MAX_FAILURES: u32 = 16;
/// A capacity grows once the demand is within one part in this many of it, so that an overflow is rare.
const NEARLY_FULL: u32 = 32;

/// A client's command, with all that is needed to record it again.
pub trait Work {
    /// It must begin with `OPEN`, or a checkpoint that calls `open_command()`, and end with `COMMIT` or `CLOSE`.
    fn record(&self, recorder: &mut Recorder) -> Result<()>;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct QueueOptions {
    pub profile: bool,
    /// For tests: the records in a page.
    pub page_size: Option<u32>,
    /// For tests: the work in a submission.
    pub items_per_submission: Option<u64>,
    /// For tests: switches that do not have their default value, in any kernel.
    pub flipped: &'static [&'static Switch],
    pub tamper: Tamper,
}

/// A command that the device has yet to confirm.
pub(super) struct Job<W> {
    work: W,
    ticket: u32,
    failures: u32,
    /// `None` until it is recorded.
    pub attempt: Option<Attempt>,
}

/// One recording of a job.
pub(super) struct Attempt {
    recording: u32,
    capacities: Capacities,
    /// Its last download is the counters.
    pub recorded: Recorded,
    errors: PendingErrors,
    /// Unknown if the caller submits it.
    pub submission: Option<wgpu::SubmissionIndex>,
    /// Set once they have shown that the command ran to its end.
    counters: Option<Counters>,
}

/// A command that has run to its end.
pub struct Finished<W> {
    pub work: W,
    pub counters: Counters,
    pub downloads: Downloads,
    pub dispatches: u32,
}

/// What became of the oldest command.
pub enum Outcome<W> {
    Finished(Finished<W>),
    /// The planner called `decline()`. Neither the command nor any behind it has run, and all have left the queue.
    Declined {
        counters: Counters,
        work: Vec<W>,
    },
}

/// What a command's counters say of it.
enum Ending {
    Complete,
    /// It has committed nothing, and will succeed if it is replayed.
    Replay,
    Declined,
}

pub struct Queue<W> {
    pub(super) gpu: Gpu,
    schema: &'static Schema,
    options: QueueOptions,
    memory: DeviceMemory,
    /// What the next recording grows the buffers to.
    wanted: Capacities,
    /// What the device can bind.
    most: Capacities,
    pub(super) jobs: VecDeque<Job<W>>,
    next_ticket: u32,
    recordings: u32,
    /// Of what was done since the last recording. The next one waits for them.
    errors: PendingErrors,
    timer: Timer,
    pub most_dispatches: u32,
    pub replays: u32,
}

impl<W: Work> Queue<W> {
    pub fn new(gpu: Gpu, schema: &'static Schema, options: QueueOptions) -> Result<Self> {
        let limits = gpu.device().limits();
        let empty = schema.empty_capacities(&limits, options.page_size);
        let mut most = empty.clone();
        schema.capacities.iter().for_each(|capacity| most.raise(capacity, schema.most(capacity, &limits, &empty)));
        let (mut memory, mut errors) = (DeviceMemory::new(empty.clone()), PendingErrors::default());
        gpu.catching_errors(&mut errors, || {
            memory.grow(schema, &empty, &gpu, &mut gpu.new_encoder());
            let write = |buffer, offset: usize, words: &[u32]| {
                gpu.queue().write_buffer(
                    memory.get(buffer, View::default()),
                    offset as u64,
                    bytemuck::cast_slice(words),
                );
            };
            for fault in schema.counters.iter().filter(|counter| matches!(counter.stops, Stops::OnFault(_))) {
                write(&COUNTERS, schema.counter_offset(fault), &[NONE]);
            }
            write(
                &PASS_INDEX,
                0,
                &(0..PASS_INDICES).flat_map(|index| [index; TABLE_STRIDE as usize / 4]).collect::<Vec<_>>(),
            );
            Ok(())
        })?;
        Ok(Self {
            gpu,
            schema,
            options,
            memory,
            wanted: empty,
            most,
            jobs: VecDeque::new(),
            next_ticket: 0,
            recordings: 0,
            errors,
            timer: Timer::default(),
            most_dispatches: 0,
            replays: 0,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The allocation behind a buffer that is not paged.
    pub fn buffer(&self, buffer: &Buffer) -> &wgpu::Buffer {
        self.memory.get(buffer, View::default())
    }

    /// As the buffers are now.
    pub fn capacities(&self) -> &Capacities {
        &self.memory.capacities
    }

    pub fn device_bytes(&self) -> u64 {
        self.memory.bytes
    }

    /// Of the latest command whose times have arrived.
    pub fn times(&self) -> &Times {
        &self.timer.latest
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Makes room for a guess, as far as the device allows.
    pub fn reserve(&mut self, capacity: &Capacity, count: u32) {
        self.wanted.raise(capacity, count.min(self.most.get(capacity)));
    }

    /// Makes room for a known demand. The first demand gets just what it needs, and later ones get headroom.
    pub fn require(&mut self, capacity: &Capacity, demand: u32) -> Result<()> {
        if demand > self.most.get(capacity) {
            return Err(capacity.exceeded(demand, self.most.get(capacity)));
        }
        if self.wanted.get(capacity) == 0 {
            self.reserve(capacity, demand);
        }
        self.grow_past(capacity, demand);
        Ok(())
    }

    fn grow_past(&mut self, capacity: &Capacity, demand: u32) {
        if demand > self.wanted.get(capacity) {
            self.reserve(capacity, (f64::from(demand) * (1.0 + (capacity.headroom)(demand))) as u32);
        }
    }

    /// Uses the device outside a command, as for an upload. The next command reports any error that this raises.
    pub fn prepare<T>(&mut self, work: impl FnOnce(&Gpu) -> Result<T>) -> Result<T> {
        self.gpu.catching_errors(&mut self.errors, || work(&self.gpu))
    }

    /// Records a command into the caller's encoder, or else submits it.
    pub fn send(&mut self, work: W, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<()> {
        let job = Job { work, ticket: self.next_ticket, failures: 0, attempt: None };
        self.next_ticket = self.next_ticket.wrapping_add(1);
        self.record_and_keep(job, encoder)
    }

    /// Submits a command with a ticket that is not due, so that it does nothing. Drivers compile a kernel at its first
    /// dispatch, even an empty one.
    pub fn rehearse(&mut self, work: W) -> Result<()> {
        self.record_in_vain(work, false).map(drop)
    }

    /// The kernels that a command needs and the device does not have yet. None is compiled or dispatched.
    pub fn missing_kernels(&mut self, work: W) -> Result<Vec<KernelId>> {
        Ok(self.record_in_vain(work, true)?.missing_kernels)
    }

    fn record_in_vain(&mut self, work: W, only_lists_kernels: bool) -> Result<Recorded> {
        let job = Job { work, ticket: self.next_ticket.wrapping_add(1 << 30), failures: 0, attempt: None };
        let Attempt { errors, recorded, .. } = self.record(&job, None, only_lists_kernels)?;
        self.errors = errors;
        Ok(recorded)
    }

    /// Compiles these kernels. Before each, `progress` gets the number done and the number in all.
    pub async fn compile(&mut self, kernels: &[KernelId], mut progress: impl FnMut(usize, usize)) -> Result<()> {
        let schema = self.schema;
        #[cfg(target_arch = "wasm32")]
        let mut under_way = match super::wait::is_blocking().await {
            true => return Err(Error::WouldBlock),
            false => kernels.iter().map(|id| super::browser::precompile(self.gpu.device(), &id.shader(schema))),
        }
        .collect::<VecDeque<_>>();
        for (done, &id) in kernels.iter().enumerate() {
            progress(done, kernels.len());
            #[cfg(target_arch = "wasm32")]
            let _kept_alive = under_way.pop_front().expect("there is one for each kernel").await;
            self.prepare(|gpu| Ok(gpu.kernel(schema, id)))?;
        }
        Ok(())
    }

    fn record_and_keep(&mut self, mut job: Job<W>, encoder: Option<&mut wgpu::CommandEncoder>) -> Result<()> {
        job.attempt = Some(self.record(&job, encoder, false)?);
        self.jobs.push_back(job);
        Ok(())
    }

    fn record(
        &mut self,
        job: &Job<W>,
        encoder: Option<&mut wgpu::CommandEncoder>,
        only_lists_kernels: bool,
    ) -> Result<Attempt> {
        // Zero is what a download holds if the device never wrote it.
        self.recordings = self.recordings.checked_add(1).unwrap_or(1);
        let (gpu, mut errors, owns_encoder) = (&self.gpu, std::mem::take(&mut self.errors), encoder.is_none());
        let (recorded, submission) = gpu.catching_errors(&mut errors, || {
            gpu.encode(encoder, |encoder| {
                self.memory.grow(self.schema, &self.wanted, gpu, encoder);
                let mut recorder = Recorder {
                    gpu,
                    schema: self.schema,
                    options: &self.options,
                    memory: &mut self.memory,
                    encoder,
                    owns_encoder,
                    only_lists_kernels,
                    command: Command { ticket: job.ticket, recording: self.recordings, unused_1: 0, unused_2: 0 },
                    trusts_timestamps: !self.timer.distrusts_timestamps,
                    recorded: Recorded::default(),
                };
                job.work.record(&mut recorder)?;
                recorder.download_counters();
                Ok(recorder.recorded)
            })
        })?;
        self.most_dispatches = self.most_dispatches.max(recorded.dispatches);
        Ok(Attempt {
            recording: self.recordings,
            capacities: self.wanted.clone(),
            recorded,
            errors,
            submission,
            counters: None,
        })
    }

    /// The oldest command, if the device has finished it. If it has failed for want of room, it and all behind it are
    /// recorded again, into `encoder` if there is one. Call [`Gpu::poll`] first.
    pub fn next_finished(
        &mut self,
        mut encoder: Option<&mut wgpu::CommandEncoder>,
    ) -> Result<Option<Outcome<W>>, Fault> {
        let Some(mut job) = self.jobs.pop_front() else { return Ok(None) };
        let mut attempt = job.attempt.take().expect("only recorded jobs are kept");
        if attempt.counters.is_none()
            && attempt.errors.are_settled(&self.gpu)?
            && attempt.recorded.downloads.have_arrived()?
        {
            let words = attempt.recorded.downloads.0.pop_back().expect("the counters are always downloaded").read()?;
            let counters = Counters { schema: self.schema, words };
            let ending = self.ending_of(&job, &attempt, &counters)?;
            if let Ending::Declined = ending {
                self.next_ticket = counters.get(&TICKET);
                let work = std::iter::once(job).chain(self.jobs.drain(..)).map(|job| job.work).collect();
                return Ok(Some(Outcome::Declined { counters, work }));
            }
            if let Ending::Replay = ending {
                (job.failures, self.replays) = (job.failures + 1, self.replays + 1);
                if job.failures > MAX_FAILURES {
                    return Err(Error::Device(format!(
                        "a command failed {MAX_FAILURES} times over, with more room each time"
                    ))
                    .into());
                }
                for job in std::iter::once(job).chain(std::mem::take(&mut self.jobs)) {
                    self.record_and_keep(job, encoder.as_deref_mut())?;
                }
                return Ok(None);
            }
            let timing = std::mem::take(&mut attempt.recorded.timing);
            let resolved = self.gpu.catching_errors(&mut self.errors, || Ok(self.timer.accept(&self.gpu, timing)))?;
            (attempt.submission, attempt.counters) = (resolved.or(attempt.submission), Some(counters));
        }
        // Only the last timed command waits for its times, so that they do not hold up a full queue.
        let is_timed = |job: &Job<W>| {
            job.attempt.as_ref().is_some_and(|later| matches!(later.recorded.timing, Timing::Stamped(_)))
        };
        let has_times = self.timer.collect(&self.gpu)? || self.jobs.iter().any(is_timed);
        if let Some(counters) = attempt.counters.take_if(|_| has_times) {
            return Ok(Some(Outcome::Finished(Finished {
                work: job.work,
                counters,
                downloads: attempt.recorded.downloads,
                dispatches: attempt.recorded.dispatches,
            })));
        }
        self.jobs.push_front(Job { attempt: Some(attempt), ..job });
        Ok(None)
    }

    /// Takes in a command's counters.
    fn ending_of(&mut self, job: &Job<W>, attempt: &Attempt, counters: &Counters) -> Result<Ending, Fault> {
        if counters.get(&RECORDING) != attempt.recording || counters.get(&CHECKPOINTS) != attempt.recorded.checkpoints {
            return Err(cut_short().into());
        }
        // The device's ticket is past the job's if it ran, level with it if it stopped, and behind it if the caller
        // submitted it before an earlier one.
        let lead = counters.get(&TICKET).wrapping_sub(job.ticket) as i32;
        if lead < 0 {
            return Ok(Ending::Replay);
        }
        if lead == DECLINED_LEAD as i32 {
            return Ok(Ending::Declined);
        }
        let mut overflowed = false;
        for counter in &self.schema.counters {
            match (counter.stops, counters.get(counter)) {
                (Stops::Never, _) | (Stops::OnFault(_), NONE) => {}
                (Stops::OnFault(fault), slot) => return Err(fault(slot)),
                (Stops::Past(capacity), demand) if demand > self.most.get(capacity) => {
                    return Err(capacity.exceeded(demand, self.most.get(capacity)).into());
                }
                (Stops::Past(capacity), demand) => {
                    overflowed |= demand > attempt.capacities.get(capacity);
                    self.grow_past(capacity, demand.saturating_add(demand / NEARLY_FULL));
                }
            }
        }
        match (lead, overflowed) {
            (0, false) => Err(cut_short().into()),
            (0, true) => Ok(Ending::Replay),
            _ => Ok(Ending::Complete),
        }
    }
}

/// On Metal, a submission that the watchdog has ended still counts as complete.
fn cut_short() -> Error {
    Error::Device(
        "a step was cut short, as when the system ends work that takes too long: use fewer bodies or substeps".into(),
    )
}
