//! Times as the views write them.

/// To the nearest hundredth, with both places, so that a running clock keeps its width.
pub fn seconds(ticks: u64, rate: u32) -> String {
    let rate = u128::from(rate.max(1));
    let hundredths = (u128::from(ticks) * 100 + rate / 2) / rate;
    format!("{}.{:02}s", (hundredths / 100) as u64, (hundredths % 100) as u64)
}

/// A short length of time. A game of one tick a second is turn-based, and counts ticks.
pub fn time(ticks: u64, rate: u32) -> String {
    if rate <= 1 {
        return format!("{ticks}t");
    }
    let text = seconds(ticks, rate);
    match text.trim_end_matches('s').trim_end_matches('0').trim_end_matches('.') {
        "0" if ticks > 0 => format!("{ticks}t"),
        number => format!("{number}s"),
    }
}
