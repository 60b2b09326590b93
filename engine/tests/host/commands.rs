use ledger_engine::{
    Amount, Application, Attempt, Catalog, CueValue, Event, Fault, Outcome, Refusal, Snapshot, Unit, World,
};

use crate::Duel;

#[test]
fn a_hit_is_told_with_its_source_tags_and_movement() {
    let Duel { mut world, hero, foe } = Duel::new();
    let catalog = world.catalog().clone();
    let (element, fire) = (catalog.tag("Element").unwrap(), catalog.tag("Element.Fire").unwrap());
    assert_eq!(world.deal(foe, Amount::new(80.0).source(hero).tag(fire)), Ok(Outcome::Done));

    let events: Vec<Event> = world.drain_events().collect();
    let [Event::Damaged { unit, source, tags, applied, .. }, Event::PoolChanged { delta, value, .. }] = &events[..]
    else {
        panic!("{events:?}");
    };
    assert_eq!((*unit, *source, *applied, *delta, *value), (foe, Some(hero), 50.0, -50.0, 50.0));
    assert!(tags.contains(fire) && tags.contains(element));
    assert_eq!(world.drain_events().count(), 0);
}

#[test]
fn death_refusal_and_revival_are_told_in_order() {
    let Duel { mut world, foe, .. } = Duel::new();
    world.deal(foe, 130.0).unwrap();
    assert_eq!(world.heal(foe, 5.0), Ok(Outcome::Refused(Refusal::Dead)));
    world.revive(foe, 1.0).unwrap();
    let events: Vec<Event> = world.drain_events().filter(|event| !matches!(event, Event::PoolChanged { .. })).collect();
    assert!(
        matches!(
            events[..],
            [
                Event::Damaged { amount: 130.0, applied: 100.0, .. },
                Event::Died { .. },
                Event::Refused { attempt: Attempt::Heal, reason: Refusal::Dead, .. },
                Event::Revived { .. },
            ]
        ),
        "{events:?}"
    );
}

#[test]
fn why_not_gives_the_reason_that_act_does_and_changes_nothing() {
    let mut duel = Duel::new();
    let (catalog, hero) = (duel.catalog(), duel.hero);
    let (volley, silenced) = (catalog.ability("Volley").unwrap(), catalog.effect("Silenced").unwrap());
    let ask = |duel: &mut Duel| {
        let before = duel.world.checksum();
        let denial = duel.world.why_not(hero, volley, duel.foe).unwrap().unwrap();
        assert_eq!(duel.world.checksum(), before);
        assert_eq!(duel.cast("Volley"), Outcome::Refused(denial.reason));
        (denial.reason, denial.text, denial.blocked_by)
    };
    assert_eq!(duel.world.why_not(hero, volley, duel.foe), Ok(None));
    duel.world.set_pool(hero, catalog.pool("Mana").unwrap(), 19.0).unwrap();
    assert_eq!(ask(&mut duel), (Refusal::CannotAfford, None, None));
    duel.world.set_base(hero, catalog.stat("Power").unwrap(), 0.0).unwrap();
    assert_eq!(ask(&mut duel), (Refusal::Requirement, Some("too weak".to_owned()), None));
    duel.world.place(hero, [-6.0, 0.0]).unwrap();
    assert_eq!(ask(&mut duel), (Refusal::OutOfRange, None, None));
    duel.world.apply(hero, silenced).unwrap();
    assert_eq!(ask(&mut duel), (Refusal::Blocked, None, Some(silenced)));
}

#[test]
fn effects_and_cooldowns_give_both_parts_of_a_bar() {
    let mut duel = Duel::new();
    let (catalog, hero, foe) = (duel.catalog(), duel.hero, duel.foe);
    let (burning, volley) = (catalog.effect("Burning").unwrap(), catalog.ability("Volley").unwrap());
    duel.world.apply(hero, Application::new(burning).stacks(2).source(foe).for_ticks(100).with("heat", 5.0)).unwrap();
    duel.cast("Volley");
    duel.advance(40);

    let held = duel.world.effects(hero).unwrap().find(|held| held.effect == burning).unwrap();
    assert_eq!((held.stacks, held.ticks_gone, held.ticks_left, held.source), (2, 40, Some(60), Some(foe)));
    let cooldown = duel.world.cooldown(hero, volley).unwrap();
    assert_eq!((cooldown.charges, cooldown.max_charges, cooldown.ticks_gone, cooldown.ticks_left), (0, 1, 40, 260));
    assert_eq!((duel.pool(hero, "Health"), duel.stat(hero, "Speed")), (90.0, 2.0));
    assert_eq!(duel.world.running_ability(hero), Ok(Some(volley)));
    assert_eq!(duel.world.abilities(hero).unwrap().collect::<Vec<_>>(), [volley, catalog.ability("Gamble").unwrap()]);
}

