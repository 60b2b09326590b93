//! This module converts between the protocol's URIs and UTF-16 positions, and the engine's paths and byte offsets.

use ledger_core::syntax::Source;
use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

/// These are the characters of a path that are escaped in its URI.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// These are the characters that the path of a URI may never hold.
const FORBIDDEN: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Escapes the forbidden characters in each URI of a message. Helix leaves some as they are, such as `[`, and
/// `lsp_types` would refuse the whole message.
pub fn repair_uris(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(repair_uris),
        Value::Object(fields) => {
            if let Some(Value::String(uri)) = fields.get_mut("uri")
                && uri.parse::<Uri>().is_err()
            {
                *uri = utf8_percent_encode(uri, FORBIDDEN).to_string();
            }
            fields.values_mut().for_each(repair_uris);
        }
        _ => {}
    }
}

/// Gives the path of a `file:` URI.
pub fn path(uri: &str) -> Option<String> {
    let rest = uri.strip_prefix("file:")?;
    let rest = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//").filter(|path| path.starts_with('/')))
        .unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Some(path[usize::from(has_drive)..].to_owned())
}

/// Gives the `file:` URI of a path.
pub fn uri(path: &str) -> Option<Uri> {
    let path = if cfg!(windows) { path.replace('\\', "/") } else { path.to_owned() };
    let scheme = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}

/// Gives the byte offset of a position. One past the end of its line, or of the file, stands for that end.
pub fn offset(source: &Source, position: Position) -> u32 {
    let Some(start) = source.line_start(position.line.saturating_add(1)) else { return source.text.len() as u32 };
    let mut units = 0;
    let line = source.text[start as usize..].chars().take_while(|&c| {
        units += c.len_utf16() as u32;
        units <= position.character && !matches!(c, '\n' | '\r')
    });
    start + line.map(char::len_utf8).sum::<usize>() as u32
}

pub fn position(source: &Source, offset: u32) -> Position {
    let line = source.line(offset);
    let start = source.line_start(line).unwrap_or(0);
    Position { line: line - 1, character: units(source, start, offset) }
}

pub fn range(source: &Source, start: u32, end: u32) -> Range {
    Range { start: position(source, start), end: position(source, end) }
}

/// Counts the UTF-16 units between two offsets.
pub fn units(source: &Source, start: u32, end: u32) -> u32 {
    source.text.get(start as usize..end as usize).map_or(0, |text| text.encode_utf16().count() as u32)
}

/// Gives new text the line ends that the file already has.
pub fn with_line_ends_of(source: &Source, text: &str) -> String {
    if text.contains('\n') && source.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() }
}

/// Escapes prose as Markdown in which code between backticks stays code, and all else is shown as it is written.
pub fn markdown(prose: &str) -> String {
    // Anything but neat pairs of backticks could leave a part that was taken for code outside of code.
    let is_paired = |line: &str| line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let (has_code, mut in_code, mut escaped) = (prose.lines().all(is_paired), false, String::new());
    for c in prose.chars() {
        if c == '`' && has_code {
            in_code = !in_code;
        } else if !in_code && "\\`*_[]<>#&~|".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
