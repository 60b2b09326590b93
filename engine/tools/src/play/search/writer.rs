//! This module writes a sequence of moves as a play.

use std::collections::BTreeMap;

use ledger_core::catalog::{Action, LeafKind, NameType, Operation, Value};
use ledger_core::check::check;
use ledger_core::journal::Level;
use ledger_core::number::Number;
use ledger_core::syntax::{FileKind, Span};
use ledger_core::world::duration_of;

use super::game::{Culprit, Game, Made, UnitNames, Walk, WalkEnd};
use super::meter::Stopped;
use super::reach::{Binding, Bindings, Reached};
use super::source::{self, Edit, SearchFile};
use super::{FoundPlay, state};
use crate::ide;
use crate::play::{Runner, Stop, Until, show_duration};

/// The play that is written is run this much work at a time.
const SLICE_WORK: u64 = 1000;

/// This says how the names of `for` and `let` lines are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Their values stand in their places, as in `act hero Fireball at ogre`. A value can mean something else there, as
    /// when a `let` has its name, so this style is kept only if the play is seen to do the same.
    Plain,
    /// Each is worked out again, as the search did, in a block of its own.
    Exact,
}

/// A writer turns one walk into text.
pub struct Writer<'w, 'a> {
    game: &'w Game<'a>,
    walk: &'w Walk<'a>,
    file: SearchFile<'a>,
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(game: &'w Game<'a>, walk: &'w Walk<'a>) -> Self {
        Self { game, walk, file: SearchFile::new(game.plan) }
    }

    pub async fn write(&self) -> Result<FoundPlay, Stopped> {
        let plain = self.play(Style::Plain);
        Ok(if self.does_the_same(&plain).await? { plain } else { self.play(Style::Exact) })
    }

    fn play(&self, style: Style) -> FoundPlay {
        let (mut copies, last) = (String::new(), self.walk.made.len().saturating_sub(1));
        let cut_tick = if let WalkEnd::Breach(breach) = &self.walk.end { breach.cut_tick } else { None };
        let write_move = |(index, made): (usize, &Made)| match cut_tick.filter(|_| index == last) {
            Some(tick) => self.cut_move(made, tick, style, &mut copies),
            None => self.leaf(&made.reached, &made.names, Vec::new(), style),
        };
        let moves: Vec<String> = self.walk.made.iter().enumerate().map(write_move).collect();

        let kind = if matches!(self.walk.end, WalkEnd::Breach(_)) { "found" } else { "best" };
        let title = self.game.plan.script.title.replace(['"', '»'], "'");
        let mut text = format!("{copies}play \"{kind}: {title}\"\n{}", self.file.opening());
        let ending = self.ending(style);
        for line in moves.iter().chain(&ending).flat_map(|lines| lines.lines()) {
            text.extend([self.file.indent(), line, "\n"]);
        }
        let formatted = |text: String| ide::format(&text, FileKind::Play).unwrap_or(text);
        FoundPlay {
            moves,
            needs: formatted(self.file.needs(&text)),
            text: formatted(text),
            search_end: self.file.search_end(),
        }
    }

    /// Writes the line that fails, or the one that expects the best value. A step that fails needs none.
    fn ending(&self, style: Style) -> Option<String> {
        match &self.walk.end {
            WalkEnd::Breach(breach) => match &breach.culprit {
                Culprit::Step => None,
                Culprit::Expect(expect) => Some(self.leaf(expect, &breach.names, Vec::new(), style)),
                // It may read a tally, which a `let` may not.
                Culprit::Guard(text, _) if self.game.search.seek.as_ref().is_some_and(|it| it.guard.text == *text) => {
                    Some(format!("expect ({0}) = ({0})", self.text(*text)))
                }
                Culprit::Guard(text, bound) => {
                    Some(self.after_lets(bound, format!("let _faulty = {}", self.text(*text)), false))
                }
            },
            WalkEnd::Value(value) => {
                let sought = self.text(self.game.search.seek.as_ref()?.guard.text);
                let sought = if style == Style::Plain { sought } else { format!("({sought})") };
                Some(format!("expect {sought} = {}", self.game.show_sought(*value)))
            }
            WalkEnd::Closed => None,
        }
    }

    /// Writes a move as far as a tick in the middle of it. A `do` then needs copies of its actions.
    fn cut_move(&self, made: &Made, tick: u64, style: Style, copies: &mut String) -> String {
        let (leaf, time) = (made.reached.leaf, self.duration(duration_of(tick)));
        let edits = match leaf.kind {
            LeafKind::Advance(_) if style == Style::Plain => {
                return format!("advance {}", self.duration(duration_of(tick - made.start_tick)));
            }
            LeafKind::Advance(until) => source::end_advance(leaf.span, until, &time),
            LeafKind::Action | LeafKind::Expect => {
                let (actions, renaming) = self.file.cut_short(leaf.span, &time).unzip();
                *copies = actions.unwrap_or_default();
                Vec::from_iter(renaming)
            }
        };
        self.leaf(&made.reached, &made.names, edits, style)
    }

