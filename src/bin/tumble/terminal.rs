//! Results go to standard output; progress, warnings and errors go to standard error.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
pub use tumble::front_end::text::{count, figure};

use crate::failure::{Failure, Outcome};
use crate::interrupt;

/// Without a terminal, the pause between lines of progress starts at the first of these and doubles up to the second.
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints a result and a line break. A reader that has gone away, as `head` or a closed terminal does, is no error.
pub fn say(text: impl std::fmt::Display) -> Outcome {
    match write_line(io::stdout(), text) {
        Err(error) if !has_no_reader(&error) => {
            Err(Failure::Failed(format!("standard output cannot be written ({error}): send it elsewhere")))
        }
        _ => Ok(()),
    }
}

/// Writes in the place of any bar, which comes back below at its next tick.
fn write_line(mut stream: impl Write, text: impl std::fmt::Display) -> io::Result<()> {
    // `MultiProgress::suspend` does this too, but panics if the terminal has been closed.
    let _ = BARS.clear();
    writeln!(stream, "{text}")
}

fn has_no_reader(error: &io::Error) -> bool {
    // A terminal that has been closed gives EIO, and has sent SIGHUP. Without that, EIO is a failing disk.
    #[cfg(unix)]
    if error.raw_os_error() == Some(nix::libc::EIO) && interrupt::requested() {
        return true;
    }
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Prints to standard error.
pub fn note(text: &str) {
    let lines: Vec<String> = text.lines().map(printable).collect();
    // There is nowhere left to report a failure of this write.
    let _ = write_line(io::stderr(), lines.join("\n"));
}

/// Spells out control characters, which a terminal would obey.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A bar that clears itself when dropped. If standard error is no terminal, it prints a line now and then instead.
pub fn progress(title: &str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} steps, {eta} left {msg}");
    let bar = ProgressBar::new(steps).with_style(style.expect("the template is valid")).with_prefix(printable(title));
    let bar = BARS.add(bar.with_finish(ProgressFinish::AndClear));
    if bar.is_hidden() {
        let weak = bar.downgrade();
        std::thread::spawn(move || print_now_and_then(&weak));
    }
    bar
}

fn print_now_and_then(bar: &WeakProgressBar) {
    for pause in std::iter::successors(Some(FIRST_PAUSE), |&pause| Some(LONGEST_PAUSE.min(2 * pause))) {
        std::thread::sleep(pause);
        let Some(bar) = bar.upgrade() else { return };
        let (done, steps) = (bar.position(), bar.length().unwrap_or_default());
        let left = if done == 0 { String::new() } else { format!(", {} left", HumanDuration(bar.eta())) };
        note(format!("{}: {}/{} steps{left} {}", bar.prefix(), count(done), count(steps), bar.message()).trim_end());
    }
}

/// Shows that `done` steps are done, and returns whether to take another.
pub fn go_on(bar: &ProgressBar, done: u64) -> bool {
    bar.set_position(done);
    !interrupt::requested()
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
