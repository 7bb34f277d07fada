//! Makes a tree from a table's transitions.
//!
//! It starts as the tree in which no cell changes, and the transitions are written over it from the
//! last to the first. Equal nodes are one node, so a variable costs no more than a state does.

use foldhash::HashMap;

use super::tree::{CORNERS, MOST_CHILDREN, ORDER, RuleTree, too_large};
use crate::error::Result;

/// Children written and nodes visited: under a second, and ten times what any of Golly's tables takes.
const MOST_WORK: usize = 1 << 27;
/// What looking up a node costs besides its children.
const WORK_PER_NODE: usize = 16;
/// Few enough to stay in the cache.
const MOST_UNUSED_CHILDREN: usize = 1 << 16;
const MIDDLE_DEPTH: usize = ORDER.len() - 1;

/// Whether each state is in the set.
pub type StateSet = Vec<bool>;

pub struct Transition<'s> {
    pub middle: &'s StateSet,
    pub neighbors: Vec<&'s StateSet>,
    pub next: u8,
}

/// Nodes are numbered by where their children start.
#[derive(Default)]
struct Nodes {
    children: Vec<u32>,
    known: HashMap<(usize, Box<[u32]>), u32>,
}

impl Nodes {
    fn add(&mut self, depth: usize, children: Box<[u32]>) -> u32 {
        *self.known.entry((depth, children)).or_insert_with_key(|(_, children)| {
            self.children.extend_from_slice(children);
            (self.children.len() - children.len()) as u32
        })
    }
}

pub struct TreeBuilder {
    states: usize,
    /// The cell of the block that each neighbor of a transition is.
    cells: &'static [usize],
    /// Whether the neighbors may come in any order.
    is_permuted: bool,
    first_depth: usize,
    nodes: Nodes,
    root: u32,
    /// As of the last time that unused nodes were dropped.
    children_in_use: usize,
    /// What the transition in hand made of a node, when these of its neighbors were still to be matched.
    written: HashMap<(u32, u8), u32>,
    work: usize,
}

impl TreeBuilder {
    pub fn new(states: usize, cells: &'static [usize], is_permuted: bool) -> Self {
        let has_corners = cells.iter().any(|cell| ORDER[..CORNERS].contains(cell));
        let (first_depth, mut nodes) = (if has_corners { 0 } else { CORNERS }, Nodes::default());
        let mut root = nodes.add(MIDDLE_DEPTH, (0..states as u32).collect());
        for depth in (first_depth..MIDDLE_DEPTH).rev() {
            root = nodes.add(depth, vec![root; states].into());
        }
        Self {
            states,
            cells,
            is_permuted,
            first_depth,
            nodes,
            root,
            children_in_use: 0,
            written: HashMap::default(),
            work: 0,
        }
    }

    /// Puts `transition` before all those that were added so far.
    pub fn add(&mut self, transition: &Transition) -> Result<()> {
        self.written = HashMap::default();
        let all = u8::MAX >> (8 - self.cells.len());
        self.root = self.write(self.root, self.first_depth, all, transition)?;
        if self.nodes.children.len() > 2 * self.children_in_use + MOST_UNUSED_CHILDREN {
            self.drop_unused_nodes();
        }
        Ok(())
    }

    fn children(&self, node: u32) -> Box<[u32]> {
        self.nodes.children[node as usize..][..self.states].into()
    }

    /// `node`, with `transition` written wherever its `unmatched` neighbors and its middle are found.
    fn write(
        &mut self,
        node: u32,
        depth: usize,
        unmatched: u8,
        transition: &Transition,
    ) -> Result<u32> {
        self.work += 1;
        if let Some(&known) = self.written.get(&(node, unmatched)) {
            return Ok(known);
        }
        self.work += WORK_PER_NODE + self.states;
        if self.work > MOST_WORK || self.nodes.children.len() > MOST_CHILDREN {
            return Err(too_large());
        }
        let mut children = self.children(node);
        match self.cells.iter().position(|&cell| cell == ORDER[depth]) {
            _ if depth == MIDDLE_DEPTH => {
                for (child, _) in
                    children.iter_mut().zip(transition.middle).filter(|(_, is_in)| **is_in)
                {
                    *child = transition.next.into();
                }
            }
            None => {
                for child in &mut children {
                    *child = self.write(*child, depth + 1, unmatched, transition)?;
                }
            }
            Some(own) => {
                for neighbor in self.candidates(own, unmatched, transition) {
                    let set = transition.neighbors[neighbor];
                    for (child, _) in children.iter_mut().zip(set).filter(|(_, is_in)| **is_in) {
                        *child =
                            self.write(*child, depth + 1, unmatched ^ 1 << neighbor, transition)?;
                    }
                }
            }
        }
        let new = self.nodes.add(depth, children);
        self.written.insert((node, unmatched), new);
        Ok(new)
    }

    /// The neighbors of `transition` that a cell may be, which is its `own` unless they are permuted.
    fn candidates(&self, own: usize, unmatched: u8, transition: &Transition) -> Vec<usize> {
        if !self.is_permuted {
            return vec![own];
        }
        let (sets, mut distinct) = (&transition.neighbors, Vec::<usize>::new());
        for neighbor in (0..sets.len()).filter(|neighbor| unmatched >> neighbor & 1 == 1) {
            if distinct.iter().all(|&earlier| sets[earlier] != sets[neighbor]) {
                distinct.push(neighbor);
            }
        }
        distinct
    }

    fn drop_unused_nodes(&mut self) {
        let mut kept = Nodes::default();
        self.root = self.copy(self.root, self.first_depth, &mut kept, &mut HashMap::default());
        (self.children_in_use, self.nodes) = (kept.children.len(), kept);
    }

    fn copy(
        &self,
        node: u32,
        depth: usize,
        kept: &mut Nodes,
        copies: &mut HashMap<u32, u32>,
    ) -> u32 {
        if let Some(&copy) = copies.get(&node) {
            return copy;
        }
        let mut children = self.children(node);
        for child in children.iter_mut().filter(|_| depth < MIDDLE_DEPTH) {
            *child = self.copy(*child, depth + 1, kept, copies);
        }
        let copy = kept.add(depth, children);
        copies.insert(node, copy);
        copy
    }

    pub fn finish(mut self) -> RuleTree {
        self.drop_unused_nodes();
        RuleTree::new(self.states as u16, self.first_depth == 0, self.nodes.children)
    }
}
