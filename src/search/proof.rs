//! Depth-first proof-number search (df-pn).
//!
//! A mover succeeds if one child's mover fails, and fails if all of them succeed. So a node's
//! `success` number is its children's least `failure`, and its `failure` is the sum of their
//! `success`. The search always works on the child that looks cheapest to refute, and stays in it
//! until the numbers pass thresholds that say another part of the tree is now cheaper.
//!
//! Every thread runs this from the root. A child with threads in it looks dearer to the others.

use super::proof_numbers::{LARGEST, Numbers, Status};
use super::table::Entry;
use super::{Answer, Limit, Stopped, Table, Team, Worker};
use crate::game::{Key, Move, Player, Position, State};

/// The search stays in the best child until it looks this much dearer than the next best.
const PATIENCE: f32 = 1.2;
/// A new child that looks no larger than this goes to the plain search.
const SMALL_SIZE: f32 = 50.0;
/// How much dearer each thread in a child makes it look, by the likely fate of the node's mover.
const AVERSION_IF_FAILING: f32 = 4.0;
const AVERSION_IF_SUCCEEDING: f32 = 0.1;
/// Threads spread out over the children of a node only if it looks at least this large.
const SHARED_SIZE: f32 = 200.0;
/// Nodes between checks that no other thread has solved a node on this thread's path.
const PATH_CHECK_INTERVAL: u64 = 256;

/// Keeps costly results beyond the life of the table.
pub trait Ledger: Sync {
    /// The work at which a node is looked up, and the work from which its result is recorded.
    fn thresholds(&self) -> (f32, f32);
    fn recall(&self, position: &Position, attacker: Player) -> Option<Answer>;
    fn record(&self, position: &Position, attacker: Player, answer: Answer, work: f32);
}

/// Proves whether the mover succeeds when `attacker` tries to win. The question must be unsettled.
pub fn prove(
    team: &mut Team,
    root: &Position,
    attacker: Player,
    ledger: Option<&dyn Ledger>,
    limit: Limit,
) -> Result<Answer, Stopped> {
    let state = State::new(root, attacker);
    if let Some(answer) = known(team.table(), &state) {
        return Ok(answer);
    }
    let (recall_at, record_at) = ledger.map_or((f32::INFINITY, f32::INFINITY), Ledger::thresholds);
    team.run(limit, |worker| {
        let shared = worker.crowd.is_some();
        let mut prover = Prover {
            worker,
            root,
            attacker,
            ledger,
            recall_at,
            record_at,
            path: vec![],
            shared_path: vec![],
            next_path_check: 0,
            retreat: None,
        };
        let unbounded = Numbers { success: f32::INFINITY, failure: f32::INFINITY };
        let work = work_on(prover.worker.table, &state);
        match prover.search(&state, state.key(), unbounded, work, shared) {
            Some((Status::Solved(answer), _)) => Ok(answer),
            _ => Err(Stopped),
        }
    })
}

