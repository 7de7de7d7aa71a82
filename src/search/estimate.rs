//! Alpha-beta on the play network's scores (principal variation search), for estimates and play.
//!
//! It looks less deeply at moves that seem poor. So nothing here is a proof, even where a score
//! says that the game is won, and its table entries are salted apart from those of the proofs.

use super::move_scores::MoveScores;
use super::play_state::{PlayState, SURE, StaticEval, expectation};
use super::pool::Scratch;
use super::table::Entry;
use super::tuning::estimate as tuning;
use super::{Budget, Stopped, Table, ThreadPool, Worker};
use crate::eval::{Evaluator, InstructionSet, Networks};
use crate::game::{Key, Move, Position};

const INFINITE: i32 = i16::MAX as i32;

struct EstimateScratch {
    scores: MoveScores,
    /// The moves of every node on the current path, as a stack.
    candidates: Vec<Candidate>,
}

impl Scratch for EstimateScratch {
    fn new(networks: &Networks, instruction_set: InstructionSet) -> Self {
        Self {
            scores: MoveScores::new(Evaluator::new(networks.play.clone(), instruction_set)),
            candidates: vec![],
        }
    }
}

impl ThreadPool {
    /// The calling thread's evaluator of the play network.
    pub fn play_evaluator(&mut self) -> &mut Evaluator {
        &mut self.scratch::<EstimateScratch>().scores.evaluator
    }
}

/// The outcome of a search to one depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// The mover's expected score, from 0 to 1.
    pub score: f64,
    pub line: Vec<Move>,
    pub depth: u8,
    /// The search reached the end of the game, so a deeper one is pointless.
    pub is_final: bool,
}

/// Searches an unfinished game to `depth` plies. Calls with rising depths share their work
/// through the table. Depths 0 and 1 are the network's opinion of the position and of its
/// moves: they count no nodes and heed no budget, so there is always an estimate.
pub fn search(
    pool: &mut ThreadPool,
    position: &Position,
    depth: u8,
    budget: Budget,
) -> Result<Estimate, Stopped> {
    let (node, start) = (PlayState::new(position), pool.meter.nodes());
    let (score, best) = match depth {
        0 => (node.static_eval(pool.play_evaluator()).score, None),
        1 => best_leaf(&node, &mut pool.scratch::<EstimateScratch>().scores, INFINITE),
        _ => pool.run(budget, |worker, scratch| {
            Estimator { worker, scratch }.negamax(&node, depth, Window::WHOLE)
        })?,
    };
    pool.table().count_nodes(tuning::EXTRA_GROWTH * (pool.meter.nodes() - start), || {
        pool.meter.has_spent(budget)
    });
    Ok(Estimate {
        score: expectation(score),
        line: line(pool.table(), node, best, depth),
        depth,
        is_final: depth > 0 && (score.abs() > SURE || depth >= node.cells_left()),
    })
}

/// Deepens until a depth ends with `nodes` spent in all.
pub fn briefly(
    pool: &mut ThreadPool,
    position: &Position,
    nodes: u64,
    budget: Budget,
) -> Result<Estimate, Stopped> {
    let last_node = pool.meter.nodes() + nodes;
    let mut estimate = search(pool, position, 2, budget)?;
    while !estimate.is_final && pool.meter.nodes() < last_node {
        estimate = search(pool, position, estimate.depth + 1, budget)?;
    }
    Ok(estimate)
}

/// After a search to `depth` was stopped: the best move that it had finished with, if any.
pub fn unfinished(pool: &ThreadPool, position: &Position, depth: u8) -> Option<Estimate> {
    let node = PlayState::new(position);
    let record = Record::of(pool.table(), &node)
        .filter(|record| record.depth == depth && record.is_lower_bound)?;
    let line = line(pool.table(), node, record.best, depth);
    Some(Estimate { score: expectation(record.score), line, depth, is_final: false })
}

