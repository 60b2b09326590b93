//! A short cut for damage and healing that meet only plain rules, while the journal shows no causes.
//!
//! Plain rules change nothing but pools. So they need not be lined up beforehand, and on meeting anything else (another
//! kind of rule, a death, a fault, a stat that is not cached) the short cut puts the pools back and gives up. The
//! property tests compare it with the general way, which a journal of causes always takes.

use super::Run;
use crate::catalog::{
    Catalog, Deed, EventField, EventKind, EventName, Leaves, Party, Phase, PlainRule, PoolId, Refusal, Rule, StatId,
    TagId, Trigger,
};
use crate::journal::{EventRecord, Journal, Outcome, Record};
use crate::number::{ArithmeticFault, Number};
use crate::world::event::{Origin, Sender, of_triggers};
use crate::world::limits::MAX_BODY_DEPTH;
use crate::world::state::{CachedStat, Hook, Instance, InstanceId, PoolLevel, Rows, Unit, UnitRef};

/// It gives up past this many rules, so that little is ever undone and bodies cannot nest too deeply.
const MOST_LINES: u32 = MAX_BODY_DEPTH / 2;

struct ShortCut<'a> {
    catalog: &'a Catalog,
    damage: PoolId,
    is_whole: bool,
    damage_readers: &'a [StatId],
    units: &'a [Unit],
    instances: &'a [Instance],
    stats: &'a Rows<StatId, CachedStat>,
    pools: &'a mut Rows<PoolId, PoolLevel>,
    moved_from: &'a mut Vec<(UnitRef, PoolId, Number)>,
    journal: &'a mut Journal,
    lines: u32,
    effort: usize,
}

struct Hit<'a> {
    kind: EventKind,
    target: UnitRef,
    source: Option<UnitRef>,
    tags: &'a [TagId],
    /// By [`EventField`].
    fields: [Number; 6],
    prevented: bool,
    /// The rule that sent it, and the hit that set that rule off.
    sent_by: Option<(&'a Hook, &'a Hit<'a>)>,
}

const AMOUNT: usize = EventField::Amount as usize;
const ORIGINAL: usize = EventField::Original as usize;
const ABSORBED: usize = EventField::Absorbed as usize;
const APPLIED: usize = EventField::Applied as usize;
const DELTA: usize = EventField::Delta as usize;

impl Run<'_> {
    /// Absent, with nothing changed, if the general way is needed.
    #[inline(always)]
    pub(super) fn send_plainly(
        &mut self,
        kind: EventKind,
        target: UnitRef,
        amount: Number,
        sender: &Sender,
    ) -> Option<Outcome> {
        let (catalog, state, scratch, journal) =
            (self.catalog, &mut *self.state, &mut *self.scratch, &mut *self.journal);
        let (damage, place) = (catalog.damage?, journal.place());
        let plan = &catalog.plans.pool_plans[damage];
        if scratch.short_cut_failed
            || scratch.cut
            || scratch.depth >= MOST_LINES
            || journal.shows_causes()
            || plan.feeds_bound
            || scratch.running_rules.iter().any(|turn| catalog.plain.rules[turn.rule].is_some())
        {
            return None;
        }
        scratch.moved_from.clear();
        let mut short_cut = ShortCut {
            catalog,
            damage,
            is_whole: catalog.pools[damage].whole,
            damage_readers: &plan.readers,
            units: &state.units,
            instances: &state.instances,
            stats: &state.stats,
            pools: &mut state.pools,
            moved_from: &mut scratch.moved_from,
            journal,
            lines: 0,
            effort: 0,
        };
        let outcome =
            short_cut.send(&mut Hit::new(kind, target, sender.source, sender.tags.written, amount), sender.origin);
        let (lines, effort) = (short_cut.lines, short_cut.effort);
        if outcome.is_some() && scratch.spend_if_within_limits(lines.into(), effort as u64) {
            scratch.stirred |= lines > 0;
            return outcome;
        }
        for &(unit, pool, value) in scratch.moved_from.iter().rev() {
            state.pools.get_mut(unit, pool).value = value;
        }
        journal.rewind(place);
        // Or else each hit that follows from this one might be worked out twice.
        scratch.short_cut_failed = lines > 0;
        None
    }
}

