//! Builds the view of one unit.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_core::catalog::{AbilityId, EffectId, NumberExpr, PoolId, StatId, Targeting};
use ledger_core::journal::UnitNumber;
use ledger_core::number::Number;
use ledger_core::world::inspect::{Standing, StatParts};
use ledger_core::world::{Frame, UnitRef, World, whole_ticks};
use rustc_hash::FxHashMap;

use super::record::TrackSubject;
use super::steps::Moment;
use super::view::{AbilityView, Aim, EffectView, PoolView, StatPart, StatView, Timer, UnitView};
use super::{Timeline, drawn, place_between, signed, thousandths};

/// One card shows at most this many of each kind of readout.
pub const MAX_READOUTS: usize = 100;
const MAX_PIPS: i64 = 16;
const PATH_POINTS: u64 = 12;

/// What the views of all the units of one frame are built from.
pub struct ReadoutBuilder<'a> {
    pub timeline: &'a Timeline,
    pub world: &'a World,
    /// The world before this step.
    pub before: &'a World,
    pub now: Moment,
    /// What this step has done to each pool so far.
    pub changes: FxHashMap<(UnitNumber, PoolId), Number>,
    pub names: FxHashMap<UnitNumber, Arc<str>>,
}

impl ReadoutBuilder<'_> {
    pub fn unit(&self, id: UnitRef, detailed: bool, has_card: bool) -> UnitView {
        let (catalog, state, narrator) = (&self.world.catalog, &self.world.state, self.timeline.narrator());
        let unit = state.unit(id);
        let link = |link| state.live(*state.links.get(id, link)).map(|other| other.number);
        let token = self.timeline.recording.unit_index.is_token(id.number);
        let is_own = |&stat: &StatId| !token || unit.bases.iter().any(|base| base.stat == stat);
        let path = unit.motion.iter().flat_map(|motion| {
            let left = motion.steps - motion.steps_made;
            let step = move |point: u64| motion.steps_made + (left * point).div_ceil(PATH_POINTS);
            (1..=PATH_POINTS)
                .map(move |point| drawn(motion.from.along(motion.to, motion.height, step(point), motion.steps)))
        });
        let links = catalog.links.iter().filter_map(|(id, name)| Some((name.to_string(), narrator.label(link(id)?))));
        let pools = catalog.pools.ids().filter(|_| !token).filter_map(|pool| self.pool(id, pool));
        let stats = catalog.stats.ids().filter(|stat| detailed && is_own(stat)).filter_map(|stat| self.stat(id, stat));
        let fields = catalog.fields.ids().filter(|_| detailed).filter_map(|field| self.field(id, field));
        let abilities = if detailed { self.world.granted_abilities(id).into_iter().collect() } else { Vec::new() };
        let mut left_out = 0;
        UnitView {
            unit: id.number.0.get(),
            label: narrator.label(id.number),
            name: self.names.get(&id.number).map(|name| name.to_string()),
            archetype: catalog.archetypes[unit.archetype].name.to_string(),
            is_described: catalog.archetypes[unit.archetype].presentation.description.is_some(),
            detailed,
            has_card,
            short_lived: self.timeline.recording.unit_index.is_short_lived(id.number),
            token,
            dead: unit.dead,
            busy_with: unit.running.as_ref().map(|running| catalog.abilities[running.ability].name.to_string()),
            side: catalog.allegiance.and_then(link).map(|side| side.0.get()),
            at: drawn(unit.position),
            coordinates: [unit.position.x, unit.position.y, unit.position.z].map(|value| value.to_string()),
            moves_along: self.timeline.recording.unit_index.moves_along(id.number),
            facing: (catalog.reads_facing && !token).then(|| unit.facing.degrees().to_string()),
            body: self.world.look(|eval| eval.radius(id)).map(thousandths),
            path: path.collect(),
            pools: first_few(pools, &mut left_out),
            stats: first_few(stats, &mut left_out),
            fields: first_few(fields, &mut left_out),
            effects: first_few(self.effects(id).into_iter(), &mut left_out),
            abilities: first_few(abilities.into_iter().map(|ability| self.ability(id, ability)), &mut left_out),
            links: first_few(links.filter(|_| detailed), &mut left_out),
            readouts_left_out: left_out,
        }
    }

    fn pool(&self, unit: UnitRef, pool: PoolId) -> Option<PoolView> {
        let (level, declared) = (self.world.look(|eval| eval.level(unit, pool)), &self.world.catalog.pools[pool]);
        let change = self.changes.get(&(unit.number, pool)).copied().filter(|&change| change != Number::ZERO);
        let fill = |value: Number| place_between(value.millionths(), declared.min.millionths(), level.max.millionths());
        let has_pips = declared.whole && declared.min == Number::ZERO && (1..=MAX_PIPS).contains(&level.max.count());
        (level.max > Number::ZERO || level.value < Number::ZERO || change.is_some()).then(|| PoolView {
            pool: pool.0,
            name: declared.name.to_string(),
            value: level.value.to_string(),
            max: level.max.to_string(),
            change: change.map(signed),
            fill: fill(level.value),
            fill_before: fill(level.value.saturating_sub(change.unwrap_or_default())),
            zero: fill(Number::ZERO),
            pips: has_pips.then(|| (level.value.count() as u8, level.max.count() as u8)),
        })
    }

    /// Gives `None` for a stat that the unit has no use for, or whose pool already shows all there is to it.
    fn stat(&self, unit: UnitRef, stat: StatId) -> Option<StatView> {
        let (catalog, parts) = (&self.world.catalog, self.world.stat_parts(unit, stat));
        let earlier = self.before.state.find(unit.number).map(|unit| self.before.look(|eval| eval.stat(unit, stat)));
        let was = earlier.filter(|&was| was != parts.value);
        let is_derived = parts.base_span.is_some()
            && self.world.look(|eval| {
                eval.base_formula(unit, stat).is_some_and(|base| !matches!(base.value, NumberExpr::Constant(_)))
            });
        let is_a_maximum =
            catalog.pools.values().any(|pool| matches!(pool.max, NumberExpr::Stat(_, max) if max == stat));
        let is_set = self.world.state.unit(unit).bases.iter().any(|base| base.stat == stat);
        let says_something = if is_a_maximum {
            is_derived && parts.value != Number::ZERO
        } else {
            parts.value != Number::ZERO || is_set
        };
        (says_something || was.is_some() || !parts.modifiers.is_empty()).then(|| StatView {
            stat: stat.0,
            name: catalog.stats[stat].name.to_string(),
            value: parts.value.to_string(),
            was: was.map(|was| was.to_string()),
            parts: stat_parts(self.world, stat, &parts),
        })
    }

    /// Lists the effects with the innate ones first, since they stay while the others come and go.
    fn effects(&self, unit: UnitRef) -> Vec<EffectView> {
        let state = &self.world.state;
        let mut held: BTreeMap<EffectId, (i64, Option<u64>, bool)> = BTreeMap::new();
        for instance in state.unit(unit).instances.iter().map(|held| state.instance(held.1)) {
            let (stacks, expiry_tick, innate) = held.entry(instance.effect).or_default();
            *stacks = stacks.saturating_add(instance.stacks);
            (*expiry_tick, *innate) = (instance.expiry_tick.max(*expiry_tick), *innate || instance.innate);
        }
        let view = |(effect, (stacks, expiry_tick, innate)): (EffectId, (i64, Option<u64>, bool))| {
            let track = self.timeline.recording.tracks.get((unit.number, TrackSubject::Effect(effect)));
            let since = track.and_then(|track| track.last_touched(self.now)).unwrap_or(self.now).tick;
            let timer = |end: u64| Timer {
                ticks_left: end.saturating_sub(self.now.tick),
                ticks_in_all: end.saturating_sub(since),
            };
            let declared = &self.world.catalog.effects[effect];
            EffectView {
                effect: effect.0,
                name: declared.name.to_string(),
                stacks: count(stacks),
                timer: expiry_tick.map(timer),
                innate,
                is_described: declared.presentation.description.is_some(),
            }
        };
        let mut effects: Vec<_> = held.into_iter().map(view).collect();
        effects.sort_by_key(|effect| !effect.innate);
        effects
    }

    fn ability(&self, unit: UnitRef, ability: AbilityId) -> AbilityView {
        let (declared, state) = (&self.world.catalog.abilities[ability], self.world.ability_state(unit, ability));
        let aim = match &declared.targeting {
            Targeting::None => Aim::Nothing,
            Targeting::Point { .. } => Aim::Point,
            Targeting::Units(targeting) => {
                let max = count(self.world.look(|eval| eval.number(&targeting.count, &Frame::of(unit))).count());
                Aim::Units { min: if targeting.up_to { 1 } else { max }, max }
            }
        };
        let timer =
            Timer { ticks_left: state.ticks_left, ticks_in_all: whole_ticks(state.cooldown).max(state.ticks_left) };
        AbilityView {
            ability: ability.0,
            name: declared.name.to_string(),
            charges: count(state.charges),
            max_charges: count(state.charge_limit),
            timer: Some(timer).filter(|timer| timer.ticks_left > 0),
            aim,
            range: state.range.map(thousandths),
            is_described: declared.presentation.description.is_some(),
        }
    }
}

