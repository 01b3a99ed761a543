//! Lays out a forest in layers, with each parent above its children, in a page of limited width.
//!
//! Children that do not fit side by side wrap onto further shelves, which a wire down the left edge
//! joins. So the drawing grows downwards only, and no wire crosses a cell. Lengths are CSS pixels.

use std::cmp::Reverse;

/// Rightwards and downwards.
pub type Point = [i32; 2];

const GAP_ACROSS: i32 = 14;
const GAP_DOWN: i32 = 34;
/// How far above a shelf its wire runs.
const WIRE_HEIGHT: i32 = 20;
/// Room for the wire that joins shelves.
const INDENT: i32 = 16;

/// Where one node goes.
#[derive(Debug)]
pub struct Placed {
    pub node: usize,
    /// Its cell's top left corner.
    pub at: Point,
    /// From the bottom of its parent's cell to the top of its own; empty for a root.
    pub wire: Vec<Point>,
}

/// Nodes that have their places relative to each other. In a single tree, the root comes first.
#[derive(Debug, Default)]
pub struct Block {
    pub size: Point,
    pub placed: Vec<Placed>,
}

impl Block {
    fn add(&mut self, other: Block, [x, y]: Point) {
        self.size = [self.size[0].max(x + other.size[0]), self.size[1].max(y + other.size[1])];
        for mut placed in other.placed {
            for point in placed.wire.iter_mut().chain([&mut placed.at]) {
                *point = [point[0] + x, point[1] + y];
            }
            self.placed.push(placed);
        }
    }
}

/// Places every node, given each one's parent and the size of a cell. They come back in their order.
pub fn lay_out(parents: &[Option<usize>], cell: Point, width: i32) -> Block {
    let mut forest = Forest { children: vec![Vec::new(); parents.len()], cell };
    let mut roots = Vec::new();
    for (node, parent) in parents.iter().enumerate() {
        parent.map_or(&mut roots, |parent| &mut forest.children[parent]).push(node);
    }
    let mut whole = Block::default();
    for (tree, at) in shelve(roots.iter().map(|&root| forest.tree(root, width)).collect(), width) {
        whole.add(tree, at);
    }
    whole.placed.sort_by_key(|placed| placed.node);
    whole
}

struct Forest {
    children: Vec<Vec<usize>>,
    cell: Point,
}

impl Forest {
    fn tree(&self, node: usize, width: i32) -> Block {
        let children = &self.children[node];
        let width = if children.len() > 1 { width - INDENT } else { width };
        let mut subtrees: Vec<_> = children.iter().map(|&child| self.tree(child, width)).collect();
        // Trees of like height share a shelf with the least waste.
        subtrees.sort_by_key(|subtree| (subtree.size[1], Reverse(subtree.size[0])));
        let shelved = shelve(subtrees, width);

        let left = if shelved.iter().any(|(_, at)| at[1] > 0) { INDENT } else { 0 };
        let top = self.cell[1] + GAP_DOWN;
        let child_x = |subtree: &Block, at: Point| left + at[0] + subtree.placed[0].at[0];
        let first_shelf: Vec<_> =
            shelved.iter().filter(|(_, at)| at[1] == 0).map(|(subtree, at)| child_x(subtree, *at)).collect();
        let x = first_shelf.first().zip(first_shelf.last()).map_or(0, |(first, last)| (first + last) / 2);

        let root = Placed { node, at: [x, 0], wire: Vec::new() };
        let mut block = Block { size: [x + self.cell[0], self.cell[1]], placed: vec![root] };
        for (subtree, at) in shelved {
            let child = block.placed.len();
            let wire = self.wire(x, [child_x(&subtree, at), top + at[1]]);
            block.add(subtree, [left + at[0], top + at[1]]);
            block.placed[child].wire = wire;
        }
        block
    }

    /// From a parent's cell, which is at the top of its block, to a child's.
    fn wire(&self, parent_x: i32, [child_x, child_y]: Point) -> Vec<Point> {
        let (from_x, to_x) = (parent_x + self.cell[0] / 2, child_x + self.cell[0] / 2);
        let (first_y, last_y) = (self.cell[1] + GAP_DOWN - WIRE_HEIGHT, child_y - WIRE_HEIGHT);
        let mut wire = vec![[from_x, self.cell[1]], [from_x, first_y]];
        if last_y > first_y {
            wire.extend([[INDENT / 4, first_y], [INDENT / 4, last_y]]);
        }
        wire.extend([[to_x, last_y], [to_x, child_y]]);
        wire
    }
}

/// Sets blocks side by side in their order, and starts a new shelf when one is full.
fn shelve(blocks: Vec<Block>, width: i32) -> Vec<(Block, Point)> {
    let (mut x, mut y, mut bottom) = (0, 0, 0);
    let mut shelved = Vec::new();
    for block in blocks {
        if x > 0 && x + block.size[0] > width {
            (x, y) = (0, bottom + GAP_DOWN);
        }
        let at = [x, y];
        x += block.size[0] + GAP_ACROSS;
        bottom = bottom.max(y + block.size[1]);
        shelved.push((block, at));
    }
    shelved
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    const CELL: Point = [90, 200];
    const WIDTH: i32 = 1100;

    /// Whether the box with these opposite corners enters the cell at `at`.
    fn enters(a: Point, b: Point, at: Point) -> bool {
        (0..2).all(|axis| a[axis].min(b[axis]) < at[axis] + CELL[axis] && a[axis].max(b[axis]) > at[axis])
    }

    fn assert_readable(parents: &[Option<usize>]) {
        let block = lay_out(parents, CELL, WIDTH);
        assert!(block.placed.iter().map(|placed| placed.node).eq(0..parents.len()));
        assert!(block.size[0] <= WIDTH);
        for Placed { node, at, wire } in &block.placed {
            let far_corner = [at[0] + CELL[0], at[1] + CELL[1]];
            assert!(far_corner[0] <= block.size[0] && far_corner[1] <= block.size[1]);
            for other in &block.placed {
                assert!(other.node == *node || !enters(*at, far_corner, other.at), "cells overlap");
                assert!(!wire.windows(2).any(|ends| enters(ends[0], ends[1], other.at)), "a wire crosses");
            }
            let parent_at = parents[*node].map(|parent| block.placed[parent].at);
            assert_eq!(wire.first().copied(), parent_at.map(|[x, y]| [x + CELL[0] / 2, y + CELL[1]]));
            assert_eq!(wire.last().copied(), parent_at.map(|_| [at[0] + CELL[0] / 2, at[1]]));
        }
    }

    #[test]
    fn hubs_chains_and_lone_screens_are_readable() {
        assert_readable(&(0..75).map(|node| (node > 0).then_some(0)).collect::<Vec<_>>());
        assert_readable(&(0..100_usize).map(|node| node.checked_sub(1)).collect::<Vec<_>>());
        assert_readable(&[None; 30]);
    }

    #[test]
    fn random_forests_are_readable() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for count in [3, 10, 40, 300] {
            let parent = |node| (node > 0 && random.random_bool(0.97)).then(|| random.random_range(0..node));
            assert_readable(&(0..count).map(parent).collect::<Vec<_>>());
        }
    }
}
