//! The device that worlds run on.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::buffers::Room;
use super::kernels::{Kernel, KernelId};
use super::shaders::compose;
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
    kernels: Arc<Mutex<HashMap<KernelId, Arc<Kernel>>>>,
    /// Why the device failed, if it is Tumble's own and has.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter. `WGPU_BACKEND` narrows the choice, and `WGPU_ADAPTER_NAME` picks by name.
    pub fn new() -> Result<Self> {
        let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
        let named =
            Self::adapters().into_iter().filter(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
        let best = named.min_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        });
        let missing = if wanted.is_empty() { "none was found".to_owned() } else { format!("none is named {wanted:?}") };
        Self::on_adapter(&best.ok_or(Error::NoAdapter(missing))?)
    }

    /// Opens a device on this adapter, with its largest limits, and with timestamps if it has them.
    pub fn on_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("tumble"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let opened = pollster::block_on(adapter.request_device(&descriptor));
        let (device, queue) = opened.map_err(|error| Error::NoAdapter(error.to_string()))?;
        let gpu = Self::from_device(device, queue)?;
        let (on_error, on_loss) = (gpu.failure.clone(), gpu.failure.clone());
        gpu.device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        gpu.device.set_device_lost_callback(move |reason, detail| {
            drop(on_loss.set(format!("it was lost ({reason:?}) {detail}").trim_end().to_owned()));
        });
        Ok(gpu)
    }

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
        Ok(Self { device, queue, kernels: Arc::default(), failure: Arc::default() })
    }

    /// What Tumble makes its instance from. It turns off wgpu's checks of indirect dispatches, which Tumble sizes
    /// safely itself, and which would make each two to four times as dear.
    pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        descriptor.with_env()
    }

    /// Every adapter that can run compute shaders.
    pub fn adapters() -> Vec<wgpu::Adapter> {
        let descriptor = Self::instance_descriptor();
        let backends = descriptor.backends;
        let mut adapters = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
        let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
        adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
        adapters
    }

    /// The most bodies that a device with these limits can hold. Each part of a compound counts as one.
    pub fn max_bodies(limits: &wgpu::Limits) -> usize {
        Room::most(limits, None).bodies as usize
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
        self.device.adapter_info().name
    }

    /// Whether the adapter is a program that runs on the CPU, such as Mesa's lavapipe.
    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(super) fn kernel(&self, id: KernelId) -> Arc<Kernel> {
        // A planted fault leaves most kernels as they are.
        let id = KernelId {
            tamper: id.tamper.filter(|(text, _)| compose(id.files, id.options).source.contains(text)),
            ..id
        };
        let mut kernels = self.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        kernels.entry(id).or_insert_with(|| Arc::new(Kernel::compile(&self.device, id))).clone()
    }

    #[cfg(test)]
    pub(crate) fn compiled(&self) -> Vec<KernelId> {
        self.kernels.lock().unwrap().keys().copied().collect()
    }

    pub(crate) fn health(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(Error::Device(cause.clone())))
    }

    /// Runs `work`, and returns any error that wgpu raises in it instead of leaving it to the device's handler.
    pub(super) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let outcome = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.health()?;
        match errors.first() {
            Some(wgpu::Error::OutOfMemory { .. }) => {
                Err(Error::TooLarge("the device is out of memory: use fewer bodies".into()))
            }
            Some(error) => Err(Error::Device(error.to_string())),
            None => outcome,
        }
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Gpu").field(&self.name()).finish()
    }
}
