//! Journals the values that a line reads, at the explain level.

use super::Run;
use crate::catalog::{GroupExpr, Node, NumberExpr, UnitExpr, Variable};
use crate::journal::{Operand, Record};
use crate::world::eval::{Eval, Frame};
use crate::world::event::Origin;
use crate::world::scratch::Scratch;

impl Run<'_> {
    /// Reads with meters of its own and rolls nothing, so the run cannot tell.
    #[cold]
    pub(super) fn explain(&mut self, expression: Node, frame: &Frame, origin: Origin) {
        let mut scratch = Scratch::default();
        std::mem::swap(&mut scratch.locals, &mut self.scratch.locals);
        let mut eval = Eval::new(self.catalog, self.state, &mut scratch);
        let (mut pending, mut seen) = (vec![expression], Vec::new());
        while let Some(node) = pending.pop() {
            if let Node::Number(number) = node
                && let Some(operand) = eval.name_operand(number, frame)
            {
                if !seen.contains(&operand) {
                    let value = eval.number(number, frame);
                    self.journal.note(origin, || Record::Operand(operand.clone(), value));
                    seen.push(operand);
                }
            } else if !matches!(node, Node::Group(GroupExpr::Select(_) | GroupExpr::Least(_))) {
                let first = pending.len();
                node.parts(&mut |part| pending.push(part));
                pending[first..].reverse();
            }
        }
        std::mem::swap(&mut scratch.locals, &mut self.scratch.locals);
    }
}

impl Eval<'_> {
    fn name_operand(&mut self, number: &NumberExpr, frame: &Frame) -> Option<Operand> {
        let mut whose = |unit: &UnitExpr| {
            let plain = !Node::Unit(unit).any(|node| node.rolls() || matches!(node, Node::Group(GroupExpr::Select(_))));
            Some(plain.then(|| self.unit(unit, frame))??.number)
        };
        Some(match number {
            NumberExpr::Stat(unit, stat) => Operand::Stat(whose(unit)?, *stat),
            NumberExpr::Pool(unit, pool) => Operand::Pool(whose(unit)?, *pool),
            NumberExpr::Stacks(unit, effect) => Operand::Stacks(whose(unit)?, *effect),
            NumberExpr::Event(field) => Operand::Event(*field),
            NumberExpr::SelfStacks => Operand::SelfStacks,
            NumberExpr::Variable(Variable::Effect(index)) => {
                let effect = &self.catalog.effects[self.state.instance(frame.instance?).effect];
                Operand::Let(effect.lets.get(*index as usize)?.name.text.clone())
            }
            _ => return None,
        })
    }
}
