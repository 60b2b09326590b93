//! A rule's body as one phrase. Amounts and units read as their author wrote them; "it" is the event.

use ledger_core::catalog::{Action, Alteration, Body, Edit, Line, Operation, Verb};
use ledger_core::syntax::{Sources, Span};

/// Lines are joined by ", then", and a block stands in brackets after its head.
pub fn body(sources: &Sources, body: &Body) -> String {
    let mut phrase = Phrase::default();
    for (index, line) in body.lines.iter().enumerate() {
        // It stands between a loop's head and its block, at the head's depth.
        if matches!(line.operation, Operation::RepeatTurn { .. } | Operation::ForTurn { .. }) {
            continue;
        }
        phrase.close_blocks_deeper_than(line.depth);
        let rest = || after_first_word(sources, line.span);
        match &line.operation {
            // An `add` on a `let` is compiled to a `set`, so only its text can tell.
            Operation::Action(Action::Assign(..)) if sources.text(line.span).starts_with("add") => {
                phrase.add(&edit_phrase(Edit::Add, &rest()));
            }
            Operation::Action(action) => phrase.add(&action_phrase(action, &rest())),
            Operation::Let(..) => phrase.add(&format!("lets {}", rest())),
            Operation::Stop => phrase.add("stops"),
            Operation::If { .. } => phrase.open(&format!("if {}", rest().trim_start_matches("if ")), line.depth + 1),
            Operation::Repeat { .. } => phrase.open(&format!("{} times", rest()), line.depth + 1),
            Operation::For { .. } => phrase.open(&format!("for each {}", rest()), line.depth + 1),
            // A jump forward ends the first arm of an `if`, from inside it.
            Operation::Jump(target) if *target > index => {
                let goes_on = |next: &Line| sources.line(next.span) == sources.line(line.span);
                phrase.otherwise(line.depth, body.lines.get(index + 1).is_some_and(goes_on));
            }
            // A loop's jump back, and what no rule can hold.
            _ => {}
        }
    }
    phrase.close_blocks_deeper_than(0);
    if phrase.text.is_empty() { "does nothing".to_owned() } else { phrase.text }
}

/// A line without its keyword, the same whatever spaces and quotes the file was saved with.
pub fn after_first_word(sources: &Sources, span: Span) -> String {
    let rest = sources.text(span).trim_start_matches(|letter: char| letter.is_ascii_lowercase());
    rest.split_whitespace().collect::<Vec<_>>().join(" ").replace(['“', '”', '„'], "\"")
}

#[derive(Default)]
struct Phrase {
    text: String,
    /// What goes before the next line.
    joint: &'static str,
    /// The depth of the lines inside each open bracket.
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

    /// An `else if` opens no bracket of its own, so that a chain of them reads flat.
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

fn action_phrase(action: &Action, rest: &str) -> String {
    match action {
        Action::On(_, verb) => verb_phrase(verb, rest),
        Action::Alter(alteration) => alteration_phrase(alteration, rest),
        Action::Assign(..) => edit_phrase(Edit::Set, rest),
        Action::Append(..) => edit_phrase(Edit::Add, rest),
        Action::RemoveSelf => "removes itself".to_owned(),
        Action::Make(_) => format!("makes {rest}"),
        Action::Chase { .. } => format!("chases {rest}"),
    }
}

fn alteration_phrase(alteration: &Alteration, rest: &str) -> String {
    match alteration {
        Alteration::Prevent => "prevents it, stops the phase: no rule after it runs".to_owned(),
        Alteration::Scale(_) => format!("scales it by {rest}"),
        Alteration::Amount(_) => format!("sets its amount to {rest}"),
        Alteration::Absorb { .. } => format!("absorbs from it {rest}"),
        Alteration::Redirect { amount: None, .. } => format!("redirects it {rest}"),
        Alteration::Redirect { .. } => format!("redirects {rest}"),
        Alteration::Lasts(_) => format!("makes it last {rest}"),
        Alteration::Tag(_) => format!("tags it {rest}"),
    }
}

fn verb_phrase(verb: &Verb, rest: &str) -> String {
    let word = match verb {
        Verb::SetPool { edit, .. } | Verb::SetStat { edit, .. } => return edit_phrase(*edit, rest),
        Verb::SetLink { .. } => return edit_phrase(Edit::Set, rest),
        Verb::Deal(_) => "deals",
        Verb::Heal(_) => "heals",
        Verb::Raise(..) => "raises",
        Verb::Apply(_) => "applies",
        Verb::Remove { .. } | Verb::RemoveTagged(_) => "removes",
        Verb::Act { .. } => "orders",
        Verb::Recharge { .. } => "recharges",
        Verb::Interrupt => "interrupts",
        Verb::Revive(_) => "revives",
        Verb::Despawn => "despawns",
        Verb::Cue { .. } => "cues",
        Verb::Place(_) => "places",
        Verb::Move(_) => "moves",
        Verb::Halt => "halts",
    };
    format!("{word} {rest}")
}

fn edit_phrase(edit: Edit, rest: &str) -> String {
    let (name, value) = rest.split_once(' ').unwrap_or((rest, ""));
    match edit {
        Edit::Set => format!("sets {name} to {value}"),
        Edit::Add => format!("changes {name} by {value}"),
    }
}
