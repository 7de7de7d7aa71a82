//! The computer's side of a game: its moves at each level, hints, and the value of every move.

use crate::cli::game::TOP_LEVEL;
use fastrand::Rng;
use std::time::Duration;
use uttt::{Monitor, Move, MoveAnalysis, Position, Query, Solution, Solver};

/// For each level but the top one: the plies that it looks ahead, and the most that noise adds to
/// a move's expected score.
const HANDICAPS: [(u8, f64); TOP_LEVEL as usize - 1] =
    [(1, 8.0), (1, 1.0), (2, 0.3), (4, 0.1), (8, 0.02)];
const ADVICE_TIME: Duration = Duration::from_millis(700);

pub struct Opponent {
    pub solver: Solver,
    /// Interrupts the solver alone, not the program.
    pub monitor: Monitor,
    pub rng: Rng,
    /// For each move at the top level.
    pub time: Duration,
}

fn within(time: Duration) -> Query {
    let mut query = Query::default();
    query.time = Some(time);
    query
}

impl Opponent {
    /// `None` in a finished game.
    pub fn choose(&mut self, position: &Position, level: u8) -> Option<Move> {
        let mut query = within(self.time);
        let Some(&(depth, noise)) = HANDICAPS.get(usize::from(level) - 1) else {
            return self.solver.choose_move(position, &query, |_| ()).best_move();
        };
        query.depth = Some(depth);
        let appeal = |MoveAnalysis { mv, solution, .. }: MoveAnalysis| {
            // To overlook a win on the spot would look like a fault, not like weakness.
            let wins_now = solution.plies == Some(1) && solution.value == uttt::Value::Win;
            (if wins_now { f64::MAX } else { solution.estimate + noise * self.rng.f64() }, mv)
        };
        let appeals = self.solver.analyze(position, &query).into_iter().map(appeal);
        appeals.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, mv)| mv)
    }

    pub fn hint(&mut self, position: &Position) -> Solution {
        self.solver.choose_move(position, &within(ADVICE_TIME), |_| ())
    }

    pub fn values(&mut self, position: &Position) -> Vec<MoveAnalysis> {
        self.solver.analyze(position, &within(ADVICE_TIME))
    }
}
