//! The device that worlds run on, and the ways in which it fails.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};
use std::task::{Context, Poll, Waker};

use super::Schema;
use super::kernel::{Kernel, KernelCache, KernelId};
use super::wait::Signal;
use crate::model::{Error, Result};

/// A wgpu device and its queue, with the shaders compiled for it so far. Clones share all three.
///
/// ```
/// use tumble::{Gpu, World};
///
/// let gpu = Gpu::new()?;
/// println!("running on {}", gpu.name());
/// let world = World::builder().gpu(gpu).build()?;
/// assert!(world.pose_buffers().is_ok());
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    kernels: Arc<Mutex<KernelCache>>,
    /// The first failure that no error scope caught.
    failure: Arc<OnceLock<Error>>,
    /// Raised by every callback: a download's, an error scope's and a failure's.
    pub(super) news: Arc<Signal>,
}

impl Gpu {
    /// Uses your own device, and leaves its error handlers alone. WebGPU's default limits suffice;
    /// [`Requirements`](crate::Requirements) says when a scene needs more.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        let limits = device.limits();
        let needs = [
            ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage, 8),
            ("max_compute_invocations_per_workgroup", limits.max_compute_invocations_per_workgroup, 256),
            ("max_compute_workgroup_size_x", limits.max_compute_workgroup_size_x, 256),
            ("max_compute_workgroups_per_dimension", limits.max_compute_workgroups_per_dimension, 65535),
        ];
        if let Some((limit, has, needed)) = needs.into_iter().find(|(_, has, needed)| has < needed) {
            return Err(Error::NoAdapter(format!(
                "the device's {limit} is {has}, and WebGPU's default of {needed} is needed"
            )));
        }
        Ok(Self { device, queue, kernels: Arc::default(), failure: Arc::default(), news: Arc::default() })
    }

    /// Sends the device's errors and its loss to [`health`](Self::health), in place of wgpu's handler, which panics.
    pub(super) fn take_over_errors(&self) {
        let (failure, news) = (self.failure.clone(), self.news.clone());
        let on_error = move |error| {
            failure.get_or_init(|| error);
            news.raise();
        };
        let on_loss = on_error.clone();
        self.device.on_uncaptured_error(Arc::new(move |error| on_error(from_wgpu(&error))));
        self.device.set_device_lost_callback(move |reason, detail| {
            on_loss(if detail.is_empty() { lost(format!("{reason:?}")) } else { lost(detail) });
        });
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.adapter_info().name
    }

    pub(crate) fn adapter_info(&self) -> wgpu::AdapterInfo {
        let info = self.device.adapter_info();
        #[cfg(target_arch = "wasm32")]
        if info.name.is_empty() {
            let name = super::browser::make_of(&self.device).unwrap_or("an unnamed device".into());
            return wgpu::AdapterInfo { name, ..info };
        }
        info
    }

    /// Whether the adapter is a program that runs on the CPU, such as Mesa's lavapipe.
    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(super) fn kernel(&self, schema: &Schema, id: KernelId) -> Arc<Kernel> {
        self.kernels.lock().unwrap_or_else(PoisonError::into_inner).get(&self.device, schema, id)
    }

    pub(super) fn has_kernel(&self, id: KernelId) -> bool {
        self.kernels.lock().unwrap_or_else(PoisonError::into_inner).by_id.contains_key(&id)
    }

    #[cfg(test)]
    pub(crate) fn compiled(&self) -> Vec<KernelId> {
        self.kernels.lock().unwrap().by_id.keys().copied().collect()
    }

    pub(crate) fn new_encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Has `record` fill the caller's encoder, or else a new one, which is then submitted.
    pub(crate) fn encode<T>(
        &self,
        encoder: Option<&mut wgpu::CommandEncoder>,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T>,
    ) -> Result<(T, Option<wgpu::SubmissionIndex>)> {
        if let Some(encoder) = encoder {
            return Ok((record(encoder)?, None));
        }
        let mut encoder = self.new_encoder();
        Ok((record(&mut encoder)?, Some(self.queue.submit([encoder.finish()]))))
    }

    pub(crate) fn health(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs the callbacks of whatever the device has finished, without waiting.
    pub(crate) fn poll(&self) -> Result<()> {
        self.poll_device(wgpu::PollType::Poll)
    }

    pub(super) fn poll_device(&self, poll: wgpu::PollType) -> Result<()> {
        self.health()?;
        // wgpu panics if the driver reports a lost device during a poll, and has no form of it that returns an error.
        let cause = match catch_panic(|| self.device.poll(poll)) {
            Ok(Ok(_)) => return self.health(),
            Ok(Err(error)) => error.to_string(),
            Err(message) => message,
        };
        Err(self.failure.get_or_init(|| lost(cause)).clone())
    }

    /// Runs `work`, and keeps the errors that wgpu raises in it from the device's handler. Those that are known at once
    /// are returned, which on a native device is all. The others come through `pending`.
    pub(super) fn catching_errors<T>(
        &self,
        pending: &mut PendingErrors,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        // Running out of memory leads to validation errors, so its scope is the innermost, which is asked first.
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let outcome = work();
        pending.scopes().extend(scopes.into_iter().rev().map(|scope| Box::pin(scope.pop()) as ErrorScope));
        self.health()?;
        pending.are_settled(self)?;
        outcome
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Gpu").field(&self.name()).finish()
    }
}

type ErrorScope = Pin<Box<dyn Future<Output = Option<wgpu::Error>> + Send>>;

/// Error scopes that have been popped, and whose outcome is not known yet. The mutex only makes a world `Sync`.
#[derive(Default)]
pub(super) struct PendingErrors(Mutex<Vec<ErrorScope>>);

impl PendingErrors {
    fn scopes(&mut self) -> &mut Vec<ErrorScope> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether all have turned out empty. It does not wait. If one is still open, its end will raise the device's signal.
    pub fn are_settled(&mut self, gpu: &Gpu) -> Result<bool> {
        let (scopes, waker) = (self.scopes(), Waker::from(gpu.news.clone()));
        while let Some(scope) = scopes.first_mut() {
            let Poll::Ready(error) = scope.as_mut().poll(&mut Context::from_waker(&waker)) else {
                return Ok(false);
            };
            drop(scopes.remove(0));
            if let Some(error) = error {
                return Err(from_wgpu(&error));
            }
        }
        Ok(true)
    }
}

fn from_wgpu(error: &wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory,
        other => Error::Device(other.to_string()),
    }
}

pub(super) fn lost(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!("it was lost ({cause})"))
}

/// Returns the last line of a panic's message in place of unwinding, and keeps the panic hook from printing it. Panics
/// on other threads, and outside `work`, reach the hook as before.
fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });
    static WRAP_HOOK: Once = Once::new();
    // The hook cannot be changed by a thread that is panicking.
    if !std::thread::panicking() {
        WRAP_HOOK.call_once(|| {
            let hook = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !IS_CATCHING.get() {
                    hook(info);
                }
            }));
        });
    }
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|payload| {
        let message = payload.downcast_ref::<String>().and_then(|message| message.trim().lines().last());
        message.unwrap_or("wgpu gave no reason").trim().to_owned()
    })
}
