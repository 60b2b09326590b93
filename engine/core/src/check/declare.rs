//! This first pass gives every declared name its id, so that a name may be used above its declaration.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::each::{Expander, KeptRows, Layered};
use super::environment::{Environment, SymbolKind, TableEntry};
use super::findings::{Findings, Reference};
use super::lower::BUILT_IN_EVENTS;
use super::parsing::SharedLine;
use super::tables::{AllCells, WrittenCells};
use crate::catalog::{EventKind, Id, MemberType, Name, NameType, TableId, Value};
use crate::syntax::keywords::RESERVED;
use crate::syntax::tree::{
    self, AbilityLine, ArchetypeLine, BehaviourLine, Binding, Builtin, Declaration, Definition, EffectLine, Expr,
    ExprKind, TypeName, TypedName,
};
use crate::syntax::{Diagnostic, Span};

const MAX_TAG_DEPTH: usize = 16;
pub const PLACE_FIELDS: [&str; 5] = ["x", "y", "z", "position", "home"];
/// Every unit has these too, unless a stat, a pool or a link has taken the name.
pub const UNIT_FIELDS: [&str; 4] = ["facing", "archetype", "abilities", "effects"];

/// These are the declarations by kind, each list in the order of its ids.
#[derive(Default)]
pub struct Declared<'a> {
    pub rate: Option<&'a Expr>,
    pub damage: Option<&'a tree::Name>,
    pub allegiance: Option<&'a tree::Name>,
    pub constants: Vec<&'a Binding>,
    pub fields: Vec<&'a TypedName>,
    /// These are the fields that hold a unit, each of which is a link.
    pub unit_fields: Vec<&'a TypedName>,
    pub events: Vec<&'a [TypedName]>,
    pub tables: Vec<(&'a [TypedName], &'a WrittenCells)>,
    pub matrices: Vec<(&'a [TypeName], &'a Expr, &'a WrittenCells)>,
    pub stats: Vec<StatLine<'a>>,
    pub pools: Vec<PoolLine<'a>>,
    pub archetypes: Vec<Layered<'a, ArchetypeLine>>,
    pub effects: Vec<Layered<'a, EffectLine>>,
    pub abilities: Vec<Layered<'a, AbilityLine>>,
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
    pub min: Option<&'a Expr>,
    pub max: &'a Expr,
    pub whole: bool,
    pub keeps_ratio: bool,
}

/// Puts every declared name in the environment, and sorts the declarations by kind. An `each` whose `where` is not among
/// the `kept` rows declares for every row.
pub fn declare<'a>(
    lines: &'a [SharedLine],
    (cells, kept): (&'a AllCells, &KeptRows),
    environment: &mut Environment,
    findings: &mut Findings,
) -> Declared<'a> {
    let mut declared = Declared::default();
    let (mut archetypes, mut effects, mut abilities) = (Vec::new(), Vec::new(), Vec::new());
    let mut names = NameCollector { environment, findings };
    for line in lines {
        match &line.kind {
            Declaration::Rate(rate) => names.once("rate", &mut declared.rate, rate, |rate| rate.span),
            Declaration::Damage(pool) => names.once("damage", &mut declared.damage, pool, |name| name.span),
            Declaration::Allegiance(link) => names.once("allegiance", &mut declared.allegiance, link, |name| name.span),
            Declaration::Const(binding) => {
                declared.constants.extend(names.add(SymbolKind::Constant, &binding.name).then_some(binding));
            }
            Declaration::Stat { name, base, min, max } => {
                let stat = StatLine { span: line.span, parts: [base, min, max].map(Option::as_ref) };
                declared.stats.extend(names.add(SymbolKind::Stat, name).then_some(stat));
            }
            Declaration::Pool { name, min, max, whole, keeps_ratio } => {
                if names.add(SymbolKind::Pool, name) {
                    declared.pools.push(PoolLine { min: min.as_ref(), max, whole: *whole, keeps_ratio: *keeps_ratio });
                    names.environment.whole_pools.push(*whole);
                }
            }
            Declaration::Link(name) => _ = names.add(SymbolKind::Link, name),
            Declaration::Field(field) => names.add_field(field, &mut declared),
            Declaration::Event { name, values } => {
                declared.events.extend(names.add(SymbolKind::Event, name).then_some(&values[..]))
            }
            Declaration::Formula(formula) if names.add(SymbolKind::Formula, &formula.name) => {
                names.environment.routines.formulas.add(formula)
            }
            Declaration::Action(action) if names.add(SymbolKind::Action, &action.name) => {
                names.environment.routines.actions.add(action)
            }
            Declaration::Table { name, columns, .. } if names.add(SymbolKind::Table, name) => {
                declared.tables.push((columns, &cells[&name.span]));
                names.add_rows(&cells[&name.span]);
            }
            Declaration::Matrix { name, arguments, default, .. } if names.add(SymbolKind::Matrix, name) => {
                declared.matrices.push((arguments, default, &cells[&name.span]));
            }
            Declaration::Stages(stages) => stages.iter().for_each(|stage| _ = names.add(SymbolKind::Stage, stage)),
            Declaration::Tags(tags) => tags.iter().for_each(|tag| names.add_tag(tag)),
            Declaration::Archetype(it) => archetypes.push(it),
            Declaration::Effect(it) => effects.push(it),
            Declaration::Ability(it) => abilities.push(it),
            Declaration::Behaviour(it) => {
                declared.behaviours.extend(names.add(SymbolKind::Behaviour, &it.name).then_some(it))
            }
            Declaration::Formula(_)
            | Declaration::Action(_)
            | Declaration::Table { .. }
            | Declaration::Matrix { .. }
            | Declaration::Include(_)
            | Declaration::Setup(_)
            | Declaration::Catalog(_)
            | Declaration::Play { .. }
            | Declaration::Search(_)
            | Declaration::Trial { .. } => {}
        }
    }
    let cells: Vec<_> = declared.tables.iter().map(|&(_, cells)| cells).collect();
    let expander = Expander { cells: &cells, kept };
    declared.archetypes = expander.expand(NameType::Archetype, &archetypes, environment, findings);
    declared.effects = expander.expand(NameType::Effect, &effects, environment, findings);
    declared.abilities = expander.expand(NameType::Ability, &abilities, environment, findings);
    warn_of_stray_tags(lines, findings);
    declared
}

