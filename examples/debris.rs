//! A game with its own device, encoder and shaders adds debris: `cargo run --release --example debris [COUNT]`.
//!
//! Each frame its own compute pass reads the poses and writes a wind, Tumble records a step, and its own render pass
//! draws the same poses. Rays, events and forces arrive some frames later, and nothing waits for them.

use std::error::Error;

use tumble::glam::DVec3;
use tumble::{Body, BodyHandle, EventKind, Gpu, PoseBuffers, Ray, Requirements, Settings, Shape, World, wgpu};

const SHADERS: &str = "
@group(0) @binding(0) var<storage, read> poses: array<Pose>;
@group(0) @binding(1) var<storage, read_write> forces: array<Force>;

// A wind along x, above the ground.
@compute @workgroup_size(64)
fn wind(@builtin(global_invocation_id) id: vec3u) {
    if id.x < min(arrayLength(&poses), arrayLength(&forces)) && poses[id.x].position.y > 1.0 {
        forces[id.x].linear = vec3f(100.0, 0.0, 0.0);
    }
}

// One dot for each body, from above.
@vertex
fn place(@builtin(vertex_index) slot: u32) -> @builtin(position) vec4f {
    let depth = select(-1.0, 0.5, (poses[slot].flags & POSE_ALIVE) != 0u);
    return vec4f(poses[slot].position.xz / 100.0, depth, 1.0);
}

@fragment
fn paint() -> @location(0) vec4f {
    return vec4f(1.0);
}";

/// The game's own passes.
struct Passes {
    device: wgpu::Device,
    wind: wgpu::ComputePipeline,
    dots: wgpu::RenderPipeline,
    screen: wgpu::TextureView,
}

impl Passes {
    fn new(device: &wgpu::Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl([PoseBuffers::WGSL, SHADERS].concat().into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let wind = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let dots = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let screen = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 512, height: 512, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        Self { device: device.clone(), wind, dots, screen: screen.create_view(&Default::default()) }
    }

    /// A real game would keep its bind groups until `PoseBuffers::generation` changes.
    fn bind(&self, layout: &wgpu::BindGroupLayout, buffers: &[&wgpu::Buffer]) -> wgpu::BindGroup {
        let entries = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries.collect::<Vec<_>>(),
        })
    }

    fn blow(&self, encoder: &mut wgpu::CommandEncoder, poses: &PoseBuffers, forces: &wgpu::Buffer) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.wind);
        pass.set_bind_group(0, &self.bind(&self.wind.get_bind_group_layout(0), &[&poses.current, forces]), &[]);
        pass.dispatch_workgroups(poses.slots.div_ceil(64), 1, 1);
    }

    fn draw(&self, encoder: &mut wgpu::CommandEncoder, poses: &PoseBuffers) {
        let screen = wgpu::RenderPassColorAttachment {
            view: &self.screen,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(screen)],
            ..Default::default()
        });
        pass.set_pipeline(&self.dots);
        pass.set_bind_group(0, &self.bind(&self.dots.get_bind_group_layout(0), &[&poses.current]), &[]);
        pass.draw(0..poses.slots, 0..1);
    }
}

/// What the game noticed.
#[derive(Debug, Default)]
pub struct Tally {
    /// Impacts loud enough for a sound.
    pub thuds: usize,
    /// Pieces that fell into the pit.
    pub swallowed: usize,
    /// Answers to the ray that looks down on the ground or the debris.
    pub sightings: usize,
    /// How far the wind moved the debris' middle, m.
    pub blown: f64,
}

/// Plays `frames` frames with `count` pieces of debris.
pub fn play(count: u32, frames: u64) -> Result<Tally, Box<dyn Error>> {
    let side = f64::from(count / 2).sqrt().ceil() as u32;
    let piece = |i: u32| {
        let place = DVec3::new((i % side).into(), (2 + i / (side * side)).into(), (i / side % side).into());
        Body::dynamic(Shape::cuboid([0.4, 0.25, 0.3])).at(place - DVec3::new(0.5, 0.0, 0.5) * f64::from(side - 1))
    };
    let debris: Vec<Body> = (0..count).map(piece).collect();

    // The game makes the device, with the limits that the scene asks for.
    let needs = Requirements::for_scene(&debris)?;
    eprintln!("{count} pieces need about {} MB on the device.", needs.device_bytes / 1_000_000 + 1);
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let descriptor = wgpu::DeviceDescriptor { required_limits: needs.limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    let passes = Passes::new(&device);

    let mut settings = Settings::default();
    settings.event_threshold = Some(50.0);
    let mut world =
        World::builder().settings(settings).gpu(Gpu::from_device(device.clone(), queue.clone())?).build()?;
    world.spawn(Body::fixed(Shape::Plane))?;
    let pit = world.spawn(Body::fixed(Shape::cuboid([4.0, 1.0, 4.0])).with_sensor(true))?;
    world.spawn_batch(debris)?;
    world.warm_up()?;

    let (mut tally, mut sight) = (Tally::default(), world.cast_rays(&[Ray::new([3.0, 9.0, 0.0], -DVec3::Y)])?);
    while world.step_count() < frames {
        let mut encoder = device.create_command_encoder(&Default::default());
        passes.blow(&mut encoder, &world.pose_buffers()?, &world.force_buffer()?);
        match world.record_step(&mut encoder) {
            // The device is behind. A game draws the old poses, and presenting the frame makes it wait, as here.
            Err(tumble::Error::Busy) => device.poll(wgpu::PollType::wait_indefinitely()).map(|_| ())?,
            outcome => outcome?,
        }
        passes.draw(&mut encoder, &world.pose_buffers()?);
        queue.submit([encoder.finish()]);

        if let Some(hits) = sight.try_take(&mut world)? {
            tally.sightings += hits.iter().flatten().count();
            sight = world.cast_rays(&[Ray::new([3.0, 9.0, 0.0], -DVec3::Y)])?;
        }
        for event in world.take_events().into_iter().filter(|event| event.kind == EventKind::Begin) {
            tally.thuds += usize::from(!event.sensor);
            let in_pit = |body: &&BodyHandle| event.sensor && **body != pit && world.contains(**body);
            if let Some(&piece) = event.contact.bodies.iter().find(in_pit) {
                world.remove(piece)?;
                tally.swallowed += 1;
            }
        }
    }
    let pieces = &world.states()?[2..];
    tally.blown = pieces.iter().map(|state| state.position.x).sum::<f64>() / pieces.len() as f64;
    Ok(tally)
}

fn main() -> Result<(), Box<dyn Error>> {
    let count = std::env::args().nth(1).map_or(Ok(50_000), |text| text.parse()).ok().filter(|&count| count >= 2);
    println!("{:#?}", play(count.ok_or("give a number of pieces, from 2")?, 120)?);
    Ok(())
}
