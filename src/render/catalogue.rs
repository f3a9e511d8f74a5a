//! The renderer's record of a world's bodies: all that it draws them from but their poses.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::batch::{Batch, Finish, Form, Instance, STYLE_CONTAINER, STYLE_DYNAMIC, STYLE_ICE, STYLE_KINEMATIC};
use super::buffer::Mirrored;
use super::colour::body_colour;
use super::finish::{finish_of, is_ice};
use super::geometry::{HullCorner, hull_corners};
use super::subject::Cells;
use super::survey::{Entry, Survey};
use super::upright::stood_up;
use crate::{Body, BodyKind, Gpu, Hull, Result, Shape, World};

/// An instance's batch, and its index there.
type Place = (u32, u32);
/// A body's slot in the pose buffers, and its id.
type Name = (u32, u64);

struct Record {
    entry: Entry,
    first_part: Place,
    /// Empty, and so never allocated, unless the body is a compound.
    other_parts: Box<[Place]>,
}

pub(super) struct Catalogue {
    pub batches: Vec<Batch>,
    pub survey: Survey,
    pub hull_corners: Mirrored<HullCorner>,
    /// The camera's, which tells floors from walls.
    up: DVec3,
    /// The identity and revision of the world that this shows.
    source: Option<(u64, u64)>,
    /// Or else the grid.
    pub cells: Option<Cells>,
    /// By slot.
    records: Vec<Option<Record>>,
    /// By form, finish and a mesh's address.
    batch_indices: HashMap<(Form, Finish, usize), u32>,
    /// By address: the hull, which keeps that address its own, and its range of `hull_corners`.
    hulls: HashMap<usize, (Hull, [u32; 2])>,
    /// Hulls and meshes outlive their bodies here. When there are this many, everything is listed afresh.
    shapes_allowed: usize,
}

impl Catalogue {
    pub fn new() -> Self {
        Self {
            batches: Vec::new(),
            survey: Survey::default(),
            hull_corners: Mirrored::new(wgpu::BufferUsages::STORAGE),
            up: DVec3::Y,
            source: None,
            cells: None,
            records: Vec::new(),
            batch_indices: HashMap::new(),
            hulls: HashMap::new(),
            shapes_allowed: 0,
        }
    }

    /// If this is another direction, the next [`follow`](Self::follow) lists everything afresh.
    pub fn set_up(&mut self, up: DVec3) {
        self.source.take_if(|_| up != self.up);
        self.cells.take_if(|_| up != self.up);
        self.up = up;
    }

    /// Takes in what has changed since the last call.
    pub fn follow(&mut self, world: &World) {
        match self.source {
            Some((identity, revision)) if identity == world.identity() && self.shapes() <= self.shapes_allowed => {
                if revision != world.revision() {
                    self.update(world, &world.changed_since(revision).collect::<Vec<_>>());
                }
            }
            _ => {
                *self = Self { up: self.up, ..Self::new() };
                self.update(world, &world.bodies().map(|(handle, _)| handle.slot()).collect::<Vec<_>>());
                self.shapes_allowed = 2 * self.shapes() + 64;
            }
        }
        self.source = Some((world.identity(), world.revision()));
        self.survey.gravity = world.settings().gravity.length();
    }

    /// Lists everything afresh, unless this grid is what it shows already.
    pub fn follow_grid(&mut self, batch: &crate::Batch, cells: &Cells) {
        if self.cells.as_ref() != Some(cells) {
            *self = Self { up: self.up, cells: Some(cells.clone()), ..Self::new() };
            self.add_all(&cells.bodies(batch));
        }
        self.survey.gravity = batch.common().settings().gravity.length();
    }

    pub fn upload(&mut self, gpu: &Gpu) -> Result<()> {
        self.batches.iter_mut().try_for_each(|batch| batch.upload(gpu))?;
        self.hull_corners.upload(gpu)
    }

    fn shapes(&self) -> usize {
        self.hulls.len() + self.batches.len()
    }

    fn update(&mut self, world: &World, slots: &[u32]) {
        for slot in slots {
            self.remove(*slot);
        }
        let handles = slots.iter().filter_map(|slot| world.handle_at(*slot));
        let bodies =
            handles.filter_map(|handle| Some((handle.slot(), handle.id(), Cow::Borrowed(world.body(handle).ok()?))));
        self.add_all(&bodies.collect::<Vec<_>>());
    }

    /// Each has its slot and its id.
    fn add_all(&mut self, bodies: &[(u32, u64, Cow<Body>)]) {
        let bodies: Vec<_> = bodies.iter().map(|(slot, id, body)| ((*slot, *id), stood_up(body, self.up))).collect();
        // A slab is a lid only if it is above all the bodies, so all are surveyed first.
        let entries: Vec<_> = bodies.iter().map(|(_, body)| self.survey.add(body)).collect();
        for ((name, body), entry) in bodies.into_iter().zip(entries) {
            self.remove(name.0);
            self.add(name, &body, entry);
        }
    }

    fn remove(&mut self, slot: u32) {
        let Some(record) = self.records.get_mut(slot as usize).and_then(Option::take) else { return };
        self.survey.remove(record.entry);
        for (batch, index) in [record.first_part].into_iter().chain(record.other_parts) {
            self.batches[batch as usize].remove(index);
        }
    }

