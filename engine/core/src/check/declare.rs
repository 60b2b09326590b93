//! This first pass gives every declared name its id, so that a name may be used above its declaration.

use rustc_hash::FxHashMap;

use super::environment::{Environment, SymbolKind};
use super::findings::{Findings, Reference};
use super::lower::BUILT_IN_EVENTS;
use crate::catalog::Name;
use crate::syntax::keywords::RESERVED;
use crate::syntax::tree::{
    self, AbilityLine, ArchetypeLine, BehaviourLine, Declaration, Definition, EffectLine, Expr, SyntaxLine,
};
use crate::syntax::{Diagnostic, Span};

const MAX_TAG_DEPTH: usize = 16;
pub const PLACE_FIELDS: [&str; 5] = ["x", "y", "z", "position", "home"];

/// These are the declarations by kind, each list in the order of its ids.
#[derive(Default)]
pub struct Declared<'a> {
    pub rate: Option<&'a Expr>,
    pub damage: Option<&'a tree::Name>,
    pub allegiance: Option<&'a tree::Name>,
    pub constants: Vec<&'a Expr>,
    pub stats: Vec<StatLine<'a>>,
    pub pools: Vec<PoolLine<'a>>,
    pub archetypes: Vec<&'a Definition<ArchetypeLine>>,
    pub effects: Vec<&'a Definition<EffectLine>>,
    pub abilities: Vec<&'a Definition<AbilityLine>>,
    pub behaviours: Vec<&'a Definition<BehaviourLine>>,
}

/// This is a `stat` line.
pub struct StatLine<'a> {
    pub span: Span,
    /// These are the base, the `min` and the `max`.
    pub parts: [Option<&'a Expr>; 3],
}

/// This is a `pool` line.
pub struct PoolLine<'a> {
    pub max: &'a Expr,
    pub whole: bool,
    pub keeps_ratio: bool,
}

/// Puts every declared name in the environment, and sorts the declarations by kind.
pub fn declare<'a>(
    lines: &'a [SyntaxLine<Declaration>],
    environment: &mut Environment,
    findings: &mut Findings,
) -> Declared<'a> {
    let mut declared = Declared::default();
    let mut names = NameCollector { environment, findings };
    for line in lines {
        match &line.kind {
            Declaration::Rate(rate) => names.once("rate", &mut declared.rate, rate, |rate| rate.span),
            Declaration::Damage(pool) => names.once("damage", &mut declared.damage, pool, |name| name.span),
            Declaration::Allegiance(link) => names.once("allegiance", &mut declared.allegiance, link, |name| name.span),
            Declaration::Const(binding) => {
                declared.constants.extend(names.add(SymbolKind::Constant, &binding.name).then_some(&binding.value));
            }
            Declaration::Stat { name, base, min, max } => {
                let stat = StatLine { span: line.span, parts: [base, min, max].map(Option::as_ref) };
                declared.stats.extend(names.add(SymbolKind::Stat, name).then_some(stat));
            }
            Declaration::Pool { name, max, whole, keeps_ratio } => {
                if names.add(SymbolKind::Pool, name) {
                    declared.pools.push(PoolLine { max, whole: *whole, keeps_ratio: *keeps_ratio });
                    names.environment.whole_pools.push(*whole);
                }
            }
            Declaration::Link(name) => _ = names.add(SymbolKind::Link, name),
            Declaration::Event(name) => _ = names.add(SymbolKind::Event, name),
            Declaration::Stages(stages) => stages.iter().for_each(|stage| _ = names.add(SymbolKind::Stage, stage)),
            Declaration::Tags(tags) => tags.iter().for_each(|tag| names.add_tag(tag)),
            Declaration::Archetype(it) => names.define(SymbolKind::Archetype, it, &mut declared.archetypes),
            Declaration::Effect(it) => names.define(SymbolKind::Effect, it, &mut declared.effects),
            Declaration::Ability(it) => names.define(SymbolKind::Ability, it, &mut declared.abilities),
            Declaration::Behaviour(it) => names.define(SymbolKind::Behaviour, it, &mut declared.behaviours),
            Declaration::Include(_)
            | Declaration::Catalog(_)
            | Declaration::Play { .. }
            | Declaration::Trial { .. } => {}
        }
    }
    warn_of_stray_tags(lines, findings);
    declared
}

