//! Paints with egui into a picture's own pixels. It is a few thousand small triangles, so the host fills them itself.

use egui::epaint::Primitive;
use egui::{Painter, Pos2, Rect, vec2};

/// What `paint` returns, such as the room that it takes. Nothing is drawn.
pub fn measure<T>(paint: impl Fn(&Painter) -> T) -> T {
    let mut measured = None;
    let mut output = egui::Context::default().run_ui(Default::default(), |ui| measured = Some(paint(ui.painter())));
    output.textures_delta.clear();
    measured.expect("egui runs at least one pass")
}

/// Paints over RGBA pixels. `paint` is given the picture's bounds in points, each of which is `scale` pixels.
pub fn stamp(mut pixels: Vec<u8>, size: [u32; 2], scale: f32, paint: impl Fn(&Painter, Rect)) -> Vec<u8> {
    let picture = Rect::from_min_size(Pos2::ZERO, vec2(size[0] as f32, size[1] as f32) / scale);
    let mut input = egui::RawInput { screen_rect: Some(picture), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    let context = egui::Context::default();
    let mut output = context.run_ui(input, |ui| paint(ui.painter(), picture));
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