/// Declares a name, and says whether it is new.
pub fn add_name(kind: SymbolKind, name: &tree::Name, environment: &mut Environment, findings: &mut Findings) -> bool {
    NameCollector { environment, findings }.add(kind, name)
}

/// Warns of a `tags` line that has slipped out of its block. `tags` is the one line that is good both in a block and at
/// the margin, so the parser cannot tell that it has slipped.
fn warn_of_stray_tags(lines: &[SharedLine], findings: &mut Findings) {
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

    fn add_field<'a>(&mut self, field: &'a TypedName, declared: &mut Declared<'a>) {
        let holds_a_unit = match (&field.written_type, &field.default) {
            (Some(written), _) => !written.is_list && written.name.text == "unit",
            (None, default) => default.as_ref().is_some_and(|it| matches!(*it.kind, ExprKind::Builtin(Builtin::None))),
        };
        if UNIT_FIELDS.contains(&field.name.text.as_str()) {
            let message = format!("every unit has its own `{}`, so it cannot name a field", field.name.text);
            self.findings.add(Diagnostic::error(field.name.span, message).hint("choose another name"));
        } else if holds_a_unit {
            declared.unit_fields.extend(self.add(SymbolKind::Link, &field.name).then_some(field));
        } else {
            declared.fields.extend(self.add(SymbolKind::Field, &field.name).then_some(field));
        }
    }

    /// Makes the rows of the newest table known.
    fn add_rows(&mut self, cells: &WrittenCells) {
        let name_type = NameType::Row(TableId::from_index(self.environment.tables.len()));
        let rows = (0..cells.rows.list.len() as u32).map(|row| Value::Name(name_type, Some(row)));
        let list = Value::List(MemberType::Name(name_type), Arc::new(rows.collect()));
        self.environment.tables.push(TableEntry { rows: cells.rows.clone(), list, declares: Vec::new(), table: None });
        // Any name might be that of a row that could not be read.
        self.environment.has_missing_file |= cells.grid.is_none();
    }

    /// Declares a name, and says whether it is new.
    fn add(&mut self, kind: SymbolKind, name: &tree::Name) -> bool {
        let text = name.text.as_str();
        let is_field = matches!(kind, SymbolKind::Stat | SymbolKind::Pool | SymbolKind::Link | SymbolKind::Field);
        let error = |message: String| Diagnostic::error(name.span, message).hint("choose another name");
        let problem = if text.is_empty() {
            return false;
        } else if let Some(first) = self.environment.find(kind, text) {
            declared_twice(name, first.kind, self.environment.name(first).span)
        } else if is_field && PLACE_FIELDS.contains(&text) {
            error(format!("every unit has its own `{text}`, so it cannot name {}", kind.described()))
        } else if kind == SymbolKind::Event
            && (text == "Cue" || BUILT_IN_EVENTS.iter().any(|&event| event.name() == text && event != EventKind::Land))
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
