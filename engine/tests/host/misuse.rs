//! A call that makes no sense is an error, and changes nothing.

use ledger_engine::{Amount, Application, Catalog, Error, NewUnit, Unit, World};

use crate::{Duel, RULES};

#[test]
fn a_despawned_units_handle_never_means_the_unit_that_took_its_place() {
    let Duel { mut world, hero, foe } = Duel::new();
    let catalog = world.catalog().clone();
    world.despawn(foe).unwrap();
    assert_ne!(world.make(catalog.archetype("Mage").unwrap()), Ok(foe));
    let before = world.checksum();

    for gone in [foe, Unit::from_number(u32::MAX).unwrap()] {
        let errors = [
            world.pool(gone, catalog.pool("Health").unwrap()).err(),
            world.stat(gone, catalog.stat("Power").unwrap()).err(),
            world.deal(gone, 1.0).err(),
            world.deal(hero, Amount::new(1.0).source(gone)).err(),
            world.act(hero, catalog.ability("Gamble").unwrap(), gone).err(),
            world.set_link(hero, catalog.link("team").unwrap(), Some(gone)).err(),
            world.despawn(gone).err(),
        ];
        assert!(errors.iter().all(|error| *error == Some(Error::NoSuchUnit(gone))), "{errors:?}");
    }
    assert_eq!(world.checksum(), before);
}

#[test]
fn a_handle_from_another_catalog_is_refused_even_if_its_text_is_the_same() {
    let Duel { mut world, hero, foe } = Duel::new();
    let (other, before) = (Catalog::compile(RULES).unwrap(), world.checksum());
    let errors = [
        world.pool(hero, other.pool("Health").unwrap()).err(),
        world.stat(hero, other.stat("Power").unwrap()).err(),
        world.make(other.archetype("Mage").unwrap()).err(),
        world.act(hero, other.ability("Gamble").unwrap(), foe).err(),
        world.apply(hero, other.effect("Burning").unwrap()).err(),
        world.raise(hero, other.event("Shout").unwrap(), 0.0).err(),
        world.deal(hero, Amount::new(1.0).tag(other.tag("Element").unwrap())).err(),
        world.catalog().name(other.link("team").unwrap()).err(),
        world.restore(&World::new(&other, 0).snapshot()).err(),
    ];
    assert!(errors.iter().all(|error| *error == Some(Error::OtherCatalog)), "{errors:?}");
    assert_eq!(world.checksum(), before);
}

#[test]
fn a_number_that_does_not_fit_is_refused_wherever_it_is_given() {
    let Duel { mut world, hero, .. } = Duel::new();
    let (catalog, before) = (world.catalog().clone(), world.checksum());
    let (power, mage) = (catalog.stat("Power").unwrap(), catalog.archetype("Mage").unwrap());
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e13] {
        let errors = [
            world.deal(hero, bad).err(),
            world.revive(hero, bad).err(),
            world.place(hero, [0.0, 0.0, bad]).err(),
            world.set_base(hero, power, bad).err(),
            world.set_pool(hero, catalog.pool("Mana").unwrap(), bad).err(),
            world.make(NewUnit::new(mage).base(power, bad)).err(),
            world.act(hero, catalog.ability("Volley").unwrap(), [bad, 0.0]).err(),
            world.apply(hero, Application::new(catalog.effect("Burning").unwrap()).with("heat", bad)).err(),
        ];
        assert!(errors.iter().all(|error| *error == Some(Error::BadNumber)), "{errors:?}");
    }
    assert_eq!(world.advance(u64::MAX), Err(Error::EndOfTime));
    assert_eq!(world.checksum(), before);
}

#[test]
fn a_number_is_rounded_to_six_places() {
    let mut duel = Duel::new();
    for (given, kept) in [(0.1 + 0.2, 0.3), (1.0 / 3.0, 0.333333), (-2.0 / 3.0, -0.666667)] {
        duel.world.set_base(duel.hero, duel.catalog().stat("Power").unwrap(), given).unwrap();
        assert_eq!(duel.stat(duel.hero, "Power"), kept);
    }
}

#[test]
fn the_largest_times_and_counts_are_held_within_the_limits() {
    let mut duel = Duel::new();
    let (catalog, hero) = (duel.catalog(), duel.hero);
    let forever = Application::new(catalog.effect("Silenced").unwrap()).for_ticks(u64::MAX).stacks(u32::MAX);
    duel.world.apply(hero, forever).unwrap();
    duel.advance(9_000_000_000_000);
    assert_eq!(duel.world.advance(1), Err(Error::EndOfTime));
    let (loaded, _) = World::load(&catalog, &duel.world.save()).unwrap();
    assert_eq!(loaded.stacks(hero, catalog.effect("Silenced").unwrap()), Ok(1));
}

#[test]
fn errors_name_their_cause() {
    let catalog = Catalog::compile("archetype Rock").unwrap();
    assert_eq!(catalog.stat("Rock").unwrap_err().to_string(), "there is no stat named `Rock`");
    let mut world = World::new(&catalog, 0);
    let rock = world.make(catalog.archetype("Rock").unwrap()).unwrap();
    assert_eq!(world.deal(rock, 1.0), Err(Error::NoDamagePool));

    let error = Catalog::compile("pool Health max 1\ndamage Helth").unwrap_err().to_string();
    assert!(error.starts_with("catalog.ledger:2:8: ") && error.contains("`Health`"), "{error}");
    let error = Catalog::compile_files("game.ledger", |_| Err::<&str, _>("no such file")).unwrap_err().to_string();
    assert!(error.contains("game.ledger") && error.contains("no such file"), "{error}");
}