fn line(table: &Table, mut node: PlayState, mut best: Option<Move>, depth: u8) -> Vec<Move> {
    let mut line = vec![];
    while let Some(mv) = best.filter(|_| line.len() < depth.into()) {
        line.push(mv);
        node = node.after(mv);
        best = Record::of(table, &node).and_then(|record| record.best);
    }
    line
}

/// A score and the move that gets it.
type Best = (i32, Option<Move>);

/// A search to depth 1.
#[inline]
fn best_leaf(node: &PlayState, scores: &mut MoveScores, beta: i32) -> Best {
    let mut best = (-INFINITE, None);
    scores.turn_to(node, |_| true);
    node.visit_moves(|mv, key| {
        let eval = scores.of(node, mv, key);
        if eval.score > best.0 {
            best = (eval.score, Some(mv));
        }
        best.0 < beta
    });
    best
}

/// A score matters exactly only if it lies between these.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    const WHOLE: Self = Self { alpha: -INFINITE, beta: INFINITE };

    const fn is_null(self) -> bool {
        self.beta - self.alpha == 1
    }
}

/// A move of a node on the current path.
#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    key: Key,
    eval: StaticEval,
}

/// What the table holds of a node.
#[derive(Clone, Copy)]
struct Record {
    score: i32,
    is_lower_bound: bool,
    is_upper_bound: bool,
    depth: u8,
    best: Option<Move>,
}

impl Record {
    #[inline]
    fn of(table: &Table, node: &PlayState) -> Option<Self> {
        let [low, high, bounds, depth, best, ..] = table.get(node.key())?.payload.to_le_bytes();
        Some(Self {
            score: i16::from_le_bytes([low, high]).into(),
            is_lower_bound: bounds & 1 != 0,
            is_upper_bound: bounds & 2 != 0,
            depth,
            best: Move::unpack(best),
        })
    }

    fn pack(self) -> u64 {
        let [low, high] = (self.score as i16).to_le_bytes();
        let bounds = u8::from(self.is_lower_bound) | u8::from(self.is_upper_bound) << 1;
        u64::from_le_bytes([low, high, bounds, self.depth, Move::pack(self.best), 0, 0, 0])
    }
}

/// The plies by which a later move is searched less deeply. `shortfall` is how far its score
/// without search lies below what it must beat.
fn reduction(depth: u8, place: usize, shortfall: i32) -> u8 {
    let log = |number: usize| (number * number).ilog2() as i32;
    let lateness = tuning::REDUCTION_FOR_LATENESS * log(depth.into()) * log(place + 1);
    let per_ply =
        tuning::SHORTFALL_PER_PLY + tuning::SHORTFALL_PER_PLY_AND_DEPTH * i32::from(depth);
    let hundredths = lateness + 100 * shortfall.max(-tuning::LARGEST_EXCESS) / per_ply;
    (hundredths / 100).clamp(0, depth.into()) as u8
}

struct Estimator<'a, 'w> {
    worker: &'a mut Worker<'w>,
    scratch: &'a mut EstimateScratch,
}

impl Estimator<'_, '_> {
    /// Searches an unfinished game. Outside the window, the score is only a bound.
    fn negamax(&mut self, node: &PlayState, depth: u8, window: Window) -> Result<Best, Stopped> {
        let known = Record::of(self.worker.table, node);
        if let Some(record) = known.filter(|record| record.depth >= depth)
            && (record.is_lower_bound || record.score <= window.alpha)
            && (record.is_upper_bound || record.score >= window.beta)
        {
            return Ok((record.score, record.best));
        }
        let (start, first) = (self.worker.nodes(), self.scratch.candidates.len());
        self.worker.count_node()?;
        let hint = known.and_then(|record| record.best);
        let mut best = (-INFINITE, None);
        let searched = if depth == 1 {
            best = best_leaf(node, &mut self.scratch.scores, window.beta);
            Ok(())
        } else {
            self.try_moves(node, hint, depth, window, &mut best)
        };
        self.scratch.candidates.truncate(first);
        let is_lower_bound = best.0 > window.alpha;
        if searched.is_ok() || is_lower_bound {
            let record = Record {
                score: best.0,
                is_lower_bound,
                is_upper_bound: searched.is_ok() && best.0 < window.beta,
                depth,
                best: if is_lower_bound { best.1 } else { hint.or(best.1) },
            };
            let entry = Entry { payload: record.pack(), work: self.worker.work_since(start) };
            self.worker.table.put(node.key(), entry);
        }
        searched.map(|()| best)
    }

