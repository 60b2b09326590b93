//! The engine counts bytes and CodeMirror counts UTF-16 units. Every conversion is here.

use std::ops::Range;

/// This converts places in one text. A place past the end is the end, and one inside a character is its start.
pub struct Offsets {
    /// This holds where each character outside ASCII starts and ends.
    wide: Vec<Range<Place>>,
    end: Place,
}

/// A place is counted in bytes, and then in UTF-16 units.
type Place = [u32; 2];

impl Offsets {
    pub fn new(text: &str) -> Self {
        let mut wide = Vec::new();
        let mut end = [text.len() as u32; 2];
        if !text.is_ascii() {
            end = [0, 0];
            for character in text.chars() {
                let start = end;
                end = [start[0] + character.len_utf8() as u32, start[1] + character.len_utf16() as u32];
                if !character.is_ascii() {
                    wide.push(start..end);
                }
            }
        }
        Self { wide, end }
    }

    pub fn units(&self, byte: u32) -> u32 {
        self.convert(byte, 0, 1)
    }

    pub fn byte(&self, units: u32) -> u32 {
        self.convert(units, 1, 0)
    }

    fn convert(&self, place: u32, from: usize, to: usize) -> u32 {
        let place = place.min(self.end[from]);
        match self.wide[..self.wide.partition_point(|wide| wide.start[from] <= place)].last() {
            None => place,
            Some(wide) if place < wide.end[from] => wide.start[to],
            Some(wide) => wide.end[to] + (place - wide.end[from]),
        }
    }
}

/// This maps bytes of one text to their places in an edited copy of it.
pub struct OffsetMap<'a> {
    old: &'a str,
    new: &'a str,
    /// These count the bytes that the two share at each end.
    head: usize,
    tail: usize,
}

impl<'a> OffsetMap<'a> {
    pub fn new(old: &'a str, new: &'a str) -> Self {
        if old == new {
            return Self { old, new, head: usize::MAX, tail: 0 };
        }
        let head = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
        let shared = old[head..].bytes().rev().zip(new[head..].bytes().rev()).take_while(|(a, b)| a == b).count();
        Self { old, new, head, tail: old.len() - old.ceil_char_boundary(old.len() - shared) }
    }

    /// Gives the bytes of the old text that differ, and those of the new text that take their place.
    pub fn edit(&self) -> Option<(Range<u32>, Range<usize>)> {
        let old = self.head as u32..(self.old.len() - self.tail) as u32;
        (self.old != self.new).then_some((old, self.head..self.new.len() - self.tail))
    }

    /// Gives a byte's place in the new text, or `None` where the text has changed.
    pub fn exact(&self, byte: u32) -> Option<u32> {
        let from_end = self.old.len().checked_sub(byte as usize)?;
        if (byte as usize) < self.head {
            Some(byte)
        } else {
            (from_end <= self.tail).then(|| (self.new.len() - from_end) as u32)
        }
    }

    /// Gives a byte's place in the new text. Where the text has changed, that is the start of the line with the same
    /// number.
    pub fn near(&self, byte: u32) -> u32 {
        self.exact(byte).unwrap_or_else(|| {
            let line = self.old.bytes().take(byte as usize).filter(|&byte| byte == b'\n').count();
            self.new.split_inclusive('\n').take(line).map(str::len).sum::<usize>() as u32
        })
    }
}
