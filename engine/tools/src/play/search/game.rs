//! This module plays a search's moves and tests its `expect` lines, on the runner that plays use.

use std::ops::Range;
use std::sync::Arc;

use ledger_core::catalog::{LeafKind, Script, Search, SearchLine, Type};
use ledger_core::journal::Level;
use ledger_core::number::Number;
use ledger_core::syntax::Span;
use ledger_core::world::UnitRef;

use super::meter::{Meter, Stopped};
use super::reach::{self, Bindings, GuardFault, Reached, Unreached};
use super::shrink::Goal;
use super::{Best, FoundPlay, SearchPlan, source, state};
use crate::play::{Failure, Runner};

/// A game is a search's rules of play: which moves are open, what each does, and what must hold.
pub struct Game<'a> {
    pub plan: &'a SearchPlan,
    pub search: &'a Search,
    pub meter: &'a Meter,
    /// This has the search's whole body as its own.
    script: Arc<Script>,
    tests_every_tick: bool,
    /// These are the `expect` lines, if every state reaches the same ones.
    fixed_expects: Option<Vec<Reached<'a>>>,
}

/// A breach is a failure, with what it takes to write a play that has it.
pub struct Breach<'a> {
    pub failure: Failure,
    pub culprit: Culprit<'a>,
    /// This is the tick at which it failed, if its move goes on after that.
    pub cut_tick: Option<u64>,
    /// This is the fingerprint of the world in which such a play ends.
    pub world: u128,
    pub names: UnitNames,
}

/// This is the line that failed.
pub enum Culprit<'a> {
    /// A step of the opening or of a move, which fails in a play as it stands.
    Step,
    Expect(Reached<'a>),
    /// The expression at this place had a fault.
    Guard(Span, Bindings<'a>),
}

/// This says why a sequence cannot go on.
pub enum Halt<'a> {
    Breach(Box<Breach<'a>>),
    Stopped(Stopped),
}

/// These are the units that the opening's names stand for, in one state.
pub type UnitNames = Vec<(Arc<str>, UnitRef)>;

/// This says which `expect` lines are tested.
#[derive(Clone, Copy)]
pub enum Tests {
    All,
    /// Only the one at this place, if there is one.
    Only(Span),
    /// None, as when moves are replayed that have passed them.
    None,
}

/// This is the state after the opening, and its failure if it has one.
pub struct Start {
    pub runner: Box<Runner>,
    pub failure: Option<Failure>,
}

/// This is what a search knows of a state besides its key.
#[derive(Clone, Copy)]
pub struct Standing {
    /// Its `while` holds.
    pub goes_on: bool,
    /// This is what `seek` reads, or 0.
    pub value: Number,
}

/// A walk is what came of playing a given sequence.
pub struct Walk<'a> {
    /// These are the moves that were made, up to and including any that failed.
    pub made: Vec<Made<'a>>,
    pub end: WalkEnd<'a>,
    pub runner: Box<Runner>,
}

/// This is a move of a walk, with what it takes to write it.
pub struct Made<'a> {
    pub reached: Reached<'a>,
    pub start_tick: u64,
    pub names: UnitNames,
}

/// This says how a walk ended.
pub enum WalkEnd<'a> {
    Breach(Box<Breach<'a>>),
    /// Every move was made, and this is what `seek` then reads.
    Value(Number),
    /// A move was not open, or was refused.
    Closed,
}

impl From<Stopped> for Halt<'_> {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

