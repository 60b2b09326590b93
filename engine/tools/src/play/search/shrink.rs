//! This module drops the moves that a sequence does not need.

use ledger_core::number::Number;

use super::game::{Game, Start, Tests, WalkEnd};
use super::reach::Reached;
use crate::play::Failure;

/// Shrinking ends after about this much work, with the shortest sequence so far.
const MAX_SHRINK_WORK: u64 = 600_000_000;
/// In a sequence of up to this many moves, every pair is tried, such as a purchase and its sale.
const MAX_MOVES_FOR_PAIRS: usize = 64;

/// A goal is what a shorter sequence must still come to.
pub enum Goal {
    /// The same `expect` fails, or the same line has the same fault.
    Failure(Box<Failure>),
    /// Nothing fails, and the `seek` reads this.
    Value(Number),
}

impl Goal {
    pub fn tests(&self) -> Tests {
        match self {
            Self::Failure(failure) => Tests::Only(failure.span),
            Self::Value(_) => Tests::All,
        }
    }

    fn is_met(&self, end: &WalkEnd) -> bool {
        match (self, end) {
            (Self::Failure(wanted), WalkEnd::Breach(breach)) => {
                let (found, are_expects) =
                    (&breach.failure, wanted.expected.is_some() && breach.failure.expected.is_some());
                wanted.span == found.span && (are_expects || wanted.message == found.message)
            }
            (Self::Value(wanted), WalkEnd::Value(found)) => wanted == found,
            _ => false,
        }
    }
}

/// Drops runs of moves, single moves and pairs, until none can go.
pub async fn shrink<'a>(game: &Game<'a>, start: &Start, moves: Vec<Reached<'a>>, goal: &Goal) -> Vec<Reached<'a>> {
    let mut shrinker = Shrinker { game, start, goal, moves, max_spent: game.meter.spent() + MAX_SHRINK_WORK };
    loop {
        let length = shrinker.moves.len();
        shrinker.drop_runs().await;
        if shrinker.moves.len() == length && !shrinker.drop_pair().await {
            return shrinker.moves;
        }
    }
}

/// A shrinker holds the shortest sequence that is known to meet the goal.
struct Shrinker<'s, 'a> {
    game: &'s Game<'a>,
    start: &'s Start,
    goal: &'s Goal,
    moves: Vec<Reached<'a>>,
    max_spent: u64,
}

impl Shrinker<'_, '_> {
    /// Tries long runs first. Short ones are tried at every place, since a loop of moves can begin anywhere.
    async fn drop_runs(&mut self) {
        let mut length = self.moves.len();
        while length > 0 {
            let (mut first, is_short) = (0, length <= 8);
            while first + length <= self.moves.len() {
                if !self.try_without(|index| (first..first + length).contains(&index)).await {
                    first += if is_short { 1 } else { length };
                }
            }
            length = if is_short { length - 1 } else { (length / 2).max(8) };
        }
    }

    async fn drop_pair(&mut self) -> bool {
        let count = if self.moves.len() <= MAX_MOVES_FOR_PAIRS { self.moves.len() } else { 0 };
        for (first, second) in (0..count).flat_map(|first| (first + 2..count).map(move |second| (first, second))) {
            if self.try_without(|index| index == first || index == second).await {
                return true;
            }
        }
        false
    }

    /// Drops some moves, if the rest still meet the goal.
    async fn try_without(&mut self, is_dropped: impl Fn(usize) -> bool) -> bool {
        if self.game.meter.spent() > self.max_spent {
            return false;
        }
        let kept = self.moves.iter().enumerate().filter(|(index, _)| !is_dropped(*index));
        let kept: Vec<_> = kept.map(|(_, reached)| reached.clone()).collect();
        self.game.meter.count(kept.len() as u64 / 8);
        let start = Start { runner: self.game.copy(&self.start.runner), failure: None };
        let Ok(walk) = self.game.walk(start, &kept, self.goal).await else { return false };
        let is_met = self.goal.is_met(&walk.end);
        if is_met {
            self.moves = walk.made.into_iter().map(|made| made.reached).collect();
        }
        is_met
    }
}
