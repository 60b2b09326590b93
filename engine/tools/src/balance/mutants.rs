//! This module lists the mutants of some rules: each number moved, comparison turned, line dropped and pair of stages
//! swapped.

use ledger_core::syntax::Role;
use rustc_hash::FxHashSet;

use super::changes::{Candidate, Change, ChangeKind, NoticedBy, Patch};
use super::outline::{OutlineLine, outline};
use super::{PlayFile, numbers};

/// This stands for the only line of a block, since a block may not be empty.
const IDLE_LINE: &str = "let the_dropped_line = 0";

/// Gives at most so many mutants, each with the index of a play file that reads it. Shared rules are listed once.
pub fn list(files: &[&PlayFile], most: usize) -> Vec<(usize, Candidate)> {
    let (mut mutants, mut seen_rules, mut seen_cells) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for (index, &file) in files.iter().enumerate() {
        for (id, source) in file.rules().filter(|&(id, _)| seen_rules.insert(file.identity(id))) {
            let lines = outline(source, id);
            let found = (0..lines.len()).flat_map(|line| of_line(file, &lines, line));
            mutants.extend(found.take(most - mutants.len()).map(|mutant| (index, mutant)));
        }
        let is_new = |it: &Candidate| seen_cells.insert((file.identity(it.span.file), it.span.start));
        let found = numbers::in_cells(file).filter(is_new);
        mutants.extend(found.take(most - mutants.len()).map(|mutant| (index, mutant)));
    }
    mutants
}

fn of_line(file: &PlayFile, lines: &[OutlineLine], index: usize) -> impl Iterator<Item = Candidate> {
    let line = &lines[index];
    let in_line = numbers::in_line(file, line).chain(comparisons(file, line)).chain(swaps(file, line));
    dropped(file, lines, index).into_iter().chain(in_line)
}

/// Turns each comparison into its opposite.
fn comparisons(file: &PlayFile, line: &OutlineLine) -> impl Iterator<Item = Candidate> {
    let signs = line.tokens.iter().filter(|(_, mark)| mark.role == Role::Operator && !line.is_presentation());
    signs.filter(|(_, mark)| file.trace.is_comparison(mark.span)).filter_map(move |&(sign, mark)| {
        let opposite = match sign {
            "<" => ">=",
            ">" => "<=",
            "<=" | "=<" | "≤" => ">",
            ">=" | "=>" | "≥" => "<",
            "=" | "==" => "!=",
            "!=" | "<>" | "≠" => "=",
            _ => return None,
        };
        let sources = &file.compilation.sources;
        Some(Candidate::replacing(sources, mark.span, ChangeKind::Comparison, line.quoted(), opposite.to_owned()))
    })
}

/// Swaps each two stages of a `stages` line.
fn swaps(file: &PlayFile, line: &OutlineLine) -> impl Iterator<Item = Candidate> {
    let is_stage = |role: Role| line.keyword == "stages" && matches!(role, Role::Name(_));
    let stages = line.tokens.iter().filter(move |(_, mark)| is_stage(mark.role));
    let later = stages.clone();
    let pairs = stages.enumerate().flat_map(move |(index, a)| later.clone().skip(index + 1).map(move |b| (a, b)));
    pairs.map(move |(&(first, at_first), &(second, at_second))| {
        let (sources, span) = (&file.compilation.sources, at_first.span);
        let mut candidate = Candidate::replacing(sources, span, ChangeKind::Stages, line.quoted(), second.to_owned());
        candidate.patch.0.push((at_second.span, first.to_owned()));
        candidate
    })
}

/// Drops a line of a declaration with its block, unless all that it does is for a player's eyes.
fn dropped(file: &PlayFile, lines: &[OutlineLine], index: usize) -> Option<Candidate> {
    let (line, parent) = (&lines[index], lines[index].parent?);
    let mut innermost = (index..line.block_end).filter(|&inner| lines[inner].block_end == inner + 1);
    if lines[parent].keyword == "formula" || innermost.all(|inner| lines[inner].is_presentation()) {
        return None;
    }
    let is_alone = parent + 1 == index && lines[parent].block_end == line.block_end;
    let is_in_body = lines[parent].parent.is_some() || lines[parent].keyword == "action";
    let stand_in = if is_alone && is_in_body { IDLE_LINE } else { "" };
    Some(Candidate {
        change: Change::at(&file.compilation.sources, line.span, ChangeKind::Line, line.quoted()),
        span: line.span,
        patch: Patch(vec![(line.span.to(lines[line.block_end - 1].span), stand_in.to_owned())]),
        // These lines decide something by being there, even where nothing of them is worked out.
        noticed_by: match line.keyword {
            "stack" | "target" | "wait" | "land" => NoticedBy::AnyTest,
            _ => NoticedBy::ItsLine,
        },
    })
}
