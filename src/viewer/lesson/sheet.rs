//! A lesson's text, and its table of textbook and measured values.

use serde::Serialize;

use super::super::units::beside;

pub type Colour = [u8; 3];

/// Light enough to carry a dark letter, and to show on a dark plot.
pub const COLOURS: [Colour; 5] = [[238, 112, 72], [38, 176, 174], [248, 190, 66], [96, 150, 236], [184, 134, 226]];

/// The letter and colour by which a row is matched to a body in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tag {
    pub letter: char,
    pub colour: Colour,
}

impl Tag {
    /// A, B, C and so on.
    pub fn nth(index: usize) -> Self {
        Self { letter: char::from(b'A' + index as u8), colour: COLOURS[index] }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub tag: Tag,
    /// The id of the body that it is about, if that is one body.
    pub body: Option<usize>,
    pub name: String,
    /// The heading under which it stands.
    pub quantity: &'static str,
    pub unit: &'static str,
    /// `None` where there is no formula, or its assumptions do not hold.
    pub textbook: Option<f64>,
    /// `None` until there is something to measure.
    pub measured: Option<f64>,
    /// Whether the measured value is the result, and not yet on its way there.
    #[serde(rename = "final")]
    pub is_final: bool,
}

impl Row {
    /// The textbook's value and the measured one, in one unit and to the same decimals.
    pub fn cells(&self) -> [String; 2] {
        let size = self.textbook.filter(|value| *value != 0.0).or(self.measured).unwrap_or(0.0);
        // Rounding leaves a little of what should be nothing, which is not worth a unit of its own.
        let size = if size.abs() < 1e-3 { 0.0 } else { size };
        let cell = |value: Option<f64>, none: &str| value.map_or(none.into(), |value| beside(value, size, self.unit));
        [cell(self.textbook, "–"), cell(self.measured, "…")]
    }
}

#[derive(Serialize)]
pub struct Sheet {
    /// What the textbook says, with its conditions.
    pub law: String,
    /// What the marks in the picture mean.
    pub key: &'static str,
    /// Why some of the textbook's values are left out, or the measured ones may differ.
    pub caveats: Vec<String>,
    pub rows: Vec<Row>,
}

impl Sheet {
    pub fn new(law: impl Into<String>, key: &'static str, rows: Vec<Row>) -> Self {
        Self { law: law.into(), key, caveats: Vec::new(), rows }
    }

    /// Takes the textbook's value from the rows for which an assumption `fails`. The caveat is shown if there was one.
    pub fn rule_out(&mut self, fails: impl Fn(&Row) -> bool, caveat: &str) {
        let ruled_out = self.rows.iter_mut().filter(|row| fails(row)).filter_map(|row| row.textbook.take()).count();
        self.caveats.extend((ruled_out > 0).then(|| caveat.into()));
    }

    /// As [`rule_out`](Self::rule_out), for rows about a body.
    pub fn rule_out_bodies(&mut self, fails: impl Fn(usize) -> bool, caveat: &str) {
        self.rule_out(|row| row.body.is_some_and(&fails), caveat);
    }

    /// As [`rule_out`](Self::rule_out), for every row or none.
    pub fn rule_out_if(&mut self, fails: bool, caveat: &str) {
        self.rule_out(|_| fails, caveat);
    }

    /// What the table calls a body, with its letter.
    pub fn name_of(&self, id: usize) -> Option<String> {
        let row = self.rows.iter().find(|row| row.body == Some(id))?;
        Some(format!("{}: {}", row.tag.letter, row.name))
    }
}
