//! Random solids, each described both to Tumble and to parry3d.

use fastrand::Rng;
use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::shape::SharedShape;
use tumble::glam::{DQuat, DVec3};
use tumble::{Body, BodyKind, Part, Shape};

use crate::support::{as_mesh, random_point, random_turn, terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Hull,
    Compound,
    /// Closed, and on a dynamic body.
    SplitMesh,
    Plane,
    /// Open, and on a static body.
    Mesh,
}

/// Those that can be dynamic come first, and the convex ones before the rest.
pub const KINDS: [Kind; 9] = {
    use Kind::*;
    [Box, Sphere, Capsule, Cylinder, Hull, Compound, SplitMesh, Plane, Mesh]
};
pub const MOVABLE: &[Kind] = KINDS.split_at(7).0;

/// About a metre across.
pub struct Specimen {
    pub body: Body,
    /// The convex pieces, in the body's frame.
    pieces: Vec<(Pose, SharedShape)>,
}

impl Specimen {
    /// At the origin, and turned at random.
    pub fn new(kind: Kind, rng: &mut Rng) -> Self {
        let size = random_point(rng) * 0.35 + 0.6;
        let whole = |shape, twin| (shape, vec![(Pose::IDENTITY, twin)]);
        let (shape, pieces) = match kind {
            Kind::Box => whole(Shape::cuboid(size), SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)),
            Kind::Sphere => whole(Shape::sphere(size.x / 2.0), SharedShape::ball(size.x / 2.0)),
            Kind::Capsule => {
                whole(Shape::capsule(size.x / 3.0, size.y), SharedShape::capsule_y(size.y / 2.0, size.x / 3.0))
            }
            Kind::Cylinder => {
                whole(Shape::cylinder(size.x / 2.0, size.y), SharedShape::cylinder(size.y / 2.0, size.x / 2.0))
            }
            Kind::Plane => whole(Shape::Plane, SharedShape::halfspace(Vector::Y)),
            Kind::Hull => {
                let offset = random_point(rng) * 0.1;
                let points: Vec<_> =
                    (0..rng.usize(10..40)).map(|_| random_point(rng).normalize() * size * 0.6 + offset).collect();
                let twin = SharedShape::convex_hull(&points.iter().copied().map(to_parry).collect::<Vec<_>>());
                whole(Shape::hull(points).unwrap(), twin.unwrap())
            }
            Kind::Compound => Self::joined([(); 3].map(|()| KINDS[rng.usize(..5)]), rng),
            Kind::SplitMesh => {
                let (compound, pieces) = Self::joined([Kind::Box, Kind::Hull], rng);
                (as_mesh(&compound), pieces)
            }
            Kind::Mesh => {
                let mesh = terrain(4, 2.0, |_, _| 0.3 * rng.f64());
                let (vertices, triangles) = mesh.tessellate();
                let corners = triangles.iter().map(|triangle| triangle.map(|index| to_parry(vertices[index as usize])));
                (mesh, corners.map(|[a, b, c]| (Pose::IDENTITY, SharedShape::triangle(a, b, c))).collect())
            }
        };
        let kind = if MOVABLE.contains(&kind) { BodyKind::Dynamic } else { BodyKind::Static };
        Self { body: Body::new(kind, shape).with_rotation(random_turn(rng)), pieces }
    }

    fn joined<const N: usize>(kinds: [Kind; N], rng: &mut Rng) -> (Shape, Vec<(Pose, SharedShape)>) {
        let mut members = kinds.map(|kind| Self::new(kind, rng));
        members.iter_mut().for_each(|member| member.body.position = random_point(rng) * 0.25);
        let part =
            |Self { body, .. }: &Self| Part::new(body.shape.clone()).at(body.position).with_rotation(body.rotation);
        (Shape::compound(members.iter().map(part)).unwrap(), members.iter().flat_map(Self::placed).collect())
    }

    /// The convex pieces, where the body now is.
    pub fn placed(&self) -> impl Iterator<Item = (Pose, SharedShape)> {
        let pose = pose(self.body.position, self.body.rotation);
        self.pieces.iter().map(move |(own, piece)| (pose * *own, piece.clone()))
    }
}

fn pose(position: DVec3, rotation: DQuat) -> Pose {
    Pose::from_parts(to_parry(position), Rotation::from_array(rotation.to_array()))
}

pub fn to_parry(vector: DVec3) -> Vector {
    Vector::from_array(vector.to_array())
}

pub fn from_parry(vector: Vector) -> DVec3 {
    DVec3::from_array(vector.to_array())
}
