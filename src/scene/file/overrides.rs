//! `key=value` overrides. They edit the parsed file, so that they are checked as if they stood in it.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::body::{COMMON_KEYS, Library, MATERIAL_KEYS};
use super::value::{Fault, Read, Table};
use super::{TOP_KEYS, event, joint, settings};
use crate::input::Files;
use crate::scene::{Event, Scene, suggest};
use crate::{Body, Error, Result};

const DEEPEST_KEY: usize = 16;
/// A table may have only one key of each pair, so setting either replaces both.
pub const ALTERNATIVE_KEYS: [[&str; 2]; 3] =
    [["mass", "density"], ["colour", "color"], ["centre_of_mass", "center_of_mass"]];

struct Assignment<'a> {
    path: Vec<&'a str>,
    value: Spanned<DeValue<'a>>,
}

impl<'a> Assignment<'a> {
    /// Everything in the result lies at `offset`.
    fn parse(text: &'a str, offset: usize) -> Read<Self> {
        let fault = |problem: &str| Fault { offset, problem: problem.into() };
        let form = "write it as key=value, such as world.substeps=4";
        let (key, value) = text.split_once('=').ok_or_else(|| fault(form))?;
        let mut path: Vec<&str> = key.split('.').map(str::trim).collect();
        if path.contains(&"") || path.len() > DEEPEST_KEY {
            return Err(fault(form));
        }
        if path.len() == 1 && !TOP_KEYS.contains(&path[0]) {
            path.insert(0, "world");
        }
        // A shell eats quotes, so what is not TOML is taken as text.
        let value = match DeValue::parse(value.trim()) {
            Ok(parsed) => parsed.into_inner(),
            Err(error) if value.trim().starts_with(['[', '{', '"']) => return Err(fault(error.message())),
            Err(_) => DeValue::String(value.trim().into()),
        };
        Ok(Self { path, value: placed(value, offset) })
    }
}

fn placed(value: DeValue, offset: usize) -> Spanned<DeValue> {
    let moved = match value {
        DeValue::Array(items) => {
            DeValue::Array(items.into_iter().map(|item| placed(item.into_inner(), offset)).collect())
        }
        DeValue::Table(entries) => {
            let entries = entries
                .into_iter()
                .map(|(key, item)| (Spanned::new(offset..offset, key.into_inner()), placed(item.into_inner(), offset)));
            DeValue::Table(entries.collect())
        }
        other => other,
    };
    Spanned::new(offset..offset, moved)
}

pub fn set_in_document<'a>(document: &mut DeTable<'a>, text: &'a str, offset: usize) -> Read<()> {
    let Assignment { path, value } = Assignment::parse(text, offset)?;
    // A misspelt name would define a new material or shape, and change nothing.
    if let [group @ ("material" | "shape"), name, _, ..] = path[..] {
        let defined = document.get(group).and_then(|table| table.get_ref().as_table());
        if !defined.is_some_and(|table| table.contains_key(name)) {
            let names = defined.iter().flat_map(|table| table.keys()).map(|key| key.get_ref().as_ref());
            return Err(Fault {
                offset,
                problem: format!("{group} {name:?} is unknown: {}", suggest::remedy(name, names)),
            });
        }
    }
    if let [
        list @ ("body" | "lattice" | "emitter" | "region" | "pair" | "event" | "joint" | "chain" | "measure"),
        _,
        ..,
    ] = path[..]
        && !document.contains_key(list)
    {
        return Err(Fault { offset, problem: format!("the file has no [[{list}]]: add one there first") });
    }
    set_in_table(document, &path, &value).map_err(|problem| Fault { offset, problem })
}

/// The key at the top of the file under which an override sets something.
pub fn top_key(text: &str) -> &str {
    text.split(['.', '=']).next().unwrap_or_default().trim()
}

/// Whether an override sets the whole of this key at the top of the file.
pub fn replaces(text: &str, key: &str) -> bool {
    text.split('=').next().is_some_and(|path| path.trim() == key)
}

/// An override of some tables of a list that is read in pieces.
pub struct ListOverride<'a> {
    text: &'a str,
    offset: usize,
    /// The tables' indices, rising.
    chosen: Vec<usize>,
}

impl<'a> ListOverride<'a> {
    /// `names` are those of all the list's tables. The override must not [replace](replaces) the list.
    pub fn new(text: &'a str, offset: usize, names: &[String]) -> Read<Self> {
        let path = Assignment::parse(text, offset)?.path;
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let chosen = select(path[0], path[1], &names).map_err(|problem| Fault { offset, problem })?;
        Ok(Self { text, offset, chosen })
    }

    /// Edits the piece that begins with table `first`, and whose offsets count from `start`.
    pub fn apply(&self, piece: &mut DeTable<'a>, first: usize, start: usize) -> Read<()> {
        let offset = self.offset - start;
        let Assignment { path, value } = Assignment::parse(self.text, offset)?;
        let Some(DeValue::Array(items)) = piece.get_mut(path[0]).map(Spanned::get_mut) else { return Ok(()) };
        for (index, item) in (first..).zip(items.iter_mut()) {
            if self.chosen.binary_search(&index).is_ok() {
                set_in_item(item, &path[1..], &value).map_err(|problem| Fault { offset, problem })?;
            }
        }
        Ok(())
    }
}

fn set_in_table<'a>(table: &mut DeTable<'a>, path: &[&'a str], value: &Spanned<DeValue<'a>>) -> Result<(), String> {
    let key = Spanned::new(value.span(), path[0].into());
    if path.len() > 1 {
        let inner = table.entry(key).or_insert_with(|| Spanned::new(value.span(), DeValue::Table(DeTable::new())));
        return set_in_value(inner.get_mut(), path[0], &path[1..], value);
    }
    for alternatives in ALTERNATIVE_KEYS.iter().filter(|keys| keys.contains(&path[0])) {
        for &other in alternatives {
            table.remove(other);
        }
    }
    table.insert(key, value.clone());
    Ok(())
}

