//! Tells which saved rhythm belongs to which `every` block, when blocks may have been added, removed, moved or edited.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::format::BeatOutline;
use crate::catalog::{Beat, NumberExpr};
use crate::number::Number;
use crate::world::state::whole_ticks;

/// For each block in the catalog, the index of its saved rhythm, if it has one.
pub type Pairing = Vec<Option<usize>>;

/// The hashes that two blocks share if they are alike in one way.
type Likeness = fn(&BeatOutline) -> (u64, u64);

/// The ways in which two blocks can be alike, surest first.
const LIKENESSES: [Likeness; 5] = [
    |beat| (beat.head, beat.body),
    |beat| (beat.head, beat.shape),
    |beat| (beat.body, 0),
    |beat| (beat.head, 0),
    |beat| (beat.shape, 0),
];

/// Pairs blocks by their text. Blocks that are alike pair in order, but only if as many were saved as there are now, or
/// they are the very same: a guess could hand a daily block the rhythm of one that beat every second.
pub fn pair_by_text(saved: &[BeatOutline], now: &[BeatOutline]) -> Pairing {
    let (mut pairing, mut is_taken) = (vec![None; now.len()], vec![false; saved.len()]);
    for (rank, likeness) in LIKENESSES.iter().enumerate() {
        let mut alike: BTreeMap<_, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
        for old in (0..saved.len()).filter(|&old| !is_taken[old]) {
            alike.entry(likeness(&saved[old])).or_default().0.push(old);
        }
        for new in (0..now.len()).filter(|&new| pairing[new].is_none()) {
            alike.entry(likeness(&now[new])).or_default().1.push(new);
        }
        for (olds, news) in alike.into_values().filter(|(olds, news)| rank == 0 || olds.len() == news.len()) {
            for (old, new) in olds.into_iter().zip(news) {
                (pairing[new], is_taken[old]) = (Some(old), true);
            }
        }
    }
    pairing
}

/// Pairs blocks for a save of format 1, which holds only each rhythm's ticks left. They pair in order if that can be
/// right. Otherwise each rhythm, longest first, goes to the block with the shortest period that could have left so much.
pub fn pair_by_time(saved: &[(u64, Number)], now: &[Beat]) -> Pairing {
    // A remainder can add a tick to a period.
    let longest = |new: usize| match now[new].period.value {
        NumberExpr::Constant(period) => whole_ticks(period) + 1,
        _ => u64::MAX,
    };
    let in_order = || (0..now.len()).map(Some).collect();
    let has_as_many = saved.len() == now.len();
    if has_as_many && (0..now.len()).all(|index| saved[index].0 <= longest(index)) {
        return in_order();
    }
    let mut olds: Vec<usize> = (0..saved.len()).collect();
    olds.sort_by_key(|&old| Reverse(saved[old].0));
    let mut free: BTreeSet<(u64, usize)> = (0..now.len()).map(|new| (longest(new), new)).collect();
    let mut pairing = vec![None; now.len()];
    for old in olds {
        if let Some(&(period, new)) = free.range((saved[old].0, 0)..).next() {
            pairing[new] = Some(old);
            free.remove(&(period, new));
        }
    }
    // With as many blocks as before, a rhythm that fits none of them shows only that a period was shortened.
    if has_as_many && !free.is_empty() { in_order() } else { pairing }
}