/// Warns of a `tags` line that has slipped out of its block. `tags` is the one line that is good both in a block and at
/// the margin, so the parser cannot tell that it has slipped.
fn warn_of_stray_tags(lines: &[SyntaxLine<Declaration>], findings: &mut Findings) {
    let mut times_declared: FxHashMap<&str, usize> = FxHashMap::default();
    for line in lines {
        if let Declaration::Tags(tags) = &line.kind {
            let parts = tags.iter().flat_map(|tag| tag_parts(tag).take(MAX_TAG_DEPTH));
            parts.for_each(|(tag, _)| *times_declared.entry(tag).or_default() += 1);
        }
    }
    for [before, line] in lines.array_windows() {
        let follows_empty_block = match &before.kind {
            Declaration::Archetype(definition) => definition.lines.is_empty(),
            Declaration::Effect(definition) => definition.lines.is_empty(),
            Declaration::Ability(definition) => definition.lines.is_empty(),
            _ => false,
        };
        if let Declaration::Tags(tags) = &line.kind
            && follows_empty_block
            && before.span.file == line.span.file
            && tags.iter().all(|tag| times_declared.get(tag.text.as_str()) > Some(&1))
        {
            let warning = Diagnostic::warning(line.span, "this line may have lost its indentation")
                .hint("at the margin it declares tags, and these are declared already");
            findings.add(warning.fix("Indent this line", Span { end: line.span.start, ..line.span }, "  "));
        }
    }
}

/// Gives each part of a dotted tag: the tag up to there, and the span of that part.
pub fn tag_parts(tag: &tree::Name) -> impl Iterator<Item = (&str, Span)> {
    let mut start = 0;
    tag.text.split('.').map(move |part| {
        let (from, end) = (start, start + part.len());
        start = end + 1;
        (&tag.text[..end], Span { start: tag.span.start + from as u32, end: tag.span.start + end as u32, ..tag.span })
    })
}

pub fn declared_twice(name: &tree::Name, kind: SymbolKind, first: Span) -> Diagnostic {
    let message = format!("`{}` is already the name of {}", name.text, kind.described());
    Diagnostic::error(name.span, message).label(first, "declared here")
}

/// This holds the names that have been declared so far.
struct NameCollector<'a> {
    environment: &'a mut Environment,
    findings: &'a mut Findings,
}

impl NameCollector<'_> {
    fn once<'a, T>(&mut self, keyword: &str, slot: &mut Option<&'a T>, value: &'a T, span: fn(&T) -> Span) {
        match slot {
            Some(first) => {
                let error = Diagnostic::error(span(value), format!("a catalog has only one `{keyword}` line"));
                self.findings.add(error.label(span(first), "the first is here"));
            }
            None => *slot = Some(value),
        }
    }

    fn define<'a, T>(&mut self, kind: SymbolKind, definition: &'a Definition<T>, list: &mut Vec<&'a Definition<T>>) {
        list.extend(self.add(kind, &definition.name).then_some(definition));
    }

    /// Declares a name, and says whether it is new.
    fn add(&mut self, kind: SymbolKind, name: &tree::Name) -> bool {
        let text = name.text.as_str();
        let is_field = matches!(kind, SymbolKind::Stat | SymbolKind::Pool | SymbolKind::Link);
        let error = |message: String| Diagnostic::error(name.span, message).hint("choose another name");
        let problem = if text.is_empty() {
            return false;
        } else if let Some(first) = self.environment.find(kind, text) {
            declared_twice(name, first.kind, self.environment.name(first).span)
        } else if is_field && PLACE_FIELDS.contains(&text) {
            error(format!("every unit has its own `{text}`, so it cannot name {}", kind.described()))
        } else if kind == SymbolKind::Event
            && (text == "Cue" || BUILT_IN_EVENTS.iter().any(|event| event.name() == text))
        {
            error(format!("`{text}` is a built-in event"))
        } else {
            self.environment.add(kind, Name { text: text.into(), span: name.span });
            self.findings.references.push(Reference {
                span: name.span,
                declaration: name.span,
                kind,
                value_type: None,
            });
            return true;
        };
        self.findings.add(problem);
        false
    }

    /// Declares a tag and those above it. Any tag may be declared again, as two included files well might.
    fn add_tag(&mut self, tag: &tree::Name) {
        let first = tag.text.split('.').next().unwrap_or_default();
        if first.is_empty() {
            return;
        } else if tag.text.matches('.').count() >= MAX_TAG_DEPTH {
            return self.findings.add(Diagnostic::error(tag.span, format!("tags nest at most {MAX_TAG_DEPTH} deep")));
        } else if matches!(first, "busy" | "moving") || first != tag.text && RESERVED.contains(&first) {
            let error = Diagnostic::error(tag.span, format!("`{first}` is a reserved word, so it cannot name a tag"));
            self.findings.add(error.hint("choose another name"));
        }
        let kind = SymbolKind::Tag;
        let mut parent = None;
        for (text, span) in tag_parts(tag) {
            let symbol = self.environment.find(kind, text).unwrap_or_else(|| {
                self.environment.tag_parents.push(parent);
                self.environment.add(kind, Name { text: text.into(), span })
            });
            let declaration = self.environment.name(symbol).span;
            self.findings.references.push(Reference { span, declaration, kind, value_type: None });
            parent = Some(symbol.id());
        }
    }
}
