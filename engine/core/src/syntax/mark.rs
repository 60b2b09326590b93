//! What the parser learns about each token, for highlighting, formatting and completion.

use super::Span;

/// A token, and what it does where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub span: Span,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The keyword that starts a line, with that line's form.
    Head(&'static str),
    Keyword,
    /// A word that is a value, such as `holder`.
    Builtin,
    Function,
    Name(NameKind),
    Number,
    Text,
    Path,
    Comment,
    Note,
    Operator,
    /// The minus of a negation.
    Prefix,
    Punctuation,
    Invalid,
}

/// What a name must be, going by its place alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Tag,
    Stage,
    Effect,
    Ability,
    Archetype,
    Behaviour,
    Event,
    Stat,
    Pool,
    Link,
    /// After a dot, or after the `with` of a `make`.
    Field,
    /// A constant or a `let`.
    Variable,
    /// A pool, a stat, a link or a `let`.
    Settable,
    /// A `let` of the effect being applied.
    Argument,
    /// Why an action was refused.
    Reason,
    /// Declared nowhere, as a cue's values are.
    Free,
}

/// Something that may stand at the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// A line of this form.
    Head(&'static str),
    Keyword(&'static str),
    Name(NameKind),
    Value,
    Path,
}

impl NameKind {
    pub fn described(self) -> &'static str {
        match self {
            Self::Tag => "a tag",
            Self::Stage => "a stage",
            Self::Effect => "an effect",
            Self::Ability => "an ability",
            Self::Archetype => "an archetype",
            Self::Behaviour => "a behaviour",
            Self::Event => "an event",
            Self::Stat => "a stat",
            Self::Pool => "a pool",
            Self::Link => "a link",
            Self::Field => "a stat, pool or link",
            Self::Settable => "a stat, pool, link or `let`",
            Self::Reason => "a reason",
            Self::Variable | Self::Argument | Self::Free => "a name",
        }
    }
}
