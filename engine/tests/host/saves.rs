use ledger_engine::{Catalog, Event, LoadError, Point, Unit, World};

use crate::RULES;
use crate::patching::mid_fight;

#[test]
fn a_save_cut_off_anywhere_says_so() {
    let duel = mid_fight();
    let save = duel.world.save();
    for length in 0..save.len() {
        assert_eq!(World::load(&duel.catalog(), &save[..length]).err(), Some(LoadError::CutOff), "{length}");
    }
}

#[test]
fn a_save_with_any_bit_changed_is_refused() {
    let duel = mid_fight();
    for (index, bit) in (0..duel.world.save().len()).flat_map(|index| (0..8).map(move |bit| (index, bit))) {
        let mut save = duel.world.save();
        save[index] ^= 1 << bit;
        let error = World::load(&duel.catalog(), &save).unwrap_err();
        match index {
            0..4 => assert_eq!(error, LoadError::NotASave),
            4..6 => assert!(matches!(error, LoadError::Newer { .. } | LoadError::Damaged)),
            6..14 => assert!(matches!(error, LoadError::CutOff | LoadError::Damaged)),
            _ => assert_eq!(error, LoadError::Damaged),
        }
    }
}

#[test]
fn a_newer_save_names_its_format() {
    let duel = mid_fight();
    let mut save = duel.world.save();
    save[4] = 200;
    let error = World::load(&duel.catalog(), &save).unwrap_err();
    assert!(error.to_string().contains("format 200, from a newer release"), "{error}");
}

#[test]
fn a_changed_rate_is_refused_and_the_running_world_is_untouched() {
    let mut duel = mid_fight();
    let (checksum, events) = (duel.world.checksum(), duel.world.clone().drain_events().count());
    let error = duel.world.reload(&Catalog::compile(&format!("rate 30\n{RULES}")).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the save was made at rate 60, and the catalog has rate 30");
    assert_eq!((duel.world.checksum(), duel.world.drain_events().count()), (checksum, events));
}

/// The sample was written by the first release, 25 ticks after its `Stage` began. Neither file may ever change.
#[test]
fn a_save_of_format_1_opens_whole() {
    let catalog = Catalog::compile(include_str!("samples/v1.ledger")).unwrap();
    let (mut world, report) = World::load(&catalog, include_bytes!("samples/v1.save")).unwrap();
    let [hero, foe, fallen] = [2, 3, 4].map(|number| Unit::from_number(number).unwrap());
    let (health, power) = (catalog.pool("Health").unwrap(), catalog.stat("Power").unwrap());
    assert_eq!((report.losses.len(), world.now(), world.units().count()), (0, 25, 4));
    assert_eq!((world.is_dead(fallen), world.link(hero, catalog.link("rival").unwrap())), (Ok(true), Ok(Some(foe))));
    assert_eq!((world.stat(hero, power), world.stat(foe, power)), (Ok(12.0), Ok(13.0)));
    let cooldown = world.cooldown(hero, catalog.ability("Barrage").unwrap()).unwrap();
    assert_eq!((cooldown.charges, cooldown.ticks_gone, cooldown.ticks_left), (1, 25, 35));

    world.advance(100).unwrap();
    let told: Vec<String> = world
        .drain_events()
        .filter_map(|event| match event {
            Event::Damaged { unit, applied, .. } => Some(format!("{}: {applied}", unit.number())),
            Event::Cue { text, values, .. } => Some(format!("{text} {values:?}")),
            Event::Collided { .. } => Some("collided".to_owned()),
            _ => None,
        })
        .collect();
    let values = concat!(
        r#"values [("a", Number(2.5)), ("b", Ticks(1.5)), ("c", Truth(true)), ("d", Text("é")), "#,
        r#"("e", Unit(Some(Unit(2)))), ("f", Units([Unit(1), Unit(2)])), "#,
        r#"("g", Point(Some(Point { x: 1.0, y: 2.0, z: 3.0 })))]"#,
    );
    // What the world that wrote the sample went on to do.
    assert_eq!(told, ["3: 4", "3: 16", "3: 4", "3: 17", values]);
    assert_eq!(world.position(foe), Ok(Point { x: 1.5, y: 0.0, z: 0.0 }));
    assert_eq!(world.pool(hero, health), Ok(100.0));
    assert_eq!(world.make(catalog.archetype("Fighter").unwrap()).map(Unit::number), Ok(6));
}