/// The answer, if the table still holds one.
pub fn known(table: &Table, state: &State) -> Option<Answer> {
    solved(table, state.key())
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
    root: &'a Position,
    attacker: Player,
    ledger: Option<&'a dyn Ledger>,
    recall_at: f32,
    record_at: f32,
    path: Vec<Move>,
    /// The nodes on the path, below the root, that are large enough for other threads to join.
    shared_path: Vec<Key>,
    next_path_check: u64,
    /// Set while unwinding: to this length of `shared_path`, or with `Err` out of the search.
    retreat: Option<Result<usize, Stopped>>,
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
            self.retreat = Some(Err(Stopped));
            return None;
        }
        if !self.shared_path.is_empty() && start >= self.next_path_check {
            self.next_path_check = start + PATH_CHECK_INTERVAL;
            let is_solved = |&key: &Key| solved(self.worker.table, key).is_some();
            self.retreat = self.shared_path.iter().position(is_solved).map(Ok);
        }
        let first = self.worker.children.len();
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
                    break Status::Solved(Answer::Succeeds(self.worker.children[choice.index].mv));
                }
                if earlier_work + self.worker.work_since(start) >= recall_at {
                    recall_at = f32::INFINITY;
                    if let Some(answer) =
                        self.ledger.and_then(|l| l.recall(&self.position(), self.attacker))
                    {
                        break Status::Solved(answer);
                    }
                }
                let is_dear =
                    numbers.success >= thresholds.success || numbers.failure >= thresholds.failure;
                if is_dear || self.retreat.is_some() {
                    break Status::Open(numbers);
                }
                self.descend(&choice, thresholds, shared);
            },
        };
        self.worker.children.truncate(first);
        let work = earlier_work + self.worker.work_since(start);
        if shared && let Some(answer) = solved(self.worker.table, key) {
            status = Status::Solved(answer);
        }
        self.worker.table.put(key, Entry { payload: status.pack(), work });
        if work >= self.record_at
            && let (Status::Solved(answer), Some(ledger)) = (status, self.ledger)
        {
            ledger.record(&self.position(), self.attacker, answer, work);
        }
        Some((status, work))
    }

    /// Pushes the children with their numbers, or returns a move that is known to succeed.
    #[inline(always)]
    fn open(&mut self, state: &State) -> Option<Move> {
        let first = self.worker.children.len();
        if let Some(mv) = self.worker.expand(state, Key::default()) {
            return Some(mv);
        }
        let children = &mut self.worker.children[first..];
        for child in children.iter_mut() {
            if let Some(entry) = self.worker.table.get(child.key) {
                (child.numbers, child.work) = (Status::unpack(entry.payload).numbers(), entry.work);
                if child.numbers.failure == 0.0 {
                    return Some(child.mv);
                }
            }
        }
        self.worker.evaluator.turn_to(state);
        for child in children.iter_mut().filter(|child| child.work == 0.0) {
            let board = child.mv.board().index();
            child.numbers =
                Numbers::of_outlook(self.worker.evaluator.assess_child(state, board, &child.state));
        }
        None
    }

    /// `None` if every child's mover succeeds.
    #[inline(always)]
    fn choose(&mut self, first: usize, shared: bool) -> Option<Choice> {
        if shared {
            self.catch_up(first);
        }
        let (mut index, mut least, mut rival, mut sum) = (first, f32::INFINITY, f32::INFINITY, 0.0);
        for (offset, child) in self.worker.children[first..].iter().enumerate() {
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
        Some(if shared && least > 0.0 { self.avoid_crowd(first, choice) } else { choice })
    }

    /// Takes over what other threads have learnt about the children.
    fn catch_up(&mut self, first: usize) {
        for child in
            self.worker.children[first..].iter_mut().filter(|child| !child.numbers.is_solved())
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
    fn avoid_crowd(&self, first: usize, plain: Choice) -> Choice {
        let Some(crowd) = self.worker.crowd else { return plain };
        // Where the mover will fail, every child must be searched anyway and no work is wasted.
        let aversion = if plain.numbers.failure < plain.numbers.success {
            AVERSION_IF_FAILING
        } else {
            AVERSION_IF_SUCCEEDING
        };
        let (mut index, mut least, mut rival, mut markup) =
            (plain.index, f32::INFINITY, f32::INFINITY, 1.0);
        for (offset, child) in self.worker.children[first..].iter().enumerate() {
            let factor = 1.0 + aversion * f32::from(crowd.at(child.key));
            let price = child.numbers.failure * factor;
            rival = rival.min(price.max(least));
            if price < least {
                (index, least, markup) = (first + offset, price, factor);
            }
        }
        Choice { index, numbers: plain.numbers, rival: rival / markup }
    }

    #[inline(always)]
    fn descend(&mut self, choice: &Choice, thresholds: Numbers, shared: bool) {
        let child = &self.worker.children[choice.index];
        let slack = thresholds.failure - choice.numbers.failure;
        // Each threshold lies above the child's own number, or rounding could stall the search.
        let mut child_thresholds = Numbers {
            success: child.numbers.success * 1.001 + slack,
            failure: thresholds.success.min(choice.rival * PATIENCE),
        };
        if child_thresholds.failure <= child.numbers.failure {
            child_thresholds.failure = child.numbers.failure * PATIENCE;
        }
        let size = child.numbers.success.min(child.numbers.failure).max(child.work);
        let crowd = self.worker.crowd.filter(|_| shared);
        let key = child.key;
        crowd.inspect(|crowd| crowd.enter(key));
        if child.work == 0.0 && size <= SMALL_SIZE {
            self.try_small(choice.index, size);
        } else {
            self.enter(choice.index, child_thresholds, shared && size >= SHARED_SIZE);
        }
        crowd.inspect(|crowd| crowd.leave(key));
    }

    #[inline(always)]
    fn enter(&mut self, index: usize, thresholds: Numbers, shared: bool) {
        let child = self.worker.children[index];
        if shared {
            self.shared_path.push(child.key);
        }
        self.path.push(child.mv);
        if let Some((status, work)) =
            self.search(&child.state, child.key, thresholds, child.work, shared)
        {
            let child = &mut self.worker.children[index];
            (child.numbers, child.work) = (status.numbers(), work);
        }
        self.path.pop();
        if shared {
            self.shared_path.pop();
            if self.retreat == Some(Ok(self.shared_path.len())) {
                self.retreat = None;
            }
        }
    }

    /// Gives a child to the plain search. If that gives up, the child looks dearer from then on.
    #[inline(always)]
    fn try_small(&mut self, index: usize, size: f32) {
        let (child, start) = (self.worker.children[index], self.worker.nodes());
        let Ok(answer) = self.worker.try_endgame(&child.state, 3 * size as u32 + 16) else {
            self.retreat = Some(Err(Stopped));
            return;
        };
        let work = self.worker.work_since(start);
        let Numbers { success, failure } = child.numbers;
        let dearer = Numbers { success: success.max(0.4 * work), failure: failure.max(0.4 * work) };
        let status = answer.map_or(Status::Open(dearer), Status::Solved);
        self.worker.table.put(child.key, Entry { payload: status.pack(), work });
        let child = &mut self.worker.children[index];
        (child.numbers, child.work) = (status.numbers(), work);
    }

    /// The current node with all its marks.
    fn position(&self) -> Position {
        self.path.iter().fold(*self.root, |position, &mv| position.after(mv))
    }
}
