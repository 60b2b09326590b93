//! This module checks any number of files, compiling each catalog once.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Compilation;
use super::assemble::{CheckedCatalog, assemble};
use super::environment::{Environment, SymbolKind};
use super::files::Files;
use super::findings::Findings;
use super::load::{Cursor, Loaded, Texts, catalog_path, load, unreadable};
use super::parsing::{ParsedFile, SharedLine};
use super::recompile::Recompiler;
use super::routines::Routines;
use super::scripts;
use crate::catalog::Trace;
use crate::syntax::tree::{Declaration, Name};
use crate::syntax::{Diagnostic, FileId, FileKind, Source, Span};

/// An analysis is a compilation, with what an editor needs beside it.
pub struct Analysis {
    pub compilation: Compilation,
    /// This is each source's [`Files::identity`].
    pub identities: Vec<String>,
    catalog: Option<Rc<CheckedCatalog>>,
    /// These are the findings of the play file, if it is one.
    own: Findings,
    /// These are the formulas and the actions of the play file, if it is one.
    pub routines: Routines,
}

impl Analysis {
    pub fn environment(&self) -> Option<&Environment> {
        self.catalog.as_ref().map(|catalog| &catalog.environment)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Findings> {
        self.catalog.iter().map(|catalog| &catalog.findings).chain([&self.own])
    }

    fn new(path: &str, texts: Texts, catalog: Option<Rc<CheckedCatalog>>, own: Findings) -> Self {
        let all = catalog.iter().map(|catalog| &catalog.findings).chain([&own]);
        let mut diagnostics: Vec<_> = all.flat_map(Findings::diagnostics).cloned().collect();
        sort(&mut diagnostics);
        let compiled = catalog.as_ref().and_then(|catalog| catalog.catalog.clone());
        let compilation = Compilation {
            path: path.to_owned(),
            sources: texts.sources,
            diagnostics,
            catalog: compiled,
            plays: None,
            recompiler: None,
        };
        Self { compilation, identities: texts.identities, catalog, own, routines: Routines::default() }
    }

    /// Gives a place that is the same in every compilation that reads its file.
    pub fn place(&self, span: Span) -> (&str, u32) {
        (&self.identities[span.file.0 as usize], span.start)
    }
}

pub fn analyse_one(path: &str, files: &dyn Files, trace: Option<Arc<Trace>>) -> Analysis {
    Project { trace, ..Project::new(files) }.analyse(path, path)
}

/// A checker checks files as [`check`](super::check) does, but compiles a catalog once for all that name it.
pub struct Checker<'a>(Project<'a>);

impl<'a> Checker<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self(Project::new(files))
    }

    pub fn check(&mut self, path: &str) -> Compilation {
        self.0.analyse(path, path).compilation
    }
}

/// Checks files as one project, and gives an analysis for each path.
pub fn analyse(paths: &[&str], files: &dyn Files, cursor: Option<&Cursor>) -> Vec<Analysis> {
    let mut project = Project { cursor, ignores_spelling: true, ..Project::new(files) };
    let is_play = |path: &&str| FileKind::of(path) == Some(FileKind::Play);
    // Catalogs first, so that each goes by the path that it was given under.
    let given: Vec<&str> = paths.iter().copied().filter(|path| !is_play(path)).collect();
    let mut roots = project.load_roots(&given).into_iter();
    let analyse = |path: &&str| {
        let root = if is_play(path) { None } else { roots.next() };
        project.analyse(path, root.unwrap_or(path))
    };
    let mut analyses: Vec<_> = paths.iter().map(analyse).collect();
    if cursor.is_none() {
        warn_of_unused(&mut analyses);
    }

    let mut reported = FxHashSet::default();
    for Analysis { compilation, identities, .. } in &mut analyses {
        let key = |it: &Diagnostic| (identities[it.span.file.0 as usize].clone(), it.span.start, it.message.clone());
        compilation.diagnostics.retain(|diagnostic| reported.insert(key(diagnostic)));
    }
    analyses
}

/// A project holds the catalogs that have been compiled so far.
struct Project<'a> {
    files: &'a dyn Files,
    cursor: Option<&'a Cursor>,
    /// With one of these, catalogs are compiled with markers.
    trace: Option<Arc<Trace>>,
    /// This says whether two paths to one file share a compilation, which then names its files by the first.
    ignores_spelling: bool,
    /// These are kept by identity if so, and otherwise by path.
    catalogs: FxHashMap<String, Rc<CheckedCatalog>>,
}

