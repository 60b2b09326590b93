//! This module finds the units that matter to a place without looking at the rest.
//!
//! The index is a binary radix tree over Morton codes. Its shape follows from the units alone, and not from the order in
//! which they came, so a search costs the same in a world that was loaded as in the one that was saved.

use super::growth::make_room;
use crate::number::{Number, Point};

/// A cell is about 4 units wide. This is that width as a power of two, in millionths.
const CELL_BITS: u32 = 22;
/// An area drops this many bits of each coordinate, so that no gap between two can overflow.
const DROPPED_BITS: u32 = 2;
/// This stands for no node, or no member.
const NONE: u32 = u32::MAX;

/// A place is what the tree sorts a unit by. Height is left to the exact test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    cell: [i64; 2],
    /// This is the number of the unit's team, or 0 if it has none.
    team: u32,
    dead: bool,
}

impl Place {
    #[inline]
    pub fn new(position: Point, team: u32, dead: bool) -> Self {
        Self { cell: cell_of(position), team, dead }
    }

    /// Gives a key in which the dead and the teamless come apart first, so that they never hide a branch of one team. Units
    /// of unknown reach have a leaf of their own, so that measuring one need not look through a pile of others.
    fn key(self, reach: Reach) -> u128 {
        let [x, y] = self.cell.map(|along| spread((along + (1 << (63 - CELL_BITS))) as u64));
        let last = u128::from(self.team) << 1 | u128::from(reach == Reach::UNKNOWN);
        u128::from(self.dead) << 127 | u128::from(self.team == 0) << 126 | (x << 1 | y) << 33 | last
    }
}

/// A reach says how far from its position a unit matters. Each part is negative if the unit has no such thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// This is the radius of its body.
    pub body: Number,
    /// This is the widest `within` among its rules that hear other units.
    pub hearing: Number,
}

impl Reach {
    pub const NONE: Self = Self { body: Number::MIN, hearing: Number::MIN };
    /// This is the reach of a unit that has yet to be measured.
    pub const UNKNOWN: Self = Self { body: Number::MAX, hearing: Number::MAX };

    fn widest(self, other: Self) -> Self {
        Self { body: self.body.max(other.body), hearing: self.hearing.max(other.hearing) }
    }
}

/// A summary bounds all the units under one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    area: Area,
    pub lowest_team: u32,
    pub highest_team: u32,
    pub has_living: bool,
    pub has_dead: bool,
    pub reach: Reach,
}

impl Summary {
    fn of(place: Place, reach: Reach) -> Self {
        let low = place.cell.map(|along| along << (CELL_BITS - DROPPED_BITS));
        Self {
            area: Area { low, high: low.map(|along| along + (1 << (CELL_BITS - DROPPED_BITS))) },
            lowest_team: place.team,
            highest_team: place.team,
            has_living: !place.dead,
            has_dead: place.dead,
            reach,
        }
    }

    fn joined(&self, other: &Self) -> Self {
        Self {
            area: self.area.joined(other.area),
            lowest_team: self.lowest_team.min(other.lowest_team),
            highest_team: self.highest_team.max(other.highest_team),
            has_living: self.has_living | other.has_living,
            has_dead: self.has_dead | other.has_dead,
            reach: self.reach.widest(other.reach),
        }
    }

    /// Says whether a unit may be within `range` of an area, along both axes. The greatest range has no end.
    #[inline(always)]
    pub fn is_near(&self, area: Area, range: Number) -> bool {
        let [x, y] = self.area.gaps(area);
        (range == Number::MAX) | (x.max(y) <= range.millionths() >> DROPPED_BITS)
    }

    /// Gives a squared distance from an area that no unit is nearer than.
    #[inline(always)]
    pub fn distance_squared(&self, area: Area) -> u128 {
        self.area
            .gaps(area)
            .map(|gap| u128::from((gap.max(0) as u64) << DROPPED_BITS).pow(2))
            .into_iter()
            .fold(0, u128::saturating_add)
    }
}

