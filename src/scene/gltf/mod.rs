//! Scenes from glTF files with `KHR_physics_rigid_bodies` and `KHR_implicit_shapes`. `docs/gltf.md` says what becomes of
//! each part of a file.

mod animation;
mod assembly;
mod bodies;
mod geometry;
mod implicit;
mod joints;
mod notes;
mod schema;
mod surfaces;
mod tree;

use std::collections::HashMap;
use std::path::Path;

use super::Scene;
use crate::input::Files;
use crate::mesh_file::gltf::{Document, Meshes, damaged, split};
use crate::mesh_file::{Fault, MAX_FILE_BYTES, Parsed, read_bytes, text};
use crate::{Error, Groups, Result};
use animation::Animations;
use assembly::AssemblyKey;
use geometry::{GeometryKey, Solid};
use notes::Notes;
use schema::{File, IMPLICIT_SHAPES, RIGID_BODIES};
use tree::Tree;

/// An extension whose name holds one of these only changes how a scene looks or is stored.
const HARMLESS: [&str; 8] =
    ["_material", "_texture", "_lights", "_xmp", "quantization", "draco", "meshopt", "_visibility"];
/// One whose name holds one of these is another way, or an earlier draft of this way, to describe rigid bodies.
const OTHER_PHYSICS: [&str; 4] = ["physics", "rigid_bod", "collision", "collider"];
/// How many unknown keys and extensions are named.
const MOST_UNKNOWN: usize = 12;

struct Reader<'a> {
    document: &'a Document,
    file: &'a File,
    tree: Tree,
    meshes: Meshes<'a>,
    animations: Animations,
    notes: Notes<'a>,
    /// By collision filter.
    groups: Vec<Groups>,
    /// Of any physics material.
    has_friction_without_a_rule: bool,
    solids: HashMap<GeometryKey, Solid>,
    assemblies: HashMap<AssemblyKey, Solid>,
}

/// Logs a warning for each thing that is approximated or left out.
pub fn read(path: &Path, files: &Files, max_bodies: usize) -> Result<Scene> {
    let (scene, warnings) =
        parse(path, files, max_bodies).map_err(|Fault { line, problem }| Error::file(path, line, problem))?;
    warnings.iter().for_each(|warning| log::warn!("{}: {warning}", path.display()));
    Ok(scene)
}

/// Whether it is a readable file that describes no physics, in this way or any other.
#[cfg(feature = "panels")]
pub fn is_without_physics(path: &Path, files: &Files) -> bool {
    let look = || -> Parsed<bool> {
        let document = Document::parse(&split(read_bytes(path, files, MAX_FILE_BYTES)?)?.0)?;
        Ok(!document.extensions_used.iter().any(|name| OTHER_PHYSICS.iter().any(|word| name.contains(word))))
    };
    look().unwrap_or(false)
}

fn parse(path: &Path, files: &Files, max_bodies: usize) -> Parsed<(Scene, Vec<String>)> {
    let bytes = read_bytes(path, files, MAX_FILE_BYTES)?;
    if bytes.is_empty() {
        return Err("is empty: export it again".into());
    }
    let (json, chunk) = split(bytes)?;
    let document = Document::parse(&json)?;
    let (file, unknown_keys) = File::parse(&json)?;
    let mut unknown = check_extensions(&document, &file)?;
    unknown.extend(unknown_keys);

    let mut notes = Notes::new(&file.nodes);
    let tree = Tree::new(&document, &file.nodes, &notes)?;
    let materials = &file.extensions.physics.physics_materials;
    let mut reader = Reader {
        document: &document,
        file: &file,
        meshes: Meshes::new(&document, chunk, files.beside(path)),
        animations: Animations::new(&file, &tree, &mut notes)?,
        groups: surfaces::groups_of(&file.extensions.physics.collision_filters)?,
        has_friction_without_a_rule: materials.iter().any(surfaces::has_friction_without_a_rule),
        solids: HashMap::new(),
        assemblies: HashMap::new(),
        tree,
        notes,
    };
    let mut scene = Scene::default();
    let ids = reader.add_bodies(&mut scene, max_bodies)?;
    reader.add_joints(&mut scene, &ids)?;
    if scene.bodies.is_empty() {
        return Err("has no body, collider or trigger that is turned on in its default scene: add one".into());
    }

    let mut warnings = reader.notes.into_lines();
    let named = unknown.iter().take(MOST_UNKNOWN);
    warnings.extend(
        named.map(|name| format!("{:?} is unknown, and has no effect", name.chars().take(200).collect::<String>())),
    );
    if unknown.len() > MOST_UNKNOWN {
        warnings.push(format!("{} more keys are unknown", unknown.len() - MOST_UNKNOWN));
    }
    Ok((scene, warnings))
}

/// Refuses a file that has no rigid bodies, or that needs an unknown extension. Returns those that it can do without.
fn check_extensions(document: &Document, file: &File) -> Parsed<Vec<String>> {
    let version = file.asset.as_ref().and_then(|asset| asset["version"].as_str());
    if !version.is_some_and(|version| version.starts_with('2')) {
        return Err("is damaged, or is not glTF 2 (its `asset.version` is not \"2.0\"): export it again".into());
    }
    let holds = |name: &str, words: &[&str]| words.iter().any(|word| name.contains(word));
    let is_unknown =
        |name: &&String| ![RIGID_BODIES, IMPLICIT_SHAPES].contains(&name.as_str()) && !holds(name, &HARMLESS);
    let unknown: Vec<String> = document.extensions_used.iter().filter(is_unknown).cloned().collect();
    let has_physics = file.nodes.iter().any(|node| !node.physics().is_empty());
    let is_in_its_place = |name: &&String| holds(name, &OTHER_PHYSICS) && (!has_physics || name.starts_with("KHR"));
    if let Some(name) = unknown.iter().find(is_in_its_place) {
        let remedy = format!("export it with a current add-on for {RIGID_BODIES} and {IMPLICIT_SHAPES}");
        return Err(
            format!("describes its physics by {}, which Tumble does not read: {remedy}", text::quote(name)).into()
        );
    }
    if let Some(name) = document.extensions_required.iter().find(is_unknown) {
        return Err(format!("needs the extension {}: export it without that", text::quote(name)).into());
    }
    if !has_physics {
        return Err(format!(
            "has no node with {RIGID_BODIES}, so it is a model and not a scene: export it with that extension, or name \
             it in a scene file, as shape = {{ type = \"mesh\", file = \"…\" }}"
        )
        .into());
    }
    Ok(unknown)
}

fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Parsed<&'a T> {
    list.get(index).ok_or_else(|| damaged(&format!("it refers to {what} {index}, and the file has {}", list.len())))
}
