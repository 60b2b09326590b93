//! This module says which declarations and cells differ between two folders of rules. Comments and layout do not count.

use ledger_core::check::{Analysis, Compilation, Environment, Files, analyse, relative};
use ledger_core::syntax::{FileKind, Sources};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::cells::{self, CellGrid};
use super::outline::{OutlineLine, outline};
use super::pairing::Pairing;

/// These are the declarations of one folder, and of what its files include.
pub struct Rules {
    declarations: Vec<Declaration>,
}

/// This is one way in which the rules differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesChange {
    pub kind: RulesChangeKind,
    /// This path starts at the folder. The place is in the new rules, unless it is of something that was removed.
    pub file: String,
    pub line: u32,
    /// This names a declaration, as in `effect Burning`, or a cell.
    pub subject: String,
    /// This and the next are a line, a cell's text, a row's name or a file. Each is empty where there is none.
    pub before: String,
    pub after: String,
}

/// This says what has happened to a change's subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RulesChangeKind {
    Added,
    Removed,
    /// Its first line has changed.
    Changed,
    /// It is in another file, or in another place among those of its file.
    Moved,
    LineAdded,
    LineRemoved,
    LineChanged,
    /// Its lines or its rows are in another order.
    Reordered,
    RowAdded,
    RowRemoved,
    Cell,
}

/// This is a line at the margin, with its block or its cells.
struct Declaration {
    file: String,
    title: String,
    head: Line,
    lines: Vec<Line>,
    cells: Option<Cells>,
}

/// This is a line, as it is compared and shown.
struct Line {
    number: u32,
    words: String,
    text: String,
    first_word: String,
    /// These are the words of the line that heads its block, unless that is at the margin.
    under: String,
    depth: usize,
}

/// These are the cells of a table or a matrix.
struct Cells {
    grid: CellGrid,
    /// This is the file that holds them, which may be a sheet.
    file: Option<String>,
    rows: Vec<Row>,
}

/// This is one row of those.
struct Row {
    name: String,
    line: Option<u32>,
    /// Each is a text as it is written and then its value, in which `50%` and `0.5` are the same.
    cells: Vec<[String; 2]>,
}

impl Rules {
    /// Reads some `.ledger` files of a folder. If any has errors, this gives the compilations that list them.
    pub fn read(folder: &str, paths: &[&str], files: &dyn Files) -> Result<Self, Vec<Compilation>> {
        let analyses = analyse(paths, files, None);
        if analyses.iter().any(|analysis| analysis.compilation.has_errors()) {
            return Err(analyses.into_iter().map(|it| it.compilation).filter(Compilation::has_errors).collect());
        }
        let (inside, mut seen) = (format!("{folder}/"), FxHashSet::default());
        let declarations = analyses.iter().flat_map(|analysis| unseen_declarations(analysis, &inside, &mut seen));
        Ok(Self { declarations: declarations.collect() })
    }

    /// Gives what differs in other rules, ordered by file and line.
    pub fn changes_to(&self, new: &Self) -> Vec<RulesChange> {
        let pairing = Pairing::new(&self.declarations, &new.declarations)
            .by(|it| (&it.file, &it.head.words))
            .by(|it| (&it.file, &it.title))
            .by(|it| &it.head.words)
            .by(|it| &it.title);
        let mut changes: Vec<_> = pairing.removed().map(|old| old.whole(RulesChangeKind::Removed)).collect();
        for pair in pairing.pairs() {
            match pair {
                (None, new) => changes.push(new.whole(RulesChangeKind::Added)),
                (Some(old), new) => old.compare(new, &mut changes),
            }
        }
        // Only the order of these can change what happens, since it is the order in which their rules run.
        let group = |it: &'_ Declaration| (it.file.clone(), it.head.first_word.clone());
        let is_ordered = |it: &&Declaration| matches!(it.head.first_word.as_str(), "effect" | "ability" | "include");
        let moved = pairing.reordered(group).into_iter().filter(is_ordered);
        changes.extend(moved.map(|new| new.change(RulesChangeKind::Moved, new.head.number, ["", ""])));
        changes.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        changes
    }
}

