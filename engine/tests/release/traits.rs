//! The traits of every public type. If one is lost, this file does not compile.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use ledger_engine::{
    Ability, Aim, Amount, Application, Archetype, Attempt, Catalog, CompileError, Cooldown, CueValue, Denial,
    Diagnostic, Effect, Error, Event, Fault, GameEvent, HeldEffect, Link, LoadError, LoadReport, Location, Named,
    NewUnit, Outcome, Point, Pool, Refusal, Snapshot, Stat, Tag, Tags, Unit, World,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::two_heroes;

/// Compiles only if each of the types has all of the bounds.
macro_rules! implement {
    ([$($bounds:tt)*]: $($type:ty),+) => {
        const _: () = {
            const fn check<T: $($bounds)*>() {}
            $(check::<$type>();)+
        };
    };
}

implement!([Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]:
    Ability, Aim<'static>, Amount, Application, Archetype, Attempt, Catalog, CompileError, Cooldown, CueValue, Denial,
    Diagnostic, Effect, Error, Event, Fault, GameEvent, HeldEffect, Link, LoadError, LoadReport, Location, NewUnit,
    Outcome, Point, Pool, Refusal, Snapshot, Stat, Tag, Tags, Unit, World);
implement!([Named + Copy + Ord + Hash]: Ability, Archetype, Effect, GameEvent, Link, Pool, Stat, Tag);
implement!([Copy + Ord + Hash + Serialize + DeserializeOwned]: Unit);
implement!([Copy + Eq + Hash]: Attempt, Fault, Outcome, Refusal);
implement!([Copy + Eq]: Cooldown, HeldEffect);
implement!([Copy + Default + PartialEq]: Aim<'static>, Point);
implement!([Eq]: CompileError, Denial, Diagnostic, Error, LoadError, LoadReport, Location, Tags);
implement!([Default]: LoadReport);
implement!([PartialEq]: CueValue, Event);
implement!([Display]: Diagnostic, Fault, Location, Outcome);
implement!([std::error::Error]: CompileError, Error, LoadError);

#[test]
fn a_unit_is_serialized_as_its_number() {
    let unit = Unit::from_number(300).unwrap();
    assert_eq!(postcard::to_allocvec(&unit), postcard::to_allocvec(&300_u32));
    assert_eq!(postcard::from_bytes(&[0xac, 0x02]), Ok(unit));
    assert_eq!(format!("{unit:?}"), "Unit(300)");
}

#[test]
fn the_iterators_can_go_to_another_thread() {
    fn count(items: impl Iterator + Send + Sync) -> usize {
        std::thread::scope(|scope| scope.spawn(|| items.count()).join().unwrap())
    }
    let (_, mut world, a, _) = two_heroes();
    assert_eq!([count(world.units()), count(world.abilities(a).unwrap()), count(world.effects(a).unwrap())], [2, 5, 1]);
    assert_eq!(count(world.drain_events()), 0);
}
