//! Writes times, signs and colours for the views.

pub use ledger_arena::text::{plural, pool_tone, short_label, shortened, signed, thousandths};
pub use ledger_tools::timeline::view::{seconds, time};

/// Writes a duration as a play would write it: in seconds where that is exact.
pub fn literal(ticks: u64, rate: u32) -> String {
    if (u128::from(ticks) * 100).is_multiple_of(rate.into()) { time(ticks, rate) } else { format!("{ticks}t") }
}

/// Gives the classes that colour a signed change.
pub fn direction(change: &str) -> &'static str {
    match change.chars().next() {
        Some('-') => "change fell",
        Some('+') => "change rose",
        _ => "change",
    }
}
