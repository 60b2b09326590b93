//! The parser works by recursive descent, a line at a time.
//!
//! Nothing here returns an error. After a line's first mistake the parser sees the end of that line, so the rest of
//! its form is filled with missing parts, and the next line starts afresh.

mod actions;
mod declarations;
mod descriptions;
mod effects;
mod expressions;
mod layout;
mod literals;
mod mistakes;
mod paths;
mod routines;
mod searches;
mod steps;
mod tables;
mod trials;
mod words;

use std::collections::VecDeque;

pub use self::expressions::{is_infix, is_question};
use self::layout::RawLine;
pub use self::literals::without_thousands_separator;
use super::keywords::Group;
use super::token::Token;
use super::tree::{Declaration, SyntaxLine};
use super::{DecodeError, Diagnostic, Expected, FileId, FileKind, MAX_FILE_BYTES, Mark, Role, Span};

/// An expression's tree may be this deep. Everything that walks one recurses.
const MAX_EXPRESSION_DEPTH: u8 = 128;
/// A name may be this long. Messages quote names, so this bounds them too.
pub const MAX_NAME_BYTES: usize = 255;
const MAX_BLOCK_DEPTH: u8 = 32;
/// One file may hold this many tokens, as may a catalog with all that it includes. Memory follows tokens more closely
/// than bytes.
pub const MAX_TOKENS: u32 = 2_000_000;
/// This many errors, and this many warnings, are reported at once.
pub const MAX_ERRORS: usize = 1000;

/// These options ask the parser for what only an editor needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// This says whether to record each token's role.
    pub marks: bool,
    /// The parser ends a line at this offset, and records what could stand there.
    pub cursor: Option<u32>,
}

/// This is all that the parser made of one file.
#[derive(Debug, Default)]
pub struct Parsed {
    pub declarations: Vec<SyntaxLine<Declaration>>,
    pub diagnostics: Vec<Diagnostic>,
    /// These are the lines that could not be read to their end. What was made of them is a guess.
    pub broken_lines: Vec<Span>,
    /// These are in the order of the text.
    pub marks: Vec<Mark>,
    /// This says where each line of code starts, and how many blocks it is in. A line that carries on another has none.
    pub depths: Vec<(u32, u8)>,
    pub expected: Vec<Expected>,
    pub tokens: u32,
}

pub fn parse(text: &str, file: FileId, kind: FileKind, options: Options) -> Parsed {
    if text.len() > MAX_FILE_BYTES {
        let error = Diagnostic::error(Span { file, start: 0, end: 0 }, DecodeError::TooLarge.to_string());
        return Parsed { diagnostics: vec![error], ..Parsed::default() };
    }
    layout::with_best_tab_width(text, file, |tab_width| {
        let mut parser = Parser::new(text, file, options, tab_width);
        parser.parsed.declarations = parser.file(kind);
        parser.mark_comments_before(u32::MAX);
        (parser.parsed, parser.layout_errors)
    })
}

/// A parser holds one file's lines, its place in them, and what it has made so far.
struct Parser<'a> {
    text: &'a str,
    file: FileId,
    options: Options,
    parsed: Parsed,
    lines: Vec<RawLine>,
    /// These are the comments that have yet to be marked, but for the one that ends the current line.
    comments: VecDeque<Span>,
    next_line: usize,
    /// This is the indentation of the head of each block that is open.
    heads: Vec<u32>,
    layout_errors: usize,
    warnings: usize,
    /// These are the actions that the body being read may hold.
    actions: &'static [&'static Group],
    line: LineState<'a>,
}

/// This is what is forgotten at the end of each line.
#[derive(Default)]
struct LineState<'a> {
    tokens: Vec<Token<'a>>,
    comment: Option<Token<'a>>,
    at: usize,
    /// This says where the last token taken ends.
    taken_to: u32,
    has_cursor: bool,
    failed: bool,
    is_open: bool,
    /// This says whether the line's keyword was guessed from a misspelling. A wrong guess must not add errors.
    is_guess: bool,
    lost_indentation: bool,
    form: Option<&'static str>,
    /// This is each keyword that was looked for, and at which token. They explain a later mistake.
    tried: Vec<(usize, &'static str)>,
    nesting: u8,
    /// This says whether a comma may follow the expression being read.
    in_list: bool,
    /// This says whether `where` and `anything` are only names here, as in a selector's range or before a tag.
    has_plain_words: bool,
    in_expect: bool,
    in_says: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, file: FileId, options: Options, tab_width: u32) -> Self {
        let mut parser = Self {
            text,
            file,
            options,
            parsed: Parsed::default(),
            lines: Vec::new(),
            comments: VecDeque::new(),
            next_line: 0,
            heads: Vec::new(),
            layout_errors: 0,
            warnings: 0,
            actions: &[],
            line: LineState::default(),
        };
        parser.split_lines(tab_width);
        parser
    }

    fn span(&self, start: u32, end: u32) -> Span {
        Span { file: self.file, start, end }
    }

    fn span_of(&self, token: Token) -> Span {
        self.span(token.start, token.end)
    }

    fn written(&self, span: Span) -> &'a str {
        &self.text[span.start as usize..span.end as usize]
    }

    fn mark(&mut self, span: Span, role: Role) {
        if self.options.marks {
            self.mark_comments_before(span.start);
            self.parsed.marks.push(Mark { span, role });
        }
    }

    /// Says whether more errors would go unreported. The one over the limit tells the checker that there were more.
    fn has_too_many_errors(&self) -> bool {
        self.parsed.diagnostics.len() - self.warnings > MAX_ERRORS
    }

    /// Reports a mistake that the line can be read past.
    fn report(&mut self, diagnostic: Diagnostic) {
        let has_room = if diagnostic.is_error() { !self.has_too_many_errors() } else { self.warnings <= MAX_ERRORS };
        if !self.line.failed && has_room {
            self.warnings += usize::from(!diagnostic.is_error());
            self.parsed.diagnostics.push(diagnostic);
        }
    }

    /// Reports a mistake, and gives up on the line.
    fn fail(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.line.failed = true;
    }
}