fn set_in_value<'a>(
    target: &mut DeValue<'a>,
    key: &str,
    path: &[&'a str],
    value: &Spanned<DeValue<'a>>,
) -> Result<(), String> {
    let items = match target {
        DeValue::Table(table) => return set_in_table(table, path, value),
        DeValue::Array(items) => items,
        _ => return Err(format!("{key} has no keys: set it whole")),
    };
    // A measure that has no name takes its body's.
    let naming_keys: &[&str] = if key == "measure" { &["name", "body"] } else { &["name"] };
    let names: Vec<&str> = items
        .iter()
        .map(|item| naming_keys.iter().find_map(|&key| item.get_ref().get(key)?.get_ref().as_str()).unwrap_or(""))
        .collect();
    // The only table of a list need not be named.
    let sole = items.len() == 1 && items[0].get_ref().is_table() && path.len() == 1;
    if sole {
        return set_in_value(items.as_mut()[0].get_mut(), key, path, value);
    }
    let chosen = select(key, path[0], &names)?;
    chosen.into_iter().try_for_each(|index| set_in_item(&mut items.as_mut()[index], path, value))
}

/// `path` begins with what picked the item from its list.
fn set_in_item<'a>(
    item: &mut Spanned<DeValue<'a>>,
    path: &[&'a str],
    value: &Spanned<DeValue<'a>>,
) -> Result<(), String> {
    match &path[1..] {
        [] => *item = value.clone(),
        rest => set_in_value(item.get_mut(), path[0], rest, value)?,
    }
    Ok(())
}

/// The indices that a name, an index or `*` stands for.
fn select(list: &str, selector: &str, names: &[&str]) -> Result<Vec<usize>, String> {
    let mut chosen: Vec<usize> =
        (0..names.len()).filter(|&index| selector == "*" || names[index] == selector).collect();
    if chosen.is_empty() {
        chosen.extend(selector.parse::<usize>().ok().filter(|&index| index < names.len()));
    }
    if chosen.is_empty() {
        let named: Vec<&str> = names.iter().copied().filter(|name| !name.is_empty()).collect();
        let hint = if named.is_empty() { String::new() } else { format!("; {}", suggest::remedy(selector, named)) };
        return Err(format!(
            "no {list} is {selector:?}: after `{list}.` put a name, an index below {}, or *{hint}",
            names.len()
        ));
    }
    Ok(chosen)
}

pub fn set_in_scene(scene: &mut Scene, text: &str) -> Result<()> {
    let mut set = || {
        let Assignment { path, value } = Assignment::parse(text, 0)?;
        let fault = |problem| Fault { offset: 0, problem };
        let (empty, mut entries) = (DeTable::new(), DeTable::new());
        entries.insert(Spanned::new(0..0, path[path.len() - 1].into()), value);
        let table = Table::root(&entries);
        match path[..] {
            ["world", _] => scene.settings = settings(table, scene.settings.clone())?,
            ["body", selector, _] => {
                table.allow(&[COMMON_KEYS, MATERIAL_KEYS, &["position"]])?;
                let names: Vec<&str> = scene.bodies.iter().map(|body| body.name.as_str()).collect();
                let chosen = select("body", selector, &names).map_err(fault)?;
                let disk = Files::default();
                let mut library = Library::read(Table::root(&empty), Some(disk.current_folder()))?;
                let changed = chosen.iter().map(|&index| library.changed_body(table, scene.bodies[index].clone()));
                let changed = changed.collect::<Read<Vec<Body>>>()?;
                chosen.into_iter().zip(changed).for_each(|(index, body)| scene.bodies[index] = body);
            }
            ["joint", selector, _] => {
                let names: Vec<&str> = scene.joints.iter().map(|entry| entry.joint.name.as_str()).collect();
                let chosen = select("joint", selector, &names).map_err(fault)?;
                let changed = chosen.iter().map(|&index| joint::changed(table, scene.joints[index].joint.clone()));
                let changed = changed.collect::<Read<Vec<_>>>()?;
                chosen.into_iter().zip(changed).for_each(|(index, joint)| scene.joints[index].joint = joint);
            }
            _ => {
                return Err(fault(
                    "without a scene file, only world.KEY, body.NAME.KEY and joint.NAME.KEY can be set".into(),
                ));
            }
        }
        Ok(())
    };
    set().map_err(|fault: Fault| Error::invalid("override", format!("{text:?}: {}", fault.problem)))
}

/// What `body.NAME.KEY=VALUE` does to a world that is under way. `None` if the override is not of bodies.
pub fn event_of_override(text: &str) -> Result<Option<Event>> {
    let read = || {
        let Assignment { path, value } = Assignment::parse(text, 0)?;
        let (selector, key) = match path[..] {
            ["body", selector, key] => (selector, key),
            ["body", ..] => {
                return Err(Fault { offset: 0, problem: "write body.NAME.KEY, and set that key whole".into() });
            }
            _ => return Ok(None),
        };
        let mut event = Event::remove(0.0, selector);
        if key != "remove" || value.get_ref().as_bool() != Some(true) {
            let mut entries = DeTable::new();
            entries.insert(Spanned::new(0..0, key.into()), value);
            event.change = Some(event::change_of(Table::root(&entries))?);
        }
        Ok(Some(event))
    };
    read().map_err(|fault: Fault| Error::invalid("override", format!("{text:?}: {}", fault.problem)))
}