#[test]
fn an_interrupt_runs_the_end_block_and_its_cue_reaches_the_host() {
    let mut duel = Duel::new();
    duel.cast("Volley");
    duel.world.drain_events().for_each(drop);
    duel.world.interrupt(duel.hero).unwrap();
    let events = duel.happenings();
    let [Event::Interrupted { .. }, Event::Cue { text, values, .. }] = &events[..] else { panic!("{events:?}") };
    assert_eq!((&**text, &values[..]), ("rest", &[("power".into(), CueValue::Number(10.0))][..]));
}

#[test]
fn a_fault_names_its_line_and_the_world_goes_on() {
    let catalog = Catalog::compile(
        "stat A\nevent E\neffect F\n  after E of holder\n    set A 1 / holder.A\narchetype U\n  has F",
    );
    let catalog = catalog.unwrap();
    let mut world = World::new(&catalog, 0);
    let unit = world.make(catalog.archetype("U").unwrap()).unwrap();
    assert_eq!(world.raise(unit, catalog.event("E").unwrap(), 0.0), Ok(Outcome::Done));
    let Some(Event::Fault { fault, location, .. }) = world.drain_events().last() else { panic!("no fault") };
    assert_eq!((fault, location.unwrap().line), (Fault::DivisionByZero, 5));
}

#[test]
fn a_restored_world_replays_the_same_rolls_with_events_on_or_off() {
    let mut duel = Duel::new();
    duel.cast("Volley");
    duel.advance(40);
    let snapshot = duel.world.snapshot();
    let endings = [true, false, true].map(|recording| {
        duel.world.restore(&snapshot).unwrap();
        duel.world.set_recording(recording);
        assert_eq!(duel.world.drain_events().count(), 0);
        duel.cast("Gamble");
        duel.advance(100);
        (duel.stat(duel.hero, "Power"), duel.world.checksum())
    });
    assert_eq!(endings, [endings[0]; 3]);
}

#[test]
fn a_world_that_is_never_drained_keeps_only_its_newest_events() {
    let Duel { mut world, hero, .. } = Duel::new();
    let shout = world.catalog().event("Shout").unwrap();
    (1..=600_000).for_each(|count| _ = world.raise(hero, shout, f64::from(count)).unwrap());
    let events: Vec<Event> = world.drain_events().collect();
    assert!((1 << 17..=1 << 18).contains(&events.len()), "{}", events.len());
    assert!(matches!(events[..], [Event::Lost { .. }, .., Event::Raised { amount: 600_000.0, .. }]));
    world.raise(hero, shout, 1.0).unwrap();
    assert!(matches!(world.drain_events().collect::<Vec<_>>()[..], [Event::Raised { .. }]));
}

#[test]
fn a_command_that_raises_more_events_than_are_kept_says_so_even_across_a_reload() {
    let rules = "event Ping\nability Spam\n  repeat 300000\n    raise Ping on holder\n    raise Ping on holder\n";
    let catalog = Catalog::compile(&format!("{rules}archetype Bot\n  grants Spam\n")).unwrap();
    let mut world = World::new(&catalog, 0);
    let bot = world.make(catalog.archetype("Bot").unwrap()).unwrap();
    world.act(bot, catalog.ability("Spam").unwrap(), None).unwrap();
    let mut reloaded = world.clone();
    reloaded.reload(&catalog).unwrap();
    for world in [&mut world, &mut reloaded] {
        let lost: Vec<bool> = world.drain_events().map(|event| matches!(event, Event::Lost { .. })).collect();
        assert!(lost[0] && !lost[1..].contains(&true));
    }
}

#[test]
fn threads_can_read_one_world_at_once() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Catalog, World, Snapshot, Unit, Event)>();
    let duel = Duel::new();
    std::thread::scope(|scope| {
        let readers = [(); 2].map(|()| scope.spawn(|| duel.stat(duel.hero, "Speed")));
        assert_eq!(readers.map(|reader| reader.join().unwrap()), [4.0; 2]);
    });
}
