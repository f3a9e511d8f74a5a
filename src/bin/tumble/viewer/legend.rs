//! Draws the key to a picture's colours: in the window, and into a picture's own pixels.

use egui::epaint::{Mesh, Primitive};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};
use tumble::render::Legend;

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

/// Paints the legend over RGBA pixels. It is a few hundred small triangles, so the host fills them itself.
pub fn stamp(mut pixels: Vec<u8>, size: [u32; 2], legend: &Legend) -> Vec<u8> {
    if legend.entries.is_empty() {
        return pixels;
    }
    let scale = (size[1] as f32 / 800.0).clamp(1.0, 8.0);
    let picture = Rect::from_min_size(Pos2::ZERO, vec2(size[0] as f32, size[1] as f32) / scale);
    let mut input = egui::RawInput { screen_rect: Some(picture), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    let context = egui::Context::default();
    let mut output = context.run_ui(input, |ui| paint(ui.painter(), picture, legend));
    output.textures_delta.clear();
    let atlas = context.fonts(|fonts| fonts.image());
    for clipped in context.tessellate(std::mem::take(&mut output.shapes), scale) {
        let Primitive::Mesh(mesh) = clipped.primitive else { continue };
        for corners in mesh.indices.as_chunks::<3>().0 {
            let corners = corners.map(|index| mesh.vertices[index as usize]);
            fill(corners.map(|corner| corner.pos * scale), size, |[x, y], weights| {
                let blend = |value: &dyn Fn(usize) -> f32| (0..3).map(|k| weights[k] * value(k)).sum::<f32>();
                let [u, v] = [0, 1].map(|axis| {
                    let texels = atlas.resolution()[axis];
                    ((blend(&|k| corners[k].uv[axis]) * texels as f32) as usize).min(texels - 1)
                });
                let source =
                    |channel| blend(&|k| corners[k].color[channel].into()) * f32::from(atlas[(u, v)][channel]) / 255.0;
                for (channel, level) in pixels[4 * (y * size[0] as usize + x)..][..3].iter_mut().enumerate() {
                    *level = (source(channel) + f32::from(*level) * (1.0 - source(3) / 255.0)).round() as u8;
                }
            });
        }
    }
    pixels
}

/// Calls `shade` with each pixel of a triangle and its barycentric coordinates.
fn fill(corners: [Pos2; 3], size: [u32; 2], mut shade: impl FnMut([usize; 2], [f32; 3])) {
    let bounds = Rect::from_points(&corners);
    let span = |axis: usize| bounds.min[axis] as usize..(bounds.max[axis].ceil() as usize).min(size[axis] as usize);
    for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
        // A little off the pixel's centre, which may lie on an edge that two triangles share.
        let [a, b, c] =
            corners.map(|corner| [f64::from(corner.x) - x as f64 - 0.5013, f64::from(corner.y) - y as f64 - 0.5007]);
        let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| from[0] * to[1] - from[1] * to[0]);
        let weights = areas.map(|area| (area / areas.iter().sum::<f64>()) as f32);
        if weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
            shade([x, y], weights);
        }
    }
}
