//! This module searches the index of a crowd outward from a point.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::crowd::Crowd;
use super::tree::{Area, Content, Summary, Tree};
use super::{State, Unit, UnitRef};
use crate::number::Point;

/// A queue holds the nodes and units that a search has yet to come to, each after its squared distance. A node has no
/// unit, so it comes before the units that are just as far.
pub type Queue = BinaryHeap<Reverse<(u128, Option<UnitRef>, u32)>>;

/// This is a search that gives units nearest first, and then oldest first. It looks no further than it is asked to.
pub struct Nearest<'a, NodeTest, UnitTest> {
    units: &'a [Unit],
    tree: &'a Tree,
    centre: Point,
    /// This is the greatest squared distance.
    limit: u128,
    may_hold: NodeTest,
    is_wanted: UnitTest,
    pub queue: Queue,
    /// This counts the nodes and units that it has looked at.
    pub looked_at: usize,
}

impl<NodeTest: Fn(&Summary) -> bool, UnitTest: Fn(UnitRef, &Unit) -> bool> Iterator
    for Nearest<'_, NodeTest, UnitTest>
{
    type Item = UnitRef;

    fn next(&mut self) -> Option<UnitRef> {
        loop {
            match self.queue.pop()? {
                Reverse((_, Some(unit), _)) => return Some(unit),
                Reverse((_, None, node)) => self.descend(node),
            }
        }
    }
}

impl<'a, NodeTest: Fn(&Summary) -> bool, UnitTest: Fn(UnitRef, &Unit) -> bool> Nearest<'a, NodeTest, UnitTest> {
    /// Starts a search within a squared distance of a point. It takes a used queue, so that it allocates nothing.
    pub fn new(
        (state, crowd): (&'a State, &'a Crowd),
        (centre, limit): (Point, u128),
        may_hold: NodeTest,
        is_wanted: UnitTest,
        mut queue: Queue,
    ) -> Self {
        queue.clear();
        queue.extend(crowd.tree.root().map(|root| Reverse((0, None, root))));
        Self { units: &state.units, tree: &crowd.tree, centre, limit, may_hold, is_wanted, queue, looked_at: 0 }
    }

    /// Goes down from a node by the nearer children, queueing the others, until something in the queue is nearer still.
    fn descend(&mut self, mut node: u32) {
        let (tree, area) = (self.tree, Area::at(self.centre));
        loop {
            let children = match tree.node(node).1 {
                Content::Branch { children, .. } => children,
                Content::Leaf { first } => return tree.slots_from(first).for_each(|slot| self.queue_unit(slot)),
            };
            self.looked_at += 2;
            let rank = |child: u32| {
                let summary = Some(tree.node(child).0).filter(|summary| (self.may_hold)(summary))?;
                Some((summary.distance_squared(area), child)).filter(|ranked| ranked.0 <= self.limit)
            };
            let (distance, nearer) = match (rank(children[0]), rank(children[1])) {
                (None, None) => return,
                (Some(only), None) | (None, Some(only)) => only,
                (Some(low), Some(high)) => {
                    let (distance, further) = low.max(high);
                    self.queue.push(Reverse((distance, None, further)));
                    low.min(high)
                }
            };
            if self.queue.peek().is_some_and(|Reverse((queued, ..))| *queued < distance) {
                return self.queue.push(Reverse((distance, None, nearer)));
            }
            node = nearer;
        }
    }

    fn queue_unit(&mut self, slot: u32) {
        let unit = &self.units[slot as usize];
        let distance = self.centre.distance_squared(unit.position);
        self.looked_at += 1;
        if distance <= self.limit && unit.id.is_some_and(|id| (self.is_wanted)(id, unit)) {
            self.queue.push(Reverse((distance, unit.id, 0)));
        }
    }
}
