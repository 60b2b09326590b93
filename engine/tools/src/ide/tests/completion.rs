use super::*;

/// What is offered at the cursor of some text added to a file.
fn offers(path: &str, more: &str) -> Vec<String> {
    let project = if path.starts_with("cards") { Project::cards() } else { Project::new() };
    let (before, after) = split_at_cursor(more);
    let offset = project.0.get(path).map_or(0, String::len) + before.len();
    let project = project.with(path, &format!("{before}{after}"));
    project.ask(|it| it.complete(path, offset as u32)).items.into_iter().map(|item| item.label).collect()
}

#[track_caller]
fn assert_offers(path: &str, more: &str, some: &[&str], never: &[&str]) {
    let offered = offers(path, more);
    assert!(some.iter().all(|word| offered.iter().any(|it| it == word)), "{more}: {offered:?}");
    assert!(never.iter().all(|word| offered.iter().all(|it| it != word)), "{more}: {offered:?}");
}

#[test]
fn completion_offers_exactly_what_the_form_allows() {
    for (more, expected) in [
        ("effect E\n  stack |", "refresh ignore add extend separate"),
        ("effect E\n  blocks |", "Damage Heal Activate Apply"),
        ("effect E\n  after Apply |", "Burning Inferno E of by"),
        ("effect E\n  before Damage of holder |", "having lacking at again when"),
        ("effect E\n  before Damage of holder at W|\n    prevent", "Ward"),
        ("effect E\n  Armor |", "x increased reduced"),
        ("effect E\n  start\n    deal 5 |", "Element Element.Fire Element.Ice as to"),
        ("effect E\n  start\n    deal self.|", "stacks remaining"),
        ("effect E\n  before Damage of holder\n    scale event.|", "amount original absorbed source target ability"),
        ("effect E\n  let left = 5\n  before Damage of holder\n    absorb into |", "left Health"),
        ("ability A\n  target point\n  deal target.|", "x y z"),
        ("ability A\n  apply Burning to holder with |", "power"),
        ("ability A\n  raise |", "Battle"),
        ("archetype A\n  grants |", "Zap"),
        ("pool P max 5 |", "whole keeps"),
        ("stat |", ""),
        ("ability A\n  deal 5|", ""),
        ("ability A\n  cue \"a |b\"", ""),
        ("ability A\n  stop # a |", ""),
        ("include \"li|\"", "lib/core.ledger"),
    ] {
        assert_eq!(offers("game.ledger", more).join(" "), expected, "{more}");
    }
    assert_eq!(
        offers("game.play", "  cue \"🔥\" on 勇者 with a = 勇者.He|").join(" "),
        "Health Armor team x y z position home facing archetype abilities effects"
    );
    assert_eq!(offers("game.play", "  make b Hero with |").join(" "), "Health Armor team facing");
    assert_eq!(offers("lib/core.ledger", "archetype A\n  has |").join(" "), "Burning Inferno");
    assert_eq!(offers("lib/new.play", "catalog |").join(" "), "../game.ledger core.ledger");
}

#[test]
fn completion_knows_what_is_in_reach() {
    let rules = "game.ledger";
    assert_offers(rules, "|", &["effect", "stat"], &["deal", "play"]);
    assert_offers(rules, "effect E\n  |", &["lasts", "before", "Armor"], &["deal", "effect"]);
    assert_offers(rules, "effect E\n  before Heal of holder\n    |", &["prevent", "deal"], &["wait", "advance"]);
    assert_offers(rules, "effect E\n  after Heal of holder\n    |", &["deal"], &["prevent"]);
    assert_offers(rules, "effect E\n  Armor + |", &["self", "holder.Health", "Bonus"], &["chance", "event", "it"]);
    assert_offers(
        rules,
        "ability A\n  let a = 1\n  if true\n    let b = 2\n  deal |\n  let c = 3",
        &["a", "it"],
        &["b", "c"],
    );
    assert_offers(rules, "stat ???\nability A\n  deal ((\n  wait |", &["while", "holder"], &["self"]);
    assert_offers("game.play", "  expect |", &["refused", "勇者", "done"], &["holder", "roll"]);
    assert_offers("game.play", "  expect refused |", &["OnCooldown"], &["勇者"]);
    assert_offers("game.play", "  expect 勇者 is |", &["dead", "Element.Ice"], &["Burning"]);
    assert_offers(
        "game.play",
        "trial \"t\" runs 5\n  measure ttk = now\n  overall\n    expect mean(|",
        &["ttk"],
        &["now"],
    );
}

#[test]
fn completion_replaces_the_whole_word_or_tag() {
    let project = Project::new();
    let replaced = |piece| {
        let found = project.ask(|it| it.complete("game.ledger", project.at("game.ledger", piece)));
        &RULES[found.start as usize..found.end as usize]
    };
    assert_eq!(replaced("apply Bur|ning"), "Burning");
    assert_eq!(replaced("tags Element.F|ire"), "Element.Fire");
}

