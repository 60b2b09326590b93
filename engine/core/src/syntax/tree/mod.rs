//! This is the syntax tree. A broken line is still in it, with empty names and missing expressions where the text gave
//! out.

mod expression;

pub use expression::{Builtin, Expr, ExprKind, Operator, Question, Selector, Side, TimeUnit};

use super::Span;

/// This is a line, with the block that it heads.
#[derive(Debug)]
pub struct SyntaxLine<T> {
    /// This is the line alone, without its indentation, comment or block.
    pub span: Span,
    /// This says how many tokens it has, with its block: the measure of what a copy costs.
    pub tokens: u32,
    pub kind: T,
}

/// A block is the lines of a body.
pub type Block = Vec<SyntaxLine<Action>>;

/// This is a name, a dotted tag, a path or a text. It is empty if it is missing.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A declaration is a line at the margin.
#[derive(Debug)]
pub enum Declaration {
    Rate(Expr),
    Include(Name),
    Const(Binding),
    Stat { name: Name, base: Option<Expr>, min: Option<Expr>, max: Option<Expr> },
    Pool { name: Name, max: Expr, whole: bool, keeps_ratio: bool },
    Damage(Name),
    Stages(Vec<Name>),
    Tags(Vec<Name>),
    Link(Name),
    Allegiance(Name),
    Event(Name),
    Archetype(Definition<ArchetypeLine>),
    Effect(Definition<EffectLine>),
    Ability(Definition<AbilityLine>),
    Behaviour(Definition<BehaviourLine>),
    Catalog(Name),
    Play { title: String, body: Block },
    Trial { title: String, runs: Expr, seed: Option<Expr>, body: Block },
}

/// A definition is an archetype, an effect, an ability or a behaviour, with its lines.
#[derive(Debug)]
pub struct Definition<T> {
    pub name: Name,
    pub parent: Option<Name>,
    pub lines: Vec<SyntaxLine<T>>,
}

/// This is `NAME = VALUE`.
#[derive(Debug)]
pub struct Binding {
    pub name: Name,
    pub value: Expr,
}

/// This is a line of an archetype.
#[derive(Debug)]
pub enum ArchetypeLine {
    Tags(Vec<Name>),
    Base(Binding),
    Full(Vec<Name>),
    Has(Vec<Name>),
    Grants(Vec<Name>),
    Runs(Name),
    Body(Expr),
}

/// This is a line directly in an effect.
#[derive(Debug)]
pub enum EffectLine {
    Tags(Vec<Name>),
    Stack { policy: Policy, max: Option<Expr>, per_source: bool },
    Lasts(Expr),
    Let(Binding),
    Modifier(Modifier),
    Blocks(Box<Filter>),
    Grants(Vec<Name>),
    Persists,
    Pauses,
    Every { period: Expr, restart: bool, body: Block },
    Start(Block),
    Expire(Block),
    End(Block),
    Rule { is_before: bool, filter: Box<Filter>, body: Block },
}

/// A policy says what applying an effect again does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Refresh,
    Ignore,
    Add,
    Extend,
    Separate,
}

/// A modifier is a line by which an effect changes a stat.
#[derive(Debug)]
pub struct Modifier {
    pub stat: Name,
    pub operation: Operation,
    pub value: Expr,
    pub strongest: Option<Name>,
    pub when: Option<Expr>,
}

/// This says how a modifier changes its stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Increase,
    Reduce,
    Multiply,
    Override,
}

/// A filter says which events a rule or a `blocks` line meets.
#[derive(Debug)]
pub struct Filter {
    pub event: Name,
    pub subject: Option<Name>,
    /// The line says `by holder`, not `of holder`.
    pub is_by: bool,
    pub having: Vec<Name>,
    pub lacking: Vec<Name>,
    pub stage: Option<Name>,
    pub when: Option<Expr>,
}

/// This is a line directly in an ability.
#[derive(Debug)]
pub enum AbilityLine {
    Tags(Vec<Name>),
    TargetUnits { up_to: bool, count: Expr, dead: bool, side: Side, within: Option<Expr>, filter: Option<Expr> },
    TargetPoint { within: Option<Expr> },
    Cost(Binding),
    Cooldown(Expr),
    Charges(Expr),
    Requires { condition: Expr, text: Option<String> },
    End(Block),
    Action(Action),
}

/// This is a line of a behaviour: an action, and when to try it.
#[derive(Debug)]
pub struct BehaviourLine {
    pub action: Action,
    pub when: Option<Expr>,
}

/// An action is any line of a body or of a play, as written.
#[derive(Debug)]
pub enum Action {
    /// This is a line that has yet to be typed, at the cursor.
    Missing,
    Hit {
        heals: bool,
        amount: Expr,
        tags: Vec<Name>,
        to: Expr,
        from: Option<Expr>,
    },
    Apply {
        stacks: Option<Expr>,
        effect: Name,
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
    Set {
        adds: bool,
        name: Name,
        value: Expr,
        on: Option<Expr>,
        from: Option<Expr>,
    },
    Act {
        who: Expr,
        ability: Name,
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
        archetype: Name,
        with: Vec<Binding>,
        at: Option<Expr>,
    },
    Despawn(Expr),
    /// The amount may turn out to be the first tag.
    Raise {
        event: Name,
        amount: Option<Expr>,
        tags: Vec<Name>,
        on: Expr,
        from: Option<Expr>,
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
    Let(Binding),
    /// These are the `if`, then each `else if`, then any `else`.
    If(Vec<Branch>),
    For {
        name: Name,
        group: Expr,
        body: Block,
    },
    Repeat {
        count: Expr,
        body: Block,
    },
    Stop,
    Wait {
        time: Option<Expr>,
        condition: Option<Expr>,
        body: Block,
    },
    Prevent,
    Scale(Expr),
    Amount(Expr),
    Absorb {
        into: Name,
        up_to: Option<Expr>,
    },
    Redirect {
        amount: Option<Expr>,
        to: Expr,
    },
    Lasts(Expr),
    Tag(Name),
    Advance {
        time: Expr,
        until: Option<Expr>,
    },
    Save,
    Seed(Expr),
    Rolls(Vec<Expr>),
    Expect {
        what: Box<Expectation>,
        note: Option<String>,
    },
    Vary {
        name: Name,
        values: Vec<Expr>,
    },
    Measure(Binding),
    Overall(Block),
}

/// This picks effects or abilities, by name or by tag.
#[derive(Debug)]
pub enum Which {
    Named(Name),
    Tagged(Name),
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
    pub subject: Option<Name>,
    pub of: Option<Expr>,
    pub credited_to: Option<Expr>,
    pub tags: Vec<Name>,
}