    /// The move that was best before often ends the node, and then the others need no score.
    fn try_moves(
        &mut self,
        node: &PlayState,
        hint: Option<Move>,
        depth: u8,
        mut window: Window,
        best: &mut Best,
    ) -> Result<(), Stopped> {
        let first = self.scratch.candidates.len();
        let virtual_losses = self.worker.virtual_losses.filter(|_| depth >= tuning::SHARED_DEPTH);
        self.list_candidates(node, |mv| hint.is_none_or(|hint| mv == hint));
        let mut index = first;
        while index < self.scratch.candidates.len() {
            if let Some(virtual_losses) = virtual_losses.filter(|_| index > first) {
                virtual_losses.prefer_vacant(&mut self.scratch.candidates[index..], |it| it.key);
            }
            let candidate = self.scratch.candidates[index];
            virtual_losses.inspect(|virtual_losses| virtual_losses.enter(candidate.key));
            let score = self.score_move(node, candidate, index - first, depth - 1, window);
            virtual_losses.inspect(|virtual_losses| virtual_losses.leave(candidate.key));
            let score = score?;
            if score > best.0 {
                *best = (score, Some(candidate.mv));
                window.alpha = window.alpha.max(score);
                if score >= window.beta {
                    break;
                }
            }
            if hint == Some(candidate.mv) {
                self.list_candidates(node, |mv| mv != candidate.mv);
            }
            index += 1;
        }
        Ok(())
    }

    /// Pushes some of the moves, the most promising first.
    #[inline(always)]
    fn list_candidates(&mut self, node: &PlayState, is_wanted: impl Fn(Move) -> bool) {
        let EstimateScratch { scores, candidates } = self.scratch;
        let first = candidates.len();
        scores.turn_to(node, &is_wanted);
        node.visit_moves(|mv, key| {
            if is_wanted(mv) {
                self.worker.table.prefetch(key);
                candidates.push(Candidate { mv, key, eval: scores.of(node, mv, key) });
            }
            true
        });
        candidates[first..].sort_by_key(|candidate| -candidate.eval.score);
    }

    /// `place` is the move's rank among its siblings, from 0.
    fn score_move(
        &mut self,
        node: &PlayState,
        Candidate { mv, eval, .. }: Candidate,
        place: usize,
        depth: u8,
        window: Window,
    ) -> Result<i32, Stopped> {
        let Window { alpha, beta } = window;
        let is_futile = window.is_null()
            && depth <= tuning::FUTILITY_DEPTH
            && beta.abs() < SURE
            && eval.score
                >= beta
                    + tuning::FUTILITY_MARGIN
                    + tuning::FUTILITY_MARGIN_PER_PLY * i32::from(depth);
        if eval.is_certain || is_futile {
            return Ok(eval.score);
        }
        let mut look = |depth, alpha: i32, beta: i32| match depth {
            0 => Ok(eval.score),
            _ => {
                Ok(-self.negamax(&node.after(mv), depth, Window { alpha: -beta, beta: -alpha })?.0)
            }
        };
        if place > 0 {
            let reduced = depth - reduction(depth, place, alpha.min(SURE) - eval.score);
            let mut score = look(reduced, alpha, alpha + 1)?;
            if score > alpha && reduced < depth {
                score = look(depth, alpha, alpha + 1)?;
            }
            if score <= alpha || score >= beta {
                return Ok(score);
            }
        }
        look(depth, alpha, beta)
    }
}
