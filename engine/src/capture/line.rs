//! Writes a command as a line of a play.
//!
//! Which line first names a unit is not known until the older lines have been dropped. So a unit's name is kept between
//! marks, and [`Names`] declares it when the capture is read.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};

use ledger_core::catalog::{ArchetypeId, Catalog, Name, NameType, TagId, Value};
use ledger_core::number::{Number, Point};
use ledger_core::syntax::{MAX_NAME_BYTES, token};
use ledger_core::world::{UnitRef, World};

/// This stands on each side of a unit's name.
const MARK: char = '\u{1}';
/// This stands before the name in a `make`, which declares it.
const NEW: char = '\u{2}';

/// A line is being added to the end of a text. Each method adds a piece, after a space.
pub struct Line<'a> {
    pub catalog: &'a Catalog,
    world: &'a World,
    text: &'a mut String,
    /// This says whether the next piece needs no space before it.
    is_joined: bool,
    /// This says whether a play could say all that it has been given.
    is_exact: bool,
}

impl<'a> Line<'a> {
    pub fn new(world: &'a World, text: &'a mut String) -> Self {
        Self { catalog: &world.catalog, world, text, is_joined: true, is_exact: true }
    }

    /// Ends the line, and says whether it does what the command does.
    pub fn end(&mut self) -> bool {
        self.text.push('\n');
        self.is_exact
    }

    /// Gives up on the line unless this holds.
    pub fn only_if(&mut self, is_exact: bool) -> &mut Self {
        self.is_exact &= is_exact;
        self
    }

    /// Gives up on the line if the catalog has given the word `facing` to something else.
    pub fn needs_facing(&mut self) -> &mut Self {
        self.only_if(!is_declared(self.catalog, "facing"))
    }

    pub fn word(&mut self, word: impl Display) -> &mut Self {
        let space = if std::mem::take(&mut self.is_joined) { "" } else { " " };
        _ = write!(self.text, "{space}{word}");
        self
    }

    pub fn words(&mut self, words: impl IntoIterator<Item: Display>) -> &mut Self {
        words.into_iter().fold(self, Self::word)
    }

    pub fn name(&mut self, find: impl FnOnce(&'a Catalog) -> &'a Name) -> &mut Self {
        self.word(find(self.catalog))
    }

    /// Adds the tags that no other is below, since a line's tags bring those above them.
    pub fn tags(&mut self, tags: &[TagId]) -> &mut Self {
        let catalog = self.catalog;
        let is_lowest = |tag: &&TagId| tags.iter().all(|&other| catalog.names.tag_parents[other] != Some(**tag));
        self.words(tags.iter().filter(is_lowest).map(|&tag| &catalog.tags[tag]))
    }

    pub fn unit(&mut self, unit: UnitRef) -> &mut Self {
        let (catalog, archetype) = (self.catalog, self.world.state.unit(unit).archetype);
        self.word(MARK);
        write_name(self.text, catalog, archetype, unit.number.0.get());
        self.text.push(MARK);
        self
    }

    /// Adds the name of the unit that is about to be made.
    pub fn new_unit(&mut self, archetype: ArchetypeId) -> &mut Self {
        self.word(format_args!("{MARK}{NEW}"));
        write_name(self.text, self.catalog, archetype, self.world.state.units_made.saturating_add(1));
        self.text.push(MARK);
        self
    }

    pub fn units(&mut self, units: &[UnitRef]) -> &mut Self {
        self.separated(units, |line, &unit| line.unit(unit))
    }

    pub fn source(&mut self, source: Option<UnitRef>) -> &mut Self {
        source.into_iter().fold(self, |line, source| line.word("from").unit(source))
    }

    pub fn point(&mut self, Point { x, y, z }: Point) -> &mut Self {
        match z {
            Number::ZERO => self.word(format_args!("point({x}, {y})")),
            _ => self.word(format_args!("point({x}, {y}, {z})")),
        }
    }

    /// Adds a keyword and a duration, if there is one.
    pub fn ticks_after(&mut self, keyword: &str, ticks: Option<Number>) -> &mut Self {
        ticks.into_iter().fold(self, |line, ticks| line.word(format_args!("{keyword} {ticks}t")))
    }

    /// Adds a text. The language has no escapes, and reads some characters as others.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let is_plain = !text.contains(|c: char| c == '"' || c == '»' || c.is_control()) && token::plain(text) == text;
        self.only_if(is_plain).word(format_args!("\"{text}\""))
    }

