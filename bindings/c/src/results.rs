//! This module keeps the arrays and texts that calls hand out.

use std::cell::RefCell;

use bumpalo::Bump;

use crate::pointers::{In, Out, Text};

thread_local! {
    /// This holds what this thread's last call with such a result handed out.
    static RESULTS: RefCell<Arena> = RefCell::default();
}

/// An arena holds results at fixed addresses until it is cleared. Once warm, it allocates nothing.
#[derive(Default)]
pub struct Arena(Bump);

impl Arena {
    pub fn clear(&mut self) {
        self.0.reset();
    }

    #[inline]
    pub fn item<T: Copy>(&self, item: T) -> In<T> {
        In::to(std::slice::from_ref(self.0.alloc(item)))
    }

    /// Keeps some items, and gives the first and their count.
    #[inline]
    pub fn items<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> (In<T>, usize) {
        self.about(0, items)
    }

    /// Does the same for about so many items, since moving them to more room would be dear.
    #[inline]
    pub fn about<T: Copy>(&self, count: usize, items: impl IntoIterator<Item = T>) -> (In<T>, usize) {
        let mut kept = bumpalo::collections::Vec::with_capacity_in(count + count / 4, &self.0);
        kept.extend(items);
        let items = kept.into_bump_slice();
        (In::to(items), items.len())
    }

    pub fn text(&self, text: &str) -> Text {
        let bytes = self.0.alloc_slice_fill_copy(text.len() + 1, 0);
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Text::to(bytes)
    }
}

/// Builds a result in place of this thread's last. Every argument must have been read by now, since it may lie there.
pub fn with_arena<R>(build: impl FnOnce(&Arena) -> R) -> R {
    RESULTS.with_borrow_mut(|arena| {
        arena.clear();
        build(arena)
    })
}

/// Hands out an array that is built in this thread's arena.
pub fn give_items<T: Copy>(first: Out<In<T>>, count: Out<usize>, build: impl FnOnce(&Arena) -> (In<T>, usize)) {
    let built = with_arena(build);
    first.set(built.0);
    count.set(built.1);
}
