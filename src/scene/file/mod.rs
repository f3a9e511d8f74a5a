//! Reads and writes scene files, version 1.

mod body;
mod document;
pub mod event;
mod joint;
mod keys;
mod long_list;
mod many;
mod material;
mod measure;
mod model_frame;
mod motion;
mod overrides;
mod rotation;
mod shape;
mod sizes;
mod source;
mod value;
mod write;

use std::path::Path;

pub use overrides::{event_of_override, set_in_scene};
pub use source::{Source, read_text};
pub use write::write;

use super::Scene;
use super::flow::Flow;
use crate::input::{Files, Folder};
use crate::{Result, Settings};
use body::Library;
use document::Document;
use joint::chain::{self, Chain};
use joint::{BodyNames, glue};
use value::{Read, Table};

const VERSION: u64 = 1;
const TOP_KEYS: &[&str] = &[
    "version", "world", "material", "pair", "shape", "body", "lattice", "emitter", "region", "joint", "chain", "event",
    "measure",
];
const WORLD_KEYS: &[&str] =
    &["gravity", "dt", "substeps", "bounce_threshold", "sleeping", "contact_capacity", "event_threshold"];

pub fn read(source: &Source, files: &Files, max_bodies: usize) -> Result<Scene> {
    Document::read(source, |document| scene(document, Some(files.beside(source.path)), max_bodies))
}

/// The emitters and regions in a snapshot's text, which may name no file.
pub fn read_flow(text: &str) -> Result<Flow> {
    let source = Source { path: Path::new("scene"), text, overrides: &[] };
    Document::read(&source, |document| flow(document, &mut Library::read(document.top, None)?))
}

fn scene(document: &Document, folder: Option<Folder>, max_bodies: usize) -> Read<Scene> {
    let top = document.top;
    // A newer file is told by its version, before any of its new keys can look like a mistake.
    if let Some(version) = top.get("version")
        && version.integer()? != VERSION
    {
        return Err(
            version.fault(format!("is {}: this release reads version {VERSION}; update Tumble", version.integer()?))
        );
    }
    top.allow(&[TOP_KEYS])?;
    if document.is_empty() {
        return Err(top.fault("holds no scene: add a [[body]], or at least [world]"));
    }
    let mut settings = top.read("world", |world| settings(world.table()?, Settings::default()))?.unwrap_or_default();
    let mut library = Library::read(top, folder)?;
    settings.material_pairs = library.materials.pairs.clone();
    let flow = flow(document, &mut library)?;

    let mut total = 0.0;
    let mut count = |table: Table, more: f64| {
        total += more;
        if total <= max_bodies as f64 {
            return Ok(());
        }
        Err(table.fault(format!("the scene is too large: this makes {total} bodies and {max_bodies} fit; use fewer")))
    };
    count(top, document.count("body")? as f64)?;
    for table in top.tables("lattice")? {
        count(table, many::lattice_counts(table)?.as_dvec3().element_product())?;
    }
    for table in top.tables("chain")? {
        count(table, chain::link_count(table)? as f64)?;
    }
    // With a region, bodies may leave as fast as they come.
    if flow.regions.is_empty() {
        for (table, emitter) in top.tables("emitter")?.into_iter().zip(&flow.emitters) {
            count(table, emitter.count.unwrap_or(0) as f64)?;
        }
    }

    let mut scene = Scene { settings, flow, ..Scene::default() };
    add_bodies_and_joints(document, &mut library, &mut scene)?;
    event::add_all(document, &mut library, &mut scene)?;
    document.each("measure", |table| {
        measure::read(table, &scene.bodies, &scene.measures).map(|read| scene.measures.push(read))
    })?;
    Ok(scene)
}

/// The order here is that of their ids.
fn add_bodies_and_joints(document: &Document, library: &mut Library, scene: &mut Scene) -> Read<()> {
    scene.bodies = document.each("body", |table| library.single_body(table))?;
    let lattice_starts = document.each("lattice", |table| {
        let first = scene.bodies.len();
        many::lattice(table, library, &mut scene.bodies).map(|()| first)
    })?;
    let chains = document.each("chain", |table| Chain::lay(table, library, scene))?;

    let needs_names = document.count("joint")? > 0 || !chains.is_empty();
    let names = BodyNames::of(if needs_names { &scene.bodies } else { &[] });
    document.each("joint", |table| joint::single(table, &names, scene))?;
    document.each_with("lattice", lattice_starts, |table, first| glue::join(table, first, scene))?;
    document.each_with("chain", chains, |table, chain| chain.join(table, &names, scene))
}

fn flow(document: &Document, library: &mut Library) -> Read<Flow> {
    let emitters = document.each("emitter", |table| many::emitter(table, library))?;
    Ok(Flow { emitters, regions: document.each("region", many::region)? })
}

fn settings(table: Table, mut settings: Settings) -> Read<Settings> {
    table.allow(&[WORLD_KEYS])?;
    let small = |value: value::Value| Ok(Some(value.integer()?.min(u32::MAX.into()) as u32));
    table.update("gravity", &mut settings.gravity, |value| value.vector())?;
    table.update("dt", &mut settings.dt, |value| value.number())?;
    table.update("substeps", &mut settings.substeps, small)?;
    table.update("bounce_threshold", &mut settings.bounce_threshold, |value| value.number().map(Some))?;
    table.update("sleeping", &mut settings.sleeping, |value| value.flag())?;
    table.update("contact_capacity", &mut settings.contact_capacity, small)?;
    table.update("event_threshold", &mut settings.event_threshold, |value| value.number().map(Some))?;
    table.check(settings.validate())?;
    Ok(settings)
}
