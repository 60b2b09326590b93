//! Damage, healing, revival, and events of the game's own.

use ledger_core::catalog::{EventKind, NumberExpr, SendingParts, TagId, TagSet, TagsExpr, Verb};
use ledger_core::journal::Outcome;
use ledger_core::world::Sender;
use smallvec::SmallVec;

use super::{constant_unit, set_last};
use crate::numbers::fixed;
use crate::{Amount, Error, GameEvent, Hit, Tag, Unit, Value, World};

/// These are some tags, each with every tag above it.
type TagList = SmallVec<[TagId; 8]>;

impl World {
    /// Deals damage.
    #[inline]
    pub fn deal(&mut self, to: Unit, amount: impl Into<Amount>) -> Result<Outcome, Error> {
        self.send(EventKind::Damage, to, &amount.into())
    }

    /// Deals damage in several parts, as one hit.
    pub fn deal_parts(&mut self, to: Unit, hit: &Hit) -> Result<Outcome, Error> {
        self.needs_damage_pool()?;
        let (unit, source, shared) =
            (self.find(to)?, self.find_if_any(hit.source)?, self.resolve_tags(&hit.shared_tags)?);
        let parts = hit.parts.iter().map(|(amount, tags)| Ok((fixed(*amount)?, self.resolve_tags(tags)?)));
        let parts: Vec<_> = parts.collect::<Result<_, Error>>()?;
        self.note(|line| {
            line.only_if(!line.catalog.names.tags.contains_key("as")).word("deal");
            line.separated(&parts, |line, (amount, tags)| line.word(amount).tags(tags).only_if(!tags.is_empty()));
            line.words((!shared.is_empty()).then_some("as")).tags(&shared).word("to").unit(unit).source(source)
        });
        let tags = |tags: &TagList| TagsExpr { fixed: TagSet(tags[..].into()), paths: Vec::new() };
        let parts = parts.iter().map(|(amount, own)| (NumberExpr::Constant(*amount), tags(own))).collect();
        let sending = SendingParts { parts, shared: tags(&shared), source: constant_unit(source) };
        Ok(self.perform(unit, Verb::DealParts(Box::new(sending))))
    }

    /// Heals.
    #[inline]
    pub fn heal(&mut self, to: Unit, amount: impl Into<Amount>) -> Result<Outcome, Error> {
        self.send(EventKind::Heal, to, &amount.into())
    }

    /// Raises an event of the game's own.
    pub fn raise(&mut self, on: Unit, event: GameEvent, amount: impl Into<Amount>) -> Result<Outcome, Error> {
        self.raise_with(on, event, amount, &[])
    }

    /// Raises an event of the game's own, with some of the values that it declares. The rest have their defaults.
    pub fn raise_with(
        &mut self,
        on: Unit,
        event: GameEvent,
        amount: impl Into<Amount>,
        values: &[(&str, Value)],
    ) -> Result<Outcome, Error> {
        let (event, amount): (_, Amount) = (self.catalog.id(event)?, amount.into());
        let (unit, source, value) = (self.find(on)?, self.find_if_any(amount.source)?, fixed(amount.value)?);
        let (tags, mut given) = (self.resolve_tags(&amount.tags)?, Vec::new());
        for (name, value) in values {
            let unknown = || Error::UnknownName { kind: "value in this event", name: (*name).to_owned() };
            let mut declared = (0..).zip(&self.catalog.compiled.events[event].values);
            let (index, own) = declared.find(|(_, own)| *own.name.text == **name).ok_or_else(unknown)?;
            set_last(&mut given, index, self.resolve_value(value, own.default.value_type(), name)?);
        }
        self.note(|line| {
            let declared = &line.catalog.events[event];
            let values = given.iter().map(|(index, value)| (&*declared.values[*index as usize].name.text, value));
            line.word("raise").word(&declared.name).word(value).tags(&tags);
            line.word("on").unit(unit).source(source).bindings(values)
        });
        Ok(self.command(unit, |run| run.raise(event, unit, value, Sender::new(source, &tags, None), given)))
    }

    /// Brings a dead unit back with this much in its damage pool.
    pub fn revive(&mut self, unit: Unit, health: f64) -> Result<Outcome, Error> {
        self.needs_damage_pool()?;
        let (unit, health) = (self.find(unit)?, fixed(health)?);
        self.note(|line| line.word("revive").unit(unit).word("with").word(health));
        Ok(self.command(unit, |run| run.revive(unit, health, Sender::default())))
    }

    fn send(&mut self, kind: EventKind, to: Unit, amount: &Amount) -> Result<Outcome, Error> {
        self.needs_damage_pool()?;
        let (unit, source, value) = (self.find(to)?, self.find_if_any(amount.source)?, fixed(amount.value)?);
        let tags = self.resolve_tags(&amount.tags)?;
        self.note(|line| {
            let verb = if kind == EventKind::Heal { "heal" } else { "deal" };
            line.word(verb).word(value).tags(&tags).word("to").unit(unit).source(source)
        });
        Ok(self.command(unit, |run| run.send(kind, unit, value, Sender::new(source, &tags, None))))
    }

    #[inline]
    fn needs_damage_pool(&self) -> Result<(), Error> {
        if self.catalog.compiled.damage.is_some() { Ok(()) } else { Err(Error::NoDamagePool) }
    }

    #[inline(always)]
    fn resolve_tags(&self, given: &[Tag]) -> Result<TagList, Error> {
        let mut tags = TagList::new();
        for &tag in given {
            for tag in self.catalog.compiled.names.tag_and_ancestors(self.catalog.id(tag)?) {
                if !tags.contains(&tag) {
                    tags.push(tag);
                }
            }
        }
        Ok(tags)
    }
}
