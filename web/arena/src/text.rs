//! Writes the signs, names and colours that the arena shares with the other views.

use ledger_core::number::Number;
use ledger_tools::timeline::view::Summary;

pub fn thousandths(value: i32) -> String {
    Number::from_millionths(i64::from(value) * 1000).to_string()
}

/// Writes a number with a true minus sign, which is as wide as the plus.
pub fn signed(change: &str) -> String {
    change.replace('-', "−")
}

pub fn plural(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Keeps at most so many characters, the last an ellipsis if any were cut.
pub fn shortened(text: &str, max: usize) -> String {
    if text.chars().count() <= max {
        return text.to_owned();
    }
    text.chars().take(max.saturating_sub(1)).chain(['…']).collect()
}

const TONES: [&str; 6] = ["tone-0", "tone-1", "tone-2", "tone-3", "tone-4", "tone-5"];

/// Gives the class that sets `--tone` for a pool. The first is the damage pool's alone.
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

/// Shortens a unit's label, but keeps the `#` and the number that tell it from its fellows.
pub fn short_label(label: &str, max: usize) -> String {
    let (name, number) = label.split_at(label.find('#').unwrap_or(label.len()));
    shortened(name, max.saturating_sub(number.len()).max(2)) + number
}
