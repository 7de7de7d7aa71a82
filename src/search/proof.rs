//! Depth-first proof-number search (df-pn).
//!
//! A mover succeeds if one child's mover fails, and fails if all of them succeed. So a node's
//! `success` number is its children's least `failure`, and its `failure` is the sum of their
//! `success`. The search always works on the child that looks cheapest to refute, and stays in it
//! until the numbers pass thresholds that say another part of the tree is now cheaper.
//!
//! Every thread runs this from the root. A child with threads in it looks dearer to the others.

use super::endgame::Endgame;
use super::expansion::{Child, ExactScratch};
use super::proof_numbers::{LARGEST, Numbers, Status};
use super::table::Entry;
use super::tuning::proof as tuning;
pub use super::tuning::proof::LATE_CELLS;
use super::{Budget, Stopped, Table, ThreadPool, Worker};
use crate::game::{Answer, Key, Move, Question, State};

/// Keeps costly results beyond the life of the table.
pub trait ProofStore: Sync {
    /// The work at which a node is looked up.
    fn recall_at(&self) -> f32;
    /// The work from which a node's result is recorded.
    fn record_at(&self) -> f32;
    fn recall(&self, question: Question) -> Option<Answer>;
    fn record(&self, question: Question, answer: Answer, work: f32);
}

/// Answers a question that is not settled.
pub fn prove(
    pool: &mut ThreadPool,
    root: Question,
    store: Option<&dyn ProofStore>,
    budget: Budget,
) -> Result<Answer, Stopped> {
    let state = root.state();
    if let Some(answer) = known(pool.table(), &state) {
        return Ok(answer);
    }
    // Tests take away the head start, to reach the whole search with positions that they can check.
    let is_late = pool.solo_nodes > 0 && state.cells_left() <= LATE_CELLS;
    pool.run(budget, |worker, scratch| {
        let shared = worker.virtual_losses.is_some();
        let work = work_on(worker.table, &state);
        let mut prover = Prover {
            worker,
            scratch,
            root,
            store,
            recall_at: store.map_or(f32::INFINITY, ProofStore::recall_at),
            record_at: store.map_or(f32::INFINITY, ProofStore::record_at),
            path: vec![],
            shared_path: vec![],
            next_path_check: 0,
            retreat: None,
        };
        let unbounded = Numbers { success: f32::INFINITY, failure: f32::INFINITY };
        let mut searched = None;
        if is_late && work == 0.0 && state.foregone().is_none() {
            let size = tuning::LATE_SIZE;
            searched =
                prover.try_small(&state, state.key(), Numbers { success: size, failure: size });
        }
        if !matches!(searched, Some((Status::Solved(_), _))) {
            let work = searched.map_or(work, |(_, work)| work);
            searched = prover.search(&state, state.key(), unbounded, work, shared);
        }
        match searched {
            Some((Status::Solved(answer), _)) => Ok(answer),
            _ => Err(Stopped),
        }
    })
}

/// The answer, if the table still holds one.
pub fn known(table: &Table, state: &State) -> Option<Answer> {
    solved(table, state.key())
}

/// The answer, if the plain search finds it at once. No node is counted.
pub fn at_a_glance(pool: &mut ThreadPool, state: &State) -> Option<Answer> {
    if state.foregone().is_some() {
        return None;
    }
    endgame(pool).solve(state, tuning::GLANCE_NODES).0
}

/// The calling thread's plain search.
#[inline]
pub fn endgame(pool: &mut ThreadPool) -> &mut Endgame {
    &mut pool.scratch::<ExactScratch>().endgame
}

/// Makes the glances that follow the same, whatever was searched before.
pub fn forget_glances(pool: &mut ThreadPool) {
    endgame(pool).clear();
}

/// Enters an answer that another search has proved.
pub fn store(table: &Table, state: &State, answer: Answer, work: f32) {
    table.put(state.key(), Entry { payload: Status::Solved(answer).pack(), work });
}

/// What the table holds of a state.
pub fn status(table: &Table, state: &State) -> Option<Status> {
    table.get(state.key()).map(|entry| Status::unpack(entry.payload))
}

/// The nodes spent on a state so far, if the table remembers.
pub fn work_on(table: &Table, state: &State) -> f32 {
    table.get(state.key()).map_or(0.0, |entry| entry.work)
}

fn solved(table: &Table, key: Key) -> Option<Answer> {
    match Status::unpack(table.get(key)?.payload) {
        Status::Solved(answer) => Some(answer),
        Status::Open(_) => None,
    }
}

