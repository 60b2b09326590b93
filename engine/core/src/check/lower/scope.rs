//! This module keeps the names made by `let`, `make`, `for` and `vary`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lowering;
use crate::catalog::{LocalId, Name, Type, ValueExpr, Variable};
use crate::check::declare::declared_twice;
use crate::check::environment::SymbolKind;
use crate::check::findings::Reference;
use crate::syntax::{Span, tree};

/// A scope is the names that are in reach of the line being lowered.
#[derive(Default)]
pub struct Scope {
    entries: Vec<Entry>,
    newest: FxHashMap<Arc<str>, usize>,
    /// These are names that are declared nearby but out of reach, each with its place and the reason.
    pub out_of_reach: FxHashMap<Arc<str>, (Span, &'static str)>,
}

/// This is one name in scope.
struct Entry {
    name: Name,
    value_type: Option<Type>,
    variable: Variable,
    /// This stands in place of reading the variable.
    alias: Option<ValueExpr>,
    shadows: Option<usize>,
}

impl Scope {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn truncate(&mut self, length: usize) {
        for entry in self.entries.drain(length..).rev() {
            match entry.shadows {
                Some(older) => _ = self.newest.insert(entry.name.text, older),
                None => {
                    self.newest.remove(&entry.name.text);
                    self.out_of_reach
                        .insert(entry.name.text, (entry.name.span, "a name lives to the end of its block"));
                }
            }
        }
    }

    /// Gives the type of a name in scope. The inner option is absent if its value has an error.
    pub fn type_of(&self, name: &str) -> Option<Option<Type>> {
        Some(self.entries[*self.newest.get(name)?].value_type)
    }

    pub fn alias_of(&self, name: &str) -> Option<ValueExpr> {
        self.entries[*self.newest.get(name)?].alias.clone()
    }

    pub fn alias_newest(&mut self, value: ValueExpr) {
        self.entries.last_mut().into_iter().for_each(|newest| newest.alias = Some(value.clone()));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().rev().map(|entry| &*entry.name.text)
    }

    /// Lists the names in reach, newest first, without those that are shadowed.
    pub fn visible(&self) -> Vec<(Arc<str>, Option<Type>)> {
        let visible = self.entries.iter().enumerate().filter(|(index, entry)| self.newest[&entry.name.text] == *index);
        visible.rev().map(|(_, entry)| (entry.name.text.clone(), entry.value_type)).collect()
    }
}

impl Lowering<'_> {
    /// Resolves a use of a name, if it is a variable in scope. Its type is absent if its value has an error.
    pub(super) fn variable(&mut self, name: &tree::Name) -> Option<(Variable, Option<Type>)> {
        let entry = &self.scope.entries[*self.scope.newest.get(name.text.as_str())?];
        let (declaration, value_type) = (entry.name.span, entry.value_type);
        self.findings.references.push(Reference {
            span: name.span,
            declaration,
            kind: SymbolKind::Variable,
            value_type,
        });
        Some((entry.variable, value_type))
    }

    /// Declares a new local of the body being built. `declaration` is the name's own span, or that of the parent's
    /// `let`.
    pub fn declare_local(&mut self, name: &tree::Name, declaration: Span, value_type: Option<Type>) -> LocalId {
        let local = self.reserve_local(name, value_type);
        self.bind(name, declaration, value_type, Variable::Local(local));
        local
    }

    /// Adds a local to the body being built, without bringing its name into scope.
    pub fn reserve_local(&mut self, name: &tree::Name, value_type: Option<Type>) -> LocalId {
        self.builder.declare(name.text.as_str().into(), value_type.unwrap_or(Type::Number))
    }

    pub fn bind(&mut self, name: &tree::Name, declaration: Span, value_type: Option<Type>, variable: Variable) {
        if name.text.is_empty() {
            return;
        }
        let in_catalog =
            self.environment.find(SymbolKind::Variable, &name.text).map(|it| (it.kind, self.environment.name(it).span));
        let in_file = || Some((SymbolKind::Formula, self.find_formula(&name.text)?.entry.written.name.span));
        if let Some((kind, first)) = in_catalog.or_else(in_file) {
            let error = declared_twice(name, kind, first);
            self.report(error.hint("stats, pools, links, fields, constants, tables, formulas, parameters and `let` lines share one set of names"));
        }
        self.findings.references.push(Reference {
            span: name.span,
            declaration,
            kind: SymbolKind::Variable,
            value_type,
        });
        self.bring_into_scope(Name { text: name.text.as_str().into(), span: declaration }, value_type, variable);
    }

    pub fn bring_into_scope(&mut self, name: Name, value_type: Option<Type>, variable: Variable) {
        let shadows = self.scope.newest.insert(name.text.clone(), self.scope.len());
        self.scope.entries.push(Entry { name, value_type, variable, alias: None, shadows });
    }

    /// Gives the reason that these names cannot be used, should they be.
    pub fn hide<'n>(&mut self, names: impl Iterator<Item = &'n tree::Name>, reason: &'static str) {
        self.scope.out_of_reach.extend(names.map(|name| (name.text.as_str().into(), (name.span, reason))));
    }
}
