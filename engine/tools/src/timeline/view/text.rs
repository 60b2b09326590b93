//! Writes times and numbers as the views show them.

/// Writes a time to the nearest hundredth, with both places, so that a running clock keeps its width.
pub fn seconds(ticks: u64, rate: u32) -> String {
    let rate = u128::from(rate.max(1));
    let hundredths = (u128::from(ticks) * 100 + rate / 2) / rate;
    format!("{}.{:02}s", (hundredths / 100) as u64, (hundredths % 100) as u64)
}

/// Writes a short length of time. A game of one tick a second is turn-based, and counts ticks.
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

/// Rounds every number in a text to two decimals. One that would become 0 is written `<0.01`.
pub fn rounded(text: &str) -> String {
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let (mut rest, mut result) = (text, String::new());
    while let Some(start) = rest.find(is_numeric) {
        let end = rest[start..].find(|character| !is_numeric(character)).map_or(rest.len(), |length| start + length);
        result += &rest[..start];
        result += &rounded_number(&rest[start..end]).unwrap_or_else(|| rest[start..end].to_owned());
        rest = &rest[end..];
    }
    result + rest
}

/// Rounds one unsigned number, or gives `None` if it is short enough already.
fn rounded_number(number: &str) -> Option<String> {
    let (whole, fraction) = number.split_once('.')?;
    let thousandths: u64 = format!("{whole}{}", fraction.get(..3)?).parse().ok()?;
    Some(match thousandths.saturating_add(5) / 10 {
        0 => "<0.01".to_owned(),
        hundredths => {
            let text = format!("{}.{:02}", hundredths / 100, hundredths % 100);
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
    })
}
