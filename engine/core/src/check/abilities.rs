//! This module checks and lowers abilities.

use xxhash_rust::xxh64::Xxh64;

use super::each::Layered;
use super::environment::{Aim, SymbolKind};
use super::inherit::{Inheritable, Inherited, Slot};
use super::lower::{Context, Lowering};
use crate::catalog::{
    Ability, AbilityId, Body, Description, NameType, Requirement, TagSet, Targeting, Type, UnitTargeting,
};
use crate::syntax::token::{self, TokenKind};
use crate::syntax::tree::{AbilityLine, Action, Piece};
use crate::syntax::{Sources, Span};

impl Inheritable for AbilityLine {
    const KIND: SymbolKind = SymbolKind::Ability;

    fn slot(&self) -> Slot<'_> {
        match self {
            Self::Says(_) => Slot::Replaces(("says", "")),
            Self::TargetUnits { .. } | Self::TargetPoint { .. } => Slot::Replaces(("target", "")),
            Self::Cooldown(_) => Slot::Replaces(("cooldown", "")),
            Self::Charges(_) => Slot::Replaces(("charges", "")),
            Self::Cost(cost) => Slot::ReplacesAll(("cost", &cost.name.text)),
            Self::Action(Action::Let(binding)) => Slot::ReplacesNext(("let", &binding.name.text)),
            Self::Tags(_) | Self::Requires { .. } | Self::End(_) | Self::Action(_) => Slot::Adds,
        }
    }
}

pub fn aim(lines: &[Inherited<AbilityLine>]) -> Aim {
    let of_line = |it: &Inherited<AbilityLine>| match it.line.kind {
        AbilityLine::TargetUnits { .. } => Some(Aim::Units),
        AbilityLine::TargetPoint { .. } => Some(Aim::Point),
        _ => None,
    };
    lines.iter().find_map(of_line).unwrap_or(Aim::Nothing)
}

