//! This module lowers bare names, and the paths that stand where a tag, an effect or the like is named.

use std::sync::Arc;

use super::Lowering;
use super::conversions::as_dynamic;
use super::values::read;
use crate::catalog::{DynamicExpr, Id, NameType, Named, NumberExpr, TagId, TagSet, TagsExpr, Type, Value, ValueExpr};
use crate::check::each::RowBinding;
use crate::check::environment::{SymbolKind, without_repeats};
use crate::check::findings::Reference;
use crate::syntax::Diagnostic;
use crate::syntax::spelling::one_of;
use crate::syntax::tree::{self, Builtin, Expr, ExprKind, Name, Path};

/// These are the types of the names that are declared at the margin.
const DECLARED_TYPES: [NameType; 5] =
    [NameType::Tag, NameType::Effect, NameType::Ability, NameType::Archetype, NameType::Behaviour];

pub fn row_variable(binding: &RowBinding) -> (Arc<str>, Option<Type>) {
    (binding.name.text.clone(), Some(Type::Name(NameType::Row(binding.table))))
}

impl Lowering<'_> {
    /// Gives the types of the tags, effects and so on that have this name.
    pub(super) fn declared_types(&self, name: &str) -> impl Iterator<Item = NameType> {
        DECLARED_TYPES.into_iter().filter(move |&name_type| self.environment.find_name(name_type, name).is_some())
    }

    pub fn is_tag(&self, name: &str) -> bool {
        self.environment.find_name(NameType::Tag, name).is_some()
    }

    /// Says whether a name is a value by itself: a `let`, a row, a constant, a table or a formula. The inner option is the
    /// type of a `let`, a row or a constant.
    pub(super) fn own_value(&self, name: &str) -> Option<Option<Type>> {
        let symbol = self.environment.find(SymbolKind::Constant, name);
        let row = || self.row_named(name).map(|row| row_variable(row).1);
        self.scope.type_of(name).or_else(row).or_else(|| match symbol.map(|symbol| (symbol.kind, symbol.index)) {
            Some((SymbolKind::Constant, index)) => {
                Some(self.environment.constants.get(index).and_then(|it| Some(it.as_ref()?.value_type())))
            }
            Some((SymbolKind::Table, _)) => Some(None),
            _ => self.find_formula(name).map(|_| None),
        })
    }

    pub(super) fn row_named(&self, name: &str) -> Option<&RowBinding> {
        self.rows.as_deref()?.iter().find(|row| *row.name.text == *name)
    }

    /// Gives an expression as a name of this type, declared or unknown, unless it is some other value.
    pub(super) fn plain_name(&self, expr: &Expr, name_type: NameType) -> Option<Name> {
        let name = expr.dotted_name().filter(|_| !matches!(name_type, NameType::Row(_)))?;
        let (root, is_dotted) = name.text.split_once('.').map_or((&*name.text, false), |(root, _)| (root, true));
        let is_plain = match self.own_value(root) {
            _ if is_dotted && name_type != NameType::Tag => false,
            None => true,
            Some(Some(own)) if !is_dotted && own.member() == Type::Name(name_type) => false,
            Some(_) => self.environment.find_name(name_type, &name.text).is_some(),
        };
        is_plain.then_some(name)
    }

    /// Finds a declared name of this type.
    pub(super) fn declared_name(&mut self, name: &Name, name_type: NameType) -> Option<ValueExpr> {
        let index = match name_type {
            NameType::Tag => self.tag(name)?.0,
            _ => self.symbol(name, &[SymbolKind::of(name_type)])?.index as u32,
        };
        Some(ValueExpr::constant(Value::Name(name_type, Some(index))))
    }

    /// Lowers a bare name, where no name of a declared type is wanted or none is declared.
    pub(super) fn named_value(&mut self, name: &Name, wanted: Option<Type>) -> Option<ValueExpr> {
        let text = name.text.as_str();
        if let Some((variable, value_type)) = self.variable(name) {
            return self.scope.alias_of(text).or(value_type.map(|value_type| read(variable, value_type)));
        } else if let Some(binding) = self.row_named(text) {
            let (row, declaration) = (Value::Name(NameType::Row(binding.table), binding.row), binding.name.span);
            let value_type = Some(row.value_type());
            self.findings.references.push(Reference {
                span: name.span,
                declaration,
                kind: SymbolKind::Variable,
                value_type,
            });
            return Some(ValueExpr::constant(row));
        } else if let Some(formula) = self.find_formula(text) {
            return self.call_formula(&formula, name, &[], name.span);
        }
        let Some(symbol) = self.environment.find(SymbolKind::Constant, text) else {
            return self.other_name(name, wanted);
        };
        self.refer(name.span, symbol);
        let error = Diagnostic::error(name.span, format!("`{text}` is {}: say whose", symbol.kind.described()));
        match (symbol.kind, self.context) {
            (SymbolKind::Constant, _) => match &self.environment.constants[symbol.index] {
                Some(value) => {
                    self.trace_read_of_constant(symbol.index);
                    Some(ValueExpr::constant(value.clone()))
                }
                None => self.unchecked(name),
            },
            (SymbolKind::Table, _) => Some(ValueExpr::constant(self.environment.tables[symbol.id()].list.clone())),
            (SymbolKind::Matrix, _) => self.fail(Diagnostic::error(
                name.span,
                format!("`{text}` is a matrix: give it two values, as in `{text}(a, b)`"),
            )),
            (_, context) if context.has_holder() => self.fail(error.suggest(&format!("holder.{text}"))),
            (_, context) if context.has_world() => {
                self.fail(error.hint(format!("name a unit first, as in `hero.{text}`")))
            }
            (kind, context) => {
                self.fail(Diagnostic::error(name.span, format!("{} cannot read {}", context.place, kind.described())))
            }
        }
    }

    /// Lowers a bare name that is no `let`, constant or stat: a word that is not reserved, or the one thing of that name.
    fn other_name(&mut self, name: &Name, wanted: Option<Type>) -> Option<ValueExpr> {
        let text = name.text.as_str();
        if self.measure_indexes.contains_key(text) {
            let error = Diagnostic::error(name.span, format!("`{text}` is a measure, with a value for each run"));
            return self.fail(error.hint(format!("in `overall`, write a statistic such as `mean({text})`")));
        }
        let could_be_name = wanted.is_none_or(|wanted| matches!(wanted.member(), Type::Name(_)));
        let types: Vec<_> = self.declared_types(text).filter(|_| could_be_name).collect();
        match (text, self.context.described, &types[..]) {
            ("cooldown", Some(ability), []) => Some(ValueExpr::Duration(
                ability.map_or(super::fold::ZERO, |ability| NumberExpr::OfAbility(ability, None)),
            )),
            ("anything", _, []) => self.anything(None, name.span),
            (.., &[only]) => self.declared_name(name, only),
            (.., [first, _, ..]) => {
                let words: Vec<_> = types.iter().map(|name_type| name_type.word()).collect();
                let error = Diagnostic::error(name.span, format!("`{text}` could be of type {}", one_of(&words)));
                self.fail(error.hint(format!("give the type, as in `let chosen: {} = {text}`", first.word())))
            }
            (.., []) => {
                let known = Builtin::ALL.iter().filter(|(_, builtin)| self.context.lacks(*builtin).is_none());
                let mut words: Vec<_> =
                    known.map(|(word, _)| *word).chain(tree::Side::ALL.map(|(word, _)| word)).collect();
                let (environment, rows) = (self.environment, self.rows.clone());
                let others =
                    [SymbolKind::Formula, SymbolKind::Table].into_iter().flat_map(|kind| environment.names(kind));
                words.extend(self.findings.compared(
                    others.chain(rows.iter().flat_map(|rows| rows.iter().map(|it| &it.name))).map(|it| &*it.text),
                ));
                self.unknown(name, &[SymbolKind::Constant, SymbolKind::Variable], &words)
            }
        }
    }

    /// Says whether an expression starts with a tag's name that no value has, so that its dots are the tag's.
    pub(super) fn is_dotted_tag(&self, expr: &Expr) -> bool {
        match &*expr.kind {
            ExprKind::Field(before, _) => self.is_dotted_tag(before),
            ExprKind::Name(root) => self.is_tag(&root.text) && self.own_value(&root.text).is_none(),
            _ => false,
        }
    }

    /// Lowers a path that stands for one name.
    pub fn named<I: Id>(&mut self, path: &Path, name_type: NameType) -> Option<Named<I>> {
        let value = self.typed(path, Type::Name(name_type))?;
        Some(match self.try_evaluate(&value).as_ref().and_then(Value::name) {
            Some(index) => Named::Fixed(I::from_index(index as usize)),
            None => Named::Path(Box::new(as_dynamic(Some(value)))),
        })
    }

    /// Lowers a path that stands for one name, and must be a constant. The inner option is absent for `none`.
    pub fn constant_name<I: Id>(&mut self, path: &Path, name_type: NameType) -> Option<Option<I>> {
        let name = self.among_constants(|lowering| lowering.constant(path, Some(Type::Name(name_type))))?;
        Some(name.name().map(|index| I::from_index(index as usize)))
    }

    /// Lowers paths that each stand for a name or a list of them, and must be constants.
    pub fn constant_names<I: Id>(&mut self, paths: &[Path], name_type: NameType) -> Vec<I> {
        let mut names = Vec::new();
        for path in paths {
            let value = self.among_constants(|lowering| lowering.names(path, name_type));
            let Some(value) = value.and_then(|value| self.evaluate(&value, None, path.span)) else { continue };
            if self.findings.may_copy(value.members().len() as u64, path.span) {
                names.extend(value.names().map(|index| I::from_index(index as usize)));
            }
        }
        names
    }

    /// Lowers a path that stands for a name or a list of them.
    fn names(&mut self, path: &Path, name_type: NameType) -> Option<ValueExpr> {
        let value = self.value_for(path, Some(Type::Name(name_type)))?;
        self.coerce_names(value, path, name_type)
    }

    pub(super) fn coerce_names(&mut self, value: ValueExpr, path: &Path, name_type: NameType) -> Option<ValueExpr> {
        let wanted = if matches!(value.value_type(), Type::List(_)) {
            Type::Name(name_type).list()
        } else {
            Type::Name(name_type)
        };
        self.coerce(value, path, wanted)
    }

    /// Lowers the tags of a `having`, a `lacking` or a `tagged`.
    pub fn tested_tags<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) -> TagsExpr {
        let values: Vec<_> = paths.into_iter().filter_map(|path| self.names(path, NameType::Tag)).collect();
        self.sort_tags(values)
    }

    /// Lowers the tags that an event is to carry.
    pub(super) fn carried_tags<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) -> TagsExpr {
        let tags = self.tested_tags(paths);
        self.with_ancestors(tags)
    }

    pub(super) fn with_ancestors(&self, tags: TagsExpr) -> TagsExpr {
        TagsExpr { fixed: self.environment.tag_set(tags.fixed.0.iter().copied()), ..tags }
    }

    /// Sorts tags into those that are known now, and those that are left to be evaluated, as any with `none` in it is.
    pub(super) fn sort_tags(&self, values: Vec<ValueExpr>) -> TagsExpr {
        /// A list that is longer than this is left as a path, so that many lines can share it.
        const MAX_COPIED_TAGS: usize = 16;
        let (mut fixed, mut paths) = (Vec::new(), Vec::new());
        for value in values {
            let count = |tags: &Value| if let Value::List(_, members) = tags { members.len() } else { 1 };
            match self
                .try_evaluate(&value)
                .filter(|tags| count(tags) <= MAX_COPIED_TAGS && tags.names().count() == count(tags))
            {
                Some(tags) => fixed.extend(tags.names().map(TagId)),
                None => paths.push(as_dynamic(Some(value))),
            }
        }
        TagsExpr { fixed: TagSet(without_repeats(fixed).into()), paths }
    }

    /// Gives what has the same name as a name or a row, or as each of a list's, among those of another type.
    pub(super) fn namesake(&self, value: ValueExpr, from: NameType, to: NameType) -> ValueExpr {
        let wanted = if value.value_type().is_list() { Type::Name(to).list() } else { Type::Name(to) };
        let dynamic = match as_dynamic(Some(value)) {
            DynamicExpr::Constant(Value::Name(_, index)) => {
                let find = |index| self.environment.find_name(to, &self.environment.name_of(from, index).text);
                DynamicExpr::Constant(Value::Name(to, index.and_then(find)))
            }
            other => DynamicExpr::Namesake(Box::new(other), to, self.environment.namesakes(from, to)),
        };
        ValueExpr::Dynamic(wanted, dynamic)
    }
}
