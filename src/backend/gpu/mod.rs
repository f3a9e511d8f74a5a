//! The GPU backend: turns a world's commands into work for the runtime's queue, and what comes back into replies.

mod backlog;
mod batch;
mod probe;
mod public;
mod work;

use std::collections::{HashSet, VecDeque};

use bytemuck::Pod;
use wgpu::BufferUsages;

pub use public::{PoseBuffers, Requirements};

use crate::gpu::{Buffer, Finished, Gpu, Outcome, Queue, QueueOptions, to_page, upload};
use crate::model::command::{
    Command, Edits, Fault, Hit, InternalReport, Query, Reply, StepParams, StepPlan, StepReport,
};
use crate::model::course::Courses;
use crate::model::joint::state::JointRole;
use crate::model::state::{Dynamics, Manifold, Pacing};
use crate::model::{BodyKind, Groups, Result, Stats};
use crate::step::common::gpu::{
    BODY_CAPACITY, COLLIDER_CAPACITY, FORCES, Force, MOTIONS, Motion, REMAINDERS, Remainder,
};
use crate::step::common::surfaces::{PAIR_FRICTION_CAPACITY, SURFACE_CAPACITY};
use crate::step::constraints::joint::gpu::broken_slots;
use crate::step::constraints::joint::records::{JOINT_CAPACITY, JOINT_MOTIONS, JointMotion};
use crate::step::continuous::gpu::SQUEEZED;
use crate::step::edits::gpu::{EditList, collider_edit};
use crate::step::events::gpu::{ContactReport, EVENT_COUNT};
use crate::step::integrate::gpu::{AWAKE_COUNT, SUNK};
use crate::step::narrowphase::gpu::{CONTACT_COUNT, KEYS, MANIFOLD_CAPACITY, MANIFOLDS, STORED_COUNT};
use crate::step::narrowphase::record::{self, MANIFOLD_TOUCHING, ManifoldKey};
use crate::step::order::FEWEST_TO_ORDER;
use crate::step::pacing::Progress;
use crate::step::pacing::gpu::COUNTDOWN;
use crate::step::queries::gpu::{FEW_SIGHTINGS, Left, SIGHTING_CAPACITY, SIGHTING_COUNT};
use crate::step::rays::gpu::{RAY_NODE_CAPACITY, node_count, rays_per_command};
use crate::step::shapes::geometry::{GEOMETRY, GEOMETRY_CAPACITY, Geometry};
use crate::step::worlds::gpu::ANY_FAILED;
use crate::step::{SCHEMA, gauges, queries, worlds};
use backlog::{Forecast, Ordering, Pending};
use probe::{Observation, Probe, take_probe};
use work::{Action, History, Scene, Task, Upload};

pub struct GpuEngine {
    pub queue: Queue<Task>,
    contact_capacity: Option<u32>,
    geometry: Geometry,
    /// As the last command leaves the world.
    scene: Scene,
    courses: Courses,
    /// By world, if it is a batch whose worlds may diverge.
    members: Vec<batch::Member>,
    /// In order. Each has the scene as it was when it was sent.
    backlog: VecDeque<(Pending, Scene)>,
    /// As the last command in the queue leaves it.
    history: History,
    forecast: Forecast,
    ordering: Ordering,
    sensors: HashSet<u32>,
    /// The buffer that the caller's own passes write forces into.
    caller_forces: Option<wgpu::Buffer>,
    replies: VecDeque<Reply>,
    /// Of the parts of a batch of rays that have come back so far.
    hits: Vec<Option<Hit>>,
    /// Likewise for the internal steps of a step, with their dispatches.
    report: (StepReport, u32),
    most_dispatches: u32,
    probe: Option<Probe>,
    observes_next_step: bool,
    observation: Option<Observation>,
}

