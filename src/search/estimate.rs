//! Alpha-beta on the network's scores (principal variation search), for estimates and their lines.
//!
//! Nothing here is a proof, even where a score says that the game is won.

use super::table::Entry;
use super::{Limit, Stopped, Table, Team, Worker};
use crate::eval::{Evaluator, Outlook};
use crate::game::{ATTACKER, DEFENDER, Key, Move, Position, State};

const SALT: Key = Key::salt(2);
/// The score of a mover that the network is sure will win. A draw is 0.
const SURE: i32 = 30_000;
const INFINITE: i32 = 32_000;
/// Threads announce themselves only in subtrees at least this deep.
const SHARED_DEPTH: u8 = 3;

/// The outcome of a search to one depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// The mover's expected score, from 0 to 1.
    pub score: f64,
    pub line: Vec<Move>,
    pub depth: u8,
    /// The search ended in known results, so a deeper one would say the same.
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
    let node = Node::new(position);
    let (score, best) = match depth {
        0 => (node.judge(|view| team.evaluator().assess(&node.0[view])).0, None),
        1 => node.best_leaf(team.evaluator(), INFINITE),
        _ => team.run(limit, |worker| worker.negamax(&node, depth, -INFINITE, INFINITE))?,
    };
    Ok(Estimate {
        score: 0.5 + 0.5 * f64::from(score.clamp(-SURE, SURE)) / f64::from(SURE),
        line: line(team.table(), node, best, depth),
        depth,
        is_final: depth > 0 && (score.abs() > SURE || depth >= node.0[0].cells_left()),
    })
}

fn line(table: &Table, mut node: Node, mut best: Option<Move>, depth: u8) -> Vec<Move> {
    let mut line = vec![];
    while let Some(mv) = best.filter(|_| line.len() < depth.into()) {
        line.push(mv);
        node = node.after(mv);
        best = table.get(node.key()).and_then(|entry| Record::unpack(entry).best);
    }
    line
}

/// A position with its mover as the attacker, and with its opponent as the attacker.
#[derive(Clone, Copy)]
struct Node([State; 2]);

impl Node {
    fn new(position: &Position) -> Self {
        let state = State::new(position, position.side_to_move());
        Self([state, state.swapped()])
    }

    fn after(&self, mv: Move) -> Self {
        Self([self.0[1].after(mv), self.0[0].after(mv)])
    }

    fn key(&self) -> Key {
        self.0[0].key() ^ SALT
    }

    /// The mover's score, and whether the static rules make it certain.
    fn judge(&self, mut assess: impl FnMut(usize) -> Outlook) -> (i32, bool) {
        let foregone = [self.0[0].foregone(), self.0[1].foregone()];
        // Sooner is better, and a finished game is soonest.
        let won = || {
            SURE + 1
                + i32::from(self.0[0].cells_left())
                + 100 * i32::from(self.0[0].ending().is_some())
        };
        match foregone {
            [Some(ATTACKER), _] => (won(), true),
            [_, Some(ATTACKER)] => (-won(), true),
            [Some(DEFENDER), Some(DEFENDER)] => (0, true),
            _ => {
                let wins = if foregone[0].is_some() { 0.0 } else { assess(0).chance() };
                let holds = if foregone[1].is_some() { 1.0 } else { assess(1).chance() };
                (((wins + holds - 1.0) * SURE as f32) as i32, false)
            }
        }
    }

    fn candidates(&self, evaluator: &mut Evaluator) -> impl Iterator<Item = Candidate> {
        self.0.iter().for_each(|state| evaluator.turn_to(state));
        self.0[0].moves().map(move |mv| {
            let (node, board) = (self.after(mv), mv.board().index());
            let (score, is_certain) =
                node.judge(|view| evaluator.assess_child(&self.0[1 - view], board, &node.0[view]));
            Candidate { node, mv, score: -score, is_certain }
        })
    }

