//! Numbers and options, as messages spell them.

use crate::gpu::IN_BROWSER;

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

/// An option as the user gives it: on the command line, or in the page's address.
pub fn option(name: &str, value: &str) -> String {
    if IN_BROWSER { format!("`{name}={value}` in the page's address") } else { format!("`--{name} {value}`") }
}
