use super::*;

#[test]
fn definitions_and_references_cross_files() {
    let project = Project::new();
    let definition =
        |path, piece| project.show(&project.ask(|it| it.definition(path, project.at(path, piece))).unwrap());
    assert_eq!(definition("game.play", "勇者.Health|"), "lib/core.ledger:2 Health");
    assert_eq!(definition("game.play", "with |power"), "game.ledger:7 power");
    assert_eq!(definition("game.ledger", "lib/|core"), "lib/core.ledger:1 ");

    let found = project.ask(|it| it.references("lib/core.ledger", project.at("lib/core.ledger", "pool |Health")));
    let found: Vec<_> = found.iter().map(|location| project.show(location)).collect();
    assert_eq!(
        found,
        ["lib/core.ledger:2 Health", "game.ledger:19 Health", "game.play:5 Health", "lib/core.ledger:3 Health"]
    );
}

#[test]
fn the_outline_lists_declarations_and_plays() {
    let names = |text, kind| outline(text, kind).into_iter().map(|heading| heading.name).collect::<Vec<_>>();
    assert_eq!(names(RULES, FileKind::Ledger), ["Bonus", "Burning", "Inferno", "Zap", "Hero"]);
    assert_eq!(names(PLAY, FileKind::Play), ["🔥 火"]);
}

#[test]
fn cells_keys_and_headers_are_places_like_any_other() {
    let project = Project::cards();
    let references = |path, piece| {
        let found = project.ask(|it| it.references(path, project.at(path, piece)));
        found.iter().map(|location| project.show(location)).collect::<Vec<_>>()
    };
    assert_eq!(references("cards.play", "Items.|OldRing"), ["items.csv:2 Old Ring", "cards.play:7 OldRing"]);
    assert_eq!(references("items.csv", "Old |Ring"), references("cards.play", "Items.|OldRing"));
    assert_eq!(
        references("items.csv", "Max |life"),
        ["cards.ledger:20 MaxLife", "cards.play:10 MaxLife", "items.csv:1 Max life"]
    );
    assert_eq!(references("cards.ledger", "effect |Chilled"), ["cards.ledger:25 Chilled", "cards.ledger:17 chilled"]);
    assert!(references("cards.ledger", "tags |Element").contains(&"items.csv:2 element, fire".to_owned()));
    let sheet = project.ask(|it| it.definition("cards.ledger", project.at("cards.ledger", "items|.csv"))).unwrap();
    assert_eq!(sheet.path, "items.csv");
    assert_eq!(named_paths("lib/cards.ledger", CARDS), ["lib/items.csv"]);
}

#[test]
fn the_outline_lists_tables_routines_and_each() {
    let names = |text, kind| outline(text, kind).into_iter().map(|heading| heading.name).collect::<Vec<_>>();
    assert_eq!(
        names(CARDS, FileKind::Ledger)[5..].join(", "),
        "Intent, Hand, Played, Ranks, Staged, Hurt, Moves, Items, Matchup, Chilled, each item in Items, each move in Moves"
    );
    assert_eq!(names(CARDS_PLAY, FileKind::Play), ["Twice", "Prove", "setup", "p"]);
}
