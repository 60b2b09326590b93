//! Pools: their journal adds up, and they stay within their bounds.

use std::collections::BTreeMap;

use ledger_core::catalog::PoolId;
use ledger_core::journal::{Entry, Level, Record, UnitNumber};
use ledger_core::number::Number;
use ledger_core::world::World;

use super::cases::Cases;
use super::for_all;
use super::trace::watch;

#[derive(Default)]
struct Books(BTreeMap<(UnitNumber, PoolId), Number>);

impl Books {
    fn enter(&mut self, entry: &Entry) {
        match entry.record {
            Record::Opened { unit, pool, value } => {
                assert_eq!(self.0.insert((unit, pool), value), None, "a pool opens once, before it moves");
            }
            Record::Moved { unit, pool, delta, value } => {
                let balance = self.0.entry((unit, pool)).or_default();
                *balance = balance.plus(delta).unwrap();
                assert_eq!(*balance, value, "a line of the books shows another balance than its sum");
            }
            _ => {}
        }
    }

    fn assert_balanced(&self, world: &World) {
        for unit in world.state.units_oldest_first() {
            for (pool, declared) in world.catalog.pools.iter() {
                let balance = self.0.get(&(unit.number, pool)).copied().unwrap_or_default();
                assert_eq!(world.state.pools.get(unit, pool).value, balance, "{} of {unit:?}", declared.name);
            }
        }
    }
}

pub fn assert_within_bounds(world: &World) {
    for unit in world.state.units_oldest_first() {
        for (pool, declared) in world.catalog.pools.iter() {
            let (value, name) = (world.state.pools.get(unit, pool).value, &declared.name);
            let max = world.look(|eval| eval.maximum(unit, pool));
            assert!((declared.min..=max).contains(&value), "{name} of {unit:?} is {value} of {max}");
            assert!(!declared.whole || Number::whole(value.count()) == value, "whole {name} of {unit:?} is {value}");
            let is_dead = world.state.unit(unit).dead && world.catalog.damage == Some(pool);
            assert!(!is_dead || value == Number::ZERO, "{unit:?} is dead with {value} {name}");
        }
    }
}

#[test]
fn the_books_balance_and_pools_stay_within_bounds() {
    for_all(Cases::ANY, |case| {
        let (mut books, mut has_gaps) = (Books::default(), false);
        watch(case.runner(Level::Events), |entries, world| {
            // Only a runaway cause outgrows the journal.
            has_gaps |= world.journal.has_gaps;
            if !has_gaps {
                entries.iter().for_each(|entry| books.enter(entry));
                books.assert_balanced(world);
            }
            assert_within_bounds(world);
        });
    });
}
