//! Keeps the latest commands as lines of a play, with the saves that they can start from.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::Arc;

use ledger_core::world::World;

use super::line::name_of_unit;
use super::{Line, MAX_UNITS_NAMED};

/// The time that is kept is cut into this many segments. One more is being written.
const SEGMENTS: u64 = 4;
/// A segment ends early once its lines take this many bytes.
const MAX_SEGMENT_BYTES: usize = 1 << 20;
/// Lines are sealed into shared chunks of this size, so that a snapshot copies few of them.
const CHUNK_BYTES: usize = 16 << 10;

/// A recorder holds the last segments of a game. A clone shares nearly all of it, so each snapshot keeps one.
#[derive(Clone)]
pub struct Recorder {
    /// This is how much time is to be kept.
    pub ticks: u64,
    /// These are oldest first. There are none until something happens.
    segments: VecDeque<Segment>,
    /// These are the newest lines of the last segment.
    tail: String,
    /// The lines so far lead up to this tick. The time since then is written when the next line is.
    written_tick: u64,
}

/// A segment is a save, and the lines that follow it.
#[derive(Clone)]
struct Segment {
    tick: u64,
    save: Arc<[u8]>,
    /// These are the names of the units in the save, or of the oldest in a crowd.
    units: Arc<[String]>,
    chunks: Vec<Arc<str>>,
    bytes: usize,
}

impl Recorder {
    pub fn new(ticks: u64) -> Self {
        Self { ticks, segments: VecDeque::new(), tail: String::new(), written_tick: 0 }
    }

    /// Drops all that was kept, since the world is about to change in a way that no line says.
    pub fn restart(&mut self) {
        self.segments.clear();
        self.tail.clear();
    }

    /// Adds the line of a command that is about to run in this world.
    #[cold]
    #[inline(never)]
    pub fn note(&mut self, world: &World, write: impl for<'a, 'w> FnOnce(&'a mut Line<'w>) -> &'a mut Line<'w>) {
        self.keep_up(world);
        self.write_time(world.state.now);
        if !write(&mut Line::new(world, &mut self.tail)).end() {
            self.restart();
        } else if self.tail.len() >= CHUNK_BYTES {
            self.seal();
        }
    }

    /// Runs every tick up to this one, stopping on the way where a long wait would otherwise all be kept.
    #[cold]
    #[inline(never)]
    pub fn advance(&mut self, world: &mut World, last_tick: u64) {
        if last_tick - world.state.now > self.ticks {
            self.restart();
            world.advance_to(last_tick - self.ticks);
        }
        self.keep_up(world);
        world.advance_to(last_tick);
    }

    /// Brings the lines up to the world as it is, so that they can be read.
    pub fn finish(&mut self, world: &World) {
        self.keep_up(world);
        self.write_time(world.state.now);
        self.seal();
    }

    /// Gives the tick, the save and the units' names at which the lines start.
    pub fn start(&self) -> (u64, &[u8], &[String]) {
        self.segments.front().map_or((0, &[], &[]), |first| (first.tick, &first.save, &first.units))
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().flat_map(|segment| &segment.chunks).flat_map(|chunk| chunk.split_terminator('\n'))
    }

    /// Begins a segment if one is due, and drops those that are no longer needed.
    fn keep_up(&mut self, world: &World) {
        let (now, length) = (world.state.now, self.ticks.div_ceil(SEGMENTS));
        if self.segments.back().is_none_or(|last| now - last.tick >= length || last.bytes >= MAX_SEGMENT_BYTES) {
            self.write_time(now);
            self.seal();
            let units = world.state.units_oldest_first().into_iter().take(MAX_UNITS_NAMED);
            let units = units.map(|unit| name_of_unit(world, unit)).collect();
            self.segments.push_back(Segment {
                tick: now,
                save: world.save().into(),
                units,
                chunks: Vec::new(),
                bytes: 0,
            });
        }
        while self.segments.len() > SEGMENTS as usize + 1
            || self.segments.get(1).is_some_and(|second| now - second.tick >= self.ticks)
        {
            self.segments.pop_front();
        }
    }

    fn write_time(&mut self, now: u64) {
        let ticks = now.saturating_sub(std::mem::replace(&mut self.written_tick, now));
        if ticks > 0 && !self.segments.is_empty() {
            _ = writeln!(self.tail, "advance {ticks}t");
        }
    }

    fn seal(&mut self) {
        if let Some(last) = self.segments.back_mut().filter(|_| !self.tail.is_empty()) {
            last.bytes += self.tail.len();
            last.chunks.push(self.tail.as_str().into());
            self.tail.clear();
        }
    }
}