    /// A search to depth 1.
    fn best_leaf(&self, evaluator: &mut Evaluator, beta: i32) -> (i32, Option<Move>) {
        let mut best = (-INFINITE, None);
        for candidate in self.candidates(evaluator) {
            if candidate.score > best.0 {
                best = (candidate.score, Some(candidate.mv));
                if candidate.score >= beta {
                    break;
                }
            }
        }
        best
    }
}

struct Candidate {
    node: Node,
    mv: Move,
    /// For the player who makes the move, without search.
    score: i32,
    is_certain: bool,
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
    fn unpack(entry: Entry) -> Self {
        let [low, high, bounds, depth, best, ..] = entry.payload.to_le_bytes();
        Self {
            score: i16::from_le_bytes([low, high]).into(),
            is_lower_bound: bounds & 1 != 0,
            is_upper_bound: bounds & 2 != 0,
            depth,
            best: Move::unpack(best),
        }
    }

    fn pack(self) -> u64 {
        let [low, high] = (self.score as i16).to_le_bytes();
        let bounds = u8::from(self.is_lower_bound) | u8::from(self.is_upper_bound) << 1;
        u64::from_le_bytes([low, high, bounds, self.depth, Move::pack(self.best), 0, 0, 0])
    }
}

impl Worker<'_> {
    /// The score of an unfinished game, exact if it lies between `alpha` and `beta` and a bound
    /// otherwise, and the best move.
    fn negamax(
        &mut self,
        node: &Node,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Result<(i32, Option<Move>), Stopped> {
        let known = self.table.get(node.key()).map(Record::unpack);
        if let Some(record) = known.filter(|record| record.depth >= depth)
            && (record.is_lower_bound || record.score <= alpha)
            && (record.is_upper_bound || record.score >= beta)
        {
            return Ok((record.score, record.best));
        }
        let start = self.nodes();
        self.count_node()?;
        let (score, best) = if depth == 1 {
            node.best_leaf(self.evaluator, beta)
        } else {
            self.best_subtree(node, depth, (alpha, beta), known.and_then(|record| record.best))?
        };
        let record = Record {
            score,
            is_lower_bound: score > alpha,
            is_upper_bound: score < beta,
            depth,
            best,
        };
        self.table.put(node.key(), Entry { payload: record.pack(), work: self.work_since(start) });
        Ok((score, best))
    }

    fn best_subtree(
        &mut self,
        node: &Node,
        depth: u8,
        (mut alpha, beta): (i32, i32),
        hint: Option<Move>,
    ) -> Result<(i32, Option<Move>), Stopped> {
        let mut candidates: Vec<Candidate> = node.candidates(self.evaluator).collect();
        candidates.sort_by_key(|candidate| (Some(candidate.mv) != hint, -candidate.score));
        let crowd = self.crowd.filter(|_| depth >= SHARED_DEPTH);
        let mut best = (-INFINITE, None);
        for index in 0..candidates.len() {
            if let Some(crowd) = crowd.filter(|_| index > 0) {
                crowd.prefer_vacant(&mut candidates[index..], |candidate| candidate.node.key());
            }
            let candidate = &candidates[index];
            crowd.inspect(|crowd| crowd.enter(candidate.node.key()));
            let score = self.score_move(candidate, depth - 1, (alpha, beta), index == 0);
            crowd.inspect(|crowd| crowd.leave(candidate.node.key()));
            let score = score?;
            if score > best.0 {
                best = (score, Some(candidate.mv));
                alpha = alpha.max(score);
                if alpha >= beta {
                    break;
                }
            }
        }
        Ok(best)
    }

    fn score_move(
        &mut self,
        candidate: &Candidate,
        depth: u8,
        (alpha, beta): (i32, i32),
        is_first: bool,
    ) -> Result<i32, Stopped> {
        if candidate.is_certain {
            return Ok(candidate.score);
        }
        if !is_first {
            let score = -self.negamax(&candidate.node, depth, -alpha - 1, -alpha)?.0;
            if score <= alpha || score >= beta {
                return Ok(score);
            }
        }
        Ok(-self.negamax(&candidate.node, depth, -beta, -alpha)?.0)
    }
}