/// Gives the declarations in those of an analysis's files that have not been seen. `folder` ends in a slash.
fn unseen_declarations(analysis: &Analysis, folder: &str, seen: &mut FxHashSet<String>) -> Vec<Declaration> {
    let (sources, mut declarations) = (&analysis.compilation.sources, Vec::new());
    let rules = sources.iter().filter(|(_, source)| FileKind::of(&source.path) == Some(FileKind::Ledger));
    let unseen: Vec<_> = rules.filter(|(id, _)| seen.insert(analysis.identities[id.0 as usize].clone())).collect();
    let Some(environment) = analysis.environment().filter(|_| !unseen.is_empty()) else { return declarations };
    let mut grids: FxHashMap<_, _> = cells::grids(environment).into_iter().map(|it| (it.name().span, it)).collect();
    for (id, source) in unseen {
        let lines = outline(source, id);
        let line_at = |index: usize| Line::new(&lines, index, sources);
        for (index, head) in lines.iter().enumerate().filter(|(_, line)| line.parent.is_none()) {
            let grid = head.tokens.get(1).and_then(|(_, name)| grids.remove(&name.span));
            declarations.push(Declaration {
                file: relative(folder, &source.path),
                title: title(head),
                head: line_at(index),
                lines: (index + 1..head.block_end).map(line_at).collect(),
                cells: grid.map(|grid| Cells::new(grid, environment, sources, folder)),
            });
        }
    }
    declarations
}

/// Names a declaration by its first words.
fn title(head: &OutlineLine) -> String {
    let words = head.tokens.iter().map(|(word, _)| *word);
    let count = match words.clone().take(4).collect::<Vec<_>>()[..] {
        ["rate" | "stages" | "tags" | "damage" | "allegiance", ..] => 1,
        [_, "each", _, "in"] => 5,
        _ => 2,
    };
    words.take(count).collect::<Vec<_>>().join(" ")
}

impl Line {
    fn new(lines: &[OutlineLine], index: usize, sources: &Sources) -> Self {
        let line = &lines[index];
        let block = line.parent.map(|parent| &lines[parent]).filter(|parent| parent.parent.is_some());
        Self {
            number: sources.line(line.span),
            words: line.words(),
            text: line.text(),
            first_word: line.tokens[0].0.to_owned(),
            under: block.map(OutlineLine::quoted).unwrap_or_default(),
            depth: std::iter::successors(line.parent, |&parent| lines[parent].parent).count(),
        }
    }
}

impl Cells {
    fn new(grid: CellGrid, environment: &Environment, sources: &Sources, folder: &str) -> Self {
        let row = |(row, name): (usize, &String)| {
            let cells = (0..grid.columns.len()).map(|column| grid.cell(row, column));
            let shown =
                |cell: &ledger_core::catalog::Cell| [sources.text(cell.span).to_owned(), environment.show(&cell.value)];
            let line = cells.clone().flatten().next().map(|cell| sources.line(cell.span));
            Row { name: name.clone(), line, cells: cells.map(|cell| cell.map(shown).unwrap_or_default()).collect() }
        };
        let rows = grid.rows.iter().enumerate().map(row).collect();
        let file = grid.cells().next().map(|(.., cell)| relative(folder, sources.path(cell.span)));
        Self { grid, file, rows }
    }
}

impl Declaration {
    fn change(&self, kind: RulesChangeKind, line: u32, texts: [&str; 2]) -> RulesChange {
        let [before, after] = texts.map(str::to_owned);
        RulesChange { kind, file: self.file.clone(), line, subject: self.title.clone(), before, after }
    }

    /// Says that all of it was added or removed.
    fn whole(&self, kind: RulesChangeKind) -> RulesChange {
        let texts = if kind == RulesChangeKind::Added { ["", &self.head.text] } else { [&self.head.text, ""] };
        self.change(kind, self.head.number, texts)
    }

    fn change_in_row(&self, kind: RulesChangeKind, row: &Row, texts: [&str; 2]) -> RulesChange {
        let change = self.change(kind, self.head.number, texts);
        match self.cells.as_ref().and_then(|cells| cells.file.clone()).zip(row.line) {
            Some((file, line)) => RulesChange { file, line, ..change },
            None => change,
        }
    }

