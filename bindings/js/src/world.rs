//! This module runs worlds for JavaScript. A unit crosses as its number, with 0 for none, and a handle as its index.

use ledger_engine::{Aim, Amount, Application, Error, NewUnit, Outcome, Point, Snapshot, Unit, World};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::catalog::{Handles, RawCatalog};
use crate::failure::Result;
use crate::json;

/// A `RawWorld` is the wasm side of the package's `World`.
#[wasm_bindgen]
pub struct RawWorld {
    world: World,
    handles: Handles,
    /// Of the last load or reload.
    losses: Vec<String>,
}

/// A `RawSnapshot` is the wasm side of the package's `Snapshot`.
#[wasm_bindgen]
pub struct RawSnapshot(Snapshot);

/// Time and state. Ticks are whole and below 2^53, so an `f64` holds them.
#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(constructor)]
    pub fn new(rules: &RawCatalog, seed: u64) -> Self {
        Self { world: World::new(&rules.catalog, seed), handles: rules.handles.clone(), losses: Vec::new() }
    }

    pub fn now(&self) -> f64 {
        self.world.now() as f64
    }

    pub fn advance(&mut self, ticks: f64) -> Result<()> {
        Ok(self.world.advance(ticks as u64)?)
    }

    /// Takes the events as a JSON array. Each is written as it is taken, because wasm memory never shrinks and a long
    /// backlog is far larger as values.
    pub fn drain_events(&mut self) -> String {
        let catalog = self.world.catalog().clone();
        let events = self.world.drain_events().filter_map(|event| json::event(&catalog, &event));
        format!("[{}]", events.map(|event| event.to_string()).collect::<Vec<_>>().join(","))
    }

    pub fn set_recording(&mut self, on: bool) {
        self.world.set_recording(on);
    }

    pub fn snapshot(&self) -> RawSnapshot {
        RawSnapshot(self.world.snapshot())
    }

    pub fn restore(&mut self, snapshot: &RawSnapshot) -> Result<()> {
        Ok(self.world.restore(&snapshot.0)?)
    }

    pub fn checksum(&self) -> String {
        format!("{:016x}", self.world.checksum())
    }

    pub fn save(&self) -> Vec<u8> {
        self.world.save()
    }

    pub fn load(rules: &RawCatalog, save: &[u8]) -> Result<Self> {
        let (world, report) = World::load(&rules.catalog, save)?;
        Ok(Self { world, handles: rules.handles.clone(), losses: report.losses })
    }

    pub fn reload(&mut self, rules: &RawCatalog) -> Result<()> {
        self.losses = self.world.reload(&rules.catalog)?.losses;
        self.handles = rules.handles.clone();
        Ok(())
    }

    /// Gives what the last load or reload could not keep.
    pub fn take_losses(&mut self) -> Vec<String> {
        std::mem::take(&mut self.losses)
    }
}

/// Commands. The unit 0 is no one.
#[wasm_bindgen]
impl RawWorld {
    /// Makes a unit. Each list alternates a handle and its value.
    pub fn make(&mut self, archetype: u32, at: &[f64], links: &[u32], bases: &[f64], pools: &[f64]) -> Result<u32> {
        let mut new = NewUnit::new(self.handles.get(archetype)?).at(point(at)?);
        for &[link, to] in links.as_chunks().0 {
            new = new.link(self.handles.get(link)?, unit(to)?);
        }
        for &[stat, value] in bases.as_chunks().0 {
            new = new.base(self.handles.get(stat as u32)?, value);
        }
        for &[pool, value] in pools.as_chunks().0 {
            new = new.pool(self.handles.get(pool as u32)?, value);
        }
        Ok(self.world.make(new)?.number())
    }

    pub fn despawn(&mut self, who: u32) -> Result<String> {
        outcome(self.world.despawn(unit(who)?))
    }

