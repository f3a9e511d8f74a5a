//! Paints a lesson's labels, arrows and table, in the window or into a picture.

use egui::{Align, Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use glam::DVec3;

use super::drawing::{Drawing, INK, Label, Lettering, shade_of};
use super::sheet::{Colour, Row, Sheet, Tag};
use crate::render::Camera;

/// Sizes are in points.
pub const SHEET_WIDTH: f32 = 274.0;
const ROW_HEIGHT: f32 = 20.0;
const COLUMN_WIDTH: f32 = 72.0;
const BADGE_RADIUS: f32 = 8.5;
/// Between a label and its point.
const STAND_OFF: f32 = 4.0;

const TEXT: Color32 = Color32::from_gray(228);
const FAINT: Color32 = Color32::from_gray(160);
const CAVEAT: Color32 = Color32::from_rgb(255, 190, 90);
const TEXTBOOK_COLUMN: Color32 = Color32::from_rgb(255, 150, 165);

fn rgb([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

fn font() -> FontId {
    FontId::proportional(13.0)
}

/// The arrows and labels, over the picture that the camera took.
pub fn marks(painter: &Painter, picture: Rect, camera: &Camera, drawing: &Drawing) {
    // A camera takes whole pixels, so these are a tenth of a point.
    let size = [picture.width(), picture.height()].map(|side| (10.0 * side) as u32);
    let place = |point: DVec3| camera.pixel_of(point, size).map(|[x, y]| picture.min + vec2(x as f32, y as f32) / 10.0);
    for (tail, tip, colour) in &drawing.arrows {
        if let Some((tail, tip)) = place(*tail).zip(place(*tip)) {
            arrow(painter, tail, tip, rgb(shade_of(*colour)));
        }
    }
    // Those that are placed first keep their places. A badge passes over everything.
    let mut labels: Vec<_> = drawing.labels.iter().collect();
    labels.sort_by_key(|label| (label.text.is_empty(), label.lettering == Lettering::Figure));
    let mut taken = Vec::new();
    for label in labels {
        if let Some(at) = place(label.at) {
            taken.extend(paint_label(painter, picture, label, at, &taken));
        }
    }
}

fn arrow(painter: &Painter, tail: Pos2, tip: Pos2, colour: Color32) {
    // A shorter one would lie under its body's badge.
    if tail.distance(tip) > BADGE_RADIUS {
        let along = (tip - tail).normalized();
        let neck = tip - 10.0 * along;
        painter.line_segment([tail, neck], Stroke::new(2.5, colour));
        let head = vec![tip, neck - 5.0 * along.rot90(), neck + 5.0 * along.rot90()];
        painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
    }
}

/// Returns the room that it took, if others must keep out of it.
fn paint_label(painter: &Painter, picture: Rect, label: &Label, at: Pos2, taken: &[Rect]) -> Option<Rect> {
    let (tag, colour) = match label.lettering {
        Lettering::Figure => (None, INK),
        Lettering::Note(colour) => (None, colour),
        Lettering::Tagged(tag) => (Some(tag), INK),
    };
    if !picture.contains(at) && (tag.is_none() || !label.text.is_empty()) {
        return None;
    }
    let pointer = if at.x > picture.right() {
        "»"
    } else if at.x < picture.left() {
        "«"
    } else {
        ""
    };
    let has_text = !label.text.is_empty() || !pointer.is_empty();
    let text = painter.layout_no_wrap(format!("{}{pointer}", label.text), font(), rgb(colour));
    let badge_width = if tag.is_some() { 2.0 * BADGE_RADIUS } else { 0.0 };
    let size = vec2(badge_width + if has_text { text.size().x + 8.0 } else { 0.0 }, 2.0 * BADGE_RADIUS);
    let mut place = label.anchor.anchor_size(at - STAND_OFF * label.anchor.to_sign(), size);
    // A figure that was moved would stand at the wrong place on its ruler.
    if label.lettering == Lettering::Figure && !picture.expand(STAND_OFF).contains_rect(place) {
        return None;
    }
    place = place.translate((picture.min - place.min).max(Vec2::ZERO) + (picture.max - place.max).min(Vec2::ZERO));
    let way_out = vec2(0.0, if label.anchor.y() == Align::Min { 1.0 } else { -1.0 } * (size.y + 1.0));
    while !label.text.is_empty() && taken.iter().any(|other| other.intersects(place)) {
        if label.lettering == Lettering::Figure {
            return None;
        }
        place = place.translate(way_out);
    }
    if label.lettering != Lettering::Figure && has_text {
        painter.rect_filled(place, BADGE_RADIUS, Color32::from_white_alpha(215));
    }
    painter.galley(pos2(place.left() + badge_width + 4.0, place.center().y - text.size().y / 2.0), text, TEXT);
    tag.into_iter().for_each(|tag| badge(painter, place.left_center() + vec2(BADGE_RADIUS, 0.0), tag));
    (!label.text.is_empty()).then_some(place)
}

fn badge(painter: &Painter, centre: Pos2, tag: Tag) {
    painter.circle(centre, BADGE_RADIUS - 0.5, rgb(tag.colour), Stroke::new(1.0, rgb(INK)));
    // Twice, half a point apart, since there is no bold font.
    for shift in [-0.25, 0.25] {
        painter.text(centre + vec2(shift, 0.0), Align2::CENTER_CENTER, tag.letter, font(), Color32::BLACK);
    }
}

/// The law, the table, the caveats and the key, for a dark ground. Returns their height, and each row's place.
pub fn sheet(painter: &Painter, corner: Pos2, sheet: &Sheet) -> (f32, Vec<Rect>) {
    let paragraph = |top: &mut f32, text: &str, size: f32, colour| {
        let galley = painter.layout(text.into(), FontId::proportional(size), colour, SHEET_WIDTH);
        painter.galley(pos2(corner.x, *top), galley.clone(), colour);
        *top += galley.size().y + 5.0;
    };
    let next_line = |top: &mut f32| {
        *top += ROW_HEIGHT;
        Rect::from_min_size(pos2(corner.x, *top - ROW_HEIGHT), vec2(SHEET_WIDTH, ROW_HEIGHT))
    };
    let (mut top, mut places) = (corner.y, Vec::new());
    paragraph(&mut top, &sheet.law, 13.0, TEXT);
    for group in sheet.rows.chunk_by(|a, b| a.quantity == b.quantity) {
        let line = next_line(&mut top);
        painter.hline(line.x_range(), line.bottom() - 1.0, Stroke::new(1.0, Color32::from_gray(80)));
        cells(painter, line, 0.0, [(group[0].quantity, FAINT), ("textbook", TEXTBOOK_COLUMN), ("measured", FAINT)]);
        for entry in group {
            places.push(next_line(&mut top));
            row(painter, places[places.len() - 1], entry);
        }
    }
    top += 5.0;
    sheet.caveats.iter().for_each(|caveat| paragraph(&mut top, caveat, 13.0, CAVEAT));
    paragraph(&mut top, sheet.key, 12.0, FAINT);
    (top - 5.0 - corner.y, places)
}

fn row(painter: &Painter, line: Rect, row: &Row) {
    badge(painter, line.left_center() + vec2(BADGE_RADIUS, 0.0), row.tag);
    let ([textbook, measured], shade) = (row.cells(), if row.is_final { Color32::WHITE } else { FAINT });
    let texts = [(&*row.name, TEXT), (&*textbook, TEXTBOOK_COLUMN), (&*measured, shade)];
    cells(painter, line, 2.0 * BADGE_RADIUS + 5.0, texts);
}

/// A name at the left, and two figures that are set flush right. Text that is too long for its cell is made smaller.
fn cells(painter: &Painter, line: Rect, indent: f32, texts: [(&str, Color32); 3]) {
    let places = [
        (line.left_center() + vec2(indent, 0.0), Align2::LEFT_CENTER, SHEET_WIDTH - 2.0 * COLUMN_WIDTH - indent + 8.0),
        (line.right_center() - vec2(COLUMN_WIDTH, 0.0), Align2::RIGHT_CENTER, COLUMN_WIDTH - 10.0),
        (line.right_center(), Align2::RIGHT_CENTER, COLUMN_WIDTH - 6.0),
    ];
    for ((text, colour), (at, anchor, room)) in texts.into_iter().zip(places) {
        let width = painter.layout_no_wrap(text.into(), font(), colour).size().x;
        let size = (font().size * room / width).floor().clamp(6.0, font().size);
        painter.text(at, anchor, text, FontId::proportional(size), colour);
    }
}
