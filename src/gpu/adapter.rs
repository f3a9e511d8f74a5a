//! Chooses an adapter and opens a device on it. Every command, and the viewer, comes through here.

use std::sync::Once;

use super::{Gpu, IN_BROWSER};
use crate::model::{Error, HOW_TO_REACH_A_GPU, Result};

/// Creating a buffer fails once this percentage of the device's memory budget is in use. Past the budget, many drivers
/// page to the host's memory and crawl instead of failing.
const MEMORY_BUDGET_PERCENT: u8 = 95;

impl Gpu {
    /// How to make a GPU reachable, in a container too, as [`Error::NoAdapter`] words it. It has no final full stop.
    pub const DRIVER_ADVICE: &str = HOW_TO_REACH_A_GPU;

    /// Opens the fastest adapter that opens at all: discrete GPUs are tried first, and software adapters last. Taking
    /// a software adapter logs a warning.
    ///
    /// `WGPU_BACKEND` narrows the choice, `WGPU_ADAPTER_NAME` picks by a part of the name, and `WGPU_POWER_PREF=low`
    /// puts integrated GPUs first.
    pub fn new() -> Result<Self> {
        opened(Self::new_async())
    }

    /// As [`new`](Self::new), without blocking the thread. A browser offers one adapter, and is asked for its fastest.
    pub async fn new_async() -> Result<Self> {
        Ok(Self::open_best(Self::adapters_async().await).await?.0)
    }

    /// As [`new`](Self::new), among the instance's adapters that can draw to this surface. It also returns the adapter,
    /// which configuring the surface needs.
    pub fn for_surface(instance: &wgpu::Instance, surface: &wgpu::Surface) -> Result<(Self, wgpu::Adapter)> {
        opened(Self::for_surface_async(instance, surface))
    }

    /// As [`for_surface`](Self::for_surface), without blocking the thread.
    pub async fn for_surface_async(
        instance: &wgpu::Instance,
        surface: &wgpu::Surface<'_>,
    ) -> Result<(Self, wgpu::Adapter)> {
        let mut adapters = compute_adapters(instance).await;
        adapters.retain(|adapter| adapter.is_surface_supported(surface));
        Self::open_best(adapters).await
    }

    async fn open_best(mut adapters: Vec<wgpu::Adapter>) -> Result<(Self, wgpu::Adapter)> {
        let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
        adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
        let saves_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::IntegratedGpu if saves_power => 0,
            wgpu::DeviceType::DiscreteGpu => 1,
            wgpu::DeviceType::IntegratedGpu => 2,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 3,
            wgpu::DeviceType::Cpu => 4,
        });
        let mut refusals = Vec::new();
        for adapter in adapters {
            match Self::on_adapter_async(&adapter).await {
                Ok(gpu) => {
                    refusals.iter().for_each(|refusal| log::warn!("{refusal}, so {} is used", gpu.name()));
                    gpu.warn_if_software();
                    return Ok((gpu, adapter));
                }
                Err(Error::NoAdapter(cause)) => {
                    refusals.push(format!("{} did not open: {cause}", adapter.get_info().name))
                }
                Err(other) => return Err(other),
            }
        }
        Err(Error::NoAdapter(match (refusals.is_empty(), wanted.is_empty()) {
            (false, _) => refusals.join("; "),
            (true, true) => "none was found".into(),
            (true, false) => format!("none is named {wanted:?}"),
        }))
    }

    /// Once in a process, however many worlds it makes.
    fn warn_if_software(&self) {
        static WARNED: Once = Once::new();
        if self.is_software() {
            WARNED.call_once(|| {
                let advice =
                    if IN_BROWSER { "Turn on the browser's hardware acceleration" } else { HOW_TO_REACH_A_GPU };
                log::warn!("{} is a software adapter, which is far slower than a GPU. {advice}", self.name());
            });
        }
    }

    /// Opens a device on this adapter, with its largest limits, and with timestamps if it has them.
    pub fn on_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        opened(Self::on_adapter_async(adapter))
    }

    /// As [`on_adapter`](Self::on_adapter), without blocking the thread.
    pub async fn on_adapter_async(adapter: &wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("tumble"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) = opened.map_err(|error| Error::NoAdapter(error.to_string()))?;
        let gpu = Self::from_device(device, queue)?;
        gpu.take_over_errors();
        Ok(gpu)
    }

    /// What Tumble makes its instance from. It turns off wgpu's checks of indirect dispatches, which Tumble sizes
    /// safely itself, and which would make each two to four times as dear. It also makes a device that is nearly out of
    /// memory say so, where the driver reports a budget.
    pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        descriptor.memory_budget_thresholds.for_resource_creation = Some(MEMORY_BUDGET_PERCENT);
        descriptor.with_env()
    }

    /// Every adapter that can run compute shaders. In a browser, which cannot be waited for, that is none.
    pub fn adapters() -> Vec<wgpu::Adapter> {
        opened(async { Ok(Self::adapters_async().await) }).unwrap_or_default()
    }

    /// As [`adapters`](Self::adapters), without blocking the thread.
    pub async fn adapters_async() -> Vec<wgpu::Adapter> {
        if IN_BROWSER && !wgpu::util::is_browser_webgpu_supported().await {
            return Vec::new();
        }
        compute_adapters(&wgpu::Instance::new(Self::instance_descriptor())).await
    }
}

/// Blocks on wgpu's own futures.
fn opened<T>(opening: impl Future<Output = Result<T>>) -> Result<T> {
    if IN_BROWSER { Err(Error::WouldBlock) } else { pollster::block_on(opening) }
}

async fn compute_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = if IN_BROWSER {
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let fastest = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        instance.request_adapter(&fastest).await.into_iter().collect()
    } else {
        instance.enumerate_adapters(wgpu::Backends::all()).await
    };
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
    adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
    adapters
}
