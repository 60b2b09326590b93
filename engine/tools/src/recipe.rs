//! This module reads the comment that opens a recipe's catalog: its title, summary and theme, and why it is written so.

/// A recipe of this theme is about what its trials measure.
pub const BALANCE_THEME: &str = "Balance";

/// These are the themes, in the cookbook's order. A theme that is not listed comes after these.
pub const THEMES: [&str; 10] = [
    "Defence",
    "Damage",
    "Life and death",
    "Status effects",
    "Abilities",
    "Weapons",
    "Allies and items",
    "Space",
    BALANCE_THEME,
    "Whole games",
];

/// A header is the first three comment lines of a recipe's catalog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header<'a> {
    pub title: &'a str,
    pub summary: &'a str,
    pub theme: &'a str,
}

impl<'a> Header<'a> {
    /// Reads the header, or gives `None` unless the text opens with three comment lines, the third being `# Theme: NAME`.
    pub fn read(text: &'a str) -> Option<Self> {
        let mut comments = opening_comment(text);
        let (title, summary) = (comments.next()?, comments.next()?);
        Some(Self { title, summary, theme: comments.next()?.strip_prefix("Theme:")?.trim() })
    }
}

/// Gives the paragraphs of the opening comment, less its header.
pub fn explanation(text: &str) -> Vec<String> {
    let header_lines = if Header::read(text).is_some() { 3 } else { 0 };
    let lines: Vec<_> = opening_comment(text).skip(header_lines).collect();
    lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()).map(|lines| lines.join(" ")).collect()
}

fn opening_comment(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map_while(|line| line.strip_prefix('#')).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_told_from_a_plain_comment() {
        let text = "# Parry\n# Turns a blow.\n# Theme: Defence\n#\n# One\n# two.\n#\n# Three.\n\n# Not this.\n";
        assert_eq!(Header::read(text), Some(Header { title: "Parry", summary: "Turns a blow.", theme: "Defence" }));
        assert_eq!(explanation(text), ["One two.", "Three."]);

        let plain = "# One\n# two\n# three.\nrate 60\n";
        assert_eq!(Header::read(plain), None);
        assert_eq!(explanation(plain), ["One two three."]);
    }
}
