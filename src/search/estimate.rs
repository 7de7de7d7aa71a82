//! Alpha-beta on the play network's scores (principal variation search), for estimates and play.
//!
//! It looks less deeply at moves that seem poor. So nothing here is a proof, even where a score
//! says that the game is won, and its table entries are salted apart from those of the proofs.

use super::contest::{Contest, Glance, SURE, expectation};
use super::table::Entry;
use super::{Limit, Stopped, Table, Team, Worker};
use crate::eval::Evaluator;
use crate::game::{Move, Position};

const INFINITE: i32 = i16::MAX as i32;
/// Threads announce themselves only in subtrees at least this deep.
const SHARED_DEPTH: u8 = 5;
/// This search stores every node, so it needs the table to grow sooner than a proof does.
const EXTRA_GROWTH: u64 = 3;
/// This near the leaves, a move is not searched if its score alone is ample: beyond what it must
/// reach by a margin, and by more for each ply.
const AMPLE_DEPTH: u8 = 2;
const AMPLE_MARGIN: [i32; 2] = [100, 30];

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
/// moves: they count no nodes and heed no limit, so there is always an estimate.
pub fn search(
    team: &mut Team,
    position: &Position,
    depth: u8,
    limit: Limit,
) -> Result<Estimate, Stopped> {
    let (node, start) = (Contest::new(position), team.nodes());
    let (score, best) = match depth {
        0 => (node.glance(team.play_evaluator()).score, None),
        1 => best_leaf(&node, team.play_evaluator(), INFINITE),
        _ => team.run(limit, |worker| worker.negamax(&node, depth, Window::WHOLE))?,
    };
    team.table().count_nodes(EXTRA_GROWTH * (team.nodes() - start), || team.has_reached(limit));
    Ok(Estimate {
        score: expectation(score),
        line: line(team.table(), node, best, depth),
        depth,
        is_final: depth > 0 && (score.abs() > SURE || depth >= node.cells_left()),
    })
}

/// Deepens until a depth ends with `nodes` spent in all.
pub fn briefly(
    team: &mut Team,
    position: &Position,
    nodes: u64,
    limit: Limit,
) -> Result<Estimate, Stopped> {
    let last_node = team.nodes() + nodes;
    let mut estimate = search(team, position, 2, limit)?;
    while !estimate.is_final && team.nodes() < last_node {
        estimate = search(team, position, estimate.depth + 1, limit)?;
    }
    Ok(estimate)
}

/// After a search to `depth` was stopped: the best move that it had finished with, if any.
pub fn unfinished(team: &Team, position: &Position, depth: u8) -> Option<Estimate> {
    let node = Contest::new(position);
    let record = Record::of(team.table(), &node)
        .filter(|record| record.depth == depth && record.is_lower_bound)?;
    let line = line(team.table(), node, record.best, depth);
    Some(Estimate { score: expectation(record.score), line, depth, is_final: false })
}

fn line(table: &Table, mut node: Contest, mut best: Option<Move>, depth: u8) -> Vec<Move> {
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
fn best_leaf(node: &Contest, evaluator: &mut Evaluator, beta: i32) -> Best {
    let mut best = (-INFINITE, None);
    node.glance_at_moves(evaluator, |mv, glance| {
        if glance.score > best.0 {
            best = (glance.score, Some(mv));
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
pub struct Candidate {
    mv: Move,
    glance: Glance,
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
    fn of(table: &Table, node: &Contest) -> Option<Self> {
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
    let lateness = 8 * log(depth.into()) * log(place + 1);
    let hundredths = lateness + 100 * shortfall.max(-30) / (15 + 2 * i32::from(depth));
    (hundredths / 100).clamp(0, depth.into()) as u8
}

impl Worker<'_> {
    /// Searches an unfinished game. Outside the window, the score is only a bound.
    fn negamax(&mut self, node: &Contest, depth: u8, window: Window) -> Result<Best, Stopped> {
        let known = Record::of(self.table, node);
        if let Some(record) = known.filter(|record| record.depth >= depth)
            && (record.is_lower_bound || record.score <= window.alpha)
            && (record.is_upper_bound || record.score >= window.beta)
        {
            return Ok((record.score, record.best));
        }
        let (start, first) = (self.nodes(), self.candidates.len());
        self.count_node()?;
        let hint = known.and_then(|record| record.best);
        let mut best = (-INFINITE, None);
        let searched = if depth == 1 {
            best = best_leaf(node, self.play_evaluator, window.beta);
            Ok(())
        } else {
            self.list_candidates(node, hint);
            self.try_candidates(node, first, depth, window, &mut best)
        };
        self.candidates.truncate(first);
        let is_lower_bound = best.0 > window.alpha;
        if searched.is_ok() || is_lower_bound {
            let record = Record {
                score: best.0,
                is_lower_bound,
                is_upper_bound: searched.is_ok() && best.0 < window.beta,
                depth,
                best: if is_lower_bound { best.1 } else { hint.or(best.1) },
            };
            let entry = Entry { payload: record.pack(), work: self.work_since(start) };
            self.table.put(node.key(), entry);
        }
        searched.map(|()| best)
    }

    /// Pushes the moves, the most promising first.
    fn list_candidates(&mut self, node: &Contest, hint: Option<Move>) {
        let first = self.candidates.len();
        node.glance_at_moves(self.play_evaluator, |mv, glance| {
            self.table.prefetch(node.key_after(mv));
            self.candidates.push(Candidate { mv, glance });
            true
        });
        self.candidates[first..].sort_by_key(|candidate| {
            if Some(candidate.mv) == hint { -INFINITE } else { -candidate.glance.score }
        });
    }

    fn try_candidates(
        &mut self,
        node: &Contest,
        first: usize,
        depth: u8,
        mut window: Window,
        best: &mut Best,
    ) -> Result<(), Stopped> {
        let crowd = self.crowd.filter(|_| depth >= SHARED_DEPTH);
        let end = self.candidates.len();
        for index in first..end {
            if let Some(crowd) = crowd.filter(|_| index > first) {
                let key = |candidate: &Candidate| node.key_after(candidate.mv);
                crowd.prefer_vacant(&mut self.candidates[index..end], key);
            }
            let candidate = self.candidates[index];
            crowd.inspect(|crowd| crowd.enter(node.key_after(candidate.mv)));
            let score = self.score_move(node, candidate, index - first, depth - 1, window);
            crowd.inspect(|crowd| crowd.leave(node.key_after(candidate.mv)));
            let score = score?;
            if score > best.0 {
                *best = (score, Some(candidate.mv));
                window.alpha = window.alpha.max(score);
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(())
    }

    /// `place` is the move's rank among its siblings, from 0.
    fn score_move(
        &mut self,
        node: &Contest,
        Candidate { mv, glance }: Candidate,
        place: usize,
        depth: u8,
        window: Window,
    ) -> Result<i32, Stopped> {
        let Window { alpha, beta } = window;
        let is_ample = window.is_null()
            && depth <= AMPLE_DEPTH
            && beta.abs() < SURE
            && glance.score >= beta + AMPLE_MARGIN[0] + AMPLE_MARGIN[1] * i32::from(depth);
        if glance.is_certain || is_ample {
            return Ok(glance.score);
        }
        let mut look = |depth, alpha: i32, beta: i32| match depth {
            0 => Ok(glance.score),
            _ => {
                Ok(-self.negamax(&node.after(mv), depth, Window { alpha: -beta, beta: -alpha })?.0)
            }
        };
        if place > 0 {
            let reduced = depth - reduction(depth, place, alpha.min(SURE) - glance.score);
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
