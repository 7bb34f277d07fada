//! A rule of any number of states as a decision tree, and the `@TREE` section that spells one out.

use super::file::{NumberedLine, at_line};
use crate::error::{Error, Result};

/// The cells of a 3x3 block, by their place in reading order, as Golly's trees ask for them. A tree of
/// four neighbors leaves out the corners.
pub const ORDER: [usize; 9] = [0, 2, 6, 8, 1, 3, 5, 7, 4];
pub const CORNERS: usize = 4;
/// 64 MB of tree, which is a hundred times the largest of Golly's.
pub const MOST_CHILDREN: usize = 1 << 24;

/// A node is a child for each state. A child is where a node starts, or for the middle cell a state.
#[derive(PartialEq, Eq)]
pub struct RuleTree {
    pub states: u16,
    pub has_corners: bool,
    children: Vec<u32>,
    root: u32,
}

impl RuleTree {
    /// The last node is the root.
    pub fn new(states: u16, has_corners: bool, children: Vec<u32>) -> Self {
        Self { states, has_corners, root: (children.len() - usize::from(states)) as u32, children }
    }

    /// The next state of the middle of a block in reading order.
    #[inline(always)]
    pub fn next(&self, block: [u8; 9]) -> u8 {
        let child =
            |node: u32, &cell: &usize| self.children[node as usize + usize::from(block[cell])];
        let node = if self.has_corners {
            ORDER[..CORNERS].iter().fold(self.root, child)
        } else {
            self.root
        };
        ORDER[CORNERS..].iter().fold(node, child) as u8
    }

    /// For each state: whether a neighbor in it can ever matter more than a dead one, and whether a
    /// cell in it can ever be swayed by its neighbors.
    pub fn influences(&self) -> [Vec<bool>; 2] {
        let states = usize::from(self.states);
        let children = |node: u32| &self.children[node as usize..][..states];
        let (mut nodes, mut matters) = (vec![self.root], vec![false; states]);
        for _ in 0..if self.has_corners { 8 } else { 4 } {
            for &node in &nodes {
                for (matters, &child) in matters.iter_mut().zip(children(node)) {
                    *matters |= child != children(node)[0];
                }
            }
            nodes = nodes.into_iter().flat_map(children).copied().collect();
            nodes.sort_unstable();
            nodes.dedup();
        }
        let is_swayed = |state: usize| {
            nodes.iter().any(|&node| children(node)[state] != children(nodes[0])[state])
        };
        [matters, (0..states).map(is_swayed).collect()]
    }
}

/// `lines` are those of the section that starts at `heading`, without comments.
pub fn read(heading: usize, lines: &[NumberedLine]) -> Result<RuleTree> {
    let setting = |name: &str| {
        let value = lines
            .iter()
            .find_map(|(_, text)| text.strip_prefix(name)?.trim_start().strip_prefix('='));
        value.and_then(|value| value.trim().parse::<usize>().ok())
    };
    let (Some(states @ 2..=256), Some(neighbors @ (4 | 8)), Some(nodes)) =
        (setting("num_states"), setting("num_neighbors"), setting("num_nodes"))
    else {
        return Err(at_line(
            heading,
            "a @TREE starts with num_states= (2 to 256), num_neighbors= (4 or 8) and num_nodes=",
        ));
    };
    if nodes.saturating_mul(states) > MOST_CHILDREN {
        return Err(too_large().at(format_args!("line {heading}")));
    }
    let (mut depths, mut children) = (Vec::new(), Vec::new());
    for &(number, text) in
        lines.iter().filter(|(_, text)| !text.starts_with("num_")).take(nodes + 1)
    {
        let numbers: Option<Vec<usize>> =
            text.split_whitespace().map(|word| word.parse().ok()).collect();
        let Some((&depth, values)) = numbers
            .as_deref()
            .and_then(<[_]>::split_first)
            .filter(|(_, values)| values.len() == states)
        else {
            return Err(at_line(number, format!("a node is its depth and {states} more numbers")));
        };
        for &value in values {
            children.push(match depth {
                1 if value < states => value as u32,
                2.. if depths.get(value) == Some(&(depth - 1)) => (value * states) as u32,
                _ => {
                    return Err(at_line(
                        number,
                        format!(
                            "{value} is neither a state nor an earlier node of the depth below"
                        ),
                    ));
                }
            });
        }
        depths.push(depth);
    }
    if depths.len() != nodes || depths.last() != Some(&(neighbors + 1)) {
        let why = format!(
            "the tree should end in its root, of depth {}, after {nodes} nodes; the file may be cut short",
            neighbors + 1
        );
        return Err(at_line(lines.last().map_or(heading, |&(number, _)| number), why));
    }
    Ok(RuleTree::new(states as u16, neighbors == 8, children))
}

pub fn too_large() -> Error {
    Error::limit("the rule is too large to build; use fewer states, bound variables or symmetries")
}
