//! Where a game was won and lost.

use super::analysis::{MoveAnalysis, analyze_with};
use crate::cache::Fact;
use crate::game::{IllegalMove, Move, Position, Value};
use crate::solver::{Ask, Query, Solver, within};
use std::fmt;

/// The share of the budget for the positions of the game itself. The other moves get the rest.
const GAME_SHARE: f64 = 0.6;
/// Of a position's own budget, the share for proving its moves, if its result is proved and if not.
const PROOF_SHARES: [f64; 2] = [0.85, 0.15];
/// A move is dubious if it is expected to score this much less than the best.
const DUBIOUS: f64 = 0.1;

/// What a move did to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing shows it to be a mistake. A slower win is none, nor is any move in a lost position.
    Ok,
    /// The estimate fell. This is no proof.
    Dubious,
    /// It is proved to have made the result worse.
    Blunder,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["ok", "dubious", "blunder"][*self as usize])
    }
}

/// A position of a reviewed game. All values and estimates are for its side to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// The position.
    pub position: Position,
    /// What is proved of it.
    pub value: Value,
    /// The expected score with the best move. It is exactly 1, 0.5 or 0 only if `value` is exact.
    pub estimate: f64,
    /// Every legal move, best first. The first secures `value`.
    pub moves: Vec<MoveAnalysis>,
    /// The move of the game. The last position has none.
    pub played: Option<Move>,
}

impl Turn {
    /// The analysis of the move that was played.
    pub fn played_analysis(&self) -> Option<&MoveAnalysis> {
        self.moves.iter().find(|analysis| Some(analysis.mv) == self.played)
    }

    /// The moves that are proved to keep all that `value` promises, if it promises anything.
    pub fn holding_moves(&self) -> impl Iterator<Item = Move> {
        let promised = self.value.worst().max(1);
        let holds = move |analysis: &&MoveAnalysis| analysis.solution.value.worst() >= promised;
        self.moves.iter().filter(holds).map(|analysis| analysis.mv)
    }

    /// The judgement of the move that was played.
    pub fn verdict(&self) -> Verdict {
        let Some(MoveAnalysis { solution: after, .. }) = self.played_analysis() else {
            return Verdict::Ok;
        };
        if after.value.best() < self.value.worst() {
            Verdict::Blunder
        } else if after.value.worst() < self.value.best()
            && self.estimate - after.estimate >= DUBIOUS
        {
            Verdict::Dubious
        } else {
            Verdict::Ok
        }
    }
}

impl Solver {
    /// Reviews the game in which `moves` were played from `start`, within one budget. It returns a
    /// turn for each move, and one for the last position. The query's `ask` is ignored.
    ///
    /// # Errors
    /// If a move is illegal.
    pub fn review(
        &mut self,
        start: &Position,
        moves: &[Move],
        query: &Query,
    ) -> Result<Vec<Turn>, IllegalMove> {
        let mut positions = vec![*start];
        for (index, &mv) in moves.iter().enumerate() {
            positions.push(positions[index].play(mv)?);
        }
        let query = Query { ask: Ask::Result, ..*query };
        let mut session = self.session(&query);
        let facts = session.prove_backwards(&positions, moves, GAME_SHARE);
        let mut turns: Vec<Turn> = vec![];
        for (index, &position) in positions.iter().enumerate().rev() {
            let mut fact = facts[index];
            let proof_share = PROOF_SHARES[usize::from(!fact.value.is_exact())];
            // The moves of a proved position often need none of their share, so it can be larger.
            let share =
                (if fact.value.is_exact() { 4.0 } else { 1.0 } / (index + 1) as f64).min(1.0);
            if let Some(best) = fact.best.filter(|_| fact.value.worst() > 0) {
                session.learn(position.after(best), Fact::after_best(fact.value));
            }
            let analyses = analyze_with(&position, &query, |children, query| {
                for &child in children {
                    session.learn(child, Fact::after_any(fact.value));
                }
                session.solve_part(children, query, share, proof_share)
            });
            fact = fact.and(gathered(&analyses)).unwrap_or(fact);
            session.learn(position, fact);
            turns.push(turn(position, fact.value, analyses, moves.get(index).copied()));
        }
        turns.reverse();
        Ok(turns)
    }
}

/// What the values of all its moves prove of a position.
fn gathered(analyses: &[MoveAnalysis]) -> Fact {
    let value = |analysis: &MoveAnalysis| analysis.solution.value;
    let safest = analyses.iter().rev().max_by_key(|analysis| value(analysis).worst());
    let best = analyses.iter().map(|analysis| value(analysis).best()).max();
    safest.zip(best).map_or_else(Fact::default, |(safest, best)| Fact {
        value: Value::between(value(safest).worst(), best).unwrap_or_default(),
        best: Some(safest.mv),
        ..Fact::default()
    })
}

fn turn(
    position: Position,
    value: Value,
    mut moves: Vec<MoveAnalysis>,
    played: Option<Move>,
) -> Turn {
    // A guess may outrank a proved draw, but what is recommended must keep what is promised.
    moves.sort_by_key(|analysis| analysis.solution.value.worst() < value.worst());
    let estimate = within(moves.first().map_or(0.5, |best| best.solution.estimate), value);
    Turn { position, value, estimate, moves, played }
}