struct Prover<'a, 'w> {
    worker: &'a mut Worker<'w>,
    scratch: &'a mut ExactScratch,
    root: Question,
    store: Option<&'a dyn ProofStore>,
    recall_at: f32,
    record_at: f32,
    path: Vec<Move>,
    /// The nodes on the path, below the root, that are large enough for other threads to join.
    shared_path: Vec<Key>,
    next_path_check: u64,
    /// Set while the search unwinds.
    retreat: Option<Retreat>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Retreat {
    /// Another thread has solved the node at this place of `shared_path`.
    Above(usize),
    /// The budget is spent.
    Out,
}

/// The child to work on, and the node's own numbers.
struct Choice {
    index: usize,
    numbers: Numbers,
    /// The `failure` number at which the next best child would take over.
    rival: f32,
}

impl Prover<'_, '_> {
    /// Searches until the node is solved or one of its numbers reaches its threshold. Returns its
    /// status and all the work spent on it, or `None` if the search stopped before the node.
    fn search(
        &mut self,
        state: &State,
        key: Key,
        thresholds: Numbers,
        earlier_work: f32,
        shared: bool,
    ) -> Option<(Status, f32)> {
        let start = self.worker.nodes();
        if self.worker.count_node().is_err() {
            self.retreat = Some(Retreat::Out);
            return None;
        }
        if !self.shared_path.is_empty() && start >= self.next_path_check {
            self.next_path_check = start + tuning::PATH_CHECK_INTERVAL;
            let is_solved = |&key: &Key| solved(self.worker.table, key).is_some();
            self.retreat = self.shared_path.iter().position(is_solved).map(Retreat::Above);
        }
        let first = self.scratch.children.len();
        let mut recall_at =
            if earlier_work < self.recall_at { self.recall_at } else { f32::INFINITY };
        let mut status = match self.open(state) {
            Some(mv) => Status::Solved(Answer::Succeeds(mv)),
            None => loop {
                let Some(choice) = self.choose(first, shared) else {
                    break Status::Solved(Answer::Fails);
                };
                let numbers = choice.numbers;
                if numbers.success == 0.0 {
                    break Status::Solved(Answer::Succeeds(self.scratch.children[choice.index].mv));
                }
                if earlier_work + self.worker.work_since(start) >= recall_at {
                    recall_at = f32::INFINITY;
                    if let Some(answer) = self.store.and_then(|store| store.recall(self.question()))
                    {
                        break Status::Solved(answer);
                    }
                }
                let is_dear =
                    numbers.success >= thresholds.success || numbers.failure >= thresholds.failure;
                if is_dear || self.retreat.is_some() {
                    break Status::Open(numbers);
                }
                self.descend(state, &choice, thresholds, shared);
            },
        };
        self.scratch.children.truncate(first);
        let work = earlier_work + self.worker.work_since(start);
        if shared && let Some(answer) = solved(self.worker.table, key) {
            status = Status::Solved(answer);
        }
        self.worker.table.put(key, Entry { payload: status.pack(), work });
        if work >= self.record_at
            && let (Status::Solved(answer), Some(store)) = (status, self.store)
        {
            store.record(self.question(), answer, work);
        }
        Some((status, work))
    }

    /// Pushes the children with their numbers, or returns a move that is known to succeed.
    #[inline(always)]
    fn open(&mut self, state: &State) -> Option<Move> {
        let first = self.scratch.children.len();
        if let Some(mv) = self.scratch.expand(self.worker.table, state, Key::default()) {
            return Some(mv);
        }
        let children = &mut self.scratch.children[first..];
        self.scratch.first_numbers.recall(children);
        for child in children.iter_mut() {
            if let Some(entry) = self.worker.table.get(child.key) {
                (child.numbers, child.work) = (Status::unpack(entry.payload).numbers(), entry.work);
                if child.numbers.failure == 0.0 {
                    return Some(child.mv);
                }
            }
        }
        self.scratch.first_numbers.complete(&mut self.scratch.evaluator, state, children);
        self.scratch.consult_guide(self.worker, state, first);
        None
    }

    /// `None` if every child's mover succeeds.
    #[inline(always)]
    fn choose(&mut self, first: usize, shared: bool) -> Option<Choice> {
        if shared {
            self.catch_up(first);
        }
        let (mut index, mut least, mut rival, mut sum) = (first, f32::INFINITY, f32::INFINITY, 0.0);
        for (offset, child) in self.scratch.children[first..].iter().enumerate() {
            let failure = child.numbers.failure;
            sum += child.numbers.success;
            index = if failure < least { first + offset } else { index };
            let larger = if failure < least { least } else { failure };
            rival = if larger < rival { larger } else { rival };
            least = if failure < least { failure } else { least };
        }
        if sum == 0.0 {
            return None;
        }
        let numbers =
            Numbers { success: least, failure: if sum < LARGEST { sum } else { LARGEST } };
        let choice = Choice { index, numbers, rival };
        // Where the mover will fail, every child must be searched anyway, and in any order.
        // Elsewhere, a thread that left the best child would mostly work in vain.
        Some(if numbers.failure * tuning::CLEAR_FAILURE >= numbers.success {
            choice
        } else if shared {
            self.with_virtual_losses(first, choice)
        } else {
            Choice { rival: LARGEST, ..choice }
        })
    }

