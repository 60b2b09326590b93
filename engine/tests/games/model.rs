//! A model that is fed only by events equals the polled world, on every tick.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::{
    Ability, Archetype, Catalog, Cooldown, Effect, Event, Field, HeldEffect, Link, Point, Pool, Unit, Value, World,
};

use crate::random_game::RandomGame;
use crate::{catalogs, ticks_for};

/// This is an instance's effect, stacks and source, whether it is innate, and its ticks gone and left.
type Held = (Effect, u64, Option<Unit>, bool, u64, Option<u64>);

/// This is all that a game's screen shows of a unit. Times are held as the ticks at which they began and end.
#[derive(Clone, Debug, Default, PartialEq)]
struct Shown {
    archetype: Option<Archetype>,
    dead: bool,
    paused: bool,
    pools: BTreeMap<Pool, [f64; 2]>,
    links: BTreeMap<Link, Unit>,
    fields: BTreeMap<Field, Value>,
    effects: BTreeMap<u64, Held>,
    /// This holds the ability, and the ticks gone and left of its wait.
    cast: Option<(Ability, u64, Option<u64>)>,
    cooldowns: BTreeMap<Ability, [u64; 2]>,
    motion: Option<(Point, Point, u64)>,
    position: Point,
    facing: f64,
}

impl Shown {
    fn hold(&mut self, instance: u64, held: HeldEffect, now: u64) {
        let (since, until) = (now - held.ticks_gone, held.ticks_left.map(|left| now + left));
        self.effects.insert(instance, (held.effect, held.stacks, held.source, held.innate, since, until));
    }

    fn cool(&mut self, ability: Ability, cooldown: Cooldown, now: u64) {
        match cooldown.ticks_left {
            0 => self.cooldowns.remove(&ability),
            left => self.cooldowns.insert(ability, [now - cooldown.ticks_gone, now + left]),
        };
    }

    fn polled(world: &World, unit: Unit) -> Self {
        let (catalog, now) = (world.catalog(), world.now());
        let level = |pool| (pool, [world.pool(unit, pool).unwrap(), world.pool_max(unit, pool).unwrap()]);
        let mut shown = Self {
            archetype: world.archetype(unit).ok(),
            dead: world.is_dead(unit).unwrap(),
            paused: world.is_paused(unit).unwrap(),
            pools: catalog.all().map(level).collect(),
            links: catalog.all().filter_map(|link| Some((link, world.link(unit, link).unwrap()?))).collect(),
            fields: catalog.all().map(|field| (field, world.field(unit, field).unwrap())).collect(),
            cast: world.cast(unit).unwrap().map(|cast| (cast.ability, cast.ticks_gone, cast.ticks_left)),
            motion: world.motion(unit).unwrap().map(|it| (it.from, it.to, it.ticks_gone + it.ticks_left)),
            position: world.position(unit).unwrap(),
            facing: world.facing(unit).unwrap(),
            ..Self::default()
        };
        (0..).zip(world.effects(unit).unwrap()).for_each(|(index, held)| shown.hold(index, held, now));
        catalog.all().for_each(|ability| shown.cool(ability, world.cooldown(unit, ability).unwrap(), now));
        assert_eq!(shown.cast.map(|cast| cast.0), world.running_ability(unit).unwrap());
        shown.tidied(&|_| true)
    }

    /// Forgets the units that have despawned, and what differs only in how it is held.
    fn tidied(mut self, exists: &dyn Fn(Unit) -> bool) -> Self {
        self.pools.retain(|_, level| *level != [0.0; 2]);
        self.links.retain(|_, to| exists(*to));
        self.effects = (0..).zip(self.effects.into_values()).collect();
        self.effects.values_mut().for_each(|held| held.2 = held.2.filter(|&source| exists(source)));
        for value in self.fields.values_mut() {
            match value {
                Value::Unit(unit) => *unit = unit.filter(|&unit| exists(unit)),
                Value::Units(units) => units.retain(|&unit| exists(unit)),
                _ => {}
            }
        }
        self
    }
}

#[derive(Default)]
struct Model {
    units: BTreeMap<Unit, Shown>,
    /// This is the tick of the latest news of each unit's cast.
    cast_ticks: BTreeMap<Unit, u64>,
    last_tick: u64,
    has_lost_events: bool,
    kinds_seen: BTreeSet<String>,
}

