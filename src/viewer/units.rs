//! Numbers as a person would write them: no exponents, and a unit of a fitting size.

const PREFIXES: [&str; 9] = ["p", "n", "µ", "m", "", "k", "M", "G", "T"];

/// The unit in which values of about this size read best, and how many of the given unit it holds.
pub fn fitting(size: f64, unit: &str) -> (String, f64) {
    let takes_prefix = matches!(unit, "m" | "m/s" | "N" | "J");
    if !takes_prefix || !size.is_normal() || (0.01..5000.0).contains(&size.abs()) {
        return (unit.into(), 1.0);
    }
    let thousands = (size.abs().log10() / 3.0).floor().clamp(-4.0, 4.0);
    (format!("{}{unit}", PREFIXES[(thousands + 4.0) as usize]), 1000f64.powf(thousands))
}

/// In the unit and to the decimals that give `size` four figures, so that values that share it can be compared.
pub fn beside(value: f64, size: f64, unit: &str) -> String {
    let (unit, factor) = fitting(size, unit);
    let decimals = (3.0 - (size / factor).abs().max(1.0).log10().floor()).max(0.0);
    format!("{} {unit}", with_decimals(value / factor, decimals as usize))
}

/// To four figures at most, with no trailing zeros.
pub fn plain(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (3.0 - value.abs().log10().floor()).clamp(0.0, 12.0) };
    let text = with_decimals(value, decimals as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// As [`plain`], in a fitting unit.
pub fn amount(value: f64, unit: &str) -> String {
    let (unit, factor) = fitting(value, unit);
    format!("{} {unit}", plain(value / factor))
}

/// One value, or the least and the greatest where they differ.
pub fn span(ends: [f64; 2]) -> String {
    let [least, greatest] = ends.map(plain);
    if least == greatest { least } else { format!("{least} to {greatest}") }
}

/// The least of 1, 2, 5, 10, 20, … and their tenths that is no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.max(1e-30).log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= least).unwrap_or(10.0) * decade
}

/// With commas between the thousands, and no sign on a zero.
fn with_decimals(value: f64, decimals: usize) -> String {
    let mut text = format!("{:.decimals$}", value.abs());
    let whole_digits = text.find('.').unwrap_or(text.len());
    (1..whole_digits).rev().filter(|at| (whole_digits - at) % 3 == 0).for_each(|at| text.insert(at, ','));
    if value < 0.0 && text.contains(|digit| ('1'..='9').contains(&digit)) { format!("−{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_no_exponents() {
        assert_eq!([5e4, 0.1 + 0.2, -1234.56, 2e-7, 0.0].map(plain), ["50,000", "0.3", "−1,235", "0.0000002", "0"]);
        assert_eq!(
            [amount(98_100.0, "N"), amount(3e-7, "m"), amount(6e5, "N·s")],
            ["98.1 kN", "300 nm", "600,000 N·s"]
        );
        assert_eq!([beside(-1e-9, 3.24, "m"), beside(97_312.0, 98_100.0, "N")], ["0.000 m", "97.31 kN"]);
    }
}
