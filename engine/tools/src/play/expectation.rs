//! This module tests an `expect`, and explains one that fails.

use ledger_core::catalog::{
    AbilityId, Comparison, Condition, DynamicExpr, EventPattern, Expectation, Id, ListOperation, NameType, Named, Node,
    NumberExpr, PointExpr, Refusal, Relation, StatId, Type, UnitExpr, UnitState, ValueExpr,
};
use ledger_core::journal::{Fault, Outcome, UnitNumber};
use ledger_core::number::Number;
use ledger_core::world::inspect::Standing;
use ledger_core::world::{Eval, Frame, UnitRef, World};

use super::event_counts::EventCounts;
use super::history::{History, Topic};
use super::{Narrator, Remark};

/// This is what an `expect` may ask about, besides the world.
#[derive(Clone, Debug, Default)]
pub struct LatestStep {
    /// This is the outcome of the latest action step, and the `requires` line behind it.
    pub outcome: Option<Outcome>,
    pub unmet: Option<(AbilityId, usize)>,
    /// This is a fault in the step before.
    pub fault: Option<Fault>,
    pub event_counts: EventCounts,
    /// Whether the latest action or `advance` raised more events than the journal holds, so that some went uncounted.
    pub has_lost_events: bool,
}

/// A mismatch says how an expectation failed.
pub struct Mismatch {
    pub expected: String,
    pub actual: String,
    topics: Vec<(UnitNumber, Topic)>,
    stats: Vec<(UnitRef, StatId)>,
    /// It is about the latest action, not about a value.
    of_action: bool,
}

/// This tests one expectation against the world and the latest step.
pub struct ExpectationChecker<'a, 'w> {
    pub eval: &'a mut Eval<'w>,
    pub frame: &'a Frame<'a>,
    pub narrator: &'a Narrator,
    pub latest: &'a LatestStep,
}

impl Mismatch {
    fn new(expected: String, actual: String, of_action: bool) -> Self {
        Self { expected, actual, topics: Vec::new(), stats: Vec::new(), of_action }
    }

    /// Says what led to the mismatch: the latest action, or the last moves of the values that were read.
    pub fn causes(mut self, world: &World, history: &History, narrator: &Narrator) -> Vec<Remark> {
        if self.of_action {
            return history.latest_action(narrator);
        }
        let mut parts = Vec::new();
        let mut remark = |depth, text, span| parts.push(Remark { tick: world.state.now, depth, text, span });
        for &(unit, stat) in &self.stats {
            let stat_parts = world.stat_parts(unit, stat);
            let name = format!("{}.{}", narrator.label(unit.number), world.catalog.stats[stat].name);
            remark(
                0,
                format!("{name} is {}, from a base of {}", stat_parts.value, stat_parts.base),
                stat_parts.base_span,
            );
            for part in stat_parts.modifiers.iter().take(12) {
                let why_not = match part.standing {
                    Standing::Counts => "",
                    Standing::WhenFalse => " (its `when` is false)",
                    Standing::Outdone => " (a stronger one counts)",
                    Standing::Overridden => " (overridden)",
                };
                let effect = &world.catalog.effects[part.modifier.effect].name;
                remark(1, format!("{part} from {effect}{why_not}"), Some(part.modifier.span));
            }
            let modifiers = world.catalog.modifiers.values().filter(|modifier| modifier.stat() == Some(stat));
            self.topics.extend(modifiers.map(|modifier| (unit.number, Topic::Effect(modifier.effect))));
        }
        [history.last_moves(&self.topics, narrator), parts].concat()
    }
}

