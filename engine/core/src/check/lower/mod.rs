//! This module lowers expressions and bodies: it checks each where it stands, and gives its compiled form.
//!
//! `None`, or a stand-in where the type is fixed, means that a mistake has already been reported.

mod actions;
mod alterations;
mod bodies;
mod calls;
mod constants;
mod context;
mod conversions;
mod descriptions;
mod edits;
mod fields;
pub mod fold;
mod functions;
mod hits;
mod lists;
mod lookup;
mod names;
mod operators;
mod pitfalls;
mod scope;
mod searches;
mod sites;
mod statistics;
mod steps;
mod tracing;
mod types;
mod values;

use std::sync::Arc;

pub use context::Context;
pub use functions::FUNCTIONS;
pub use lookup::BUILT_IN_EVENTS;
use rustc_hash::{FxHashMap, FxHashSet};
pub use tracing::Tracing;
pub use types::TYPES;

use self::scope::Scope;
use super::each::RowBindings;
use super::environment::Environment;
use super::findings::{Findings, Probe};
use super::routines::Routines;
use crate::catalog::{BodyBuilder, Input, MeasureId, Name, TalliesRead, Type};
use crate::syntax::{Diagnostic, Sources, Span};

/// This holds what is needed to lower one declaration, or one play.
pub struct Lowering<'a> {
    pub sources: &'a Sources,
    pub environment: &'a Environment,
    pub findings: &'a mut Findings,
    /// These are the formulas and the actions of the play file, if this is a line of one.
    own: Option<&'a Routines>,
    pub context: Context,
    /// These are the rows that the line being lowered sees.
    pub rows: RowBindings,
    /// This is the outermost call whose formula or action is being lowered for it.
    call: Option<Span>,
    /// This counts the expressions and blocks that the line is in, through all the calls that led to it.
    nesting: u32,
    pub may_measure: bool,
    /// These are a trial's measures, each with its type unless its value has an error.
    pub measures: Vec<(Name, Option<Type>)>,
    measure_indexes: FxHashMap<Arc<str>, usize>,
    /// These measures are series.
    pub series: FxHashSet<MeasureId>,
    /// These are the names of a trial's `weigh` lines, in order.
    pub weighed: Vec<Input>,
    /// These are the tallies that the lines so far read.
    pub tallies: TalliesRead,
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
            own: None,
            context,
            rows: None,
            call: None,
            nesting: 0,
            may_measure: false,
            measures: Vec::new(),
            measure_indexes: FxHashMap::default(),
            series: FxHashSet::default(),
            weighed: Vec::new(),
            tallies: TalliesRead::default(),
            outline: Vec::new(),
            scope: Scope::default(),
            builder: BodyBuilder::default(),
            depth: 0,
            in_wait: false,
        }
    }

    /// Lets the lines see a play file's own formulas and actions.
    pub fn with_own(self, own: &'a Routines) -> Self {
        Self { own: Some(own), ..self }
    }

    /// Reports a mistake. A formula or an action has been checked by itself, so what is wrong inside one is the call's fault.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        match self.call {
            None => self.findings.add(diagnostic),
            Some(call) if diagnostic.is_error() => {
                let line = diagnostic.span;
                self.findings
                    .add(Diagnostic { span: call, fix: None, ..diagnostic }.label(line, "the call comes to this"));
            }
            Some(_) => {}
        }
    }

    /// Says whether some error has been reported, here or in the catalog, of which a new one may be only an echo.
    pub fn is_excused(&self) -> bool {
        self.findings.has_errors() || self.environment.has_errors
    }

    /// Lowers lines that, if `has_rows`, are lowered for many rows, so that what is found in them is kept only once.
    pub fn for_rows<T>(&mut self, has_rows: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let references = self.findings.references.len();
        self.findings.is_for_a_row = has_rows;
        let lowered = lower(self);
        self.findings.is_for_a_row = false;
        if has_rows {
            self.findings.drop_repeated_references(references);
        }
        lowered
    }

    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    /// Runs with another context, and then goes back to this one.
    pub fn within<T>(&mut self, context: Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let lowered = lower(self);
        self.context = outer;
        lowered
    }

    pub fn with_it<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.with_member(Type::Unit, lower)
    }

    /// Runs with `it` as a value of this type.
    fn with_member<T>(&mut self, member_type: Type, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { it: Some(member_type), ..self.context }, lower)
    }

    /// Notes what is in reach, if the span is on the cursor's line.
    fn probe(&mut self, span: Span) -> Option<&mut Probe> {
        if !self.findings.is_watched(span) {
            return None;
        }
        let probe = self.findings.probe.get_or_insert_with(|| Probe {
            context: self.context,
            variables: self
                .scope
                .visible()
                .into_iter()
                .chain(self.rows.iter().flat_map(|rows| rows.iter().map(names::row_variable)))
                .collect(),
            measures: self.measures.iter().map(|(name, _)| name.text.clone()).collect(),
            receiver: None,
            wanted: None,
            applied: None,
            raised: None,
        });
        probe.context = Context { it: probe.context.it.or(self.context.it), ..self.context };
        Some(probe)
    }
}