    /// Writes a move or an `expect`, with these edits made in it.
    fn leaf(&self, reached: &Reached, names: &UnitNames, mut edits: Vec<Edit>, style: Style) -> String {
        let Reached { leaf, bound } = reached;
        let value_in_place = |&(span, local): &(Span, _)| {
            let binding = bound.newest_first().find(|binding| binding.binder.local == local)?;
            Some((source::range(span), self.literal(&binding.value, names)?))
        };
        let values: Option<Vec<Edit>> = leaf.uses.iter().map(value_in_place).collect();
        let first_line = self.game.search.body.lines.get(leaf.lines.start);
        let declares = first_line.is_some_and(|line| matches!(line.operation, Operation::Action(Action::Make(_))));
        match values.filter(|_| style == Style::Plain || (leaf.uses.is_empty() && !declares)) {
            Some(values) => {
                edits.extend(values);
                self.file.line(leaf.span, edits)
            }
            None => self.after_lets(bound, self.file.line(leaf.span, edits), style == Style::Exact),
        }
    }

    /// Writes a line below a `let` for each name that it sees. In a block, they hide no name from later lines.
    fn after_lets(&self, bound: &Bindings, line: String, in_block: bool) -> String {
        let write_let = |Binding { binder, position, .. }: &Binding| match position {
            Some(position) => format!("let {} = ({})[{position}]", binder.name, self.text(binder.guard.text)),
            None => self.text(binder.guard.line),
        };
        let mut lines: Vec<String> = [line].into_iter().chain(bound.newest_first().map(write_let)).collect();
        lines.extend(in_block.then(|| "if true".to_owned()));
        lines.reverse();
        lines.join(if in_block { "\n  " } else { "\n" })
    }

    /// Writes a value, unless it is a unit that has no name, or something else that cannot be typed.
    fn literal(&self, value: &Value, names: &UnitNames) -> Option<String> {
        let signed = |number: Number, text: String| if number < Number::ZERO { format!("({text})") } else { text };
        let list = |members: Option<Vec<String>>| Some(format!("[{}]", members?.join(", ")));
        Some(match value {
            Value::Number(number) => signed(*number, number.to_string()),
            Value::Duration(ticks) => signed(*ticks, self.duration(*ticks)),
            Value::Truth(truth) => truth.to_string(),
            Value::Text(text) if !text.contains(['"', '\n', '\r']) => format!("\"{text}\""),
            Value::Unit(None) | Value::Name(_, None) => "none".to_owned(),
            Value::Unit(Some(unit)) => names.iter().find(|named| named.1.number == unit.number)?.0.to_string(),
            Value::Point(Some(point)) if point.z == Number::ZERO => format!("point({}, {})", point.x, point.y),
            Value::Point(Some(point)) => format!("point({}, {}, {})", point.x, point.y, point.z),
            Value::Name(name_type, Some(index)) => self.name(*name_type, *index),
            Value::Group(units) => list(units.iter().map(|&it| self.literal(&Value::Unit(Some(it)), names)).collect())?,
            Value::List(_, members) => list(members.iter().map(|member| self.literal(member, names)).collect())?,
            Value::Text(_) | Value::Point(None) => return None,
        })
    }

    fn name(&self, name_type: NameType, index: u32) -> String {
        let catalog = &self.game.plan.catalog;
        let name = &catalog.name_of(name_type, index).text;
        match name_type {
            NameType::Row(table) if name.starts_with(|first: char| first.is_ascii_digit()) => {
                format!("{}[{name}]", catalog.tables[table].name)
            }
            NameType::Row(table) => format!("{}.{name}", catalog.tables[table].name),
            _ => name.to_string(),
        }
    }

    fn duration(&self, ticks: Number) -> String {
        show_duration(ticks, self.game.plan.catalog.rate)
    }

    fn text(&self, span: Span) -> String {
        self.file.line(span, Vec::new())
    }

    /// Checks a play in the place of the search's file and runs it. It must end in the same world, with the same verdict.
    async fn does_the_same(&self, play: &FoundPlay) -> Result<bool, Stopped> {
        let (sources, head) = (&self.game.plan.sources, self.game.plan.script.span);
        let mut files: BTreeMap<_, _> = sources.iter().map(|(_, it)| (it.path.clone(), it.text.clone())).collect();
        files.insert(sources.path(head).to_owned(), play.file(self.file.catalog()));
        let compilation = check(sources.path(head), &files);
        let Some((catalog, script)) = compilation.catalog.zip(compilation.plays.and_then(|mut plays| plays.pop()))
        else {
            return Ok(false);
        };
        let mut runner = Runner::new(catalog, script, compilation.sources, Level::Off);
        while runner.run(Until { work: SLICE_WORK, ..Until::END }, &mut |_, _, _| {}) != Stop::Finished {
            self.game.meter.count(SLICE_WORK);
            self.game.meter.check(head).await?;
        }
        let (world, passes) = match &self.walk.end {
            WalkEnd::Breach(breach) => (breach.world, false),
            _ => (state::world_fingerprint(&self.walk.runner), true),
        };
        Ok(state::world_fingerprint(&runner) == world && runner.report().passed() == passes)
    }
}
