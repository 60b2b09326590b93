//! This module takes from a search's own file the text that a play made from it needs.

use std::ops::Range;

use ledger_core::syntax::token::{self, TokenKind};
use ledger_core::syntax::tree::{Action, Block, Declaration, SyntaxLine};
use ledger_core::syntax::{FileKind, Options, Span, parse};
use rustc_hash::{FxHashMap, FxHashSet};

use super::SearchPlan;

/// An edit replaces a range of a file's bytes.
pub type Edit = (Range<usize>, String);

/// This is the file that a search is in, parsed.
pub struct SearchFile<'a> {
    text: &'a str,
    declarations: Vec<SyntaxLine<Declaration>>,
    head: Span,
    moves: Span,
}

impl<'a> SearchFile<'a> {
    pub fn new(plan: &'a SearchPlan) -> Self {
        let (head, moves) = (plan.script.span, plan.search.moves_span);
        let text = plan.sources.get(head.file).map_or("", |source| &source.text);
        Self {
            text,
            declarations: parse(text, head.file, FileKind::Play, Options::default()).declarations,
            head,
            moves,
        }
    }

    /// Gives the path in its `catalog` line.
    pub fn catalog(&self) -> &str {
        let named = |line: &'_ SyntaxLine<Declaration>| matches!(line.kind, Declaration::Catalog(_));
        match self.declarations.iter().find(|line| named(line)).map(|line| &line.kind) {
            Some(Declaration::Catalog(path)) => &path.text,
            _ => "",
        }
    }

    /// Gives the white space before the lines directly in the search.
    pub fn indent(&self) -> &str {
        &self.text[self.line_start(self.moves.start as usize)..self.moves.start as usize]
    }

    /// Gives the lines between the search's head and its `moves`, with their comments.
    pub fn opening(&self) -> String {
        let from_head = &self.text[self.head.end as usize..self.line_start(self.moves.start as usize)];
        code_lines(token::lines(from_head).skip(1).map(|line| &from_head[line]))
    }

    /// Gives the byte at which the search's last line of code ends.
    pub fn search_end(&self) -> u32 {
        let extent = self.extent(self.declarations.partition_point(|line| line.span < self.head));
        let text = &self.text[extent.clone()];
        let last = token::lines(text).filter(|line| has_code(&text[line.clone()])).last();
        (extent.start + last.map_or(0, |line| line.end)) as u32
    }