impl<'a> Hit<'a> {
    #[inline(always)]
    fn new(kind: EventKind, target: UnitRef, source: Option<UnitRef>, tags: &'a [TagId], amount: Number) -> Self {
        let mut fields = [Number::ZERO; 6];
        fields[AMOUNT] = amount.max(Number::ZERO);
        fields[ORIGINAL] = fields[AMOUNT];
        Self { kind, target, source, tags, fields, prevented: false, sent_by: None }
    }
}

impl ShortCut<'_> {
    #[inline(always)]
    fn send(&mut self, hit: &mut Hit, origin: Origin) -> Option<Outcome> {
        let target = &self.units[hit.target.index()];
        let heard = self.heard(hit.kind, target, hit.source);
        let heard = |phase: Phase| heard & (Trigger::every_of(phase) * 0b11);
        if target.id.is_none() || target.dead || target.settling.may_be_due() || heard(Phase::Blocks) != 0 {
            return None;
        }
        let mark = self.journal.reserve(origin);
        if heard(Phase::Before) != 0 {
            self.phase(hit, heard(Phase::Before))?;
        }
        if !hit.prevented {
            if self.is_whole {
                hit.fields[AMOUNT] = hit.fields[AMOUNT].round().unwrap_or_else(ArithmeticFault::fallback);
            }
            let by = if hit.kind == EventKind::Damage { -hit.fields[AMOUNT] } else { hit.fields[AMOUNT] };
            let (delta, value) = self.move_pool(hit.target, self.damage, by, origin);
            self.stats.forget(self.catalog, hit.target, self.damage_readers);
            if value == Number::ZERO {
                return None;
            }
            (hit.fields[DELTA], hit.fields[APPLIED]) = (delta, delta.abs());
            if heard(Phase::After) != 0 {
                self.phase(hit, heard(Phase::After))?;
            }
        }
        let outcome = if hit.prevented { Outcome::Refused(Refusal::Prevented) } else { Outcome::Done };
        if let Some(record) = self.journal.close(mark) {
            hit.write(record, self.damage, outcome);
        }
        Some(outcome)
    }

    /// An event's `of` triggers for which the target holds a rule, and its `by` triggers for which the source does.
    #[inline(always)]
    fn heard(&self, kind: EventKind, target: &Unit, source: Option<UnitRef>) -> u64 {
        let (of, on_source) = (of_triggers(kind), source.map_or(0, |source| self.units[source.index()].triggers));
        (target.triggers & of) | (on_source & of << 1)
    }

    #[inline(never)]
    fn phase(&mut self, hit: &mut Hit, heard: u64) -> Option<()> {
        let (units, of, by) = (self.units, heard & Trigger::EVERY_OF, heard & !Trigger::EVERY_OF);
        let on_target = if of == 0 { &[] } else { units[hit.target.index()].hooks.as_slice() };
        self.effort += on_target.len();
        let mut on_target = on_target.iter().filter(|hook| hook.is_among(of));
        if by == 0 {
            let holder = hit.target;
            for hook in on_target {
                self.take_turn(hit, hook, holder)?;
            }
            return Some(());
        }
        let source = hit.source.filter(|source| !units[source.index()].resting)?;
        let on_source = units[source.index()].hooks.as_slice();
        self.effort += on_source.len();
        let mut on_source = on_source.iter().filter(|hook| hook.is_among(by));
        let (mut next_of, mut next_by) = (on_target.next(), on_source.next());
        loop {
            let (hook, holder) = match (next_of, next_by) {
                (Some(hook), other) if other.is_none_or(|other| hook.rule < other.rule) => {
                    next_of = on_target.next();
                    (hook, hit.target)
                }
                (_, Some(hook)) => {
                    next_by = on_source.next();
                    (hook, source)
                }
                _ => return Some(()),
            };
            self.take_turn(hit, hook, holder)?;
        }
    }

    #[inline(always)]
    fn take_turn(&mut self, hit: &mut Hit, hook: &Hook, holder: UnitRef) -> Option<()> {
        if hit.prevented {
            return Some(());
        }
        let PlainRule { is_filtered, when, deed } = self.catalog.plain.rules[hook.rule].as_ref()?;
        if *is_filtered && !hit.passes(&self.catalog.rules[hook.rule], self.damage) {
            return Some(());
        }
        let reader = Reader { short_cut: self, hit, holder, instance: hook.instance };
        if let Some(when) = when
            && !when.holds(reader)?
        {
            return Some(());
        }
        let amount = hit.fields[AMOUNT];
        match deed {
            Deed::Prevent => hit.prevented = true,
            Deed::Scale(factor) => hit.fields[AMOUNT] = amount.times(factor.value(reader)?).ok()?.max(Number::ZERO),
            Deed::Amount(amount) => hit.fields[AMOUNT] = amount.value(reader)?.max(Number::ZERO),
            Deed::Absorb(pool, line) => self.absorb(hit, holder, *pool, Some(line))?,
            Deed::Send { .. } if hit.follows_from(hook) => return Some(()),
            Deed::Send { kind, to, amount, tags, line } => {
                let target = match to {
                    Party::Holder => holder,
                    Party::EventTarget => hit.target,
                    Party::EventSource => hit.source?,
                };
                let sent = Hit::new(*kind, target, Some(holder), &tags.0, amount.value(reader)?);
                self.lines += 1;
                if self.lines > MOST_LINES {
                    return None;
                }
                self.send(&mut Hit { sent_by: Some((hook, hit)), ..sent }, Some(line))?;
                return Some(());
            }
        }
        self.lines += 1;
        Some(())
    }

    #[inline(always)]
    fn absorb(&mut self, hit: &mut Hit, holder: UnitRef, pool: PoolId, origin: Origin) -> Option<()> {
        let unit = &self.units[holder.index()];
        if self.heard(EventKind::Change, unit, hit.source) != 0 || unit.settling.may_be_due() {
            return None;
        }
        let taken = hit.fields[AMOUNT].min(self.pools.get(holder, pool).value);
        let taken = if self.catalog.pools[pool].whole { Number::whole(taken.count()) } else { taken };
        if taken > Number::ZERO {
            hit.fields[AMOUNT] = hit.fields[AMOUNT].minus(taken).ok()?;
            hit.fields[ABSORBED] = hit.fields[ABSORBED].plus(taken).ok()?;
            self.move_pool(holder, pool, -taken, origin);
            self.stats.forget(self.catalog, holder, &self.catalog.plans.pool_plans[pool].readers);
        }
        Some(())
    }

    /// Returns how far the pool moved, and its value.
    #[inline(always)]
    fn move_pool(&mut self, unit: UnitRef, pool: PoolId, by: Number, origin: Origin) -> (Number, Number) {
        let level = self.pools.get_mut(unit, pool);
        self.moved_from.push((unit, pool, level.value));
        let (delta, value) = (level.move_by(by), level.value);
        self.journal.note_move(origin, unit.number, pool, delta, value);
        (delta, value)
    }
}

