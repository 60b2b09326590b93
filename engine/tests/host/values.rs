//! Fields, names, rows, facing and triggered casts in saves, under the same rules and under edited ones.

use ledger_engine::{Aim, Catalog, CueValue, Event, Unit, World};

const RULES: &str = include_str!("samples/v2-values.ledger");
/// The hero has used `Prepare`, and is 4 ticks into the wait after the `land` of `Swing`.
const SAVE: &[u8] = include_bytes!("samples/v2-values.save");

fn hero() -> Unit {
    Unit::from_number(1).unwrap()
}

fn load(save: &[u8], rules: &str, edits: &[(&str, &str)]) -> (World, Vec<String>) {
    let rules = edits.iter().fold(rules.to_owned(), |rules, (old, new)| {
        assert!(rules.contains(old), "{old}");
        rules.replace(old, new)
    });
    let (world, report) = World::load(&Catalog::compile(&rules).unwrap(), save).unwrap();
    (world, report.losses)
}

/// Has the hero use `Report`, and gives the values of its cue.
fn report(world: &mut World) -> Vec<CueValue> {
    world.act(hero(), world.catalog().ability("Report").unwrap(), Aim::Nothing).unwrap();
    let values = |event| if let Event::Cue { values, .. } = event { Some(values) } else { None };
    world.drain_events().find_map(values).unwrap().into_iter().map(|(_, value)| value).collect()
}

fn name(text: &str) -> CueValue {
    CueValue::Name(Some(text.into()))
}

fn pool(world: &World, name: &str) -> f64 {
    world.pool(hero(), world.catalog().pool(name).unwrap()).unwrap()
}

#[test]
fn the_sample_opens_whole_and_is_the_world_that_it_was() {
    let catalog = Catalog::compile(RULES).unwrap();
    let mut fresh = World::new(&catalog, 1);
    fresh.make(catalog.archetype("Hero").unwrap()).unwrap();
    fresh.act(hero(), catalog.ability("Prepare").unwrap(), Aim::Nothing).unwrap();
    fresh.advance(4).unwrap();

    let (mut world, losses) = load(SAVE, RULES, &[]);
    assert_eq!((SAVE[4], losses, world.checksum()), (2, vec![], fresh.checksum()));
    world.advance(5).unwrap();
    assert_eq!((pool(&world, "Health"), pool(&world, "Favour")), (100.0, -8.0));
    world.advance(1).unwrap();
    assert_eq!(pool(&world, "Health"), 95.0);
    let deck = CueValue::List(["Hex", "Boon", "Hex"].map(name).into());
    assert_eq!(report(&mut world), [deck, name("WarAxe"), CueValue::Number(40.0), CueValue::Number(135.0)]);
}

#[test]
fn sorting_a_table_or_editing_a_description_loses_nothing() {
    let sorted = ("  Short Sword | 3\n  War Axe     | 9\n", "  War Axe | 9\n  Short Sword | 3\n");
    let (mut world, losses) = load(SAVE, RULES, &[sorted, ("Strikes for 5.", "A blow of {2 + 3}.")]);
    world.advance(6).unwrap();
    assert_eq!((losses, pool(&world, "Health"), &report(&mut world)[1]), (vec![], 95.0, &name("WarAxe")));
}

#[test]
fn a_name_or_a_row_that_is_gone_drops_out_and_is_reported() {
    let (mut world, losses) = load(SAVE, RULES, &[("Hex", "Curse"), ("War Axe", "Maul"), ("WarAxe", "Maul")]);
    assert_eq!(losses, ["effect Hex is gone: dropped 2", "row WarAxe of Arms is gone: dropped 1"]);
    world.advance(6).unwrap();
    assert_eq!(report(&mut world)[..2], [CueValue::List(vec![name("Boon")]), CueValue::Name(None)]);
}

#[test]
fn a_field_that_is_gone_or_of_another_type_is_reported() {
    let (mut world, losses) =
        load(SAVE, RULES, &[("Deck", "Pile"), ("Score = 7", "Score = 7t"), ("Score 40", "Score 9t")]);
    assert_eq!(losses, ["field Deck is gone: dropped 1", "value of field Score is gone: dropped 1"]);
    world.advance(6).unwrap();
    let values = report(&mut world);
    assert_eq!((&values[0], &values[2]), (&CueValue::List(vec![]), &CueValue::Ticks(7.0)));
}

#[test]
fn a_pool_is_raised_to_a_higher_floor() {
    let (world, losses) = load(SAVE, RULES, &[("min -10", "min -3")]);
    assert_eq!((losses, pool(&world, "Favour")), (vec!["pool Favour has a higher `min`: raised it on 1".into()], -3.0));
}

#[test]
fn a_save_of_format_1_has_each_fields_default_and_faces_along_x() {
    let rules =
        format!("{}\nfield Score = 7\nstat Shown = holder.Score + holder.facing\n", include_str!("samples/v1.ledger"));
    let (world, losses) = load(include_bytes!("samples/v1.save"), &rules, &[]);
    let shown = world.catalog().stat("Shown").unwrap();
    assert!(losses.is_empty() && world.units().count() > 0);
    assert!(world.units().all(|unit| world.stat(unit, shown) == Ok(7.0)));
}
