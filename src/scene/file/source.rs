//! A scene's text, and the way from a fault in it to a line.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;

use toml::de::DeTable;

use super::value::{Fault, Read};
use crate::input::Files;
use crate::{Error, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;

pub struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub overrides: &'a [String],
}

impl Source<'_> {
    /// Overrides count as lying past the end of the text.
    pub(super) fn override_offset(&self, index: usize) -> usize {
        self.text.len() + 1 + index
    }

    pub(super) fn locate(&self, Fault { offset, problem }: Fault) -> Error {
        match offset.checked_sub(self.override_offset(0)).and_then(|index| self.overrides.get(index)) {
            Some(assignment) => Error::file(self.path, None, format!("in the override {assignment:?}: {problem}")),
            None => Error::file(self.path, Some(line_at(self.text.as_bytes(), offset)), problem),
        }
    }

    /// Parses a part of the text that begins at `start`. The spans in the result count from there, and a fault's offset
    /// from the start of the whole.
    pub(super) fn parse<'p>(&self, part: &'p str, start: usize) -> Read<DeTable<'p>> {
        DeTable::parse(part).map(|parsed| parsed.into_inner()).map_err(|error| self.syntax_fault(&error, start))
    }

    fn syntax_fault(&self, error: &toml::de::Error, start: usize) -> Fault {
        let offset = (start + error.span().map_or(0, |span| span.start)).min(self.text.len());
        let line = self.text.lines().nth(line_at(self.text.as_bytes(), offset) - 1).unwrap_or_default();
        let shown: String = line.trim().chars().take(80).collect();
        let decimal_comma =
            |triple: &[u8]| triple[0].is_ascii_digit() && triple[1] == b',' && triple[2].is_ascii_digit();
        let remedy = if error.message().contains("duplicate") {
            "give each key once, and head each body with [[body]]"
        } else if line.contains('\r') {
            "end lines with LF or CRLF"
        } else if line.contains(['“', '”', '‘', '’', '\u{a0}', '−']) {
            "replace typographic quotes, spaces and minus signs with plain ones"
        } else if line.contains('\\') {
            "write a path with / or in 'single quotes'"
        } else if !line.contains('[') && line.as_bytes().windows(3).any(decimal_comma) {
            "write numbers with a decimal point, as in 0.5"
        } else {
            "write TOML: `key = value`, with text in quotes, numbers like 0.5 and lists in [ ]"
        };
        Fault { offset, problem: format!("{} in {shown:?}: {remedy}", error.message().trim_end()) }
    }
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error| Error::file(path, None, format!("cannot be read ({error}): check the path"));
    let file = File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the read is bounded as well.
    let length = file.metadata().map_err(unreadable)?.len();
    if length > MAX_FILE_BYTES
        || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_FILE_BYTES
    {
        let problem = format!("is over {} MiB: lay out large numbers of bodies with [[lattice]]", MAX_FILE_BYTES >> 20);
        return Err(Error::file(path, None, problem));
    }
    Ok(bytes)
}

/// Reads UTF-8, or the UTF-16 that Windows tools write.
pub fn read_text(path: &Path, files: &Files) -> Result<String> {
    let held = files.held(path).map_err(|problem| Error::file(path, None, problem))?;
    let bytes = held.map_or_else(|| read_bytes(path), |bytes| Ok(bytes.to_vec()))?;
    let not_text = |line| Error::file(path, line, "is not Unicode text: save the file as UTF-8");
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
            .collect::<Result<_, _>>()
            .map_err(|_| not_text(None)),
        _ => Err(not_text(None)),
    };
    match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .map_err(|error| not_text(Some(line_at(error.as_bytes(), error.utf8_error().valid_up_to())))),
    }
}