/// An area is a box along `x` and `y`. It is rounded outward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    low: [i64; 2],
    high: [i64; 2],
}

impl Area {
    #[inline]
    pub fn at(point: Point) -> Self {
        let low = [point.x, point.y].map(|along| along.millionths() >> DROPPED_BITS);
        Self { low, high: low.map(|along| along + 1) }
    }

    #[inline]
    pub fn joined(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// Gives the space between two areas along each axis, which is 0 or less where they overlap.
    #[inline(always)]
    fn gaps(self, other: Self) -> [i64; 2] {
        let gap = |axis: usize| (self.low[axis] - other.high[axis]).max(other.low[axis] - self.high[axis]);
        [gap(0), gap(1)]
    }
}

/// The tree holds the slots of a world's units.
#[derive(Clone, Debug)]
pub struct Tree {
    root: u32,
    nodes: Vec<Node>,
    free_nodes: Vec<u32>,
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    summary: Summary,
    content: Content,
    parent: u32,
    /// Every key under a branch agrees with this one above the branch's bit.
    key: u128,
}

/// This is what lies directly under a node.
#[derive(Clone, Copy, Debug)]
pub enum Content {
    /// A leaf holds the units of one place, as a linked list of slots.
    Leaf { first: u32 },
    /// A branch parts its keys by one bit.
    Branch { bit: u32, children: [u32; 2] },
}

/// A member is one slot's entry in its leaf's list.
#[derive(Clone, Copy, Debug)]
struct Member {
    leaf: u32,
    previous: u32,
    next: u32,
    reach: Reach,
}

impl Default for Tree {
    fn default() -> Self {
        Self { root: NONE, nodes: Vec::new(), free_nodes: Vec::new(), members: Vec::new() }
    }
}

impl Tree {
    pub fn root(&self) -> Option<u32> {
        Some(self.root).filter(|&root| root != NONE)
    }

    #[inline(always)]
    pub fn node(&self, node: u32) -> (&Summary, Content) {
        let node = &self.nodes[node as usize];
        (&node.summary, node.content)
    }

    /// Gives the slots of a leaf, in no set order.
    #[inline(always)]
    pub fn slots_from(&self, first: u32) -> impl Iterator<Item = u32> {
        let some = |slot: u32| Some(slot).filter(|&slot| slot != NONE);
        std::iter::successors(some(first), move |&slot| some(self.members[slot as usize].next))
    }

    #[inline]
    pub fn reach(&self, slot: u32) -> Reach {
        self.members[slot as usize].reach
    }

    /// Says whether a slot is kept under this place.
    pub fn holds(&self, slot: u32, place: Place) -> bool {
        self.nodes[self.members[slot as usize].leaf as usize].key == place.key(self.reach(slot))
    }

    /// Visits the slots of every leaf that passes a test, as all the branches above it do. Returns how many nodes and
    /// slots it looked at.
    #[inline]
    pub fn search(&self, passes: impl Fn(&Summary) -> bool, mut visit: impl FnMut(u32)) -> usize {
        // Each branch has a lower bit than its parent, so no more than this many nodes wait at once.
        let mut pending = [self.root; u128::BITS as usize];
        let (mut count, mut looked_at) = (usize::from(self.root != NONE), 0);
        while count > 0 {
            count -= 1;
            let mut at = pending[count];
            loop {
                match self.node(at).1 {
                    Content::Branch { children: [low, high], .. } => {
                        let (low_passes, high_passes) = (passes(self.node(low).0), passes(self.node(high).0));
                        looked_at += 2;
                        // No jump depends on which child passes, since a processor could not foresee that.
                        pending[count] = low;
                        count += usize::from(low_passes & high_passes);
                        at = std::hint::select_unpredictable(high_passes, high, low);
                        if !(low_passes | high_passes) {
                            break;
                        }
                    }
                    Content::Leaf { first } => {
                        for slot in self.slots_from(first) {
                            visit(slot);
                            looked_at += 1;
                        }
                        break;
                    }
                }
            }
        }
        looked_at
    }

