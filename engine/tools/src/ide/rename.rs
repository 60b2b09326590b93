//! This module renames a name everywhere, unless that would change what the project means.

use std::collections::BTreeMap;

use ledger_core::catalog::{NameType, Type};
use ledger_core::check::{Analysis, Files, Reference};
use ledger_core::syntax::keywords::RESERVED;
use ledger_core::syntax::token::is_name;
use ledger_core::syntax::{FileText, Span};
use rustc_hash::FxHashSet;

use super::navigate::Spelling;
use super::{Location, SymbolKind, TextEdit, View, Workspace, locate};

/// This is where a name ends: the identity of its file, and an offset. A nested tag ends where its last part does,
/// however it is spelled.
type End<'a> = (&'a str, u32);

impl Workspace<'_> {
    /// Gives the name at a place, if the project declares it. Of a dotted tag, it is one part.
    pub fn renamable(&self, path: &str, offset: u32) -> Option<Location> {
        let view = self.view(path)?;
        Some(locate(view.analysis, view.reference_at(offset)?.span))
    }

    /// Gives the edits that rename a name everywhere, or why that would change what the project means.
    pub fn rename(&self, path: &str, offset: u32, new_name: &str) -> Result<Vec<TextEdit>, String> {
        let (view, reference) = self
            .view(path)
            .and_then(|view| Some((view, view.reference_at(offset)?)))
            .ok_or("there is no declared name here to rename")?;
        if !is_name(new_name) {
            return Err(format!(
                "`{new_name}` is not a name: use letters, digits and `_`, and do not start with a digit"
            ));
        } else if RESERVED.contains(&new_name) {
            return Err(format!("`{new_name}` is a reserved word"));
        }
        self.refuse_keys(view, reference, new_name)?;
        let mut edits: Vec<_> = self.spellings(path, offset).into_iter().map(|it| respell(it, new_name)).collect();
        edits.sort_by(|a, b| a.location.cmp(&b.location));
        let edited = Edited::new(self.files, &edits)?;
        self.refuse_text_cells(&edited)?;

        // Trying it is the one sure test, since a name can clash, shadow, or be read as a keyword.
        let after = Workspace::new(&self.paths, &edited);
        let (before, errors) = (self.errors(), after.errors());
        if errors.len() > before.len() {
            let new = errors.iter().find(|error| !before.contains(error)).unwrap_or(&errors[0]);
            return Err(format!("renaming it to `{new_name}` would cause an error: {new}"));
        }
        let moved = |(name, declaration, kind)| (edited.moved(name), edited.moved(declaration), kind);
        let (old, new): (FxHashSet<_>, FxHashSet<_>) =
            (self.meanings().map(moved).collect(), after.meanings().collect());
        // A cell that now spells a nested tag with its dots has gained a reference for each part.
        if !old.is_subset(&new) || new.difference(&old).any(|&(name, ..)| !edited.is_inside_new_text(name)) {
            return Err(format!("`{new_name}` already means something else where this name is used"));
        }
        Ok(edits)
    }

    /// Refuses to rename a row, and to rename anything from or to the name of one. A row and a declaration of one name
    /// stand for each other, with no line to say so.
    fn refuse_keys(&self, view: View, reference: Reference, new_name: &str) -> Result<(), String> {
        use SymbolKind::{Ability, Archetype, Behaviour, Effect, Row, Tag};
        let place = |analysis: &Analysis, span: Span| {
            let sources = &analysis.compilation.sources;
            format!("{}:{}", sources.path(span), sources.line(span))
        };
        if reference.kind == Row {
            return Err(format!(
                "a row is named by its key: edit that, at {}",
                place(view.analysis, reference.declaration)
            ));
        } else if !matches!(reference.kind, Tag | Effect | Ability | Archetype | Behaviour) {
            return Ok(());
        }
        let declared = view.analysis.environment().into_iter().flat_map(|it| it.names(reference.kind));
        let old = declared.filter(|name| name.span == reference.declaration).map(|name| &*name.text).next();
        // No key spells a nested tag, since a row's name has no dots.
        let Some(old) = old.filter(|old| !old.contains('.')) else { return Ok(()) };
        let identity = view.analysis.place(reference.declaration).0;
        for analysis in self.analyses().iter().filter(|analysis| View::of(analysis, identity).is_some()) {
            let Some(environment) = analysis.environment() else { continue };
            for (name, table) in
                [old, new_name].into_iter().flat_map(|name| environment.tables.ids().map(move |it| (name, it)))
            {
                let rows = NameType::Row(table);
                if let Some(row) = environment.find_name(rows, name) {
                    let (table, key) = (environment.type_name(Type::Name(rows)), environment.name_of(rows, row).span);
                    return Err(format!(
                        "a key of `{table}` spells `{name}` ({}), and a row stands for whatever has its name",
                        place(analysis, key)
                    ));
                }
            }
        }
        Ok(())
    }

    /// Refuses to edit a cell that a second table reads, from the same sheet, as text or as its key.
    fn refuse_text_cells(&self, edited: &Edited) -> Result<(), String> {
        let mut visited = FxHashSet::default();
        for analysis in self.analyses() {
            let environment = analysis.environment().filter(|&it| visited.insert(std::ptr::from_ref(it)));
            for table in environment.into_iter().flat_map(|it| it.tables.values()).filter_map(|it| it.table.as_ref()) {
                let mut texts = table.cells.iter().filter(|cell| cell.value.value_type().member() == Type::Text);
                if let Some(cell) = texts.find(|cell| edited.changes(analysis.place(cell.span).0, cell.span)) {
                    let sources = &analysis.compilation.sources;
                    let (path, line) = (sources.path(cell.span), sources.line(cell.span));
                    return Err(format!("`{}` reads a cell that spells this name as text ({path}:{line})", table.name));
                }
            }
        }
        Ok(())
    }

    /// Gives each name in the project, with its declaration and its kind.
    fn meanings(&self) -> impl Iterator<Item = (End<'_>, End<'_>, SymbolKind)> {
        self.all_references().map(|(analysis, reference)| {
            let end = |span: Span| (analysis.place(span).0, span.end);
            (end(reference.span), end(reference.declaration), reference.kind)
        })
    }

    fn errors(&self) -> Vec<&str> {
        let diagnostics = self.compilations().flat_map(|compilation| &compilation.diagnostics);
        diagnostics.filter(|diagnostic| diagnostic.is_error()).map(|error| error.message.as_str()).collect()
    }
}

