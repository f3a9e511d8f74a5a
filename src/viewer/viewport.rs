//! The picture in the middle of the window, and what the mouse and fingers do to it.

use egui::{PointerButton, Pos2, Rect, Vec2};
use glam::DVec3;

use super::edit::Edit;
use super::lesson::{Lesson, paint};
use super::session::Session;
use super::toys;
use crate::front_end::look::Look;
use crate::render::{Camera, Pick, Picked, Renderer, View};
use crate::{BodyKind, Result};

/// Radians per point of mouse travel.
const ORBIT_RATE: f64 = 0.006;

/// Why a pixel was picked.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Select,
    Grab,
    Throw,
    Drop,
}

/// What dragging with the left button does.
enum Gesture {
    /// The pick that decides has not come back. The pointer has moved this far meanwhile.
    Undecided(Vec2),
    Orbit,
    /// Holds the selected body by `point`. Its origin lies `offset` from there, once its state is known.
    Carry {
        point: DVec3,
        offset: Option<DVec3>,
    },
}

pub struct Viewport {
    pub renderer: Renderer,
    pub view: View,
    pub show_contacts: bool,
    pub show_legend: bool,
    /// Whether the camera keeps a lesson in view. It does until the user pans or zooms.
    pub follows_lesson: bool,
    /// In pixels.
    pub size: [u32; 2],
    /// In the picture's pixels, while it is over the picture or drags from it.
    pointer: Option<[f64; 2]>,
    picks: Vec<(Pick, Intent, [f64; 2])>,
    gesture: Option<Gesture>,
}

impl Viewport {
    pub fn new(renderer: Renderer, view: View, look: &Look, size: [u32; 2]) -> Self {
        let (show_contacts, show_legend, follows_lesson) =
            (look.contacts, !look.no_legend, look.leaves_open() == [true; 2]);
        Self {
            renderer,
            view,
            show_contacts,
            show_legend,
            follows_lesson,
            size,
            pointer: None,
            picks: Vec::new(),
            gesture: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.picks.is_empty() || self.gesture.is_some()
    }

    /// Forgets whatever was under way in the last world.
    pub fn forget_world(&mut self) {
        self.picks.clear();
        self.gesture = None;
        self.renderer.set_contacts(&[]);
        self.renderer.set_lines(&[]);
    }

    /// Lays the picture out over `rect`, and takes the input.
    pub fn interact(&mut self, ui: &mut egui::Ui, rect: Rect, session: &mut Session) -> Result<()> {
        let response = ui.allocate_rect(rect, egui::Sense::click_and_drag());
        let most = ui.input(|input| input.max_texture_side) as u32;
        let size =
            <[f32; 2]>::from(rect.size() * ui.pixels_per_point()).map(|side| (side.round() as u32).clamp(1, most));
        let in_pixels = |point: Pos2| {
            let share = (point - rect.min) / rect.size().max(Vec2::splat(1.0));
            [f64::from(share.x) * f64::from(size[0]), f64::from(share.y) * f64::from(size[1])]
        };
        self.size = size;
        self.pointer = response.interact_pointer_pos().or(response.hover_pos()).map(in_pixels);
        let (shift, pressed_at) = ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));

