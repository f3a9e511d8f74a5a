//! `tumble bench --suite`, which writes a table and a plot.

use std::path::Path;

use tumble::front_end::suite::Suite;
use tumble::output;
use tumble::run::plot_svg;

use super::Bench;
use crate::basics::to_json;
use crate::failure::{Failure, Outcome};
use crate::input::SceneOptions;
use crate::interrupt;
use crate::terminal::{note, say};

pub fn run(bench: &Bench) -> Outcome {
    let table_path = bench.args.out.clone().unwrap_or("tumble-bench.md".into());
    if !table_path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
        return Err(Failure::BadInput(format!("--out {}: end the table's name with .md", table_path.display())));
    }
    let plot_path = table_path.with_extension("svg");
    output::check(&table_path)?;
    output::check(&plot_path)?;

    let mut suite = Suite::new(bench.args.options.count, bench.device.max_bodies());
    while !interrupt::requested()
        && let Some((scene, size)) = suite.next_case()
    {
        let timing =
            bench.measure(Path::new(scene), &SceneOptions { count: Some(size), ..bench.args.options.clone() })?;
        if bench.args.json {
            say(to_json(&timing))?;
        }
        suite.timings.push(timing);
    }

    let plot_name = plot_path.file_name().unwrap_or_default().to_string_lossy();
    let markdown = suite.markdown();
    let page = format!("{markdown}\n![Time against bodies]({})\n", percent_encoded(&plot_name));
    // Stopped before the first scene, it has nothing to put in the place of an earlier table.
    if suite.timings.is_empty() {
        interrupt::check()?;
    }
    output::write_together([(&plot_path, plot_svg(&suite.timings)), (&table_path, page)])?;
    if !bench.args.json {
        say(markdown)?;
    }
    note(&format!("wrote {} and {}", table_path.display(), plot_path.display()));
    interrupt::check()
}

fn percent_encoded(name: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    name.bytes().map(|byte| if plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}