/// Lists a stat's base, its modifiers and any bound that it met.
pub fn stat_parts(world: &World, stat: StatId, parts: &StatParts) -> Vec<StatPart> {
    let declared = &world.catalog.stats[stat];
    let plain = |origin: &str, amount: Number, span| StatPart {
        origin: origin.to_owned(),
        amount: amount.to_string(),
        idle: None,
        span,
    };
    let mut all = vec![plain("base", parts.base, parts.base_span.or(Some(declared.name.span)))];
    all.extend(parts.modifiers.iter().take(MAX_READOUTS).map(|part| {
        let idle = match part.standing {
            Standing::Counts => None,
            Standing::WhenFalse => Some("its when is false"),
            Standing::Outdone => Some("a stronger one counts"),
            Standing::Overridden => Some("overridden"),
        };
        let (origin, span) = (world.catalog.effects[part.modifier.effect].name.to_string(), Some(part.modifier.span));
        StatPart { origin, amount: part.to_string().replacen("x ", "× ", 1), idle: idle.map(str::to_owned), span }
    }));
    if parts.modifiers.len() > MAX_READOUTS {
        all.push(StatPart { origin: format!("{} more", parts.modifiers.len() - MAX_READOUTS), ..StatPart::default() });
    }
    for (origin, bound, formula) in [("at least", parts.min, &declared.min), ("at most", parts.max, &declared.max)] {
        let met = bound.filter(|&bound| bound == parts.value && (bound != parts.base || !parts.modifiers.is_empty()));
        all.extend(met.map(|bound| plain(origin, bound, formula.as_ref().map(|formula| formula.span))));
    }
    all
}

/// Keeps as many readouts as a card shows, and counts the rest.
fn first_few<T>(mut readouts: impl Iterator<Item = T>, left_out: &mut u32) -> Vec<T> {
    let kept = readouts.by_ref().take(MAX_READOUTS).collect();
    *left_out += readouts.count() as u32;
    kept
}

fn count(value: i64) -> u32 {
    value.clamp(0, u32::MAX.into()) as u32
}
