//! How the views write times, signs and colours.

use ledger_core::number::Number;
use ledger_tools::timeline::view::Summary;
pub use ledger_tools::timeline::view::{seconds, time};

/// A duration as a play would write it: in seconds where that is exact.
pub fn literal(ticks: u64, rate: u32) -> String {
    if (u128::from(ticks) * 100).is_multiple_of(rate.into()) { time(ticks, rate) } else { format!("{ticks}t") }
}

pub fn thousandths(value: i32) -> String {
    Number::from_millionths(i64::from(value) * 1000).to_string()
}

/// With a true minus sign, which is as wide as the plus.
pub fn signed(change: &str) -> String {
    change.replace('-', "−")
}

pub fn direction(change: &str) -> &'static str {
    match change.chars().next() {
        Some('-') => "change fell",
        Some('+') => "change rose",
        _ => "change",
    }
}

pub fn plural(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At most so many characters, the last an ellipsis if any were cut.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    text.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

const TONES: [&str; 6] = ["tone-0", "tone-1", "tone-2", "tone-3", "tone-4", "tone-5"];

/// The class that sets `--tone` for a pool. The first is the damage pool's alone.
pub fn pool_tone(summary: &Summary, pool: u32) -> &'static str {
    match summary.damage_pool {
        Some(damage) if damage == pool => TONES[0],
        Some(damage) if damage < pool => other_tone(pool as usize - 1),
        _ => other_tone(pool as usize),
    }
}

pub fn other_tone(index: usize) -> &'static str {
    TONES[1 + index % (TONES.len() - 1)]
}
