//! This module finds who holds each effect from the start, and who applies it.

use std::sync::Arc;

use ledger_core::catalog::{
    Action, Alteration, Body, Catalog, EffectId, Id, Name, Named, Operation, Table, Variable, Verb,
};
use rustc_hash::FxHashMap;

use super::candidates::{Candidates, Tracer};

/// These are the names of some declarations.
type Names = Arc<[Arc<str>]>;

/// These are the archetypes that hold each effect, and the declarations that apply it.
#[derive(Default)]
pub struct EffectOrigins {
    /// These are the declarations that have been gone through. The lists below hold indexes into it.
    names: Vec<Arc<str>>,
    /// Each effect has those that hold it, those that apply it, and those whose path could give it among others.
    by_effect: Table<EffectId, [Vec<usize>; 3]>,
    /// These apply an effect by a path that could give any.
    applying_any: Vec<usize>,
    /// This says whether any line makes a hit of several parts.
    pub has_hits_of_parts: bool,
    tracer: Tracer,
    known: FxHashMap<[Vec<usize>; 3], [Names; 3]>,
}

const HOLDS: usize = 0;
const APPLIES: usize = 1;
const MAY_APPLY: usize = 2;

impl EffectOrigins {
    pub fn new(catalog: &Catalog) -> Self {
        let mut origins =
            Self { by_effect: catalog.effects.ids().map(|_| Default::default()).collect(), ..Self::default() };
        for archetype in catalog.archetypes.values() {
            origins.begin(&archetype.name);
            archetype.innate.iter().for_each(|&effect| origins.note(effect, HOLDS));
        }
        for ability in catalog.abilities.values() {
            origins.begin(&ability.name);
            std::iter::once(&ability.body).chain(&ability.end).for_each(|body| origins.body(body, Vec::new()));
        }
        for (id, effect) in catalog.effects.iter() {
            origins.begin(&effect.name);
            let rules = catalog.plans.effect_plans[id].rules.iter().map(|&rule| &catalog.rules[rule].body);
            let beats = effect.beats.iter().map(|beat| &beat.body);
            let bodies = effect.start.iter().chain(&effect.expire).chain(&effect.end).chain(beats).chain(rules);
            bodies.for_each(|body| origins.body(body, Vec::new()));
        }
        for behaviour in catalog.behaviours.values() {
            origins.begin(&behaviour.name);
            behaviour.lines.iter().for_each(|line| origins.action(&line.action, &[]));
        }
        origins
    }

    /// Gives the names of those that hold any of these effects, of those that apply one, and of the others that may.
    pub fn of(&mut self, effects: &[EffectId]) -> [Names; 3] {
        let sorted = |mut indexes: Vec<usize>| {
            indexes.sort_unstable();
            indexes.dedup();
            indexes
        };
        let gathered = |how: usize| sorted(effects.iter().flat_map(|&it| &self.by_effect[it][how]).copied().collect());
        let lists = [HOLDS, APPLIES, MAY_APPLY].map(gathered);
        let name = |[holders, appliers, possible]: &[Vec<usize>; 3]| {
            let possible = possible.iter().chain(&self.applying_any).filter(|it| appliers.binary_search(it).is_err());
            [holders, appliers, &sorted(possible.copied().collect())].map(|indexes| {
                let mut names: Vec<_> = indexes.iter().map(|&index| self.names[index].clone()).collect();
                // An ability and an effect may share a name.
                names.dedup();
                Names::from(names)
            })
        };
        self.known.entry(lists).or_insert_with_key(name).clone()
    }

    /// Starts on another declaration, to which all that is noted next is credited.
    fn begin(&mut self, name: &Name) {
        self.names.push(name.text.clone());
    }

    fn note(&mut self, effect: EffectId, how: usize) {
        push_once(&mut self.by_effect[effect][how], self.names.len() - 1);
    }

    /// Goes through a body, whose first locals are these arguments.
    fn body(&mut self, body: &Body, mut locals: Vec<Candidates>) {
        locals.resize(body.locals.len(), None);
        // A local that any line changes could hold anything, wherever it is read.
        let mut is_changed = vec![false; locals.len()];
        for (action, _) in body.actions() {
            if let Action::Assign(Variable::Local(local), ..) = action {
                (is_changed[local.index()], locals[local.index()]) = (true, None);
            }
        }
        for line in &body.lines {
            let (local, candidates) = match &line.operation {
                Operation::Let(local, value) | Operation::For { left: local, list: value } => {
                    (local, self.tracer.value(value, &locals))
                }
                Operation::ForTurn { left, member, .. } => (member, locals[left.index()].clone()),
                Operation::Action(action) => {
                    self.action(action, &locals);
                    continue;
                }
                _ => continue,
            };
            locals[local.index()] = candidates.filter(|_| !is_changed[local.index()]);
        }
    }

    fn action(&mut self, action: &Action, locals: &[Candidates]) {
        match action {
            Action::On(_, Verb::Apply(application)) => match &application.effect {
                Named::Fixed(effect) => self.note(*effect, APPLIES),
                Named::Path(path) => {
                    let candidates = self.tracer.path(path, locals);
                    match candidates.and_then(|effects| self.tracer.collect(effects.iter().copied())).as_deref() {
                        Some(&[only]) => self.note(EffectId(only), APPLIES),
                        Some(several) => several.iter().for_each(|&effect| self.note(EffectId(effect), MAY_APPLY)),
                        None => push_once(&mut self.applying_any, self.names.len() - 1),
                    }
                }
            },
            Action::Do(call) => {
                let arguments = call.arguments.iter().map(|argument| self.tracer.value(argument, locals)).collect();
                self.body(&call.body, arguments);
            }
            Action::On(_, Verb::DealParts(hit)) => self.has_hits_of_parts |= hit.parts.len() > 1,
            Action::Alter(Alteration::Extra(..) | Alteration::Convert { .. }) => self.has_hits_of_parts = true,
            _ => {}
        }
    }
}

/// Adds an index to a list in which a repeat could only be the last.
fn push_once(indexes: &mut Vec<usize>, index: usize) {
    if indexes.last() != Some(&index) {
        indexes.push(index);
    }
}