    fn compare(&self, new: &Self, changes: &mut Vec<RulesChange>) {
        use RulesChangeKind::{Changed, LineAdded, LineChanged, LineRemoved, Moved, Reordered};
        if self.file != new.file {
            changes.push(new.change(Moved, new.head.number, [&self.file, &new.file]));
        }
        if self.head.words != new.head.words {
            changes.push(new.change(Changed, new.head.number, [&self.head.text, &new.head.text]));
        }
        let same = Pairing::new(&self.lines, &new.lines).by(|it| (it.depth, &it.under, &it.words));
        let same = same.by(|it| (it.depth, &it.words));
        let pairing = same.by(|it| (it.depth, &it.under, &it.first_word)).by(|it| (it.depth, &it.first_word));
        changes.extend(pairing.removed().map(|old| self.change(LineRemoved, old.number, [&old.text, ""])));
        changes.extend(pairing.pairs().filter_map(|(old, line)| match old {
            None => Some(new.change(LineAdded, line.number, ["", &line.text])),
            Some(old) => {
                (old.words != line.words).then(|| new.change(LineChanged, line.number, [&old.text, &line.text]))
            }
        }));
        changes.extend(pairing.reordered(|_| ()).first().map(|line| new.change(Reordered, line.number, ["", ""])));
        self.compare_cells(new, changes);
    }

    fn compare_cells(&self, new: &Self, changes: &mut Vec<RulesChange>) {
        use RulesChangeKind::{Cell, Reordered, RowAdded, RowRemoved};
        let (Some(old_cells), Some(cells)) = (&self.cells, &new.cells) else { return };
        let rows = Pairing::new(&old_cells.rows, &cells.rows).by(|row| &row.name);
        changes.extend(rows.removed().map(|row| self.change_in_row(RowRemoved, row, [&row.name, ""])));
        let columns = paired_columns(&old_cells.grid, &cells.grid);
        let blank = <[String; 2]>::default();
        for (old, row) in rows.pairs() {
            let Some(old) = old else {
                changes.push(new.change_in_row(RowAdded, row, ["", &row.name]));
                continue;
            };
            for &(name, old_index, index) in &columns {
                let [before, old_value] = old_index.map_or(&blank, |index| &old.cells[index]);
                let [after, value] = index.map_or(&blank, |index| &row.cells[index]);
                if before != after && old_value != value {
                    let subject = cells.grid.label(&row.name, name);
                    changes.push(RulesChange { subject, ..new.change_in_row(Cell, row, [before, after]) });
                }
            }
        }
        let first_moved = rows.reordered(|_| ()).first().copied().filter(|_| !cells.grid.is_matrix());
        changes.extend(first_moved.map(|row| new.change_in_row(Reordered, row, ["", ""])));
    }
}

/// Gives each column's name, with its index in the old grid and in the new. A table's first line tells of a column that
/// only one of them has, so that is left out.
fn paired_columns<'a>(old: &'a CellGrid, new: &'a CellGrid) -> Vec<(&'a str, Option<usize>, Option<usize>)> {
    let [olds, news] = [old, new].map(|grid| grid.columns.iter().map(String::as_str).enumerate().collect::<Vec<_>>());
    let pairing = Pairing::new(&olds, &news).by(|&(_, name)| name);
    let kept = pairing.pairs().map(|(old, &(index, name))| (name, old.map(|old| old.0), Some(index)));
    let all = kept.chain(pairing.removed().map(|&(index, name)| (name, Some(index), None)));
    all.filter(|(_, old_index, index)| new.is_matrix() || old_index.is_some() && index.is_some()).collect()
}

impl RulesChange {
    /// Says it in words. Every text that comes from the rules goes through `quote`.
    pub fn words(&self, quote: impl Fn(&str) -> String) -> String {
        let shown = |text: &String| if text.is_empty() { "blank".to_owned() } else { quote(text) };
        let [subject, before, after] = [&self.subject, &self.before, &self.after].map(shown);
        match self.kind {
            RulesChangeKind::Added => format!("{after} is new"),
            RulesChangeKind::Removed => format!("{before} is gone"),
            RulesChangeKind::Changed => format!("{before} is now {after}"),
            RulesChangeKind::Moved if self.before.is_empty() => format!("{subject} has changed places with another"),
            RulesChangeKind::Moved => format!("{subject} has moved here from {before}"),
            RulesChangeKind::LineAdded => format!("{subject} gains {after}"),
            RulesChangeKind::LineRemoved => format!("{subject} loses {before}"),
            RulesChangeKind::LineChanged => format!("in {subject}, {before} is now {after}"),
            RulesChangeKind::Reordered => format!("the lines of {subject} are in another order"),
            RulesChangeKind::RowAdded => format!("{subject} gains the row {after}"),
            RulesChangeKind::RowRemoved => format!("{subject} loses the row {before}"),
            RulesChangeKind::Cell => format!("{subject} was {before}, and is now {after}"),
        }
    }
}
