//! These tests share one small game.

mod coverage;
mod diff;
mod mutation;
mod weights;

use std::collections::BTreeMap;
use std::path::Path;

use super::PlayFile;

const RULES: &str = r#"const BASE = 10
const BLOW = BASE * 2
const UNUSED = 7
stat MaxHealth
pool Health max MaxHealth
damage Health
stages Boost Soak
table Moves(Name: key, Power) from "moves.csv"
formula halved(x) = x / 2

ability each move in Moves
  says "Deals {move.Power * 1}"
  target 1 others
  deal move.Power to target

ability Strike
  target 1 others
  if target.Health < 30
    deal 1000 to target
  else
    deal BLOW to target
  cue "swing" with size = 3

effect Thorns
  after Damage of holder when event.amount > 0
    deal 1 to holder

effect Plated
  before Damage of holder at Boost
    scale 200%
  before Damage of holder at Soak
    amount event.amount - 4

archetype Fighter
  base MaxHealth 100
  full Health
  grants Strike Jab Kick
"#;

const MOVES: &str = "Name;Power\nJab;1,25\nKick;40\n";

fn files(named: &[(&str, &str)]) -> BTreeMap<String, String> {
    named.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
}

/// Compiles some tests against other rules, which may read the sheet of moves.
fn against(rules: &str, tests: &str) -> PlayFile {
    let play = format!("catalog game.ledger\n{tests}");
    let files = files(&[("game.ledger", rules), ("moves.csv", MOVES), ("game.play", &play)]);
    PlayFile::read("game.play", &files).unwrap_or_else(|broken| panic!("{:?}", broken.diagnostics))
}

/// Compiles some tests against the game, with two fighters made for each.
fn game(tests: &str) -> PlayFile {
    against(RULES, &format!("setup\n  make a Fighter\n  make b Fighter\n{tests}"))
}

/// Compiles every play file under a folder of the repository.
fn in_repository(folder: &str) -> Vec<PlayFile> {
    let (mut pending, mut texts) = (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)], Vec::new());
    while let Some(path) = pending.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => texts.extend(std::fs::read_to_string(&path).map(|text| (path.display().to_string(), text))),
        }
    }
    let texts: BTreeMap<String, String> = texts.into_iter().collect();
    let plays = texts.keys().filter(|path| path.ends_with(".play"));
    let read = |path: &String| PlayFile::read(path, &texts).unwrap_or_else(|it| panic!("{path}: {:?}", it.diagnostics));
    plays.map(read).collect()
}