    pub fn insert(&mut self, slot: u32, place: Place, reach: Reach) {
        if let Some(beyond) = (slot as usize).checked_sub(self.members.len()) {
            make_room(&mut self.members, beyond + 1);
            self.members.resize(slot as usize + 1, Member { leaf: NONE, previous: NONE, next: NONE, reach });
        }
        let leaf = self.leaf_for(place, place.key(reach));
        let Content::Leaf { first } = &mut self.nodes[leaf as usize].content else { return };
        let next = std::mem::replace(first, slot);
        self.members[slot as usize] = Member { leaf, previous: NONE, next, reach };
        if next != NONE {
            self.members[next as usize].previous = slot;
        }
        let widest = &mut self.nodes[leaf as usize].summary.reach;
        *widest = widest.widest(reach);
        self.summarise_above(leaf);
    }

    pub fn remove(&mut self, slot: u32) {
        let Member { leaf, previous, next, .. } = self.members[slot as usize];
        if next != NONE {
            self.members[next as usize].previous = previous;
        }
        match (previous, next) {
            (NONE, NONE) => return self.remove_leaf(leaf),
            (NONE, first) => self.nodes[leaf as usize].content = Content::Leaf { first },
            _ => self.members[previous as usize].next = next,
        }
        self.narrow(leaf);
    }

    /// Brings a leaf's reach down to that of its widest member.
    fn narrow(&mut self, leaf: u32) {
        let (&Summary { reach: bound, .. }, Content::Leaf { first }) = self.node(leaf) else { return };
        let mut widest = Reach::NONE;
        for slot in self.slots_from(first) {
            widest = widest.widest(self.reach(slot));
            if widest == bound {
                break;
            }
        }
        self.nodes[leaf as usize].summary.reach = widest;
        self.summarise_above(leaf);
    }

    /// Finds the leaf of a place, or adds an empty one.
    fn leaf_for(&mut self, place: Place, key: u128) -> u32 {
        let mut at = self.root;
        let side = |bit: u32| (key >> bit & 1) as usize;
        let mut parting_bit = None;
        while let Some(node) = self.nodes.get(at as usize) {
            parting_bit = (key ^ node.key).checked_ilog2();
            match node.content {
                Content::Branch { bit, children } if parting_bit <= Some(bit) => at = children[side(bit)],
                Content::Leaf { .. } if parting_bit.is_none() => return at,
                _ => break,
            }
        }
        let summary = Summary::of(place, Reach::NONE);
        let leaf = self.add_node(Node { summary, content: Content::Leaf { first: NONE }, parent: NONE, key });
        let Some(bit) = parting_bit else {
            self.root = leaf;
            return leaf;
        };
        let children = if side(bit) == 0 { [leaf, at] } else { [at, leaf] };
        let branch = self.add_node(Node { content: Content::Branch { bit, children }, ..self.nodes[at as usize] });
        self.replace_node(at, branch);
        children.iter().for_each(|&child| self.nodes[child as usize].parent = branch);
        leaf
    }

    /// Takes out a leaf, whose sibling takes the place of their parent.
    fn remove_leaf(&mut self, leaf: u32) {
        let parent = self.nodes[leaf as usize].parent;
        self.free_nodes.push(leaf);
        let Some(&Node { content: Content::Branch { children, .. }, .. }) = self.nodes.get(parent as usize) else {
            self.root = NONE;
            return;
        };
        let sibling = children[usize::from(children[0] == leaf)];
        self.replace_node(parent, sibling);
        self.free_nodes.push(parent);
        self.summarise_above(sibling);
    }

