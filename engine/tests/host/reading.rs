//! What a game's screen reads, and what its events say of a hit.

use ledger_engine::{
    Ability, Amount, Application, Catalog, Cause, Error, Event, Hit, LossReason, ModifierKind, Named, NewUnit, Outcome,
    Point, Reading, Selector, Side, Targeting, Unit, Value, World,
};

const RULES: &str = include_str!("screen.ledger");

/// Gives a world with a hero, a foe 3 away and a foe 8 away.
fn fight() -> (Catalog, World, [Unit; 3]) {
    let catalog = Catalog::compile(RULES).unwrap();
    let mut world = World::new(&catalog, 1);
    let [blue, red] = [(); 2].map(|()| world.make(catalog.archetype("Team").unwrap()).unwrap());
    let units = [(blue, 0.0), (red, 3.0), (red, 8.0)].map(|(team, x)| {
        let new = NewUnit::new(catalog.archetype("Mage").unwrap()).link(catalog.link("team").unwrap(), team);
        world.make(new.at([x, 0.0])).unwrap()
    });
    world.drain_events().for_each(drop);
    (catalog, world, units)
}

#[test]
fn a_hit_names_its_tick_cause_and_origin() -> Result<(), Error> {
    let (catalog, mut world, [hero, foe, _]) = fight();
    let (bolt, burning, thorns) = (catalog.ability("Bolt")?, catalog.effect("Burning")?, catalog.effect("Thorns")?);
    world.apply(foe, thorns)?;
    world.act(hero, bolt, foe)?;
    world.advance(130)?;
    let hits = world.drain_events().filter_map(|event| match event {
        Event::Damaged { unit, original, amount, ability, effect, ref parts, tick, cause, .. } => {
            Some((tick, cause, unit, ability, effect, [original, amount], parts.iter().map(|it| it.amount).collect()))
        }
        _ => None,
    });
    let (cast, beat) = (Cause::Cast { unit: hero, ability: bolt }, Cause::Beat { unit: foe, effect: burning });
    let expected = [
        (60, cast, foe, Some(bolt), None, [30.0, 25.0], vec![20.0, 5.0]),
        (60, cast, hero, None, Some(thorns), [1.0, 1.0], vec![]),
        (120, beat, foe, None, Some(burning), [4.0, 2.0], vec![]),
        (120, beat, hero, None, Some(thorns), [1.0, 1.0], vec![]),
    ];
    assert_eq!(hits.collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
fn a_cast_has_progress_that_a_pause_holds_and_a_save_keeps() -> Result<(), Error> {
    let (catalog, mut world, [hero, foe, _]) = fight();
    let progress = |world: &World| world.cast(hero).unwrap().map(|cast| (cast.ticks_gone, cast.ticks_left));
    world.act(hero, catalog.ability("Bolt")?, foe)?;
    world.advance(20)?;
    world.apply(hero, Application::new(catalog.effect("Frozen")?).for_ticks(10))?;
    world.advance(5)?;
    assert_eq!((progress(&world), world.is_paused(hero)?), (Some((20, Some(40))), true));
    assert_eq!(progress(&World::load(&catalog, &world.save()).unwrap().0), progress(&world));
    world.advance(45)?;
    assert_eq!(progress(&world), None);
    let ends = world.drain_events().filter(|event| matches!(event, Event::CastEnded { interrupted: false, .. }));
    assert_eq!(ends.map(|event| event.tick()).collect::<Vec<_>>(), [70]);
    Ok(())
}

#[test]
fn a_tooltip_has_all_that_an_ability_takes_and_says() -> Result<(), Error> {
    let (catalog, mut world, [hero, foe, _]) = fight();
    let (bolt, mana) = (catalog.ability("Bolt")?, catalog.pool("Mana")?);
    world.apply(hero, catalog.effect("Focus")?)?;
    let info = world.ability_info(hero, bolt)?;
    assert_eq!(
        (info.costs, info.affordable, info.range, info.cooldown_ticks),
        (vec![(mana, 10.0)], true, Some(5.0), 120.0)
    );
    assert!(matches!(
        info.targeting,
        Targeting::Units { count: 1, up_to: false, side: Side::Enemies, dead: false, .. }
    ));
    world.set_pool(hero, mana, 9.0)?;
    assert!(!world.ability_info(hero, bolt)?.affordable);
    assert_eq!(catalog.tags(bolt)?.iter().collect::<Vec<_>>(), [catalog.tag("Spell")?]);

    let said = world.says(hero, bolt, Some(foe))?.unwrap();
    assert_eq!((&*said.text, &*said.template), ("Deals 30, every 2s.", "Deals {0}, every {1}."));
    assert_eq!(said.values.into_iter().map(|it| it.value).collect::<Vec<_>>(), [30.0.into(), Value::Ticks(120.0)]);
    assert_eq!(world.says(hero, catalog.effect("Focus")?, None)?, None);
    Ok(())
}

#[test]
fn a_stat_and_an_effect_come_apart() -> Result<(), Error> {
    let (catalog, mut world, [hero, ..]) = fight();
    let (focus, burning) = (catalog.effect("Focus")?, catalog.effect("Burning")?);
    world.apply(hero, focus)?;
    let parts = world.stat_parts(hero, catalog.stat("Power")?)?;
    assert_eq!((parts.value, parts.base, parts.min, parts.max), (30.0, 20.0, None, Some(99.0)));
    let modifiers: Vec<_> = parts.modifiers.iter().map(|it| (it.effect, it.kind, it.value, it.counts)).collect();
    assert_eq!(modifiers, [(focus, ModifierKind::Increase, 0.5, true), (focus, ModifierKind::Add, 7.0, false)]);

    world.apply(hero, Application::new(burning).with_value("kind", "Physical"))?;
    let values = [("heat".into(), 4.0.into()), ("kind".into(), Value::Name(Some("Physical".into())))];
    assert_eq!(world.effect_values(hero, burning)?, [values]);
    let wrong = world.apply(hero, Application::new(burning).with_value("heat", true));
    assert_eq!(wrong.unwrap_err().to_string(), "`heat` takes a number");
    Ok(())
}

#[test]
fn selectors_tables_names_and_many_values() -> Result<(), Error> {
    let (catalog, mut world, [hero, near, far]) = fight();
    let enemies = Selector::new(Side::Enemies);
    assert_eq!([world.select(hero, enemies)?, world.select(hero, enemies.within(3.0))?], [vec![near, far], vec![near]]);
    assert_eq!(
        [world.select(hero, enemies.around([9.0, 0.0]).nearest(1))?, world.select(hero, enemies.dead())?],
        [vec![far], vec![]]
    );

    let rows = catalog.rows(catalog.table("Items")?)?;
    assert_eq!(
        (&*rows[1].name, &*rows[1].key, &rows[1].cells[1]),
        ("IceFang", "Ice Fang", &("Price".into(), 12.0.into()))
    );
    let abilities: Vec<Ability> = catalog.all().collect();
    assert_eq!((abilities.len(), catalog.nth(0), abilities[0].index()), (1, Some(catalog.ability("Bolt")?), 0));

    world.move_to(far, [8.0, 4.0], 4, 0.0)?;
    world.face(far, [8.0, 9.0])?;
    world.advance(1)?;
    let motion = world.motion(far)?.unwrap();
    assert_eq!((motion.to, motion.ticks_gone, motion.ticks_left), (Point::from([8.0, 4.0]), 1, 3));
    let (readings, mut values) = ([Reading::Pool(catalog.pool("Mana")?), Reading::Y, Reading::Facing], vec![0.0]);
    world.read_many(&[hero, far], &readings, &mut values)?;
    assert_eq!(values, [50.0, 0.0, 0.0, 50.0, 1.0, 90.0]);
    Ok(())
}

#[test]
fn actions_fields_and_events_take_values() -> Result<(), Error> {
    let (catalog, mut world, [hero, foe, _]) = fight();
    let (bag, give) = (catalog.field("Bag")?, catalog.action("Give")?);
    assert_eq!(world.run_action(give, &[hero.into()])?, Outcome::Done);
    world.add_field(hero, bag, vec![Value::from("IceFang"), "Sword".into()])?;
    world.take_field(hero, bag, "Sword")?;
    let names = ["IceFang", "Sword"].map(|name| Value::Name(Some(name.into())));
    assert_eq!(world.field(hero, bag)?, Value::List(names.into()));
    assert!(matches!(world.set_field(hero, bag, "Axe"), Err(Error::UnknownName { kind: "row", .. })));
    assert_eq!(world.run_action(give, &[]).unwrap_err().to_string(), "`Give` takes more arguments");
    assert!(catalog.action("Rest").is_err(), "it needs a holder");

    world.raise_with(hero, catalog.event("Found")?, Amount::new(2.0), &[("by", foe.into())])?;
    let values =
        world.drain_events().find_map(|it| if let Event::Raised { values, .. } = it { Some(values) } else { None });
    assert_eq!(values, Some(vec![("by".into(), foe.into()), ("gold".into(), 3.0.into())]));

    world.deal_parts(foe, &Hit::new(10.0, [catalog.tag("Physical")?]).part(8.0, [catalog.tag("Fire")?]))?;
    assert_eq!(world.pool(foe, catalog.pool("Health")?)?, 86.0);
    Ok(())
}

#[test]
fn a_unit_is_carried_with_its_effects_values_and_cooldowns() -> Result<(), Error> {
    let (catalog, mut world, [hero, foe, _]) = fight();
    let (bolt, burning, health) = (catalog.ability("Bolt")?, catalog.effect("Burning")?, catalog.pool("Health")?);
    world.apply(hero, Application::new(burning).source(hero).with("heat", 20.0))?;
    world.act(hero, bolt, foe)?;
    world.advance(30)?;

    let mut town = World::new(&catalog, 9);
    town.advance(1000)?;
    town.make(catalog.archetype("Team")?)?;
    let (pairs, report) = town.load_units(&world.save_units(&[hero])?).unwrap();
    let [(old, new)] = pairs[..] else { panic!("{pairs:?}") };
    assert_eq!(
        (old, new.number(), town.cooldown(new, bolt)?, town.cast(new)?),
        (hero, 2, world.cooldown(hero, bolt)?, None)
    );
    let held = town.effects(new)?.last().unwrap();
    assert_eq!((held.ticks_left, held.ticks_gone, held.source), (Some(150), 30, Some(new)));
    let losses: Vec<_> = report.details.iter().map(|loss| (loss.reason, loss.kind, &*loss.name, loss.count)).collect();
    assert_eq!(losses, [(LossReason::CarriedAway, "ability", "Bolt", 1), (LossReason::LeftBehind, "link", "team", 1)]);
    town.advance(30)?;
    assert_eq!(town.pool(new, health)?, 90.0);

    let checksum = town.checksum();
    assert!(town.load_units(&world.save()[..40]).is_err());
    assert_eq!(town.checksum(), checksum);
    Ok(())
}

#[test]
fn a_fingerprint_follows_the_rules_and_not_their_layout() {
    let fingerprint = |rules: &str| Catalog::compile(rules).unwrap().fingerprint();
    let relaid = RULES.replace("\n  ", "\n\t").replace("rate 60", "rate  60 # a comment\n").replace('\n', "\r\n");
    assert_eq!(fingerprint(&format!("\u{feff}{relaid}")), fingerprint(RULES));
    for (old, new) in [("max 99", "max 98"), ("| 12", "| 13"), ("Deals", "Does"), ("\n  pauses", "")] {
        assert_ne!(fingerprint(&RULES.replace(old, new)), fingerprint(RULES), "{old}");
    }
}
