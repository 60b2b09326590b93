//! This module works out, without running anything, which names a path could give.

use std::rc::Rc;

use ledger_core::catalog::{Choice, DynamicExpr, Id, ListOperation, Type, Value, ValueExpr, Variable};

/// This many names in all are gone through. After that, a path that leads to several could give any.
const MAX_STEPS: usize = 5_000_000;

/// These are the indexes of the names, or the rows, that a value could hold. It is absent if it could hold any.
pub type Candidates = Option<Rc<[u32]>>;

/// A `Tracer` follows paths back to the constants and the cells that they come from.
#[derive(Default)]
pub struct Tracer {
    steps: usize,
}

impl Tracer {
    /// Traces a value, given the candidates of each local.
    pub fn value(&mut self, value: &ValueExpr, locals: &[Candidates]) -> Candidates {
        match value {
            ValueExpr::Dynamic(value_type, path) if matches!(value_type.member(), Type::Name(_)) => {
                self.path(path, locals)
            }
            _ => None,
        }
    }

    pub fn path(&mut self, path: &DynamicExpr, locals: &[Candidates]) -> Candidates {
        match path {
            DynamicExpr::Constant(value) => self.collect(value.names()),
            DynamicExpr::Variable(Variable::Local(local)) => locals.get(local.index())?.clone(),
            DynamicExpr::Choice(choice) => match &**choice {
                Choice::If(_, first, second) => self.union([first, second], locals),
                Choice::Pick(_, values) => self.union(values, locals),
            },
            DynamicExpr::List(_, members) => self.union(members, locals),
            DynamicExpr::OfList(of) => match &**of {
                (first, ListOperation::Join(second)) => self.union([first, second], locals),
                (list, _) => self.value(list, locals),
            },
            DynamicExpr::Call(call) => {
                let mut own: Vec<_> = call.arguments.iter().map(|(_, value)| self.value(value, locals)).collect();
                for (_, value) in &call.lets {
                    own.push(self.value(value, &own));
                }
                self.value(&call.result, &own)
            }
            DynamicExpr::Cell(row, table, column) => {
                let rows = self.path(row, locals).or_else(|| self.collect(0..table.rows.list.len() as u32))?;
                self.collect(rows.iter().flat_map(|&row| table.cell(row, *column).value.names()))
            }
            DynamicExpr::Matrix(matrix, _) => {
                let cells = matrix.cells.iter().flatten().map(|cell| &cell.value);
                self.collect(cells.chain([&matrix.default]).flat_map(Value::names))
            }
            DynamicExpr::Namesake(from, _, namesakes) => {
                let from = self.path(from, locals).or_else(|| self.collect(0..namesakes.len() as u32))?;
                self.collect(from.iter().filter_map(|&index| *namesakes.get(index as usize)?))
            }
            // The rest read the world or the event, where a host may have put any name.
            _ => None,
        }
    }

    fn union<'v>(&mut self, values: impl IntoIterator<Item = &'v ValueExpr>, locals: &[Candidates]) -> Candidates {
        let each: Vec<_> = values.into_iter().map(|value| self.value(value, locals)).collect::<Option<_>>()?;
        self.collect(each.iter().flat_map(|names| names.iter().copied()))
    }

    /// Gives these names without repeats, unless there are several and too many have been gone through.
    pub fn collect(&mut self, names: impl Iterator<Item = u32>) -> Candidates {
        let room = MAX_STEPS.saturating_sub(self.steps).max(1);
        let mut names: Vec<_> = names.take(room + 1).collect();
        self.steps += names.len();
        (names.len() <= room).then(|| {
            names.sort_unstable();
            names.dedup();
            names.into()
        })
    }
}
