//! A game that gives every kind of command, with arguments drawn at random.

use ledger_engine::{
    Aim, Amount, Application, Archetype, Catalog, Effect, Error, Hit, Link, Named, NewUnit, Point, Side, Tag,
    Targeting, Unit, Value, World,
};
use rand_core::RngCore;
use rand_pcg::Pcg32;

pub struct RandomGame {
    pub world: World,
    dice: Pcg32,
}

impl RandomGame {
    /// Starts with two of each archetype, as far as 24 units, every link of which leads to one of the first two.
    pub fn new(catalog: &Catalog, seed: u64) -> Self {
        let mut game = Self { world: World::new(catalog, seed), dice: Pcg32::new(seed, 1) };
        for _ in 0..(2 * catalog.all::<Archetype>().len()).min(24) {
            game.make();
        }
        game
    }

    /// Gives a few commands, and runs a tick.
    pub fn tick(&mut self) {
        for _ in 0..self.below(3) {
            match self.command() {
                None
                | Some(Ok(()) | Err(Error::WrongType { .. } | Error::UnknownName { .. } | Error::NoDamagePool)) => {}
                Some(Err(error)) => panic!("{error}"),
            }
        }
        self.world.advance(1).unwrap();
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice.next_u32() as usize % count.max(1)
    }

