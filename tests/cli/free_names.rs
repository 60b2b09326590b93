//! These tests give the language's own words to a catalog's things, as a file written before a word existed may have.
//!
//! Each template uses `NAME` in the places where it could be taken for a keyword, and expects the values that any other
//! name would give.

use std::collections::BTreeSet;

use ledger_core::check::{FUNCTIONS, TYPES};
use ledger_core::syntax::keywords::{self, Keyword, RESERVED};

use crate::project::Project;

/// These words have a meaning inside a line, and so are in none of the engine's tables.
const INNER_WORDS: &str = "as again anything each where key list facing abilities effects Land having lacking toward";

const COMMON: &str = "\
pool Life max 100
damage Life
stat Score
link side
allegiance side
tags Plain
event Ping
archetype Base
  full Life
";

fn words() -> BTreeSet<&'static str> {
    (keywords::all().map(Keyword::word))
        .chain(FUNCTIONS.iter().map(|function| function.name()))
        .chain(TYPES.iter().map(|(word, _)| *word))
        .chain(INNER_WORDS.split(' '))
        .filter(|word| !RESERVED.contains(word))
        .collect()
}

/// Runs a template with each word, and with one that means nothing. `taken` lists the words that the first release did
/// not read as names in it either.
#[track_caller]
fn passes_with_every_word(taken: &str, rules: &str, steps: &str) {
    let project = Project::empty();
    let names: Vec<_> = words().into_iter().filter(|word| !taken.split(' ').any(|own| own == *word)).collect();
    for (index, name) in names.iter().chain(&["ordinary"]).enumerate() {
        // The number keeps `land` and `Land` apart where file names have no case.
        let file = format!("{index}-{name}");
        let head = format!("catalog {file}.ledger\nplay \"{name}\"\n  make u Hero\n  make v Hero at 1");
        project.write(&format!("{file}.ledger"), format!("{COMMON}{rules}").replace("NAME", name));
        project.write(&format!("{file}.play"), format!("{head}{steps}").replace("NAME", name));
    }
    project.run("play .").exits(0).says(&format!("✓ {} plays", names.len() + 1));
}

#[test]
fn any_word_can_name_a_stat() {
    let rules = "
stat NAME = 2
stat Twice = holder.NAME * 2
effect Boost
  NAME + 5
  NAME - 1
  NAME increased 100%
  NAME reduced 50%
  NAME x 2 strongest Plain when holder.Score = 0
effect Fix
  NAME = 7
ability Use
  requires holder.NAME > 0
  cooldown holder.NAME * 1t
  set NAME 400
  add NAME -1
  deal holder.NAME / 133 Plain to others where it.NAME > 0
archetype Hero is Base
  base NAME 4
  grants Use
";
    let steps = "
  apply Boost to u
  expect u.NAME = 24 and u.Twice = 48
  make w Hero with NAME = 0 at 2
  act v Use
  expect v.NAME = 399 and u.Life = 97 and w.Life = 100 and v cooldown Use = 4t
  apply Fix to v
  save
  expect v.NAME = 7
";
    passes_with_every_word("", rules, steps);
}

#[test]
fn any_word_can_name_a_pool() {
    let rules = "
pool NAME max 500
effect Soak
  before Damage of holder
    absorb into NAME up to 3
  after Change NAME of holder
    add Score event.delta
ability Use
  cost NAME 10
  cost NAME (holder.NAME / 100)
archetype Hero is Base
  full NAME
  has Soak
  grants Use
";
    let steps = "
  act u Use
  deal 5 to u
  expect event Change NAME of u
  expect u.NAME = 482 and u.Score = -18
  set NAME 400 on v
  add NAME -1 on v
  expect v.NAME = 399
";
    passes_with_every_word("", rules, steps);
}

#[test]
fn any_word_can_name_a_link() {
    let rules = "
link NAME
stat Borrowed = holder.NAME.Score
ability Use
  set NAME nearest 1 others
  deal 1 Plain to holder.NAME from holder.NAME.NAME
  add Score count(anyone of holder.NAME within 0 of holder.NAME where it.NAME = none)
archetype Hero is Base
  grants Use
";
    let steps = "
  act u Use
  make w Hero with NAME = u at 5
  expect u.NAME = v and w.NAME.NAME = v and v.Life = 99 and w.Borrowed = 1
  act w.NAME Use
  set NAME none on u
  expect u.NAME = none and v.Life = 98
";
    passes_with_every_word("", rules, steps);
}

