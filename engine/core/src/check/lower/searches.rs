//! This module checks and lowers searches.

use std::sync::Arc;

use super::{Context, Lowering};
use crate::catalog::{
    Binder, Condition, Guard, Leaf, LeafKind, LocalId, Script, Search, SearchLine, Seek, Type, ValueExpr,
};
use crate::syntax::tree::{self, Action, Expr, Name, SyntaxLine};
use crate::syntax::{Diagnostic, Span};

const DEFAULT_TRIES: i64 = 100_000;
/// A search keeps a few dozen bytes for each move that it tries, so this bounds its memory.
const MAX_TRIES: i64 = 10_000_000;
const MAX_DEPTH: i64 = 10_000;

/// This is one of the two parts of a search that hold [`SearchLine`]s.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Moves,
    Expects,
}

/// These are the `for` and `let` names above a line, each by the place where it is declared.
type Binders = Vec<(Span, LocalId)>;

impl Lowering<'_> {
    pub fn search(&mut self, written: &tree::Search, head: Span, setup: &[SyntaxLine<Action>]) -> Option<Script> {
        let tries = written.tries.as_ref();
        let tries = tries.map_or(Some(DEFAULT_TRIES), |tries| self.count(tries, "the number of tries", MAX_TRIES));
        self.setup(setup);
        self.refuse_stop(setup.iter().map(|line| (line.span, &line.kind)));
        let mut lines = written.lines.iter();
        let moves = lines.find_map(|line| self.line_above_moves(line));
        let opening = self.builder.body().clone();
        let Some((moves_span, depth, condition, moves)) = moves else {
            let is_readable = |line: &SyntaxLine<_>| !matches!(line.kind, tree::SearchLine::Step(Action::Missing));
            if !written.lines.is_empty() && written.lines.iter().all(is_readable) {
                let error = Diagnostic::error(head, "this search has no `moves`");
                self.report(error.hint("add a line such as `moves up to 10`, and under it what the player may do"));
            }
            return None;
        };
        let depth = self.count(depth, "the number of moves", MAX_DEPTH);
        let condition = condition.map(|condition| self.guard(condition, moves_span, "the `while` of `moves`"));
        let moves = self.search_block(moves, Part::Moves, &mut Vec::new());
        let (seek, expects) = self.lines_below_moves(lines.as_slice(), moves_span);
        let (tries, depth, body) = (tries? as u32, depth? as u32, std::mem::take(&mut self.builder).finish());
        let search = Some(Arc::new(Search { tries, depth, moves_span, condition, moves, seek, expects, body }));
        let tallies = std::mem::take(&mut self.tallies);
        Some(Script { title: written.title.clone(), span: head, body: opening, tallies, trial: None, search })
    }

    fn count(&mut self, expr: &Expr, what: &'static str, most: i64) -> Option<i64> {
        self.within(Context::constant(what), |lowering| lowering.whole_constant(expr, what, 1, most))
    }

    /// Lowers a step of the opening, or gives the parts of the `moves` line that ends it.
    fn line_above_moves<'t>(
        &mut self,
        line: &'t SyntaxLine<tree::SearchLine>,
    ) -> Option<(Span, &'t Expr, Option<&'t Expr>, &'t tree::Block)> {
        match &line.kind {
            tree::SearchLine::Moves { depth, condition, body } => {
                return Some((line.span, depth, condition.as_ref(), body));
            }
            tree::SearchLine::Seek { .. } => {
                self.report(Diagnostic::error(line.span, "`seek` belongs below the block of `moves`"));
            }
            tree::SearchLine::Step(action) => {
                self.refuse_stop([(line.span, action)].into_iter());
                self.statement(line.span, action, action);
            }
        }
        None
    }

    /// Reports each of these opening lines that is or holds a `stop`.
    fn refuse_stop<'t>(&mut self, lines: impl Iterator<Item = (Span, &'t Action)>) {
        for (span, action) in lines {
            let mut stops = false;
            action.walk(&mut |action| stops |= matches!(action, Action::Stop));
            if stops {
                let error = Diagnostic::error(span, "a `stop` here would end a search before its first move");
                self.report(error.hint("in an `action`, it ends only the action"));
            }
        }
    }

    fn lines_below_moves(
        &mut self,
        lines: &[SyntaxLine<tree::SearchLine>],
        moves_span: Span,
    ) -> (Option<Seek>, Vec<SearchLine>) {
        let (mut seek, mut first_seek, mut expects, mut binders) = (None, None, Vec::new(), Vec::new());
        let opening_names = self.scope.len();
        for line in lines {
            let only_one = |word: &str, first: Span| {
                Diagnostic::error(line.span, format!("a search has only one `{word}`"))
                    .label(first, "the first is here")
            };
            match (&line.kind, first_seek) {
                (tree::SearchLine::Moves { .. }, _) => self.report(only_one("moves", moves_span)),
                (tree::SearchLine::Seek { .. }, Some(first)) => self.report(only_one("seek", first)),
                (tree::SearchLine::Seek { is_highest, value }, None) => {
                    let references = self.findings.references.len();
                    (seek, first_seek) = (self.seek(*is_highest, value, line.span), Some(line.span));
                    if let Some(&(span, _)) = self.uses(references, &binders).first() {
                        let error = Diagnostic::error(span, "`seek` sees only the names from above `moves`");
                        self.report(error.hint("write the value out, or name it with a `formula`"));
                    }
                }
                (tree::SearchLine::Step(action), _) => {
                    expects.extend(self.search_line(line.span, action, Part::Expects, &mut binders));
                }
            }
        }
        self.scope.truncate(opening_names);
        (seek, expects)
    }

    fn seek(&mut self, is_highest: bool, written: &Expr, line: Span) -> Option<Seek> {
        let context = Context { may_preview: true, may_tally: true, ..steering("`seek`") };
        let value = self.within(context, |lowering| lowering.value(written))?;
        if !matches!(value.value_type(), Type::Number | Type::Duration) {
            let found = self.environment.describe(value.value_type());
            return self
                .fail(Diagnostic::error(written.span, format!("`seek` takes a number or a duration, not {found}")));
        }
        Some(Seek { is_highest, guard: Guard { value, text: written.span, line } })
    }

    fn search_block(&mut self, lines: &[SyntaxLine<Action>], part: Part, binders: &mut Binders) -> Vec<SearchLine> {
        let (names, outer_binders) = (self.scope.len(), binders.len());
        self.nesting += 1;
        let lines = lines.iter().filter_map(|line| self.search_line(line.span, &line.kind, part, binders)).collect();
        self.nesting -= 1;
        self.scope.truncate(names);
        binders.truncate(outer_binders);
        lines
    }

    fn search_line(&mut self, span: Span, action: &Action, part: Part, binders: &mut Binders) -> Option<SearchLine> {
        match action {
            Action::Missing => {
                self.statement(span, action, action);
                None
            }
            Action::If(branches) => {
                let branch = |branch: &tree::Branch| {
                    let condition = branch.condition.as_ref().map(|it| self.guard(it, branch.span, "a search's `if`"));
                    (condition, self.search_block(&branch.body, part, binders))
                };
                Some(SearchLine::If(branches.iter().map(branch).collect()))
            }
            Action::For { name, list, body } => {
                let (value, names) =
                    (self.within(steering("a search's `for`"), |it| it.list(list, None)), self.scope.len());
                let member_type = value.as_ref().map(|list| list.value_type().member());
                let guard = value.map(|value| Guard { value, text: list.span, line: span });
                let binder = self.binder(name, member_type, guard, binders);
                let body = self.search_block(body, part, binders);
                self.scope.truncate(names);
                binders.pop();
                Some(SearchLine::For(binder?, body))
            }
            Action::Let(binding) => {
                let (value, value_type) = self.within(steering("a search's `let`"), |it| it.bound_value(binding));
                let guard = value.map(|value| Guard { value, text: binding.value.span, line: span });
                self.binder(&binding.name, value_type, guard, binders).map(SearchLine::Let)
            }
            _ => match leaf_kind(action, part) {
                Ok(kind) => Some(SearchLine::Leaf(self.leaf(span, action, kind, binders))),
                Err((message, hint)) => self.fail(Diagnostic::error(span, message).hint(hint)),
            },
        }
    }

    fn guard(&mut self, condition: &Expr, line: Span, place: &'static str) -> Guard<Condition> {
        Guard { value: self.within(steering(place), |it| it.condition(condition)), text: condition.span, line }
    }

    fn binder(
        &mut self,
        name: &Name,
        value_type: Option<Type>,
        guard: Option<Guard<ValueExpr>>,
        binders: &mut Binders,
    ) -> Option<Binder> {
        let local = self.declare_local(name, name.span, value_type);
        binders.push((name.span, local));
        Some(Binder { name: name.text.as_str().into(), local, guard: guard? })
    }

    /// Lowers a move or an `expect` onto the end of the body. No other line sees the name that a `make` gives, since each
    /// move is made by itself.
    fn leaf(&mut self, span: Span, action: &Action, kind: LeafKind, binders: &Binders) -> Leaf {
        let (start, names) = (self.builder.body().lines.len(), self.scope.len());
        let references = self.findings.references.len();
        self.statement(span, action, action);
        self.scope.truncate(names);
        if let Action::Make { name, .. } = action {
            self.hide([name].into_iter(), "each move is made by itself, so no other line sees its names");
        }
        Leaf { span, lines: start..self.builder.body().lines.len(), uses: self.uses(references, binders), kind }
    }

    /// Lists where the binders have been named since there were so many references.
    fn uses(&self, references: usize, binders: &Binders) -> Vec<(Span, LocalId)> {
        let found = self.findings.references[references..].iter().filter_map(|reference| {
            let index = binders.binary_search_by_key(&reference.declaration, |binder| binder.0).ok()?;
            Some((reference.span, binders[index].1))
        });
        let mut uses: Vec<_> = found.collect();
        uses.sort_unstable();
        uses.dedup();
        uses
    }
}

