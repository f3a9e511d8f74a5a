//! `tumble scenes`.

use tumble::scene::BUILT_INS;

use crate::failure::Outcome;
use crate::terminal::{count, say, table};

pub fn run() -> Outcome {
    let rows = BUILT_INS
        .iter()
        .map(|scene| [scene.name.into(), scene.default_count.map_or("fixed".into(), count), scene.description.into()]);
    say(table([["Scene", "--count", "Shows"].map(String::from)].into_iter().chain(rows)))?;
    say("\nTry `tumble view rain`, or `tumble run pile --count 1000 --steps 600`.")
}