    fn add(&mut self, name: Name, body: &Body, entry: Entry) {
        let mut add_part = |shape, offset, rotation| self.add_part(name, body, entry, (shape, offset, rotation));
        let model = body.shape.model().cloned().map(Shape::Mesh);
        let (first_part, other_parts) = match model.as_ref().unwrap_or(&body.shape) {
            Shape::Compound(compound) => {
                let mut places =
                    compound.parts().iter().map(|part| add_part(&part.shape, part.position, part.rotation));
                (places.next().expect("a compound has a part"), places.collect())
            }
            shape => (add_part(shape, DVec3::ZERO, DQuat::IDENTITY), Box::default()),
        };
        let slot = name.0 as usize;
        if self.records.len() <= slot {
            self.records.resize_with(slot + 1, || None);
        }
        self.records[slot] = Some(Record { entry, first_part, other_parts });
    }

    fn add_part(&mut self, (slot, id): Name, body: &Body, entry: Entry, part: (&Shape, DVec3, DQuat)) -> Place {
        let (shape, offset, rotation) = part;
        let finish =
            finish_of(body, shape, body.position + body.rotation * offset, body.rotation * rotation, &self.survey);
        let (mut mesh, mut hull_corners) = (None, [0, 0]);
        let (form, size) = match shape {
            Shape::Box { size } => (Form::Box, size / 2.0),
            Shape::Sphere { radius } => (Form::Capsule, DVec3::new(*radius, 0.0, 0.0)),
            Shape::Capsule { radius, length } => (Form::Capsule, DVec3::new(*radius, length / 2.0, 0.0)),
            Shape::Cylinder { radius, length } => (Form::Cylinder, DVec3::new(*radius, length / 2.0, 0.0)),
            Shape::Plane => (Form::Plane, DVec3::ZERO),
            Shape::Hull(hull) => {
                hull_corners = self.corners_of(hull);
                let (min, max) = hull.bounds();
                (Form::Hull, DVec3::splat((max - min).element_sum() / 5.0))
            }
            Shape::Mesh(shared) => {
                mesh = Some(shared);
                (Form::Mesh, DVec3::ZERO)
            }
            Shape::Compound(_) => unreachable!("compounds are flattened when they are made"),
        };
        let flags = match body.kind {
            BodyKind::Dynamic => STYLE_DYNAMIC,
            BodyKind::Kinematic => STYLE_KINEMATIC,
            BodyKind::Static => 0,
        } | if finish == Finish::Container { STYLE_CONTAINER } else { 0 }
            | if is_ice(body) { STYLE_ICE } else { 0 };
        let instance = Instance {
            size: size.as_vec3(),
            offset: offset.as_vec3(),
            rotation: rotation.as_quat().to_array(),
            mass: entry.mass,
            slot,
            style: u32::from(entry.material) | body_colour(id) << 8 | flags,
            hull_corners,
            colour: body.shown_colour().map_or([0; 4], |[red, green, blue]| [red, green, blue, 255]),
        };
        let address = mesh.map_or(0, |mesh| Arc::as_ptr(&mesh.0).addr());
        let batch = *self.batch_indices.entry((form, finish, address)).or_insert_with(|| {
            self.batches.push(Batch::new(form, finish, mesh.cloned()));
            self.batches.len() as u32 - 1
        });
        (batch, self.batches[batch as usize].add(instance))
    }

    fn corners_of(&mut self, hull: &Hull) -> [u32; 2] {
        let known = self.hulls.entry(Arc::as_ptr(&hull.0).addr()).or_insert_with(|| {
            let first = self.hull_corners.items().len();
            for (index, corner) in hull_corners(hull).enumerate() {
                self.hull_corners.set(first + index, corner);
            }
            (hull.clone(), [first as u32, (self.hull_corners.items().len() - first) as u32])
        });
        known.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;

    fn wedge(index: usize) -> Body {
        let shape = Shape::hull([DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z * (1.0 + index as f64 / 1000.0)]).unwrap();
        Body::dynamic(shape).at([3.0 * index as f64, 0.0, 0.0])
    }

    #[test]
    fn draw_calls_follow_the_kinds_of_shape_and_not_the_bodies() {
        let mut world = World::builder().backend(Backend::Cpu).build().unwrap();
        for index in 0..300 {
            let size = 1.0 + index as f64 / 300.0;
            let bodies = [Shape::cube(size), Shape::sphere(size), Shape::capsule(size, 1.0)].map(Body::dynamic);
            world.spawn_batch(bodies.into_iter().chain([wedge(index)])).unwrap();
        }
        let mut catalogue = Catalogue::new();
        catalogue.follow(&world);
        let forms: Vec<_> = catalogue.batches.iter().map(|batch| batch.form).collect();
        assert_eq!(forms, [Form::Box, Form::Capsule, Form::Hull]);
    }

    #[test]
    fn the_hulls_of_removed_bodies_are_let_go() {
        let mut world = World::builder().backend(Backend::Cpu).build().unwrap();
        let mut catalogue = Catalogue::new();
        for index in 0..500 {
            let handle = world.spawn(wedge(index)).unwrap();
            catalogue.follow(&world);
            world.remove(handle).unwrap();
        }
        assert!(catalogue.hulls.len() < 100, "{} hulls are held", catalogue.hulls.len());
    }
}