impl Lowering<'_> {
    /// Lowers an ability from its own and its inherited lines.
    pub(super) fn ability(
        &mut self,
        id: AbilityId,
        declared: &Layered<AbilityLine>,
        lines: &[Inherited<AbilityLine>],
    ) -> Ability {
        let aim = Some(aim(lines));
        self.context = Context { aim, may_roll: true, ..Context::ability("an ability") };
        let (body, shape) = self.ability_body(lines);
        let mut ability = Ability {
            name: declared.name.clone(),
            tags: TagSet::default(),
            targeting: Targeting::None,
            requirements: Vec::new(),
            costs: Vec::new(),
            cooldown: None,
            charges: None,
            body,
            end: Vec::new(),
            shape,
            presentation: self.presentation(declared),
        };
        let lets = lines.iter().filter_map(|it| match &it.line.kind {
            AbilityLine::Action(Action::Let(binding)) => Some(&binding.name),
            AbilityLine::Action(Action::Make { name, .. }) => Some(name),
            _ => None,
        });
        self.hide(lets, "an ability's header lines and its `end` do not see the body's names; `says` sees the `let` lines that open it");
        let mut tags = Vec::new();
        for Inherited { line, rows, .. } in lines {
            self.rows.clone_from(rows);
            let span = line.span;
            match &line.kind {
                AbilityLine::Action(_) => {}
                AbilityLine::Tags(names) => {
                    tags.extend(self.constant_names::<crate::catalog::TagId>(names, NameType::Tag))
                }
                AbilityLine::Says(pieces) => {
                    ability.presentation.description = Some(self.ability_description(id, lines, pieces, span));
                }
                AbilityLine::TargetPoint { within } => {
                    self.context = Context::ability("`target`");
                    let within = within.as_ref().map(|range| self.formula(range, Type::Number, span));
                    ability.targeting = Targeting::Point { within };
                }
                AbilityLine::TargetUnits { up_to, count, dead, side, within, filter } => {
                    self.context = Context::ability("`target`");
                    ability.targeting = Targeting::Units(Box::new(UnitTargeting {
                        up_to: *up_to,
                        count: self.traced_number(span, |it| it.number(count)),
                        dead: *dead,
                        side: self.side(*side, span),
                        within: within.as_ref().map(|range| self.traced_number(span, |it| it.number(range))),
                        filter: filter.as_ref().map(|filter| self.with_it(|it| it.traced_test(span, filter))),
                        span,
                    }));
                }
                AbilityLine::Cost(cost) => {
                    self.context = Context { aim, ..Context::ability("`cost`") };
                    let pool = self.id(&cost.name, SymbolKind::Pool);
                    let amount = self.formula(&cost.value, Type::Number, span);
                    self.warn_if_rounded_away(pool, &amount.value, cost.value.span);
                    ability.costs.extend(pool.map(|pool| (pool, amount)));
                }
                AbilityLine::Requires { condition, text } => {
                    self.context = Context { aim, ..Context::ability("`requires`") };
                    let text = text.as_deref().unwrap_or_default().into();
                    ability.requirements.push(Requirement { condition: self.traced_test(span, condition), text, span });
                }
                AbilityLine::Cooldown(time) => {
                    self.context = Context { may_roll: true, ..Context::ability("`cooldown`") };
                    ability.cooldown = Some(self.formula(time, Type::Duration, span));
                }
                AbilityLine::Charges(count) => {
                    self.context = Context::ability("`charges`");
                    ability.charges = Some(self.formula(count, Type::Number, span));
                }
                AbilityLine::End(body) => {
                    self.context = Context { aim, may_roll: true, ..Context::ability("an ability") };
                    ability.end.push(self.body(body));
                }
            }
        }
        Ability { tags: self.environment.tag_set(tags), ..ability }
    }

    /// Lowers an ability's `says` line, which sees the `let` lines that open its body.
    fn ability_description(
        &mut self,
        id: AbilityId,
        lines: &[Inherited<AbilityLine>],
        pieces: &[Piece],
        span: Span,
    ) -> Box<Description> {
        let aim = Some(if aim(lines) == Aim::Point { Aim::Point } else { Aim::Units });
        self.context = Context { aim, ..Context::ability("`says`").describing(Some(id)) };
        let (rows, actions) =
            (self.rows.clone(), lines.iter().filter(|it| matches!(it.line.kind, AbilityLine::Action(_))));
        let opening = actions.map_while(|it| match (&it.line.kind, &it.origin.kind) {
            (AbilityLine::Action(Action::Let(binding)), AbilityLine::Action(Action::Let(origin))) => {
                Some((it, binding, origin))
            }
            _ => None,
        });
        let lower = |lowering: &mut Self| {
            let mut lets = Vec::new();
            for (line, binding, origin) in opening {
                lowering.rows.clone_from(&line.rows);
                let in_body = Context { in_body: true, ..lowering.context };
                let (value, value_type) = lowering.within(in_body, |lowering| lowering.bound_value(binding));
                lowering.declare_local(&binding.name, origin.name.span, value_type);
                lets.extend(value);
            }
            lowering.rows = rows;
            lowering.description(lets, pieces, span)
        };
        self.in_new_body(lower).0
    }

    fn ability_body(&mut self, lines: &[Inherited<AbilityLine>]) -> (Body, u64) {
        let actions = lines.iter().filter_map(|it| match (&it.line.kind, &it.origin.kind) {
            (AbilityLine::Action(action), AbilityLine::Action(origin)) => {
                Some((it.line.span, action, origin, Some(&it.rows)))
            }
            _ => None,
        });
        self.context.in_body = true;
        let ((), body) = self.in_new_body(|lowering| lowering.statements(actions));
        (body, shape(self.sources, &self.outline))
    }
}

/// Hashes the layout of an ability's body. It is part of the save format: a change here stops every saved cast from
/// resuming.
fn shape(sources: &Sources, outline: &[(Span, u32)]) -> u64 {
    let mut hash = Xxh64::new(0);
    for &(span, depth) in outline {
        let line = sources.text(span);
        let mut words = Vec::new();
        for token in token::tokens_of_lines(line, 0..line.len()).filter(|token| token.kind != TokenKind::Comment) {
            if token.kind == TokenKind::Number {
                while words.pop_if(|word| word == "-").is_some() {}
            }
            words.push(match token.kind {
                TokenKind::Number => "0".to_owned(),
                TokenKind::Text => format!("\"{}\"", token::plain(token::unquote(token.word))),
                _ => token.word.to_owned(),
            });
        }
        hash.update(format!("{depth} {}\n", words.join(" ")).as_bytes());
    }
    hash.digest()
}
