//! This module reads a catalog and what it includes into one list of declarations.

use rustc_hash::FxHashMap;

use super::files::{Files, beside};
use super::findings::Findings;
use super::parsing::{ParseCache, ParsedFile, SharedLine};
use crate::syntax::sheet::{is_sheet, row_name};
use crate::syntax::tree::{Cells, Declaration, Name};
use crate::syntax::{Diagnostic, FileId, FileKind, FileText, MAX_FILE_BYTES, MAX_TOKENS, Source, Sources, Span};

const MAX_INCLUDE_DEPTH: usize = 64;
const MAX_FILES: usize = 10_000;
const MAX_CATALOG_BYTES: usize = 4 * MAX_FILE_BYTES;

/// A `Cursor` is where a line is being typed. The checker reads that line no further, and notes what is in reach there.
#[derive(Clone, Debug)]
pub struct Cursor {
    /// The file's [`Files::identity`].
    pub identity: String,
    pub offset: u32,
}

/// `Texts` holds the files of a compilation, in the order that they were read.
#[derive(Clone, Default)]
pub struct Texts {
    pub sources: Sources,
    /// Each file's [`Files::identity`].
    pub identities: Vec<String>,
}

impl Texts {
    /// Adds and parses a file. Returns its declarations and how many tokens it has.
    pub fn add(
        &mut self,
        source: Source,
        identity: String,
        kind: FileKind,
        (cursor, cache): (Option<&Cursor>, Option<&ParseCache>),
        findings: &mut Findings,
    ) -> (Vec<SharedLine>, u32) {
        let file = FileId(self.identities.len() as u32);
        let cursor = cursor.filter(|cursor| cursor.identity == identity).map(|cursor| cursor.offset);
        let parsed = match (cursor, cache) {
            (None, Some(cache)) => cache.parse(&identity, &source.text, file, kind),
            _ => ParsedFile::new(&source.text, file, kind, cursor),
        };
        parsed.typed.into_iter().for_each(|typed| findings.watch(typed));
        // This comes first, so that it is kept on a broken line too: the encoding may be what broke it.
        source.encoding_warning(file).into_iter().for_each(|warning| findings.add(warning));
        findings.add_syntax(parsed.diagnostics, parsed.broken_lines);
        self.sources.add(source);
        self.identities.push(identity);
        (parsed.lines, parsed.tokens)
    }
}

/// A `Loaded` is a catalog whose files have been read and parsed, but not yet checked.
#[derive(Default)]
pub struct Loaded {
    pub texts: Texts,
    /// In catalog order: an included file stands where its `include` does.
    pub declarations: Vec<SharedLine>,
    pub findings: Findings,
    /// The sheet that each path after a `from` names, by the place of that path.
    pub sheets: FxHashMap<Span, FileId>,
    /// Whether a file is missing, so that any name might have been declared.
    pub has_missing_file: bool,
    /// Whether it was read with a cursor, which may be in a play file.
    pub is_probed: bool,
}

/// Reads and parses a catalog. It fails, with the reason, only if the first file cannot be read.
pub fn load(path: &str, files: &dyn Files, cursor: Option<&Cursor>) -> Result<Loaded, String> {
    let text = files.read(path)?;
    let mut loader = Loader {
        files,
        cursor,
        loaded: Loaded { is_probed: cursor.is_some(), ..Loaded::default() },
        seen: FxHashMap::default(),
        tokens: 0,
        bytes: 0,
    };
    loader.add(path, files.identity(path), text, 0);
    Ok(loader.loaded)
}

/// Gives the path that an `include` or a `catalog` line names.
pub fn catalog_path(from: &str, named: &Name) -> Result<String, Diagnostic> {
    if FileKind::of(&named.text) == Some(FileKind::Ledger) {
        return Ok(beside(from, &named.text));
    }
    let error = Diagnostic::error(named.span, format!("`{}` is not a .ledger file", named.text));
    if is_sheet(&named.text) {
        let name = named.text.rsplit(['/', '\\']).next().and_then(|name| row_name(name.rsplit_once('.')?.0));
        let line = format!("table {}(Name: key) from \"{}\"", name.as_deref().unwrap_or("Items"), named.text);
        return Err(error.hint(format!("a sheet is read by a table, which lists its columns: `{line}`")));
    }
    let stem = named.text.strip_suffix(".play").unwrap_or(&named.text);
    Err(error.suggest(&format!("\"{stem}.ledger\"")))
}

pub fn unreadable(span: Span, path: &str, reason: &str) -> Diagnostic {
    Diagnostic::error(span, format!("cannot read `{path}`: {reason}"))
}

