//! The tree of an opening study: how values are backed up, and which leaves need more search.

use super::book::{Appraisal, OpeningBook};
use super::{Opening, OpeningQuery};
use crate::game::{Contradiction, ExactKey, Fact, Move, Position, Value};
use crate::solver::{plan, within};
use std::collections::HashMap;

/// A leaf's search has this many nodes, times a power of the growth.
const FEWEST_NODES: f64 = 1000.0;
const GROWTH: f64 = 3.0;
/// A line that has given away this much of a point, by both sides together, gets a sixteenth of
/// the main line's nodes.
const CLOSE: f64 = 0.015;

/// What a search has found of a position, for its mover.
#[derive(Clone, Copy)]
pub struct Finding {
    pub value: Value,
    pub appraisal: Appraisal,
}

/// How the moves of a position are put in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ranking {
    ByValue,
    /// No leaf but a proved win takes the place of a line that is already followed. Otherwise a tree
    /// of long lines might never settle, since each new one ends in a surprise.
    BranchesFirst,
}

pub struct Node {
    position: Position,
    key: ExactKey,
    own: Finding,
    /// These three are backed up from the children, if there are any.
    value: Value,
    estimate: f64,
    nodes: u64,
    /// The best first, and one for each set of mirror images.
    children: Vec<(Move, Self)>,
}

/// One pass through the tree.
pub struct Survey<'a> {
    pub query: &'a OpeningQuery,
    /// The nodes that a leaf of the main line should have.
    pub effort: f64,
    pub book: &'a OpeningBook,
    /// What is known of a new leaf.
    pub look_up: &'a mut dyn FnMut(&Position) -> Finding,
    /// The leaves that need a search, and its nodes.
    pub wanted: HashMap<ExactKey, (Position, u64)>,
    pub new_branches: usize,
}

impl Node {
    pub fn leaf(position: Position, own: Finding) -> Self {
        let (key, Appraisal { nodes, estimate }) =
            (ExactKey::canonical(&position).0, own.appraisal);
        let estimate = within(estimate, own.value);
        Self { position, key, own, value: own.value, estimate, nodes, children: vec![] }
    }

    /// Takes in new findings, and brings every value up to date.
    pub fn back_up(
        &mut self,
        found: &HashMap<ExactKey, Finding>,
        ranking: Ranking,
    ) -> Result<(), Contradiction> {
        if self.children.is_empty() {
            if let Some(&own) = found.get(&self.key) {
                let value = self.both(self.own.value, own.value)?;
                *self = Self::leaf(self.position, Finding { value, ..own });
            }
            return Ok(());
        }
        self.children.iter_mut().try_for_each(|(_, child)| child.back_up(found, ranking))?;
        let has_branches = self.children.iter().any(|(_, child)| !child.children.is_empty());
        let must_wait = |child: &Self| {
            let is_open_leaf = child.children.is_empty() && child.value != Value::Loss;
            ranking == Ranking::BranchesFirst && has_branches && is_open_leaf
        };
        self.children.sort_by(|one, other| {
            let by_value = one.1.estimate.total_cmp(&other.1.estimate);
            must_wait(&one.1).cmp(&must_wait(&other.1)).then(by_value).then(one.0.cmp(&other.0))
        });
        let values = || self.children.iter().map(|(_, child)| child.value.for_opponent());
        let bounds = values().map(Value::worst).max().zip(values().map(Value::best).max());
        let backed_up = bounds.and_then(|(worst, best)| Value::between(worst, best));
        self.value = self.both(self.own.value, backed_up.unwrap_or_default())?;
        self.estimate = within(1.0 - self.children[0].1.estimate, self.value);
        let nodes = self.children.iter().map(|(_, child)| child.nodes);
        self.nodes = nodes.fold(0, u64::saturating_add);
        Ok(())
    }

    fn both(&self, one: Value, other: Value) -> Result<Value, Contradiction> {
        Ok(Fact::of(one).combine(Fact::of(other), &self.position)?.value)
    }

    /// Adds the rows below this node, depth first.
    pub fn list(&self, query: &OpeningQuery, moves: &mut Vec<Move>, rows: &mut Vec<Opening>) {
        for (place, (mv, child)) in self.children.iter().take(query.top).enumerate() {
            moves.push(*mv);
            rows.push(Opening {
                moves: moves.clone(),
                position: self.position,
                mv: *mv,
                value: child.value.for_opponent(),
                estimate: within(1.0 - child.estimate, child.value.for_opponent()),
                rank: place + 1,
                nodes: child.nodes,
            });
            child.list(query, moves, rows);
            moves.pop();
        }
    }
}

impl Survey<'_> {
    pub fn start(&mut self, root: &mut Node) {
        if root.children.is_empty() {
            self.branch(root, 0);
        } else {
            self.visit(root, 0, 0.0, true);
        }
    }

    /// `regret` is what both sides have given away on the way to the node.
    fn visit(&mut self, node: &mut Node, ply: u8, regret: f64, is_shown: bool) {
        let best = node.children[0].1.estimate;
        let mut is_ranked = true;
        for (place, (_, child)) in node.children.iter_mut().enumerate() {
            let regret = (regret + child.estimate - best).max(regret);
            if child.children.is_empty() {
                is_ranked &= !self.asks_for(child, regret);
            } else {
                self.visit(child, ply + 1, regret, is_shown && place < self.query.top);
            }
        }
        if is_shown && is_ranked {
            for (_, child) in node.children.iter_mut().take(self.query.top) {
                self.branch(child, ply + 1);
            }
        }
    }

    /// Whether a leaf needs more search than it has had.
    fn asks_for(&mut self, leaf: &Node, regret: f64) -> bool {
        let deserved = self.effort / (1.0 + regret / CLOSE).powi(4);
        let steps = (deserved / FEWEST_NODES).log(GROWTH).floor();
        let nodes = if steps < 0.0 { 0 } else { (FEWEST_NODES * GROWTH.powf(steps)) as u64 };
        // A leaf that may be proved must not claim more of the budget than it is likely to use.
        let next_step = (GROWTH * leaf.nodes as f64).max(FEWEST_NODES) as u64;
        let nodes = if plan::is_early(&leaf.position) { nodes } else { nodes.min(next_step) };
        let is_wanted = !leaf.value.is_exact() && nodes > leaf.nodes;
        if is_wanted {
            let wanted = self.wanted.entry(leaf.key).or_insert((leaf.position, nodes));
            wanted.1 = wanted.1.max(nodes);
        }
        is_wanted
    }

    /// Gives a leaf its children, if it may have any.
    fn branch(&mut self, node: &mut Node, ply: u8) {
        let may_branch = ply < self.query.plies && node.position.outcome().is_none();
        if !may_branch || !node.children.is_empty() {
            return;
        }
        self.new_branches += 1;
        let position = node.position;
        for mv in position.distinct_moves() {
            let next = position.after(mv);
            let mut child = Node::leaf(next, (self.look_up)(&next));
            // Where an earlier study went on, its leaves know more than its search of the child.
            let is_in_book = |reply| self.book.get(&next.after(reply)).is_some();
            if ply + 1 < self.query.plies && next.legal_moves().any(is_in_book) {
                self.branch(&mut child, ply + 1);
            }
            node.children.push((mv, child));
        }
    }
}