#[test]
fn any_word_can_name_a_constant() {
    let rules = "
const NAME = 2
stat Twice = NAME * NAME - NAME
effect Heap
  stack add max NAME
  lasts NAME * 1s
  Score + NAME when NAME > 1
  before Damage of holder having Plain when NAME = 2
    scale NAME
  after Ping of holder
    heal event.amount to holder
ability Use
  target NAME anyone within NAME where NAME > 0
  charges NAME
  cost Life NAME
  apply NAME Heap to targets
  repeat NAME
    deal NAME Plain to nearest NAME anyone within NAME where it != holder
  raise Ping NAME on target
archetype Hero is Base
  base Size NAME
  grants Use
stat Size
";
    let steps = "
  act u Use at v, u
  expect u.Life = 98 and v.Life = 94 and v.Score = 2 and u.Twice = 2 and u.Size = NAME
  expect v has Heap NAME
  remove NAME Heap from v
  expect v lacks Heap and max(NAME, 1) = NAME
";
    passes_with_every_word("point", rules, steps);
}

#[test]
fn any_word_can_name_a_let() {
    let rules = "
effect Bubble
  let NAME = 3
  Score + NAME
  before Damage of holder
    absorb into NAME
ability Use
  let NAME = others
  add NAME holder
  for member in NAME
    deal 5 to member
  wait 1t
  deal count(NAME) Plain to NAME
archetype Hero is Base
  grants Use
";
    let steps = "
  apply Bubble to v with NAME = 4
  act u Use
  save
  advance 1t
  expect u.Life = 93 and v.Life = 97
  make NAME Hero at 2
  act NAME Use
  deal 1 to NAME from NAME
  set side NAME on NAME
  expect NAME.Life = 94 and NAME is busy and NAME in allies of NAME within 1 of NAME
";
    passes_with_every_word("", rules, steps);
}

#[test]
fn any_word_can_name_a_tag() {
    let rules = "
tags NAME NAME.Inner Other
effect Ward
  tags NAME Plain
  Score + 1 strongest NAME
  blocks Heal of holder having Plain NAME
  before Damage of holder having NAME
    scale 2
  before Damage of holder having Plain NAME Other when event is NAME
    scale 3
  before Damage of holder lacking Other NAME
    tag NAME
archetype Hero is Base
  tags Other NAME
";
    let steps = "
  apply Ward to v
  deal 1 NAME to v
  deal 1 Plain NAME Other to v
  deal 1 NAME.Inner Plain to v
  deal 1 Plain to v
  expect event Damage tagged NAME Plain
  expect v.Life = 89 and u is NAME
  heal 1 Plain NAME to v
  expect refused Blocked
  raise Ping NAME on v
  expect event Ping tagged NAME
  remove tagged NAME from v
  expect v lacks Ward
";
    passes_with_every_word("charges cooldown has lacking", rules, steps);
}

#[test]
fn any_word_can_name_an_effect() {
    let rules = "
effect NAME
  stack add
  lasts 1s
effect Heir is NAME
effect Watch
  after Apply NAME of holder
    add Score 1
  after Remove NAME of holder
    add Score 10
archetype Hero is Base
  has Watch NAME
";
    let steps = "
  apply NAME to u
  apply 2 NAME to u for 2s
  expect event Apply NAME of u
  remove 1 NAME from u
  expect u has NAME 3
  expect u stacks NAME = 3 and u remaining NAME = 2s and u lacks Heir
  remove NAME from u
  expect u lacks NAME and u.Score = 12
";
    passes_with_every_word("charges cooldown has", rules, steps);
}

#[test]
fn any_word_can_name_an_ability_an_archetype_a_behaviour_and_a_stage() {
    let rules = "
stages NAME
ability NAME
  target up to 1 others
  cooldown 5t
ability Heir is NAME
effect Watch
  after Activate NAME by holder at NAME
    add Score 1
behaviour NAME
  act holder NAME when holder.Score < 9
archetype Hero is Base
  has Watch
  grants Heir NAME
archetype NAME is Hero
  runs NAME
";
    let steps = "
  act u NAME at v
  recharge NAME by 1t on u
  act v NAME
  make w NAME at 2
  expect u cooldown NAME = 4t and v charges NAME = 0
  advance 6t
  expect u.Score = 1 and w.Score = 2
";
    passes_with_every_word("charges cooldown has", rules, steps);
}

#[test]
fn any_word_can_name_an_event() {
    let rules = "
event NAME
effect Watch
  before NAME of holder having Plain
    scale 2
  after NAME by holder
    add Score event.amount
ability Use
  raise NAME 3 Plain on holder
archetype Hero is Base
  has Watch
  grants Use
";
    let steps = "
  act u Use
  expect 1 event NAME of u
  raise NAME on v from u
  expect event NAME of v credited to u
  expect u.Score = 6
";
    passes_with_every_word("", rules, steps);
}