    pub fn value(&mut self, value: &Value) -> &mut Self {
        let catalog = self.catalog;
        match *value {
            Value::Number(number) => self.word(number),
            Value::Duration(ticks) => self.word(format_args!("{ticks}t")),
            Value::Truth(truth) => self.word(truth),
            Value::Text(ref text) => self.text(text),
            Value::Unit(Some(unit)) => self.unit(unit),
            Value::Unit(None) | Value::Name(_, None) => self.word("none"),
            Value::Group(ref units) => self.open("[").units(units).close(']'),
            Value::Point(point) => self.only_if(point.is_some()).point(point.unwrap_or_default()),
            Value::Name(NameType::Row(table), Some(row)) => {
                let (table, name) = (&catalog.tables[table].name, &catalog.name_of(NameType::Row(table), row).text);
                match token::is_name(name) {
                    true => self.word(format_args!("{table}.{name}")),
                    false => self.word(format_args!("{table}[{}]", row + 1)),
                }
            }
            Value::Name(name_type, Some(index)) => self.word(catalog.name_of(name_type, index)),
            Value::List(_, ref members) => self.open("[").separated(members, Self::value).close(']'),
        }
    }

    /// Adds a `with`, unless it would be empty. Of two values for one name it keeps the last, which is the one that counts.
    pub fn bindings<'v>(&mut self, bindings: impl Iterator<Item = (&'v str, &'v Value)>) -> &mut Self {
        let (mut bindings, mut seen): (Vec<_>, _) = (bindings.collect(), BTreeSet::new());
        bindings.reverse();
        bindings.retain(|&(name, _)| seen.insert(name));
        bindings.reverse();
        self.words((!bindings.is_empty()).then_some("with")).separated(&bindings, |line, &(name, value)| {
            line.only_if(token::is_name(name) && name.len() <= MAX_NAME_BYTES).word(name).word("=").value(value)
        })
    }

    /// Adds the brackets of a call, unless they would be empty.
    pub fn arguments(&mut self, values: &[Value]) -> &mut Self {
        self.is_joined = !values.is_empty();
        if values.is_empty() { self } else { self.open("(").separated(values, Self::value).close(')') }
    }

    /// Adds some items, with commas between them.
    pub fn separated<T>(&mut self, items: &[T], write: impl for<'l> Fn(&'l mut Self, &T) -> &'l mut Self) -> &mut Self {
        for (index, item) in items.iter().enumerate() {
            self.text.extend((index > 0).then_some(','));
            write(self, item);
        }
        self
    }

    fn open(&mut self, bracket: &str) -> &mut Self {
        self.word(bracket).is_joined = true;
        self
    }

    fn close(&mut self, bracket: char) -> &mut Self {
        self.text.push(bracket);
        self.is_joined = false;
        self
    }
}

/// Gives the name that a line has for a unit.
pub fn name_of_unit(world: &World, unit: UnitRef) -> String {
    let mut name = String::new();
    write_name(&mut name, &world.catalog, world.state.unit(unit).archetype, unit.number.0.get());
    name
}

/// Writes a name such as `wolf_12`, with as many `_` after it as keep it from hiding one of the catalog's.
fn write_name(text: &mut String, catalog: &Catalog, archetype: ArchetypeId, number: u32) {
    let (start, mut letters) = (text.len(), catalog.archetypes[archetype].name.text.chars().take(32));
    text.extend(letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters));
    _ = write!(text, "_{number}");
    while is_declared(catalog, &text[start..]) {
        text.push('_');
    }
}

fn is_declared(catalog: &Catalog, name: &str) -> bool {
    let names = &catalog.names;
    let kinds = [NameType::Tag, NameType::Effect, NameType::Ability, NameType::Archetype];
    names.stats.contains_key(name)
        || names.pools.contains_key(name)
        || names.links.contains_key(name)
        || names.fields.contains_key(name)
        || kinds.into_iter().any(|kind| catalog.find_name(kind, name).is_some())
}

/// These are the names that a capture has declared so far.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// Adds a `let` for a unit to a play, unless it has its name already.
    pub fn declare(&mut self, name: &str, play: &mut String) {
        if !self.0.contains(name) {
            let number = name.trim_end_matches('_').rsplit('_').next().unwrap_or_default();
            _ = writeln!(play, "  let {name} = unit({number})");
            self.0.insert(name.to_owned());
        }
    }

    /// Declares each unit that a line is the first to name, and gives the line without its marks.
    pub fn resolve(&mut self, line: &str, play: &mut String) -> String {
        for name in line.split(MARK).skip(1).step_by(2) {
            match name.strip_prefix(NEW) {
                Some(made) => _ = self.0.insert(made.to_owned()),
                None => self.declare(name, play),
            }
        }
        line.replace([MARK, NEW], "")
    }
}
