//! This module writes the listing as lines of text.

use std::fmt;
use std::sync::Arc;

use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::{ListedRule, Part, Pipeline};

/// A line names this many holders or appliers before it counts the rest.
const MAX_NAMES: usize = 12;

/// This is one line of a listing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListingLine {
    pub kind: LineKind,
    /// This is in levels of two spaces, which `text` does not hold.
    pub indent: u8,
    pub text: String,
    /// This is the rule or the archetype that the line is about.
    pub span: Option<Span>,
}

/// This says what a line of a listing is, so that it can be styled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineKind {
    Title,
    Stage,
    Rule,
    Detail,
    /// It has a span where an archetype lacks a layer, and none where all is well.
    Check,
}

impl Pipeline {
    /// Lays the listing out as lines.
    pub fn lines(&self) -> Vec<ListingLine> {
        let mut lines = Vec::new();
        let mut add = |kind, indent, text, span| lines.push(ListingLine { kind, indent, text, span });
        add(LineKind::Title, 0, self.title(), None);
        for stage in self.rules.chunk_by(|a, b| (a.part, &a.stage) == (b.part, &b.stage)) {
            add(LineKind::Stage, 0, heading(&stage[0]), None);
            for rule in stage {
                let ListedRule { effect, head, path, line, does, span, .. } = rule;
                add(LineKind::Rule, 1, format!("{effect}: {head} ({path}:{line})"), Some(*span));
                add(LineKind::Detail, 2, format!("{does}; {}", origins(rule)), Some(*span));
            }
        }
        for layer in &self.missing_layers {
            let text = format!("{} lacks {}, which {} holds", layer.archetype, layer.effect, layer.holder);
            add(LineKind::Check, 0, text, Some(layer.span));
        }
        if self.missing_layers.is_empty() {
            add(LineKind::Check, 0, "no archetype lacks a layer its like hold".to_owned(), None);
        }
        lines
    }

    fn title(&self) -> String {
        let rules = match self.rules.len() {
            0 => "no rules".to_owned(),
            1 => "1 rule".to_owned(),
            count => format!("{count} rules, in this order"),
        };
        format!("{}: a change to it meets {rules}", self.pool)
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().iter().try_for_each(|line| writeln!(f, "{}{}", "  ".repeat(line.indent.into()), line.text))
    }
}

fn heading(rule: &ListedRule) -> String {
    let part = match rule.part {
        Part::Blocks => "blocks",
        Part::Before => "before",
        Part::After => "after",
        Part::BeforeDeath => "before Death",
        Part::AfterDeath => "after Death",
    };
    match &rule.stage {
        Some(stage) => format!("{part}, at {stage}"),
        None if rule.part == Part::Blocks => format!("{part}, ahead of every rule"),
        None => format!("{part}, at no stage"),
    }
}

fn origins(rule: &ListedRule) -> String {
    let lists =
        [("held by", &rule.held_by), ("applied by", &rule.applied_by), ("may be applied by", &rule.may_be_applied_by)];
    let clauses: Vec<_> = lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(verb, list)| format!("{verb} {}", names(list)))
        .collect();
    if clauses.is_empty() { "nothing in the catalog holds or applies it".to_owned() } else { clauses.join("; ") }
}

fn names(names: &[Arc<str>]) -> String {
    match names.split_at_checked(MAX_NAMES) {
        Some((named, rest)) if !rest.is_empty() => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
