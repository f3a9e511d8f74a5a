//! Ctrl-C, put off until the next step boundary.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::failure::{Failure, Outcome};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl-C only sets [`requested`]. A second ends the program at once.
pub fn catch() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let installed = ctrlc::set_handler(|| {
            if REQUESTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
        if let Err(error) = installed {
            log::warn!("Ctrl-C will end the program without output: {error}");
        }
    });
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// The outcome of a command that has written its output.
pub fn check() -> Outcome {
    if requested() { Err(Failure::Interrupted) } else { Ok(()) }
}
