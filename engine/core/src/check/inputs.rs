//! This module lowers a trial's `vary`, `solve` and `weigh` lines. Each holds for the whole trial, wherever it stands.

use rustc_hash::FxHashMap;

use super::environment::SymbolKind;
use super::findings::Reference;
use super::lower::{Context, Lowering};
use crate::catalog::{Grid, Input, Node, NumberExpr, Solve, Statistic, Trial, Type, Value, Vary, Weigh};
use crate::number::Number;
use crate::syntax::tree::{self, Action, Expr, Path, SyntaxLine, TypeName, Values};
use crate::syntax::{Diagnostic, Span};

const MAX_COMBINATIONS: usize = 10_000;
/// A `solve` may have this many values on its grid, times the combinations. Only a few of them are run.
const MAX_SOLVED_VALUES: u64 = 10_000_000;
const MAX_WEIGHS: usize = 100;
/// A trial may give values to this many names.
const MAX_INPUTS: usize = 1000;

/// This is a `solve` as far as it can be lowered before the trial's measures are known: its input and its grid.
pub type SolvedInput = (usize, Grid);

/// This lowers those lines of one trial.
struct Inputs<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    trial: &'l mut Trial,
    combinations: usize,
    /// This gives the place of each input's `weigh`.
    weighed: FxHashMap<usize, Span>,
}

impl Lowering<'_> {
    /// Puts the inputs, the `vary` lines and the `weigh` lines in a trial.
    pub(super) fn inputs(&mut self, lines: &[SyntaxLine<Action>], trial: &mut Trial) -> Option<SolvedInput> {
        let mut inputs = Inputs { lowering: self, trial, combinations: 1, weighed: FxHashMap::default() };
        inputs.lowering.context = Context::constant("`vary`");
        for line in lines {
            if let Action::Vary { name, written_type, values } = &line.kind {
                inputs.vary(name, written_type.as_ref(), values, line.span);
            }
        }
        inputs.lowering.context = Context::constant("a grid");
        let (mut solved, mut first) = (None, None);
        for (span, solve) in solve_lines(lines) {
            match first {
                None => (solved, first) = (inputs.solve(solve), Some(span)),
                Some(first) => {
                    let error =
                        Diagnostic::error(span, "a trial has only one `solve`").label(first, "the first is here");
                    inputs.lowering.report(error.hint("`vary` the other name: it is solved for each of its values"));
                }
            }
        }
        inputs.lowering.context = Context::constant("`weigh`");
        for line in lines {
            if let Action::Weigh { name, base, step } = &line.kind {
                inputs.weigh(name, base.as_ref(), step, line.span);
            }
        }
        solved
    }

    /// Lowers the `STATISTIC = VALUE` of a trial's `solve`, in the scope that `overall` starts with.
    pub(super) fn solve_goal(&mut self, lines: &[SyntaxLine<Action>], solved: Option<SolvedInput>) -> Option<Solve> {
        let (span, written) = solve_lines(lines).next()?;
        let hint = "to balance two measures, `measure` their difference, and solve for its `mean` to be 0";
        let statistic = self.value(&written.statistic);
        let goal = match &statistic {
            Some(statistic) => self.typed(&written.goal, statistic.value_type()),
            None => self.value(&written.goal),
        };
        let (measure, statistic) = match Node::from(&statistic?) {
            Node::Number(NumberExpr::Statistic(measure, statistic)) if !matches!(**statistic, Statistic::Change(_)) => {
                (*measure, (**statistic).clone())
            }
            _ => {
                let message = "expected one statistic of a measure's values, such as `mean(won)`";
                return self.fail(Diagnostic::error(written.statistic.span, message).hint(hint));
            }
        };
        let (goal, share) = (goal?, if let Statistic::Percentile(share) = &statistic { Some(share) } else { None });
        let Node::Number(goal) = Node::from(&goal) else { return None };
        let is_statistic = |node: Node| matches!(node, Node::Number(NumberExpr::Statistic(..)));
        if [goal].into_iter().chain(share).any(|number| Node::Number(number).any(is_statistic)) {
            return self.fail(Diagnostic::error(span, "a `solve` has only one statistic").hint(hint));
        }
        let (input, grid) = solved?;
        Some(Solve {
            input,
            span,
            grid,
            measure,
            statistic,
            statistic_span: written.statistic.span,
            goal: goal.clone(),
        })
    }
}

