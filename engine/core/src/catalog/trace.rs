//! What a run reached of its rules, for coverage.
//!
//! Only a catalog from [`check_traced`](crate::check::check_traced) holds markers. It is compiled by the same passes and
//! run by the same interpreter as any other, and the others have nothing to test for as they run.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::ValueExpr;
use crate::syntax::Span;

/// Something that a run may reach at one place in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TracePoint {
    pub span: Span,
    pub kind: PointKind,
}

/// What it means to reach a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PointKind {
    /// The line ran, or its value was worked out.
    Line,
    /// A constant, a cell or a part of a line was read, which does not count as running a line.
    Value,
    /// The condition held.
    True,
    False,
    /// The rule was skipped, since it had not finished.
    StillRunning,
}

/// A set of points.
pub type TracePoints = FxHashSet<TracePoint>;

/// A point as it stands in compiled code.
#[derive(Debug)]
pub struct Marker {
    point: TracePoint,
    /// What compiling the code there has read and worked in, such as constants. Reaching the marker reaches these too.
    folded: TracePoints,
    /// The round in which it was last noted, so that it takes the trace's lock only once in each.
    noted_in: AtomicU32,
}

/// An expression whose evaluation is noted.
#[derive(Clone, Debug)]
pub struct Traced {
    pub value: ValueExpr,
    pub note: TraceNote,
}

/// What is noted of a traced expression.
#[derive(Clone, Debug)]
pub enum TraceNote {
    Reached(Arc<Marker>),
    /// The first marker if it is false, and the second if it is true.
    Outcome([Arc<Marker>; 2]),
    /// The cell that it reads, from a table or a matrix.
    Cell,
}

/// The points of a catalog, and those that its worlds have reached. Threads may share it.
#[derive(Debug, Default)]
pub struct Trace {
    /// Rounds are counted from 1. A trace that stays at 0 has none, and notes a marker each time.
    round: AtomicU32,
    state: Mutex<TraceState>,
}

/// The part of a trace that is behind its lock.
#[derive(Debug, Default)]
struct TraceState {
    declared: BTreeSet<TracePoint>,
    /// The text between the two sides of each comparison.
    comparisons: BTreeSet<Span>,
    /// What each constant's value was worked out from.
    sources_of: FxHashMap<TracePoint, TracePoints>,
    /// What was read outside any traced line, so that every run may depend on it.
    always: TracePoints,
    reached: TracePoints,
}

impl TracePoint {
    pub fn new(span: Span, kind: PointKind) -> Self {
        Self { span, kind }
    }
}

impl Trace {
    pub(crate) fn in_rounds() -> Self {
        Self { round: AtomicU32::new(1), ..Self::default() }
    }

    /// Gives the points that the compiled code has, in order. Cells and skipped rules are not among them.
    pub fn points(&self) -> Vec<TracePoint> {
        self.state().declared.iter().copied().collect()
    }

    /// Says whether a symbol is the sign of a comparison, as the `=` of a `let` is not.
    pub fn is_comparison(&self, sign: Span) -> bool {
        let before = self.state().comparisons.range(..=Span { end: u32::MAX, ..sign }).next_back().copied();
        before.is_some_and(|gap| gap.file == sign.file && sign.end <= gap.end)
    }

    /// Gives all that has been reached since it was last asked, and starts a new round. No world may be running.
    pub fn take_reached(&self) -> TracePoints {
        self.round.fetch_add(1, Relaxed);
        let state = &mut *self.state();
        let mut reached = std::mem::take(&mut state.reached);
        reached.extend(&state.always);
        let mut pending: Vec<TracePoint> = reached.iter().copied().collect();
        while let Some(point) = pending.pop() {
            pending.extend(state.sources_of.get(&point).into_iter().flatten().filter(|&&it| reached.insert(it)));
        }
        reached
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn reach(&self, marker: &Marker) {
        let round = self.round.load(Relaxed);
        if round == 0 || marker.noted_in.load(Relaxed) != round {
            marker.noted_in.store(round, Relaxed);
            self.state().reached.extend(marker.folded.iter().chain([&marker.point]));
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn reach_point(&self, span: Span, kind: PointKind) {
        self.state().reached.insert(TracePoint::new(span, kind));
    }

    /// Puts other points in place of those reached so far, and gives those.
    pub(crate) fn replace_reached(&self, points: TracePoints) -> TracePoints {
        std::mem::replace(&mut self.state().reached, points)
    }

    /// Declares a point, and gives a marker for it.
    pub(crate) fn marker(&self, point: TracePoint, folded: TracePoints) -> Arc<Marker> {
        self.state().declared.insert(point);
        Arc::new(Marker { point, folded, noted_in: AtomicU32::new(0) })
    }

    pub(crate) fn declare_constant(&self, value: Span, sources: TracePoints) {
        let (point, mut state) = (TracePoint::new(value, PointKind::Value), self.state());
        state.declared.insert(point);
        state.sources_of.entry(point).or_default().extend(sources);
    }

    pub(crate) fn declare_comparison(&self, left: Span, right: Span) {
        self.state().comparisons.insert(Span { start: left.end, end: right.start, ..left });
    }

    pub(crate) fn set_always_reached(&self, points: TracePoints) {
        self.state().always = points;
    }

    fn state(&self) -> MutexGuard<'_, TraceState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
