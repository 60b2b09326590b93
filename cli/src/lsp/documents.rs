//! This module keeps the files that the editor has open, reads the rest from disk, and finds which belong together.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use ledger_core::check::{Files, ParseCache};
use ledger_core::syntax::sheet::is_sheet;
use ledger_core::syntax::{AssumedEncoding, FileKind, FileText, Source};
use ledger_tools::ide::{Analyses, Workspace, named_paths};
use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri, WorkspaceFoldersChangeEvent};

use super::convert;
use crate::disk::Disk;
use crate::paths::is_skipped;

/// How many entries are looked at in the search for files that name the open ones. A game's folder can be vast.
const MAX_ENTRIES: usize = 200_000;

/// A `Document` is a file that the editor has open, with the text that it has there.
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub source: Rc<Source>,
    /// This is what a build would assume of the saved file, whatever the editor has made of it.
    assumed_encoding: Option<AssumedEncoding>,
}

impl Document {
    /// Tells whether it can be checked. A view such as `git:` shows a file away from the files that it names.
    pub fn is_checked(&self) -> bool {
        ["file:", "untitled:"].iter().any(|scheme| self.uri.as_str().starts_with(scheme))
    }
}

/// `Documents` is the file system as the editor sees it: an open file's text takes the place of the saved one.
#[derive(Default)]
pub struct Documents {
    folders: Vec<String>,
    /// The key is the file's identity.
    open: BTreeMap<String, Document>,
    /// These are the source files that a search of the disk found.
    on_disk: OnceCell<Vec<String>>,
    /// For each file, by identity, the identities of the files that it names.
    named: RefCell<HashMap<String, Vec<String>>>,
    /// This holds what checking has found since the last change, by the paths that were checked together.
    analyses: RefCell<HashMap<Vec<String>, Analyses>>,
    /// These are the analyses from before it. Freeing them is slow, so that waits until no answer is due.
    outdated: RefCell<Vec<Analyses>>,
    parses: ParseCache,
    /// These are the identities of paths, which are slow to find.
    identities: RefCell<HashMap<String, String>>,
    /// This holds each file that has been read from disk, as it was. All that is kept above rests on these.
    stamps: RefCell<HashMap<String, Stamp>>,
}

/// A stamp is a file's length and the time of its last change, if it exists.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(path: &str) -> Stamp {
    std::fs::metadata(path).ok().map(|facts| (facts.len(), facts.modified().ok()))
}

impl Documents {
    pub fn new(folders: Vec<String>) -> Self {
        Self { folders, ..Self::default() }
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        // A file that was never saved has no ending to tell its kind by.
        let is_play =
            FileKind::of(item.uri.path().as_str()) == Some(FileKind::Play) || item.language_id.ends_with("play");
        let is_a_sheet = is_sheet(item.uri.path().as_str()) || ["csv", "tsv"].contains(&item.language_id.as_str());
        let ending = if is_a_sheet {
            "csv"
        } else if is_play {
            "play"
        } else {
            "ledger"
        };
        let path = convert::path(item.uri.as_str()).unwrap_or_else(|| format!("{}.{ending}", item.uri.as_str()));
        self.open.retain(|_, document| document.uri != item.uri);
        let source = Rc::new(Source::new(path.clone(), item.text));
        let document = Document { uri: item.uri, version: item.version, source, assumed_encoding: None };
        self.open.insert(self.identity(&path), document);
        self.refresh_from_disk();
    }

    pub fn change(&mut self, change: DidChangeTextDocumentParams) {
        let uri = change.text_document.uri;
        let Some((identity, document)) = self.open.iter_mut().find(|(_, document)| document.uri == uri) else { return };
        for edit in change.content_changes {
            let old = &document.source;
            let text =
                match edit.range.map(|range| [range.start, range.end].map(|it| convert::offset(old, it) as usize)) {
                    Some([start, end]) => [&old.text[..start], &edit.text, &old.text[end.max(start)..]].concat(),
                    None => edit.text,
                };
            document.source = Rc::new(Source::new(old.path.clone(), text));
        }
        document.version = change.text_document.version;
        self.named.get_mut().remove(identity);
        self.outdate_analyses();
    }

    pub fn close(&mut self, uri: &Uri) {
        self.open.retain(|_, document| document.uri != *uri);
        self.refresh_from_disk();
    }