    pub fn act(&mut self, who: u32, ability: u32, targets: &[u32], at: &[f64]) -> Result<String> {
        outcome(self.world.act(unit(who)?, self.handles.get(ability)?, aim(&units(targets)?, at)))
    }

    pub fn interrupt(&mut self, who: u32) -> Result<String> {
        outcome(self.world.interrupt(unit(who)?))
    }

    pub fn deal(&mut self, who: u32, value: f64, source: u32, tags: &[u32]) -> Result<String> {
        outcome(self.world.deal(unit(who)?, self.amount(value, source, tags)?))
    }

    pub fn heal(&mut self, who: u32, value: f64, source: u32, tags: &[u32]) -> Result<String> {
        outcome(self.world.heal(unit(who)?, self.amount(value, source, tags)?))
    }

    pub fn raise(&mut self, who: u32, event: u32, value: f64, source: u32, tags: &[u32]) -> Result<String> {
        outcome(self.world.raise(unit(who)?, self.handles.get(event)?, self.amount(value, source, tags)?))
    }

    pub fn revive(&mut self, who: u32, health: f64) -> Result<String> {
        outcome(self.world.revive(unit(who)?, health))
    }

    #[expect(clippy::too_many_arguments, reason = "flat arguments cross without a call back into JavaScript")]
    pub fn apply(
        &mut self,
        who: u32,
        effect: u32,
        stacks: u32,
        source: u32,
        ticks: Option<f64>,
        names: Vec<String>,
        values: &[f64],
    ) -> Result<String> {
        let mut application = Application::new(self.handles.get(effect)?).stacks(stacks);
        if let Some(source) = Unit::from_number(source) {
            application = application.source(source);
        }
        if let Some(ticks) = ticks {
            application = application.for_ticks(ticks as u64);
        }
        for (name, &value) in names.iter().zip(values) {
            application = application.with(name, value);
        }
        outcome(self.world.apply(unit(who)?, application))
    }

    pub fn remove(&mut self, who: u32, effect: u32) -> Result<String> {
        outcome(self.world.remove(unit(who)?, self.handles.get(effect)?))
    }

    pub fn place(&mut self, who: u32, at: &[f64]) -> Result<String> {
        outcome(self.world.place(unit(who)?, point(at)?))
    }

    pub fn set_pool(&mut self, who: u32, pool: u32, value: f64) -> Result<String> {
        outcome(self.world.set_pool(unit(who)?, self.handles.get(pool)?, value))
    }

    pub fn set_base(&mut self, who: u32, stat: u32, value: f64) -> Result<String> {
        outcome(self.world.set_base(unit(who)?, self.handles.get(stat)?, value))
    }

    pub fn set_link(&mut self, who: u32, link: u32, to: u32) -> Result<String> {
        outcome(self.world.set_link(unit(who)?, self.handles.get(link)?, Unit::from_number(to)))
    }

    fn amount(&self, value: f64, source: u32, tags: &[u32]) -> Result<Amount> {
        let amount = Unit::from_number(source).into_iter().fold(Amount::new(value), Amount::source);
        tags.iter().try_fold(amount, |amount, &tag| Ok(amount.tag(self.handles.get(tag)?)))
    }
}

/// Queries.
#[wasm_bindgen]
impl RawWorld {
    pub fn units(&self) -> Vec<u32> {
        self.world.units().map(Unit::number).collect()
    }

    pub fn contains(&self, who: u32) -> Result<bool> {
        Ok(self.world.contains(unit(who)?))
    }

    pub fn archetype(&self, who: u32) -> Result<String> {
        Ok(self.world.catalog().name(self.world.archetype(unit(who)?)?)?.to_owned())
    }

    pub fn stat(&self, who: u32, stat: u32) -> Result<f64> {
        Ok(self.world.stat(unit(who)?, self.handles.get(stat)?)?)
    }

    pub fn pool(&self, who: u32, pool: u32) -> Result<f64> {
        Ok(self.world.pool(unit(who)?, self.handles.get(pool)?)?)
    }

