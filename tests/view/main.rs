//! The renderer, `tumble render` and the viewer's window.

#[cfg(feature = "cli")]
mod command;
mod grids;
mod pictures;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