impl GpuEngine {
    pub fn new(gpu: Gpu, options: QueueOptions, contact_capacity: Option<u32>) -> Result<Self> {
        let mut queue = Queue::new(gpu, &SCHEMA, options)?;
        worlds::gpu::demands(None).into_iter().for_each(|(capacity, demand)| queue.reserve(capacity, demand));
        Ok(Self {
            queue,
            contact_capacity,
            geometry: Geometry::default(),
            scene: Scene::default(),
            courses: Courses::default(),
            members: Vec::new(),
            backlog: VecDeque::new(),
            history: History::default(),
            forecast: Forecast::default(),
            ordering: Ordering::default(),
            sensors: HashSet::new(),
            caller_forces: None,
            replies: VecDeque::new(),
            hits: Vec::new(),
            report: Default::default(),
            most_dispatches: 0,
            probe: None,
            observes_next_step: false,
            observation: None,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        self.queue.gpu()
    }

    pub fn next_reply(&mut self) -> Option<Reply> {
        self.replies.pop_front()
    }

    pub fn count_into(&self, stats: &mut Stats) {
        (stats.dispatches, stats.replays) = (self.queue.most_dispatches.max(self.most_dispatches), self.queue.replays);
        stats.device_bytes = self.queue.device_bytes() + self.caller_forces.as_ref().map_or(0, wgpu::Buffer::size);
    }

    /// Without an encoder, the command is submitted.
    pub fn send(&mut self, command: Command, mut encoder: Option<&mut wgpu::CommandEncoder>) -> Result<()> {
        match &command {
            Command::Query(Query::Rays(_)) => {
                self.queue.require(&RAY_NODE_CAPACITY, node_count(self.scene.colliders, self.scene.worlds()))?
            }
            Command::Query(Query::Zones(_)) => self.queue.reserve(&SIGHTING_CAPACITY, FEW_SIGHTINGS),
            _ => {}
        }
        match command {
            Command::Edit(edits) => {
                let action = self.upload_edits(&edits)?;
                self.push(action, encoder)
            }
            Command::Step(plan) => {
                self.take_caller_forces(encoder.as_deref_mut())?;
                batch::by_variant(plan).try_for_each(|plan| self.push_step(plan, encoder.as_deref_mut()))
            }
            Command::Query(Query::Rays(rays)) if !rays.is_empty() => {
                // Each part is a submission of its own, so that none is long enough for a watchdog to end it.
                let mut parts = rays.chunks(rays_per_command(self.scene.colliders / self.scene.worlds())).peekable();
                while let Some(part) = parts.next() {
                    let action =
                        Action::Query { query: Query::Rays(part.to_vec()), is_last_part: parts.peek().is_none() };
                    self.push(action, encoder.as_deref_mut())?;
                }
                Ok(())
            }
            Command::Gauges(list) => {
                let demands = gauges::gpu::demands(&list, self.scene.worlds());
                demands.into_iter().try_for_each(|(of, demand)| self.queue.require(of, demand))?;
                self.scene.traits.gauged = gauges::gpu::Gauged::of(&list);
                self.push(Action::Gauges(list), encoder)
            }
            Command::Batch(command) => self.send_to_batch(command, encoder),
            Command::Query(query) => self.push(Action::Query { query, is_last_part: true }, encoder),
        }
    }

    fn take_caller_forces(&mut self, mut encoder: Option<&mut wgpu::CommandEncoder>) -> Result<()> {
        let Some(forces) = &self.caller_forces else { return Ok(()) };
        let copy = |gpu: &Gpu| {
            gpu.encode(encoder.as_deref_mut(), |encoder| {
                Ok(EditList::of_forces(gpu, encoder, forces, self.scene.bodies))
            })
        };
        let (list, _) = self.queue.prepare(copy)?;
        self.push(Action::AddForces(list), encoder)
    }

    fn upload_edits(&mut self, edits: &Edits) -> Result<Action> {
        let (mut released, mut colliders) = (Vec::new(), Vec::new());
        for (slot, attached) in &edits.colliders {
            released.extend(self.geometry.detach(*slot));
            let address = attached.as_ref().map_or(0, |attached| self.geometry.attach(*slot, &attached.collider.shape));
            colliders.push(collider_edit(*slot, attached.as_ref(), address));
            self.scene.colliders = self.scene.colliders.max(slot + 1);
            if let Some(attached) = attached {
                self.scene.traits.groups |= attached.groups != Groups::default();
                self.scene.traits.surfaces |= attached.surface.is_some();
            }
        }
        for edit in &edits.bodies {
            self.scene.bodies = self.scene.bodies.max(edit.slot + 1);
            if let Some(body) = &edit.properties {
                self.scene.traits.kinematic |= body.kind == BodyKind::Kinematic;
                self.scene.traits.offset_parts |= body.has_offset_parts;
            }
            if edit.properties.is_some_and(|body| body.sensor) {
                self.sensors.insert(edit.slot);
            } else {
                self.sensors.remove(&edit.slot);
            }
        }
        for edit in &edits.joints {
            self.scene.joints = self.scene.joints.max(edit.slot + 1);
            if let Some(joint) = &edit.joint {
                self.scene.traits.joints = true;
                self.scene.traits.swept_joints |= joint.role == JointRole::Swept;
                self.scene.traits.breakable_joints |= joint.properties.can_break();
            }
        }
        self.queue.require(&JOINT_CAPACITY, self.scene.joints)?;
        self.queue.require(&BODY_CAPACITY, self.scene.bodies)?;
        self.queue.require(&COLLIDER_CAPACITY, self.scene.colliders)?;
        self.queue.require(&GEOMETRY_CAPACITY, self.geometry.length.try_into().unwrap_or(u32::MAX))?;
        let has_surfaces = self.scene.traits.surfaces;
        self.queue.reserve(&SURFACE_CAPACITY, has_surfaces.into());
        self.queue.reserve(&PAIR_FRICTION_CAPACITY, edits.pair_frictions.is_some().into());
        if let Some(courses) = &edits.courses {
            self.courses = courses.clone();
        }
        let geometry = std::mem::take(&mut self.geometry.new);
        self.queue.prepare(|gpu| {
            let uploads = geometry.iter().map(|(address, words)| staged(gpu, &GEOMETRY, 0, *address, words));
            let mut lists = EditList::of_bodies(gpu, &edits.bodies)?;
            lists.extend(EditList::of_colliders(gpu, &colliders)?);
            if has_surfaces {
                lists.extend(EditList::of_surfaces(gpu, &edits.colliders)?);
            }
            if let Some(table) = &edits.pair_frictions {
                lists.extend(EditList::of_pair_frictions(gpu, table)?);
            }
            lists.extend(EditList::of_joints(gpu, &edits.joints)?);
            Ok(Action::Edit { geometry: uploads.collect::<Result<_>>()?, lists, released })
        })
    }

    pub fn load(&mut self, dynamics: &Dynamics, substeps_so_far: f64) -> Result<()> {
        let Dynamics { motions, manifolds, joints, pacing } = dynamics;
        self.queue.require(&MANIFOLD_CAPACITY, manifolds.len() as u32)?;
        self.history = History { pacing: *pacing, substeps_so_far, was_split: false, ..self.history };
        self.ordering = Ordering { is_wanted: manifolds.len() >= FEWEST_TO_ORDER as usize, steps_to_wait: 0 };
        let page_size = self.queue.capacities().page_size as usize;
        let has_sensor = |manifold: &Manifold| manifold.bodies.iter().any(|body| self.sensors.contains(body));
        let uploads = self.queue.prepare(|gpu| {
            let mut uploads = Vec::new();
            if !motions.is_empty() {
                uploads.push(staged(gpu, &MOTIONS, 0, 0, &motions.iter().map(Motion::from).collect::<Vec<_>>())?);
                uploads.push(staged(gpu, &FORCES, 0, 0, &motions.iter().map(Force::from).collect::<Vec<_>>())?);
                uploads.push(staged(gpu, &REMAINDERS, 0, 0, &motions.iter().map(Remainder::from).collect::<Vec<_>>())?);
            }
            if !joints.is_empty() {
                uploads.push(staged(
                    gpu,
                    &JOINT_MOTIONS,
                    0,
                    0,
                    &joints.iter().map(JointMotion::from).collect::<Vec<_>>(),
                )?);
            }
            for (page, part) in manifolds.chunks(page_size).enumerate() {
                let keys: Vec<_> = part.iter().map(ManifoldKey::from).collect();
                let records: Vec<_> =
                    part.iter().map(|manifold| record::Manifold::new(manifold, has_sensor(manifold))).collect();
                uploads.push(staged(gpu, &KEYS, 0, page * page_size, &keys)?);
                uploads.push(staged(gpu, &MANIFOLDS, page as u32, 0, &to_page(&records))?);
            }
            Ok(uploads)
        })?;
        self.push(Action::Load { uploads, manifolds: manifolds.len() as u32 }, None)
    }

    /// Has the driver compile the kernels that this step would use. It does not wait for the rehearsals that end that.
    pub async fn warm_up(&mut self, plan: StepPlan, mut on_kernel: impl FnMut(usize, usize)) -> Result<()> {
        for plan in batch::by_variant(plan) {
            let progress = Progress::new(plan);
            let first = progress.next(self.history.pacing);
            // The last of several internal steps uses every kernel that any does.
            let params = StepParams { is_first: !first.is_split(), is_last: true, ..first };
            self.prepare_step(&params);
            let (scene, history, courses) = (self.scene, self.history, self.courses.clone());
            let tasks = || {
                let order = (2 * scene.colliders >= FEWEST_TO_ORDER).then_some(Action::Order);
                let step = Action::Step { progress, params, is_observed: false, courses: courses.clone() };
                order.into_iter().chain([step]).map(|action| Task { action, scene, history })
            };
            let mut kernels = Vec::new();
            for task in tasks() {
                kernels.extend(self.queue.missing_kernels(task)?);
            }
            self.queue.compile(&kernels, &mut on_kernel).await?;
            tasks().try_for_each(|task| self.queue.rehearse(task))?;
        }
        Ok(())
    }

    pub fn poll(&mut self, mut encoder: Option<&mut wgpu::CommandEncoder>) -> Result<(), Fault> {
        self.gpu().poll()?;
        while let Some(outcome) = self.queue.next_finished(encoder.as_deref_mut())? {
            match outcome {
                Outcome::Finished(finished) => {
                    let reply = self.reply_to(finished)?;
                    self.replies.extend(reply);
                }
                Outcome::Declined { counters, work } => self.take_back(&counters, work)?,
            }
        }
        Ok(self.feed(encoder)?)
    }

    fn reply_to(&mut self, finished: Finished<Task>) -> Result<Option<Reply>> {
        let Finished { work, counters, mut downloads, dispatches } = finished;
        let left = Left {
            bodies: work.scene.bodies,
            joints: work.scene.joints,
            manifolds: counters.get(&STORED_COUNT),
            sightings: counters.get(&SIGHTING_COUNT),
            page_size: self.queue.capacities().page_size,
            was_split: work.history.was_split,
            pacing: Pacing { countdown: counters.get(&COUNTDOWN), ..work.history.pacing },
        };
        Ok(match work.action {
            Action::Edit { released, .. } => {
                released.into_iter().for_each(|identity| self.geometry.release(identity));
                Some(Reply::Edited)
            }
            Action::Gauges(_) | Action::Reset(..) | Action::LoadWorlds(_) => Some(Reply::Edited),
            Action::Cohorts { has_reply, .. } => has_reply.then_some(Reply::Edited),
            Action::AddForces(_) | Action::Load { .. } | Action::KeepStart(_) | Action::Order => None,
            Action::Step { params, is_observed, .. } => {
                self.confirm(&counters);
                let reports: Vec<ContactReport> = if params.uses.events { downloads.take()? } else { Vec::new() };
                let reports = reports.iter().take(counters.get(&EVENT_COUNT) as usize);
                let events: Vec<_> =
                    reports.map(|report| (report.flags & MANIFOLD_TOUCHING != 0, report.widened())).collect();
                if work.scene.traits.breakable_joints && params.is_last {
                    self.report.0.broken_joints.extend(broken_slots(downloads.take()?));
                }
                if is_observed {
                    let dynamics = queries::gpu::take_dynamics(&mut downloads, &left)?;
                    self.observation = Some(Observation { dynamics, events: events.clone() });
                }
                let [sunk, squeezed] = [&SUNK, &SQUEEZED].map(|counter| counters.get(counter).checked_sub(1));
                let (report, total_dispatches) = &mut self.report;
                report.internal_steps.push(InternalReport {
                    length: params.dt / params.base_step,
                    events,
                    sunk,
                    squeezed,
                });
                report.add_times(self.queue.times());
                (report.awake, report.manifolds) = (counters.get(&AWAKE_COUNT), counters.get(&CONTACT_COUNT));
                report.has_had_failure = counters.get(&ANY_FAILED) != 0;
                *total_dispatches += dispatches;
                self.most_dispatches = self.most_dispatches.max(*total_dispatches);
                params.ends_step().then(|| Reply::Stepped(std::mem::take(&mut self.report).0))
            }
            Action::Probe(params, _) => {
                self.probe = Some(take_probe(params, &mut downloads, &counters, left.page_size)?);
                None
            }
            Action::Query { query, is_last_part } => match queries::gpu::answer(&query, &mut downloads, &left)? {
                Reply::Hits(part) => {
                    self.hits.extend(part);
                    is_last_part.then(|| Reply::Hits(std::mem::take(&mut self.hits)))
                }
                reply => Some(reply),
            },
        })
    }
}

/// Elements for a buffer, from the index `first` on.
fn staged<T: Pod>(gpu: &Gpu, buffer: &'static Buffer, page: u32, first: usize, elements: &[T]) -> Result<Upload> {
    Ok(Upload {
        source: upload(gpu, elements, BufferUsages::COPY_SRC)?,
        buffer,
        page,
        offset: (first * size_of::<T>()) as u64,
    })
}
