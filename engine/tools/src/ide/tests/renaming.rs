use super::*;

#[test]
fn rename_changes_every_use_and_nothing_else() {
    for (path, piece, old, new) in [
        ("game.play", "with |power", "power", "強さ"),
        ("game.play", "make |勇者", "勇者", "h"),
        ("game.ledger", "tags |Element", "Element", "School"),
        ("game.ledger", "Element.|Fire", "Fire", "Flame"),
        ("lib/core.ledger", "pool |Health", "Health", "Life"),
    ] {
        let project = Project::new().with("game.ledger", "stat (((\n");
        let expected: Vec<_> = project.0.values().map(|text| text.replace(old, new)).collect();
        let edits = project.ask(|it| it.rename(path, project.at(path, piece), new)).unwrap();
        assert_eq!(project.apply(edits).0.into_values().collect::<Vec<_>>(), expected);
    }

    let project = Project::new().with("lib/core.ledger", "tags Zap\n");
    let edits = project.ask(|it| it.rename("game.ledger", project.at("game.ledger", "grants |Zap"), "Bolt")).unwrap();
    assert!(project.apply(edits).0["lib/core.ledger"].ends_with("tags Zap\n"));
}

#[test]
fn rename_refuses_to_change_the_meaning() {
    let project = Project::new().with("game.play", "  let a = 1\n  if true\n    let b = 2\n    expect a = 1\n");
    let rename = |path, piece, name| project.ask(|it| it.rename(path, project.at(path, piece), name)).unwrap_err();
    assert_eq!(rename("game.play", "let |b", "a"), "`a` already means something else where this name is used");
    assert_eq!(rename("game.play", "let |b", "self"), "`self` is a reserved word");
    assert!(rename("game.play", "let |b", "2 b").starts_with("`2 b` is not a name"));
    assert!(rename("game.play", "let |b", "Armor").ends_with("`Armor` is already the name of a stat"));
    assert!(rename("game.ledger", "Element.|Fire", "Ice").contains("already means"));
    assert_eq!(rename("game.play", "|make", "a"), "there is no declared name here to rename");
}

#[test]
fn rename_reaches_calls_braces_cells_and_headers() {
    let renamed: [(_, _, &[_]); 14] = [
        ("formula |Staged", "Boost", &[("Staged", "Boost")]),
        ("action |Hurt", "Harm", &[("Hurt", "Harm")]),
        ("(|raw", "value", &[("raw", "value")]),
        ("field |Intent", "Plan", &[("Intent", "Plan")]),
        ("table |Moves", "Skills", &[("Moves", "Skills")]),
        ("matrix |Matchup", "Versus", &[("Matchup", "Versus")]),
        ("event.|price", "fee", &[("price", "fee")]),
        ("each |move", "m", &[("move", "m")]),
        ("{move.|Power", "Force", &[("Power", "Force")]),
        ("|MaxLife", "Vigour", &[("MaxLife", "Vigour"), ("Max life", "Vigour")]),
        ("effect |Chilled", "Cold", &[("Chilled", "Cold"), ("chilled", "Cold")]),
        ("Ice |Attack", "Melee", &[("Attack", "Melee")]),
        ("Element.|Fire", "Flame", &[(".Fire", ".Flame"), ("element, fire", "Element.Flame")]),
        (
            "tags |Element",
            "Kind",
            &[("Element", "Kind"), ("element, fire", "Kind.Fire"), ("element deep ice", "Kind.DeepIce")],
        ),
    ];
    for (piece, name, changes) in renamed {
        let project = Project::cards();
        let change = |text: &String| {
            changes.iter().fold(text.clone(), |text, &(old, new): &(&str, &str)| text.replace(old, new))
        };
        let expected: Vec<_> = project.0.values().map(change).collect();
        let edits = project.ask(|it| it.rename("cards.ledger", project.at("cards.ledger", piece), name)).expect(piece);
        let project = project.apply(edits);
        assert_eq!(project.errors(), [""; 0], "{piece}");
        assert_eq!(project.0.into_values().collect::<Vec<_>>(), expected, "{piece}");
    }
}

#[test]
fn rename_refuses_what_a_key_spells_and_what_would_capture_a_name() {
    let (key, taken) = ("a row stands for whatever has its name", "already means something else");
    for (more, piece, name, reason) in [
        ("", "Moves.|Ember", "Spark", "a row is named by its key: edit that, at cards.ledger:18"),
        ("", "Ice |Fang", "Bite", "a row is named by its key"),
        ("effect Cap\n  persists\n", "effect |Cap", "Hat", "a key of `Items` spells `Cap` (items.csv:3)"),
        ("tags Ember\n", "tags |Ember", "Spark", key),
        ("", "effect |Chilled", "Cap", key),
        ("const A = max(1, 2)\n", "formula |Staged", "max", taken),
        ("stat Turn\nstat B = holder.facing\n", "stat |Turn", "facing", taken),
        ("const K = Attack\nconst L = Chilled\n", "effect |Chilled", "Attack", "could be of type"),
        ("const K = Attack\ntags Spell\nconst L: tag = Spell\n", "const |K", "Spell", taken),
        ("effect Frost\n  persists\n", "effect |Frost", "chilled", taken),
        ("table Raw(Type: text) from items.csv\n", "Ice |Attack", "Melee", "`Raw` reads a cell"),
        ("", "|MaxLife", "Notes", "two headers name the column"),
    ] {
        let project = Project::cards().with("cards.ledger", more);
        assert_eq!(project.errors(), [""; 0], "{more}");
        let refusal =
            project.ask(|it| it.rename("cards.ledger", project.at("cards.ledger", piece), name)).expect_err(piece);
        assert!(refusal.contains(reason), "{piece}: {refusal}");
    }
}
