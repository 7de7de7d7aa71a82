//! The nodes of a top-level proof tree, with transpositions and mirror images merged.

use crate::cache::Cache;
use crate::eval::Evaluator;
use crate::game::{Answer, Contradiction, ExactKey, Fact, Move, Player, Question, Side, Value};
use crate::search::{LARGEST_NUMBER, Numbers};
use std::collections::{HashMap, HashSet};

pub type Id = usize;

pub struct Node {
    /// About one of the positions that the node stands for. `children` and `best` are in its orientation.
    pub question: Question,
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
    /// The reports give its result, whether or not the cache did too.
    is_reported: bool,
}

impl Node {
    /// The side that succeeds, once that is proved.
    fn successful_side(&self) -> Option<Side> {
        let mover = self.question.mover();
        self.succeeds.map(|succeeds| if succeeds { mover } else { mover.opponent() })
    }

    fn fact(&self) -> Fact {
        let value = |side| Value::of_success(self.question.mover(), side);
        Fact::of(self.successful_side().map_or(Value::Unknown, value))
    }
}

pub struct Graph {
    pub nodes: Vec<Node>,
    ids: HashMap<(ExactKey, Player), Id>,
    pub evaluator: Evaluator,
    cache: Option<Cache>,
    /// Results for the cache, each with its cost. They wait, since a later report may contradict them.
    unsaved: Vec<(Question, Answer, f32)>,
    /// The first that was found.
    pub contradiction: Option<Contradiction>,
}

const fn certain(succeeds: bool) -> Numbers {
    if succeeds { Numbers::SUCCEEDS } else { Numbers::FAILS }
}

fn key(question: Question) -> (ExactKey, Player) {
    (ExactKey::canonical(&question.position).0, question.attacker)
}

impl Graph {
    pub fn new(evaluator: Evaluator, cache: Option<Cache>) -> Self {
        Self {
            nodes: vec![],
            ids: HashMap::new(),
            evaluator,
            cache,
            unsaved: vec![],
            contradiction: None,
        }
    }

    /// The node for a question, which is made if it is new.
    pub fn node(&mut self, question: Question) -> Id {
        *self.ids.entry(key(question)).or_insert_with(|| {
            let state = question.state();
            let foregone = state.foregone().map(|side| side == state.mover());
            let cache = self.cache.as_ref().filter(|_| foregone.is_none());
            let recalled = cache.and_then(|cache| question.answer(cache.get(&question.position)));
            let succeeds = foregone.or(recalled.map(|answer| answer != Answer::Fails));
            let guess = succeeds
                .map_or_else(|| Numbers::of_outlook(self.evaluator.assess(&state)), certain);
            self.nodes.push(Node {
                question,
                succeeds,
                best: recalled.and_then(Answer::winning_move),
                guess,
                is_busy: false,
                hoped: guess,
                children: vec![],
                parents: vec![],
                is_reported: false,
            });
            self.nodes.len() - 1
        })
    }

    /// Gives a leaf its children.
    pub fn split(&mut self, id: Id) {
        let Node { question, ref children, .. } = self.nodes[id];
        if !children.is_empty() {
            return;
        }
        for mv in question.position.legal_moves() {
            let child = self.node(question.after(mv));
            if !self.nodes[child].parents.contains(&id) {
                self.nodes[child].parents.push(id);
                self.nodes[id].children.push((mv, child));
            }
        }
        self.update(id);
    }

    /// Takes a proved answer to a question, which may be a mirror image of its node's.
    pub fn settle(&mut self, question: Question, answer: Answer, work: f32) {
        let id = self.node(question);
        if self.accept(id, question, answer, work) {
            self.update(id);
        }
        // The move is a claim too, which another report may contradict.
        if let Some(mv) = answer.winning_move() {
            self.settle(question.after(mv), Answer::Fails, work);
        }
    }

    /// Whether the answer is news.
    fn accept(&mut self, id: Id, question: Question, answer: Answer, work: f32) -> bool {
        let reversed = self.ids.get(&key(question.reversed())).copied();
        for known in [id].into_iter().chain(reversed) {
            if let Err(found) =
                self.nodes[known].fact().combine(question.fact(answer), &question.position)
            {
                self.contradiction.get_or_insert(found);
            }
        }
        let node = &mut self.nodes[id];
        node.is_reported = true;
        if node.succeeds.is_some() {
            return false;
        }
        node.succeeds = Some(answer != Answer::Fails);
        node.best = answer.winning_move().filter(|_| node.question == question);
        self.unsaved.push((question, answer, work));
        true
    }

    pub fn save(&mut self) {
        let Some(cache) = &self.cache else { return self.unsaved.clear() };
        for (question, answer, work) in self.unsaved.drain(..) {
            let fact = question.fact(answer).costing(work as u64);
            if self.contradiction.is_none() {
                self.contradiction = cache.add(&question.position, fact).err();
            }
        }
        self.retract();
    }

    /// After a contradiction, any report may be the false one. This takes all that rests on reports
    /// out of the cache, where an earlier tree of the same reports may have put it.
    pub fn retract(&mut self) {
        let (Some(cache), Some(contradiction)) = (&self.cache, self.contradiction) else { return };
        cache.report(contradiction);
        for node in self.nodes.iter_mut().filter(|node| node.is_reported) {
            if node.question.is_answered_by(cache.get(&node.question.position).value) {
                cache.withdraw(&node.question.position);
            }
            node.is_reported = false;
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
            let answer = best.map_or(Answer::Fails, Answer::Succeeds);
            // Such a result is dearer than any job's.
            self.accept(id, self.nodes[id].question, answer, LARGEST_NUMBER);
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
