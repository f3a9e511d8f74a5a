//! Draws the key to a picture's colours: in the window, and into a picture's own pixels.

use egui::epaint::Mesh;
use egui::{Align2, Color32, FontId, Painter, Rect, vec2};

use crate::render::Legend;

const ROW: f32 = 20.0;
const MARGIN: f32 = 10.0;
const SWATCH: f32 = 14.0;

/// In the top right corner of `picture`.
pub fn paint(painter: &Painter, picture: Rect, legend: &Legend) {
    if legend.entries.is_empty() {
        return;
    }
    let font = FontId::proportional(13.0);
    let width_of = |text: &str| painter.layout_no_wrap(text.into(), font.clone(), Color32::WHITE).size().x;
    let labels = legend.entries.iter().map(|(_, label)| SWATCH + MARGIN + width_of(label));
    let size = vec2(labels.fold(width_of(legend.title), f32::max), ROW * (legend.entries.len() + 1) as f32);
    let card = Align2::RIGHT_TOP.anchor_size(picture.right_top() + vec2(-2.0, 1.6) * MARGIN, size);
    painter.rect_filled(card.expand2(vec2(MARGIN, 0.6 * MARGIN)), 5.0, Color32::from_black_alpha(190));

    let row_start = |row: usize| card.left_top() + vec2(0.0, ROW * (row as f32 + 0.5));
    painter.text(row_start(0), Align2::LEFT_CENTER, legend.title, font.clone(), Color32::WHITE);
    let mut ramp = Mesh::default();
    for (index, ([red, green, blue], label)) in legend.entries.iter().enumerate() {
        let start = row_start(if legend.range.is_some() { legend.entries.len() - index } else { index + 1 });
        let colour = Color32::from_rgb(*red, *green, *blue);
        painter.text(start + vec2(SWATCH + MARGIN, 0.0), Align2::LEFT_CENTER, label, font.clone(), Color32::WHITE);
        if legend.range.is_none() {
            painter.rect_filled(Align2::LEFT_CENTER.anchor_size(start, vec2(SWATCH, SWATCH)), 2.0, colour);
            continue;
        }
        ramp.colored_vertex(start, colour);
        ramp.colored_vertex(start + vec2(SWATCH, 0.0), colour);
        if let Some(first) = (2 * index as u32).checked_sub(2) {
            ramp.add_triangle(first, first + 1, first + 2);
            ramp.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    painter.add(ramp);
}

/// Paints the legend over RGBA pixels.
pub fn stamp(pixels: Vec<u8>, size: [u32; 2], legend: &Legend) -> Vec<u8> {
    if legend.entries.is_empty() {
        return pixels;
    }
    let scale = (size[1] as f32 / 800.0).clamp(1.0, 8.0);
    super::stamp::stamp(pixels, size, scale, |painter, picture| paint(painter, picture, legend))
}
