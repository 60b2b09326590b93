use ledger_engine::{Amount, Application};

use crate::Duel;

#[test]
fn once_warm_hits_beats_and_casts_allocate_nothing() {
    for recording in [false, true] {
        let Duel { mut world, hero, foe } = Duel::new();
        let catalog = world.catalog().clone();
        let (burning, fire) = (catalog.effect("Burning").unwrap(), catalog.tag("Element.Fire").unwrap());
        let gamble = catalog.ability("Gamble").unwrap();
        world.set_recording(recording);
        let mut fight = || {
            for _ in 0..1000 {
                world.deal(foe, Amount::new(60.0).source(hero).tag(fire)).unwrap();
                world.apply(foe, Application::new(burning).source(hero)).unwrap();
                world.act(hero, gamble, foe).unwrap();
                world.advance(60).unwrap();
                world.heal(foe, 100.0).unwrap();
                assert_eq!(world.drain_events().count() > 0, recording);
            }
        };
        fight();
        assert_eq!(allocation_counter::measure(fight).count_total, 0);
    }
}
