//! This module finds a name's definition and references, and renames it.

use std::collections::BTreeMap;

use ledger_core::check::{Analysis, Files, Reference};
use ledger_core::syntax::FileText;
use ledger_core::syntax::Span;
use ledger_core::syntax::keywords::RESERVED;
use ledger_core::syntax::token::is_name;
use rustc_hash::FxHashSet;

use super::{Location, TextEdit, View, Workspace, locate};

impl View<'_> {
    pub(super) fn reference_at(&self, offset: u32) -> Option<Reference> {
        let mut references = self.analysis.findings().flat_map(|findings| &findings.references);
        references.find(|reference| reference.span.file == self.file && reference.span.touches(offset)).copied()
    }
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
        let Some((view, reference)) = self.view(path).and_then(|view| Some((view, view.reference_at(offset)?))) else {
            return Vec::new();
        };
        // A file that two catalogs include may use a name that each declares for itself. Those are one name.
        let mut places = FxHashSet::from_iter([view.analysis.place(reference.declaration)]);
        let mut found = vec![locate(view.analysis, reference.declaration)];
        let mut known = 0;
        while known < found.len() {
            known = found.len();
            for (analysis, reference) in self.all_references() {
                let ends = [reference.span, reference.declaration];
                if ends.iter().any(|&span| places.contains(&analysis.place(span))) {
                    let new = ends.into_iter().filter(|&span| places.insert(analysis.place(span)));
                    found.extend(new.map(|span| locate(analysis, span)));
                }
            }
        }
        found[1..].sort();
        found
    }

    fn all_references(&self) -> impl Iterator<Item = (&Analysis, &Reference)> {
        let mut visited = FxHashSet::default();
        let findings = self.analyses().iter().flat_map(|analysis| analysis.findings().map(move |it| (analysis, it)));
        findings
            .filter(move |&(_, findings)| visited.insert(std::ptr::from_ref(findings)))
            .flat_map(|(analysis, findings)| findings.references.iter().map(move |reference| (analysis, reference)))
    }

    /// Gives the name at a place, if the project declares it. Of a dotted tag, it is one part.
    pub fn renamable(&self, path: &str, offset: u32) -> Option<Location> {
        let view = self.view(path)?;
        Some(locate(view.analysis, view.reference_at(offset)?.span))
    }

    /// Gives the edits that rename a name everywhere, or why that would change what the project means.
    pub fn rename(&self, path: &str, offset: u32, new_name: &str) -> Result<Vec<TextEdit>, String> {
        let mut locations = self.references(path, offset);
        if locations.is_empty() {
            return Err("there is no declared name here to rename".to_owned());
        } else if !is_name(new_name) {
            return Err(format!(
                "`{new_name}` is not a name: use letters, digits and `_`, and do not start with a digit"
            ));
        } else if RESERVED.contains(&new_name) {
            return Err(format!("`{new_name}` is a reserved word"));
        }
        locations.sort();

        // Trying it is the one sure test, since a name can clash, shadow, or be read as a keyword.
        let (edited, moved) = Edited::new(self.files, &locations, new_name)?;
        let after = Workspace::new(&self.paths, &edited);
        let mut found = after.references(&moved[0].path, moved[0].start);
        found.sort();
        let before = self.errors();
        let errors = after.errors();
        if errors.len() > before.len() {
            let new = errors.iter().find(|error| !before.contains(error)).unwrap_or(&errors[0]);
            return Err(format!("renaming it to `{new_name}` would cause an error: {new}"));
        } else if found != moved {
            return Err(format!("`{new_name}` already means something else where this name is used"));
        }
        Ok(locations.into_iter().map(|location| TextEdit { location, text: new_name.to_owned() }).collect())
    }

    fn errors(&self) -> Vec<&str> {
        let diagnostics = self.compilations().flat_map(|compilation| &compilation.diagnostics);
        diagnostics.filter(|diagnostic| diagnostic.is_error()).map(|error| error.message.as_str()).collect()
    }
}

/// These are some files with a name replaced.
struct Edited<'a> {
    files: &'a dyn Files,
    /// These are kept by identity.
    texts: BTreeMap<String, String>,
}

impl<'a> Edited<'a> {
    /// Takes the locations in order, and also gives where each ends up.
    fn new(files: &'a dyn Files, locations: &[Location], name: &str) -> Result<(Self, Vec<Location>), String> {
        let (mut texts, mut moved) = (BTreeMap::new(), Vec::new());
        for in_file in locations.chunk_by(|a, b| a.path == b.path) {
            let path = &in_file[0].path;
            let (old, mut new, mut copied) = (files.read(path)?.text, String::new(), 0);
            let changed = || format!("`{path}` changed while it was being read");
            for location in in_file {
                new.push_str(old.get(copied..location.start as usize).ok_or_else(changed)?);
                let start = new.len() as u32;
                new.push_str(name);
                moved.push(Location { path: path.clone(), start, end: new.len() as u32 });
                copied = location.end as usize;
            }
            new.push_str(old.get(copied..).ok_or_else(changed)?);
            texts.insert(files.identity(path), new);
        }
        Ok((Self { files, texts }, moved))
    }
}

impl Files for Edited<'_> {
    fn read(&self, path: &str) -> Result<FileText, String> {
        self.texts.get(&self.identity(path)).map_or_else(|| self.files.read(path), |text| Ok(text.clone().into()))
    }

    fn identity(&self, path: &str) -> String {
        self.files.identity(path)
    }
}
