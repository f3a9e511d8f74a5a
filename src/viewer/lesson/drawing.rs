//! The marks that a lesson adds to the picture, and the camera that shows them.
//!
//! Lines go to the renderer, so that bodies hide them. Labels and arrows are painted over the finished picture.

use egui::{Align2, Rect, Vec2};
use glam::{DVec2, DVec3};

use super::super::units::{plain, round_step};
use super::sheet::{Colour, Tag};
use crate::render::{Camera, Line};

pub const INK: Colour = [26, 32, 42];
pub const TEXTBOOK: Colour = [196, 16, 52];
const GRIDLINE: Colour = [146, 158, 174];
/// In points.
const DASH: f64 = 7.0;
const TICK: f64 = 7.0;
/// However far the camera zooms in, no line has more dashes or ticks than this.
const MOST_PIECES: f64 = 200.0;

/// The box that the camera should show, and the room that labels need around it.
pub struct Stage {
    pub min: DVec3,
    pub max: DVec3,
    /// Left, top, right and bottom, in points.
    pub margins: [f32; 4],
}

impl Stage {
    /// The camera, aimed and moved so that the stage fills `room` in a picture of `size` points.
    ///
    /// A point at x along one of the picture's axes, and at a depth z, is inside the edge whose slope is s if
    /// x − s·z is on the inner side of the same figure for the eye. Two opposite edges that touch the box so give the
    /// eye's x and z. The eye takes the greater distance of the two axes, and is centred on the other.
    pub fn framed_by(&self, mut camera: Camera, room: Rect, size: Vec2) -> Camera {
        let [left, top, right, bottom] = self.margins;
        // In a small picture the labels must share the stage's room.
        let shrink = (room.size() / (2.0 * egui::vec2(left + right, top + bottom))).min(Vec2::splat(1.0));
        let inner = [room.min + egui::vec2(left, top) * shrink, room.max - egui::vec2(right, bottom) * shrink];
        let per_point = 2.0 * (camera.field_of_view / 2.0).tan() / f64::from(size.y);
        let slopes = inner.map(|corner| corner - size / 2.0).map(|at| DVec2::new(at.x.into(), at.y.into()) * per_point);

        let ([across, up, forward], centre) = (camera.axes(), (self.min + self.max) / 2.0);
        let reach = |direction: DVec3| direction.abs().dot((self.max - self.min) / 2.0);
        let fits = [(across, 0), (-up, 1)].map(|(axis, index)| {
            let [low, high] = slopes.map(|slope| slope[index]);
            let [before, beyond] = [low, high].map(|slope| reach(axis - forward * slope));
            (axis, (before + beyond) / (high - low), (beyond - before) / 2.0, (low + high) / 2.0)
        });
        camera.distance = fits[0].1.max(fits[1].1).clamp(1e-3, 1e7);
        let shifts = fits.map(|(axis, _, shift, slope)| axis * (shift - slope * camera.distance));
        camera.target = (centre + shifts[0] + shifts[1]).clamp_length_max(1e7);
        camera
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lettering {
    /// A ruler's figure. It gives way to any other label.
    Figure,
    Note(Colour),
    /// With its letter in front. It stays at the edge of the picture when its point is outside.
    Tagged(Tag),
}

pub struct Label {
    pub at: DVec3,
    /// The part of the label that lies at the point.
    pub anchor: Align2,
    pub text: String,
    pub lettering: Lettering,
}

pub struct Drawing {
    pub lines: Vec<Line>,
    pub labels: Vec<Label>,
    /// Tail, tip and colour.
    pub arrows: Vec<(DVec3, DVec3, Colour)>,
    /// What one point of the picture measures at the camera's target, m.
    pub point: f64,
}

impl Drawing {
    pub fn new(camera: &Camera, height: f32) -> Self {
        let point = 2.0 * camera.distance * (camera.field_of_view / 2.0).tan() / f64::from(height.max(1.0));
        Self { lines: Vec::new(), labels: Vec::new(), arrows: Vec::new(), point }
    }

    pub fn line(&mut self, from: DVec3, to: DVec3, colour: Colour, width: f64) {
        self.lines.push(Line::new(from, to).with_colour(colour).with_width(width));
    }

    /// A thick line that ends at its ends. A plain one goes half its width beyond each.
    pub fn bar(&mut self, from: DVec3, to: DVec3, colour: Colour, width: f64) {
        let inset = ((to - from) / 2.0).clamp_length_max(width / 2.0 * self.point);
        self.line(from + inset, to - inset, colour, width);
    }

    pub fn label(&mut self, at: DVec3, anchor: Align2, text: impl Into<String>, lettering: Lettering) {
        self.labels.push(Label { at, anchor, text: text.into(), lettering });
    }

    /// A body's letter, on the body.
    pub fn badge(&mut self, at: DVec3, tag: Tag) {
        self.label(at, Align2::CENTER_CENTER, "", Lettering::Tagged(tag));
    }

    pub fn arrow(&mut self, tail: DVec3, length: DVec3, colour: Colour) {
        self.arrows.push((tail, tail + length, colour));
    }

    pub fn starting_line(&mut self, from: DVec3, to: DVec3) {
        self.line(from, to, INK, 3.0);
    }

    /// Dashed, and in the textbook's colour.
    pub fn textbook_mark(&mut self, from: DVec3, to: DVec3) {
        let dashes = (from.distance(to) / (2.0 * DASH * self.point)).round().clamp(1.0, MOST_PIECES);
        let along = |share: f64| from.lerp(to, share / (dashes - 0.45));
        for dash in (0..dashes as u32).map(f64::from) {
            self.line(along(dash), along(dash + 0.55), TEXTBOOK, 3.5);
        }
    }

    /// From the first dot through the others to `now`.
    pub fn trail(&mut self, dots: impl Iterator<Item = DVec3>, now: DVec3, colour: Colour) {
        let path: Vec<_> = dots.chain([now]).collect();
        for pair in path.windows(2) {
            self.line(pair[0], pair[1], colour, 3.5);
            let lifted = pair[0] + DVec3::Y * 2.0 * self.point;
            self.line(lifted, lifted, shade_of(colour), 8.0);
        }
    }

    /// Metres from `zero` along a unit vector, over a `span` of them. A faint line runs `across` from each figure,
    /// and the figure stands on the other side.
    pub fn ruler(&mut self, zero: DVec3, along: DVec3, span: [f64; 2], across: DVec3) {
        let (least_gap, anchor) =
            if along == DVec3::Y { (40.0, Align2::RIGHT_CENTER) } else { (52.0, Align2::CENTER_TOP) };
        let step = round_step((least_gap * self.point).max(5.0 * (span[1] - span[0]) / MOST_PIECES));
        // A step of 2 is halved, and one of 1 or 5 has fifths.
        let parts = if (step.log10().rem_euclid(1.0) - 2f64.log10()).abs() < 0.01 { 2 } else { 5 };
        let (small_step, tick) = (step / parts as f64, -across.normalize() * TICK * self.point);
        self.line(zero + along * span[0], zero + along * span[1], INK, 2.0);
        for index in (span[0] / small_step).ceil() as i64..=(span[1] / small_step + 1e-6).floor() as i64 {
            let distance = index as f64 * small_step;
            let at = zero + along * distance;
            if index % parts == 0 {
                self.line(at, at + 1.6 * tick, INK, 2.0);
                // On the ground, the starting line is at zero.
                if index != 0 || along == DVec3::Y {
                    self.line(at, at + across, GRIDLINE, 1.2);
                }
                self.label(at + 1.6 * tick, anchor, format!("{} m", plain(distance)), Lettering::Figure);
            } else {
                self.line(at, at + 0.8 * tick, INK, 1.5);
            }
        }
    }
}

/// Dark enough to be read on the floor.
pub fn shade_of(colour: Colour) -> Colour {
    colour.map(|level| (0.6 * f32::from(level)) as u8)
}
