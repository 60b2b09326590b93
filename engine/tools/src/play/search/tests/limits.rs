//! These tests see that a search can be paused anywhere, and that each of its limits stops it with a reason.

use super::{SearchPlan, plan};
use crate::play::{SearchEnding, Searcher};

#[track_caller]
fn reason(plan: SearchPlan) -> String {
    match plan.run().ending {
        SearchEnding::Stopped(failure) => failure.message,
        other => panic!("{other:?}"),
    }
}

#[test]
fn it_pauses_inside_a_long_opening_and_inside_a_long_move() {
    let long = "action Spin\n  while true\n    advance 1t\n";
    for lines in ["  do Spin\n  moves up to 1\n    advance 1s\n", "  moves up to 1\n    do Spin\n"] {
        let mut searcher = Searcher::new(plan(&format!("{long}search \"s\"\n{lines}")));
        for slice in 1..=20 {
            assert_eq!(searcher.run(1000), None);
            assert!((slice * 1000..slice * 1100).contains(&searcher.progress().work));
        }
    }
}

#[test]
fn a_search_that_does_too_much_is_stopped() {
    let endless = plan("search \"s\"\n  moves up to 10000\n    advance 1s\n    act hero Gamble\n  expect now >= 0s\n");
    assert_eq!(
        reason(SearchPlan { max_work: 50_000, ..endless }),
        "the search was stopped: it did more than 50000 units of work"
    );
}

#[test]
fn a_sequence_has_the_limits_of_a_play() {
    assert_eq!(
        reason(plan("search \"s\"\n  moves up to 9\n    advance 4000000000000t\n")),
        "the search was stopped: in one sequence, time cannot pass tick 9000000000000"
    );
}

#[test]
fn a_state_with_too_many_moves_is_refused() {
    let lines =
        "  moves up to 9\n    for a in range(1, 60000)\n      for b in range(1, 60000)\n        set Mark a on hero\n";
    assert_eq!(
        reason(plan(&format!("search \"s\"\n{lines}"))),
        "the search was stopped: in one state, its `for`, `if` and `let` lines come to more than 100000 lines"
    );
    let costly = lines.replace("set Mark a on hero", "if sum(range(1, 60000 + 0 * a)) < 0\n          act hero Beg");
    assert!(reason(plan(&format!("search \"s\"\n{costly}"))).ends_with("do more than 4000000 units of work"));
}