/// Gives the context of an expression that steers a search. It cannot read `done`, which is no part of a state.
fn steering(place: &'static str) -> Context {
    Context { place, may_roll: false, in_body: false, ..Context::play() }
}

/// Says what sort of leaf a line is, or else why it cannot stand in this part, with a hint.
fn leaf_kind(action: &Action, part: Part) -> Result<LeafKind, (&'static str, &'static str)> {
    match (action, part) {
        (Action::Expect { .. }, Part::Expects) => Ok(LeafKind::Expect),
        (_, Part::Expects) => Err((
            "below its moves, a search only tests: with `expect`, and `for`, `if` and `let` around it",
            "a step that runs once goes above `moves`, and a move goes in its block",
        )),
        (Action::Expect { .. }, Part::Moves) => {
            Err(("an `expect` is not a move", "put it below the block, lined up with `moves`"))
        }
        (Action::Advance { until, .. }, Part::Moves) => Ok(LeafKind::Advance(until.as_ref().map(|until| until.span))),
        (
            Action::Repeat { .. }
            | Action::While { .. }
            | Action::Stop
            | Action::Save
            | Action::Load(_)
            | Action::Seed(_)
            | Action::Rolls(_),
            Part::Moves,
        ) => Err((
            "a move is an action, a `do` or an `advance`",
            "to make one move of other lines, put them in an `action` and `do` it",
        )),
        (_, Part::Moves) => Ok(LeafKind::Action),
    }
}
