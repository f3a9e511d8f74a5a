//! The panels around the picture, and what is written over it.

mod body;
mod experiment;
mod open;
mod overlay;
mod plots;
mod scene;
mod settings;

use egui::{Color32, Ui};

pub use open::{FileChooser, show as choose_file};
pub use overlay::over_picture;

use super::app::App;
use super::units::span;

/// Of each side panel, in points.
const WIDTH: f32 = 290.0;
/// The share of an upright window that the panels take.
const SHARE_BELOW: f32 = 0.42;

/// Where the panels go in a window of a given size.
enum Layout {
    BothSides,
    /// Two would leave the picture narrower than either, so they follow one another.
    OneSide,
    /// In an upright window, as a tablet's or a phone's.
    Below,
}

impl Layout {
    fn of(window: egui::Vec2) -> Self {
        match window {
            _ if window.y > window.x => Self::Below,
            _ if window.x < 3.0 * WIDTH => Self::OneSide,
            _ => Self::BothSides,
        }
    }
}

/// What the panels leave of a window. Both are in points.
pub fn picture_size([width, height]: [u32; 2]) -> [u32; 2] {
    let window = egui::vec2(width as f32, height as f32);
    let taken = match Layout::of(window) {
        Layout::BothSides => egui::vec2(2.0 * WIDTH, 0.0),
        Layout::OneSide => egui::vec2(WIDTH, 0.0),
        Layout::Below => egui::vec2(0.0, SHARE_BELOW * window.y),
    };
    <[f32; 2]>::from(window - taken).map(|side| (side as u32).max(1))
}

pub fn style(style: &mut egui::Style, is_touched: bool) {
    style.spacing.item_spacing = egui::vec2(6.0, 5.0);
    style.spacing.slider_width = 100.0;
    style.spacing.interact_size.x = 58.0;
    if is_touched {
        style.spacing.interact_size.y = 28.0;
    }
    style.visuals.panel_fill = Color32::from_rgb(30, 33, 39);
    style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
    style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
    style.visuals.slider_trailing_fill = true;
    // A panel that goes on below the window shows that it does.
    style.spacing.scroll.dormant_handle_opacity = 0.5;
    style.interaction.selectable_labels = false;
    // Every frame of an animation is a frame of the scene too, which a slow device feels.
    style.animation_time = 0.0;
}

pub fn around_picture(ui: &mut Ui, app: &mut App) {
    let mut column = |ui: &mut Ui, name: &str, parts: &[fn(&mut Ui, &mut App)]| {
        let area = egui::ScrollArea::vertical().id_salt(name).auto_shrink(false);
        area.show(ui, |ui| parts.iter().for_each(|part| part(ui, app)));
    };
    let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(8);
    let fixed = |panel: egui::Panel, size: f32| panel.frame(frame).exact_size(size).resizable(false);
    let (window, in_one) = (ui.available_size(), [run_controls, body::show, other_controls, measurements]);
    let (left, right) = ([run_controls, other_controls], [body::show, measurements]);
    match Layout::of(window) {
        Layout::BothSides => {
            fixed(egui::Panel::left("controls"), WIDTH).show(ui, |ui| column(ui, "left", &left));
            fixed(egui::Panel::right("measurements"), WIDTH).show(ui, |ui| column(ui, "right", &right));
        }
        Layout::OneSide => {
            fixed(egui::Panel::left("controls"), WIDTH).show(ui, |ui| column(ui, "one", &in_one));
        }
        Layout::Below => {
            fixed(egui::Panel::bottom("below"), SHARE_BELOW * window.y).show(ui, |ui| {
                if window.x < 2.0 * WIDTH {
                    return column(ui, "one", &in_one);
                }
                ui.columns_const(|[first, second]| {
                    column(first, "left", &left);
                    column(second, "right", &right);
                });
            });
        }
    }
}

fn run_controls(ui: &mut Ui, app: &mut App) {
    scene::picker(ui, app);
    scene::transport(ui, app);
    experiment::show(ui, app);
}

fn other_controls(ui: &mut Ui, app: &mut App) {
    let in_lesson = app.session.lesson.is_some();
    if app.session.batch.is_none() {
        settings::world(ui, app);
        fold(ui, "Solver", in_lesson, |ui| settings::solver(ui, app));
    }
    fold(ui, "Picture", in_lesson, |ui| settings::picture(ui, app));
    fold(ui, "Save", in_lesson, |ui| scene::files(ui, app));
}

fn measurements(ui: &mut Ui, app: &mut App) {
    plots::counts(ui, app);
    plots::charts(ui, app);
}

fn heading(ui: &mut Ui, text: &str) {
    if ui.min_rect().height() > 0.0 {
        ui.separator();
    }
    ui.add(egui::Label::new(egui::RichText::new(text).size(15.0).color(Color32::WHITE)).truncate());
}

/// A section that starts folded away in a lesson, and open otherwise.
fn fold(ui: &mut Ui, title: &str, in_lesson: bool, contents: impl FnOnce(&mut Ui)) {
    let header = egui::CollapsingHeader::new(egui::RichText::new(title).size(15.0).color(Color32::WHITE));
    header.id_salt((title, in_lesson)).default_open(!in_lesson).show_unindented(ui, contents);
}

/// A slider for a value that several bodies may or may not share, given the least and the greatest. Where those differ
/// it has no handle, and says "mixed". Returns the value that it was set to.
fn shared_slider(
    ui: &mut Ui,
    ends: [f64; 2],
    range: std::ops::RangeInclusive<f64>,
    label: &str,
    adjust: impl FnOnce(egui::Slider) -> egui::Slider,
) -> Option<f64> {
    let is_mixed = ends[1] - ends[0] > 1e-9 * ends[1];
    // The slider reports only a change, so a mixed one starts from a value that nobody would choose.
    let mut value = if is_mixed { ends[0] + (ends[1] - ends[0]) / std::f64::consts::PI } else { ends[0] };
    let widget = adjust(slider(&mut value, range, label));
    let response = if is_mixed {
        let widget = widget.trailing_fill(false).handle_shape(egui::style::HandleShape::Rect { aspect_ratio: 0.0 });
        let hint = format!("From {}. A new value is given to them all.", span(ends));
        ui.add(widget.custom_formatter(|_, _| "mixed".into())).on_hover_text(hint)
    } else {
        ui.add(widget)
    };
    response.changed().then_some(value)
}

/// A typed value may lie outside the slider's range, and takes effect when it is whole.
fn slider<'a, Number: egui::emath::Numeric>(
    value: &'a mut Number,
    range: std::ops::RangeInclusive<Number>,
    label: &str,
) -> egui::Slider<'a> {
    egui::Slider::new(value, range).text(label).clamping(egui::SliderClamping::Never).update_while_editing(false)
}
