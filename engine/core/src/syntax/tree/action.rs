//! These types hold the lines of a body or a play, as written.

use super::{Binding, Block, Expr, Name, Path, TypeName};
use crate::syntax::Span;

/// An action is any line of a body or of a play, as written.
#[derive(Debug)]
pub enum Action {
    /// This is a line that has yet to be typed, at the cursor.
    Missing,
    Hit(Box<Hit>),
    Apply {
        stacks: Option<Expr>,
        effect: Path,
        to: Expr,
        from: Option<Expr>,
        time: Option<Expr>,
        with: Vec<Binding>,
    },
    Remove {
        stacks: Option<Expr>,
        which: Which,
        from: Expr,
    },
    RemoveSelf,
    Extend {
        effect: Path,
        by: Expr,
        on: Option<Expr>,
    },
    /// This is `set event.NAME VALUE`, or `add`.
    SetEventValue {
        adds: bool,
        name: Name,
        value: Expr,
    },
    Take {
        value: Expr,
        from: Name,
        on: Option<Expr>,
    },
    Do {
        action: Name,
        arguments: Vec<Expr>,
    },
    Set {
        adds: bool,
        name: Name,
        value: Expr,
        on: Option<Expr>,
        from: Option<Expr>,
    },
    Act {
        is_trigger: bool,
        who: Expr,
        ability: Path,
        at: Vec<Expr>,
    },
    Recharge {
        which: Which,
        by: Option<Expr>,
        on: Option<Expr>,
    },
    Interrupt(Expr),
    Revive {
        who: Expr,
        with: Expr,
    },
    Make {
        name: Name,
        archetype: Path,
        with: Vec<Binding>,
        at: Option<Expr>,
    },
    Despawn(Expr),
    /// The amount may turn out to be the first tag.
    Raise {
        event: Name,
        amount: Option<Expr>,
        tags: Vec<Path>,
        on: Expr,
        from: Option<Expr>,
        with: Vec<Binding>,
    },
    Cue {
        text: Expr,
        on: Option<Expr>,
        with: Vec<Binding>,
    },
    Place {
        who: Expr,
        at: Expr,
    },
    Move {
        who: Expr,
        to: Expr,
        over: Expr,
        height: Option<Expr>,
    },
    Halt(Expr),
    Chase {
        who: Expr,
        speed: Expr,
    },
    Face {
        who: Expr,
        toward: Expr,
    },
    Let(Binding),
    /// These are the `if`, then each `else if`, then any `else`.
    If(Vec<Branch>),
    For {
        name: Name,
        list: Expr,
        body: Block,
    },
    Repeat {
        count: Expr,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Stop,
    Land,
    Wait {
        time: Option<Expr>,
        condition: Option<Expr>,
        body: Block,
    },
    Prevent,
    Scale(Expr),
    Amount(Expr),
    Increase {
        reduces: bool,
        share: Expr,
    },
    Extra(Part),
    Convert {
        share: Expr,
        from: Path,
        to: Vec<Path>,
    },
    Absorb {
        into: Name,
        up_to: Option<Expr>,
    },
    Redirect {
        amount: Option<Expr>,
        to: Expr,
    },
    Lasts(Expr),
    Tag(Path),
    Advance {
        time: Expr,
        until: Option<Expr>,
    },
    Save,
    Load(Name),
    Seed(Expr),
    Rolls(Vec<Expr>),
    Expect {
        what: Box<Expectation>,
        note: Option<String>,
    },
    Vary {
        name: Path,
        written_type: Option<TypeName>,
        values: Values,
    },
    Solve(Box<Solve>),
    Weigh {
        name: Path,
        base: Option<Expr>,
        step: Expr,
    },
    Measure {
        binding: Binding,
        period: Option<Expr>,
    },
    Overall(Block),
}

/// These are the values of a `vary`.
#[derive(Debug)]
pub enum Values {
    Listed(Vec<Expr>),
    Grid(Box<Grid>),
}

/// This is `from A to B by STEP`.
#[derive(Debug)]
pub struct Grid {
    pub from: Expr,
    pub to: Expr,
    pub by: Expr,
}

/// This is `solve NAME GRID for STATISTIC = GOAL`.
#[derive(Debug)]
pub struct Solve {
    pub name: Path,
    pub grid: Grid,
    pub statistic: Expr,
    pub goal: Expr,
}

/// This is a `deal` or a `heal`.
#[derive(Debug)]
pub struct Hit {
    pub heals: bool,
    /// There is at least one.
    pub parts: Vec<Part>,
    /// This is the word `as`, and the tags after it. The word may turn out to be a tag itself.
    pub shared: Option<(Path, Vec<Path>)>,
    /// Only a preview may leave this out.
    pub to: Option<Expr>,
    pub from: Option<Expr>,
}

/// This is an amount, with its tags.
#[derive(Debug)]
pub struct Part {
    pub amount: Expr,
    pub tags: Vec<Path>,
}

impl Action {
    /// Visits this line, and every line in its blocks.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        let mut walk_block = |block: &'a Block| block.iter().for_each(|line| line.kind.walk(visit));
        match self {
            Self::If(branches) => branches.iter().for_each(|branch| walk_block(&branch.body)),
            Self::For { body, .. }
            | Self::Repeat { body, .. }
            | Self::While { body, .. }
            | Self::Wait { body, .. }
            | Self::Overall(body) => walk_block(body),
            _ => {}
        }
    }
}

/// This picks effects or abilities, by name or by tag.
#[derive(Debug)]
pub enum Which {
    Named(Path),
    Tagged(Path),
}

/// A branch is one arm of an `if`.
#[derive(Debug)]
pub struct Branch {
    pub span: Span,
    pub condition: Option<Expr>,
    pub body: Block,
}

/// An expectation is what follows `expect`.
#[derive(Debug)]
pub enum Expectation {
    Done,
    Already,
    Refused { reason: Option<Name>, text: Option<Name> },
    Fault,
    Holds { condition: Expr, tolerance: Option<Expr> },
    Events(EventQuery),
}

/// This is what an `expect ... event` looks for.
#[derive(Debug)]
pub struct EventQuery {
    /// With no count, at least one is expected. `no` is 0.
    pub count: Option<Expr>,
    pub event: Name,
    /// This runs from the event to the last tag.
    pub span: Span,
    /// This is an effect, an ability, a pool or a cue's text.
    pub subject: Option<Path>,
    pub of: Option<Expr>,
    pub credited_to: Option<Expr>,
    pub tags: Vec<Path>,
}
