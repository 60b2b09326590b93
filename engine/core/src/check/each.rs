//! This module works out which rows an `each` declares for, and gathers the definitions that make up each declaration.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::{Environment, SymbolKind};
use super::findings::{Findings, Reference};
use super::lower::{Context, Lowering};
use super::parsing::SharedLine;
use super::tables::WrittenCells;
use crate::catalog::{DynamicExpr, LocalId, Name, NameType, Node, TableId, Type, Value, Variable};
use crate::syntax::tree::{self, Declaration, Definition, Each};
use crate::syntax::{Diagnostic, Span};

/// This gives the rows that each `where` of an `each` keeps, by the place of that `where`'s condition.
pub type KeptRows = FxHashMap<Span, FxHashSet<u32>>;

/// This is the name by which the lines of an `each` know their row.
#[derive(Clone, Debug)]
pub struct RowBinding {
    pub name: Name,
    pub table: TableId,
    /// This is absent where an `each` has no rows, and its lines are lowered only to be checked.
    pub row: Option<u32>,
}

/// These are the rows that a line sees. A line that has no part in an `each` sees none.
pub type RowBindings = Option<Rc<[RowBinding]>>;

/// This is an archetype, an effect or an ability, as the definitions that make it up. Each adds to those before it.
pub struct Layered<'a, T> {
    pub name: Name,
    pub layers: Vec<(&'a Definition<T>, RowBindings)>,
}

impl<T> Layered<'_, T> {
    /// Gives the row that it was declared from, if it was.
    pub fn row(&self) -> Option<&RowBinding> {
        self.layers.first()?.1.as_ref()?.first()
    }
}

/// This is what an `each` needs to know of the tables.
pub struct Expander<'e> {
    pub cells: &'e [&'e WrittenCells],
    pub kept: &'e KeptRows,
}

impl Expander<'_> {
    /// Gives every declaration of one kind in catalog order, and puts its name in the environment. After them comes a
    /// nameless one for each `each` that has no rows.
    pub fn expand<'a, T>(
        &self,
        name_type: NameType,
        definitions: &[&'a Definition<T>],
        environment: &mut Environment,
        findings: &mut Findings,
    ) -> Vec<Layered<'a, T>> {
        let kind = SymbolKind::of(name_type);
        let rows_of = |definition: &&Definition<T>| self.rows(definition, name_type, environment, findings);
        let rows: Vec<_> = definitions.iter().map(rows_of).collect();
        let from_rows: FxHashSet<_> =
            rows.iter().flatten().flatten().filter(|it| it.0.row.is_some()).map(|it| it.1.text.clone()).collect();
        let (mut declared, mut additions, mut rowless): (Vec<Layered<T>>, _, _) = (Vec::new(), Vec::new(), Vec::new());
        for (&definition, rows) in definitions.iter().zip(rows) {
            if definition.each.is_none() && from_rows.contains(definition.name.text.as_str()) {
                additions.push(definition);
            } else if definition.each.is_none()
                && super::declare::add_name(kind, &definition.name, environment, findings)
            {
                let name = Name { text: definition.name.text.as_str().into(), span: definition.name.span };
                declared.push(Layered { name, layers: vec![(definition, None)] });
            }
            for (binding, name) in rows.into_iter().flatten() {
                let (has_row, layer) = (binding.row.is_some(), (definition, Some(Rc::from([binding]))));
                match environment.find(kind, &name.text) {
                    _ if !has_row => rowless.push(Layered { name, layers: vec![layer] }),
                    Some(earlier) => declared[earlier.index].layers.push(layer),
                    None => {
                        environment.add(kind, name.clone());
                        declared.push(Layered { name, layers: vec![layer] });
                    }
                }
            }
        }
        for definition in additions {
            let Some(symbol) = environment.find(kind, &definition.name.text) else { continue };
            let Layered { name, layers } = &mut declared[symbol.index];
            findings.references.push(Reference {
                span: definition.name.span,
                declaration: name.span,
                kind,
                value_type: None,
            });
            let of_each = layers.iter().take_while(|(definition, _)| definition.each.is_some());
            let rows = of_each.flat_map(|(_, rows)| rows.iter().flat_map(|rows| rows.iter().cloned())).collect();
            layers.push((definition, Some(rows)));
        }
        declared.extend(rowless);
        declared
    }

    /// Gives the rows that an `each` declares for, in order of name, each with that name. If there are none, it gives one
    /// binding with no row.
    fn rows<T>(
        &self,
        definition: &Definition<T>,
        name_type: NameType,
        environment: &mut Environment,
        findings: &mut Findings,
    ) -> Option<Vec<(RowBinding, Name)>> {
        let each = definition.each.as_ref()?;
        let symbol = environment.find(SymbolKind::Table, &each.table.text).filter(|it| it.kind == SymbolKind::Table)?;
        let (table, cells) = (symbol.id::<TableId>(), self.cells[symbol.index]);
        if cells.key_column.is_none() {
            let error = Diagnostic::error(
                each.table.span,
                format!("`{}` has no `key` column, so its rows have no names", each.table.text),
            );
            findings.add(error.hint("give it one, as in `Name: key`"));
        }
        environment.tables[table].declares.push(name_type);
        let own = Name { text: definition.name.text.as_str().into(), span: definition.name.span };
        let kept = each.filter.as_ref().and_then(|filter| self.kept.get(&filter.span));
        let is_kept = |row: &u32| cells.key_column.is_some() && kept.is_none_or(|kept| kept.contains(row));
        let mut rows: Vec<u32> = (0..cells.rows.list.len() as u32).filter(is_kept).collect();
        let tokens: u64 = definition.lines.iter().map(|line| u64::from(line.tokens)).sum();
        if !findings.may_copy((tokens + 8) * rows.len() as u64, each.table.span) {
            environment.has_missing_file = true;
            rows.clear();
        }
        let name_of = |row: u32| &cells.rows.list[row as usize].name;
        rows.sort_by_key(|&row| &name_of(row).text);
        let bind = |row: Option<u32>| (RowBinding { name: own.clone(), table, row }, row.map_or(&own, name_of).clone());
        Some(if rows.is_empty() { vec![bind(None)] } else { rows.into_iter().map(Some).map(bind).collect() })
    }
}

