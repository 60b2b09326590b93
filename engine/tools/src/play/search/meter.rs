//! This module counts a search's work, so that it can be paused and bounded.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::Poll;

use ledger_core::syntax::Span;

use super::SearchEnding;
use crate::play::Failure;

/// A whole search may do this much work: that of the plays it runs, and about one unit for each 256 bytes that it copies
/// or hashes.
pub const MAX_SEARCH_WORK: u64 = 3_000_000_000;
const BYTES_FOR_ONE_WORK: usize = 256;

/// A meter is shared by a search and whoever runs it.
pub struct Meter {
    spent: Cell<u64>,
    pause_at: Cell<u64>,
    limit: Cell<u64>,
    /// This counts the moves that have been tried.
    pub tried: Cell<u32>,
}

/// This says which limit ended a search, and at which line.
#[derive(Debug)]
pub struct Stopped(Box<Failure>);

impl Stopped {
    pub fn new(span: Span, reason: &str) -> Self {
        Self(Box::new(Failure { span, message: format!("the search was stopped: {reason}"), ..Failure::default() }))
    }
}

impl From<Stopped> for SearchEnding {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(*stopped.0)
    }
}

impl Meter {
    pub fn new(limit: u64) -> Self {
        Self { spent: Cell::new(0), pause_at: Cell::new(0), limit: Cell::new(limit), tried: Cell::new(0) }
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Lets the search go on for this much more work, and for at least one piece of it.
    pub fn allow(&self, work: u64) {
        self.pause_at.set(self.spent().saturating_add(work.max(1)));
    }

    pub fn lift_limit(&self) {
        self.limit.set(u64::MAX);
    }

    pub fn count(&self, work: u64) {
        self.spent.set(self.spent() + work);
    }

    pub fn count_bytes(&self, bytes: usize) {
        self.count((bytes / BYTES_FOR_ONE_WORK) as u64);
    }

    /// Pauses if the allowance is used up, and fails, naming this line, if the limit has been passed.
    pub async fn check(&self, line: Span) -> Result<(), Stopped> {
        poll_fn(|_| if self.spent() < self.pause_at.get() { Poll::Ready(()) } else { Poll::Pending }).await;
        match self.limit.get() {
            limit if self.spent() > limit => {
                Err(Stopped::new(line, &format!("it did more than {limit} units of work")))
            }
            _ => Ok(()),
        }
    }
}