impl Model {
    fn take(&mut self, event: Event) {
        let now = event.tick();
        assert!(std::mem::replace(&mut self.last_tick, now) <= now, "{event:?} is out of order");
        self.kinds_seen.insert(format!("{event:?}").split(' ').next().unwrap().to_owned());
        let mut change = |unit, change: &mut dyn FnMut(&mut Shown)| self.units.get_mut(&unit).map_or((), change);
        match event {
            Event::Made { unit, archetype, .. } => {
                self.units.insert(unit, Shown { archetype: Some(archetype), ..Shown::default() });
            }
            Event::Reset { unit, archetype, dead, .. } => {
                self.units.insert(unit, Shown { archetype: Some(archetype), dead, ..Shown::default() });
            }
            Event::Despawned { unit, .. } => _ = self.units.remove(&unit),
            Event::Died { unit, .. } => change(unit, &mut |it| it.dead = true),
            Event::Revived { unit, .. } => change(unit, &mut |it| it.dead = false),
            Event::PoolChanged { unit, pool, value, .. } => {
                change(unit, &mut |it| it.pools.entry(pool).or_default()[0] = value)
            }
            Event::PoolMaxChanged { unit, pool, max, value, .. } => {
                change(unit, &mut |it| _ = it.pools.insert(pool, [value, max]))
            }
            Event::LinkChanged { unit, link, to: Some(to), .. } => {
                change(unit, &mut |it| _ = it.links.insert(link, to))
            }
            Event::LinkChanged { unit, link, .. } => change(unit, &mut |it| _ = it.links.remove(&link)),
            Event::FieldChanged { unit, field, value, .. } => {
                change(unit, &mut |it| _ = it.fields.insert(field, value.clone()))
            }
            Event::EffectChanged { unit, instance, held, .. } => change(unit, &mut |it| it.hold(instance, held, now)),
            Event::EffectEnded { unit, instance, .. } => change(unit, &mut |it| _ = it.effects.remove(&instance)),
            Event::CastChanged { unit, cast, .. } => {
                change(unit, &mut |it| it.cast = Some((cast.ability, cast.ticks_gone, cast.ticks_left)));
                self.cast_ticks.insert(unit, now);
            }
            Event::CastEnded { unit, .. } => change(unit, &mut |it| it.cast = None),
            Event::CooldownChanged { unit, ability, cooldown, .. } => {
                change(unit, &mut |it| it.cool(ability, cooldown, now))
            }
            Event::PauseChanged { unit, paused, .. } => change(unit, &mut |it| it.paused = paused),
            Event::MotionChanged { unit, motion, .. } => {
                change(unit, &mut |it| it.motion = motion.map(|it| (it.from, it.to, it.ticks_gone + it.ticks_left)));
            }
            Event::Moved { unit, position, facing, .. } => {
                change(unit, &mut |it| (it.position, it.facing) = (position, facing))
            }
            Event::Fault { location, .. } => assert!(location.is_some(), "a fault has no line"),
            Event::Lost { .. } => self.has_lost_events = true,
            _ => {}
        }
    }

    fn assert_equals(&mut self, world: &mut World, label: &dyn std::fmt::Debug) {
        world.drain_events().for_each(|event| self.take(event));
        if std::mem::take(&mut self.has_lost_events) {
            assert!(format!("{label:?}").contains("contract"), "only a runaway rule should lose events");
            self.units.clear();
            world.resend_state();
            world.drain_events().for_each(|event| self.take(event));
        }
        assert!(self.units.keys().copied().eq(world.units()), "{label:?}");
        for (&unit, shown) in &self.units {
            let mut shown = shown.clone().tidied(&|unit| self.units.contains_key(&unit));
            if let (Some((_, gone, Some(left))), false) = (&mut shown.cast, shown.paused) {
                let passed = world.now() - self.cast_ticks[&unit];
                (*gone, *left) = (*gone + passed, *left - passed);
            }
            assert_eq!(shown, Shown::polled(world, unit), "{unit:?} at tick {} of {label:?}", world.now());
        }
    }
}

#[test]
fn on_every_tick_of_every_slice_and_recipe() {
    let mut kinds_seen = BTreeSet::new();
    for (path, catalog) in catalogs() {
        let (mut game, mut model) = (RandomGame::new(&catalog, 1), Model::default());
        for tick in 0..ticks_for(&path) {
            game.tick();
            model.assert_equals(&mut game.world, &path);
            if tick == 100 {
                let fresh = Catalog::compile_files(path.to_str().unwrap(), |path| std::fs::read(path)).unwrap();
                game.world.reload(&fresh).unwrap();
            } else if tick == 150 {
                let party: Vec<Unit> = game.world.units().step_by(3).collect();
                game.world.load_units(&game.world.save_units(&party).unwrap()).unwrap();
            }
        }
        kinds_seen.append(&mut model.kinds_seen);
    }
    assert_eq!(kinds_seen.len(), 30, "every kind should come up: {kinds_seen:?}");
}

#[test]
fn after_a_load_once_the_state_is_sent_again() {
    for (path, catalog) in catalogs().into_iter().take(4) {
        let mut game = RandomGame::new(&catalog, 2);
        (0..200).for_each(|_| game.tick());
        let (mut loaded, _) = World::load(&catalog, &game.world.save()).unwrap();
        assert_eq!(loaded.drain_events().count(), 0);
        loaded.resend_state();
        Model::default().assert_equals(&mut loaded, &path);
    }
}

#[test]
fn a_crowd_that_moves_for_long_between_drains_loses_nothing() {
    let rules = "behaviour Walk\n  chase point(9000, 0) at 1\narchetype Ant\n  runs Walk";
    let catalog = Catalog::compile(rules).unwrap();
    let mut world = World::new(&catalog, 0);
    (0..60).for_each(|_| _ = world.make(catalog.archetype("Ant").unwrap()));
    world.advance(10_000).unwrap();
    assert!(world.clone().drain_events().count() < 60 * 10_000 / 2);
    Model::default().assert_equals(&mut world, &"ants");
}
