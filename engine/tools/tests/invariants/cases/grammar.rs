//! Writes text from the `.grammar` files beside this one.
//!
//! A rule is `NAME:` and then its choices, each `WEIGHT [CONDITIONS] TEXT | TEXT ...`, which may go on over further
//! lines. In a text, `~` is a space, `<<` and `>>` are braces, and `{NAME LOW-HIGH FLAG=VALUE}` stands for that many lines of another rule, with
//! those flags set. A condition is `FLAG` or `FLAG>VALUE`, after `!` for its opposite. A rule's first choice that can be
//! made must not lead back to the rule.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

/// Below this, only first choices are made, so that every text ends.
const MAX_DEPTH: u32 = 22;

static RULES: LazyLock<BTreeMap<&str, Vec<Choice>>> = LazyLock::new(|| {
    let files = [
        include_str!("declarations.grammar"),
        include_str!("statements.grammar"),
        include_str!("expressions.grammar"),
        include_str!("hits.grammar"),
    ];
    let mut rules: Vec<(&str, Vec<Choice>)> = Vec::new();
    for line in files.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match (line.strip_prefix("    "), line.strip_prefix("  "), rules.last_mut()) {
            (Some(more), _, Some((_, choices))) => choices.last_mut().unwrap().text.extend(["\n", more]),
            (_, Some(line), Some((_, choices))) => choices.extend(Choice::read(line)),
            _ => rules.push((line.trim_end_matches(':'), Vec::new())),
        }
    }
    rules.into_iter().collect()
});

struct Choice {
    weight: u32,
    conditions: Vec<&'static str>,
    text: String,
}

impl Choice {
    fn read(line: &'static str) -> impl Iterator<Item = Self> {
        let (weight, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (conditions, texts) = rest.strip_prefix('[').and_then(|rest| rest.split_once("] ")).unwrap_or(("", rest));
        texts.split(" | ").map(move |text| Self {
            weight: weight.parse().unwrap(),
            conditions: conditions.split_whitespace().collect(),
            text: text.replace('~', " "),
        })
    }
}

pub struct Writer {
    random: Pcg32,
    /// Each text favours some choices and shuns others, so that rare things meet far more often than by chance.
    taste: u64,
    /// The innermost last.
    flags: Vec<(&'static str, u32)>,
    depth: u32,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self { random: Pcg32::seed_from_u64(seed), taste: seed, flags: Vec::new(), depth: 0 }
    }

    /// Takes what would stand between braces.
    pub fn write(&mut self, reference: &'static str) -> String {
        let mut words = reference.split(' ');
        let (name, outer_flags, mut count) = (words.next().unwrap(), self.flags.len(), 1);
        for word in words {
            if let Some((flag, value)) = word.split_once('=') {
                self.flags.push((flag, value.parse().unwrap()));
            } else {
                let (low, high) = word.split_once('-').unwrap();
                let [low, high]: [u32; 2] = [low, high].map(|bound| bound.parse().unwrap());
                count = low + self.random.next_u32() % (high - low + 1);
            }
        }
        self.depth += 1;
        let lines: Vec<String> = (0..count).map(|_| self.choose(name)).collect();
        self.depth -= 1;
        self.flags.truncate(outer_flags);
        lines.join("\n")
    }

    fn choose(&mut self, name: &str) -> String {
        let choices = RULES.get(name).unwrap_or_else(|| panic!("the grammar has no rule `{name}`"));
        let open = choices.iter().filter(|choice| choice.conditions.iter().all(|condition| self.holds(condition)));
        let weighted: Vec<(u32, &Choice)> = open.map(|choice| (choice.weight * self.liking(choice), choice)).collect();
        let total: u32 = weighted.iter().map(|(weight, _)| weight).sum();
        let mut draw = if self.depth > MAX_DEPTH { 0 } else { self.random.next_u32() % total };
        for (weight, choice) in weighted {
            match draw.checked_sub(weight) {
                Some(rest) => draw = rest,
                None => return self.fill(&choice.text),
            }
        }
        unreachable!("the draw is below the total")
    }

    fn holds(&self, condition: &str) -> bool {
        if let Some(opposite) = condition.strip_prefix('!') {
            return !self.holds(opposite);
        }
        let (flag, floor) = condition.split_once('>').unwrap_or((condition, "0"));
        self.flags.iter().rfind(|(name, _)| *name == flag).is_some_and(|(_, value)| *value > floor.parse().unwrap())
    }

    fn liking(&self, choice: &Choice) -> u32 {
        [1, 4, 4, 10][(xxhash_rust::xxh64::xxh64(choice.text.as_bytes(), self.taste) % 4) as usize]
    }

    fn fill(&mut self, template: &'static str) -> String {
        let mut text = String::new();
        for line in template.lines() {
            let new_line = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
            let mut parts = line.split('{');
            text.extend((!text.is_empty()).then_some("\n").into_iter().chain(parts.next()));
            for (reference, after) in parts.map(|part| part.split_once('}').unwrap()) {
                text.extend([&self.write(reference).replace('\n', &new_line), after]);
            }
        }
        text
    }
}
