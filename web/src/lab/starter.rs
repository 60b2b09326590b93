//! This module writes a first trial from a play.

use ledger_tools::timeline::source::{end_of_block, lines_under, place_for_test_like};
use ledger_worker::protocol::Edit;
use leptos::prelude::*;

use crate::state::App;

const MAX_MEASURES: usize = 4;

/// Adds a trial made from the play in the timeline to its file, under the same `setup`, as one undoable edit.
pub fn add_trial(app: App) {
    let Some(run) = app.run.get_untracked() else { return };
    let path = &run.job.play_file;
    let (Some(text), Some(head)) = (run.job.files.get(path), run.plays.get(run.play as usize)) else { return };
    let play = text.get(head.span.start as usize..end_of_block(text, head.span.start) as usize).unwrap_or_default();
    let (trial, at) = (trial_from(play, &head.title, &run.pools), place_for_test_like(text, head.span.start));
    let Some((before, after)) = text.split_at_checked(at as usize) else { return };
    let gap = if before.ends_with('\n') { "\n" } else { "\n\n" };
    let trial = if after.is_empty() { trial.as_str() } else { trial.trim_end() };
    let then = format!("{before}{gap}{trial}{after}");
    app.apply(&[Edit { path: path.clone(), range: at..at, text: format!("{gap}{trial}") }]);
    let start = at + gap.len() as u32;
    app.reveal_in(path, &then, start..start);
    app.show(crate::state::Tab::Lab);
}

/// Writes a trial of the play's steps, without what fixes or checks its luck. It measures the pools that the play expected things of.
pub fn trial_from(play: &str, title: &str, pools: &[String]) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut steps = lines_under(play);
    // Of a search, only the opening is a play's steps.
    steps.truncate(steps.iter().take_while(|line| !line.trim_start().starts_with("moves ")).count());
    let margin = steps.first().map_or("  ", |first| &first[..indent(first)]);

    let (mut kept, mut measures) = (Vec::<&str>::new(), Vec::new());
    for (index, &step) in steps.iter().enumerate() {
        let mut words = step.split_whitespace();
        let is_dropped = matches!(words.next(), Some("expect" | "rolls" | "seed" | "save"));
        if let Some((unit, pool)) = words.next().and_then(|subject| subject.split_once('.'))
            && is_dropped
            && indent(step) == margin.len()
            && unit.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
            && pools.iter().any(|own| own == pool)
        {
            let measure = format!("measure {unit}_{} = {unit}.{pool}", pool.to_ascii_lowercase());
            measures.extend(Some(measure).filter(|measure| !measures.contains(measure)));
        }
        // A block may not be empty.
        let is_shallower = |other: &&str| indent(other) < indent(step);
        let is_whole_block = kept.last().is_some_and(is_shallower) && steps.get(index + 1).is_none_or(is_shallower);
        if !is_dropped || is_whole_block {
            kept.push(step);
        }
    }
    measures.truncate(MAX_MEASURES);
    if measures.is_empty() {
        measures.push("measure time = now".to_owned());
    }

    let mut trial = format!("trial \"{title}, many times\" runs 200\n");
    trial += &format!("{margin}# To compare values, use x below: vary x over 1, 2, 3\n");
    kept.iter().for_each(|step| trial += &format!("{step}\n"));
    measures.iter().for_each(|measure| trial += &format!("{margin}{measure}\n"));
    trial
}
