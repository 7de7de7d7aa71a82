//! The value of every legal move.

use crate::game::{ExactKey, Move, Position, Symmetry, Value};
use crate::solver::{Ask, Query, Solution, Solver};
use std::cmp::Ordering;

/// One legal move and what it leads to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveAnalysis {
    /// The move.
    pub mv: Move,
    /// For the player who makes the move. Its line, distance and depth include the move.
    pub solution: Solution,
    /// No other move ranks higher. Distances count only if the query asked for them.
    pub is_best: bool,
}

impl Solver {
    /// Solves every legal move within one budget, and returns them best first. Moves that lead to
    /// mirror images are searched once. A finished game has no moves.
    pub fn analyze(&mut self, position: &Position, query: &Query) -> Vec<MoveAnalysis> {
        analyze_with(position, query, |children, query| self.session(query).solve(children))
    }
}

/// `solve` gets the distinct positions after the moves, and the query for them.
pub(super) fn analyze_with(
    position: &Position,
    query: &Query,
    solve: impl FnOnce(&[Position], &Query) -> Vec<Solution>,
) -> Vec<MoveAnalysis> {
    let mut distinct: Vec<Position> = vec![];
    let mut keys: Vec<(ExactKey, Symmetry)> = vec![];
    let mut moves = vec![];
    for mv in position.legal_moves() {
        let child = position.after(mv);
        let (key, symmetry) = ExactKey::canonical(&child);
        let twin = keys.iter().position(|&(known, _)| known == key);
        moves.push((mv, symmetry, twin.unwrap_or(distinct.len()), twin.is_some()));
        if twin.is_none() {
            distinct.push(child);
            keys.push((key, symmetry));
        }
    }
    let solutions = solve(&distinct, &one_ply_on(query));
    let analyse = |(mv, symmetry, index, is_twin): (Move, Symmetry, usize, bool)| {
        let searched = &solutions[index];
        let turned = |reply: &Move| symmetry.inverse().of_move(keys[index].1.of_move(*reply));
        let solution = Solution {
            value: searched.value.for_opponent(),
            plies: searched.plies.map(|plies| plies + 1),
            estimate: ((1.0 - searched.estimate) * 1e6).round() / 1e6,
            line: [mv].into_iter().chain(searched.line.iter().map(turned)).collect(),
            depth: searched.depth.map(|depth| depth.saturating_add(1)),
            nodes: if is_twin { 0 } else { searched.nodes },
        };
        MoveAnalysis { mv, solution, is_best: false }
    };
    let mut analyses: Vec<MoveAnalysis> = moves.into_iter().map(analyse).collect();
    analyses.sort_by(|one, other| rank(&one.solution, &other.solution, true));
    if let Some(top) = analyses.first().map(|first| first.solution.clone()) {
        for analysis in &mut analyses {
            analysis.is_best = rank(&analysis.solution, &top, query.distance).is_eq();
        }
    }
    analyses
}

/// The same query for the opponent, after a move.
fn one_ply_on(query: &Query) -> Query {
    let ask = match query.ask {
        Ask::Result => Ask::Result,
        Ask::Win => Ask::Loss,
        Ask::Loss => Ask::Win,
    };
    Query { ask, depth: query.depth.map(|depth| depth.saturating_sub(1)), ..*query }
}

/// The better move is the lesser. An estimate lies within what is proved, so it orders those too.
fn rank(one: &Solution, other: &Solution, by_distance: bool) -> Ordering {
    let delay = |solution: &Solution| {
        let plies = i32::from(solution.plies.filter(|_| by_distance).unwrap_or(u8::MAX));
        if solution.value == Value::Loss { -plies } else { plies }
    };
    other.estimate.total_cmp(&one.estimate).then(delay(one).cmp(&delay(other)))
}
