//! This module gives the warnings that need the whole catalog.

use rustc_hash::FxHashMap;

use super::environment::Environment;
use super::findings::Findings;
use crate::catalog::{Action, Alteration, Body, Catalog, EventKind, Line, MAX_STAT_DEPTH, Operation, Rule, TagId};
use crate::syntax::{Diagnostic, Span};

/// Each `prevent` is compared with this many absorbs of one event, and with this many tags of each rule.
const MAX_COMPARED: usize = 32;

pub fn warn(catalog: &Catalog, environment: &Environment, findings: &mut Findings) {
    for missing in catalog.missing_layers() {
        let (lacker, holder) = (&catalog.archetypes[missing.archetype].name, &catalog.archetypes[missing.holder].name);
        let (effect, pool) = (&catalog.effects[missing.effect].name, &catalog.pools[missing.pool].name);
        let warning = Diagnostic::warning(lacker.span, format!("`{lacker}` lacks `{effect}`, which `{holder}` holds"));
        findings
            .add(warning.hint(format!("it fills `{pool}`, but nothing innate absorbs into it: add `has {effect}`")));
    }
    warn_of_late_prevents(catalog, environment, findings);
    warn_of_deep_stats(catalog, findings);
}

/// Warns of the first stat on each chain that is too long to be read.
fn warn_of_deep_stats(catalog: &Catalog, findings: &mut Findings) {
    let plans = catalog.plans.stat_plans.iter();
    for name in plans.filter(|(_, plan)| plan.height == MAX_STAT_DEPTH + 1).map(|(stat, _)| &catalog.stats[stat].name) {
        let message =
            format!("`{name}` reads a chain of stats more than {MAX_STAT_DEPTH} deep, so it is a fault and reads 0");
        findings.add(
            Diagnostic::warning(name.span, message)
                .hint("shorten the chain, with a formula or a table in place of some stats"),
        );
    }
}

/// Warns of each `prevent` that can run after an `absorb` of the same event.
fn warn_of_late_prevents(catalog: &Catalog, environment: &Environment, findings: &mut Findings) {
    let mut absorbers: FxHashMap<_, Vec<(&Rule, Span)>> = FxHashMap::default();
    for rule in catalog.rules.values() {
        let kind = rule.trigger.kind;
        let earlier = absorbers.entry((kind, rule.name.filter(|_| kind == EventKind::Custom))).or_default();
        let in_earlier_rule = earlier.iter().find(|(other, _)| can_meet_one_event(other, rule, environment));
        for (line, in_this_rule) in rule.body.lines.iter().zip(absorbs_before_each_line(&rule.body)) {
            let absorb = in_earlier_rule.map(|&(_, span)| span).or(in_this_rule);
            if let (Some(Alteration::Prevent), Some(absorb)) = (alteration(line), absorb) {
                let warning =
                    Diagnostic::warning(line.span, "this `prevent` can run after an `absorb` of the same event")
                        .label(absorb, "this runs first, and what it takes is not given back");
                findings.add(warning.hint("put the `prevent` at an earlier stage than the `absorb`"));
            }
        }
        let absorb = rule.body.lines.iter().find(|line| is_absorb(line));
        earlier.extend(absorb.filter(|_| earlier.len() < MAX_COMPARED).map(|line| (rule, line.span)));
    }
}

fn can_meet_one_event(a: &Rule, b: &Rule, environment: &Environment) -> bool {
    let excludes = |having: &[TagId], lacking: &[TagId]| {
        let lacking = &lacking[..lacking.len().min(MAX_COMPARED)];
        having
            .iter()
            .take(MAX_COMPARED)
            .flat_map(|&tag| environment.tag_and_ancestors(tag))
            .any(|tag| lacking.contains(&tag))
    };
    a.name.zip(b.name).is_none_or(|(a, b)| a == b)
        && !excludes(&a.having.fixed.0, &b.lacking.fixed.0)
        && !excludes(&b.having.fixed.0, &a.lacking.fixed.0)
}

/// Gives, for each line, an absorb that can have run on the way to it.
fn absorbs_before_each_line(body: &Body) -> Vec<Option<Span>> {
    let mut before = vec![None; body.lines.len() + 1];
    let absorbs = body.lines.iter().enumerate().filter(|(_, line)| is_absorb(line));
    let mut pending: Vec<(usize, Span)> = absorbs.map(|(index, line)| (index + 1, line.span)).collect();
    while let Some((index, absorb)) = pending.pop() {
        let (None, Some(line)) = (before[index], body.lines.get(index)) else { continue };
        before[index] = Some(absorb);
        match line.operation {
            Operation::Stop | Operation::Action(Action::Alter(Alteration::Prevent)) => {}
            Operation::Jump(to) => pending.push((to, absorb)),
            Operation::If { otherwise: exit, .. }
            | Operation::RepeatTurn { exit, .. }
            | Operation::ForTurn { exit, .. } => {
                pending.extend([(index + 1, absorb), (exit, absorb)]);
            }
            Operation::Action(..)
            | Operation::Let(..)
            | Operation::Repeat { .. }
            | Operation::For { .. }
            | Operation::Wait(..)
            | Operation::WaitTurn
            | Operation::Land
            | Operation::Enter(_)
            | Operation::Return(_)
            | Operation::Leave
            | Operation::Step(..) => pending.push((index + 1, absorb)),
        }
    }
    before
}

fn alteration(line: &Line) -> Option<&Alteration> {
    if let Operation::Action(Action::Alter(alteration)) = &line.operation { Some(alteration) } else { None }
}

fn is_absorb(line: &Line) -> bool {
    matches!(alteration(line), Some(Alteration::Absorb { .. }))
}
