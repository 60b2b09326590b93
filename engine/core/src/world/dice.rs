//! Random streams. Saves and replays rely on every detail here, so none may change.

use std::collections::VecDeque;

use rand_core::RngCore;
use rand_pcg::Pcg32;

use super::state::UnitRef;
use crate::number::Number;

/// A world's random streams, and the draws that a play has queued.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dice {
    pub seed: u64,
    /// Draws that were rigged, next first.
    pub queued: VecDeque<Number>,
    /// The play's own stream, then one for each unit's slot. Each is made at its first draw.
    streams: Vec<Option<Stream>>,
    /// Whether every draw is 0.5.
    is_fixed: bool,
}

/// The random numbers of one unit, or of a play's own steps.
#[derive(Clone, Debug, PartialEq)]
struct Stream {
    /// The unit's number, or 0 for the play.
    owner: u32,
    generator: Pcg32,
    draws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Makes dice whose every draw is 0.5, for a description or a preview.
    pub fn fixed() -> Self {
        Self { is_fixed: true, ..Self::default() }
    }

    pub fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.streams.clear();
    }

    /// Queues a draw, held to the range that a real one has.
    pub fn rig(&mut self, draw: Number) {
        self.queued.push_back(draw.clamp(Number::ZERO, Number::from_millionths(Number::SCALE - 1)));
    }

    /// Draws a number from 0 up to but not including 1.
    #[inline]
    pub fn draw(&mut self, holder: Option<UnitRef>) -> Number {
        if let Some(rigged) = self.queued.pop_front() {
            return rigged;
        }
        let (index, owner) = place(holder);
        let stream = match self.streams.get_mut(index) {
            Some(Some(stream)) if stream.owner == owner => stream,
            _ if self.is_fixed => return Number::from_millionths(Number::SCALE / 2),
            _ => self.start_stream(holder),
        };
        stream.draws = stream.draws.wrapping_add(1);
        Number::from_millionths((i64::from(stream.generator.next_u32()) * Number::SCALE) >> 32)
    }

    /// How many draws a stream has given: with the seed, all its state.
    pub fn draws(&self, holder: Option<UnitRef>) -> u64 {
        let (index, owner) = place(holder);
        let stream = self.streams.get(index).and_then(Option::as_ref);
        stream.filter(|stream| stream.owner == owner).map_or(0, |stream| stream.draws)
    }

    /// Moves an unused stream on as if it had given this many draws.
    pub fn skip(&mut self, holder: Option<UnitRef>, draws: u64) {
        if draws > 0 {
            let stream = self.start_stream(holder);
            stream.generator.advance(draws);
            stream.draws = draws;
        }
    }

    /// Starts a stream, in the place of any that the slot's last unit left.
    #[cold]
    fn start_stream(&mut self, holder: Option<UnitRef>) -> &mut Stream {
        let (index, owner) = place(holder);
        if self.streams.len() <= index {
            self.streams.resize(index + 1, None);
        }
        let generator = Pcg32::new(derive_seed(self.seed, owner.into()), owner.into());
        self.streams[index].insert(Stream { owner, generator, draws: 0 })
    }
}

/// Gives a stream's index and its owner's number.
#[inline]
fn place(holder: Option<UnitRef>) -> (usize, u32) {
    holder.map_or((0, 0), |unit| (unit.index() + 1, unit.number.0.get()))
}

/// A seed for one of many streams or runs, unrelated to its neighbours'.
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    xxhash_rust::xxh64::xxh64(&index.to_le_bytes(), seed)
}
