//! This module lowers expressions and bodies: it checks each where it stands, and gives its compiled form.
//!
//! `None`, or a stand-in where the type is fixed, means that a mistake has already been reported.

mod actions;
mod alterations;
mod bodies;
mod context;
mod conversions;
pub mod fold;
mod functions;
mod lookup;
mod operators;
mod scope;
mod steps;
mod values;

use std::sync::Arc;

pub use context::Context;
pub use conversions::describe;
pub use functions::FUNCTIONS;
pub use lookup::BUILT_IN_EVENTS;
use rustc_hash::FxHashMap;

use self::scope::Scope;
use super::environment::Environment;
use super::findings::{Findings, Probe};
use crate::catalog::{BodyBuilder, Name, Type};
use crate::syntax::{Diagnostic, Sources, Span};

/// This holds what is needed to lower one declaration, or one play.
pub struct Lowering<'a> {
    pub sources: &'a Sources,
    pub environment: &'a Environment,
    pub findings: &'a mut Findings,
    pub context: Context,
    /// These are a trial's measures, each with its type unless its value has an error.
    pub measures: Vec<(Name, Option<Type>)>,
    measure_indexes: FxHashMap<Arc<str>, usize>,
    /// This lists each line of the bodies so far, and how many blocks it is in.
    pub outline: Vec<(Span, u32)>,
    scope: Scope,
    builder: BodyBuilder,
    depth: u32,
    in_wait: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(
        sources: &'a Sources,
        environment: &'a Environment,
        findings: &'a mut Findings,
        context: Context,
    ) -> Self {
        Self {
            sources,
            environment,
            findings,
            context,
            measures: Vec::new(),
            measure_indexes: FxHashMap::default(),
            outline: Vec::new(),
            scope: Scope::default(),
            builder: BodyBuilder::default(),
            depth: 0,
            in_wait: false,
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.findings.add(diagnostic);
    }

    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    /// Runs with another context, and then goes back to this one.
    fn within<T>(&mut self, context: Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let lowered = lower(self);
        self.context = outer;
        lowered
    }

    pub fn with_it<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { has_it: true, ..self.context }, lower)
    }

    /// Notes what is in reach, if the span is on the cursor's line.
    fn probe(&mut self, span: Span) -> Option<&mut Probe> {
        if !self.findings.is_watched(span) {
            return None;
        }
        let probe = self.findings.probe.get_or_insert_with(|| Probe {
            context: self.context,
            variables: self.scope.visible(),
            measures: self.measures.iter().map(|(name, _)| name.text.clone()).collect(),
            receiver: None,
            applied: None,
        });
        probe.context = Context { has_it: probe.context.has_it || self.context.has_it, ..self.context };
        Some(probe)
    }
}
