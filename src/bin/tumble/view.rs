//! `tumble view`.

pub use tumble::viewer::Args;

use crate::failure::{Failure, Outcome};
use crate::window;

pub fn run(args: Args) -> Outcome {
    let display = window::connect().map_err(|cause| {
        Failure::Failed(format!(
            "there is no display to open a window on ({cause}). `tumble render` draws without one, as in: \
             tumble render pile --steps 120 --out pile.png"
        ))
    })?;
    window::run(display, args)
}
