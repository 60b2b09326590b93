use ledger_core::check::{BUILT_IN_EVENTS, FUNCTIONS, PLACE_FIELDS, TYPES, UNIT_FIELDS};
use ledger_core::syntax::keywords;

use super::*;

#[test]
fn hover_explains_keywords_and_names() {
    let project = Project::new();
    let hover = |path, piece| project.ask(|it| it.hover(path, project.at(path, piece))).unwrap();
    assert_eq!(hover("game.ledger", "ev|ery").code, "every DURATION [restart]");
    assert_eq!(hover("game.ledger", "0.|5s").text, "`30t`, at 60 ticks a second.");
    assert_eq!(hover("game.ledger", "= Bon|us").text, "It is `1`.");
    assert_eq!(hover("game.ledger", "power Element.Fi|re").subject.unwrap().name, "Element.Fire");

    let burning = hover("game.play", "has Bur|ning");
    assert_eq!((burning.code.as_str(), burning.text.as_str()), ("effect Burning", "Hurts on each beat."));
    assert_eq!(burning.subject.unwrap().receiver.as_deref(), Some("勇者"));
    let health =
        Subject { kind: SymbolKind::Pool, name: "Health".into(), receiver: Some("勇者".into()), is_unit: false };
    assert_eq!(hover("game.play", "勇者.He|alth").subject, Some(health));
    assert!(hover("game.play", "on |勇者").subject.unwrap().is_unit);
}

#[test]
fn every_word_has_help() {
    let forms = keywords::all().map(|keyword| keyword.form).chain([keywords::MODIFIER]);
    let words = forms.flat_map(|form| form.split(|c: char| !c.is_ascii_alphabetic()).skip(1));
    let repeated_heads = ["remove", "wait", "vary", "archetype", "effect", "ability"];
    let clauses =
        words.filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()) && !repeated_heads.contains(word));
    assert_eq!(clauses.chain(keywords::RESERVED).find(|word| help::word(word).is_none()), None);
    assert!(FUNCTIONS.iter().all(|function| help::function(function.name()).is_some()));
    assert!(TYPES.iter().all(|(word, _)| help::type_word(word).is_some()));
    assert!(PLACE_FIELDS.iter().chain(&UNIT_FIELDS).all(|field| help::field(field).is_some()));
    assert!(BUILT_IN_EVENTS.iter().all(|event| help::word(event.name()).is_some()));
}

#[test]
fn hover_gives_signatures_values_and_the_types_of_cells() {
    let (project, rules) = (Project::cards(), "cards.ledger");
    for (path, piece, code, text) in [
        (rules, "deal Sta|ged", "formula Staged(raw: number, stage: number = 1): number", ""),
        (rules, "do Hu|rt", "action Hurt(who: unit, power: number)", ""),
        ("cards.play", "expect Tw|ice", "formula Twice(n: number): number", ""),
        (rules, "const Ra|nks", "const Ranks = [", "It is `[110, 180]`."),
        (rules, "set Int|ent", "field Intent: ability", "It is an ability, and its default is `none`."),
        (rules, "event.pri|ce", "event Played(card: unit, price = 0)", "It is a number."),
        (rules, "{|move.Power", "ability each move in Moves", "It is a row of `Moves`."),
        (rules, "* Match|up", "matrix Matchup(tag, tag) = 1", "It gives a number."),
        (rules, "6|5", "Moves.Power: number", "It is `65`."),
        (rules, "element de|ep", "Moves.Type: tag", "It is `Element.DeepIce`."),
        (rules, "Ice F|ang", "Moves.Name: text", "It names the row `Moves.IceFang`."),
        (rules, "Attack | ‸2", "Matchup: number", "It is `2`."),
        (rules, "Hand: gro|up", "group", "A list of units, without repeats."),
        ("items.csv", "Ring,|5", "Items.MaxLife: number", "It is `5`."),
    ] {
        let hover = project.ask(|it| it.hover(path, project.at(path, piece))).expect(piece);
        assert_eq!((hover.code.as_str(), hover.text.as_str()), (code, text), "{piece}");
    }
    let text = |path, piece| project.ask(|it| it.hover(path, project.at(path, piece))).expect(piece).text;
    assert_eq!(
        text("cards.play", "Items.Old|Ring"),
        "It is a row of `Items`, with `Name = \"Old Ring\"`, `Type = Element.Fire`, `MaxLife = 5`."
    );
    assert_eq!(text(rules, "in Mo|ves"), "It has 2 rows.");
    assert_eq!(text("items.csv", "Max l|ife"), "It is a number.");
    assert!(text(rules, "{co|st").contains("after modifiers") && text(rules, "{cool|down").contains("whole cooldown"));
}