    fn add_node(&mut self, node: Node) -> u32 {
        if let Some(free) = self.free_nodes.pop() {
            self.nodes[free as usize] = node;
            return free;
        }
        make_room(&mut self.nodes, 1);
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Hangs a node where another hangs now.
    fn replace_node(&mut self, old: u32, new: u32) {
        let parent = self.nodes[old as usize].parent;
        self.nodes[new as usize].parent = parent;
        match self.nodes.get_mut(parent as usize) {
            Some(Node { content: Content::Branch { children, .. }, .. }) => {
                children[usize::from(children[1] == old)] = new
            }
            _ => self.root = new,
        }
    }

    /// Works out the summaries above a node again, for as long as they change.
    fn summarise_above(&mut self, node: u32) {
        let mut at = self.nodes[node as usize].parent;
        while let Some(&Node { content: Content::Branch { children: [low, high], .. }, parent, .. }) =
            self.nodes.get(at as usize)
        {
            let summary = self.node(low).0.joined(self.node(high).0);
            if std::mem::replace(&mut self.nodes[at as usize].summary, summary) == summary {
                return;
            }
            at = parent;
        }
    }
}

#[inline]
pub fn cell_of(point: Point) -> [i64; 2] {
    [point.x.millionths() >> CELL_BITS, point.y.millionths() >> CELL_BITS]
}

/// Puts a zero after each bit, so that two such numbers can be interleaved.
fn spread(bits: u64) -> u128 {
    let masks = const {
        let mut masks = [(0, 0); 6];
        let mut step = 0;
        while step < masks.len() {
            let shift = 32 >> step;
            masks[step] = (shift, u128::MAX / ((1 << shift) + 1));
            step += 1;
        }
        masks
    };
    masks.iter().fold(u128::from(bits), |bits, &(shift, mask): &(u32, u128)| (bits | bits << shift) & mask)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shape(tree: &Tree, node: u32) -> Vec<(Summary, Vec<u32>)> {
        match tree.node(node) {
            (summary, Content::Branch { children: [low, high], .. }) => {
                [vec![(*summary, vec![])], shape(tree, low), shape(tree, high)].concat()
            }
            (summary, Content::Leaf { first }) => {
                let mut slots: Vec<_> = tree.slots_from(first).collect();
                slots.sort_unstable();
                vec![(*summary, slots)]
            }
        }
    }

    proptest! {
        #[test]
        fn any_history_gives_the_tree_of_its_last_state(
            edits in prop::collection::vec((0..24_u32, 0..3, [-9..9_i64, -9..9_i64], 0..3_u32, any::<bool>(), 0..4_i64), 1..150),
            scale in prop::sample::select(vec![1_000_000, 7_000_000, i64::MAX / 9]),
        ) {
            let (mut tree, mut units) = (Tree::default(), std::collections::BTreeMap::new());
            for (slot, edit, at, team, dead, radius) in edits {
                let [x, y] = at.map(|along| Number::from_millionths(along * scale));
                let position = Point { x, y, z: Number::ZERO };
                let reach = Reach { body: Number::whole(radius), hearing: if dead { x } else { Number::MIN } };
                let reach = if radius == 3 { Reach::UNKNOWN } else { reach };
                units.remove(&slot).inspect(|_| tree.remove(slot));
                if edit > 0 {
                    tree.insert(slot, Place::new(position, team, dead), reach);
                    units.insert(slot, (position, Place::new(position, team, dead), reach));
                }
            }
            let mut fresh = Tree::default();
            for (&slot, &(position, place, reach)) in &units {
                fresh.insert(slot, place, reach);
                let mut found = false;
                tree.search(|node| node.is_near(Area::at(position), Number::ZERO), |other| found |= other == slot);
                prop_assert!(found && tree.holds(slot, place));
            }
            prop_assert_eq!(tree.root().map(|root| shape(&tree, root)), fresh.root().map(|root| shape(&fresh, root)));
        }
    }
}
