//! These tests say what a search finds, in which order it looks, and what it reports.

use super::{moves, plan, search};
use crate::play::{SearchEnding, SearchReport, Searcher};

const TRADE: &str = "  moves up to 8\n    act hero Beg\n    act hero Buy\n";

#[test]
fn breadth_first_finds_the_shortest_failure_and_says_why() {
    let report = search(&format!("search \"s\"\n{TRADE}  expect hero.Keys = 0 from design: no keys\n"));
    assert_eq!(moves(&report), "act hero Beg; act hero Beg; act hero Beg; act hero Buy");
    let failure = report.failure().unwrap();
    assert_eq!(failure.message, "expected hero.Keys = 0, found hero.Keys = 1");
    assert_eq!(failure.note.as_deref(), Some("from design: no keys"));
    assert!(failure.causes.iter().any(|cause| cause.text == "hero.Keys 0 → 1 (+1)"), "{failure:?}");
    assert_eq!((report.summary().as_str(), report.tried, report.seed), ("it fails after 4 moves", 8, None));
}

#[test]
fn the_start_is_tested_and_a_failure_in_the_opening_counts() {
    for lines in [format!("{TRADE}  expect hero.Coins = 1\n"), format!("  expect hero.Coins = 1\n{TRADE}")] {
        let report = search(&format!("search \"s\"\n{lines}"));
        assert_eq!((report.summary().as_str(), report.tried), ("it fails before any move", 0));
    }
}

#[test]
fn a_promise_that_is_broken_only_between_moves_is_caught_at_its_tick() {
    let waiting = "search \"s\"\n  moves up to 3\n    advance 1s\n    act hero Hex at foe\n";
    assert_eq!(moves(&search(&format!("{waiting}  expect now != 1.3s\n"))), "advance 1s; advance 0.3s");
    let report = search(&format!("{waiting}  expect foe has Hexed or hero cooldown Hex = 0s\n"));
    assert_eq!(moves(&report), "act hero Hex at foe; advance 0.7s");
}

#[test]
fn a_fault_is_a_failure_wherever_it_is() {
    let two = "  moves up to 3\n    act hero Beg\n";
    let cases = [
        ("  moves up to 3\n    act hero Broken\n".to_owned(), "act hero Broken"),
        ("  moves up to 3\n    advance 1s\n    apply Fuse to hero\n".to_owned(), "apply Fuse to hero; advance 0.3s"),
        (
            "  moves up to 3\n    advance 1s until 1s / (now - 0.2s) > 50\n".to_owned(),
            "advance 1s until (1s / (now - 0.2s) > 50) or now >= 0.2s",
        ),
        (format!("{two}  expect 1 / (hero.Coins - 1) < 9\n"), "act hero Beg"),
        (format!("{two}  seek lowest 1 / (uses(hero, Beg) - 1)\n"), "act hero Beg"),
        (
            format!("{two}    for n in [1, 5]\n      if 1 / (hero.Coins - n) > 9\n        act hero Buy\n"),
            "act hero Beg",
        ),
        ("  moves up to 3 while 1 / (hero.Coins - 1) < 9\n    act hero Beg\n".to_owned(), "act hero Beg"),
    ];
    for (lines, wanted) in cases {
        let report = search(&format!("search \"s\"\n{lines}"));
        assert_eq!(moves(&report), wanted);
        assert!(report.failure().unwrap().message.starts_with("fault: "), "{report:?}");
    }
}

#[test]
fn an_expect_inside_a_do_counts_unless_the_move_is_refused() {
    let shop = "action Shop(who: unit)\n  expect who.Coins > 5\n  act who Buy\n";
    let report = search(&format!("{shop}search \"s\"\n  moves up to 8\n    do Shop(hero)\n    act hero Beg\n"));
    assert_eq!(moves(&report), "act hero Beg; act hero Beg; act hero Beg; do Shop(hero)");
}

#[test]
fn it_says_whether_every_sequence_was_tried() {
    // The states are 0 to 8 coins, 0 to 4 with a key, and two keys. Those three at 8 moves are not gone on from.
    let all = search(&format!("search \"s\" tries 24\n{TRADE}"));
    assert_eq!((all.summary().as_str(), all.tried, all.states), ("every sequence of up to 8 moves was tried", 24, 15));
    let most = search(&format!("search \"s\" tries 23\n{TRADE}"));
    assert_eq!(most.summary(), "its tries ran out: 23 sequences, up to 8 moves deep, and complete only to 7 moves");
    assert!(most.passed());
    let endless = "search \"s\"\n  moves up to 40\n    for n in [0, 1]\n      set Mark 2 * hero.Mark + n + 1 on hero\n";
    let report = search(endless);
    assert_eq!((report.tried, report.ending), (100_000, SearchEnding::OutOfTries { complete_depth: 15 }));
}

#[test]
fn a_state_has_the_time_the_streams_and_the_lets() {
    let states =
        |opening: &str, line: &str| search(&format!("search \"s\"\n{opening}  moves up to 3\n    {line}\n")).states;
    assert_eq!(states("", "set Mark 0 on hero"), 1);
    assert_eq!(states("", "advance 1t"), 4);
    assert_eq!(states("", "set Mark floor(random(0, 1)) on hero"), 4);
    assert_eq!(states("  let n = 0\n", "add n 1"), 4);
}

