//! The time for one move of a game on a clock.

use crate::game::Position;
use std::time::Duration;

/// With fewer cells than this left, moves are proved at once and need no time.
const EASY_CELLS: u32 = 30;

/// One player's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    remaining: Duration,
    increment: Duration,
    moves_to_go: Option<u32>,
}

impl Clock {
    /// What is kept back for the way to the other program and back.
    pub const OVERHEAD: Duration = Duration::from_millis(30);

    /// The time that is left, and the time that each move adds.
    pub const fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }

    /// For a clock that is filled again after this many moves.
    pub const fn with_moves_to_go(self, moves_to_go: Option<u32>) -> Self {
        Self { moves_to_go, ..self }
    }

    /// The increment comes only after the move, so no move takes more than half of the clock.
    pub fn time_for_move(&self, position: &Position) -> Duration {
        let hard_moves = 3 + position.cells_left().saturating_sub(EASY_CELLS) / 4;
        let moves = self.moves_to_go.map_or(hard_moves, |moves| moves.clamp(1, hard_moves));
        let usable = self.remaining.saturating_sub(Self::OVERHEAD);
        (usable / moves).saturating_add(self.increment / 4 * 3).min(usable / 2)
    }
}
