use std::collections::BTreeMap;

use ledger_core::check::check;

use super::*;

const COMMON: &str = "\
pool Health max 100
damage Health
tags Fire Cold
table Items(Name: key, Type: tag, Gives: effect)
  Ring | Fire | Ward
  Cap  | Cold | Thorns
  Boot | Cold
";

/// Gives the lines for each rule that `Health` meets, in a catalog with this text after the common lines.
fn listed(more: &str) -> Vec<String> {
    let files = BTreeMap::from([("a.ledger".to_owned(), format!("{COMMON}{more}"))]);
    let compilation = check("a.ledger", &files);
    let catalog = compilation.catalog.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
    let lines = pipeline(&catalog, "Health").unwrap().lines();
    lines.into_iter().filter(|line| line.indent > 0).map(|line| line.text).collect()
}

#[test]
fn the_rule_of_an_each_is_shown_once() {
    let listed = listed(
        "effect Ward\n  before Heal of holder\n    prevent\neffect Thorns is Ward\n\
         effect each item in Items is Ward\n  before Damage of holder having item.Type\n    reduced 10%\n\
         effect Cap\n  after Damage of holder\n    stop\narchetype Knight\n  has Ring Cap\n",
    );
    let heads: Vec<_> = listed.iter().step_by(2).collect();
    assert_eq!(
        heads,
        [
            "Ward: Heal of holder (a.ledger:9)",
            "Thorns: Heal of holder (a.ledger:9)",
            "each of 3 rows of Items: Heal of holder (a.ledger:9)",
            "each of 3 rows of Items: Damage of holder having item.Type (a.ledger:13)",
            "Cap: Damage of holder (a.ledger:16)",
        ]
    );
    assert_eq!(listed[7], "reduces it by 10%; held by Knight");
}

#[test]
fn every_line_reads_as_it_was_written() {
    let listed = listed(
        "effect Thorns\naction Note(n)\n  stop\neffect Ward\n  before Damage by allies within max(1, # near\n      2\n    ) again 1\n    \
         increased 5%\n    extra 3 Fire\n    convert 50% Fire to Cold\n    while false\n      do Note(\n        1)\n    scale 2\n  \
         before Damage of anyone having Fire\n    prevent\n",
    );
    assert_eq!(listed[0], "Ward: Damage by allies within max(1, 2) again 1 (a.ledger:12)");
    assert_eq!(
        listed[1].split_once(';').unwrap().0,
        "increases it by 5%, then adds a part of 3 Fire, then converts 50% Fire to Cold, then while false (does Note(1)), \
         then scales it by 2"
    );
    assert!(listed[3].starts_with("drops the parts that it sees, and if none is left prevents it"), "{listed:?}");
}

#[test]
fn an_effect_is_traced_through_actions_paths_and_rows() {
    let nothing = "nothing in the catalog holds or applies it";
    let (does, may) = ("applied by A", "may be applied by A");
    for (body, expected) in [
        ("do Give(Ward)", [does, nothing, nothing]),
        ("let row = Items.Cap\n  do Give(row.Gives)", [nothing, does, nothing]),
        ("apply Items.Ring to holder", [nothing, nothing, does]),
        ("let drop = choose(Items)\n  apply drop to holder", [nothing, nothing, may]),
        ("for item in Items\n    apply item.Gives to holder", [may, may, nothing]),
        ("do Give(if(now > 1s, Ward, Ring))\n  apply Ward to holder", [does, nothing, may]),
        ("let e = Same(Thorns)\n  apply e to holder", [nothing, does, nothing]),
        ("let e = Ward\n  repeat 2\n    apply e to holder\n    set e Thorns", [may, may, may]),
        ("apply holder.Curse to holder", [may, may, may]),
    ] {
        let rule = "  after Heal of holder\n    stop\n";
        let listed = listed(&format!(
            "field Curse: effect\nformula Same(e: effect) = e\naction Give(e: effect)\n  apply e to holder\n\
             effect Ward\n{rule}effect Thorns\n{rule}effect each item in Items\n{rule}ability A\n  {body}\n"
        ));
        let origins: Vec<_> = listed.iter().filter_map(|line| line.strip_prefix("stops; ")).collect();
        assert_eq!(origins, expected, "{body}");
    }
}

#[test]
fn an_addition_to_a_list_is_told_from_one_to_a_number() {
    let listed = listed(
        "field Bag: list of Items\nfield Gold\neffect Thorns\neffect Ward\n  after Death of holder\n    \
         add Bag Items.Ring on event.source\n    add Gold 5\narchetype Knight\n  has Ward\n",
    );
    assert_eq!(listed[1], "adds Items.Ring to Bag on event.source, then changes Gold by 5; held by Knight");
}
