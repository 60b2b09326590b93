use std::collections::BTreeMap;

use ledger_core::check::FUNCTIONS;
use ledger_core::syntax::{Options, Role, keywords, parse};

use super::*;

const RULES: &str = "\
include \"lib/core.ledger\"
const Bonus = 2 * 50%

# Hurts on each beat.
effect Burning
  tags Element.Fire
  let power = 3
  every 0.5s
    deal power Element.Fire to holder from source

effect Inferno is Burning
  let power = 9

ability Zap
  target 1 others
  apply Burning to target with power = Bonus

archetype Hero
  full Health
  grants Zap
";

const CORE: &str = "stat Armor\npool Health max 100\ndamage Health\nlink team\nstages Ward\ntags Element.Fire Element.Ice\nevent Battle\n";

const PLAY: &str = "\
catalog game.ledger

play \"🔥 火\"
  make 勇者 Hero
  cue \"🔥\" on 勇者 with left = 勇者.Health
  apply Inferno to 勇者 with power = 1
  expect 勇者 has Burning
";

/// The three files above, with more text at the end of one.
struct Project(BTreeMap<String, String>);

impl Project {
    fn new() -> Self {
        let files = [("game.ledger", RULES), ("lib/core.ledger", CORE), ("game.play", PLAY)];
        Self(files.map(|(path, text)| (path.to_owned(), text.to_owned())).into())
    }

    fn with(mut self, path: &str, more: &str) -> Self {
        self.0.entry(path.to_owned()).or_default().push_str(more);
        self
    }

    fn ask<T>(&self, question: impl FnOnce(&Workspace) -> T) -> T {
        let paths: Vec<&str> = self.0.keys().map(String::as_str).collect();
        question(&Workspace::new(&paths, &self.0))
    }

    /// The offset of the `|` in a piece of a file.
    fn at(&self, path: &str, piece: &str) -> u32 {
        (self.0[path].find(&piece.replace('|', "")).unwrap() + piece.find('|').unwrap()) as u32
    }

    fn show(&self, location: &Location) -> String {
        let text = &self.0[&location.path];
        let line = text[..location.start as usize].matches('\n').count() + 1;
        format!("{}:{line} {}", location.path, &text[location.start as usize..location.end as usize])
    }

    fn apply(mut self, edits: Vec<TextEdit>) -> Self {
        for TextEdit { location, text } in edits.iter().rev() {
            self.0.get_mut(&location.path).unwrap().replace_range(location.start as usize..location.end as usize, text);
        }
        self
    }

    fn errors(&self) -> Vec<String> {
        let errors = |workspace: &Workspace| {
            let all = workspace.compilations().flat_map(|compilation| &compilation.diagnostics);
            all.filter(|it| it.is_error()).map(|it| it.message.clone()).collect()
        };
        self.ask(errors)
    }
}

/// What is offered at the `|` of some text added to a file.
fn offers(path: &str, more: &str) -> Vec<String> {
    let offset = Project::new().0.get(path).map_or(0, String::len) + more.find('|').unwrap();
    let project = Project::new().with(path, &more.replace('|', ""));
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
        ("effect E\n  before Damage of holder |", "having lacking at when"),
        ("effect E\n  before Damage of holder at W|\n    prevent", "Ward"),
        ("effect E\n  Armor |", "x increased reduced"),
        ("effect E\n  start\n    deal 5 |", "Element Element.Fire Element.Ice to"),
        ("effect E\n  start\n    deal self.|", "stacks remaining"),
        ("effect E\n  before Damage of holder\n    scale event.|", "amount original absorbed source target"),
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
        "Health Armor team x y z position home"
    );
    assert_eq!(offers("game.play", "  make b Hero with |").join(" "), "Health Armor team");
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
    let clauses =
        words.filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()) && !["remove", "wait"].contains(word));
    assert_eq!(clauses.chain(keywords::RESERVED).find(|word| help::word(word).is_none()), None);
    assert!(FUNCTIONS.iter().all(|function| help::function(function.name()).is_some()));
}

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
fn a_quick_fix_mends_its_error() {
    for more in [
        "effect E\n  lasts 3\n",
        "effect E\nlasts 3s\n",
        "effect E\n  Lasts 3s\n",
        "effect E\n  lasts 0,5s\n",
        "effect E\n  Armor * 2\n",
        "effect E\n  Armor + Health\n",
        "effect E\n  tags Poison\n",
        "effect E\n  tags Element, Element.Ice\n",
        "effect E\n  persists\n    pauses\n",
        "ability A\n  apply Frozen to holder",
        "ability A\n  set Armor = 5\n",
        "ability A\n  if holder.Health == 0\n    stop\n",
        "ability A\n  deal 1 to nearest others\n",
    ] {
        let project = Project::new().with("game.ledger", more);
        assert_eq!(project.errors().len(), 1, "{more}");
        let mut fixes = project.ask(|it| it.fixes("game.ledger", RULES.len() as u32, u32::MAX));
        assert_eq!(project.apply(fixes.remove(0).edits).errors(), [""; 0], "{more}");
    }
}

