//! This module gives an editor its colours. They come from the parser, so a word is a keyword only where it acts as
//! one.

use serde::{Deserialize, Serialize};

use super::token::{self, TokenKind};
use super::{FileId, FileKind, Mark, NameKind, Options, Role, Span, parse};

/// This is a range of bytes and its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Highlight {
    pub start: u32,
    pub end: u32,
    pub class: TokenClass,
}

/// A token's class chooses its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TokenClass {
    Keyword,
    Builtin,
    Function,
    Number,
    Text,
    Comment,
    Note,
    Operator,
    Punctuation,
    Tag,
    Stage,
    Effect,
    Ability,
    Archetype,
    Behaviour,
    Event,
    Field,
    Variable,
    Invalid,
}

/// Gives every token of a file, broken or not, in order. None spans two lines.
pub fn highlight(text: &str, kind: FileKind) -> Vec<Highlight> {
    let marks = parse(text, FileId(0), kind, Options { marks: true, cursor: None }).marks;
    let colour = |&Mark { span: Span { start, end, .. }, role }: &Mark| {
        let is_numeric = role == Role::Cell && looks_numeric(&text[start as usize..end as usize]);
        Highlight { start, end, class: if is_numeric { TokenClass::Number } else { role.into() } }
    };
    marks.iter().map(colour).collect()
}

/// Says whether a cell holds numbers or durations and no word. Only the checker knows its column's type.
fn looks_numeric(cell: &str) -> bool {
    let kinds = || token::tokens(cell, 0..cell.len()).map(|token| token.kind);
    kinds().any(|kind| kind == TokenKind::Number) && kinds().all(|kind| kind != TokenKind::Name)
}

impl TokenClass {
    pub fn name(self) -> &'static str {
        match self {
            Self::Keyword => "keyword",
            Self::Builtin => "builtin",
            Self::Function => "function",
            Self::Number => "number",
            Self::Text => "text",
            Self::Comment => "comment",
            Self::Note => "note",
            Self::Operator => "operator",
            Self::Punctuation => "punctuation",
            Self::Tag => "tag",
            Self::Stage => "stage",
            Self::Effect => "effect",
            Self::Ability => "ability",
            Self::Archetype => "archetype",
            Self::Behaviour => "behaviour",
            Self::Event => "event",
            Self::Field => "field",
            Self::Variable => "variable",
            Self::Invalid => "invalid",
        }
    }
}

impl From<Role> for TokenClass {
    fn from(role: Role) -> Self {
        match role {
            Role::Head(_) | Role::Keyword => Self::Keyword,
            Role::Builtin | Role::Name(NameKind::Reason | NameKind::Type) => Self::Builtin,
            Role::Function | Role::Name(NameKind::Action) => Self::Function,
            Role::Number => Self::Number,
            Role::Text | Role::Template | Role::Cell | Role::Path => Self::Text,
            Role::Comment => Self::Comment,
            Role::Note => Self::Note,
            Role::Operator | Role::Prefix => Self::Operator,
            Role::Punctuation => Self::Punctuation,
            Role::Invalid => Self::Invalid,
            Role::Name(NameKind::Tag) => Self::Tag,
            Role::Name(NameKind::Stage) => Self::Stage,
            Role::Name(NameKind::Effect) => Self::Effect,
            Role::Name(NameKind::Ability) => Self::Ability,
            Role::Name(NameKind::Archetype) => Self::Archetype,
            Role::Name(NameKind::Behaviour) => Self::Behaviour,
            Role::Name(NameKind::Event) => Self::Event,
            Role::Name(NameKind::Stat | NameKind::Pool | NameKind::Link | NameKind::Field | NameKind::Settable) => {
                Self::Field
            }
            Role::Name(NameKind::Variable | NameKind::Argument | NameKind::Table | NameKind::Free) => Self::Variable,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_line(text: &str, kind: FileKind) -> String {
        let start = text.rfind('\n').map_or(0, |at| at + 1) as u32;
        let shown = highlight(text, kind).into_iter().filter(|token| token.start >= start);
        let show =
            |token: Highlight| format!("{}:{}", &text[token.start as usize..token.end as usize], token.class.name());
        shown.map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_word_is_a_keyword_only_where_it_acts_as_one() {
        let play = |line: &str| last_line(&format!("play \"p\"\n  {line}"), FileKind::Play);
        let effect = |line: &str| last_line(&format!("effect E\n  {line}"), FileKind::Ledger);
        assert_eq!(play("make x at # 🔥"), "make:keyword x:variable at:archetype # 🔥:comment");
        assert_eq!(play("expect done from x: #1"), "expect:keyword done:keyword from:keyword x: #1:note");
        assert_eq!(effect("速さ x 2"), "速さ:field x:keyword 2:number");
        assert_eq!(effect("lasts + 2"), "lasts:field +:operator 2:number");
        assert_eq!(effect("let x = 2s"), "let:keyword x:variable =:operator 2s:number");
    }

    #[test]
    fn cells_braces_and_carried_lines_have_their_own_colours() {
        let last = |text: &str| last_line(text, FileKind::Ledger);
        assert_eq!(
            last("table T(A: key, B)\n  2nd wind | -5 % # c"),
            "2nd wind:text |:punctuation -5 %:number # c:comment"
        );
        assert_eq!(last("effect E\n  says \"a {b%}\""), "says:keyword \"a {:text b:variable %:operator }\":text");
        assert_eq!(last("const A = max(1,\n  now) # c"), "now:builtin ):punctuation # c:comment");
    }

    #[test]
    fn a_broken_line_keeps_its_colours() {
        assert_eq!(
            last_line("stat = 3 ? \"a\" # b", FileKind::Ledger),
            "stat:keyword =:operator 3:number ?:invalid \"a\":text # b:comment"
        );
    }
}
