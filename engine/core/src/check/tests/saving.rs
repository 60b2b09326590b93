//! Files as people really save them compile to the same thing as clean ones.

use super::{check, files, messages, without_spans};

const RULES: &str = "\
pool Mana max 10

ability Mend # a comment
  requires holder.Mana > -1 else \"it's too low\"
  repeat 2
    if holder.Mana < 5
      add Mana 1
    else
      stop
  cue \"mended\"

archetype Monk
  grants Mend
";

const PLAY: &str = "\
catalog rules/monk.ledger
play \"a monk's day\"
  make m Monk
  act m Mend
  expect refused Requirement \"it's too low\" from notes: it's so
";

fn compiled(save: impl Fn(&str) -> String) -> String {
    let compilation = check("a.play", &files(&[("a.play", &save(PLAY)), ("rules/monk.ledger", &save(RULES))]));
    assert_eq!(messages(&compilation), [""; 0], "{}", save(RULES));
    let catalog = compilation.catalog.unwrap();
    let lines: Vec<_> =
        catalog.abilities.values().flat_map(|it| &it.body.lines).map(|it| catalog.sources.line(it.span)).collect();
    without_spans(&(&catalog.abilities, &catalog.archetypes, compilation.plays, lines))
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let ways: [fn(&str) -> String; 15] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().to_owned(),
        |text| text.replace('\n', " \t\n"),
        |text| text.replace("  ", "\t"),
        |text| text.replace("  ", " "),
        |text| text.replace("  ", "       "),
        |text| text.replace("    ", "\t"),
        |text| text.replace("  ", "    ").replace("        ", "\t"),
        |text| text.replace(' ', "\u{a0}"),
        |text| text.replace(" \"", " “").replace('"', "”").replace('\'', "’"),
        |text| text.replace('-', "−"),
        |text| text.replace('/', "\\"),
        |text| text.lines().map(|line| format!("   {line}\n")).collect(),
    ];
    let clean = compiled(str::to_owned);
    for way in ways {
        assert_eq!(compiled(way), clean, "{}", way(RULES));
    }
}
