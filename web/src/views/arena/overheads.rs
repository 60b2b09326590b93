//! Numbers and words over heads, placed so that none covers another.

use ledger_tools::timeline::view::{Overhead, OverheadKind, Summary};

use super::scene::Setting;
use crate::views::drawing::Shape;
use crate::views::text::{pool_tone, shortened, signed};

/// One unit's numbers start to the left, the middle and the right by turns.
const FAN: [i32; 3] = [0, -30, 30];
const RISE: i32 = 26;
const FADE_MS: u32 = 400;

/// A rectangle of the pane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Patch {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn holds(&self, (x, y): (i32, i32)) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }
}

/// Where a unit's overheads start from.
#[derive(Clone, Copy)]
pub struct Perch {
    pub head: (i32, i32),
    /// How far aside to keep from a neighbour that has numbers of its own.
    pub lean: Option<i32>,
    pub is_distant: bool,
}

/// Finds the free place nearest to where an overhead would float. In a full pane there may be none.
pub fn place(
    overhead: &Overhead,
    Perch { head, lean, is_distant }: Perch,
    taken: &[Patch],
    summary: &Summary,
    setting: Setting,
) -> Option<(Patch, Shape)> {
    let (class, suffix) = match overhead.kind {
        OverheadKind::Damage => ("amount damage".to_owned(), None),
        OverheadKind::Healing => ("amount healing".to_owned(), None),
        OverheadKind::Pool(pool) => (format!("amount {}", pool_tone(summary, pool)), summary.pools.get(pool as usize)),
        OverheadKind::Avoided | OverheadKind::Miss => ("word avoided".to_owned(), None),
        OverheadKind::Refusal => ("word refusal".to_owned(), None),
        OverheadKind::Cue if overhead.text.chars().count() == 1 => ("amount sign".to_owned(), None),
        OverheadKind::Cue => ("word cue".to_owned(), None),
        OverheadKind::Event => ("word event".to_owned(), None),
    };
    let is_amount = overhead.kind.is_amount();
    let text = if is_amount { signed(&overhead.text) } else { shortened(&overhead.text, 26) };
    let suffix = suffix.map_or(String::new(), |name| format!(" {}", shortened(name, 12)));
    let (letter, height) = if class.starts_with("amount") && !is_distant { (12, 22) } else { (8, 17) };
    let half = (width(&text, letter) + width(&suffix, 7)) / 2 + 6;

    let age = (overhead.age_ms + setting.overshoot_ms).min(overhead.life_ms);
    let left = (overhead.life_ms - age) as i32 * 100 / overhead.life_ms as i32;
    let risen = if setting.still { 0 } else { RISE - RISE * left * left / 10_000 };
    let fan = if is_amount { FAN[overhead.ordinal as usize % FAN.len()] * (RISE + risen) / (2 * RISE) } else { 0 };
    let fan = lean.filter(|_| is_amount).unwrap_or(if is_distant { fan / 2 } else { fan });
    let x = (head.0 + fan).min(setting.size.0 - half).max(half);
    let bottom = (head.1 - 2 - risen).max(height);

    let at = |(across, up): (i32, i32)| Patch {
        left: x + across - half,
        top: bottom - up - height,
        right: x + across + half,
        bottom: bottom - up,
    };
    let is_free = |patch: &Patch| {
        let inside = patch.left >= 0 && patch.right <= setting.size.0 && patch.top >= 0;
        inside && !taken.iter().any(|other| other.overlaps(patch))
    };
    // The nearest free place is flush with the edges of what is already there, so only those are tried.
    let (wanted, reach) = (at((0, 0)), 150);
    let around = Patch { left: x - reach, top: bottom - reach, right: x + reach, bottom: head.1 };
    let near = taken.iter().filter(|other| other.overlaps(&around));
    let sideways = near.clone().flat_map(|other| [other.left - wanted.right, other.right - wanted.left]).chain([0]);
    let upward = near.flat_map(|other| [bottom - other.top, wanted.top - other.bottom]).chain([0, -risen]);
    let mut best: Option<(i32, Patch)> = None;
    for across in sideways {
        for up in upward.clone().filter(|&up| up >= -risen) {
            // Sideways costs more, since a number that strays seems to be a neighbour's.
            let cost = (fan + across).abs().max(across.abs()) * 2 + across.abs() + up.abs();
            let cost = if across * lean.unwrap_or(0) < 0 { cost * 3 } else { cost };
            if best.is_none_or(|(least, _)| cost < least) && is_free(&at((across, up))) {
                best = Some((cost, at((across, up))));
            }
        }
    }
    let (_, patch) = best?;
    let opacity_percent = ((overhead.life_ms - age) * 100 / FADE_MS).min(100) as i32;
    let (x, y) = (patch.left + half, patch.bottom - height / 4);
    let class = format!("overhead {class}{}", if is_distant { " distant" } else { "" });
    Some((patch, Shape::Text { class, x, y, text, suffix, opacity_percent }))
}

/// An estimate that errs wide. Letters beyond the Latin scripts are often square.
fn width(text: &str, letter: i32) -> i32 {
    let one = |character| match character {
        '.' | ' ' => letter / 2,
        '\u{2e80}'.. => letter * 7 / 4,
        _ => letter,
    };
    text.chars().map(one).sum()
}