impl ExpectationChecker<'_, '_> {
    /// Tests an expectation, and says how it failed if it did.
    pub fn check(&mut self, expectation: &Expectation) -> Option<Mismatch> {
        match expectation {
            Expectation::Done => self.outcome("done", |outcome, _| outcome == Outcome::Done),
            Expectation::Already => self.outcome("already", |outcome, _| outcome == Outcome::Already),
            Expectation::Refused { reason, text } => {
                let expected = match (reason, text) {
                    (None, _) => "refused".to_owned(),
                    (Some(reason), None) => format!("refused {}", reason.name()),
                    (Some(reason), Some(text)) => format!("refused {} \"{text}\"", reason.name()),
                };
                self.outcome(&expected, |outcome, unmet| {
                    matches!(outcome, Outcome::Refused(actual) if reason.is_none_or(|reason| reason == actual))
                        && text.as_deref().is_none_or(|text| unmet == Some(text))
                })
            }
            Expectation::Holds(condition) => (!self.holds(condition)).then(|| self.explain(condition, true)),
            Expectation::Near { comparison, tolerance } => self.near(comparison, tolerance),
            Expectation::Events(pattern) => self.events(pattern),
            Expectation::Fault => {
                self.latest.fault.is_none().then(|| Mismatch::new("a fault".into(), "no fault".into(), true))
            }
        }
    }

    fn outcome(&self, expected: &str, test: impl Fn(Outcome, Option<&str>) -> bool) -> Option<Mismatch> {
        let Some(outcome) = self.latest.outcome else {
            return Some(Mismatch::new(expected.into(), "no action yet".into(), true));
        };
        let unmet = self.latest.unmet.filter(|_| outcome == Outcome::Refused(Refusal::Requirement));
        let text = unmet.map(|(ability, index)| &*self.eval.catalog.abilities[ability].requirements[index].text);
        let actual = || text.map_or_else(|| outcome.to_string(), |text| format!("{outcome} \"{text}\""));
        (!test(outcome, text)).then(|| Mismatch::new(expected.into(), actual(), true))
    }

    fn events(&mut self, pattern: &EventPattern) -> Option<Mismatch> {
        let wanted = pattern.count.as_ref().map(|count| self.number(count).count());
        let seen = self.latest.event_counts.count(pattern, self.eval, self.frame);
        if wanted.map_or(seen > 0, |wanted| wanted == seen as i64 && !self.latest.has_lost_events) {
            return None;
        }
        let what = self.narrator.sources().text(pattern.span);
        let count = |count: i64| if count == 0 { format!("no event {what}") } else { format!("{count} event {what}") };
        let actual = match self.latest.has_lost_events {
            true => format!("more events in one step than can be counted, and {seen} {what} among those that were"),
            false => count(seen as i64),
        };
        Some(Mismatch::new(wanted.map_or_else(|| format!("at least 1 event {what}"), count), actual, true))
    }

    fn near(&mut self, comparison: &Comparison, tolerance: &NumberExpr) -> Option<Mismatch> {
        let [left, right] = comparison.sides.each_ref().map(|side| self.number(side));
        let tolerance = self.number(tolerance).abs();
        if (left.wide() - right.wide()).abs() <= tolerance.wide() {
            return None;
        }
        let mut mismatch = self.compared(comparison, true);
        mismatch.expected += &format!(" +- {}", self.show(tolerance, comparison));
        comparison.sides.iter().for_each(|side| self.gather(Node::Number(side), &mut mismatch));
        Some(mismatch)
    }

    /// Finds the part of a condition that is not as `wanted`.
    fn explain(&mut self, condition: &Condition, wanted: bool) -> Mismatch {
        let mut mismatch = match (condition, wanted) {
            (Condition::Not(inner), _) => return self.explain(inner, !wanted),
            (Condition::And(pair), true) | (Condition::Or(pair), false) => {
                let first_is_right = self.holds(&pair[0]) == wanted;
                return self.explain(&pair[usize::from(first_is_right)], wanted);
            }
            (Condition::And(pair), false) | (Condition::Or(pair), true) => {
                let [first, second] = pair.each_ref().map(|part| self.explain(part, wanted));
                Mismatch::new(
                    format!("{} or {}", first.expected, second.expected),
                    format!("{} and {}", first.actual, second.actual),
                    false,
                )
            }
            (Condition::Compare(comparison), _) => self.compared(comparison, wanted),
            (Condition::Same(equality), _) => {
                let [left, right] = equality.sides.each_ref().map(|side| self.shown(side));
                let name = self.narrator.sources().text(equality.spans[0]);
                Mismatch::new(
                    format!("{name} {} {right}", if wanted { "=" } else { "!=" }),
                    format!("{name} = {left}"),
                    false,
                )
            }
            _ => {
                let [expected, actual] =
                    [wanted, !wanted].map(|truth| self.state_of(condition, truth).unwrap_or_else(|| truth.to_string()));
                Mismatch::new(expected, actual, false)
            }
        };
        self.gather(Node::Condition(condition), &mut mismatch);
        mismatch
    }