impl Hit<'_> {
    /// Whether the rule is still running.
    #[inline(always)]
    fn follows_from(&self, hook: &Hook) -> bool {
        std::iter::successors(self.sent_by, |(_, earlier)| earlier.sent_by)
            .any(|(running, _)| (running.rule, running.instance) == (hook.rule, hook.instance))
    }

    #[inline(always)]
    fn passes(&self, rule: &Rule, pool: PoolId) -> bool {
        rule.name.is_none_or(|name| name == EventName::Pool(pool))
            && rule.having.iter().all(|tag| self.tags.iter().any(|own| own == tag))
            && rule.lacking.iter().all(|tag| self.tags.iter().all(|own| own != tag))
    }

    #[inline(never)]
    fn write(&self, record: &mut Record, pool: PoolId, outcome: Outcome) {
        *record = Record::Event(EventRecord {
            kind: self.kind,
            name: Some(EventName::Pool(pool)),
            target: Some(self.target.number),
            source: self.source.map(|source| source.number),
            tags: self.tags.iter().copied().collect(),
            original: self.fields[ORIGINAL],
            amount: self.fields[AMOUNT],
            absorbed: self.fields[ABSORBED],
            delta: self.fields[DELTA],
            duration: Number::ZERO,
            outcome,
        });
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    short_cut: &'a ShortCut<'a>,
    hit: &'a Hit<'a>,
    holder: UnitRef,
    instance: InstanceId,
}

impl Leaves for Reader<'_> {
    #[inline(always)]
    fn event(self, field: EventField) -> Option<Number> {
        Some(self.hit.fields[field as usize])
    }

    #[inline(always)]
    fn stat(self, stat: StatId) -> Option<Number> {
        self.short_cut.stats.get(self.holder, stat).get()
    }

    #[inline(always)]
    fn pool(self, pool: PoolId) -> Number {
        self.short_cut.pools.get(self.holder, pool).value
    }

    fn stacks(self) -> Option<i64> {
        Some(self.short_cut.instances[self.instance.0 as usize].stacks)
    }
}
