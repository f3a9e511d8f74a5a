//! Results go to standard output; progress, warnings and errors go to standard error.

use std::io::{self, Write};
use std::sync::LazyLock;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::{Failure, Outcome};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a result and a line break. A reader that has gone away, as `head` does, is no error.
pub fn say(text: impl std::fmt::Display) -> Outcome {
    match BARS.suspend(|| writeln!(io::stdout(), "{text}")) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Failed(format!("standard output cannot be written ({error}): send it elsewhere")))
        }
        _ => Ok(()),
    }
}

/// Prints to standard error.
pub fn note(text: &str) {
    let lines: Vec<String> = text.lines().map(printable).collect();
    // There is nowhere left to report a failure of this write.
    let _ = BARS.suspend(|| writeln!(io::stderr(), "{}", lines.join("\n")));
}

/// Spells out control characters, which a terminal would obey.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A bar that shows only on a terminal, and clears itself when dropped.
pub fn progress(title: &str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} steps, {eta} left {msg}");
    let bar = ProgressBar::new(steps).with_style(style.expect("the template is valid")).with_prefix(printable(title));
    BARS.add(bar.with_finish(ProgressFinish::AndClear))
}

/// Aligns cells in columns.
pub fn table<Row: AsRef<[String]>>(rows: impl IntoIterator<Item = Row>) -> String {
    let rows: Vec<Vec<String>> =
        rows.into_iter().map(|row| row.as_ref().iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).map(|widest| widest.min(200)).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// With commas between the thousands.
pub fn count(number: impl TryInto<u64>) -> String {
    indicatif::HumanCount(number.try_into().unwrap_or(u64::MAX)).to_string()
}

/// To four significant digits.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-3..1e6 => format!("{value:.*}", (3.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.3e}"),
    }
}

/// Shows Tumble's own warnings. `TUMBLE_LOG=debug`, or another level, shows those of wgpu and the rest too.
pub fn show_warnings() {
    struct Logger {
        everyone: bool,
    }
    impl log::Log for Logger {
        fn enabled(&self, about: &log::Metadata) -> bool {
            self.everyone || about.target().starts_with("tumble")
        }
        fn log(&self, record: &log::Record) {
            if self.enabled(record.metadata()) {
                let level = if record.level() == log::Level::Warn { "warning" } else { record.level().as_str() };
                note(&format!("{}: {}", level.to_lowercase(), record.args()));
            }
        }
        fn flush(&self) {}
    }
    let asked = std::env::var("TUMBLE_LOG").ok().and_then(|level| level.parse().ok());
    if log::set_logger(Box::leak(Box::new(Logger { everyone: asked.is_some() }))).is_ok() {
        log::set_max_level(asked.unwrap_or(log::LevelFilter::Warn));
    }
}
