//! Shapes cut into the pieces that collide: one convex solid, one plane, or one patch of a mesh each.

use glam::{DQuat, DVec3};

use super::{Hull, Mesh, Part, Result, Shape};

#[derive(Clone, Debug)]
pub enum Form {
    Plane,
    /// An index into the mesh's `patches`.
    Patch(Mesh, u32),
    Box,
    Hull(Hull),
    Cylinder,
    Capsule,
    Sphere,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub form: Form,
    /// The centre of a box around the piece, in the shape's frame. For a hull it is the centroid.
    pub centre: DVec3,
    pub rotation: DQuat,
    /// Half extents of that box. They are all the dimensions that a primitive has.
    pub half: DVec3,
}

impl Form {
    /// In a pair, A has the lower rank. Boxes, hulls and cylinders share one, and go by size.
    pub fn rank(&self) -> u32 {
        match self {
            Self::Plane | Self::Patch(..) => 0,
            Self::Box | Self::Hull(_) | Self::Cylinder => 1,
            Self::Capsule => 2,
            Self::Sphere => 3,
        }
    }
}

impl Piece {
    /// Of a sphere about `centre` that holds the piece.
    pub fn radius(&self) -> f64 {
        match self.form {
            Form::Sphere | Form::Capsule => self.half.y,
            Form::Cylinder => self.half.truncate().length(),
            _ => self.half.length(),
        }
    }

    fn new(form: Form, (min, max): (DVec3, DVec3)) -> Self {
        let (centre, half) = match &form {
            Form::Hull(hull) => (hull.0.middle(), (max - hull.0.middle()).max(hull.0.middle() - min)),
            _ => ((min + max) / 2.0, (max - min) / 2.0),
        };
        Self { form, centre, rotation: DQuat::IDENTITY, half }
    }
}

impl Shape {
    /// The shape's pieces, in a fixed order. A mesh has convex ones if its body is `dynamic`.
    pub(crate) fn pieces(&self, dynamic: bool) -> Result<Vec<Piece>> {
        let form = match self {
            Self::Box { .. } => Form::Box,
            Self::Sphere { .. } => Form::Sphere,
            Self::Plane => Form::Plane,
            Self::Capsule { .. } => Form::Capsule,
            Self::Cylinder { .. } => Form::Cylinder,
            Self::Hull(hull) => Form::Hull(hull.clone()),
            Self::Mesh(mesh) if dynamic => {
                let hulls = mesh.convex_parts()?.iter();
                return Ok(hulls.map(|hull| Piece::new(Form::Hull(hull.clone()), hull.bounds())).collect());
            }
            Self::Mesh(mesh) => {
                let patches = (0..).zip(&mesh.0.patches).map(|(index, patch)| {
                    Piece::new(Form::Patch(mesh.clone(), index), (patch.nodes[0].min, patch.nodes[0].max))
                });
                return Ok(patches.collect());
            }
            Self::Compound(compound) => {
                let mut pieces = Vec::new();
                for Part { shape, position, rotation } in compound.parts() {
                    pieces.extend(shape.pieces(dynamic)?.into_iter().map(|piece| Piece {
                        centre: *position + *rotation * piece.centre,
                        rotation: *rotation,
                        ..piece
                    }));
                }
                return Ok(pieces);
            }
        };
        Ok(vec![Piece::new(form, self.bounds())])
    }
}
