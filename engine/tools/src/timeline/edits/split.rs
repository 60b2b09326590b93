//! Splits an `advance` in two, so that the play does and checks what it did before.

use ledger_core::catalog::{Expectation, Line, NumberExpr, Operation, Step};
use ledger_core::syntax::Span;
use ledger_core::world::{duration_of, whole_ticks};
use rustc_hash::FxHashSet;

use super::{Replacement, expect_events, expectation_of, step_of};
use crate::timeline::Timeline;
use crate::timeline::source::{after_word, end_of_line};
use crate::timeline::view::{Position, StepKind};

/// An `advance` that has been cut at a tick.
pub struct Split {
    /// The steps that go before the cut.
    pub before: Vec<String>,
    /// The rest of the `advance`.
    pub after: String,
    /// The changes to the `expect event` lines that follow, which now see only the rest.
    pub later: Vec<Replacement>,
    /// Whether every later step is sure to have the result that it had.
    pub is_exact: bool,
}

impl Timeline {
    /// Cuts a top-level `advance` after so many of its ticks.
    pub(super) fn split(&self, step: u32, ticks: u64) -> Option<Split> {
        let index = self.own_line(step)?;
        let line = &self.script.body.lines[index];
        let Step::Advance { duration, .. } = step_of(line)? else { return None };
        let text = self.text_of(line.span);
        let (head, until) =
            after_word(text, "until").map_or((text, String::new()), |(head, until)| (head, format!(" until {until}")));
        let written = |ticks| self.narrator().duration(duration_of(ticks));
        let passed = written(ticks);
        let (before, after) = if let NumberExpr::Constant(whole) = *duration {
            let rest = written(whole_ticks(whole).saturating_sub(ticks));
            (vec![format!("advance {passed}{until}")], format!("advance {rest}{until}"))
        } else {
            // The length is worked out once, as it was: by the cut it may have changed, or it may be a roll.
            let (name, length) = (self.unused_name(), after_word(head, "advance")?.1);
            let first = format!("advance min({name}, {passed}){until}");
            (vec![format!("let {name} = {length}"), first], format!("advance {name} - {passed}{until}"))
        };
        let mut split = Split { before, after, later: Vec::new(), is_exact: true };
        self.share_events(step, ticks, &self.script.body.lines[index + 1..], &mut split);
        Some(split)
    }

    /// Shares out each `expect event` that is about the `advance` between its halves.
    fn share_events(&self, step: u32, ticks: u64, following: &[Line], split: &mut Split) {
        let steps = &self.recording.steps;
        let later_steps = steps.numbered().skip(step as usize).map(|(_, step)| step);
        let sees_it = later_steps.take_while(|step| step.outcome.is_none() && step.kind != StepKind::Advance);
        let mut watchers: FxHashSet<Span> = sees_it.map(|step| step.span).collect();

        let mut at_cut = self.checkpoints.replay(steps.moment(Position { step, ticks: Some(ticks) }));
        let mut at_end = self.checkpoints.replay(steps.moment(Position::after(step)));
        let is_adjacent = |line: &&Line| matches!(step_of(line), Some(Step::Expect { .. } | Step::Save));
        for (number, line) in (step + 1..).zip(following.iter().take_while(is_adjacent)) {
            let Some(Expectation::Events(pattern)) = expectation_of(line) else { continue };
            let early = at_cut.count_events(pattern);
            let late = at_end.count_events(pattern).saturating_sub(early);
            let has_failed = steps.get(number).kind == StepKind::Failed;
            if !has_failed || early == 0 {
                watchers.remove(&line.span);
            }
            if has_failed {
                continue;
            }
            if pattern.count.is_some() {
                let events = self.text_of(pattern.span);
                split.before.push(expect_events(early, events));
                split.later.extend((early > 0).then(|| (line.span, expect_events(late, events))));
            } else if late == 0 {
                let end = end_of_line(self.play_text(), line.span.end);
                split.before.push(self.text_of(Span { end, ..line.span }).to_owned());
                split.later.push(self.removal(line.span));
            }
        }
        let counts_events = |line: &&Line| matches!(expectation_of(line), Some(Expectation::Events(_)));
        let next = following.iter().find(|line| !matches!(line.operation, Operation::Enter(_)));
        let expects_fault = matches!(next.and_then(expectation_of), Some(Expectation::Fault));
        split.is_exact =
            !expects_fault && !following.iter().filter(counts_events).any(|line| watchers.contains(&line.span));
    }

    /// Finds a name for a `let` that the play's file does not use.
    fn unused_name(&self) -> String {
        let mut names = (1..).map(|number| format!("length{number}"));
        names.find(|name| !self.play_text().contains(name)).unwrap_or_default()
    }
}