impl<'a> Game<'a> {
    pub fn new(plan: &'a SearchPlan, meter: &'a Meter) -> Self {
        let search = &*plan.search;
        let script = Arc::new(Script { body: search.body.clone(), ..Script::clone(&plan.script) });
        let fixed = |line: &'a SearchLine| match line {
            SearchLine::Leaf(leaf) => Some(Reached { leaf, bound: Bindings::default() }),
            _ => None,
        };
        let tests_every_tick = state::needs_every_tick(search, &plan.catalog);
        Self {
            plan,
            search,
            meter,
            script,
            tests_every_tick,
            fixed_expects: search.expects.iter().map(fixed).collect(),
        }
    }

    /// Runs the opening. With the journal on, failures have their causes.
    pub async fn start(&self, level: Level) -> Result<Start, Stopped> {
        let SearchPlan { catalog, script, sources, .. } = self.plan;
        let mut runner = Box::new(Runner::new(catalog.clone(), self.script.clone(), sources.clone(), level));
        self.run_lines(&mut runner, 0..script.body.lines.len(), Tests::None, false).await?;
        Ok(Start { failure: runner.take_failures().into_iter().next(), runner })
    }

    pub fn copy(&self, runner: &Runner) -> Box<Runner> {
        self.meter.count_bytes(runner.world().footprint());
        Box::new(runner.clone())
    }

    /// Lists the moves that are open in a state.
    pub fn open_moves(&self, runner: &mut Runner) -> Result<Vec<Reached<'a>>, Halt<'a>> {
        self.reach(runner, &self.search.moves)
    }

    /// Makes a move, and tests after each of its ticks and after its end. It gives false if the move is refused, and the
    /// runner is then good for nothing.
    pub async fn make(&self, runner: &mut Runner, open: &Reached<'a>, tests: Tests) -> Result<bool, Halt<'a>> {
        open.bound.apply(runner);
        let is_advance = matches!(open.leaf.kind, LeafKind::Advance(_));
        let in_tick = self.run_lines(runner, open.leaf.lines.clone(), tests, is_advance).await?;
        let is_refused = !is_advance && runner.was_refused();
        let cut_tick = runner.is_advancing().then_some(runner.world().state.now);
        // All that a refused move did is undone, but a fault is a mistake in the rules whatever comes of it.
        let counts = |failure: &Failure| !is_refused || failure.expected.is_none();
        let in_step = if runner.has_failed() { runner.take_failures().into_iter().find(counts) } else { None };
        match (in_tick.filter(|breach| counts(&breach.failure)), in_step) {
            (Some(mut breach), in_step) => {
                if cut_tick.is_none() && in_step.is_none() && self.fails_alike(runner, &breach.failure)? {
                    (breach.cut_tick, breach.world) = (None, state::world_fingerprint(runner));
                }
                Err(Halt::Breach(breach))
            }
            (None, Some(failure)) => {
                Err(Halt::Breach(Box::new(Breach { cut_tick, ..self.breach(runner, failure, Culprit::Step) })))
            }
            (None, None) if is_refused => Ok(false),
            (None, None) => self.test(runner, tests).map(|()| true),
        }
    }

    /// Tests the `expect` lines in a state.
    pub fn test(&self, runner: &mut Runner, tests: Tests) -> Result<(), Halt<'a>> {
        let listed;
        let expects = match (&self.fixed_expects, tests) {
            (_, Tests::None) => return Ok(()),
            (Some(fixed), _) => fixed,
            (None, _) => {
                listed = self.reach(runner, &self.search.expects)?;
                &listed
            }
        };
        let cost = runner.cost();
        let is_tested = |expect: &&Reached| !matches!(tests, Tests::Only(span) if span != expect.leaf.span);
        for expect in expects.iter().filter(is_tested) {
            expect.bound.apply(runner);
            if let Some(failure) = runner.test(&self.search.body.lines[expect.leaf.lines.start]) {
                return Err(Halt::Breach(Box::new(self.breach(runner, failure, Culprit::Expect(expect.clone())))));
            } else if runner.cost() - cost > crate::play::max_play_cost() {
                return Err(
                    Stopped::new(expect.leaf.span, "testing one state took more work than a play may do").into()
                );
            }
        }
        self.meter.count(runner.cost() - cost);
        Ok(())
    }

    /// Reads the `while` and the `seek` in a state.
    pub fn standing(&self, runner: &mut Runner) -> Result<Standing, Halt<'a>> {
        let (cost, bound) = (runner.cost(), Bindings::default());
        let mut read = || {
            let goes_on = self.search.condition.as_ref().map_or(Ok(true), |condition| {
                reach::read(runner, condition, &bound, |eval, condition, frame| eval.holds(condition, frame))
            })?;
            let value = self.search.seek.as_ref().map_or(Ok(Number::ZERO), |seek| {
                reach::read(runner, &seek.guard, &bound, |eval, value, frame| eval.value(value, frame).number())
            })?;
            Ok(Standing { goes_on, value })
        };
        let standing = read();
        self.meter.count(runner.cost() - cost);
        standing.map_err(|fault: Box<GuardFault<'a>>| self.guard_breach(runner, *fault))
    }

    /// Gives the moves that these choices stand for. Each is a place among the moves open at its turn.
    pub async fn moves_of(&self, start: &Start, choices: &[u32]) -> Result<Vec<Reached<'a>>, Stopped> {
        let (mut runner, mut moves) = (self.copy(&start.runner), Vec::new());
        for &choice in choices {
            moves.push(self.replay(&mut runner, choice).await?);
        }
        Ok(moves)
    }

    /// Makes again, with no tests, a move that has been made from this state before.
    pub async fn replay(&self, runner: &mut Runner, choice: u32) -> Result<Reached<'a>, Stopped> {
        let chosen = match self.open_moves(runner) {
            Ok(open) => open.into_iter().nth(choice as usize),
            Err(Halt::Breach(_)) => None,
            Err(Halt::Stopped(stopped)) => return Err(stopped),
        };
        let chosen = chosen.ok_or_else(|| Stopped::new(self.search.moves_span, "a move could not be made again"))?;
        chosen.bound.apply(runner);
        self.run_lines(runner, chosen.leaf.lines.clone(), Tests::None, false).await?;
        Ok(chosen)
    }

    /// Plays a sequence as the search would have, testing what the goal needs.
    pub async fn walk(&self, start: Start, moves: &[Reached<'a>], goal: &Goal) -> Result<Walk<'a>, Stopped> {
        let (Start { mut runner, failure }, mut made) = (start, Vec::new());
        let end = match failure {
            Some(failure) => WalkEnd::Breach(Box::new(self.breach(&mut runner, failure, Culprit::Step))),
            None => match self.follow(&mut runner, moves, goal, &mut made).await {
                Ok(value) => value.map_or(WalkEnd::Closed, WalkEnd::Value),
                Err(Halt::Breach(breach)) => WalkEnd::Breach(breach),
                Err(Halt::Stopped(stopped)) => return Err(stopped),
            },
        };
        Ok(Walk { made, end, runner })
    }

    pub fn best(&self, value: Number, play: FoundPlay) -> Option<Best> {
        let seek = self.search.seek.as_ref()?;
        Some(Best {
            is_highest: seek.is_highest,
            expression: source::one_line(self.plan.sources.text(seek.guard.text)),
            value,
            is_duration: seek.guard.value.value_type() == Type::Duration,
            shown: self.show_sought(value),
            play,
        })
    }

    /// Writes a value of the `seek`.
    pub fn show_sought(&self, value: Number) -> String {
        match self.search.seek.as_ref().map(|seek| seek.guard.value.value_type()) {
            Some(Type::Duration) => crate::play::show_duration(value, self.plan.catalog.rate),
            _ => value.to_string(),
        }
    }

    async fn follow(
        &self,
        runner: &mut Runner,
        moves: &[Reached<'a>],
        goal: &Goal,
        made: &mut Vec<Made<'a>>,
    ) -> Result<Option<Number>, Halt<'a>> {
        self.test(runner, goal.tests())?;
        let mut standing = self.standing(runner)?;
        for wanted in moves {
            let open = if standing.goes_on { self.open_moves(runner)? } else { Vec::new() };
            let Some(reached) = open.into_iter().find(|open| open.is_same(wanted)) else { return Ok(None) };
            let names = self.unit_names(runner);
            made.push(Made { reached: reached.clone(), start_tick: runner.world().state.now, names });
            if !self.make(runner, &reached, goal.tests()).await? {
                return Ok(None);
            }
            standing = self.standing(runner)?;
        }
        // The failure may be a fault in listing the next moves.
        if matches!(goal, Goal::Failure(_)) && standing.goes_on && moves.len() < self.search.depth as usize {
            self.open_moves(runner)?;
        }
        Ok(Some(standing.value))
    }

    /// Runs some lines of the body, and gives the first breach after a tick. With `stops_early`, it runs no tick after one
    /// in which anything failed.
    async fn run_lines(
        &self,
        runner: &mut Runner,
        lines: Range<usize>,
        tests: Tests,
        stops_early: bool,
    ) -> Result<Option<Box<Breach<'a>>>, Stopped> {
        let (mut first_breach, mut tests) = (None, tests);
        runner.go_to(lines.start);
        while runner.next_line() < lines.end {
            let (tick, cost) = (runner.world().state.now, runner.cost());
            runner.run_once(self.tests_every_tick && !matches!(tests, Tests::None));
            self.meter.count(runner.cost() - cost);
            if runner.report().stopped {
                let failure = runner.take_failures().pop().unwrap_or_default();
                let reason = failure.message.trim_start_matches("the play was stopped: ");
                return Err(Stopped::new(failure.span, &format!("in one sequence, {reason}")));
            }
            let now = runner.world().state.now;
            match if now > tick && !runner.has_failed() { self.test(runner, tests) } else { Ok(()) } {
                Ok(()) => {}
                Err(Halt::Stopped(stopped)) => return Err(stopped),
                Err(Halt::Breach(mut breach)) => {
                    breach.cut_tick = Some(now);
                    (first_breach, tests) = (Some(breach), Tests::None);
                }
            }
            if stops_early && now > tick && (first_breach.is_some() || runner.has_failed()) {
                break;
            }
            self.meter.check(self.plan.script.span).await?;
        }
        Ok(first_breach)
    }

    /// Says whether a line that failed at a tick still fails in the same words.
    fn fails_alike(&self, runner: &mut Runner, failure: &Failure) -> Result<bool, Stopped> {
        match self.test(runner, Tests::Only(failure.span)) {
            Ok(()) => Ok(false),
            Err(Halt::Breach(again)) => {
                Ok(again.failure.span == failure.span && again.failure.message == failure.message)
            }
            Err(Halt::Stopped(stopped)) => Err(stopped),
        }
    }

    fn reach(&self, runner: &mut Runner, lines: &'a [SearchLine]) -> Result<Vec<Reached<'a>>, Halt<'a>> {
        let cost = runner.cost();
        let reached = reach::reach(runner, lines);
        self.meter.count(runner.cost() - cost + reached.as_ref().map_or(0, Vec::len) as u64);
        reached.map_err(|unreached| match unreached {
            Unreached::Fault(fault) => self.guard_breach(runner, *fault),
            Unreached::Stopped(stopped) => Halt::Stopped(stopped),
        })
    }

    fn guard_breach(&self, runner: &mut Runner, fault: GuardFault<'a>) -> Halt<'a> {
        Halt::Breach(Box::new(self.breach(runner, fault.failure, Culprit::Guard(fault.text, fault.bound))))
    }

    fn breach(&self, runner: &mut Runner, failure: Failure, culprit: Culprit<'a>) -> Breach<'a> {
        Breach {
            failure,
            culprit,
            cut_tick: None,
            world: state::world_fingerprint(runner),
            names: self.unit_names(runner),
        }
    }

    fn unit_names(&self, runner: &mut Runner) -> UnitNames {
        let (next_line, opening_lines) = (runner.next_line(), self.plan.script.body.lines.len());
        self.meter.count(opening_lines as u64 / 8);
        runner.go_to(opening_lines);
        let names = runner.named_units();
        runner.go_to(next_line);
        names
    }
}
