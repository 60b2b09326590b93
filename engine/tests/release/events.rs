//! Every kind of event, with every field.

use std::sync::Arc;

use ledger_engine::{Amount, Attempt, CueValue, Error, Event, Fault, Outcome, Point, Refusal, Tag, Tags, World};

use crate::two_heroes;

/// Asserts that one of the events matches a pattern.
macro_rules! assert_has {
    ($events:expr, $($pattern:tt)*) => {
        assert!($events.iter().any(|event| matches!(event.clone(), $($pattern)*)), "{:#?}", $events)
    };
}

fn drain(world: &mut World) -> Vec<Event> {
    world.drain_events().collect()
}

#[test]
fn a_life_from_making_to_despawning() -> Result<(), Error> {
    let (catalog, mut world, a, _) = two_heroes();
    let (hero, health, shout) = (catalog.archetype("Hero")?, catalog.pool("Health")?, catalog.event("Shout")?);
    let (fire, element) = (catalog.tag("Element.Fire")?, catalog.tag("Element")?);
    let fiery = |value: f64| Amount::new(value).source(a).tag(fire);
    let is_fiery = |tags: &Tags| tags.contains(element) && tags.iter().collect::<Vec<Tag>>().contains(&fire);
    let c = world.make(hero)?;
    world.deal(c, fiery(125.0))?;
    world.revive(c, 98.0)?;
    world.heal(c, fiery(5.0))?;
    world.raise(c, shout, fiery(3.0))?;
    world.despawn(c)?;

    let events = drain(&mut world);
    assert_has!(events, Event::Made { unit, archetype, .. } if (unit, archetype) == (c, hero));
    assert_has!(events, Event::Damaged { unit, source, tags, amount, absorbed, applied, .. }
        if (unit, source, [amount, absorbed, applied]) == (c, Some(a), [115_f64, 10.0, 100.0]) && is_fiery(&tags));
    assert_has!(events, Event::PoolChanged { unit, pool, delta, value, .. }
        if (unit, pool, [delta, value]) == (c, health, [-100_f64, 0.0]));
    assert_has!(events, Event::Died { unit, source, tags, .. } if (unit, source) == (c, Some(a)) && is_fiery(&tags));
    assert_has!(events, Event::Revived { unit, .. } if unit == c);
    assert_has!(events, Event::Healed { unit, source, tags, amount, applied, .. }
        if (unit, source, [amount, applied]) == (c, Some(a), [5_f64, 2.0]) && is_fiery(&tags));
    assert_has!(events, Event::Raised { unit, source, event, tags, amount, .. }
        if (unit, source, event, amount) == (c, Some(a), shout, 3_f64) && is_fiery(&tags));
    assert_has!(events, Event::Despawned { unit, .. } if unit == c);
    Ok(())
}

#[test]
fn abilities_effects_and_motion() -> Result<(), Error> {
    let (catalog, mut world, a, b) = two_heroes();
    let (cast, burning) = (catalog.ability("Cast")?, catalog.effect("Burning")?);
    world.act(a, cast, b)?;
    world.interrupt(a)?;
    world.apply(b, ledger_engine::Application::new(burning).source(a))?;
    world.act(a, catalog.ability("Leap")?, [6.0, 0.0])?;
    world.advance(120)?;

    let events = drain(&mut world);
    assert_has!(events, Event::Activated { unit, ability, target, .. } if (unit, ability, target) == (a, cast, Some(b)));
    assert_has!(events, Event::Interrupted { unit, ability, .. } if (unit, ability) == (a, cast));
    assert_has!(events, Event::Applied { unit, source, effect, .. } if (unit, source, effect) == (b, Some(a), burning));
    assert_has!(events, Event::Removed { unit, source, effect, .. } if (unit, source, effect) == (b, Some(a), burning));
    assert_has!(events, Event::Collided { unit, other, speed, .. } if (unit, other, speed) == (a, b, 6_f64));
    Ok(())
}

