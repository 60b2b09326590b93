//! This module decides which state to try next, and remembers those that have been reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use ledger_core::journal::Level;
use ledger_core::number::Number;
use rustc_hash::FxHashMap;

use super::game::{Game, Halt, Start, Tests};
use super::meter::Stopped;
use super::refusals::Refusals;
use super::snapshots::{Snapshot, Soonest, Trail};
use super::state::{StateKey, StateReader};
use super::{SearchEnding, SearchReport};
use crate::play::{Failure, Runner};

/// This says how exploring ended.
pub enum Ending {
    Passed(SearchEnding),
    /// These choices lead to this failure.
    Failed(Vec<u32>, Box<Failure>),
}

/// A node is a state, as the last move of the sequence that reached it. The first node is the start.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    /// This is the move's place among those that are open in the parent.
    choice: u32,
    depth: u16,
    /// Its state has since been reached in fewer moves.
    is_outdone: bool,
}

/// A turn is a node's place in the queue: most promising first, then with fewest moves, then first found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// This is what `seek` reads, turned so that lower is better.
    rank: Number,
    depth: u16,
    node: u32,
}

/// An explorer holds a few dozen bytes for each state, and a bounded number of worlds.
pub struct Explorer<'g, 'a> {
    game: &'g Game<'a>,
    reader: StateReader,
    nodes: Vec<Node>,
    /// This has the node with the fewest moves for each state.
    seen: FxHashMap<StateKey, u32>,
    queue: BinaryHeap<Reverse<Turn>>,
    soonest: Soonest<Turn>,
    trail: Trail,
    refusals: Refusals<'a>,
    best: Option<Turn>,
    deepest: u32,
    /// This is the seed, once a move has drawn.
    seed: Option<u64>,
    /// This is the node whose moves are being tried, and the choice that is being made.
    place: (u32, Option<u32>),
}

impl<'g, 'a> Explorer<'g, 'a> {
    pub fn new(game: &'g Game<'a>) -> Self {
        Self {
            game,
            reader: StateReader::new(game.plan),
            nodes: Vec::new(),
            seen: FxHashMap::default(),
            queue: BinaryHeap::new(),
            soonest: Soonest::new(game.plan.snapshot_bytes),
            trail: Trail::new(game.plan.snapshot_bytes),
            refusals: Refusals::default(),
            best: None,
            deepest: 0,
            seed: None,
            place: (0, None),
        }
    }

    pub async fn run(&mut self) -> Result<Ending, Stopped> {
        let Start { runner, failure } = self.game.start(Level::Off).await?;
        if let Some(failure) = failure {
            return Ok(Ending::Failed(Vec::new(), Box::new(failure)));
        }
        match self.explore(runner).await {
            Ok(ending) => Ok(Ending::Passed(ending)),
            Err(Halt::Stopped(stopped)) => Err(stopped),
            Err(Halt::Breach(breach)) => {
                let mut choices = self.choices(self.place.0);
                choices.extend(self.place.1);
                Ok(Ending::Failed(choices, Box::new(breach.failure)))
            }
        }
    }

    /// Gives the choices that lead to the best value of the `seek`, and that value.
    pub fn best(&self) -> Option<(Vec<u32>, Number)> {
        let best = self.best.filter(|_| self.game.search.seek.is_some())?;
        Some((self.choices(best.node), self.turned(best.rank)))
    }

    pub fn report(&self, ending: SearchEnding) -> SearchReport {
        let (tried, states, max_depth) = (self.game.meter.tried.get(), self.seen.len() as u32, self.game.search.depth);
        let has_passed = matches!(ending, SearchEnding::Exhausted | SearchEnding::OutOfTries { .. });
        let always_refused = if has_passed { self.refusals.list(self.game.plan) } else { Vec::new() };
        SearchReport {
            ending,
            always_refused,
            tried,
            states,
            deepest: self.deepest,
            max_depth,
            best: None,
            seed: self.seed,
        }
    }