    /// Says a comparison in words, as it was `wanted` and as it was found.
    fn compared(&mut self, comparison: &Comparison, wanted: bool) -> Mismatch {
        let [left, right] =
            comparison.sides.each_ref().map(|side| self.number(side)).map(|value| self.show(value, comparison));
        let [left_text, right_text] = comparison.spans.map(|span| self.narrator.sources().text(span));
        let sign = match (comparison.relation, wanted) {
            (Relation::Equal, true) | (Relation::NotEqual, false) => "=",
            (Relation::NotEqual, true) | (Relation::Equal, false) => "!=",
            (Relation::Less, true) | (Relation::AtLeast, false) => "<",
            (Relation::AtMost, true) | (Relation::Greater, false) => "<=",
            (Relation::Greater, true) | (Relation::AtMost, false) => ">",
            (Relation::AtLeast, true) | (Relation::Less, false) => ">=",
        };
        match &comparison.sides {
            [NumberExpr::Stacks(unit, effect), _] => {
                let name = format!("{} stacks {}", self.label(unit), self.name(effect, NameType::Effect));
                Mismatch::new(format!("{name} {sign} {right}"), format!("{name} = {left}"), false)
            }
            [NumberExpr::Constant(_), NumberExpr::Constant(_)] => {
                Mismatch::new(format!("{left_text} {sign} {right}"), format!("{left_text} = {left}"), false)
            }
            [NumberExpr::Constant(_), _] => {
                Mismatch::new(format!("{left} {sign} {right_text}"), format!("{right_text} = {right}"), false)
            }
            _ => Mismatch::new(format!("{left_text} {sign} {right}"), format!("{left_text} = {left}"), false),
        }
    }

    /// Says a condition about one unit in words, as true or as false.
    fn state_of(&mut self, condition: &Condition, truth: bool) -> Option<String> {
        let (catalog, is) = (self.eval.catalog, if truth { "is" } else { "is not" });
        Some(match condition {
            Condition::Has(unit, effect) => {
                format!(
                    "{} {} {}",
                    self.label(unit),
                    if truth { "has" } else { "lacks" },
                    self.name(effect, NameType::Effect)
                )
            }
            Condition::Is(unit, tag) => format!("{} {is} {}", self.label(unit), self.name(tag, NameType::Tag)),
            Condition::NameIs(name_type, name, tag) => {
                let name = self.shown(&ValueExpr::Dynamic(Type::Name(*name_type), (**name).clone()));
                format!("{name} {is} {}", self.name(tag, NameType::Tag))
            }
            Condition::Dynamic(dynamic) => match &**dynamic {
                DynamicExpr::OfList(of) if let ListOperation::Contains(member) = &of.1 => {
                    format!("{} {is} in {}", self.shown(member), self.shown(&of.0))
                }
                DynamicExpr::Field(unit, field) => {
                    format!("{}.{} is {truth}", self.label(unit), catalog.fields[*field].name)
                }
                DynamicExpr::Call(call) => format!("{} is {truth}", call.name),
                _ => return None,
            },
            Condition::InState(unit, UnitState::Dead) => format!("{} {is} dead", self.label(unit)),
            Condition::InState(unit, UnitState::Busy) => format!("{} {is} busy", self.label(unit)),
            Condition::InState(unit, UnitState::Moving) => format!("{} {is} moving", self.label(unit)),
            Condition::In(unit, _) => format!("{} {is} in the group", self.label(unit)),
            _ => return None,
        })
    }

