//! These tests share two small projects. A `|` in a piece of text marks the cursor, or a `‸` where the text has bars.

mod completion;
mod formatting;
mod hover;
mod indentation;
mod navigation;
mod renaming;

use std::collections::BTreeMap;

use ledger_core::syntax::{Options, Role, parse};

use super::*;

const RULES: &str = "\
include \"lib/core.ledger\"
const Bonus = 2 * 50%

# Hurts on each beat.
effect Burning
  tags Element.Fire
  let power = 3
  every 0.5s
    deal power Element.Fire to holder from source

effect Inferno is Burning
  let power = 9

ability Zap
  target 1 others
  apply Burning to target with power = Bonus

archetype Hero
  full Health
  grants Zap
";

const CORE: &str = "stat Armor\npool Health max 100\ndamage Health\nlink team\nstages Ward\ntags Element.Fire Element.Ice\nevent Battle\n";

const PLAY: &str = "\
catalog game.ledger

play \"🔥 火\"
  make 勇者 Hero
  cue \"🔥\" on 勇者 with left = 勇者.Health
  apply Inferno to 勇者 with power = 1
  expect 勇者 has Burning
";

/// This catalog has tables, formulas, fields and descriptions.
const CARDS: &str = "\
pool Health max 100
pool Mana max 10
damage Health
tags Element.Fire Element.DeepIce Attack
field Intent: ability
field Hand: group
event Played(card: unit, price = 0)
const Ranks = [
  110, # first
  180
]
formula Staged(raw, stage = 1) = raw * 2 ^ stage
action Hurt(who: unit, power)
  deal Staged(power) Attack to who

table Moves(Name: key, Type: tag, Power = 1, Gives: effect)
  Ice Fang | element deep ice | 65 | chilled
  Ember    | Element.Fire

table Items(Name: key, Type: tag, MaxLife = 0) from \"items.csv\"
matrix Matchup(tag, tag) = 1
         | Attack
  Attack | 2

effect Chilled
  let left = 3
  before Played by holder
    set event.price 0

effect each item in Items
  tags item.Type

ability each move in Moves
  says \"Deals {move.Power * Matchup(move.Type, Attack)} for {cost Mana}, every {cooldown}.\"
  do Hurt(holder, move.Power)
  raise Played on holder with price = Moves.Ember.Power
  set Intent move
";

const ITEMS: &str = "Name,Max life,type,Notes\nOld Ring,5,\"element, fire\",a\nCap,,Attack,b\n";

const CARDS_PLAY: &str = "\
catalog cards.ledger
formula Twice(n) = n * 2
action Prove(n)
  expect Twice(n) = Staged(n)

setup
  let ring = Items.OldRing

play \"p\"
  do Prove(ring.MaxLife)
";

/// These are the files of one of the two projects, perhaps with more text.
struct Project(BTreeMap<String, String>);

impl Project {
    fn new() -> Self {
        let files = [("game.ledger", RULES), ("lib/core.ledger", CORE), ("game.play", PLAY)];
        Self(files.map(|(path, text)| (path.to_owned(), text.to_owned())).into())
    }

    fn cards() -> Self {
        let files = [("cards.ledger", CARDS), ("items.csv", ITEMS), ("cards.play", CARDS_PLAY)];
        Self(files.map(|(path, text)| (path.to_owned(), text.to_owned())).into())
    }

    fn with(mut self, path: &str, more: &str) -> Self {
        self.0.entry(path.to_owned()).or_default().push_str(more);
        self
    }

    fn ask<T>(&self, question: impl FnOnce(&Workspace) -> T) -> T {
        let paths: Vec<&str> = self.0.keys().map(String::as_str).collect();
        question(&Workspace::new(&paths, &self.0))
    }

    /// The offset of the cursor in a piece of a file.
    fn at(&self, path: &str, piece: &str) -> u32 {
        let (before, after) = split_at_cursor(piece);
        (self.0[path].find(&format!("{before}{after}")).expect(piece) + before.len()) as u32
    }

