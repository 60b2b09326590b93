//! This is the one table of the keywords that start a line, grouped by where their lines may stand.
//!
//! The parser, its messages, highlighting, completion, hover, the pipeline listing and the page's indentation read it.

/// A keyword starts one kind of line.
#[derive(Debug, PartialEq, Eq)]
pub struct Keyword {
    /// This shows how the line is written, and starts with the keyword.
    pub form: &'static str,
    /// The line needs a block under it.
    pub heads_block: bool,
}

/// A group is the keywords whose lines may stand in the same places.
#[derive(Debug)]
pub struct Group {
    /// This ends the sentence "it belongs ...".
    pub place: &'static str,
    pub keywords: &'static [Keyword],
}

/// This is what is said of a keyword to people.
///
/// It is kept apart from [`Keyword`], so that a program that only parses, such as the page, holds none of it.
#[derive(Debug)]
pub struct Description {
    /// This is a sentence or two for an editor to show.
    pub help: &'static str,
    /// This says what the line does, in the pipeline listing. `{name}` stands for the line's second word, and `{}` for
    /// the rest of the line. Only a line that a rule can hold has a phrase.
    pub phrase: Option<&'static str>,
}

/// Declares each group as a static, with `ALL` to list them and `DESCRIPTIONS` in the same order as their keywords.
macro_rules! keywords {
    ($(
        $(#[$doc:meta])*
        $group:ident, $place:literal {
            $({
                form: $form:literal,
                help: $help:literal
                $(, phrase: $phrase:literal)?
                $(, heads_block: $block:literal)?
                $(,)?
            })+
        }
    )+) => {
        $(
            $(#[$doc])*
            pub static $group: Group =
                Group { place: $place, keywords: &[$(Keyword { form: $form, heads_block: false $(|| $block)? }),+] };
        )+

        /// These are all the groups.
        pub static ALL: &[&Group] = &[$(&$group),+];

        static DESCRIPTIONS: &[Description] = &[$($(Description { help: $help, phrase: optional!($($phrase)?) },)+)+];
    };
}

/// Gives its argument as an `Option`.
macro_rules! optional {
    () => {
        None
    };
    ($value:literal) => {
        Some($value)
    };
}

keywords! {
    /// These lines declare what a catalog holds.
    DECLARATIONS, "at the margin of a .ledger file" {
        {
            form: "rate TICKS",
            help: "Ticks a second; 60 if absent. A turn-based game uses `rate 1` and counts turns as `3t`.",
        }
        {
            form: "include \"FILE\"",
            help: "Reads another catalog here, as if its lines stood in this place. The path is relative to this \
                   file, and no file is read twice.",
        }
        { form: "const NAME = VALUE", help: "Names a value that is known before anything runs." }
        {
            form: "stat NAME [= BASE] [min NUMBER] [max NUMBER]",
            help: "A number worked out afresh from a base and the modifiers now held: (base + adds) * (1 + \
                   increases) * multipliers.",
        }
        {
            form: "pool NAME [min NUMBER] max STAT|NUMBER [whole] [keeps ratio]",
            help: "A number that is spent and refilled, from 0 or its `min` to a maximum. It starts at 0 unless an \
                   archetype has it `full`.",
        }
        { form: "damage POOL", help: "Names the pool that `deal` and `heal` change. A unit dies when it is emptied." }
        { form: "stages NAME...", help: "The order in which rules run. Rules with no stage run after all of them." }
        { form: "tags NAME...", help: "Declares tags. A dot nests them: `Element.Fire` also counts as `Element`." }
        { form: "link NAME", help: "A reference from one unit to another, such as its team or its owner." }
        { form: "allegiance LINK", help: "Names the link that tells enemies from allies." }
        {
            form: "field NAME[: TYPE] [= DEFAULT]",
            help: "A value of any type that every unit keeps. It has no modifiers, and changing it raises no event.",
        }
        {
            form: "event NAME[(VALUE, ...)]",
            help: "Declares an event of the game's own, for `raise` to send and rules to meet, and the values that it \
                   carries.",
        }
        {
            form: "formula NAME[(PARAMETER, ...)] = VALUE",
            help: "Names a calculation, to be called like a function. In place of `= VALUE` it may head a block of \
                   `let` lines and one expression.",
        }
        {
            form: "action NAME[(PARAMETER, ...)]",
            help: "Names some lines, for `do` to run. They see their parameters and the caller's `holder`.",
            heads_block: true,
        }
        {
            form: "table NAME(COLUMN, ...) [from \"FILE\"]",
            help: "A constant list of rows, read from a sheet or written below with `|` between the cells.",
        }
        {
            form: "matrix NAME(TYPE, TYPE) = DEFAULT [from \"FILE\"]",
            help: "A formula of two arguments, given as a grid: the first goes down the side, the second along the top.",
        }
        {
            form: "archetype NAME [is PARENT] | archetype each NAME in TABLE [is PARENT] [where CONDITION]",
            help: "A kind of unit. With `is`, it starts from every line of its parent. With `each`, one for each row.",
            heads_block: true,
        }
        {
            form: "effect NAME [is PARENT] | effect each NAME in TABLE [is PARENT] [where CONDITION]",
            help: "Something that a unit holds: a buff, a poison, an item or a passive rule. With `is`, a variant of \
                   another. With `each`, one for each row.",
            heads_block: true,
        }
        {
            form: "ability NAME [is PARENT] | ability each NAME in TABLE [is PARENT] [where CONDITION]",
            help: "Something that a unit does, with its targets, costs and cooldown. With `is`, a variant of \
                   another. With `each`, one for each row.",
            heads_block: true,
        }
        {
            form: "behaviour NAME",
            help: "A priority list. On each tick that the unit is free, lines are tried in order until one is \
                   `done`.",
            heads_block: true,
        }
    }

    /// These lines make up a play file.
    PLAY_FILE, "at the margin of a .play file" {
        { form: "catalog FILE", help: "The rules that this file's plays run under, relative to this file." }
        {
            form: "play \"TITLE\"",
            help: "A test: steps that run in order, from an empty world.",
            heads_block: true,
        }
        {
            form: "trial \"TITLE\" runs N [seed N]",
            help: "A play that runs many times on different seeds, to measure what is left to chance.",
            heads_block: true,
        }
        {
            form: "search \"TITLE\" [tries N]",
            help: "A test that tries sequences of moves, to find one that breaks an `expect`. It gives up after so many \
                   moves; 100000 if absent.",
            heads_block: true,
        }
        {
            form: "setup",
            help: "Steps that run at the start of each test below, until the next `setup`.",
            heads_block: true,
        }
        {
            form: "formula NAME[(PARAMETER, ...)] = VALUE",
            help: "Names a calculation, to be called like a function. In place of `= VALUE` it may head a block of \
                   `let` lines and one expression.",
        }
        {
            form: "action NAME[(PARAMETER, ...)]",
            help: "Names some lines, for `do` to run. They may be any steps, and see only their parameters.",
            heads_block: true,
        }
    }

    /// These lines make up an archetype.
    ARCHETYPE, "in an archetype" {
        {
            form: "tags TAG...",
            help: "The tags that this carries. Rules match them with `having`, and tests with `is`.",
        }
        {
            form: "base STAT|FIELD VALUE",
            help: "This archetype's base for a stat, which is live and may read `holder`; or what a field starts at.",
        }
        { form: "full POOL...", help: "Pools that start at their maximum." }
        { form: "has EFFECT...", help: "Effects that the unit holds from the moment it is made. They outlast death." }
        { form: "grants ABILITY...", help: "Abilities that the holder can use." }
        { form: "runs BEHAVIOUR", help: "The behaviour that acts for the unit." }
        {
            form: "body RADIUS",
            help: "Gives the unit a size, so that it raises `Collide` when it moves into another body.",
        }
    }

    /// These lines, and modifiers, make up an effect.
    EFFECT, "in an effect" {
        {
            form: "tags TAG...",
            help: "The tags that this carries. Rules match them with `having`, and tests with `is`.",
        }
        {
            form: "stack refresh|ignore|add|extend|separate [max LIMIT] [per source]",
            help: "What applying it again does. The default is `refresh`.",
        }
        { form: "lasts DURATION", help: "How long it lasts; without this, until it is removed." }
        {
            form: "let NAME = VALUE",
            help: "Names a value. Directly in an effect it is a snapshot, taken at each application.",
        }
        {
            form: "blocks EVENT [NAME] of|by holder|SIDE [within RANGE] [having TAG...] [lacking TAG...] [when CONDITION]",
            help: "Refuses a matching event as `Blocked`, before any rule runs. Stuns, silences and immunities are \
                   written with it.",
        }
        { form: "grants ABILITY...", help: "Abilities that the holder can use." }
        { form: "persists", help: "Death does not remove it, and it may be applied to the dead." }
        { form: "pauses", help: "The holder's running ability, motion and behaviour stand still." }
        {
            form: "every DURATION [restart]",
            help: "Runs its block on each beat. The first comes one period after the effect starts.",
            heads_block: true,
        }
        {
            form: "start",
            help: "Runs when a new instance starts.",
            heads_block: true,
        }
        {
            form: "expire",
            help: "Runs when its time has run out, before `end`. It does not run if the effect is removed.",
            heads_block: true,
        }
        {
            form: "end",
            help: "Runs however the effect or ability ends.",
            heads_block: true,
        }
        {
            form: "before EVENT [NAME] of|by holder|SIDE [within RANGE] [having TAG...] [lacking TAG...] [at STAGE] \
                   [again N] [when CONDITION]",
            help: "Runs before the event happens, and may change or `prevent` it.",
            heads_block: true,
        }
        {
            form: "after EVENT [NAME] of|by holder|SIDE [within RANGE] [having TAG...] [lacking TAG...] [at STAGE] \
                   [again N] [when CONDITION]",
            help: "Runs once the event has happened.",
            heads_block: true,
        }
    }

    /// These modifiers change abilities. A stat named `cooldown` or `cost` keeps its own modifiers.
    ABILITY_MODIFIERS, "in an effect" {
        {
            form: "cooldown +|-|x|=|increased|reduced VALUE [strongest TAG] [for ABILITY] [having TAG...] \
                   [lacking TAG...] [when CONDITION]",
            help: "Changes the cooldowns of the holder's abilities, as a modifier changes a stat.",
        }
        {
            form: "cost POOL +|-|x|=|increased|reduced VALUE [strongest TAG] [for ABILITY] [having TAG...] \
                   [lacking TAG...] [when CONDITION]",
            help: "Changes what the holder's abilities cost in one pool, as a modifier changes a stat.",
        }
    }

    /// This line gives a tooltip.
    DESCRIPTION, "directly in an ability, an effect or an archetype" {
        {
            form: "says \"TEXT\"",
            help: "The tooltip that a game shows. An expression in braces is worked out for the unit, as in \
                   `{cost Mana}` or `{preview(deal 40 Fire)}`.",
        }
    }

    /// These lines stand in an ability beside its body's.
    ABILITY, "directly in an ability" {
        {
            form: "tags TAG...",
            help: "The tags that this carries. Rules match them with `having`, and tests with `is`.",
        }
        {
            form: "target [up to] N [dead] enemies|allies|others|anyone|anything [within RANGE] [where CONDITION]",
            help: "Whom the caller must name. `target point [within RANGE]` asks for a place.",
        }
        {
            form: "cost POOL AMOUNT",
            help: "Paid from a pool on activation. If the pool holds too little, it is refused as `CannotAfford`.",
        }
        { form: "cooldown DURATION", help: "How long a spent charge takes to return." }
        { form: "charges N", help: "How many uses can be held; 1 if absent. They return one at a time." }
        {
            form: "requires CONDITION [else \"TEXT\"]",
            help: "Refuses the ability as `Requirement`, with the text, unless the condition holds.",
        }
        {
            form: "end",
            help: "Runs however the effect or ability ends.",
            heads_block: true,
        }
    }

    /// These lines do something to the world.
    ACTIONS, "in an ability, a play, or an effect's block such as `start` or `every`" {
        {
            form: "deal AMOUNT [TAG...] [, AMOUNT TAG...]... [as TAG...] to WHO [from WHO]",
            help: "Damage. It passes through the `before Damage` rules, and what is left comes off the damage pool. \
                   Several parts make one hit, and each also has the tags after `as`.",
            phrase: "deals {}",
        }
        {
            form: "heal AMOUNT [TAG...] to WHO [from WHO]",
            help: "Healing. It passes through the `before Heal` rules, and what is left goes on the damage pool.",
            phrase: "heals {}",
        }
        {
            form: "apply [N] EFFECT to WHO [from WHO] [for DURATION] [with NAME = VALUE, ...]",
            help: "Puts an effect on a unit. `for` replaces its `lasts`, and `with` its `let` values.",
            phrase: "applies {}",
        }
        {
            form: "remove [N] EFFECT from WHO | remove tagged TAG from WHO | remove self",
            help: "Takes off an effect, or some of its stacks, oldest first. The outcome is `already` if there was \
                   none.",
            phrase: "removes {}",
        }
        {
            form: "extend EFFECT by DURATION [on WHO]",
            help: "Adds to the time that an effect has left, and changes nothing else. A negative takes away.",
            phrase: "extends {}",
        }
        {
            form: "set NAME VALUE [on WHO] [from WHO]",
            help: "Sets a pool, a stat's base, a link, a field, a `let` or `facing`. No `before` rule sees it.",
            phrase: "sets {name} to {}",
        }
        {
            form: "add NAME VALUE [on WHO] [from WHO]",
            help: "Adds to a pool, a stat's base, a field or a `let`; a negative takes away. On a list, appends.",
            phrase: "changes {name} by {}",
        }
        {
            form: "take VALUE from NAME [on WHO]",
            help: "Takes a member, or each of a list's, out of a field or a `let`. The outcome is `already` if none was \
                   there.",
            phrase: "takes {}",
        }
        {
            form: "act WHO ABILITY [at WHO, ...]",
            help: "Makes a unit use an ability, if it can.",
            phrase: "orders {}",
        }
        {
            form: "trigger WHO ABILITY [at WHO, ...]",
            help: "Runs an ability's body for free, with no test, charge, cost or wind-up, and no `Activate` event.",
            phrase: "triggers {}",
        }
        {
            form: "recharge ABILITY|tagged TAG [by DURATION] [on WHO]",
            help: "Returns every charge, or with `by` shortens the wait for the next.",
            phrase: "recharges {}",
        }
        {
            form: "interrupt WHO",
            help: "Ends the ability that a unit is waiting in. Its `end` still runs.",
            phrase: "interrupts {}",
        }
        {
            form: "revive WHO with AMOUNT",
            help: "Brings a dead unit back, with this much in the damage pool.",
            phrase: "revives {}",
        }
        {
            form: "make NAME ARCHETYPE [with NAME = VALUE, ...] [at PLACE]",
            help: "Makes a unit and names it. `with` sets links, bases and pools.",
            phrase: "makes {}",
        }
        {
            form: "despawn WHO",
            help: "Takes a unit out of the world. This is not a death.",
            phrase: "despawns {}",
        }
        {
            form: "raise EVENT [AMOUNT] [TAG...] on WHO [from WHO] [with NAME = VALUE, ...]",
            help: "Sends an event of the game's own through the rules.",
            phrase: "raises {}",
        }
        {
            form: "cue TEXT [on WHO] [with NAME = VALUE, ...]",
            help: "Tells the host to show or play something. No rule sees it.",
            phrase: "cues {}",
        }
        {
            form: "place WHO at PLACE",
            help: "Puts a unit somewhere at once. It meets nothing on the way.",
            phrase: "places {}",
        }
        {
            form: "move WHO to PLACE over DURATION [height HEIGHT]",
            help: "Starts a motion, and goes on without waiting for it. With `height`, it arcs.",
            phrase: "moves {}",
        }
        {
            form: "halt WHO",
            help: "Ends a unit's motion, or this tick's chase.",
            phrase: "halts {}",
        }
        {
            form: "chase WHO at SPEED",
            help: "The holder takes one tick's step toward a unit, at a speed per second.",
            phrase: "chases {}",
        }
        {
            form: "face WHO toward PLACE",
            help: "Turns a unit toward a point or another unit.",
            phrase: "turns {}",
        }
    }

    /// This line runs a declared action.
    CALLS, "in an ability, a play, or an effect's block such as `start` or `every`" {
        {
            form: "do ACTION[(VALUE, ...)]",
            help: "Runs an action. Its outcome is that of the last action inside it.",
            phrase: "does {}",
        }
    }

    /// These lines steer a body.
    FLOW, "in an ability, a play, or an effect's block such as `start` or `every`" {
        {
            form: "let NAME = VALUE",
            help: "Names a value. Directly in an effect it is a snapshot, taken at each application.",
            phrase: "lets {}",
        }
        {
            form: "if CONDITION",
            help: "Runs its block if the condition holds.",
            phrase: "if {}",
            heads_block: true,
        }
        {
            form: "else [if CONDITION]",
            help: "Runs its block if no branch above it did.",
            phrase: "else",
            heads_block: true,
        }
        {
            form: "for NAME in LIST",
            help: "Runs its block once for each member of a group or a list, in order.",
            phrase: "for each {}",
            heads_block: true,
        }
        {
            form: "repeat N",
            help: "Runs its block so many times.",
            phrase: "{} times",
            heads_block: true,
        }
        {
            form: "while CONDITION",
            help: "Runs its block for as long as the condition holds.",
            phrase: "while {}",
            heads_block: true,
        }
        {
            form: "stop",
            help: "Ends the body here. In an action, it ends only the action.",
            phrase: "stops",
        }
    }

    /// These lines time an ability.
    WAITING, "in an ability's body" {
        {
            form: "wait DURATION [while CONDITION] | wait while CONDITION",
            help: "Pauses the ability, and makes its holder busy. A block under it runs on each tick of the wait.",
        }
        {
            form: "land",
            help: "Raises `Land`: the moment at which the ability takes effect, and can be reflected or stopped. With no \
                   such line, that is before its body.",
        }
    }

    /// These lines change the event that a `before` rule has met.
    BEFORE, "in a `before` rule" {
        {
            form: "prevent",
            help: "Stops the event, as `refused Prevented`. What earlier rules did stands.",
            phrase: "prevents it, stops the phase: no rule after it runs",
        }
        {
            form: "scale FACTOR",
            help: "Multiplies the event's amount.",
            phrase: "scales it by {}",
        }
        {
            form: "amount AMOUNT",
            help: "Replaces the event's amount.",
            phrase: "sets its amount to {}",
        }
        {
            form: "increased SHARE",
            help: "Adds to a sum of increases, which scales the amount once, as the rule's stage ends.",
            phrase: "increases it by {}",
        }
        {
            form: "reduced SHARE",
            help: "Takes from the sum of increases, which scales the amount once, as the rule's stage ends.",
            phrase: "reduces it by {}",
        }
        {
            form: "extra AMOUNT [TAG...]",
            help: "Adds a part to the hit, with these tags and those after its `as`.",
            phrase: "adds a part of {}",
        }
        {
            form: "convert SHARE TAG to TAG...",
            help: "Moves a share of each part that has the tag into a new part, with other tags in its place.",
            phrase: "converts {}",
        }
        {
            form: "absorb into POOL|NAME [up to AMOUNT]",
            help: "Takes as much as it can from both the event's amount and the holder's pool, or the effect's own \
                   `let`.",
            phrase: "absorbs from it {}",
        }
        {
            form: "redirect [AMOUNT] to WHO",
            help: "Sends the event, or so much of it, to another unit.",
            phrase: "redirects {}",
        }
        {
            form: "lasts DURATION",
            help: "Replaces the time of the `Apply` that the rule has met.",
            phrase: "makes it last {}",
        }
        {
            form: "tag TAG",
            help: "Adds a tag to the event, for later rules to match.",
            phrase: "tags it {}",
        }
    }

    /// These lines steer a play.
    STEPS, "in a play" {
        {
            form: "advance DURATION [until CONDITION]",
            help: "Lets time pass. With `until`, stops as soon as the condition holds.",
        }
        {
            form: "save",
            help: "Writes the world to bytes and goes on in a world loaded from them. Nothing should be able to \
                   tell.",
        }
        {
            form: "load TEXT",
            help: "Starts from a saved world, as a game's capture does. It comes before every other line of its test.",
        }
        { form: "seed N", help: "Starts every random stream again from this seed." }
        { form: "rolls DRAW...", help: "Rigs the next random draws. Each is at least 0 and below 1." }
    }

    /// These lines steer a search.
    SEARCH, "directly in a search" {
        {
            form: "moves up to N [while CONDITION]",
            help: "Lists what the player may do. Each action, `do` or `advance` that its `for` and `if` lines reach is \
                   one move. No move is made where the condition is false.",
            heads_block: true,
        }
        {
            form: "seek lowest|highest VALUE",
            help: "Tries the most promising states first, and reports the best value with the play that reaches it.",
        }
    }

    /// This line tests something.
    EXPECT, "in a play" {
        {
            form: "expect CONDITION | done | already | refused [REASON] | fault | [no|N] event EVENT",
            help: "Checks a condition, or what the latest step did. It may end in a note: `from design: why`.",
        }
    }

    /// These lines hold for a whole trial.
    TRIAL, "directly in a trial" {
        {
            form: "vary NAME[: TYPE] over VALUE, ... | vary NAME from FIRST to LAST by STEP",
            help: "Runs the trial for each value, each member of a list, or each step of a grid. Several `vary` lines \
                   give every combination, on the same seeds. The name may be a catalog's constant or cell.",
        }
        {
            form: "solve NAME from FIRST to LAST by STEP for STATISTIC = VALUE",
            help: "Finds the step of the grid at which a statistic comes nearest to a value, by halving. The report \
                   and `overall` are of that step.",
        }
        {
            form: "weigh NAME [= BASE] by STEP",
            help: "Runs the trial again with this one name raised by the step, on the same seeds, and reports what \
                   that does to each measure. A catalog's constant or cell needs no base.",
        }
        {
            form: "overall",
            help: "Runs once for each combination, after its runs. It sees statistics of the measures.",
            heads_block: true,
        }
    }

    /// This line records a value of a run.
    MEASURE, "in a trial" {
        {
            form: "measure NAME = VALUE [every DURATION]",
            help: "Records a number, a duration or a truth for this run. With `every` it is a series, recorded now and \
                   again after each such time.",
        }
    }
}

/// This is the form of a modifier, the one line that starts with no keyword.
pub const MODIFIER: &str = "STAT +|-|x|=|increased|reduced VALUE [strongest TAG] [when CONDITION]";

/// No declaration may take one of these words as its name.
pub const RESERVED: [&str; 25] = [
    "holder", "source", "self", "event", "it", "target", "targets", "now", "none", "true", "false", "enemies",
    "allies", "others", "anyone", "nearest", "dead", "not", "and", "or", "done", "already", "refused", "fault", "no",
];

/// Lists every keyword. A word that starts lines in several places comes once for each.
pub fn all() -> impl Iterator<Item = &'static Keyword> + Clone {
    ALL.iter().flat_map(|group| group.keywords)
}

impl Keyword {
    pub fn word(&self) -> &'static str {
        self.form.split_once(' ').map_or(self.form, |(word, _)| word)
    }

    pub fn description(&'static self) -> Option<&'static Description> {
        DESCRIPTIONS.get(all().position(|keyword| std::ptr::eq(keyword, self))?)
    }
}

impl Group {
    pub fn find(&self, word: &str) -> Option<&'static Keyword> {
        let is_end = |rest: &str| rest.is_empty() || rest.starts_with(' ');
        self.keywords.iter().find(|keyword| keyword.form.strip_prefix(word).is_some_and(is_end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{FileId, FileKind, Options, parse};

    /// The messages for a line that is only its keyword, in the right place and with no block.
    fn messages(group: &Group, keyword: &Keyword) -> Vec<String> {
        let is_in = |groups: &[&Group]| groups.iter().any(|own| std::ptr::eq(*own, group));
        let (above, kind) = match () {
            () if is_in(&[&DECLARATIONS]) => ("", FileKind::Ledger),
            () if is_in(&[&PLAY_FILE]) => ("", FileKind::Play),
            () if is_in(&[&SEARCH]) => ("search \"s\"\n  ", FileKind::Play),
            () if is_in(&[&ARCHETYPE]) => ("archetype A\n  ", FileKind::Ledger),
            () if is_in(&[&EFFECT, &ABILITY_MODIFIERS, &DESCRIPTION]) => ("effect E\n  ", FileKind::Ledger),
            () if is_in(&[&ABILITY, &WAITING]) => ("ability A\n  ", FileKind::Ledger),
            () if is_in(&[&BEFORE]) => ("effect E\n  before Damage of holder\n    ", FileKind::Ledger),
            () => ("trial \"t\" runs 1\n  ", FileKind::Play),
        };
        let rest = if is_in(&[&ABILITY_MODIFIERS]) { keyword.form.split_once('|').unwrap().0 } else { keyword.word() };
        let parsed = parse(&format!("{above}{rest}\n"), FileId(0), kind, Options::default());
        parsed.diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect()
    }

    #[test]
    fn the_parser_reads_every_keyword_in_its_place() {
        for (group, keyword) in ALL.iter().flat_map(|group| group.keywords.iter().map(move |keyword| (group, keyword)))
        {
            let is_unknown = |message: &String| message.contains("cannot be read") || message.contains("belongs");
            assert_eq!(messages(group, keyword).into_iter().find(is_unknown), None, "`{}`", keyword.form);
        }
    }

    #[test]
    fn every_line_that_a_rule_can_hold_has_a_phrase() {
        for keyword in [&ACTIONS, &CALLS, &FLOW, &BEFORE].iter().flat_map(|group| group.keywords) {
            assert!(keyword.description().unwrap().phrase.is_some(), "`{}` has no phrase", keyword.word());
        }
        assert_eq!(BEFORE.find("lasts").unwrap().description().unwrap().phrase, Some("makes it last {}"));
        assert_eq!(EFFECT.find("lasts").unwrap().description().unwrap().phrase, None);
    }
}
