//! This module compiles rules for a game, and looks up the names in them.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ledger_core::check::{Files, check};
use ledger_core::syntax::{FileText, decode};

use crate::handles::sealed::{Handle, Identity};
use crate::{Ability, Archetype, CompileError, Diagnostic, Effect, Error, GameEvent, Link, Named, Pool, Stat, Tag};

/// The name that a catalog compiled from one text goes by in messages.
const LONE_FILE: &str = "catalog.ledger";

/// A `Catalog` is compiled rules. It is cheap to clone, and worlds and threads can share it.
#[derive(Clone)]
pub struct Catalog {
    pub(crate) compiled: Arc<ledger_core::catalog::Catalog>,
    pub(crate) identity: Identity,
    warnings: Arc<[Diagnostic]>,
}

impl Catalog {
    /// Compiles the text of a `.ledger` file that includes no other.
    pub fn compile(source: &str) -> Result<Self, CompileError> {
        let no_includes = "a catalog compiled from one text cannot include files";
        Self::compile_files(LONE_FILE, |path| if path == LONE_FILE { Ok(source) } else { Err(no_includes) })
    }

    /// Compiles the file at `path` with the files that it includes and the sheets that it names. `read` gives a file's bytes.
    ///
    /// A file that is neither UTF-8 nor UTF-16 is read in a guessed encoding, which one of the [warnings](Self::warnings)
    /// names.
    ///
    /// ```no_run
    /// let catalog = ledger_engine::Catalog::compile_files("rules/game.ledger", |path| std::fs::read(path))?;
    /// # Ok::<(), ledger_engine::CompileError>(())
    /// ```
    pub fn compile_files<Bytes: AsRef<[u8]>, Cause: fmt::Display>(
        path: &str,
        mut read: impl FnMut(&str) -> Result<Bytes, Cause>,
    ) -> Result<Self, CompileError> {
        let mut read = |path: &str| {
            let bytes = read(path).map_err(|cause| cause.to_string())?;
            decode(bytes.as_ref()).map_err(|cause| cause.to_string())
        };
        Self::compile_with(path, &Reader(RefCell::new(&mut read)))
    }

    fn compile_with(path: &str, files: &dyn Files) -> Result<Self, CompileError> {
        static COMPILED_SO_FAR: AtomicU64 = AtomicU64::new(0);
        let compilation = check(path, files);
        let (errors, warnings): (Vec<_>, Vec<_>) =
            compilation.diagnostics.into_iter().partition(|found| found.is_error());
        let describe = |found| Diagnostic::new(&compilation.sources, found);
        match compilation.catalog.filter(|_| errors.is_empty()) {
            Some(compiled) => {
                let identity = Identity(COMPILED_SO_FAR.fetch_add(1, Ordering::Relaxed));
                Ok(Self { compiled, identity, warnings: warnings.into_iter().map(describe).collect() })
            }
            None => Err(CompileError { errors: errors.into_iter().map(describe).collect() }),
        }
    }

    /// Gives what compiles but is likely a mistake.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Gives the number of ticks in a second.
    pub fn rate(&self) -> u32 {
        self.compiled.rate
    }

    /// Looks up a `stat`.
    pub fn stat(&self, name: &str) -> Result<Stat, Error> {
        self.find(name)
    }

    /// Looks up a `pool`.
    pub fn pool(&self, name: &str) -> Result<Pool, Error> {
        self.find(name)
    }

    /// Looks up a `link`.
    pub fn link(&self, name: &str) -> Result<Link, Error> {
        self.find(name)
    }

    /// Looks up a tag by its full name, such as `Element.Fire`.
    pub fn tag(&self, name: &str) -> Result<Tag, Error> {
        self.find(name)
    }

    /// Looks up an `effect`.
    pub fn effect(&self, name: &str) -> Result<Effect, Error> {
        self.find(name)
    }

    /// Looks up an `ability`.
    pub fn ability(&self, name: &str) -> Result<Ability, Error> {
        self.find(name)
    }

    /// Looks up an `archetype`.
    pub fn archetype(&self, name: &str) -> Result<Archetype, Error> {
        self.find(name)
    }

    /// Looks up an `event` of the game's own.
    pub fn event(&self, name: &str) -> Result<GameEvent, Error> {
        self.find(name)
    }

    /// Gives the name that a handle stands for.
    pub fn name<H: Named>(&self, handle: H) -> Result<&str, Error> {
        Ok(H::name(&self.compiled, self.id(handle)?))
    }

    fn find<H: Handle>(&self, name: &str) -> Result<H, Error> {
        let id =
            H::find(&self.compiled, name).ok_or_else(|| Error::UnknownName { kind: H::KIND, name: name.to_owned() })?;
        Ok(H::new(self.identity, id))
    }

    /// Gives the id inside a handle, or an error if another catalog made the handle.
    #[inline]
    pub(crate) fn id<H: Handle>(&self, handle: H) -> Result<H::Id, Error> {
        match handle.parts() {
            (identity, id) if identity == self.identity => Ok(id),
            _ => Err(Error::OtherCatalog),
        }
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths: Vec<&str> = self.compiled.sources.iter().map(|(_, source)| source.path.as_str()).collect();
        f.debug_struct("Catalog").field("files", &paths).finish_non_exhaustive()
    }
}

/// This is a host's function for reading files, with their bytes decoded.
type ReadText<'a> = dyn FnMut(&str) -> Result<FileText, String> + 'a;

/// A `Reader` lets the checker, which reads through a shared reference, call a host's `FnMut`.
struct Reader<'a>(RefCell<&'a mut ReadText<'a>>);

impl Files for Reader<'_> {
    fn read(&self, path: &str) -> Result<FileText, String> {
        self.0.borrow_mut()(path)
    }
}
