//! This module puts markers in a catalog that is compiled to be traced. For any other, it leaves all as it is.
//!
//! Constants and some cells are worked into the lines that read them. So what is read while a line is lowered is kept in
//! its marker, and counts as reached whenever that line is.

use std::sync::Arc;

use super::Lowering;
use super::conversions::{as_condition, as_number};
use crate::catalog::{
    Condition, DynamicExpr, Marker, NumberExpr, PointKind, Trace, TraceNote, TracePoint, TracePoints, Traced, Type,
    ValueExpr,
};
use crate::syntax::Span;
use crate::syntax::tree::Expr;

/// This is what one compilation of a traced catalog writes to.
pub struct Tracing {
    pub trace: Arc<Trace>,
    /// This holds what the line being lowered has read so far. Constants are evaluated under it.
    pub reads: Arc<Trace>,
}

/// These are the reads of the lines around the one being lowered, which are set aside until its marker is made.
#[must_use]
pub struct OuterReads(Option<Box<TracePoints>>);

impl Tracing {
    pub fn new(trace: Arc<Trace>) -> Self {
        Self { trace, reads: Arc::default() }
    }
}

impl<'a> Lowering<'a> {
    /// Gives the tracing, unless this is a line of a play file.
    fn tracing(&self) -> Option<&'a Tracing> {
        self.environment.tracing.as_ref().filter(|_| self.own.is_none())
    }

    /// Starts to gather what a line reads.
    pub fn begin_reads(&self) -> OuterReads {
        OuterReads(self.tracing().map(|tracing| Box::new(tracing.reads.replace_reached(TracePoints::default()))))
    }

    fn marker(&self, outer: OuterReads, span: Span) -> Option<Arc<Marker>> {
        let Tracing { trace, reads } = self.tracing()?;
        Some(trace.marker(TracePoint::new(span, PointKind::Line), reads.replace_reached(*outer.0?)))
    }

    /// Marks the line of the body that has this index, if one has been added.
    pub(super) fn trace_line(&mut self, outer: OuterReads, span: Span, index: usize) {
        if let Some(marker) = self.marker(outer, span) {
            self.builder.mark(index, marker);
        }
    }

    /// Marks a line that is reached when its value is worked out.
    pub fn traced_value(&self, outer: OuterReads, span: Span, value: Option<ValueExpr>) -> Option<ValueExpr> {
        match self.marker(outer, span) {
            Some(marker) => Some(noted(value?, TraceNote::Reached(marker))),
            None => value,
        }
    }

    /// Lowers a number of such a line.
    pub fn traced_number(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> NumberExpr) -> NumberExpr {
        let outer = self.begin_reads();
        let number = ValueExpr::Number(lower(self));
        as_number(self.traced_value(outer, span, Some(number)))
    }

    /// Lowers the condition of a line that is reached when that is tested.
    pub fn traced_test(&mut self, span: Span, written: &Expr) -> Condition {
        let outer = self.begin_reads();
        let condition = ValueExpr::Truth(self.condition(written));
        as_condition(self.traced_value(outer, span, Some(condition)))
    }

    /// Marks a line that is reached when its `when` is tested, or would be if it had one.
    pub fn traced_when(&self, outer: OuterReads, span: Span, when: Option<Condition>) -> Option<Condition> {
        let when = when.or(self.tracing().map(|_| Condition::Constant(true)))?;
        Some(as_condition(self.traced_value(outer, span, Some(ValueExpr::Truth(when)))))
    }

    /// Lowers a part of a line that is worked out before the line counts as run, as a rule's range is.
    pub fn traced_operand(&mut self, written: &Expr) -> NumberExpr {
        let outer = self.begin_reads();
        let number = self.number(written);
        let Some((Tracing { trace, reads }, outer)) = self.tracing().zip(outer.0) else { return number };
        let marker = trace.marker(TracePoint::new(written.span, PointKind::Value), reads.replace_reached(*outer));
        as_number(Some(noted(ValueExpr::Number(number), TraceNote::Reached(marker))))
    }

    /// Has a whole condition note whether it held. A constant stays one, since other passes rely on that.
    pub(super) fn traced_condition(&self, span: Span, condition: Condition) -> Condition {
        let is_rule = self.context.has_world() && self.context.described.is_none();
        let Some(Tracing { trace, reads }) = self.tracing().filter(|_| is_rule) else { return condition };
        let outcomes = [PointKind::False, PointKind::True];
        let markers = outcomes.map(|kind| trace.marker(TracePoint::new(span, kind), TracePoints::default()));
        if let Condition::Constant(truth) = condition {
            reads.reach(&markers[usize::from(truth)]);
            return condition;
        }
        as_condition(Some(noted(ValueExpr::Truth(condition), TraceNote::Outcome(markers))))
    }

    /// Has the read of a cell note which one it was, if it holds numbers or durations.
    pub(super) fn traced_cell(&self, read: ValueExpr) -> ValueExpr {
        let has_numbers = matches!(read.value_type().member(), Type::Number | Type::Duration);
        if has_numbers && self.environment.tracing.is_some() { noted(read, TraceNote::Cell) } else { read }
    }

    /// Declares a line that always runs with the one being lowered.
    pub(super) fn trace_part(&self, span: Span) {
        if let Some(Tracing { trace, reads }) = self.tracing() {
            reads.reach(&trace.marker(TracePoint::new(span, PointKind::Line), TracePoints::default()));
        }
    }

    pub fn trace_constant(&self, outer: OuterReads, value: Span) {
        if let Some((Tracing { trace, reads }, outer)) = self.tracing().zip(outer.0) {
            trace.declare_constant(value, reads.replace_reached(*outer));
        }
    }

    pub(super) fn trace_read_of_constant(&self, index: usize) {
        if let Some(tracing) = &self.environment.tracing {
            tracing.reads.reach_point(self.environment.constant_spans[index], PointKind::Value);
        }
    }

    pub(super) fn trace_comparison(&self, left: Span, right: Span) {
        if let Some(tracing) = self.tracing() {
            tracing.trace.declare_comparison(left, right);
        }
    }
}

fn noted(value: ValueExpr, note: TraceNote) -> ValueExpr {
    ValueExpr::typed(value.value_type(), DynamicExpr::Traced(Box::new(Traced { value, note })))
}
