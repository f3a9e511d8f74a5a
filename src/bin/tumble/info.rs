//! `tumble info`.

use tumble::{Gpu, limits, wgpu};

use crate::basics::row;
use crate::failure::Outcome;
use crate::terminal::{count, say, table};

pub fn run() -> Outcome {
    say(format!("Tumble {}\n", env!("CARGO_PKG_VERSION")))?;
    for adapter in Gpu::adapters() {
        say(describe(&adapter) + "\n")?;
    }
    say(match Gpu::new() {
        Ok(gpu) => format!("Simulations run on {}. Set WGPU_ADAPTER_NAME to choose another.", gpu.name()),
        Err(error) => format!("Simulations run on the CPU reference: {error}."),
    })?;
    say(format!("The CPU reference takes up to {} bodies.", count(limits::MAX_BODIES)))
}

fn describe(adapter: &wgpu::Adapter) -> String {
    let (info, limits) = (adapter.get_info(), adapter.limits());
    let kind = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => "a discrete GPU",
        wgpu::DeviceType::IntegratedGpu => "an integrated GPU",
        wgpu::DeviceType::VirtualGpu => "a virtual GPU",
        wgpu::DeviceType::Cpu => "a software device, far slower than a GPU",
        wgpu::DeviceType::Other => "a device of unknown kind",
    };
    let timestamps = adapter.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    table([
        row("Adapter", format!("{}: {kind}", info.name)),
        row("Driver", format!("{:?}, {} {}", info.backend, info.driver, info.driver_info)),
        row("Largest buffer", format!("{} MiB", count(limits.max_buffer_size >> 20))),
        row("Largest binding", format!("{} MiB", count(limits.max_storage_buffer_binding_size >> 20))),
        row("Storage buffers a stage", count(limits.max_storage_buffers_per_shader_stage)),
        row("Invocations a workgroup", count(limits.max_compute_invocations_per_workgroup)),
        row("Timestamps", if timestamps { "yes" } else { "no" }),
        row("Largest scene", format!("{} bodies, memory allowing", count(Gpu::max_bodies(&limits)))),
    ])
}
