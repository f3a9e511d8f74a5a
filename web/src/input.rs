//! Turns the events that `page/input.js` collects into egui's. Places are in CSS pixels, which are egui's points.

use egui::{Modifiers, MouseWheelUnit, PointerButton, TouchPhase};
use serde::Deserialize;

/// All that has happened since the last frame.
#[derive(Deserialize)]
pub struct Input {
    pub size: [f32; 2],
    /// Device pixels to a CSS pixel.
    pub scale: f32,
    /// s.
    time: f64,
    events: Vec<Event>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Event {
    /// Those that are held during the events that follow. `command` is Control, or Apple's Command key.
    Modifiers {
        shift: bool,
        alt: bool,
        command: bool,
    },
    Move {
        at: [f32; 2],
    },
    /// `button` is numbered as browsers do.
    Button {
        at: [f32; 2],
        button: usize,
        pressed: bool,
    },
    Leave,
    Touch {
        at: [f32; 2],
        finger: u32,
        phase: Phase,
    },
    /// `unit` is a `deltaMode`: pixels, lines or pages.
    Wheel {
        by: [f32; 2],
        unit: usize,
    },
    Key {
        key: String,
        pressed: bool,
        repeat: bool,
    },
    Text {
        text: String,
    },
    Paste {
        text: String,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Phase {
    Start,
    Move,
    End,
    Cancel,
}

impl Input {
    /// `held` lasts from frame to frame.
    pub fn into_egui(self, held: &mut Modifiers, max_texture_side: usize) -> egui::RawInput {
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, self.size.into())),
            max_texture_side: Some(max_texture_side),
            time: Some(self.time),
            events: self.events.into_iter().filter_map(|event| event.into_egui(held)).collect(),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        input
    }
}

impl Event {
    /// `None` for a key or a button that egui does not know.
    fn into_egui(self, held: &mut Modifiers) -> Option<egui::Event> {
        let modifiers = *held;
        Some(match self {
            Self::Modifiers { shift, alt, command } => {
                *held = Modifiers { shift, alt, ctrl: command, command, mac_cmd: false };
                egui::Event::ModifiersChanged(*held)
            }
            Self::Move { at } => egui::Event::PointerMoved(at.into()),
            Self::Button { at, button, pressed } => {
                let button = *[PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary].get(button)?;
                egui::Event::PointerButton { pos: at.into(), button, pressed, modifiers }
            }
            Self::Leave => egui::Event::PointerGone,
            Self::Touch { at, finger, phase } => egui::Event::Touch {
                device_id: egui::TouchDeviceId(0),
                id: finger.into(),
                phase: match phase {
                    Phase::Start => TouchPhase::Start,
                    Phase::Move => TouchPhase::Move,
                    Phase::End => TouchPhase::End,
                    Phase::Cancel => TouchPhase::Cancel,
                },
                pos: at.into(),
                force: None,
            },
            Self::Wheel { by, unit } => egui::Event::MouseWheel {
                unit: *[MouseWheelUnit::Point, MouseWheelUnit::Line, MouseWheelUnit::Page].get(unit)?,
                // A browser says where the view goes, and egui wants to know where the content does.
                delta: -egui::Vec2::from(by),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            },
            Self::Key { key, pressed, repeat } => {
                egui::Event::Key { key: egui::Key::from_name(&key)?, physical_key: None, pressed, repeat, modifiers }
            }
            Self::Text { text } => egui::Event::Text(text),
            Self::Paste { text } => egui::Event::Paste(text),
        })
    }
}
