//! A world goes on under edited rules, mid-effect and mid-cast.

use ledger_engine::{Application, Catalog, Event, World};

use crate::{Duel, RULES};

/// At tick 40: the hero has taken one beat of a 2-stack burn, and fired one bolt of three.
pub fn mid_fight() -> Duel {
    let mut duel = Duel::new();
    let burning = Application::new(duel.catalog().effect("Burning").unwrap());
    duel.world.apply(duel.hero, burning.stacks(2).source(duel.foe)).unwrap();
    duel.cast("Volley");
    duel.advance(40);
    assert_eq!(healths(&duel), (96.0, 90.0));
    duel
}

fn healths(duel: &Duel) -> (f64, f64) {
    (duel.pool(duel.hero, "Health"), duel.pool(duel.foe, "Health"))
}

/// The fight under other rules, and what it lost. Reloading and loading a save must agree.
fn under(rules: &str) -> (Duel, Vec<String>) {
    let (mut duel, catalog) = (mid_fight(), Catalog::compile(rules).unwrap());
    duel.world.drain_events().for_each(drop);
    let (loaded, report) = World::load(&catalog, &duel.world.save()).unwrap();
    assert_eq!(duel.world.reload(&catalog).as_ref(), Ok(&report));
    assert_eq!(duel.world.checksum(), loaded.checksum());
    (duel, report.losses)
}

fn edited(edits: &[(&str, &str)]) -> (Duel, Vec<String>) {
    under(&edits.iter().fold(RULES.to_owned(), |rules, (old, new)| {
        assert!(rules.contains(old), "{old}");
        rules.replace(old, new)
    }))
}

#[test]
fn reordering_declarations_and_adding_comments_changes_nothing() {
    let mut blocks: Vec<String> = RULES.split("\n\n").map(|block| format!("# A comment.\n{block}")).collect();
    blocks[0] = blocks[0].lines().rev().collect::<Vec<_>>().join("\n");
    blocks.reverse();
    let (mut duel, losses) = under(&blocks.join("\n").replace("  ", "\t"));
    duel.advance(200);
    assert_eq!((losses.len(), healths(&duel), duel.pool(duel.hero, "Mana")), (0, (84.0, 70.0), 30.0));
}

#[test]
fn changed_numbers_hold_from_now_on_and_snapshots_stay() {
    let (mut duel, losses) = edited(&[
        ("Speed x 0.5", "Speed x 0.25"),
        ("Power = 10", "Power = 99"),
        ("heat = 2", "heat = 99"),
        ("wait 0.5s", "wait 1s"),
        ("cooldown 5s", "cooldown 1s"),
    ]);
    assert_eq!((losses.len(), duel.stat(duel.hero, "Speed"), duel.stat(duel.hero, "Power")), (0, 1.0, 99.0));
    assert_eq!(duel.world.cooldown(duel.hero, duel.catalog().ability("Volley").unwrap()).unwrap().ticks_left, 260);
    // The wait under way ends on tick 60, and the next one is the new length.
    duel.advance(79);
    assert_eq!(healths(&duel), (88.0, 80.0));
    duel.advance(1);
    assert_eq!(healths(&duel), (84.0, 70.0));
}

#[test]
fn a_lower_maximum_cuts_the_pool_and_says_so() {
    let (mut duel, _) = edited(&[("MaxHealth = 100", "MaxHealth = 93")]);
    assert_eq!(healths(&duel), (93.0, 90.0));
    assert!(matches!(duel.happenings()[..], [Event::PoolChanged { delta: -3.0, .. }]));
}

#[test]
fn a_base_that_was_set_outlives_the_patch() {
    let mut duel = mid_fight();
    duel.world.set_base(duel.hero, duel.catalog().stat("Power").unwrap(), 1.0).unwrap();
    duel.world.reload(&Catalog::compile(&RULES.replace("Power = 10", "Power = 20")).unwrap()).unwrap();
    assert_eq!((duel.stat(duel.hero, "Power"), duel.stat(duel.foe, "Power")), (1.0, 20.0));
}

#[test]
fn added_pools_innate_effects_values_and_beats_reach_the_units_already_made() {
    let (mut duel, losses) = edited(&[
        ("pool Health", "pool Shield max 30\npool Health"),
        ("full Health", "full Shield Health"),
        ("has Padded", "has Quick Padded"),
        ("effect Padded", "effect Quick\n  Speed + 2\neffect Padded"),
        ("  let heat", "  let drain = 3\n  let heat"),
        ("from source\n", "from source\n  every 1s\n    add Mana -drain\n"),
    ]);
    assert_eq!((losses.len(), duel.pool(duel.foe, "Shield"), duel.stat(duel.foe, "Speed")), (0, 30.0, 6.0));
    duel.advance(200);
    assert_eq!((healths(&duel), duel.pool(duel.hero, "Mana")), ((84.0, 70.0), 27.0));
}

#[test]
fn what_was_removed_is_dropped_and_reported() {
    let (mut duel, losses) =
        edited(&[("Burning", "Frozen"), ("Mana", "Focus"), ("  has Padded\n", ""), ("Team", "Side")]);
    let expected = [
        "archetype Team is gone: dropped 2",
        "effect Burning is gone: dropped 1",
        "innate effect Padded is gone: dropped 2",
        "pool Mana is gone: dropped 2",
    ];
    assert_eq!(losses, expected);
    assert_eq!(duel.world.units().collect::<Vec<_>>(), [duel.hero, duel.foe]);
    assert_eq!(duel.world.link(duel.hero, duel.catalog().link("team").unwrap()), Ok(None));
    duel.advance(200);
    assert_eq!((healths(&duel), duel.stat(duel.hero, "Speed")), ((96.0, 70.0), 4.0));
}

#[test]
fn a_cast_whose_body_has_changed_is_interrupted_and_its_end_runs() {
    let (mut duel, losses) = edited(&[("    deal bolt", "    cue \"bolt\"\n    deal bolt")]);
    assert_eq!(losses, ["ability Volley has changed: interrupted 1"]);
    let events = duel.happenings();
    assert!(matches!(&events[..], [Event::Interrupted { .. }, Event::Cue { text, .. }] if &**text == "rest"));
    duel.advance(200);
    assert_eq!(healths(&duel), (84.0, 90.0));
}

#[test]
fn a_cast_whose_ability_is_gone_leaves_its_holder_free() {
    let (duel, losses) = edited(&[("Volley", "Salvo")]);
    assert!(losses[0].starts_with("ability Volley is gone"), "{losses:?}");
    assert_eq!(duel.world.why_not(duel.hero, duel.catalog().ability("Salvo").unwrap(), duel.foe), Ok(None));
}

#[test]
fn events_not_yet_drained_outlive_a_reload() {
    let mut duel = mid_fight();
    let expected: Vec<Event> = duel.world.clone().drain_events().collect();
    duel.world.reload(&Catalog::compile(RULES).unwrap()).unwrap();
    assert!(!expected.is_empty());
    let before_reload = duel.world.drain_events().take_while(|event| event.cause() != ledger_engine::Cause::Load);
    assert_eq!(before_reload.collect::<Vec<_>>(), expected);
}
