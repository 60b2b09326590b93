//! This module writes a rule's body as one phrase. Amounts and units read as their author wrote them; "it" is the
//! event.

use ledger_core::catalog::{Action, Alteration, Body, Line, Operation, ValueEdit, Verb};
use ledger_core::syntax::token::{self, TokenKind};
use ledger_core::syntax::{Sources, Span, keywords};

/// Writes a body. Lines are joined by ", then", and a block stands in brackets after its head. A rule that
/// `sees_some_parts` may meet only some of a hit.
pub fn body(sources: &Sources, body: &Body, sees_some_parts: bool) -> String {
    let mut phrase = Phrase::default();
    for (index, line) in body.lines.iter().enumerate() {
        // It stands between a loop's head and its block, at the head's depth.
        if matches!(line.operation, Operation::RepeatTurn { .. } | Operation::ForTurn { .. }) {
            continue;
        }
        phrase.close_blocks_deeper_than(line.depth);
        let words = || written(sources, line.span);
        match &line.operation {
            Operation::Action(Action::Alter(Alteration::Prevent)) if sees_some_parts => {
                phrase.add("drops the parts that it sees, and if none is left prevents it and stops the phase");
            }
            Operation::Action(Action::RemoveSelf) => phrase.add("removes itself"),
            Operation::Action(Action::Alter(Alteration::Redirect { amount: None, .. })) => {
                phrase.add(&format!("redirects it {}", after_first_word(sources, line.span)));
            }
            Operation::Action(
                Action::Assign(_, ValueEdit::Add, members) | Action::On(_, Verb::SetField(_, ValueEdit::Add, members)),
            ) if members.value_type().is_list() => phrase.add(&addition_to_list(&after_first_word(sources, line.span))),
            Operation::Action(_) | Operation::Let(..) | Operation::Stop => phrase.add(&from_table(&words())),
            // The `else` of an `else if` has been written for the jump before it.
            Operation::If { .. } | Operation::Repeat { .. } | Operation::For { .. } => {
                phrase.open(&from_table(words().trim_start_matches("else ")), line.depth + 1);
            }
            // A jump forward ends the first arm of an `if`, from inside it.
            Operation::Jump(target) if *target > index => {
                let goes_on = |next: &Line| sources.line(next.span) == sources.line(line.span);
                phrase.otherwise(line.depth, body.lines.get(index + 1).is_some_and(goes_on));
            }
            // A loop's own operations say nothing, and no rule can hold the rest.
            Operation::Jump(_)
            | Operation::RepeatTurn { .. }
            | Operation::ForTurn { .. }
            | Operation::Wait(_)
            | Operation::WaitTurn
            | Operation::Land
            | Operation::Enter(_)
            | Operation::Return(_)
            | Operation::Leave
            | Operation::Step(_) => {}
        }
    }
    phrase.close_blocks_deeper_than(0);
    if phrase.text.is_empty() { "does nothing".to_owned() } else { phrase.text }
}

/// Gives a line without its keyword.
pub fn after_first_word(sources: &Sources, span: Span) -> String {
    split_keyword(&written(sources, span)).1.to_owned()
}

/// Gives a line's text, the same whatever spaces and quotes the file was saved with. One that is carried on over
/// several lines reads as one, without their comments.
fn written(sources: &Sources, span: Span) -> String {
    let (text, mut joined) = (sources.text(span), String::new());
    for line in token::lines(text) {
        let comment = token::tokens(text, line.clone()).find(|token| token.kind == TokenKind::Comment);
        let code = text[line.start..comment.map_or(line.end, |comment| comment.start as usize)].trim();
        if !code.is_empty() && !joined.ends_with(['(', '[']) && !code.starts_with([')', ']', ',']) {
            joined.push(' ');
        }
        joined.push_str(code);
    }
    joined.split_whitespace().collect::<Vec<_>>().join(" ").replace(['“', '”', '„'], "\"")
}

fn split_keyword(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find(|letter: char| !letter.is_ascii_lowercase()).unwrap_or(line.len()));
    (word, rest.trim_start())
}

/// Fills in the phrase that the table of keywords has for a line.
fn from_table(line: &str) -> String {
    let (word, rest) = split_keyword(line);
    let mut same_word = keywords::all().filter(|keyword| keyword.word() == word);
    let Some(phrase) = same_word.find_map(|keyword| keyword.description()?.phrase) else { return line.to_owned() };
    match phrase.split_once("{name}") {
        Some((before, after)) => {
            let (name, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            format!("{before}{name}{}", after.replace("{}", rest))
        }
        None => phrase.replace("{}", rest),
    }
}

/// Words the `NAME VALUE [on WHO]` of an `add` to a list or a group.
fn addition_to_list(operands: &str) -> String {
    let (name, rest) = operands.split_once(' ').unwrap_or((operands, ""));
    let (members, whose) = rest.split_at(rest.rfind(" on ").unwrap_or(rest.len()));
    format!("adds {members} to {name}{whose}")
}

/// This is a phrase that is being written.
#[derive(Default)]
struct Phrase {
    text: String,
    /// This is what goes before the next line.
    joint: &'static str,
    /// This is the depth of the lines inside each open bracket.
    blocks: Vec<u32>,
}

impl Phrase {
    fn add(&mut self, words: &str) {
        self.text.extend([self.joint, words]);
        self.joint = ", then ";
    }

    fn open(&mut self, head: &str, depth: u32) {
        self.add(head);
        self.text.push_str(" (");
        self.joint = "";
        self.blocks.push(depth);
    }

    /// Starts an `else`. An `else if` opens no bracket of its own, so that a chain of them reads flat.
    fn otherwise(&mut self, depth: u32, is_else_if: bool) {
        self.close_blocks_deeper_than(depth.saturating_sub(1));
        if is_else_if {
            self.joint = ", else ";
        } else {
            self.joint = ", ";
            self.open("else", depth);
        }
    }

    fn close_blocks_deeper_than(&mut self, depth: u32) {
        while self.blocks.pop_if(|inside| *inside > depth).is_some() {
            self.text.push(')');
            self.joint = ", then ";
        }
    }
}
