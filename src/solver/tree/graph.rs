//! The nodes of a top-level proof tree, with transpositions and mirror images merged.

use crate::cache::Cache;
use crate::eval::Evaluator;
use crate::game::{ExactKey, Move, Player, Position, State};
use crate::search::proof::Ledger;
use crate::search::{Answer, LARGEST_NUMBER, Numbers};
use std::collections::{HashMap, HashSet};

pub type Id = usize;

pub struct Node {
    /// One of the positions that the node stands for. `children` and `best` are in its orientation.
    pub position: Position,
    pub attacker: Player,
    /// Whether the mover succeeds, once that is proved.
    pub succeeds: Option<bool>,
    pub best: Option<Move>,
    /// What is expected of a leaf.
    pub guess: Numbers,
    /// A job is out for this leaf.
    pub is_busy: bool,
    /// The numbers if every job that is out ends as expected. So they lead to the work that would
    /// be needed next, and a zero here is no proof.
    pub hoped: Numbers,
    /// Empty for a leaf.
    pub children: Vec<(Move, Id)>,
    parents: Vec<Id>,
}

pub struct Graph<'a> {
    pub nodes: Vec<Node>,
    ids: HashMap<(ExactKey, Player), Id>,
    pub evaluator: &'a mut Evaluator,
    cache: Option<&'a Cache>,
    /// Results for the cache, each with its cost. They wait, since a later report may contradict them.
    unsaved: Vec<(Position, Player, Answer, f32)>,
    pub is_contradictory: bool,
}

const fn certain(succeeds: bool) -> Numbers {
    if succeeds { Numbers::SUCCEEDS } else { Numbers::FAILS }
}

impl<'a> Graph<'a> {
    pub fn new(evaluator: &'a mut Evaluator, cache: Option<&'a Cache>) -> Self {
        Self {
            nodes: vec![],
            ids: HashMap::new(),
            evaluator,
            cache,
            unsaved: vec![],
            is_contradictory: false,
        }
    }

    /// The node for a position, which is made if it is new.
    pub fn node(&mut self, position: &Position, attacker: Player) -> Id {
        *self.ids.entry((ExactKey::canonical(position).0, attacker)).or_insert_with(|| {
            let state = State::new(position, attacker);
            let foregone = state.foregone().map(|side| side == state.mover());
            let recalled = self
                .cache
                .filter(|_| foregone.is_none())
                .and_then(|cache| cache.recall(position, attacker));
            let succeeds = foregone.or(recalled.map(|answer| answer != Answer::Fails));
            let guess = succeeds
                .map_or_else(|| Numbers::of_outlook(self.evaluator.assess(&state)), certain);
            self.nodes.push(Node {
                position: *position,
                attacker,
                succeeds,
                best: recalled.and_then(Answer::winning_move),
                guess,
                is_busy: false,
                hoped: guess,
                children: vec![],
                parents: vec![],
            });
            self.nodes.len() - 1
        })
    }

    /// Gives a leaf its children.
    pub fn split(&mut self, id: Id) {
        let Node { position, attacker, ref children, .. } = self.nodes[id];
        if !children.is_empty() {
            return;
        }
        for mv in position.legal_moves() {
            let child = self.node(&position.after(mv), attacker);
            if !self.nodes[child].parents.contains(&id) {
                self.nodes[child].parents.push(id);
                self.nodes[id].children.push((mv, child));
            }
        }
        self.update(id);
    }

    /// Takes a proved answer about `position`, which may be a mirror image of its node's.
    pub fn settle(&mut self, position: &Position, attacker: Player, answer: Answer, work: f32) {
        let id = self.node(position, attacker);
        if self.accept(id, position, answer, work) {
            self.update(id);
        }
    }

    /// Whether the answer is news.
    fn accept(&mut self, id: Id, position: &Position, answer: Answer, work: f32) -> bool {
        let (node, succeeds) = (&mut self.nodes[id], answer != Answer::Fails);
        if let Some(known) = node.succeeds {
            self.is_contradictory |= known != succeeds;
            return false;
        }
        node.succeeds = Some(succeeds);
        node.best = answer.winning_move().filter(|_| node.position == *position);
        self.unsaved.push((*position, node.attacker, answer, work));
        true
    }

    pub fn save(&mut self) {
        let cache = self.cache.filter(|_| !self.is_contradictory);
        for (position, attacker, answer, work) in self.unsaved.drain(..) {
            cache.inspect(|cache| cache.record(&position, attacker, answer, work));
        }
    }

    /// Brings a node up to date with its children, and its ancestors with it.
    pub fn update(&mut self, id: Id) {
        let mut stale = vec![id];
        while let Some(current) = stale.pop() {
            let before = (self.nodes[current].succeeds, self.nodes[current].hoped);
            self.conclude(current);
            self.nodes[current].hoped = self.hope(current);
            let node = &self.nodes[current];
            if current == id || before != (node.succeeds, node.hoped) {
                stale.extend(&node.parents);
            }
        }
    }

    fn children(&self, id: Id) -> impl Iterator<Item = (Move, &Node)> {
        self.nodes[id].children.iter().map(|&(mv, child)| (mv, &self.nodes[child]))
    }

    /// A mover succeeds if one child's mover fails, and fails if all of them succeed.
    fn conclude(&mut self, id: Id) {
        if self.nodes[id].children.is_empty() {
            return;
        }
        let best =
            self.children(id).find(|(_, child)| child.succeeds == Some(false)).map(|(mv, _)| mv);
        if best.is_some() || self.children(id).all(|(_, child)| child.succeeds.is_some()) {
            let position = self.nodes[id].position;
            // Such a result is dearer than any job's.
            self.accept(
                id,
                &position,
                best.map_or(Answer::Fails, Answer::Succeeds),
                LARGEST_NUMBER,
            );
        }
    }

    fn hope(&self, id: Id) -> Numbers {
        let node = &self.nodes[id];
        match node.succeeds {
            Some(succeeds) => certain(succeeds),
            None if node.is_busy => certain(node.guess.success < node.guess.failure),
            None if node.children.is_empty() => node.guess,
            None => {
                let success = self
                    .children(id)
                    .map(|(_, child)| child.hoped.failure)
                    .fold(f32::INFINITY, f32::min);
                let failure: f32 = self.children(id).map(|(_, child)| child.hoped.success).sum();
                Numbers {
                    success,
                    failure: if success == 0.0 { failure } else { failure.min(LARGEST_NUMBER) },
                }
            }
        }
    }

    /// Whether one of `roots` still depends on a node.
    pub fn matters(&self, id: Id, roots: &[Id]) -> bool {
        let (mut seen, mut waiting) = (HashSet::new(), vec![id]);
        while let Some(id) = waiting.pop() {
            if self.nodes[id].succeeds.is_none() && seen.insert(id) {
                if roots.contains(&id) {
                    return true;
                }
                waiting.extend(&self.nodes[id].parents);
            }
        }
        false
    }
}