    /// Notes what an expression reads, so that the journal can be searched for it.
    fn gather(&mut self, expression: Node, mismatch: &mut Mismatch) {
        let damage = self.eval.catalog.damage.map(Topic::Pool);
        walk_outside_calls(expression, &mut |node| {
            let (unit, topics) = match node {
                Node::Number(NumberExpr::Pool(unit, pool)) => (unit, [Some(Topic::Pool(*pool)), None]),
                Node::Number(NumberExpr::Stat(unit, stat)) => (unit, [Some(Topic::Base(*stat)), None]),
                Node::Number(NumberExpr::Stacks(unit, effect) | NumberExpr::Remaining(unit, effect))
                | Node::Condition(Condition::Has(unit, effect)) => {
                    (unit, [self.named(effect).map(Topic::Effect), None])
                }
                Node::Number(NumberExpr::Total(unit, effect, _)) => (unit, [Some(Topic::Effect(*effect)), None]),
                Node::Number(NumberExpr::Facing(unit) | NumberExpr::Angle(unit, _)) => {
                    (unit, [Some(Topic::Facing), None])
                }
                Node::Dynamic(DynamicExpr::Field(unit, field)) => (unit, [Some(Topic::Field(*field)), None]),
                Node::Number(NumberExpr::Cooldown(unit, ability) | NumberExpr::Charges(unit, ability)) => {
                    (unit, [self.named(ability).map(Topic::Ability), None])
                }
                Node::Condition(Condition::InState(unit, UnitState::Dead)) => (unit, [Some(Topic::Life), damage]),
                Node::Condition(Condition::InState(unit, UnitState::Moving))
                | Node::Point(PointExpr::Position(unit)) => (unit, [Some(Topic::Position), None]),
                Node::Unit(UnitExpr::Link(unit, link)) => (unit.as_ref(), [Some(Topic::Link(*link)), None]),
                _ => return,
            };
            let Some(unit) = self.unit(unit) else { return };
            mismatch.topics.extend(topics.into_iter().flatten().map(|topic| (unit.number, topic)));
            if let Some(Topic::Base(stat)) = topics[0].filter(|_| mismatch.stats.len() < 4) {
                mismatch.stats.push((unit, stat));
            }
        });
    }

    fn holds(&mut self, condition: &Condition) -> bool {
        self.eval.unseen(|eval| eval.holds(condition, self.frame))
    }

    fn number(&mut self, number: &NumberExpr) -> Number {
        self.eval.unseen(|eval| eval.number(number, self.frame))
    }

    fn unit(&mut self, unit: &UnitExpr) -> Option<UnitRef> {
        self.eval.unseen(|eval| eval.unit(unit, self.frame))
    }

    fn named<I: Id>(&mut self, named: &Named<I>) -> Option<I> {
        self.eval.unseen(|eval| eval.named(named, self.frame))
    }

    fn name<I: Id>(&mut self, named: &Named<I>, name_type: NameType) -> String {
        self.named(named)
            .map_or_else(|| "none".to_owned(), |id| self.eval.catalog.name_of(name_type, id.index() as u32).to_string())
    }

    fn shown(&mut self, value: &ValueExpr) -> String {
        let value = self.eval.unseen(|eval| eval.value(value, self.frame));
        self.narrator.datum(&self.eval.state.export(self.eval.catalog, &value))
    }

    fn label(&mut self, unit: &UnitExpr) -> String {
        self.unit(unit).map_or_else(|| "none".to_owned(), |unit| self.narrator.label(unit.number))
    }

    fn show(&self, value: Number, comparison: &Comparison) -> String {
        if comparison.is_duration { self.narrator.duration(value) } else { value.to_string() }
    }
}

/// Visits the parts of an expression that can be evaluated in the play's own frame. That leaves out the inside of a formula,
/// and what a list's form evaluates for each member.
fn walk_outside_calls<'a>(node: Node<'a>, visit: &mut dyn FnMut(Node<'a>)) {
    visit(node);
    match node {
        Node::Dynamic(DynamicExpr::Call(call)) => {
            call.arguments.iter().for_each(|(_, value)| walk_outside_calls(value.into(), visit))
        }
        Node::Dynamic(DynamicExpr::OfList(of)) => walk_outside_calls(Node::from(&of.0), visit),
        _ => node.parts(&mut |part| walk_outside_calls(part, visit)),
    }
}