    fn among<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }

    fn any<H: Named>(&mut self) -> Option<H> {
        let all: Vec<H> = self.world.catalog().all().collect();
        self.among(&all)
    }

    fn unit(&mut self) -> Option<Unit> {
        let units: Vec<Unit> = self.world.units().collect();
        self.among(&units)
    }

    fn number(&mut self) -> f64 {
        (self.below(4000) as f64 - 500.0) / [100.0, 7.0, 1000.0][self.below(3)]
    }

    fn point(&mut self) -> Point {
        [self.below(120) as f64 / 10.0 - 6.0, self.below(120) as f64 / 11.0, (self.below(8) / 7) as f64].into()
    }

    fn tags(&mut self) -> Vec<Tag> {
        (0..self.below(3)).filter_map(|_| self.any()).collect()
    }

    fn amount(&mut self) -> Amount {
        let amount = Amount::new(self.number());
        let amount = self.unit().into_iter().fold(amount, Amount::source);
        self.tags().into_iter().fold(amount, Amount::tag)
    }

    /// Gives a value of the same type as this one.
    fn like(&mut self, value: &Value) -> Value {
        match value {
            Value::Number(_) | Value::Ticks(_) => self.number().into(),
            Value::Truth(_) => (self.below(2) == 0).into(),
            Value::Text(_) => "a # b, é".into(),
            Value::Unit(_) => Value::Unit(self.unit()),
            Value::Units(_) => Value::Units((0..self.below(3)).filter_map(|_| self.unit()).collect()),
            Value::Point(_) => self.point().into(),
            Value::List(members) if !members.is_empty() => {
                Value::List(members.iter().map(|it| self.like(it)).collect())
            }
            Value::Name(Some(_)) if self.below(2) == 0 => value.clone(),
            _ => self.name(),
        }
    }

    /// Gives the name of a row, an effect or an ability, which may not be of the type that is wanted.
    fn name(&mut self) -> Value {
        let catalog = self.world.catalog().clone();
        let name = match self.below(3) {
            0 => self.any().and_then(|table| self.among(&catalog.rows(table).unwrap())).map(|row| row.name),
            1 => self.any::<Effect>().map(|effect| catalog.name(effect).unwrap().into()),
            _ => self.any::<ledger_engine::Ability>().map(|ability| catalog.name(ability).unwrap().into()),
        };
        Value::Name(name)
    }

    fn make(&mut self) -> Option<()> {
        let mut new = NewUnit::new(self.any()?).at(self.point());
        let teams: Vec<Unit> = self.world.units().take(2).collect();
        for link in self.world.catalog().all::<Link>().filter(|_| teams.len() == 2) {
            new = new.link(link, self.among(&teams)?);
        }
        if self.below(4) == 0 {
            new = new.facing(self.number());
            new = self.any().into_iter().fold(new, |new, stat| new.base(stat, 5.0).base(stat, 50.0));
            new = self.any().into_iter().fold(new, |new, pool| new.pool(pool, 7.0));
        }
        self.world.make(new).ok().map(drop)
    }

    fn act(&mut self, unit: Unit, is_triggered: bool) -> Option<Result<(), Error>> {
        let abilities: Vec<_> = self.world.abilities(unit).ok()?.collect();
        let ability = self.among(&abilities)?;
        let (targets, point): (Vec<Unit>, _) = match self.world.ability_info(unit, ability).ok()?.targeting {
            Targeting::Units { side, count, .. } => {
                let side = if self.below(5) == 0 { Side::Anything } else { side };
                (self.world.select(unit, side).ok()?.into_iter().take(count as usize).collect(), None)
            }
            Targeting::Point => (Vec::new(), Some(self.point())),
            _ => (Vec::new(), None),
        };
        let (world, aim) = (&mut self.world, point.map_or(Aim::Units(&targets), Aim::Point));
        Some(if is_triggered { world.trigger(unit, ability, aim) } else { world.act(unit, ability, aim) }.map(drop))
    }

    fn apply(&mut self, unit: Unit) -> Option<Result<(), Error>> {
        let effect: Effect = self.any()?;
        let mut application = Application::new(effect).source(self.unit()?).stacks(1 + self.below(3) as u32);
        if self.below(2) == 0 {
            application = application.for_ticks(self.below(90) as u64);
        }
        for (name, value) in self.world.effect_values(unit, effect).ok()?.into_iter().flatten() {
            application = application.with_value(&name, self.like(&value));
        }
        Some(self.world.apply(unit, application).map(drop))
    }

    fn command(&mut self) -> Option<Result<(), Error>> {
        let (unit, other, number, point) = (self.unit()?, self.unit()?, self.number(), self.point());
        let (amount, ticks) = (self.amount(), self.below(60) as u64);
        let held: Vec<Effect> = self.world.effects(unit).ok()?.map(|held| held.effect).collect();
        let (held, maybe_ticks) = (self.among(&held), Some(ticks).filter(|ticks| ticks % 3 > 0));
        let (pool, stat, link, tag, ability) = (self.any(), self.any(), self.any(), self.any(), self.any());
        let (event, field, action) = (self.any(), self.any(), self.any());
        let value = field.map(|field| self.world.field(unit, field).unwrap()).map(|value| self.like(&value));
        let outcome = match self.below(48) {
            0 => return self.make().map(Ok),
            1 => self.world.despawn(unit),
            2 => self.world.deal(unit, amount),
            3 => self.world.deal_parts(unit, &Hit::new(number, [tag?]).part(3.0, [tag?]).tag(tag?).source(other)),
            4 => self.world.heal(unit, amount),
            5 => self.world.raise(unit, event?, amount),
            6 => self.world.revive(unit, number),
            7 => self.world.remove(unit, held?),
            8 => self.world.remove_stacks(unit, held?, ticks as u32 % 3),
            9 => self.world.remove_tagged(unit, tag?),
            10 => self.world.extend(unit, held?, ticks as i64 - 30),
            11 => self.world.place(unit, point),
            12 => self.world.move_to(unit, point, ticks, (ticks % 3) as f64),
            13 => self.world.halt(unit),
            14 => self.world.face(unit, point),
            15 => self.world.set_facing(unit, number * 20.0),
            16 => self.world.add_facing(unit, number),
            17 => self.world.set_pool(unit, pool?, number),
            18 => self.world.set_pool_from(unit, pool?, number, other),
            19 => self.world.add_pool(unit, pool?, -number),
            20 => self.world.add_pool_from(unit, pool?, number, other),
            21 => self.world.set_base(unit, stat?, number),
            22 => self.world.add_base(unit, stat?, -number),
            23 => self.world.set_link(unit, link?, Some(other).filter(|_| ticks > 10)),
            24 => self.world.set_field(unit, field?, value?),
            25 => self.world.add_field(unit, field?, value?),
            26 => self.world.take_field(unit, field?, value?),
            27 => self.world.interrupt(unit),
            28 => self.world.recharge(unit, ability?, maybe_ticks),
            29 => self.world.recharge_tagged(unit, tag?, maybe_ticks),
            30 => self.world.cue(unit, "here", &[("at", point.into()), ("who", vec![other].into())]),
            31 => self.world.run_action(action?, &[unit.into(), number.into()][..ticks as usize % 3]),
            32 => return Some(self.world.rig_roll(ticks as f64 / 60.0)),
            33 => {
                self.world.reseed(ticks);
                return Some(Ok(()));
            }
            34 | 35 => return self.act(unit, true),
            36..40 => return self.apply(unit),
            _ => return self.act(unit, false),
        };
        Some(outcome.map(drop))
    }
}
