//! This module makes names of what people type in cells.

use crate::syntax::token::{is_name, is_name_part};

const APOSTROPHES: [char; 6] = ['\'', '’', '‘', 'ʼ', '`', '´'];

/// Gives the key by which headers and names match: the text without its case, spaces and punctuation.
///
/// `+` counts as `plus`, as in a row's name, so that `Strike+` finds `StrikePlus` and never `Strike`.
pub fn loose(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '+' => key.push_str("plus"),
            _ if c.is_ascii() => key.extend(c.is_ascii_alphanumeric().then(|| c.to_ascii_lowercase())),
            'İ' => key.push('i'),
            '·' | '・' | '＿' => {}
            // Going by the upper case makes `ß` match `SS`, and the two lower-case sigmas match each other.
            _ if is_name_part(c) && !APOSTROPHES.contains(&c) => {
                key.extend(c.to_uppercase().flat_map(char::to_lowercase))
            }
            _ => {}
        }
    }
    key
}

/// Gives the name of the row that has this key, or `None` if the key holds nothing that a name can.
pub fn row_name(key: &str) -> Option<String> {
    let words = key.replace(APOSTROPHES, "").replace('+', " Plus ");
    let mut name = String::with_capacity(words.len());
    for word in words.split(|c| !is_name_part(c)) {
        let mut rest = word.chars();
        name.extend(rest.next().into_iter().flat_map(char::to_uppercase));
        name.push_str(rest.as_str());
    }
    (!name.is_empty()).then(|| if is_name(&name) { name } else { format!("_{name}") })
}
