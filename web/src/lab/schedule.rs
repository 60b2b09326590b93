//! Which runs a worker is given next.

use std::collections::VecDeque;

use ledger_worker::lab::Share;
use ledger_worker::protocol::TrialSize;

/// Percentiles are exact, so every measured value is kept until its combination ends.
const MOST_VALUES: u64 = 10_000_000;
const MOST_COMBINATIONS: u32 = 400;
const LARGEST_SHARE: u32 = 2_048;

#[derive(Debug, Default)]
pub struct Schedule {
    waiting: VecDeque<Share>,
    share_size: u32,
    pub done: u32,
    pub total: u32,
}

impl Schedule {
    /// Or why the trial is too large to start.
    pub fn new(size: TrialSize) -> Result<Self, String> {
        let TrialSize { runs, combinations, measures } = size;
        let values = (u64::from(runs) * u64::from(combinations)).saturating_mul(measures.max(1).into());
        for (what, count, most) in [
            ("combinations", combinations.into(), MOST_COMBINATIONS.into()),
            ("values (runs × combinations × measures)", values, MOST_VALUES),
        ] {
            if count > most {
                let (count, most) = (super::grouped(count), super::grouped(most));
                return Err(format!("This trial has {count} {what}, and the Lab’s limit is {most}."));
            }
        }
        let waiting = (0..combinations).map(|combination| Share { combination, runs: 0..runs }).collect();
        Ok(Self { waiting, share_size: 4, done: 0, total: runs * combinations })
    }

    pub fn take(&mut self) -> Option<Share> {
        let Share { combination, runs } = self.waiting.pop_front()?;
        let end = runs.end.min(runs.start + self.share_size);
        self.put_back(Share { combination, runs: end..runs.end });
        Some(Share { combination, runs: runs.start..end })
    }

    /// Shares grow until one is more than a worker does at a time.
    pub fn ran(&mut self, count: u32, left: Share) {
        self.done += count;
        self.share_size = if left.runs.is_empty() { self.share_size.max(2 * count).min(LARGEST_SHARE) } else { count };
        self.put_back(left);
    }

    fn put_back(&mut self, share: Share) {
        if !share.runs.is_empty() {
            self.waiting.push_front(share);
        }
    }
}
