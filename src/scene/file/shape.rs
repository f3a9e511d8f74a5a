//! Shapes. Equal hulls, meshes and compounds are built once, so that their bodies share them.

use std::collections::HashMap;

use glam::DVec3;

use super::material::{Materials, SURFACE_KEYS, apply_groups};
use super::model_frame::ModelFrame;
use super::value::{Read, Table, Value};
use crate::input::Folder;
use crate::limits::MAX_PARTS;
use crate::{Groups, MeshFile, Part, Shape};

/// Most triangles and parts that one file may build. Names and scales let a short file ask for a great many.
const MOST_ELEMENTS: usize = 16_000_000;
const DEEPEST_NESTING: usize = 16;

#[derive(Clone, Copy)]
enum Type {
    Box,
    Sphere,
    Plane,
    Capsule,
    Cylinder,
    Hull,
    Mesh,
    Compound,
}

const TYPES: &[(&str, (Type, &[&str]))] = &[
    ("box", (Type::Box, &["size"])),
    ("sphere", (Type::Sphere, &["radius"])),
    ("plane", (Type::Plane, &[])),
    ("capsule", (Type::Capsule, &["radius", "length"])),
    ("cylinder", (Type::Cylinder, &["radius", "length"])),
    ("hull", (Type::Hull, &["points", "file", "scale", "units", "up", "name"])),
    ("mesh", (Type::Mesh, &["file", "vertices", "triangles", "scale", "units", "up", "name", "convex_parts"])),
    ("compound", (Type::Compound, &["parts"])),
];

/// All that a shared shape is built from, with numbers as their bits.
#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    Named(String),
    File { path: String, frame: ModelFrame, hull: bool, name: Option<String> },
    Hull(Vec<[u64; 3]>, Option<String>),
    Mesh(Vec<[u64; 3]>, Vec<[u32; 3]>, Option<String>),
    ConvexParts(Identity, u64),
    Drawn { solid: Identity, model: Identity },
    Compound(Vec<PartRecipe>),
}

#[derive(PartialEq, Eq, Hash)]
struct PartRecipe {
    shape: Identity,
    position: [u64; 3],
    rotation: [u64; 4],
    /// In their debug form, which keeps every bit.
    material_and_groups: Option<String>,
}

/// Equal for primitives of one size, and for clones of a shared shape while it lives.
pub type Identity = (std::mem::Discriminant<Shape>, [u64; 3]);

pub fn identity(shape: &Shape) -> Identity {
    let numbers = match shape {
        Shape::Hull(hull) => [hull.vertices().as_ptr() as u64, 0, 0],
        Shape::Mesh(mesh) => [mesh.vertices().as_ptr() as u64, 0, 0],
        Shape::Compound(compound) => [compound.parts().as_ptr() as u64, 0, 0],
        primitive => bits(primitive.bounds().1),
    };
    (std::mem::discriminant(shape), numbers)
}

fn bits(vector: DVec3) -> [u64; 3] {
    vector.to_array().map(f64::to_bits)
}

/// What it costs to build the shape, in triangles and parts.
pub fn elements(shape: &Shape) -> usize {
    match shape {
        Shape::Hull(hull) => 2 * hull.vertices().len(),
        Shape::Mesh(mesh) => mesh.triangles().len(),
        Shape::Compound(compound) => {
            let drawn = compound.model().map_or(0, |model| model.triangles().len());
            drawn + compound.parts().iter().map(|part| elements(&part.shape)).sum::<usize>()
        }
        _ => 1,
    }
}

pub struct Shapes<'a> {
    named: Option<Table<'a>>,
    folder: Option<Folder<'a>>,
    materials: Materials<'a>,
    built: HashMap<Recipe, Shape>,
    elements: usize,
}

impl<'a> Shapes<'a> {
    pub fn read(named: Option<Table<'a>>, folder: Option<Folder<'a>>, materials: Materials<'a>) -> Read<Self> {
        let mut shapes = Self { named, folder, materials, built: HashMap::new(), elements: 0 };
        for definition in named.iter().flat_map(|table| table.entries()) {
            shapes.defined(definition, 0).map_err(|fault| fault.within(&format!("shape {:?}", definition.key)))?;
        }
        Ok(shapes)
    }

    /// From a table, or from the name of one.
    pub fn get(&mut self, value: Value) -> Read<Shape> {
        self.nested(value, 0)
    }

    pub fn spend(&mut self, table: Table, elements: usize) -> Read<()> {
        self.elements += elements;
        if self.elements <= MOST_ELEMENTS {
            return Ok(());
        }
        Err(table
            .fault(format!("the scene's shapes exceed {MOST_ELEMENTS} triangles and parts: share or simplify them")))
    }

    fn nested(&mut self, value: Value, depth: usize) -> Read<Shape> {
        if depth > DEEPEST_NESTING {
            return Err(
                value.fault(format!("contains itself, or lies over {DEEPEST_NESTING} compounds deep: list its parts"))
            );
        }
        let Ok(name) = value.text() else { return self.build(value.table()?, depth) };
        match self.named.and_then(|table| table.get(name)) {
            Some(definition) => self.defined(definition, depth),
            None if self.named.is_none() => Err(value.fault(format!(
                "{name:?} is not defined: add a table [shape.NAME], or write {{ type = \"box\", size = [1, 1, 1] }}"
            ))),
            None => {
                Err(value.unknown(name, self.named.iter().flat_map(|table| table.entries()).map(|entry| entry.key)))
            }
        }
    }

    fn defined(&mut self, definition: Value, depth: usize) -> Read<Shape> {
        if let Some(shape) = self.built.get(&Recipe::Named(definition.key.into())) {
            return Ok(shape.clone());
        }
        let shape = self.build(definition.table()?, depth)?;
        self.built.insert(Recipe::Named(definition.key.into()), shape.clone());
        Ok(shape)
    }

