//! What is written over the picture: the legend, the keys, messages and the verdict of a comparison.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, FontId, Painter, Rect, vec2};

use super::super::app::App;
use super::super::keys::{FINGERS, KEYS, MOUSE};
use super::super::legend;

const MARGIN: f32 = 16.0;
const GOOD: Color32 = Color32::from_rgb(24, 88, 60);
const ERROR: Color32 = Color32::from_rgb(150, 28, 36);
/// A shade of the ghosts' colour.
const PARTED: Color32 = Color32::from_rgb(104, 30, 100);
const GAP: &str = "\u{a0}\u{a0}\u{a0}\u{a0}";

pub fn over_picture(ui: &egui::Ui, painter: &Painter, picture: Rect, app: &mut App) {
    if app.viewport.show_legend {
        legend::paint(painter, picture, &app.session.legend(&mut app.viewport.renderer, &app.viewport.view));
    }

    let format = |colour| TextFormat::simple(FontId::proportional(13.0), colour);
    let mut help = LayoutJob::default();
    let is_lone = app.session.batch.is_none();
    // The first two of the mouse's and the fingers' are for a body.
    let first = if is_lone { 0 } else { 2 };
    let keys = KEYS.iter().filter(|(_, action, ..)| is_lone || !action.needs_a_lone_world());
    let keys = MOUSE[first..].iter().copied().chain(keys.map(|(_, _, name, effect)| (*name, *effect)));
    let hints = match (app.host.is_touched(), app.show_help) {
        (true, _) => FINGERS[first..].to_vec(),
        (false, true) => keys.collect(),
        (false, false) => vec![("H", "help")],
    };
    for (name, effect) in hints {
        // No-break spaces keep a key on the same line as its effect.
        help.append(&name.replace(' ', "\u{a0}"), 0.0, format(Color32::from_rgb(250, 200, 100)));
        help.append(&format!("\u{a0}{}{GAP} ", effect.replace(' ', "\u{a0}")), 0.0, format(Color32::from_gray(230)));
    }
    card(painter, picture, Align2::LEFT_BOTTOM, help, Color32::from_black_alpha(190));

    let agreement = app.session.is_comparing().then_some(&app.session.probes.agreement);
    let verdict = agreement.map(|agreement| (agreement.in_words(), if agreement.holds() { GOOD } else { PARTED }));
    let notice = app.notice.as_ref().map(|notice| (notice.text.clone(), if notice.is_error { ERROR } else { GOOD }));
    if let Some((text, fill)) = notice.or(verdict) {
        let place =
            card(painter, picture, Align2::LEFT_TOP, LayoutJob::single_section(text, format(Color32::WHITE)), fill);
        app.notice.take_if(|_| ui.interact(place, egui::Id::unique("notice"), egui::Sense::CLICK).clicked());
    }
}

fn card(painter: &Painter, picture: Rect, corner: Align2, mut text: LayoutJob, fill: Color32) -> Rect {
    let room = picture.shrink(MARGIN);
    text.wrap.max_width = room.width().max(40.0);
    let galley = painter.layout_job(text);
    let place = corner.align_size_within_rect(galley.size(), room);
    painter.rect_filled(place.expand2(vec2(8.0, 6.0)), 5.0, fill);
    painter.galley(place.min, galley, Color32::WHITE);
    place
}
