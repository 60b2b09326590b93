//! This module finds a name's definition and references.

use ledger_core::check::{Analysis, Reference};
use ledger_core::syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Location, SymbolKind, View, Workspace, locate};

/// This is a place that spells a name.
pub(super) struct Spelling<'a> {
    pub location: Location,
    /// This is present for a cell that spells a nested tag as one, such as `element fire`. It has the tag in full, and
    /// which of its parts the name is.
    pub within_tag: Option<(&'a str, usize)>,
}

impl View<'_> {
    /// Finds the name at a place. A key counts as the declaration of its row.
    pub(super) fn reference_at(&self, offset: u32) -> Option<Reference> {
        let is_here = |span: Span| span.file == self.file && span.touches(offset);
        let mut references = self.analysis.findings().flat_map(|findings| &findings.references);
        references.find(|reference| is_here(reference.span)).copied().or_else(|| {
            let span = keys(self.analysis).find(|&key| is_here(key))?;
            Some(Reference { span, declaration: span, kind: SymbolKind::Row, value_type: None })
        })
    }
}

/// Gives the place of every key of every table. A row with no key goes by its number.
fn keys(analysis: &Analysis) -> impl Iterator<Item = Span> {
    let tables = analysis.environment().into_iter().flat_map(|environment| environment.tables.values());
    let names = tables.flat_map(|table| &table.rows.list).map(|row| &row.name);
    names.filter(|name| !name.text.starts_with(|first: char| first.is_ascii_digit())).map(|name| name.span)
}

impl Workspace<'_> {
    /// Finds where a name is declared, or the start of the file that a path names.
    pub fn definition(&self, path: &str, offset: u32) -> Option<Location> {
        let view = self.view(path)?;
        let linked = || {
            let mut links = view.analysis.findings().flat_map(|findings| &findings.links);
            let &(_, file) = links.find(|(span, _)| span.file == view.file && span.touches(offset))?;
            Some(Span { file, start: 0, end: 0 })
        };
        let span = view.reference_at(offset).map(|reference| reference.declaration).or_else(linked)?;
        Some(locate(view.analysis, span))
    }

    /// Gives the declaration, and then every use, by path and place.
    pub fn references(&self, path: &str, offset: u32) -> Vec<Location> {
        self.spellings(path, offset).into_iter().map(|spelling| spelling.location).collect()
    }

    /// Gives the places that spell the name at a place, in the order of [`Workspace::references`].
    pub(super) fn spellings(&self, path: &str, offset: u32) -> Vec<Spelling<'_>> {
        let Some((view, start)) = self.view(path).and_then(|view| Some((view, view.reference_at(offset)?))) else {
            return Vec::new();
        };
        // A row with no key is declared at its first cell, which may spell something else.
        let has_rows = start.kind == SymbolKind::Row || keys(view.analysis).any(|key| key == start.declaration);
        let references = || self.all_references().filter(|(_, it)| has_rows || it.kind != SymbolKind::Row);
        // A file that two catalogs include may use a name that each declares for itself. Those are one name.
        let mut places = FxHashSet::from_iter([view.analysis.place(start.declaration)]);
        let mut found = vec![(view.analysis, start.declaration)];
        let mut known = 0;
        while known < found.len() {
            known = found.len();
            for (analysis, reference) in references() {
                let ends = [reference.span, reference.declaration];
                if ends.iter().any(|&span| places.contains(&analysis.place(span))) {
                    let new = ends.into_iter().filter(|&span| places.insert(analysis.place(span)));
                    found.extend(new.map(|span| (analysis, span)));
                }
            }
        }
        let whole = if start.kind == SymbolKind::Tag { self.tags_spelled_as_one(&places) } else { Vec::new() };
        let in_whole: FxHashSet<_> = whole.iter().map(|it| (it.location.path.clone(), it.location.start)).collect();
        let mut spellings: Vec<_> = found
            .into_iter()
            .map(|(analysis, span)| Spelling { location: locate(analysis, span), within_tag: None })
            .filter(|it| !in_whole.contains(&(it.location.path.clone(), it.location.start)))
            .chain(whole)
            .collect();
        spellings[1..].sort_by(|a, b| a.location.cmp(&b.location));
        spellings.dedup_by(|a, b| a.location == b.location);
        spellings
    }

    /// Finds the cells that spell a nested tag as one, where a part of that tag is declared at one of these places.
    fn tags_spelled_as_one(&self, places: &FxHashSet<(&str, u32)>) -> Vec<Spelling<'_>> {
        let mut tags = FxHashMap::default();
        for analysis in self.analyses() {
            let Some(environment) = analysis.environment() else { continue };
            for tag in environment.names(SymbolKind::Tag).iter().filter(|tag| tag.text.contains('.')) {
                let is_declared_there = |end: usize| {
                    let symbol = environment.find(SymbolKind::Tag, &tag.text[..end]);
                    symbol.is_some_and(|it| places.contains(&analysis.place(environment.name(it).span)))
                };
                let mut ends = tag.text.match_indices('.').map(|(at, _)| at).chain([tag.text.len()]);
                tags.extend(
                    ends.position(is_declared_there).map(|part| (analysis.place(tag.span), (&*tag.text, part))),
                );
            }
        }
        let spelled = self.all_references().filter_map(|(analysis, reference)| {
            let &(tag, part) = tags.get(&analysis.place(reference.declaration))?;
            let is_whole = tag.rsplit('.').next() != Some(analysis.compilation.sources.text(reference.span));
            is_whole.then(|| Spelling { location: locate(analysis, reference.span), within_tag: Some((tag, part)) })
        });
        spelled.collect()
    }

    pub(super) fn all_references(&self) -> impl Iterator<Item = (&Analysis, &Reference)> {
        let mut visited = FxHashSet::default();
        let findings = self.analyses().iter().flat_map(|analysis| analysis.findings().map(move |it| (analysis, it)));
        findings
            .filter(move |&(_, findings)| visited.insert(std::ptr::from_ref(findings)))
            .flat_map(|(analysis, findings)| findings.references.iter().map(move |reference| (analysis, reference)))
    }
}