    fn show(&self, location: &Location) -> String {
        let text = &self.0[&location.path];
        let line = text[..location.start as usize].matches('\n').count() + 1;
        format!("{}:{line} {}", location.path, &text[location.start as usize..location.end as usize])
    }

    fn apply(mut self, edits: Vec<TextEdit>) -> Self {
        for TextEdit { location, text } in edits.iter().rev() {
            self.0.get_mut(&location.path).unwrap().replace_range(location.start as usize..location.end as usize, text);
        }
        self
    }

    fn errors(&self) -> Vec<String> {
        let errors = |workspace: &Workspace| {
            let all = workspace.compilations().flat_map(|compilation| &compilation.diagnostics);
            all.filter(|it| it.is_error()).map(|it| it.message.clone()).collect()
        };
        self.ask(errors)
    }
}

fn split_at_cursor(piece: &str) -> (&str, &str) {
    piece.split_once('‸').or(piece.split_once('|')).unwrap()
}

#[test]
fn both_projects_check() {
    assert_eq!([Project::new().errors(), Project::cards().errors()].concat(), [""; 0]);
}

#[test]
fn a_quick_fix_mends_its_error() {
    for more in [
        "effect E\n  lasts 3\n",
        "effect E\nlasts 3s\n",
        "effect E\n  Lasts 3s\n",
        "effect E\n  lasts 0,5s\n",
        "effect E\n  Armor * 2\n",
        "effect E\n  Armor + Health\n",
        "effect E\n  tags Poison\n",
        "effect E\n  tags Element, Element.Ice\n",
        "effect E\n  persists\n    pauses\n",
        "ability A\n  apply Frozen to holder",
        "ability A\n  set Armor = 5\n",
        "ability A\n  if holder.Health == 0\n    stop\n",
        "ability A\n  deal 1 to nearest others\n",
    ] {
        let project = Project::new().with("game.ledger", more);
        assert_eq!(project.errors().len(), 1, "{more}");
        let mut fixes = project.ask(|it| it.fixes("game.ledger", RULES.len() as u32, u32::MAX));
        assert_eq!(project.apply(fixes.remove(0).edits).errors(), [""; 0], "{more}");
    }
}

/// Each character of each file is in turn removed, or has something put before it.
#[test]
fn every_service_survives_every_small_edit() {
    let meaning = |text: &str, kind| {
        let parsed = parse(text, FileId(0), kind, Options { marks: true, cursor: None });
        let roles: Vec<Role> = parsed.marks.iter().map(|mark| mark.role).collect();
        (roles, parsed.depths.iter().map(|(_, depth)| *depth).collect::<Vec<_>>())
    };
    for (path, text) in [("game.ledger", RULES), ("game.play", PLAY), ("cards.ledger", CARDS)] {
        for (at, character) in text.char_indices() {
            let (before, after) = text.split_at(at);
            let is_of_cards = text == CARDS;
            let pieces: &[&str] =
                if is_of_cards { &["\n    ", "("] } else { &[" ", "\n", "#", "\t", "\"", "🔥", "-"] };
            let inserted = pieces.iter().map(|piece| format!("{before}{piece}{after}"));
            for edited in inserted.chain([format!("{before}{}", &after[character.len_utf8()..])]) {
                if let Ok(formatted) = format(&edited, kind_of(path)) {
                    assert_eq!(format(&formatted, kind_of(path)).as_ref(), Ok(&formatted), "{edited}");
                    assert_eq!(meaning(&formatted, kind_of(path)), meaning(&edited, kind_of(path)), "{edited}");
                }
                let mut project = if is_of_cards { Project::cards() } else { Project::new() };
                project.0.insert(path.to_owned(), edited.clone());
                project.ask(|workspace| {
                    let offset = at as u32 + 1;
                    let found = workspace.complete(path, offset);
                    assert!(found.items.is_empty() || edited.get(found.start as usize..found.end as usize).is_some());
                    assert!(
                        workspace.hover(path, offset).is_none_or(|hover| hover.start <= offset && offset <= hover.end)
                    );
                    assert_eq!(
                        workspace.renamable(path, offset).is_some(),
                        !workspace.references(path, offset).is_empty()
                    );
                });
            }
        }
    }
}
