//! Text as editors and old exporters save it.

/// The text in UTF-8, with lines that end in `\n`. Bytes of other encodings only occur in names and
/// comments, and are replaced.
pub fn decode(bytes: Vec<u8>) -> String {
    let wide = |units: &[u8], order: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&units.as_chunks().0.iter().copied().map(order).collect::<Vec<_>>())
    };
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    // A byte-order mark is also left in the middle where files were joined. DOS ends a file with Ctrl-Z.
    for stray in ['\u{feff}', '\u{1a}'] {
        if text.contains(stray) {
            text = text.replace(stray, "");
        }
    }
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// The start of a piece of a file, made safe to print.
pub fn quote(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(60).collect::<String>())
}
