//! The lines that show a world's joints.

use glam::DVec3;

use super::Line;
use super::buffer::Mirrored;
use super::line::LineInstance;
use super::subject::{Cell, Cells};
use crate::world::{JointOutline, JointPoint};
use crate::{Batch, JointKind, World};

/// How a picture shows the joints that are whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointDisplay {
    /// Not at all.
    Hidden,
    /// Where a body would otherwise seem to float: along a rod, a rope, a spring or a slider, from a body to an anchor
    /// that is off it, and where such a line is tied to the world.
    #[default]
    Visible,
    /// All of them, in front of the bodies: an arm from each body's middle to its anchor, and a hinge's axis.
    All,
}

const STRUT_WIDTH: f64 = 3.0;
const ANCHOR_WIDTH: f64 = 7.0;

/// Both ends of each line ride on a body, so the lines only change when the joints do.
pub(super) struct JointLines {
    pub lines: Mirrored<LineInstance>,
    /// What they were made for: a world's identity, revision and number of whole joints, and the display.
    made_for: Option<(u64, u64, usize, JointDisplay)>,
    /// Or else a grid.
    made_for_grid: Option<(Cells, JointDisplay)>,
}

impl JointLines {
    pub fn new() -> Self {
        Self { lines: Mirrored::new(wgpu::BufferUsages::VERTEX), made_for: None, made_for_grid: None }
    }

    pub fn follow(&mut self, world: &World, display: JointDisplay) {
        let wanted = (world.identity(), world.revision(), world.joint_count(), display);
        if self.made_for.replace(wanted) == Some(wanted) {
            return;
        }
        self.made_for_grid = None;
        self.lines.replace(lines_of(world, display));
    }

    pub fn follow_grid(&mut self, batch: &Batch, cells: &Cells, display: JointDisplay) {
        if self.made_for_grid.as_ref().is_some_and(|known| known.0 == *cells && known.1 == display) {
            return;
        }
        (self.made_for, self.made_for_grid) = (None, Some((cells.clone(), display)));
        let in_cell = |&cell: &Cell| {
            lines_of(batch.record_of(cell.world), display).into_iter().map(move |line| line.in_cell(cell))
        };
        self.lines.replace(cells.list.iter().flat_map(in_cell).collect());
    }
}

fn lines_of(world: &World, display: JointDisplay) -> Vec<LineInstance> {
    let mut lines = Vec::new();
    for outline in world.joints().filter_map(|(handle, _)| world.joint_outline(handle).ok()) {
        draw(&outline, display, &mut |line| lines.push(LineInstance::from(&line)));
    }
    lines
}

fn draw(outline: &JointOutline, display: JointDisplay, add: &mut impl FnMut(Line)) {
    let kind = outline.joint.kind;
    let mut line = |ends: [JointPoint; 2], width: f64| {
        let line = Line::new(ends[0].point, ends[1].point).carried_by(ends.map(|end| outline.handles[end.side]));
        add(line.with_colour(colour(kind)).with_width(width).with_in_front(display == JointDisplay::All));
    };
    let anchors = [0, 1].map(|side| outline.anchor(side));
    match display {
        JointDisplay::Hidden => {}
        JointDisplay::Visible => {
            outline.struts().for_each(|ends| line(ends, STRUT_WIDTH));
            if outline.handles[0].is_none() && outline.struts().next().is_some() {
                line([anchors[0]; 2], ANCHOR_WIDTH);
            }
        }
        JointDisplay::All => {
            line(anchors, STRUT_WIDTH);
            for anchor in anchors {
                line([outline.middle(anchor.side), anchor], STRUT_WIDTH / 2.0);
                line([anchor; 2], ANCHOR_WIDTH);
            }
            if kind == JointKind::Hinge {
                let half_axis = outline.frames[1].rotation * DVec3::X * 2.0 * outline.size();
                let axis =
                    [-half_axis, half_axis].map(|offset| JointPoint { point: anchors[1].point + offset, side: 1 });
                line(axis, STRUT_WIDTH);
            }
        }
    }
}

/// sRGB.
fn colour(kind: JointKind) -> [u8; 3] {
    match kind {
        JointKind::Ball => [200, 40, 60],
        JointKind::Hinge => [30, 90, 210],
        JointKind::Slider => [0, 140, 150],
        JointKind::Fixed | JointKind::Rod => [45, 50, 60],
        JointKind::Rope => [130, 90, 40],
        JointKind::Spring => [30, 150, 60],
        JointKind::General => [140, 60, 190],
    }
}