#[test]
fn a_cue_carries_every_kind_of_value() -> Result<(), Error> {
    let (catalog, mut world, a, b) = two_heroes();
    world.act(b, catalog.ability("Show")?, a)?;
    let expected: Vec<(Arc<str>, CueValue)> = vec![
        ("a".into(), CueValue::Number(2.5_f64)),
        ("b".into(), CueValue::Ticks(1.5_f64)),
        ("c".into(), CueValue::Truth(true)),
        ("d".into(), CueValue::Text(Arc::<str>::from("é"))),
        ("e".into(), CueValue::Unit(Some(a))),
        ("f".into(), CueValue::Units(vec![a])),
        ("g".into(), CueValue::Point(Some(Point { x: 1.0, y: 2.0, z: 3.0 }))),
    ];
    let events = drain(&mut world);
    assert_has!(events, Event::Cue { unit, position, text, values, .. }
        if (unit, position) == (b, Point::from([4.0, 0.0])) && text == Arc::<str>::from("values") && values == expected);
    Ok(())
}

#[test]
fn every_kind_of_attempt_can_be_refused() -> Result<(), Error> {
    let (catalog, mut world, a, b) = two_heroes();
    let (cast, burning, shout) = (catalog.ability("Cast")?, catalog.effect("Burning")?, catalog.event("Shout")?);
    world.apply(a, catalog.effect("Warded")?)?;
    world.apply(b, catalog.effect("Undying")?)?;
    world.deal(a, Amount::new(1.0).source(b))?;
    world.heal(a, 1.0)?;
    world.apply(a, burning)?;
    world.raise(a, shout, 0.0)?;
    world.act(a, cast, None)?;
    world.deal(b, 500.0)?;

    let refusals = world.drain_events().filter_map(|event| match event {
        Event::Refused { unit, source, attempt, reason, .. } => Some((unit, source, attempt, reason)),
        _ => None,
    });
    let expected = [
        (a, Some(b), Attempt::Damage, Refusal::Prevented),
        (a, None, Attempt::Heal, Refusal::Prevented),
        (a, None, Attempt::Apply(burning), Refusal::Prevented),
        (a, None, Attempt::Raise(shout), Refusal::Prevented),
        (a, Some(a), Attempt::Activate(cast), Refusal::NoTarget),
        (b, None, Attempt::Death, Refusal::Prevented),
    ];
    assert_eq!(refusals.collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
fn a_fault_has_a_place() -> Result<(), Error> {
    let (catalog, mut world, a, _) = two_heroes();
    world.act(a, catalog.ability("Divide")?, None)?;
    let events = drain(&mut world);
    assert_has!(events, Event::Fault { fault: Fault::DivisionByZero, location: Some(location), .. } if location.line == 64);
    assert_eq!(Fault::DivisionByZero.to_string(), "division by zero");
    Ok(())
}

/// The enums have no fields, so a game may have cast them to numbers.
#[test]
fn refusals_and_faults_keep_their_names_and_numbers() {
    use Refusal::{
        BadTarget, Blocked, Busy, CannotAfford, Dead, NoTarget, NotGranted, OnCooldown, OutOfRange, Prevented,
        Requirement,
    };
    let refusals = [
        Dead,
        NotGranted,
        Busy,
        Blocked,
        OnCooldown,
        NoTarget,
        BadTarget,
        OutOfRange,
        Requirement,
        CannotAfford,
        Prevented,
    ];
    let names: [&'static str; 11] = refusals.map(Refusal::name);
    let expected =
        "Dead NotGranted Busy Blocked OnCooldown NoTarget BadTarget OutOfRange Requirement CannotAfford Prevented";
    assert_eq!(names.join(" "), expected);
    assert!(refusals.into_iter().map(|refusal| refusal as u8).eq(0..11));
    let outcomes = [Outcome::Done, Outcome::Already, Outcome::Refused(Busy)];
    assert_eq!(outcomes.map(|outcome| outcome.to_string()), ["done", "already", "refused Busy"]);

    let faults = [
        Fault::DivisionByZero,
        Fault::RootOfNegative,
        Fault::Overflow,
        Fault::StatCycle,
        Fault::StatsTooDeep,
        Fault::TooDeep,
        Fault::TooMuchWork,
        Fault::TooManyUnits,
        Fault::TooManyInstances,
    ];
    assert!(faults.into_iter().map(|fault| fault as u8).eq(0..9));
}