    /// Takes over what other threads have learnt about the children.
    fn catch_up(&mut self, first: usize) {
        for child in
            self.scratch.children[first..].iter_mut().filter(|child| !child.numbers.is_solved())
        {
            if let Some(entry) = self.worker.table.get(child.key) {
                let numbers = Status::unpack(entry.payload).numbers();
                if numbers.is_solved() || entry.work > child.work {
                    (child.numbers, child.work) = (numbers, entry.work);
                }
            }
        }
    }

    /// Chooses again, with the children that other threads are in made to look dearer.
    fn with_virtual_losses(&self, first: usize, plain: Choice) -> Choice {
        let Some(virtual_losses) = self.worker.virtual_losses else { return plain };
        let (mut index, mut least, mut rival, mut markup) =
            (plain.index, f32::INFINITY, f32::INFINITY, 1.0);
        for (offset, child) in self.scratch.children[first..].iter().enumerate() {
            let factor = 1.0 + tuning::VIRTUAL_LOSS * f32::from(virtual_losses.at(child.key));
            let price = child.numbers.failure * factor;
            rival = rival.min(price.max(least));
            if price < least {
                (index, least, markup) = (first + offset, price, factor);
            }
        }
        Choice { index, numbers: plain.numbers, rival: rival / markup }
    }

    #[inline(always)]
    fn descend(&mut self, state: &State, choice: &Choice, thresholds: Numbers, shared: bool) {
        let child = self.scratch.children[choice.index];
        let slack = thresholds.failure - choice.numbers.failure;
        // Each threshold lies above the child's own number, or rounding could stall the search.
        let mut child_thresholds = Numbers {
            success: child.numbers.success * 1.001 + slack,
            failure: thresholds.success.min(choice.rival * tuning::THRESHOLD_GROWTH),
        };
        if child_thresholds.failure <= child.numbers.failure {
            child_thresholds.failure = child.numbers.failure * tuning::THRESHOLD_GROWTH;
        }
        let size = child.numbers.size().max(child.work);
        let virtual_losses = self.worker.virtual_losses.filter(|_| shared);
        let (key, next) = (child.key, &state.after(child.mv));
        virtual_losses.inspect(|virtual_losses| virtual_losses.enter(key));
        let searched = if child.work == 0.0 && size <= tuning::SMALL_SIZE {
            self.try_small(next, key, child.numbers)
        } else {
            self.enter(next, child, child_thresholds, shared && size >= tuning::SHARED_SIZE)
        };
        if let Some((status, work)) = searched {
            let child = &mut self.scratch.children[choice.index];
            (child.numbers, child.work) = (status.numbers(), work);
        }
        virtual_losses.inspect(|virtual_losses| virtual_losses.leave(key));
    }

    #[inline(always)]
    fn enter(
        &mut self,
        state: &State,
        child: Child,
        thresholds: Numbers,
        shared: bool,
    ) -> Option<(Status, f32)> {
        if shared {
            self.shared_path.push(child.key);
        }
        self.path.push(child.mv);
        let searched = self.search(state, child.key, thresholds, child.work, shared);
        self.path.pop();
        if shared {
            self.shared_path.pop();
            if self.retreat == Some(Retreat::Above(self.shared_path.len())) {
                self.retreat = None;
            }
        }
        searched
    }

    /// As [`Prover::search`], by the plain search. If that gives up, the node looks dearer from then on.
    #[inline(always)]
    fn try_small(&mut self, state: &State, key: Key, numbers: Numbers) -> Option<(Status, f32)> {
        let wanted =
            tuning::SMALL_NODES_PER_SIZE * numbers.size() as u32 + tuning::SMALL_SPARE_NODES;
        let Ok(allowed) = self.worker.allowance(wanted) else {
            self.retreat = Some(Retreat::Out);
            return None;
        };
        let (answer, used) = self.scratch.endgame.solve(state, allowed);
        self.worker.add_nodes(used);
        let (Numbers { success, failure }, work) = (numbers, used as f32);
        let least = tuning::GIVEN_UP_SHARE * work;
        let dearer = Numbers { success: success.max(least), failure: failure.max(least) };
        let status = answer.map_or(Status::Open(dearer), Status::Solved);
        self.worker.table.put(key, Entry { payload: status.pack(), work });
        Some((status, work))
    }

    /// The current node with all its marks.
    fn question(&self) -> Question {
        self.path.iter().fold(self.root, |question, &mv| question.after(mv))
    }
}
