//! This module notes the moves that were tried and never made. A search that passes says nothing of them, and the cause is
//! often a slip, such as a target for an ability that takes none.

use std::collections::BTreeMap;

use ledger_core::catalog::{Binder, NameType, Value};
use ledger_core::syntax::Span;

use super::SearchPlan;
use super::reach::Reached;
use super::source::one_line;

/// This many are listed.
const MAX_LISTED: usize = 10;

/// These are the moves that have been tried, by their lines and by the name that the nearest `for` over names gave them.
#[derive(Default)]
pub struct Refusals<'a>(BTreeMap<(Span, Option<u32>), Tried<'a>>);

/// This is what is known of one such move.
struct Tried<'a> {
    was_made: bool,
    member: Option<(&'a Binder, NameType)>,
}

impl<'a> Refusals<'a> {
    pub fn note(&mut self, open: &Reached<'a>, is_made: bool) {
        let named = open.bound.newest_first().find_map(|binding| match (&binding.value, binding.position) {
            (Value::Name(name_type, Some(index)), Some(_)) => Some(((binding.binder, *name_type), *index)),
            _ => None,
        });
        let (member, index) = named.unzip();
        self.0.entry((open.leaf.span, index)).or_insert(Tried { was_made: false, member }).was_made |= is_made;
    }

    /// Lists those that were always refused, such as `act hero spell at ogre (spell = Mend)`.
    pub fn list(&self, plan: &SearchPlan) -> Vec<String> {
        let write = |(&(line, index), tried): (&(Span, Option<u32>), &Tried)| {
            let name = tried.member.zip(index).map(|((binder, name_type), index)| {
                format!(" ({} = {})", binder.name, plan.catalog.name_of(name_type, index))
            });
            one_line(plan.sources.text(line)) + &name.unwrap_or_default()
        };
        self.0.iter().filter(|(_, tried)| !tried.was_made).take(MAX_LISTED).map(write).collect()
    }
}