    async fn explore(&mut self, mut start: Box<Runner>) -> Result<SearchEnding, Halt<'a>> {
        let Game { search, meter, .. } = *self.game;
        self.game.test(&mut start, Tests::All)?;
        self.arrive(self.game.copy(&start), Node { parent: 0, choice: 0, depth: 0, is_outdone: false })?;
        while let Some(Reverse(turn)) = self.queue.pop() {
            let kept = self.soonest.take(&turn);
            if self.nodes[turn.node as usize].is_outdone {
                continue;
            }
            let mut from = match kept {
                Some(snapshot) => snapshot,
                None => self.restore(turn.node, &start).await?,
            };
            self.place = (turn.node, None);
            for (choice, open) in (0..).zip(self.game.open_moves(&mut from.runner)?) {
                if meter.tried.get() == search.tries {
                    return Ok(SearchEnding::OutOfTries { complete_depth: self.complete_depth(turn) });
                }
                meter.tried.set(meter.tried.get() + 1);
                (self.place.1, self.deepest) = (Some(choice), self.deepest.max(u32::from(turn.depth) + 1));
                let mut runner = self.game.copy(&from.runner);
                let is_made = self.game.make(&mut runner, &open, Tests::All).await;
                if self.seed.is_none() && runner.world().scratch.dice != from.runner.world().scratch.dice {
                    self.seed = Some(start.world().scratch.dice.seed);
                }
                let is_made = is_made?;
                self.refusals.note(&open, is_made);
                if is_made {
                    self.arrive(runner, Node { parent: turn.node, choice, depth: turn.depth + 1, is_outdone: false })?;
                }
            }
            self.trail.offer(turn.node, turn.depth.into(), from);
            meter.check(self.game.plan.script.span).await?;
        }
        Ok(SearchEnding::Exhausted)
    }

    /// Notes a state that has passed its tests, and queues it unless it was already reached in as few moves.
    fn arrive(&mut self, mut runner: Box<Runner>, node: Node) -> Result<(), Halt<'a>> {
        let ((key, bytes), index) = (self.reader.read(&runner), self.nodes.len() as u32);
        self.game.meter.count_bytes(bytes);
        match self.seen.entry(key) {
            Entry::Occupied(known) if self.nodes[*known.get() as usize].depth <= node.depth => return Ok(()),
            Entry::Occupied(mut known) => self.nodes[known.insert(index) as usize].is_outdone = true,
            Entry::Vacant(new) => _ = new.insert(index),
        }
        self.nodes.push(node);
        let standing = self.game.standing(&mut runner)?;
        let turn = Turn { rank: self.turned(standing.value), depth: node.depth, node: index };
        self.best = Some(self.best.map_or(turn, |best| best.min(turn)));
        if standing.goes_on && u32::from(node.depth) < self.game.search.depth {
            self.queue.push(Reverse(turn));
            self.soonest.offer(turn, Snapshot { runner, bytes });
        }
        Ok(())
    }

    /// Reaches a node's state again, from the nearest state before it that has been kept.
    async fn restore(&mut self, node: u32, start: &Runner) -> Result<Snapshot, Stopped> {
        let (mut missing, mut at) = (Vec::new(), node);
        let mut runner = loop {
            let Node { parent, depth, .. } = self.nodes[at as usize];
            match self.trail.get(at, depth.into()) {
                Some(kept) => break self.game.copy(kept),
                None if at == 0 => break self.game.copy(start),
                None => missing.push(std::mem::replace(&mut at, parent)),
            }
        };
        while let Some(next) = missing.pop() {
            let Node { choice, depth, .. } = self.nodes[next as usize];
            self.game.replay(&mut runner, choice).await?;
            // A copy costs more than a move, and those far from the end are seldom wanted.
            if missing.len().is_power_of_two() {
                let snapshot = self.snapshot(self.game.copy(&runner));
                self.trail.offer(next, depth.into(), snapshot);
            }
        }
        Ok(self.snapshot(runner))
    }

    fn snapshot(&mut self, runner: Box<Runner>) -> Snapshot {
        let (_, bytes) = self.reader.read(&runner);
        self.game.meter.count_bytes(bytes);
        Snapshot { runner, bytes }
    }

    fn choices(&self, node: u32) -> Vec<u32> {
        let ancestors = std::iter::successors(Some(node), |&node| Some(self.nodes.get(node as usize)?.parent));
        let mut choices: Vec<_> =
            ancestors.take_while(|&node| node != 0).map(|node| self.nodes[node as usize].choice).collect();
        choices.reverse();
        choices
    }

    /// Gives the length up to which every sequence has been tried, in the middle of this turn.
    fn complete_depth(&self, turn: Turn) -> u32 {
        let waiting = self.queue.iter().filter(|waiting| !self.nodes[waiting.0.node as usize].is_outdone);
        waiting.map(|waiting| waiting.0.depth).fold(turn.depth, u16::min).into()
    }

    /// Turns a value of the `seek` into a rank, or back.
    fn turned(&self, value: Number) -> Number {
        if self.game.search.seek.as_ref().is_some_and(|seek| seek.is_highest) { -value } else { value }
    }
}