#[test]
fn format_tidies_and_keeps_comments() {
    let messy = "\u{feff}\r\n# top\r\nstat A=-1+min( 2,3 )*( 4 )   # aligned\r\n\r\n\r\neffect  E\r\n\t# about A\r\n\tA\u{a0}x – holder . B #x  \r\n\tstart\r\n\t\tcue “é # 🔥”\r\n\t\t# last\r\nlink team";
    let tidy = "# top\nstat A = -1 + min(2, 3) * (4) # aligned\n\neffect E\n  # about A\n  A x -holder.B #x\n  start\n    cue \"é # 🔥\"\n    # last\n\nlink team\n";
    assert_eq!(format(messy, FileKind::Ledger).as_deref(), Ok(tidy));
    assert_eq!(format(tidy, FileKind::Ledger).as_deref(), Ok(tidy));

    let play = "catalog  a\\b.ledger\nplay \"p\"\n    expect 1=2+-3   from x:  a # b\n    let a = 1+-2\n";
    let tidy = "catalog a\\b.ledger\nplay \"p\"\n  expect 1 = 2 +- 3 from x:  a # b\n  let a = 1 + -2\n";
    assert_eq!(format(play, FileKind::Play).as_deref(), Ok(tidy));
    assert_eq!(format("stat", FileKind::Ledger).unwrap_err().len(), 1);
}

#[test]
fn a_note_reads_the_same_whatever_space_the_formatter_takes_out() {
    let play = "catalog a.ledger\nplay \"p\"\n  expect 1 = 1 from \t x:  a\n";
    let parsed = ledger_core::syntax::parse(play, ledger_core::syntax::FileId(0), FileKind::Play, Default::default());
    assert!(format!("{:?}", parsed.declarations).contains("\"from x:  a\""));
}

/// Each character of each file is in turn removed, or has something put before it.
#[test]
fn every_service_survives_every_small_edit() {
    let meaning = |text: &str, kind| {
        let parsed = parse(text, FileId(0), kind, Options { marks: true, cursor: None });
        let roles: Vec<Role> = parsed.marks.iter().map(|mark| mark.role).collect();
        (roles, parsed.depths.iter().map(|(_, depth)| *depth).collect::<Vec<_>>())
    };
    for (path, text) in [("game.ledger", RULES), ("game.play", PLAY)] {
        for (at, character) in text.char_indices() {
            let (before, after) = text.split_at(at);
            let inserted = [" ", "\n", "#", "\t", "\"", "🔥", "-"].map(|piece| format!("{before}{piece}{after}"));
            for edited in inserted.into_iter().chain([format!("{before}{}", &after[character.len_utf8()..])]) {
                if let Ok(formatted) = format(&edited, kind_of(path)) {
                    assert_eq!(format(&formatted, kind_of(path)).as_ref(), Ok(&formatted), "{edited}");
                    assert_eq!(meaning(&formatted, kind_of(path)), meaning(&edited, kind_of(path)), "{edited}");
                }
                let mut project = Project::new();
                project.0.insert(path.to_owned(), edited.clone());
                project.ask(|workspace| {
                    let offset = at as u32 + 1;
                    let found = workspace.complete(path, offset);
                    assert!(found.items.is_empty() || edited.get(found.start as usize..found.end as usize).is_some());
                    assert!(
                        workspace.hover(path, offset).is_none_or(|hover| hover.start <= offset && offset <= hover.end)
                    );
                    assert_eq!(
                        workspace.renamable(path, offset).is_some(),
                        !workspace.references(path, offset).is_empty()
                    );
                });
            }
        }
    }
}

#[test]
fn the_outline_lists_declarations_and_plays() {
    let names = |text, kind| outline(text, kind).into_iter().map(|heading| heading.name).collect::<Vec<_>>();
    assert_eq!(names(RULES, FileKind::Ledger), ["Bonus", "Burning", "Inferno", "Zap", "Hero"]);
    assert_eq!(names(PLAY, FileKind::Play), ["🔥 火"]);
}