#[test]
fn a_state_has_the_tallies_that_the_search_reads_and_no_others() {
    let round = "action Round(who: unit)\n  deal 1 to who from who\n  heal 1 to who from who\n";
    let searching =
        |line: &str| search(&format!("{round}search \"s\"\n  moves up to 3\n    do Round(hero)\n  {line}\n"));
    assert_eq!(searching("expect uses(hero, Beg) = 0").states, 1);
    assert_eq!(searching("seek highest healed(hero)").best.unwrap().shown, "3");
    assert_eq!(moves(&searching("expect taken(hero) < 2")), "do Round(hero); do Round(hero)");
}

#[test]
fn an_uptime_is_tested_in_ticks_in_which_nothing_happens() {
    let lines = "  act hero Hex at foe\n  moves up to 1\n    advance 4s\n  expect uptime(foe, Hexed) != 50%\n";
    assert_eq!(moves(&search(&format!("search \"s\"\n{lines}"))), "advance 1.4s");
}

#[test]
fn it_lists_the_moves_that_were_always_refused() {
    let lines = "    for spell in [Beg, Hex]\n      act hero spell at foe\n    act hero Buy\n    act hero Beg\n";
    let refused = |depth: u32| search(&format!("search \"s\"\n  moves up to {depth}\n{lines}")).always_refused;
    assert_eq!(refused(3), ["act hero spell at foe (spell = Beg)", "act hero Buy"]);
    assert_eq!(refused(4), ["act hero spell at foe (spell = Beg)"]);
}

#[test]
fn it_says_when_a_move_drew() {
    let seed = |lines: &str| search(&format!("search \"s\"\n  seed 7\n{lines}")).seed;
    assert_eq!(seed("  moves up to 2\n    act hero Gamble\n"), Some(7));
    assert_eq!(seed("  moves up to 2\n    act hero Gamble\n  expect hero.Coins = 0\n"), Some(7));
    assert_eq!(seed("  act hero Gamble\n  moves up to 2\n    act hero Beg\n"), None);
}

#[test]
fn seek_goes_straight_for_the_best_and_gives_a_play_that_reaches_it() {
    let lines = "  moves up to 3\n    for blow in Blows\n      deal blow.Harm to foe\n  seek lowest foe.Health\n";
    let report = search(&format!("search \"s\" tries 6\n{lines}"));
    assert_eq!(report.best.as_ref().unwrap().summary(), "lowest foe.Health found: 10, in 3 moves");
    assert!(report.play().unwrap().text.ends_with("  deal Blows.BigHit.Harm to foe\n  expect foe.Health = 10\n"));
    let report = search("search \"s\"\n  moves up to 3\n    advance 0.5s\n  seek highest now\n");
    assert_eq!(report.best.unwrap().shown, "1.5s");
}

#[test]
fn a_state_that_is_reached_again_in_fewer_moves_is_tried_again() {
    // The seek leads to 3 coins one at a time, with no move left. Only the detour by the mark has one left to buy with.
    let report = search(
        "action Cash(who: unit)\n  set Mark 0 on who\n  set Coins 3 on who\n\
         search \"s\"\n  moves up to 3\n    act hero Beg\n    act hero Buy\n    if hero.Coins = 0\n      set Mark 1 on hero\n    \
         if hero.Mark = 1\n      do Cash(hero)\n  seek highest hero.Coins - 9 * hero.Mark\n  expect hero.Keys = 0\n",
    );
    assert_eq!(moves(&report), "set Mark 1 on hero; do Cash(hero); act hero Buy");
}

#[test]
fn shrinking_drops_what_the_seek_wandered_through_but_keeps_each_move_open() {
    let lines = "  moves up to 30\n    add Mark 1 on foe\n    act hero Beg\n    if foe.Mark >= 2\n      act hero Buy\n";
    let report = search(&format!(
        "search \"s\"\n{lines}  seek highest min(foe.Mark, 20) + hero.Coins\n  expect hero.Keys = 0\n"
    ));
    assert!(report.deepest > 20);
    assert_eq!(
        moves(&report),
        "add Mark 1 on foe; add Mark 1 on foe; act hero Beg; act hero Beg; act hero Beg; act hero Buy"
    );
}

#[test]
fn shrinking_keeps_to_the_expect_that_failed() {
    let lines = "  moves up to 9\n    act hero Beg\n    add Mark 1 on foe\n  seek highest hero.Coins\n";
    let expects = "  expect foe.Mark = 0 or hero.Coins > 0\n  expect foe.Mark < 2 or hero.Coins < 3\n";
    let report = search(&format!("search \"s\"\n  act hero Beg\n{lines}{expects}"));
    assert_eq!(moves(&report), "act hero Beg; act hero Beg; add Mark 1 on foe; add Mark 1 on foe");
}

#[test]
fn the_report_is_the_same_in_any_slices_and_with_any_room_for_snapshots() {
    let lines = "  moves up to 9\n    act hero Gamble\n    act hero Buy\n    act hero Hex at foe\n    advance 0.4s\n";
    for ending in ["", "  seek highest hero.Keys\n", "  seek highest hero.Coins\n  expect hero.Keys < 4\n"] {
        let plan = plan(&format!("search \"s\" tries 1500\n{lines}{ending}"));
        let whole = plan.clone().run();
        for (work, snapshot_bytes) in [(0, 0), (7, 20_000), (5000, 1 << 30)] {
            let mut searcher = Searcher::new(super::SearchPlan { snapshot_bytes, ..plan.clone() });
            assert_eq!(std::iter::repeat_with(|| searcher.run(work)).flatten().next().as_ref(), Some(&whole));
        }
        assert_eq!(postcard::from_bytes::<SearchReport>(&postcard::to_allocvec(&whole).unwrap()), Ok(whole));
    }
}
