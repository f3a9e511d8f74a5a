//! Counts and live plots.

use egui::{Color32, RichText, Ui};
use egui_plot::{GridInput, GridMark, Line, Plot};

use super::super::app::App;
use super::super::chart::{Chart, thinned};
use super::super::units::{beside, fitting, plain, round_step};
use super::{fold, heading};
use crate::BodyKind;
use crate::front_end::text::count;

/// Heights of plots, in points.
const LOW: f32 = 90.0;
const TALL: f32 = 130.0;
const COLOURS: [[u8; 3]; 8] = [
    [220, 220, 220],
    [150, 210, 110],
    [240, 150, 190],
    [248, 190, 66],
    [70, 200, 196],
    [244, 124, 90],
    [120, 165, 245],
    [200, 150, 245],
];

pub fn counts(ui: &mut Ui, app: &App) {
    let world = app.session.world();
    heading(ui, &format!("{:.2} s, step {}", world.time(), count(world.step_count())));
    if app.session.lesson.is_none() {
        let stats = world.stats();
        let (bodies, awake, contacts) = (app.session.size(), count(stats.awake), count(stats.manifolds));
        ui.label(format!("{bodies}, {awake} awake, {contacts} contacts"));
    }
    let pace = if app.clock.paused { "Paused".into() } else { format!("{:.2}× real time", app.clock.achieved()) };
    let device = world.gpu().map_or("the CPU reference".into(), |gpu| gpu.name());
    ui.add(egui::Label::new(RichText::new(format!("{pace}, on {device}")).weak()).truncate());
}

/// A lesson's own plot comes first, and the stages' times are folded away in it.
pub fn charts(ui: &mut Ui, app: &App) {
    let (probes, lesson) = (&app.session.probes, app.session.lesson.as_ref());
    let own = lesson.map(|lesson| (&lesson.chart, TALL));
    let selected = app.viewport.view.selected.and_then(|handle| app.session.world().body(handle).ok());
    let moves = selected.is_some_and(|body| body.kind != BodyKind::Static);
    // This height is that of the body's origin, and would contradict a lesson's own.
    let of_selected = [(&probes.height, moves && lesson.is_none()), (&probes.speed, moves)];
    let of_selected = of_selected.into_iter().filter_map(|(chart, shown)| shown.then_some(chart));
    let others = [&probes.divergence].into_iter().chain(of_selected).chain([&probes.energy]).map(|chart| (chart, LOW));
    for (chart, height) in own.into_iter().chain(others).filter(|(chart, _)| !chart.lines.is_empty()) {
        heading(ui, &title(chart));
        plot(ui, chart, height);
    }
    if !probes.stages.lines.is_empty() {
        fold(ui, &title(&probes.stages), lesson.is_some(), |ui| plot(ui, &probes.stages, LOW));
    }
}

fn title(chart: &Chart) -> String {
    format!("{}, {}", chart.quantity, fitting(chart.largest, chart.unit).0)
}

fn plot(ui: &mut Ui, chart: &Chart, height: f32) {
    let (unit, factor) = fitting(chart.largest, chart.unit);
    let lines = || {
        chart.lines.iter().zip(COLOURS.into_iter().cycle()).map(|(line, next)| {
            let [red, green, blue] = line.latest.colour.unwrap_or(next);
            (line, Color32::from_rgb(red, green, blue))
        })
    };
    // In fixed columns, so that the plot does not jump as the figures change length.
    let columns = match chart.lines.iter().map(|line| line.latest.name.len()).max() {
        Some(1) => 5,
        _ if chart.lines.len() == 3 => 3,
        _ => 2,
    };
    let columns = columns.min(chart.lines.len());
    let grid = egui::Grid::new((chart.quantity, columns)).min_col_width(270.0 / columns as f32);
    grid.min_row_height(13.0).spacing([0.0, 0.0]).show(ui, |ui| {
        for (index, (line, colour)) in lines().enumerate() {
            // The heading has the unit.
            let name = line.latest.name.split(',').next().unwrap_or_default();
            let value = beside(line.latest.value, chart.largest, chart.unit);
            ui.label(RichText::new(format!("{name} {}", value.trim_end_matches(&unit))).size(12.0).color(colour));
            if (index + 1) % columns == 0 {
                ui.end_row();
            }
        }
    });
    let [first, last] = chart.period();
    let plot = Plot::new(chart.quantity).height(height).include_y(0.0).include_x(first).include_x(first + 2.0);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.allow_axis_zoom_drag(false).x_grid_spacer(few_marks).y_grid_spacer(few_marks);
    let plot = plot.grid_color(Color32::from_gray(62));
    let plot = plot.y_axis_min_width(40.0).y_axis_formatter(|mark, _| plain(mark.value));
    plot.x_axis_formatter(|mark, _| format!("{} s", plain(mark.value))).show(ui, |plot| {
        for (line, colour) in lines() {
            let shown = &line.points[..line.points.partition_point(|[time, _]| *time <= last)];
            let points: Vec<_> = thinned(shown, 250).into_iter().map(|[time, value]| [time, value / factor]).collect();
            plot.line(Line::new(&line.latest.name, points).color(colour).width(line.latest.width));
        }
    });
}

/// Round values, far enough apart that a low plot labels them all.
fn few_marks(input: GridInput) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let step = round_step((high - low) / 5.0);
    let marks = (0..6).map(|mark| ((low / step).ceil() + f64::from(mark)) * step + 0.0);
    // The plot fades a label whose `step_size` is small beside its length, so that is given as all of it.
    marks.filter(|value| *value <= high).map(|value| GridMark { value, step_size: high - low }).collect()
}