/// Gives the head of every `each`, with the name of its row.
pub fn heads(lines: &[SharedLine]) -> impl Iterator<Item = (&tree::Name, &Each)> {
    lines.iter().filter_map(|line| match &line.kind {
        Declaration::Archetype(Definition { name, each, .. })
        | Declaration::Effect(Definition { name, each, .. })
        | Declaration::Ability(Definition { name, each, .. }) => Some((name, each.as_ref()?)),
        _ => None,
    })
}

impl Lowering<'_> {
    /// Checks the head of an `each`, and gives the rows that its `where` keeps, if it has one that can be worked out.
    pub(super) fn kept_rows(&mut self, name: &tree::Name, each: &Each) -> Option<FxHashSet<u32>> {
        self.context = Context::constant("the `where` of an `each`");
        let table = self.id::<TableId>(&each.table, SymbolKind::Table)?;
        self.bind(name, name.span, Some(Type::Name(NameType::Row(table))), Variable::Local(LocalId(0)));
        let written = each.filter.as_ref()?;
        let condition = self.typed(written, Type::Truth)?;
        let reads_a_declaration = |node: Node| match node {
            Node::Dynamic(DynamicExpr::Cell(_, table, column)) => {
                matches!(table.columns[*column as usize].value_type.member(), Type::Name(name) if name != NameType::Tag)
            }
            _ => false,
        };
        if Node::from(&condition).any(reads_a_declaration) {
            let error = Diagnostic::error(written.span, "this reads a cell that names something other than a tag");
            return self
                .fail(error.hint("it decides what is declared, so it reads only numbers, truths, texts and tags"));
        }
        let mut kept = FxHashSet::default();
        for row in self.environment.tables[table].list.members() {
            if self.evaluate(&condition, Some(row), written.span)? == Value::Truth(true) {
                kept.extend(row.name());
            }
        }
        Some(kept)
    }
}
