//! Growing a world's large lists with little to spare.

/// Makes room for so many more items. Doubling would leave up to half of a world's memory unused, so it adds a sixteenth.
#[inline]
pub fn make_room<T>(list: &mut Vec<T>, more: usize) {
    if list.capacity() - list.len() < more {
        list.reserve_exact(more.max(step(list.len())));
    }
}

/// How far to grow a full list of this length.
pub fn step(length: usize) -> usize {
    length / 16 + 8
}
