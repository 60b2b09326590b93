//! The repository's own rules and plays.

use crate::project::in_repository;

#[test]
fn every_recipe_passes() {
    let ran = in_repository("play content").exits(0);
    assert!(ran.last_line().ends_with("all passing"), "{ran}");
}

#[test]
fn the_plays_notice_nine_changes_in_ten() {
    in_repository("mutate content --at-least 90%").exits(0);
}

#[test]
fn every_play_of_the_contract_passes() {
    let ran = in_repository("play tests/contract").exits(0);
    assert!(ran.last_line().ends_with("all passing"), "{ran}");
}

#[test]
fn no_recipe_has_a_warning() {
    let ran = in_repository("check content").exits(0);
    assert!(ran.last_line().ends_with("no errors"), "{ran}");
}

#[test]
fn every_recipe_is_formatted() {
    in_repository("fmt --check content").exits(0);
}
