//! The generated cases do all that the other tests rely on them to do.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use ledger_core::catalog::{EventKind, EventName, Operation};
use ledger_core::journal::{Entry, Level, Outcome, Record};
use ledger_core::number::Number;
use ledger_core::world::World;

use super::cases::Cases;
use super::for_all;
use super::order::turns;
use super::trace::{MAX_COST, watch};

/// Each must happen in at least one case in a hundred.
const WANTED: &str = "
    Command, Motion, Beat, Resume, Expiry, Behaviour,
    Damage, Heal, Change, Activate, Apply, Remove, Death, Collide, Custom, Land,
    Done, Already, refused Dead, refused NotGranted, refused Busy, refused Blocked, refused OnCooldown,
    refused NoTarget, refused BadTarget, refused OutOfRange, refused Requirement, refused CannotAfford, refused Prevented,
    Ran, Prevented, Blocked, StillRunning, TagsDiffer, WhenFalse, PhaseEnded, Removed, Resting,
    Opened, Made, Despawned, Died, Revived, Interrupted, Recharged, StacksRemoved, BaseSet, LinkSet, Placed,
    MotionStarted, Halted, Cue, Unmet, Increased, Part, Carried, Did, Triggered, Extended, FieldSet, Turned, Call,
    DivisionByZero, RootOfNegative, Overflow, StatCycle, TooDeep, TooMuchWork, OutsideDomain, OutsideList,
    an absorb, a redirect, a settling, a summon, rules of several stages,
    a crowd, a collision in a crowd, a paused wait, a paused motion, a wait inside a loop, several charges spent,
    Add Counts, Increase Counts, Multiply Counts, Override Counts, Add WhenFalse, Add Outdone, Add Overridden,
    renewed Refresh, renewed Ignore, renewed Add, renewed Extend, renewed Separate, per source";

#[test]
fn the_cases_compile_and_exercise_the_whole_language() {
    let counts = RefCell::new(BTreeMap::<String, usize>::new());
    for_all(Cases::ANY, |case| {
        let mut seen = Seen::default();
        let runner = watch(case.runner(Level::Explain), |entries, world| {
            seen.journal(entries, world);
            seen.world(world);
        });
        seen.note("any case", true);
        seen.note("run to its end", !runner.is_advancing() && runner.cost() < MAX_COST);
        seen.0.into_iter().for_each(|what| *counts.borrow_mut().entry(what).or_default() += 1);
    });
    let counts = counts.into_inner();
    let percent = |what: &str| 100 * counts.get(what).unwrap_or(&0) / counts["any case"];
    let rare: Vec<&str> = WANTED.split(',').map(str::trim).filter(|what| percent(what) == 0).collect();
    assert!(rare.is_empty(), "too rare: {rare:?}\n{counts:?}");
    assert!(percent("run to its end") >= 80, "too many runaways: {counts:?}");
}

#[derive(Default)]
struct Seen(BTreeSet<String>);

impl Seen {
    fn note(&mut self, what: &str, happened: bool) {
        if happened && !self.0.contains(what) {
            self.0.insert(what.to_owned());
        }
    }

    fn journal(&mut self, entries: &[Entry], world: &World) {
        for entry in entries {
            let line = entry.span.map_or("", |span| world.catalog.sources.text(span));
            match &entry.record {
                Record::Cause(cause) => self.note(&variant(cause), true),
                Record::Fault(fault) => self.note(&variant(fault), true),
                Record::Rule { verdict, .. } => self.note(&variant(verdict), true),
                Record::Made { .. } => {
                    self.note("Made", true);
                    self.note("a summon", line.starts_with("make"));
                }
                Record::Event(event) => {
                    self.note(&variant(&event.kind), event.outcome == Outcome::Done);
                    match event.outcome {
                        Outcome::Refused(_) => self.note(&event.outcome.to_string(), true),
                        outcome => self.note(&variant(&outcome), true),
                    }
                    self.note("an absorb", event.absorbed > Number::ZERO);
                    self.note("a redirect", line.starts_with("redirect"));
                    self.note("a settling", event.kind == EventKind::Change && entry.span.is_none());
                    self.note(
                        "a collision in a crowd",
                        event.kind == EventKind::Collide && world.state.crowd().is_some(),
                    );
                    if let (EventKind::Apply, Some(EventName::Effect(effect))) = (event.kind, event.name)
                        && let Some(holder) = event.target.and_then(|target| world.state.find(target))
                    {
                        let (declared, held) =
                            (&world.catalog.effects[effect], world.state.unit(holder).instances_of(effect).count());
                        let met_one =
                            held > 1 || (event.delta == Number::ZERO && !matches!(event.outcome, Outcome::Refused(_)));
                        self.note(&format!("renewed {}", variant(&declared.stacking)), met_one);
                        self.note("per source", declared.per_source && held > 1);
                    }
                }
                record => self.note(&variant(record), true),
            }
        }
        for (_, rules) in turns(entries) {
            let stage = |index: usize| world.catalog.rules[rules[index]].stage;
            self.note("rules of several stages", (1..rules.len()).any(|index| stage(index) != stage(0)));
        }
    }

    fn world(&mut self, world: &World) {
        self.note("a crowd", world.state.crowd().is_some());
        for id in world.state.units_oldest_first().into_iter().take(8) {
            let unit = world.state.unit(id);
            self.note("a paused motion", unit.pauses > 0 && unit.motion.is_some());
            self.note("several charges spent", unit.recharges.iter().any(|recharge| recharge.spent > 1));
            if let Some((running, waiting)) = unit.running.as_ref().zip(unit.waiting()) {
                self.note("a paused wait", unit.pauses > 0);
                let later = &world.catalog.abilities[running.ability].body.lines[waiting.line..];
                let jumps_back = |operation: &Operation| matches!(operation, Operation::Jump(to) if *to < waiting.line);
                self.note("a wait inside a loop", later.iter().any(|line| jumps_back(&line.operation)));
            }
            for part in world.catalog.stats.ids().flat_map(|stat| world.stat_parts(id, stat).modifiers) {
                self.note(&format!("{:?} {:?}", part.modifier.kind, part.standing), true);
            }
        }
    }
}

/// The name of an enum's variant.
fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}
