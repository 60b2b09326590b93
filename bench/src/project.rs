//! This module writes out a project of a studio's size: 5,000 abilities, 5,000 effects, 500 stats, 300 tags and 500
//! archetypes, in 200 files.

use std::collections::BTreeMap;

pub const PLAYS: usize = 40;
const FILES: usize = 200;
const SPELLS_IN_FILE: usize = 25;
const STATS: usize = 500;
const TAGS: usize = 300;

pub fn play_path(index: usize) -> String {
    format!("plays/spell{index}.play")
}

/// Gives each file by its path. The catalog is `game.ledger`.
pub fn files() -> BTreeMap<String, String> {
    let spells = |file: usize| (file * SPELLS_IN_FILE..(file + 1) * SPELLS_IN_FILE).map(spell).collect();
    let mut files: BTreeMap<String, String> =
        (0..FILES).map(|file| (format!("rules/spells{file}.ledger"), spells(file))).collect();
    let includes: String = files.keys().map(|path| format!("include \"{path}\"\n")).collect();
    files.insert("game.ledger".to_owned(), basics() + includes.as_str());
    files.extend((0..PLAYS).map(|index| (play_path(index), play(index))));
    files
}

fn tag(index: usize) -> String {
    format!("School{}.Kind{}", index % 10, index % TAGS)
}

fn basics() -> String {
    let stat = |index: usize| match index.checked_sub(STATS / 2) {
        None => format!("stat Gift{index} = 1\n"),
        Some(plain) => format!("stat Gift{index} = 2 * holder.Gift{plain} + holder.Gift{}\n", plain * 7 % (STATS / 2)),
    };
    let head =
        "stat MaxHealth = 1000 + holder.Gift0\npool Health max MaxHealth\npool Mana max 100\ndamage Health\nlink team
allegiance team\nstages Boost Reduce\narchetype Team\n  base MaxHealth 0\narchetype Creature\n  full Health Mana\n";
    let tags = (0..TAGS).map(|index| format!("tags {}\n", tag(index)));
    [head.to_owned()].into_iter().chain((0..STATS).map(stat)).chain(tags).collect()
}

fn spell(index: usize) -> String {
    let (kind, [first, second, third]) = (tag(index), [3, 7, 11].map(|step| index * step % STATS));
    let mut text = format!(
        "# This is spell {index}.
ability Spell{index}
  tags {kind}
  target 1 enemies within 10
  cost Mana 12
  cooldown 4s
  wait 0.5s
  deal 9 + holder.Gift{first} * 2 {kind} to target
  apply Hex{index} to target

effect Hex{index}
  tags {}
  stack add max 5
  lasts 4s
  let power = source.Gift{second}
  Gift{third} increased 5% * self.stacks
  every 1s
    deal power {kind} to holder from source
  before Damage of holder having {} at Reduce
    scale 90%

",
        tag(index * 13),
        tag(index * 17),
    );
    if index % 10 == 9 {
        let spells: String = (index - 9..=index).map(|spell| format!(" Spell{spell}")).collect();
        text.push_str(&format!("archetype Mage{} is Creature\n  base Gift1 5\n  grants{spells}\n\n", index / 10));
    }
    text
}

fn play(index: usize) -> String {
    format!(
        "catalog ../game.ledger

play \"spell {index}\"
  make red Team
  make blue Team
  make mage Mage{index} with team = red
  make victim Creature with team = blue at 2
  act mage Spell{spell} at victim
  advance 2s
  expect victim has Hex{spell}
",
        spell = index * 10
    )
}
