//! This module offers what may come next. The parser says which kinds of word fit, and the checker which names are in
//! reach.

use ledger_core::check::{Cursor, analyse, relative};
use ledger_core::syntax::sheet::is_sheet;
use ledger_core::syntax::token::{self, is_name_part};
use ledger_core::syntax::{Expected, FileId, FileKind, NameKind, Options, TokenClass, is_infix, parse};
use serde::{Deserialize, Serialize};

use super::offers::Offers;
use super::{View, Workspace, cells, kind_of};

/// These are the words that could stand at a place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// This is the word that a completion replaces.
    pub start: u32,
    pub end: u32,
    /// The likeliest come first. They are not filtered by what has been typed.
    pub items: Vec<Completion>,
}

/// A completion is one word that could be inserted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// This is what is inserted.
    pub label: String,
    pub class: TokenClass,
    /// This is one line of code, or a type.
    pub detail: String,
    /// This is prose, with code between backticks.
    pub help: String,
}

impl Workspace<'_> {
    pub fn complete(&self, path: &str, offset: u32) -> Completions {
        self.try_complete(path, offset as usize).unwrap_or(Completions {
            start: offset,
            end: offset,
            items: Vec::new(),
        })
    }

    fn try_complete(&self, path: &str, offset: usize) -> Option<Completions> {
        if is_sheet(path) {
            return None;
        }
        let (text, kind) = (self.files.read(path).ok()?.text, kind_of(path));
        let (before, after) = text.split_at_checked(offset)?;
        let parse_at = |at: usize| parse(&text, FileId(0), kind, Options { marks: false, cursor: Some(at as u32) });
        let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        if let Some((keyword, typed)) = typed_path(line)
            && parse_at(offset - typed.len()).expected.contains(&Expected::Path)
        {
            return Some(self.complete_path(path, (typed, keyword == "from"), offset, after));
        }

        let start = before.trim_end_matches(is_name_part).len();
        let end = text.len() - after.trim_start_matches(is_name_part).len();
        if text[start..offset].starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let parsed = parse_at(start);
        let cursor = Cursor { identity: self.files.identity(path), offset: start as u32 };

        // A catalog needs whatever may include it, and a play only its own catalog.
        let others = self.paths.iter().copied().filter(|other| kind == FileKind::Ledger && kind_of(other) == kind);
        let mut spent = self.analyses.spent.borrow_mut();
        let earlier = spent.len();
        spent.extend(analyse(&others.chain([path]).collect::<Vec<_>>(), self.files, Some(&cursor)));
        let view = View::find(&spent[earlier..], path, &cursor.identity)?;
        let first = parsed.depths.iter().rfind(|(first, _)| *first as usize <= start).map_or(start, |it| it.0 as usize);
        let words = words_of(&text[first..start]);
        let mut offers = Offers::new(view, &words);
        let cell_type = view.analysis.environment().filter(|_| !line.contains('#')).and_then(|environment| {
            cells::type_being_typed(&parsed.declarations, ((offset - line.len()) as u32, start as u32), environment)
        });

        // A tag is one word, dots and all.
        let dotted_start = before.trim_end_matches(|c| is_name_part(c) || c == '.').len();
        let takes_tags = [Expected::Name(NameKind::Tag), Expected::Name(NameKind::Field)];
        let may_be_tag = cell_type.is_some() || parsed.expected.iter().any(|it| takes_tags.contains(it));
        if may_be_tag && offers.add_tags_under(&text[dotted_start..start]) {
            return Some(Completions { start: dotted_start as u32, end: end as u32, items: offers.items });
        }
        cell_type.into_iter().for_each(|cell_type| offers.add_cell(cell_type));
        // An operator can follow nearly any value, and is seldom what is wanted.
        let is_operator = |it: &Expected| matches!(it, Expected::Keyword(word) if is_infix(word));
        let (operators, expected): (Vec<_>, Vec<_>) = parsed.expected.into_iter().partition(is_operator);
        expected.into_iter().chain(operators).for_each(|expected| offers.add_expected(expected));
        Some(Completions { start: start as u32, end: end as u32, items: offers.items })
    }

    fn complete_path(&self, path: &str, (typed, wants_sheet): (&str, bool), offset: usize, after: &str) -> Completions {
        let is_quoted = typed.starts_with('"');
        let fits =
            |other: &str| if wants_sheet { is_sheet(other) } else { FileKind::of(other) == Some(FileKind::Ledger) };
        let files = self.nameable.iter().filter(|&&other| other != path && fits(other));
        let item = |other: &&str| {
            let named = relative(path, other);
            let label = if !is_quoted && named.contains([' ', '#']) { format!("\"{named}\"") } else { named };
            Completion { label, class: TokenClass::Text, detail: String::new(), help: String::new() }
        };
        let rest = after.find(|c| matches!(c, '"' | '#') || token::is_space(c)).unwrap_or(after.len());
        let start = offset - typed.len() + usize::from(is_quoted);
        Completions { start: start as u32, end: (offset + rest) as u32, items: files.map(item).collect() }
    }
}

/// Gives the tokens of the start of a line. In a `says` text, those after the latest brace come last.
fn words_of(line: &str) -> Vec<&str> {
    let words = |text| token::tokens_of_lines(text, 0..text.len()).map(|token| token.word);
    let braced = line.rsplit_once('{').filter(|_| words(line).next() == Some("says"));
    words(line).chain(braced.into_iter().flat_map(|(_, braced)| words(braced))).collect()
}

/// Gives the keyword before a path and what has been typed of the path, on a line that may name one.
fn typed_path(line: &str) -> Option<(&str, &str)> {
    let names_file = |token: &token::Token| matches!(token.word, "include" | "catalog" | "from");
    let mut tokens = token::tokens(line, 0..line.len());
    let keyword = tokens.next().filter(names_file).or_else(|| tokens.filter(|token| token.word == "from").last())?;
    let typed = line[keyword.end as usize..].strip_prefix(token::is_space)?.trim_start_matches(token::is_space);
    (typed.matches('"').count() < 2 && !typed.contains('#')).then_some((keyword.word, typed))
}