    fn build(&mut self, table: Table, depth: usize) -> Read<Shape> {
        if table.get("type").is_none() {
            table.allow(
                &TYPES.iter().map(|(_, (_, keys))| *keys).chain([&["type", "drawn_as"][..]]).collect::<Vec<_>>(),
            )?;
        }
        let (kind, keys) = table.require("type", "\"box\"")?.word(TYPES)?;
        table.allow(&[&["type", "drawn_as"], keys])?;
        let number = |key| table.require(key, "0.5")?.number();
        let mut shape = match kind {
            Type::Box => Shape::cuboid(table.require("size", "[1, 1, 1]")?.vector()?),
            Type::Sphere => Shape::sphere(number("radius")?),
            Type::Plane => Shape::Plane,
            Type::Capsule => Shape::capsule(number("radius")?, number("length")?),
            Type::Cylinder => Shape::cylinder(number("radius")?, number("length")?),
            Type::Hull => self.polyhedron(table, true)?,
            Type::Mesh => self.polyhedron(table, false)?,
            Type::Compound => self.compound(table, depth)?,
        };
        table.check(shape.validate())?;
        if let Some(most) = table.read("convex_parts", Value::integer)? {
            let recipe = Recipe::ConvexParts(identity(&shape), most);
            shape = self.shared(table, recipe, || shape.with_convex_parts(most.try_into().unwrap_or(usize::MAX)))?;
        }
        if let Some(model) = table.read("drawn_as", |value| self.nested(value, depth + 1))? {
            let recipe = Recipe::Drawn { solid: identity(&shape), model: identity(&model) };
            shape = self.shared(table, recipe, || shape.drawn_as(&model))?;
        }
        Ok(shape)
    }

    fn polyhedron(&mut self, table: Table, hull: bool) -> Read<Shape> {
        let frame = ModelFrame::read(table)?;
        let given_name = table.read("name", Value::text)?;
        let named = |shape: Shape| given_name.into_iter().fold(shape, Shape::with_source_name);
        let name = given_name.map(String::from);
        let Some(listed) = ["points", "vertices", "triangles"].into_iter().find_map(|key| table.get(key)) else {
            let file = table.require("file", "\"part.stl\"")?;
            let folder = self.folder.ok_or_else(|| file.fault("cannot be used here: list the points"))?;
            let path = file.text()?;
            return self.shared(table, Recipe::File { path: path.into(), frame, hull, name }, || {
                // A scene written on Windows opens elsewhere too.
                let mesh = frame.file(MeshFile::read_from(&folder.path.join(path.replace('\\', "/")), folder.files)?);
                if hull { mesh.to_hull() } else { mesh.to_mesh() }.map(named)
            });
        };
        if table.get("file").is_some() {
            return Err(listed.fault("and file are both given: remove one of them"));
        }
        let list =
            table.require(if hull { "points" } else { "vertices" }, "[[0, 0, 0], [0, 0, 1], [1, 0, 0]]")?.list()?;
        let points = list.map(|point| Ok(frame.point(point.vector()?))).collect::<Read<Vec<_>>>()?;
        let point_bits = points.iter().copied().map(bits).collect();
        if hull {
            return self.shared(table, Recipe::Hull(point_bits, name), || Shape::hull(points).map(named));
        }
        let corner = |index: Value| match index.integer()? {
            number if number < points.len() as u64 => Ok(number as u32),
            number => Err(index.fault(format!("holds {number}: count the {} vertices from 0", points.len()))),
        };
        let list = table.require("triangles", "[[0, 1, 2]]")?.list()?;
        let triangles = list.map(|triangle| triangle.array(corner)).collect::<Read<Vec<[u32; 3]>>>()?;
        self.shared(table, Recipe::Mesh(point_bits, triangles.clone(), name), || {
            Shape::mesh(&points, &triangles).map(named)
        })
    }

    fn compound(&mut self, table: Table, depth: usize) -> Read<Shape> {
        let mut parts = Vec::new();
        for entry in
            table.require("parts", "[{ shape = { type = \"sphere\", radius = 1 } }]")?.list()?.take(MAX_PARTS + 1)
        {
            let entry = entry.table()?;
            entry.allow(&[&["shape", "position", "rotation", "material", "groups", "mask"], SURFACE_KEYS])?;
            let mut part =
                Part::new(self.nested(entry.require("shape", "{ type = \"sphere\", radius = 1 }")?, depth + 1)?);
            entry.update("position", &mut part.position, Value::vector)?;
            entry.update("rotation", &mut part.rotation, Value::rotation)?;
            part.material = self.materials.of_part(entry)?;
            if entry.get("groups").or(entry.get("mask")).is_some() {
                apply_groups(entry, part.groups.insert(Groups::default()))?;
            }
            parts.push(part);
        }
        let placed = |part: &Part| PartRecipe {
            shape: identity(&part.shape),
            position: bits(part.position),
            rotation: part.rotation.to_array().map(f64::to_bits),
            material_and_groups: (part.material.is_some() || part.groups.is_some())
                .then(|| format!("{:?}", (part.material, part.groups))),
        };
        self.shared(table, Recipe::Compound(parts.iter().map(placed).collect()), || Shape::compound(parts))
    }

    fn shared(&mut self, table: Table, recipe: Recipe, make: impl FnOnce() -> crate::Result<Shape>) -> Read<Shape> {
        if let Some(shape) = self.built.get(&recipe) {
            return Ok(shape.clone());
        }
        let shape = table.check(make())?;
        self.spend(table, elements(&shape))?;
        self.built.insert(recipe, shape.clone());
        Ok(shape)
    }
}
