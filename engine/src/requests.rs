//! The arguments of commands that have optional parts.

use smallvec::SmallVec;

use crate::{Archetype, Effect, Field, Link, Point, Pool, Stat, Tag, Unit, Value};

/// What follows `make`. An [`Archetype`] converts into one.
#[derive(Clone, Debug)]
#[must_use]
pub struct NewUnit {
    pub(crate) archetype: Archetype,
    pub(crate) position: Point,
    pub(crate) links: SmallVec<[(Link, Unit); 2]>,
    pub(crate) bases: SmallVec<[(Stat, f64); 2]>,
    pub(crate) pools: Vec<(Pool, f64)>,
    pub(crate) fields: Vec<(Field, Value)>,
    pub(crate) facing: f64,
}

impl NewUnit {
    /// At the origin, just as the archetype has it.
    pub fn new(archetype: Archetype) -> Self {
        Self {
            archetype,
            position: Point::default(),
            links: SmallVec::new(),
            bases: SmallVec::new(),
            pools: Vec::new(),
            fields: Vec::new(),
            facing: 0.0,
        }
    }

    /// Where it stands, which is also its home.
    pub fn at(self, position: impl Into<Point>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets a link.
    pub fn link(mut self, link: Link, to: Unit) -> Self {
        self.links.push((link, to));
        self
    }

    /// Replaces a stat's base.
    pub fn base(mut self, stat: Stat, value: f64) -> Self {
        self.bases.push((stat, value));
        self
    }

    /// Gives a pool its opening balance.
    pub fn pool(mut self, pool: Pool, value: f64) -> Self {
        self.pools.push((pool, value));
        self
    }

    /// Gives a field its opening value.
    pub fn field(mut self, field: Field, value: impl Into<Value>) -> Self {
        self.fields.push((field, value.into()));
        self
    }

    /// Which way it faces, in degrees.
    pub fn facing(self, degrees: f64) -> Self {
        Self { facing: degrees, ..self }
    }
}

impl From<Archetype> for NewUnit {
    fn from(archetype: Archetype) -> Self {
        Self::new(archetype)
    }
}

/// The amount of a `deal`, `heal` or `raise`, with its tags and source. An `f64` converts into one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Amount {
    pub(crate) value: f64,
    pub(crate) source: Option<Unit>,
    pub(crate) tags: SmallVec<[Tag; 2]>,
}

impl Amount {
    /// With no tags, from no one.
    #[inline]
    pub fn new(value: f64) -> Self {
        Self { value, source: None, tags: SmallVec::new() }
    }

    /// Who is credited with it.
    #[inline]
    pub fn source(self, source: Unit) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Adds a tag.
    #[inline]
    pub fn tag(mut self, tag: Tag) -> Self {
        self.tags.push(tag);
        self
    }
}

impl From<f64> for Amount {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value)
    }
}

/// A `Hit` is damage in several parts, as in `deal 100 Physical, 50 Fire as Attack`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Hit {
    pub(crate) parts: Vec<(f64, Vec<Tag>)>,
    pub(crate) source: Option<Unit>,
    pub(crate) shared_tags: Vec<Tag>,
}

impl Hit {
    /// With this first part, from no one.
    pub fn new(amount: f64, tags: impl IntoIterator<Item = Tag>) -> Self {
        Self { parts: Vec::new(), source: None, shared_tags: Vec::new() }.part(amount, tags)
    }

    /// Adds a part, with the tags that are its own.
    pub fn part(mut self, amount: f64, tags: impl IntoIterator<Item = Tag>) -> Self {
        self.parts.push((amount, tags.into_iter().collect()));
        self
    }

    /// Who is credited with it.
    pub fn source(self, source: Unit) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Adds a tag that every part has, as after `as`.
    pub fn tag(mut self, tag: Tag) -> Self {
        self.shared_tags.push(tag);
        self
    }
}

/// What follows `apply`. An [`Effect`] converts into one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Application {
    pub(crate) effect: Effect,
    pub(crate) stacks: u32,
    pub(crate) source: Option<Unit>,
    pub(crate) ticks: Option<u64>,
    pub(crate) values: Vec<(String, Value)>,
}

impl Application {
    /// One stack, from no one, for as long as the effect `lasts`.
    #[inline]
    pub fn new(effect: Effect) -> Self {
        Self { effect, stacks: 1, source: None, ticks: None, values: Vec::new() }
    }

    /// How many stacks. An effect that is neither `stack add` nor `stack separate` only ever holds one.
    #[inline]
    pub fn stacks(self, stacks: u32) -> Self {
        Self { stacks, ..self }
    }

    /// Who applies it.
    #[inline]
    pub fn source(self, source: Unit) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Replaces `lasts`.
    #[inline]
    pub fn for_ticks(self, ticks: u64) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    /// Replaces one of the effect's `let` values that is a number.
    pub fn with(self, name: &str, value: f64) -> Self {
        self.with_value(name, value)
    }

    /// Replaces one of the effect's `let` values, of any type.
    pub fn with_value(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.values.push((name.to_owned(), value.into()));
        self
    }
}

impl From<Effect> for Application {
    #[inline]
    fn from(effect: Effect) -> Self {
        Self::new(effect)
    }
}

/// What an ability is used at. A [`Unit`], an `Option<Unit>`, a slice of units and a point convert into one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Aim<'a> {
    /// No target is named.
    #[default]
    Nothing,
    /// One unit. For an ability with `target point`, where it stands now.
    Unit(Unit),
    /// Several units, the first being `target`.
    Units(&'a [Unit]),
    /// For an ability with `target point`.
    Point(Point),
}

impl From<Unit> for Aim<'_> {
    fn from(unit: Unit) -> Self {
        Self::Unit(unit)
    }
}

impl From<Option<Unit>> for Aim<'_> {
    fn from(unit: Option<Unit>) -> Self {
        unit.map_or(Self::Nothing, Self::Unit)
    }
}

impl<'a> From<&'a [Unit]> for Aim<'a> {
    fn from(units: &'a [Unit]) -> Self {
        Self::Units(units)
    }
}

impl From<Point> for Aim<'_> {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

impl From<[f64; 2]> for Aim<'_> {
    fn from(point: [f64; 2]) -> Self {
        Self::Point(point.into())
    }
}

impl From<[f64; 3]> for Aim<'_> {
    fn from(point: [f64; 3]) -> Self {
        Self::Point(point.into())
    }
}
