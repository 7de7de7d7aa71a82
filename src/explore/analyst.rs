//! The values of a position's moves, a slice at a time.

use crate::{Analysis, Cache, Position, Query, Settings, SettingsError, Solver, Turn};
use std::collections::VecDeque;
use std::time::Duration;

/// A new position may have to wait for a slice of the last one, and then for its own first.
const FIRST_SLICE: Duration = Duration::from_millis(20);
const SLICE: Duration = Duration::from_millis(70);
/// Going back to one of this many positions takes up its work where it was left.
const REMEMBERED: usize = 200;

pub struct Analyst {
    solver: Solver,
    /// The latest last.
    analyses: VecDeque<(Position, Analysis)>,
}

impl Analyst {
    pub fn new(settings: &Settings, cache: Option<Cache>) -> Result<Self, SettingsError> {
        let mut solver = Solver::new(settings)?;
        solver.replace_cache(cache);
        Ok(Self { solver, analyses: VecDeque::new() })
    }

    /// Works for a slice, and tells what is known and whether that is all.
    pub fn advance(&mut self, position: Position) -> (Turn, bool) {
        let place = self.analyses.iter().position(|(known, _)| *known == position);
        let is_latest = place.is_some_and(|place| place + 1 == self.analyses.len());
        let query = Query::default().with_time(None).with_distance(true);
        let (_, mut analysis) = place
            .and_then(|place| self.analyses.remove(place))
            .unwrap_or_else(|| (position, Analysis::of_moves(&position, &query)));
        self.solver.advance(&mut analysis, if is_latest { SLICE } else { FIRST_SLICE });
        let turn = Turn::of(position, analysis.solution().value, analysis.moves());
        let is_finished = analysis.is_finished();
        if self.analyses.len() == REMEMBERED {
            self.analyses.pop_front();
        }
        self.analyses.push_back((position, analysis));
        (turn, is_finished)
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        self.solver.take_warnings()
    }
}