fn solve_lines(lines: &[SyntaxLine<Action>]) -> impl Iterator<Item = (Span, &tree::Solve)> {
    lines
        .iter()
        .filter_map(|line| if let Action::Solve(solve) = &line.kind { Some((line.span, &**solve)) } else { None })
}

impl Inputs<'_, '_> {
    fn vary(&mut self, name: &Path, written_type: Option<&TypeName>, written: &Values, span: Span) -> Option<()> {
        let (input, mistakes) = (self.unvaried_input(name)?, self.lowering.findings.mistakes);
        let given = match (written_type, self.type_of(input)) {
            (Some(written), Some(own)) => {
                if self.lowering.written_type(written).is_some_and(|given| given != own) {
                    let message = format!("in the catalog this is {}", self.lowering.environment.describe(own));
                    self.lowering.report(Diagnostic::error(written.name.span, message).hint("leave the type out"));
                }
                Some(own)
            }
            (written, own) => written.and_then(|written| self.lowering.written_type(written)).or(own),
        };
        let values = match written {
            Values::Listed(values) => self.lowering.listed_values(values, given, MAX_COMBINATIONS + 1),
            Values::Grid(grid) => {
                self.require_quantity(given, name.span, "a grid")?;
                let grid = self.lowering.grid(grid, given)?;
                // Past the limit there is an error, so the values are not needed.
                let count = if self.combinations > MAX_COMBINATIONS { 1 } else { MAX_COMBINATIONS as u32 + 1 };
                (0..grid.count.min(count)).map(|index| (grid.text(index), grid.value(index))).collect()
            }
        };
        if values.is_empty() && self.lowering.findings.mistakes == mistakes && !self.lowering.is_excused() {
            let message = format!("there are no values to vary `{}` over", self.trial.inputs[input].name);
            self.lowering.report(Diagnostic::error(name.span, message));
        }
        let was_within = self.combinations <= MAX_COMBINATIONS;
        self.combinations = self.combinations.saturating_mul(values.len().max(1));
        if was_within && self.combinations > MAX_COMBINATIONS {
            let error = Diagnostic::error(span, format!("a trial has at most {MAX_COMBINATIONS} combinations"));
            let hint = "take larger steps, or `solve` for the value that is wanted";
            self.lowering.report(if matches!(written, Values::Grid(_)) { error.hint(hint) } else { error });
        }
        self.trial.inputs[input].value.get_or_insert(values.first()?.1.clone());
        self.trial.varies.push(Vary { input, values });
        Some(())
    }

    fn solve(&mut self, written: &tree::Solve) -> Option<SolvedInput> {
        let input = self.unvaried_input(&written.name)?;
        self.require_quantity(self.type_of(input), written.name.span, "`solve`")?;
        let mut grid = self.lowering.grid(&written.grid, self.type_of(input))?;
        self.trial.inputs[input].value.get_or_insert(grid.value(0));
        if self.combinations <= MAX_COMBINATIONS && u64::from(grid.count) * self.combinations as u64 > MAX_SOLVED_VALUES
        {
            let message = format!("a `solve` has at most {MAX_SOLVED_VALUES} values, over all combinations");
            return self.lowering.fail(Diagnostic::error(written.grid.by.span, message).hint("take larger steps"));
        }
        if grid.step < Number::ZERO {
            grid = Grid { first: grid.number(grid.count - 1), step: -grid.step, ..grid };
        }
        Some((input, grid))
    }

