//! This module compiles rules for a game, and looks up the names in them.

use std::cell::RefCell;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use ledger_core::catalog::{Id, NameType};
use ledger_core::check::{Files, check};
use ledger_core::syntax::{FileText, decode};
use ledger_core::world::State;

use crate::handles::sealed::{Handle, Identity};
use crate::{
    Ability, Action, Archetype, CompileError, Diagnostic, Effect, Error, Field, GameEvent, Link, Named, NamedValues,
    Pool, Stat, Subject, Table, Tag, Tags, Value,
};

/// The name that a catalog compiled from one text goes by in messages.
const LONE_FILE: &str = "catalog.ledger";

/// A `Catalog` is compiled rules. It is cheap to clone, and worlds and threads can share it.
#[derive(Clone)]
pub struct Catalog {
    pub(crate) compiled: Arc<ledger_core::catalog::Catalog>,
    pub(crate) identity: Identity,
    warnings: Arc<[Diagnostic]>,
}

/// A `Row` is one row of a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// This is its name in the rules and in a [`Value::Name`], such as `IceFang`. With no `key` column it is its number.
    pub name: Arc<str>,
    /// This is its key as it was typed, such as `Ice Fang`.
    pub key: Arc<str>,
    /// This holds each column's name and value.
    pub cells: NamedValues,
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
        static COMPILED_SO_FAR: AtomicU32 = AtomicU32::new(0);
        let compilation = check(path, files);
        let (errors, warnings): (Vec<_>, Vec<_>) =
            compilation.diagnostics.into_iter().partition(|found| found.is_error());
        let describe = |found| Diagnostic::new(&compilation.sources, found);
        match compilation.catalog.filter(|_| errors.is_empty()) {
            Some(compiled) => {
                let identity =
                    Identity(NonZeroU32::MIN.saturating_add(COMPILED_SO_FAR.fetch_add(1, Ordering::Relaxed)));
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

    /// Gives a hash of the rules and their sheets, for peers to compare before they play together. Comments, layout and
    /// the folder that the files are in do not count. Compare it within one release.
    pub fn fingerprint(&self) -> u64 {
        self.compiled.fingerprint()
    }

    /// Gives the path of each file that was read, starting with the first.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.compiled.sources.iter().map(|(_, source)| source.path.as_str())
    }

    /// Gives every handle of one kind, in catalog order, as in `catalog.all::<Ability>()`.
    pub fn all<H: Named>(&self) -> impl ExactSizeIterator<Item = H> + use<H> {
        let identity = self.identity;
        (0..H::count(&self.compiled)).map(move |index| H::new(identity, H::Id::from_index(index)))
    }

    /// Gives the handle whose [`Named::index`] this is, if there is one.
    #[inline]
    pub fn nth<H: Named>(&self, index: usize) -> Option<H> {
        (index < H::count(&self.compiled)).then(|| H::new(self.identity, H::Id::from_index(index)))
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

    /// Looks up a `field`.
    pub fn field(&self, name: &str) -> Result<Field, Error> {
        self.find(name)
    }

    /// Looks up a `table`.
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        self.find(name)
    }

    /// Looks up an `action` that needs no `holder`.
    pub fn action(&self, name: &str) -> Result<Action, Error> {
        self.find(name)
    }

    /// Gives the name to show a player: the key of the row that it was declared from, such as `Ice Fang`, or else its name.
    pub fn title(&self, subject: impl Into<Subject>) -> Result<&str, Error> {
        let (name_type, index) = self.subject(subject.into())?;
        Ok(self.compiled.shown_name(name_type, index))
    }

    /// Gives the tags of an ability, an effect or an archetype.
    pub fn tags(&self, subject: impl Into<Subject>) -> Result<Tags, Error> {
        let tags = match subject.into() {
            Subject::Ability(ability) => &self.compiled.abilities[self.id(ability)?].tags,
            Subject::Effect(effect) => &self.compiled.effects[self.id(effect)?].tags,
            Subject::Archetype(archetype) => &self.compiled.archetypes[self.id(archetype)?].tags,
        };
        Ok(Tags::new(self.identity, &tags.0))
    }

    /// Gives a table's rows, in order.
    pub fn rows(&self, table: Table) -> Result<Vec<Row>, Error> {
        let (table, no_units) = (&self.compiled.tables[self.id(table)?], State::new(&self.compiled));
        let cells = |row| {
            (0..).zip(&table.columns).map(move |(index, column)| (&column.name.text, &table.cell(row, index).value))
        };
        let row = |(index, row): (u32, &ledger_core::catalog::Row)| Row {
            name: row.name.text.clone(),
            key: row.key.clone(),
            cells: cells(index)
                .map(|(name, value)| (name.clone(), Value::of(&no_units.export(&self.compiled, value))))
                .collect(),
        };
        Ok((0..).zip(&table.rows.list).map(row).collect())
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

    pub(crate) fn subject(&self, subject: Subject) -> Result<(NameType, u32), Error> {
        Ok(match subject {
            Subject::Ability(ability) => (NameType::Ability, self.id(ability)?.0),
            Subject::Effect(effect) => (NameType::Effect, self.id(effect)?.0),
            Subject::Archetype(archetype) => (NameType::Archetype, self.id(archetype)?.0),
        })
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
        let paths: Vec<&str> = self.files().collect();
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
