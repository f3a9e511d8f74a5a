//! A lesson in a picture of its own, as `tumble render` and a screenshot make: the marks, and the table on a card.

use egui::{Color32, Painter, Pos2, Rect, Shape, Vec2, pos2, vec2};

use super::super::stamp::{measure, stamp};
use super::paint::{self, SHEET_WIDTH};
use super::{Lesson, Sheet};
use crate::render::{Renderer, View};
use crate::run::Overlay;
use crate::{Result, World};

/// In points.
const MARGIN: f32 = 10.0;
/// The table would cover most of a picture that is smaller than this, in points.
const LEAST_WITH_TABLE: Vec2 = vec2(600.0, 400.0);

pub struct Slide<'a> {
    pub lesson: &'a mut Lesson,
    /// Whether the camera's target, and its distance, follow the experiment.
    pub follows: [bool; 2],
    pub with_table: bool,
}

impl Slide<'_> {
    /// Pixels per point, and the picture in points.
    fn measures(size: [u32; 2]) -> (f32, Rect) {
        let size = vec2(size[0] as f32, size[1] as f32);
        let scale = (size.min_elem() / 680.0).clamp(0.75, 8.0);
        (scale, Rect::from_min_size(Pos2::ZERO, size / scale))
    }

    fn table(&self, picture: Rect) -> Option<Sheet> {
        let fits = picture.width() >= LEAST_WITH_TABLE.x && picture.height() >= LEAST_WITH_TABLE.y;
        (self.with_table && fits).then(|| self.lesson.sheet())
    }
}

impl Overlay for Slide<'_> {
    fn observe(&mut self, world: &mut World) -> Result<()> {
        self.lesson.request(world)?;
        world.wait()?;
        self.lesson.show_at(world.time());
        self.lesson.collect(world)
    }

    fn prepare(&mut self, renderer: &mut Renderer, view: &mut View, size: [u32; 2]) {
        let (picture, stage) = (Self::measures(size).1, self.lesson.stage());
        // Beside the card or below it, whichever shows the experiment larger.
        let card = self.table(picture).map(|sheet| measure(|painter| paint_card(painter, &sheet)));
        let corner = card.map_or(Pos2::ZERO, |card| card.max);
        let [beside, below] = [pos2(corner.x, 0.0), pos2(0.0, corner.y.min(0.8 * picture.height()))]
            .map(|from| stage.framed_by(view.camera, Rect::from_min_max(from, picture.max), picture.size()));
        let (framed, camera) = (if beside.distance < below.distance { beside } else { below }, &mut view.camera);
        camera.target = if self.follows[0] { framed.target } else { camera.target };
        camera.distance = if self.follows[1] { framed.distance } else { camera.distance };
        renderer.set_lines(&self.lesson.drawing(camera, picture.height()).lines);
    }

    fn paint(&mut self, pixels: Vec<u8>, view: &View, size: [u32; 2]) -> Vec<u8> {
        let (scale, picture) = Self::measures(size);
        let (drawing, table) = (self.lesson.drawing(&view.camera, picture.height()), self.table(picture));
        stamp(pixels, size, scale, |painter, picture| {
            paint::marks(painter, picture, &view.camera, &drawing);
            if let Some(sheet) = &table {
                paint_card(painter, sheet);
            }
        })
    }
}

fn paint_card(painter: &Painter, sheet: &Sheet) -> Rect {
    let (ground, corner) = (painter.add(Shape::Noop), pos2(2.0 * MARGIN, 2.0 * MARGIN));
    let (height, _) = paint::sheet(painter, corner, sheet);
    let card = Rect::from_min_size(corner, vec2(SHEET_WIDTH, height)).expand(MARGIN);
    painter.set(ground, Shape::rect_filled(card, 5.0, Color32::from_rgb(30, 33, 39)));
    card
}
