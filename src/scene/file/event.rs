//! `[[event]]`.

use std::path::Path;

use toml::de::DeTable;

use super::body::{COMMON_KEYS, Library, MATERIAL_KEYS};
use super::document::Document;
use super::overrides::ALTERNATIVE_KEYS;
use super::source::Source;
use super::value::{Fault, Read, Table};
use crate::input::Files;
use crate::scene::event::Change;
use crate::scene::{Event, Scene, Target, schedule};
use crate::{Body, Error, Material, Result, Shape};

const OWN_KEYS: &[&str] = &["time", "body", "remove"];

/// Reads a file's events into a scene that has all its bodies and emitters.
pub fn add_all(document: &Document, library: &mut Library, scene: &mut Scene) -> Read<()> {
    scene.events = document.each("event", |table| read(table, library))?;
    let Err((index, error)) = schedule::rehearse(scene) else { return Ok(()) };
    let outcome = document.top.tables("event")?[index].check(Err(error));
    outcome.map_err(|fault| fault.within(&format!("event {index}")))
}

/// Those in a snapshot's text, which may name no file.
pub fn read_all(text: &str) -> Result<Vec<Event>> {
    Document::read(&Source { path: Path::new("scene"), text, overrides: &[] }, |document| {
        let mut library = Library::read(document.top, None)?;
        document.each("event", |table| read(table, &mut library))
    })
}

/// Keys that stand alone. Paths in them are relative to the working directory.
pub fn read_keys(text: &str) -> Result<Change> {
    Document::read(&Source { path: Path::new("event"), text, overrides: &[] }, |document| change_of(document.top))
}

/// Likewise.
pub fn change_of(table: Table) -> Read<Change> {
    table.allow(&[COMMON_KEYS, MATERIAL_KEYS, &["position"]])?;
    if table.entries().next().is_none() {
        return Err(table.fault("has no keys: give one, such as `friction = 0.2`"));
    }
    change(table, &mut Library::read(Table::root(&DeTable::new()), Some(Files::default().current_folder()))?)
}

fn read(table: Table, library: &mut Library) -> Read<Event> {
    table.allow(&[OWN_KEYS, COMMON_KEYS, MATERIAL_KEYS, &["position"]])?;
    let body = table.require("body", "\"gate\"")?;
    let target = match (body.text(), body.integer()) {
        (Ok(name), _) => Target::from(name),
        (_, Ok(id)) => Target::Id(id),
        _ => return Err(body.mistyped("one name in quotes, or an id")),
    };
    let mut event = Event::remove(table.require("time", "2")?.number()?, target);
    table.check(event.validate())?;
    let removes = table.read("remove", |value| value.flag())?.unwrap_or(false);
    match (removes, table.entries().find(|entry| !OWN_KEYS.contains(&entry.key))) {
        (true, None) => {}
        (true, Some(key)) => return Err(key.fault("would be set on a body that is removed: leave out one of the two")),
        (false, None) => return Err(table.fault("does nothing: add `remove = true`, or keys of a body to set")),
        (false, Some(_)) => event.change = Some(change(table, library)?),
    }
    Ok(event)
}

fn change(table: Table, library: &mut Library) -> Read<Change> {
    // A value of the wrong type is reported here, where it has its line. Whether it suits a body depends on that body.
    let mut sample = Body::fixed(Shape::Plane).with_inertia([1.0; 3]);
    library.apply(table, &mut sample)?;
    let definition = library.materials.apply_named(table, &mut Material::default())?;
    let is_given = |key: &str| {
        let mut alternatives = ALTERNATIVE_KEYS.iter().filter(|keys| keys.contains(&key)).flatten();
        table.get(key).is_some() || alternatives.any(|other| table.get(other).is_some())
    };
    let inherited = definition.into_iter().flat_map(Table::entries).filter(|entry| !is_given(entry.key));
    let is_plain = |key: &str| !OWN_KEYS.contains(&key) && !["material", "shape", "id"].contains(&key);
    let keys = inherited.chain(table.entries()).filter(|entry| is_plain(entry.key));
    Ok(Change {
        keys: keys.map(|entry| (entry.key.to_owned(), entry.to_toml())).collect(),
        material_id: definition.map(|_| sample.material.id),
        shape: table.read("shape", |value| library.shapes.get(value))?,
    })
}

/// Each body with the change made, and checked.
pub fn apply(change: &Change, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<Body>> {
    let text: String = change.keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    let refuse = |problem: &str| Error::invalid("keys", format!("cannot be set: {problem}"));
    let located = |fault: Fault| refuse(&fault.problem);
    let (entries, empty) = (DeTable::parse(&text).map_err(|error| refuse(error.message()))?, DeTable::new());
    let library = Library::read(Table::root(&empty), None).map_err(located)?;
    let changed = bodies.into_iter().map(|mut body| {
        library.apply(Table::root(entries.get_ref()), &mut body).map_err(located)?;
        body.material.id = change.material_id.unwrap_or(body.material.id);
        body.shape = change.shape.clone().unwrap_or(body.shape);
        body.validate().map(|()| body)
    });
    changed.collect()
}