    pub fn change_folders(&mut self, change: &WorkspaceFoldersChangeEvent) {
        let [added, removed] = [&change.added, &change.removed]
            .map(|folders| folders.iter().filter_map(|folder| convert::path(folder.uri.as_str())).collect::<Vec<_>>());
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added);
        self.refresh_from_disk();
    }

    /// Forgets which files are on disk and what they name, and looks at the saved copy of each open file again.
    pub fn refresh_from_disk(&mut self) {
        self.on_disk.take();
        self.forget_files();
        for mut document in std::mem::take(&mut self.open).into_values() {
            document.assumed_encoding = Disk.read(&document.source.path).ok().and_then(|file| file.assumed_encoding);
            // Saving a new file gives it a real path.
            self.open.insert(self.identity(&document.source.path), document);
        }
    }

    fn outdate_analyses(&self) {
        self.outdated.borrow_mut().extend(self.analyses.take().into_values());
    }

    /// Forgets all that was learnt by reading files.
    fn forget_files(&self) {
        self.outdate_analyses();
        self.named.take();
        self.identities.take();
        self.parses.clear();
        self.stamps.take();
    }

    pub fn free_outdated(&mut self) {
        self.outdated.get_mut().clear();
        self.analyses.get_mut().values().for_each(Analyses::free_spent);
    }

    pub fn all_open(&self) -> impl Iterator<Item = &Document> {
        self.open.values()
    }

    pub fn by_path(&self, path: &str) -> Option<&Document> {
        self.open.get(&self.identity(path))
    }

    pub fn by_uri(&self, uri: &Uri) -> Result<Rc<Source>, String> {
        match self.open.values().find(|document| document.uri == *uri) {
            Some(document) => Ok(document.source.clone()),
            None => self.source(&convert::path(uri.as_str()).ok_or("the document is not open")?),
        }
    }

    pub fn source(&self, path: &str) -> Result<Rc<Source>, String> {
        match self.by_path(path) {
            Some(document) => Ok(document.source.clone()),
            None => Ok(Rc::new(Source::new(path.to_owned(), Disk.read(path)?))),
        }
    }

    /// Gives a path's URI, in the editor's own spelling if it has the file open.
    pub fn uri(&self, path: &str) -> Option<Uri> {
        self.by_path(path).map_or_else(|| convert::uri(path), |document| Some(document.uri.clone()))
    }

    /// Asks about some files, with every file that is joined to them by lines that name files.
    pub fn with_workspace<T>(&self, paths: &[&str], ask: impl FnOnce(&Workspace) -> T) -> T {
        // Many editors report no change that is made outside them.
        if self.stamps.borrow().iter().any(|(path, then)| stamp(path) != *then) {
            self.forget_files();
        }
        let known = self.known(paths);
        let mut neighbours: HashMap<&str, Vec<&str>> = HashMap::new();
        let mut named = self.named.borrow_mut();
        for (identity, path) in known.iter().filter(|(_, path)| !is_sheet(path)) {
            named.entry(identity.clone()).or_insert_with(|| {
                let paths = named_paths(path, &self.read(path).unwrap_or_default().text);
                paths.iter().map(|path| self.identity(path)).collect()
            });
        }
        for (from, to) in named.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to))) {
            neighbours.entry(from).or_default().push(to);
            neighbours.entry(to).or_default().push(from);
        }
        let starts: Vec<String> = paths.iter().map(|path| self.identity(path)).collect();
        let (mut pending, mut joined): (Vec<&str>, _) = (starts.iter().map(String::as_str).collect(), BTreeSet::new());
        while let Some(identity) = pending.pop() {
            if joined.insert(identity) {
                pending.extend(neighbours.get(identity).into_iter().flatten());
            }
        }
        let paths: Vec<&str> = joined.iter().filter_map(|&identity| known.get(identity).map(String::as_str)).collect();
        let key = paths.iter().map(|&path| path.to_owned()).collect();
        let analyses = self.analyses.borrow_mut().entry(key).or_default().clone();
        ask(&Workspace::new(&paths, self).knowing(known.values().map(String::as_str).collect()).sharing(analyses))
    }

    /// Maps identities to paths, for the files on disk, the open ones, and those given.
    fn known(&self, paths: &[&str]) -> BTreeMap<String, String> {
        let on_disk = self.on_disk.get_or_init(|| self.search()).iter().map(String::as_str);
        let open =
            self.all_open().filter(|document| document.is_checked()).map(|document| document.source.path.as_str());
        on_disk.chain(open).chain(paths.iter().copied()).map(|path| (self.identity(path), path.to_owned())).collect()
    }

    /// Finds the files beside each open one, and those under the workspace's folders, nearest the top first.
    fn search(&self) -> Vec<String> {
        let beside = self.all_open().filter_map(|document| Path::new(&document.source.path).parent());
        let mut folders: Vec<(PathBuf, bool)> =
            beside.filter(|it| it.is_absolute()).map(|it| (it.to_owned(), false)).collect();
        folders.extend(self.folders.iter().map(|folder| (folder.into(), true)));
        folders.sort();
        folders.dedup();
        let (mut found, mut next, mut entries_left) = (Vec::new(), 0, MAX_ENTRIES);
        while let Some((folder, descends)) = folders.get(next).cloned() {
            next += 1;
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten().take(entries_left) {
                entries_left -= 1;
                let path = entry.path();
                // A link to a folder is not followed, so the search cannot loop.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.extend((descends && !is_skipped(&path)).then_some((path, true)));
                } else if let Some(text) =
                    path.to_str().filter(|text| (FileKind::of(text).is_some() || is_sheet(text)) && !is_skipped(&path))
                {
                    found.push(text.to_owned());
                }
            }
        }
        found
    }
}

impl Files for Documents {
    fn read(&self, path: &str) -> Result<FileText, String> {
        let Some(Document { source, assumed_encoding, .. }) = self.by_path(path) else {
            self.stamps.borrow_mut().entry(path.to_owned()).or_insert_with(|| stamp(path));
            return Disk.read(path);
        };
        Ok(FileText { text: source.text.clone(), assumed_encoding: *assumed_encoding })
    }

    fn identity(&self, path: &str) -> String {
        self.identities.borrow_mut().entry(path.to_owned()).or_insert_with(|| Disk.identity(path)).clone()
    }

    fn parse_cache(&self) -> Option<&ParseCache> {
        Some(&self.parses)
    }
}
