//! These tests compare a search with writing out every sequence as an ordinary play, on small games made from seeds.

use std::collections::BTreeSet;
use std::sync::Arc;

use ledger_core::catalog::Script;
use ledger_core::journal::Level;
use ledger_core::number::Number;
use rand_core::RngCore;
use rand_pcg::Pcg32;

use super::{assert_does_as_reported, compile};
use crate::play::{Runner, SearchEnding, SearchPlan, SearchReport};

const DEPTH: usize = 5;
const MOVES: [&str; 4] = ["act hero Jab at foe", "act hero Blast at foe", "act hero Rage", "advance 3t"];
const OPENING: &str = "  make hero Fighter\n  make foe Brute at 1\n";
const CONDITION: &str = "now < 7t and hero.Health > 50";

/// This is a game, with the promise that is made of it.
struct Game {
    rules: String,
    expect: String,
}

/// This is what came of one sequence.
struct Played {
    moves: Vec<usize>,
    is_refused: bool,
    fails: bool,
    goes_on: bool,
    foe_health: Number,
    save: Vec<u8>,
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut generator = Pcg32::new(seed, 0);
        let mut up_to = |most: u32| 1 + generator.next_u32() % most;
        let jab = if seed.is_multiple_of(3) { "roll(1, 9)".to_owned() } else { up_to(9).to_string() };
        let rules = format!(
            "rate 10\nstat Might = 1\npool Health max 100\npool Mana max 6\ndamage Health\n\
             effect Raging\n  stack add max 2\n  lasts {}t\n  Might + 1\n\
             effect Poisoned\n  lasts 4t\n  every {}t\n    deal 6 to holder from source\n\
             effect Mending\n  every {}t\n    heal {} to holder\n\
             ability Jab\n  target 1 others\n  cooldown {}t\n  charges {}\n  deal holder.Might * {jab} to target\n\
             ability Blast\n  target 1 others\n  cost Mana {}\n  wait {}t\n  apply Poisoned to target\n\
             ability Rage\n  cost Mana {}\n  apply Raging to holder\n\
             behaviour Brawl\n  act holder Jab at nearest 1 others\n\
             archetype Fighter\n  full Health Mana\n  grants Jab Blast Rage\n\
             archetype Brute is Fighter\n  has Mending\n  runs Brawl\n",
            up_to(6),
            up_to(2),
            up_to(4),
            up_to(12),
            up_to(4),
            up_to(2),
            up_to(4),
            up_to(3),
            up_to(3),
        );
        Self { rules, expect: format!("  expect foe.Health > {}\n", 100 - up_to(50)) }
    }

    fn search(&self, seek: &str) -> SearchReport {
        let moves: String = MOVES.iter().map(|line| format!("    {line}\n")).collect();
        let head = format!("catalog a.ledger\nsearch \"s\"\n{OPENING}  moves up to {DEPTH} while {CONDITION}\n");
        let report =
            SearchPlan::of(&compile(&self.rules, &format!("{head}{moves}{seek}{}", self.expect)), 0).unwrap().run();
        report.play().into_iter().for_each(|play| assert_does_as_reported(&self.rules, &report, play));
        report
    }

    /// Runs each sequence as a play, with the `expect` after every action and every tick.
    fn play(&self, sequences: Vec<Vec<usize>>) -> Vec<Played> {
        let lines = |&index: &usize| match MOVES[index] {
            "advance 3t" => format!("  advance 1t\n{}", self.expect).repeat(3),
            action => format!("  {action}\n{}  set refusals refusals + if(done, 0, 1)\n", self.expect),
        };
        let play = |moves: &Vec<usize>| {
            let steps: String = moves.iter().map(lines).collect();
            let ending = format!("  let goes_on = {CONDITION}\n  let health = foe.Health\n");
            format!("play \"p\"\n  let refusals = 0\n{OPENING}{steps}{ending}")
        };
        let compilation =
            compile(&self.rules, &format!("catalog a.ledger\n{}", sequences.iter().map(play).collect::<String>()));
        let run = |(moves, script): (Vec<usize>, &Arc<Script>)| {
            let catalog = compilation.catalog.clone().unwrap();
            let mut runner = Runner::new(catalog, script.clone(), compilation.sources.clone(), Level::Off);
            let fails = !runner.run_to_end().passed();
            let [refusals, _, _, goes_on, foe_health] =
                [0, 1, 2, 3, 4].map(|it| runner.world().scratch.locals[it].number());
            let (is_refused, goes_on) = (refusals > Number::ZERO, goes_on > Number::ZERO);
            Played { moves, is_refused, fails, goes_on, foe_health, save: runner.world().save() }
        };
        sequences.into_iter().zip(compilation.plays.iter().flatten()).map(run).collect()
    }

    /// Lists every sequence in which each move is open and not refused, shortest first.
    fn every_sequence(&self) -> Vec<Played> {
        let (mut all, mut next) = (Vec::new(), vec![Vec::new()]);
        while !next.is_empty() {
            let played: Vec<_> = self.play(next).into_iter().filter(|played| !played.is_refused).collect();
            let open = played.iter().filter(|played| played.goes_on && played.moves.len() < DEPTH);
            next = open.flat_map(|played| (0..MOVES.len()).map(|last| [&played.moves[..], &[last]].concat())).collect();
            all.extend(played);
        }
        all
    }
}

/// Gives the moves of a report's play, where a last `advance` may have been cut short.
fn indexes(report: &SearchReport) -> Vec<usize> {
    let index = |line: &String| MOVES.iter().position(|known| known == line).unwrap_or(3);
    report.play().unwrap().moves.iter().map(index).collect()
}

#[test]
fn a_search_agrees_with_playing_every_sequence() {
    let mut failing = 0;
    for seed in 0..40 {
        let game = Game::new(seed);
        let (all, by_breadth, sought) =
            (game.every_sequence(), game.search(""), game.search("  seek lowest foe.Health\n"));
        if let Some(first) = all.iter().find(|played| played.fails) {
            failing += 1;
            assert_eq!(indexes(&by_breadth), first.moves, "seed {seed}");
            let found = indexes(&sought);
            let fails = |moves: &[usize]| all.iter().any(|played| played.fails && played.moves == moves);
            assert!(fails(&found), "seed {seed}");
            assert!((0..found.len()).all(|gone| !fails(&[&found[..gone], &found[gone + 1..]].concat())), "seed {seed}");
            continue;
        }
        let states = all.iter().map(|played| &played.save).collect::<BTreeSet<_>>().len() as u32;
        for report in [&by_breadth, &sought] {
            assert_eq!((&report.ending, report.states), (&SearchEnding::Exhausted, states), "seed {seed}");
        }
        let best = all.iter().map(|played| (played.foe_health, played.moves.len())).min();
        assert_eq!(sought.best.map(|best| (best.value, best.play.moves.len())), best, "seed {seed}");
    }
    assert!((10..=30).contains(&failing), "{failing} games fail, so one kind of answer is hardly compared");
}