fn respell(Spelling { location, within_tag }: Spelling, new_name: &str) -> TextEdit {
    let (tag, renamed) = within_tag.unwrap_or_default();
    let parts = tag.split('.').enumerate().map(|(index, part)| if index == renamed { new_name } else { part });
    TextEdit { location, text: parts.collect::<Vec<_>>().join(".") }
}

/// These are some files with a name replaced.
struct Edited<'a> {
    files: &'a dyn Files,
    /// These are kept by identity.
    changed: BTreeMap<String, EditedFile>,
}

/// This is a file's new text, and what was replaced in it, in order.
#[derive(Default)]
struct EditedFile {
    text: String,
    replacements: Vec<Replacement>,
}

/// This is a range of the old text, and the range of the new text that took its place.
struct Replacement {
    old: std::ops::Range<u32>,
    new: std::ops::Range<u32>,
}

impl<'a> Edited<'a> {
    /// Takes the edits in order.
    fn new(files: &'a dyn Files, edits: &[TextEdit]) -> Result<Self, String> {
        let mut changed = BTreeMap::new();
        for in_file in edits.chunk_by(|a, b| a.location.path == b.location.path) {
            let path = &in_file[0].location.path;
            let (old, mut new, mut copied) = (files.read(path)?.text, EditedFile::default(), 0);
            let stale = || format!("`{path}` changed while it was being read");
            for TextEdit { location, text } in in_file {
                new.text.push_str(old.get(copied..location.start as usize).ok_or_else(stale)?);
                let start = new.text.len() as u32;
                new.text.push_str(text);
                new.replacements
                    .push(Replacement { old: location.start..location.end, new: start..new.text.len() as u32 });
                copied = location.end as usize;
            }
            new.text.push_str(old.get(copied..).ok_or_else(stale)?);
            changed.insert(files.identity(path), new);
        }
        Ok(Self { files, changed })
    }

    fn replacements(&self, identity: &str) -> &[Replacement] {
        self.changed.get(identity).map_or(&[], |file| &file.replacements)
    }

    /// Gives where the end of a name of the old text is in the new.
    fn moved<'e>(&self, (identity, offset): End<'e>) -> End<'e> {
        let all = self.replacements(identity);
        let last = all[..all.partition_point(|it| it.old.end <= offset)].last();
        (identity, last.map_or(offset, |last| last.new.end + (offset - last.old.end)))
    }

    /// Says whether a name of the new text ends inside what was put in, and short of its end.
    fn is_inside_new_text(&self, (identity, offset): End) -> bool {
        let all = self.replacements(identity);
        all.get(all.partition_point(|it| it.new.end <= offset)).is_some_and(|next| next.new.start < offset)
    }

    /// Says whether anything is replaced in a span of the old text.
    fn changes(&self, identity: &str, span: Span) -> bool {
        let all = self.replacements(identity);
        all.get(all.partition_point(|it| it.old.end <= span.start)).is_some_and(|next| next.old.start < span.end)
    }
}

impl Files for Edited<'_> {
    fn read(&self, path: &str) -> Result<FileText, String> {
        self.changed
            .get(&self.identity(path))
            .map_or_else(|| self.files.read(path), |file| Ok(file.text.clone().into()))
    }

    fn identity(&self, path: &str) -> String {
        self.files.identity(path)
    }
}