impl<'a> Project<'a> {
    fn new(files: &'a dyn Files) -> Self {
        Self { files, cursor: None, trace: None, ignores_spelling: false, catalogs: FxHashMap::default() }
    }

    /// Compiles those of the paths that no other includes. Returns, for each path, the one that it is part of.
    fn load_roots<'p>(&mut self, paths: &[&'p str]) -> Vec<&'p str> {
        let mut owners: FxHashMap<String, usize> = FxHashMap::default();
        let mut loads: Vec<(usize, Loaded)> = Vec::new();
        let identities: Vec<String> = paths.iter().map(|path| self.files.identity(path)).collect();
        for (index, path) in paths.iter().enumerate() {
            if !owners.contains_key(&identities[index])
                && let Ok(loaded) = load(path, self.files, self.cursor)
            {
                owners.extend(loaded.texts.identities.iter().map(|identity| (identity.clone(), index)));
                loads.push((index, loaded));
                loads.retain(|(index, _)| owners[&identities[*index]] == *index);
            }
        }
        for (index, loaded) in loads {
            self.catalogs.insert(identities[index].clone(), Rc::new(assemble(loaded, self.trace.clone())));
        }
        identities
            .iter()
            .zip(paths)
            .map(|(identity, &path)| owners.get(identity).map_or(path, |&owner| paths[owner]))
            .collect()
    }

    fn catalog(&mut self, path: &str) -> Result<Rc<CheckedCatalog>, String> {
        let key = if self.ignores_spelling { self.files.identity(path) } else { path.to_owned() };
        if let Some(known) = self.catalogs.get(&key) {
            return Ok(known.clone());
        }
        let catalog = Rc::new(assemble(load(path, self.files, self.cursor)?, self.trace.clone()));
        self.catalogs.insert(key, catalog.clone());
        Ok(catalog)
    }

    /// Analyses one file. `root` is the file itself, or the catalog that includes it.
    fn analyse(&mut self, path: &str, root: &str) -> Analysis {
        let analysis = if FileKind::of(path) == Some(FileKind::Play) {
            self.files.read(path).map(|text| self.play(path, Source::new(path.to_owned(), text)))
        } else {
            self.catalog(root)
                .map(|catalog| Analysis::new(path, catalog.texts.clone(), Some(catalog), Findings::default()))
        };
        analysis.unwrap_or_else(|reason| {
            let (mut texts, mut findings) = (Texts::default(), Findings::default());
            let source = Source::new(path.to_owned(), String::new());
            texts.add(source, self.files.identity(path), FileKind::Ledger, (None, None), &mut findings);
            findings.add(unreadable(Span::default(), path, &reason));
            Analysis::new(path, texts, None, findings)
        })
    }

    /// Analyses a play file, with the catalog that it names.
    fn play(&mut self, path: &str, source: Source) -> Analysis {
        // The catalog's files take the first ids, so the play's own id is not known until they have been read.
        let named =
            catalog_lines(&ParsedFile::new(&source.text, FileId(0), FileKind::Play, None).lines).next().cloned();
        let catalog = named.filter(|named| !named.text.is_empty()).map(|named| {
            let path = catalog_path(path, &named)?;
            self.catalog(&path).map_err(|reason| unreadable(named.span, &path, &reason))
        });
        let (catalog, problem) = match catalog.transpose() {
            Ok(catalog) => (catalog, None),
            Err(problem) => (None, Some(problem)),
        };
        let mut texts = catalog.as_ref().map(|catalog| catalog.texts.clone()).unwrap_or_default();
        let (file, mut findings) = (FileId(texts.identities.len() as u32), Findings::default());
        let (lines, _) = texts.add(
            source,
            self.files.identity(path),
            FileKind::Play,
            (self.cursor, self.files.parse_cache()),
            &mut findings,
        );
        // With no catalog, the play is file 0, as it was when the problem was found.
        problem.into_iter().for_each(|problem| findings.add(problem));
        check_catalog_lines(&lines, path, file, &mut findings);

        let mut own = Routines::default();
        let plays = catalog.as_ref().and_then(|catalog| {
            if let Some(named) = catalog_lines(&lines).next()
                && catalog.texts.sources.get(FileId(0)).is_some_and(|source| source.text.trim().is_empty())
            {
                findings.add(Diagnostic::warning(named.span, format!("`{}` is empty", named.text)));
            }
            findings.links.extend(catalog_lines(&lines).next().map(|named| (named.span, FileId(0))));
            own = Routines::of_play(&lines, &texts.sources, &catalog.environment, &mut findings);
            let scripts = scripts::lower_all(&lines, &texts.sources, (&catalog.environment, &own), &mut findings);
            (catalog.catalog.is_some() && !findings.has_errors()).then_some(scripts)
        });
        let mut inputs = plays.iter().flatten().flat_map(|script| &script.trial).flat_map(|trial| &trial.inputs);
        let recompiler = catalog.as_ref().filter(|_| inputs.any(|input| input.site.is_some())).map(|catalog| {
            Recompiler { catalog: catalog.parsed.clone(), lines: lines.into(), sources: texts.sources.clone() }
        });
        let mut analysis = Analysis::new(path, texts, catalog, findings);
        analysis.compilation.recompiler = recompiler;
        (analysis.compilation.plays, analysis.routines) = (plays, own);
        analysis
    }
}

