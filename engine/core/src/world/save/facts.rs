//! Spells out all that a save holds, so that two can be compared without their catalog.

use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::format::{Instance, Unit, Wait};
use super::{LoadError, decode};
use crate::journal::{Datum, UnitNumber};
use crate::number::Point;

/// A fact is one value of a save, in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    /// This says what the value is, such as `Health of Wolf #3`. No two facts of a save share one.
    pub subject: String,
    pub value: String,
}

/// Lists the facts of a save. What a player can see comes first, and what only follows from it, such as draws, last.
pub fn facts_of_save(bytes: &[u8]) -> Result<Vec<Fact>, LoadError> {
    let (save, _, additions) = decode(bytes)?;
    let labels: FxHashMap<_, _> =
        save.units.iter().map(|unit| (unit.number, format!("{} #{}", unit.archetype, unit.number.0))).collect();
    let label = |unit: UnitNumber| labels.get(&unit).map_or("a unit that is gone", String::as_str);
    let mut facts = Facts::default();
    facts.add("the rate", save.rate);
    facts.add("the tick", save.now);
    facts.add("the seed", save.seed);
    save.units.iter().for_each(|unit| facts.add(format_args!("unit #{}", unit.number.0), &unit.archetype));
    save.units.iter().for_each(|unit| facts.unit(unit, label(unit.number)));
    for (unit, field, value) in &additions.fields {
        facts.add(format_args!("{field} of {}", label(*unit)), datum(value));
    }
    let mut held: FxHashMap<_, u32> = FxHashMap::default();
    for instance in &save.instances {
        let count = held.entry((instance.holder, &instance.effect)).or_default();
        *count += 1;
        let ordinal = if *count > 1 { format!(" (instance {count})") } else { String::new() };
        facts.instance(instance, &format!("{}{ordinal} on {}", instance.effect, label(instance.holder)));
    }
    for wait in &save.waits {
        facts.wait(wait, label(wait.unit), additions.triggered.contains(&wait.unit));
    }
    for (unit, degrees) in &additions.facings {
        facts.add(format_args!("the facing of {}", label(*unit)), degrees);
    }
    facts.add("the count of units made", save.units_made);
    save.units.iter().for_each(|unit| facts.add(format_args!("the rolls made by {}", label(unit.number)), unit.draws));
    facts.add("the rolls made for no unit", save.play_draws);
    facts.add("the rigged rolls", list(&save.queued_draws));
    for (age, instance) in (1..).zip(&save.instances) {
        let held = format_args!("{} on {}", instance.effect, label(instance.holder));
        facts.add(format_args!("effect {age} in order of age"), held);
    }
    (1..)
        .zip(&save.waits)
        .for_each(|(age, wait)| facts.add(format_args!("cast {age} in order of age"), label(wait.unit)));
    Ok(facts.0)
}

/// These are the facts so far.
#[derive(Default)]
struct Facts(Vec<Fact>);

impl Facts {
    fn add(&mut self, subject: impl Display, value: impl Display) {
        self.0.push(Fact { subject: subject.to_string(), value: value.to_string() });
    }

    fn unit(&mut self, unit: &Unit, label: &str) {
        let mut add = |what: &dyn Display, value: &dyn Display| self.add(format_args!("{what} of {label}"), value);
        add(&"the life", &if unit.dead { "dead" } else { "alive" });
        unit.pools.iter().for_each(|pool| add(&pool.name, &format_args!("{} of {}", pool.value, pool.max)));
        add(&"the position", &point(unit.position));
        add(&"the home", &point(unit.home));
        for base in &unit.bases {
            let replaced = base.replaced.map_or("as declared".to_owned(), |value| format!("set to {value}"));
            add(&format_args!("the base {}", base.stat), &format_args!("{replaced}, with {} added", base.added));
        }
        unit.links.iter().for_each(|(link, to)| add(link, &format_args!("#{}", to.0)));
        for it in &unit.recharges {
            let state =
                format!("{} spent, {}t gone, {}t left, {}t over", it.spent, it.ticks_gone, it.ticks_left, it.remainder);
            add(&format_args!("the {} cooldown", it.ability), &state);
        }
        if let Some(it) = &unit.motion {
            let path = format!("from {} to {} at height {}", point(it.from), point(it.to), it.height);
            add(&"the motion", &format_args!("{path}, step {} of {}", it.steps_made, it.steps));
        }
        add(&"the contacts", &list(unit.met.iter().map(|other| format!("#{}", other.0))));
    }

    fn instance(&mut self, instance: &Instance, label: &str) {
        let innate = if instance.innate { ", innate" } else { "" };
        self.add(label, format_args!("x{} from {}{innate}", instance.stacks, datum(&Datum::Unit(instance.source))));
        let time = format!("{}t gone, {}", instance.ticks_gone, time_left(instance.ticks_left));
        self.add(format_args!("the time of {label}"), time);
        instance.lets.iter().for_each(|(name, value)| self.add(format_args!("{name} of {label}"), datum(value)));
        let beats = instance.beats.iter().map(|(ticks, remainder)| format!("in {ticks}t with {remainder}t over"));
        self.add(format_args!("the next beats of {label}"), list(beats));
    }

    fn wait(&mut self, wait: &Wait, label: &str, is_triggered: bool) {
        let aim = wait.point.map_or_else(|| list(wait.targets.iter().map(|&unit| datum(&Datum::Unit(unit)))), point);
        let place = format!("at wait {}, {}", wait.wait.saturating_add(1), time_left(wait.ticks_left));
        let flags =
            format!("{}{}", if is_triggered { ", triggered" } else { "" }, if wait.done { ", done" } else { "" });
        self.add(format_args!("the cast of {label}"), format_args!("{} at {aim}, {place}{flags}", wait.ability));
        for (index, (name, value)) in (1..).zip(&wait.locals) {
            self.add(format_args!("value {index}, {name}, in the cast of {label}"), datum(value));
        }
    }
}

fn time_left(ticks: Option<u64>) -> String {
    ticks.map_or("untimed".to_owned(), |ticks| format!("{ticks}t left"))
}

fn point(Point { x, y, z }: Point) -> String {
    format!("point({x}, {y}, {z})")
}

fn list(members: impl IntoIterator<Item: Display>) -> String {
    format!("[{}]", members.into_iter().map(|member| member.to_string()).collect::<Vec<_>>().join(", "))
}

fn datum(value: &Datum) -> String {
    match value {
        Datum::Number(number) => number.to_string(),
        Datum::Duration(ticks) => format!("{ticks}t"),
        Datum::Truth(truth) => truth.to_string(),
        Datum::Text(text) => format!("{text:?}"),
        Datum::Unit(Some(unit)) => format!("#{}", unit.0),
        Datum::Group(units) => list(units.iter().map(|unit| format!("#{}", unit.0))),
        Datum::Point(Some(at)) => point(*at),
        Datum::Name(Some(name)) => name.to_string(),
        Datum::Unit(None) | Datum::Point(None) | Datum::Name(None) => "none".to_owned(),
        Datum::List(members) => list(members.iter().map(|member| datum(&member.into()))),
    }
}
