//! A table with a row for each unit's slot and a column for each stat, pool, link or field.

use std::marker::PhantomData;

use super::UnitRef;
use super::growth::make_room;
use crate::catalog::Id;

/// One value for each unit and column, in a single list.
#[derive(Clone, Debug)]
pub struct Rows<I, T> {
    cells: Vec<T>,
    width: usize,
    column: PhantomData<I>,
}

impl<I: Id, T: Default> Rows<I, T> {
    pub(super) fn new(width: usize) -> Self {
        Self { cells: Vec::new(), width, column: PhantomData }
    }

    /// Gives a new unit a row of defaults.
    pub(super) fn reset(&mut self, unit: UnitRef) {
        let end = (unit.index() + 1) * self.width;
        if end > self.cells.len() {
            let more = end - self.cells.len();
            make_room(&mut self.cells, more);
            self.cells.resize_with(end, T::default);
        } else {
            self.row_mut(unit).fill_with(T::default);
        }
    }

    #[inline]
    pub fn get(&self, unit: UnitRef, column: I) -> &T {
        &self.cells[unit.index() * self.width + column.index()]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, unit: UnitRef, column: I) -> &mut T {
        &mut self.cells[unit.index() * self.width + column.index()]
    }

    #[inline]
    pub fn row(&self, unit: UnitRef) -> &[T] {
        &self.cells[unit.index() * self.width..][..self.width]
    }

    #[inline]
    fn row_mut(&mut self, unit: UnitRef) -> &mut [T] {
        &mut self.cells[unit.index() * self.width..][..self.width]
    }
}
