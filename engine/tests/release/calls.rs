//! Every method and conversion, and the fields of what the methods return.

use ledger_engine::{
    Ability, Aim, Amount, Application, Archetype, Catalog, CompileError, Cooldown, Denial, Diagnostic, Effect, Error,
    GameEvent, HeldEffect, Link, LoadError, LoadReport, Location, Named, NewUnit, Outcome, Point, Pool, Refusal,
    Snapshot, Stat, Tag, Unit, World,
};

use crate::{RULES, two_heroes};

const DONE: Result<Outcome, Error> = Ok(Outcome::Done);

#[test]
fn a_catalog_gives_handles_and_their_names() -> Result<(), Error> {
    fn name(catalog: &Catalog, handle: impl Named) -> &str {
        catalog.name(handle).unwrap()
    }
    let catalog = &Catalog::compile(RULES).unwrap();
    assert_eq!(catalog.rate(), 60_u32);
    assert_eq!(catalog.name::<Stat>(catalog.stat("Power")?), Ok("Power"));
    assert_eq!(catalog.name::<Pool>(catalog.pool("Mana")?), Ok("Mana"));
    assert_eq!(catalog.name::<Link>(catalog.link("team")?), Ok("team"));
    assert_eq!(catalog.name::<Tag>(catalog.tag("Element.Fire")?), Ok("Element.Fire"));
    assert_eq!(catalog.name::<Effect>(catalog.effect("Burning")?), Ok("Burning"));
    assert_eq!(catalog.name::<Ability>(catalog.ability("Cast")?), Ok("Cast"));
    assert_eq!(catalog.name::<Archetype>(catalog.archetype("Hero")?), Ok("Hero"));
    assert_eq!(catalog.name::<GameEvent>(catalog.event("Shout")?), Ok("Shout"));
    assert_eq!(name(&catalog.clone(), catalog.stat("Power")?), "Power");
    Ok(())
}

#[test]
fn files_are_read_through_a_closure() {
    let mut asked = Vec::new();
    let catalog = Catalog::compile_files::<Vec<u8>, std::io::Error>("rules/game.ledger", |path: &str| {
        asked.push(path.to_owned());
        Ok(match path {
            "rules/game.ledger" => "rate 30\ninclude \"more.ledger\"\n".into(),
            _ => "\u{feff}stat Größe\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
        })
    });
    let catalog = catalog.unwrap();
    assert_eq!(asked, ["rules/game.ledger", "rules/more.ledger"]);
    assert_eq!((catalog.rate(), catalog.stat("Größe").is_ok()), (30, true));

    let unreadable = Catalog::compile_files("game.ledger", |_| Err::<&str, _>("the disk is out")).unwrap_err();
    assert!(unreadable.to_string().contains("the disk is out"), "{unreadable}");
}

#[test]
fn errors_and_warnings_have_a_place_a_message_and_hints() {
    let error: CompileError = Catalog::compile("stat Power\nstat Might = holder.Powr\n").unwrap_err();
    let errors: &Vec<Diagnostic> = &error.errors;
    let [Diagnostic { location, message, hints, .. }] = &errors[..] else { panic!("{error}") };
    let Location { path, line, column, .. } = location.clone();
    assert_eq!((path, line, column), (String::from("catalog.ledger"), 2_u32, 21_u32));
    let (message, hints): (&String, &Vec<String>) = (message, hints);
    assert!(message.contains("Powr") && hints[0].contains("Power"), "{error}");
    assert_eq!(location.to_string(), "catalog.ledger:2:21");
    assert!(errors[0].to_string().starts_with("catalog.ledger:2:21: "));
    assert_eq!(error.to_string(), errors[0].to_string());

    let catalog = Catalog::compile("effect Blink\n  lasts 10ms\n").unwrap();
    let warnings: &[Diagnostic] = catalog.warnings();
    assert!(warnings.iter().any(|warning| warning.location.line == 2), "{warnings:?}");
}

