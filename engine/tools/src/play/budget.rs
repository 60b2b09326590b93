//! This module holds how much work one play, or one run of a trial, may do.
//!
//! It is a setting of the whole program, as the number of threads is, so that every command that runs plays obeys it.

use std::sync::OnceLock;

/// This is the budget unless another is set. Work is weighed so that this much takes a few seconds, whatever it is.
pub const MAX_PLAY_COST: u64 = 100_000_000;

static CHOSEN: OnceLock<u64> = OnceLock::new();

/// Sets the budget. Only the first call counts, so that it cannot change under a play.
pub fn set_max_play_cost(cost: u64) {
    CHOSEN.get_or_init(|| cost);
}

#[inline]
pub fn max_play_cost() -> u64 {
    CHOSEN.get().copied().unwrap_or(MAX_PLAY_COST)
}