fn sort(diagnostics: &mut [Diagnostic]) {
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
}

fn catalog_lines(lines: &[SharedLine]) -> impl Iterator<Item = &Name> {
    lines.iter().filter_map(|line| match &line.kind {
        Declaration::Catalog(named) => Some(named),
        _ => None,
    })
}

fn check_catalog_lines(lines: &[SharedLine], path: &str, file: FileId, findings: &mut Findings) {
    let mut named = catalog_lines(lines);
    let Some(first) = named.next() else {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let quote = if stem.contains([' ', '#']) { "\"" } else { "" };
        let (line, start) = (format!("catalog {quote}{stem}.ledger{quote}"), Span { file, start: 0, end: 0 });
        let error = Diagnostic::error(start, "this file names no catalog")
            .hint(format!("start it with a line such as `{line}`"));
        return findings.add(error.fix(format!("Add `{line}`"), start, format!("{line}\n\n")));
    };
    for other in named {
        let error = Diagnostic::error(other.span, "a .play file has only one `catalog` line")
            .label(first.span, "the first is here");
        findings.add(error.hint("a catalog can `include` others"));
    }
}

/// Warns of stats, pools and effects that nothing uses. It looks only at a catalog whose plays all compile: a broken
/// line may be the one use.
fn warn_of_unused(analyses: &mut [Analysis]) {
    let mut used = FxHashSet::default();
    let mut plays_compile: FxHashMap<*const CheckedCatalog, bool> = FxHashMap::default();
    let mut visited = FxHashSet::default();
    for analysis in analyses.iter() {
        let Some(catalog) = &analysis.catalog else { continue };
        let of_catalog = visited.insert(Rc::as_ptr(catalog)).then_some(&catalog.findings);
        let references = of_catalog.into_iter().chain([&analysis.own]).flat_map(|findings| &findings.references);
        used.extend(references.filter(|it| it.span != it.declaration).map(|it| analysis.place(it.declaration)));
        if of_catalog.is_some() {
            let tables = catalog.environment.tables.values().filter(|table| !table.declares.is_empty());
            used.extend(tables.flat_map(|table| &table.rows.list).map(|row| analysis.place(row.name.span)));
        }
        if FileKind::of(&analysis.compilation.path) == Some(FileKind::Play) {
            *plays_compile.entry(Rc::as_ptr(catalog)).or_insert(true) &= analysis.compilation.plays.is_some();
        }
    }
    let warnings_for = |analysis: &Analysis| {
        let mut findings = Findings::default();
        let catalog =
            analysis.catalog.as_ref().filter(|catalog| plays_compile.remove(&Rc::as_ptr(catalog)) == Some(true))?;
        for kind in [SymbolKind::Stat, SymbolKind::Pool, SymbolKind::Effect] {
            for name in catalog.environment.names(kind).iter().filter(|name| !used.contains(&analysis.place(name.span)))
            {
                findings.add(Diagnostic::warning(name.span, format!("nothing uses the {} `{name}`", kind.name())));
            }
        }
        Some(findings)
    };
    let warnings: Vec<_> = analyses.iter().map(warnings_for).collect();
    for (analysis, findings) in analyses.iter_mut().zip(warnings) {
        analysis.compilation.diagnostics.extend(findings.iter().flat_map(Findings::diagnostics).cloned());
        sort(&mut analysis.compilation.diagnostics);
    }
}