#[test]
fn a_unit_is_made_changed_and_read() -> Result<(), Error> {
    let (catalog, mut world, a, b) = two_heroes();
    let (hero, team) = (catalog.archetype("Hero")?, catalog.link("team")?);
    let (power, health) = (catalog.stat("Power")?, catalog.pool("Health")?);
    let red: Unit = world.make(catalog.archetype("Team")?)?;
    let unit =
        world.make(NewUnit::from(hero).at([1.0, 2.0, 3.0]).link(team, red).base(power, 7.0).pool(health, 40.0))?;

    assert_eq!(world.units().collect::<Vec<Unit>>(), [a, b, red, unit]);
    assert_eq!((unit.number(), Unit::from_number(4), Unit::from_number(0)), (4_u32, Some(unit), None));
    assert_eq!((world.archetype(unit)?, world.link(unit, team)?), (hero, Some(red)));
    assert_eq!(world.position(unit)?, Point { x: 1.0_f64, y: 2.0_f64, z: 3.0_f64 });
    assert_eq!(
        [world.stat(unit, power)?, world.pool(unit, health)?, world.pool_max(unit, health)?],
        [7_f64, 40., 100.]
    );
    assert_eq!((world.radius(unit)?, world.radius(red)?), (Some(0.5_f64), None));
    assert!(world.has_tag(unit, catalog.tag("Big")?)?);

    assert_eq!(world.set_base(unit, power, 8.0), DONE);
    assert_eq!(world.set_pool(unit, health, 41.0), DONE);
    assert_eq!(world.set_link(unit, team, None), DONE);
    assert_eq!(world.place(unit, Point::default()), DONE);
    assert_eq!((world.stat(unit, power)?, world.pool(unit, health)?, world.link(unit, team)?), (8.0, 41.0, None));
    assert_eq!(world.position(unit)?, Point::from([0.0, 0.0]));

    // These two iterators do not borrow the world.
    for ability in world.abilities(unit)? {
        assert_eq!((world.interrupt(unit), catalog.name(ability).is_ok()), (Ok(Outcome::Already), true));
    }
    for unit in world.units() {
        assert_eq!((world.contains(unit), world.despawn(unit), world.contains(unit)), (true, DONE, false));
    }
    Ok(())
}

#[test]
fn a_unit_is_hurt_healed_and_revived() -> Result<(), Error> {
    let (catalog, mut world, a, b) = two_heroes();
    let health = catalog.pool("Health")?;
    assert_eq!(world.deal(b, Amount::new(30.0).source(a).tag(catalog.tag("Element.Fire")?)), DONE);
    assert_eq!(world.heal(b, Amount::from(5.0)), DONE);
    assert_eq!(world.raise(b, catalog.event("Shout")?, 1.0), DONE);
    assert_eq!((world.pool(b, health)?, world.is_dead(b)?), (85.0, false));
    assert_eq!((world.deal(b, 85.0), world.is_dead(b)?), (DONE, true));
    assert_eq!(world.heal(b, 1.0)?, Outcome::Refused(Refusal::Dead));
    assert_eq!((world.revive(b, 12.0), world.pool(b, health)?), (DONE, 12.0));
    Ok(())
}

#[test]
fn an_effect_is_applied_read_and_removed() -> Result<(), Error> {
    let (catalog, mut world, a, b) = two_heroes();
    let burning = catalog.effect("Burning")?;
    assert_eq!(
        world.apply(b, Application::new(burning).stacks(3_u32).source(a).for_ticks(90_u64).with("heat", 5.0)),
        DONE
    );
    world.advance(60_u64)?;
    assert_eq!((world.now(), world.pool(b, catalog.pool("Health")?)?), (60_u64, 95.0));
    let HeldEffect { effect, stacks, ticks_left, ticks_gone, source, .. } = world.effects(b)?.last().unwrap();
    assert_eq!((effect, stacks, ticks_left, ticks_gone, source), (burning, 3_u64, Some(30_u64), 60_u64, Some(a)));
    assert_eq!((world.apply(b, burning), world.apply(b, Application::from(burning))), (DONE, DONE));
    assert_eq!(world.stacks(b, burning)?, 5_u64);
    assert_eq!((world.remove(b, burning), world.remove(b, burning)), (DONE, Ok(Outcome::Already)));
    Ok(())
}

#[test]
fn an_ability_is_used_or_says_why_not() -> Result<(), Error> {
    let (catalog, mut world, a, b) = two_heroes();
    let (cast, silenced) = (catalog.ability("Cast")?, catalog.effect("Silenced")?);
    assert_eq!((world.abilities(a)?.next(), world.why_not(a, cast, b)?), (Some(cast), None));
    assert_eq!((world.act(a, cast, b), world.running_ability(a)?), (DONE, Some(cast)));
    world.advance(10)?;
    let Cooldown { charges, max_charges, ticks_left, ticks_gone, .. } = world.cooldown(a, cast)?;
    assert_eq!((charges, max_charges, ticks_left, ticks_gone), (1_u32, 2_u32, 290_u64, 10_u64));
    assert_eq!(world.act(a, cast, b)?, Outcome::Refused(Refusal::Busy));
    assert_eq!((world.interrupt(a), world.running_ability(a)?), (DONE, None));

    let denial = |world: &World| {
        let Denial { reason, text, blocked_by, .. } = world.why_not(a, cast, b).unwrap().unwrap();
        (reason, text, blocked_by)
    };
    world.set_base(a, catalog.stat("Power")?, 0.0)?;
    assert_eq!(denial(&world), (Refusal::Requirement, Some(String::from("too weak")), None));
    world.apply(a, silenced)?;
    assert_eq!(denial(&world), (Refusal::Blocked, None, Some(silenced)));
    Ok(())
}