/// A `Loader` follows `include` lines, and counts what it has read against the limits.
struct Loader<'a> {
    files: &'a dyn Files,
    cursor: Option<&'a Cursor>,
    loaded: Loaded,
    seen: FxHashMap<String, FileId>,
    tokens: u32,
    bytes: usize,
}

impl Loader<'_> {
    /// Parses a file, and then each file that it includes.
    fn add(&mut self, path: &str, identity: String, text: FileText, depth: usize) -> FileId {
        let Loaded { texts, findings, .. } = &mut self.loaded;
        let file = FileId(texts.identities.len() as u32);
        self.seen.insert(identity.clone(), file);
        let source = Source::new(path.to_owned(), text);
        self.bytes += source.text.len();
        let (declarations, tokens) =
            texts.add(source, identity, FileKind::Ledger, (self.cursor, self.files.parse_cache()), findings);
        self.tokens += tokens;
        self.loaded.has_missing_file |= tokens > MAX_TOKENS;
        for line in declarations {
            match &line.kind {
                Declaration::Include(named) if named.text.is_empty() => self.loaded.has_missing_file = true,
                Declaration::Include(named) => match self.include(path, named, depth + 1) {
                    Ok(included) => self.loaded.findings.links.push((named.span, included)),
                    Err(error) => {
                        self.loaded.findings.add(error);
                        self.loaded.has_missing_file = true;
                    }
                },
                Declaration::Table { cells: Cells::Sheet(named), .. }
                | Declaration::Matrix { cells: Cells::Sheet(named), .. } => {
                    match self.sheet(path, named) {
                        Ok(sheet) => {
                            self.loaded.findings.links.push((named.span, sheet));
                            self.loaded.sheets.insert(named.span, sheet);
                        }
                        Err(error) => self.loaded.findings.add(error),
                    }
                    self.loaded.declarations.push(line);
                }
                _ => self.loaded.declarations.push(line),
            }
        }
        file
    }

    fn include(&mut self, from: &str, named: &Name, depth: usize) -> Result<FileId, Diagnostic> {
        let path = catalog_path(from, named)?;
        let identity = self.files.identity(&path);
        if let Some(&file) = self.seen.get(&identity) {
            return Ok(file);
        }
        if depth > MAX_INCLUDE_DEPTH {
            return Err(Diagnostic::error(named.span, format!("includes nest more than {MAX_INCLUDE_DEPTH} deep")));
        }
        let text = self.read(&path, named.span)?;
        Ok(self.add(&path, identity, text, depth))
    }

    /// Reads the sheet that a table or a matrix names.
    fn sheet(&mut self, from: &str, named: &Name) -> Result<FileId, Diagnostic> {
        if !is_sheet(&named.text) {
            let (stem, extension) = named.text.rsplit_once('.').unwrap_or((&named.text, ""));
            let is_workbook =
                ["xlsx", "xlsm", "xls", "ods", "numbers"].iter().any(|it| extension.eq_ignore_ascii_case(it));
            let what =
                if is_workbook { "is a workbook, not a sheet: save it as CSV" } else { "is not a .csv or .tsv file" };
            return Err(
                Diagnostic::error(named.span, format!("`{}` {what}", named.text)).suggest(&format!("\"{stem}.csv\""))
            );
        }
        let path = beside(from, &named.text);
        let identity = self.files.identity(&path);
        if let Some(&file) = self.seen.get(&identity) {
            return Ok(file);
        }
        let source = Source::new(path.clone(), self.read(&path, named.span)?);
        let Loaded { texts, findings, .. } = &mut self.loaded;
        let file = FileId(texts.identities.len() as u32);
        self.bytes += source.text.len();
        self.seen.insert(identity.clone(), file);
        source.encoding_warning(file).into_iter().for_each(|warning| findings.add(warning));
        texts.sources.add(source);
        texts.identities.push(identity);
        Ok(file)
    }

    /// Reads one more file, unless the catalog is past a limit already.
    fn read(&self, path: &str, named: Span) -> Result<FileText, Diagnostic> {
        let limit = if self.seen.len() >= MAX_FILES {
            format!("has more than the limit of {MAX_FILES} files")
        } else if self.tokens > MAX_TOKENS {
            format!("has more than the limit of {MAX_TOKENS} words and symbols")
        } else if self.bytes > MAX_CATALOG_BYTES {
            format!("is larger than the limit of {} MiB", MAX_CATALOG_BYTES >> 20)
        } else {
            return self.files.read(path).map_err(|reason| unreadable(named, path, &reason));
        };
        Err(Diagnostic::error(named, format!("the catalog {limit}")))
    }
}
