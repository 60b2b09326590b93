//! This module pairs the items of an old list with those of a new one.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A pairing is built in passes, each with a looser key than the last.
pub struct Pairing<'a, T> {
    old: &'a [T],
    new: &'a [T],
    /// This gives, for each new item, the index of its old one.
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, T> Pairing<'a, T> {
    pub fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self { old, new, partners: vec![None; new.len()], is_taken: vec![false; old.len()] }
    }

    /// Pairs, in order, the items still unpaired that have the same key.
    pub fn by<K: Hash + Eq>(mut self, key: impl Fn(&'a T) -> K) -> Self {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, item) in self.old.iter().enumerate().filter(|&(index, _)| !self.is_taken[index]) {
            waiting.entry(key(item)).or_default().push_back(index);
        }
        for (item, partner) in self.new.iter().zip(&mut self.partners).filter(|(_, partner)| partner.is_none()) {
            *partner = waiting.get_mut(&key(item)).and_then(VecDeque::pop_front);
            partner.iter().for_each(|&index| self.is_taken[index] = true);
        }
        self
    }

    /// Gives each new item in order, after its old one if it has one.
    pub fn pairs(&self) -> impl Iterator<Item = (Option<&'a T>, &'a T)> {
        self.partners.iter().zip(self.new).map(|(partner, new)| (partner.map(|index| &self.old[index]), new))
    }

    /// Gives the old items that have no new one.
    pub fn removed(&self) -> impl Iterator<Item = &'a T> {
        self.old.iter().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken).map(|(old, _)| old)
    }

    /// Gives the new items that are not in their old order, among those that were and are in the same group.
    pub fn reordered<K: Hash + Eq>(&self, group: impl Fn(&'a T) -> K) -> Vec<&'a T> {
        let mut latest: FxHashMap<K, usize> = FxHashMap::default();
        let paired = self.partners.iter().zip(self.new).filter_map(|(partner, new)| Some(((*partner)?, new)));
        let is_out_of_order = |&(index, new): &(usize, &'a T)| {
            group(&self.old[index]) == group(new) && latest.insert(group(new), index).is_some_and(|last| last > index)
        };
        paired.filter(is_out_of_order).map(|(_, new)| new).collect()
    }
}
