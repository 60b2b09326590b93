//! These tests show the plays that searches write.

use insta::assert_snapshot;

use super::{moves, search};

#[test]
fn a_play_has_the_opening_as_written_and_only_the_routines_that_it_needs() {
    let report = search(
        "formula Unused = 1\nformula Twice(n) = 2 * n\n\n# Pays well\naction Pay(who: unit, n)\n    add Coins Twice(n) on who\n\n\
         search \"no «riches»\" # a comment\r\n\t# A head start\r\n\tact hero Beg\r\n\r\n\t# The moves\r\n\tmoves up to 2\r\n\
         \t\tfor step in Steps\r\n\t\t\tdo Pay(hero, # who\r\n\t\t\t\tstep.Size)\r\n\
         \texpect hero.Keys = 0\r\n\tfor who in [foe, hero]\r\n\t\texpect who.Coins < 12 from design: rule #1\r\n",
    );
    assert_snapshot!(report.play().unwrap().file("../my rules/a.ledger"), @r#"
    catalog "../my rules/a.ledger"

    setup
      make hero Person
      make foe Person at 1

    formula Twice(n) = 2 * n

    action Pay(who: unit, n)
      add Coins Twice(n) on who

    play "found: no «riches'"
      # A head start
      act hero Beg
      do Pay(hero, Steps[1].Size)
      do Pay(hero, Steps[2].Size)
      expect hero.Coins < 12 from design: rule #1
    "#);
}

#[test]
fn values_of_every_type_take_the_places_of_their_names() {
    let cases = [
        ("[-2]", "set Mark 3 - v on hero", "set Mark 3 - (-2) on hero"),
        ("[0.5s]", "set Mark v / 1s on hero", "set Mark 0.5s / 1s on hero"),
        ("[true]", "set Mark if(v, 1, 0) on hero", "set Mark if(true, 1, 0) on hero"),
        ("[\"a b\"]", "set Mark if(v = \"\", 0, 1) on hero", "set Mark if(\"a b\" = \"\", 0, 1) on hero"),
        ("[point(1, -2)]", "set Mark distance(v, hero) on hero", "set Mark distance(point(1, -2), hero) on hero"),
        ("[Ice]", "deal 1 v to hero", "deal 1 Ice to hero"),
        ("others of foe", "deal 1 to v", "deal 1 to hero"),
    ];
    for (list, line, wanted) in cases {
        let lines = format!(
            "  moves up to 1\n    for v in {list}\n      {line}\n  expect hero.Mark = 0 and hero.Health = 100\n"
        );
        assert_eq!(moves(&search(&format!("search \"s\"\n{lines}"))), wanted);
    }
}

#[test]
fn a_unit_with_no_name_is_picked_as_the_search_picked_it() {
    let report = search(
        "search \"s\"\n  moves up to 2\n    act hero Summon\n    for other in others of hero\n      deal 100 to other\n  \
         expect foe is dead or count(dead others of hero) = 0\n",
    );
    assert_eq!(moves(&report), "act hero Summon; let other = (others of hero)[2]\ndeal 100 to other");
}

#[test]
fn a_name_that_would_mean_something_else_is_not_written() {
    let hidden = "  let Beg: ability = Buy\n  moves up to 1\n    for v in first(1, hero.abilities)\n      act hero v\n";
    let report = search(&format!("search \"s\"\n{hidden}  expect hero.Coins = 0\n"));
    assert_eq!(moves(&report), "if true\n  let v = (first(1, hero.abilities))[1]\n  act hero v");
    let report = search(
        "search \"s\"\n  moves up to 1\n    make foe Person at 5\n  expect count(others of hero) < 2 or foe.x > 1\n",
    );
    assert!(report.failure().is_some());
}

#[test]
fn a_do_that_fails_in_its_middle_is_written_as_far_as_that() {
    let actions =
        "action Pause\n  advance 0.2s until false\naction Rest(who: unit)\n  repeat 3\n    do Pause\n  act who Beg\n";
    let searching =
        |expect: &str| search(&format!("{actions}search \"s\"\n  moves up to 2\n    do Rest(hero)\n  {expect}\n"));
    assert_eq!(moves(&searching("expect now < 0.6s")), "do Rest(hero)");
    assert_snapshot!(searching("expect now != 0.9s").play().unwrap().text, @r#"
    # This is Rest, as far as 0.9s
    action RestCutShort(who: unit)
      repeat 3
        do PauseCutShort
        if now >= 0.9s
          stop
      act who Beg

    # This is Pause, as far as 0.9s
    action PauseCutShort
      advance 0.2s until (false) or now >= 0.9s
      if now >= 0.9s
        stop

    play "found: s"
      do Rest(hero)
      do RestCutShort(hero)
      expect now != 0.9s
    "#);
}
