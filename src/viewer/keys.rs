//! What the user can ask for, and the keys that ask.

use std::path::PathBuf;

use egui::Key;

use super::files::Saved;
use super::source::Source;

#[derive(Clone)]
pub enum Action {
    Pause,
    Step,
    Slower,
    Faster,
    Reset,
    Frame,
    Throw,
    Drop,
    Deselect,
    NextColouring,
    Contacts,
    Compare,
    Save(Saved),
    Help,
    Open(Source),
    /// Shows the file chooser, in this folder or else in the scene's.
    Choose(Option<PathBuf>),
    /// Starts a lesson again with this value of its control.
    Vary(f64),
}

impl Action {
    pub fn needs_a_lone_world(&self) -> bool {
        match self {
            Self::Save(what) => !matches!(what, Saved::Screenshot),
            _ => matches!(self, Self::Throw | Self::Drop | Self::Contacts | Self::Compare),
        }
    }
}

/// Each with its name on screen and what it does.
pub const KEYS: &[(Key, Action, &str, &str)] = &[
    (Key::Space, Action::Pause, "Space", "pause"),
    (Key::Period, Action::Step, ".", "single step"),
    (Key::OpenBracket, Action::Slower, "[", "slower"),
    (Key::CloseBracket, Action::Faster, "]", "faster"),
    (Key::R, Action::Reset, "R", "reset"),
    (Key::F, Action::Frame, "F", "frame"),
    (Key::T, Action::Throw, "T", "throw a ball"),
    (Key::D, Action::Drop, "D", "drop boxes"),
    (Key::Escape, Action::Deselect, "Esc", "deselect"),
    (Key::C, Action::NextColouring, "C", "colours"),
    (Key::N, Action::Contacts, "N", "contacts"),
    (Key::G, Action::Compare, "G", "compare with the CPU"),
    (Key::O, Action::Choose(None), "O", "open a file"),
    (Key::P, Action::Save(Saved::Screenshot), "P", "screenshot"),
    (Key::S, Action::Save(Saved::EditedScene), "S", "save scene"),
    (Key::K, Action::Save(Saved::Snapshot), "K", "save snapshot"),
    (Key::L, Action::Save(Saved::Plots), "L", "save plots"),
    (Key::H, Action::Help, "H", "hide this"),
];

pub const MOUSE: &[(&str, &str)] = &[
    ("Click", "select"),
    ("Drag a body", "move it"),
    ("Right-drag", "orbit"),
    ("Shift-drag", "pan"),
    ("Wheel", "zoom"),
];

pub const FINGERS: &[(&str, &str)] =
    &[("Tap", "select"), ("Drag a body", "move it"), ("Drag", "orbit"), ("Two fingers", "pan and zoom")];

/// Nothing while a field is being typed in.
pub fn pressed(context: &egui::Context) -> Vec<Action> {
    if context.egui_wants_keyboard_input() {
        return Vec::new();
    }
    let action_of = |event: &egui::Event| match event {
        egui::Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command => match (key, modifiers.shift) {
            (Key::S, true) => Some(Action::Save(Saved::SceneNow)),
            _ => KEYS.iter().find(|(known, ..)| known == key).map(|(_, action, ..)| action.clone()),
        },
        _ => None,
    };
    context.input(|input| input.events.iter().filter_map(action_of).collect())
}
