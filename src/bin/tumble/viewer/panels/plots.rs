//! Counts and live plots.

use egui::{Color32, RichText, Ui};
use egui_plot::{GridInput, GridMark, Line, Plot};

use super::super::app::App;
use super::heading;
use crate::terminal::{count, figure};

/// How much of the past a plot shows, in steps.
const STEPS_SHOWN: f64 = 600.0;
const COLOURS: [Color32; 8] = [
    Color32::from_rgb(248, 190, 66),
    Color32::from_rgb(70, 200, 196),
    Color32::from_rgb(244, 124, 90),
    Color32::from_rgb(120, 165, 245),
    Color32::from_rgb(150, 210, 110),
    Color32::from_rgb(200, 150, 245),
    Color32::from_rgb(240, 150, 190),
    Color32::from_rgb(220, 220, 220),
];

pub fn counts(ui: &mut Ui, app: &App) {
    let world = app.session.world();
    heading(ui, &format!("Step {}, {:.2} s", count(world.step_count()), world.time()));
    let stats = world.stats();
    let (bodies, awake, contacts) = (count(world.body_count()), count(stats.awake), count(stats.manifolds));
    ui.label(format!("{bodies} bodies, {awake} awake, {contacts} contacts"));
    let pace = if app.clock.paused { "Paused".into() } else { format!("{:.2}× real time", app.clock.achieved()) };
    let device = world.gpu().map_or("the CPU reference".into(), |gpu| gpu.name());
    ui.add(egui::Label::new(RichText::new(format!("{pace}, on {device}")).weak()).truncate());
}

pub fn charts(ui: &mut Ui, app: &App) {
    let world = app.session.world();
    let span = STEPS_SHOWN * world.settings().dt;
    let start = (world.time() - span).max(0.0);
    for chart in app.session.probes.charts().into_iter().filter(|chart| !chart.lines.is_empty()) {
        heading(ui, chart.title);
        let lines = || chart.lines.iter().zip(COLOURS.into_iter().cycle());
        // In fixed columns, so that the plot does not jump as the figures change length.
        egui::Grid::new((chart.title, "key")).min_col_width(132.0).min_row_height(13.0).spacing([0.0, 0.0]).show(
            ui,
            |ui| {
                for (index, ((name, series), colour)) in lines().enumerate() {
                    let latest = series.points().last().map_or(0.0, |[_, value]| value);
                    ui.label(RichText::new(format!("{name}: {}", figure(latest))).size(12.0).color(colour));
                    if index % 2 == 1 {
                        ui.end_row();
                    }
                }
            },
        );
        let plot = Plot::new(chart.title).height(90.0).include_y(0.0).include_x(start).include_x(start + span / 4.0);
        let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
        let plot = plot
            .x_grid_spacer(few_marks)
            .y_grid_spacer(few_marks)
            .y_axis_min_width(40.0)
            .y_axis_formatter(|mark, _| axis_label(mark.value));
        plot.x_axis_formatter(|mark, _| format!("{} s", axis_label(mark.value))).show(ui, |plot| {
            for ((name, series), colour) in lines() {
                let points: Vec<_> = series.points().filter(|[time, _]| *time >= start).collect();
                plot.line(Line::new(*name, points).color(colour).width(1.5));
            }
        });
    }
}

/// Round values, far enough apart that a low plot labels them all.
fn few_marks(input: GridInput) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let least = ((high - low) / 3.0).max(1e-30);
    let decade = 10f64.powf(least.log10().floor());
    let step_size = [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= least).unwrap_or(10.0) * decade;
    let marks = (0..4).map(|mark| ((low / step_size).ceil() + f64::from(mark)) * step_size + 0.0);
    marks.filter(|value| *value <= high).map(|value| GridMark { value, step_size }).collect()
}

fn axis_label(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if rounded == 0.0 || (0.01..1e4).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}
