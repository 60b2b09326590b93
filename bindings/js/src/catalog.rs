//! This module compiles catalogs for JavaScript, and keeps the handles that it looks up.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use ledger_engine::{Catalog, Error, Named};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::Result;
use crate::json;

/// This table holds the handles that JavaScript has looked up in one catalog. JavaScript knows each by its index.
#[derive(Clone, Default)]
pub struct Handles(Rc<RefCell<Vec<Box<dyn Any>>>>);

impl Handles {
    pub fn get<H: Named + 'static>(&self, index: u32) -> Result<H> {
        let handle = self.0.borrow().get(index as usize).and_then(|handle| handle.downcast_ref().copied());
        Ok(handle.ok_or(Error::OtherCatalog)?)
    }

    fn add(&self, handle: impl Named + 'static) -> u32 {
        let mut handles = self.0.borrow_mut();
        handles.push(Box::new(handle));
        handles.len() as u32 - 1
    }
}

/// A `RawCatalog` is the wasm side of the package's `Catalog`.
#[wasm_bindgen]
pub struct RawCatalog {
    pub(crate) catalog: Catalog,
    pub(crate) handles: Handles,
}

#[wasm_bindgen]
impl RawCatalog {
    pub fn compile(source: &str) -> Result<Self> {
        Ok(Self::new(Catalog::compile(source)?))
    }

    pub fn warnings(&self) -> String {
        json::diagnostics(self.catalog.warnings()).to_string()
    }

    pub fn rate(&self) -> u32 {
        self.catalog.rate()
    }

    /// Looks up a name of some kind, such as `stat`, and gives its handle's index.
    pub fn look_up(&self, kind: &str, name: &str) -> Result<u32> {
        let Self { catalog, handles } = self;
        Ok(match kind {
            "stat" => handles.add(catalog.stat(name)?),
            "pool" => handles.add(catalog.pool(name)?),
            "link" => handles.add(catalog.link(name)?),
            "tag" => handles.add(catalog.tag(name)?),
            "effect" => handles.add(catalog.effect(name)?),
            "ability" => handles.add(catalog.ability(name)?),
            "archetype" => handles.add(catalog.archetype(name)?),
            _ => handles.add(catalog.event(name)?),
        })
    }

    fn new(catalog: Catalog) -> Self {
        Self { catalog, handles: Handles::default() }
    }
}

/// A `RawFiles` holds the files of a catalog that have been read so far. JavaScript reads files asynchronously and the
/// compiler cannot wait, so it is run again until it asks for nothing new.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawFiles {
    known: BTreeMap<String, std::result::Result<Vec<u8>, String>>,
    wanted: Vec<String>,
}

#[wasm_bindgen]
impl RawFiles {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: String, bytes: Vec<u8>) {
        self.known.insert(path, Ok(bytes));
    }

    pub fn add_unreadable(&mut self, path: String, cause: String) {
        self.known.insert(path, Err(cause));
    }

    /// Compiles the catalog, or gives nothing if it names files that have not been added yet.
    pub fn compile(&mut self, path: &str) -> Result<Option<RawCatalog>> {
        let Self { known, wanted } = self;
        let compiled = Catalog::compile_files(path, |path| match known.get(path) {
            Some(file) => file.as_deref().map_err(String::as_str),
            None => {
                wanted.push(path.to_owned());
                Err("not read yet")
            }
        });
        Ok(if wanted.is_empty() { Some(RawCatalog::new(compiled?)) } else { None })
    }

    /// Gives the paths that the last compilation asked for and did not have.
    pub fn take_wanted(&mut self) -> Vec<String> {
        std::mem::take(&mut self.wanted)
    }
}
