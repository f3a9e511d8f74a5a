//! What a caller with its own device and shaders needs to know.

use std::collections::HashSet;

use super::buffers::{Room, create};
use super::growth::PAIRS_PER_COLLIDER;
use super::{GpuEngine, geometry, records};
use crate::model::limits::MAX_BODIES;
use crate::model::{Body, BodyKind, Error, Result};

/// The buffers that hold every body's pose, indexed by [`BodyHandle::slot`](crate::BodyHandle::slot). Bind them as
/// read-only storage.
///
/// ```
/// use tumble::{Backend, Body, PoseBuffers, Shape, World};
///
/// let mut world = World::builder().backend(Backend::Gpu).build()?;
/// let before = world.pose_buffers()?;
/// world.spawn(Body::dynamic(Shape::cube(1.0)))?;
/// world.step()?;
/// let poses = world.pose_buffers()?;
/// assert_ne!(poses.generation, before.generation, "the world grew, so bind groups must be made again");
/// let shader = format!("{} @group(0) @binding(0) var<storage, read> poses: array<Pose>;", PoseBuffers::WGSL);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PoseBuffers {
    /// An `array<Pose>`, after the latest step.
    pub current: wgpu::Buffer,
    /// Likewise, one step earlier, for interpolation. A body just spawned or teleported has the same pose in both.
    pub previous: wgpu::Buffer,
    /// How many slots have been used. Those without `POSE_ALIVE` hold no body.
    pub slots: u32,
    /// Changes whenever the buffers are replaced by larger ones.
    pub generation: u64,
    /// An `array<vec2f>`: speed in m/s, and contact load in N.
    pub(crate) readings: wgpu::Buffer,
}

impl PoseBuffers {
    /// The declarations of a pose, and of an entry in [`World::force_buffer`](crate::World::force_buffer):
    ///
    /// ```wgsl
    #[doc = include_str!("../../shaders/public.wgsl")]
    /// ```
    pub const WGSL: &str = include_str!("../../shaders/public.wgsl");
}

/// What a scene asks of a device. Find it before making your own.
///
/// ```
/// use tumble::{Body, Requirements, Shape};
///
/// let debris = vec![Body::dynamic(Shape::cube(0.2)); 50_000];
/// let needs = Requirements::for_scene(&debris)?;
/// assert_eq!(needs.limits, tumble::wgpu::Limits::default());
/// assert!(needs.device_bytes < 150_000_000);
/// # Ok::<(), tumble::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// WebGPU's default limits, raised where the scene needs more.
    pub limits: wgpu::Limits,
    /// An estimate for the bodies in a dense pile. Contact events add up to a third.
    pub device_bytes: u64,
}

impl Requirements {
    /// The needs of a world that holds these bodies at once.
    pub fn for_scene<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> Result<Self> {
        let (mut body_count, mut colliders, mut words, mut seen) = (0, 0, 0, HashSet::new());
        for body in bodies {
            body.validate()?;
            body_count += 1;
            for piece in body.shape.pieces(body.kind == BodyKind::Dynamic)? {
                colliders += 1;
                if geometry::identity(&piece.form).is_some_and(|identity| seen.insert(identity)) {
                    words += geometry::encode(&piece.form).0.len();
                }
            }
            if colliders > MAX_BODIES {
                return Err(Error::TooLarge(format!("it has more than {MAX_BODIES} bodies and parts: use fewer")));
            }
        }
        let mut limits = wgpu::Limits::default();
        let (colliders, page_size) = (colliders as u32, Room::most(&limits, None).page_size);
        let room = Room {
            bodies: body_count,
            colliders,
            pairs: colliders * PAIRS_PER_COLLIDER,
            manifolds: colliders * 7 / 2 + 1,
            geometry: words as u32,
            page_size,
            ..Room::default()
        };
        limits.max_storage_buffer_binding_size = limits.max_storage_buffer_binding_size.max(room.largest_buffer());
        limits.max_buffer_size = limits.max_buffer_size.max(room.largest_buffer());
        Ok(Self { limits, device_bytes: room.bytes() })
    }
}

impl GpuEngine {
    pub fn pose_buffers(&self) -> PoseBuffers {
        PoseBuffers {
            current: self.buffers.named("poses").clone(),
            previous: self.buffers.named("previous_poses").clone(),
            slots: self.frame.bodies,
            generation: self.pose_generation,
            readings: self.buffers.named("readings").clone(),
        }
    }

    pub fn force_buffer(&mut self, slots: u32) -> wgpu::Buffer {
        let bytes = |slots: u32| u64::from(slots.max(1)) * size_of::<records::Force>() as u64;
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        self.caller_forces.take_if(|buffer| buffer.size() < bytes(slots));
        self.caller_forces
            .get_or_insert_with(|| create(self.gpu.device(), "caller's forces", bytes(slots + slots / 4), usage))
            .clone()
    }
}
