//! This module is the resource that a `.ledger` file loads as.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use godot::prelude::*;
use ledger_engine::{
    Ability, Action, Archetype, Catalog, Effect, Field, GameEvent, Link, Named, Pool, Stat, Subject, Table, Tag,
};

use crate::or_show_error;
use crate::records::{Writer, record};
use crate::rules::Rules;
use crate::space::Space;

/// These are the rules of a `.ledger` file, with the files that it includes and the sheets that it names.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct LedgerCatalog {
    path: String,
    rules: Option<Arc<Rules>>,
}

impl LedgerCatalog {
    pub fn at(path: String) -> Gd<Self> {
        Gd::from_object(Self { path, rules: None })
    }

    /// Gives the rules, which are compiled when they are first needed. In the editor, its plugin shows their problems.
    pub fn rules(&mut self) -> Arc<Rules> {
        let compile = || {
            let rules = Rules::compile(&self.path);
            if !crate::is_in_editor() {
                rules.show_problems();
            }
            Arc::new(rules)
        };
        self.rules.get_or_insert_with(compile).clone()
    }

    /// Has the rules compiled again if one of their files has changed.
    pub fn refresh(&mut self) {
        self.rules.take_if(|rules| rules.is_stale());
    }

    fn read<T: Default>(&mut self, read: impl FnOnce(&Catalog) -> Result<T>) -> T {
        or_show_error(self.rules().compiled.as_ref().ok().context("the rules have errors").and_then(read))
    }
}

#[godot_api]
impl LedgerCatalog {
    /// Gives each error as `path:line:column: message`. There are none if the rules compile.
    #[func]
    pub fn get_errors(&mut self) -> PackedStringArray {
        self.rules()
            .compiled
            .as_ref()
            .err()
            .iter()
            .flat_map(|failure| &failure.errors)
            .map(|error| GString::from(&error.to_string()))
            .collect()
    }

    /// Gives the number of ticks in a second.
    #[func]
    fn get_rate(&mut self) -> i64 {
        self.read(|catalog| Ok(catalog.rate().into()))
    }

    /// Gives a hash of the rules, for peers to compare within one release.
    #[func]
    fn get_fingerprint(&mut self) -> String {
        self.read(|catalog| Ok(format!("{:016x}", catalog.fingerprint())))
    }

    /// Gives every name of one kind, such as `"ability"`, in catalog order.
    #[func]
    fn get_names(&mut self, kind: String) -> PackedStringArray {
        self.read(|catalog| {
            let names = match kind.as_str() {
                "stat" => names::<Stat>(catalog),
                "pool" => names::<Pool>(catalog),
                "link" => names::<Link>(catalog),
                "tag" => names::<Tag>(catalog),
                "effect" => names::<Effect>(catalog),
                "ability" => names::<Ability>(catalog),
                "archetype" => names::<Archetype>(catalog),
                "event" => names::<GameEvent>(catalog),
                "field" => names::<Field>(catalog),
                "table" => names::<Table>(catalog),
                "action" => names::<Action>(catalog),
                _ => bail!("`{kind}` is no kind of name"),
            };
            Ok(names.into_iter().map(GString::from).collect())
        })
    }

    /// Gives what to show a player of an ability, an effect or an archetype: its row's key, or else its name.
    #[func]
    fn get_title(&mut self, name: String) -> String {
        self.read(|catalog| Ok(catalog.title(subject(catalog, &name)?)?.to_owned()))
    }

    /// Gives the tags of an ability, an effect or an archetype, with every tag above them.
    #[func]
    fn get_tags(&mut self, name: String) -> PackedStringArray {
        self.read(|catalog| Ok(Writer::new(catalog, Space::PLAIN).tags(&catalog.tags(subject(catalog, &name)?)?)))
    }

    /// Gives a table's rows in order, each with its `name`, its `key` as it was typed, and its `cells` by column.
    #[func]
    fn get_rows(&mut self, table: String) -> VarArray {
        self.read(|catalog| {
            let (rows, writer) = (catalog.rows(catalog.table(&table)?)?, Writer::new(catalog, Space::PLAIN));
            Ok(rows
                .iter()
                .map(|row| record! { name: *row.name, key: *row.key, cells: writer.values(&row.cells) }.to_variant())
                .collect())
        })
    }
}

pub fn names<H: Named>(catalog: &Catalog) -> Vec<&str> {
    catalog.all::<H>().filter_map(|handle| catalog.name(handle).ok()).collect()
}

/// Looks up an ability, an effect or an archetype.
pub fn subject(catalog: &Catalog, name: &str) -> Result<Subject> {
    let found = catalog.ability(name).map(Subject::from).or_else(|_| catalog.effect(name).map(Subject::from));
    let found = found.or_else(|_| catalog.archetype(name).map(Subject::from));
    found.ok().with_context(|| format!("there is no ability, effect or archetype named `{name}`"))
}
