//! Every kind of line, grouped by where it may stand. A form starts with its keyword.

/// Lines that may stand in the same places.
#[derive(Debug)]
pub struct Group {
    /// Ends the sentence "it belongs ...".
    pub place: &'static str,
    pub forms: &'static [&'static str],
}

pub static DECLARATIONS: Group = Group {
    place: "at the margin of a .ledger file",
    forms: &[
        "rate TICKS",
        "include \"FILE\"",
        "const NAME = VALUE",
        "stat NAME [= BASE] [min NUMBER] [max NUMBER]",
        "pool NAME max STAT|NUMBER [whole] [keeps ratio]",
        "damage POOL",
        "stages NAME...",
        "tags NAME...",
        "link NAME",
        "allegiance LINK",
        "event NAME",
        "archetype NAME [is PARENT]",
        "effect NAME [is PARENT]",
        "ability NAME [is PARENT]",
        "behaviour NAME",
    ],
};

pub static PLAY_FILE: Group = Group {
    place: "at the margin of a .play file",
    forms: &["catalog FILE", "play \"TITLE\"", "trial \"TITLE\" runs N [seed N]"],
};

pub static ARCHETYPE: Group = Group {
    place: "in an archetype",
    forms: &[
        "tags TAG...",
        "base STAT VALUE",
        "full POOL...",
        "has EFFECT...",
        "grants ABILITY...",
        "runs BEHAVIOUR",
        "body RADIUS",
    ],
};

pub const MODIFIER: &str = "STAT +|-|x|=|increased|reduced VALUE [strongest TAG] [when CONDITION]";

pub static EFFECT: Group = Group {
    place: "in an effect",
    forms: &[
        "tags TAG...",
        "stack refresh|ignore|add|extend|separate [max LIMIT] [per source]",
        "lasts DURATION",
        "let NAME = VALUE",
        "blocks EVENT [NAME] of|by holder [having TAG...] [lacking TAG...] [when CONDITION]",
        "grants ABILITY...",
        "persists",
        "pauses",
        "every DURATION [restart]",
        "start",
        "expire",
        "end",
        "before EVENT [NAME] of|by holder [having TAG...] [lacking TAG...] [at STAGE] [when CONDITION]",
        "after EVENT [NAME] of|by holder [having TAG...] [lacking TAG...] [at STAGE] [when CONDITION]",
    ],
};

pub static ABILITY: Group = Group {
    place: "directly in an ability",
    forms: &[
        "tags TAG...",
        "target [up to] N [dead] enemies|allies|others|anyone [within RANGE] [where CONDITION]",
        "cost POOL AMOUNT",
        "cooldown DURATION",
        "charges N",
        "requires CONDITION [else \"TEXT\"]",
        "end",
    ],
};

pub static ACTIONS: Group = Group {
    place: "in an ability, a play, or an effect's block such as `start` or `every`",
    forms: &[
        "deal AMOUNT [TAG...] to WHO [from WHO]",
        "heal AMOUNT [TAG...] to WHO [from WHO]",
        "apply [N] EFFECT to WHO [from WHO] [for DURATION] [with NAME = VALUE, ...]",
        "remove [N] EFFECT from WHO | remove tagged TAG from WHO | remove self",
        "set NAME VALUE [on WHO] [from WHO]",
        "add NAME VALUE [on WHO] [from WHO]",
        "act WHO ABILITY [at WHO, ...]",
        "recharge ABILITY|tagged TAG [by DURATION] [on WHO]",
        "interrupt WHO",
        "revive WHO with AMOUNT",
        "make NAME ARCHETYPE [with NAME = VALUE, ...] [at PLACE]",
        "despawn WHO",
        "raise EVENT [AMOUNT] [TAG...] on WHO [from WHO]",
        "cue TEXT [on WHO] [with NAME = VALUE, ...]",
        "place WHO at PLACE",
        "move WHO to PLACE over DURATION [height HEIGHT]",
        "halt WHO",
        "chase WHO at SPEED",
    ],
};

pub static FLOW: Group = Group {
    place: ACTIONS.place,
    forms: &["let NAME = VALUE", "if CONDITION", "else [if CONDITION]", "for NAME in WHO", "repeat N", "stop"],
};

pub static WAITING: Group =
    Group { place: "in an ability's body", forms: &["wait DURATION [while CONDITION] | wait while CONDITION"] };

pub static BEFORE: Group = Group {
    place: "in a `before` rule",
    forms: &[
        "prevent",
        "scale FACTOR",
        "amount AMOUNT",
        "absorb into POOL|NAME [up to AMOUNT]",
        "redirect [AMOUNT] to WHO",
        "lasts DURATION",
        "tag TAG",
    ],
};

pub static STEPS: Group =
    Group { place: "in a play", forms: &["advance DURATION [until CONDITION]", "save", "seed N", "rolls DRAW..."] };

pub static EXPECT: Group = Group {
    place: "in a play",
    forms: &["expect CONDITION | done | already | refused [REASON] | fault | [no|N] event EVENT"],
};

pub static TRIAL: Group = Group { place: "directly in a trial", forms: &["vary NAME over VALUE, ...", "overall"] };

pub static MEASURE: Group = Group { place: "in a trial", forms: &["measure NAME = VALUE"] };

pub static ALL: [&Group; 13] = [
    &DECLARATIONS,
    &PLAY_FILE,
    &ARCHETYPE,
    &EFFECT,
    &ABILITY,
    &ACTIONS,
    &FLOW,
    &WAITING,
    &BEFORE,
    &STEPS,
    &EXPECT,
    &TRIAL,
    &MEASURE,
];

/// Words that no declaration may take as its name.
pub const RESERVED: [&str; 25] = [
    "holder", "source", "self", "event", "it", "target", "targets", "now", "none", "true", "false", "enemies",
    "allies", "others", "anyone", "nearest", "dead", "not", "and", "or", "done", "already", "refused", "fault", "no",
];

pub fn keyword(form: &'static str) -> &'static str {
    form.split_once(' ').map_or(form, |(keyword, _)| keyword)
}

impl Group {
    pub fn find(&self, word: &str) -> Option<&'static str> {
        let starts = |form: &&str| form.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
        self.forms.iter().copied().find(starts)
    }
}
