//! Lists, and the forms that treat a group as one.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Eval, Frame};
use crate::catalog::{List, ListOperation, MAX_LIST_MEMBERS, NumberExpr, Type, Value, ValueExpr};
use crate::journal::Fault;
use crate::number::{Checked, Number};

impl Eval<'_> {
    #[inline(never)]
    pub(super) fn of_list(&mut self, list: &ValueExpr, operation: &ListOperation, frame: &Frame) -> Value {
        let list_type = list.value_type();
        match operation {
            ListOperation::Count => Value::Number(Number::whole(self.members(list, frame).len() as i64)),
            ListOperation::At(place) => self.member_at(list, place, frame),
            ListOperation::Contains(wanted) => Value::Truth(self.place_of(wanted, list, frame) > 0),
            ListOperation::IndexOf(wanted) => Value::Number(Number::whole(self.place_of(wanted, list, frame) as i64)),
            ListOperation::Join(other) => {
                let (first, second) = (self.visited_members(list, frame), self.visited_members(other, frame));
                self.distinct_list(list_type, first.iter().chain(second.iter()).cloned())
            }
            ListOperation::Where(condition) => {
                let members = self.visited_members(list, frame);
                let passes = self.for_each_member(&members, frame, |eval, frame| eval.holds(condition, frame));
                self.list(list_type, members.iter().zip(passes).filter(|(_, passes)| *passes).map(|(it, _)| it.clone()))
            }
            ListOperation::First(count) => {
                let (count, members) = (self.count(count, frame), self.members(list, frame));
                let count = if self.visit(count.min(members.len())) { count } else { 0 };
                self.list(list_type, members.iter().take(count).cloned())
            }
            ListOperation::Sorted { count, key, is_descending } => {
                let (count, members) = (self.count(count, frame), self.visited_members(list, frame));
                let keys = self.for_each_member(&members, frame, |eval, frame| eval.number(key, frame));
                let mut ranked: Vec<_> = keys.into_iter().zip(members.iter()).collect();
                ranked.sort_by_key(|&(key, _)| if *is_descending { -key } else { key });
                self.list(list_type, ranked.into_iter().take(count).map(|(_, member)| member.clone()))
            }
            ListOperation::Sum(term) => self.fold(list, term, frame, Number::ZERO, Number::plus),
            ListOperation::Product(term) => self.fold(list, term, frame, Number::ONE, Number::times),
            ListOperation::Choose(weight) => self.choose_member(list, weight, frame),
            ListOperation::Shuffled => {
                let mut members = Arc::unwrap_or_clone(self.visited_members(list, frame));
                for count in (2..=members.len()).rev() {
                    let other = self.scratch.draw(frame.holder).millionths() * count as i64 / Number::SCALE;
                    members.swap(count - 1, other as usize);
                }
                self.list(list_type, members.into_iter())
            }
        }
    }

    pub(super) fn written_list(&mut self, list_type: Type, members: &[ValueExpr], frame: &Frame) -> Value {
        let members = if self.visit(members.len()) { members } else { &[] };
        let members: Vec<_> = members.iter().map(|member| self.value(member, frame)).collect();
        self.distinct_list(list_type, members.into_iter())
    }

    pub(super) fn range(&mut self, ends: &[NumberExpr; 2], frame: &Frame) -> Value {
        let [from, to] = self.pair(ends, frame);
        let (from, to) = (-(-from).count(), to.count());
        // One more than fits is made, so that the list is found to be too long.
        let count = (to - from + 1).clamp(0, MAX_LIST_MEMBERS as i64 + 1);
        let count = if self.visit(count as usize) { count } else { 0 };
        self.list(Type::Number.list(), (from..from + count).map(|number| Value::Number(Number::whole(number))))
    }

    /// Makes a list of this type. The members of a group must have no repeats.
    pub(super) fn list(&mut self, list_type: Type, mut members: impl Iterator<Item = Value>) -> Value {
        let Type::List(member_type) = list_type else {
            return Value::Group(
                members.filter_map(|member| if let Value::Unit(unit) = member { unit } else { None }).collect(),
            );
        };
        let kept = members.by_ref().take(MAX_LIST_MEMBERS).collect();
        if members.next().is_some() {
            self.fault(Fault::ListTooLong);
        }
        Value::List(member_type, Arc::new(kept))
    }

    /// Counts members that a form visits, and says whether it may go on. Inside a stat that is effort and not work, which
    /// keeps the stat out of the cache.
    pub(super) fn visit(&mut self, members: usize) -> bool {
        if self.reading.is_some() {
            self.mark_uncacheable();
            self.scratch.count_effort(members);
        }
        self.count_work(members as u64);
        !self.must_stop()
    }

    /// Makes a list of this type, leaving the repeats out of a group.
    fn distinct_list(&mut self, list_type: Type, members: impl Iterator<Item = Value>) -> Value {
        let mut seen = FxHashSet::default();
        self.list(list_type, members.filter(|member| !matches!(member, Value::Unit(unit) if !seen.insert(*unit))))
    }

    fn members(&mut self, list: &ValueExpr, frame: &Frame) -> List {
        match self.value(list, frame) {
            Value::List(_, members) => members,
            Value::Group(units) => Arc::new(units.into_iter().map(|unit| Value::Unit(Some(unit))).collect()),
            _ => List::default(),
        }
    }

    /// Gives the members of a list that are all to be visited, or none if that would pass a limit.
    fn visited_members(&mut self, list: &ValueExpr, frame: &Frame) -> List {
        let members = self.members(list, frame);
        if self.visit(members.len()) { members } else { List::default() }
    }

    /// Evaluates once for each member, with `it` as that member. It gives up if a limit is passed.
    fn for_each_member<T>(
        &mut self,
        members: &[Value],
        frame: &Frame,
        mut evaluate: impl FnMut(&mut Self, &Frame) -> T,
    ) -> Vec<T> {
        let outer = self.scratch.member.clone();
        let mut results = Vec::with_capacity(members.len());
        for member in members {
            results.push(match member {
                _ if self.must_stop() => break,
                Value::Unit(Some(unit)) => evaluate(self, &frame.with_it(*unit)),
                _ => {
                    self.scratch.member.clone_from(member);
                    evaluate(self, frame)
                }
            });
        }
        self.scratch.member = outer;
        results
    }

    fn count(&mut self, count: &NumberExpr, frame: &Frame) -> usize {
        usize::try_from(self.number(count, frame).count().max(0)).unwrap_or(usize::MAX)
    }

    fn member_at(&mut self, list: &ValueExpr, place: &NumberExpr, frame: &Frame) -> Value {
        let (members, place) = (self.members(list, frame), self.count(place, frame));
        members.get(place.wrapping_sub(1)).cloned().unwrap_or_else(|| {
            let member_type = list.value_type().member();
            if !matches!(member_type, Type::Unit | Type::Name(_)) {
                self.fault(Fault::OutsideList);
            }
            member_type.empty_value()
        })
    }

    /// Gives where a value first is in a list, from 1; or 0.
    fn place_of(&mut self, wanted: &ValueExpr, list: &ValueExpr, frame: &Frame) -> usize {
        let (wanted, members) = (self.value(wanted, frame), self.members(list, frame));
        let members = if self.must_stop() { &[] } else { &members[..] };
        let place = members.iter().position(|member| *member == wanted).map(|index| index + 1);
        self.visit(place.unwrap_or(members.len()));
        place.unwrap_or(0)
    }

    fn fold(
        &mut self,
        list: &ValueExpr,
        term: &NumberExpr,
        frame: &Frame,
        start: Number,
        combine: fn(Number, Number) -> Checked,
    ) -> Value {
        let (members, mut result) = (self.visited_members(list, frame), start);
        self.for_each_member(&members, frame, |eval, frame| {
            let term = eval.number(term, frame);
            result = eval.checked(combine(result, term));
        });
        Value::Number(result)
    }

    fn choose_member(&mut self, list: &ValueExpr, weight: &NumberExpr, frame: &Frame) -> Value {
        let (members, mut total) = (self.visited_members(list, frame), 0);
        let running_totals = self.for_each_member(&members, frame, |eval, frame| {
            total += eval.number(weight, frame).max(Number::ZERO).wide();
            total
        });
        if total == 0 {
            return list.value_type().member().empty_value();
        }
        let drawn = self.scratch.draw(frame.holder).wide() * total;
        members[running_totals.partition_point(|running| running * i128::from(Number::SCALE) <= drawn)].clone()
    }
}