    pub fn pool_max(&self, who: u32, pool: u32) -> Result<f64> {
        Ok(self.world.pool_max(unit(who)?, self.handles.get(pool)?)?)
    }

    pub fn link(&self, who: u32, link: u32) -> Result<Option<u32>> {
        Ok(self.world.link(unit(who)?, self.handles.get(link)?)?.map(Unit::number))
    }

    pub fn position(&self, who: u32) -> Result<Vec<f64>> {
        let Point { x, y, z } = self.world.position(unit(who)?)?;
        Ok(vec![x, y, z])
    }

    pub fn radius(&self, who: u32) -> Result<Option<f64>> {
        Ok(self.world.radius(unit(who)?)?)
    }

    pub fn is_dead(&self, who: u32) -> Result<bool> {
        Ok(self.world.is_dead(unit(who)?)?)
    }

    pub fn running_ability(&self, who: u32) -> Result<Option<String>> {
        let running = self.world.running_ability(unit(who)?)?;
        Ok(running.map(|ability| self.world.catalog().name(ability)).transpose()?.map(str::to_owned))
    }

    pub fn has_tag(&self, who: u32, tag: u32) -> Result<bool> {
        Ok(self.world.has_tag(unit(who)?, self.handles.get(tag)?)?)
    }

    pub fn stacks(&self, who: u32, effect: u32) -> Result<f64> {
        Ok(self.world.stacks(unit(who)?, self.handles.get(effect)?)? as f64)
    }

    pub fn effects(&self, who: u32) -> Result<String> {
        let effects = self.world.effects(unit(who)?)?.map(|held| {
            json!({
                "effect": json::name(self.world.catalog(), held.effect), "stacks": held.stacks,
                "ticksLeft": held.ticks_left, "ticksGone": held.ticks_gone, "source": json::unit(held.source),
            })
        });
        Ok(effects.collect::<Value>().to_string())
    }

    pub fn cooldown(&self, who: u32, ability: u32) -> Result<String> {
        let it = self.world.cooldown(unit(who)?, self.handles.get(ability)?)?;
        let cooldown = json!({
            "charges": it.charges, "maxCharges": it.max_charges, "ticksLeft": it.ticks_left, "ticksGone": it.ticks_gone,
        });
        Ok(cooldown.to_string())
    }

    pub fn abilities(&self, who: u32) -> Result<Vec<String>> {
        self.world.abilities(unit(who)?)?.map(|ability| Ok(self.world.catalog().name(ability)?.to_owned())).collect()
    }

    pub fn why_not(&self, who: u32, ability: u32, targets: &[u32], at: &[f64]) -> Result<String> {
        let denial = self.world.why_not(unit(who)?, self.handles.get(ability)?, aim(&units(targets)?, at))?;
        let denial = denial.map(|denial| {
            let blocked_by = denial.blocked_by.map(|effect| json::name(self.world.catalog(), effect));
            json!({ "reason": denial.reason.name(), "text": denial.text, "blockedBy": blocked_by })
        });
        Ok(Value::from(denial).to_string())
    }
}

fn unit(number: u32) -> Result<Unit> {
    Ok(Unit::from_number(number).ok_or(Error::BadNumber)?)
}

fn units(numbers: &[u32]) -> Result<Vec<Unit>> {
    numbers.iter().copied().map(unit).collect()
}

fn point(parts: &[f64]) -> Result<Point> {
    Ok(<[f64; 3]>::try_from(parts).map_err(|_| Error::BadNumber)?.into())
}

/// Builds an aim from some units or a point. At most one of the two is not empty.
fn aim<'a>(targets: &'a [Unit], at: &[f64]) -> Aim<'a> {
    point(at).map_or(Aim::Units(targets), Aim::Point)
}

fn outcome(outcome: std::result::Result<Outcome, Error>) -> Result<String> {
    Ok(match outcome? {
        Outcome::Refused(reason) => reason.name().to_owned(),
        plain => json::variant_name(&plain),
    })
}
