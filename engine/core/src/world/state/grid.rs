//! Finds the units near a point without looking at the rest.

use rustc_hash::FxHashMap;

use super::growth::make_room;
use crate::number::{Number, Point};

/// Cells of about 4, 33 and 268 units, as powers of two in millionths. Games differ in scale, and so do their ranges.
const CELL_BITS: [u32; 3] = [22, 25, 28];
/// A search uses the finest cells of which it need visit no more than this.
const MAX_CELLS: i128 = 144;
/// The end of a cell's list of slots.
const END: u32 = u32::MAX;

/// A cell's place along `x` and `y`.
type Cell = (i64, i64);

/// Indexes slots by `x` and `y`. Height is left to the exact test.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    layers: [Layer; CELL_BITS.len()],
}

/// The cells of one size. Each is a doubly linked list of slots.
#[derive(Clone, Debug, Default)]
struct Layer {
    heads: FxHashMap<Cell, u32>,
    links: Vec<Links>,
}

/// A slot's neighbours in its cell's list.
#[derive(Clone, Copy, Debug, Default)]
struct Links {
    previous: u32,
    next: u32,
}

impl Grid {
    /// `from` is absent for a new unit, and `to` for one that is leaving.
    #[inline]
    pub fn relocate(&mut self, slot: u32, from: Option<Point>, to: Option<Point>) {
        for (layer, bits) in self.layers.iter_mut().zip(CELL_BITS) {
            let (from, to) = (from.map(|point| cell(point, bits)), to.map(|point| cell(point, bits)));
            if from == to {
                return;
            }
            from.into_iter().for_each(|cell| layer.remove(cell, slot));
            to.into_iter().for_each(|cell| layer.insert(cell, slot));
        }
    }

    /// Visits every slot within `range` of the box around `a` and `b`, and some beyond. Returns false, having visited
    /// none, if the box is so large that looking at every unit is quicker.
    pub fn search(&self, a: Point, b: Point, range: Number, mut visit: impl FnMut(u32)) -> bool {
        let corner = |pick: fn(Number, Number) -> Number, by: Number| Point {
            x: pick(a.x, b.x).saturating_add(by),
            y: pick(a.y, b.y).saturating_add(by),
            z: Number::ZERO,
        };
        let (low, high) = (corner(Ord::min, -range), corner(Ord::max, range));
        for (layer, bits) in self.layers.iter().zip(CELL_BITS) {
            let (low, high) = (cell(low, bits), cell(high, bits));
            if i128::from(high.0 - low.0 + 1) * i128::from(high.1 - low.1 + 1) > MAX_CELLS {
                continue;
            }
            for cell in (low.0..=high.0).flat_map(|x| (low.1..=high.1).map(move |y| (x, y))) {
                let mut slot = layer.heads.get(&cell).copied().unwrap_or(END);
                while slot != END {
                    visit(slot);
                    slot = layer.links[slot as usize].next;
                }
            }
            return true;
        }
        false
    }
}

impl Layer {
    fn insert(&mut self, cell: Cell, slot: u32) {
        if let Some(beyond) = (slot as usize).checked_sub(self.links.len()) {
            make_room(&mut self.links, beyond + 1);
            self.links.resize(slot as usize + 1, Links::default());
        }
        let next = self.heads.insert(cell, slot).unwrap_or(END);
        self.links[slot as usize] = Links { previous: END, next };
        if next != END {
            self.links[next as usize].previous = slot;
        }
    }

    fn remove(&mut self, cell: Cell, slot: u32) {
        let Links { previous, next } = self.links[slot as usize];
        if next != END {
            self.links[next as usize].previous = previous;
        }
        if previous != END {
            self.links[previous as usize].next = next;
        } else if next != END {
            self.heads.insert(cell, next);
        } else {
            self.heads.remove(&cell);
        }
    }
}

#[inline]
fn cell(point: Point, bits: u32) -> Cell {
    (point.x.millionths() >> bits, point.y.millionths() >> bits)
}
