//! This module draws over the text: problems, pass and fail marks, overlays, and the lines highlighted by the playhead.

use ledger_core::syntax::Span;
use ledger_worker::protocol::{Failure, Problem};
use leptos::prelude::*;
use web_sys::Element;

use super::Editor;
use super::codemirror::EditorView;
use super::element::{add, add_prose, element};
use super::layer::{Decorations, Layer};
use super::offsets::{OffsetMap, Offsets};
use crate::browser::object;
use crate::state::{Overlay, Run};

/// A file with more problems or failures than this has one cause behind them.
const MAX_EXPLAINED: usize = 100;

/// This draws one layer from the page's signals.
type Draw = fn(&Editor, &Layer);

/// Keeps an editor's layers drawn while it is in view. A project may have hundreds of editors that are not.
pub fn follow(editor: &Editor, [problems, marks, unrun, numbers, highlights]: [Layer; 5]) {
    let (app, path) = (editor.app, StoredValue::new(editor.path.clone()));
    let is_shown =
        Memo::new(move |_| [app.rules_file, app.play_file].iter().any(|shown| *shown.read() == *path.read_value()));
    let layers: [(Layer, Draw); 4] = [
        (problems, draw_problems),
        (marks, draw_marks),
        (unrun, |editor, layer| draw_overlay(editor, layer, editor.app.unrun_lines.get().as_deref())),
        (numbers, |editor, layer| draw_overlay(editor, layer, editor.app.number_marks.get().as_deref())),
    ];
    for (layer, draw) in layers {
        let editor = editor.clone();
        Effect::new(move || match is_shown.get() {
            true => draw(&editor, &layer),
            false => layer.show(&editor.view, Decorations::new(editor.view.doc())),
        });
    }
    let editor = editor.clone();
    // Playback brings a frame sixty times a second, but seldom other lines.
    let highlighted = Memo::new(move |_| {
        let Some((Some(run), Some(frame))) = is_shown.get().then(|| (app.run.get(), app.frame.get())) else {
            return Vec::new();
        };
        let step = frame.step.iter().map(|step| (step.span, "line-current"));
        let spans = step.chain(frame.fired.iter().map(|&span| (span, "line-fired")));
        spans.filter(|&(span, _)| run.sources.path(span) == *path.read_value()).collect()
    });
    Effect::new(move || highlighted.with(|highlighted| draw_highlights(&editor, &highlights, highlighted)));
}

fn draw_problems(editor: &Editor, layer: &Layer) {
    let mut decorations = Decorations::new(editor.view.doc());
    if let Some(problems) = editor.app.problems.get() {
        // Those of older text stay where the edits have moved them, until the next check.
        if !editor.holds_text_of(&problems.job) {
            return;
        }
        let offsets = editor.with_text(Offsets::new);
        let own = problems.list.iter().enumerate().filter(|(_, problem)| problem.path == editor.path);
        for (index, problem) in own.take(MAX_EXPLAINED) {
            let (from, to) = (offsets.units(problem.range.start), offsets.units(problem.range.end));
            let severity = if problem.is_error { "error" } else { "warning" };
            decorations.mark(from, to, &format!("squiggle {severity}"));
            decorations.line(from, &format!("line-{severity}"));
            if let Some(remark) = problem_remark(problem, index, severity) {
                decorations.below(from, &remark);
            }
        }
    }
    layer.show(&editor.view, decorations);
}

fn draw_marks(editor: &Editor, layer: &Layer) {
    let mut decorations = Decorations::new(editor.view.doc());
    if let (Some(verdict), Some(run)) = (editor.app.verdict.get(), editor.app.run.get_untracked()) {
        let own = verdict.marks.iter().filter(|mark| run.sources.path(mark.span) == editor.path);
        let mut explained = 0;
        with_positions(editor, &run, |position| {
            for mark in own {
                let Some(at) = position(mark.span) else { continue };
                decorations.line(at, if mark.failure.is_some() { "line-failed" } else { "line-passed" });
                let failure = mark.failure.as_ref().filter(|_| explained < MAX_EXPLAINED);
                if let Some(remark) = failure.and_then(failure_remark) {
                    decorations.below(at, &remark);
                    explained += 1;
                }
            }
        });
    }
    layer.show(&editor.view, decorations);
}

fn draw_overlay(editor: &Editor, layer: &Layer, overlay: Option<&Overlay>) {
    let mut decorations = Decorations::new(editor.view.doc());
    if let Some(Overlay { job, marks }) = overlay {
        if !editor.holds_text_of(job) {
            return;
        }
        let offsets = editor.with_text(Offsets::new);
        for mark in marks.iter().filter(|mark| mark.path == editor.path) {
            let [from, to] = mark.bytes.map(|byte| offsets.units(byte));
            decorations.titled_mark(from, to, mark.class, &mark.title);
        }
    }
    layer.show(&editor.view, decorations);
}

fn draw_highlights(editor: &Editor, layer: &Layer, highlighted: &[(Span, &str)]) {
    let mut decorations = Decorations::new(editor.view.doc());
    let mut first = None;
    if let Some(run) = editor.app.run.get_untracked() {
        with_positions(editor, &run, |position| {
            for &(span, class) in highlighted {
                let Some(at) = position(span) else { continue };
                decorations.line(at, class);
                first.get_or_insert(at);
            }
        });
    }
    layer.show(&editor.view, decorations);
    // The text never scrolls from under someone who is typing.
    if let Some(at) = first.filter(|_| !editor.view.has_focus()) {
        let scroll = EditorView::scroll_into_view(at, &object(&[("yMargin", 48.into())]));
        editor.view.dispatch(&object(&[("effects", scroll)]));
    }
}

/// Lends a function from a span of the run to its start in the editor, which is `None` if it has been edited away.
fn with_positions(editor: &Editor, run: &Run, work: impl FnOnce(&dyn Fn(Span) -> Option<u32>)) {
    let Some(then) = run.job.files.get(&editor.path) else { return };
    editor.with_text(|now| {
        let (map, offsets) = (OffsetMap::new(then, now), Offsets::new(now));
        work(&|span| map.exact(span.start).map(|byte| offsets.units(byte)));
    });
}

pub(super) fn problem_remark(problem: &Problem, index: usize, severity: &str) -> Option<Element> {
    let remark = element("div", &format!("remark {severity}"), "")?;
    add_prose(&remark, "remark-message", &problem.message)?;
    for hint in &problem.hints {
        add_prose(&remark, "remark-detail", hint)?;
    }
    if let Some(fix) = &problem.fix {
        let button = add(&remark, "button", "button small", &fix.title.replace('`', ""))?;
        button.set_attribute("data-fix", &index.to_string()).ok()?;
        button.set_attribute("title", "Ctrl+. on the line").ok()?;
    }
    Some(remark)
}

fn failure_remark(failure: &Failure) -> Option<Element> {
    let remark = element("div", "remark error failure", "")?;
    let message = match (&failure.expected, &failure.actual) {
        (Some(expected), Some(actual)) => {
            let is_named_already = |&(name, _): &(&str, &str)| expected.starts_with(&format!("{name} "));
            let value = actual.split_once(" = ").filter(is_named_already).filter(|(_, rest)| !rest.contains(" = "));
            &format!("expected {expected}, got {}", value.map_or(actual.as_str(), |(_, value)| value))
        }
        _ => &failure.message,
    };
    add_prose(&remark, "remark-message", message)?;
    if let Some(note) = &failure.note {
        add(&remark, "p", "remark-detail", note)?;
    }
    Some(remark)
}