    /// Gives the `setup` that the search runs under, and the formulas and actions that it or this play may call.
    pub fn needs(&self, play: &str) -> String {
        let is_setup = |line: &SyntaxLine<_>| matches!(line.kind, Declaration::Setup(_)) && line.span < self.head;
        let setup = self.declarations.iter().rposition(is_setup);
        let mut routines: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, line) in self.declarations.iter().enumerate() {
            match &line.kind {
                Declaration::Formula(formula) => routines.entry(&formula.name.text).or_default().push(index),
                Declaration::Action(action) => routines.entry(&action.name.text).or_default().push(index),
                _ => {}
            }
        }
        let mut needed = Vec::from_iter(setup);
        let mut unread: Vec<&str> =
            setup.map(|setup| &self.text[self.extent(setup)]).into_iter().chain([play]).collect();
        while let Some(text) = unread.pop() {
            for index in words(text).filter_map(|word| routines.remove(word)).flatten() {
                needed.push(index);
                unread.push(&self.text[self.extent(index)]);
            }
        }
        needed.sort_unstable();
        needed.into_iter().map(|index| self.declaration(index, Vec::new())).collect::<Vec<_>>().join("\n")
    }

    /// Writes copies of the action that a `do` names, and of those that it does, which end at the given time. Gives the
    /// copies, and the edit that has the `do` name its copy.
    pub fn cut_short(&self, do_line: Span, time: &str) -> Option<(String, Edit)> {
        let actions: FxHashMap<&str, _> = (self.declarations.iter().enumerate())
            .filter_map(|(index, line)| match &line.kind {
                Declaration::Action(action) => Some((action.name.text.as_str(), (index, action))),
                _ => None,
            })
            .collect();
        let mut suffix = "CutShort".to_owned();
        let taken: FxHashSet<&str> = words(self.text).collect();
        while actions.keys().any(|name| taken.contains(&*format!("{name}{suffix}"))) {
            suffix.push('_');
        }
        let name = token::tokens_of_lines(self.text, range(do_line)).nth(1)?;
        let (mut unwritten, mut written, mut copies) = (vec![name.word], FxHashSet::default(), String::new());
        while let Some(&(index, action)) = unwritten.pop().and_then(|name| actions.get(name)) {
            if !written.insert(index) {
                continue;
            }
            let mut edits = vec![after(action.name.span, suffix.clone())];
            for_each_line(&action.body, &mut |line| {
                match &line.kind {
                    Action::Advance { until, .. } => {
                        edits.extend(end_advance(line.span, until.as_ref().map(|it| it.span), time))
                    }
                    Action::Do { action, .. } if actions.contains_key(&*action.text) => {
                        edits.push(after(action.span, suffix.clone()));
                        unwritten.push(&action.text);
                    }
                    _ => return,
                }
                let margin = &self.text[self.line_start(line.span.start as usize)..line.span.start as usize];
                edits.push(after(line.span, format!("\n{margin}if now >= {time}\n{margin}{margin}stop")));
            });
            let comment = format!("# This is {}, as far as {time}\n", action.name.text);
            copies += &format!("{comment}{}\n", self.declaration(index, edits));
        }
        Some((copies, (name.end as usize..name.end as usize, suffix)))
    }

    /// Gives a line of the file on one line, with these edits made in it.
    pub fn line(&self, span: Span, edits: Vec<Edit>) -> String {
        one_line(&self.edited(range(span), edits))
    }

    fn declaration(&self, index: usize, edits: Vec<Edit>) -> String {
        let text = self.edited(self.extent(index), edits);
        code_lines(token::lines(&text).map(|line| &text[line]))
    }

    /// Gives the bytes from the start of a declaration to the start of the next.
    fn extent(&self, index: usize) -> Range<usize> {
        let end = self.declarations.get(index + 1).map_or(self.text.len(), |next| next.span.start as usize);
        self.declarations[index].span.start as usize..end
    }

    /// Edits at one place are made in the order given.
    fn edited(&self, part: Range<usize>, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied_to) = (String::new(), part.start);
        for (range, replacement) in edits {
            text.extend([self.text.get(copied_to..range.start).unwrap_or_default(), &replacement]);
            copied_to = range.end;
        }
        text + self.text.get(copied_to..part.end).unwrap_or_default()
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)
    }
}

pub fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// Gives the edits that have an `advance` end at a time, if it has not by then.
pub fn end_advance(line: Span, until: Option<Span>, time: &str) -> Vec<Edit> {
    match until {
        None => vec![after(line, format!(" until now >= {time}"))],
        Some(until) => {
            let opening = (until.start as usize..until.start as usize, "(".to_owned());
            vec![opening, after(line, format!(") or now >= {time}"))]
        }
    }
}

/// Joins the lines of a text that goes on inside brackets, without their comments.
pub fn one_line(text: &str) -> String {
    let mut lines: Vec<_> = token::lines(text).collect();
    // The last has no comment, but may have a note, in which a `#` is only text.
    let last = lines.pop().map(|line| &text[line]);
    let code = |line: Range<usize>| {
        let comment = token::tokens(text, line.clone()).find(|token| token.kind == TokenKind::Comment);
        &text[line.start..comment.map_or(line.end, |comment| comment.start as usize)]
    };
    let parts = lines.into_iter().map(code).chain(last).map(|part| part.trim_matches(token::is_space));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

fn after(span: Span, text: String) -> Edit {
    (span.end as usize..span.end as usize, text)
}

/// Joins lines, less the blank lines and comments at their end, which belong to what comes next.
fn code_lines<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let mut lines: Vec<_> = lines.collect();
    while lines.pop_if(|line| !has_code(line)).is_some() {}
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

fn has_code(line: &str) -> bool {
    line.trim_start_matches(token::is_space).starts_with(|first: char| first != '#')
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    token::tokens_of_lines(text, 0..text.len()).filter(|token| token.kind == TokenKind::Name).map(|token| token.word)
}

fn for_each_line<'t>(block: &'t Block, visit: &mut dyn FnMut(&'t SyntaxLine<Action>)) {
    for line in block {
        visit(line);
        match &line.kind {
            Action::If(branches) => branches.iter().for_each(|branch| for_each_line(&branch.body, visit)),
            Action::For { body, .. } | Action::Repeat { body, .. } | Action::While { body, .. } => {
                for_each_line(body, visit)
            }
            _ => {}
        }
    }
}