    fn weigh(&mut self, name: &Path, base: Option<&Expr>, step: &Expr, span: Span) -> Option<()> {
        let (input, is_new) = self.input(name)?;
        let Input { name: text, span: first, site, .. } = self.trial.inputs[input].clone();
        if let Some(first) = self.weighed.insert(input, name.span) {
            let error = Diagnostic::error(name.span, format!("`{text}` is already weighed"));
            return self.lowering.fail(error.label(first, "here"));
        } else if self.weighed.len() == MAX_WEIGHS + 1 {
            self.lowering.report(Diagnostic::error(span, format!("a trial has at most {MAX_WEIGHS} `weigh` lines")));
        }
        self.lowering.weighed.push(self.trial.inputs[input].clone());
        let given = self.type_of(input);
        self.require_quantity(given, name.span, "`weigh`")?;
        let (notation, base, raise) = match base {
            Some(base) if !is_new => {
                let error = Diagnostic::error(base.span, format!("`{text}` has its values from another line"));
                return self
                    .lowering
                    .fail(error.label(first, "here").hint("leave out the base: each of them is raised"));
            }
            Some(base) => {
                let (notation, [first, step]) = self.lowering.constant_quantities([base, step], given)?;
                (notation, Some(Grid { first, step, count: 1, notation }.value(0)), step)
            }
            None if is_new && site.is_none() => {
                let error = Diagnostic::error(name.span, format!("`{text}` is no constant, so it needs a base"));
                let constants = self.lowering.environment.names(SymbolKind::Constant).iter().map(|it| &*it.text);
                let error = match self.lowering.findings.closest(&text, constants) {
                    Some(meant) => error.suggest(meant),
                    None => {
                        error.hint(format!("as in `weigh {text} = 10 by {}`", self.lowering.sources.text(step.span)))
                    }
                };
                return self.lowering.fail(error);
            }
            None => {
                self.lowering.constant_quantities([step], given).map(|(notation, [step])| (notation, None, step))?
            }
        };
        let own = &mut self.trial.inputs[input].value;
        *own = own.take().or(base.clone());
        if raise == Number::ZERO {
            return self.lowering.fail(Diagnostic::error(step.span, "a step of 0 changes nothing"));
        }
        self.trial.weighs.push(Weigh { input, base, step: raise, notation });
        Some(())
    }

    /// Finds or adds the input that a path names, and says whether it is new.
    fn input(&mut self, path: &Path) -> Option<(usize, bool)> {
        let (site, name) = (self.lowering.site(path)?, self.lowering.sources.text(path.span));
        let is_same = |input: &Input| input.site == site && (site.is_some() || *input.name == *name);
        if let Some(index) = self.trial.inputs.iter().position(is_same).filter(|_| !name.is_empty()) {
            let Input { span: declaration, value, .. } = &self.trial.inputs[index];
            let (kind, value_type) = (SymbolKind::Variable, value.as_ref().map(Value::value_type));
            let reference = Reference { span: path.span, declaration: *declaration, kind, value_type };
            self.lowering.findings.references.extend(site.is_none().then_some(reference));
            return Some((index, false));
        } else if self.trial.inputs.len() == MAX_INPUTS {
            let message = format!("a trial gives values to at most {MAX_INPUTS} names");
            return self.lowering.fail(Diagnostic::error(path.span, message));
        }
        let taken = self.lowering.environment.find(SymbolKind::Stat, name).map(|symbol| symbol.kind);
        if let Some(kind @ (SymbolKind::Stat | SymbolKind::Pool | SymbolKind::Field)) = taken {
            let error =
                Diagnostic::error(path.span, format!("`{name}` is {}, and each unit has its own", kind.described()));
            let hint = format!("use a new name, and give it to a unit, as in `make hero Hero with {name} = amount`");
            return self.lowering.fail(error.hint(hint));
        }
        let (value, value_span) = site.and_then(|site| self.lowering.value_at(site)).unzip();
        let input = Input { name: name.into(), span: path.span, site, value, value_span };
        self.lowering.refuse_fixed(&input);
        self.trial.inputs.push(input);
        Some((self.trial.inputs.len() - 1, true))
    }

    fn unvaried_input(&mut self, path: &Path) -> Option<usize> {
        let (index, is_new) = self.input(path)?;
        let Input { name, span, .. } = &self.trial.inputs[index];
        if !is_new {
            let error = Diagnostic::error(path.span, format!("`{name}` is already varied"));
            return self.lowering.fail(error.label(*span, "here"));
        }
        Some(index)
    }

    fn type_of(&self, input: usize) -> Option<Type> {
        self.trial.inputs[input].value.as_ref().map(Value::value_type)
    }

    fn require_quantity(&mut self, found: Option<Type>, span: Span, what: &str) -> Option<()> {
        let Some(found) = found.filter(|found| !matches!(found, Type::Number | Type::Duration)) else {
            return Some(());
        };
        let found = self.lowering.environment.describe(found);
        let error = Diagnostic::error(span, format!("{what} is for a number or a duration, and this is {found}"));
        self.lowering.fail(error.hint("list its values with `vary` and `over`"))
    }
}