#[test]
fn units_and_points_convert_into_an_aim() -> Result<(), Error> {
    let (catalog, mut world, a, b) = two_heroes();
    let (both, point) = ([a, b], Point::from([1.0, 2.0, 0.0]));
    assert_eq!([Aim::default(), Aim::from(None)], [Aim::Nothing; 2]);
    assert_eq!([Aim::from(a), Aim::from(Some(a))], [Aim::Unit(a); 2]);
    assert_eq!(Aim::from(&both[..]), Aim::Units(&both));
    assert_eq!([Aim::from(point), Aim::from([1.0, 2.0]), Aim::from([1.0, 2.0, 0.0])], [Aim::Point(point); 3]);

    let c = world.make(catalog.archetype("Hero")?)?;
    assert_eq!(world.act(c, catalog.ability("Sweep")?, &both[..]), DONE);
    assert_eq!(both.map(|unit| world.pool(unit, catalog.pool("Shield")?)), [Ok(9.0), Ok(9.0)]);
    assert_eq!(world.act(b, catalog.ability("Leap")?, [4.0, 6.0]), DONE);
    world.advance(30)?;
    assert_eq!(world.position(b)?, [4.0, 3.0].into());
    Ok(())
}

#[test]
fn a_world_is_rolled_back_saved_and_reloaded() -> Result<(), Box<dyn std::error::Error>> {
    let (catalog, mut world, a, _) = two_heroes();
    world.apply(a, catalog.effect("Silenced")?)?;
    let (snapshot, checksum, save): (Snapshot, u64, Vec<u8>) = (world.snapshot(), world.checksum(), world.save());
    world.set_recording(false);
    world.drain_events().for_each(drop);
    world.deal(a, 1.0)?;
    assert_eq!(world.drain_events().count(), 0);
    assert_ne!(world.checksum(), checksum);
    world.restore(&snapshot)?;
    assert_eq!(world.checksum(), checksum);

    let (loaded, LoadReport { losses, .. }): (World, LoadReport) = World::load(&catalog, &save)?;
    assert_eq!((loaded.checksum(), losses), (checksum, Vec::<String>::new()));
    let report: LoadReport = world.reload(&Catalog::compile(&RULES.replace("Silenced", "Hushed"))?)?;
    assert!(report.losses[0].contains("Silenced"), "{report:?}");
    assert!(World::catalog(&world).effect("Hushed").is_ok());
    Ok(())
}

#[test]
fn a_call_that_makes_no_sense_is_an_error() {
    let (catalog, mut world, a, b) = two_heroes();
    let Err(Error::UnknownName { kind, name, .. }) = catalog.stat("Luck") else { panic!("`Luck` was found") };
    let kind: &'static str = kind;
    assert_eq!((kind, name), ("stat", String::from("Luck")));
    world.despawn(b).unwrap();
    assert_eq!(world.deal(b, 1.0), Err(Error::NoSuchUnit(b)));
    assert_eq!(world.deal(a, f64::NAN), Err(Error::BadNumber));
    assert_eq!(world.advance(u64::MAX), Err(Error::EndOfTime));

    let bare = Catalog::compile("archetype Stone").unwrap();
    let (mut other, stone) = (World::new(&bare, 0), bare.archetype("Stone").unwrap());
    assert_eq!(world.make(stone), Err(Error::OtherCatalog));
    let unit = other.make(stone).unwrap();
    assert_eq!(other.deal(unit, 1.0), Err(Error::NoDamagePool));
    assert!(Error::TooManyUnits.to_string().contains("units"));
}

#[test]
fn a_save_that_cannot_be_loaded_says_why() {
    let (catalog, world, ..) = two_heroes();
    let error = |catalog: &Catalog, save: &[u8]| World::load(catalog, save).unwrap_err();
    let save = world.save();
    let changed = |index: usize| [&save[..index], &[!save[index]], &save[index + 1..]].concat();
    assert_eq!(error(&catalog, b"this is some other file"), LoadError::NotASave);
    assert_eq!(error(&catalog, &save[..save.len() - 1]), LoadError::CutOff);
    assert_eq!(error(&catalog, &changed(save.len() - 1)), LoadError::Damaged);
    assert!(matches!(error(&catalog, &changed(5)), LoadError::Newer { version: 0xff00_u16.., .. }));
    let slower = Catalog::compile(&format!("rate 30\n{RULES}")).unwrap();
    assert!(matches!(error(&slower, &save), LoadError::RateChanged { saved: 60_u32, catalog: 30_u32, .. }));
    assert!(LoadError::TooLarge.to_string().contains("more"));
}
