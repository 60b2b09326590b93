mod comparing;
mod deck;
mod explaining;
mod limits;
mod logging;
mod metering;
mod replaying;
mod seeking;
mod sharing;
mod showing;
mod writing;

use std::collections::BTreeMap;

use ledger_core::check::check;

use super::view::{Frame, LogFilter, LogSlice, Position, Readout, ReadoutKind, Seek, Subject, UnitSelection};
use super::{Timeline, UnitFilter};

const RULES: &str = r#"stat MaxHealth = 100
stat MaxShield
stat Speed = 6 max 20
pool Health max MaxHealth
pool Shield max MaxShield
pool Ammo max 6 whole
damage Health
stages Ward Soak
tags Fire

effect Soak
  before Damage of holder at Soak when holder.Shield > 0
    absorb into Shield

effect Dashing
  lasts 0.25s
  Speed x 3.5
  Speed + 1 when holder.Health < 50
  before Damage of holder at Ward
    prevent

effect Evasive
  before Damage of holder at Ward
    cue "Miss"
    prevent

effect Burning
  stack add max 5
  lasts 2s
  every 0.5s
    deal 2 * self.stacks Fire to holder from source

effect Fireproof
  before Damage of holder having Fire at Ward
    scale 50%

ability Dash
  cooldown 1s
  charges 2
  apply Dashing to holder

ability Shoot
  make shot Team at holder.position
  move shot to point(0, 90) over 1s

archetype Team

archetype Dummy
  full Health
  grants Shoot

archetype Hero
  base MaxShield 50
  full Health Shield Ammo
  has Soak
  grants Dash
"#;

/// A play file whose first two steps make `h` and `d`. Its steps are separated by `;`.
fn play_text(steps: &str) -> String {
    let lines: String =
        steps.split(';').map(|step| format!("  {}\n", step.strip_prefix(' ').unwrap_or(step))).collect();
    format!("catalog a.ledger\n\nplay \"one\"\n  make h Hero\n  make d Dummy at 10\n{lines}")
}

fn record(steps: &str) -> Timeline {
    record_text(&play_text(steps))
}

fn record_text(play: &str) -> Timeline {
    record_files(RULES, play)
}

fn record_files(rules: &str, play: &str) -> Timeline {
    let files = BTreeMap::from([("a.ledger".to_owned(), rules.to_owned()), ("a.play".to_owned(), play.to_owned())]);
    let compilation = check("a.play", &files);
    let mut timeline = Timeline::new(&compilation, 0).unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
    while !timeline.work(5000) {}
    timeline
}

/// Rules with arrows, burns, a barrier and healing, for fights between teams.
const BATTLE: &str = include_str!("../../../../../tests/fights/battle.ledger");

fn battle() -> Timeline {
    let play = include_str!("../../../../../tests/fights/battle.play");
    record_files(BATTLE, &play.replace("battle.ledger", "a.ledger"))
}

fn selecting(unit: &str) -> UnitSelection {
    UnitSelection { unit: Some(unit.to_owned()), shows_short_lived: false }
}

fn account(unit: &str, pool: &str) -> LogFilter {
    LogFilter { selection: selecting(unit), account: Some(pool.to_owned()), ..LogFilter::default() }
}

fn readout(unit: &str, kind: ReadoutKind, name: &str) -> Subject {
    Subject::Readout(Readout { unit: unit.to_owned(), kind, name: name.to_owned() }, None)
}

fn millionths(text: &str) -> i128 {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    format!("{whole}{fraction:0<6}").parse().unwrap()
}

fn inside(step: u32, ticks: u64) -> Position {
    Position { step, ticks: Some(ticks) }
}

impl Timeline {
    fn at(&self, position: Position) -> Frame {
        self.frame(self.seek(Position::START, Seek::To(position)), Some(0), UnitFilter::default())
    }

    fn whole_log(&mut self, filter: LogFilter) -> LogSlice {
        self.log(filter, Position::END, 0, 500)
    }

    fn sentences(&mut self, filter: LogFilter) -> Vec<String> {
        self.whole_log(filter).rows.into_iter().map(|row| row.text).collect()
    }
}
