//! The triangles of each kind of shape. Those of the simple shapes are of unit size, and the shaders scale them.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::util::DeviceExt;

use crate::model::limits::MAX_HULL_VERTICES;
use crate::{Hull, Mesh};

/// Triangles on the device, anticlockwise from outside.
pub(super) struct Geometry {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
}

impl Geometry {
    fn new(device: &wgpu::Device, vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("shape"), contents, usage })
        };
        Self {
            vertices: buffer(bytemuck::cast_slice(vertices), wgpu::BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(triangles), wgpu::BufferUsages::INDEX),
            index_count: 3 * triangles.len() as u32,
        }
    }

    /// Each face's triangles start at the corner from which forms/box.wgsl works out its normal.
    pub fn cuboid(device: &wgpu::Device) -> Self {
        let corner = |bits: u32| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
        let mut triangles = Vec::new();
        for (normal, u, v) in [(1, 2, 4), (2, 4, 1), (4, 1, 2)] {
            for (first, u, v) in [(normal, u, v), (7 ^ normal, v, u)] {
                triangles.extend([[first, first ^ u, first ^ u ^ v], [first, first ^ u ^ v, first ^ v]]);
            }
        }
        Self::new(device, &(0..8).map(corner).collect::<Vec<_>>(), &triangles)
    }

    /// A ball whose equator is doubled, a hair to each side, so that the shader can tell the halves apart.
    pub fn capsule(device: &wgpu::Device, segments: u32) -> Self {
        let rings = segments / 4;
        let upper = (0..=rings).map(|ring| {
            let (radius, height) = (FRAC_PI_2 * ring as f32 / rings as f32).sin_cos();
            (radius, height.max(1e-6))
        });
        let profile: Vec<_> = upper.clone().chain(upper.rev().map(|(radius, height)| (radius, -height))).collect();
        Self::turned(device, &profile, segments)
    }

    pub fn cylinder(device: &wgpu::Device, segments: u32) -> Self {
        Self::turned(device, &[(0.0, 1.0), (1.0, 1.0), (1.0, -1.0), (0.0, -1.0)], segments)
    }

    /// Turns (radius, height) points, from the top pole to the bottom one, about y. Triangles at a pole start there.
    fn turned(device: &wgpu::Device, profile: &[(f32, f32)], segments: u32) -> Self {
        let rings = &profile[1..profile.len() - 1];
        let mut vertices = vec![Vec3::Y, Vec3::NEG_Y];
        for (radius, height) in rings {
            let around = (0..segments).map(|segment| (TAU * segment as f32 / segments as f32).sin_cos());
            vertices.extend(around.map(|(sin, cos)| Vec3::new(radius * sin, *height, radius * cos)));
        }
        let last = rings.len() as u32 - 1;
        let mut triangles = Vec::new();
        for segment in 0..segments {
            let pair = |ring: u32| [segment, (segment + 1) % segments].map(|segment| 2 + ring * segments + segment);
            triangles.extend([[0, pair(0)[0], pair(0)[1]], [1, pair(last)[1], pair(last)[0]]]);
            for ring in 0..last {
                let ([a, b], [c, d]) = (pair(ring), pair(ring + 1));
                triangles.extend([[a, c, d], [a, d, b]]);
            }
        }
        Self::new(device, &vertices, &triangles)
    }

    pub fn plane(device: &wgpu::Device) -> Self {
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
        Self::new(device, &corners, &[[0, 1, 2], [0, 2, 3]])
    }

    /// Barycentric coordinates for as many triangles as a hull can have. The positions are in [`HullCorner`]s.
    pub fn hulls(device: &wgpu::Device) -> Self {
        let count = 2 * MAX_HULL_VERTICES;
        let triangles: Vec<_> = (0..count as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        Self::new(device, &Vec3::AXES.repeat(count), &triangles)
    }

    pub fn mesh(device: &wgpu::Device, mesh: &Mesh) -> Self {
        let vertices: Vec<_> = mesh.0.vertices.iter().map(|vertex| vertex.as_vec3()).collect();
        Self::new(device, &vertices, &mesh.0.triangles)
    }
}

/// How many sides a round shape gets: fewer when there are so many that each must be small.
pub(super) fn segments_for(instances: usize) -> u32 {
    match instances {
        0..=100 => 48,
        101..=1000 => 24,
        1001..=20_000 => 12,
        _ => 8,
    }
}

/// The twin of `HullCorner` in forms/hull.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct HullCorner {
    position: Vec3,
    inner_edges: u32,
}

/// Three corners a triangle, each face as a fan.
pub(super) fn hull_corners(hull: &Hull) -> impl Iterator<Item = HullCorner> {
    hull.0.faces.iter().flat_map(move |face| {
        let ring = &face.ring;
        (1..ring.len() - 1).flat_map(move |second| {
            let inner_edges = u32::from(second + 2 < ring.len()) << 1 | u32::from(second > 1) << 2;
            let position = |corner: usize| hull.0.vertices[ring[corner] as usize].as_vec3();
            [0, second, second + 1].map(|corner| HullCorner { position: position(corner), inner_edges })
        })
    })
}