        if response.clicked() {
            self.pick(session, Intent::Select, self.pointer)?;
        } else if response.drag_started_by(PointerButton::Primary) && !shift {
            self.gesture = Some(Gesture::Undecided(Vec2::ZERO));
            self.pick(session, Intent::Grab, pressed_at.map(in_pixels))?;
        }
        let (camera, moved) = (&mut self.view.camera, response.drag_delta());
        let framing = (camera.target, camera.distance);
        self.gesture.take_if(|_| !response.dragged_by(PointerButton::Primary));
        let fingers = ui.input(|input| input.multi_touch()).filter(|fingers| rect.contains(fingers.start_pos));
        self.gesture.take_if(|_| fingers.is_some());
        match &mut self.gesture {
            None if let Some(fingers) = fingers => pan(camera, fingers.translation_delta / rect.height().max(1.0)),
            Some(Gesture::Undecided(so_far)) => *so_far += moved,
            Some(Gesture::Carry { .. }) => ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing),
            None if shift || response.dragged_by(PointerButton::Middle) => pan(camera, moved / rect.height().max(1.0)),
            Some(Gesture::Orbit) | None => orbit(camera, moved),
        }
        if response.hovered() || fingers.is_some() {
            let zoom = ui.input(|input| input.zoom_delta() * (0.002 * input.smooth_scroll_delta.y).exp());
            camera.distance = (camera.distance / f64::from(zoom)).clamp(1e-4, 1e7);
        }
        self.follows_lesson &= framing == (camera.target, camera.distance);
        Ok(())
    }

    /// Keeps the lesson in view, and adds its marks to the picture.
    pub fn show_lesson(&mut self, painter: &egui::Painter, picture: Rect, lesson: &Lesson) {
        let camera = &mut self.view.camera;
        // A camera that followed a carried body would carry it further.
        if self.follows_lesson && !matches!(self.gesture, Some(Gesture::Carry { .. })) {
            *camera =
                lesson.stage().framed_by(*camera, Rect::from_min_size(Pos2::ZERO, picture.size()), picture.size());
        }
        let drawing = lesson.drawing(camera, picture.height());
        self.renderer.set_lines(&drawing.lines);
        paint::marks(painter, picture, camera, &drawing);
    }

    /// Aims at the pointer, or at the middle of the picture if the pointer is elsewhere.
    pub fn aim(&mut self, session: &mut Session, intent: Intent) -> Result<()> {
        self.pick(session, intent, self.pointer)
    }

    fn pick(&mut self, session: &mut Session, intent: Intent, point: Option<[f64; 2]>) -> Result<()> {
        if session.batch.is_some() {
            self.gesture = self.gesture.take().map(|_| Gesture::Orbit);
            return Ok(());
        }
        let point = point.unwrap_or(self.size.map(|side| f64::from(side) / 2.0));
        let pixel = [0, 1].map(|axis| (point[axis] as u32).min(self.size[axis] - 1));
        self.picks.push((self.renderer.pick(session.world_mut(), &self.view, pixel, self.size)?, intent, point));
        Ok(())
    }

    /// Acts on the picks that have come back, moves a carried body, and brings the contact overlay up to date.
    pub fn update(&mut self, session: &mut Session, paused: bool) -> Result<()> {
        while self.picks.first_mut().map_or(Ok(false), |(pick, ..)| pick.is_ready())? {
            let (pick, intent, pixel) = self.picks.remove(0);
            let picked = pick.wait(session.world())?;
            self.act_on(picked, intent, pixel, session)?;
        }
        self.view.selected.take_if(|body| !session.world().contains(*body));
        session.follow(self.view.selected)?;
        self.carry(session, paused)?;
        if let Some(contacts) = session.fresh_contacts(self.show_contacts)? {
            self.renderer.set_contacts(&contacts);
        }
        Ok(())
    }

    fn act_on(&mut self, picked: Option<Picked>, intent: Intent, pixel: [f64; 2], session: &mut Session) -> Result<()> {
        let (camera, world) = (self.view.camera, session.world());
        // A click on the horizon of a plane should not send things miles away.
        let near = picked.map(|picked| picked.point).filter(|point| point.distance(camera.target) < camera.distance);
        let aim = near.unwrap_or_else(|| self.point_level_with(camera.target, pixel));
        match (intent, &self.gesture) {
            (Intent::Select, _) => self.view.selected = picked.map(|picked| picked.body),
            (Intent::Throw, _) => session.edit(&Edit::Spawn(vec![toys::heavy_ball(world, &camera, aim)]))?,
            (Intent::Drop, _) => session.edit(&Edit::Spawn(toys::boxes(world, &camera, aim)))?,
            (Intent::Grab, Some(Gesture::Undecided(so_far))) => {
                match picked.filter(|picked| world.body(picked.body).is_ok_and(|body| body.kind == BodyKind::Dynamic)) {
                    Some(Picked { body, point, .. }) => {
                        self.view.selected = Some(body);
                        self.gesture = Some(Gesture::Carry { point, offset: None });
                    }
                    None => {
                        orbit(&mut self.view.camera, *so_far);
                        self.gesture = Some(Gesture::Orbit);
                    }
                }
            }
            (Intent::Grab, _) => {}
        }
        Ok(())
    }

    /// With no steps to steer it through, a paused body is simply placed.
    fn carry(&mut self, session: &mut Session, paused: bool) -> Result<()> {
        session.hand.goal = None;
        let (Some(Gesture::Carry { point, offset }), Some(pointer), Some((state, _))) =
            (&mut self.gesture, self.pointer, session.probes.followed_state)
        else {
            return Ok(());
        };
        let (point, offset) = (*point, *offset.get_or_insert(state.position - *point));
        let goal = self.point_level_with(point, pointer) + offset;
        session.hand.goal = Some(goal);
        if paused { session.edit(&Edit::Pose(state.handle, goal, state.rotation)) } else { Ok(()) }
    }

    /// The point under a pixel that is as deep in the picture as `other`.
    fn point_level_with(&self, other: DVec3, pixel: [f64; 2]) -> DVec3 {
        let camera = &self.view.camera;
        let (ray, forward) = (camera.ray_through(pixel, self.size), camera.target - camera.eye());
        ray.origin + ray.direction * (other - ray.origin).dot(forward) / ray.direction.dot(forward)
    }

    pub fn draw(
        &mut self,
        session: &mut Session,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        self.renderer.set_ghosts(&session.ghosts(), session.world().step_count());
        self.renderer.draw_subject(&mut session.subject(), &self.view, encoder, target, target.texture().format())
    }
}

fn orbit(camera: &mut Camera, moved: Vec2) {
    if moved != Vec2::ZERO {
        camera.yaw -= ORBIT_RATE * f64::from(moved.x);
        camera.pitch = (camera.pitch + ORBIT_RATE * f64::from(moved.y)).clamp(-1.55, 1.55);
    }
}

/// `moved` is in heights of the picture. What lies at the target's depth follows the pointer.
fn pan(camera: &mut Camera, moved: Vec2) {
    let [right, up, _] = camera.axes();
    let height = 2.0 * camera.distance * (camera.field_of_view / 2.0).tan();
    let target = camera.target + (up * f64::from(moved.y) - right * f64::from(moved.x)) * height;
    camera.target = target.clamp_length_max(1e7);
}