#[test]
fn completion_knows_rows_columns_fields_and_values() {
    for (more, expected) in [
        ("const A = Moves.|", "IceFang Ember"),
        ("const A = Items.Cap.|", "Name Type MaxLife"),
        ("const A = Element.|", "Element.Fire Element.DeepIce"),
        ("const A = max(1, # one\n  Items[1].|\n)", "Name Type MaxLife"),
        ("const A = sum(Items, it.|", "Name Type MaxLife"),
        ("effect each row in |", "Moves Items"),
        ("effect each row in Items\n  tags row.|", "Name Type MaxLife"),
        ("effect each row in Items\n  tags Element.|", "Element.Fire Element.DeepIce"),
        ("ability each row in Moves\n  apply row.|", "Name Type Power Gives"),
        ("ability each row in Moves\n  says \"a {row.|}\"", "Name Type Power Gives"),
        ("ability A\n  says \"a {cost |", "Health Mana"),
        ("ability A\n  says \"a {preview(|", "deal heal"),
        ("ability A\n  do |", "Hurt"),
        ("ability A\n  do Hurt(point(1, 2).|", "x y z"),
        ("ability A\n  raise Played on holder with |", "card price"),
        ("ability A\n  let n = 1\n  let l = [n]\n  take 1 from |", "l Hand"),
        ("ability A\n  deal total(holder, Chilled.|", "left"),
        ("effect E\n  before Played by holder\n    set event.|", "card price"),
        (
            "effect E\n  after Played by holder\n    deal event.|",
            "card price amount original absorbed applied source target ability",
        ),
        ("effect E\n  before Land of holder\n    if event.|", "amount original absorbed source target ability point"),
        ("effect E\n  before Damage of |", "holder enemies allies others anyone"),
        ("archetype A\n  base |", "Intent Hand"),
        ("table T(A) from \"|\"", "items.csv"),
        ("table T(A, B: Moves)\n  1 | ‸", "IceFang Ember"),
        ("table T(A: truth, B: tag)\n  ‸ | Attack", "true false"),
        ("table T(A, B: tag)\n  1 | Element.‸", "Element.Fire Element.DeepIce"),
        ("table T(A, B: tag)\n  1 | Attack # ‸", ""),
        ("matrix M(Items, Moves) = 1\n  | ‸", "IceFang Ember"),
        ("matrix M(Items, Moves) = 1\n  | Ember\n  ‸", "OldRing Cap"),
    ] {
        assert_eq!(offers("cards.ledger", more).join(" "), expected, "{more}");
    }
    assert_eq!(offers("cards.play", "  do |").join(" "), "Prove Hurt");
}

#[test]
fn completion_offers_types_formulas_and_paths() {
    let rules = "cards.ledger";
    assert_offers(rules, "field F: |", &["number", "list of", "Moves"], &["key", "Attack"]);
    assert_offers(rules, "table T(\n  A: |", &["key", "tag"], &[]);
    assert_offers(rules, "field F: list of |", &["tag"], &["list of", "group"]);
    assert_offers(
        rules,
        "formula F(a)\n  let b = a\n  |",
        &["let", "a", "b", "Staged", "Matchup", "Items", "sum"],
        &[],
    );
    assert_offers(
        rules,
        "action Go(who: unit)\n  act who |",
        &["Ember", "who.Intent", "holder.Intent"],
        &["who", "who.Hand"],
    );
    assert_offers(rules, "ability each row in Moves\n  deal 1 |", &["Attack", "row.Type", "as"], &["row.Power", "row"]);
    assert_offers(rules, "ability A\n  for row in Items\n    apply |", &["Chilled", "row"], &["row.Type"]);
    assert_offers(rules, "effect E\n  after Apply of holder\n    remove |", &["event.effect"], &["event.ability"]);
    assert_offers(rules, "ability A\n  set Intent |", &["Ember"], &["Attack", "Chilled"]);
    assert_offers(rules, "const A = Matchup(|", &["Attack"], &["Ember"]);
    assert_offers(rules, "const A: Moves = |", &["Moves.Ember"], &["Items.Cap"]);
    assert_offers(rules, "ability A\n  let a = |", &["Attack", "Chilled", "anything", "choose"], &["preview", "cost"]);
    assert_offers(rules, "ability A\n  let power = 1\n  says \"{|}\"", &["power", "cost", "cooldown", "preview"], &[]);
    assert_offers(rules, "ability A\n  says \"a {1} |\"", &[], &["holder"]);
    assert_offers(rules, "effect E\n  before Played of holder\n    set |", &["Intent", "facing", "event.price"], &[]);
    assert_offers("cards.play", "  expect |", &["ring", "Twice", "says"], &[]);
    assert_offers("cards.play", "  expect event |", &["Played"], &["Land"]);
}
